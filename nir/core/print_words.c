/* Numbers, names and the fields of nir/tables/fields.py, as text. */
#include "print.h"

#include "eval_support.h"

static const char HEX_DIGITS[] = "0123456789abcdef";

char *put_digits(char *o, u64 value)
{
    char *end = o + 1;
    for (u64 rest = value; rest > 9; rest /= 10)
        end++;
    for (char *digit = end; digit > o; value /= 10)
        *--digit = '0' + value % 10;
    return end;
}

char *put_int(char *o, int64_t value)
{
    *o = '-';
    return put_uint(o + (value < 0), value < 0 ? -(u64)value : (u64)value);
}

/* With `digits` of 0, as few as it takes. */
char *put_hex(char *o, u64 value, unsigned digits)
{
    if (!digits)
        digits = (67 - __builtin_clzll(value | 1)) / 4;
    o = PUT(o, "0x");
    for (char *digit = o + digits; digit > o; value >>= 4)
        *--digit = HEX_DIGITS[value & 15];
    return o + digits;
}

static double float_of(u64 value, unsigned bits)
{
    union { u64 u; double f; } wide = {value};
    union { u32 u; float f; } single = {value};
    return bits == 64 ? wide.f : bits == 32 ? single.f : bits == 16 ? from_half(value) : NAN;
}

/* Six decimals show it well. */
static bool is_readable(double x) { return x == 0 || (fabs(x) >= 1e-4 && fabs(x) < 1e9); }

static char *put_float(char *o, double x)
{
    u64 millionths = fabs(x) * 1e6 + 0.5;
    *o = '-';
    o = PUT(put_uint(o + !!signbit(x), millionths / 1000000), ".");
    u32 rest = millionths % 1000000;
    for (int i = 0; i < 6; i++, rest = rest % 100000 * 10)
        *o++ = '0' + rest / 100000;
    return o;
}

static char *put_bits(char *o, u64 value, unsigned bits, unsigned digits)
{
    return bits > 1 ? put_hex(o, value, digits) : value ? PUT(o, "true") : PUT(o, "false");
}

char *put_note(const nir_shader *s, char *o, handle h, bool as_float)
{
    *o++ = '(';
    for (unsigned c = 0; c < N(h)->comps; c++) {
        u64 value = const_value(s, h, c);
        double x = as_float ? float_of(value, N(h)->bits) : NAN;
        o = PUT(is_readable(x) ? put_float(o, x) : put_bits(o, value, N(h)->bits, 0), ", ");
    }
    return PUT(o - 2, ")");
}

/* The bits, then a guess at what they stand for. */
char *put_constant(const nir_shader *s, char *o, handle h)
{
    unsigned bits = N(h)->bits, comps = N(h)->comps;
    bool floats = true;
    u64 any = 0;
    *o++ = '(';
    for (unsigned c = 0; c < comps; c++) {
        u64 value = const_value(s, h, c);
        o = PUT(put_bits(o, value, bits, bits / 4), ", ");
        floats = floats && is_readable(float_of(value, bits));
        any |= value;
    }
    o -= 2;
    if (comps > 1 && floats && any)
        return put_note(s, PUT(o, ") = "), h, true);
    if (comps == 1 && any > 9) {
        o = PUT(o, " = ");
        o = floats ? put_float(o, float_of(any, bits)) : put_int(o, (int64_t)(any << (64 - bits)) >> (64 - bits));
    }
    return PUT(o, ")");
}

/* A name has its spaces escaped, so that it stays one word. */
char *put_quoted(printer *p, char *o, u32 name, bool keep_spaces)
{
    const char *text = &p->s->strings[name];
    o = PUT(room(p, o, 4 * strlen(text)), "\"");
    for (uint8_t c; (c = *text); text++) {
        if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
            *o++ = '\\';
            *o++ = c == '\n' ? 'n' : c == '\t' ? 't' : c;
        } else if (c < (keep_spaces ? ' ' : '!') || c > '~') {
            put_hex(o, c, 2);
            *o = '\\';
            o += 4;
        } else {
            *o++ = c;
        }
    }
    return PUT(o, "\"");
}

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const bool IS_PLAIN[256] = {
    ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true, ['_'] = true, ['.'] = true, ['@'] = true, ['$'] = true,
};

u32 plain_size(const char *name)
{
    const char *c = name;
    for (;; c += 3) {
        while (IS_PLAIN[(uint8_t)*c])
            c++;
        if (c[0] != '[' || c[1] != '*' || c[2] != ']' || c == name) /* as in a split block's `gl_in[*].gl_Position` */
            break;
    }
    return *c || is_digit(*name) || *name == '.' ? 0 : c - name;
}

char *put_name(printer *p, char *o, u32 name)
{
    const char *text = &p->s->strings[name];
    u32 size = plain_size(text);
    return size ? (char *)memcpy(room(p, o, size), text, size) + size : put_quoted(p, o, name, false);
}

char *put_flags(char *o, const nir_format *format, u32 value, const char *before, const char *after)
{
    for (; value; value &= value - 1)
        o = stpcpy(put_enum(stpcpy(o, before), format, __builtin_ctz(value)), after);
    return o;
}

char *put_value(printer *p, char *o, const nir_format *format, u32 value)
{
    switch (format->style) {
    case NIR_STYLE_INT: return put_int(o, (int32_t)value);
    case NIR_STYLE_HEX: return put_hex(o, value, 8);
    case NIR_STYLE_BOOL: return put_bits(o, value, 1, 0);
    case NIR_STYLE_ENUM: return put_enum(o, format, value);
    case NIR_STYLE_FLAGS: return value ? put_flags(o, format, value, "", "|") - 1 : PUT(o, "none");
    case NIR_STYLE_STRING: return put_quoted(p, o, value, true);
    case NIR_STYLE_TYPE: return put_type(p, o, value);
    case NIR_STYLE_ALU_OP: return value < NIR_OP_COUNT ? put_word(o, nir_op_infos[value].name) : put_uint(o, value);
    case NIR_STYLE_WRMASK:
        for (u32 rest = value; rest; rest &= rest - 1)
            *o++ = component_letter(__builtin_ctz(rest), value > 15);
        return o;
    default: return put_uint(o, value);
    }
}

char *put_field(printer *p, char *o, const nir_field *field, u32 value)
{
    return put_value(p, PUT(put_word(room(p, o, 0), field->name), "="), field->format, value);
}
