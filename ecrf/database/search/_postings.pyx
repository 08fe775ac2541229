"""The loops that build a segment of the text index. index.py calls them in order, and gives the segment's layout.

Texts are held as records, end to end. Record r is data[starts[r]:starts[r + 1]]:

    id        8 bytes, little-endian
    symbols   a space, the text's symbols (see _text_keys.pxd), and a space
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from ecrf.database.search._text_keys cimport (
    ID_BYTES, MAX_POSTINGS, MAX_SYMBOLS, NUMBER_BITS, SHORT_TEXT, hash_word, list_keys, max_keys, text_key,
    write_symbols,
)

MAX_TEXTS = 1 << NUMBER_BITS  # in a segment
MIN_RECORD_BYTES = ID_BYTES + 2  # bytes
MAX_RECORD_BYTES = ID_BYTES + 2 + MAX_SYMBOLS


def to_records(list pairs):
    """Encode a list of (id, text) as records, and return (data, starts)."""
    cdef list encoded = [text[:MAX_SYMBOLS].encode("utf-8", "replace") for _, text in pairs]
    room = sum(map(len, encoded)) + MIN_RECORD_BYTES * len(pairs)
    arrays = np.empty(room, np.uint8), np.zeros(len(pairs) + 1, np.int64)
    cdef uint8_t[::1] data = arrays[0]
    cdef int64_t[::1] starts = arrays[1]
    cdef Py_ssize_t r, byte, offset = 0
    cdef int64_t id
    cdef bytes utf8
    for r, utf8 in enumerate(encoded):
        id = pairs[r][0]
        for byte in range(ID_BYTES):
            data[offset + byte] = <uint64_t>id >> 8 * byte & 0xFF
        offset += ID_BYTES + write_symbols(utf8, len(utf8), MAX_SYMBOLS, &data[offset + ID_BYTES])
        starts[r + 1] = offset
    return arrays[0][:offset], arrays[1]


def sort_keys(const uint8_t[::1] data, const int64_t[::1] starts):
    """Return keys[2][records] for numpy.lexsort, which order the records by size, then by text, then by id.

    keys[0] holds the id. keys[1] holds the text's size in its top 12 bits, and 52 bits of the text's hash below.
    """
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
    """Return a new (data, starts) whose record r is the old record order[r]."""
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
    """Return an unsorted 64-bit posting for each key of each text. From the most significant bit, it holds:

        `bits`  the top of the key, which is its bucket in the directory
        ...     zeros, down to bit 32
        8       the key's low byte, which tells apart the keys of one bucket
        20      the text's number
        4       the text's size / 8, at most 15

    Sorting them groups each key's postings, in order of text number. Only the low 32 bits are stored. A text that
    equals the one before it gets no postings, since a search reads on through equal texts.
    """
    array = np.empty(data.shape[0] // 2 + max_keys(MAX_RECORD_BYTES), np.uint64)
    cdef uint64_t[::1] postings = array
    cdef uint64_t *keys
    cdef uint64_t text_bits
    cdef const uint8_t *symbols
    cdef Py_ssize_t r = 0, k, size, count, total = 0, texts = starts.shape[0] - 1
    while True:
        with nogil:
            while r < texts and total + max_keys(starts[r + 1] - starts[r]) <= postings.shape[0]:
                symbols, size = &data[starts[r] + ID_BYTES], starts[r + 1] - starts[r] - ID_BYTES
                if r == 0 or starts[r] - starts[r - 1] != size + ID_BYTES or memcmp(
                        symbols, symbols - size - ID_BYTES, size):
                    keys = &postings[total]
                    count = list_keys(symbols, size, size <= SHORT_TEXT, keys)
                    text_bits = r << 4 | min(15, size // 8)
                    for k in range(count):
                        keys[k] = keys[k] >> (64 - bits) << (64 - bits) | (keys[k] & 0xFF) << 24 | text_bits
                    total += count
                r += 1
        if r == texts:
            return array[:total]
        # The array is full: double it, and go on from text r.
        postings = array = np.concatenate([array, np.empty_like(array)])


def prune_postings(uint64_t[::1] postings):
    """Compact sorted postings in place, and return how many are left.

    Duplicates are dropped, and each key keeps only its first MAX_POSTINGS. Two postings have the same key if they agree
    above bit 24. Each posting is written to postings[kept], and is kept by advancing `kept`.
    """
    cdef Py_ssize_t i, kept = 1, list_size = 1
    cdef uint64_t posting, last = postings[0]
    cdef bint is_new
    with nogil:
        for i in range(1, postings.shape[0]):
            posting = postings[kept] = postings[i]
            is_new = posting != last
            list_size = list_size * ((posting ^ last) >> 24 == 0) + is_new
            kept += is_new & (list_size <= MAX_POSTINGS)
            last = posting
    return kept
