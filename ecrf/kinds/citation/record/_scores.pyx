# cython: binding=False, always_allow_keywords=False
"""The compiled sums of a linear model with a few classes and whole numbers as weights."""

cimport cython
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.dict cimport PyDict_Clear, PyDict_GetItemWithError, PyDict_Size
from cpython.object cimport PyObject
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

cdef enum:
    MAX_CLASSES = 32
    MAX_REMEMBERED = 1 << 14  # items of one slot

cdef struct Scores:
    int32_t of[MAX_CLASSES]


@cython.final
cdef class Slot:
    """The weights of one sort of item, such as the words of a title. An item's scores are summed at first sight.

    `describe(item)` lists an item's features. `rows[feature]` is a text such as "book -4 thesis 31", and
    `columns[name]` is the index of a class.
    """

    cdef object describe
    cdef dict rows, columns
    cdef dict packed_rows, packed_items  # The values are the bytes of `Scores`, or None if no feature has a row.

    def __cinit__(self, describe, dict rows not None, dict columns not None):
        if not all([0 <= column < MAX_CLASSES for column in columns.values()]):
            raise ValueError("the model has too many classes")
        self.describe, self.rows, self.columns = describe, rows, dict(columns)
        self.packed_rows, self.packed_items = {}, {}

    cdef find_item(self, item):
        cdef PyObject *known = PyDict_GetItemWithError(self.packed_items, item)
        if known:
            return <object>known
        packed = None
        for feature in self.describe(item):
            if PyDict_GetItemWithError(self.rows, feature):
                packed = self.find_row(feature) if packed is None else add_packed(packed, self.find_row(feature))
        if PyDict_Size(self.packed_items) >= MAX_REMEMBERED:
            PyDict_Clear(self.packed_items)
        self.packed_items[item] = packed
        return packed

    cdef find_row(self, feature):
        cdef PyObject *known = PyDict_GetItemWithError(self.packed_rows, feature)
        if known:
            return <object>known
        cdef Scores row
        memset(&row, 0, sizeof(row))
        cells = iter(self.rows[feature].split())
        for name in cells:
            row.of[<int>self.columns[name]] = int(next(cells))
        packed = self.packed_rows[feature] = PyBytes_FromStringAndSize(<char *>&row, sizeof(row))
        return packed


cdef int add(Scores *total, packed) except -1:
    cdef Scores scores
    cdef int column
    memcpy(&scores, PyBytes_AsString(packed), sizeof(scores))
    for column in range(MAX_CLASSES):
        total.of[column] += scores.of[column]
    return 0


cdef add_packed(first, second):
    cdef Scores total
    memcpy(&total, PyBytes_AsString(first), sizeof(total))
    add(&total, second)
    return PyBytes_FromStringAndSize(<char *>&total, sizeof(total))


def find_best_class(slots, items_by_slot, int n_classes):
    """Return the index of the first class with the highest sum. `items_by_slot` has pairs of a slot's key and items."""
    cdef Scores total
    cdef Slot slot
    cdef int column, best = 0
    memset(&total, 0, sizeof(total))
    for key, items in items_by_slot:
        slot = <Slot?>slots[key]
        for item in items:
            packed = slot.find_item(item)
            if packed is not None:
                add(&total, packed)
    for column in range(min(n_classes, <int>MAX_CLASSES)):
        if total.of[column] > total.of[best]:
            best = column
    return best
