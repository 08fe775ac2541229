"""Computes feature keys and label scores from columns of hashes, without building any feature string or dict.

A part is one column at one offset, and a window is a list of parts with a hash seed. At element t, its key is

    key = seed;  key = mix(key, part[t]) for each of its parts

but 0, which means "no feature", if any part[t] is 0. Throughout, a batch has N elements in S sequences, and there are
F windows. `templates.py` is the Python side.
"""

import numpy as np

from ecrf._core import new_rows

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from ecrf._core cimport RowLists, check_index, home_slot, kernels, prefetch
from ecrf.crf._weights cimport Scorer as KeyScorer
from ecrf.crf._weights cimport WeightTable
from ecrf.extraction._arrays cimport address

cdef enum:
    TILE = 256  # elements that are scored together: few enough for their keys and rows to stay in the CPU's cache
    FULL_FLUSH_PERIOD = 16  # how often a full cache loses its older rows too, in case the input has changed
    LINE_VALUES = 8  # 64-bit values in one cache line

# The value of a part whose offset reaches beyond either end of its sequence. It is not 0, so the window still fires.
cdef uint64_t OUTSIDE = 0x9E3779B97F4A7C15ULL
cdef object empty = np.empty, contiguous = np.ascontiguousarray, INT64 = np.dtype(np.int64)

# A slot of the Scorer's cache, from the hash of a bundle's values to its row. Row 0 is never used, and marks an empty
# slot. A hash may lie in either of two adjacent slots. If both are taken, it evicts whatever holds the second.
cdef struct Slot:
    uint64_t key
    int32_t row


cdef inline uint64_t mix(uint64_t key, uint64_t value) noexcept nogil:
    key = (key ^ value) * <uint64_t>0xD6E8FEB86659FD93ULL
    return key ^ (key >> 32)


cdef inline void write_keys(Py_ssize_t size, uint64_t seed, const uint64_t **values, const int64_t *parts,
                            const Py_ssize_t *elements, Py_ssize_t count, uint64_t *keys,
                            Py_ssize_t step) noexcept nogil:
    """Write the key of a window of `size` parts at elements[k] to keys[k * step]."""
    cdef Py_ssize_t k, p
    cdef uint64_t key, value, fires
    for k in range(count):
        key, fires = seed, 1
        for p in range(size):
            value = values[parts[p]][elements[k]]
            key, fires = mix(key, value), fires & (value != 0)
        keys[k * step] = key * fires


cdef class Parts:
    """The values [N] of each part, from a list of (column, offset) and the sequences' starts [S + 1].

    Columns are shifted by their offsets here, once, so the loops over windows need not test for a sequence's ends.
    """

    cdef const uint64_t **values  # [size][N]
    cdef Py_ssize_t size, count
    cdef list memory  # keeps alive the arrays that `values` points into

    def __cinit__(self, list parts not None, const int64_t[::1] starts not None):
        cdef Py_ssize_t p, s, offset
        if starts.shape[0] == 0 or starts[0] != 0:
            raise ValueError("the sequences do not start where the columns do")
        for s in range(1, starts.shape[0]):
            if starts[s] < starts[s - 1]:
                raise ValueError("a sequence lies outside the columns")
        self.size, self.count = len(parts), starts[starts.shape[0] - 1]
        self.memory = [np.empty(sizeof(void *) * self.size + 1, np.uint8)]
        self.values = <const uint64_t **>address(self.memory[0])
        for p in range(self.size):
            array, offset = parts[p]
            array = contiguous(array, INT64)
            if array.ndim != 1 or len(array) != self.count:
                raise ValueError("a column and the sequences disagree in length")
            if offset:
                unshifted, array = array, empty(self.count, INT64)
                shift(<int64_t *>address(unshifted), &starts[0], starts.shape[0] - 1, offset, <int64_t *>address(array))
            self.memory.append(array)
            self.values[p] = <const uint64_t *>address(array)


cdef void shift(const int64_t *column, const int64_t *starts, Py_ssize_t sequences, Py_ssize_t offset,
                int64_t *out) noexcept:
    """Write out[t] = column[t + offset], with OUTSIDE where t + offset is not in the sequence of t."""
    cdef Py_ssize_t s, t, first, end
    for t in range(max(0, -offset), starts[sequences] - max(0, offset)):
        out[t] = column[t + offset]
    for s in range(sequences):
        first, end = starts[s], starts[s + 1]
        for t in range(max(first, end - offset), end):
            out[t] = <int64_t>OUTSIDE
        for t in range(first, min(end, first - offset)):
            out[t] = <int64_t>OUTSIDE


cdef class Lists:
    """Lists of part numbers, concatenated: list i is items[bounds[i]:bounds[i + 1]]."""

    cdef const int64_t[::1] bounds, items
    cdef Py_ssize_t size, parts_needed

    def __cinit__(self, list lists not None):
        items = [item for each in lists for item in each]
        if min(items, default=0) < 0:
            raise ValueError("a part names no column")
        self.bounds = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        self.items = np.array([*items, 0], np.int64)  # never empty, so that it has an address
        self.size, self.parts_needed = len(lists), max(items, default=-1) + 1


@cython.final
cdef class Windows:
    """F windows, each with a seed and the numbers of its parts."""

    cdef const uint64_t[::1] seeds
    cdef Lists parts

    def __cinit__(self, const uint64_t[::1] seeds not None, list parts not None):
        if seeds.shape[0] != len(parts):
            raise ValueError("each window needs a seed")
        self.seeds, self.parts = seeds, Lists(parts)

    cdef int check(self, Parts given) except -1:
        if given.size < self.parts.parts_needed:
            raise ValueError("a part names no column")
        return 0

    cdef void write(self, const uint64_t **values, const Py_ssize_t *elements, Py_ssize_t count, Py_ssize_t first,
                    Py_ssize_t end, uint64_t *keys) noexcept nogil:
        """Fill keys [count, end - first] with the keys of the windows first:end at these elements."""
        cdef const int64_t *items
        cdef Py_ssize_t f, size
        for f in range(first, end if count else first):
            items, size = &self.parts.items[self.parts.bounds[f]], self.parts.bounds[f + 1] - self.parts.bounds[f]
            # Each usual size gets a loop of its own, in which the parts are unrolled.
            if size == 1:
                write_keys(1, self.seeds[f], values, items, elements, count, keys + f - first, end - first)
            elif size == 2:
                write_keys(2, self.seeds[f], values, items, elements, count, keys + f - first, end - first)
            elif size == 4:
                write_keys(4, self.seeds[f], values, items, elements, count, keys + f - first, end - first)
            else:
                write_keys(size, self.seeds[f], values, items, elements, count, keys + f - first, end - first)

    def keys(self, Parts given not None):
        """Return the keys [N, F] of every window at every element."""
        self.check(given)
        array = np.empty((given.count, self.parts.size), np.uint64)
        cdef uint64_t[:, ::1] keys = array
        cdef Py_ssize_t elements[TILE]
        cdef Py_ssize_t t, count, first = 0
        with nogil:
            while first < given.count and self.parts.size:
                count = min(TILE, given.count - first)
                for t in range(count):
                    elements[t] = first + t
                self.write(given.values, elements, count, 0, self.parts.size, &keys[first, 0])
                first += count
        return array


@cython.final
cdef class Scorer:
    """Sums the weights of windows into label scores: score[t] = the sum over windows f of weights[key(f, t)].

    A bundle is a group of windows whose parts' values tend to recur together. The sum of a bundle's weights is cached
    as one row, under a hash of those values. An element's score is then one row for each bundle, plus one fresh row for
    the loose windows, which are in no bundle. When more than `kept` rows are in use, the newer half is dropped: common
    values tend to be met first.

    A row is always summed in the same order, so scores do not depend on the state of the cache. Only one thread at a
    time may use a Scorer.
    """

    cdef Windows windows  # bundle by bundle, and then the loose ones
    cdef Lists bundles  # the parts of each
    cdef const int64_t[::1] cuts  # bundle b has the windows cuts[b]:cuts[b + 1]
    cdef WeightTable table
    cdef object memory
    cdef float[:, ::1] rows  # row 0, the cached rows up to `used`, and then room for all that one tile can need
    cdef Slot *slots
    cdef int bits
    cdef Py_ssize_t labels, kept, flushes
    cdef readonly Py_ssize_t used
    # Room for one tile: the keys of its missing rows, and the numbers of each element's rows, both with their offsets.
    cdef object all_keys, offsets
    cdef int32_t[::1] ids
    cdef int64_t[::1] id_bounds

    def __cinit__(self, const uint64_t[::1] seeds not None, list parts not None, list sizes not None,
                  WeightTable table not None, Py_ssize_t labels, Py_ssize_t kept):
        """The first windows form bundles of these sizes."""
        cuts = np.cumsum([0, *sizes], dtype=np.int64)
        if min(sizes, default=0) < 0 or sum(sizes) > len(parts) or labels < 1 or not 0 <= kept < 1 << 30:
            raise ValueError("the bundles do not fit the windows")
        self.windows, self.cuts, self.table, self.labels = Windows(seeds, parts), cuts, table, labels
        self.bundles = Lists([sorted(set().union(*parts[cuts[b]:cuts[b + 1]])) for b in range(len(sizes))])
        self.kept, self.used = kept if sizes else 0, 1
        self.rows = new_rows(1 + self.kept + TILE * (len(sizes) + 1), labels)
        if self.rows.shape[1] != table.rows.shape[1]:
            raise ValueError("the weights are for another number of labels")
        self.bits = int(3 * self.rows.shape[0] // 2).bit_length()
        self.memory = new_rows(1, (sizeof(Slot) << self.bits) // sizeof(float))
        self.slots = <Slot *>address(self.memory)
        memset(self.slots, 0, sizeof(Slot) << self.bits)  # Pages that are read first would not be huge.
        each = len(sizes) + 1
        self.all_keys, self.offsets = np.empty(TILE * len(parts) + 1, np.uint64), np.zeros(TILE * each + 1, np.int64)
        self.ids, self.id_bounds = np.empty(TILE * each, np.int32), np.arange(0, (TILE + 1) * each, each, np.int64)

    def scores(self, Parts given not None):
        """Return the scores [N, labels].

        For each tile: list the rows that its elements need, sum the missing ones from the table, and add the rows up.
        """
        self.windows.check(given)
        cdef Py_ssize_t first = 0, count, made, each = self.bundles.size + 1, width = self.rows.shape[1]
        result = np.empty((given.count, width), np.float32)
        cdef float *out = <float *>address(result)
        cdef int64_t *indptr = <int64_t *>address(self.offsets)
        cdef uint64_t *keys = <uint64_t *>address(self.all_keys)
        cdef RowLists lists
        cdef KeyScorer weigher
        try:
            while first < given.count:
                count = min(TILE, given.count - first)
                if self.used > self.kept + 1:
                    self.flushes += 1
                    self.forget(1 + self.kept // 2 if self.flushes % FULL_FLUSH_PERIOD else 1)
                with nogil:
                    made = self.list_rows(given.values, first, count, &self.ids[0], indptr, keys)
                weigher = KeyScorer.create(self.table, indptr, made, keys, NULL)
                lists = RowLists(&self.id_bounds[0], &self.ids[0], NULL, count * each, self.rows.shape[0], width)
                with nogil:
                    weigher.fill(0, made, &self.rows[self.used, 0])
                    kernels().gather(&lists, 0, count, &self.rows[0, 0], width, out + first * width)
                self.used += made - count  # the loose rows come last, and are not kept
                first += count
        except BaseException:  # some slots may name rows that were never made
            self.forget(1)
            raise
        return result[:, :self.labels]

    cdef void forget(self, Py_ssize_t first) noexcept:
        """Drop the cached rows from `first` on."""
        cdef Py_ssize_t k
        for k in range(<Py_ssize_t>1 << self.bits):
            self.slots[k].row *= self.slots[k].row < first
        self.used = first

    cdef Py_ssize_t list_rows(self, const uint64_t **values, Py_ssize_t first, Py_ssize_t count, int32_t *ids,
                              int64_t *indptr, uint64_t *keys) noexcept nogil:
        """Fill ids [count, bundles + 1] with the rows of each element of a tile. Return how many rows are missing.

        Missing row r is the sum of the weights of keys[indptr[r]:indptr[r + 1]]. The bundles' new rows come first, and
        then one loose row for each element.
        """
        cdef uint64_t hashes[TILE]
        cdef Py_ssize_t missing[TILE]
        cdef const uint64_t *column
        cdef uint64_t factor
        cdef Py_ssize_t b, p, t, misses, made = 0, each = self.bundles.size + 1
        cdef int32_t row
        cdef Slot *slot
        cdef Slot *slots = self.slots
        cdef int bits = self.bits
        check_index(count - 1, TILE)
        # The tile is a short stretch of each of many arrays, which the processor's own prefetcher cannot follow.
        for p in range(self.windows.parts.parts_needed):
            for t in range((count + LINE_VALUES - 1) // LINE_VALUES):
                prefetch(values[p] + first + t * LINE_VALUES)
        # Each bundle takes three passes over the tile: hash its values, prefetch their slots, and look them up.
        for b in range(self.bundles.size):
            factor, misses = mix(OUTSIDE, b), 0
            for t in range(count):
                hashes[t] = factor
            for p in range(self.bundles.bounds[b], self.bundles.bounds[b + 1]):
                column, factor = values[self.bundles.items[p]] + first, mix(factor, OUTSIDE) | 1
                for t in range(count):
                    hashes[t] += column[t] * factor
            for t in range(count):
                prefetch(slots + home_slot(hashes[t], bits))
            for t in range(count):
                slot = slots + (home_slot(hashes[t], bits) & ~<size_t>1)
                row = slot[0].row * (slot[0].key == hashes[t]) | slot[1].row * (slot[1].key == hashes[t])
                if row == 0:
                    row, missing[misses] = <int32_t>(self.used + made + misses), first + t
                    slot[slot[0].row != 0] = Slot(hashes[t], row)
                    misses += 1
                ids[t * each + b] = row
            self.list_keys(values, missing, misses, self.cuts[b], self.cuts[b + 1], indptr + made, keys)
            made += misses
        for t in range(count):
            missing[t], ids[t * each + each - 1] = first + t, <int32_t>(self.used + made + t)
        self.list_keys(values, missing, count, self.cuts[each - 1], self.windows.parts.size, indptr + made, keys)
        return made + count

    cdef void list_keys(self, const uint64_t **values, const Py_ssize_t *elements, Py_ssize_t count, Py_ssize_t first,
                        Py_ssize_t end, int64_t *indptr, uint64_t *keys) noexcept nogil:
        """Add a list for each element, with its keys of the windows first:end. The lists so far end at indptr[0]."""
        cdef Py_ssize_t k
        self.windows.write(values, elements, count, first, end, keys + indptr[0])
        for k in range(count):
            indptr[k + 1] = indptr[k] + end - first
