# cython: binding=False, always_allow_keywords=False
"""The compiled loop that cleans most values."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint8_t, uint32_t

from ecrf.text._characters cimport PyUnicode_GetLength, copy_codes


cdef extern from "Python.h":
    object PyUnicode_DecodeUTF32(const char *, Py_ssize_t, const char *, int *)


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
