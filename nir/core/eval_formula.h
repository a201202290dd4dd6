/* Runs a formula a strip of lanes at a time, so that what one instruction leaves for the next stays in the cache.
 * eval.h has the format. */
#ifndef NIR_EVAL_FORMULA_H
#define NIR_EVAL_FORMULA_H

#include <stdlib.h>

#include "eval_loop.h"

enum { STRIP = 512, STRIP_ALIGNMENT = 64, TERM_WORDS = 4 };

typedef struct {
    uint32_t float_controls, num_terms, num_inputs;
} formula_head;

typedef struct {
    char *row;   /* in one of the caller's buffers, or NULL */
    char *strip; /* the present elements */
    unsigned size;
    bool is_uniform, is_aligned;
} formula_term;

typedef struct {
    const eval_op *op;
    eval_kernel *kernel;
    const uint32_t *terms; /* one for each of the kernel's planes */
    unsigned bits, num_terms;
    bool is_plain; /* The kernel can work on the strips as they are. */
} formula_instr;

/* Gives each term its row, and its place in `scratch`. */
static bool place_terms(formula_term *terms, const uint32_t *words, const formula_head *f, size_t count, char **buffers,
                        const size_t *sizes, size_t num_buffers, char *scratch)
{
    for (size_t i = 0; i < f->num_terms; i++, words += TERM_WORDS) {
        const uint32_t size = words[0], buffer = words[2], row = words[3];
        formula_term *term = &terms[i];
        if (size != 1 && size != 2 && size != 4 && size != 8)
            return false;
        *term = (formula_term){.strip = scratch, .size = size, .is_uniform = words[1], .is_aligned = true};
        if (term->is_uniform || buffer == UINT32_MAX)
            scratch += size * STRIP;
        if (buffer != UINT32_MAX) {
            const size_t length = term->is_uniform ? 1 : count;
            if (buffer >= num_buffers || row >= sizes[buffer] / size / length)
                return false;
            term->row = buffers[buffer] + row * length * size;
            term->is_aligned = term->is_uniform || !((uintptr_t)term->row & (size - 1));
        }
    }
    return true;
}

static void describe_terms(eval_plane *planes, const formula_instr *instr, const formula_term *terms, unsigned controls)
{
    for (unsigned i = 0, n = 0; i <= instr->op->num_srcs; i++) {
        const eval_type type = instr->op->types[i];
        for (unsigned component = 0; component < type.planes; component++, n++)
            planes[n] = plane_of(type, instr->bits, controls, terms[instr->terms[n]].strip);
    }
}

/* Reads the instruction at `code`, which has `room` words. */
static bool decode(formula_instr *instr, const uint32_t *code, size_t room, const eval_op *ops, size_t num_ops,
                   const formula_head *f, const formula_term *terms)
{
    if (room < 2 || code[0] >= num_ops)
        return false;
    const eval_op *op = &ops[code[0]];
    *instr = (formula_instr){.op = op, .kernel = find_kernel(op, code[1]), .terms = code + 2, .bits = code[1]};
    if (!instr->kernel)
        return false;
    instr->is_plain = rounding_mode(op, instr->bits, f->float_controls) == FE_TONEAREST;
    for (unsigned i = 0; i <= op->num_srcs; i++) {
        const eval_plane plane = plane_of(op->types[i], instr->bits, f->float_controls, NULL);
        for (unsigned component = 0; component < op->types[i].planes; component++) {
            if (instr->num_terms + 2 >= room)
                return false;
            const uint32_t term = instr->terms[instr->num_terms++];
            if (term >= f->num_terms || terms[term].size != plane.size)
                return false;
            instr->is_plain &= !plane.is_half && !plane.flush && terms[term].is_aligned;
        }
    }
    return true;
}

static void run_instr(const formula_instr *instr, const formula_term *terms, unsigned controls, size_t count)
{
    if (instr->is_plain && count % WIDE_GROUP == 0) {
        void *runs[MAX_PLANES];
        for (unsigned i = 0; i < instr->num_terms; i++)
            runs[i] = terms[instr->terms[i]].strip;
        instr->kernel(count, runs, controls);
    } else {
        eval_plane planes[MAX_PLANES];
        describe_terms(planes, instr, terms, controls);
        run_planes(instr->op, instr->kernel, instr->bits, controls, planes, instr->num_terms, count);
    }
}

/* Works out each uniform term once, and fills its strip with it. */
static void run_uniform(const formula_instr *instrs, size_t num_instrs, formula_term *terms, const formula_head *f,
                        size_t count)
{
    for (formula_term *term = terms; term < terms + f->num_terms; term++) {
        if (term->row)
            term->strip = term->is_uniform ? memcpy(term->strip, term->row, term->size) : term->row;
    }
    for (const formula_instr *instr = instrs; instr < instrs + num_instrs; instr++) {
        if (terms[instr->terms[0]].is_uniform)
            run_instr(instr, terms, f->float_controls, 1);
    }
    for (formula_term *term = terms; term < terms + f->num_terms; term++) {
        if (!term->is_uniform)
            continue;
        if (term->row && term >= terms + f->num_inputs)
            memcpy(term->row, term->strip, term->size);
        repeat_first(term->strip, term->size, count < STRIP ? count : STRIP);
    }
}

static void run_varying(const formula_instr *instrs, size_t num_instrs, formula_term *terms, const formula_head *f,
                        size_t count)
{
    for (size_t start = 0; start < count; start += STRIP) {
        for (formula_term *term = terms; term < terms + f->num_terms; term++) {
            if (term->row && !term->is_uniform)
                term->strip = term->row + start * term->size;
        }
        for (const formula_instr *instr = instrs; instr < instrs + num_instrs; instr++) {
            if (!terms[instr->terms[0]].is_uniform)
                run_instr(instr, terms, f->float_controls, count - start < STRIP ? count - start : STRIP);
        }
    }
}

static int run_formula(const eval_op *ops, size_t num_ops, const uint32_t *words, size_t num_words, size_t count,
                       char **buffers, const size_t *sizes, size_t num_buffers)
{
    formula_head f;
    const size_t head = sizeof f / sizeof *words;
    if (num_words < head || !count)
        return 1;
    memcpy(&f, words, sizeof f);
    const size_t first_instr = head + (size_t)f.num_terms * TERM_WORDS;
    if (first_instr > num_words || f.num_inputs > f.num_terms)
        return 1;

    /* An instruction takes at least two words. The words are copied, so that no buffer can alias what was checked. */
    const size_t most_instrs = (num_words - first_instr) / 2 + 1, strips = (size_t)f.num_terms * STRIP * 8;
    char *memory = malloc(STRIP_ALIGNMENT + strips + f.num_terms * sizeof(formula_term) +
                          most_instrs * sizeof(formula_instr) + num_words * sizeof *words);
    if (!memory)
        return 2;
    char *scratch = memory + -(uintptr_t)memory % STRIP_ALIGNMENT;
    formula_term *terms = (formula_term *)(scratch + strips);
    formula_instr *instrs = (formula_instr *)(terms + f.num_terms);
    words = memcpy(instrs + most_instrs, words, num_words * sizeof *words);

    bool is_sound = place_terms(terms, words + head, &f, count, buffers, sizes, num_buffers, scratch);
    size_t num_instrs = 0;
    for (size_t at = first_instr; is_sound && at < num_words; num_instrs++) {
        is_sound = decode(&instrs[num_instrs], words + at, num_words - at, ops, num_ops, &f, terms);
        at += is_sound ? 2 + instrs[num_instrs].num_terms : 0;
    }
    if (is_sound) {
        run_uniform(instrs, num_instrs, terms, &f, count);
        run_varying(instrs, num_instrs, terms, &f, count);
    }
    free(memory);
    return !is_sound;
}

#endif
