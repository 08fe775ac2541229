"""Reads CRFsuite-style feature dicts into arrays of attribute keys. It is the inner loop of `ecrf.crf.features`.

An attribute's key is the one that `hash_strings` gives for its name.
"""

from collections.abc import Mapping

import numpy as np

from ecrf.crf._hashing import encode_name
from ecrf.errors import InputError, LimitError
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
    NAMES_PER_FLUSH = 256
    ITEMS_PER_CHUNK = 32

cdef Py_ssize_t max_attributes = MAX_CELLS
cdef object OFFSET = np.dtype(np.int64), KEY = np.dtype(np.uint64), NUMBER = np.dtype(np.int32)


@cython.final
cdef class Buffer:
    """A growable byte buffer with PADDING spare bytes at its end. Once complete, NumPy can view it without a copy."""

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
        """Append `extra` uninitialised bytes, and return their address."""
        if self.size + extra > self.capacity:
            self.grow(extra)
        self.size += extra
        return self.data + self.size - extra

    cdef inline int add_offset(self, int64_t offset) except -1:
        (<int64_t *>self.extend(sizeof(int64_t)))[0] = offset
        return 0

    cdef inline int add_text(self, text) except -1:
        """Append a str as UTF-8, or bytes as they are."""
        cdef Py_ssize_t size
        cdef const char *utf8 = PyUnicode_AsUTF8AndSize(<PyObject *>text, &size)
        if utf8 == NULL:
            PyErr_Clear()
            return self.add_encoded(text)
        copy_text(self.extend(size), utf8, size)
        return 0

    cdef int add_encoded(self, text) except -1:
        """Append bytes, or a str that has lone surrogates. Refuse anything else."""
        cdef bytes encoded = encode_name(text)
        memcpy(self.extend(len(encoded)), <const char *>encoded, len(encoded))
        return 0

    cdef int add_number(self, size_t number) except -1:
        """Append a number in decimal digits."""
        cdef size_t digits = 1, rest = number
        while rest >= 10:
            digits, rest = digits + 1, rest // 10
        cdef char *target = self.extend(digits)
        while digits:
            digits -= 1
            target[digits], number = c'0' + number % 10, number // 10
        return 0


cdef struct NameSlot:
    uint64_t key
    int32_t number
    int32_t count


@cython.final
cdef class NameTable:
    """The names and counts of a training set's attributes, numbered from 1 in order of first use.

    It is a hash table with linear probing, which grows fourfold when it is half full.
    """

    cdef Buffer text, ends  # attribute a is named text[ends[a - 1]:ends[a]]
    cdef uint8_t[::1] memory
    cdef NameSlot *slots
    cdef int bits
    cdef int32_t count

    def __cinit__(self):
        self.text, self.ends = Buffer(), Buffer()
        self.ends.add_offset(0)
        self.memory, self.bits = np.zeros(sizeof(NameSlot) << 8, np.uint8), 8
        self.slots = <NameSlot *>&self.memory[0]

    cdef int grow(self) except -1:
        if self.count >= MAX_CELLS:
            raise LimitError(f"the features have over {MAX_CELLS:,} different attributes; use fewer")
        cdef uint8_t[::1] old_memory = self.memory
        cdef NameSlot *old = self.slots
        cdef Py_ssize_t k
        self.memory = np.zeros(4 * old_memory.shape[0], np.uint8)
        self.slots, self.bits = <NameSlot *>&self.memory[0], self.bits + 2
        for k in range(old_memory.shape[0] // <Py_ssize_t>sizeof(NameSlot)):
            if old[k].key:
                self.find_slot(old[k].key)[0] = old[k]
        return 0

    cdef inline NameSlot *find_slot(self, uint64_t key) noexcept:
        cdef size_t index = home_slot(key, self.bits)
        while (self.slots[index].key != key) & (self.slots[index].key != 0):
            index = (index + 1) & ((<size_t>1 << self.bits) - 1)
        return self.slots + index

    cdef inline int32_t add(self, uint64_t key, const char *name, Py_ssize_t size) except -1:
        """Count a use of the attribute, and return its number."""
        cdef NameSlot *slot = self.find_slot(key)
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
        """Return the key and the count of each attribute, indexed by its number. Number 0 has key 0."""
        arrays = np.empty(self.count + 1, np.uint64), np.empty(self.count + 1, np.int32)
        cdef uint64_t[::1] keys = arrays[0]
        cdef int32_t[::1] counts = arrays[1]
        cdef Py_ssize_t k
        for k in range(<Py_ssize_t>1 << self.bits):
            keys[self.slots[k].number], counts[self.slots[k].number] = self.slots[k].key, self.slots[k].count
        return arrays

    def names_of(self, const uint64_t[::1] keys):
        """Return the keys' names as concatenated bytes, and the length of each. An unknown key has an empty name."""
        cdef Buffer text = Buffer(), lengths = Buffer()
        cdef const int64_t *ends = <int64_t *>self.ends.data
        cdef Py_ssize_t k, number, start
        for k in range(keys.shape[0]):
            if k + 32 < keys.shape[0]:
                prefetch(self.slots + home_slot(keys[k + 32], self.bits))
            number = self.find_slot(keys[k]).number
            start = ends[number - 1] if number else 0
            copy_text(text.extend(ends[number] - start), self.text.data + start, ends[number] - start)
            lengths.add_offset(ends[number] - start)
        return np.frombuffer(text, np.uint8), np.frombuffer(lengths, np.int64)


cdef inline void prefetch_dicts(tokens, Py_ssize_t t) noexcept:
    """Prefetch the dicts of the tokens that follow token t of a list. Reading dicts is mostly waiting for memory.

    In CPython a dict's fifth word points to its entries. That address is only prefetched, never read, so another layout
    does no harm.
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
    """Converts sequences of tokens to the arrays of `Sequences`. `ecrf.crf.features` says what a token may be.

    No Python string is made for an attribute. Names are written end to end in a buffer and hashed some hundreds at a
    time, because loading a word straight after its bytes were stored would stall. If `names` is given, the reader
    records each attribute there, and outputs its int32 number in place of its key.
    """

    cdef Buffer starts, indptr, keys, values
    cdef Buffer prefix  # "outer:inner:" inside nested features
    cdef Buffer pending_text  # pending name k is pending_text[bounds[k]:bounds[k + 1]]
    cdef Py_ssize_t[NAMES_PER_FLUSH + ITEMS_PER_CHUNK] bounds
    cdef Py_ssize_t pending, max_depth
    cdef NameTable names
    cdef readonly Py_ssize_t key_count, token_count

    def __cinit__(self, NameTable names):
        self.starts, self.indptr, self.keys, self.values = Buffer(), Buffer(), Buffer(), Buffer()
        self.prefix, self.pending_text = Buffer(), Buffer()
        self.names, self.max_depth = names, MAX_FEATURE_DEPTH
        self.starts.add_offset(0)
        self.indptr.add_offset(0)

    def add_tokens(self, tokens):
        """Add a sequence given as an iterable of tokens."""
        cdef Py_ssize_t t = 0
        for token in tokens:
            if type(tokens) is list:
                prefetch_dicts(tokens, t)
                t += 1
            if type(token) is dict:
                self.add_dict(token, 0)
            elif not self.add_collection(token, 0):
                raise InputError(f"the token is {token!r:.40}; give a dict of features or a list of strings")
            self.end_token()
        self.starts.add_offset(self.token_count)

    def add_rows(self, const int64_t[::1] indptr, const int64_t[::1] columns, const float[::1] values):
        """Add a sequence given as a CSR matrix, whose offsets the caller has checked."""
        cdef Py_ssize_t t, entry
        for t in range(indptr.shape[0] - 1):
            for entry in range(indptr[t], indptr[t + 1]):
                self.add_column(columns[entry], values[entry])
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
        """Add a dict of features. Its items are listed in chunks, so that a chunk's values are prefetched together."""
        cdef Py_ssize_t position = 0, k, count = ITEMS_PER_CHUNK
        cdef Py_ssize_t[ITEMS_PER_CHUNK + 1] positions
        cdef (PyObject *)[ITEMS_PER_CHUNK] names, values
        while count == ITEMS_PER_CHUNK:
            count, positions[0] = 0, position
            while count < ITEMS_PER_CHUNK and PyDict_Next(features, &position, &names[count], &values[count]):
                prefetch(values[count])
                prefetch(<void *>(<size_t>values[count] + 56))  # where a short string's text lies
                count += 1
                positions[count] = position
            k = 0
            while k < count:
                if self.prefix.size == 0 and PyUnicode_CheckExact(values[k]):
                    k += self.add_strings(&names[k], &values[k], count - k)
                if k < count and not self.add_simple_item(names[k], values[k]):
                    return self.add_remaining_items(features, positions[k], depth)
                k += 1
        return 0

    cdef inline Py_ssize_t add_strings(self, PyObject **names, PyObject **values, Py_ssize_t count) except -1:
        """Add the leading items whose name and value are both str, and return how many there were.

        This is the commonest case of `add_simple_item`, in a loop that keeps its state in registers.
        """
        cdef Py_ssize_t k = 0, name_size, size
        cdef Py_ssize_t used = self.pending_text.size, capacity = self.pending_text.capacity
        cdef Py_ssize_t *bounds = &self.bounds[self.pending + 1]
        cdef char *target = self.pending_text.data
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
            copy_text(target + used, name, name_size)
            target[used + name_size] = c':'
            copy_string(target + used + name_size + 1, text, size)
            used += name_size + 1 + size
            bounds[k] = used
            k += 1
        self.pending_text.size, self.key_count, self.pending = used, self.key_count + k, self.pending + k
        if self.pending >= NAMES_PER_FLUSH:
            self.flush()
        return k

    cdef int add_remaining_items(self, features, Py_ssize_t position, int depth) except -1:
        """Add a dict's items from `position` on, one at a time.

        A value that is not simple may run Python code that changes the dict, which would invalidate a chunk of borrowed
        references.
        """
        cdef PyObject *name
        cdef PyObject *value
        while PyDict_Next(features, &position, &name, &value):
            if not self.add_simple_item(name, value):
                self.add_feature(<object>name, <object>value, depth)
        return 0

    cdef inline bint add_simple_item(self, PyObject *name, PyObject *value) except -1:
        """Add a str name with a str, bool, float or small int. For anything else, add nothing and return False."""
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
        cdef char *target = self.pending_text.extend(name_size + 1 + size)
        copy_text(target, name_text, name_size)
        if text != NULL:
            target[name_size] = c':'
            copy_text(target + name_size + 1, text, size)
        self.end_name(number)
        return True

    cdef int add_feature(self, name, value, int depth) except -1:
        """Add a name with a value of any type. A collection is added with the name as a prefix."""
        cdef Py_ssize_t outer = self.prefix.size
        if isinstance(value, (str, bytes)):
            self.start_name()
            self.pending_text.add_text(name)
            self.pending_text.extend(1)[0] = c':'
            self.pending_text.add_text(value)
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
            raise InputError(
                f"the feature {name!r:.40} has a value of type {type(value).__name__} that is not usable; "
                "give a string, a number that fits in float32, a boolean, a list or a dict, or leave the feature out"
            ) from None
        self.start_name()
        self.pending_text.add_text(name)
        return self.end_name(number)

    cdef bint add_collection(self, features, int depth) except -1:
        """Add a list, mapping, set, vector or other iterable. For anything else, add nothing and return False."""
        cdef Py_ssize_t position = 0
        if depth > self.max_depth:
            raise LimitError(f"the features are nested more than {self.max_depth} deep; flatten them")
        if type(features) is dict:
            self.add_dict(features, depth)
        elif isinstance(features, (list, tuple)):
            for item in features:
                if isinstance(item, (str, bytes)):
                    self.start_name()
                    self.pending_text.add_text(item)
                    self.end_name(1)
                elif isinstance(item, (float, np.floating)):
                    self.add_column(position, item)
                else:
                    raise InputError(f"a list of features holds {item!r:.40}; give strings, or floats for a vector")
                position += 1
        elif isinstance(features, Mapping):
            self.add_dict(dict(features), depth)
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
        """Add an entry of a vector, named by its index, unless it is 0."""
        if value != 0:
            self.start_name()
            self.pending_text.add_number(column)
            self.end_name(value)
        return 0

    cdef inline int start_name(self) except -1:
        if self.prefix.size:
            copy_text(self.pending_text.extend(self.prefix.size), self.prefix.data, self.prefix.size)
        return 0

    cdef inline int end_name(self, float value) except -1:
        if value != 1:
            self.pad_values()
            (<float *>self.values.extend(sizeof(float)))[0] = value
        self.key_count += 1
        self.pending += 1
        self.bounds[self.pending] = self.pending_text.size
        return self.flush() if self.pending == NAMES_PER_FLUSH else 0

    cdef int pad_values(self) except -1:
        """Write the values of 1 that were put off. They wait for some other value, so a batch of ones stores none."""
        cdef Py_ssize_t k, missing = self.key_count - self.values.size // <Py_ssize_t>sizeof(float)
        cdef float *target = <float *>self.values.extend(missing * sizeof(float))
        for k in range(missing):
            target[k] = 1
        return 0

    cdef int flush(self) except -1:
        """Hash the pending names, and append their keys or numbers to the output."""
        cdef uint64_t[NAMES_PER_FLUSH + ITEMS_PER_CHUNK] local_keys
        cdef uint64_t *keys = local_keys
        cdef int32_t *numbers
        cdef const char *text = self.pending_text.data
        cdef Py_ssize_t k, count = self.pending
        cdef bint numbered = self.names is not None
        if not numbered:
            keys = <uint64_t *>self.keys.extend(count * sizeof(uint64_t))
        for k in range(count):
            keys[k] = hash_padded(text + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
            if numbered:
                prefetch(self.names.slots + home_slot(keys[k], self.names.bits))
        if numbered:
            numbers = <int32_t *>self.keys.extend(count * sizeof(int32_t))
            for k in range(count):
                numbers[k] = self.names.add(keys[k], text + self.bounds[k], self.bounds[k + 1] - self.bounds[k])
        self.pending = self.pending_text.size = 0
        return 0
