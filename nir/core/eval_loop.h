/* The loop that feeds the generated kernels a block of elements at a time.
 *
 * A kernel sees only whole groups of elements in plain runs, so it compiles to one short vector loop. All that is
 * rare is handled here: broadcasting, a last partial group, misalignment, halves, flushing and rounding modes. */
#ifndef NIR_EVAL_LOOP_H
#define NIR_EVAL_LOOP_H

#include <fenv.h>

#include "eval_support.h"

enum { GROUP = 16, WIDE_GROUP = 64, BLOCK = 256, MAX_SRCS = 16, MAX_PLANES = 33, WIDTHS = 5 };

#if defined(__clang__)
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Plain x86-64 has no instruction to fuse or to round, and a call for each lane is six times as slow.
 * Its vectors are also a quarter as wide as the newest, and lack common integer operations. */
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__) || defined(__SANITIZE_THREAD__)
#define ALSO_FOR_NEWER_CPUS
#elif __GNUC__ >= 12
#define ALSO_FOR_NEWER_CPUS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define ALSO_FOR_NEWER_CPUS __attribute__((target_clones("fma", "default")))
#endif

/* At -O2, gcc vectorises a loop only if it can see that it needs no scalar tail and no overlap check. So the loop goes
 * on to the end of a group. Only a wide group fills a vector with booleans, but it is too much for a slow kernel. */
#define FOR_EACH_LANE(count, group) \
    INDEPENDENT for (size_t lane = 0, end = ((count) + (group) - 1) / (group) * (group); lane != end; lane++)

/* `planes` holds a run of elements for each component of the result, then of each source. Halves are doubles.
 * Each run has room for whole wide groups. */
typedef void eval_kernel(size_t count, void *const *planes, unsigned controls);

typedef enum { ROUND_SHADER, ROUND_RTNE, ROUND_RTZ, ROUND_RU, ROUND_RD } eval_rounding;

typedef struct {
    uint8_t bits; /* 0: unsized */
    uint8_t planes;
    bool is_float;
} eval_type;

typedef struct {
    eval_kernel *kernels[WIDTHS]; /* for 1, 8, 16, 32 and 64 bits; only the first if no type is unsized */
    bool has_unsized;
    eval_rounding rounding;
    uint8_t num_srcs;
    eval_type types[1 + MAX_SRCS]; /* the result, then the sources */
} eval_op;

typedef union {
    uint8_t u8[BLOCK];
    uint16_t u16[BLOCK];
    uint32_t u32[BLOCK];
    uint64_t u64[BLOCK];
    float f32[BLOCK];
    double f64[BLOCK];
} eval_block;

/* One component of one of the caller's operands. */
typedef struct {
    char *data;
    unsigned size; /* of an element, in bytes */
    bool is_half, flush, broadcast;
} eval_plane;

static unsigned control_for(unsigned control_16, unsigned bits)
{
    return control_16 << bits / 32;
}

static void flush_denormals(eval_block *block, unsigned size, size_t count)
{
    if (size == 4) {
        FOR_EACH_LANE(count, GROUP)
            block->u32[lane] &= block->u32[lane] & 0x7f800000 ? UINT32_MAX : 0x80000000;
    } else {
        /* A half is held as a double here. */
        const double min_normal = size == 2 ? 0x1p-14 : 0x1p-1022;
        FOR_EACH_LANE(count, GROUP)
            block->u64[lane] &= fabs(block->f64[lane]) < min_normal ? DOUBLE_SIGN : UINT64_MAX;
    }
}

static size_t whole_groups(size_t count)
{
    return (count + WIDE_GROUP - 1) & -(size_t)WIDE_GROUP;
}

/* Copies the first element to all the others, up to the end of a wide group. */
static void repeat_first(char *run, size_t size, size_t count)
{
    uint64_t pattern = 0;
    for (size_t at = 0; at < sizeof pattern; at += size)
        memcpy((char *)&pattern + at, run, size);
    FOR_EACH_LANE(whole_groups(count) * size / sizeof pattern, WIDE_GROUP / sizeof pattern)
        memcpy(run + lane * sizeof pattern, &pattern, sizeof pattern);
}

ALSO_FOR_NEWER_CPUS
static void widen_halves(eval_block *block, const char *data, size_t count)
{
    uint16_t codes[BLOCK];
    memcpy(codes, data, count * sizeof *codes);
    memset(codes + count, 0, (whole_groups(count) - count) * sizeof *codes);
    FOR_EACH_LANE(count, GROUP)
        block->f64[lane] = from_half(codes[lane]);
}

/* Flush after rounding: a result may round up to the smallest normal number. */
ALSO_FOR_NEWER_CPUS
static void narrow_halves(char *data, const eval_block *block, size_t count, bool flush)
{
    uint16_t codes[BLOCK];
    FOR_EACH_LANE(count, GROUP) {
        const uint16_t code = to_half(block->f64[lane]);
        codes[lane] = flush ? flush_half(code) : code;
    }
    memcpy(data, codes, count * sizeof *codes);
}

static void load_block(eval_block *block, const eval_plane *plane, size_t start, size_t count)
{
    const size_t size = plane->is_half ? sizeof(double) : plane->size;
    const size_t given = plane->broadcast ? 1 : count, padded = whole_groups(count);
    const char *data = plane->data + start * plane->size;
    if (plane->is_half)
        widen_halves(block, data, given);
    else
        memcpy(block, data, given * size);
    if (given == count)
        memset((char *)block + count * size, 0, (padded - count) * size);
    else
        repeat_first((char *)block, size, count);
    if (plane->flush)
        flush_denormals(block, plane->size, padded);
}

static void store_block(eval_block *block, const eval_plane *plane, size_t start, size_t count)
{
    char *data = plane->data + start * plane->size;
    if (plane->is_half) {
        narrow_halves(data, block, count, plane->flush);
        return;
    }
    if (plane->flush)
        flush_denormals(block, plane->size, count);
    memcpy(data, block, count * plane->size);
}

static void run_blocks(eval_kernel *kernel, const eval_plane *planes, unsigned num_results, unsigned num_planes,
                       unsigned controls, size_t count)
{
    eval_block blocks[MAX_PLANES];
    void *runs[MAX_PLANES];
    for (size_t start = 0; start < count; start += BLOCK) {
        const size_t length = count - start < BLOCK ? count - start : BLOCK;
        for (unsigned i = 0; i < num_planes; i++) {
            const eval_plane *plane = &planes[i];
            const bool misaligned = (uintptr_t)plane->data & (plane->size - 1);
            if (length % WIDE_GROUP || misaligned || plane->is_half || plane->flush || plane->broadcast) {
                runs[i] = &blocks[i];
                if (i >= num_results && (!plane->broadcast || start == 0))
                    load_block(&blocks[i], plane, start, length);
            } else {
                runs[i] = plane->data + start * plane->size;
            }
        }
        kernel(length, runs, controls);
        for (unsigned i = 0; i < num_results; i++) {
            if (runs[i] == &blocks[i])
                store_block(&blocks[i], &planes[i], start, length);
        }
    }
}

static eval_kernel *find_kernel(const eval_op *op, unsigned bits)
{
    static const unsigned widths[WIDTHS] = {1, 8, 16, 32, 64};
    for (int i = 0; i < WIDTHS; i++) {
        if (widths[i] == bits || !op->has_unsized)
            return op->kernels[i];
    }
    return NULL;
}

static int rounding_mode(const eval_op *op, unsigned bits, unsigned controls)
{
    static const int modes[] = {
        [ROUND_RTNE] = FE_TONEAREST, [ROUND_RTZ] = FE_TOWARDZERO, [ROUND_RU] = FE_UPWARD, [ROUND_RD] = FE_DOWNWARD,
    };
    if (op->rounding != ROUND_SHADER)
        return modes[op->rounding];
    const unsigned result_bits = op->types[0].bits ? op->types[0].bits : bits;
    return controls & control_for(ROUND_TO_ZERO_16, result_bits) ? FE_TOWARDZERO : FE_TONEAREST;
}

static eval_plane plane_of(eval_type type, unsigned bits, unsigned controls, char *data)
{
    const unsigned width = type.bits ? type.bits : bits;
    return (eval_plane){
        .data = data,
        .size = (width + 7) / 8,
        .is_half = type.is_float && width == 16,
        .flush = type.is_float && controls & control_for(FLUSH_DENORMALS_16, width),
    };
}

static void run_planes(const eval_op *op, eval_kernel *kernel, unsigned bits, unsigned controls,
                       const eval_plane *planes, unsigned num_planes, size_t count)
{
    /* Directed rounding twice, to a double and then to a half, is the same as once. The compiler cannot move
     * arithmetic across these calls, because all of it is behind a pointer or reads and writes shared memory. */
    const int mode = rounding_mode(op, bits, controls);
    if (mode != FE_TONEAREST)
        fesetround(mode);
    run_blocks(kernel, planes, op->types[0].planes, num_planes, controls, count);
    if (mode != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

static int run_op(const eval_op *op, unsigned bits, unsigned controls, size_t count, const void *const *srcs,
                  const size_t *strides, void *dest)
{
    eval_kernel *kernel = find_kernel(op, bits);
    if (!kernel)
        return 1;

    eval_plane planes[MAX_PLANES];
    unsigned num_planes = 0;
    for (unsigned i = 0; i <= op->num_srcs; i++) {
        eval_plane plane = plane_of(op->types[i], bits, controls, i ? (char *)srcs[i - 1] : dest);
        plane.broadcast = i && !strides[i - 1];
        for (unsigned component = 0; component < op->types[i].planes; component++) {
            planes[num_planes++] = plane;
            plane.data += (plane.broadcast ? 1 : count) * plane.size;
        }
    }
    run_planes(op, kernel, bits, controls, planes, num_planes, count);
    return 0;
}

#endif
