"""Cuts many lines at once into the shapes of their tokens, and into words. A line feed ends each line of the text."""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from ecrf.extraction._arrays cimport address, ints


cdef extern from "Python.h":
    Py_UCS4 *PyUnicode_AsUCS4(object, Py_UCS4 *, Py_ssize_t, int) except NULL
    Py_UCS4 PyUnicode_ReadChar(object, Py_ssize_t) except? -1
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

cdef object empty = np.empty, zeros = np.zeros


cdef struct Character:
    uint16_t case_bits  # those in which its lower case differs from it
    uint8_t sort  # its class, or 0 until it is first met
    uint8_t is_edge


cdef struct Slot:
    uint64_t key
    int64_t number


cdef inline uint64_t mix(uint64_t key, uint32_t code) noexcept nogil:
    return ((key << 23 | key >> 41) + code + 1) * <uint64_t>0xD6E8FEB86659FD93ULL


@cython.final
cdef class WordTable:
    """The numbers of some words, by their 64-bit hashes. Any other word has the number 0."""

    cdef object memory
    cdef Slot *slots  # so few are in use that a search seldom goes past the first
    cdef int bits

    def __cinit__(self, numbers):
        cdef Py_ssize_t at
        cdef uint64_t key
        self.bits = int(8 * len(numbers) + 1).bit_length()
        self.memory = zeros(sizeof(Slot) << self.bits, np.uint8)
        self.slots = <Slot *>address(self.memory)
        for word, number in numbers.items():
            key = 0
            for at in range(PyUnicode_GetLength(word)):
                key = mix(key, PyUnicode_ReadChar(word, at))
            self.find(key)[0] = Slot(key, number)

    cdef inline Slot *find(self, uint64_t key) noexcept:
        cdef size_t at = key >> (64 - self.bits)
        while (self.slots[at].number != 0) & (self.slots[at].key != key):
            at = (at + 1) & ((<size_t>1 << self.bits) - 1)
        return self.slots + at


@cython.final
cdef class Scanner:
    """Knows each character's class and lower case, and whether it is stripped from the edges of words."""

    cdef object classify, edges, memory
    cdef Character *characters  # [CHARACTERS]

    def __cinit__(self, classify, str edges not None):
        """`classify` takes a code point, and is called only the first time that it is met."""
        self.classify, self.edges, self.memory = classify, edges, zeros(CHARACTERS * sizeof(Character), np.uint8)
        self.characters = <Character *>address(self.memory)

    cdef int learn(self, uint32_t code) except -1:
        character = chr(code)
        cdef uint16_t case_bits = <uint16_t>(code ^ <uint32_t>PyUnicode_ReadChar(character.lower(), 0))
        self.characters[code] = Character(case_bits, self.classify(code) % SHAPES, character in self.edges)
        return 0

    def read(self, str text not None):
        """Classify the characters of a text."""
        cdef Py_ssize_t at, lines = 0, size = PyUnicode_GetLength(text)
        cdef Lines read = Lines.__new__(Lines)
        read.codes, read.classes = empty(size + 1, np.uint32), empty(size, np.uint8)
        ends = empty(size + 1, np.int64)
        cdef uint32_t *codes = <uint32_t *>address(read.codes)
        cdef uint8_t *classes = <uint8_t *>address(read.classes)
        cdef int64_t *end = ints(ends)
        cdef const Character *characters = self.characters
        cdef uint8_t sort = BREAK
        PyUnicode_AsUCS4(text, <Py_UCS4 *>codes, size + 1, 1)
        for at in range(size):
            if not characters[codes[at]].sort:
                self.learn(codes[at])
            classes[at] = sort = characters[codes[at]].sort
            if sort == BREAK:
                end[lines] = at
                lines += 1
        if sort != BREAK:
            raise ValueError("the last line has no end")
        read.scanner, read.text, read.size, read.count = self, text, size, lines
        read.starts = np.append(0, ends[:lines] + 1)
        return read


@cython.final
cdef class Lines:
    """The characters of some lines, as `Scanner.read` gives them."""

    cdef Scanner scanner
    cdef str text
    cdef readonly object codes  # [size + 1]: the code points, and a 0
    cdef object classes  # [size]
    cdef object starts  # [count + 1]: the offset of each line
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
            count[shape[tokens] * self.count + line] += classes[start] != SPACE
            line += classes[start] == BREAK
            tokens += classes[start] != SPACE
        return shapes[:tokens], offsets[:tokens], counts

    def find_words(self):
        """Return the extents [3][lines][2] of each line's first, second and last word. A missing word is empty."""
        cdef const uint8_t *classes = <uint8_t *>address(self.classes)
        cdef const int64_t *starts = ints(self.starts)
        extents = empty((3, self.count, 2), np.int64)
        cdef int64_t[:, :, ::1] extent = extents
        cdef Py_ssize_t line, word, at
        for line in range(self.count):
            at = starts[line]
            for word in range(2):
                while classes[at] == SPACE:
                    at += 1
                extent[word, line, 0] = at
                while classes[at] > BREAK:
                    at += 1
                extent[word, line, 1] = at
            at = starts[line + 1] - 1
            while at > starts[line] and classes[at - 1] == SPACE:
                at -= 1
            extent[2, line, 1] = at
            while at > starts[line] and classes[at - 1] != SPACE:
                at -= 1
            extent[2, line, 0] = at
        return extents

    def spell(self, const int64_t[:, ::1] extents not None):
        """Return the text of each extent."""
        return [PyUnicode_Substring(self.text, extents[k, 0], extents[k, 1]) for k in range(extents.shape[0])]

    def number_words(self, const int64_t[:, ::1] extents not None, WordTable table not None):
        """Look each word up, stripped and in lower case, and failing that its last three letters, as in "-ing"."""
        cdef const uint32_t *codes = <uint32_t *>address(self.codes)
        cdef const Character *characters = self.scanner.characters
        numbers = empty(extents.shape[0], np.int64)
        cdef int64_t *number = ints(numbers)
        cdef Py_ssize_t k, start, end
        for k in range(extents.shape[0]):
            start, end = extents[k, 0], extents[k, 1]
            if not 0 <= start <= end <= self.size:
                raise IndexError("a word lies outside the text")
            while start < end and characters[codes[start]].is_edge:
                start += 1
            while start < end and characters[codes[end - 1]].is_edge:
                end -= 1
            number[k] = table.find(hash_lowered(0, characters, codes, start, end)).number
            if not number[k]:
                number[k] = table.find(hash_lowered(mix(0, c"-"), characters, codes, max(start, end - 3), end)).number
        return numbers

    def count_words(self, WordTable table not None, wanted, *, bint lower=False, uint64_t separators=0):
        """Count the distinct words of the table in each wanted line. The others get 0.

        `separators` has a bit for each class that ends a word as white space does.
        """
        cdef const uint32_t *codes = <uint32_t *>address(self.codes)
        cdef const uint8_t *classes = <uint8_t *>address(self.classes)
        cdef const int64_t *starts = ints(self.starts)
        cdef const Character *characters = self.scanner.characters
        counts, last_lines = zeros(self.count, np.int64), np.full(1 << table.bits, -1, np.int64)
        hashes = empty(self.size, np.uint64)
        cdef int64_t *count = ints(counts)
        cdef int64_t *last_line = ints(last_lines)  # in which the word of each slot stood
        cdef uint64_t *keys = <uint64_t *>address(hashes)  # of one line's words
        cdef Py_ssize_t line, at, k, words
        cdef uint64_t key, ends_word
        cdef const Slot *slot
        cdef const uint8_t[::1] is_wanted = np.full(self.count, wanted, np.uint8)
        separators |= 1 << SPACE | 1 << BREAK
        for line in range(self.count):
            if not is_wanted[line]:
                continue
            key, words = 0, 0
            for at in range(starts[line], starts[line + 1]):  # without a branch, as in `cut_tokens`
                keys[words], ends_word = key, separators >> classes[at] & 1
                words += <Py_ssize_t>ends_word
                key = mix(key, codes[at] ^ (characters[codes[at]].case_bits if lower else 0)) & (ends_word - 1)
            for k in range(words):
                slot = table.find(keys[k])
                if slot.number and last_line[slot - table.slots] != line:
                    last_line[slot - table.slots] = line
                    count[line] += 1
        return counts


cdef inline uint64_t hash_lowered(uint64_t key, const Character *characters, const uint32_t *codes, Py_ssize_t start,
                                  Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(start, end):
        key = mix(key, codes[at] ^ characters[codes[at]].case_bits)
    return key


cdef inline uint8_t refine(uint8_t first, uint8_t last, Py_ssize_t length, const uint32_t *codes) noexcept nogil:
    """Return a token's shape, from the classes of its first and last character."""
    if (first == UPPER) & (last == UPPER):
        return INITIAL + (length > 1) + (length > 3)
    if (first == LOWER) & (length == 1):
        return LETTER
    if (first == DIGIT) & (length > 3):
        return YEAR if length == 4 and 17 <= (codes[0] & 15) * 10 + (codes[1] & 15) <= 20 else LONG_NUMBER
    return RULE if ((first == HYPHEN) | (first == DASH)) & (length > 1) else first
