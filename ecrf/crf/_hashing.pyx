"""Hashes strings to the stable 64-bit keys that models and databases hold. `_kernels/hash.h` defines the hash."""

import numpy as np

from ecrf.errors import InputError

from cpython.exc cimport PyErr_Clear
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t


cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(PyObject *, Py_ssize_t *)
    object PyByteArray_FromStringAndSize(const char *, Py_ssize_t)
    char *PyByteArray_AsString(object)
    int PyByteArray_Resize(object, Py_ssize_t) except -1


cdef extern from "_kernels/hash.h" nogil:
    uint64_t hash_padded(const char *, size_t)
    void copy_text(char *, const char *, size_t)


cdef enum:
    PADDING = 8  # hash_padded reads this far past a text
    MAX_ON_STACK = 1024  # bytes; a longer text is padded in a new bytes object

cdef object KEY = np.dtype(np.uint64), INT64 = np.dtype(np.int64)


def encode_name(name):
    """Return the bytes that are hashed for a name: a str as UTF-8, lone surrogates included, or bytes as they are."""
    if not isinstance(name, (str, bytes)):
        raise InputError(f"the feature name {name!r:.40} is not a string; convert it with str()")
    return name.encode("utf-8", "surrogatepass") if isinstance(name, str) else bytes(name)


def hash_strings(strings):
    """Return the uint64 key of each string. A key is never 0, and is the same on every platform."""
    cdef Py_ssize_t count = 0, capacity = 64
    cdef object memory = PyByteArray_FromStringAndSize(NULL, capacity * sizeof(uint64_t))
    cdef uint64_t *keys = <uint64_t *>PyByteArray_AsString(memory)
    for name in strings:
        if count == capacity:
            capacity *= 2
            PyByteArray_Resize(memory, capacity * sizeof(uint64_t))
            keys = <uint64_t *>PyByteArray_AsString(memory)
        keys[count] = hash_name(name)
        count += 1
    return np.frombuffer(memory, KEY, count)


def to_column(values):
    """Convert a template's values to int64. Integers stay as they are, strings are hashed, and "" becomes 0."""
    cdef tuple items = tuple(values)
    cdef Py_ssize_t k
    cdef object memory = PyByteArray_FromStringAndSize(NULL, (len(items) + 1) * sizeof(int64_t))
    cdef int64_t *column = <int64_t *>PyByteArray_AsString(memory)
    for k in range(len(items)):
        value = items[k]
        if isinstance(value, str):
            column[k] = <int64_t>hash_name(value) if value else 0
        else:
            column[k] = value
    return np.frombuffer(memory, INT64, len(items))


cdef inline uint64_t hash_name(name) except 0:
    cdef char[MAX_ON_STACK + PADDING] text
    cdef Py_ssize_t size
    cdef bytes padded
    cdef const char *utf8 = PyUnicode_AsUTF8AndSize(<PyObject *>name, &size)
    if utf8 != NULL and size <= MAX_ON_STACK:
        copy_text(text, utf8, size)
        return hash_padded(text, size)
    PyErr_Clear()
    padded = encode_name(name) + bytes(PADDING)
    return hash_padded(padded, len(padded) - PADDING)
