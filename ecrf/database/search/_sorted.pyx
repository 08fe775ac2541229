"""The loops over entries that are sorted by hash. An entry is some bytes, and starts with a little-endian hash."""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ecrf.database.search._text_keys cimport hash_word

cdef enum:
    HASH_BYTES = 8
    COUNTED_BYTES = 12  # of an entry that has a 32-bit count after its hash


def build_directory(const uint8_t[::1] entries, Py_ssize_t entry_bytes, int bits):
    """Return starts[2 ** bits + 1], such that the entries with the top bits b are starts[b]:starts[b + 1]."""
    if entry_bytes < HASH_BYTES or not 1 <= bits <= 32:
        raise ValueError(f"no directory has {bits} bits for entries of {entry_bytes} bytes")
    array = np.zeros((<Py_ssize_t>1 << bits) + 1, np.uint32)
    cdef uint32_t[::1] starts = array
    cdef Py_ssize_t i
    with nogil:
        for i in range(entries.shape[0] // entry_bytes):
            starts[(hash_word(&entries[i * entry_bytes]) >> (64 - bits)) + 1] = <uint32_t>(i + 1)
        for i in range(1, starts.shape[0]):
            starts[i] = max(starts[i], starts[i - 1])
    return array.astype("<u4", copy=False)


def merge_counts(const uint8_t[::1] first, const uint8_t[::1] second):
    """Merge two lists of counted entries. A hash that both have gets the sum of its counts, up to 2 ** 32 - 1."""
    array = np.empty(first.shape[0] + second.shape[0], np.uint8)
    cdef uint8_t[::1] merged = array
    cdef Py_ssize_t byte, i = 0, j = 0, size = 0
    cdef uint64_t ours, theirs, count
    with nogil:
        while i + COUNTED_BYTES <= first.shape[0] and j + COUNTED_BYTES <= second.shape[0]:
            ours, theirs = hash_word(&first[i]), hash_word(&second[j])
            memcpy(&merged[size], &first[i] if ours < theirs else &second[j], HASH_BYTES)
            count = (ours <= theirs) * read_count(&first[i]) + (theirs <= ours) * read_count(&second[j])
            count = min(count, <uint64_t>0xFFFFFFFFU)
            for byte in range(4):
                merged[size + HASH_BYTES + byte] = count >> 8 * byte & 0xFF
            i += COUNTED_BYTES * (ours <= theirs)
            j += COUNTED_BYTES * (theirs <= ours)
            size += COUNTED_BYTES
    for rest in np.asarray(first)[i:], np.asarray(second)[j:]:
        array[size : size + len(rest)] = rest
        size += len(rest)
    return array[:size]


cdef inline uint64_t read_count(const uint8_t *entry) noexcept nogil:
    return hash_word(entry + COUNTED_BYTES - 8) >> 32
