"""Evaluates the network of model.py, which gives the formula."""

from cpython.bytes cimport PyBytes_AsString
from cpython.dict cimport PyDict_GetItem, PyDict_Next
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport tanh


def evaluate(dict evidence not None, dict rows not None, bytes packed_weights not None,
             bytes packed_output not None, double strict):
    """Return the log-odds of evidence. `rows` maps each field to its findings' rows in `weights`.

    weights[1 + findings][2 + hidden units] is flat, and starts with the bias. Rows are added in their own order, so
    that the order of the evidence has no effect on rounding. The doubles come as bytes, since a memoryview takes longer
    to set up than all the rest.
    """
    cdef const double *weights = <const double *>PyBytes_AsString(packed_weights)
    cdef const double *output = <const double *>PyBytes_AsString(packed_output)
    cdef Py_ssize_t row, k, width = len(packed_output) // sizeof(double) + 2
    cdef Py_ssize_t height = len(packed_weights) // sizeof(double) // width
    cdef double *inputs = <double *>PyMem_Calloc(height + width, sizeof(double))
    cdef double *sums
    cdef double odds
    if inputs == NULL:
        raise MemoryError
    try:
        inputs[0], sums = 1, inputs + height
        add_findings(evidence, rows, inputs, height)
        for row in range(height):
            if inputs[row] != 0:
                for k in range(width):
                    sums[k] += inputs[row] * weights[row * width + k]
        odds = sums[0] + strict * sums[width - 1]
        for k in range(width - 2):
            odds += output[k] * tanh(sums[1 + k])
        return odds
    finally:
        PyMem_Free(inputs)


cdef int add_findings(dict evidence, dict rows, double *inputs, Py_ssize_t height) except -1:
    """Add each finding's value to the input of its row. Under the limited API, `items` would be a call by name."""
    cdef Py_ssize_t row, place, field_place = 0
    cdef PyObject *key
    cdef PyObject *value
    cdef PyObject *found
    cdef dict findings, known
    while PyDict_Next(evidence, &field_place, &key, &value):
        found = PyDict_GetItem(rows, <object>key)
        if found == NULL:
            continue
        findings, known, place = <object>value, <object>found, 0
        while PyDict_Next(findings, &place, &key, &value):
            found = PyDict_GetItem(known, <object>key)
            row = <object>found if found else 0
            if 0 < row < height:
                inputs[row] += <double><object>value
    return 0
