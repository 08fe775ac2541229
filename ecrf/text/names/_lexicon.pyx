# cython: binding=False, always_allow_keywords=False
"""The compiled look-up of a word in the model of names. `model` describes the tables and their hashes."""

cimport cython
from cpython.list cimport PyList_GetItem
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memcpy

cdef enum:
    MAX_LETTERS = 30  # bytes at a word's end that are weighed

cdef uint32_t CRC_TABLE[256]


cdef void fill_crc_table() noexcept:
    cdef uint32_t byte, code, _bit
    for byte in range(256):
        code = byte
        for _bit in range(8):
            code = (code >> 1) ^ (<uint32_t>0xEDB88320UL if code & 1 else <uint32_t>0)
        CRC_TABLE[byte] = code


fill_crc_table()


cdef uint32_t crc32(const char *data, Py_ssize_t size) noexcept:
    cdef uint32_t code = ~(<uint32_t>0)
    cdef Py_ssize_t at
    for at in range(size):
        code = CRC_TABLE[(code ^ <uint8_t>data[at]) & 0xFF] ^ (code >> 8)
    return ~code


cdef inline uint32_t read_number(const uint8_t *numbers, Py_ssize_t index, int width) noexcept:
    """Return an item of an array of little-endian numbers, each of `width` bytes."""
    cdef uint32_t number = 0
    cdef int byte
    for byte in range(width):
        number |= <uint32_t>numbers[index * width + byte] << (8 * byte)
    return number


@cython.final
cdef class Lexicon:
    """The classes of listed words, and the weights of runs of letters, by which other words are judged."""

    def __cinit__(self, bytes letters not None, bytes starts not None, bytes keys not None, bytes codes not None,
                  list classes not None):
        if not letters or len(starts) < 8 or len(keys) != 2 * len(codes):
            raise ValueError("the lexicon's tables do not fit together")
        self.tables, self.classes = (letters, starts, keys, codes), classes
        self.letters, self.starts, self.keys, self.codes = <const int8_t *><const char *>letters, starts, keys, codes
        self.n_letters, self.n_buckets, self.n_words = len(letters), len(starts) // 4 - 1, len(codes)

    def look_up(self, word):
        """Return the class of a folded word, or None if it is not listed."""
        cdef Py_ssize_t size
        cdef const char *spelling = PyUnicode_AsUTF8AndSize(word, &size)
        return self.find_class(spelling, size)

    def sum_letters(self, word):
        """Return the sum of the weights of a folded word's runs of four letters, and of its last two and four."""
        cdef Py_ssize_t size
        cdef const char *spelling = PyUnicode_AsUTF8AndSize(word, &size)
        return self.sum_runs(spelling, size)

    cdef find_class(self, const char *spelling, Py_ssize_t size):
        cdef uint32_t place, code = crc32(spelling, size), bucket = code % self.n_buckets
        cdef uint32_t end = min(read_number(self.starts, bucket + 1, 4), self.n_words)
        for place in range(read_number(self.starts, bucket, 4), end):
            if read_number(self.keys, place, 2) == code >> 16:
                return <object>PyList_GetItem(self.classes, self.codes[place])
        return None

    cdef Py_ssize_t sum_runs(self, const char *spelling, Py_ssize_t whole) noexcept:
        cdef char marked[MAX_LETTERS + 2]
        cdef Py_ssize_t at, total = 0
        cdef Py_ssize_t size = min(whole, <Py_ssize_t>MAX_LETTERS) + 2
        marked[0], marked[size - 1] = c'^', c'$'
        memcpy(marked + 1, spelling + whole - (size - 2), size - 2)
        for at in range(size - 3):
            total += self.weigh_run(marked, at, at + 4)
        return total + self.weigh_run(marked, max(size - 3, 0), size) + self.weigh_run(marked, max(size - 5, 0), size)

    cdef int weigh_run(self, const char *word, Py_ssize_t start, Py_ssize_t end) noexcept:
        return self.letters[crc32(word + start, end - start) % self.n_letters]
