"""A trained model's state weights, in a hash table from attribute keys that sums them into label scores."""

import numpy as np

from ecrf._core import new_rows

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from ecrf._core cimport ROW_STEP, RowLists, check_index, home_slot, kernels, prefetch

cdef enum:
    KEYS_AHEAD = 64
    KEYS_PER_BLOCK = 2048

# A sparse attribute has the `count` entries from `start` on. A dense one has count 0, and `start` is its row.
# Row 0 is unused, so an empty slot, which is all zeros, reads as an attribute with no weights.
cdef struct Slot:
    uint64_t key
    int32_t start
    int32_t count

cdef struct Entry:
    int32_t label
    float weight

# One use of a sparse attribute. `target` is the offset of its token's scores.
cdef struct Hit:
    int64_t target
    int32_t start
    int32_t count
    float value


cdef inline Slot *find_slot(Slot *slots, int bits, uint64_t key) noexcept nogil:
    """Return the key's slot, or the empty one where it belongs, by linear probing."""
    cdef size_t index = home_slot(key, bits)
    while (slots[index].key != key) & (slots[index].key != 0):
        index = (index + 1) & ((<size_t>1 << bits) - 1)
    return slots + index


cdef void *address(unsigned char[::1] memory):
    return &memory[0]


cdef class WeightTable:
    """State weights by attribute key. It is read-only once built, so threads may share it.

    Attribute keys[a] has the next counts[a] of `labels` and `weights`. The caller checks sizes and label ranges.

    An attribute with weights for many labels is dense: it gets a padded row, which is added in whole vectors. The
    others, which are most, are sparse: they get a (label, weight) entry for each weight, which saves memory.
    """

    cdef Slot *slots
    cdef Entry *entries
    cdef float[:, ::1] rows
    cdef int bits
    cdef object memory
    cdef readonly bint keys_are_distinct

    def __init__(self, const uint64_t[::1] keys, const uint16_t[::1] counts, const uint16_t[::1] labels,
                 const float[::1] weights, Py_ssize_t label_count):
        cdef Py_ssize_t a, k, first_weight = 0, row_count = 1, entry_count = 0, size = keys.shape[0]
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
                slot = find_slot(self.slots, self.bits, keys[a])
                if slot.key == keys[a]:
                    self.keys_are_distinct = False
                    break
                if counts[a] >= row_threshold:
                    slot[0] = Slot(keys[a], row_count, 0)
                    for k in range(first_weight, first_weight + counts[a]):
                        self.rows[row_count, labels[k]] += weights[k]
                    row_count += 1
                elif counts[a] > 0:
                    slot[0] = Slot(keys[a], entry_count, counts[a])
                    for k in range(first_weight, first_weight + counts[a]):
                        self.entries[entry_count] = Entry(labels[k], weights[k])
                        entry_count += 1
                first_weight += counts[a]

    def fill_scores(self, const int64_t[::1] indptr, const uint64_t[::1] keys, const float[::1] values,
                    float[:, ::1] scores):
        """Fill scores[N, width] with each token's label scores. `values` is None for all ones.

            scores[t, j] = sum of values[k] * w[keys[k], j] over k in indptr[t]:indptr[t + 1]

        Unknown keys add nothing. Tokens are taken in blocks, so that the scratch lists stay in the cache.
        """
        cdef Py_ssize_t t, first = 0, end, tokens = scores.shape[0]
        cdef Py_ssize_t capacity = min(KEYS_PER_BLOCK, keys.shape[0]) + 1
        for t in range(tokens):
            capacity = max(capacity, indptr[t + 1] - indptr[t] + 1)
        scratch = np.empty(capacity * (sizeof(Hit) + sizeof(int64_t) + sizeof(int32_t) + sizeof(float)) + 8, np.uint8)
        cdef Hit *hits = <Hit *>address(scratch)
        cdef int64_t *row_indptr = <int64_t *>(hits + capacity)
        cdef int32_t *row_ids = <int32_t *>(row_indptr + capacity + 1)
        cdef float *row_values = <float *>(row_ids + capacity)
        cdef const float *value_data = &values[0] if values is not None and values.shape[0] else NULL
        with nogil:
            for t in range(min(KEYS_AHEAD, keys.shape[0])):
                prefetch(self.slots + home_slot(keys[t], self.bits))
            while first < tokens:
                end = first + 1
                while end < min(tokens, first + capacity) and indptr[end + 1] - indptr[first] < capacity:
                    end += 1
                self.fill_block(indptr, keys, value_data, first, end, hits, row_indptr, row_ids, row_values,
                                &scores[first, 0])
                first = end

    cdef void fill_block(self, const int64_t[::1] indptr, const uint64_t[::1] keys, const float *values,
                         Py_ssize_t first, Py_ssize_t end, Hit *hits, int64_t *row_indptr, int32_t *row_ids,
                         float *row_values, float *scores) noexcept nogil:
        """Score tokens first:end: split their keys into dense rows and sparse hits without a branch, then sum each."""
        cdef Py_ssize_t t, use, k, row_count = 0, hit_count = 0, width = self.rows.shape[1]
        cdef Slot *slots = self.slots
        cdef Entry *entries = self.entries
        cdef int bits = self.bits
        cdef Slot slot
        cdef Hit hit
        cdef float value
        row_indptr[0] = 0
        for t in range(end - first):
            for use in range(indptr[first + t], indptr[first + t + 1]):
                if use + KEYS_AHEAD < keys.shape[0]:
                    prefetch(slots + home_slot(keys[use + KEYS_AHEAD], bits))
                slot = find_slot(slots, bits, keys[use])[0]
                value = values[use] if values else 1
                row_ids[row_count], row_values[row_count] = slot.start, value
                row_count += (slot.count == 0) & (slot.start != 0)
                hits[hit_count] = Hit(t * width, slot.start, slot.count, value)
                hit_count += slot.count != 0
            row_indptr[t + 1] = row_count
        cdef RowLists lists = RowLists(row_indptr, row_ids, NULL, row_count, self.rows.shape[0], width)
        if values:
            lists.values = row_values
        kernels().gather(&lists, 0, end - first, &self.rows[0, 0], width, scores)
        for use in range(hit_count):
            if use + KEYS_AHEAD < hit_count:
                prefetch(entries + hits[use + KEYS_AHEAD].start)
            hit = hits[use]
            for k in range(hit.start, hit.start + hit.count):
                check_index(entries[k].label, width)
                scores[hit.target + entries[k].label] += hit.value * entries[k].weight
