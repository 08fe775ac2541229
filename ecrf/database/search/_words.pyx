"""Cuts texts into folded words and hashes those, without making a string for each word."""

import numpy as np

from cpython.bytearray cimport PyByteArray_AsString, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_Clear
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_GetLength
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef extern from "Python.h":
    const char *try_utf8 "PyUnicode_AsUTF8AndSize"(object, Py_ssize_t *)  # NULL for an error, which the caller clears

cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)

cdef enum:
    PADDING = 8  # the readable bytes that hash_padded() needs after a word
    SPACE = 32

cdef enum CharacterClass:
    SEPARATOR, LETTER, DIGIT


def hash_words(list texts, split, Py_ssize_t prefix=0):
    """Return the `hash_strings` of all the texts' words, those of their prefixes, and bounds[texts + 1].

    A text's words lie between its bounds. An ASCII text is cut here, as `terms.split_words` would cut it, and any other
    by the function `split`. A prefix has `prefix` characters, or is the whole word if that is 0.
    """
    cdef Py_ssize_t t, size, count = 0, room = 0
    cdef const char *utf8
    cdef uint8_t *folded = NULL
    cdef uint64_t[:, ::1] hashes = np.empty((2 * len(texts) + 1, 2), np.uint64)  # of each word and its prefix
    bounds_array = np.zeros(len(texts) + 1, np.int64)
    cdef int64_t[::1] bounds = bounds_array
    for t in range(len(texts)):
        text = texts[t]
        utf8 = try_utf8(text, &size)
        is_ascii = utf8 != NULL and size == PyUnicode_GetLength(text)
        if not is_ascii:
            PyErr_Clear()
            text = " ".join(split(text))
            utf8 = PyUnicode_AsUTF8AndSize(text, &size)
        if 2 * size + PADDING > room:
            room = 4 * size + PADDING
            memory = PyByteArray_FromStringAndSize(NULL, room)
            folded = <uint8_t *>PyByteArray_AsString(memory)
        if count + size >= hashes.shape[0]:
            hashes = np.concatenate([hashes, np.empty((count + size, 2), np.uint64)])
        if is_ascii:
            size = fold_ascii(<const uint8_t *>utf8, size, folded)
        else:
            memcpy(folded, utf8, size)
        count += hash_spaced(folded, size, prefix, &hashes[count, 0])
        bounds[t + 1] = count
    return *np.asarray(hashes)[:count].T.copy(), bounds_array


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
    """Hash each word between spaces and then its prefix, and return the number of words."""
    cdef Py_ssize_t start = 0, end, count = 0
    cdef const char *word
    while start < size:
        end = start
        while end < size and utf8[end] != SPACE:
            end += 1
        if end > start:
            word = <const char *>utf8 + start
            hashes[2 * count] = hash_padded(word, end - start)
            hashes[2 * count + 1] = hash_padded(word, measure_prefix(utf8 + start, end - start, prefix))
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
