"""A trained model's state weights, in a hash table from attribute keys that sums them into label scores."""

import numpy as np

from ecrf._core import new_rows

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ecrf._core cimport ROW_STEP, RowLists, check_index, home_slot, kernels, prefetch

cdef enum:
    KEYS_AHEAD = 96
    KEYS_PER_BLOCK = 2048
    LINE_SLOTS = 4  # in one cache line


cdef inline size_t home_line(uint64_t key, int bits) noexcept nogil:
    """Return the slot at which the linear probing for a key starts: the first of a cache line."""
    return home_slot(key, bits) & ~<size_t>(LINE_SLOTS - 1)


cdef inline Slot *find_slot(Slot *slots, int bits, uint64_t key) noexcept nogil:
    """Return the key's slot, or the empty one where it belongs."""
    cdef size_t index = home_line(key, bits)
    while (slots[index].key != key) & (slots[index].key != 0):
        index = (index + 1) & ((<size_t>1 << bits) - 1)
    return slots + index


cdef inline Place find_place(const Slot *slots, int bits, uint64_t key) noexcept nogil:
    """Return the place in the key's slot. A whole line is compared without a branch, and is nearly always enough."""
    cdef size_t index = home_line(key, bits)
    cdef int k
    cdef uint64_t word, found = 0
    cdef Place place
    while True:
        for k in range(LINE_SLOTS):
            memcpy(&word, &slots[index + k].place, sizeof(Place))
            found |= word * (slots[index + k].key == key)
        if found | (slots[index + LINE_SLOTS - 1].key == 0):
            memcpy(&place, &found, sizeof(Place))
            return place
        index = (index + LINE_SLOTS) & ((<size_t>1 << bits) - 1)


cdef new_bytes(size_t count):
    """Allocate at least this many bytes, aligned as rows are."""
    return new_rows(1, count // sizeof(float) + 1)[0].view(np.uint8)


cdef void *address(unsigned char[::1] memory):
    return &memory[0]


cdef class WeightTable:
    """State weights by attribute key. It is read-only once built, so threads may share it.

    Attribute keys[a] has the next counts[a] of `labels` and `weights`. The caller checks sizes and label ranges.

    An attribute with weights for many labels is dense: it gets a padded row, which is added in whole vectors. The
    others, which are most, are sparse: they get a (label, weight) entry for each weight, which saves memory.
    """

    def __init__(self, const uint64_t[::1] keys, const uint16_t[::1] counts, const uint16_t[::1] labels,
                 const float[::1] weights, Py_ssize_t label_count):
        cdef Py_ssize_t a, k, first_weight = 0, row_count = 1, entry_count = 0, size = keys.shape[0]
        cdef Py_ssize_t row_threshold = max(2, label_count // ROW_STEP)
        cdef Slot *slot
        for a in range(size):
            row_count += counts[a] >= row_threshold
            entry_count += counts[a] * (counts[a] < row_threshold)
        self.bits = int(2 * size + 4).bit_length()
        self.memory = new_bytes(sizeof(Slot) << self.bits), new_bytes(sizeof(Entry) * entry_count + 1)
        self.slots, self.entries = <Slot *>address(self.memory[0]), <Entry *>address(self.memory[1])
        self.rows = new_rows(row_count, label_count)
        # A page that is read before it is written takes two faults, and is then no longer part of a huge page.
        memset(self.slots, 0, sizeof(Slot) << self.bits)
        memset(&self.rows[0, 0], 0, row_count * self.rows.shape[1] * sizeof(float))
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
                    slot.key, slot.place = keys[a], Place(row_count, 0)
                    for k in range(first_weight, first_weight + counts[a]):
                        self.rows[row_count, labels[k]] += weights[k]
                    row_count += 1
                elif counts[a] > 0:
                    slot.key, slot.place = keys[a], Place(entry_count, counts[a])
                    for k in range(first_weight, first_weight + counts[a]):
                        self.entries[entry_count] = Entry(labels[k], weights[k])
                        entry_count += 1
                first_weight += counts[a]

    def fill_scores(self, const int64_t[::1] indptr, const uint64_t[::1] keys, const float[::1] values,
                    float[:, ::1] scores):
        """Fill scores[N, width] with each token's label scores. `values` is None for all ones.

            scores[t, j] = sum of values[k] * w[keys[k], j] over k in indptr[t]:indptr[t + 1]

        Unknown keys add nothing.
        """
        cdef Py_ssize_t tokens = scores.shape[0]
        cdef Scorer scorer = Scorer.create(
            self, &indptr[0], tokens, &keys[0] if keys.shape[0] else NULL,
            &values[0] if values is not None and values.shape[0] else NULL,
        )
        if tokens:
            with nogil:
                scorer.fill(0, tokens, &scores[0, 0])


cdef class Scorer:
    """Sums a table's weights into the scores of one batch of tokens, whose arrays must outlive it.

    Tokens are taken in blocks, so that the scratch lists stay in the cache.
    """

    @staticmethod
    cdef Scorer create(WeightTable table, const int64_t *indptr, Py_ssize_t tokens, const uint64_t *keys,
                       const float *values):
        cdef Scorer self = Scorer.__new__(Scorer)
        cdef Py_ssize_t t, capacity = min(KEYS_PER_BLOCK, indptr[tokens]) + 1
        for t in range(min(KEYS_AHEAD, indptr[tokens])):
            prefetch(table.slots + home_slot(keys[t], table.bits))
        for t in range(tokens):
            capacity = max(capacity, indptr[t + 1] - indptr[t] + 1)
        self.table, self.indptr, self.keys, self.values = table, indptr, keys, values
        self.key_count, self.capacity = indptr[tokens], capacity
        self.hits = <Hit *>PyMem_Malloc(
            (capacity + 1) * (sizeof(Hit) + sizeof(int64_t) + sizeof(Place) + sizeof(int32_t) + sizeof(float))
        )
        if self.hits == NULL:
            raise MemoryError
        self.row_indptr = <int64_t *>(self.hits + capacity)
        self.places = <Place *>(self.row_indptr + capacity + 1)
        self.row_ids = <int32_t *>(self.places + capacity)
        self.row_values = <float *>(self.row_ids + capacity)
        return self

    def __dealloc__(self):
        PyMem_Free(self.hits)

    cdef void fill(self, Py_ssize_t first, Py_ssize_t end, float *scores) noexcept nogil:
        """Fill scores[end - first, width] with the label scores of tokens first:end."""
        cdef Py_ssize_t cut
        while first < end:
            cut = first + 1
            while cut < min(end, first + self.capacity) and self.indptr[cut + 1] - self.indptr[first] < self.capacity:
                cut += 1
            self.fill_block(first, cut, scores)
            first, scores = cut, scores + (cut - first) * self.table.rows.shape[1]

    cdef void find_places(self, Py_ssize_t first_use, Py_ssize_t end_use) noexcept nogil:
        """Look up some keys into `places`. This loop does nothing else, so that many waits for memory overlap."""
        cdef Slot *slots = self.table.slots
        cdef const uint64_t *keys = self.keys
        cdef Place *places = self.places
        cdef Py_ssize_t use, last_use = self.key_count - 1
        cdef int bits = self.table.bits
        for use in range(first_use, end_use):
            prefetch(slots + home_slot(keys[min(use + KEYS_AHEAD, last_use)], bits))
            places[use - first_use] = find_place(slots, bits, keys[use])

    cdef void fill_block(self, Py_ssize_t first, Py_ssize_t end, float *scores) noexcept nogil:
        """Score tokens first:end: split their keys into dense rows and sparse hits without a branch, then sum each."""
        cdef Py_ssize_t t, use, k, row_count = 0, hit_count = 0
        cdef Py_ssize_t first_use = self.indptr[first], width = self.table.rows.shape[1]
        # Locals stay in registers, where attributes would be loaded again after each store.
        cdef const Entry *entries = self.table.entries
        cdef const Place *places = self.places
        cdef const float *values = self.values
        cdef int32_t *row_ids = self.row_ids
        cdef Hit *hits = self.hits
        cdef Place place
        cdef float value = 1
        self.find_places(first_use, self.indptr[end])
        self.row_indptr[0] = 0
        for t in range(end - first):
            for use in range(self.indptr[first + t], self.indptr[first + t + 1]):
                place = places[use - first_use]
                if values:
                    value = self.row_values[row_count] = values[use]
                row_ids[row_count] = place.start
                row_count += (place.count == 0) & (place.start != 0)
                hits[hit_count].place, hits[hit_count].token, hits[hit_count].value = place, t, value
                hit_count += place.count != 0
            self.row_indptr[t + 1] = row_count
        for use in range(hit_count):
            prefetch(entries + hits[use].place.start)
            prefetch(entries + hits[use].place.start + hits[use].place.count - 1)
        cdef RowLists lists = RowLists(self.row_indptr, row_ids, NULL, row_count, self.table.rows.shape[0], width)
        if values:
            lists.values = self.row_values
        kernels().gather(&lists, 0, end - first, &self.table.rows[0, 0], width, scores)
        for use in range(hit_count):
            place, t, value = hits[use].place, hits[use].token, hits[use].value
            for k in range(place.start, place.start + place.count):
                check_index(entries[k].label, width)
                scores[t * width + entries[k].label] += value * entries[k].weight
