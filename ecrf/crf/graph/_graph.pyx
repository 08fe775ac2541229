"""The inner loops of belief propagation, one sweep for each call.

`ecrf.crf.graph.solver` builds the arrays and documents their shapes. Nothing is checked here.
"""

from libc.math cimport INFINITY, exp, fabs, log
from libc.stdint cimport int32_t, int64_t, uint8_t

from ecrf._core cimport PairGraph, kernels


cdef class PairSolver:
    """Runs the pairwise kernel of `_kernels/pairs.h`, which updates `messages` in place.

    The constructor fills `priors`, and holds on to the arrays because the kernel keeps pointers into them.
    """

    cdef PairGraph graph
    cdef tuple arrays

    def __init__(
        self,
        const int32_t[::1] starts,
        const int32_t[:, ::1] routes,
        const uint8_t[::1] twins,
        const int32_t[:, ::1] cells,
        const double[::1] scores,
        const float[:, :, ::1] tables,
        float[:, ::1] priors,
        float[:, ::1] messages,
        Py_ssize_t safe_degree,
    ):
        self.arrays = starts, routes, twins, cells, scores, tables, priors, messages
        self.graph.count, self.graph.safe_degree = cells.shape[0], safe_degree
        self.graph.starts, self.graph.routes, self.graph.cells = &starts[0], &routes[0, 0], &cells[0, 0]
        self.graph.twins, self.graph.scores, self.graph.tables = &twins[0], &scores[0], &tables[0, 0, 0]
        self.graph.priors, self.graph.messages = &priors[0, 0], &messages[0, 0]
        with nogil:
            kernels().pair_priors(&self.graph)

    def sweep(self, const int32_t[::1] begins, const int32_t[::1] ends, float damping, bint backward, bint maximise):
        """Reply to each variable's slots begins[v]:ends[v]. Return the largest change of a log message, undamped."""
        cdef double ratio
        with nogil:
            ratio = kernels().pair_sweep(&self.graph, &begins[0], &ends[0], damping, backward, maximise)
        return log(ratio)

    def beliefs(self, double[::1] probabilities):
        """Fill probabilities[all states] with the normalised beliefs."""
        with nogil:
            kernels().pair_beliefs(&self.graph, &probabilities[0])


def add_terms(const int64_t[::1] places, const int64_t[::1] weight_ids, const double[::1] values,
              const double[::1] weights, double[::1] scores):
    """Add the unary terms to the scores: scores[places[k]] += weights[weight_ids[k]] * values[k] for each k."""
    cdef Py_ssize_t k
    with nogil:
        for k in range(places.shape[0]):
            scores[places[k]] += weights[weight_ids[k]] * values[k]


def order_breadth_first(
    const int64_t[::1] starts,
    const int64_t[::1] neighbours,
    const int64_t[:, ::1] factors,
    const int64_t[:, ::1] edges,
    int64_t[::1] variable_order,
    int64_t[::1] factor_order,
    int64_t[::1] depths,
    uint8_t[::1] seen,
):
    """Order the variables and factors breadth first, and set each variable's depth.

    Variable v is in the factors neighbours[starts[v]:starts[v + 1]]. seen[V + F] and depths[V] must start as zeros.
    """
    cdef Py_ssize_t n = variable_order.shape[0], head = 0, tail = 0, factor_count = 0, root, v, k, f, e
    with nogil:
        for root in range(n):
            if not seen[root]:
                seen[root] = True
                variable_order[tail] = root
                tail += 1
            while head < tail:
                v = variable_order[head]
                head += 1
                for k in range(starts[v], starts[v + 1]):
                    f = neighbours[k]
                    if seen[n + f]:
                        continue
                    seen[n + f] = True
                    factor_order[factor_count] = f
                    factor_count += 1
                    for e in range(factors[f, 0], factors[f, 1]):
                        if not seen[edges[e, 0]]:
                            seen[edges[e, 0]] = True
                            variable_order[tail] = edges[e, 0]
                            depths[edges[e, 0]] = depths[v] + 1
                            tail += 1


cdef inline void fill_joint(
    const int64_t *edges, Py_ssize_t arity, const double *table, const double *messages, const double *beliefs,
    double *joint,
) noexcept nogil:
    """Fill a factor's joint log belief, in C order: joint(x) = table(x) + sum_v (b[v](x[v]) - m[f -> v](x[v]))."""
    cdef Py_ssize_t cells = 1, a, c, s, n
    cdef double before
    joint[0] = 0
    for a in range(arity):
        n = edges[4 * a + 1]
        for c in range(cells - 1, -1, -1):
            before = joint[c]
            for s in range(n):
                joint[c * n + s] = before + (beliefs[edges[4 * a + 2] + s] - messages[edges[4 * a + 3] + s])
        cells *= n
    for c in range(cells):
        joint[c] += table[c]


cdef inline double marginalise(
    const double *joint, Py_ssize_t blocks, Py_ssize_t stride, Py_ssize_t run, bint maximise
) noexcept nogil:
    """Return the log-sum-exp, or the maximum, of the cells in which one variable has one state.

    Those cells are `blocks` runs of `run` cells each, which start `stride` apart.
    """
    cdef double top = -INFINITY, total = 0
    cdef Py_ssize_t b, c
    for b in range(blocks):
        for c in range(b * stride, b * stride + run):
            top = max(top, joint[c])
    if maximise or top == -INFINITY:
        return top
    for b in range(blocks):
        for c in range(b * stride, b * stride + run):
            if joint[c] == top:
                total += 1
            elif joint[c] > top - 40:
                total += exp(joint[c] - top)
    return top + log(total)


def sweep(
    const int64_t[::1] order,
    const int64_t[:, ::1] factors,
    const int64_t[:, ::1] edges,
    const double[::1] tables,
    const int64_t[::1] evidence,
    double[::1] messages,
    double[::1] beliefs,
    double[:, ::1] scratch,
    double damping,
    bint backward,
    bint maximise,
):
    """Update the messages of every factor in `order`. Return the largest change of a message before damping.

    All values are logarithms. Factor f sends each of its variables v a message m, and b is a variable's belief:

        b[v](s)      = unary[v](s) + sum_f m[f -> v](s)
        cavity[v](s) = b[v](s) - m[f -> v](s)
        joint(x)     = table(x) + sum_v cavity[v](x[v])
        reply(s)     = log sum_{x: x[v] = s} exp(joint(x)) - cavity[v](s)    (sum-product)
        reply(s)     = max_{x: x[v] = s} joint(x) - cavity[v](s)             (max-product)
        m[f -> v]   += (1 - damping) * (reply - max(reply) - m[f -> v])

    The cavity is the variable's message to the factor. It is never stored, because each belief is updated along with
    the message. A variable with evidence gets no messages. scratch is [2, cells of the largest table].
    """
    cdef Py_ssize_t count = order.shape[0], i, f, e, s, n, run, blocks, belief_start, message_start
    cdef double change = 0, top, step
    cdef double *joint = &scratch[0, 0]
    cdef double *reply = &scratch[1, 0]
    with nogil:
        for i in range(count):
            f = order[count - 1 - i if backward else i]
            e = factors[f, 0]
            fill_joint(&edges[e, 0], factors[f, 1] - e, &tables[factors[f, 2]], &messages[0], &beliefs[0], joint)
            blocks, run = 1, factors[f, 3]
            for e in range(factors[f, 0], factors[f, 1]):
                n, belief_start, message_start = edges[e, 1], edges[e, 2], edges[e, 3]
                run //= n
                if evidence[edges[e, 0]] < 0:
                    top = -INFINITY
                    for s in range(n):
                        reply[s] = marginalise(joint + s * run, blocks, n * run, run, maximise)
                        reply[s] -= beliefs[belief_start + s] - messages[message_start + s]
                        top = max(top, reply[s])
                    for s in range(n):
                        step = reply[s] - top - messages[message_start + s]
                        change = max(change, fabs(step))
                        messages[message_start + s] += (1 - damping) * step
                        beliefs[belief_start + s] += (1 - damping) * step
                blocks *= n
    return change


def decode(
    const int64_t[::1] order,
    const int64_t[:, ::1] factors,
    const int64_t[:, ::1] edges,
    const double[::1] tables,
    const double[::1] messages,
    double[::1] beliefs,
    double[:, ::1] scratch,
    int64_t[::1] states,
):
    """Fill states[V] with a joint labelling, after max-product.

    Each factor in turn takes its best cell that agrees with the states chosen so far, so ties are broken consistently.
    A choice is recorded by setting the beliefs of the variable's other states to -inf.
    """
    cdef Py_ssize_t i, f, e, s, c, best
    cdef double *joint = &scratch[0, 0]
    with nogil:
        for i in range(order.shape[0]):
            f = order[i]
            e = factors[f, 0]
            fill_joint(&edges[e, 0], factors[f, 1] - e, &tables[factors[f, 2]], &messages[0], &beliefs[0], joint)
            best = 0
            for c in range(factors[f, 3]):
                if joint[c] > joint[best]:
                    best = c
            for e in range(factors[f, 1] - 1, factors[f, 0] - 1, -1):
                states[edges[e, 0]] = best % edges[e, 1]
                best //= edges[e, 1]
                for s in range(edges[e, 1]):
                    if s != states[edges[e, 0]]:
                        beliefs[edges[e, 2] + s] = -INFINITY
