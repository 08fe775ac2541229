"""The chain lattice: Viterbi, n-best paths and forward-backward over batches of label scores.

`scores` is [N, L], with adjacent columns, and sequence s is its rows starts[s]:starts[s + 1]. Callers check shapes and
offsets. Each batch function returns False if some token has no usable score.
"""

import os
from functools import lru_cache

import numpy as np

from ecrf.errors import EcrfError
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


# With transitions spanning R, a backward value is at most exp(R) and float32 drops what is below exp(-87). So while
# each normaliser exceeds exp(R - SAFE_RANGE), the paths lost at a token weigh under exp(-19) of the total.
cdef double SAFE_RANGE = 68

# A batch stops to let Ctrl-C through after about this many steps from one label to another.
cdef double STEPS_A_PAUSE = 1 << 28

cdef const Kernels *chosen = NULL


cdef const Kernels *kernels() noexcept nogil:
    return chosen


def available_kernels():
    """The names of the kernel sets that this processor can run, fastest first."""
    return ["portable", "plain"] if ecrf_avx2_kernels() == NULL else ["avx2", "portable", "plain"]


def kernels_in_use():
    return chosen.name.decode()


def use_kernels(name):
    global chosen
    if name not in available_kernels():
        raise EcrfError(
            f"ECRF_KERNELS is {name!r}, which this processor cannot run; "
            f"unset it or choose from {', '.join(available_kernels())}"
        )
    if name == "avx2":
        chosen = ecrf_avx2_kernels()
    else:
        chosen = ecrf_portable_kernels() if name == "portable" else ecrf_plain_kernels()


use_kernels(os.environ.get("ECRF_KERNELS", "").strip().lower() or available_kernels()[0])


cpdef Py_ssize_t row_width(Py_ssize_t labels):
    return (labels + ROW_STEP - 1) // ROW_STEP * ROW_STEP


def new_rows(Py_ssize_t count, Py_ssize_t labels):
    """A float32 [count, row_width(labels)] array of zeros that starts on a cache line."""
    cdef Py_ssize_t width = row_width(labels)
    memory = np.zeros(count * width + 16, np.float32)
    cdef float[::1] view = memory
    cdef Py_ssize_t skip = (-<size_t>&view[0] & 63) // sizeof(float)
    return memory[skip:skip + count * width].reshape(count, width)


cpdef int64_t longest_step(const int64_t[::1] offsets, int64_t total):
    """The largest gap between offsets that rise from 0 to `total`, or -1 if they do not."""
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
    """An [L, L] matrix of transition weights in the forms that the kernels read."""

    def __init__(self, weights):
        cdef Py_ssize_t labels = len(weights)
        cdef double top = weights.max(), bottom = weights.min()
        factors = np.exp(weights.astype(np.float64) - top)
        self.memory = new_rows(4 * labels + 1, labels)
        self.memory[:4 * labels, :labels] = np.concatenate([weights, weights.T, factors, factors.T])
        self.memory[4 * labels, labels:] = -np.inf
        cdef float[:, ::1] rows = self.memory
        self.lattice.labels, self.lattice.width = labels, rows.shape[1]
        self.lattice.transitions = &rows[0, 0]
        self.lattice.arrivals = &rows[labels, 0]
        self.lattice.factors = &rows[2 * labels, 0]
        self.lattice.factors_in = &rows[3 * labels, 0]
        self.lattice.padding = &rows[4 * labels, 0]
        self.lattice.top = top
        self.lattice.floor = exp(min(top - bottom - SAFE_RANGE, 80))


cdef double log_sum(const double *a, const float *b, Py_ssize_t size) noexcept nogil:
    """log sum_i exp(a[i] + b[i]), where some term is finite."""
    cdef Py_ssize_t i
    cdef double top = -INFINITY, total = 0
    for i in range(size):
        top = max(top, a[i] + b[i])
    for i in range(size):
        if a[i] + b[i] > top - 40:
            total += exp(a[i] + b[i] - top)
    return top + log(total) if total > 0 else top


cdef class Workspace:
    """One thread's room for one sequence at a time. It works in scaled float32, or in float64 logs where it must."""

    def __cinit__(self, Transitions transitions not None, Py_ssize_t capacity):
        capacity = max(capacity, 1)
        self.transitions = transitions
        self.lattice = transitions.lattice
        cdef Py_ssize_t cells = capacity * self.lattice.width
        self.memory = calloc(4 * cells + 16, sizeof(float))
        if self.memory == NULL:
            raise MemoryError
        self.lattice.capacity = capacity
        self.lattice.states = <float *>(<char *>self.memory + (-<size_t>self.memory & 63))
        self.lattice.emit = self.lattice.states + cells
        self.lattice.alpha = self.lattice.emit + cells
        self.lattice.ahead = self.lattice.alpha + cells

    def __dealloc__(self):
        free(self.memory)
        free(self.log_alpha)

    cdef bint load(self, const float[:, :] scores, Py_ssize_t first, Py_ssize_t tokens) noexcept nogil:
        cdef Py_ssize_t t
        check_index(tokens - 1, self.lattice.capacity)
        for t in range(tokens):
            memcpy(self.lattice.states + t * self.lattice.width, &scores[first + t, 0],
                   self.lattice.labels * sizeof(float))
        return chosen.level(&self.lattice, tokens)

    cdef int forward(self, Py_ssize_t tokens) except -1 nogil:
        """Set log_partition from the levelled scores in lattice.states."""
        cdef Lattice *lattice = &self.lattice
        cdef Py_ssize_t t, j, labels = lattice.labels, width = lattice.width
        cdef double *row
        self.in_logs = not chosen.forward(lattice, tokens, &self.log_partition)
        if not self.in_logs:
            return 0
        if self.log_alpha == NULL:
            self.log_alpha = <double *>malloc((2 * lattice.capacity + 1) * labels * sizeof(double))
            if self.log_alpha == NULL:
                raise MemoryError
            self.log_beta = self.log_alpha + lattice.capacity * labels
        # log_alpha[t, j] = states[t, j] + log sum_i exp(log_alpha[t - 1, i] + transitions[i, j])
        for t in range(tokens):
            row = self.log_alpha + t * labels
            for j in range(labels):
                row[j] = lattice.states[t * width + j]
                if t > 0:
                    row[j] += log_sum(row - labels, lattice.arrivals + j * width, labels)
        self.log_partition = log_sum(self.log_alpha + (tokens - 1) * labels, lattice.padding, labels)
        return 0

    cdef void backward(self, Py_ssize_t tokens, float weight) noexcept nogil:
        """After forward, turn lattice.states into weight * marginals."""
        cdef Lattice *lattice = &self.lattice
        cdef Py_ssize_t t, i, labels = lattice.labels, width = lattice.width
        cdef double after
        cdef float *states
        if not self.in_logs:
            chosen.backward(lattice, tokens, weight)
            return
        # log_beta[t, i] = states[t, i] + log sum_j exp(transitions[i, j] + log_beta[t + 1, j]). Like `ahead`, it
        # includes the token's own score. A float32 copy of that score goes to emit, for spans.
        memcpy(lattice.emit, lattice.states, tokens * width * sizeof(float))
        for t in range(tokens - 1, -1, -1):
            states = lattice.states + t * width
            for i in range(labels):
                after = 0
                if t < tokens - 1:
                    after = log_sum(self.log_beta + (t + 1) * labels, lattice.transitions + i * width, labels)
                self.log_beta[t * labels + i] = states[i] + after
                states[i] = weight * exp(min(self.log_alpha[t * labels + i] + after - self.log_partition, 0))
            memset(states + labels, 0, (width - labels) * sizeof(float))

    cdef void add_steps_from_logs(self, Py_ssize_t tokens, double weight, double *steps) noexcept nogil:
        """After backward in logs, add weight * the expected number of each transition to steps[L, L]."""
        cdef Py_ssize_t t, i, j, labels = self.lattice.labels
        cdef double before, chance
        for t in range(1, tokens):
            for i in range(labels):
                before = self.log_alpha[(t - 1) * labels + i] - self.log_partition
                for j in range(labels):
                    chance = before + self.lattice.transitions[i * self.lattice.width + j]
                    chance += self.log_beta[t * labels + j]
                    if chance > -40:
                        steps[i * labels + j] += weight * exp(chance)

    cdef double span(self, Py_ssize_t tokens, const int32_t *path, Py_ssize_t first, Py_ssize_t end,
                     Py_ssize_t barred) noexcept nogil:
        """After backward, the probability of path[first:end] with any label but `barred` after it."""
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
            inside *= <double>lattice.factors[path[t - 1] * width + path[t]] * lattice.emit[t * width + path[t]]
        if end == tokens:
            return inside
        for j in range(labels):
            if j != barred:
                total += <double>lattice.factors[last * width + j] * lattice.ahead[end * width + j]
        return inside * total


cdef inline int pause_if_due(double *steps, Workspace work, Py_ssize_t tokens) except -1 nogil:
    steps[0] += <double>tokens * work.lattice.labels * work.lattice.width
    if steps[0] > STEPS_A_PAUSE:
        steps[0] = 0
        with gil:
            PyErr_CheckSignals()
    return 0


def viterbi(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, int32_t[::1] path):
    """Fill path[N] with each sequence's best labels."""
    return path.shape[0] == 0 or fill_path(work, scores, starts, &path[0])


def best_labels(Transitions transitions not None, const float[:, :] scores, const int64_t[::1] starts,
                tuple labels not None):
    """A list of the best labels for each sequence, or None if `viterbi` or its callers would find fault.

    It does in one call what would otherwise take longer than the decoding of a short sequence.
    """
    cdef Py_ssize_t s, t, longest = longest_step(starts, scores.shape[0])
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
    cdef double steps = 0
    with nogil:
        for s in range(starts.shape[0] - 1):
            tokens = starts[s + 1] - starts[s]
            if tokens == 0:
                continue
            usable = work.load(scores, starts[s], tokens)
            if not usable:
                break
            chosen.viterbi(&work.lattice, tokens, path + starts[s])
            pause_if_due(&steps, work, tokens)
    return usable


def marginals(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, float[:, ::1] out):
    """Fill out[N, L] with the probability of each label at each token."""
    cdef Py_ssize_t s, t, j, tokens
    cdef bint usable = True
    cdef double steps = 0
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
                source, target = work.lattice.states + t * work.lattice.width, &out[starts[s] + t, 0]
                for j in range(out.shape[1]):
                    target[j] = min(source[j], <float>1)
            pause_if_due(&steps, work, tokens)
    return usable


@lru_cache(maxsize=8)
def dict_template(labels):
    """Copies of an instance's dict share one table of keys, if it is small, and so take a third of the memory."""
    template = type("Marginals", (), {})().__dict__
    for number, label in enumerate(labels):
        template[label] = number
    return template


def marginal_dicts(const float[:, ::1] marginals, const int64_t[::1] starts, tuple labels not None):
    """For each sequence, a list with a {label: marginal} dict for each token."""
    cdef Py_ssize_t s, t, j
    cdef list sequences = [], tokens
    template = dict_template(labels)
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


def spans_fit(const int64_t[::1] starts, const int32_t[::1] path, const int64_t[:, ::1] spans, Py_ssize_t labels):
    """Whether the spans are sorted, and each covers tokens of one sequence that have label ids."""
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
    """Fill out[K] for the sorted spans[K, 3] of (first, end, barred label), each inside one sequence."""
    cdef Py_ssize_t k, s = 0, first = 0, tokens = 0
    cdef bint usable = True
    cdef double steps = 0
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
                pause_if_due(&steps, work, tokens)
            out[k] = min(work.span(tokens, &path[first], spans[k, 0] - first, spans[k, 1] - first, spans[k, 2]), 1)
    return usable


cdef void merge_best(const double[:, :, ::1] lists, Py_ssize_t side, const float *extra, int32_t[::1] taken,
                     double[::1] heads, double *best, int32_t *origins) noexcept nogil:
    """Merge the falling lists[side, i] + extra[i] into their n best, each with its origin i * n + rank."""
    cdef Py_ssize_t i, rank, winner, labels = lists.shape[1], n = lists.shape[2]
    cdef double top
    for i in range(labels):
        taken[i] = 0
        heads[i] = lists[side, i, 0] + extra[i]
    for rank in range(n):
        winner, top = 0, heads[0]
        for i in range(1, labels):
            if heads[i] > top:
                winner, top = i, heads[i]
        best[rank], origins[rank] = top, winner * n + taken[winner]
        taken[winner] += 1
        if taken[winner] < n:
            heads[winner] = lists[side, winner, taken[winner]] + extra[winner]


def nbest(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, int32_t[:, ::1] paths,
          double[:, ::1] log_probabilities):
    """Fill paths[n, N] and log_probabilities[S, n], best first. Ranks that have no path are left as they are."""
    cdef Lattice *lattice = &work.lattice
    cdef Py_ssize_t s, t, j, rank, tokens, origin, n = paths.shape[0], labels = lattice.labels
    # best[t % 2, j] holds the scores of the n best paths that end with label j at token t.
    cdef double[:, :, ::1] best = np.empty((2, labels, n))
    cdef int32_t[:, :, ::1] origins = np.empty((lattice.capacity, labels, n), np.int32)
    cdef int32_t[::1] taken = np.empty(labels, np.int32), ends = np.empty(n, np.int32)
    cdef double[::1] heads = np.empty(labels), totals = np.empty(n)
    cdef bint usable = True
    cdef double steps = 0
    with nogil:
        for s in range(starts.shape[0] - 1):
            tokens = starts[s + 1] - starts[s]
            if tokens == 0:
                log_probabilities[s, 0] = 0
                continue
            usable = work.load(scores, starts[s], tokens)
            if not usable:
                break
            work.forward(tokens)
            for j in range(labels):
                for rank in range(n):
                    best[0, j, rank] = lattice.states[j] if rank == 0 else -INFINITY
            for t in range(1, tokens):
                for j in range(labels):
                    merge_best(best, (t - 1) % 2, lattice.arrivals + j * lattice.width, taken, heads,
                               &best[t % 2, j, 0], &origins[t, j, 0])
                    for rank in range(n):
                        best[t % 2, j, rank] += lattice.states[t * lattice.width + j]
            merge_best(best, (tokens - 1) % 2, lattice.padding, taken, heads, &totals[0], &ends[0])
            for rank in range(n):
                if totals[rank] == -INFINITY:
                    break
                log_probabilities[s, rank] = min(totals[rank] - work.log_partition, 0)
                origin = ends[rank]
                for t in range(tokens - 1, -1, -1):
                    paths[rank, starts[s] + t] = origin // n
                    origin = origins[t, origin // n, origin % n]
            pause_if_due(&steps, work, tokens * n)
    return usable
