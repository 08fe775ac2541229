# Texts as symbols, and their keys: what building the text index and searching it must agree on.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_mix(uint64_t)
    uint64_t hash_word(const uint8_t *)

# These shape what is stored, and can never change.
cdef enum:
    PAGE_BITS = 14
    NUMBER_BITS = 20  # A posting is 8 bits of its key, a text's number, and 4 bits of the text's size / 8.
    ID_BYTES = 8
    MOST_SYMBOLS = 1000  # of an indexed text; the rest is cut
    SPACE = 32
    SHORT_TEXT = 20
    MOST_POSTINGS = 1024  # of one key in one segment

cdef enum:
    SHORT_QUERY = 32  # A query this short has the keys of a short text too.


cdef inline Py_ssize_t write_symbols(const uint8_t *utf8, Py_ssize_t size, Py_ssize_t most,
                                     uint8_t *symbols) noexcept nogil:
    """Write a text between two spaces, and return the size. A letter of an alphabet becomes one byte, and a character
    from U+3000 on keeps its three or four, so that an n-gram says about as much in every script."""
    cdef Py_ssize_t at = 0, written = 1
    symbols[0] = SPACE
    while at < size and written <= most:
        if 0xC0 <= utf8[at] < 0xE3:
            at += 1 + (utf8[at] >= 0xE0)
            symbols[written] = 0x80 | (utf8[at - 1] & 1) << 6 | utf8[at] & 0x3F
        else:
            symbols[written] = utf8[at]
        at, written = at + 1, written + 1
    symbols[written] = SPACE
    return written + 1


cdef inline uint64_t text_key(const uint8_t *symbols, Py_ssize_t size) noexcept nogil:
    cdef uint64_t key = 0
    cdef Py_ssize_t at
    for at in range(size):
        key = (key + symbols[at]) * 0x9E3779B97F4A7C15ULL
    return hash_mix(key)


cdef inline Py_ssize_t most_keys(Py_ssize_t size) noexcept nogil:
    return 2 * size + SHORT_QUERY + 4


cdef inline Py_ssize_t list_keys(const uint8_t *symbols, Py_ssize_t size, bint is_short, uint64_t *keys) noexcept nogil:
    """Write a text's keys and return their number. The first is that of the whole text.

    Each key is written before it is known to be kept, which saves a branch.
    """
    cdef uint64_t window = 0, stem = 0  # the last 8 symbols; the first 4 of the last word that had 4
    cdef Py_ssize_t at, count = 1, word = 0  # word: symbols since the last space
    cdef bint ended
    keys[0] = text_key(symbols, size)
    for at in range(size):
        window = window << 8 | symbols[at]
        # A quarter of the 8-grams, chosen by content so that every text chooses alike, and those that start a word.
        keys[count] = window
        count += (at >= 7) & (((window * 0x9E3779B97F4A7C15ULL) >> 62 == 0) | (word == 6))
        # A shorter word, between its spaces.
        ended = symbols[at] == SPACE
        keys[count] = window & (<uint64_t>-1 >> ((48 - 8 * word) & 63))
        count += ended & (word >= 2) & (word < 6)
        word = 0 if ended else word + 1
        # Two stems in a row, which are rare even where both words are common.
        keys[count] = stem << 32 | window & 0xFFFFFFFFU
        count += (word == 4) & (stem != 0)
        stem = window & 0xFFFFFFFFU if word == 4 else stem
        if is_short and at >= 3:
            keys[count] = window & 0xFFFFFFFFU | <uint64_t>0xFF << 56
            count += 1
    for at in range(1, count):
        keys[at] = hash_mix(keys[at])
    return count
