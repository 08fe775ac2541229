"""Cuts a batch of texts into elements and gaps. Each is hashed, and becomes a string only if it is asked for."""

import numpy as np

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ecrf.extraction._arrays cimport address, ints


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

cdef object empty = np.empty, INT64 = np.dtype(np.int64), UINT64 = np.dtype(np.uint64)


@cython.final
cdef class Pieces:
    """A sequence of stretches of one text, such as the elements of a batch. Its items are strings."""

    cdef str text
    cdef object extents, all_hashes  # [capacity, 2] and [capacity]
    cdef int64_t *extent
    cdef uint64_t *hash
    cdef Py_ssize_t count

    def __cinit__(self, str text not None, Py_ssize_t capacity):
        self.text, self.extents, self.all_hashes = text, empty(2 * capacity, INT64), empty(capacity, UINT64)
        self.extent, self.hash = ints(self.extents), <uint64_t *>address(self.all_hashes)

    cdef inline void append(self, const uint32_t *codes, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef uint64_t key = 0x9E3779B97F4A7C15ULL
        cdef Py_ssize_t at
        for at in range(start, end):
            key = (key ^ codes[at]) * <uint64_t>0xD6E8FEB86659FD93ULL
            key ^= key >> 32
        self.extent[2 * self.count], self.extent[2 * self.count + 1], self.hash[self.count] = start, end, key
        self.count += 1

    cdef string(self, Py_ssize_t index):
        if not 0 <= index < self.count:
            raise IndexError("there is no such piece")
        return PyUnicode_Substring(self.text, self.extent[2 * index], self.extent[2 * index + 1])

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        if isinstance(index, slice):
            return [self.string(each) for each in range(*index.indices(self.count))]
        return self.string(index + self.count if index < 0 else index)

    def __iter__(self):
        return iter(self[:])

    def hashes(self):
        """Return a hash of each string. It is for caches alone, and is not that which models hold."""
        return self.all_hashes[:self.count]


@cython.final
cdef class Tokeniser:
    """A tokeniser, which finds the elements of texts.

    An element is a link, a sequence of digits, a word, or one character of the class `single`. A word is a sequence of
    letters. It continues over an apostrophe that two `wordlike` characters follow, and over a hyphen and white space
    between a `small` letter and one of a to z. The tests hold the equivalent regular expression.
    """

    cdef tuple tests
    cdef uint8_t[::1] classes  # [CHARACTERS]: the class bits of each code point, or 0 until it is first met

    def __cinit__(self, *, letter, digit, single, space, wordlike, apostrophe, small):
        """Each argument is a predicate of one character, and is called only the first time that a character is met."""
        self.tests = letter, digit, single, space, wordlike, apostrophe, small
        self.classes = np.zeros(CHARACTERS, np.uint8)

    cdef int learn(self, uint32_t code) except -1:
        self.classes[code] = KNOWN + sum([1 << bit for bit, test in enumerate(self.tests) if test(chr(code))])
        return 0

    def cut(self, list texts not None, match_link, match_opening):
        """Return the texts, gaps, starts, begins and ends of `Elements`.

        Both functions are a pattern's `match`, which takes a text, a start and an end. `match_link` is tried where an
        element may be a link. `match_opening`, unless it is None, may take a further element from the start of a text's
        first gap.
        """
        joined = "\0".join(texts)  # Each text ends in a 0, whose lack of a class stops scans.
        cdef Py_ssize_t s, at, end, first = 0, done, stop, size = PyUnicode_GetLength(joined)
        cdef Pieces elements = Pieces(joined, size), gaps = Pieces(joined, size + 1)
        starts = empty(len(texts) + 1, INT64)
        cdef int64_t *start = ints(starts)
        cdef const uint8_t *classes = &self.classes[0]
        cdef uint32_t *codes = <uint32_t *>PyUnicode_AsUCS4Copy(joined)
        try:
            for at in range(size):
                if not classes[codes[at]]:
                    self.learn(codes[at])
            for s in range(len(texts)):
                start[s], done, stop = elements.count, first, first + PyUnicode_GetLength(texts[s])
                at = skip_gap(codes, classes, first, stop)
                if at > first and match_opening is not None and (opening := match_opening(joined, first, at)):
                    done = min(max(opening.end(), first + 1), at)
                    gaps.append(codes, first, first)
                    elements.append(codes, first, done)
                while at < stop:
                    if may_open_link(codes + at) and (link := match_link(joined, at, stop)):
                        end = min(max(link.end(), at + 1), stop)
                    else:
                        end = element_end(codes, classes, at)
                    gaps.append(codes, done, at)
                    elements.append(codes, at, end)
                    done, at = end, skip_gap(codes, classes, end, stop)
                gaps.append(codes, done, stop)
                first = stop + 1
        finally:
            PyMem_Free(codes)
        start[len(texts)] = elements.count
        return elements, gaps, starts, *find_offsets(elements, gaps, start, len(texts))


cdef find_offsets(Pieces elements, Pieces gaps, const int64_t *start, Py_ssize_t text_count):
    """Return where each element begins and ends, counted from the start of its own text's first gap."""
    begins, ends = empty(elements.count, INT64), empty(elements.count, INT64)
    cdef int64_t *begin = ints(begins)
    cdef int64_t *end = ints(ends)
    cdef Py_ssize_t s, t, origin
    for s in range(text_count):
        origin = gaps.extent[2 * (start[s] + s)]
        for t in range(start[s], start[s + 1]):
            begin[t], end[t] = elements.extent[2 * t] - origin, elements.extent[2 * t + 1] - origin
    return begins, ends


cdef inline Py_ssize_t skip_gap(const uint32_t *codes, const uint8_t *classes, Py_ssize_t at,
                                Py_ssize_t stop) noexcept nogil:
    while at < stop and not classes[codes[at]] & (LETTER | DIGIT | SINGLE):
        at += 1
    return at


cdef inline bint may_open_link(const uint32_t *codes) noexcept nogil:
    """Whether an element starts as a URL or a DOI does."""
    return opens(codes, b"http") or opens(codes, b"ftp:") or opens(codes, b"www.") or opens(codes, b"10.")


cdef inline bint opens(const uint32_t *codes, const char *prefix) noexcept nogil:
    cdef Py_ssize_t at = 0
    while prefix[at] and codes[at] == <uint32_t>prefix[at]:
        at += 1
    return not prefix[at]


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
