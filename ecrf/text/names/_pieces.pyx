# cython: binding=False, always_allow_keywords=False
"""The compiled loop that cuts a list of names into pieces and words."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t

from ecrf.text._characters cimport PyUnicode_GetLength, PyUnicode_Substring, copy_codes, is_common_letter


def split_pieces(text):
    """Split a list of names at its commas into lists of words.

    Brackets, quotes and footnote marks are cut off each word. A word of mere punctuation is dropped, as is a piece with
    no word.
    """
    cdef Py_ssize_t at, start, end, done = 0, size = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef list pieces = [], words = []
    try:
        for at in range(size + 1):
            if at < size and codes[at] != c',' and not is_space(codes[at]):
                continue
            start, end, done = done, at, at + 1
            while start < end and is_stray(codes[start]):
                start += 1
            while start < end and is_stray(codes[end - 1]):
                end -= 1
            if not is_mere_punctuation(codes, start, end):
                words.append(PyUnicode_Substring(text, start, end))
            if words and (at == size or codes[at] == c','):
                pieces.append(words)
                words = []
    finally:
        PyMem_Free(codes)
    return pieces


cdef inline bint is_space(uint32_t code) except -1:
    return code == c' ' or (not c' ' < code < 0x7F and not is_common_letter(code) and chr(<object>code).isspace())


cdef inline bint is_stray(uint32_t code) noexcept:
    return code in (c'(', c')', c'[', c']', c':', c'*', c'"', c'\\', 0x2020, 0x2021, 0x201C, 0x201D)  # † ‡ “ ”


cdef bint is_mere_punctuation(const uint32_t *codes, Py_ssize_t start, Py_ssize_t end) noexcept:
    while start < end and codes[start] in (c'.', c'-', c'_', c'\'', 0x2013, 0x2014, 0x2019):  # – — ’
        start += 1
    return start == end
