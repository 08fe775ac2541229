"""The compiled tables in which the words of a batch are looked up: those of the template cache and the lexicon."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ecrf._core cimport home_slot, prefetch
from ecrf.extraction._arrays cimport address, ints

cdef enum:
    AHEAD = 24  # how many items ahead a loop prefetches

cdef object empty = np.empty, contiguous = np.ascontiguousarray
cdef object INT64 = np.dtype(np.int64), UINT32 = np.dtype(np.uint32)


cdef struct Slot:
    uint64_t key
    int64_t number  # from 1, so that a slot of zeros is empty


cdef class Numbering:
    """A hash table that numbers 64-bit keys from 0, in order of first use.

    It probes linearly and is at most half full. Keys are added an array at a time, so their slots can be prefetched.
    """

    cdef uint8_t[::1] memory
    cdef Slot *slots
    cdef int bits
    cdef readonly Py_ssize_t count

    def __cinit__(self):
        self.resize(8)

    cdef int resize(self, int bits) except -1:
        cdef Slot *old = self.slots
        cdef Py_ssize_t k, size = <Py_ssize_t>1 << self.bits if old else 0
        cdef uint8_t[::1] memory = np.zeros(sizeof(Slot) << bits, np.uint8)
        self.slots, self.bits = <Slot *>&memory[0], bits
        for k in range(size):
            if old[k].number:
                find(self.slots, bits, old[k].key)[0] = old[k]
        self.memory = memory
        return 0

    def add(self, const uint64_t[::1] keys not None):
        """Number any new keys. Return each key's number, and the index in `keys` of each new key's first use."""
        cdef Py_ssize_t k, size = keys.shape[0], new = 0
        numbers, firsts = empty(size, INT64), empty(size, INT64)
        cdef int64_t *number = ints(numbers)
        cdef int64_t *first = ints(firsts)
        cdef Slot *slot
        for k in range(size):
            if 2 * self.count >> self.bits:
                self.resize(self.bits + 1)
            prefetch(self.slots + home_slot(keys[min(k + AHEAD, size - 1)], self.bits))
            slot = find(self.slots, self.bits, keys[k])
            if not slot.number:
                self.count += 1
                slot[0], first[new] = Slot(keys[k], self.count), k
                new += 1
            number[k] = slot.number - 1
        return numbers, firsts[:new]


cdef inline Slot *find(Slot *slots, int bits, uint64_t key) noexcept nogil:
    """Return the slot that holds the key, or the empty one where it belongs."""
    cdef size_t at = home_slot(key, bits)
    while (slots[at].key != key) & (slots[at].number != 0):
        at = (at + 1) & ((<size_t>1 << bits) - 1)
    return slots + at


def take_clipped(table, indices):
    """Return `table.take(indices, mode="clip")` for a 1-D table. For int64 it is faster."""
    if table.dtype is not INT64 or table.ndim != 1 or not len(table) or not indices.ndim:
        return table.take(indices, mode="clip")
    table, indices = contiguous(table), contiguous(indices, INT64)
    result = empty(indices.shape, INT64)
    cdef const int64_t *values = ints(table)
    cdef const int64_t *index = ints(indices)
    cdef int64_t *out = ints(result)
    cdef Py_ssize_t k, count = indices.size
    cdef int64_t last = len(table) - 1
    for k in range(count):
        out[k] = values[min(max(index[k], 0), last)]
    return result


def take_columns(const int64_t[:, ::1] table not None, const int64_t[::1] rows not None):
    """Return table[rows].T as a contiguous array, so that each column's values are adjacent."""
    result = np.empty((table.shape[1], rows.shape[0]), np.int64)
    cdef int64_t[:, ::1] out = result
    cdef Py_ssize_t k, c, count = rows.shape[0]
    for k in range(count):
        if not 0 <= rows[k] < table.shape[0]:
            raise IndexError("a row lies outside the table")
    with nogil:
        for k in range(count if table.shape[1] else 0):
            prefetch(&table[rows[min(k + AHEAD, count - 1)], 0])
            for c in range(table.shape[1]):
                out[c, k] = table[rows[k], c]
    return result


cdef class SortedKeys:
    """Sorted 32-bit hashes, with a directory by their top 16 bits that leaves a binary search only a few steps."""

    cdef const uint32_t[::1] keys
    cdef uint32_t[::1] directory  # [2 ** 16]: where the keys with those top bits begin
    cdef Py_ssize_t widest  # the most keys that share their top bits

    def __cinit__(self, const uint32_t[::1] keys not None):
        counts = np.bincount(np.asarray(keys) >> 16, minlength=1 << 16)
        self.keys, self.widest, self.directory = keys, counts.max(), (counts.cumsum() - counts).astype(np.uint32)

    def find(self, hashes):
        """Return the index of the key that is each hash's low 32 bits, or the number of keys if it is absent."""
        hashes = contiguous(hashes, UINT32).ravel()
        result = np.zeros(len(hashes), INT64)
        cdef const uint32_t *wanted = <uint32_t *>address(hashes)
        cdef int64_t *places = ints(result)
        cdef const uint32_t[::1] keys = self.keys
        cdef Py_ssize_t k, half, left = self.widest, size = keys.shape[0], count = len(hashes) if size else 0
        # Every search covers `widest` keys, so all can advance in step and without branches, and their reads overlap.
        with nogil:
            for k in range(count):
                places[k] = min(self.directory[wanted[k] >> 16], size - left)
            while left > 1:
                half = left // 2
                for k in range(count):
                    places[k] += half * (keys[places[k] + half] <= wanted[k])
                left -= half
            for k in range(count):
                places[k] += (size - places[k]) * (keys[places[k]] != wanted[k])
        return result
