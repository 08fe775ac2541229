/* Between the weights and the lattice. Weights are met in no order, so each is fetched well ahead.
 *
 * Row `id` of a table starts at id * stride. With a stride below the width, a row's padding is the start of the next
 * row: `gather` sums it into the lattice's padding, which `level` forbids, and `scatter` adds zeros to it. */
#define ROWS_AHEAD 40
#define CELLS_AHEAD 64
#define LINE_FLOATS 16

enum { GATHER, SCATTER };

INLINE void move_rows(const int n, const int way, const int valued, const RowLists lists, ptrdiff_t first,
                      ptrdiff_t tokens, float *table, ptrdiff_t stride, float *cells) {
    for (ptrdiff_t t = first; t < first + tokens; t++, cells += lists.width) {
        const int64_t end = lists.indptr[t + 1];
        const int32_t *later = lists.ids + (end + ROWS_AHEAD <= lists.id_count ? ROWS_AHEAD : 0);
        vec own[PANEL];
        UNROLLED(k, n) own[k] = way == GATHER ? v_all(0) : v_load(cells + k * LANES);
        for (int64_t at = lists.indptr[t]; at < end; at++) {
            check_index(at, lists.id_count);
            check_index(lists.ids[at], lists.row_count);
            const float *coming = table + later[at] * stride;
            UNROLLED(line, (n * LANES + LINE_FLOATS - 1) / LINE_FLOATS) prefetch(coming + line * LINE_FLOATS);
            float *row = table + lists.ids[at] * stride;
            const vec value = v_all(valued ? lists.values[at] : 1);
            UNROLLED(k, n) {
                const vec entry = v_load(row + k * LANES);
                if (way == GATHER) own[k] = valued ? v_fma(value, entry, own[k]) : v_add(entry, own[k]);
                else v_store(row + k * LANES, valued ? v_fma(value, own[k], entry) : v_add(own[k], entry));
            }
        }
        if (way == GATHER) UNROLLED(k, n) v_store(cells + k * LANES, own[k]);
    }
}

INLINE void rows_panel(const int n, ptrdiff_t column, const int way, const RowLists *lists, ptrdiff_t first,
                       ptrdiff_t tokens, float *table, ptrdiff_t stride, float *cells) {
    if (lists->values) move_rows(n, way, 1, *lists, first, tokens, table + column, stride, cells + column);
    else move_rows(n, way, 0, *lists, first, tokens, table + column, stride, cells + column);
}

/* sums[t] = the sum of value * table[id] over the list of token first + t */
static void gather(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, const float *table, ptrdiff_t stride,
                   float *sums) {
    FOR_PANELS(lists->width, rows_panel, GATHER, lists, first, tokens, (float *)table, stride, sums)
}

/* table[id] += value * terms[t] over the list of token first + t */
static void scatter(const RowLists *lists, ptrdiff_t first, ptrdiff_t tokens, float *table, ptrdiff_t stride,
                    const float *terms) {
    const unsigned mode = flush_denormals();
    FOR_PANELS(lists->width, rows_panel, SCATTER, lists, first, tokens, table, stride, (float *)terms)
    restore_denormals(mode);
}

INLINE void move_cells(const int way, const int valued, const CellList list, ptrdiff_t first, ptrdiff_t end,
                       float *weights, float *states) {
    const int32_t *later = list.cells + (end + CELLS_AHEAD <= list.count ? 2 * CELLS_AHEAD : 0);
    for (ptrdiff_t k = first; k < end; k++) {
        const int32_t weight = list.cells[2 * k], cell = list.cells[2 * k + 1];
        const float value = valued ? list.values[k] : 1;
        check_index(k, list.count);
        check_index(weight, list.weight_count);
        check_index(cell, list.cell_count);
        prefetch(weights + later[2 * k]);
        if (way == GATHER) states[cell] += value * weights[weight];
        else weights[weight] += value * states[cell];
    }
}

/* states[cell] += value * weights[weight] for the entries first:end of the list */
static void gather_cells(const CellList *list, ptrdiff_t first, ptrdiff_t end, const float *weights, float *states) {
    if (list->values) move_cells(GATHER, 1, *list, first, end, (float *)weights, states);
    else move_cells(GATHER, 0, *list, first, end, (float *)weights, states);
}

/* weights[weight] += value * states[cell] for the same */
static void scatter_cells(const CellList *list, ptrdiff_t first, ptrdiff_t end, float *weights, const float *states) {
    const unsigned mode = flush_denormals();
    if (list->values) move_cells(SCATTER, 1, *list, first, end, weights, (float *)states);
    else move_cells(SCATTER, 0, *list, first, end, weights, (float *)states);
    restore_denormals(mode);
}
