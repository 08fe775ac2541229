/* Belief propagation on a graph of pairwise factors whose variables have up to four states. Only
 * crf/graph/_graph.pyx includes this, and crf/graph/solver.py builds the arrays.
 *
 * With unary potentials phi and pairwise potentials psi, the belief of v and its message to a neighbour u are:
 *
 *     b[v](x)      = phi[v](x) * prod_w m[w -> v](x)
 *     m[v -> u](y) = sum_x psi(x, y) * b[v](x) / m[u -> v](x)    (sum-product)
 *     m[v -> u](y) = max_x psi(x, y) * b[v](x) / m[u -> v](x)    (max-product)
 *
 * Each message is scaled to a maximum of 1, and damping mixes it with the old one: (1 - damping) * new + damping *
 * old.
 *
 * A message is one float32 vector of probabilities, so an update takes no exp or log. Messages are stored by
 * receiver, in E slots, two for each factor. A belief therefore reads contiguous memory, and only the replies are
 * scattered. */
#include "support.h"

#define VECTORS_PORTABLE
#include "vectors.h"

#define AHEAD 48 /* variables between a prefetch and its use */

#ifdef LANEWISE
INLINE vec v_div(vec a, vec b) { LANEWISE(a.lane[i] / b.lane[i]); }
#else
INLINE vec v_div(vec a, vec b) { return a / b; }
#endif

/* Returns the largest lane in every lane, without a branch. */
INLINE vec v_peak(vec a) {
#if defined(ECRF_X86) && !defined(LANEWISE)
    a = v_max(a, _mm_shuffle_ps(a, a, 0x4E));
    return v_max(a, _mm_shuffle_ps(a, a, 0xB1));
#else
    return v_all(v_largest(a));
#endif
}

typedef struct {
    ptrdiff_t count;       /* V */
    ptrdiff_t safe_degree; /* a product of more messages than this might underflow */
    const int32_t *starts; /* [V + 1] variable v receives the messages in slots starts[v]:starts[v + 1] */
    const int32_t *routes; /* [E, 2] for each slot, the slot that its reply goes to, and the reply's table */
    const int32_t *cells;  /* [V, 2] where the variable's states start in `scores`, and how many it has */
    const double *scores;  /* [all states] unary scores */
    const float *tables;   /* [tables, LANES, LANES] psi, indexed by the sender's state and then the receiver's */
    const float *priors;   /* [V, LANES] phi, with 0 in the unused lanes */
    float *messages;       /* [E, LANES] positive in every lane */
} PairGraph;

/* Writes a variable's scores less their maximum, with -inf in the unused lanes. */
INLINE void shift_unary(const double *scores, int states, float *shifted) {
    double top = scores[0];
    for (int s = 1; s < states; s++) top = scores[s] > top ? scores[s] : top;
    UNROLLED(s, LANES) shifted[s] = s < states ? (float)(scores[s] - top) : -INFINITY;
}

/* phi[v] = exp(scores of v - their maximum). It takes two passes, because a vector load stalls if it comes straight
 * after the stores to its lanes. */
static void pair_priors(ptrdiff_t count, const int32_t *cells, const double *scores, float *priors) {
    unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < count; v++) {
        if (v + AHEAD < count) prefetch(scores + cells[2 * (v + AHEAD)]);
        shift_unary(scores + cells[2 * v], cells[2 * v + 1], priors + LANES * v);
    }
    for (ptrdiff_t v = 0; v < count; v++) v_store(priors + LANES * v, v_exp(v_load(priors + LANES * v)));
    restore_denormals(mode);
}

/* Computes a belief as a sum of logarithms, for a variable with too many neighbours to multiply their messages. */
static vec belief_in_logs(const double *scores, int states, const float *incoming, ptrdiff_t degree) {
    double sums[LANES];
    float shifted[LANES];
    for (int s = 0; s < states; s++) {
        sums[s] = scores[s];
        for (ptrdiff_t k = 0; k < degree; k++) sums[s] += logf(incoming[LANES * k + s]);
    }
    shift_unary(sums, states, shifted);
    return v_exp(v_load(shifted));
}

/* Returns b[v], which is not normalised. */
INLINE vec compute_belief(PairGraph g, ptrdiff_t v) {
    ptrdiff_t first = g.starts[v], last = g.starts[v + 1];
    if (last - first > g.safe_degree)
        return belief_in_logs(g.scores + g.cells[2 * v], g.cells[2 * v + 1], g.messages + LANES * first, last - first);
    vec belief = v_load(g.priors + LANES * v);
    for (ptrdiff_t k = first; k < last; k++) belief = v_mul(belief, v_load(g.messages + LANES * k));
    return belief;
}

/* Writes each variable's normalised belief to probabilities [all states]. */
static void pair_beliefs(PairGraph g, double *probabilities) {
    unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < g.count; v++) {
        if (v + AHEAD < g.count) prefetch(probabilities + g.cells[2 * (v + AHEAD)]);
        vec belief = compute_belief(g, v);
        belief = v_div(belief, v_all(v_total(belief)));
        UNROLLED(s, LANES) if (s < g.cells[2 * v + 1]) probabilities[g.cells[2 * v] + s] = LANE(belief, s);
    }
    restore_denormals(mode);
}

/* Keeps the largest ratio of a new message to the old in `rise`, and minus the smallest in `fall`. */
INLINE void track_change(vec reply, vec old, vec *rise, vec *fall) {
    const vec ratio = v_div(reply, old);
    *rise = v_max(*rise, ratio);
    *fall = v_max(*fall, v_mul(ratio, v_all(-1)));
}

/* Each variable v forms its belief once. Then, for each slot in begins[v]:ends[v], it divides that slot's message
 * out of the belief, which gives the cavity, and sends the reply. */
INLINE float send_replies(PairGraph g, const int32_t *begins, const int32_t *ends, float damping, int backward,
                          int maximise) {
    vec rise = v_all(1), fall = v_all(-1), last_reply = v_all(1), last_old = v_all(1);
    ptrdiff_t step = backward ? -1 : 1, v = backward ? g.count - 1 : 0;
    for (ptrdiff_t left = g.count; left > 0; left--, v += step) {
        if (left > AHEAD) /* replies are scattered, so prefetch their slots */
            for (ptrdiff_t k = begins[v + AHEAD * step]; k < ends[v + AHEAD * step]; k++)
                prefetch(g.messages + LANES * (ptrdiff_t)g.routes[2 * k]);
        if (begins[v] == ends[v]) continue;
        vec belief = compute_belief(g, v);
        for (ptrdiff_t k = begins[v], end = ends[v]; k < end; k++) {
            float *target = g.messages + LANES * (ptrdiff_t)g.routes[2 * k];
            const float *table = g.tables + LANES * LANES * (ptrdiff_t)g.routes[2 * k + 1];
            vec cavity = v_div(belief, v_load(g.messages + LANES * k)), old = v_load(target), terms[LANES];
            UNROLLED(s, LANES) terms[s] = v_mul(v_all(LANE(cavity, s)), v_load(table + LANES * s));
            vec reply = maximise ? v_max(v_max(terms[0], terms[1]), v_max(terms[2], terms[3]))
                                 : v_add(v_add(terms[0], terms[1]), v_add(terms[2], terms[3]));
            reply = v_div(reply, v_peak(reply));
            track_change(last_reply, last_old, &rise, &fall); /* one message late, to avoid a stall */
            last_reply = reply, last_old = old;
            v_store(target, damping ? v_fma(reply, v_all(1 - damping), v_mul(old, v_all(damping))) : reply);
        }
    }
    track_change(last_reply, last_old, &rise, &fall);
    return larger(v_largest(rise), -1 / v_largest(fall));
}

/* Runs one sweep over the variables, and returns the largest factor by which an entry of a message rose or fell,
 * before damping. The constant arguments give each case its own compiled loop. */
static float pair_sweep(PairGraph g, const int32_t *begins, const int32_t *ends, float damping, int backward,
                        int maximise) {
    unsigned mode = flush_denormals();
    float ratio = maximise  ? send_replies(g, begins, ends, damping, backward, 1)
                  : damping ? send_replies(g, begins, ends, damping, backward, 0)
                            : send_replies(g, begins, ends, 0, backward, 0);
    restore_denormals(mode);
    return ratio;
}
