"""Inference on a linear chain: Viterbi, marginals and span probabilities, over batches of sequences.

The recurrences in float32 are in `_kernels/lattice.h`. This module chooses the kernels for the processor, owns their
buffers, and redoes a sequence in float64 logarithms when float32 is not enough. `ecrf.crf.chain` is its Python face.

A batch has N tokens in S sequences, over L labels. `scores` is [N, L] with contiguous rows, and sequence s is its rows
starts[s]:starts[s + 1]. Callers check shapes and offsets. A batch function returns False if some token's scores are
unusable, that is, if they include NaN or +inf or are all -inf. In formulas, s[t, j] is a score and A[i, j] a
transition.
"""

import os
from functools import lru_cache

import numpy as np

from ecrf.errors import InputError
from ecrf.limits import MAX_CELLS

from cpython.dict cimport PyDict_Copy
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset


cdef extern from "Python.h":
    PyObject *PyTuple_GetItem(object, Py_ssize_t) except NULL
    int PyDict_SetItem(object, PyObject *, object) except -1


# This decides when float32 is enough. If the transition weights span a range R, a scaled backward value is at most
# exp(R), and float32 flushes anything below exp(-87) to zero. So while each normaliser exceeds exp(R - SAFE_RANGE), the
# paths lost at a token have under exp(68 - 87) = exp(-19) of the total probability.
cdef double SAFE_RANGE = 68

cdef Py_ssize_t HUGE_PAGE = 2 << 20  # bytes

cdef const Kernels *active_kernels = NULL


cdef const Kernels *kernels() noexcept nogil:
    return active_kernels


def available_kernels():
    """Return the names of the kernel sets that this processor can run, fastest first."""
    return ["portable", "plain"] if ecrf_avx2_kernels() == NULL else ["avx2", "portable", "plain"]


def kernels_in_use():
    """Return the name of the active kernel set."""
    return active_kernels.name.decode()


def use_kernels(name):
    """Switch the whole process to the named kernel set."""
    global active_kernels
    if name not in available_kernels():
        raise InputError(
            f"ECRF_KERNELS is {name!r}, which this processor cannot run; "
            f"unset it or choose from {', '.join(available_kernels())}"
        )
    if name == "avx2":
        active_kernels = ecrf_avx2_kernels()
    else:
        active_kernels = ecrf_portable_kernels() if name == "portable" else ecrf_plain_kernels()


use_kernels(os.environ.get("ECRF_KERNELS", "").strip().lower() or available_kernels()[0])


cpdef Py_ssize_t row_width(Py_ssize_t labels):
    """Round a number of labels up to the width of a padded row."""
    return (labels + ROW_STEP - 1) // ROW_STEP * ROW_STEP


def new_rows(Py_ssize_t count, Py_ssize_t labels):
    """Allocate a float32 [count, row_width(labels)] array of zeros that starts on a cache line.

    A large one lies on whole huge pages, which NumPy asks the system for. They speed up reads in random order.
    """
    cdef Py_ssize_t width = row_width(labels)
    cdef size_t unit = HUGE_PAGE if count * width >= HUGE_PAGE // 4 else 64  # bytes
    memory = np.zeros(count * width + 2 * unit // sizeof(float), np.float32)
    cdef float[::1] view = memory
    cdef Py_ssize_t skip = (-<size_t>&view[0] & (unit - 1)) // sizeof(float)
    return memory[skip:skip + count * width].reshape(count, width)


cpdef int64_t largest_gap(const int64_t[::1] offsets, int64_t total):
    """Return the largest gap between consecutive offsets, or -1 unless they rise from 0 to `total`."""
    cdef Py_ssize_t i, size = offsets.shape[0]
    cdef int64_t longest = 0
    if size == 0 or offsets[0] != 0 or offsets[size - 1] != total:
        return -1
    for i in range(1, size):
        if offsets[i] < offsets[i - 1]:
            return -1
        longest = max(longest, offsets[i] - offsets[i - 1])
    return longest


cdef class Transitions:
    """An [L, L] matrix of transition weights, in the forms that `Lattice` lists. Threads may share it.

    `split_matrix` is that of `ecrf.crf.sparse_transitions`. It is worth its time only for weights that last.
    """

    def __init__(self, weights, split_matrix=None):
        cdef Py_ssize_t labels = len(weights)
        cdef double top = weights.max(), bottom = weights.min()
        factors = np.exp(weights.astype(np.float64) - top)
        self.memory = new_rows(4 * labels + 1, labels)
        self.memory[:4 * labels, :labels] = np.concatenate([weights, weights.T, factors, factors.T])
        self.memory[4 * labels, labels:] = -np.inf
        cdef float[:, ::1] rows = self.memory
        self.lattice.labels, self.lattice.width = labels, rows.shape[1]
        self.lattice.transitions = &rows[0, 0]
        self.lattice.transitions_t = &rows[labels, 0]
        self.lattice.exp_trans = &rows[2 * labels, 0]
        self.lattice.exp_trans_t = &rows[3 * labels, 0]
        self.lattice.padding = &rows[4 * labels, 0]
        self.lattice.max_transition = top
        self.lattice.min_normaliser = exp(min(top - bottom - SAFE_RANGE, 80))
        if split_matrix and labels <= MAX_SPARSE_WIDTH:
            self.sparse_parts = split_matrix(factors, ROW_STEP), split_matrix(factors.T, ROW_STEP)
            if all(self.sparse_parts):
                self.sparse[0], self.sparse[1] = point_at(self.sparse_parts[0]), point_at(self.sparse_parts[1])
                self.lattice.sparse = self.sparse


cdef SparseMatrix point_at(parts) except *:
    """Return pointers into the arrays of a `SparseParts`, which the caller keeps alive."""
    return SparseMatrix(
        parts.least, len(parts.rows), parts.block.shape[1], len(parts.corners),
        <int32_t *>address(parts.rows), <int32_t *>address(parts.columns), <int32_t *>address(parts.corners),
        <float *>address(parts.block), <float *>address(parts.diagonals),
    )


cdef void *address(array) except? NULL:
    return <void *><size_t>array.ctypes.data


cdef double log_sum_exp(const double *a, const float *b, Py_ssize_t size) noexcept nogil:
    """Return log sum_i exp(a[i] + b[i]). Terms under exp(-40) of the largest are skipped."""
    cdef Py_ssize_t i
    cdef double top = -INFINITY, total = 0
    for i in range(size):
        top = max(top, a[i] + b[i])
    for i in range(size):
        if a[i] + b[i] > top - 40:
            total += exp(a[i] + b[i] - top)
    return top + log(total) if total > 0 else top


cdef class Workspace:
    """One thread's lattice buffers, reused for each sequence of up to `capacity` tokens.

    Call `load`, `forward` and `backward` in that order. They work in scaled float32, and fall back to float64
    logarithms for a sequence on which float32 might lose a path.
    """

    def __cinit__(self, Transitions transitions not None, Py_ssize_t capacity):
        capacity = max(capacity, 1)
        self.transitions = transitions
        self.lattice = transitions.lattice
        cdef Py_ssize_t cells = capacity * self.lattice.width
        self.memory = calloc(4 * cells + 16, sizeof(float))
        if self.memory == NULL:
            raise MemoryError
        self.lattice.capacity = capacity
        self.lattice.scores = <float *>(<char *>self.memory + (-<size_t>self.memory & 63))
        self.lattice.emit = self.lattice.scores + cells
        self.lattice.alpha = self.lattice.emit + cells
        self.lattice.emit_beta = self.lattice.alpha + cells

    def __dealloc__(self):
        free(self.memory)
        free(self.log_alpha)

    cdef bint load(self, const float[:, :] scores, Py_ssize_t first, Py_ssize_t tokens) noexcept nogil:
        """Copy one sequence's scores into the lattice and shift them. Return False if they are unusable."""
        cdef Py_ssize_t t
        check_index(tokens - 1, self.lattice.capacity)
        for t in range(tokens):
            memcpy(self.lattice.scores + t * self.lattice.width, &scores[first + t, 0],
                   self.lattice.labels * sizeof(float))
        return active_kernels.shift_scores(&self.lattice, tokens)

    cdef int forward(self, Py_ssize_t tokens) except -1 nogil:
        """Run the forward pass on the loaded scores, and set `log_partition` and `in_logs`.

        The fallback in logarithms is:

            log_alpha[0, j] = s[0, j]
            log_alpha[t, j] = s[t, j] + log sum_i exp(log_alpha[t - 1, i] + A[i, j])
            log Z           = log sum_j exp(log_alpha[T - 1, j])
        """
        cdef Lattice *lattice = &self.lattice
        cdef Py_ssize_t t, j, labels = lattice.labels, width = lattice.width
        cdef double *row
        self.in_logs = not active_kernels.forward(lattice, tokens, &self.log_partition)
        if not self.in_logs:
            return 0
        if self.log_alpha == NULL:
            self.log_alpha = <double *>malloc((2 * lattice.capacity + 1) * labels * sizeof(double))
            if self.log_alpha == NULL:
                raise MemoryError
            self.log_beta = self.log_alpha + lattice.capacity * labels
        for t in range(tokens):
            row = self.log_alpha + t * labels
            for j in range(labels):
                row[j] = lattice.scores[t * width + j]
                if t > 0:
                    row[j] += log_sum_exp(row - labels, lattice.transitions_t + j * width, labels)
        self.log_partition = log_sum_exp(self.log_alpha + (tokens - 1) * labels, lattice.padding, labels)
        return 0

    cdef void backward(self, Py_ssize_t tokens, float weight) noexcept nogil:
        """Run the backward pass after `forward`, and replace lattice.scores by weight * marginals.

        In the fallback, log_beta includes the token's own score, as `emit_beta` does in float32:

            onward[t, i]   = log sum_j exp(A[i, j] + log_beta[t + 1, j]), or 0 at the last token
            log_beta[t, i] = s[t, i] + onward[t, i]
            p(y[t] = i)    = exp(log_alpha[t, i] + onward[t, i] - log Z)
        """
        cdef Lattice *lattice = &self.lattice
        cdef Py_ssize_t t, i, labels = lattice.labels, width = lattice.width
        cdef double onward
        cdef float *row
        if not self.in_logs:
            active_kernels.backward(lattice, tokens, weight)
            return
        # The marginals overwrite the scores, so `emit` keeps a copy of them for `span_probability`.
        memcpy(lattice.emit, lattice.scores, tokens * width * sizeof(float))
        for t in range(tokens - 1, -1, -1):
            row = lattice.scores + t * width
            for i in range(labels):
                onward = 0
                if t < tokens - 1:
                    onward = log_sum_exp(self.log_beta + (t + 1) * labels, lattice.transitions + i * width, labels)
                self.log_beta[t * labels + i] = row[i] + onward
                row[i] = weight * exp(min(self.log_alpha[t * labels + i] + onward - self.log_partition, 0))
            memset(row + labels, 0, (width - labels) * sizeof(float))

    cdef void add_transitions_from_logs(self, Py_ssize_t tokens, double weight, double *counts) noexcept nogil:
        """Add weight * the expected count of each transition to counts[L, L], after `backward` in logarithms.

            p(y[t - 1] = i, y[t] = j) = exp(log_alpha[t - 1, i] + A[i, j] + log_beta[t, j] - log Z)
        """
        cdef Py_ssize_t t, i, j, labels = self.lattice.labels
        cdef double before, log_p
        for t in range(1, tokens):
            for i in range(labels):
                before = self.log_alpha[(t - 1) * labels + i] - self.log_partition
                for j in range(labels):
                    log_p = before + self.lattice.transitions[i * self.lattice.width + j]
                    log_p += self.log_beta[t * labels + j]
                    if log_p > -40:
                        counts[i * labels + j] += weight * exp(log_p)

    cdef double span_probability(self, Py_ssize_t tokens, const int32_t *path, Py_ssize_t first, Py_ssize_t end,
                                 Py_ssize_t barred) noexcept nogil:
        """Return the probability that tokens first:end follow `path` and the next label is not `barred`.

        Call it after `backward`. With y for the path, and M for the exponentiated transitions:

            inside = alpha[first, y[first]] * prod_{first < t < end} M[y[t - 1], y[t]] * emit[t, y[t]]
            p      = inside * sum_{j != barred} M[y[end - 1], j] * emit_beta[end, j]

        The sum is left out if the span ends the sequence.
        """
        cdef Lattice *lattice = &self.lattice
        cdef Py_ssize_t t, j, labels = lattice.labels, width = lattice.width, last = path[end - 1]
        cdef double inside, total = 0
        check_index(first, end)
        check_index(end - 1, tokens)
        if self.in_logs:
            inside = self.log_alpha[first * labels + path[first]] - self.log_partition
            for t in range(first + 1, end):
                inside += <double>lattice.transitions[path[t - 1] * width + path[t]] + lattice.emit[t * width + path[t]]
            if end == tokens:
                return exp(inside)
            for j in range(labels):
                if j != barred:
                    total += exp(inside + lattice.transitions[last * width + j] + self.log_beta[end * labels + j])
            return total
        inside = lattice.alpha[first * width + path[first]]
        for t in range(first + 1, end):
            inside *= <double>lattice.exp_trans[path[t - 1] * width + path[t]] * lattice.emit[t * width + path[t]]
        if end == tokens:
            return inside
        for j in range(labels):
            if j != barred:
                total += <double>lattice.exp_trans[last * width + j] * lattice.emit_beta[end * width + j]
        return inside * total


def viterbi(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, int32_t[::1] path):
    """Fill path[N] with each sequence's best labels."""
    return path.shape[0] == 0 or fill_path(work, scores, starts, &path[0])


def best_labels(Transitions transitions not None, const float[:, :] scores, const int64_t[::1] starts,
                tuple labels not None):
    """Run Viterbi and return a list of label strings for each sequence, or None if the input is unusable.

    It checks, allocates and decodes in one call, because separate calls from Python would take longer than decoding a
    short sequence.
    """
    cdef Py_ssize_t s, t, longest = largest_gap(starts, scores.shape[0])
    if longest < 0 or longest * transitions.lattice.labels > MAX_CELLS:
        return None
    cdef int32_t *path = <int32_t *>malloc((scores.shape[0] + 1) * sizeof(int32_t))
    if path == NULL:
        raise MemoryError
    try:
        if not fill_path(Workspace(transitions, longest), scores, starts, path):
            return None
        return [
            [<object>PyTuple_GetItem(labels, path[t]) for t in range(starts[s], starts[s + 1])]
            for s in range(starts.shape[0] - 1)
        ]
    finally:
        free(path)


cdef bint fill_path(Workspace work, const float[:, :] scores, const int64_t[::1] starts, int32_t *path) except -1:
    cdef Py_ssize_t s, tokens
    cdef bint usable = True
    cdef double work_done = 0
    with nogil:
        for s in range(starts.shape[0] - 1):
            tokens = starts[s + 1] - starts[s]
            if tokens == 0:
                continue
            usable = work.load(scores, starts[s], tokens)
            if not usable:
                break
            active_kernels.viterbi(&work.lattice, tokens, path + starts[s])
            check_signals_if_due(&work_done, &work.lattice, tokens)
    return usable


def marginals(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, float[:, ::1] out):
    """Fill out[N, L] with the probability of each label at each token."""
    cdef Py_ssize_t s, t, j, tokens
    cdef bint usable = True
    cdef double work_done = 0
    cdef float *source
    cdef float *target
    with nogil:
        for s in range(starts.shape[0] - 1):
            tokens = starts[s + 1] - starts[s]
            if tokens == 0:
                continue
            usable = work.load(scores, starts[s], tokens)
            if not usable:
                break
            work.forward(tokens)
            work.backward(tokens, 1)
            for t in range(tokens):
                source, target = work.lattice.scores + t * work.lattice.width, &out[starts[s] + t, 0]
                for j in range(out.shape[1]):
                    target[j] = min(source[j], <float>1)
            check_signals_if_due(&work_done, &work.lattice, tokens)
    return usable


@lru_cache(maxsize=8)
def _dict_template(labels):
    """Return a dict with the labels as keys, to be copied for each token.

    It is an instance's `__dict__`. CPython lets the copies of a small one share their keys, so they take a third of the
    memory.
    """
    template = type("Marginals", (), {})().__dict__
    for number, label in enumerate(labels):
        template[label] = number
    return template


def marginal_dicts(const float[:, ::1] marginals, const int64_t[::1] starts, tuple labels not None):
    """Convert marginals[N, L] to a list for each sequence, with a {label: marginal} dict for each token."""
    cdef Py_ssize_t s, t, j
    cdef list sequences = [], tokens
    template = _dict_template(labels)
    for s in range(starts.shape[0] - 1):
        tokens = []
        for t in range(starts[s], starts[s + 1]):
            token = PyDict_Copy(template)
            for j in range(marginals.shape[1]):
                PyDict_SetItem(token, PyTuple_GetItem(labels, j), marginals[t, j])
            tokens.append(token)
        sequences.append(tokens)
        PyErr_CheckSignals()
    return sequences


def are_spans_valid(const int64_t[::1] starts, const int32_t[::1] path, const int64_t[:, ::1] spans, Py_ssize_t labels):
    """Return whether the spans are sorted, and each lies in one sequence and covers valid label ids."""
    cdef Py_ssize_t k, t, s = 0, previous = 0
    for k in range(spans.shape[0]):
        if not (previous <= spans[k, 0] < spans[k, 1] <= path.shape[0] and -1 <= spans[k, 2] < labels):
            return False
        previous = spans[k, 0]
        while starts[s + 1] <= previous:
            s += 1
        if spans[k, 1] > starts[s + 1]:
            return False
        for t in range(previous, spans[k, 1]):
            if not 0 <= path[t] < labels:
                return False
    return True


def span_probabilities(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts,
                       const int32_t[::1] path, const int64_t[:, ::1] spans, double[::1] out):
    """Fill out[K] with `Workspace.span_probability` of each (first, end, barred label) in spans[K, 3].

    The spans must pass `are_spans_valid`. Forward-backward runs once on each sequence that has a span.
    """
    cdef Py_ssize_t k, s = 0, first = 0, tokens = 0
    cdef bint usable = True
    cdef double work_done = 0
    with nogil:
        for k in range(spans.shape[0]):
            if spans[k, 0] >= first + tokens:
                while starts[s + 1] <= spans[k, 0]:
                    s += 1
                first, tokens = starts[s], starts[s + 1] - starts[s]
                usable = work.load(scores, first, tokens)
                if not usable:
                    break
                work.forward(tokens)
                work.backward(tokens, 1)
                check_signals_if_due(&work_done, &work.lattice, tokens)
            out[k] = min(
                work.span_probability(tokens, &path[first], spans[k, 0] - first, spans[k, 1] - first, spans[k, 2]), 1
            )
    return usable
