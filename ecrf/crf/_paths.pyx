"""Finds best paths and the probabilities of their spans, for little more than the cost of forward-backward.

A path with over half of the probability must be the best, and each of its labels then has a marginal above a half. So
the path is first read from the marginals, and Viterbi runs only if that path has no such majority.
"""

from libc.stdint cimport int32_t, int64_t

from ecrf._core cimport Lattice, Workspace, kernels

cdef double MAJORITY = 0.51  # a half, and room for rounding


def viterbi_with_factors(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts,
                         int32_t[::1] path, double[:, ::1] factors):
    """Fill path[N] and factors[3, N] as `Chain.viterbi_with_factors` describes. The caller checks shapes and offsets.

    Return False if a score is unusable, or if a sequence needs the float64 fallback.
    """
    cdef Py_ssize_t s, first, tokens
    cdef bint usable = True
    with nogil:
        for s in range(starts.shape[0] - 1):
            first, tokens = starts[s], starts[s + 1] - starts[s]
            if tokens == 0:
                continue
            usable = work.load(scores, first, tokens)
            if usable:
                work.forward(tokens)
                usable = not work.in_logs
            if not usable:
                break
            work.backward(tokens, 1)
            if not (pick_majority_labels(&work.lattice, tokens, &path[first])
                    and write_factors(&work.lattice, first, tokens, &path[first], factors) > MAJORITY):
                work.load(scores, first, tokens)  # This and Viterbi overwrite only lattice.scores.
                kernels().viterbi(&work.lattice, tokens, &path[first])
                write_factors(&work.lattice, first, tokens, &path[first], factors)
    return usable


cdef bint pick_majority_labels(const Lattice *lattice, Py_ssize_t tokens, int32_t *path) noexcept nogil:
    """Give each token the label whose marginal is above a half, after `backward`. Return False if one has none."""
    cdef Py_ssize_t t, j = 0
    cdef const float *marginals
    for t in range(tokens):
        marginals = lattice.scores + t * lattice.width
        if not marginals[j] > 0.5:
            for j in range(lattice.labels):
                if marginals[j] > 0.5:
                    break
            else:
                return False
        path[t] = <int32_t>j
    return True


cdef double write_factors(const Lattice *lattice, Py_ssize_t first, Py_ssize_t tokens, const int32_t *path,
                          double[:, ::1] factors) noexcept nogil:
    """Write the factors of one sequence's path y, and return its probability, opening[0] * prod_t step[t].

        opening[t] = alpha[t, y[t]]
        step[t]    = M[y[t - 1], y[t]] * emit[t, y[t]], or 1 at t = 0
        closing[t] = beta[t, y[t]] = emit_beta[t, y[t]] / emit[t, y[t]]
    """
    cdef Py_ssize_t t, cell
    cdef double step, probability = lattice.alpha[path[0]]
    for t in range(tokens):
        cell = t * lattice.width + path[t]
        step = <double>lattice.exp_trans[path[t - 1] * lattice.width + path[t]] * lattice.emit[cell] if t else 1
        factors[0, first + t], factors[1, first + t] = lattice.alpha[cell], step
        factors[2, first + t] = <double>lattice.emit_beta[cell] / lattice.emit[cell] if lattice.emit[cell] > 0 else 0
        probability *= step
    return probability
