"""Cuts many lines at once into the shapes of their tokens, and into words. A line feed ends each line of the text."""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ecrf.extraction._arrays cimport address, ints


cdef extern from "Python.h":
    Py_UCS4 *PyUnicode_AsUCS4(object, Py_UCS4 *, Py_ssize_t, int) except NULL
    Py_ssize_t PyUnicode_GetLength(object) except -1
    object PyUnicode_Substring(object, Py_ssize_t, Py_ssize_t)

cdef enum:
    # The classes of characters and the shapes of tokens, as `shapes.py` numbers them.
    SPACE = 1
    BREAK = 2
    LOWER = 3
    UPPER = 4
    CASELESS = 5
    DIGIT = 7
    HYPHEN = 18
    DASH = 19
    INITIAL = 25  # INITIALS and CAPITALS come next.
    LETTER = 28
    YEAR = 29
    LONG_NUMBER = 30
    RULE = 31
    SHAPES = 32

    CHARACTERS = 0x110000  # the number of code points
    SLOTS = 4096  # for the counted words, which fill few of them, so that a search seldom goes past the first
    SHIFT = 52  # from a hash to its slot

cdef object empty = np.empty, zeros = np.zeros


@cython.final
cdef class Scanner:
    """Knows the class of each character, and some words that are to be counted."""

    cdef object classify
    cdef uint8_t[::1] classes  # [CHARACTERS]: 0 until the character is first met
    cdef uint64_t counted[SLOTS]  # the hashes of the words; 0 in an empty slot

    def __cinit__(self, classify, counted_words):
        """`classify` takes a code point, and is called only the first time that it is met."""
        cdef uint64_t key
        self.classify, self.classes = classify, zeros(CHARACTERS, np.uint8)
        if len(counted_words) > SLOTS // 8:
            raise ValueError("there are too many words to count")
        for word in counted_words:
            key = 0
            for code in np.frombuffer(word.encode("utf-32-le"), "<u4").tolist():
                key = mix(key, code)
            self.counted[self.find_slot(key)] = key

    cdef inline Py_ssize_t find_slot(self, uint64_t key) noexcept:
        cdef Py_ssize_t slot = <Py_ssize_t>(key >> SHIFT)
        while self.counted[slot] != 0 and self.counted[slot] != key:
            slot = (slot + 1) % SLOTS
        return slot

    def read(self, str text not None):
        """Classify the characters of a text."""
        cdef Py_ssize_t at, lines = 0, size = PyUnicode_GetLength(text)
        cdef Lines read = Lines.__new__(Lines)
        read.codes, read.classes = empty(size + 1, np.uint32), empty(size, np.uint8)
        cdef uint32_t *codes = <uint32_t *>address(read.codes)
        cdef uint8_t *classes = <uint8_t *>address(read.classes)
        cdef uint8_t *known = &self.classes[0]
        PyUnicode_AsUCS4(text, <Py_UCS4 *>codes, size + 1, 1)
        for at in range(size):
            if not known[codes[at]]:
                known[codes[at]] = self.classify(codes[at]) % SHAPES
            classes[at] = known[codes[at]]
            lines += classes[at] == BREAK
        if size and classes[size - 1] != BREAK:
            raise ValueError("the last line has no end")
        read.scanner, read.text, read.size, read.count = self, text, size, lines
        return read


@cython.final
cdef class Lines:
    """The characters of some lines, as `Scanner.read` gives them."""

    cdef Scanner scanner
    cdef str text
    cdef readonly object codes  # [size + 1]: the code points, and a 0
    cdef object classes  # [size]
    cdef Py_ssize_t size, count  # of characters and of lines

    def cut_tokens(self):
        """Return each token's shape and offset, and how many tokens of each shape each line has, as [SHAPES][lines]."""
        cdef const uint32_t *codes = <uint32_t *>address(self.codes)
        cdef const uint8_t *classes = <uint8_t *>address(self.classes)
        shapes, offsets = empty(self.size + 1, np.uint8), empty(self.size + 2, np.int64)
        counts = zeros((SHAPES, self.count), np.int64)
        cdef uint8_t *shape = <uint8_t *>address(shapes)
        cdef int64_t *offset = ints(offsets)
        cdef int64_t *count = ints(counts)
        cdef Py_ssize_t at, k, start, end, runs = 0, tokens = 0, line = 0
        cdef uint8_t merged, previous = 0
        # Runs are too short for a branch at their ends to be foreseen, so both loops write first and then count.
        for at in range(self.size):
            merged = LOWER if LOWER <= classes[at] <= CASELESS else classes[at]
            offset[runs] = at
            runs += (merged != previous) | (merged == BREAK)
            previous = merged
        offset[runs] = self.size
        for k in range(runs):
            start, end = offset[k], offset[k + 1]
            shape[tokens] = refine(classes[start], classes[end - 1], end - start, codes + start)
            offset[tokens] = start
            count[shape[tokens] * self.count + line] += 1
            line += classes[start] == BREAK
            tokens += classes[start] != SPACE
        return shapes[:tokens], offsets[:tokens], counts

    def cut_words(self):
        """Return each line's first, second and last word, or "", and how many distinct counted words it has."""
        cdef const uint32_t *codes = <uint32_t *>address(self.codes)
        cdef const uint8_t *classes = <uint8_t *>address(self.classes)
        cdef list firsts = [], seconds = [], lasts = []
        counts, last_lines = zeros(self.count, np.int64), np.full(SLOTS, -1, np.int64)
        cdef int64_t *count = ints(counts)
        cdef int64_t *last_line = ints(last_lines)  # in which each counted word stood
        cdef Py_ssize_t line, slot, words, start, end, at = 0
        cdef uint64_t key
        for line in range(self.count):
            words = start = end = 0
            first = second = ""
            while classes[at] != BREAK:
                if classes[at] == SPACE:
                    at += 1
                    continue
                start, key = at, 0
                while classes[at] != SPACE and classes[at] != BREAK:
                    key = mix(key, codes[at])
                    at += 1
                end, slot, words = at, self.scanner.find_slot(key), words + 1
                if self.scanner.counted[slot] and last_line[slot] != line:
                    last_line[slot] = line
                    count[line] += 1
                if words == 1:
                    first = PyUnicode_Substring(self.text, start, end)
                elif words == 2:
                    second = PyUnicode_Substring(self.text, start, end)
            at += 1
            firsts.append(first)
            seconds.append(second)
            lasts.append(PyUnicode_Substring(self.text, start, end))
        return firsts, seconds, lasts, counts


cdef inline uint64_t mix(uint64_t key, uint32_t code) noexcept nogil:
    return ((key << 23 | key >> 41) + code + 1) * <uint64_t>0xD6E8FEB86659FD93ULL


cdef inline uint8_t refine(uint8_t first, uint8_t last, Py_ssize_t length, const uint32_t *codes) noexcept nogil:
    """Return a token's shape, from the classes of its first and last character."""
    if (first == UPPER) & (last == UPPER):
        return INITIAL + (length > 1) + (length > 3)
    if (first == LOWER) & (length == 1):
        return LETTER
    if (first == DIGIT) & (length > 3):
        return YEAR if length == 4 and 17 <= (codes[0] & 15) * 10 + (codes[1] & 15) <= 20 else LONG_NUMBER
    return RULE if ((first == HYPHEN) | (first == DASH)) & (length > 1) else first
