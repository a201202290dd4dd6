/* Quick estimates of the functions that C's library works out one lane at a time.
 *
 * glibc has vector forms that are a few ulps of a double off. Such an estimate rounds to the same float as the scalar
 * function's result, unless it lies close to halfway between two floats. Only those lanes need the scalar function, so
 * results are the same with and without estimates (Ziv, "Fast evaluation of elementary mathematical functions with
 * correctly rounded last bit", 1991). */
#ifndef NIR_EVAL_ESTIMATES_H
#define NIR_EVAL_ESTIMATES_H

#include "eval_support.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define HAS_ESTIMATES 1
#define ESTIMATE(name) double quick_##name(double) __asm__(#name) __attribute__((const, nothrow, simd("notinbranch")))
#else
#define HAS_ESTIMATES 0
#define ESTIMATE(name) static double (*const quick_##name)(double) = name
#endif

ESTIMATE(sin);
ESTIMATE(cos);
ESTIMATE(exp);
ESTIMATE(log);

#define LN2 0.693147180559945309417

/* The float that an estimate rounds to, or NaN if there is doubt. The worst is exp(b * log(a)), where exp makes up to
 * 2^10 ulps of the error of the product. */
static inline float if_certain(double estimate)
{
    const uint32_t dropped = 1 << 29, margin = 1 << 13, low_bits = (double_bits){.value = estimate}.bits;
    const float rounded = estimate;
    const bool is_close = (low_bits + margin - dropped / 2) % dropped < 2 * margin;
    return !is_close & (fabsf(rounded) > 0x1p-126f) & (fabsf(rounded) < INFINITY) ? rounded : NAN;
}

#endif
