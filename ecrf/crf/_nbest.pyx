"""Finds the n best paths of each sequence. `ecrf._core` describes a batch, and the result for unusable scores."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from ecrf._core cimport Lattice, Workspace, check_signals_if_due


cdef void merge_best(const double[:, :, ::1] ranked, Py_ssize_t side, const float *offsets, int32_t[::1] taken,
                     double[::1] heads, double *best, int32_t *origins) noexcept nogil:
    """Merge the L descending lists ranked[side, i] + offsets[i], and keep the n largest in best[n].

    origins[n] says where each came from, as i * n + rank. taken[L] and heads[L] are scratch space.
    """
    cdef Py_ssize_t i, rank, winner, labels = ranked.shape[1], n = ranked.shape[2]
    cdef double top
    for i in range(labels):
        taken[i] = 0
        heads[i] = ranked[side, i, 0] + offsets[i]
    for rank in range(n):
        winner, top = 0, heads[0]
        for i in range(1, labels):
            if heads[i] > top:
                winner, top = i, heads[i]
        best[rank], origins[rank] = top, winner * n + taken[winner]
        taken[winner] += 1
        if taken[winner] < n:
            heads[winner] = ranked[side, winner, taken[winner]] + offsets[winner]


def nbest(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, int32_t[:, ::1] paths,
          double[:, ::1] log_probabilities):
    """Fill paths[n, N] and log_probabilities[S, n] with each sequence's n best paths, best first.

    This is Viterbi with a sorted list in each cell. delta[t, j, r] is the score of the r-th best path that has label j
    at token t:

        delta[0, j] = (s[0, j], -inf, ..., -inf)
        delta[t, j] = s[t, j] + the n largest of {delta[t - 1, i, r] + A[i, j] for all i and r}
        log p       = the n largest of {delta[T - 1, j, r] for all j and r} - log Z

    Only two tokens of delta are kept, in best[2, L, n]. origins[T, L, n] holds the back pointers, as i * n + r. The
    outputs are left as they are at ranks that have no path.
    """
    cdef Lattice *lattice = &work.lattice
    cdef Py_ssize_t s, t, j, rank, tokens, origin, n = paths.shape[0], labels = lattice.labels
    cdef double[:, :, ::1] best = np.empty((2, labels, n))
    cdef int32_t[:, :, ::1] origins = np.empty((lattice.capacity, labels, n), np.int32)
    cdef int32_t[::1] taken = np.empty(labels, np.int32), ends = np.empty(n, np.int32)
    cdef double[::1] heads = np.empty(labels), totals = np.empty(n)
    cdef bint usable = True
    cdef double work_done = 0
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
                    best[0, j, rank] = lattice.scores[j] if rank == 0 else -INFINITY
            for t in range(1, tokens):
                for j in range(labels):
                    merge_best(best, (t - 1) % 2, lattice.transitions_t + j * lattice.width, taken, heads,
                               &best[t % 2, j, 0], &origins[t, j, 0])
                    for rank in range(n):
                        best[t % 2, j, rank] += lattice.scores[t * lattice.width + j]
            merge_best(best, (tokens - 1) % 2, lattice.padding, taken, heads, &totals[0], &ends[0])
            for rank in range(n):
                if totals[rank] == -INFINITY:
                    break
                log_probabilities[s, rank] = min(totals[rank] - work.log_partition, 0)
                origin = ends[rank]
                for t in range(tokens - 1, -1, -1):
                    paths[rank, starts[s] + t] = origin // n
                    origin = origins[t, origin // n, origin % n]
            check_signals_if_due(&work_done, &work.lattice, tokens * n)
    return usable
