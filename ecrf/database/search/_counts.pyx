"""The loops that look keys up in segments of counts, whose layout is in counts.py."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ecrf.database.search._paging cimport Range, View, fetch, find_buckets, open_view, read32
from ecrf.database.search._text_keys cimport hash_mix, hash_word


def mix(const uint64_t[::1] keys):
    """Hash the keys one to one, so that their top bits spread evenly over a directory's buckets."""
    array = np.empty(keys.shape[0], np.uint64)
    cdef uint64_t[::1] hashes = array
    cdef Py_ssize_t k
    with nogil:
        for k in range(keys.shape[0]):
            hashes[k] = hash_mix(keys[k])
    return array


def look_up(list segments, const uint64_t[::1] hashes):
    """Return each hash's count, summed over the segments and capped at 2 ** 32 - 1.

    Hashes are taken 256 at a time, so that their buckets are prefetched before they are scanned. A segment is:

        bits (4 bytes) | directory (4 * (2 ** bits + 1)) | entries (12 each: an 8-byte hash and a 4-byte count)
    """
    array = np.zeros(hashes.shape[0], np.uint32)
    cdef uint32_t[::1] totals = array
    cdef View view
    cdef Range ranges[256]
    cdef Py_ssize_t block, k, first, size
    cdef const uint8_t *entry
    cdef uint64_t total
    memset(&view, 0, sizeof(View))  # GCC cannot see that open_view() always fills it or fails.
    for segment in segments:
        open_view(&view, segment, 0)
        view.directory, view.entries = 4, 8 + (<int64_t>4 << view.bits)
        with nogil:
            for block in range((hashes.shape[0] + 255) // 256):
                first = 256 * block
                size = min(256, hashes.shape[0] - first)
                find_buckets(&view, &hashes[first], size, 12, ranges)
                for k in range(size):
                    entry = fetch(&view, view.entries + 12 * ranges[k].first, 12 * (ranges[k].end - ranges[k].first))
                    total = totals[first + k]
                    for _ in range(ranges[k].end - ranges[k].first):
                        total += read32(entry + 8) * (hash_word(entry) == hashes[first + k])
                        entry += 12
                    totals[first + k] = min(total, <uint64_t>0xFFFFFFFFU)
    return array
