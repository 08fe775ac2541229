/* Every kernel, for the vectors that the including unit has chosen, gathered in a table named KERNELS_NAME. */
#include "vectors.h"

#include "descent.h"
#include "lattice.h"
#include "rows.h"

static const Kernels kernels = {
    KERNELS_NAME, gather, scatter, gather_cells, scatter_cells, level, viterbi, forward, backward, add_pairs,
    aim, advance, record,
};
