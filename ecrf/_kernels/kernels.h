/* What the Cython modules see of the vector kernels. One source, all.h, is compiled once for each instruction set. */
#ifndef ECRF_KERNELS_H
#define ECRF_KERNELS_H

#include "support.h"

/* A row holds one float for each label, padded to `width`, a multiple of this. */
#define ROW_STEP 8

/* The transitions of a model and room for one sequence of T <= capacity tokens. */
typedef struct {
    ptrdiff_t labels, width, capacity;
    float *transitions; /* [labels, width] from, to */
    float *arrivals;    /* [labels, width] to, from */
    float *factors;     /* [labels, width] exp(transitions - top) */
    float *factors_in;  /* [labels, width] exp(arrivals - top) */
    float *padding;     /* [width] 0 under a label, -inf beyond */
    double top;         /* the largest transition */
    float floor;        /* below this normaliser, float32 may have lost a path that matters */
    float *states;      /* [T, width] label scores going in, marginals coming out */
    float *emit;        /* [T, width] exp(states) / normaliser */
    float *alpha;       /* [T, width] forward values, each row summing to 1 */
    float *ahead;       /* [T, width] emit * backward values */
} Lattice;

/* Rows of a [row_count, width] table, listed by token: token t has ids[indptr[t]:indptr[t + 1]]. */
typedef struct {
    const int64_t *indptr;
    const int32_t *ids;
    const float *values; /* beside ids, or NULL for all ones */
    ptrdiff_t id_count, row_count, width;
} RowLists;

/* Single weights: entry k joins weight cells[2 * k] to cell cells[2 * k + 1] of its sequence's lattice. */
typedef struct {
    const int32_t *cells;
    const float *values; /* one for each entry, or NULL for all ones */
    ptrdiff_t count, weight_count, cell_count;
} CellList;

/* The optimiser's vectors, all of one length. */
typedef struct {
    float c1, c2;
    const float *units;            /* the likely size of each entry of x, or NULL for all ones */
    float *x, *gradient;           /* the best point so far */
    float *trial, *trial_gradient; /* the point being tried, or the one before x */
    float *slope;                  /* the objective's shortest subgradient at x: `gradient` itself if c1 is 0 */
    float *direction;
    float *history;                /* rows, `stride` apart */
    ptrdiff_t stride;
} Descent;

typedef struct {
    const char *name;
    /* rows.h */
    void (*gather)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, const float *table, ptrdiff_t stride, float *);
    void (*scatter)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, float *table, ptrdiff_t stride, const float *);
    void (*gather_cells)(const CellList *, ptrdiff_t first, ptrdiff_t end, const float *weights, float *states);
    void (*scatter_cells)(const CellList *, ptrdiff_t first, ptrdiff_t end, float *weights, const float *states);
    /* lattice.h */
    int (*level)(const Lattice *, ptrdiff_t tokens);
    void (*viterbi)(const Lattice *, ptrdiff_t tokens, int32_t *path);
    int (*forward)(const Lattice *, ptrdiff_t tokens, double *log_partition);
    void (*backward)(const Lattice *, ptrdiff_t tokens, float weight);
    void (*add_pairs)(const Lattice *, ptrdiff_t first, ptrdiff_t last, float *pairs);
    /* descent.h */
    double (*aim)(const Descent *, ptrdiff_t first, ptrdiff_t end, const float *scales, ptrdiff_t count);
    void (*advance)(const Descent *, ptrdiff_t first, ptrdiff_t end, float length, double *sums);
    void (*record)(const Descent *, ptrdiff_t first, ptrdiff_t end, ptrdiff_t slot, ptrdiff_t count, double *dots);
} Kernels;

const Kernels *ecrf_avx2_kernels(void); /* NULL where the processor lacks AVX2 or FMA */
const Kernels *ecrf_portable_kernels(void);
const Kernels *ecrf_plain_kernels(void);

#endif
