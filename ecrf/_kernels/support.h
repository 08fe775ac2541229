/* Compiler hints (INLINE, prefetch), and `check_index`, which does nothing unless ECRF_BOUNDS_CHECK is defined. */
#ifndef ECRF_SUPPORT_H
#define ECRF_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define ECRF_X86 1
#include <xmmintrin.h>
#endif

/* Forced inlining specialises each loop for each row width. The checked and plain builds exist for testing, and
 * compile much faster without it. */
#if defined(__GNUC__) && (defined(ECRF_BOUNDS_CHECK) || defined(VECTORS_PLAIN))
#define INLINE static inline
#define prefetch(address) __builtin_prefetch(address)
#elif defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define prefetch(address) __builtin_prefetch(address)
#elif defined(_MSC_VER) && defined(ECRF_X86)
#define INLINE static __forceinline
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define INLINE static inline
#define prefetch(address) ((void)(address))
#endif

#ifdef ECRF_BOUNDS_CHECK
#include <stdio.h>
#include <stdlib.h>
#define check_index(index, size)                                                                                       \
    ((size_t)(index) < (size_t)(size)                                                                                  \
         ? (void)0                                                                                                     \
         : (fprintf(stderr, "%s:%d: %s is out of bounds\n", __FILE__, __LINE__, #index), abort()))
#else
#define check_index(index, size) ((void)0)
#endif

#endif
