/* The kernels on the vector types of GCC and Clang (SSE2 or NEON). Other compilers get plain C. */
#include "kernels.h"

#define VECTORS_PORTABLE
#define KERNELS_NAME "portable"
#include "all.h"

const Kernels *ecrf_portable_kernels(void) { return &kernels; }
