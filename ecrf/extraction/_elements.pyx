"""The compiled loops over every character or element of a batch: tokenising, looking up keys and counting flags.

A batch has N elements in S blocks, and block s has the elements starts[s]:starts[s + 1].
"""

import numpy as np

from ecrf._core import largest_gap

from cpython.mem cimport PyMem_Free
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ecrf._core cimport home_slot, prefetch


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
    AHEAD = 24  # how many items ahead a loop prefetches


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
    return texts, gaps, np.array(starts, np.int64), *extents[:count].T.copy()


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
        result = np.empty((2, keys.shape[0]), np.int64)
        cdef int64_t[:, ::1] out = result
        cdef Py_ssize_t k, size = keys.shape[0], new = 0
        cdef Slot *slot
        for k in range(size):
            if 2 * self.count >> self.bits:
                self.resize(self.bits + 1)
            prefetch(self.slots + home_slot(keys[min(k + AHEAD, size - 1)], self.bits))
            slot = find(self.slots, self.bits, keys[k])
            if not slot.number:
                self.count += 1
                slot[0], out[1, new] = Slot(keys[k], self.count), k
                new += 1
            out[0, k] = slot.number - 1
        return result[0], result[1, :new]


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

    def find(self, const uint32_t[::1] wanted not None):
        """Return the index of each wanted key, or the number of keys if it is absent."""
        result = np.zeros(wanted.shape[0], np.int64)
        cdef int64_t[::1] places = result
        cdef const uint32_t[::1] keys = self.keys
        cdef Py_ssize_t k, half, left = self.widest, size = keys.shape[0], count = wanted.shape[0] if size else 0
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


def count_flags(const int64_t[::1] flags not None, const int64_t[::1] starts not None):
    """Return [2, N]: the sum of the flags before each element in its block, and the sum of those after it."""
    check_starts(starts, flags.shape[0])
    result = np.empty((2, flags.shape[0]), np.int64)
    cdef int64_t[:, ::1] out = result
    cdef Py_ssize_t s, t
    cdef int64_t total
    for s in range(starts.shape[0] - 1):
        total = 0
        for t in range(starts[s], starts[s + 1]):
            out[0, t] = total
            total += flags[t]
        for t in range(starts[s], starts[s + 1]):
            total -= flags[t]
            out[1, t] = total
    return result


def flag_distances(const uint8_t[::1] flags not None, const int64_t[::1] starts not None, bint ahead):
    """Return [N]: 1 + the distance to the nearest flagged element behind, or `ahead`, in the block; 0 for none.

    Looking back, out[t] = 1 if flags[t], else out[t - 1] + 1 if out[t - 1] > 0, else 0.
    """
    check_starts(starts, flags.shape[0])
    result = np.empty(flags.shape[0], np.int64)
    cdef int64_t[::1] out = result
    cdef Py_ssize_t s, t, step = -1 if ahead else 1
    cdef int64_t distance
    for s in range(starts.shape[0] - 1):
        distance, t = 0, starts[s + 1] - 1 if ahead else starts[s]
        for _ in range(starts[s + 1] - starts[s]):
            out[t] = distance = 1 if flags[t] else distance + (distance > 0)
            t += step
    return result


cdef int check_starts(const int64_t[::1] starts, Py_ssize_t count) except -1:
    if largest_gap(starts, count) < 0:
        raise ValueError("the blocks do not cover the flags")
    return 0
