#include "kernels.h"

#define VECTORS_PLAIN
#define KERNELS_NAME "plain"
#include "all.h"

const Kernels *ecrf_plain_kernels(void) { return &kernels; }
