/* Belief propagation over pairs of variables with up to four states, a float32 vector to a message. Only _graph.pyx
 * includes this, and crf/graph_solver.py describes the arrays. */
#include "support.h"

#define VECTORS_PORTABLE
#include "vectors.h"

#define AHEAD 48 /* variables between a prefetch and its use */

#ifdef LANEWISE
INLINE vec v_div(vec a, vec b) { LANEWISE(a.lane[i] / b.lane[i]); }
#else
INLINE vec v_div(vec a, vec b) { return a / b; }
#endif

/* The largest lane in every lane, with no branch. */
INLINE vec v_peak(vec a) {
#if defined(ECRF_X86) && !defined(LANEWISE)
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

/* The scores with the best state at 0, and -inf in the spare lanes. */
INLINE void shift_scores(const double *scores, int states, float *shifted) {
    double top = scores[0];
    for (int s = 1; s < states; s++) top = scores[s] > top ? scores[s] : top;
    UNROLLED(s, LANES) shifted[s] = s < states ? (float)(scores[s] - top) : -INFINITY;
}

/* In two passes, because a vector read straight after its lanes were written must wait for them. */
static void pair_priors(ptrdiff_t count, const int32_t *cells, const double *scores, float *priors) {
    unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < count; v++) {
        if (v + AHEAD < count) prefetch(scores + cells[2 * (v + AHEAD)]);
        shift_scores(scores + cells[2 * v], cells[2 * v + 1], priors + LANES * v);
    }
    for (ptrdiff_t v = 0; v < count; v++) v_store(priors + LANES * v, v_exp(v_load(priors + LANES * v)));
    restore_denormals(mode);
}

static vec steep_belief(const double *scores, int states, const float *incoming, ptrdiff_t degree) {
    double sums[LANES];
    float shifted[LANES];
    for (int s = 0; s < states; s++) {
        sums[s] = scores[s];
        for (ptrdiff_t k = 0; k < degree; k++) sums[s] += logf(incoming[LANES * k + s]);
    }
    shift_scores(sums, states, shifted);
    return v_exp(v_load(shifted));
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
        if (v + AHEAD < g.count) prefetch(probabilities + g.cells[2 * (v + AHEAD)]);
        vec belief = belief_of(g, v);
        belief = v_div(belief, v_all(v_total(belief)));
        UNROLLED(s, LANES) if (s < g.cells[2 * v + 1]) probabilities[g.cells[2 * v] + s] = LANE(belief, s);
    }
    restore_denormals(mode);
}

INLINE void note_change(vec reply, vec old, vec *rise, vec *fall) {
    const vec ratio = v_div(reply, old);
    *rise = v_max(*rise, ratio);
    *fall = v_max(*fall, v_mul(ratio, v_all(-1)));
}

/* Each variable forms its belief once, and divides each incoming message out of it to make the reply. */
INLINE float send_replies(PairGraph g, const int32_t *begins, const int32_t *ends, float damping, int backward,
                          int maximise) {
    vec rise = v_all(1), fall = v_all(-1), last_reply = v_all(1), last_old = v_all(1);
    ptrdiff_t step = backward ? -1 : 1, v = backward ? g.count - 1 : 0;
    for (ptrdiff_t left = g.count; left > 0; left--, v += step) {
        if (left > AHEAD) /* replies land all over the array */
            for (ptrdiff_t k = begins[v + AHEAD * step]; k < ends[v + AHEAD * step]; k++)
                prefetch(g.messages + LANES * (ptrdiff_t)g.routes[2 * k]);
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
            note_change(last_reply, last_old, &rise, &fall); /* one message late, when its operands are ready */
            last_reply = reply, last_old = old;
            v_store(target, damping ? v_fma(reply, v_all(1 - damping), v_mul(old, v_all(damping))) : reply);
        }
    }
    note_change(last_reply, last_old, &rise, &fall);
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
