/* Belief propagation on a graph of pairwise factors whose variables have up to four states. The
 * arrays of `PairGraph` are built by crf/graph/solver.py.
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
 * A message is four float32 probabilities, so an update takes no exp or log. Messages are stored by
 * receiver, in E slots, two for each factor. A belief therefore reads contiguous memory, and only the replies are
 * scattered.
 *
 * A vector of eight lanes holds the messages of two variables, v and w. They are twins: next in order, with as many
 * slots in each direction, and not neighbours. For a variable without a twin, and with four lanes, w is v. */
#define STATES 4
#define HAS_TWINS (LANES == 2 * STATES)
#define VARIABLES_AHEAD 48 /* between a prefetch and its use */
#define SLOTS_AHEAD 96

/* v_load_two and v_store_two move the halves of a vector. SPREAD puts one state in all the lanes of its half, and
 * v_peak the largest. */
#if defined(VECTORS_AVX2)
#define v_div _mm256_div_ps
#define v_min _mm256_min_ps
#define SHUFFLE _mm256_permute_ps
INLINE vec v_load_two(const float *low, const float *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}
INLINE void v_store_two(float *low, float *high, vec a) {
    _mm_storeu_ps(low, _mm256_castps256_ps128(a));
    _mm_storeu_ps(high, _mm256_extractf128_ps(a, 1));
}
#else
#ifdef LANEWISE
INLINE vec v_div(vec a, vec b) { LANEWISE(a.lane[i] / b.lane[i]); }
#else
INLINE vec v_div(vec a, vec b) { return a / b; }
#endif
#if defined(ECRF_X86) && !defined(LANEWISE)
#include <emmintrin.h>
#define v_min _mm_min_ps
#define SHUFFLE(a, order) ((vec)_mm_shuffle_epi32((__m128i)(a), order))
#else
INLINE vec v_min(vec a, vec b) { return v_mul(v_max(v_mul(a, v_all(-1)), v_mul(b, v_all(-1))), v_all(-1)); }
#endif
#define v_load_two(low, high) ((void)(high), v_load(low))
#define v_store_two(low, high, a) ((void)(high), v_store(low, a))
#endif

#ifdef SHUFFLE
#define SPREAD(a, state) SHUFFLE(a, 0x55 * (state))
INLINE vec v_peak(vec a) {
    a = v_max(a, SHUFFLE(a, 0x4E));
    return v_max(a, SHUFFLE(a, 0xB1));
}
#else
#define SPREAD(a, state) v_all(LANE(a, state))
INLINE vec v_peak(vec a) { return v_all(v_largest(a)); }
#endif

/* Writes a variable's scores less their maximum, with -inf in the unused lanes. */
INLINE void shift_unary(const double *scores, int states, float *shifted) {
    double top = scores[0];
    for (int s = 1; s < states; s++) top = scores[s] > top ? scores[s] : top;
    UNROLLED(s, STATES) shifted[s] = s < states ? (float)(scores[s] - top) : -INFINITY;
}

/* Fills the priors: phi[v] = exp(scores of v - their maximum). It takes two passes, because a vector load stalls if it
 * comes straight after the stores to its lanes. */
static void pair_priors(const PairGraph *graph) {
    const PairGraph g = *graph;
    const unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < g.count; v++) {
        if (v + VARIABLES_AHEAD < g.count) prefetch(g.scores + g.cells[2 * (v + VARIABLES_AHEAD)]);
        shift_unary(g.scores + g.cells[2 * v], g.cells[2 * v + 1], g.priors + STATES * v);
    }
    for (ptrdiff_t v = 0; v < g.count; v += 1 + HAS_TWINS) {
        float *low = g.priors + STATES * v, *high = low + STATES * (v + 1 < g.count);
        v_store_two(low, high, v_exp(v_load_two(low, high)));
    }
    restore_denormals(mode);
}

/* Writes log b[v] less its maximum, for a variable with too many neighbours to multiply their messages. */
static void sum_in_logs(const PairGraph *g, ptrdiff_t v, float *shifted) {
    double sums[STATES] = {0};
    for (int s = 0; s < g->cells[2 * v + 1]; s++) {
        sums[s] = g->scores[g->cells[2 * v] + s];
        for (ptrdiff_t k = g->starts[v]; k < g->starts[v + 1]; k++) sums[s] += logf(g->messages[STATES * k + s]);
    }
    shift_unary(sums, g->cells[2 * v + 1], shifted);
}

/* Returns b[v] and b[w], which are not normalised. `g` is a copy of the graph, which stays in registers. */
INLINE vec compute_beliefs(const PairGraph *graph, PairGraph g, ptrdiff_t v, ptrdiff_t w) {
    const ptrdiff_t first = g.starts[v], end = g.starts[v + 1], gap = STATES * (w - v) * (end - first);
    if (end - first > g.safe_degree) {
        float low[STATES], high[STATES];
        sum_in_logs(graph, v, low);
        if (w != v) sum_in_logs(graph, w, high);
        return v_exp(v_load_two(low, w != v ? high : low));
    }
    vec beliefs = v_load_two(g.priors + STATES * v, g.priors + STATES * w);
    for (const float *message = g.messages + STATES * first; message < g.messages + STATES * end; message += STATES)
        beliefs = v_mul(beliefs, v_load_two(message, message + gap));
    return beliefs;
}

/* Returns the twin of v that is one `step` away, or else v. */
INLINE ptrdiff_t find_twin(PairGraph g, ptrdiff_t v, ptrdiff_t step) {
    return HAS_TWINS && (step > 0 ? g.twins[v] : v > 0 && g.twins[v - 1]) ? v + step : v;
}

/* Writes each variable's normalised belief to probabilities [all states]. */
static void pair_beliefs(const PairGraph *graph, double *probabilities) {
    const PairGraph g = *graph;
    const unsigned mode = flush_denormals();
    for (ptrdiff_t v = 0; v < g.count; v++) {
        if (v + VARIABLES_AHEAD < g.count) prefetch(probabilities + g.cells[2 * (v + VARIABLES_AHEAD)]);
        const vec b = compute_beliefs(graph, g, v, v);
        float shares[LANES];
        v_store(shares, v_div(b, v_add(v_add(SPREAD(b, 0), SPREAD(b, 2)), v_add(SPREAD(b, 1), SPREAD(b, 3)))));
        UNROLLED(s, STATES) if (s < g.cells[2 * v + 1]) probabilities[g.cells[2 * v] + s] = shares[s];
    }
    restore_denormals(mode);
}

/* Returns the replies to two cavities, through the tables `low` and `high`. */
INLINE vec compute_replies(vec cavities, const float *low, const float *high, int maximise) {
    const vec a = v_mul(SPREAD(cavities, 0), v_load_two(low, high));
    const vec b = v_mul(SPREAD(cavities, 1), v_load_two(low + STATES, high + STATES));
    const vec c = v_mul(SPREAD(cavities, 2), v_load_two(low + 2 * STATES, high + 2 * STATES));
    const vec d = v_mul(SPREAD(cavities, 3), v_load_two(low + 3 * STATES, high + 3 * STATES));
    const vec replies = maximise ? v_max(v_max(a, b), v_max(c, d)) : v_add(v_add(a, b), v_add(c, d));
    return v_div(replies, v_peak(replies));
}

/* Each variable v forms its belief once. Then, for each slot in begins[v]:ends[v], it divides that slot's message
 * out of the belief, which gives the cavity, and sends the reply. */
INLINE float send_replies(const PairGraph *graph, const int32_t *begins, const int32_t *ends, float damping,
                          ptrdiff_t step, int maximise) {
    const PairGraph g = *graph;
    const ptrdiff_t slot_count = g.starts[g.count], stop = step > 0 ? g.count : -1;
    /* The extreme ratios of a reply to the old message. Each is taken one message late, to avoid a stall. */
    vec rise = v_all(1), fall = v_all(1), last_replies = v_all(1), last_old = v_all(1);
    for (ptrdiff_t v = step > 0 ? 0 : g.count - 1, w; v != stop; v = w + step) {
        w = find_twin(g, v, step);
        const ptrdiff_t begin = begins[v], end = ends[v], gap = begins[w] - begin;
        if (begin == end) continue;
        const vec beliefs = compute_beliefs(graph, g, v, w);
        const int has_later = step > 0 ? end + gap + SLOTS_AHEAD <= slot_count : begin + gap >= SLOTS_AHEAD;
        const int32_t *later = g.routes + (has_later ? 2 * step * SLOTS_AHEAD : 0);
        for (ptrdiff_t k = begin, j = k + gap; k < end; k++, j++) {
            prefetch(g.messages + STATES * (ptrdiff_t)later[2 * k]);
            if (HAS_TWINS) prefetch(g.messages + STATES * (ptrdiff_t)later[2 * j]);
            float *low = g.messages + STATES * (ptrdiff_t)g.routes[2 * k];
            float *high = g.messages + STATES * (ptrdiff_t)g.routes[2 * j];
            const vec ratio = v_div(last_replies, last_old), old = v_load_two(low, high);
            const vec replies = compute_replies(
                v_div(beliefs, v_load_two(g.messages + STATES * k, g.messages + STATES * j)),
                g.tables + STATES * STATES * (ptrdiff_t)g.routes[2 * k + 1],
                g.tables + STATES * STATES * (ptrdiff_t)g.routes[2 * j + 1], maximise);
            rise = v_max(rise, ratio), fall = v_min(fall, ratio), last_replies = replies, last_old = old;
            v_store_two(low, high, damping ? v_fma(replies, v_all(1 - damping), v_mul(old, v_all(damping))) : replies);
        }
    }
    const vec ratio = v_div(last_replies, last_old);
    const float largest = v_largest(v_max(rise, ratio)), smallest = -v_largest(v_mul(v_min(fall, ratio), v_all(-1)));
    return largest > 1 / smallest ? largest : 1 / smallest;
}

/* Runs one sweep over the variables, and returns the largest factor by which an entry of a message rose or fell,
 * before damping. The constant arguments give each case its own compiled loop. */
static float pair_sweep(const PairGraph *graph, const int32_t *begins, const int32_t *ends, float damping,
                        int backward, int maximise) {
    const unsigned mode = flush_denormals();
    const ptrdiff_t step = backward ? -1 : 1;
    const float ratio = maximise   ? send_replies(graph, begins, ends, damping, step, 1)
                        : damping  ? send_replies(graph, begins, ends, damping, step, 0)
                        : backward ? send_replies(graph, begins, ends, 0, -1, 0)
                                   : send_replies(graph, begins, ends, 0, 1, 0);
    restore_denormals(mode);
    return ratio;
}
