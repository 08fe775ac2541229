# cython: binding=False, always_allow_keywords=False
"""Tables of a small model's features, by their 64-bit hashes. A look-up touches less memory than one in a dict."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int32_t, uint64_t


cdef uint64_t hash_text(text) except 0:
    cdef Py_ssize_t size
    cdef const char *data
    try:
        data = PyUnicode_AsUTF8AndSize(text, &size)
    except UnicodeEncodeError:
        encoded = text.encode("utf-8", "surrogatepass")
        data, size = <bytes>encoded, len(encoded)
    return hash_bytes(data, size)


@cython.final
cdef class Index:
    """The place of each of some strings in their list, in a hash table with linear probing."""

    def __cinit__(self, list strings not None):
        cdef Cell *cell
        cdef uint64_t key
        cdef Py_ssize_t place
        self.mask = 1
        while self.mask < 2 * <size_t>len(strings):
            self.mask = 2 * self.mask + 1
        self.cells = <Cell *>PyMem_Calloc(self.mask + 1, sizeof(Cell))
        if self.cells == NULL:
            raise MemoryError
        for place in range(len(strings)):
            key = hash_text(strings[place])
            cell = self.find_cell(key)
            cell.key, cell.place = key, <int32_t>place

    def __dealloc__(self):
        PyMem_Free(self.cells)

    cdef Cell *find_cell(self, uint64_t key) noexcept:
        cdef size_t at = <size_t>(key ^ (key >> 32)) & self.mask
        while self.cells[at].key and self.cells[at].key != key:
            at = (at + 1) & self.mask
        return self.cells + at

    cdef int32_t find(self, uint64_t key) noexcept:
        """Return the place of the string with this hash, or -1."""
        cdef const Cell *cell = self.find_cell(key)
        return cell.place if cell.key else -1


@cython.final
cdef class Weights:
    """A weight for each of some features."""

    cdef Index features
    cdef double *weights  # [n_features]

    def __cinit__(self, dict weights not None):
        cdef Py_ssize_t place
        self.features, self.weights = Index(list(weights)), <double *>PyMem_Calloc(len(weights) + 1, sizeof(double))
        if self.weights == NULL:
            raise MemoryError
        for place, weight in enumerate(list(weights.values())):
            self.weights[place] = weight

    def __dealloc__(self):
        PyMem_Free(self.weights)

    def weigh(self, list features not None):
        """Return the sum of the features' weights. An unknown feature has none."""
        cdef double total = 0.0
        cdef int32_t place
        for feature in features:
            place = self.features.find(hash_text(feature))
            if place >= 0:
                total += self.weights[place]
        return total
