/* The optimiser's passes over entries first:end of its long vectors. Each does all its work on one block while that is
 * in the nearest cache, and sums in float64 across blocks, in one fixed order. */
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

/* dots += (s . a, s . b, y . a, y . b), while the next block of s and y is fetched if `more` follows. */
INLINE void add_block_dots(const float *s, const float *y, const float *a, const float *b, ptrdiff_t size, int more,
                           double *dots) {
    const ptrdiff_t ahead = more ? BLOCK : 0;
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

/* out = sum_i scales[i] * rows[i] + scales[count] * last */
INLINE void block_combine(const float *rows, ptrdiff_t count, ptrdiff_t stride, const float *scales, const float *last,
                          ptrdiff_t size, float *out) {
    ptrdiff_t at = 0;
    for (; at + 8 * LANES <= size; at += 8 * LANES) {
        vec sum[8];
        UNROLLED(k, 8) sum[k] = v_mul(v_all(scales[count]), v_load(last + at + k * LANES));
        for (ptrdiff_t i = 0; i < count; i++)
            UNROLLED(k, 8) sum[k] = v_fma(v_all(scales[i]), v_load(rows + i * stride + at + k * LANES), sum[k]);
        UNROLLED(k, 8) v_store(out + at + k * LANES, sum[k]);
    }
    for (; at < size; at++) {
        out[at] = scales[count] * last[at];
        for (ptrdiff_t i = 0; i < count; i++) out[at] += scales[i] * rows[i * stride + at];
    }
}

/* The block of slope * units at `at`, made in `room` if there are units. */
INLINE const float *slope_in_units(const Descent *descent, ptrdiff_t at, ptrdiff_t size, float *room) {
    const float *slope = descent->slope + at, *units = descent->units;
    if (!units) return slope;
    EACH_ENTRY(k) room[k] = slope[k] * units[at + k];
    return room;
}

/* direction = units * (scales @ [the first `count` rows of the history, slope * units]). Under an L1 penalty, only the
 * entries that run against the slope are kept. Returns direction . slope. */
static double aim(const Descent *descent, ptrdiff_t first, ptrdiff_t end, const float *scales, ptrdiff_t count) {
    const unsigned mode = flush_denormals();
    const float *units = descent->units;
    float room[BLOCK];
    double total = 0;
    EACH_BLOCK(at, size) {
        const float *slope = descent->slope + at, *scaled = slope_in_units(descent, at, size, room);
        float *direction = descent->direction + at;
        block_combine(descent->history + at, count, descent->stride, scales, scaled, size, direction);
        if (units) EACH_ENTRY(k) direction[k] *= units[at + k];
        if (descent->c1 > 0) EACH_ENTRY(k) direction[k] = direction[k] * slope[k] < 0 ? direction[k] : 0;
        total += block_dot(direction, slope, size);
    }
    restore_denormals(mode);
    return total;
}

/* trial = x + length * direction; under an L1 penalty, an entry stops at 0 where its sign would change.
 * Adds trial . trial to sums[0], and under an L1 penalty sum |trial| and (trial - x) . slope to the next two. */
static void advance(const Descent *descent, ptrdiff_t first, ptrdiff_t end, float length, double *sums) {
    const unsigned mode = flush_denormals();
    float room[BLOCK];
    EACH_BLOCK(at, size) {
        const float *x = descent->x + at, *direction = descent->direction + at;
        float *trial = descent->trial + at;
        EACH_ENTRY(k) trial[k] = x[k] + length * direction[k];
        if (descent->c1 > 0) {
            EACH_ENTRY(k) trial[k] = trial[k] * x[k] < 0 ? 0 : trial[k];
            EACH_ENTRY(k) room[k] = trial[k] < 0 ? -1.0f : 1.0f;
            sums[1] += block_dot(trial, room, size);
            EACH_ENTRY(k) room[k] = trial[k] - x[k];
            sums[2] += block_dot(room, descent->slope + at, size);
        }
        sums[0] += block_dot(trial, trial, size);
    }
    restore_denormals(mode);
}

/* The shortest subgradient of f + c1 * |x|, given the gradient of f. */
INLINE void block_slope(const float *x, const float *gradient, float c1, ptrdiff_t size, float *slope) {
    EACH_ENTRY(k) {
        const float low = gradient[k] + (x[k] > 0 ? c1 : -c1), high = gradient[k] + (x[k] < 0 ? -c1 : c1);
        slope[k] = (low < 0 ? 0 : low) + (high > 0 ? 0 : high);
    }
}

/* Takes in the step that led from `trial` to x. Adds the L2 penalty's part to the gradient, sets the slope, and writes
 * s = (x - trial) / units and y = (gradient - trial_gradient) * units to rows 2 * slot and 2 * slot + 1 of the history.
 * With z = slope * units, adds (row . y, row . z) to dots for the first `count` rows, then (slope . slope, z . z). */
static void record(const Descent *descent, ptrdiff_t first, ptrdiff_t end, ptrdiff_t slot, ptrdiff_t count,
                   double *dots) {
    const unsigned mode = flush_denormals();
    const ptrdiff_t stride = descent->stride;
    const float *units = descent->units, pull = 2 * descent->c2;
    float room[BLOCK];
    check_index(2 * slot + 1, count);
    EACH_BLOCK(at, size) {
        const float *x = descent->x + at, *last_x = descent->trial + at, *last_gradient = descent->trial_gradient + at;
        float *gradient = descent->gradient + at, *slope = descent->slope + at, *rows = descent->history + at;
        float *s = rows + 2 * slot * stride, *y = s + stride;
        EACH_ENTRY(k) gradient[k] += pull * x[k];
        EACH_ENTRY(k) s[k] = x[k] - last_x[k];
        EACH_ENTRY(k) y[k] = gradient[k] - last_gradient[k];
        if (units) EACH_ENTRY(k) s[k] /= units[at + k], y[k] *= units[at + k];
        if (descent->c1 > 0) block_slope(x, gradient, descent->c1, size, slope);
        const float *scaled = slope_in_units(descent, at, size, room);
        const int more = at + 2 * BLOCK <= end;
        for (ptrdiff_t i = 0; i < count; i += 2)
            add_block_dots(rows + i * stride, rows + (i + 1) * stride, y, scaled, size, more, dots + 2 * i);
        const double square = block_dot(slope, slope, size);
        dots[2 * count] += square;
        dots[2 * count + 1] += units ? block_dot(scaled, scaled, size) : square;
    }
    restore_denormals(mode);
}
