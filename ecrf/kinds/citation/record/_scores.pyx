# cython: binding=False, always_allow_keywords=False
"""The compiled sums of a linear model with a few classes and small whole numbers as weights.

Features are found by their 64-bit hashes, so the plain words of a text are weighed without making a string.
"""

cimport cython
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.dict cimport PyDict_Clear, PyDict_GetItemWithError, PyDict_Size
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_Check
from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t
from libc.stdlib cimport strtol
from libc.string cimport memcpy, memset, strcspn

from ecrf.text._characters cimport (
    PyUnicode_GetLength,
    PyUnicode_Substring,
    copy_codes,
    is_ascii_letter,
    is_common_letter,
    is_digit,
)
from ecrf.text._hashed cimport Index, hash_bytes, hash_text

cdef enum:
    MAX_CLASSES = 32
    MAX_REMEMBERED = 1 << 14  # items of one slot
    MAX_PLAIN_LENGTH = 30  # of a word

cdef struct Row:
    int16_t of[MAX_CLASSES]

cdef struct Scores:
    int32_t of[MAX_CLASSES]


@cython.final
cdef class Slot:
    """The weights of one sort of value, such as a title. The items of a text are its first `max_words` words.

    `rows[feature]` is a text such as "book -4 thesis 31", whose names are among `classes`. `describe(item)` lists an
    item's features, and is called only at first sight. It is not called for a plain word, which is ASCII letters in
    lower or title case with any punctuation around them. Its features are its letters in lower case and, if they are
    more than `start` and that is not 0, the first `start` of them before a hyphen and the last `end` after one.
    """

    cdef object describe
    cdef Index features
    cdef Row *rows  # [n_features]
    cdef Py_ssize_t max_words, start, end
    cdef dict packed_items  # The values are the bytes of `Scores`.

    def __cinit__(self, describe, dict rows not None, list classes not None, max_words=0, start=0, end=0):
        if len(classes) > MAX_CLASSES:
            raise ValueError("the model has too many classes")
        self.describe, self.features, self.packed_items = describe, Index(list(rows)), {}
        self.max_words, self.start, self.end = max_words, max(start, 0), max(end, 0)
        self.rows = <Row *>PyMem_Calloc(len(rows) + 1, sizeof(Row))
        if self.rows == NULL:
            raise MemoryError
        cdef Index columns = Index(classes)
        cdef Py_ssize_t place
        for place, text in enumerate(rows.values()):
            parse_row(text, columns, self.rows + place)

    def __dealloc__(self):
        PyMem_Free(self.rows)

    cdef inline void add_feature(self, Scores *total, uint64_t key) noexcept:
        cdef int32_t column, place = self.features.find(key)
        if place >= 0:
            for column in range(MAX_CLASSES):
                total.of[column] += self.rows[place].of[column]

    cdef int add_item(self, Scores *total, item) except -1:
        cdef PyObject *known = PyDict_GetItemWithError(self.packed_items, item)
        cdef Scores scores
        cdef int column
        if known:
            memcpy(&scores, PyBytes_AsString(<object>known), sizeof(scores))
        else:
            memset(&scores, 0, sizeof(scores))
            for feature in self.describe(item):
                self.add_feature(&scores, hash_text(feature))
            if PyDict_Size(self.packed_items) >= MAX_REMEMBERED:
                PyDict_Clear(self.packed_items)
            self.packed_items[item] = PyBytes_FromStringAndSize(<char *>&scores, sizeof(scores))
        for column in range(MAX_CLASSES):
            total.of[column] += scores.of[column]
        return 0

    cdef int add_text(self, Scores *total, text) except -1:
        cdef Py_ssize_t start = 0, end, n_words = 0, size = PyUnicode_GetLength(text)
        cdef uint32_t *codes = copy_codes(text)
        try:
            while start < size and n_words < self.max_words:
                end = start
                while end < size and not is_space(codes[end]):
                    end += 1
                if start < end and not self.add_plain_word(total, codes + start, end - start):
                    self.add_item(total, PyUnicode_Substring(text, start, end))
                n_words, start = n_words + (start < end), end + 1
        finally:
            PyMem_Free(codes)
        return 0

    cdef bint add_plain_word(self, Scores *total, const uint32_t *codes, Py_ssize_t size) noexcept:
        """Add a word's scores if it is plain, and return whether it was."""
        cdef char word[MAX_PLAIN_LENGTH + 2]  # The letters start at 1, which leaves room for a hyphen on each side.
        cdef Py_ssize_t at, count = 0
        cdef char kept
        if size > MAX_PLAIN_LENGTH:
            return False
        for at in range(size):
            if is_ascii_letter(codes[at]) and (count == 0 or (codes[at] >= c'a' and is_ascii_letter(codes[at - 1]))):
                count += 1
                word[count] = <char>(codes[at] | 0x20)
            elif codes[at] >= 0x80 or is_ascii_letter(codes[at]) or is_digit(codes[at]):
                return False
        if count == 0:
            return False
        self.add_feature(total, hash_bytes(word + 1, count))
        if 0 < self.start < count:
            kept, word[self.start + 1] = word[self.start + 1], c'-'
            self.add_feature(total, hash_bytes(word + 1, self.start + 1))
            at = max(count - self.end, 0)
            word[self.start + 1], word[at] = kept, c'-'
            self.add_feature(total, hash_bytes(word + at, count + 1 - at))
        return True


cdef int parse_row(text, Index columns, Row *row) except -1:
    cdef Py_ssize_t size
    cdef char *at = <char *>PyUnicode_AsUTF8AndSize(text, &size)
    cdef int32_t column
    while at[0]:
        size = <Py_ssize_t>strcspn(at, b" ")
        column = columns.find(hash_bytes(at, size))
        if column < 0 or not at[size]:
            raise ValueError(f"{text!r} is no row of the classes' weights")
        row.of[column] = <int16_t>strtol(at + size + 1, &at, 10)
        at += at[0] == c' '
    return 0


cdef inline bint is_space(uint32_t code) except -1:
    return code == c' ' or (not c' ' < code < 0x7F and not is_common_letter(code) and chr(<object>code).isspace())


def find_best_class(slots, values, int n_classes):
    """Return the index of the first class with the highest sum.

    `values` has pairs of a slot's key, and a text or one item of another type.
    """
    cdef Scores total
    cdef int column, best = 0
    memset(&total, 0, sizeof(total))
    for key, value in values:
        if PyUnicode_Check(value):
            (<Slot?>slots[key]).add_text(&total, value)
        else:
            (<Slot?>slots[key]).add_item(&total, value)
    for column in range(min(n_classes, <int>MAX_CLASSES)):
        if total.of[column] > total.of[best]:
            best = column
    return best
