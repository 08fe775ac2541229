# cython: binding=False, always_allow_keywords=False
"""The loops that look words up in the lexicon, whose layout is in lexicon.py."""

cimport cython
from cpython.bytes cimport PyBytes_AsString
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint8_t, uint32_t

cdef uint32_t CRC_TABLE[256]


cdef void fill_crc_table() noexcept:
    cdef uint32_t byte, crc
    for byte in range(256):
        crc = byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xEDB88320U if crc & 1 else 0U)
        CRC_TABLE[byte] = crc


fill_crc_table()


@cython.final
cdef class Lexicon:
    """The bytes of a lexicon's file."""

    cdef bytes data
    cdef const uint8_t *hashes
    cdef Py_ssize_t count

    def __cinit__(self, bytes data not None):
        self.data, self.hashes, self.count = data, <const uint8_t *>PyBytes_AsString(data), len(data) // 5

    def look_up(self, entry):
        """Return an entry's code, or 0 if it is not listed."""
        return self.find_code(hash_entry(entry))

    cdef uint8_t find_code(self, uint32_t key) noexcept:
        cdef Py_ssize_t middle, first = 0, end = self.count
        while first < end:
            middle = (first + end) // 2
            if self.read_hash(middle) < key:
                first = middle + 1
            else:
                end = middle
        return self.hashes[4 * self.count + first] if first < self.count and self.read_hash(first) == key else 0

    cdef inline uint32_t read_hash(self, Py_ssize_t place) noexcept:
        cdef const uint8_t *b = self.hashes + 4 * place
        return <uint32_t>b[0] | <uint32_t>b[1] << 8 | <uint32_t>b[2] << 16 | <uint32_t>b[3] << 24


cpdef uint32_t hash_entry(entry) except? 0:
    """Return the hash under which a folded word is listed, which is the CRC-32 of its UTF-8."""
    cdef Py_ssize_t at, size
    cdef const uint8_t *given
    cdef uint32_t crc = 0xFFFFFFFFU
    try:
        given = <const uint8_t *>PyUnicode_AsUTF8AndSize(entry, &size)
    except UnicodeEncodeError:
        encoded = entry.encode("utf-8", "surrogatepass")
        given, size = <bytes>encoded, len(encoded)
    for at in range(size):
        crc = crc >> 8 ^ CRC_TABLE[(crc ^ given[at]) & 0xFF]
    return ~crc
