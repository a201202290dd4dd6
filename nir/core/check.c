/* The rules that one node can break. The builder applies them as it goes, and nir_validate to everything. */
#include "check.h"

static void check_deref(nir_shader *s, handle h)
{
    if (N(h)->op == NIR_DEREF_CAST) {
        check_cast(s, h);
        return;
    }
    check_deref_shapes(s, h);
    u32 mode, type;
    derive_deref(s, h, &mode, &type);
    REQUIRE(mode == deref_mode(s, h) && types_match(s, type, deref_type(s, h)), h,
            "the mode or type of a deref does not follow from its parent");
}

inline void check_word(nir_shader *s, handle h, const nir_field *field, u32 value)
{
    const nir_format *format = field->format;
    bool known = true;
    switch (format->style) {
    case NIR_STYLE_BOOL: known = value <= 1; break;
    case NIR_STYLE_ENUM: known = value < format->count; break;
    case NIR_STYLE_FLAGS: known = !((u64)value >> format->count); break;
    case NIR_STYLE_WRMASK: known = value && value <= 0xffff; break;
    case NIR_STYLE_STRING: known = value < s->nstrings; break;
    case NIR_STYLE_TYPE: known = is_type(s, value); break;
    case NIR_STYLE_ALU_OP: known = value < NIR_OP_COUNT; break;
    }
    REQUIRE(known, h, "%s cannot be %u", field->name, value);
}

static bool is_boolean(const nir_shader *s, handle value)
{
    return N(value)->bits == 1 || (N(value)->bits == 32 && s->info[NIR_INFO_WIDE_BOOLEANS]);
}

/* `def` is a source of intrinsic `h`, or `h` itself for its result. */
HOT void check_operand(nir_shader *s, handle h, const nir_operand *operand, handle def, u32 *same)
{
    const char *name = nir_intr_infos[N(h)->op].name;
    const node *n = N(def);
    u32 expected = (operand->bits ? operand->bits : n->bits) | (operand->comps ? operand->comps : n->comps) << 8;
    switch (operand->rule) {
    case NIR_RULE_NONE: REQUIRE(!n->bits, h, "%s gives no value", name); return;
    case NIR_RULE_DEREF: REQUIRE(n->kind == NIR_KIND_DEREF, h, "the %s of %s must be a deref", operand->name, name); return;
    case NIR_RULE_MATRIX:
        REQUIRE(n->kind == NIR_KIND_DEREF && type_base(s, deref_type(s, def)) == NIR_BASE_COOPMAT, h,
                "the %s of %s must be a deref of a cooperative matrix", operand->name, name);
        return;
    case NIR_RULE_FUNCTION:
        REQUIRE(n->kind == NIR_KIND_FUNCTION, h, "the %s of %s must be a function", operand->name, name);
        return;
    case NIR_RULE_SAME: expected = *same = *same ? *same : expected; break;
    case NIR_RULE_POINTEE:
        REQUIRE((expected = type_shape(deref_type(s, DEF(h, 0)))), h, "%s needs a deref of a scalar or vector", name);
    }
    REQUIRE(n->bits, h, "the %s of %s must be a value", operand->name, name);
    if ((expected & 255) == 1 && is_boolean(s, def) && operand->rule != NIR_RULE_SAME)
        expected += n->bits - 1;
    REQUIRE(shape_of(s, def) == expected, h, "the %s of %s is %ux%u, expected %ux%u", operand->name, name,
            SHAPE_ARGS(def), expected & 255, expected >> 8);
}

static void check_intrinsic(nir_shader *s, handle h)
{
    const node *n = N(h);
    const nir_intr_info *info = &nir_intr_infos[n->op];
    REQUIRE(n->nsrc == info->nsrc || ((info->flags & NIR_VARIADIC) && n->nsrc > info->nsrc), h,
            "%s takes %u sources, not %u", info->name, info->nsrc, n->nsrc);
    u32 same = 0;
    for (u32 i = 0; i < info->nsrc; i++)
        check_operand(s, h, &info->srcs[i], DEF(h, i), &same);
    for (u32 i = info->nsrc; i < n->nsrc; i++)
        REQUIRE(N(DEF(h, i))->bits, h, "source %u of %s is not a value", i, info->name);
    check_operand(s, h, &info->dest, h, &same);
    for (u32 i = 0; i < info->nindex; i++)
        check_word(s, h, &info->indices[i], DATA(h)[i]);

    if (n->op == NIR_INTR_STORE_DEREF) {
        REQUIRE(!(DATA(h)[0] >> N(DEF(h, 1))->comps), h, "the write mask has components that the value lacks");
    } else if (n->op == NIR_INTR_COPY_DEREF) {
        REQUIRE(types_match(s, deref_type(s, DEF(h, 0)), deref_type(s, DEF(h, 1))), h, "copy_deref needs equal types");
    } else if (n->op == NIR_INTR_CONVERT_ALU_TYPES) {
        const node *value = N(DEF(h, 0));
        REQUIRE(nir_base_bits[DATA(h)[0]] == value->bits && nir_base_bits[DATA(h)[1]] == n->bits && value->comps == n->comps,
                h, "the types of convert_alu_types do not have the sizes of its source and result");
        for (u32 i = 0; i < 2; i++)
            REQUIRE(DATA(h)[i] > NIR_BASE_BOOL && DATA(h)[i] <= NIR_BASE_DOUBLE, h, "convert_alu_types needs plain numbers");
    } else if (n->op == NIR_INTR_LOAD_PARAM) {
        u32 index = DATA(h)[0];
        REQUIRE(index < N(n->func)->ndata / 2, h, "the function has no parameter %u", index);
        REQUIRE(DATA(n->func)[1 + 2 * index] == shape_of(s, h), h, "parameter %u is not %ux%u", index, SHAPE_ARGS(h));
    }
}

static void check_tex(nir_shader *s, handle h)
{
    static const uint8_t dim_comps[NIR_DIM_COUNT] = {
        [NIR_DIM_D1] = 1, [NIR_DIM_D2] = 2, [NIR_DIM_D3] = 3,      [NIR_DIM_CUBE] = 3,       [NIR_DIM_RECT] = 2,
        [NIR_DIM_BUF] = 1, [NIR_DIM_MS] = 2, [NIR_DIM_SUBPASS] = 2, [NIR_DIM_SUBPASS_MS] = 2,
    };
    const node *n = N(h);
    u32 base = DATA(h)[NIR_TEX_FIELD_DEST_TYPE], dim = DATA(h)[NIR_TEX_FIELD_DIM], seen = 0;
    REQUIRE(n->op < NIR_TEX_OP_COUNT && dim < NIR_DIM_COUNT && DATA(h)[NIR_TEX_FIELD_COMPONENT] < 4, h,
            "a texture instruction has an unknown operation, dimension or component");
    REQUIRE(base > NIR_BASE_BOOL && base <= NIR_BASE_DOUBLE && nir_base_bits[base] == n->bits && n->comps <= 5, h,
            "a texture instruction of this type cannot give a %ux%u value", SHAPE_ARGS(h));
    for (u32 i = 0; i < n->nsrc; i++) {
        u64 kind = SRC(h, i)->aux;
        const node *def = N(DEF(h, i));
        REQUIRE(kind < NIR_TEX_SRC_COUNT && !((seen >> kind) & 1), h, "a texture source is unknown or given twice");
        seen |= 1u << kind;
        const char *name = nir_format_tex_src.names[kind];
        if (kind == NIR_TEX_SRC_TEXTURE_DEREF || kind == NIR_TEX_SRC_SAMPLER_DEREF ||
            kind == NIR_TEX_SRC_TEXTURE_2_DEREF || kind == NIR_TEX_SRC_SAMPLER_2_DEREF) {
            REQUIRE(def->kind == NIR_KIND_DEREF, h, "the %s must be a deref", name);
            continue;
        }
        unsigned comps = kind >= NIR_TEX_SRC_REF_COORD ? 2 : 1;
        if (kind == NIR_TEX_SRC_COORD)
            comps = dim_comps[dim] + ((n->flags & NIR_TEX_FLAG_ARRAY) && n->op != NIR_TEX_OP_LOD);
        else if (kind == NIR_TEX_SRC_OFFSET || kind == NIR_TEX_SRC_DDX || kind == NIR_TEX_SRC_DDY)
            comps = dim_comps[dim];
        REQUIRE(def->bits > 1 && def->comps == comps, h, "the %s has %u components, expected %u numbers", name,
                def->comps, comps);
    }
    REQUIRE(seen & 1 << NIR_TEX_SRC_TEXTURE_DEREF, h, "a texture instruction needs a texture_deref");
}

static void check_call(nir_shader *s, handle h)
{
    REQUIRE(N(h)->nsrc && N(DEF(h, 0))->kind == NIR_KIND_FUNCTION, h, "a call needs a function");
    handle callee = DEF(h, 0);
    u32 count = N(callee)->ndata / 2;
    REQUIRE(N(h)->nsrc == count + 1, h, "the function takes %u values, not %u", count, N(h)->nsrc - 1);
    for (u32 i = 0; i < count; i++) {
        u32 shape = DATA(callee)[1 + 2 * i];
        REQUIRE(shape_of(s, DEF(h, i + 1)) == shape, h, "argument %u is %ux%u, expected %ux%u", i,
                SHAPE_ARGS(DEF(h, i + 1)), shape & 255, shape >> 8);
    }
}

/* Match the constants from `leaf` on with the vectors of `type`, and return those left. The depth of types is bounded. */
static const u32 *check_leaves(nir_shader *s, handle h, u32 type, const u32 *leaf)
{
    if (type_shape(type) || type_base(s, type) == NIR_BASE_COOPMAT) {
        u32 shape = type_shape((type & TYPE_IMMEDIATE) ? type : DATA(type)[TYPE_ELEMENT]);
        REQUIRE(shape_of(s, *leaf) == shape, h, "the initializer does not fit the variable's type");
        return leaf + 1;
    }
    bool is_struct = type_base(s, type) == NIR_BASE_STRUCT;
    REQUIRE(is_struct || type_element(s, type), h, "a variable of this type can have no initializer");
    for (u32 i = 0, length = type_leaves(s, type) ? type_length(s, type) : 0; i < length; i++)
        leaf = check_leaves(s, h, is_struct ? type_member(s, type, i)[MEMBER_TYPE] : type_element(s, type), leaf);
    return leaf;
}

static void check_variable(nir_shader *s, handle h)
{
    REQUIRE(N(h)->op <= 1 && N(h)->ndata > NIR_VAR_FIELD_MODE && N(h)->ndata <= NIR_VAR_FIELD_COUNT, h,
            "a variable needs a name, a type and a mode");
    const u32 *data = DATA(h), count = N(h)->ndata;
    for (u32 i = 0; i < count; i++)
        if (data[i] || i == NIR_VAR_FIELD_TYPE)
            check_word(s, h, &nir_variable_fields[i], data[i]);
    u32 type = data[NIR_VAR_FIELD_TYPE];
    handle initializer = field(s, h, NIR_VAR_FIELD_INITIALIZER), members = field(s, h, NIR_VAR_FIELD_MEMBERS);
    if (initializer) {
        REQUIRE(is_kind(s, initializer, NIR_KIND_INITIALIZER) && !N(h)->op, h, "this is no initializer");
        u32 leaves = N(initializer)->ndata;
        REQUIRE(!leaves || leaves == type_leaves(s, type), h, "the initializer does not fit the variable's type");
        if (leaves)
            check_leaves(s, h, type, DATA(initializer));
    }
    if (members) {
        while (type_base(s, type) == NIR_BASE_ARRAY)
            type = type_element(s, type);
        REQUIRE(type_base(s, type) == NIR_BASE_STRUCT && !N(h)->op, h, "only a struct or an array of them has members");
        for (u32 i = 0; i < type_length(s, type); i++) {
            REQUIRE(members + i >= members && is_kind(s, members + i, NIR_KIND_VARIABLE) && N(members + i)->op &&
                        types_match(s, field(s, members + i, NIR_VAR_FIELD_TYPE), type_member(s, type, i)[MEMBER_TYPE]),
                    h, "member %u of the block has no variable of its type", i);
            check_variable(s, members + i);
        }
    }
}

/* Text could not keep a flag that has no name. */
static void check_flags(nir_shader *s, handle h, const nir_format *format)
{
    check_word(s, h, &(nir_field){"flags", format}, N(h)->flags);
}

void check_node(nir_shader *s, handle h)
{
    const node *n = N(h);
    switch (n->kind) {
    case NIR_KIND_ALU: check_alu(s, h, n->nsrc); break;
    case NIR_KIND_DEREF: check_deref(s, h); break;
    case NIR_KIND_INTRINSIC: check_intrinsic(s, h); break;
    case NIR_KIND_TEX:
        check_flags(s, h, &nir_format_tex_flags);
        check_tex(s, h);
        break;
    case NIR_KIND_CALL: check_call(s, h); break;
    case NIR_KIND_VARIABLE: check_variable(s, h); break;
    case NIR_KIND_JUMP: REQUIRE(n->op < NIR_JUMP_COUNT, h, "there is no jump %u", n->op); break;
    case NIR_KIND_PHI:
        for (u32 i = 0; i < n->nsrc; i++)
            REQUIRE(!DEF(h, i) || shape_of(s, DEF(h, i)) == shape_of(s, h), h, "source %u of a %ux%u phi is %ux%u", i,
                    SHAPE_ARGS(h), SHAPE_ARGS(DEF(h, i)));
        break;
    case NIR_KIND_MARKER:
        check_flags(s, h, &nir_format_control);
        REQUIRE(!n->nsrc || (N(DEF(h, 0))->comps == 1 && is_boolean(s, DEF(h, 0))), h,
                "a condition is %ux%u, expected one boolean",
                SHAPE_ARGS(DEF(h, 0)));
        break;
    case NIR_KIND_INITIALIZER:
        for (u32 i = 0; i < n->ndata; i++)
            REQUIRE(is_kind(s, DATA(h)[i], NIR_KIND_LOAD_CONST), h, "an initializer must be made of constants");
        break;
    case NIR_KIND_FUNCTION:
        check_flags(s, h, &nir_format_function_flags);
        REQUIRE(n->ndata % 2, h, "a function needs a name, and a shape and a name for each parameter");
        for (u32 i = 1; i < n->ndata; i += 2)
            REQUIRE(is_shape(DATA(h)[i]), h, "parameter %u has no valid size", i / 2);
        break;
    }
}
