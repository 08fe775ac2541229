"""Builds the segments of the text index. Record r is data[starts[r]:starts[r + 1]]: an id, then symbols."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from ecrf.database.search._text_keys cimport (ID_BYTES, MOST_POSTINGS, MOST_SYMBOLS, NUMBER_BITS, SHORT_TEXT, hash_word, list_keys,
                              most_keys, text_key, write_symbols)

MOST_TEXTS = 1 << NUMBER_BITS
LEAST_RECORD = ID_BYTES + 2
MOST_RECORD = ID_BYTES + 2 + MOST_SYMBOLS


def to_records(list pairs):
    """Return data and starts for a list of (id, text)."""
    cdef list encoded = [text[:MOST_SYMBOLS].encode("utf-8", "replace") for _, text in pairs]
    arrays = np.empty(sum(map(len, encoded)) + LEAST_RECORD * len(pairs), np.uint8), np.zeros(len(pairs) + 1, np.int64)
    cdef uint8_t[::1] data = arrays[0]
    cdef int64_t[::1] starts = arrays[1]
    cdef Py_ssize_t r, byte, at = 0
    cdef int64_t id
    cdef bytes utf8
    for r, utf8 in enumerate(encoded):
        id = pairs[r][0]
        for byte in range(ID_BYTES):
            data[at + byte] = <uint64_t>id >> 8 * byte & 0xFF
        at += ID_BYTES + write_symbols(utf8, len(utf8), MOST_SYMBOLS, &data[at + ID_BYTES])
        starts[r + 1] = at
    return arrays[0][:at], arrays[1]


def sort_keys(const uint8_t[::1] data, const int64_t[::1] starts):
    """Return each record's id, and a number that orders texts by size and then by hash."""
    array = np.empty((2, starts.shape[0] - 1), np.int64)
    cdef int64_t[:, ::1] keys = array
    cdef int64_t r, size
    with nogil:
        for r in range(keys.shape[1]):
            size = starts[r + 1] - starts[r] - ID_BYTES
            keys[0, r] = hash_word(&data[starts[r]])
            keys[1, r] = size << 52 | text_key(&data[starts[r] + ID_BYTES], size) >> 12
    return array


def reorder(const uint8_t[::1] data, const int64_t[::1] starts, const int64_t[::1] order):
    """Return data and starts with the records in the given order."""
    arrays = np.empty(data.shape[0], np.uint8), np.zeros(starts.shape[0], np.int64)
    cdef uint8_t[::1] moved = arrays[0]
    cdef int64_t[::1] moved_starts = arrays[1]
    cdef int64_t r, size
    with nogil:
        for r in range(order.shape[0]):
            size = starts[order[r] + 1] - starts[order[r]]
            memcpy(&moved[moved_starts[r]], &data[starts[order[r]]], size)
            moved_starts[r + 1] = moved_starts[r] + size
    return arrays


def list_postings(const uint8_t[::1] data, const int64_t[::1] starts, int bits):
    """Return each posting under its bucket, the top `bits` of its key. Of equal neighbours, only the first has any."""
    array = np.empty(data.shape[0] // 2 + most_keys(MOST_RECORD), np.uint64)
    cdef uint64_t[::1] postings = array
    cdef uint64_t *keys
    cdef uint64_t owner
    cdef const uint8_t *symbols
    cdef Py_ssize_t r = 0, k, size, count, total = 0, texts = starts.shape[0] - 1
    while True:
        with nogil:
            while r < texts and total + most_keys(starts[r + 1] - starts[r]) <= postings.shape[0]:
                symbols, size = &data[starts[r] + ID_BYTES], starts[r + 1] - starts[r] - ID_BYTES
                if r == 0 or starts[r] - starts[r - 1] != size + ID_BYTES or memcmp(
                        symbols, symbols - size - ID_BYTES, size):
                    keys = &postings[total]
                    count = list_keys(symbols, size, size <= SHORT_TEXT, keys)
                    owner = r << 4 | min(15, size // 8)
                    for k in range(count):
                        keys[k] = keys[k] >> (64 - bits) << (64 - bits) | (keys[k] & 0xFF) << 24 | owner
                    total += count
                r += 1
        if r == texts:
            return array[:total]
        postings = array = np.concatenate([array, np.empty_like(array)])


def prune_postings(uint64_t[::1] postings):
    """Drop repeats from sorted postings, and the ends of lists too long to be read. Return how many are left."""
    cdef Py_ssize_t at, kept = 1, run = 1
    cdef uint64_t posting, last = postings[0]
    cdef bint new
    with nogil:
        for at in range(1, postings.shape[0]):
            posting = postings[kept] = postings[at]
            new = posting != last
            run = run * ((posting ^ last) >> 24 == 0) + new
            kept += new & (run <= MOST_POSTINGS)
            last = posting
    return kept
