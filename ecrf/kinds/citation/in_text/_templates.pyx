"""Hashes feature templates over columns of integers, and sums their weights without storing the keys.

A part is a column at an offset. On line t, a template's key is its seed plus its first part's value, and then

    key = key * MULTIPLIER + value

for each further part. Throughout, there are N lines and F templates.
"""

import numpy as np

from ecrf._core import new_rows

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from ecrf._core cimport RowLists, home_slot, kernels
from ecrf.extraction._arrays cimport address, ints

cdef enum:
    TILE = 64  # lines that are scored together
    MARGIN = 2  # the largest offset. Past either end, a column's value is -1.

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL
cdef object empty = np.empty, contiguous = np.ascontiguousarray, INT64 = np.dtype(np.int64)


@cython.final
cdef class WeightRows:
    """A dense row of weights for each key. That suits a small model, whose rows stay in the CPU's cache."""

    cdef uint64_t[::1] keys  # by row. Row 0 is all zeros, and stands for every unknown key.
    cdef float[:, ::1] rows
    cdef int32_t[::1] slots  # a hash table of row numbers, so empty that a search seldom goes past the first
    cdef int bits
    cdef Py_ssize_t label_count

    def __cinit__(self, const uint64_t[::1] keys not None, const int64_t[::1] labels not None,
                  const float[::1] weights not None, Py_ssize_t label_count):
        """Take the key, the label and the value of each weight. Those of one key should mostly be adjacent."""
        if not keys.shape[0] == labels.shape[0] == weights.shape[0]:
            raise ValueError("each weight needs a key and a label")
        cdef Py_ssize_t k, capacity = np.count_nonzero(np.diff(keys)) + 2
        cdef int32_t *slot
        cdef int32_t count = 0
        self.label_count, self.bits = label_count, int(4 * capacity).bit_length()
        self.keys, self.slots = np.zeros(capacity, np.uint64), np.zeros(1 << self.bits, np.int32)
        self.rows = new_rows(capacity, label_count)
        for k in range(keys.shape[0]):
            if not 0 <= labels[k] < label_count:
                raise ValueError("a label is out of range")
            slot = find_slot(&self.slots[0], self.bits, &self.keys[0], keys[k])
            if not slot[0]:
                count += 1
                slot[0], self.keys[count] = count, keys[k]
            self.rows[slot[0], labels[k]] = weights[k]


cdef inline int32_t *find_slot(int32_t *slots, int bits, const uint64_t *keys, uint64_t key) noexcept nogil:
    """Return the slot that has the key's row, or the empty one where that belongs, by linear probing."""
    cdef size_t at = home_slot(key, bits)
    while min(keys[slots[at]] ^ key, <uint64_t>slots[at]):  # one test, since known and unknown keys come at random
        at = (at + 1) & ((<size_t>1 << bits) - 1)
    return slots + at


@cython.final
cdef class Templates:
    """F templates, each with a seed and a list of parts, which are (a column's name, an offset)."""

    cdef list names
    cdef const uint64_t[::1] seeds
    cdef const int64_t[::1] bounds, columns, offsets  # The parts of template f are bounds[f]:bounds[f + 1].

    def __cinit__(self, const uint64_t[::1] seeds not None, list templates not None):
        parts = [part for template in templates for part in template]
        if not 0 < len(templates) == seeds.shape[0] or not all(templates):
            raise ValueError("each template needs a seed and a part")
        if max([abs(offset) for _, offset in parts]) > MARGIN:
            raise ValueError("an offset is too large")
        self.names = sorted({name for name, _ in parts})
        self.seeds, self.bounds = seeds, np.cumsum([0, *map(len, templates)], dtype=INT64)
        self.columns = np.array([self.names.index(name) for name, _ in parts], INT64)
        self.offsets = np.array([offset for _, offset in parts], INT64)

    cdef int64_t[:, ::1] stack(self, columns):
        """Copy the columns into one table [columns, N + 2 * MARGIN]."""
        cdef Py_ssize_t c, size = len(columns[self.names[0]])
        cdef int64_t[:, ::1] table = np.full((len(self.names), size + 2 * MARGIN), -1, INT64)
        for c in range(len(self.names)):
            column = contiguous(columns[self.names[c]], INT64)
            if column.shape != (size,):
                raise ValueError("the columns disagree in length")
            memcpy(&table[c, MARGIN], address(column), size * sizeof(int64_t))
        return table

    cdef inline void write_keys(self, const int64_t *table, Py_ssize_t stride, Py_ssize_t f, Py_ssize_t count,
                                uint64_t *keys) noexcept nogil:
        """Write the keys of template f on `count` lines. `table` points to the first line's value in column 0."""
        cdef Py_ssize_t t, p = self.bounds[f]
        cdef uint64_t seed = self.seeds[f], multiplier = MULTIPLIER
        cdef const int64_t *values = table + self.columns[p] * stride + self.offsets[p]
        for t in range(count):
            keys[t] = seed + <uint64_t>values[t]
        for p in range(self.bounds[f] + 1, self.bounds[f + 1]):
            values = table + self.columns[p] * stride + self.offsets[p]
            for t in range(count):
                keys[t] = keys[t] * multiplier + <uint64_t>values[t]

    def hash(self, columns):
        """Return the keys [N, F]."""
        cdef int64_t[:, ::1] table = self.stack(columns)
        cdef Py_ssize_t f, size = table.shape[1] - 2 * MARGIN
        keys = empty((self.seeds.shape[0], size), np.uint64)
        cdef uint64_t *key = <uint64_t *>address(keys)
        for f in range(self.seeds.shape[0]):
            self.write_keys(&table[0, MARGIN], table.shape[1], f, size, key + f * size)
        return contiguous(keys.T)

    def score(self, columns, WeightRows weights not None):
        """Return the scores [N, labels]: for each line, the sum of the weights of its keys."""
        cdef int64_t[:, ::1] table = self.stack(columns)
        cdef Py_ssize_t f, t, count, first = 0, size = table.shape[1] - 2 * MARGIN
        cdef Py_ssize_t templates = self.seeds.shape[0], width = weights.rows.shape[1]
        scores, ids = new_rows(size, weights.label_count), empty(TILE * templates, np.int32)
        indptr = np.arange(TILE + 1, dtype=INT64) * templates
        cdef float *score = <float *>address(scores)
        cdef int32_t *row = <int32_t *>address(ids)
        cdef int32_t *slots = &weights.slots[0]
        cdef const uint64_t *known = &weights.keys[0]
        cdef int bits = weights.bits
        cdef RowLists lists = RowLists(ints(indptr), row, NULL, TILE * templates, weights.rows.shape[0], width)
        cdef uint64_t keys[TILE]
        with nogil:
            while first < size:
                count = min(TILE, size - first)
                for f in range(templates):
                    self.write_keys(&table[0, MARGIN + first], table.shape[1], f, count, keys)
                    for t in range(count):
                        row[t * templates + f] = find_slot(slots, bits, known, keys[t])[0]
                kernels().gather(&lists, 0, count, &weights.rows[0, 0], width, score + first * width)
                first += count
        return scores[:, :weights.label_count]


def sum_nearby(values, Py_ssize_t radius):
    """Sum integers or flags over each line and the `radius` lines on either side of it."""
    values = contiguous(values, INT64)
    if values.ndim != 1 or radius < 0:
        raise ValueError("give one column, and a radius of 0 or more")
    cdef Py_ssize_t t, size = len(values)
    sums = empty(size, INT64)
    cdef const int64_t *value = ints(values)
    cdef int64_t *out = ints(sums)
    cdef int64_t total = 0
    for t in range(min(radius, size)):
        total += value[t]
    for t in range(size):
        total += (value[t + radius] if t < size - radius else 0) - (value[t - radius - 1] if t > radius else 0)
        out[t] = total
    return sums


def bucket(values, *edges):
    """Return, for each value, the number of the edges that it reaches."""
    values = contiguous(values, np.float64)
    if values.ndim != 1:
        raise ValueError("give one column")
    cdef Py_ssize_t t, size = len(values)
    buckets = np.zeros(size, INT64)
    cdef const double *value = <double *>address(values)
    cdef int64_t *out = ints(buckets)
    cdef double edge
    for edge in edges:
        for t in range(size):
            out[t] += value[t] >= edge
    return buckets
