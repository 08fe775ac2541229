cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t


cdef struct Cell:
    uint64_t key  # 0 is free
    int32_t place


@cython.final
cdef class Index:
    cdef Cell *cells  # [mask + 1]
    cdef size_t mask

    cdef Cell *find_cell(self, uint64_t key) noexcept
    cdef int32_t find(self, uint64_t key) noexcept


cdef uint64_t hash_text(text) except 0


cdef inline uint64_t hash_bytes(const char *data, Py_ssize_t size) noexcept:
    """Return the FNV-1a hash, with its top bit set so that it is never 0."""
    cdef uint64_t code = 0xCBF29CE484222325ULL
    cdef Py_ssize_t at
    for at in range(size):
        code = (code ^ <uint8_t>data[at]) * 0x100000001B3ULL
    return code | (<uint64_t>1 << 63)
