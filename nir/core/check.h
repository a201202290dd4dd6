/* The rules of the commonest instructions, which check.c and the builder both compile in place. */
#pragma once

#include "ir.h"

#define SHAPE_ARGS(h) N(h)->bits, N(h)->comps

/* `count` is how many sources it has, which a caller may know as a constant. */
HOT void check_alu(nir_shader *s, handle h, u32 count)
{
    const node *nodes = s->nodes, *n = &nodes[h];
    const nir_op_info *info = &nir_op_infos[n->op];
    REQUIRE(count == info->nsrc, h, "%s takes %u sources, not %u", info->name, info->nsrc, count);
    REQUIRE((!info->dest.bits || info->dest.bits == n->bits) && (!info->dest.comps || info->dest.comps == n->comps), h,
            "%s cannot give a %ux%u value", info->name, SHAPE_ARGS(h));
    unsigned width = info->dest.bits ? 0 : n->bits;
    const source *src = SRC(h, 0);
#pragma GCC unroll 2
    for (u32 i = 0; i < count; i++, src++) {
        const node *def = &nodes[src->def];
        REQUIRE(def->bits, h, "source %u of %s is not a value", i, info->name);
        unsigned bits = info->srcs[i].bits ? info->srcs[i].bits : width ? width : (width = def->bits);
        REQUIRE(def->bits == bits, h, "source %u of %s has %u bits, expected %u", i, info->name, def->bits, bits);
        if (src->aux < def->comps)
            continue; /* it reads one component, and otherwise the first */
        unsigned comps = info->srcs[i].comps ? info->srcs[i].comps : n->comps;
        for (unsigned c = src->aux == IDENTITY_SWIZZLE ? comps - 1 : 0; c < comps; c++)
            REQUIRE(swizzle_at(src->aux, c) < def->comps, h, "%s reads component %u of source %u, which has %u",
                    info->name, swizzle_at(src->aux, c), i, def->comps);
    }
    REQUIRE(!width || info->widths & width, h, "%s is not defined at %u bits", info->name, width);
}

/* The mode and type that a deref other than a cast takes from its first source. */
HOT void derive_deref(nir_shader *s, handle h, u32 *mode, u32 *type)
{
    const node *n = N(h), *parent = N(DEF(h, 0));
    const u32 *from = &s->data[parent->data];
    if (n->op == NIR_DEREF_VAR) {
        REQUIRE(parent->kind == NIR_KIND_VARIABLE && !parent->op, h, "deref_var needs a variable");
        *mode = from[NIR_VAR_FIELD_MODE];
        *type = from[NIR_VAR_FIELD_TYPE];
        return;
    }
    REQUIRE(parent->kind == NIR_KIND_DEREF, h, "the parent of a deref must be a deref");
    u32 whole = from[NIR_DEREF_FIELD_TYPE];
    *mode = from[NIR_DEREF_FIELD_MODE];
    if (n->op == NIR_DEREF_ARRAY) {
        REQUIRE((*type = type_element(s, whole)), h, "deref_array needs an array, matrix or vector");
    } else if (n->op == NIR_DEREF_STRUCT) {
        u32 member = s->data[n->data + NIR_DEREF_FIELD_MEMBER];
        REQUIRE(type_base(s, whole) == NIR_BASE_STRUCT, h, "deref_struct needs a struct");
        REQUIRE(TYPE_MEMBERS + (u64)MEMBER_WORDS * member < N(whole)->ndata, h, "the struct has no member %u", member);
        *type = type_member(s, whole, member)[MEMBER_TYPE];
    } else {
        REQUIRE(parent->op == NIR_DEREF_CAST || parent->op == NIR_DEREF_ARRAY || parent->op == NIR_DEREF_PTR_AS_ARRAY,
                h, "deref_ptr_as_array needs a cast or an array element, to have a stride");
        *type = whole;
    }
}

HOT void check_deref_shapes(nir_shader *s, handle h)
{
    const node *n = N(h);
    REQUIRE(n->bits >= 32, h, "a deref has 32 or 64 bits");
    REQUIRE(n->op == NIR_DEREF_VAR || shape_of(s, DEF(h, 0)) == shape_of(s, h), h,
            "a %ux%u deref cannot be made of a %ux%u value", SHAPE_ARGS(h), SHAPE_ARGS(DEF(h, 0)));
    REQUIRE(n->nsrc == 1 || shape_of(s, DEF(h, 1)) == (n->bits | 1u << 8), h, "the index is %ux%u, expected %ux1",
            SHAPE_ARGS(DEF(h, 1)), n->bits);
}

HOT void check_cast(nir_shader *s, handle h)
{
    check_deref_shapes(s, h);
    u32 align = DATA(h)[NIR_DEREF_FIELD_ALIGN_MUL], offset = DATA(h)[NIR_DEREF_FIELD_ALIGN_OFFSET];
    REQUIRE(deref_mode(s, h) < NIR_MODE_COUNT && is_type(s, deref_type(s, h)), h, "a cast needs a mode and a type");
    REQUIRE(!(align & (align - 1)) && (!offset || offset < align), h, "an alignment must be a power of two");
}

/* Whether a load or store is beyond doubt. For any other, check_node goes by the table and says what is wrong. */
HOT bool is_plain_access(const nir_shader *s, handle h, bool is_store)
{
    handle deref = DEF(h, 0), value = is_store ? DEF(h, 1) : h;
    const u32 *indices = DATA(h);
    return N(deref)->kind == NIR_KIND_DEREF && N(value)->bits &&
           type_shape(deref_type(s, deref)) == shape_of(s, value) && indices[is_store] < 1u << NIR_ACCESS_COUNT &&
           (!is_store || indices[0] - 1 < (1u << N(value)->comps) - 1);
}
