/* `vec`, a vector of LANES floats, and its operations. It has three forms: AVX2 intrinsics, the vector types of GCC
 * and Clang (SSE2, NEON), and plain C. The kernels are written against it, and need no address to be aligned. */
#include <math.h>
#include <string.h>

#if defined(VECTORS_AVX2)

#define LANES 8
typedef __m256 vec;
#define v_load _mm256_loadu_ps
#define v_store _mm256_storeu_ps
#define v_all _mm256_set1_ps
#define v_add _mm256_add_ps
#define v_mul _mm256_mul_ps
#define v_max _mm256_max_ps
#define v_fma _mm256_fmadd_ps /* a * b + c */

/* Shifts the low 9 bits of each lane into its sign and exponent, which turns the integer n + 127 into 2^n. */
INLINE vec v_to_exponent(vec a) { return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(a), 23)); }

INLINE float v_total(vec a) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

INLINE float v_largest(vec a) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

#else

#define LANES 4
INLINE float larger(float a, float b) { return a > b ? a : b; }

#if defined(VECTORS_PORTABLE) && defined(__GNUC__)

typedef float vec __attribute__((vector_size(16)));
typedef uint32_t vec_bits __attribute__((vector_size(16)));
#define LANE(a, i) (a)[i]
INLINE vec v_all(float x) { return (vec){x, x, x, x}; }
INLINE vec v_add(vec a, vec b) { return a + b; }
INLINE vec v_mul(vec a, vec b) { return a * b; }
INLINE vec v_to_exponent(vec a) { return (vec)((vec_bits)a << 23); }
#ifdef ECRF_X86
INLINE vec v_max(vec a, vec b) { return (vec)_mm_max_ps(a, b); }
#else
INLINE vec v_max(vec a, vec b) {
    vec_bits first = (vec_bits)(a > b);
    return (vec)((first & (vec_bits)a) | (~first & (vec_bits)b));
}
#endif

#else

typedef struct { float lane[LANES]; } vec;
#define LANE(a, i) (a).lane[i]
#define LANEWISE(expression) vec r; for (int i = 0; i < LANES; i++) r.lane[i] = (expression); return r
INLINE float to_exponent(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof x);
    bits <<= 23;
    memcpy(&x, &bits, sizeof x);
    return x;
}
INLINE vec v_all(float x) { LANEWISE(x); }
INLINE vec v_add(vec a, vec b) { LANEWISE(a.lane[i] + b.lane[i]); }
INLINE vec v_mul(vec a, vec b) { LANEWISE(a.lane[i] * b.lane[i]); }
INLINE vec v_max(vec a, vec b) { LANEWISE(larger(a.lane[i], b.lane[i])); }
INLINE vec v_to_exponent(vec a) { LANEWISE(to_exponent(a.lane[i])); }

#endif

INLINE vec v_load(const float *source) { vec a; memcpy(&a, source, sizeof a); return a; }
INLINE void v_store(float *target, vec a) { memcpy(target, &a, sizeof a); }
INLINE vec v_fma(vec a, vec b, vec c) { return v_add(v_mul(a, b), c); }
INLINE float v_total(vec a) { return (LANE(a, 0) + LANE(a, 2)) + (LANE(a, 1) + LANE(a, 3)); }
INLINE float v_largest(vec a) { return larger(larger(LANE(a, 0), LANE(a, 2)), larger(LANE(a, 1), LANE(a, 3))); }

#endif

/* Computes exp(x) for x <= 0:
 *
 *     n = round(x / ln 2)    r = x - n ln 2    exp(x) = 2^n * exp(r)
 *
 * |r| <= ln(2) / 2, so a Taylor series of degree 6 gives exp(r). Adding 1.5 * 2^23 + 127 rounds to a whole number
 * and leaves the biased exponent n + 127 in the low bits. From x = -88 down that exponent is 0, and so is the
 * result. */
INLINE vec v_exp(vec x) {
    const float rounder = 12582912.0f + 127;
    x = v_max(x, v_all(-88.0f));
    vec biased = v_fma(x, v_all(1.44269504f), v_all(rounder));
    vec n = v_add(biased, v_all(-rounder));
    vec r = v_fma(n, v_all(2.12194440e-4f), v_fma(n, v_all(-0.693359375f), x)); /* ln(2) in two parts */
    vec series = v_fma(r, v_all(1.0f / 720), v_all(1.0f / 120));
    series = v_fma(series, r, v_all(1.0f / 24));
    series = v_fma(series, r, v_all(1.0f / 6));
    series = v_fma(series, r, v_all(0.5f));
    series = v_fma(series, r, v_all(1.0f));
    series = v_fma(series, r, v_all(1.0f));
    return v_mul(series, v_to_exponent(biased));
}

/* Denormal numbers are slow on x86. Kernels flush them to zero, and restore the caller's mode on return. */
#ifdef ECRF_X86
INLINE unsigned flush_denormals(void) { unsigned mode = _mm_getcsr(); _mm_setcsr(mode | 0x8040); return mode; }
INLINE void restore_denormals(unsigned mode) { _mm_setcsr(mode); }
#else
INLINE unsigned flush_denormals(void) { return 0; }
INLINE void restore_denormals(unsigned mode) { (void)mode; }
#endif

/* A row is processed in panels of up to PANEL vectors, which stay in registers if their number is a constant.
 * FOR_PANELS calls `function(n, column, ...)` on each panel of a row, with the number of vectors n as a constant. */
#define PANEL 12
#define FOR_PANELS(width, function, ...)                                                                               \
    for (ptrdiff_t column = 0; column < (width); column += PANEL * LANES) switch (((width) - column) / LANES) {        \
        PANEL_CASE(1, function, __VA_ARGS__) PANEL_CASE(2, function, __VA_ARGS__)                                      \
        PANEL_CASE(3, function, __VA_ARGS__) PANEL_CASE(4, function, __VA_ARGS__)                                      \
        PANEL_CASE(5, function, __VA_ARGS__) PANEL_CASE(6, function, __VA_ARGS__)                                      \
        PANEL_CASE(7, function, __VA_ARGS__) PANEL_CASE(8, function, __VA_ARGS__)                                      \
        PANEL_CASE(9, function, __VA_ARGS__) PANEL_CASE(10, function, __VA_ARGS__)                                     \
        PANEL_CASE(11, function, __VA_ARGS__)                                                                          \
        default: function(PANEL, column, __VA_ARGS__);                                                                 \
    }
#define PANEL_CASE(n, function, ...) case n: if (n * LANES % ROW_STEP == 0) function(n, column, __VA_ARGS__); break;

#ifdef __GNUC__
#define UNROLLED(k, n) _Pragma("GCC unroll 12") for (int k = 0; k < (n); k++)
#else
#define UNROLLED(k, n) for (int k = 0; k < (n); k++)
#endif
