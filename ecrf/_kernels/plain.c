/* The kernels in plain C, with no vector types or intrinsics. */
#define VECTORS_PLAIN
#include "kernels.h"

#define KERNELS_NAME "plain"
#include "all.h"

const Kernels *ecrf_plain_kernels(void) { return &kernels; }
