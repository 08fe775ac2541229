"""Bob Jenkins's lookup3 hash, in its little-endian form, by which CRFsuite's files index their strings."""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t

cdef int[6] MIX_TURNS = [4, 6, 8, 16, 19, 4]
cdef int[7] FINAL_TURNS = [14, 11, 25, 16, 4, 14, 24]


def hash_names(list names):
    """Return the uint32 hash of each bytes object, taken with its closing NUL."""
    result = np.empty(len(names), np.uint32)
    cdef uint32_t[::1] hashes = result
    cdef Py_ssize_t k
    cdef bytes name
    for k in range(len(names)):
        name = names[k]
        hashes[k] = lookup3(name, len(name) + 1)
    return result


cdef inline uint32_t rotate(uint32_t word, int bits) noexcept:
    return word << bits | word >> (32 - bits)


cdef inline uint32_t read_word(const uint8_t *text, Py_ssize_t at, Py_ssize_t size) noexcept:
    """Read four bytes, with 0 for those past the end."""
    cdef uint32_t word = 0
    cdef Py_ssize_t k
    for k in range(min(4, size - at)):
        word |= <uint32_t>text[at + k] << 8 * k
    return word


cdef uint32_t lookup3(const uint8_t *text, Py_ssize_t size) noexcept:
    """Hash one or more bytes, twelve at a time. In each round the three words take turns in one step."""
    cdef uint32_t a = 0xDEADBEEFU + <uint32_t>size
    cdef uint32_t b = a, c = a
    cdef Py_ssize_t at = 0, k
    while True:
        a += read_word(text, at, size)
        b += read_word(text, at + 4, size)
        c += read_word(text, at + 8, size)
        at += 12
        if at >= size:
            break
        for k in range(6):
            a, b, c = b, c + b, (a - c) ^ rotate(c, MIX_TURNS[k])
    for k in range(7):
        a, b, c = b, (c ^ b) - rotate(b, FINAL_TURNS[k]), a
    return b
