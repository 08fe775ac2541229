/* Viterbi and forward-backward over one sequence of T >= 1 tokens and L labels.
 *
 * The kernels see no features, only label scores s[t][j] and transitions A[i][j]:
 *
 *     score(y) = sum_t s[t][y[t]] + sum_{t >= 1} A[y[t - 1]][y[t]]
 *     p(y)     = exp(score(y)) / Z
 *
 * Call `shift_scores` first. Then call either `viterbi`, or `forward`, `backward` and, for a gradient, `add_pairs`.
 *
 * Each buffer has one row for each token, with the labels side by side (see `Lattice` in kernels.h). A step along
 * the chain is then a vector-matrix product that broadcasts x[i] over row i of the matrix: all loads are contiguous,
 * the totals stay in registers, and no T x L x L array is built. */
#define EACH_VECTOR(j) for (ptrdiff_t j = 0; j < width; j += LANES)
/* Rounding errors grow along a sequence, so Viterbi and the backward pass renormalise once in this many tokens. */
#define CORRECTION_PERIOD 32

/* Calls `function(width, lattice, ...)`. Up to 48 labels the width is a constant, so the loops over a row unroll. */
#define WITH_WIDTH(function, lattice, ...)                                                                             \
    switch ((lattice)->width) {                                                                                        \
    case 8: function(8, lattice, __VA_ARGS__); break;                                                                  \
    case 16: function(16, lattice, __VA_ARGS__); break;                                                                \
    case 24: function(24, lattice, __VA_ARGS__); break;                                                                \
    case 32: function(32, lattice, __VA_ARGS__); break;                                                                \
    case 40: function(40, lattice, __VA_ARGS__); break;                                                                \
    case 48: function(48, lattice, __VA_ARGS__); break;                                                                \
    default: function((lattice)->width, lattice, __VA_ARGS__);                                                         \
    }

#include "sparse.h"

enum { SUM_PRODUCT, MAX_SUM };

INLINE vec accumulate(const int semiring, vec x, vec entry, vec total) {
    return semiring == MAX_SUM ? v_max(total, v_add(x, entry)) : v_fma(x, entry, total);
}

/* Computes n vectors, from `column` on, of one step along the chain. x is [count] and the matrix is [count, width].
 *
 *     SUM_PRODUCT:  product[j] = sum_i x[i] * matrix[i][j]      out[j] = product[j] * local[j] * scale
 *     MAX_SUM:      product[j] = max_i (x[i] + matrix[i][j])    out[j] = product[j] + local[j]
 *
 * `product` may be NULL. A narrow panel keeps several sets of totals and gives the matrix's rows to each in turn,
 * which hides the latency of the additions. */
INLINE void step_panel(const int n, ptrdiff_t column, const int semiring, const float *x, const float *matrix,
                       ptrdiff_t count, ptrdiff_t width, const float *local, float scale, float *product,
                       float *out) {
    const int sets = n <= 3 ? 3 : n <= 6 ? 2 : 1;
    vec total[PANEL];
    UNROLLED(k, n * sets) total[k] = v_all(semiring == MAX_SUM ? -INFINITY : 0);
    matrix += column;
    for (; count >= sets; count -= sets) UNROLLED(set, sets) {
        vec entry = v_all(*x++);
        UNROLLED(k, n) total[set * n + k] = accumulate(semiring, entry, v_load(matrix + k * LANES), total[set * n + k]);
        matrix += width;
    }
    UNROLLED(set, sets - 1) if (set < count) {
        const vec entry = v_all(x[set]);
        UNROLLED(k, n) total[set * n + k] = accumulate(semiring, entry, v_load(matrix + k * LANES), total[set * n + k]);
        matrix += width;
    }
    UNROLLED(k, n) {
        const ptrdiff_t j = column + k * LANES;
        vec result = total[(sets - 1) * n + k];
        UNROLLED(set, sets - 1) {
            vec other = total[set * n + k];
            result = semiring == MAX_SUM ? v_max(result, other) : v_add(result, other);
        }
        v_store(out + j, semiring == MAX_SUM ? v_add(result, v_load(local + j))
                                         : v_mul(result, v_mul(v_load(local + j), v_all(scale))));
        if (product) v_store(product + j, result);
    }
}

INLINE void subtract_largest(float *row, ptrdiff_t width) {
    vec top = v_load(row);
    EACH_VECTOR(j) top = v_max(top, v_load(row + j));
    top = v_all(-v_largest(top));
    EACH_VECTOR(j) v_store(row + j, v_add(v_load(row + j), top));
}

INLINE void shift_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, int *usable) {
    const float *padding = lattice->padding + width - ROW_STEP;
    vec sum = v_all(0);
    for (float *row = lattice->scores, *end = row + tokens * width; row < end; row += width) {
        float *tail = row + width - ROW_STEP;
        for (int j = 0; j < ROW_STEP; j += LANES) v_store(tail + j, v_add(v_load(tail + j), v_load(padding + j)));
        subtract_largest(row, width);
        vec row_sum = v_load(row);
        for (ptrdiff_t j = LANES; j < width; j += LANES) row_sum = v_add(row_sum, v_load(row + j));
        sum = v_add(sum, row_sum);
    }
    *usable = v_total(sum) <= 0;
}

/* Shifts each token's scores so that the best is 0, and sets the padding to -inf:
 *
 *     s[t][j] -= max_k s[t][k]
 *
 * This changes no probability, and keeps exp(s) from overflowing. Returns 0 if a token has a NaN, a +inf or only
 * -inf. Each of those leaves a NaN in its row, so one test of the sum of all rows finds them. */
static int shift_scores(const Lattice *lattice, ptrdiff_t tokens) {
    int usable;
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(shift_rows, lattice, tokens, &usable)
    return usable;
}

/* Returns the first i that maximises row[i] + onward[i]. */
INLINE int32_t best_label(const float *row, const float *onward, ptrdiff_t labels, ptrdiff_t width) {
    vec top = v_all(-INFINITY);
    EACH_VECTOR(j) top = v_max(top, v_add(v_load(row + j), v_load(onward + j)));
    const float best = v_largest(top);
    int32_t i = 0;
    while (i < labels - 1 && (float)(row[i] + onward[i]) < best) i++;
    return i;
}

INLINE void viterbi_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, int32_t *path) {
    const ptrdiff_t labels = lattice->labels;
    const float *transitions = lattice->transitions, *onward = lattice->padding;
    float *delta = lattice->scores;
    for (ptrdiff_t t = 1; t < tokens; t++) {
        float *row = delta + t * width;
        FOR_PANELS(width, step_panel, MAX_SUM, row - width, transitions, labels, width, row, 1, NULL, row)
        if (t % CORRECTION_PERIOD == 0) subtract_largest(row, width);
    }
    for (ptrdiff_t t = tokens - 1; t >= 0; t--) {
        path[t] = best_label(delta + t * width, onward, labels, width);
        onward = lattice->transitions_t + path[t] * width;
    }
}

/* Viterbi. Writes the best labels to path[T], and overwrites the scores with delta [T, width]:
 *
 *     delta[0][j] = s[0][j]
 *     delta[t][j] = s[t][j] + max_i (delta[t - 1][i] + A[i][j])
 *     path[T - 1] = argmax_j delta[T - 1][j]
 *     path[t]     = argmax_i (delta[t][i] + A[i][path[t + 1]])
 *
 * No back pointers are stored, so the inner loop is only additions and maxima. The T pointers that lie on the best
 * path are recomputed on the way back, from the rows of transitions_t. Ties go to the lowest label. */
static void viterbi(const Lattice *lattice, ptrdiff_t tokens, int32_t *path) {
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(viterbi_rows, lattice, tokens, path)
}

/* Each forward step starts from `raw`, the previous row before it is normalised, and so need not wait for that row's
 * sum and division: raw[t] = HEADROOM * c[t] * alpha[t]. The factor keeps the sum of a raw row above 1 whenever c[t]
 * is above min_normaliser, so a raw row underflows no sooner than a normalised one would. */
#define HEADROOM 1267650600228229401496703205376.0f /* 2^100 */

INLINE void forward_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, double *log_partition,
                         int *trusted) {
    const ptrdiff_t labels = lattice->labels;
    const float *scores = lattice->scores, *exp_trans = lattice->exp_trans, min_normaliser = lattice->min_normaliser;
    float *emit = lattice->emit, *alpha = lattice->alpha, *raw = lattice->emit_beta, scale = 1;
    double product = 1, logarithm = (double)(tokens - 1) * lattice->max_transition;
    ptrdiff_t t;
    EACH_VECTOR(j) v_store(emit + j, v_exp(v_load(scores + j)));
    EACH_VECTOR(j) v_store(raw + j, v_mul(v_load(emit + j), v_all(HEADROOM)));
    for (t = 0; t < tokens; t++, scores += width, emit += width, alpha += width, raw += width) {
        if (t > 0 && lattice->sparse) {
            sparse_step(lattice->sparse, raw - width, width, emit, scale, NULL, raw);
        } else if (t > 0) {
            FOR_PANELS(width, step_panel, SUM_PRODUCT, raw - width, exp_trans, labels, width, emit, scale, NULL, raw)
        }
        vec sum = v_load(raw);
        for (ptrdiff_t j = LANES; j < width; j += LANES) sum = v_add(sum, v_load(raw + j));
        const float total = v_total(sum), normaliser = total * (1 / HEADROOM), inverse = 1 / total;
        if (!(normaliser > min_normaliser)) break;
        if (t + 1 < tokens) EACH_VECTOR(j) v_store(emit + width + j, v_exp(v_load(scores + width + j)));
        scale = inverse * HEADROOM;
        EACH_VECTOR(j) {
            v_store(emit + j, v_mul(v_load(emit + j), v_all(scale)));
            v_store(alpha + j, v_mul(v_load(raw + j), v_all(inverse)));
        }
        product *= normaliser;
        if (product < 1e-200 || product > 1e200) logarithm += log(product), product = 1;
    }
    *log_partition = logarithm + log(product);
    *trusted = t == tokens;
}

/* The scaled forward pass. Fills alpha and emit, both [T, width]. With M[i][j] = exp(A[i][j] - max_transition):
 *
 *     emit[t][j]  = exp(s[t][j]) / c[t]
 *     alpha[0][j] = emit[0][j]
 *     alpha[t][j] = emit[t][j] * sum_i alpha[t - 1][i] * M[i][j]
 *     log Z       = sum_t log c[t] + (T - 1) * max_transition
 *
 * The normaliser c[t] is whatever makes alpha[t] sum to 1, and Z is that of the shifted scores. Scaling takes one
 * exp for each score, where a pass in logarithms takes one for each pair of labels.
 *
 * Returns 0 if some c[t] is not above min_normaliser. The scores are untouched, so the caller can then redo the
 * sequence in float64 logarithms. */
static int forward(const Lattice *lattice, ptrdiff_t tokens, double *log_partition) {
    const unsigned mode = flush_denormals();
    int trusted;
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(forward_rows, lattice, tokens, log_partition, &trusted)
    restore_denormals(mode);
    return trusted;
}

INLINE void backward_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, float weight) {
    const ptrdiff_t labels = lattice->labels, last = (tokens - 1) * width;
    const float *alpha = lattice->alpha + last, *emit = lattice->emit + last, *exp_trans = lattice->exp_trans_t;
    float *beta = lattice->scores + last, *emit_beta = lattice->emit_beta + last;
    EACH_VECTOR(j) {
        v_store(emit_beta + j, v_mul(v_load(emit + j), v_all(weight)));
        v_store(beta + j, v_mul(v_load(alpha + j), v_all(weight)));
    }
    for (ptrdiff_t t = tokens - 2; t >= 0; t--) {
        alpha -= width, emit -= width, beta -= width, emit_beta -= width;
        if (lattice->sparse) {
            sparse_step(lattice->sparse + 1, emit_beta + width, width, emit, 1, beta, emit_beta);
        } else {
            FOR_PANELS(width, step_panel, SUM_PRODUCT, emit_beta + width, exp_trans, labels, width, emit, 1, beta,
                       emit_beta)
        }
        EACH_VECTOR(j) v_store(beta + j, v_mul(v_load(beta + j), v_load(alpha + j)));
        if (t % CORRECTION_PERIOD == CORRECTION_PERIOD - 1) {
            vec sum = v_all(0);
            EACH_VECTOR(j) sum = v_add(v_load(beta + j), sum);
            const float total = v_total(sum);
            if (total > 0) EACH_VECTOR(j) {
                v_store(beta + j, v_mul(v_load(beta + j), v_all(weight / total)));
                v_store(emit_beta + j, v_mul(v_load(emit_beta + j), v_all(weight / total)));
            }
        }
    }
}

/* The scaled backward pass, after `forward`. Fills emit_beta, and overwrites the scores with weight * marginals:
 *
 *     beta[T - 1][i]  = weight
 *     emit_beta[t][j] = emit[t][j] * beta[t][j]
 *     beta[t][i]      = sum_j M[i][j] * emit_beta[t + 1][j]
 *     scores[t][i]    = alpha[t][i] * beta[t][i] = weight * p(y[t] = i)
 *
 * emit already holds the normalisers, so the marginals need no division by Z. beta itself is not kept, because the
 * probabilities of transitions and spans need only emit_beta. */
static void backward(const Lattice *lattice, ptrdiff_t tokens, float weight) {
    const unsigned mode = flush_denormals();
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(backward_rows, lattice, tokens, weight)
    restore_denormals(mode);
}

/* One panel of `add_pairs`. A narrow panel takes a block of labels i at once, which share the loads of emit_beta.
 * The block's size divides ROW_STEP, so it never runs past the padding. */
INLINE void pairs_panel(const int n, ptrdiff_t column, const float *alpha, const float *emit_beta, ptrdiff_t steps,
                        ptrdiff_t labels, ptrdiff_t width, float *pairs) {
    const int block = n <= 1 ? 8 : n <= 3 ? 4 : n <= 6 ? 2 : 1;
    for (ptrdiff_t i = 0; i < labels; i += block) {
        float *out = pairs + i * width + column;
        vec total[PANEL];
        UNROLLED(m, block) UNROLLED(k, n) total[m * n + k] = v_load(out + m * width + k * LANES);
        for (ptrdiff_t offset = 0; offset < steps * width; offset += width) UNROLLED(m, block) {
            const vec from = v_all(alpha[offset + i + m]);
            UNROLLED(k, n)
                total[m * n + k] = v_fma(from, v_load(emit_beta + offset + column + k * LANES), total[m * n + k]);
        }
        UNROLLED(m, block) UNROLLED(k, n) v_store(out + m * width + k * LANES, total[m * n + k]);
    }
}

/* Accumulates the expected transition counts of tokens 1 <= first <= t < last, after `backward`:
 *
 *     weight * p(y[t - 1] = i, y[t] = j) = alpha[t - 1][i] * M[i][j] * emit_beta[t][j]
 *     pairs[i][j] += sum_t alpha[t - 1][i] * emit_beta[t][j]
 *
 * M[i][j] does not depend on t, so the caller multiplies the total by it once. pairs is [width, width]. */
static void add_pairs(const Lattice *lattice, ptrdiff_t first, ptrdiff_t last, float *pairs) {
    const ptrdiff_t width = lattice->width;
    const float *alpha = lattice->alpha + (first - 1) * width, *emit_beta = lattice->emit_beta + first * width;
    const unsigned mode = flush_denormals();
    check_index(first - 1, last);
    check_index(last - 1, lattice->capacity);
    FOR_PANELS(width, pairs_panel, alpha, emit_beta, last - first, lattice->labels, width, pairs)
    restore_denormals(mode);
}
