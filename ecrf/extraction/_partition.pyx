"""The compiled loops that count and compare flags within each block or phrase of a batch."""

import numpy as np

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from ecrf.extraction._arrays cimport address, ints

cdef enum:
    MAX_DIGITS = 39  # in base 3, that fit in 63 bits

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL  # odd, so that multiplying by it loses no bits
cdef object empty = np.empty, contiguous = np.ascontiguousarray
cdef object BOOL = np.dtype(bool), INT8 = np.dtype(np.int8), INT64 = np.dtype(np.int64)


cdef convert(values, dtype, Py_ssize_t count):
    """Return the values as a contiguous array [count] of this type."""
    array = contiguous(values, dtype)
    if array.ndim != 1 or len(array) != count:
        raise ValueError("a column and its partition disagree in length")
    return array


def has_any(values, int64_t bits):
    """Return whether each value has any of these bits."""
    cdef Py_ssize_t t, count = len(values)
    values, result = convert(values, INT64, count), empty(count, BOOL)
    cdef const int64_t *value = ints(values)
    cdef uint8_t *out = <uint8_t *>address(result)
    for t in range(count):
        out[t] = (value[t] & bits) != 0
    return result


@cython.final
cdef class Partition:
    """A division of N items into S parts, of which part s has the items starts[s]:starts[s + 1].

    The items and parts may be elements and blocks, elements and phrases, or phrases and blocks. The methods take arrays
    [N], and never look past the ends of an item's part. Most phrases are short, and a loop over one would end in a
    mispredicted branch, so the methods that phrases use most loop over all items at once.
    """

    cdef object memory
    cdef const int64_t *starts
    cdef Py_ssize_t size, count  # S and N

    def __cinit__(self, starts):
        cdef Py_ssize_t s
        self.memory = convert(starts, INT64, len(starts)).copy()
        self.starts, self.size = ints(self.memory), len(self.memory) - 1
        if self.size < 0 or self.starts[0] != 0:
            raise ValueError("the parts do not start at 0")
        for s in range(self.size):
            if self.starts[s + 1] < self.starts[s]:
                raise ValueError("a part ends before it starts")
        self.count = self.starts[self.size]

    def ids(self):
        """Return [N]: the index of each item's part."""
        result = empty(self.count, INT64)
        cdef int64_t *out = ints(result)
        cdef Py_ssize_t s, t
        cdef int64_t total = 0
        memset(out, 0, self.count * sizeof(int64_t))
        for s in range(1, self.size):
            if self.starts[s] < self.count:
                out[self.starts[s]] += 1
        for t in range(self.count):
            total += out[t]
            out[t] = total
        return result

    def edge_codes(self):
        """Return [N]: 1 for an item inside its part, 2 for the first, 3 for the last, and 4 for the only one."""
        result = empty(self.count, INT8)
        cdef int8_t *out = <int8_t *>address(result)
        cdef Py_ssize_t s
        memset(out, 1, self.count)
        for s in range(self.size):
            if self.starts[s] < self.starts[s + 1]:
                out[self.starts[s]] += 1
                out[self.starts[s + 1] - 1] += 2
        return result

    def divide(self, opens):
        """Cut the parts into P groups, before each flagged item.

        Return where the groups start among the items [P + 1], and where the parts start among the groups [S + 1].
        """
        opens = convert(opens, BOOL, self.count)
        group_starts, part_starts = empty(self.count + 1, INT64), empty(self.size + 1, INT64)
        cdef const uint8_t *flag = <uint8_t *>address(opens)
        cdef int64_t *groups = ints(group_starts)
        cdef int64_t *parts = ints(part_starts)
        cdef Py_ssize_t s, t, made = 0
        for s in range(self.size):
            parts[s] = made
            for t in range(self.starts[s], self.starts[s + 1]):
                groups[made] = t
                made += (flag[t] != 0) | (t == self.starts[s])
        parts[self.size], groups[made] = made, self.count
        return group_starts[:made + 1], part_starts

    def shift(self, values, Py_ssize_t offset):
        """Return [N]: the value of the item that lies `offset` further on, or -1 if the part has none there."""
        values, result = convert(values, INT64, self.count), empty(self.count, INT64)
        cdef const int64_t *value = ints(values)
        cdef int64_t *out = ints(result)
        cdef Py_ssize_t s, t
        offset = min(max(offset, -self.count), self.count)
        memcpy(out + max(0, -offset), value + max(0, offset), (self.count - abs(offset)) * sizeof(int64_t))
        for s in range(self.size):
            for t in range(max(self.starts[s], self.starts[s + 1] - offset), self.starts[s + 1]):
                out[t] = -1
            for t in range(self.starts[s], min(self.starts[s + 1], self.starts[s] - offset)):
                out[t] = -1
        return result

    def count_around(self, values):
        """Return the sum [N] of the values before each item, and the sum [N] of those after it."""
        values, before, after = convert(values, INT64, self.count), empty(self.count, INT64), empty(self.count, INT64)
        cdef const int64_t *value = ints(values)
        cdef int64_t *earlier = ints(before)
        cdef int64_t *later = ints(after)
        cdef Py_ssize_t s, t
        cdef int64_t total
        for s in range(self.size):
            total = 0
            for t in range(self.starts[s], self.starts[s + 1]):
                earlier[t] = total
                total += value[t]
            for t in range(self.starts[s], self.starts[s + 1]):
                total -= value[t]
                later[t] = total
        return before, after

    def code_counts(self, flags, int limit=1):
        """Return [N]: a code for the counts of flagged items before each item and after it, each up to `limit`.

        The code is 1 + before * (limit + 1) + after.
        """
        flags, result = convert(flags, BOOL, self.count), empty(self.count, INT64)
        cdef const uint8_t *flag = <uint8_t *>address(flags)
        cdef int64_t *out = ints(result)
        cdef Py_ssize_t s, t
        cdef int64_t total
        for s in range(self.size):
            total = 0
            for t in range(self.starts[s], self.starts[s + 1]):
                out[t] = 1 + min(total, limit) * (<int64_t>limit + 1)
                total += flag[t] != 0
            for t in range(self.starts[s], self.starts[s + 1]):
                total -= flag[t] != 0
                out[t] += min(total, limit)
        return result

    def code_shares(self, *columns):
        """Return [S]: 1 + a number in base 3, with a digit for each column of flags.

        The digit is 0 if no item of the part is flagged, 1 if some are, and 2 if most are.
        """
        result, counts = empty(self.size, INT64), empty(self.count + 1, INT64)
        cdef int64_t *out = ints(result)
        cdef int64_t *before = ints(counts)  # the flagged items before each
        cdef const uint8_t *flag
        cdef Py_ssize_t s, t, total
        if len(columns) > MAX_DIGITS:
            raise ValueError("too many columns for one code")
        for s in range(self.size):
            out[s] = 1
        for column in columns:
            flags = convert(column, BOOL, self.count)
            flag = <uint8_t *>address(flags)
            total = before[0] = 0
            for t in range(self.count):
                total += flag[t] != 0
                before[t + 1] = total
            for s in range(self.size):
                total = before[self.starts[s + 1]] - before[self.starts[s]]
                out[s] = 3 * out[s] - 2 + (total > 0) + (2 * total > self.starts[s + 1] - self.starts[s])
        return result

    def distances(self, flags, bint ahead, places=None):
        """Return [N]: 1 + the distance to the nearest flagged item at or before each, or `ahead` of it; 0 for none.

        The distance is counted in items, or is the difference of the two items' `places`, which must not fall.
        """
        flags, result = convert(flags, BOOL, self.count), empty(self.count, INT64)
        cdef const uint8_t *flag = <uint8_t *>address(flags)
        cdef const int64_t *place = NULL
        cdef int64_t *out = ints(result)
        cdef Py_ssize_t s, t, nearest, step = -1 if ahead else 1
        if places is not None:
            places = convert(places, INT64, self.count)
            place = ints(places)
        for s in range(self.size):
            nearest, t = -1, self.starts[s + 1] - 1 if ahead else self.starts[s]
            for _ in range(self.starts[s + 1] - self.starts[s]):
                nearest = t if flag[t] else nearest
                out[t] = 0 if nearest < 0 else 1 + step * (place[t] - place[nearest] if place else t - nearest)
                t += step
        return result

    def hashes(self, values):
        """Return [S]: a hash of each part's values, which is the sum of value[k] * (2k + 1) * MULTIPLIER."""
        values, result = convert(values, INT64, self.count), empty(self.size, INT64)
        cdef const uint64_t *value = <uint64_t *>address(values)
        cdef uint64_t *out = <uint64_t *>address(result)
        cdef Py_ssize_t s, t
        for s in range(self.size):
            out[s] = 0
            for t in range(self.starts[s], self.starts[s + 1]):
                out[s] += value[t] * <uint64_t>(2 * (t - self.starts[s]) + 1) * MULTIPLIER
        return result

    def enclosed(self, opened_before, closed_after):
        """Return [N]: whether each item lies between an opening mark and the closing mark that follows it."""
        opened_before, closed_after = convert(opened_before, BOOL, self.count), convert(closed_after, BOOL, self.count)
        result = empty(self.count, BOOL)
        cdef const uint8_t *opens = <uint8_t *>address(opened_before)
        cdef const uint8_t *closes = <uint8_t *>address(closed_after)
        cdef uint8_t *out = <uint8_t *>address(result)
        cdef Py_ssize_t s, t
        cdef bint is_open
        for s in range(self.size):
            is_open = False
            for t in range(self.starts[s], self.starts[s + 1]):
                out[t] = is_open = is_open or opens[t] != 0
                is_open = is_open and not closes[t]
            t = self.starts[s + 1] - 1
            while t >= self.starts[s] and not closes[t]:  # A mark that never closes encloses nothing.
                out[t] = False
                t -= 1
        return result
