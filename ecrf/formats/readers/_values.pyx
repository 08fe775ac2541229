# cython: binding=False, always_allow_keywords=False
"""The compiled test that spares most values their cleaning."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t

from ecrf.text._characters cimport PyUnicode_GetLength, copy_codes


def is_surely_clean(text):
    """Whether a glance shows that `values.clean_text` would leave a text as it is."""
    cdef Py_ssize_t at, size = PyUnicode_GetLength(text)
    cdef uint32_t *codes = copy_codes(text)
    cdef uint32_t is_unusual = 0, has_stray_space = size == 0 or codes[0] == c' ' or codes[size - 1] == c' '
    for at in range(size):  # Without branches, the compiler takes several characters at a time.
        has_stray_space |= (codes[at] == c' ') & (codes[at + 1] == c' ')
        is_unusual |= (codes[at] < c' ') | (codes[at] > c'~')
    if is_unusual:
        at = 0
        while at < size and is_stable(codes[at]):
            at += 1
        is_unusual = at < size
    PyMem_Free(codes)
    return not (is_unusual or has_stray_space)


cdef inline bint is_stable(uint32_t code) noexcept:
    """Whether a character is among the common ones that are printable, and that NFC never changes or combines."""
    if code < 0x300:
        return c' ' <= code <= c'~' or (code > 0xA0 and code != 0xAD)
    if code < 0x482:  # Greek and Cyrillic
        return code >= 0x391 and code != 0x3A2
    return 0x2010 <= code <= 0x2027 or 0x2190 <= code <= 0x22FF
