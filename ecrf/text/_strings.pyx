# cython: binding=False, always_allow_keywords=False
"""The compiled loops over the characters of one string."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from ecrf.text._characters cimport PyUnicode_GetLength, copy_codes, is_ascii_letter, is_digit, is_tidy


cdef extern from "Python.h":
    object PyUnicode_DecodeUTF32(const char *, Py_ssize_t, const char *, int *)

cdef enum:
    MAX_SUBSTRINGS = 64
    MAX_BYTES = 16  # of a substring
    MAX_REPLACEMENT = 4  # bytes


def join_words(text, replacements):
    """Return a text's words, with single spaces between them.

    ASCII letters are lowered, digits stay, and the rest of ASCII separates words. Any other character becomes
    `replacements[code]`, where a space also separates words.
    """
    cdef Py_ssize_t at, count, done = 0, size = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef char *joined = <char *>PyMem_Malloc(MAX_REPLACEMENT * size + 1)
    cdef const char *piece
    try:
        if joined == NULL:
            raise MemoryError
        for at in range(size):
            if is_ascii_letter(codes[at]) or is_digit(codes[at]):
                joined[done] = <char>(codes[at] | 0x20)
                done += 1
                continue
            if codes[at] >= 0x80:
                replacement = replacements[<object>codes[at]]
                piece = PyUnicode_AsUTF8AndSize(replacement, &count)
                if count > MAX_REPLACEMENT:
                    raise ValueError(f"the replacement {replacement!r} is too long")
                if piece[0] != c' ':
                    memcpy(joined + done, piece, count)
                    done += count
                    continue
            if done and joined[done - 1] != c' ':
                joined[done] = c' '
                done += 1
        return PyUnicode_DecodeUTF8(joined, done - (done > 0 and joined[done - 1] == c' '), NULL)
    finally:
        PyMem_Free(codes)
        PyMem_Free(joined)


def is_surely_mended(text):
    """Whether a glance shows that `typography.mend` would leave a text as it is."""
    cdef Py_ssize_t size = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef bint answer = is_tidy(codes, size)
    PyMem_Free(codes)
    return answer


def tidy_spaces(text):
    """Return a text with single spaces between its words, or None if it has a character that may need more care."""
    cdef Py_ssize_t at, size = PyUnicode_GetLength(text), done = 0
    cdef uint32_t *codes = copy_codes(text)
    cdef uint32_t one = 1, is_suspect = size == 0 or codes[0] == c' ' or codes[size - 1] == c' '
    cdef int byte_order = -1 if (<uint8_t *>&one)[0] else 1
    cdef bint has_changed = type(text) is not str
    try:
        for at in range(size):  # Without branches, the compiler takes several characters at a time.
            is_suspect |= (codes[at] < c' ') | (codes[at] > c'~') | ((codes[at] == c' ') & (codes[at + 1] == c' '))
        if not (is_suspect or has_changed):
            return text
        for at in range(size):
            if is_stable(codes[at]):
                codes[done] = codes[at]
            elif not is_space(codes[at]):
                return None
            elif done and codes[done - 1] != c' ':
                has_changed |= codes[at] != c' '
                codes[done] = c' '
            else:
                continue
            done += 1
        done -= done > 0 and codes[done - 1] == c' '
        if done == size and not has_changed:
            return text
        return PyUnicode_DecodeUTF32(<const char *>codes, 4 * done, NULL, &byte_order)
    finally:
        PyMem_Free(codes)


cdef inline bint is_space(uint32_t code) noexcept:
    return code == c' ' or c'\t' <= code <= c'\r' or code == 0xA0 or 0x2000 <= code <= 0x200A


cdef inline bint is_stable(uint32_t code) noexcept:
    """Whether a character is among the common ones that leave a mark, and that NFC never changes or combines."""
    if code < 0x300:
        return c' ' < code <= c'~' or (code > 0xA0 and code != 0xAD)
    if code < 0x482:  # Greek and Cyrillic
        return code >= 0x391 and code != 0x3A2
    return 0x2010 <= code <= 0x2027 or 0x2190 <= code <= 0x22FF


@cython.final
cdef class SortedLines:
    """A set of strings that is searched where it lies: in UTF-8, in order, and each ended by a line feed."""

    cdef bytes owner
    cdef const char *lines
    cdef Py_ssize_t size

    def __cinit__(self, bytes lines not None):
        if lines and not lines.endswith(b"\n"):
            raise ValueError("the last line has no end")
        self.owner, self.lines, self.size = lines, lines, len(lines)

    def __contains__(self, text):
        cdef Py_ssize_t size, start, end, order, low = 0, high = self.size
        cdef const char *wanted = PyUnicode_AsUTF8AndSize(text, &size)
        while low < high:
            start = end = low + (high - low) // 2
            while start > low and self.lines[start - 1] != c'\n':
                start -= 1
            while self.lines[end] != c'\n':
                end += 1
            order = memcmp(self.lines + start, wanted, min(end - start, size)) or end - start - size
            if order == 0:
                return True
            low, high = (end + 1, high) if order < 0 else (low, start)
        return False


@cython.final
cdef class Substrings:
    """Some short strings, which are all looked for in one pass. That takes about as long as one `in`."""

    cdef char spellings[MAX_SUBSTRINGS][MAX_BYTES]  # in UTF-8
    cdef Py_ssize_t sizes[MAX_SUBSTRINGS]
    # By byte, a bit for each substring that may have it in the first place, in the second, and in the third.
    cdef uint64_t firsts[256]
    cdef uint64_t seconds[256]
    cdef uint64_t thirds[256]

    def __cinit__(self, *substrings):
        cdef Py_ssize_t index, byte, size
        cdef const char *spelling
        for index in range(len(substrings)):
            spelling = PyUnicode_AsUTF8AndSize(substrings[index], &size)
            if index >= MAX_SUBSTRINGS or not 0 < size <= MAX_BYTES:
                raise ValueError("there are too many substrings, or one is empty or too long")
            memcpy(self.spellings[index], spelling, size)
            self.sizes[index] = size
            self.firsts[<uint8_t>spelling[0]] |= <uint64_t>1 << index
            for byte in range(256):
                if size == 1 or byte == <uint8_t>spelling[1]:
                    self.seconds[byte] |= <uint64_t>1 << index
                if size <= 2 or byte == <uint8_t>spelling[2]:
                    self.thirds[byte] |= <uint64_t>1 << index

    def occur_in(self, text):
        """Whether the text has any of the substrings."""
        cdef Py_ssize_t at, index, size
        cdef const uint8_t *given
        cdef uint64_t possible
        try:
            given = <const uint8_t *>PyUnicode_AsUTF8AndSize(text, &size)
        except UnicodeEncodeError:
            encoded = text.encode("utf-8", "surrogatepass")
            given, size = <bytes>encoded, len(encoded)
        for at in range(size):  # The bytes end with a zero, so looking ahead is safe.
            possible, index = self.firsts[given[at]] & self.seconds[given[at + 1]], 0
            if possible and at + 1 < size:
                possible &= self.thirds[given[at + 2]]
            while possible:
                if possible & 1 and self.sizes[index] <= size - at:
                    if memcmp(given + at, self.spellings[index], self.sizes[index]) == 0:
                        return True
                possible, index = possible >> 1, index + 1
        return False
