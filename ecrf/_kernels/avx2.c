/* The kernels for AVX2 with FMA. A pragma enables these instructions for the kernels alone, so the module needs no
 * compiler flag and loads on any x86-64. */
#include "kernels.h"

/* GCC on Windows is excluded: it spills 32-byte vectors to a stack that it aligns to only 16. */
#if defined(ECRF_X86) && !(defined(_WIN32) && defined(__GNUC__) && !defined(__clang__))
#include <immintrin.h>
#if defined(_MSC_VER) && defined(__clang__) /* clang-cl's immintrin.h omits headers that no flag enables */
#include <pmmintrin.h>
#include <smmintrin.h>

#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#endif
#include <math.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

#define VECTORS_AVX2
#define KERNELS_NAME "avx2"
#include "all.h"

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif

#ifdef _MSC_VER
#include <intrin.h>
static int has_avx2(void) {
    const int fma_osxsave_avx = 1 << 12 | 1 << 27 | 1 << 28;
    int registers[4];
    __cpuid(registers, 1);
    if ((registers[2] & fma_osxsave_avx) != fma_osxsave_avx || (_xgetbv(0) & 6) != 6) return 0;
    __cpuidex(registers, 7, 0);
    return registers[1] >> 5 & 1;
}
#else
static int has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#endif

const Kernels *ecrf_avx2_kernels(void) { return has_avx2() ? &kernels : NULL; }
#else
const Kernels *ecrf_avx2_kernels(void) { return NULL; }
#endif
