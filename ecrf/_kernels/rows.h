/* Sparse products between the state weights and the lattice. `gather` turns weights into label scores, and
 * `scatter`, its transpose, turns marginals into the gradient. Weights are read in random order, so each is
 * prefetched.
 *
 * Weights come in two layouts, which crf/likelihood.py chooses between. A row holds an attribute's weights for all
 * labels, and is added in whole vectors. A cell entry adds one weight to one label of one token.
 *
 * Row `id` of a table starts at id * stride. If the stride is below the width, a row's padding overlaps the next
 * row. That is harmless: `gather` sums it into the lattice's padding, which `shift_scores` sets to -inf, and
 * `scatter` adds zeros to it. */
#define ROWS_AHEAD 40
#define CELLS_AHEAD 64
#define LINE_FLOATS 16

enum { GATHER, SCATTER };

/* One panel of `gather` or `scatter`. The token's n vectors are `held` in registers while its rows are visited. */
INLINE void move_rows(const int n, const int action, const int valued, const RowLists lists, ptrdiff_t first,
                      ptrdiff_t tokens, float *table, ptrdiff_t stride, float *cells) {
    for (ptrdiff_t t = first; t < first + tokens; t++, cells += lists.width) {
        const int64_t end = lists.indptr[t + 1];
        const int32_t *later = lists.ids + (end + ROWS_AHEAD <= lists.id_count ? ROWS_AHEAD : 0);
        vec held[PANEL];
        UNROLLED(k, n) held[k] = action == GATHER ? v_all(0) : v_load(cells + k * LANES);
        for (int64_t at = lists.indptr[t]; at < end; at++) {
            check_index(at, lists.id_count);
            check_index(lists.ids[at], lists.row_count);
            const float *later_row = table + later[at] * stride;
            UNROLLED(line, (n * LANES + LINE_FLOATS - 1) / LINE_FLOATS) prefetch(later_row + line * LINE_FLOATS);
            float *row = table + lists.ids[at] * stride;
            const vec value = v_all(valued ? lists.values[at] : 1);
            UNROLLED(k, n) {
                const vec entry = v_load(row + k * LANES);
                if (action == GATHER) held[k] = valued ? v_fma(value, entry, held[k]) : v_add(entry, held[k]);
                else v_store(row + k * LANES, valued ? v_fma(value, held[k], entry) : v_add(held[k], entry));
            }
        }
        if (action == GATHER) UNROLLED(k, n) v_store(cells + k * LANES, held[k]);
    }
}

INLINE void rows_panel(const int n, ptrdiff_t column, const int action, const RowLists *lists, ptrdiff_t first,
                       ptrdiff_t tokens, float *table, ptrdiff_t stride, float *cells) {
    if (lists->values) move_rows(n, action, 1, *lists, first, tokens, table + column, stride, cells + column);
    else move_rows(n, action, 0, *lists, first, tokens, table + column, stride, cells + column);
}

/* Sums the rows of each token into sums [tokens, width]. With k running over the list of token first + t:
 *
 *     sums[t][j] = sum_k values[k] * table[ids[k]][j]
 */
static void gather(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, const float *table, ptrdiff_t stride,
                   float *sums) {
    FOR_PANELS(lists->width, rows_panel, GATHER, lists, first, tokens, (float *)table, stride, sums)
}

/* Adds terms [tokens, width] to the rows of each token. For each k in the list of token first + t:
 *
 *     table[ids[k]][j] += values[k] * terms[t][j]
 */
static void scatter(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, float *table, ptrdiff_t stride,
                    const float *terms) {
    const unsigned mode = flush_denormals();
    FOR_PANELS(lists->width, rows_panel, SCATTER, lists, first, tokens, table, stride, (float *)terms)
    restore_denormals(mode);
}

INLINE void move_cells(const int action, const int valued, const CellList list, ptrdiff_t first, ptrdiff_t end,
                       float *weights, float *scores) {
    const int32_t *later = list.cells + (end + CELLS_AHEAD <= list.count ? 2 * CELLS_AHEAD : 0);
    for (ptrdiff_t k = first; k < end; k++) {
        const int32_t weight = list.cells[2 * k], cell = list.cells[2 * k + 1];
        const float value = valued ? list.values[k] : 1;
        check_index(k, list.count);
        check_index(weight, list.weight_count);
        check_index(cell, list.cell_count);
        prefetch(weights + later[2 * k]);
        if (action == GATHER) scores[cell] += value * weights[weight];
        else weights[weight] += value * scores[cell];
    }
}

/* For each (weight, cell) among the entries first:end of the list: scores[cell] += value * weights[weight]. */
static void gather_cells(const CellList *list, ptrdiff_t first, ptrdiff_t end, const float *weights, float *scores) {
    if (list->values) move_cells(GATHER, 1, *list, first, end, (float *)weights, scores);
    else move_cells(GATHER, 0, *list, first, end, (float *)weights, scores);
}

/* For each (weight, cell) among the entries first:end of the list: weights[weight] += value * scores[cell]. */
static void scatter_cells(const CellList *list, ptrdiff_t first, ptrdiff_t end, float *weights, const float *scores) {
    const unsigned mode = flush_denormals();
    if (list->values) move_cells(SCATTER, 1, *list, first, end, weights, (float *)scores);
    else move_cells(SCATTER, 0, *list, first, end, weights, (float *)scores);
    restore_denormals(mode);
}
