cimport cython
from libc.stdint cimport int8_t, uint8_t, uint32_t


@cython.final
cdef class Lexicon:
    cdef tuple tables  # owns what the pointers below point into
    cdef const int8_t *letters
    cdef const uint8_t *starts  # [n_buckets + 1], of four bytes each
    cdef const uint8_t *keys  # [n_words], of two bytes each
    cdef const uint8_t *codes  # [n_words]: indices into `classes`
    cdef uint32_t n_letters, n_buckets, n_words
    cdef list classes

    cdef find_class(self, const char *spelling, Py_ssize_t size)
    cdef Py_ssize_t sum_runs(self, const char *spelling, Py_ssize_t whole) noexcept
    cdef int weigh_run(self, const char *word, Py_ssize_t start, Py_ssize_t end) noexcept
