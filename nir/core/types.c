/* Questions about types. */
#include "ir.h"

#define NUMERIC_MASK (TYPE_IMMEDIATE | 0x1fffu) /* leaves out the layout */

bool is_type(const nir_shader *s, u32 type)
{
    if (!(type & TYPE_IMMEDIATE))
        return is_kind(s, type, NIR_KIND_TYPE);
    unsigned base = type & 31, comps = type_comps(type), columns = type_columns(type);
    if (type_is_numeric(type)) {
        if (columns > 1)
            return base >= NIR_BASE_FLOAT16_T && columns <= 4 && comps >= 2 && comps <= 4;
        return columns == 1 && is_shape(type_shape(type)) && !type_row_major(type) && (comps > 1 || !type_stride(type));
    }
    if (base >= NIR_BASE_SAMPLER && base <= NIR_BASE_IMAGE)
        return comps <= NIR_DIM_SUBPASS_MS && columns <= 1 && !type_row_major(type) &&
               type_stride(type) <= NIR_BASE_DOUBLE && type_stride(type) != NIR_BASE_BOOL;
    return base <= NIR_BASE_BARE_SAMPLER && type == (TYPE_IMMEDIATE | base);
}

u32 type_length(const nir_shader *s, u32 type)
{
    if (type_is_numeric(type))
        return type_columns(type) > 1 ? type_columns(type) : type_comps(type) > 1 ? type_comps(type) : 0;
    switch (type_base(s, type)) {
    case NIR_BASE_ARRAY: return DATA(type)[TYPE_LENGTH];
    case NIR_BASE_STRUCT: return (N(type)->ndata - TYPE_MEMBERS) / MEMBER_WORDS;
    default: return 0;
    }
}

u32 type_leaves(const nir_shader *s, u32 type)
{
    return (type & TYPE_IMMEDIATE) ? (type_is_numeric(type) ? type_columns(type) : 1) : DATA(type)[TYPE_LEAVES];
}

bool types_match(const nir_shader *s, u32 a, u32 b)
{
    while (a != b && type_base(s, a) == NIR_BASE_ARRAY && type_base(s, b) == NIR_BASE_ARRAY) {
        if (DATA(a)[TYPE_LENGTH] != DATA(b)[TYPE_LENGTH])
            return false;
        a = DATA(a)[TYPE_ELEMENT];
        b = DATA(b)[TYPE_ELEMENT];
    }
    if (type_base(s, a) == NIR_BASE_COOPMAT && type_base(s, b) == NIR_BASE_COOPMAT)
        return !memcmp(DATA(a), DATA(b), N(a)->ndata * sizeof(u32));
    return type_is_numeric(a) ? (a & NUMERIC_MASK) == (b & NUMERIC_MASK) : a == b;
}

/* Check a part of type `h`, and count it in `times` times. */
HOT void add_part(nir_shader *s, handle h, u32 part, u64 times)
{
    REQUIRE(part != h && is_type(s, part), h, "a part of a type is not a type");
    u32 *data = DATA(h), depth = (part & TYPE_IMMEDIATE) ? 1 : DATA(part)[TYPE_DEPTH] + 1;
    u64 leaves = data[TYPE_LEAVES] + times * type_leaves(s, part);
    data[TYPE_LEAVES] = leaves < UINT32_MAX ? leaves : UINT32_MAX;
    if (depth > data[TYPE_DEPTH])
        data[TYPE_DEPTH] = depth;
    if (depth > MAX_TYPE_DEPTH)
        stop(s, NIR_LIMIT, h, "a type is nested more than %d deep", MAX_TYPE_DEPTH);
}

void finish_type(nir_shader *s, handle h)
{
    u32 *data = DATA(h), count = N(h)->ndata;
    REQUIRE(count >= TYPE_MEMBERS, h, "a type is cut short");
    data[TYPE_DEPTH] = data[TYPE_LEAVES] = 0;
    if (N(h)->op == NIR_BASE_ARRAY && count == TYPE_STRIDE + 1) {
        add_part(s, h, data[TYPE_ELEMENT], data[TYPE_LENGTH] ? data[TYPE_LENGTH] : UINT32_MAX);
    } else if (N(h)->op == NIR_BASE_STRUCT && (count - TYPE_MEMBERS) % MEMBER_WORDS == 0) {
        check_word(s, h, &(nir_field){"flags", &nir_format_struct_flags}, N(h)->flags);
        for (u32 i = 0, length = type_length(s, h); i < length; i++)
            add_part(s, h, type_member(s, h, i)[MEMBER_TYPE], 1);
    } else {
        REQUIRE(N(h)->op == NIR_BASE_COOPMAT && count == TYPE_USE + 1, h, "not an array, struct or cooperative matrix");
        add_part(s, h, data[TYPE_ELEMENT], 1);
        REQUIRE(type_shape(data[TYPE_ELEMENT]) >> 8 == 1, h, "a cooperative matrix's element must be a scalar");
        REQUIRE(data[TYPE_SCOPE] <= NIR_SCOPE_DEVICE && data[TYPE_USE] < NIR_MATRIX_USE_COUNT, h,
                "a cooperative matrix has an unknown scope or use");
    }
}

handle new_array_type(nir_shader *s, u32 element, u32 length, u32 stride)
{
    handle h = new_node(s, NIR_KIND_REMOVED, NIR_BASE_ARRAY, 0, 0, TYPE_STRIDE + 1);
    DATA(h)[TYPE_ELEMENT] = element;
    DATA(h)[TYPE_LENGTH] = length;
    DATA(h)[TYPE_STRIDE] = stride;
    finish_type(s, h);
    N(h)->kind = NIR_KIND_TYPE;
    return h;
}
