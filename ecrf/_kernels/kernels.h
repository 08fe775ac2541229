/* The interface between the Cython modules and the vector kernels.
 *
 * The kernels are written once, against the vector type of vectors.h, and compiled three times, by avx2.c,
 * portable.c and plain.c. Each gives a `Kernels` table, and _core.pyx chooses one at import.
 *
 *     lattice.h   Viterbi and forward-backward; start here
 *     sparse.h    their step for transitions that are mostly forbidden
 *     rows.h      weights to label scores, and marginals to the gradient
 *     descent.h   the vector arithmetic of L-BFGS and OWL-QN
 *     pairs.h     belief propagation
 *
 * hash.h (attribute keys) is not in the table. Its users include it directly. */
#ifndef ECRF_KERNELS_H
#define ECRF_KERNELS_H

#include "support.h"

/* A row holds one float for each of the L labels. It is padded to `width`, a multiple of ROW_STEP, so that every
 * loop over a row runs in whole vectors. */
#define ROW_STEP 8

/* A matrix as its least entry, a dense block and some diagonals: `SparseParts` in crf/sparse_transitions.py. */
#define MAX_SPARSE_WIDTH 256
typedef struct {
    float least;
    ptrdiff_t row_count, block_width, diagonal_count;
    const int32_t *rows, *columns, *corners;
    const float *block, *diagonals;
} SparseMatrix;

/* A model's transitions, and the buffers for one sequence of T <= capacity tokens. lattice.h gives the recurrences. */
typedef struct {
    ptrdiff_t labels, width, capacity;
    float *transitions;    /* [L, width] A[i][j], the weight of label i followed by label j */
    float *transitions_t;  /* [L, width] A transposed, so that the ways into a label are contiguous */
    float *exp_trans;      /* [L, width] M[i][j] = exp(A[i][j] - max_transition) */
    float *exp_trans_t;    /* [L, width] M transposed, for the backward pass */
    const SparseMatrix *sparse; /* [2] M and M transposed in a faster form, or NULL */
    float *padding;        /* [width] 0 in the first L columns, -inf in the rest */
    double max_transition; /* the largest entry of A */
    float min_normaliser;  /* at or below this normaliser, float32 may have lost a path that matters */
    float *scores;         /* [T, width] label scores s; `viterbi` and `backward` overwrite them */
    float *emit;           /* [T, width] exp(s[t]) / c[t], where c[t] is the normaliser of token t */
    float *alpha;          /* [T, width] scaled forward values; each row sums to 1 */
    float *emit_beta;      /* [T, width] emit * scaled backward values; `forward` uses it as scratch space */
} Lattice;

/* A CSR matrix from tokens to the rows of a [row_count, width] table: token t uses ids[indptr[t]:indptr[t + 1]]. */
typedef struct {
    const int64_t *indptr;
    const int32_t *ids;
    const float *values; /* one for each id, or NULL for all ones */
    ptrdiff_t id_count, row_count, width;
} RowLists;

/* Uses of single weights. Entry k adds weight cells[2 * k] to lattice cell cells[2 * k + 1], which is
 * t * width + label for token t of its sequence. */
typedef struct {
    const int32_t *cells;
    const float *values; /* one for each entry, or NULL for all ones */
    ptrdiff_t count, weight_count, cell_count;
} CellList;

/* The state of L-BFGS. Each vector has one entry for each weight. */
typedef struct {
    float c1, c2;                  /* the L1 and L2 penalties */
    const float *units;            /* the diagonal preconditioner: each entry's likely size, or NULL for all ones */
    float *x, *gradient;           /* the current point, and the gradient there of the loss and the L2 penalty */
    float *trial, *trial_gradient; /* the point that the line search is trying; once it is accepted, the previous x */
    float *pseudo_gradient;        /* OWL-QN's pseudo-gradient at x; the same memory as `gradient` if c1 is 0 */
    float *direction;              /* the search direction */
    float *history;                /* rows 2 i and 2 i + 1 are the step s and the gradient change y of slot i */
    ptrdiff_t stride;              /* floats between the starts of two rows of the history */
} Descent;

/* A graph of V variables with up to four states, and of E / 2 factors that each join two of them. */
typedef struct {
    ptrdiff_t count;       /* V */
    ptrdiff_t safe_degree; /* a product of more messages than this might underflow */
    const int32_t *starts; /* [V + 1] variable v receives the messages in slots starts[v]:starts[v + 1] */
    const int32_t *routes; /* [E, 2] for each slot, the slot that its reply goes to, and the reply's table */
    const uint8_t *twins;  /* [V] whether v and v + 1 can be updated together: see pairs.h */
    const int32_t *cells;  /* [V, 2] where the variable's states start in `scores`, and how many it has */
    const double *scores;  /* [all states] unary scores */
    const float *tables;   /* [tables, 4, 4] psi, indexed by the sender's state and then the receiver's */
    float *priors;         /* [V, 4] phi, with 0 in the unused lanes */
    float *messages;       /* [E, 4] positive in every lane */
} PairGraph;

/* The kernels of one instruction set. */
typedef struct {
    const char *name;
    /* rows.h */
    void (*gather)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, const float *table, ptrdiff_t stride, float *);
    void (*scatter)(const RowLists *, ptrdiff_t first, ptrdiff_t tokens, float *table, ptrdiff_t stride, const float *);
    void (*gather_cells)(const CellList *, ptrdiff_t first, ptrdiff_t end, const float *weights, float *scores);
    void (*scatter_cells)(const CellList *, ptrdiff_t first, ptrdiff_t end, float *weights, const float *scores);
    /* lattice.h */
    int (*shift_scores)(const Lattice *, ptrdiff_t tokens);
    void (*viterbi)(const Lattice *, ptrdiff_t tokens, int32_t *path);
    int (*forward)(const Lattice *, ptrdiff_t tokens, double *log_partition);
    void (*backward)(const Lattice *, ptrdiff_t tokens, float weight);
    void (*add_pairs)(const Lattice *, ptrdiff_t first, ptrdiff_t last, float *pairs);
    /* descent.h */
    double (*set_direction)(const Descent *, ptrdiff_t first, ptrdiff_t end, const float *coefficients,
                            ptrdiff_t count);
    void (*set_trial)(const Descent *, ptrdiff_t first, ptrdiff_t end, float length, double *sums);
    void (*record_step)(const Descent *, ptrdiff_t first, ptrdiff_t end, ptrdiff_t slot, ptrdiff_t count,
                        double *dots);
    /* pairs.h */
    void (*pair_priors)(const PairGraph *);
    void (*pair_beliefs)(const PairGraph *, double *probabilities);
    float (*pair_sweep)(const PairGraph *, const int32_t *begins, const int32_t *ends, float damping, int backward,
                        int maximise);
} Kernels;

const Kernels *ecrf_avx2_kernels(void); /* NULL where the processor lacks AVX2 or FMA */
const Kernels *ecrf_portable_kernels(void);
const Kernels *ecrf_plain_kernels(void);

#endif
