/* Defines every kernel, and the table of pointers to them. The including file first chooses a vector type (see
 * vectors.h) and defines KERNELS_NAME. */
#include "vectors.h"

#include "descent.h"
#include "lattice.h"
#include "pairs.h"
#include "rows.h"

static const Kernels kernels = {
    KERNELS_NAME, gather, scatter, gather_cells, scatter_cells, shift_scores, viterbi, forward, backward,
    add_pairs, set_direction, set_trial, record_step, pair_priors, pair_beliefs, pair_sweep,
};
