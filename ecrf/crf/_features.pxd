cimport cython


@cython.final
cdef class Buffer:
    cdef char *data
    cdef Py_ssize_t size, capacity

    cdef int grow(self, Py_ssize_t extra) except -1
    cdef inline char *extend(self, Py_ssize_t extra) except NULL
    cdef inline int add_offset(self, Py_ssize_t offset) except -1
    cdef inline int add_bytes(self, const char *text, Py_ssize_t size) except -1
    cdef int add_text(self, text) except -1
    cdef int add_number(self, size_t number) except -1


cdef class FeatureBuffers:
    cdef Buffer starts, indptr, keys, values
    cdef readonly Py_ssize_t key_count, token_count

    cdef const float *complete_values(self) except? NULL
