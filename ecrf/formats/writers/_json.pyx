"""Encodes JSON as `json.dumps(value, ensure_ascii=False)` does, several times as fast for small records.

U+0085, U+2028 and U+2029 are escaped too: JSON allows them in a string, but many readers end a line at them.
`encode_compact` and `encode_canonical` write the form that is stored and hashed: ASCII, without spaces.
"""

import json

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_Clear
from cpython.list cimport PyList_GetItem, PyList_Size
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_XDECREF, Py_XINCREF, PyObject
from cpython.tuple cimport PyTuple_GetItem, PyTuple_Size
from cpython.unicode cimport PyUnicode_Compare, PyUnicode_DecodeUTF8
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, strlen


cdef extern from "Python.h":
    const char *try_utf8 "PyUnicode_AsUTF8AndSize"(object, Py_ssize_t *)  # NULL for an error, which the caller clears

cdef enum:
    MAX_DEPTH = 32  # Deeper values are left to `json`, which guards the stack.
    MAX_MEMBERS = 48  # Larger dicts are left to it too, since keys are sorted by insertion.
    FIRST_CAPACITY = 4096  # bytes
    LONGEST_ESCAPE = 6  # bytes, as in \u001f

cdef struct Member:  # of a dict
    PyObject *key
    PyObject *value

cdef const char *HEX = b"0123456789abcdef"
cdef char NEEDS_CARE[256]  # the bytes that may start a character that is escaped
for byte in *range(0x20), *b'"\\\xc2\xe2':
    NEEDS_CARE[byte] = True


@cython.final
cdef class Buffer:
    """JSON that is being written, as UTF-8."""

    cdef char *data
    cdef Py_ssize_t size, capacity

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef char *reserve(self, Py_ssize_t count) except NULL:
        """Make room for `count` more bytes, and return where they start."""
        cdef char *grown
        if self.size + count >= self.capacity:
            grown = <char *>PyMem_Realloc(self.data, 2 * self.size + count + FIRST_CAPACITY)
            if grown == NULL:
                raise MemoryError
            self.data, self.capacity = grown, 2 * self.size + count + FIRST_CAPACITY
        return self.data + self.size

    cdef inline int put(self, const char *text) except -1:
        cdef Py_ssize_t count = strlen(text)
        memcpy(self.reserve(count), text, count)
        self.size += count
        return 0

    cdef int put_digits(self, long number, int count) except -1:
        """Write the last `count` digits of a number that is not negative."""
        cdef char *out = self.reserve(count)
        self.size += count
        while count:
            count -= 1
            out[count], number = HEX[number % 10], number // 10
        return 0

    cdef int put_text(self, text, bint is_string) except -1:
        """Write the inside of a string, or else text that is JSON already, in which only line breaks are escaped."""
        cdef Py_ssize_t count, i = 0
        cdef const unsigned char *given = <const unsigned char *>try_utf8(text, &count)
        if given == NULL:  # half a surrogate pair
            PyErr_Clear()
            encoded = text.encode("utf-8", "surrogatepass")
            given, count = <bytes>encoded, len(encoded)
        cdef char *out = self.reserve(LONGEST_ESCAPE * count)
        cdef unsigned char byte
        while i < count:  # The bytes end with a zero, so looking ahead is safe.
            if i + 8 <= count and copy_plain_word(given + i, out):
                out, i = out + 8, i + 8
                continue
            byte = given[i]
            if not NEEDS_CARE[byte]:
                out[0] = byte
                out += 1
            elif is_string and (byte < 0x20 or byte == c'"' or byte == c'\\'):
                out = escape(out, byte)
            elif byte == 0xC2 and given[i + 1] == 0x85:
                out, i = escape(out, 0x85), i + 1
            elif byte == 0xE2 and given[i + 1] == 0x80 and given[i + 2] in (0xA8, 0xA9):
                out, i = escape(out, 0x2028 + (given[i + 2] & 1)), i + 2
            else:
                out[0] = byte
                out += 1
            i += 1
        self.size = out - self.data
        return 0

    cdef int put_int(self, value) except -1:
        cdef int overflow
        cdef long number = PyLong_AsLongAndOverflow(value, &overflow)  # -1 if it is too large
        if not 0 <= number < 10000:
            return self.put_text(str(value), False)
        return self.put_digits(number, 1 + (number > 9) + (number > 99) + (number > 999))

    cdef int put_float(self, value) except -1:
        """Write a float. A probability with four decimals is spared the search for its shortest digits."""
        cdef double number = value
        cdef long scaled = <long>(number * 10000 + 0.5) if 0 < number < 1 else 0
        cdef int count = 4
        if number == 1:
            return self.put(b"1.0")
        if not scaled or scaled / 10000.0 != number:
            return self.put_other(value)
        while scaled % 10 == 0:
            scaled, count = scaled // 10, count - 1
        self.put(b"0.")
        return self.put_digits(scaled, count)

    cdef int put_other(self, value) except -1:
        return self.put_text(json.dumps(value, ensure_ascii=False), False)

    cdef int put_value(self, value, int depth) except -1:
        cdef Py_ssize_t start = self.size
        if type(value) is str:
            self.put(b'"')
            self.put_text(value, True)
            return self.put(b'"')
        if type(value) is int:
            return self.put_int(value)
        if type(value) is float:
            return self.put_float(value)
        if type(value) is dict and depth < MAX_DEPTH:
            self.put(b"{")
            for key, item in (<dict>value).items():
                if type(key) is not str:
                    self.size = start
                    return self.put_other(value)
                self.put(b', "' if self.size > start + 1 else b'"')
                self.put_text(key, True)
                self.put(b'": ')
                self.put_value(item, depth + 1)
            return self.put(b"}")
        if (type(value) is list or type(value) is tuple) and depth < MAX_DEPTH:
            self.put(b"[")
            for item in value:
                self.put(b", " if self.size > start + 1 else b"")
                self.put_value(item, depth + 1)
            return self.put(b"]")
        return self.put(b"null") if value is None else self.put_other(value)

    cdef int put_ascii_string(self, text) except -1:
        """Write a string in quotes, with escapes for all that is not printable ASCII."""
        cdef Py_ssize_t count, i = 0
        cdef const unsigned char *given = <const unsigned char *>try_utf8(text, &count)
        if given == NULL:  # half a surrogate pair
            PyErr_Clear()
            return self.put_text(json.dumps(text), False)
        cdef char *out = self.reserve(LONGEST_ESCAPE * count + 2)
        cdef int code
        out[0] = c'"'
        out += 1
        while i < count:
            if i + 8 <= count and copy_plain_word(given + i, out):
                out, i = out + 8, i + 8
                continue
            code, i = given[i], i + 1
            if 0x20 <= code < 0x7F and code != c'"' and code != c'\\':
                out[0] = code
                out += 1
                continue
            code &= 0x07 if code >= 0xF0 else 0x0F if code >= 0xE0 else 0x1F if code >= 0xC0 else 0x7F
            while given[i] & 0xC0 == 0x80:  # the further bytes of one character
                code, i = code << 6 | given[i] & 0x3F, i + 1
            if code > 0xFFFF:
                out, code = escape(out, 0xD800 | (code - 0x10000) >> 10), 0xDC00 | code & 0x3FF
            out = escape(out, code)
        out[0] = c'"'
        self.size = out + 1 - self.data
        return 0

    cdef int put_compact(self, value, bint sorts_keys, int depth) except -1:
        cdef Py_ssize_t at
        if isinstance(value, str):
            return self.put_ascii_string(value)
        if type(value) is int:
            return self.put_int(value)
        if type(value) is dict and depth < MAX_DEPTH and self.put_members(value, sorts_keys, depth + 1):
            return 0
        if type(value) is list and depth < MAX_DEPTH:  # Indexing spares an iterator.
            self.put(b"[")
            for at in range(PyList_Size(value)):
                self.put(b"," if at else b"")
                item = <object>PyList_GetItem(value, at)  # The variable keeps it alive if the list is changed.
                self.put_compact(item, sorts_keys, depth + 1)
            return self.put(b"]")
        if isinstance(value, tuple) and depth < MAX_DEPTH:
            self.put(b"[")
            for at in range(PyTuple_Size(value)):
                self.put(b"," if at else b"")
                self.put_compact(<object>PyTuple_GetItem(value, at), sorts_keys, depth + 1)
            return self.put(b"]")
        if type(value) is float:
            return self.put_float(value)
        if value is None or type(value) is bool:
            return self.put(b"null" if value is None else b"true" if value else b"false")
        return self.put_text(json.dumps(value, separators=(",", ":"), sort_keys=sorts_keys), False)

    cdef bint put_members(self, mapping, bint sorts_keys, int depth) except -1:
        """Write a dict compactly, and return True. If it is large or a key is no string, write nothing."""
        cdef Member members[MAX_MEMBERS]
        cdef Member member
        cdef Py_ssize_t at, place = 0, count = 0
        while PyDict_Next(mapping, &place, &member.key, &member.value):
            if count == MAX_MEMBERS or type(<object>member.key) is not str:
                return False
            at = count
            while sorts_keys and at and PyUnicode_Compare(<object>members[at - 1].key, <object>member.key) > 0:
                members[at], at = members[at - 1], at - 1
            members[at], count = member, count + 1
        for at in range(count):  # While `json` writes a value, another thread may change the dict.
            Py_XINCREF(members[at].key)
            Py_XINCREF(members[at].value)
        try:
            self.put(b"{")
            for at in range(count):
                self.put(b"," if at else b"")
                self.put_ascii_string(<object>members[at].key)
                self.put(b":")
                self.put_compact(<object>members[at].value, sorts_keys, depth)
        finally:
            for at in range(count):
                Py_XDECREF(members[at].key)
                Py_XDECREF(members[at].value)
        self.put(b"}")
        return True

    cdef str finish(self):
        return PyUnicode_DecodeUTF8(self.data, self.size, b"surrogatepass")


cdef inline bint copy_plain_word(const unsigned char *given, char *out) noexcept:
    """Copy eight bytes, and return whether all are printable ASCII that needs no escape."""
    cdef uint64_t word, ones = <uint64_t>-1 // 255
    memcpy(&word, given, 8)
    memcpy(out, &word, 8)
    # A term has the top bit of some byte set if one is beyond "~", before the space, a quote or a backslash.
    cdef uint64_t tops = word | (word + ones) | (word - ones * 0x20)
    tops |= ((word ^ ones * 0x22) - ones) | ((word ^ ones * 0x5C) - ones)
    return (tops & ones * 0x80) == 0


cdef char *escape(char *out, int code) noexcept:
    """Write the escape of a character, and return where it ends."""
    cdef int k
    out[0] = c'\\'
    if code == c'"' or code == c'\\':
        out[1] = code
    elif 8 <= code <= 13 and code != 11:
        out[1] = (<const char *>b"btn fr")[code - 8]
    else:
        out[1] = c'u'
        for k in range(4):
            out[2 + k] = HEX[(code >> (12 - 4 * k)) & 15]
        return out + LONGEST_ESCAPE
    return out + 2


def encode(value):
    """Return a value as JSON on one line."""
    cdef Buffer buffer = Buffer.__new__(Buffer)
    buffer.put_value(value, 0)
    return buffer.finish()


def encode_compact(value):
    """Return what `json.dumps(value, separators=(",", ":"))` does."""
    cdef Buffer buffer = Buffer.__new__(Buffer)
    buffer.put_compact(value, False, 0)
    return buffer.finish()


def encode_canonical(value):
    """Return what `encode_compact` does, but with sorted keys, so that equal values give one text."""
    cdef Buffer buffer = Buffer.__new__(Buffer)
    buffer.put_compact(value, True, 0)
    return buffer.finish()


def encode_result(result, str more not None):
    """Return a result's line: its fixed keys, and then `more`, which is empty or JSON members that follow a comma."""
    cdef Buffer buffer = Buffer.__new__(Buffer)
    buffer.put(b'{"source": ')
    buffer.put_value(result.source, 0)
    buffer.put(b', "text": ')
    buffer.put_value(result.text, 0)
    buffer.put(b', "spans": [')
    cdef Py_ssize_t start = buffer.size
    for span in result.spans:
        if not isinstance(span, tuple):
            span = tuple(span)
        buffer.put(b', {"label": ' if buffer.size > start else b'{"label": ')
        buffer.put_value(<object>PyTuple_GetItem(span, 0), 0)
        buffer.put(b', "start": ')
        buffer.put_value(<object>PyTuple_GetItem(span, 1), 0)
        buffer.put(b', "end": ')
        buffer.put_value(<object>PyTuple_GetItem(span, 2), 0)
        buffer.put(b', "confidence": ')
        buffer.put_value(<object>PyTuple_GetItem(span, 3), 0)
        buffer.put(b"}")
    buffer.put(b'], "record": ')
    buffer.put_value(result.record, 0)
    buffer.put(b', "confidence": ')
    buffer.put_value(result.confidence, 0)
    buffer.put_text(more, False)
    buffer.put(b"}\n")
    return buffer.finish()
