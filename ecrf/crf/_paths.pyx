"""Best paths together with their probabilities, for little more than the cost of the probabilities.

A path with over half of the probability is the best one, and is then made of each token's likeliest label. So Viterbi
is needed only where the model is unsure.
"""

from libc.stdint cimport int32_t, int64_t

from ecrf._core cimport Lattice, Workspace, kernels

cdef double SURE = 0.51  # a half, and room for rounding


def weigh_paths(Workspace work not None, const float[:, :] scores, const int64_t[::1] starts, int32_t[::1] path,
                double[:, ::1] factors):
    """Fill path[N] and factors[3, N] as `Chain.weighed_paths` describes. The caller checks shapes and offsets.

    False if a score is unusable, or a sequence is beyond the range of float32.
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
            if not (likeliest(&work.lattice, tokens, &path[first])
                    and weigh(&work.lattice, first, tokens, &path[first], factors) > SURE):
                work.load(scores, first, tokens)  # both overwrite only lattice.states
                kernels().viterbi(&work.lattice, tokens, &path[first])
                weigh(&work.lattice, first, tokens, &path[first], factors)
    return usable


cdef bint likeliest(const Lattice *lattice, Py_ssize_t tokens, int32_t *path) noexcept nogil:
    """After backward, each token's label with a marginal above a half. False if a token has none."""
    cdef Py_ssize_t t, j = 0
    cdef const float *marginals
    for t in range(tokens):
        marginals = lattice.states + t * lattice.width
        if not marginals[j] > 0.5:
            for j in range(lattice.labels):
                if marginals[j] > 0.5:
                    break
            else:
                return False
        path[t] = <int32_t>j
    return True


cdef double weigh(const Lattice *lattice, Py_ssize_t first, Py_ssize_t tokens, const int32_t *path,
                  double[:, ::1] factors) noexcept nogil:
    """Write the factors of one sequence's path, and return its probability."""
    cdef Py_ssize_t t, cell
    cdef double step, whole = lattice.alpha[path[0]]
    for t in range(tokens):
        cell = t * lattice.width + path[t]
        step = <double>lattice.factors[path[t - 1] * lattice.width + path[t]] * lattice.emit[cell] if t else 1
        factors[0, first + t], factors[1, first + t] = lattice.alpha[cell], step
        factors[2, first + t] = <double>lattice.ahead[cell] / lattice.emit[cell] if lattice.emit[cell] > 0 else 0
        whole *= step
    return whole
