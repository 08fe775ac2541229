"""Reads the characters of a string under the limited API, and sorts those of the commonest alphabets."""

from libc.stdint cimport uint32_t


cdef extern from "Python.h":
    Py_UCS4 *PyUnicode_AsUCS4Copy(object) except NULL
    Py_ssize_t PyUnicode_GetLength(object) except -1
    Py_UCS4 PyUnicode_ReadChar(object, Py_ssize_t)
    object PyUnicode_Substring(object, Py_ssize_t, Py_ssize_t)


cdef inline uint32_t *copy_codes(text) except NULL:
    """Return a text's code points, followed by a 0. The caller frees them with `PyMem_Free`."""
    return <uint32_t *>PyUnicode_AsUCS4Copy(text)


cdef inline bint is_digit(uint32_t code) noexcept:
    return c'0' <= code <= c'9'


cdef inline bint is_ascii_capital(uint32_t code) noexcept:
    return c'A' <= code <= c'Z'


cdef inline bint is_ascii_letter(uint32_t code) noexcept:
    return c'a' <= (code | 0x20) <= c'z'


cdef inline bint is_latin_capital(uint32_t code) noexcept:
    return is_ascii_capital(code) or 0xC0 <= code <= 0xDE  # À to Þ


cdef inline bint is_latin_small(uint32_t code) noexcept:
    return c'a' <= code <= c'z' or 0xDF <= code <= 0xFF  # ß to ÿ


cdef inline bint is_common_letter(uint32_t code) noexcept:
    """Whether a character is in the main blocks of Latin or Cyrillic letters."""
    if code < 0xC0:
        return is_ascii_letter(code)
    return (code < 0x250 and code != 0xD7 and code != 0xF7) or 0x400 <= code <= 0x481


cdef inline bint is_tidy(const uint32_t *codes, Py_ssize_t size) noexcept:
    """Whether a text surely needs no mending: it has common letters and marks, and no stray space."""
    cdef uint32_t code, previous = c' '
    cdef Py_ssize_t at
    for at in range(size):
        code = codes[at]
        if code == c' ':
            if previous == c' ' or previous == c'-' or previous == 0x2013:
                return False
        elif code < 0x7F:
            if code < c' ' or code == c'`':
                return False
        elif not (is_common_letter(code) or 0x2012 <= code <= 0x2026 or code == 0xAB or code == 0xBB):
            return False
        previous = code
    return previous != c' '
