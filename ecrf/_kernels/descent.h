/* The vector arithmetic of L-BFGS and OWL-QN, which minimise loss(x) + c2 |x|^2 + c1 |x|_1.
 *
 * crf/lbfgs.py runs the iteration, and calls `set_direction`, then `set_trial` for each step length that it tries,
 * then `record_step`. Below, g is the gradient of the smooth part, pg the pseudo-gradient (g itself if c1 is 0), d
 * the direction and u the units. The history is kept in the preconditioned variables x / u, where the
 * pseudo-gradient is z = pg * u. Products of vectors are entry by entry, and a . b is a dot product.
 *
 * The vectors are too long for the cache, so each pass does all its work on one block before it reads the next. Sums
 * across blocks are in float64 and in a fixed order. A pass covers the entries first:end, so threads can share it. */
#define BLOCK 512
#define EACH_BLOCK(at, size)                                                                                           \
    for (ptrdiff_t at = first, size; size = end - at < BLOCK ? end - at : BLOCK, size > 0; at += size)
#define EACH_ENTRY(k) for (ptrdiff_t k = 0; k < size; k++)

INLINE double block_dot(const float *a, const float *b, ptrdiff_t size) {
    vec sum[4] = {v_all(0), v_all(0), v_all(0), v_all(0)};
    ptrdiff_t at = 0;
    for (; at + 4 * LANES <= size; at += 4 * LANES)
        UNROLLED(k, 4) sum[k] = v_fma(v_load(a + at + k * LANES), v_load(b + at + k * LANES), sum[k]);
    double total = v_total(v_add(v_add(sum[0], sum[1]), v_add(sum[2], sum[3])));
    for (; at < size; at++) total += (double)a[at] * b[at];
    return total;
}

/* dots += (s . a, s . b, y . a, y . b). Prefetches the next block of s and y if `has_next` is set. */
INLINE void add_block_dots(const float *s, const float *y, const float *a, const float *b, ptrdiff_t size,
                           int has_next, double *dots) {
    const ptrdiff_t ahead = has_next ? BLOCK : 0;
    vec sum[8];
    ptrdiff_t at = 0;
    UNROLLED(k, 8) sum[k] = v_all(0);
    for (; at + 2 * LANES <= size; at += 2 * LANES) {
        prefetch(s + at + ahead), prefetch(y + at + ahead);
        UNROLLED(k, 8) {
            const ptrdiff_t j = at + k / 4 * LANES;
            sum[k] = v_fma(v_load((k & 2 ? y : s) + j), v_load((k & 1 ? b : a) + j), sum[k]);
        }
    }
    UNROLLED(k, 4) dots[k] += v_total(v_add(sum[k], sum[k + 4]));
    for (; at < size; at++) UNROLLED(k, 4) dots[k] += (double)(k & 2 ? y : s)[at] * (k & 1 ? b : a)[at];
}

/* out = sum_{i < count} coefficients[i] * rows[i] + coefficients[count] * last */
INLINE void block_combine(const float *rows, ptrdiff_t count, ptrdiff_t stride, const float *coefficients,
                          const float *last, ptrdiff_t size, float *out) {
    ptrdiff_t at = 0;
    for (; at + 8 * LANES <= size; at += 8 * LANES) {
        vec sum[8];
        UNROLLED(k, 8) sum[k] = v_mul(v_all(coefficients[count]), v_load(last + at + k * LANES));
        for (ptrdiff_t i = 0; i < count; i++)
            UNROLLED(k, 8) sum[k] = v_fma(v_all(coefficients[i]), v_load(rows + i * stride + at + k * LANES), sum[k]);
        UNROLLED(k, 8) v_store(out + at + k * LANES, sum[k]);
    }
    for (; at < size; at++) {
        out[at] = coefficients[count] * last[at];
        for (ptrdiff_t i = 0; i < count; i++) out[at] += coefficients[i] * rows[i * stride + at];
    }
}

/* Returns the block of z = pg * u that starts at `at`. It is written to `scratch`, unless there are no units. */
INLINE const float *scale_by_units(const Descent *descent, ptrdiff_t at, ptrdiff_t size, float *scratch) {
    const float *pg = descent->pseudo_gradient + at, *units = descent->units;
    if (!units) return pg;
    EACH_ENTRY(k) scratch[k] = pg[k] * units[at + k];
    return scratch;
}

/* Forms the search direction from the coefficients [count + 1] that the two-loop recursion gave, and returns d . pg:
 *
 *     d = u * (sum_{i < count} coefficients[i] * history[i] + coefficients[count] * z)
 *     d[k] = 0 unless d[k] * pg[k] < 0       (OWL-QN only: every entry must lead downhill)
 */
static double set_direction(const Descent *descent, ptrdiff_t first, ptrdiff_t end, const float *coefficients,
                            ptrdiff_t count) {
    const unsigned mode = flush_denormals();
    const float *units = descent->units;
    float scratch[BLOCK];
    double total = 0;
    EACH_BLOCK(at, size) {
        const float *pg = descent->pseudo_gradient + at, *scaled = scale_by_units(descent, at, size, scratch);
        float *direction = descent->direction + at;
        block_combine(descent->history + at, count, descent->stride, coefficients, scaled, size, direction);
        if (units) EACH_ENTRY(k) direction[k] *= units[at + k];
        if (descent->c1 > 0) EACH_ENTRY(k) direction[k] = direction[k] * pg[k] < 0 ? direction[k] : 0;
        total += block_dot(direction, pg, size);
    }
    restore_denormals(mode);
    return total;
}

/* Forms the point that the line search tries next, and adds the terms of its test to sums [3]:
 *
 *     trial = x + length * d
 *     trial[k] = 0 if trial[k] * x[k] < 0    (OWL-QN only: stay in the orthant of x)
 *     sums[0] += trial . trial
 *     sums[1] += |trial|_1                   (OWL-QN only)
 *     sums[2] += (trial - x) . pg            (OWL-QN only)
 */
static void set_trial(const Descent *descent, ptrdiff_t first, ptrdiff_t end, float length, double *sums) {
    const unsigned mode = flush_denormals();
    float scratch[BLOCK];
    EACH_BLOCK(at, size) {
        const float *x = descent->x + at, *direction = descent->direction + at;
        float *trial = descent->trial + at;
        EACH_ENTRY(k) trial[k] = x[k] + length * direction[k];
        if (descent->c1 > 0) {
            EACH_ENTRY(k) trial[k] = trial[k] * x[k] < 0 ? 0 : trial[k];
            EACH_ENTRY(k) scratch[k] = trial[k] < 0 ? -1.0f : 1.0f;
            sums[1] += block_dot(trial, scratch, size);
            EACH_ENTRY(k) scratch[k] = trial[k] - x[k];
            sums[2] += block_dot(scratch, descent->pseudo_gradient + at, size);
        }
        sums[0] += block_dot(trial, trial, size);
    }
    restore_denormals(mode);
}

/* OWL-QN's pseudo-gradient, which is the shortest subgradient of the whole objective:
 *
 *     pg[k] = g[k] + c1 * sign(x[k])              if x[k] != 0
 *     pg[k] = sign(g[k]) * max(|g[k]| - c1, 0)    if x[k] == 0
 *
 * `low` and `high` are the left and right derivatives, so both cases are max(low, 0) + min(high, 0). */
INLINE void block_pseudo_gradient(const float *x, const float *gradient, float c1, ptrdiff_t size, float *pg) {
    EACH_ENTRY(k) {
        const float low = gradient[k] + (x[k] > 0 ? c1 : -c1), high = gradient[k] + (x[k] < 0 ? -c1 : c1);
        pg[k] = (low < 0 ? 0 : low) + (high > 0 ? 0 : high);
    }
}

/* Records the accepted step, from the previous point (now in `trial`) to x. On entry `gradient` is that of the loss
 * alone. It also takes every dot product that the two-loop recursion needs, so the history is read only once here.
 *
 *     g += 2 * c2 * x, and pg follows from g
 *     history[2 * slot]     = s = (x - trial) / u
 *     history[2 * slot + 1] = y = (g - trial_gradient) * u
 *     dots[i]     += (history[i] . y, history[i] . z)    for i < count
 *     dots[count] += (pg . pg, z . z)
 *
 * dots is [count + 1, 2], where count is the even number of history rows in use. */
static void record_step(const Descent *descent, ptrdiff_t first, ptrdiff_t end, ptrdiff_t slot, ptrdiff_t count,
                        double *dots) {
    const unsigned mode = flush_denormals();
    const ptrdiff_t stride = descent->stride;
    const float *units = descent->units, twice_c2 = 2 * descent->c2;
    float scratch[BLOCK];
    check_index(2 * slot + 1, count);
    EACH_BLOCK(at, size) {
        const float *x = descent->x + at, *last_x = descent->trial + at, *last_gradient = descent->trial_gradient + at;
        float *gradient = descent->gradient + at, *pg = descent->pseudo_gradient + at, *rows = descent->history + at;
        float *s = rows + 2 * slot * stride, *y = s + stride;
        EACH_ENTRY(k) gradient[k] += twice_c2 * x[k];
        EACH_ENTRY(k) s[k] = x[k] - last_x[k];
        EACH_ENTRY(k) y[k] = gradient[k] - last_gradient[k];
        if (units) EACH_ENTRY(k) s[k] /= units[at + k], y[k] *= units[at + k];
        if (descent->c1 > 0) block_pseudo_gradient(x, gradient, descent->c1, size, pg);
        const float *scaled = scale_by_units(descent, at, size, scratch);
        const int has_next = at + 2 * BLOCK <= end;
        for (ptrdiff_t i = 0; i < count; i += 2)
            add_block_dots(rows + i * stride, rows + (i + 1) * stride, y, scaled, size, has_next, dots + 2 * i);
        const double square = block_dot(pg, pg, size);
        dots[2 * count] += square;
        dots[2 * count + 1] += units ? block_dot(scaled, scaled, size) : square;
    }
    restore_denormals(mode);
}
