"""Belief propagation, a sweep at a time. ecrf/crf/graph_solver.py describes the arrays; nothing is checked here."""

from libc.math cimport INFINITY, exp, fabs, log
from libc.stdint cimport int32_t, int64_t, uint8_t

cdef extern from *:
    """
    #include <stddef.h>
    #include <stdint.h>
    #if defined(__GNUC__) && defined(__x86_64__)
    #define ECRF_X86
    #include <xmmintrin.h>
    #endif
    #define INLINE static inline
    #define VECTORS_PORTABLE
    #include "_kernels/vectors.h"
    #ifdef LANEWISE
    INLINE vec v_div(vec a, vec b) { LANEWISE(a.lane[i] / b.lane[i]); }
    #else
    INLINE vec v_div(vec a, vec b) { return a / b; }
    #endif

    /* The largest lane in every lane, with no branch. */
    INLINE vec v_peak(vec a) {
    #ifdef ECRF_X86
        a = v_max(a, _mm_shuffle_ps(a, a, 0x4E));
        return v_max(a, _mm_shuffle_ps(a, a, 0xB1));
    #else
        return v_all(v_largest(a));
    #endif
    }

    /* A belief whose running product might underflow, summed in logarithms. */
    static vec steep_belief(const double *scores, const float *incoming, ptrdiff_t degree) {
        double sums[4], top = -INFINITY;
        float belief[4];
        for (int s = 0; s < 4; s++) {
            sums[s] = scores[s];
            for (ptrdiff_t k = 0; k < degree; k++) sums[s] += logf(incoming[4 * k + s]);
            if (sums[s] > top) top = sums[s];
        }
        for (int s = 0; s < 4; s++) belief[s] = (float)exp(sums[s] - top);
        return v_load(belief);
    }

    /* Each variable forms its belief once, and divides each incoming message out of it to make the reply. */
    static float pair_sweep(ptrdiff_t n, const int32_t *starts, const int32_t *begins, const int32_t *ends,
                            const int32_t *routes, const float *tables,
                            const double *scores, const float *priors, const uint8_t *steep, float *messages,
                            float *beliefs, float damping, int backward, int send) {
        unsigned mode = flush_denormals();
        vec rise = v_all(1), fall = v_all(-1);
        for (ptrdiff_t i = 0; i < n; i++) {
            ptrdiff_t v = backward ? n - 1 - i : i, first = starts[v], last = starts[v + 1];
    #ifdef __GNUC__
            ptrdiff_t ahead = backward ? v - 24 : v + 24; /* replies land all over the array */
            if (send && i + 24 < n)
                for (ptrdiff_t k = begins[ahead]; k < ends[ahead]; k++)
                    __builtin_prefetch(messages + 4 * (ptrdiff_t)routes[2 * k], 1);
    #endif
            vec belief = v_load(priors + 4 * v);
            if (steep[v]) belief = steep_belief(scores + 4 * v, messages + 4 * first, last - first);
            else for (ptrdiff_t k = first; k < last; k++) belief = v_mul(belief, v_load(messages + 4 * k));
            if (!send) v_store(beliefs + 4 * v, v_div(belief, v_all(v_total(belief))));
            else for (ptrdiff_t k = begins[v], end = ends[v]; k < end; k++) {
                float *target = messages + 4 * (ptrdiff_t)routes[2 * k];
                const float *table = tables + 16 * (ptrdiff_t)routes[2 * k + 1];
                vec cavity = v_div(belief, v_load(messages + 4 * k)), old = v_load(target);
                vec reply = v_mul(v_all(LANE(cavity, 0)), v_load(table));
                UNROLLED(s, 3) reply = v_fma(v_all(LANE(cavity, s + 1)), v_load(table + 4 * s + 4), reply);
                reply = v_div(reply, v_peak(reply));
                vec ratio = v_div(reply, old);
                rise = v_max(rise, ratio);
                fall = v_max(fall, v_mul(ratio, v_all(-1)));
                v_store(target, v_fma(reply, v_all(1 - damping), v_mul(old, v_all(damping))));
            }
        }
        restore_denormals(mode);
        return larger(v_largest(rise), -1 / v_largest(fall));
    }
    """
    float pair_sweep(
        Py_ssize_t, const int32_t *, const int32_t *, const int32_t *, const int32_t *, const float *,
        const double *, const float *, const uint8_t *, float *, float *, float, bint, bint
    ) noexcept nogil


def sweep_pairs(
    const int32_t[::1] starts,
    const int32_t[::1] begins,
    const int32_t[::1] ends,
    const int32_t[:, ::1] routes,
    const float[:, :, ::1] tables,
    const double[:, ::1] scores,
    const float[:, ::1] priors,
    const uint8_t[::1] steep,
    float[:, ::1] messages,
    float[:, ::1] beliefs,
    float damping,
    bint backward,
    bint send,
):
    """Reply to slots begins[v]:ends[v] and return the largest log change; or, without `send`, only fill beliefs."""
    cdef double ratio
    with nogil:
        ratio = pair_sweep(
            steep.shape[0], &starts[0], &begins[0], &ends[0], &routes[0, 0], &tables[0, 0, 0], &scores[0, 0],
            &priors[0, 0], &steep[0], &messages[0, 0], &beliefs[0, 0], damping, backward, send
        )
    return log(ratio)


def search(
    const int64_t[::1] starts,
    const int64_t[::1] neighbours,
    const int64_t[:, ::1] factors,
    const int64_t[:, ::1] edges,
    int64_t[::1] variable_order,
    int64_t[::1] factor_order,
    int64_t[::1] depths,
    uint8_t[::1] seen,
):
    """Order variables and factors breadth first. Variable v is in the factors neighbours[starts[v]:starts[v + 1]]."""
    cdef Py_ssize_t n = variable_order.shape[0], head = 0, tail = 0, found = 0, root, v, k, f, e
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
                    factor_order[found] = f
                    found += 1
                    for e in range(factors[f, 0], factors[f, 1]):
                        if not seen[edges[e, 0]]:
                            seen[edges[e, 0]] = True
                            variable_order[tail] = edges[e, 0]
                            depths[edges[e, 0]] = depths[v] + 1
                            tail += 1


cdef inline void join(
    const int64_t *edges, Py_ssize_t arity, const double *table, const double *messages, const double *beliefs,
    double *joint,
) noexcept nogil:
    """joint[cell] = table[cell] + the sum over the factor's variables of (belief - the factor's own message)."""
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


cdef inline double gather(
    const double *joint, Py_ssize_t blocks, Py_ssize_t stride, Py_ssize_t run, bint maximise
) noexcept nogil:
    """The maximum or log-sum-exp of the cells with one state of one variable: `blocks` runs, `stride` apart."""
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
    double[:, ::1] work,
    double damping,
    bint backward,
    bint maximise,
):
    """Update every factor's log messages, and the beliefs with them. Return the largest change before damping."""
    cdef Py_ssize_t count = order.shape[0], i, f, e, s, n, run, blocks, own, sent
    cdef double change = 0, top, step
    cdef double *joint = &work[0, 0]
    cdef double *reply = &work[1, 0]
    with nogil:
        for i in range(count):
            f = order[count - 1 - i if backward else i]
            e = factors[f, 0]
            join(&edges[e, 0], factors[f, 1] - e, &tables[factors[f, 2]], &messages[0], &beliefs[0], joint)
            blocks, run = 1, factors[f, 3]
            for e in range(factors[f, 0], factors[f, 1]):
                n, own, sent = edges[e, 1], edges[e, 2], edges[e, 3]
                run //= n
                if evidence[edges[e, 0]] < 0:
                    top = -INFINITY
                    for s in range(n):
                        reply[s] = gather(joint + s * run, blocks, n * run, run, maximise)
                        reply[s] -= beliefs[own + s] - messages[sent + s]
                        top = max(top, reply[s])
                    for s in range(n):
                        step = reply[s] - top - messages[sent + s]
                        change = max(change, fabs(step))
                        messages[sent + s] += (1 - damping) * step
                        beliefs[own + s] += (1 - damping) * step
                blocks *= n
    return change


def decode(
    const int64_t[::1] order,
    const int64_t[:, ::1] factors,
    const int64_t[:, ::1] edges,
    const double[::1] tables,
    const double[::1] messages,
    double[::1] beliefs,
    double[:, ::1] work,
    int64_t[::1] states,
):
    """Give each factor in turn its best cell that agrees with the states chosen so far, so that ties stay consistent.

    A choice is recorded by setting the beliefs of the variable's other states to minus infinity.
    """
    cdef Py_ssize_t i, f, e, s, c, best
    cdef double *joint = &work[0, 0]
    with nogil:
        for i in range(order.shape[0]):
            f = order[i]
            e = factors[f, 0]
            join(&edges[e, 0], factors[f, 1] - e, &tables[factors[f, 2]], &messages[0], &beliefs[0], joint)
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
