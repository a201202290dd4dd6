/* Helpers for the expressions of nir/tables/opcodes.py. Each is defined on every input. */
#ifndef NIR_EVAL_SUPPORT_H
#define NIR_EVAL_SUPPORT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The float controls for 16 bits; those for 32 and 64 bits are the next two. */
enum { FLUSH_DENORMALS_16 = 0x8, ROUND_TO_ZERO_16 = 0x200 };

#define PI 3.14159265358979323846

/* A float that went through a double would lose a signalling NaN. */
#define FABS(x) _Generic((x), float: fabsf, default: fabs)(x)
#define COPYSIGN(x, y) _Generic((y), float: copysignf, default: copysign)(x, y)

/* Integers */

static inline bool is_field(int32_t offset, int32_t count, int bits)
{
    return offset >= 0 && count > 0 && offset <= bits - count;
}

static inline uint64_t unsigned_field(uint64_t x, int offset, int count)
{
    return x << (64 - offset - count) >> (64 - count);
}

static inline int64_t signed_field(uint64_t x, int offset, int count)
{
    return (int64_t)(x << (64 - offset - count)) >> (64 - count);
}

static inline int64_t clamp_int(int64_t x, int64_t low, int64_t high)
{
    return x < low ? low : x > high ? high : x;
}

/* a / b. Processors divide vectors of doubles and not of integers, and a double's quotient of 32-bit integers is too
 * close to the true one to truncate otherwise. A divisor that would trap gives any number. */
#define QUOTIENT(a, b) _Generic((a), uint32_t: unsigned_quotient(a, b), int32_t: signed_quotient(a, b), default: (a) / (b))

static inline uint32_t unsigned_quotient(uint32_t a, uint32_t b)
{
    return (uint32_t)((double)a / (b | !b));
}

static inline int32_t signed_quotient(int32_t a, int32_t b)
{
    return (int32_t)((double)a / ((uint32_t)b + 1 < 2 ? 1 : b));
}

#define REMAINDER(a, b) ((a) - QUOTIENT(a, b) * (b))
#define FLOORED(rest, b) ((rest) + (((rest) != 0) & (((rest) ^ (b)) < 0) ? (b) : 0))

static inline int count_ones(uint64_t x)
{
    return __builtin_popcountll(x);
}

static inline int highest_one(uint64_t x)
{
    return x ? 63 - __builtin_clzll(x) : -1;
}

static inline uint64_t reverse_bits(uint64_t x)
{
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}

static inline uint64_t umul_high(uint64_t a, uint64_t b, int bits)
{
    return bits < 64 ? a * b >> bits : (uint64_t)((__uint128_t)a * b >> 64);
}

static inline int64_t imul_high(int64_t a, int64_t b, int bits)
{
    if (bits <= 16) /* gcc 12 vectorises the 64-bit form of this as an unsigned multiply */
        return (int32_t)a * (int32_t)b >> bits;
    return bits < 64 ? a * b >> bits : (int64_t)((__int128_t)a * b >> 64);
}

/* Floats narrower than 32 bits, given by the sizes of their exponent and fraction fields */

#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_INFINITY (UINT64_C(0x7ff) << 52)

typedef union {
    uint64_t bits;
    double value;
} double_bits;

static inline double power_of_two(int exponent)
{
    return (double_bits){.bits = (uint64_t)(1023 + exponent) << 52}.value;
}

static inline double widen_float(uint32_t code, int exponent_bits, int fraction_bits)
{
    const int bias = (1 << (exponent_bits - 1)) - 1, sign_at = exponent_bits + fraction_bits;
    const uint32_t magnitude = code & ((1u << sign_at) - 1), exponent = magnitude >> fraction_bits;
    double_bits wide = {.bits = (uint64_t)magnitude << (52 - fraction_bits)};
    if (exponent == 0)
        wide.value = (int32_t)magnitude * power_of_two(1 - bias - fraction_bits);
    else if (exponent == (1u << exponent_bits) - 1)
        wide.bits |= DOUBLE_INFINITY;
    else
        wide.bits += (uint64_t)(1023 - bias) << 52;
    wide.bits |= (uint64_t)(code >> sign_at) << 63;
    return wide.value;
}

/* The exponent and fraction fields of x, rounded once in the current mode. Magnitudes from 2^limit up are taken
 * as just below it, so the mode also chooses between the largest number and the code after it. */
static inline uint32_t round_magnitude(double x, int bias, int fraction_bits, int limit)
{
    const uint64_t bits = (double_bits){.value = x}.bits, sign = bits & DOUBLE_SIGN;
    const uint64_t largest = ((uint64_t)(1023 + limit) << 52) - 1, least_exponent = 1024 - bias;
    const uint64_t magnitude = (bits ^ sign) < largest ? bits ^ sign : largest;
    const uint64_t exponent = magnitude >> 52 > least_exponent ? magnitude >> 52 : least_exponent;
    /* The anchor's last place is worth one narrow ulp, so adding it has the processor do the rounding. */
    const double_bits anchor = {.bits = sign | (exponent + 52 - fraction_bits) << 52};
    const double_bits sum = {.value = anchor.value + (double_bits){.bits = sign | magnitude}.value};
    return (uint32_t)(((exponent - least_exponent) << fraction_bits) + (sum.bits - anchor.bits));
}

static inline uint32_t narrow_float(double x, int exponent_bits, int fraction_bits)
{
    const int bias = (1 << (exponent_bits - 1)) - 1, sign_at = exponent_bits + fraction_bits;
    const uint64_t bits = (double_bits){.value = x}.bits;
    const uint32_t magnitude = isfinite(x) ? round_magnitude(x, bias, fraction_bits, bias + 1)
                                           : (uint32_t)unsigned_field(bits, 52 - fraction_bits, sign_at);
    return (uint32_t)(bits >> 63) << sign_at | magnitude;
}

static inline double from_half(uint16_t code)
{
    return widen_float(code, 5, 10);
}

static inline uint32_t to_half(double x)
{
    return narrow_float(x, 5, 10);
}

static inline double round_to_half(double x)
{
    return from_half(to_half(x));
}

static inline uint16_t flush_half(uint16_t code)
{
    return code & 0x7c00 ? code : code & 0x8000;
}

static inline uint32_t pack_half(double x)
{
    return isnan(x) ? 0x7e00 : to_half(x);
}

static inline double unpack_half(uint16_t code, unsigned controls)
{
    return from_half(controls & FLUSH_DENORMALS_16 ? flush_half(code) : code);
}

static inline double from_bfloat(uint16_t code)
{
    return widen_float(code, 8, 7);
}

static inline uint32_t to_bfloat(double x)
{
    return isnan(x) ? 0x7fc0 : narrow_float(x, 8, 7);
}

static inline double from_e5m2(uint8_t code)
{
    return widen_float(code, 5, 2);
}

static inline uint32_t to_e5m2(double x)
{
    return isnan(x) ? 0x7e : narrow_float(x, 5, 2);
}

/* E4M3 has no infinity: its top exponent holds numbers, except for the last code, which is NaN. */
static inline double from_e4m3fn(uint8_t code)
{
    if ((code & 0x78) != 0x78)
        return widen_float(code, 4, 3);
    return (code & 7) == 7 ? NAN : 2 * widen_float(code - 8u, 4, 3);
}

static inline uint32_t to_e4m3fn(double x)
{
    const uint32_t magnitude = round_magnitude(x, 7, 3, 9);
    return magnitude >= 0x7f ? 0x7f : (signbit(x) ? 0x80 : 0) | magnitude;
}

static inline double next_half(double x, double toward)
{
    if (isunordered(x, toward))
        return NAN;
    if (x == toward)
        return toward;
    if (x == 0)
        return copysign(0x1p-24, toward);
    return from_half((x < toward) == (x > 0) ? to_half(x) + 1 : to_half(x) - 1);
}

/* a + b with an odd last bit if it is inexact, so that a second rounding gives what a single one would. */
static inline double add_to_odd(double a, double b)
{
    double_bits sum = {.value = a + b};
    const double part = sum.value - a, error = (a - (sum.value - part)) + (b - part); /* Knuth's two-sum */
    if (isfinite(sum.value) && error != 0 && !(sum.bits & 1))
        sum.bits += (error > 0) == (sum.value > 0) ? 1 : -1;
    return sum.value;
}

static inline double dot_bfloat(const uint32_t *a, const uint32_t *b, int n)
{
    double sum = -0.0;
    for (int i = 0; i < n; i++)
        sum += from_bfloat(a[i]) * from_bfloat(b[i]);
    return sum;
}

/* Functions that C's library lacks */

/* For the functions that can ignore a NaN: C's libraries disagree on whether they ignore a signalling one. */
static inline double quiet(double x)
{
    return isnan(x) ? NAN : x;
}

static inline float clamp_float(float x, float low, float high)
{
    return x < low ? low : x > high ? high : x;
}

static inline int32_t to_norm(float x, float low, float scale)
{
    return isnan(x) ? 0 : (int32_t)rintf(clamp_float(x, low, 1) * scale);
}

static inline double floored_mod(double a, double b)
{
    const double rest = fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Both reduce the argument exactly before multiplying by pi, which keeps results near the zeros accurate. */
static inline double sin_pi(double x)
{
    const double turn = remainder(x, 2), near = fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn;
    return near == 0 ? copysign(0, x) : sin(PI * near);
}

static inline double cos_pi(double x)
{
    return sin(PI * (0.5 - fabs(remainder(x, 2))));
}

static inline double nth_root(double x, int32_t n)
{
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    /* 1.0 / n is inexact, and pow magnifies that by the size of its result, so take whole powers of two out. */
    const int scale = x != 0 && isfinite(x) ? ilogb(x) / n : 0;
    const double root = ldexp(pow(ldexp(fabs(x), -scale * n), 1.0 / n), scale);
    return n % 2 ? copysign(root, x) : root;
}

/* C's remquo promises three bits of the quotient, and OpenCL's seven. */
static inline int32_t low_quotient(double a, double b)
{
    const double divisor = fabs(b), rest = fmod(fabs(a), 128 * divisor);
    const double quotient = rint(rest / divisor - remainder(rest, divisor) / divisor);
    const int32_t low = isnan(quotient) ? 0 : (int32_t)quotient % 128;
    return (a < 0) != (b < 0) ? -low : low;
}

static inline int32_t gamma_sign(double x)
{
    if (x > 0)
        return 1;
    return isnan(x) || x == floor(x) ? 0 : fmod(floor(x), 2) == 0 ? 1 : -1;
}

/* Vulkan's cube map face selection. Ties go to z, then y. */
static inline float cube_face(const float *direction, int component)
{
    const float x = direction[0], y = direction[1], z = direction[2];
    if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y))
        return (float[]){-y, z < 0 ? -x : x, 2 * z, z < 0 ? 5 : 4}[component];
    if (fabsf(y) >= fabsf(x))
        return (float[]){y < 0 ? -z : z, x, 2 * y, y < 0 ? 3 : 2}[component];
    return (float[]){-y, x < 0 ? z : -z, 2 * x, x < 0 ? 1 : 0}[component];
}

#endif
