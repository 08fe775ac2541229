from libc.stdint cimport int32_t, int64_t, uint64_t


# A sparse attribute has the `count` entries from `start` on. A dense one has count 0, and `start` is its row.
# Row 0 is unused, so an empty slot, which is all zeros, reads as an attribute with no weights.
cdef struct Place:
    int32_t start
    int32_t count

cdef struct Slot:
    uint64_t key
    Place place

cdef struct Entry:
    int32_t label
    float weight

# One use of a sparse attribute.
cdef struct Hit:
    Place place
    int32_t token  # within its block
    float value


cdef class WeightTable:
    cdef Slot *slots
    cdef Entry *entries
    cdef float[:, ::1] rows
    cdef int bits
    cdef object memory
    cdef readonly bint keys_are_distinct


cdef class Scorer:
    cdef WeightTable table
    cdef const int64_t *indptr
    cdef const uint64_t *keys
    cdef const float *values
    cdef Py_ssize_t key_count, capacity
    cdef Hit *hits  # the start of the scratch lists' one allocation
    cdef int64_t *row_indptr
    cdef Place *places
    cdef int32_t *row_ids
    cdef float *row_values

    @staticmethod
    cdef Scorer create(WeightTable table, const int64_t *indptr, Py_ssize_t tokens, const uint64_t *keys,
                       const float *values)
    cdef void fill(self, Py_ssize_t first, Py_ssize_t end, float *scores) noexcept nogil
    cdef void find_places(self, Py_ssize_t first_use, Py_ssize_t end_use) noexcept nogil
    cdef void fill_block(self, Py_ssize_t first, Py_ssize_t end, float *scores) noexcept nogil
