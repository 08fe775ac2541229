/* Long-vector arithmetic for the optimiser. Unlike BLAS it sums in float64 across blocks and in one fixed order,
 * and it reads the history of L-BFGS from memory once for two sets of dot products. */
#define BLOCK 512

INLINE double block_dot(const float *a, const float *b, ptrdiff_t size) {
    vec sum[4] = {v_all(0), v_all(0), v_all(0), v_all(0)};
    ptrdiff_t at = 0;
    for (; at + 4 * LANES <= size; at += 4 * LANES)
        UNROLLED(k, 4) sum[k] = v_fma(v_load(a + at + k * LANES), v_load(b + at + k * LANES), sum[k]);
    double total = v_total(v_add(v_add(sum[0], sum[1]), v_add(sum[2], sum[3])));
    for (; at < size; at++) total += (double)a[at] * b[at];
    return total;
}

INLINE ptrdiff_t block_size(ptrdiff_t left) { return left < BLOCK ? left : BLOCK; }

static double dot(const float *a, const float *b, ptrdiff_t size) {
    const unsigned mode = flush_denormals();
    double total = 0;
    for (ptrdiff_t at = 0; at < size; at += BLOCK) total += block_dot(a + at, b + at, block_size(size - at));
    restore_denormals(mode);
    return total;
}

/* dots[i] = (rows[i] . a, rows[i] . b) for rows of shape [count, size] */
static void project(const float *rows, ptrdiff_t count, ptrdiff_t size, const float *a, const float *b, double *dots) {
    const unsigned mode = flush_denormals();
    memset(dots, 0, 2 * count * sizeof *dots);
    for (ptrdiff_t at = 0; at < size; at += BLOCK)
        for (ptrdiff_t i = 0; i < count; i++) {
            dots[2 * i] += block_dot(rows + i * size + at, a + at, block_size(size - at));
            dots[2 * i + 1] += block_dot(rows + i * size + at, b + at, block_size(size - at));
        }
    restore_denormals(mode);
}

/* out = sum_i scales[i] * rows[i] + scales[count] * last */
static void combine(const float *rows, ptrdiff_t count, ptrdiff_t size, const float *scales, const float *last,
                    float *out) {
    const unsigned mode = flush_denormals();
    ptrdiff_t at = 0;
    for (; at + 8 * LANES <= size; at += 8 * LANES) {
        vec sum[8];
        UNROLLED(k, 8) sum[k] = v_mul(v_all(scales[count]), v_load(last + at + k * LANES));
        for (ptrdiff_t i = 0; i < count; i++)
            UNROLLED(k, 8) sum[k] = v_fma(v_all(scales[i]), v_load(rows + i * size + at + k * LANES), sum[k]);
        UNROLLED(k, 8) v_store(out + at + k * LANES, sum[k]);
    }
    for (; at < size; at++) {
        out[at] = scales[count] * last[at];
        for (ptrdiff_t i = 0; i < count; i++) out[at] += scales[i] * rows[i * size + at];
    }
    restore_denormals(mode);
}
