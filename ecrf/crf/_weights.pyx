"""A trained model's state weights, laid out to be found by attribute key and summed into label scores."""

import numpy as np

from ecrf._core import new_rows

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from ecrf._core cimport ROW_STEP, RowLists, check_index, home_slot, kernels, prefetch

cdef enum:
    KEYS_AHEAD = 64
    KEYS_A_BLOCK = 2048

# An attribute with few labels lists `count` entries from `start`. One with many has count 0 and owns row `start`.
# Row 0 belongs to nobody, so an empty slot, which is all zeros, says "no weights".
cdef struct Slot:
    uint64_t key
    int32_t start
    int32_t count

cdef struct Entry:
    int32_t label
    float weight

# A listed attribute met at some token; `target` is the offset of that token's scores.
cdef struct Hit:
    int64_t target
    int32_t start
    int32_t count
    float value


cdef inline Slot *find(Slot *slots, int bits, uint64_t key) noexcept nogil:
    cdef size_t at = home_slot(key, bits)
    while (slots[at].key != key) & (slots[at].key != 0):
        at = (at + 1) & ((<size_t>1 << bits) - 1)
    return slots + at


cdef void *address(unsigned char[::1] memory):
    return &memory[0]


cdef class WeightTable:
    """Attribute a has the next counts[a] of `labels` and `weights`. The caller checks sizes and label ranges."""

    cdef Slot *slots
    cdef Entry *entries
    cdef float[:, ::1] rows
    cdef int bits
    cdef object memory
    cdef readonly bint keys_are_distinct

    def __init__(self, const uint64_t[::1] keys, const uint16_t[::1] counts, const uint16_t[::1] labels,
                 const float[::1] weights, Py_ssize_t label_count):
        cdef Py_ssize_t a, k, at = 0, row_count = 1, entry_count = 0, size = keys.shape[0]
        cdef Py_ssize_t row_threshold = max(2, label_count // ROW_STEP)
        cdef Slot *slot
        for a in range(size):
            row_count += counts[a] >= row_threshold
            entry_count += counts[a] * (counts[a] < row_threshold)
        self.bits = int(2 * size + 1).bit_length()
        self.memory = np.zeros(sizeof(Slot) << self.bits, np.uint8), np.empty(sizeof(Entry) * entry_count + 1, np.uint8)
        self.slots, self.entries = <Slot *>address(self.memory[0]), <Entry *>address(self.memory[1])
        self.rows = new_rows(row_count, label_count)
        self.keys_are_distinct = True
        row_count, entry_count = 1, 0
        with nogil:
            for a in range(size):
                if a + KEYS_AHEAD < size:
                    prefetch(self.slots + home_slot(keys[a + KEYS_AHEAD], self.bits))
                slot = find(self.slots, self.bits, keys[a])
                if slot.key == keys[a]:
                    self.keys_are_distinct = False
                    break
                if counts[a] >= row_threshold:
                    slot[0] = Slot(keys[a], row_count, 0)
                    for k in range(at, at + counts[a]):
                        self.rows[row_count, labels[k]] += weights[k]
                    row_count += 1
                elif counts[a] > 0:
                    slot[0] = Slot(keys[a], entry_count, counts[a])
                    for k in range(at, at + counts[a]):
                        self.entries[entry_count] = Entry(labels[k], weights[k])
                        entry_count += 1
                at += counts[a]

    def fill_scores(self, const int64_t[::1] indptr, const uint64_t[::1] keys, const float[::1] values,
                    float[:, ::1] scores):
        """Set scores[N, width] to each token's summed weights. `values` is None for all ones."""
        cdef Py_ssize_t t, first = 0, end, tokens = scores.shape[0], room = min(KEYS_A_BLOCK, keys.shape[0]) + 1
        for t in range(tokens):
            room = max(room, indptr[t + 1] - indptr[t] + 1)
        scratch = np.empty(room * (sizeof(Hit) + sizeof(int64_t) + sizeof(int32_t) + sizeof(float)) + 8, np.uint8)
        cdef Hit *hits = <Hit *>address(scratch)
        cdef int64_t *row_indptr = <int64_t *>(hits + room)
        cdef int32_t *row_ids = <int32_t *>(row_indptr + room + 1)
        cdef float *row_values = <float *>(row_ids + room)
        cdef const float *given = &values[0] if values is not None and values.shape[0] else NULL
        with nogil:
            for t in range(min(KEYS_AHEAD, keys.shape[0])):
                prefetch(self.slots + home_slot(keys[t], self.bits))
            while first < tokens:
                end = first + 1
                while end < min(tokens, first + room) and indptr[end + 1] - indptr[first] < room:
                    end += 1
                self.fill_block(indptr, keys, given, first, end, hits, row_indptr, row_ids, row_values,
                                &scores[first, 0])
                first = end

    cdef void fill_block(self, const int64_t[::1] indptr, const uint64_t[::1] keys, const float *values,
                         Py_ssize_t first, Py_ssize_t end, Hit *hits, int64_t *row_indptr, int32_t *row_ids,
                         float *row_values, float *scores) noexcept nogil:
        """Sort the block's keys into rows and hits without branching on which is which, then add up each kind."""
        cdef Py_ssize_t t, at, k, row_count = 0, hit_count = 0, width = self.rows.shape[1]
        cdef Slot *slots = self.slots
        cdef Entry *entries = self.entries
        cdef int bits = self.bits
        cdef Slot slot
        cdef Hit hit
        cdef float value
        row_indptr[0] = 0
        for t in range(end - first):
            for at in range(indptr[first + t], indptr[first + t + 1]):
                if at + KEYS_AHEAD < keys.shape[0]:
                    prefetch(slots + home_slot(keys[at + KEYS_AHEAD], bits))
                slot = find(slots, bits, keys[at])[0]
                value = values[at] if values else 1
                row_ids[row_count], row_values[row_count] = slot.start, value
                row_count += (slot.count == 0) & (slot.start != 0)
                hits[hit_count] = Hit(t * width, slot.start, slot.count, value)
                hit_count += slot.count != 0
            row_indptr[t + 1] = row_count
        cdef RowLists lists = RowLists(row_indptr, row_ids, NULL, row_count, self.rows.shape[0], width)
        if values:
            lists.values = row_values
        kernels().gather(&lists, 0, end - first, &self.rows[0, 0], width, scores)
        for at in range(hit_count):
            if at + KEYS_AHEAD < hit_count:
                prefetch(entries + hits[at + KEYS_AHEAD].start)
            hit = hits[at]
            for k in range(hit.start, hit.start + hit.count):
                check_index(entries[k].label, width)
                scores[hit.target + entries[k].label] += hit.value * entries[k].weight
