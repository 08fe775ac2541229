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
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ecrf._core cimport home_slot, prefetch


cdef extern from "Python.h":
    PyObject *Py_True
    PyObject *Py_False
    Py_ssize_t Py_REFCNT(PyObject *)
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
    ctypedef struct Text:
        const char *data
        Py_ssize_t size

    ctypedef struct Hashing:
        uint64_t hash, word
        Py_ssize_t held

    Hashing hash_name(Text, Text, Py_ssize_t)
    void hash_values(const Hashing *, const Text *, Py_ssize_t, uint64_t *)
    void copy_text(char *, const char *, size_t)


cdef enum:
    PADDING = 8  # the readable bytes that a `Text` needs before it
    MAX_HEADER = 48  # bytes before the text of an ASCII str; the object of any other str is larger
    ITEMS_PER_CHUNK = 32
    SCRATCH_SIZE = 2048
    MEMO_BITS = 11
    MAX_MEMO_NAME = 256  # bytes

cdef Text NO_VALUE = Text(NULL, -1)
cdef Py_ssize_t max_attributes = MAX_CELLS
cdef object OFFSET = np.dtype(np.int64), KEY = np.dtype(np.uint64), NUMBER = np.dtype(np.int32)


@cython.final
cdef class Buffer:
    """A growable byte buffer with PADDING bytes before its start. Once complete, NumPy can view it without a copy."""

    def __cinit__(self):
        self.grow(0)

    def __dealloc__(self):
        PyMem_Free(self.data - PADDING if self.data else NULL)

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.data, self.size, 0, flags)

    cdef int grow(self, Py_ssize_t extra) except -1:
        cdef Py_ssize_t capacity = 2 * (self.size + extra) + (8192 if self.data else 256)  # so a sentence grows once
        cdef char *memory = <char *>PyMem_Realloc(self.data - PADDING if self.data else NULL, PADDING + capacity)
        if memory == NULL:
            raise MemoryError
        self.data, self.capacity = memory + PADDING, capacity
        return 0

    cdef inline char *extend(self, Py_ssize_t extra) except NULL:
        """Append `extra` uninitialised bytes, and return their address."""
        if self.size + extra > self.capacity:
            self.grow(extra)
        self.size += extra
        return self.data + self.size - extra

    cdef inline int add_offset(self, Py_ssize_t offset) except -1:
        (<int64_t *>self.extend(sizeof(int64_t)))[0] = offset
        return 0

    cdef inline int add_bytes(self, const char *text, Py_ssize_t size) except -1:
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


cdef struct Scratch:
    Py_ssize_t size
    char[PADDING + SCRATCH_SIZE] data


cdef inline bint read_text(PyObject *string, Scratch *scratch, Text *text) noexcept:
    """Point `text` at a str's UTF-8. Return False if it has none, or if it must be copied and there is no room.

    A text that lies within its object has the object's header before it. Any other is copied to the scratch space.
    """
    text.data = PyUnicode_AsUTF8AndSize(string, &text.size)
    if <size_t>text.data - <size_t>string <= MAX_HEADER:
        return True
    if text.data == NULL:
        PyErr_Clear()
        return False
    if text.size > SCRATCH_SIZE - scratch.size:
        return False
    cdef char *copy = &scratch.data[0] + PADDING + scratch.size
    copy_text(copy, text.data, text.size)
    text.data = copy
    scratch.size += text.size
    return True


cdef inline bint read_number(PyObject *value, float *number) noexcept:
    """Read a bool, a float or a small int. For anything else, return False."""
    cdef int overflow = 0
    if value == Py_True or value == Py_False:
        number[0] = value == Py_True
    elif PyFloat_CheckExact(value):
        number[0] = PyFloat_AsDouble(value)
    elif PyLong_CheckExact(value):
        number[0] = <double>PyLong_AsLongAndOverflow(value, &overflow)
    else:
        return False
    return not overflow


cdef inline Text copy_to(Buffer scratch, string) except *:
    """Return the text of a str or of bytes, which is kept in `scratch`."""
    scratch.size = 0
    scratch.add_text(string)
    return Text(scratch.data, scratch.size)


# Most tokens' dicts share a few str objects as their names, so `hash_name` is remembered by the object's address and
# the value's size. A memo owns its name, which keeps the address from being reused. The GIL guards the table.
cdef struct Memo:
    PyObject *name
    Py_ssize_t value_size
    Hashing state

cdef Memo[1 << MEMO_BITS] memos


cdef inline Memo *find_memo(PyObject *name, Py_ssize_t value_size) noexcept:
    return &memos[home_slot(<size_t>name + (<uint64_t>value_size << 48), MEMO_BITS)]


cdef void remember(PyObject *name, Py_ssize_t value_size, Hashing state) noexcept:
    cdef Memo *memo = find_memo(name, value_size)
    Py_XINCREF(name)
    Py_XDECREF(memo.name)
    memo.name, memo.value_size, memo.state = name, value_size, state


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

    cdef inline int32_t add(self, uint64_t key, Text prefix, Text name, Text value) except -1:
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


cdef inline void prefetch_string(PyObject *string) noexcept:
    prefetch(string)
    prefetch(<void *>(<size_t>string + 56))  # where a short string's text lies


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


cdef class FeatureBuffers:
    """The arrays of `Sequences`, as buffers that grow. `values` may lack some ones at its end."""

    def __cinit__(self):
        self.starts, self.indptr, self.keys, self.values = Buffer(), Buffer(), Buffer(), Buffer()
        self.starts.add_offset(0)
        self.indptr.add_offset(0)

    cdef const float *complete_values(self) except? NULL:
        """Return the value of each key, or NULL if all are 1."""
        if self.values.size == 0:
            return NULL
        pad_values(self.values, self.key_count)
        return <float *>self.values.data


cdef int pad_values(Buffer values, Py_ssize_t count) except -1:
    """Append ones until there are `count` values."""
    cdef Py_ssize_t k, missing = count - values.size // <Py_ssize_t>sizeof(float)
    cdef float *target = <float *>values.extend(missing * sizeof(float))
    for k in range(missing):
        target[k] = 1
    return 0


@cython.final
cdef class FeatureReader(FeatureBuffers):
    """Converts sequences of tokens to the arrays of `Sequences`. `ecrf.crf.features` says what a token may be.

    No string is made for an attribute: the parts of its name are hashed where they lie. If `names` is given, the reader
    records each attribute there, and outputs its int32 number in place of its key.
    """

    cdef Buffer prefix  # "outer:inner:" inside nested features
    cdef Buffer name, value  # scratch space for texts
    cdef Py_ssize_t max_depth
    cdef NameTable names

    def __cinit__(self, NameTable names):
        self.prefix, self.name, self.value = Buffer(), Buffer(), Buffer()
        self.names, self.max_depth = names, MAX_FEATURE_DEPTH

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
        self.complete_values()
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
                prefetch_string(values[count])
                count += 1
                positions[count] = position
            k = self.add_simple_items(names, values, count)
            if k < count:
                return self.add_remaining_items(features, positions[k], depth)
        return 0

    cdef int add_remaining_items(self, features, Py_ssize_t position, int depth) except -1:
        """Add a dict's items from `position` on, one at a time.

        A value that is not simple may run Python code that changes the dict, which would invalidate a chunk of borrowed
        references.
        """
        cdef PyObject *name
        cdef PyObject *value
        while PyDict_Next(features, &position, &name, &value):
            if not self.add_simple_items(&name, &value, 1):
                self.add_feature(<object>name, <object>value, depth)
        return 0

    cdef Py_ssize_t add_leading_strings(self, list items) except -1:
        """Add a list's items for as long as they are simple names, and return how many there were."""
        cdef Py_ssize_t k, count, position = 0, added = ITEMS_PER_CHUNK
        cdef (PyObject *)[ITEMS_PER_CHUNK] names
        while added == ITEMS_PER_CHUNK:
            count = min(ITEMS_PER_CHUNK, PyList_Size(items) - position)
            for k in range(count):
                names[k] = PyList_GetItem(items, position + k)
                prefetch_string(names[k])
            added = self.add_simple_items(names, NULL, count)
            position += added
        return position

    cdef Py_ssize_t add_simple_items(self, PyObject **names, PyObject **values, Py_ssize_t count) except -1:
        """Add the leading items of a chunk that are simple, and return how many there were. No Python code runs.

        A simple item has a str name, and a str, bool, float or small int value. `values` is NULL for bare names.
        """
        cdef Text[ITEMS_PER_CHUNK] name_texts, texts
        cdef float[ITEMS_PER_CHUNK] numbers
        cdef Hashing[ITEMS_PER_CHUNK] states
        cdef Text prefix = Text(self.prefix.data, self.prefix.size)
        cdef Scratch scratch
        cdef Memo *memo
        cdef Py_ssize_t k = 0
        cdef bint valued = False, uses_memos = values != NULL and prefix.size == 0 and self.names is None
        scratch.size = 0
        while k < count:
            texts[k].size, numbers[k] = -1, 1
            if values and not (PyUnicode_CheckExact(values[k]) and read_text(values[k], &scratch, &texts[k])):
                if not read_number(values[k], &numbers[k]):
                    break
                valued = True
            memo = find_memo(names[k], texts[k].size)
            if uses_memos and memo.name == names[k] and memo.value_size == texts[k].size:
                states[k] = memo.state
            elif PyUnicode_CheckExact(names[k]) and read_text(names[k], &scratch, &name_texts[k]):
                states[k] = hash_name(prefix, name_texts[k], texts[k].size)
                if uses_memos and Py_REFCNT(names[k]) > 1 and name_texts[k].size <= MAX_MEMO_NAME:
                    remember(names[k], texts[k].size, states[k])
            else:
                break
            k += 1
        self.add_keys(states, name_texts, texts, &numbers[0] if valued else NULL, k)
        return k

    cdef int add_feature(self, name, value, int depth) except -1:
        """Add a name with a value of any type. A collection is added with the name as a prefix."""
        cdef Py_ssize_t outer = self.prefix.size
        if isinstance(value, (str, bytes)):
            return self.add_attribute(copy_to(self.name, name), copy_to(self.value, value), 1)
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
        return self.add_attribute(copy_to(self.name, name), NO_VALUE, number)

    cdef bint add_collection(self, features, int depth) except -1:
        """Add a list, mapping, set, vector or other iterable. For anything else, add nothing and return False."""
        cdef Py_ssize_t position = 0
        if depth > self.max_depth:
            raise LimitError(f"the features are nested more than {self.max_depth} deep; flatten them")
        if type(features) is dict:
            self.add_dict(features, depth)
        elif isinstance(features, (list, tuple)):
            if type(features) is list and (position := self.add_leading_strings(features)):
                features = features[position:]
            for item in features:
                if isinstance(item, (str, bytes)):
                    self.add_attribute(copy_to(self.name, item), NO_VALUE, 1)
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
            self.name.size = 0
            self.name.add_number(column)
            self.add_attribute(Text(self.name.data, self.name.size), NO_VALUE, value)
        return 0

    cdef int add_attribute(self, Text name, Text text, float value) except -1:
        """Add the attribute prefix + name + ":" + text, or just prefix + name if the text is NO_VALUE."""
        cdef Hashing state = hash_name(Text(self.prefix.data, self.prefix.size), name, text.size)
        return self.add_keys(&state, &name, &text, &value, 1)

    cdef inline int add_keys(self, const Hashing *states, const Text *names, const Text *texts, const float *values,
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

    cdef inline int add_values(self, const float *values, Py_ssize_t count) except -1:
        """Add the values of the next keys, unless they and all before them are 1."""
        cdef Py_ssize_t k = 0
        while self.values.size == 0 and k < count and values[k] == 1:
            k += 1
        if k < count:
            pad_values(self.values, self.key_count)
            self.values.add_bytes(<const char *>values, count * sizeof(float))
        return 0
