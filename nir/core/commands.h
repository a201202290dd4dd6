/* What build.c and edit.c share. nir/builder.py gives the format of the commands. */
#pragma once

#include "ir.h"

#define FROM_TEXT 0x80000000u /* marks a name that is an offset into the caller's text */

typedef struct {
    const char *at, *end;
    const char *text;
    size_t text_size;
} reader;

typedef struct {
    unsigned kind, op, flags;
    bool swizzled;
    u32 shape, count;
} command;

HOT command decode(u64 header)
{
    return (command){.kind = header & 31, .op = (header >> 5) & 0x7ff, .shape = (header >> 16) & 0x7fff,
                     .flags = (header >> 31) & 255, .swizzled = (header >> 39) & 1, .count = header >> 40};
}

/* The next `count` words, for word_at. */
HOT const char *take(nir_shader *s, reader *r, size_t count)
{
    REQUIRE((size_t)(r->end - r->at) >= 4 * count, 0, "a command is cut short");
    const char *words = r->at;
    r->at += 4 * count;
    return words;
}

HOT u32 word_at(const char *words, size_t i)
{
    u32 word;
    memcpy(&word, words + 4 * i, 4);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

HOT u64 pair_at(const char *words, size_t i) { return word_at(words, i) | (u64)word_at(words, i + 1) << 32; }

HOT void copy_words(u32 *out, const char *words, size_t count)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        memcpy(out, words, 4 * count);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = word_at(words, i);
}

HOT void read_words(nir_shader *s, reader *r, u32 *out, u32 count) { copy_words(out, take(s, r, count), count); }

static inline u32 read_word(nir_shader *s, reader *r) { return word_at(take(s, r, 1), 0); }
HOT u64 read_pair(nir_shader *s, reader *r) { return pair_at(take(s, r, 2), 0); }

static inline handle live(nir_shader *s, handle h)
{
    REQUIRE(h < s->nnodes && N(h)->kind, 0, "there is no node %u, or it was removed", h);
    return h;
}

/* A function is straight while it is one block, built in order from its own values, globals and new constants. Nothing
 * is then left for finish_shader to check or place, which its `seen` says. Most small shaders are such functions. */
HOT void end_straight(nir_shader *s)
{
    N(s->straight)->seen = false;
    s->straight = 0;
}

/* build.c */
u32 resolve_name(nir_shader *s, const reader *r, u32 name);
u32 resolve_word(nir_shader *s, const reader *r, const nir_field *field, u32 value);
void place(nir_shader *s, handle h); /* check it, and insert it at the cursor */

/* edit.c */
void edit(nir_shader *s, reader *r, const command *c);
