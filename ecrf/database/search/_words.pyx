"""Cuts texts into folded words and hashes those, without making a string for each word."""

import numpy as np

from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)

cdef enum:
    PADDING = 8  # the readable bytes that hash_padded() needs after a word
    SPACE = 32

cdef enum CharacterClass:
    SEPARATOR, LETTER, DIGIT


def hash_words(list texts, split, Py_ssize_t prefix=0):
    """Return the `hash_strings` of all the texts' words, and bounds[texts + 1], between which each text's words lie.

    An ASCII text is cut here, as `terms.split_words` would cut it, and any other by the function `split`. With a
    `prefix`, only that many characters of each word are hashed.
    """
    cdef list encoded = [(text if text.isascii() else " ".join(split(text))).encode() for text in texts]
    cdef Py_ssize_t t, size, count = 0
    bounds_array = np.zeros(len(texts) + 1, np.int64)
    hashes_array = np.empty(sum(map(len, encoded)) + 1, np.uint64)
    cdef int64_t[::1] bounds = bounds_array
    cdef uint64_t[::1] hashes = hashes_array
    memory = PyByteArray_FromStringAndSize(NULL, 2 * max(map(len, encoded), default=0) + PADDING)
    cdef uint8_t *folded = <uint8_t *>PyByteArray_AsString(memory)
    cdef bytes utf8
    for t, utf8 in enumerate(encoded):
        if texts[t].isascii():
            size = fold_ascii(utf8, len(utf8), folded)
            count += hash_spaced(folded, size, prefix, &hashes[count])
        else:
            padded = utf8 + bytes(PADDING)
            count += hash_spaced(padded, len(utf8), prefix, &hashes[count])
        bounds[t + 1] = count
    return hashes_array[:count].copy(), bounds_array


cdef Py_ssize_t fold_ascii(const uint8_t *text, Py_ssize_t size, uint8_t *folded) noexcept nogil:
    """Write the runs of letters and of digits in lower case, with spaces between. Return the size, at most 2 * size."""
    cdef Py_ssize_t i, written = 0
    cdef CharacterClass current, last = SEPARATOR
    for i in range(size):
        if text[i] == c"'":
            continue
        current = LETTER if c"a" <= text[i] | 32 <= c"z" else DIGIT if c"0" <= text[i] <= c"9" else SEPARATOR
        folded[written] = SPACE
        written += current != last
        folded[written] = text[i] | 32
        written += current != SEPARATOR
        last = current
    return written


cdef Py_ssize_t hash_spaced(const uint8_t *utf8, Py_ssize_t size, Py_ssize_t prefix, uint64_t *hashes) noexcept nogil:
    """Hash the words between spaces, and return their number."""
    cdef Py_ssize_t start = 0, end, count = 0
    while start < size:
        end = start
        while end < size and utf8[end] != SPACE:
            end += 1
        if end > start:
            hashes[count] = hash_padded(<const char *>utf8 + start, measure_prefix(utf8 + start, end - start, prefix))
            count += 1
        start = end + 1
    return count


cdef inline Py_ssize_t measure_prefix(const uint8_t *utf8, Py_ssize_t size, Py_ssize_t prefix) noexcept nogil:
    """Return the number of bytes in a word's first `prefix` characters, or in all of them if that is 0."""
    cdef Py_ssize_t i, characters = 0
    for i in range(size if prefix else 0):
        characters += utf8[i] & 0xC0 != 0x80
        if characters > prefix:
            return i
    return size
