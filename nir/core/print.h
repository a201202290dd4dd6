/* What the printer's files share. Each `put_` function writes at `o` and returns where it stopped.
 *
 * `room` leaves SLACK bytes to write without further checks. Whatever repeats, or has no bound, calls it. */
#pragma once

#include "ir.h"

#include "api_print.h"

enum { SLACK = 2048 };

/* What the text calls a node; all zero for one that it does not hold. */
typedef union {
    char text[8]; /* of a value or a block, padded with zeros */
    struct {
        u32 rank;  /* 1 for the first of its name in its scope */
        u32 plain; /* the size of its name, or 0 where that needs quotes */
    };
    u64 any;
} label;

typedef struct {
    u32 name, hash, scope, count;
} name_count;

typedef struct {
    nir_shader *s;
    nir_text *out;
    char *limit;
    label *labels;
    name_count *names; /* a hash table */
    u32 names_used, names_room;
    bool *repeated;  /* by data offset: the struct members that have an earlier one's name; NULL for none */
    bool one_line, locations;
    bool old_labels; /* they come from an earlier call, and a name may have changed since */
} printer;

/* Scopes of names, beside a function's or a struct's handle. */
enum { SCOPE_GLOBALS, SCOPE_FUNCTIONS, SCOPE_STRUCTS };

char *grow_text(printer *p, char *o, size_t size);

static inline char *room(printer *p, char *o, size_t size)
{
    return p->limit - o > (ptrdiff_t)size ? o : grow_text(p, o, size);
}

#define PUT(o, literal) ((char *)memcpy(o, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

/* A name from the generated tables, which are laid out to be copied in blocks. */
static inline char *put_word(char *o, const char *word)
{
    unsigned size = (uint8_t)word[-1];
    for (unsigned done = 0; done < size; done += 16)
        memcpy(o + done, word + done, 16);
    return o + size;
}

static inline char component_letter(unsigned c, bool wide) { return wide || c > 3 ? (char)('a' + c) : "xyzw"[c]; }

/* print_words.c: numbers, names and the fields of nir/tables/fields.py. */

char *put_digits(char *o, u64 value);

static inline char *put_uint(char *o, u64 value)
{
    *o = '0' + value;
    return value < 10 ? o + 1 : put_digits(o, value);
}

static inline char *put_enum(char *o, const nir_format *format, u32 value)
{
    return value < format->count ? put_word(o, format->names[value]) : put_digits(o, value);
}

static inline char *put_shape(char *o, u32 shape)
{
    o = (shape & 255) == 32 ? PUT(o, "32") : put_uint(o, shape & 255);
    return shape >> 8 == 1 ? o : put_uint(PUT(o, "x"), shape >> 8);
}

char *put_int(char *o, int64_t value);
char *put_hex(char *o, u64 value, unsigned digits);
char *put_constant(const nir_shader *s, char *o, handle h);

/* The components that a swizzle reads of a constant, as a note for the reader. */
char *put_note(const nir_shader *s, char *o, handle h, bool as_float);

/* The size of a name that needs no quotes; otherwise 0. */
u32 plain_size(const char *name);

char *put_quoted(printer *p, char *o, u32 name, bool keep_spaces);
char *put_name(printer *p, char *o, u32 name);
char *put_flags(char *o, const nir_format *format, u32 value, const char *before, const char *after);
char *put_value(printer *p, char *o, const nir_format *format, u32 value);
char *put_field(printer *p, char *o, const nir_field *field, u32 value);

/* print_decls.c: whatever has a name, and types. */

void label_named(printer *p, handle h, u32 scope);
char *put_named(printer *p, char *o, handle h);
char *put_member(printer *p, char *o, u32 type, u32 i);
char *put_type(printer *p, char *o, u32 type);

/* Declare the structs in `type` that have no label yet. */
char *put_structs(printer *p, char *o, u32 type);

char *put_initializer(printer *p, char *o, handle h);
char *put_variable(printer *p, char *o, handle h);
char *put_signature(printer *p, char *o, handle function);
char *put_info(printer *p, char *o);
