"""Attribute names to stable 64-bit keys."""

import numpy as np

from libc.stdint cimport uint64_t


cdef extern from "_hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)


def hash_strings(strings):
    """The key of each string, as uint64: never 0, and the same on every platform."""
    result = np.empty(len(strings), np.uint64)
    cdef uint64_t[::1] keys = result
    cdef Py_ssize_t i
    cdef bytes padded
    for i in range(keys.shape[0]):
        padded = strings[i].encode("utf-8", "surrogatepass") + bytes(8)
        keys[i] = hash_padded(padded, len(padded) - 8)
    return result
