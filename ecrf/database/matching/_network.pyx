"""Evaluates the network of model.py, which gives the formula."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport tanh


def evaluate(dict evidence not None, dict rows not None, const double[::1] weights, const double[::1] output,
             double strict):
    """Return the log-odds of evidence. `rows` maps each field to its findings' rows in `weights`.

    weights[1 + findings][2 + hidden units] is flat, and starts with the bias. Rows are added in their own order, so
    that the order of the evidence has no effect on rounding.
    """
    cdef Py_ssize_t row, k, width = output.shape[0] + 2, height = weights.shape[0] // width
    cdef double *inputs = <double *>PyMem_Calloc(height + width, sizeof(double))
    cdef double *sums
    cdef double odds
    cdef dict findings, known
    if inputs == NULL:
        raise MemoryError
    try:
        inputs[0], sums = 1, inputs + height
        for field, findings in evidence.items():
            if (known := rows.get(field)) is not None:
                for finding, value in findings.items():
                    row = known.get(finding, 0)
                    if 0 < row < height:
                        inputs[row] += <double>value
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
