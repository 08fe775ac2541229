cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef extern from "_kernels/hash.h" nogil:
    ctypedef struct Text:
        const char *data
        Py_ssize_t size

    ctypedef struct Hashing:
        uint64_t hash, word
        Py_ssize_t held

    Hashing hash_name(Text, Text, Py_ssize_t)
    void hash_values(const Hashing *, const Text *, Py_ssize_t, uint64_t *)
    void copy_text(char *, const char *, size_t)


cdef enum:
    PADDING = 8  # the readable bytes that a `Text` needs before it
    ITEMS_PER_CHUNK = 32  # the most that `add_keys` takes


@cython.final
cdef class Buffer:
    cdef char *data
    cdef Py_ssize_t size, capacity

    cdef int grow(self, Py_ssize_t extra) except -1
    cdef char *extend(self, Py_ssize_t extra) except NULL
    cdef int add_offset(self, Py_ssize_t offset) except -1
    cdef int add_bytes(self, const char *text, Py_ssize_t size) except -1
    cdef int add_text(self, text) except -1


cdef struct NameSlot:
    uint64_t key
    int32_t number
    int32_t count


@cython.final
cdef class NameTable:
    cdef Buffer text, ends  # attribute a is named text[ends[a - 1]:ends[a]]
    cdef uint8_t[::1] memory
    cdef NameSlot *slots
    cdef int bits
    cdef int32_t count

    cdef int grow(self) except -1
    cdef NameSlot *find_slot(self, uint64_t key) noexcept
    cdef int32_t add(self, uint64_t key, Text prefix, Text name, Text value) except -1


cdef class FeatureBuffers:
    cdef Buffer starts, indptr, keys, values
    cdef Buffer prefix  # "outer:inner:" inside nested features
    cdef NameTable names
    cdef readonly Py_ssize_t key_count, token_count

    cdef int end_token(self) except -1
    cdef int add_keys(self, const Hashing *states, const Text *names, const Text *texts, const float *values,
                      Py_ssize_t count) except -1
    cdef int add_values(self, const float *values, Py_ssize_t count) except -1
    cdef const float *complete_values(self) except? NULL
