"""Attribute names to stable 64-bit keys: from plain strings, and from the feature dicts that CRFsuite's users write."""

from collections.abc import Mapping

import numpy as np

from ecrf.errors import EcrfError
from ecrf.limits import MAX_FEATURE_DEPTH

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_CheckSignals, PyErr_Clear
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from ecrf._core cimport home_slot, prefetch


cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(object, Py_ssize_t *)


cdef extern from "_hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)
    void copy_text(char *, const char *, size_t)


cdef enum:
    PADDING = 8  # hash_padded reads this far past a text
    NAMES_A_FLUSH = 256


@cython.final
cdef class Bytes:
    """A growing block of memory that NumPy can view, once it has stopped growing, without a copy."""

    cdef char *data
    cdef Py_ssize_t size, capacity

    def __cinit__(self):
        self.grow(0)

    def __dealloc__(self):
        PyMem_Free(self.data)

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.data, self.size, 0, flags)

    cdef int grow(self, Py_ssize_t extra) except -1:
        cdef Py_ssize_t capacity = 2 * (self.size + extra) + 256
        cdef char *data = <char *>PyMem_Realloc(self.data, capacity + PADDING)
        if data == NULL:
            raise MemoryError
        self.data, self.capacity = data, capacity
        return 0

    cdef inline char *extend(self, Py_ssize_t extra) except NULL:
        """Add bytes to the end, and return where they start."""
        if self.size + extra > self.capacity:
            self.grow(extra)
        self.size += extra
        return self.data + self.size - extra

    cdef inline int add_offset(self, int64_t offset) except -1:
        (<int64_t *>self.extend(sizeof(int64_t)))[0] = offset
        return 0

    cdef inline int add_text(self, text) except -1:
        """Add a str as UTF-8, or bytes as they are."""
        cdef Py_ssize_t size
        cdef const char *utf8 = PyUnicode_AsUTF8AndSize(text, &size)
        if utf8 == NULL:
            PyErr_Clear()
            return self.add_unusual_text(text)
        copy_text(self.extend(size), utf8, size)
        return 0

    cdef int add_unusual_text(self, text) except -1:
        if not isinstance(text, (str, bytes)):
            raise EcrfError(f"the feature name {text!r:.40} is not a string; convert it with str()")
        cdef bytes encoded = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else bytes(text)
        memcpy(self.extend(len(encoded)), <const char *>encoded, len(encoded))
        return 0

    cdef int add_number(self, size_t number) except -1:
        cdef size_t digits = 1, rest = number
        while rest >= 10:
            digits, rest = digits + 1, rest // 10
        cdef char *target = self.extend(digits)
        while digits:
            digits -= 1
            target[digits], number = c'0' + number % 10, number // 10
        return 0


def hash_strings(strings):
    """The key of each string, as uint64: never 0, and the same on every platform."""
    cdef Bytes text = Bytes(), keys = Bytes()
    for string in strings:
        text.size = 0
        text.add_text(string)
        (<uint64_t *>keys.extend(sizeof(uint64_t)))[0] = hash_padded(text.data, text.size)
    return np.frombuffer(keys, np.uint64)


cdef struct NameSlot:
    uint64_t key
    int64_t start  # in NameTable.text, of an int64 size and then the name


@cython.final
cdef class NameTable:
    """The name behind each key that a reader has met."""

    cdef Bytes text, memory
    cdef NameSlot *slots
    cdef int bits
    cdef Py_ssize_t count

    def __cinit__(self):
        self.text, self.memory = Bytes(), Bytes()
        self.resize(8)

    cdef int resize(self, int bits) except -1:
        cdef Bytes outgrown = self.memory, memory = Bytes()
        cdef NameSlot *old = self.slots
        cdef Py_ssize_t k
        self.slots = <NameSlot *>memset(memory.extend(sizeof(NameSlot) << bits), 0, sizeof(NameSlot) << bits)
        self.memory, self.bits = memory, bits
        for k in range(outgrown.size // <Py_ssize_t>sizeof(NameSlot)):
            if old[k].key:
                self.find(old[k].key)[0] = old[k]
        return 0

    cdef inline NameSlot *find(self, uint64_t key) noexcept:
        cdef size_t at = home_slot(key, self.bits)
        while (self.slots[at].key != key) & (self.slots[at].key != 0):
            at = (at + 1) & ((<size_t>1 << self.bits) - 1)
        return self.slots + at

    cdef inline int add(self, uint64_t key, const char *name, int64_t size) except -1:
        cdef NameSlot *slot = self.find(key)
        if slot.key:
            return 0
        slot[0] = NameSlot(key, self.text.size)
        memcpy(self.text.extend(sizeof(size)), &size, sizeof(size))
        copy_text(self.text.extend(size), name, size)
        self.count += 1
        if self.count >> (self.bits - 1):
            self.resize(self.bits + 2)
        return 0

    def names_of(self, const uint64_t[::1] keys):
        """Return the names' bytes, end to end, and the length of each. An unknown key has an empty name."""
        cdef Bytes text = Bytes(), lengths = Bytes()
        cdef NameSlot *slot
        cdef Py_ssize_t k
        cdef int64_t size
        for k in range(keys.shape[0]):
            if k + 16 < keys.shape[0]:
                prefetch(self.slots + home_slot(keys[k + 16], self.bits))
            slot, size = self.find(keys[k]), 0
            if slot.key:
                memcpy(&size, self.text.data + slot.start, sizeof(size))
                copy_text(text.extend(size), self.text.data + slot.start + sizeof(size), size)
            lengths.add_offset(size)
        return np.frombuffer(text, np.uint8), np.frombuffer(lengths, np.int64)


@cython.final
cdef class FeatureReader:
    """Turns sequences of tokens into the arrays of `Sequences`. `ecrf.crf.features` says what a token may be.

    Names are spelt out end to end in `spelt` and hashed some hundreds at a time, when the writes have settled.
    """

    cdef Bytes starts, indptr, keys, values
    cdef Bytes prefix  # "outer:inner:" inside nested features
    cdef Bytes spelt
    cdef Py_ssize_t[NAMES_A_FLUSH + 1] bounds
    cdef Py_ssize_t pending, max_depth
    cdef NameTable names
    cdef readonly Py_ssize_t key_count, token_count

    def __cinit__(self, NameTable names):
        self.starts, self.indptr, self.keys, self.values = Bytes(), Bytes(), Bytes(), Bytes()
        self.prefix, self.spelt, self.names, self.max_depth = Bytes(), Bytes(), names, MAX_FEATURE_DEPTH
        self.starts.add_offset(0)
        self.indptr.add_offset(0)

    def add_tokens(self, tokens):
        for token in tokens:
            if type(token) is dict:
                self.add_dict(token, 0)
            elif not self.add_collection(token, 0):
                raise EcrfError(f"the token is {token!r:.40}; give a dict of features or a list of strings")
            self.end_token()
        self.starts.add_offset(self.token_count)

    def add_rows(self, const int64_t[::1] indptr, const int64_t[::1] columns, const float[::1] values):
        """Add a sequence given as a checked CSR matrix."""
        cdef Py_ssize_t t, at
        for t in range(indptr.shape[0] - 1):
            for at in range(indptr[t], indptr[t + 1]):
                self.add_column(columns[at], values[at])
            self.end_token()
        self.starts.add_offset(self.token_count)

    def finish(self):
        """Return starts, indptr, keys and values. The reader cannot be used again."""
        self.flush()
        if self.values.size:
            self.pad_values()
        return (
            np.frombuffer(self.starts, np.int64),
            np.frombuffer(self.indptr, np.int64),
            np.frombuffer(self.keys, np.uint64),
            np.frombuffer(self.values, np.float32) if self.values.size else None,
        )

    cdef inline int end_token(self) except -1:
        self.token_count += 1
        if self.token_count % 4096 == 0:
            PyErr_CheckSignals()
        return self.indptr.add_offset(self.key_count)

    cdef int add_dict(self, features, int depth) except -1:
        cdef Py_ssize_t position = 0
        cdef PyObject *name
        cdef PyObject *value
        while PyDict_Next(features, &position, &name, &value):
            self.add_feature(<object>name, <object>value, depth)
        return 0

    cdef inline int add_feature(self, name, value, int depth) except -1:
        cdef Py_ssize_t outer = self.prefix.size
        if type(value) is str or (type(value) is not float and isinstance(value, (str, bytes))):
            self.start_name()
            self.spelt.add_text(name)
            self.spelt.extend(1)[0] = c':'
            self.spelt.add_text(value)
            return self.end_name(1)
        if type(value) is not bool and type(value) is not float and type(value) is not int:
            self.prefix.add_text(name)
            self.prefix.extend(1)[0] = c':'
            nested = self.add_collection(value, depth + 1)
            self.prefix.size = outer
            if nested:
                return 0
        cdef double number
        try:
            number = value
        except (OverflowError, TypeError, ValueError):
            raise EcrfError(
                f"the feature {name!r:.40} has a value of type {type(value).__name__} that is not usable; "
                "give a string, a number that fits in float32, a boolean, a list or a dict, or leave the feature out"
            ) from None
        self.start_name()
        self.spelt.add_text(name)
        return self.end_name(number)

    cdef bint add_collection(self, features, int depth) except -1:
        """Return False, having added nothing, if `features` is no collection."""
        cdef Py_ssize_t position = 0
        if depth > self.max_depth:
            raise EcrfError(f"the features are nested more than {self.max_depth} deep; flatten them")
        if isinstance(features, (list, tuple)):
            for item in features:
                if isinstance(item, (str, bytes)):
                    self.start_name()
                    self.spelt.add_text(item)
                    self.end_name(1)
                elif isinstance(item, (float, np.floating)):
                    self.add_column(position, item)
                else:
                    raise EcrfError(f"a list of features holds {item!r:.40}; give strings, or floats for a vector")
                position += 1
        elif isinstance(features, Mapping):
            self.add_dict(features if type(features) is dict else dict(features), depth)
        elif isinstance(features, (set, frozenset)):
            # Sorted, because the order of a set changes from run to run and the order of a sum changes its rounding.
            self.add_dict(dict.fromkeys(sorted(features, key=repr), True), depth)
        elif hasattr(features, "tocoo") and features.shape[:features.ndim - 1] in ((), (1,)):
            row = features.tocoo()
            if row.dtype.kind == "c":
                return False
            for column, value in zip(row.col.tolist(), row.data.tolist()):
                self.add_column(column, value)
        elif isinstance(features, np.ndarray) and features.ndim == 1:
            self.add_collection((features.astype(float) if features.dtype.kind in "biu" else features).tolist(), depth)
        elif isinstance(features, (str, bytes, np.ndarray)) or not hasattr(features, "__iter__"):
            return False
        elif hasattr(features, "items"):
            self.add_dict(dict(features.items()), depth)
        elif hasattr(features, "shape"):
            return False
        else:
            self.add_collection(list(features), depth)
        return True

    cdef inline int add_column(self, size_t column, float value) except -1:
        if value != 0:
            self.start_name()
            self.spelt.add_number(column)
            self.end_name(value)
        return 0

    cdef inline int start_name(self) except -1:
        if self.prefix.size:
            copy_text(self.spelt.extend(self.prefix.size), self.prefix.data, self.prefix.size)
        return 0

    cdef inline int end_name(self, float value) except -1:
        if value != 1:
            self.pad_values()
            (<float *>self.values.extend(sizeof(float)))[0] = value
        self.key_count += 1
        self.pending += 1
        self.bounds[self.pending] = self.spelt.size
        return self.flush() if self.pending == NAMES_A_FLUSH else 0

    cdef int pad_values(self) except -1:
        """Values of 1 are written only once another follows them, so a batch of nothing else stores none."""
        cdef Py_ssize_t k, missing = self.key_count - self.values.size // <Py_ssize_t>sizeof(float)
        cdef float *target = <float *>self.values.extend(missing * sizeof(float))
        for k in range(missing):
            target[k] = 1
        return 0

    cdef int flush(self) except -1:
        cdef uint64_t *keys = <uint64_t *>self.keys.extend(self.pending * sizeof(uint64_t))
        cdef Py_ssize_t k
        for k in range(self.pending):
            keys[k] = hash_padded(self.spelt.data + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
            if self.names is not None:
                prefetch(self.names.slots + home_slot(keys[k], self.names.bits))
        if self.names is not None:
            for k in range(self.pending):
                self.names.add(keys[k], self.spelt.data + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
        self.pending = self.spelt.size = 0
        return 0
