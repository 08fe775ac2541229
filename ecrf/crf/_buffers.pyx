"""The growing arrays that a `FeatureReader` writes to, and the table of a training set's attribute names."""

import numpy as np

from ecrf.crf._hashing import encode_name
from ecrf.errors import LimitError
from ecrf.limits import MAX_CELLS

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.exc cimport PyErr_CheckSignals, PyErr_Clear
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ecrf._core cimport home_slot, prefetch


cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(PyObject *, Py_ssize_t *)


cdef Py_ssize_t max_attributes = MAX_CELLS
cdef object OFFSET = np.dtype(np.int64), KEY = np.dtype(np.uint64), NUMBER = np.dtype(np.int32)
cdef uint64_t[2] empty  # what a buffer points into until it first grows


@cython.final
cdef class Buffer:
    """A growable byte buffer with PADDING bytes before its start. Once complete, NumPy can view it without a copy."""

    def __cinit__(self):
        self.data = <char *>&empty[1]

    def __dealloc__(self):
        if self.capacity:
            PyMem_Free(self.data - PADDING)

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.data, self.size, 0, flags)

    cdef int grow(self, Py_ssize_t extra) except -1:
        cdef Py_ssize_t capacity = 2 * (self.size + extra) + (8192 if self.capacity else 256)  # A sentence then fits.
        cdef char *memory = <char *>PyMem_Realloc(self.data - PADDING if self.capacity else NULL, PADDING + capacity)
        if memory == NULL:
            raise MemoryError
        self.data, self.capacity = memory + PADDING, capacity
        return 0

    cdef char *extend(self, Py_ssize_t extra) except NULL:
        """Append `extra` uninitialised bytes, and return their address."""
        if self.size + extra > self.capacity:
            self.grow(extra)
        self.size += extra
        return self.data + self.size - extra

    cdef int add_offset(self, Py_ssize_t offset) except -1:
        (<int64_t *>self.extend(sizeof(int64_t)))[0] = offset
        return 0

    cdef int add_bytes(self, const char *text, Py_ssize_t size) except -1:
        copy_text(self.extend(size), text, size)
        return 0

    cdef int add_text(self, text) except -1:
        """Append a str as UTF-8, even if it has lone surrogates, or bytes as they are. Refuse anything else."""
        cdef Py_ssize_t size
        cdef const char *utf8 = PyUnicode_AsUTF8AndSize(<PyObject *>text, &size)
        if utf8 != NULL:
            return self.add_bytes(utf8, size)
        PyErr_Clear()
        cdef bytes encoded = encode_name(text)
        return self.add_bytes(encoded, len(encoded))


@cython.final
cdef class NameTable:
    """The names and counts of a training set's attributes, numbered from 1 in order of first use.

    It is a hash table with linear probing, which grows fourfold when it is half full.
    """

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

    cdef NameSlot *find_slot(self, uint64_t key) noexcept:
        cdef size_t index = home_slot(key, self.bits)
        while (self.slots[index].key != key) & (self.slots[index].key != 0):
            index = (index + 1) & ((<size_t>1 << self.bits) - 1)
        return self.slots + index

    cdef int32_t add(self, uint64_t key, Text prefix, Text name, Text value) except -1:
        """Count a use of the attribute with this key and these parts to its name, and return its number."""
        cdef NameSlot *slot = self.find_slot(key)
        if slot.key:
            slot.count += slot.count < 0x7FFFFFFF
            return slot.number
        self.text.add_bytes(prefix.data, prefix.size)
        self.text.add_bytes(name.data, name.size)
        if value.size >= 0:
            self.text.extend(1)[0] = c':'
            self.text.add_bytes(value.data, value.size)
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
            text.add_bytes(self.text.data + start, ends[number] - start)
            lengths.add_offset(ends[number] - start)
        return np.frombuffer(text, np.uint8), np.frombuffer(lengths, np.int64)


cdef int pad_values(Buffer values, Py_ssize_t count) except -1:
    """Append ones until there are `count` values."""
    cdef Py_ssize_t k, missing = count - values.size // <Py_ssize_t>sizeof(float)
    cdef float *target = <float *>values.extend(missing * sizeof(float))
    for k in range(missing):
        target[k] = 1
    return 0


cdef class FeatureBuffers:
    """The arrays of `Sequences`, as buffers that grow. `values` may lack some ones at its end.

    With `names`, each attribute is recorded there, and `keys` holds its int32 number in place of its key.
    """

    def __cinit__(self):
        self.starts, self.indptr, self.keys, self.values, self.prefix = Buffer(), Buffer(), Buffer(), Buffer(), Buffer()
        self.starts.add_offset(0)
        self.indptr.add_offset(0)

    def finish(self):
        """Return starts, indptr, keys and values. The reader cannot be used again."""
        self.complete_values()
        return (
            np.frombuffer(self.starts, OFFSET),
            np.frombuffer(self.indptr, OFFSET),
            np.frombuffer(self.keys, KEY if self.names is None else NUMBER),
            np.frombuffer(self.values, np.float32) if self.values.size else None,
        )

    cdef int end_token(self) except -1:
        self.token_count += 1
        if self.token_count % 4096 == 0:
            PyErr_CheckSignals()
        return self.indptr.add_offset(self.key_count)

    cdef int add_keys(self, const Hashing *states, const Text *names, const Text *texts, const float *values,
                      Py_ssize_t count) except -1:
        """Finish the hashes of up to a chunk of attributes, and append them to the output.

        Only a `NameTable` reads `names`. `values` is NULL for all ones.
        """
        cdef Text prefix = Text(self.prefix.data, self.prefix.size)
        cdef uint64_t[ITEMS_PER_CHUNK] keys
        cdef int32_t *numbers
        cdef Py_ssize_t k
        if self.names is None:
            hash_values(states, texts, count, <uint64_t *>self.keys.extend(count * sizeof(uint64_t)))
        else:
            hash_values(states, texts, count, keys)
            numbers = <int32_t *>self.keys.extend(count * sizeof(int32_t))
            for k in range(count):
                prefetch(self.names.slots + home_slot(keys[k], self.names.bits))
            for k in range(count):
                numbers[k] = self.names.add(keys[k], prefix, names[k], texts[k])
        if values:
            self.add_values(values, count)
        self.key_count += count
        return 0

    cdef int add_values(self, const float *values, Py_ssize_t count) except -1:
        """Add the values of the next keys, unless they and all before them are 1."""
        cdef Py_ssize_t k = 0
        while self.values.size == 0 and k < count and values[k] == 1:
            k += 1
        if k < count:
            pad_values(self.values, self.key_count)
            self.values.add_bytes(<const char *>values, count * sizeof(float))
        return 0

    cdef const float *complete_values(self) except? NULL:
        """Return the value of each key, or NULL if all are 1."""
        if self.values.size == 0:
            return NULL
        pad_values(self.values, self.key_count)
        return <float *>self.values.data
