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

typedef struct {
    const char *name;
    /* rows.h */
    void (*gather)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, const float *table, float *sums);
    void (*scatter)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, float *table, const float *terms);
    /* lattice.h */
    int (*level)(const Lattice *, ptrdiff_t tokens);
    void (*viterbi)(const Lattice *, ptrdiff_t tokens, int32_t *path);
    int (*forward)(const Lattice *, ptrdiff_t tokens, double *log_partition);
    void (*backward)(const Lattice *, ptrdiff_t tokens, float weight);
    void (*add_pairs)(const Lattice *, ptrdiff_t first, ptrdiff_t last, float *pairs);
    /* descent.h */
    double (*dot)(const float *, const float *, ptrdiff_t size);
    void (*project)(const float *rows, ptrdiff_t count, ptrdiff_t size, const float *, const float *, double *dots);
    void (*combine)(const float *rows, ptrdiff_t count, ptrdiff_t size, const float *scales, const float *last, float *);
} Kernels;

const Kernels *ecrf_avx2_kernels(void); /* NULL where the processor lacks AVX2 or FMA */
const Kernels *ecrf_portable_kernels(void);
const Kernels *ecrf_plain_kernels(void);

#endif
