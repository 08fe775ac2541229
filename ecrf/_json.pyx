"""JSON for the few sorts of value that results are made of. The standard encoder makes a string of every piece."""

cimport cython
from cpython.exc cimport PyErr_Clear
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy


cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(object, Py_ssize_t *)
    PyObject *PyTuple_GetItem(object, Py_ssize_t) except NULL
    int PyBytes_AsStringAndSize(PyObject *, char **, Py_ssize_t *) except -1
    void *Py_TYPE(object)
    object PyUnicode_DecodeUTF8(const char *, Py_ssize_t, const char *)
    long long PyLong_AsLongLongAndOverflow(object, int *) except? -1

cdef enum:
    DEEPEST = 20
    STEPS = 10000  # a confidence has four decimals


@cython.final
cdef class Encoder:
    """It gives what `plain` gives, which must be `json.dumps` with `ensure_ascii=False`, and leaves to it whatever is
    unusual. But a named tuple of the class `named` is written as an object. Only one thread at a time may use it.
    """

    cdef char *data
    cdef Py_ssize_t size, room
    cdef object plain, named
    cdef tuple names  # the text before each field of `named`, in UTF-8

    def __cinit__(self, plain, named):
        self.plain, self.named = plain, named
        self.names = tuple([f"{', ' * (at > 0)}{plain(name)}: ".encode() for at, name in enumerate(named._fields)])

    def __dealloc__(self):
        PyMem_Free(self.data)

    def encode(self, value):
        self.size = 0
        self.add(value, 0)
        return PyUnicode_DecodeUTF8(self.data, self.size, "surrogatepass")

    cdef int add(self, value, int depth) except -1:
        cdef Py_ssize_t start = self.size
        cdef void *sort = Py_TYPE(value)
        if sort == <void *>str:
            if self.add_string(value):
                return 0
        elif sort == <void *>int:
            if self.add_integer(value):
                return 0
        elif sort == <void *>float:
            if self.add_fraction(value):
                return 0
        elif depth < DEEPEST:
            if sort == <void *>self.named:
                return self.add_named(value, depth + 1)
            if sort == <void *>list or sort == <void *>tuple:
                return self.add_array(value, depth + 1)
            if sort == <void *>dict and self.add_object(value, depth + 1):
                return 0
        self.size = start
        return self.add_encoded(self.plain(value))

    cdef inline int put(self, const char *text, Py_ssize_t size) except -1:
        cdef char *grown
        if self.size + size >= self.room:
            grown = <char *>PyMem_Realloc(self.data, 2 * (self.size + size) + 1)
            if grown == NULL:
                raise MemoryError
            self.data, self.room = grown, 2 * (self.size + size) + 1
        memcpy(self.data + self.size, text, size)
        self.size += size
        return 0

    cdef int add_encoded(self, text) except -1:
        cdef bytes utf8 = text.encode("utf-8", "surrogatepass")
        return self.put(utf8, len(utf8))

    cdef int add_array(self, items, int depth) except -1:
        cdef Py_ssize_t count = 0
        self.put("[", 1)
        for item in items:
            if count:
                self.put(", ", 2)
            self.add(item, depth)
            count += 1
        return self.put("]", 1)

    cdef int add_named(self, value, int depth) except -1:
        cdef Py_ssize_t at, size = 0
        cdef char *name = NULL
        self.put("{", 1)
        for at in range(len(self.names)):
            PyBytes_AsStringAndSize(PyTuple_GetItem(self.names, at), &name, &size)
            self.put(name, size)
            self.add(<object>PyTuple_GetItem(value, at), depth)
        return self.put("}", 1)

    # Each of the rest returns False for a value that is unusual.

    cdef bint add_object(self, dict entries, int depth) except -1:
        cdef Py_ssize_t count = 0
        self.put("{", 1)
        for key, value in entries.items():
            if Py_TYPE(key) != <void *>str:
                return False
            if count:
                self.put(", ", 2)
            self.add(key, depth)
            self.put(": ", 2)
            self.add(value, depth)
            count += 1
        self.put("}", 1)
        return True

    cdef bint add_string(self, text) except -1:
        cdef Py_ssize_t at, size = 0
        cdef const char *utf8 = PyUnicode_AsUTF8AndSize(text, &size)
        cdef uint8_t byte, escaped = 0
        if utf8 == NULL:  # half a surrogate pair
            PyErr_Clear()
            return False
        for at in range(size):
            byte = <uint8_t>utf8[at]
            escaped |= (byte < 32) | (byte == 34) | (byte == 92)  # a control character, quote or backslash
        if escaped:
            return False
        self.put('"', 1)
        self.put(utf8, size)
        self.put('"', 1)
        return True

    cdef bint add_integer(self, number) except -1:
        cdef int overflow = 0
        cdef long long value = PyLong_AsLongLongAndOverflow(number, &overflow)
        if value < 0 or overflow:
            return False
        self.put_digits(value, 1)
        return True

    cdef bint add_fraction(self, double value) except -1:
        if not 0 < value <= 1:
            return False
        cdef int64_t steps = <int64_t>(value * STEPS + 0.5), decimals = steps % STEPS
        cdef int places = 4
        if steps / <double>STEPS != value:
            return False
        while places > 1 and decimals % 10 == 0:
            decimals, places = decimals // 10, places - 1
        self.put_digits(steps // STEPS, 1)
        self.put(".", 1)
        self.put_digits(decimals, places)
        return True

    cdef int put_digits(self, int64_t value, int least) except -1:
        cdef char digits[20]
        cdef int count = 0
        while value or count < least:
            count += 1
            digits[20 - count], value = 48 + value % 10, value // 10
        return self.put(digits + 20 - count, count)
