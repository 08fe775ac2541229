"""The compiled loops over every character or element of a batch: tokenising, looking up keys and counting flags."""

import numpy as np

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

from ecrf._core cimport home_slot, prefetch
from ecrf.extraction._arrays cimport address


cdef extern from "Python.h":
    Py_UCS4 *PyUnicode_AsUCS4Copy(object) except NULL
    Py_ssize_t PyUnicode_GetLength(object) except -1
    object PyUnicode_Substring(object, Py_ssize_t, Py_ssize_t)

cdef enum:
    # The classes of a character, as bits in the order of the tests that a Tokeniser is given.
    LETTER = 1
    DIGIT = 2
    SINGLE = 4  # an element by itself, as a Han character is
    SPACE = 8
    WORDLIKE = 16
    APOSTROPHE = 32
    SMALL = 64  # a lower-case letter
    KNOWN = 128  # set once the character has been classified
    CHARACTERS = 0x110000  # the number of code points
    LONGEST_BREAK = 40  # the most white space after a line-end hyphen, in characters
    SHARED_BITS = 10  # log2 of the size of the cache of short strings
    MAX_DIGITS = 39  # in base 3, that fit in 63 bits
    AHEAD = 24  # how many items ahead a loop prefetches

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL  # odd, so that multiplying by it loses no bits
cdef object empty = np.empty, contiguous = np.ascontiguousarray
cdef object BOOL = np.dtype(bool), INT8 = np.dtype(np.int8), INT64 = np.dtype(np.int64), UINT32 = np.dtype(np.uint32)


cdef class Tokeniser:
    """A tokeniser, which cuts text into [gap, element, gap, ..., gap].

    An element is a link, a sequence of digits, a word, or one character of the class `single`. A word is a sequence of
    letters. It continues over an apostrophe that two `wordlike` characters follow, and over a hyphen and white space
    between a `small` letter and one of a to z. The tests hold the equivalent regular expression.
    """

    cdef tuple tests
    cdef uint8_t[::1] classes  # [CHARACTERS]: the class bits of each code point, or 0 until it is first met
    # Short pieces such as ", " recur, so their strings are reused. A slot holds the last piece that hashed to it: its
    # packed characters in `spellings`, and its string in `shared`.
    cdef uint64_t[::1] spellings
    cdef list shared

    def __cinit__(self, *, letter, digit, single, space, wordlike, apostrophe, small):
        """Each argument is a predicate of one character, and is called only the first time that a character is met."""
        self.tests = letter, digit, single, space, wordlike, apostrophe, small
        self.classes = np.zeros(CHARACTERS, np.uint8)
        self.spellings, self.shared = np.zeros(1 << SHARED_BITS, np.uint64), [""] * (1 << SHARED_BITS)

    cdef int learn(self, uint32_t code) except -1:
        self.classes[code] = KNOWN + sum([1 << bit for bit, test in enumerate(self.tests) if test(chr(code))])
        return 0

    def cut(self, text, find_link):
        """Return the pieces of the text.

        `find_link(text, start)` searches for the next link, which counts only if it begins where an element does. Pass
        None to find no links.
        """
        cdef uint32_t *codes = <uint32_t *>PyUnicode_AsUCS4Copy(text)  # ends in a 0, whose lack of a class stops scans
        cdef Py_ssize_t at, end, done = 0, size = PyUnicode_GetLength(text)
        cdef Py_ssize_t link_start = size if find_link is None else -1
        cdef const uint8_t *classes = &self.classes[0]
        cdef list pieces = []
        try:
            for at in range(size):
                if not classes[codes[at]]:
                    self.learn(codes[at])
            at = 0
            while at < size:
                if not classes[codes[at]] & (LETTER | DIGIT | SINGLE):
                    at += 1
                    continue
                end = element_end(codes, classes, at)
                if link_start < at:
                    link = find_link(text, at)
                    link_start = size if link is None else link.start()
                if link_start == at:
                    end = min(max(link.end(), at + 1), size)
                pieces.append(self.piece(text, codes, done, at))
                pieces.append(self.piece(text, codes, at, end))
                done = at = end
            pieces.append(self.piece(text, codes, done, size))
        finally:
            PyMem_Free(codes)
        return pieces

    cdef piece(self, text, const uint32_t *codes, Py_ssize_t start, Py_ssize_t end):
        """Return text[start:end], from the cache if it is ASCII and has at most four characters."""
        cdef uint64_t spelling = 1  # followed by seven bits for each character
        cdef uint32_t combined = 0
        cdef Py_ssize_t at
        if end - start > 4:
            return PyUnicode_Substring(text, start, end)
        for at in range(start, end):
            spelling, combined = spelling << 7 | codes[at], combined | codes[at]
        if combined > 127:
            return PyUnicode_Substring(text, start, end)
        at = home_slot(spelling, SHARED_BITS)
        if self.spellings[at] != spelling:
            self.shared[at] = PyUnicode_Substring(text, start, end)
            self.spellings[at] = spelling
        return self.shared[at]


cdef Py_ssize_t element_end(const uint32_t *codes, const uint8_t *classes, Py_ssize_t at) noexcept nogil:
    """Return the end of the number, word or single character that starts at `at`."""
    cdef Py_ssize_t after
    if classes[codes[at]] & DIGIT:
        while classes[codes[at]] & DIGIT:
            at += 1
        return at
    if not classes[codes[at]] & LETTER:
        return at + 1
    while classes[codes[at]] & LETTER:
        at += 1
        while classes[codes[at]] & LETTER:
            at += 1
        if classes[codes[at]] & APOSTROPHE and classes[codes[at + 1]] & WORDLIKE and classes[codes[at + 2]] & WORDLIKE:
            at += 1
        elif codes[at] == c"-" and classes[codes[at - 1]] & SMALL:
            after = at + 1
            while classes[codes[after]] & SPACE and after - at <= LONGEST_BREAK:
                after += 1
            if after > at + 1 and c"a" <= codes[after] <= c"z":
                at = after
    return at


def concatenate_pieces(cuts):
    """Return the texts, gaps, starts, begins and ends of `Elements`, from each block's [gap, element, ..., gap]."""
    cdef list pieces, texts = [], gaps = [], starts = [0]
    cdef Py_ssize_t k, size, offset, count = 0
    extents = np.empty((256, 2), np.int64)
    cdef int64_t[:, ::1] edges = extents
    for pieces in cuts:
        size, offset = len(pieces) // 2, 0
        if len(pieces) % 2 == 0:
            raise ValueError("a block's pieces start and end with a gap")
        if count + size > edges.shape[0]:
            edges = extents = np.concatenate((extents[:count], np.empty((count + size, 2), np.int64)))
        for k in range(size):
            gap, text = pieces[2 * k], pieces[2 * k + 1]
            gaps.append(gap)
            texts.append(text)
            edges[count, 0] = offset = offset + PyUnicode_GetLength(gap)
            edges[count, 1] = offset = offset + PyUnicode_GetLength(text)
            count += 1
        gaps.append(pieces[2 * size])
        starts.append(count)
    return texts, gaps, np.array(starts, INT64), extents[:count, 0].copy(), extents[:count, 1].copy()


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
        hashes = convert(hashes, UINT32, len(hashes))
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


cdef inline int64_t *ints(array) except? NULL:
    return <int64_t *>address(array)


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
    [N], and never look past the ends of an item's part.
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
        for s in range(self.size):
            for t in range(self.starts[s], self.starts[s + 1]):
                out[t] = s
        return result

    def edge_codes(self):
        """Return [N]: 1 for an item inside its part, 2 for the first, 3 for the last, and 4 for the only one."""
        result = empty(self.count, INT8)
        cdef int8_t *out = <int8_t *>address(result)
        cdef Py_ssize_t s, t
        for s in range(self.size):
            for t in range(self.starts[s], self.starts[s + 1]):
                out[t] = 1 + (t == self.starts[s]) + 2 * (t + 1 == self.starts[s + 1])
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
        for s in range(self.size):
            for t in range(self.starts[s], self.starts[s + 1]):
                out[t] = value[t + offset] if self.starts[s] - t <= offset < self.starts[s + 1] - t else -1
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
        result = empty(self.size, INT64)
        cdef int64_t *out = ints(result)
        cdef const uint8_t *flag
        cdef Py_ssize_t s, t, total
        if len(columns) > MAX_DIGITS:
            raise ValueError("too many columns for one code")
        for s in range(self.size):
            out[s] = 1
        for column in columns:
            flags = convert(column, BOOL, self.count)
            flag = <uint8_t *>address(flags)
            for s in range(self.size):
                total = 0
                for t in range(self.starts[s], self.starts[s + 1]):
                    total += flag[t] != 0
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
