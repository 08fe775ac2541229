/* The recursions over one sequence of tokens >= 1. They know label scores and transitions, never features. */
#define EACH_VECTOR(j) for (ptrdiff_t j = 0; j < width; j += LANES)
/* Rounding errors grow along a sequence; every so many tokens they are taken out. */
#define CORRECTION_PERIOD 32

/* Runs `function(width, lattice, ...)`, with a constant width for up to 48 labels: the loops over a row then unroll. */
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

enum { SUM_PRODUCT, MAX_SUM };

INLINE vec accumulate(const int kind, vec x, vec entry, vec total) {
    return kind == MAX_SUM ? v_max(total, v_add(x, entry)) : v_fma(x, entry, total);
}

/* One panel of a step along the chain: `reach` is the product of x with a [count, width] matrix, and `out` is
 * reach + own for MAX_SUM, or else reach * own * scale. A narrow panel deals the matrix's rows out to several sets of
 * totals, so that an operation need not wait for the one before. */
INLINE void step_panel(const int n, ptrdiff_t column, const int kind, const float *x, const float *matrix,
                       ptrdiff_t count, ptrdiff_t width, const float *own, float scale, float *reach, float *out) {
    const int sets = n <= 3 ? 3 : n <= 6 ? 2 : 1;
    vec total[PANEL];
    UNROLLED(k, n * sets) total[k] = v_all(kind == MAX_SUM ? -INFINITY : 0);
    matrix += column;
    for (; count >= sets; count -= sets) UNROLLED(set, sets) {
        vec entry = v_all(*x++);
        UNROLLED(k, n) total[set * n + k] = accumulate(kind, entry, v_load(matrix + k * LANES), total[set * n + k]);
        matrix += width;
    }
    UNROLLED(set, sets - 1) if (set < count) {
        const vec entry = v_all(x[set]);
        UNROLLED(k, n) total[set * n + k] = accumulate(kind, entry, v_load(matrix + k * LANES), total[set * n + k]);
        matrix += width;
    }
    UNROLLED(k, n) {
        const ptrdiff_t j = column + k * LANES;
        vec result = total[(sets - 1) * n + k];
        UNROLLED(set, sets - 1) {
            vec other = total[set * n + k];
            result = kind == MAX_SUM ? v_max(result, other) : v_add(result, other);
        }
        v_store(out + j, kind == MAX_SUM ? v_add(result, v_load(own + j))
                                         : v_mul(result, v_mul(v_load(own + j), v_all(scale))));
        if (reach) v_store(reach + j, result);
    }
}

INLINE void subtract_largest(float *row, ptrdiff_t width) {
    vec top = v_load(row);
    EACH_VECTOR(j) top = v_max(top, v_load(row + j));
    top = v_all(-v_largest(top));
    EACH_VECTOR(j) v_store(row + j, v_add(v_load(row + j), top));
}

INLINE void level_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, int *usable) {
    const float *padding = lattice->padding + width - ROW_STEP;
    vec sum = v_all(0);
    for (float *row = lattice->states, *end = row + tokens * width; row < end; row += width) {
        float *tail = row + width - ROW_STEP;
        for (int j = 0; j < ROW_STEP; j += LANES) v_store(tail + j, v_add(v_load(tail + j), v_load(padding + j)));
        subtract_largest(row, width);
        vec row_sum = v_load(row);
        for (ptrdiff_t j = LANES; j < width; j += LANES) row_sum = v_add(row_sum, v_load(row + j));
        sum = v_add(sum, row_sum);
    }
    *usable = v_total(sum) <= 0;
}

/* Shifts each token's scores so that the best is 0, which changes no probability, and forbids the padding.
 * Returns 0 if a token has a NaN, +inf or nothing but -inf: each of these leaves a NaN behind. */
static int level(const Lattice *lattice, ptrdiff_t tokens) {
    int usable;
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(level_rows, lattice, tokens, &usable)
    return usable;
}

/* The first i at which row[i] + extra[i] is largest. */
INLINE int32_t best_label(const float *row, const float *extra, ptrdiff_t labels, ptrdiff_t width) {
    vec top = v_all(-INFINITY);
    EACH_VECTOR(j) top = v_max(top, v_add(v_load(row + j), v_load(extra + j)));
    const float best = v_largest(top);
    int32_t i = 0;
    while (i < labels - 1 && (float)(row[i] + extra[i]) < best) i++;
    return i;
}

INLINE void viterbi_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, int32_t *path) {
    const ptrdiff_t labels = lattice->labels;
    const float *transitions = lattice->transitions, *extra = lattice->padding;
    float *delta = lattice->states;
    for (ptrdiff_t t = 1; t < tokens; t++) {
        float *row = delta + t * width;
        FOR_PANELS(width, step_panel, MAX_SUM, row - width, transitions, labels, width, row, 1, NULL, row)
        if (t % CORRECTION_PERIOD == 0) subtract_largest(row, width);
    }
    for (ptrdiff_t t = tokens - 1; t >= 0; t--) {
        path[t] = best_label(delta + t * width, extra, labels, width);
        extra = lattice->arrivals + path[t] * width;
    }
}

/* delta[t][j] = states[t][j] + max_i (delta[t - 1][i] + transitions[i][j]), in place of states.
 * No back pointers are kept: the few that lie on the path are worked out again on the way back. */
static void viterbi(const Lattice *lattice, ptrdiff_t tokens, int32_t *path) {
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(viterbi_rows, lattice, tokens, path)
}

/* The next step starts from `raw`, the row before it is normalised, so that it need not wait for the sum and the
 * division. Raw rows are kept HEADROOM times too large: their sum is then above 1 wherever the normaliser is above the
 * floor, and no more underflows than would from normalised rows. */
#define HEADROOM 1267650600228229401496703205376.0f /* 2^100 */

INLINE void forward_rows(const ptrdiff_t width, const Lattice *lattice, ptrdiff_t tokens, double *log_partition,
                         int *trusted) {
    const ptrdiff_t labels = lattice->labels;
    const float *states = lattice->states, *factors = lattice->factors, least = lattice->floor;
    float *emit = lattice->emit, *alpha = lattice->alpha, *raw = lattice->ahead, scale = 1;
    double product = 1, logarithm = (double)(tokens - 1) * lattice->top;
    ptrdiff_t t;
    EACH_VECTOR(j) v_store(emit + j, v_exp(v_load(states + j)));
    EACH_VECTOR(j) v_store(raw + j, v_mul(v_load(emit + j), v_all(HEADROOM)));
    for (t = 0; t < tokens; t++, states += width, emit += width, alpha += width, raw += width) {
        if (t > 0) {
            FOR_PANELS(width, step_panel, SUM_PRODUCT, raw - width, factors, labels, width, emit, scale, NULL, raw)
        }
        vec sum = v_load(raw);
        for (ptrdiff_t j = LANES; j < width; j += LANES) sum = v_add(sum, v_load(raw + j));
        const float total = v_total(sum), normaliser = total * (1 / HEADROOM), share = 1 / total;
        if (!(normaliser > least)) break;
        if (t + 1 < tokens) EACH_VECTOR(j) v_store(emit + width + j, v_exp(v_load(states + width + j)));
        scale = share * HEADROOM;
        EACH_VECTOR(j) {
            v_store(emit + j, v_mul(v_load(emit + j), v_all(scale)));
            v_store(alpha + j, v_mul(v_load(raw + j), v_all(share)));
        }
        product *= normaliser;
        if (product < 1e-200 || product > 1e200) logarithm += log(product), product = 1;
    }
    *log_partition = logarithm + log(product);
    *trusted = t == tokens;
}

/* alpha[t][j] = emit[t][j] * sum_i alpha[t - 1][i] * factors[i][j], where emit[t] is scaled to make the sum 1.
 * Returns 0, with states untouched, if float32 cannot be trusted with this sequence. */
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
    const float *alpha = lattice->alpha + last, *emit = lattice->emit + last, *factors = lattice->factors_in;
    float *beta = lattice->states + last, *ahead = lattice->ahead + last;
    EACH_VECTOR(j) {
        v_store(ahead + j, v_mul(v_load(emit + j), v_all(weight)));
        v_store(beta + j, v_mul(v_load(alpha + j), v_all(weight)));
    }
    for (ptrdiff_t t = tokens - 2; t >= 0; t--) {
        alpha -= width, emit -= width, beta -= width, ahead -= width;
        FOR_PANELS(width, step_panel, SUM_PRODUCT, ahead + width, factors, labels, width, emit, 1, beta, ahead)
        EACH_VECTOR(j) v_store(beta + j, v_mul(v_load(beta + j), v_load(alpha + j)));
        if (t % CORRECTION_PERIOD == CORRECTION_PERIOD - 1) {
            vec sum = v_all(0);
            EACH_VECTOR(j) sum = v_add(v_load(beta + j), sum);
            const float total = v_total(sum);
            if (total > 0) EACH_VECTOR(j) {
                v_store(beta + j, v_mul(v_load(beta + j), v_all(weight / total)));
                v_store(ahead + j, v_mul(v_load(ahead + j), v_all(weight / total)));
            }
        }
    }
}

/* beta[t][i] = sum_j factors[i][j] * ahead[t + 1][j], with ahead[t] = emit[t] * beta[t] and beta[last] = weight.
 * Leaves weight * marginals, which is alpha * beta, in states. */
static void backward(const Lattice *lattice, ptrdiff_t tokens, float weight) {
    const unsigned mode = flush_denormals();
    check_index(tokens - 1, lattice->capacity);
    WITH_WIDTH(backward_rows, lattice, tokens, weight)
    restore_denormals(mode);
}

/* A narrow panel takes several labels i at once, which share the loads of `ahead`. Their number divides ROW_STEP. */
INLINE void pairs_panel(const int n, ptrdiff_t column, const float *alpha, const float *ahead, ptrdiff_t steps,
                        ptrdiff_t labels, ptrdiff_t width, float *pairs) {
    const int together = n <= 1 ? 8 : n <= 3 ? 4 : n <= 6 ? 2 : 1;
    for (ptrdiff_t i = 0; i < labels; i += together) {
        float *out = pairs + i * width + column;
        vec total[PANEL];
        UNROLLED(m, together) UNROLLED(k, n) total[m * n + k] = v_load(out + m * width + k * LANES);
        for (ptrdiff_t at = 0; at < steps * width; at += width) UNROLLED(m, together) {
            const vec from = v_all(alpha[at + i + m]);
            UNROLLED(k, n) total[m * n + k] = v_fma(from, v_load(ahead + at + column + k * LANES), total[m * n + k]);
        }
        UNROLLED(m, together) UNROLLED(k, n) v_store(out + m * width + k * LANES, total[m * n + k]);
    }
}

/* pairs[i][j] += alpha[t - 1][i] * ahead[t][j] for 1 <= first <= t < last, where pairs is [width, width]. Times
 * factors[i][j], which the caller applies once to the total, that is the expected number of steps from i to j. */
static void add_pairs(const Lattice *lattice, ptrdiff_t first, ptrdiff_t last, float *pairs) {
    const ptrdiff_t width = lattice->width;
    const float *alpha = lattice->alpha + (first - 1) * width, *ahead = lattice->ahead + first * width;
    const unsigned mode = flush_denormals();
    check_index(first - 1, last);
    check_index(last - 1, lattice->capacity);
    FOR_PANELS(width, pairs_panel, alpha, ahead, last - first, lattice->labels, width, pairs)
    restore_denormals(mode);
}
