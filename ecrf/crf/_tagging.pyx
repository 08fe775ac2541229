"""Labels the sequences that a `FeatureReader` holds, in one call and with no NumPy array.

Making the arrays of `Sequences` and of the scores would take about as long as labelling a sentence.
"""

from ecrf.limits import MAX_CELLS

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from libc.math cimport isfinite
from libc.stdint cimport int32_t, int64_t, uint64_t

from ecrf._core cimport Lattice, Transitions, check_signals_if_due, kernels
from ecrf.crf._buffers cimport FeatureBuffers
from ecrf.crf._weights cimport Scorer, WeightTable


cdef extern from "Python.h":
    PyObject *PyTuple_GetItem(object, Py_ssize_t) except NULL


cdef Py_ssize_t max_cells = MAX_CELLS


def tag_features(FeatureBuffers features not None, WeightTable table not None, Transitions transitions not None,
                 tuple labels not None):
    """Return each sequence's best labels, or None if one is too long or has a value or score that is not usable."""
    cdef const int64_t *starts = <int64_t *>features.starts.data
    cdef Py_ssize_t s, t, longest = 0, count = features.starts.size // <Py_ssize_t>sizeof(int64_t) - 1
    cdef Lattice lattice = transitions.lattice
    for s in range(count):
        longest = max(longest, starts[s + 1] - starts[s])
    if longest * lattice.labels > max_cells:
        return None
    cdef const float *values = features.complete_values()
    for t in range(features.key_count if values else 0):
        if not isfinite(values[t]):
            return None
    cdef Scorer scorer = Scorer.create(
        table, <int64_t *>features.indptr.data, starts[count], <uint64_t *>features.keys.data, values
    )
    cdef char *memory = <char *>PyMem_Malloc(
        64 + longest * lattice.width * sizeof(float) + starts[count] * sizeof(int32_t)
    )
    if memory == NULL:
        raise MemoryError
    lattice.capacity, lattice.scores = longest, <float *>(memory + (-<size_t>memory & 63))
    cdef int32_t *path = <int32_t *>(lattice.scores + longest * lattice.width)
    try:
        if not fill_path(scorer, &lattice, starts, count, path):
            return None
        return [
            [<object>PyTuple_GetItem(labels, path[t]) for t in range(starts[s], starts[s + 1])] for s in range(count)
        ]
    finally:
        PyMem_Free(memory)


cdef bint fill_path(Scorer scorer, Lattice *lattice, const int64_t *starts, Py_ssize_t count, int32_t *path) except -1:
    """Score and decode each of `count` sequences in turn. Return False if a score is not usable."""
    cdef Py_ssize_t s, tokens
    cdef double work_done = 0
    with nogil:
        for s in range(count):
            tokens = starts[s + 1] - starts[s]
            if tokens == 0:
                continue
            scorer.fill(starts[s], starts[s + 1], lattice.scores)
            if not kernels().shift_scores(lattice, tokens):
                return False
            kernels().viterbi(lattice, tokens, path + starts[s])
            check_signals_if_due(&work_done, lattice, tokens)
    return True
