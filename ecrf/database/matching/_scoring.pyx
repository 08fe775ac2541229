"""The compiled loops of matching: the network of model.py, which gives the formula, and the look-up of lexicon.py."""

cimport cython
from cpython.bytes cimport PyBytes_AsString
from cpython.dict cimport PyDict_GetItem, PyDict_Next
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport tanh
from libc.stdint cimport uint8_t, uint32_t

cdef uint32_t CRC_TABLE[256]


def evaluate(dict evidence not None, dict rows not None, bytes packed_weights not None,
             bytes packed_output not None, double strict):
    """Return the log-odds of evidence. `rows` maps each field to its findings' rows in `weights`.

    weights[1 + findings][2 + hidden units] is flat, and starts with the bias. Rows are added in their own order, so
    that the order of the evidence has no effect on rounding. The doubles come as bytes, since a memoryview takes longer
    to set up than all the rest.
    """
    cdef const double *weights = <const double *>PyBytes_AsString(packed_weights)
    cdef const double *output = <const double *>PyBytes_AsString(packed_output)
    cdef Py_ssize_t row, k, width = len(packed_output) // sizeof(double) + 2
    cdef Py_ssize_t height = len(packed_weights) // sizeof(double) // width
    cdef double *inputs = <double *>PyMem_Calloc(height + width, sizeof(double))
    cdef double *sums
    cdef double odds
    if inputs == NULL:
        raise MemoryError
    try:
        inputs[0], sums = 1, inputs + height
        add_findings(evidence, rows, inputs, height)
        for row in range(height):
            if inputs[row] != 0:
                for k in range(width):
                    sums[k] += inputs[row] * weights[row * width + k]
        odds = sums[0] + strict * sums[width - 1]
        for k in range(width - 2):
            odds += output[k] * tanh(sums[1 + k])
        return odds
    finally:
        PyMem_Free(inputs)


cdef int add_findings(dict evidence, dict rows, double *inputs, Py_ssize_t height) except -1:
    """Add each finding's value to the input of its row. Under the limited API, `items` would be a call by name."""
    cdef Py_ssize_t row, place, field_place = 0
    cdef PyObject *key
    cdef PyObject *value
    cdef PyObject *found
    cdef dict findings, known
    while PyDict_Next(evidence, &field_place, &key, &value):
        found = PyDict_GetItem(rows, <object>key)
        if found == NULL:
            continue
        findings, known, place = <object>value, <object>found, 0
        while PyDict_Next(findings, &place, &key, &value):
            found = PyDict_GetItem(known, <object>key)
            row = <object>found if found else 0
            if 0 < row < height:
                inputs[row] += <double><object>value
    return 0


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
