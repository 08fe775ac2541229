# cython: binding=False, always_allow_keywords=False
"""The compiled inference in the small CRF of organisations. The engine's would cost a library's reader NumPy."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free

cdef enum:
    PEOPLE, START, INSIDE, N_LABELS

cdef double NEGLIGIBLE = 0.01  # a potential for START

cdef struct Link:
    double potentials[N_LABELS]
    int back[N_LABELS]  # the best label before each


@cython.final
cdef class Chain:
    """The labels of a list's parts. No list starts with INSIDE.

    A part's potentials for START and INSIDE are the products of its pairs in `own` and `around`, and that for PEOPLE
    is 1. `moves[a][b]` is the potential of label b after label a.
    """

    cdef Link *links
    cdef Py_ssize_t size
    cdef double moves[N_LABELS][N_LABELS]

    def __cinit__(self, list own not None, list around not None, moves):
        cdef Py_ssize_t at
        cdef int label
        cdef double start, inside, start_around, inside_around
        if not own or len(own) != len(around):
            raise ValueError("a chain needs parts, each with two pairs of potentials")
        self.links, self.size = <Link *>PyMem_Calloc(len(own), sizeof(Link)), len(own)
        if self.links == NULL:
            raise MemoryError
        for at in range(self.size):
            start, inside = own[at]
            start_around, inside_around = around[at]
            self.links[at].potentials[PEOPLE] = 1.0
            self.links[at].potentials[START] = start * start_around
            self.links[at].potentials[INSIDE] = inside * inside_around if at else 0.0
        for label in range(N_LABELS):
            self.moves[label][PEOPLE], self.moves[label][START], self.moves[label][INSIDE] = moves[label]

    def __dealloc__(self):
        PyMem_Free(self.links)

    def find_best_labels(self):
        """Return the likeliest labels, by Viterbi's algorithm."""
        cdef double best[N_LABELS]
        cdef double steps[N_LABELS]
        cdef double reached[N_LABELS]
        cdef Py_ssize_t at
        cdef int label, previous
        cdef list labels = [<int>PEOPLE] * self.size
        if not self.has_start():
            return labels
        scale(best, self.links[0].potentials)
        for at in range(1, self.size):
            for label in range(N_LABELS):
                for previous in range(N_LABELS):
                    steps[previous] = best[previous] * self.moves[previous][label]
                previous = self.links[at].back[label] = find_highest(steps)
                reached[label] = steps[previous] * self.links[at].potentials[label]
            scale(best, reached)
        label = find_highest(best)
        for at in range(self.size - 1, -1, -1):
            labels[at], label = label, self.links[at].back[label]
        return labels

    def rate(self, list labels not None):
        """Return the probability of the labels, by the scaled forward algorithm."""
        cdef double forward[N_LABELS]
        cdef double reached[N_LABELS]
        cdef Py_ssize_t at
        cdef int label, previous
        if len(labels) != self.size:
            raise ValueError("each part needs one label")
        cdef int last, chosen = check_label(labels[0])
        cdef double probability = self.links[0].potentials[chosen] / scale(forward, self.links[0].potentials)
        for at in range(1, self.size):
            for label in range(N_LABELS):
                reached[label] = 0.0
                for previous in range(N_LABELS):
                    reached[label] += forward[previous] * self.moves[previous][label]
                reached[label] *= self.links[at].potentials[label]
            last, chosen = chosen, check_label(labels[at])
            probability *= self.moves[last][chosen] * self.links[at].potentials[chosen] / scale(forward, reached)
        return probability

    cdef bint has_start(self) noexcept:
        cdef Py_ssize_t at
        for at in range(self.size):
            if self.links[at].potentials[START] >= NEGLIGIBLE:
                return True
        return False


cdef int check_label(int label) except -1:
    if not 0 <= label < N_LABELS:
        raise ValueError(f"{label} is no label")
    return label


cdef double scale(double *shares, const double *values) noexcept:
    """Set `shares` to the values divided by their sum, and return that."""
    cdef double total = values[PEOPLE] + values[START] + values[INSIDE]
    cdef int label
    for label in range(N_LABELS):
        shares[label] = values[label] / total
    return total


cdef int find_highest(const double *values) noexcept:
    """Return the first label with the highest value."""
    cdef int label = START if values[START] > values[PEOPLE] else PEOPLE
    return INSIDE if values[INSIDE] > values[label] else label
