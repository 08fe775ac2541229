"""Reaches the values of the small arrays of a batch.

A lone block has a few dozen elements and hundreds of such arrays. A typed memoryview takes longer to set up than a loop
over one of them takes to run, so they are reached through bare pointers.
"""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t


cdef inline void *address(array) except? NULL:
    """Return where a contiguous NumPy array's values lie. The caller keeps the array alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void *start = view.buf
    PyBuffer_Release(&view)
    return start


cdef inline int64_t *ints(array) except? NULL:
    return <int64_t *>address(array)
