/* Belief propagation over pairs of variables with up to four states, a float32 vector to a message. Only _graph.pyx
 * includes this, and graph_solver.py describes the arrays. */
#include <stddef.h>
#include <stdint.h>
#if defined(__GNUC__) && defined(__x86_64__)
#define ECRF_X86
#include <xmmintrin.h>
#endif
#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define INLINE static inline
#define PREFETCH(address) ((void)0)
#endif
#define VECTORS_PORTABLE
#include "_kernels/vectors.h"

#define AHEAD 24 /* variables between a prefetch and its use */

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

typedef struct {
    ptrdiff_t count, steep_degree; /* above that degree, a running product of messages might underflow */
    const int32_t *starts, *routes, *cells;
    const double *scores;
    const float *tables, *priors;
    float *messages;
} PairGraph;

/* exp(scores), with the best state at 1 and the spare lanes at 0. */
INLINE vec exponentials(const double *scores, int states) {
    double top = scores[0];
    float shifted[LANES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int s = 1; s < states; s++) top = scores[s] > top ? scores[s] : top;
    UNROLLED(s, LANES) if (s < states) shifted[s] = (float)(scores[s] - top);
    return v_exp(v_load(shifted));
}

static void pair_priors(ptrdiff_t count, const int32_t *cells, const double *scores, float *priors) {
    unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < count; v++) {
        if (v + AHEAD < count) PREFETCH(scores + cells[2 * (v + AHEAD)]);
        v_store(priors + LANES * v, exponentials(scores + cells[2 * v], cells[2 * v + 1]));
    }
    restore_denormals(mode);
}

static vec steep_belief(const double *scores, int states, const float *incoming, ptrdiff_t degree) {
    double sums[LANES];
    for (int s = 0; s < states; s++) {
        sums[s] = scores[s];
        for (ptrdiff_t k = 0; k < degree; k++) sums[s] += logf(incoming[LANES * k + s]);
    }
    return exponentials(sums, states);
}

/* A variable's prior times all its incoming messages. */
INLINE vec belief_of(PairGraph g, ptrdiff_t v) {
    ptrdiff_t first = g.starts[v], last = g.starts[v + 1];
    if (last - first > g.steep_degree)
        return steep_belief(g.scores + g.cells[2 * v], g.cells[2 * v + 1], g.messages + LANES * first, last - first);
    vec belief = v_load(g.priors + LANES * v);
    for (ptrdiff_t k = first; k < last; k++) belief = v_mul(belief, v_load(g.messages + LANES * k));
    return belief;
}

static void pair_beliefs(PairGraph g, double *probabilities) {
    unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < g.count; v++) {
        if (v + AHEAD < g.count) PREFETCH(probabilities + g.cells[2 * (v + AHEAD)]);
        vec belief = belief_of(g, v);
        belief = v_div(belief, v_all(v_total(belief)));
        UNROLLED(s, LANES) if (s < g.cells[2 * v + 1]) probabilities[g.cells[2 * v] + s] = LANE(belief, s);
    }
    restore_denormals(mode);
}

/* Each variable forms its belief once, and divides each incoming message out of it to make the reply. */
INLINE float send_replies(PairGraph g, const int32_t *begins, const int32_t *ends, float damping, int backward,
                          int maximise) {
    vec rise = v_all(1), fall = v_all(-1);
    ptrdiff_t step = backward ? -1 : 1, v = backward ? g.count - 1 : 0;
    for (ptrdiff_t left = g.count; left > 0; left--, v += step) {
        if (left > AHEAD) /* replies land all over the array */
            for (ptrdiff_t k = begins[v + AHEAD * step]; k < ends[v + AHEAD * step]; k++)
                PREFETCH(g.messages + LANES * (ptrdiff_t)g.routes[2 * k]);
        if (begins[v] == ends[v]) continue;
        vec belief = belief_of(g, v);
        for (ptrdiff_t k = begins[v], end = ends[v]; k < end; k++) {
            float *target = g.messages + LANES * (ptrdiff_t)g.routes[2 * k];
            const float *table = g.tables + LANES * LANES * (ptrdiff_t)g.routes[2 * k + 1];
            vec cavity = v_div(belief, v_load(g.messages + LANES * k)), old = v_load(target), terms[LANES];
            UNROLLED(s, LANES) terms[s] = v_mul(v_all(LANE(cavity, s)), v_load(table + LANES * s));
            vec reply = maximise ? v_max(v_max(terms[0], terms[1]), v_max(terms[2], terms[3]))
                                 : v_add(v_add(terms[0], terms[1]), v_add(terms[2], terms[3]));
            reply = v_div(reply, v_peak(reply));
            vec ratio = v_div(reply, old);
            rise = v_max(rise, ratio);
            fall = v_max(fall, v_mul(ratio, v_all(-1)));
            v_store(target, damping ? v_fma(reply, v_all(1 - damping), v_mul(old, v_all(damping))) : reply);
        }
    }
    return larger(v_largest(rise), -1 / v_largest(fall));
}

/* Returns the largest ratio of a message to its old value, or the reverse. Constants give each case its own loop. */
static float pair_sweep(PairGraph g, const int32_t *begins, const int32_t *ends, float damping, int backward,
                        int maximise) {
    unsigned mode = flush_denormals();
    float ratio = maximise  ? send_replies(g, begins, ends, damping, backward, 1)
                  : damping ? send_replies(g, begins, ends, damping, backward, 0)
                            : send_replies(g, begins, ends, 0, backward, 0);
    restore_denormals(mode);
    return ratio;
}
