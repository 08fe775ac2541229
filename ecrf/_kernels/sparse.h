/* A sum-product step along the chain with a `SparseMatrix`. For 76 BIOES states it takes a third of the products of a
 * dense step. crf/sparse_transitions.py explains the form, and builds it. */

/* Adds the product of x and n vectors of the block, from `column` on, to the sums that they stand for. */
INLINE void block_panel(const int n, ptrdiff_t column, const SparseMatrix *matrix, const float *x, float *sums) {
    const float *row = matrix->block + column;
    vec total[PANEL];
    UNROLLED(k, n) total[k] = v_all(0);
    for (ptrdiff_t r = 0; r < matrix->row_count; r++, row += matrix->block_width) {
        const vec entry = v_all(x[matrix->rows[r]]);
        UNROLLED(k, n) total[k] = v_fma(entry, v_load(row + k * LANES), total[k]);
    }
    UNROLLED(k, n) {
        float *sum = sums + matrix->columns[column / ROW_STEP + k * LANES / ROW_STEP] + k * LANES % ROW_STEP;
        v_store(sum, v_add(v_load(sum), total[k]));
    }
}

/* Does for a whole row what `step_panel` does with SUM_PRODUCT. The padding of x and of `local` must be 0. */
static void sparse_step(const SparseMatrix *matrix, const float *x, ptrdiff_t width, const float *local, float scale,
                        float *product, float *out) {
    float room[MAX_SPARSE_WIDTH + 2 * ROW_STEP], *sums = room + ROW_STEP; /* a diagonal may overhang either end */
    vec total = v_all(0);
    check_index(width - 1, MAX_SPARSE_WIDTH);
    for (int j = 0; j < ROW_STEP; j += LANES) v_store(room + j, total), v_store(sums + width + j, total);
    EACH_VECTOR(j) v_store(sums + j, v_all(0)), total = v_add(total, v_load(x + j));
    const vec shared = v_all(v_total(total) * matrix->least);
    FOR_PANELS(matrix->block_width, block_panel, matrix, x, sums)
    for (ptrdiff_t d = 0; d < matrix->diagonal_count; d++) {
        const float *from = x + matrix->corners[2 * d], *entries = matrix->diagonals + d * ROW_STEP;
        float *sum = sums + matrix->corners[2 * d + 1];
        for (int j = 0; j < ROW_STEP; j += LANES)
            v_store(sum + j, v_fma(v_load(from + j), v_load(entries + j), v_load(sum + j)));
    }
    EACH_VECTOR(j) {
        const vec result = v_add(v_load(sums + j), shared);
        v_store(out + j, v_mul(result, v_mul(v_load(local + j), v_all(scale))));
        if (product) v_store(product + j, result);
    }
}
