"""Reads CRFsuite-style feature dicts into arrays of attribute keys. It is the inner loop of `ecrf.crf.features`.

An attribute's key is the one that `hash_strings` gives for its name.
"""

from collections.abc import Mapping

import numpy as np

from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_FEATURE_DEPTH

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_Clear
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.stdint cimport int64_t, uint64_t

from ecrf._core cimport home_slot, prefetch
from ecrf.crf._buffers cimport (
    ITEMS_PER_CHUNK, PADDING, Buffer, FeatureBuffers, Hashing, NameTable, Text, copy_text, hash_name,
)


cdef extern from "Python.h":
    PyObject *Py_True
    PyObject *Py_False
    Py_ssize_t Py_REFCNT(PyObject *)
    const char *PyUnicode_AsUTF8AndSize(PyObject *, Py_ssize_t *)
    bint PyUnicode_CheckExact(PyObject *)
    bint PyFloat_CheckExact(PyObject *)
    bint PyLong_CheckExact(PyObject *)
    double PyFloat_AsDouble(PyObject *)
    long PyLong_AsLongAndOverflow(PyObject *, int *)
    Py_ssize_t PyList_Size(object)
    PyObject *PyList_GetItem(object, Py_ssize_t)


cdef enum:
    MAX_HEADER = 48  # bytes before the text of an ASCII str; the object of any other str is larger
    MAX_DIGITS = 20  # of a uint64
    SCRATCH_SIZE = 2048
    MEMO_BITS = 11
    MAX_MEMO_NAME = 256  # bytes

cdef Text NO_VALUE = Text(NULL, -1)
cdef tuple NUMBER_TYPES = (bool, float, np.number, np.bool_)  # A subclass of int may be iterable, as flags are.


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


cdef inline Text write_digits(uint64_t number, char *end) noexcept:
    """Write a number in decimal digits that stop at `end`, and return them."""
    cdef char *start = end
    while number or start == end:
        start -= 1
        start[0], number = c'0' + number % 10, number // 10
    return Text(start, end - start)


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
    return &memos[(home_slot(<size_t>name, MEMO_BITS) + value_size) % (1 << MEMO_BITS)]


cdef void remember(PyObject *name, Py_ssize_t value_size, Hashing state) noexcept:
    cdef Memo *memo = find_memo(name, value_size)
    Py_XINCREF(name)
    Py_XDECREF(memo.name)
    memo.name, memo.value_size, memo.state = name, value_size, state


cdef inline void prefetch_string(PyObject *string) noexcept:
    prefetch(string)
    prefetch(<void *>(<size_t>string + 56))  # where a short string's text lies


@cython.final
cdef class FeatureReader(FeatureBuffers):
    """Converts sequences of tokens to the arrays of `Sequences`. `ecrf.crf.features` says what a token may be.

    No string is made for an attribute: the parts of its name are hashed where they lie.
    """

    cdef Buffer name, value  # scratch space for texts
    cdef Py_ssize_t max_depth

    def __cinit__(self, NameTable names):
        self.name, self.value = Buffer(), Buffer()
        self.names, self.max_depth = names, MAX_FEATURE_DEPTH

    def add_tokens(self, tokens):
        """Add a sequence given as an iterable of tokens."""
        for token in tokens:
            if type(token) is dict:
                self.add_dict(token, 0)
            elif not self.add_collection(token, 0):
                raise InputError(f"the token is {token!r:.40}; give a dict of features or a list of strings")
            self.end_token()
        self.starts.add_offset(self.token_count)

    def add_rows(self, const int64_t[::1] indptr, const int64_t[::1] columns, const float[::1] values):
        """Add a sequence given as a CSR matrix, whose offsets the caller has checked."""
        cdef Py_ssize_t t
        for t in range(indptr.shape[0] - 1):
            if indptr[t] < indptr[t + 1]:
                self.add_columns(&columns[indptr[t]], &values[indptr[t]], indptr[t + 1] - indptr[t])
            self.end_token()
        self.starts.add_offset(self.token_count)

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
        if type(value) is not int and not isinstance(value, NUMBER_TYPES):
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
        cdef int64_t column
        cdef float value
        if depth > self.max_depth:
            raise LimitError(f"the features are nested more than {self.max_depth} deep; flatten them")
        if type(features) is dict:
            self.add_dict(features, depth)
        elif isinstance(features, (list, tuple)):
            self.add_items(features)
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
                self.add_columns(&column, &value, 1)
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

    cdef int add_items(self, items) except -1:
        """Add a list or tuple, in which a string is a name and a float is an entry of a vector."""
        cdef int64_t[ITEMS_PER_CHUNK] columns
        cdef float[ITEMS_PER_CHUNK] values
        cdef Py_ssize_t count = 0, position = self.add_leading_strings(items) if type(items) is list else 0
        cdef bint is_name
        for item in items[position:] if position else items:
            is_name = isinstance(item, (str, bytes))
            if is_name or count == ITEMS_PER_CHUNK:
                self.add_columns(columns, values, count)
                count = 0
            if is_name:
                self.add_attribute(copy_to(self.name, item), NO_VALUE, 1)
            elif type(item) is float or isinstance(item, (float, np.floating)):
                columns[count], values[count] = position, item
                count += 1
            else:
                raise InputError(f"a list of features holds {item!r:.40}; give strings, or floats for a vector")
            position += 1
        return self.add_columns(columns, values, count)

    cdef int add_columns(self, const int64_t *columns, const float *values, Py_ssize_t size) except -1:
        """Add the entries of a vector that are not 0, each named by its index."""
        cdef char[ITEMS_PER_CHUNK][PADDING + MAX_DIGITS] digits
        cdef Text[ITEMS_PER_CHUNK] names, texts
        cdef float[ITEMS_PER_CHUNK] numbers
        cdef Hashing[ITEMS_PER_CHUNK] states
        cdef Py_ssize_t k, count, entry = 0
        while entry < size:
            count = 0
            while entry < size and count < ITEMS_PER_CHUNK:
                names[count] = write_digits(columns[entry], &digits[count][0] + PADDING + MAX_DIGITS)
                texts[count], numbers[count] = NO_VALUE, values[entry]
                count, entry = count + (values[entry] != 0), entry + 1
            for k in range(count):
                states[k] = hash_name(Text(self.prefix.data, self.prefix.size), names[k], -1)
            self.add_keys(states, names, texts, numbers, count)
        return 0

    cdef int add_attribute(self, Text name, Text text, float value) except -1:
        """Add the attribute prefix + name + ":" + text, or just prefix + name if the text is NO_VALUE."""
        cdef Hashing state = hash_name(Text(self.prefix.data, self.prefix.size), name, text.size)
        return self.add_keys(&state, &name, &text, &value, 1)
