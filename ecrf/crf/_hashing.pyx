"""Attribute names to stable 64-bit keys: from plain strings, and from the feature dicts that CRFsuite's users write."""

from collections.abc import Mapping

import numpy as np

from ecrf.errors import EcrfError
from ecrf.limits import MAX_CELLS, MAX_FEATURE_DEPTH

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_CheckSignals, PyErr_Clear
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from ecrf._core cimport home_slot, prefetch


cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(PyObject *, Py_ssize_t *)
    bint PyUnicode_CheckExact(PyObject *)
    bint PyFloat_CheckExact(PyObject *)
    bint PyLong_CheckExact(PyObject *)
    bint PyDict_CheckExact(PyObject *)
    double PyFloat_AsDouble(PyObject *)
    long PyLong_AsLongAndOverflow(PyObject *, int *)
    Py_ssize_t PyList_Size(object)
    PyObject *PyList_GetItem(object, Py_ssize_t)


cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)
    void copy_text(char *, const char *, size_t)
    void copy_string(char *, const char *, size_t)


cdef enum:
    PADDING = 8  # hash_padded reads, and copy_string writes, this far past a text
    NAMES_A_FLUSH = 256
    ITEMS_A_STAGE = 32

cdef Py_ssize_t max_attributes = MAX_CELLS
cdef object OFFSET = np.dtype(np.int64), KEY = np.dtype(np.uint64), NUMBER = np.dtype(np.int32)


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
        cdef Py_ssize_t capacity = 2 * (self.size + extra) + (8192 if self.data else 256)  # so a sentence grows once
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
        cdef const char *utf8 = PyUnicode_AsUTF8AndSize(<PyObject *>text, &size)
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
    int32_t number
    int32_t count


@cython.final
cdef class NameTable:
    """The attributes that a reader has met, numbered from 1 in order of first use, with their names and counts."""

    cdef Bytes text, ends  # attribute a is named text[ends[a - 1]:ends[a]]
    cdef uint8_t[::1] memory
    cdef NameSlot *slots
    cdef int bits
    cdef int32_t count

    def __cinit__(self):
        self.text, self.ends = Bytes(), Bytes()
        self.ends.add_offset(0)
        self.memory, self.bits = np.zeros(sizeof(NameSlot) << 8, np.uint8), 8
        self.slots = <NameSlot *>&self.memory[0]

    cdef int grow(self) except -1:
        if self.count >= MAX_CELLS:
            raise EcrfError(f"the features have over {MAX_CELLS:,} different attributes; use fewer")
        cdef uint8_t[::1] outgrown = self.memory
        cdef NameSlot *old = self.slots
        cdef Py_ssize_t k
        self.memory = np.zeros(4 * outgrown.shape[0], np.uint8)
        self.slots, self.bits = <NameSlot *>&self.memory[0], self.bits + 2
        for k in range(outgrown.shape[0] // <Py_ssize_t>sizeof(NameSlot)):
            if old[k].key:
                self.find(old[k].key)[0] = old[k]
        return 0

    cdef inline NameSlot *find(self, uint64_t key) noexcept:
        cdef size_t at = home_slot(key, self.bits)
        while (self.slots[at].key != key) & (self.slots[at].key != 0):
            at = (at + 1) & ((<size_t>1 << self.bits) - 1)
        return self.slots + at

    cdef inline int32_t add(self, uint64_t key, const char *name, Py_ssize_t size) except -1:
        """Count a use of the attribute, and return its number."""
        cdef NameSlot *slot = self.find(key)
        if slot.key:
            slot.count += slot.count < 0x7FFFFFFF
            return slot.number
        copy_text(self.text.extend(size), name, size)
        self.ends.add_offset(self.text.size)
        self.count += 1
        slot[0] = NameSlot(key, self.count, 1)
        if self.count >> (self.bits - 1) or self.count >= max_attributes:
            self.grow()
        return self.count

    def keys_and_counts(self):
        """Both by number. Number 0 has key 0."""
        arrays = np.empty(self.count + 1, np.uint64), np.empty(self.count + 1, np.int32)
        cdef uint64_t[::1] keys = arrays[0]
        cdef int32_t[::1] counts = arrays[1]
        cdef Py_ssize_t k
        for k in range(<Py_ssize_t>1 << self.bits):
            keys[self.slots[k].number], counts[self.slots[k].number] = self.slots[k].key, self.slots[k].count
        return arrays

    def names_of(self, const uint64_t[::1] keys):
        """Return the names' bytes, end to end, and the length of each. An unknown key has an empty name."""
        cdef Bytes text = Bytes(), lengths = Bytes()
        cdef const int64_t *ends = <int64_t *>self.ends.data
        cdef Py_ssize_t k, number, start
        for k in range(keys.shape[0]):
            if k + 32 < keys.shape[0]:
                prefetch(self.slots + home_slot(keys[k + 32], self.bits))
            number = self.find(keys[k]).number
            start = ends[number - 1] if number else 0
            copy_text(text.extend(ends[number] - start), self.text.data + start, ends[number] - start)
            lengths.add_offset(ends[number] - start)
        return np.frombuffer(text, np.uint8), np.frombuffer(lengths, np.int64)


cdef inline void fetch_dicts(tokens, Py_ssize_t t) noexcept:
    """Reading dicts is mostly waiting for memory, so ask early for the tokens after t of a list.

    A dict's fifth word points to its entries in CPython. It is only ever a hint: where it does not, nothing is lost.
    """
    cdef Py_ssize_t later, line, size = PyList_Size(tokens)
    cdef PyObject *token
    for later in range(t + 5 if t else 1, min(t + 6, size)):
        prefetch(<char *>PyList_GetItem(tokens, later) + 24)
    for later in range(t + 2 if t else 1, min(t + 3, size)):
        token = PyList_GetItem(tokens, later)
        if PyDict_CheckExact(token):
            for line in range(8):
                prefetch(<void *>((<size_t *>token)[4] + 64 * line))


@cython.final
cdef class FeatureReader:
    """Turns sequences of tokens into the arrays of `Sequences`. `ecrf.crf.features` says what a token may be.

    Names are spelt out end to end in `spelt` and hashed some hundreds at a time, when the writes have settled.
    Given `names`, it gives each attribute's int32 number there in place of its key.
    """

    cdef Bytes starts, indptr, keys, values
    cdef Bytes prefix  # "outer:inner:" inside nested features
    cdef Bytes spelt
    cdef Py_ssize_t[NAMES_A_FLUSH + ITEMS_A_STAGE] bounds
    cdef Py_ssize_t pending, max_depth
    cdef NameTable names
    cdef readonly Py_ssize_t key_count, token_count

    def __cinit__(self, NameTable names):
        self.starts, self.indptr, self.keys, self.values = Bytes(), Bytes(), Bytes(), Bytes()
        self.prefix, self.spelt, self.names, self.max_depth = Bytes(), Bytes(), names, MAX_FEATURE_DEPTH
        self.starts.add_offset(0)
        self.indptr.add_offset(0)

    def add_tokens(self, tokens):
        cdef Py_ssize_t t = 0
        for token in tokens:
            if type(tokens) is list:
                fetch_dicts(tokens, t)
                t += 1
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
            np.frombuffer(self.starts, OFFSET),
            np.frombuffer(self.indptr, OFFSET),
            np.frombuffer(self.keys, KEY if self.names is None else NUMBER),
            np.frombuffer(self.values, np.float32) if self.values.size else None,
        )

    cdef inline int end_token(self) except -1:
        self.token_count += 1
        if self.token_count % 4096 == 0:
            PyErr_CheckSignals()
        return self.indptr.add_offset(self.key_count)

    cdef int add_dict(self, features, int depth) except -1:
        """Items are listed a stage at a time, so that their values can all be on their way from memory at once."""
        cdef Py_ssize_t position = 0, k, count = ITEMS_A_STAGE
        cdef Py_ssize_t[ITEMS_A_STAGE + 1] positions
        cdef (PyObject *)[ITEMS_A_STAGE] names, values
        while count == ITEMS_A_STAGE:
            count, positions[0] = 0, position
            while count < ITEMS_A_STAGE and PyDict_Next(features, &position, &names[count], &values[count]):
                prefetch(values[count])
                prefetch(<void *>(<size_t>values[count] + 56))  # where a short string's text lies
                count += 1
                positions[count] = position
            k = 0
            while k < count:
                if self.prefix.size == 0 and PyUnicode_CheckExact(values[k]):
                    k += self.add_strings(&names[k], &values[k], count - k)
                if k < count and not self.add_plain(names[k], values[k]):
                    return self.add_rest(features, positions[k], depth)
                k += 1
        return 0

    cdef inline Py_ssize_t add_strings(self, PyObject **names, PyObject **values, Py_ssize_t count) except -1:
        """The commonest case of `add_plain`, with its state in registers. Return how many items were of that case."""
        cdef Py_ssize_t k = 0, name_size, size, used = self.spelt.size, capacity = self.spelt.capacity
        cdef Py_ssize_t *bounds = &self.bounds[self.pending + 1]
        cdef char *spelt = self.spelt.data
        cdef const char *name
        cdef const char *text
        while k < count and PyUnicode_CheckExact(values[k]):
            name = PyUnicode_AsUTF8AndSize(names[k], &name_size)
            text = PyUnicode_AsUTF8AndSize(values[k], &size) if name else NULL
            if text == NULL:
                PyErr_Clear()
                break
            if used + name_size + 1 + size > capacity:
                break
            copy_text(spelt + used, name, name_size)
            spelt[used + name_size] = c':'
            copy_string(spelt + used + name_size + 1, text, size)
            used += name_size + 1 + size
            bounds[k] = used
            k += 1
        self.spelt.size, self.key_count, self.pending = used, self.key_count + k, self.pending + k
        if self.pending >= NAMES_A_FLUSH:
            self.flush()
        return k

    cdef int add_rest(self, features, Py_ssize_t position, int depth) except -1:
        """Other values may run Python code that changes the dict, so no reference is borrowed past one of them."""
        cdef PyObject *name
        cdef PyObject *value
        while PyDict_Next(features, &position, &name, &value):
            if not self.add_plain(name, value):
                self.add_feature(<object>name, <object>value, depth)
        return 0

    cdef inline bint add_plain(self, PyObject *name, PyObject *value) except -1:
        """Add a str name with a str, bool, float or small int. Return False, having added nothing, for all else."""
        cdef Py_ssize_t name_size, size = -1
        cdef const char *text = NULL
        cdef double number = 1
        cdef int overflow = 0
        if PyUnicode_CheckExact(value):
            text = PyUnicode_AsUTF8AndSize(value, &size)
            if text == NULL:
                PyErr_Clear()
                return False
        elif value == <PyObject *>True or value == <PyObject *>False:
            number = value == <PyObject *>True
        elif PyFloat_CheckExact(value):
            number = PyFloat_AsDouble(value)
        elif PyLong_CheckExact(value):
            number = PyLong_AsLongAndOverflow(value, &overflow)
        else:
            return False
        cdef const char *name_text = PyUnicode_AsUTF8AndSize(name, &name_size)
        if name_text == NULL or overflow:
            PyErr_Clear()
            return False
        self.start_name()
        cdef char *target = self.spelt.extend(name_size + 1 + size)
        copy_text(target, name_text, name_size)
        if text != NULL:
            target[name_size] = c':'
            copy_text(target + name_size + 1, text, size)
        self.end_name(number)
        return True

    cdef int add_feature(self, name, value, int depth) except -1:
        cdef Py_ssize_t outer = self.prefix.size
        if isinstance(value, (str, bytes)):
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
        cdef uint64_t[NAMES_A_FLUSH + ITEMS_A_STAGE] room
        cdef uint64_t *keys = room
        cdef int32_t *numbers
        cdef const char *spelt = self.spelt.data
        cdef Py_ssize_t k, count = self.pending
        cdef bint numbered = self.names is not None
        if not numbered:
            keys = <uint64_t *>self.keys.extend(count * sizeof(uint64_t))
        for k in range(count):
            keys[k] = hash_padded(spelt + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
            if numbered:
                prefetch(self.names.slots + home_slot(keys[k], self.names.bits))
        if numbered:
            numbers = <int32_t *>self.keys.extend(count * sizeof(int32_t))
            for k in range(count):
                numbers[k] = self.names.add(keys[k], spelt + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
        self.pending = self.spelt.size = 0
        return 0
