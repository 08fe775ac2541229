/* Between a table of weight rows and the lattice. Rows are met in no order, so each is fetched well ahead. */
#define ROWS_AHEAD 24
#define LINE_FLOATS 16

INLINE void prefetch_row(const int n, const RowLists *lists, ptrdiff_t at, const float *table) {
    if (at + ROWS_AHEAD < lists->id_count) {
        const float *row = table + lists->ids[at + ROWS_AHEAD] * lists->width;
        UNROLLED(line, (n * LANES + LINE_FLOATS - 1) / LINE_FLOATS) prefetch(row + line * LINE_FLOATS);
    }
}

INLINE void gather_panel(const int n, ptrdiff_t column, const RowLists lists, ptrdiff_t first, ptrdiff_t tokens,
                         const float *table, float *sums) {
    table += column;
    for (ptrdiff_t t = 0; t < tokens; t++) {
        vec sum[PANEL];
        UNROLLED(k, n) sum[k] = v_all(0);
        for (int64_t at = lists.indptr[first + t], end = lists.indptr[first + t + 1]; at < end; at++) {
            check_index(at, lists.id_count);
            check_index(lists.ids[at], lists.row_count);
            prefetch_row(n, &lists, at, table);
            const float *row = table + lists.ids[at] * lists.width;
            if (lists.values) {
                vec value = v_all(lists.values[at]);
                UNROLLED(k, n) sum[k] = v_fma(value, v_load(row + k * LANES), sum[k]);
            } else {
                UNROLLED(k, n) sum[k] = v_add(v_load(row + k * LANES), sum[k]);
            }
        }
        UNROLLED(k, n) v_store(sums + t * lists.width + column + k * LANES, sum[k]);
    }
}

/* sums[t] = the sum of value * table[id] over the list of token first + t */
static void gather(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, const float *table, float *sums) {
    FOR_PANELS(lists->width, gather_panel, *lists, first, tokens, table, sums)
}

INLINE void scatter_panel(const int n, ptrdiff_t column, const RowLists lists, ptrdiff_t first, ptrdiff_t tokens,
                          float *table, const float *terms) {
    table += column;
    for (ptrdiff_t t = 0; t < tokens; t++) {
        vec term[PANEL];
        UNROLLED(k, n) term[k] = v_load(terms + t * lists.width + column + k * LANES);
        for (int64_t at = lists.indptr[first + t], end = lists.indptr[first + t + 1]; at < end; at++) {
            check_index(at, lists.id_count);
            check_index(lists.ids[at], lists.row_count);
            prefetch_row(n, &lists, at, table);
            float *row = table + lists.ids[at] * lists.width;
            if (lists.values) {
                vec value = v_all(lists.values[at]);
                UNROLLED(k, n) v_store(row + k * LANES, v_fma(value, term[k], v_load(row + k * LANES)));
            } else {
                UNROLLED(k, n) v_store(row + k * LANES, v_add(term[k], v_load(row + k * LANES)));
            }
        }
    }
}

/* table[id] += value * terms[t] over the list of token first + t */
static void scatter(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, float *table, const float *terms) {
    unsigned mode = flush_denormals();
    FOR_PANELS(lists->width, scatter_panel, *lists, first, tokens, table, terms)
    restore_denormals(mode);
}
