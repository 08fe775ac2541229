/* The recursions over one sequence of tokens >= 1. They know label scores and transitions, never features. */
#define EACH_VECTOR(j) for (ptrdiff_t j = 0; j < width; j += LANES)
/* Rounding errors grow along a sequence; every so many tokens they are taken out. */
#define CORRECTION_PERIOD 32

enum { SUM_PRODUCT, ADD_SUM_PRODUCT, MAX_SUM };

INLINE vec accumulate(const int kind, vec x, vec entry, vec total) {
    return kind == MAX_SUM ? v_max(total, v_add(x, entry)) : v_fma(x, entry, total);
}

/* One panel of the product of x[0], x[step], ... with a [count, width] matrix. A narrow panel deals its rows out to
 * several sets of totals, so that an operation need not wait for the one before. */
INLINE void product_panel(const int n, ptrdiff_t column, const int kind, const float *x, ptrdiff_t step,
                          const float *matrix, ptrdiff_t count, ptrdiff_t width, float *out) {
    const int sets = n <= 3 ? 3 : n <= 6 ? 2 : 1;
    vec total[PANEL];
    UNROLLED(k, n * sets) total[k] = v_all(kind == MAX_SUM ? -INFINITY : 0);
    matrix += column;
    for (; count >= sets; count -= sets) UNROLLED(set, sets) {
        vec scale = v_all(*x);
        UNROLLED(k, n) total[set * n + k] = accumulate(kind, scale, v_load(matrix + k * LANES), total[set * n + k]);
        x += step, matrix += width;
    }
    for (; count > 0; count--, x += step, matrix += width)
        UNROLLED(k, n) total[k] = accumulate(kind, v_all(*x), v_load(matrix + k * LANES), total[k]);
    UNROLLED(k, n) {
        vec result = total[k];
        UNROLLED(set, sets - 1) {
            vec other = total[(set + 1) * n + k];
            result = kind == MAX_SUM ? v_max(result, other) : v_add(result, other);
        }
        if (kind == ADD_SUM_PRODUCT) result = v_add(result, v_load(out + column + k * LANES));
        v_store(out + column + k * LANES, result);
    }
}

INLINE void subtract_largest(float *row, ptrdiff_t width) {
    vec top = v_load(row);
    EACH_VECTOR(j) top = v_max(top, v_load(row + j));
    top = v_all(-v_largest(top));
    EACH_VECTOR(j) v_store(row + j, v_add(v_load(row + j), top));
}

/* Shifts each token's scores so that the best is 0, which changes no probability, and forbids the padding.
 * Returns 0 if a token has a NaN, +inf or nothing but -inf: each of these leaves a NaN behind. */
static int level(const Lattice *lattice, ptrdiff_t tokens) {
    const ptrdiff_t width = lattice->width;
    const float *padding = lattice->padding;
    vec sum = v_all(0);
    check_index(tokens - 1, lattice->capacity);
    for (float *row = lattice->states, *end = row + tokens * width; row < end; row += width) {
        EACH_VECTOR(j) v_store(row + j, v_add(v_load(row + j), v_load(padding + j)));
        subtract_largest(row, width);
        EACH_VECTOR(j) sum = v_add(sum, v_load(row + j));
    }
    return v_total(sum) <= 0;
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

/* delta[t][j] = states[t][j] + max_i (delta[t - 1][i] + transitions[i][j]), in place of states.
 * No back pointers are kept: the few that lie on the path are worked out again on the way back. */
static void viterbi(const Lattice *lattice, ptrdiff_t tokens, int32_t *path) {
    const ptrdiff_t labels = lattice->labels, width = lattice->width;
    float *delta = lattice->states, *reach = lattice->alpha;
    check_index(tokens - 1, lattice->capacity);
    for (ptrdiff_t t = 1; t < tokens; t++) {
        float *row = delta + t * width;
        FOR_PANELS(width, product_panel, MAX_SUM, row - width, 1, lattice->transitions, labels, width, reach)
        EACH_VECTOR(j) v_store(row + j, v_add(v_load(row + j), v_load(reach + j)));
        if (t % CORRECTION_PERIOD == 0) subtract_largest(row, width);
    }
    const float *extra = lattice->padding;
    for (ptrdiff_t t = tokens - 1; t >= 0; t--) {
        path[t] = best_label(delta + t * width, extra, labels, width);
        extra = lattice->arrivals + path[t] * width;
    }
}

/* alpha[t][j] = emit[t][j] * sum_i alpha[t - 1][i] * factors[i][j], where emit[t] is scaled to make the sum 1.
 * Returns 0, with states untouched, if float32 cannot be trusted with this sequence. */
static int forward(const Lattice *lattice, ptrdiff_t tokens, double *log_partition) {
    const ptrdiff_t labels = lattice->labels, width = lattice->width;
    const unsigned mode = flush_denormals();
    const float *states = lattice->states;
    float *emit = lattice->emit, *alpha = lattice->alpha;
    double product = 1, logarithm = (double)(tokens - 1) * lattice->top;
    ptrdiff_t t;
    check_index(tokens - 1, lattice->capacity);
    for (ptrdiff_t at = 0; at < tokens * width; at += LANES) v_store(emit + at, v_exp(v_load(states + at)));
    EACH_VECTOR(j) v_store(alpha + j, v_all(1));
    for (t = 0; t < tokens; t++, emit += width, alpha += width) {
        if (t > 0) {
            FOR_PANELS(width, product_panel, SUM_PRODUCT, alpha - width, 1, lattice->factors, labels, width, alpha)
        }
        vec sum = v_all(0);
        EACH_VECTOR(j) sum = v_fma(v_load(alpha + j), v_load(emit + j), sum);
        const float normaliser = v_total(sum);
        if (!(normaliser > lattice->floor)) break;
        const vec scale = v_all(1 / normaliser);
        EACH_VECTOR(j) {
            vec scaled = v_mul(v_load(emit + j), scale);
            v_store(emit + j, scaled);
            v_store(alpha + j, v_mul(v_load(alpha + j), scaled));
        }
        product *= normaliser;
        if (product < 1e-200 || product > 1e200) logarithm += log(product), product = 1;
    }
    *log_partition = logarithm + log(product);
    restore_denormals(mode);
    return t == tokens;
}

/* beta[t][i] = sum_j factors[i][j] * ahead[t + 1][j], with ahead[t] = emit[t] * beta[t] and beta[last] = weight.
 * Leaves weight * marginals, which is alpha * beta, in states. */
static void backward(const Lattice *lattice, ptrdiff_t tokens, float weight) {
    const ptrdiff_t labels = lattice->labels, width = lattice->width;
    const unsigned mode = flush_denormals();
    check_index(tokens - 1, lattice->capacity);
    for (ptrdiff_t t = tokens - 1; t >= 0; t--) {
        const float *alpha = lattice->alpha + t * width, *emit = lattice->emit + t * width;
        float *beta = lattice->states + t * width, *ahead = lattice->ahead + t * width;
        if (t == tokens - 1) {
            EACH_VECTOR(j) v_store(beta + j, v_all(weight));
        } else {
            FOR_PANELS(width, product_panel, SUM_PRODUCT, ahead + width, 1, lattice->factors_in, labels, width, beta)
        }
        if (t % CORRECTION_PERIOD == CORRECTION_PERIOD - 1) {
            vec sum = v_all(0);
            EACH_VECTOR(j) sum = v_fma(v_load(alpha + j), v_load(beta + j), sum);
            const float total = v_total(sum);
            if (total > 0) EACH_VECTOR(j) v_store(beta + j, v_mul(v_load(beta + j), v_all(weight / total)));
        }
        EACH_VECTOR(j) {
            vec value = v_load(beta + j);
            v_store(ahead + j, v_mul(value, v_load(emit + j)));
            v_store(beta + j, v_mul(value, v_load(alpha + j)));
        }
    }
    restore_denormals(mode);
}

/* pairs[i][j] += alpha[t - 1][i] * ahead[t][j] for 1 <= first <= t < last. Times factors[i][j], which the caller
 * applies once to the total, that is the expected number of steps from i to j. */
static void add_pairs(const Lattice *lattice, ptrdiff_t first, ptrdiff_t last, float *pairs) {
    const ptrdiff_t labels = lattice->labels, width = lattice->width;
    const float *alpha = lattice->alpha + (first - 1) * width, *ahead = lattice->ahead + first * width;
    const unsigned mode = flush_denormals();
    check_index(first - 1, last);
    check_index(last - 1, lattice->capacity);
    for (ptrdiff_t i = 0; i < labels; i++) {
        FOR_PANELS(width, product_panel, ADD_SUM_PRODUCT, alpha + i, width, ahead, last - first, width, pairs + i * width)
    }
    restore_denormals(mode);
}
