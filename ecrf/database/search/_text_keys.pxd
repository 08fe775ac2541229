# How a text becomes symbols and n-gram keys. The index builder (_postings.pyx) and the search (_ngrams.pyx) share this
# code, because they must derive the same keys from the same text.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_mix(uint64_t)
    uint64_t hash_word(const uint8_t *)

# These are part of the stored format, and must not change.
cdef enum:
    PAGE_BITS = 14  # log2 of a page's size in bytes
    NUMBER_BITS = 20  # of a text's number within its segment
    ID_BYTES = 8
    MAX_SYMBOLS = 1000  # of an indexed text; the rest is cut
    SPACE = 32
    SHORT_TEXT = 20  # A text of at most this many symbols is also indexed by every 4-gram.
    MAX_POSTINGS = 1024  # of one key in one segment

cdef enum:
    SHORT_QUERY = 32  # A query of at most this many symbols also looks up every 4-gram.


cdef inline Py_ssize_t write_symbols(const uint8_t *utf8, Py_ssize_t size, Py_ssize_t limit,
                                     uint8_t *symbols) noexcept nogil:
    """Convert UTF-8 to at most `limit` symbols, write them between two spaces, and return the size written.

    A symbol is one byte. ASCII is copied, and a character up to U+2FFF becomes 0x80 plus the low 7 bits of its code
    point. Later characters, such as Han, keep their three or four bytes, so that an n-gram of symbols carries about as
    much information in every script.
    """
    cdef Py_ssize_t i = 0, written = 1
    symbols[0] = SPACE
    while i < size and written <= limit:
        if 0xC0 <= utf8[i] < 0xE3:
            i += 1 + (utf8[i] >= 0xE0)
            symbols[written] = 0x80 | (utf8[i - 1] & 1) << 6 | utf8[i] & 0x3F
        else:
            symbols[written] = utf8[i]
        i, written = i + 1, written + 1
    symbols[written] = SPACE
    return written + 1


cdef inline uint64_t text_key(const uint8_t *symbols, Py_ssize_t size) noexcept nogil:
    """Hash a whole text."""
    cdef uint64_t key = 0
    cdef Py_ssize_t i
    for i in range(size):
        key = (key + symbols[i]) * 0x9E3779B97F4A7C15ULL
    return hash_mix(key)


cdef inline Py_ssize_t max_keys(Py_ssize_t size) noexcept nogil:
    """Return the room that list_keys() needs for a text of this size."""
    return 2 * size + SHORT_QUERY + 4


cdef inline Py_ssize_t list_keys(const uint8_t *symbols, Py_ssize_t size, bint is_short, uint64_t *keys) noexcept nogil:
    """Write the hashed keys of a text, and return their number. The keys are:

    - the whole text, which is always keys[0];
    - each 8-gram that starts at a word's leading space, and a quarter of the others;
    - each word of two to five symbols;
    - the first four symbols of two successive words that have as many;
    - every 4-gram, if `is_short`.

    Each possible key is written to keys[count], and is kept by advancing `count`. This avoids a branch.
    """
    cdef uint64_t window = 0, stem = 0  # the last 8 symbols; the first 4 of the last word that had 4
    cdef Py_ssize_t i, count = 1, word = 0  # word: symbols since the last space
    cdef bint ended
    keys[0] = text_key(symbols, size)
    for i in range(size):
        window = window << 8 | symbols[i]
        # A quarter of the 8-grams, chosen by content so that every text chooses alike, and those that start a word.
        keys[count] = window
        count += (i >= 7) & (((window * 0x9E3779B97F4A7C15ULL) >> 62 == 0) | (word == 6))
        # A shorter word, between its spaces.
        ended = symbols[i] == SPACE
        keys[count] = window & (<uint64_t>-1 >> ((48 - 8 * word) & 63))
        count += ended & (word >= 2) & (word < 6)
        word = 0 if ended else word + 1
        # Two stems in a row, which are rare even where both words are common.
        keys[count] = stem << 32 | window & 0xFFFFFFFFU
        count += (word == 4) & (stem != 0)
        stem = window & 0xFFFFFFFFU if word == 4 else stem
        if is_short and i >= 3:
            keys[count] = window & 0xFFFFFFFFU | <uint64_t>0xFF << 56
            count += 1
    for i in range(1, count):
        keys[i] = hash_mix(keys[i])
    return count
