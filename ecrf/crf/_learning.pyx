"""The inner loops of training: the likelihood's gradient, a perceptron sweep and the optimiser's vector arithmetic."""

import numpy as np

from ecrf._core import new_rows

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from ecrf._core cimport CellList, Descent, Lattice, RowLists, Workspace, check_index, kernels

cdef enum:
    TOKENS_A_FLUSH = 256  # Transition counts are summed in float32 over about this many, then moved to float64.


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
                     const float[::1] rows, Py_ssize_t stride, float[::1] gradient, float[::1] row_gradient,
                     double[:, ::1] steps):
        """Return the negative log-likelihood of sequences first:end, or inf if their scores overflow.

        Its gradient is added to `gradient` for cells, `row_gradient` for rows and steps[L, L] for transitions.
        Rows start `stride` apart.
        """
        cdef Lattice *lattice = &work.lattice
        cdef Py_ssize_t s, t, start, tokens, first_cell, end_cell, last, pending = 0, width = lattice.width
        cdef float[:, ::1] pairs = new_rows(width, width)
        cdef Py_ssize_t row_count = (rows.shape[0] - width) // stride + 1, cell_count = self.cells.shape[0]
        cdef RowLists lists = RowLists(
            &self.row_indptr[0], &self.row_ids[0], NULL, self.row_ids.shape[0] - 1, row_count, width
        )
        cdef CellList cells = CellList(NULL, NULL, cell_count, weights.shape[0], 0)
        if cell_count:
            cells.cells = &self.cells[0, 0]
        if cell_count and self.cell_values is not None:
            cells.values = &self.cell_values[0]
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
                kernels().gather(&lists, start, tokens, &rows[0], stride, lattice.states)
                cells.cell_count, first_cell, end_cell = tokens * width, self.cell_starts[s], self.cell_starts[s + 1]
                if first_cell < end_cell:
                    kernels().gather_cells(&cells, first_cell, end_cell, &weights[0], lattice.states)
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
                kernels().scatter(&lists, start, tokens, &row_gradient[0], stride, lattice.states)
                if first_cell < end_cell:
                    kernels().scatter_cells(&cells, first_cell, end_cell, &gradient[0], lattice.states)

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

    def add_support(self, Py_ssize_t width, Py_ssize_t stride, float[::1] support, float[::1] row_support):
        """Count the uses of each state weight on the true paths, in the places where `add_gradient` sums for it.

        A use counts as its sequence's weight, times the square of its value where that is below 1.
        """
        cdef Py_ssize_t s, t, at
        cdef unsigned int cell
        cdef float weight, value
        with nogil:
            for s in range(self.starts.shape[0] - 1):
                weight = self.sequence_weights[s]
                for t in range(self.starts[s], self.starts[s + 1]):
                    for at in range(self.row_indptr[t], self.row_indptr[t + 1]):
                        value = 1 if self.row_values is None else min(self.row_values[at] * self.row_values[at], 1)
                        row_support[self.row_ids[at] * stride + self.label_ids[t]] += weight * value
                for at in range(self.cell_starts[s], self.cell_starts[s + 1]):
                    value = 1 if self.cell_values is None else min(self.cell_values[at] * self.cell_values[at], 1)
                    cell = self.cells[at, 1]
                    t = self.starts[s] + cell // <unsigned int>width
                    value *= <int>(cell % <unsigned int>width) == self.label_ids[t]
                    support[self.cells[at, 0]] += weight * value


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


cdef float *address(float[::1] vector) noexcept:
    return &vector[0]


cdef class Search:
    """The long vectors of L-BFGS, and its passes over entries first:end of them: see `_kernels/descent.h`.

    Threads may run one pass at once, on entries that do not overlap.
    """

    cdef Descent descent
    cdef const float[::1] units
    cdef readonly object x, gradient, trial, trial_gradient, slope, direction, history

    def __init__(self, const float[::1] start, float c1, float c2, const float[::1] units, Py_ssize_t history_rows):
        cdef Py_ssize_t size = start.shape[0]
        # An odd number of cache lines keeps the same entry of each vector from falling into one set of the cache.
        cdef Py_ssize_t stride = ((size + 15) // 16 | 1) * 16
        # The points lie apart from the rest, which is then freed even though a caller keeps one of them.
        self.x, self.trial = new_rows(2, stride)[:, :size]
        vectors = new_rows(4 + history_rows, stride)[:, :size]
        self.gradient, self.trial_gradient, self.slope, self.direction = vectors[:4]
        self.history, self.units, self.x[:] = vectors[4:], units, start
        self.descent = Descent(
            c1, c2, NULL, address(self.x), address(self.gradient), address(self.trial), address(self.trial_gradient),
            address(self.slope), address(self.direction), address(self.history[0]), stride,
        )
        if units is not None:
            self.descent.units = &self.units[0]
        if c1 == 0:
            self.slope, self.descent.slope = self.gradient, self.descent.gradient

    def accept(self):
        """Swap x and its gradient with the trial and its gradient."""
        cdef Descent *d = &self.descent
        self.x, self.trial = self.trial, self.x
        self.gradient, self.trial_gradient = self.trial_gradient, self.gradient
        d.x, d.trial, d.gradient, d.trial_gradient = d.trial, d.x, d.trial_gradient, d.gradient
        if d.c1 == 0:
            self.slope, d.slope = self.gradient, d.gradient

    def aim(self, const float[::1] scales, Py_ssize_t first, Py_ssize_t end):
        cdef double total
        with nogil:
            total = kernels().aim(&self.descent, first, end, &scales[0], scales.shape[0] - 1)
        return total

    def advance(self, float length, Py_ssize_t first, Py_ssize_t end):
        result = np.zeros(3)
        cdef double[::1] sums = result
        with nogil:
            kernels().advance(&self.descent, first, end, length, &sums[0])
        return result

    def record(self, Py_ssize_t slot, Py_ssize_t rows, Py_ssize_t first, Py_ssize_t end):
        result = np.zeros((rows + 1, 2))
        cdef double[:, ::1] dots = result
        with nogil:
            kernels().record(&self.descent, first, end, slot, rows, &dots[0, 0])
        return result
