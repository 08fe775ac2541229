"""The inner loops of training: the likelihood's gradient, a perceptron sweep and the optimiser's vector arithmetic."""

import numpy as np

from ecrf._core import new_rows

from libc.math cimport INFINITY, fabsf
from libc.stdint cimport int32_t, int64_t, uint16_t

from ecrf._core cimport Lattice, RowLists, Workspace, check_index, kernels, prefetch

cdef enum:
    TOKENS_A_FLUSH = 256  # Transition counts are summed in float32 over about this many, then moved to float64.
    CELLS_AHEAD = 48


cdef class Batch:
    """A training set as the gradient reads it; `ecrf.crf.likelihood` explains rows and cells."""

    cdef const int64_t[::1] starts, row_indptr, cell_starts
    cdef const int32_t[::1] label_ids, row_ids
    cdef const int32_t[:, ::1] cells
    cdef const float[::1] sequence_weights, row_values, cell_values

    def __init__(self, starts, label_ids, sequence_weights, rows, cells):
        self.starts, self.label_ids, self.sequence_weights = starts, label_ids, sequence_weights
        self.row_indptr, self.row_ids, self.row_values = rows
        self.cell_starts, self.cells, self.cell_values = cells

    def add_gradient(self, Workspace work not None, Py_ssize_t first, Py_ssize_t end, const float[::1] weights,
                     const float[:, ::1] rows, float[::1] gradient, float[:, ::1] row_gradient, double[:, ::1] steps):
        """Return the negative log-likelihood of sequences first:end, or inf if their scores overflow.

        Its gradient is added to `gradient` for cells, row_gradient[R, width] for rows and steps[L, L] for transitions.
        """
        cdef Lattice *lattice = &work.lattice
        cdef Py_ssize_t s, t, start, tokens, last, pending = 0, width = lattice.width
        cdef float[:, ::1] pairs = new_rows(lattice.labels, lattice.labels)
        cdef RowLists lists = RowLists(
            &self.row_indptr[0], &self.row_ids[0], NULL, self.row_ids.shape[0] - 1, rows.shape[0], width
        )
        if self.row_values is not None:
            lists.values = &self.row_values[0]
        cdef const int32_t *gold
        cdef double loss = 0, gold_score
        cdef float weight
        with nogil:
            for s in range(first, end):
                start, tokens, weight = self.starts[s], self.starts[s + 1] - self.starts[s], self.sequence_weights[s]
                if tokens == 0 or weight == 0:
                    continue
                gold = &self.label_ids[start]
                kernels().gather(&lists, start, tokens, &rows[0, 0], lattice.states)
                self.move_cells(s, &weights[0], 0, weights.shape[0], lattice.states, tokens * width)
                if not kernels().level(lattice, tokens):
                    loss = INFINITY
                    break
                gold_score = lattice.states[gold[0]]
                for t in range(1, tokens):
                    gold_score += <double>lattice.states[t * width + gold[t]]
                    gold_score += lattice.transitions[gold[t - 1] * width + gold[t]]
                    steps[gold[t - 1], gold[t]] -= weight
                work.forward(tokens)
                work.backward(tokens, weight)
                loss += weight * (work.log_partition - gold_score)

                # Expected less observed, token by token: the sums stay small, so float32 holds them.
                for t in range(tokens):
                    lattice.states[t * width + gold[t]] -= weight
                kernels().scatter(&lists, start, tokens, &row_gradient[0, 0], lattice.states)
                self.move_cells(s, lattice.states, 1, tokens * width, &gradient[0], gradient.shape[0])

                if work.in_logs:
                    work.add_steps_from_logs(tokens, weight, &steps[0, 0])
                    continue
                t = 1
                while t < tokens:
                    last = min(t + TOKENS_A_FLUSH, tokens)
                    kernels().add_pairs(lattice, t, last, &pairs[0, 0])
                    pending, t = pending + last - t, last
                    if pending >= TOKENS_A_FLUSH:
                        flush_pairs(lattice, pairs, steps)
                        pending = 0
            flush_pairs(lattice, pairs, steps)
        return loss

    cdef inline void move_cells(self, Py_ssize_t s, const float *source, int side, Py_ssize_t source_size,
                                float *target, Py_ssize_t target_size) noexcept nogil:
        """target[one index of a cell] += value * source[its index on `side`], for the cells of sequence s."""
        cdef Py_ssize_t k, first = self.cell_starts[s], count = self.cell_starts[s + 1] - first
        if count == 0:
            return
        cdef const int32_t *cells = &self.cells[first, 0]
        cdef const float *values = NULL
        if self.cell_values is not None:
            values = &self.cell_values[first]
        cdef const float *by_weight = <const float *>target if side else source
        cdef Py_ssize_t fetchable = self.cells.shape[0] - first - CELLS_AHEAD
        for k in range(count):
            if k < fetchable:
                prefetch(by_weight + cells[2 * (k + CELLS_AHEAD)])
            check_index(cells[2 * k + side], source_size)
            check_index(cells[2 * k + 1 - side], target_size)
            target[cells[2 * k + 1 - side]] += source[cells[2 * k + side]] * (values[k] if values else <float>1)


cdef void flush_pairs(const Lattice *lattice, float[:, ::1] pairs, double[:, ::1] steps) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(lattice.labels):
        for j in range(lattice.labels):
            steps[i, j] += <double>pairs[i, j] * lattice.factors[i * lattice.width + j]
            pairs[i, j] = 0


def spread(const float[::1] weights, const int32_t[:, ::1] places, float[::1] rows):
    """Copy weights into flattened rows, for each (weight, place) of `places`."""
    cdef Py_ssize_t k
    with nogil:
        for k in range(places.shape[0]):
            rows[places[k, 1]] = weights[places[k, 0]]


def collect(float[::1] weights, const int32_t[:, ::1] places, const float[::1] rows):
    """The reverse of `spread`."""
    cdef Py_ssize_t k
    with nogil:
        for k in range(places.shape[0]):
            weights[places[k, 0]] = rows[places[k, 1]]


cdef class Perceptron:
    """Weights under perceptron updates. Their average over `clock` steps is weights - lags / clock."""

    cdef const int64_t[::1] starts, indptr, offsets
    cdef const int32_t[::1] ids, label_ids
    cdef const int32_t[:, ::1] step_index  # [L, L] each transition's place among the weights, or -1 if it has none
    cdef const uint16_t[::1] labels
    cdef const float[::1] values, sequence_weights
    cdef float[::1] weights
    cdef double[::1] lags
    cdef readonly int64_t clock

    def __init__(self, problem, weights, lags, step_index):
        self.starts, self.indptr, self.ids, self.values = problem.starts, problem.indptr, problem.ids, problem.values
        self.label_ids, self.sequence_weights = problem.label_ids, problem.sequence_weights
        self.offsets, self.labels = problem.offsets, problem.pair_labels
        self.weights, self.lags, self.step_index = weights, lags, step_index

    def sweep(self, Workspace work not None, const int64_t[::1] order):
        """Decode and correct each sequence of `order`. Return the weight of the wrong tokens, or inf on overflow.

        The workspace's transitions are kept up to date for Viterbi only.
        """
        cdef int32_t[::1] path = np.empty(work.lattice.capacity, np.int32)
        cdef Py_ssize_t i, t, start, tokens
        cdef const int32_t *gold
        cdef float weight
        cdef double mistakes = 0
        with nogil:
            for i in range(order.shape[0]):
                start, weight = self.starts[order[i]], self.sequence_weights[order[i]]
                tokens = self.starts[order[i] + 1] - start
                if tokens == 0 or weight == 0:
                    continue
                self.score(&work.lattice, start, tokens)
                if not kernels().level(&work.lattice, tokens):
                    mistakes = INFINITY
                    break
                kernels().viterbi(&work.lattice, tokens, &path[0])
                gold = &self.label_ids[start]
                for t in range(tokens):
                    if path[t] != gold[t]:
                        mistakes += weight
                        self.correct_token(start + t, gold[t], path[t], weight)
                    if t > 0 and (path[t] != gold[t] or path[t - 1] != gold[t - 1]):
                        self.correct_step(&work.lattice, gold[t - 1], gold[t], weight)
                        self.correct_step(&work.lattice, path[t - 1], path[t], -weight)
                self.clock += 1
        return mistakes

    cdef void score(self, Lattice *lattice, Py_ssize_t start, Py_ssize_t tokens) noexcept nogil:
        cdef Py_ssize_t t, at, k
        cdef float value
        cdef float *row
        check_index(tokens - 1, lattice.capacity)
        for t in range(tokens):
            row = lattice.states + t * lattice.width
            for k in range(lattice.width):
                row[k] = 0
            for at in range(self.indptr[start + t], self.indptr[start + t + 1]):
                value = 1 if self.values is None else self.values[at]
                for k in range(self.offsets[self.ids[at]], self.offsets[self.ids[at] + 1]):
                    row[self.labels[k]] += value * self.weights[k]

    cdef inline void add(self, Py_ssize_t k, float change) noexcept nogil:
        self.weights[k] += change
        self.lags[k] += <double>change * self.clock

    cdef void correct_token(self, Py_ssize_t token, int right, int wrong, float weight) noexcept nogil:
        cdef Py_ssize_t at, k
        cdef float change
        for at in range(self.indptr[token], self.indptr[token + 1]):
            change = weight if self.values is None else weight * self.values[at]
            for k in range(self.offsets[self.ids[at]], self.offsets[self.ids[at] + 1]):
                if self.labels[k] == right:
                    self.add(k, change)
                elif self.labels[k] == wrong:
                    self.add(k, -change)

    cdef void correct_step(self, Lattice *lattice, int i, int j, float change) noexcept nogil:
        if self.step_index[i, j] >= 0:
            self.add(self.step_index[i, j], change)
            lattice.transitions[i * lattice.width + j] += change
            lattice.arrivals[j * lattice.width + i] += change


# The vectors below are of one length, at least 1.

def dot(const float[::1] a, const float[::1] b):
    cdef double total
    with nogil:
        total = kernels().dot(&a[0], &b[0], a.shape[0])
    return total


def project(const float[:, ::1] rows, const float[::1] a, const float[::1] b):
    """Return float64 [len(rows), 2]: each row's dot product with a and with b."""
    result = np.empty((rows.shape[0], 2))
    cdef double[:, ::1] dots = result
    with nogil:
        kernels().project(&rows[0, 0], rows.shape[0], rows.shape[1], &a[0], &b[0], &dots[0, 0])
    return result


def combine(const float[:, ::1] rows, const float[::1] scales, const float[::1] last, float[::1] out):
    """out = scales @ [*rows, last]"""
    with nogil:
        kernels().combine(&rows[0, 0], rows.shape[0], rows.shape[1], &scales[0], &last[0], &out[0])


def add_scaled(const float[::1] a, float scale, const float[::1] b, float[::1] out):
    """out = a + scale * b"""
    cdef Py_ssize_t k
    with nogil:
        for k in range(a.shape[0]):
            out[k] = a[k] + scale * b[k]


def pseudo_gradient(const float[::1] x, const float[::1] gradient, float c1, float[::1] out):
    """Set `out` to the shortest subgradient of f + c1 * |x|, given f's gradient."""
    cdef Py_ssize_t k
    cdef float low, high, zero = 0
    with nogil:
        for k in range(x.shape[0]):
            low = gradient[k] + (c1 if x[k] > zero else -c1)
            high = gradient[k] + (-c1 if x[k] < zero else c1)
            out[k] = max(low, zero) + min(high, zero)


def keep_downhill(float[::1] direction, const float[::1] slope):
    """Clear the parts of a direction that do not run against the slope."""
    cdef Py_ssize_t k
    cdef float zero = 0
    with nogil:
        for k in range(direction.shape[0]):
            direction[k] = direction[k] if direction[k] * slope[k] < zero else zero


def step_within_orthant(const float[::1] x, float scale, const float[::1] direction, float[::1] out):
    """out = x + scale * direction, stopping at 0 where the sign would change."""
    cdef Py_ssize_t k
    cdef float moved, zero = 0
    with nogil:
        for k in range(x.shape[0]):
            moved = x[k] + scale * direction[k]
            out[k] = zero if moved * x[k] < zero else moved


def absolute_sum(const float[::1] x):
    cdef Py_ssize_t k, lane, whole = x.shape[0] // 8 * 8
    cdef double[8] sums = [0, 0, 0, 0, 0, 0, 0, 0]
    with nogil:
        for k in range(0, whole, 8):
            for lane in range(8):
                sums[lane] += fabsf(x[k + lane])
        for k in range(whole, x.shape[0]):
            sums[0] += fabsf(x[k])
    return sum(sums)
