"""The inner loops of training: the likelihood's gradient, the perceptron's updates and the passes of L-BFGS."""

import numpy as np

from ecrf._core import new_rows

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from ecrf._core cimport CellList, Descent, Lattice, RowLists, Workspace, check_index, kernels

cdef enum:
    TOKENS_PER_FLUSH = 256  # Transition counts are summed in float32 over about this many, then in float64.


cdef class Batch:
    """A training set, laid out for computing the gradient. `ecrf.crf.likelihood` explains rows and cells.

    `rows` is the result of `_indexing.list_rows`, and `cells` that of `_indexing.list_cells`.
    """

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
                     double[:, ::1] transition_gradient):
        """Add the gradient of sequences first:end, and return their loss, or inf if their scores overflow.

        A sequence of weight c and gold labels y, in which attribute a has the value x[t, a] at token t, contributes:

            s[t, j]          = sum_a x[t, a] * w[a, j]
            loss             = c * (log Z - score(y))
            dloss / dw[a, j] = c * sum_t x[t, a] * (p(y[t] = j) - [y[t] = j])
            dloss / dA[i, j] = c * sum_t (p(y[t - 1] = i, y[t] = j) - [y[t - 1] = i, y[t] = j])

        Weights in cells are read from `weights` and summed into `gradient`. Weights in rows are read from `rows` and
        summed into `row_gradient`; both are flat, with rows `stride` apart. transition_gradient is [L, L].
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
                kernels().gather(&lists, start, tokens, &rows[0], stride, lattice.scores)
                cells.cell_count, first_cell, end_cell = tokens * width, self.cell_starts[s], self.cell_starts[s + 1]
                if first_cell < end_cell:
                    kernels().gather_cells(&cells, first_cell, end_cell, &weights[0], lattice.scores)
                if not kernels().shift_scores(lattice, tokens):
                    loss = INFINITY
                    break
                gold_score = lattice.scores[gold[0]]
                for t in range(1, tokens):
                    gold_score += <double>lattice.scores[t * width + gold[t]]
                    gold_score += lattice.transitions[gold[t - 1] * width + gold[t]]
                    transition_gradient[gold[t - 1], gold[t]] -= weight
                work.forward(tokens)
                work.backward(tokens, weight)
                loss += weight * (work.log_partition - gold_score)

                # Subtracting the observed count at each token keeps the sums small, and so accurate in float32.
                for t in range(tokens):
                    lattice.scores[t * width + gold[t]] -= weight
                kernels().scatter(&lists, start, tokens, &row_gradient[0], stride, lattice.scores)
                if first_cell < end_cell:
                    kernels().scatter_cells(&cells, first_cell, end_cell, &gradient[0], lattice.scores)

                if work.in_logs:
                    work.add_transitions_from_logs(tokens, weight, &transition_gradient[0, 0])
                    continue
                t = 1
                while t < tokens:
                    last = min(t + TOKENS_PER_FLUSH, tokens)
                    kernels().add_pairs(lattice, t, last, &pairs[0, 0])
                    pending, t = pending + last - t, last
                    if pending >= TOKENS_PER_FLUSH:
                        flush_pairs(lattice, pairs, transition_gradient)
                        pending = 0
            flush_pairs(lattice, pairs, transition_gradient)
        return loss

    def add_support(self, Py_ssize_t width, Py_ssize_t stride, float[::1] support, float[::1] row_support):
        """Count the uses of each state weight on the gold paths, laid out as `add_gradient` lays out the gradient.

            support[a, j] += c * sum_t min(x[t, a] ** 2, 1) * [y[t] = j]
        """
        cdef Py_ssize_t s, t, use
        cdef unsigned int cell
        cdef float weight, value
        with nogil:
            for s in range(self.starts.shape[0] - 1):
                weight = self.sequence_weights[s]
                for t in range(self.starts[s], self.starts[s + 1]):
                    for use in range(self.row_indptr[t], self.row_indptr[t + 1]):
                        value = 1 if self.row_values is None else min(self.row_values[use] * self.row_values[use], 1)
                        row_support[self.row_ids[use] * stride + self.label_ids[t]] += weight * value
                for use in range(self.cell_starts[s], self.cell_starts[s + 1]):
                    value = 1 if self.cell_values is None else min(self.cell_values[use] * self.cell_values[use], 1)
                    cell = self.cells[use, 1]
                    t = self.starts[s] + cell // <unsigned int>width
                    value *= <int>(cell % <unsigned int>width) == self.label_ids[t]
                    support[self.cells[use, 0]] += weight * value


cdef void flush_pairs(const Lattice *lattice, float[:, ::1] pairs, double[:, ::1] counts) noexcept nogil:
    """Multiply the sums of `add_pairs` by the exponentiated transitions, add them to counts[L, L], and reset them."""
    cdef Py_ssize_t i, j
    for i in range(lattice.labels):
        for j in range(lattice.labels):
            counts[i, j] += <double>pairs[i, j] * lattice.exp_trans[i * lattice.width + j]
            pairs[i, j] = 0


def copy_to_rows(const float[::1] weights, const int32_t[:, ::1] places, float[::1] rows):
    """Copy weights into the flattened rows: rows[place] = weights[index] for each (index, place) of places[K, 2]."""
    cdef Py_ssize_t k
    with nogil:
        for k in range(places.shape[0]):
            rows[places[k, 1]] = weights[places[k, 0]]


def copy_from_rows(float[::1] weights, const int32_t[:, ::1] places, const float[::1] rows):
    """Copy the flattened rows back into the weights, which reverses `copy_to_rows`."""
    cdef Py_ssize_t k
    with nogil:
        for k in range(places.shape[0]):
            weights[places[k, 0]] = rows[places[k, 1]]


cdef class Perceptron:
    """The state of an averaged perceptron, which updates `weights` and `timed_updates` in place.

    For a sequence of weight c, with gold path y, Viterbi path z and feature counts F:

        change         = c * (F(y) - F(z))
        weights       += change
        timed_updates += clock * change
        clock         += 1

    The average of the weights after each sequence is then weights - timed_updates / clock, so an update touches only
    the weights that change.
    """

    cdef const int64_t[::1] starts, indptr, offsets
    cdef const int32_t[::1] ids, label_ids
    cdef const int32_t[:, ::1] transition_index  # [L, L] the index of each transition's weight, or -1 for none
    cdef const uint16_t[::1] labels
    cdef const float[::1] values, sequence_weights
    cdef float[::1] weights
    cdef double[::1] timed_updates
    cdef readonly int64_t clock

    def __init__(self, problem, weights, timed_updates, transition_index):
        self.starts, self.indptr, self.ids, self.values = problem.starts, problem.indptr, problem.ids, problem.values
        self.label_ids, self.sequence_weights = problem.label_ids, problem.sequence_weights
        self.offsets, self.labels = problem.offsets, problem.pair_labels
        self.weights, self.timed_updates, self.transition_index = weights, timed_updates, transition_index

    def sweep(self, Workspace work not None, const int64_t[::1] order):
        """Decode each sequence of `order` and update the weights.

        Return the weighted number of wrong tokens, or inf on overflow. The workspace's transitions are updated too, but
        not their exponentials, so it stays valid for Viterbi only.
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
                self.fill_scores(&work.lattice, start, tokens)
                if not kernels().shift_scores(&work.lattice, tokens):
                    mistakes = INFINITY
                    break
                kernels().viterbi(&work.lattice, tokens, &path[0])
                gold = &self.label_ids[start]
                for t in range(tokens):
                    if path[t] != gold[t]:
                        mistakes += weight
                        self.update_token(start + t, gold[t], path[t], weight)
                    if t > 0 and (path[t] != gold[t] or path[t - 1] != gold[t - 1]):
                        self.update_transition(&work.lattice, gold[t - 1], gold[t], weight)
                        self.update_transition(&work.lattice, path[t - 1], path[t], -weight)
                self.clock += 1
        return mistakes

    cdef void fill_scores(self, Lattice *lattice, Py_ssize_t start, Py_ssize_t tokens) noexcept nogil:
        """Set the lattice's label scores from the current weights."""
        cdef Py_ssize_t t, use, k
        cdef float value
        cdef float *row
        check_index(tokens - 1, lattice.capacity)
        for t in range(tokens):
            row = lattice.scores + t * lattice.width
            for k in range(lattice.width):
                row[k] = 0
            for use in range(self.indptr[start + t], self.indptr[start + t + 1]):
                value = 1 if self.values is None else self.values[use]
                for k in range(self.offsets[self.ids[use]], self.offsets[self.ids[use] + 1]):
                    row[self.labels[k]] += value * self.weights[k]

    cdef inline void update_weight(self, Py_ssize_t k, float change) noexcept nogil:
        self.weights[k] += change
        self.timed_updates[k] += <double>change * self.clock

    cdef void update_token(self, Py_ssize_t token, int gold, int predicted, float weight) noexcept nogil:
        """Move the weights of a mislabelled token's attributes towards the gold label and away from the predicted."""
        cdef Py_ssize_t use, k
        cdef float change
        for use in range(self.indptr[token], self.indptr[token + 1]):
            change = weight if self.values is None else weight * self.values[use]
            for k in range(self.offsets[self.ids[use]], self.offsets[self.ids[use] + 1]):
                if self.labels[k] == gold:
                    self.update_weight(k, change)
                elif self.labels[k] == predicted:
                    self.update_weight(k, -change)

    cdef void update_transition(self, Lattice *lattice, int i, int j, float change) noexcept nogil:
        if self.transition_index[i, j] >= 0:
            self.update_weight(self.transition_index[i, j], change)
            lattice.transitions[i * lattice.width + j] += change
            lattice.transitions_t[j * lattice.width + i] += change


cdef float *address(float[::1] vector) noexcept:
    return &vector[0]


cdef class LbfgsState:
    """The vectors of L-BFGS, and the passes over them. `_kernels/descent.h` gives the formulas.

    Each pass covers the entries first:end, so threads may run it together on ranges that do not overlap.
    """

    cdef Descent descent
    cdef const float[::1] units
    cdef readonly object x, gradient, trial, trial_gradient, pseudo_gradient, direction, history

    def __init__(self, const float[::1] start, float c1, float c2, const float[::1] units, Py_ssize_t history_rows):
        cdef Py_ssize_t size = start.shape[0]
        # An odd number of cache lines keeps the same entry of each vector from falling into one set of the cache.
        cdef Py_ssize_t stride = ((size + 15) // 16 | 1) * 16
        # x and trial have their own allocation, so a caller that keeps the result does not keep the history alive.
        self.x, self.trial = new_rows(2, stride)[:, :size]
        vectors = new_rows(4 + history_rows, stride)[:, :size]
        self.gradient, self.trial_gradient, self.pseudo_gradient, self.direction = vectors[:4]
        self.history, self.units, self.x[:] = vectors[4:], units, start
        self.descent = Descent(
            c1, c2, NULL, address(self.x), address(self.gradient), address(self.trial), address(self.trial_gradient),
            address(self.pseudo_gradient), address(self.direction), address(self.history[0]), stride,
        )
        if units is not None:
            self.descent.units = &self.units[0]
        if c1 == 0:
            self.pseudo_gradient, self.descent.pseudo_gradient = self.gradient, self.descent.gradient

    def accept(self):
        """Make the trial point the current one, by swapping the two points and their gradients."""
        cdef Descent *d = &self.descent
        self.x, self.trial = self.trial, self.x
        self.gradient, self.trial_gradient = self.trial_gradient, self.gradient
        d.x, d.trial, d.gradient, d.trial_gradient = d.trial, d.x, d.trial_gradient, d.gradient
        if d.c1 == 0:
            self.pseudo_gradient, d.pseudo_gradient = self.gradient, d.gradient

    def set_direction(self, const float[::1] coefficients, Py_ssize_t first, Py_ssize_t end):
        """Form the search direction, and return its dot product with the pseudo-gradient."""
        cdef double total
        with nogil:
            total = kernels().set_direction(&self.descent, first, end, &coefficients[0], coefficients.shape[0] - 1)
        return total

    def set_trial(self, float length, Py_ssize_t first, Py_ssize_t end):
        """Set the trial point, `length` along the direction. Return the three sums that the line search needs."""
        result = np.zeros(3)
        cdef double[::1] sums = result
        with nogil:
            kernels().set_trial(&self.descent, first, end, length, &sums[0])
        return result

    def record_step(self, Py_ssize_t slot, Py_ssize_t rows, Py_ssize_t first, Py_ssize_t end):
        """Store the accepted step in a slot of the history. Return the [rows + 1, 2] dot products with it."""
        result = np.zeros((rows + 1, 2))
        cdef double[:, ::1] dots = result
        with nogil:
            kernels().record_step(&self.descent, first, end, slot, rows, &dots[0, 0])
        return result
