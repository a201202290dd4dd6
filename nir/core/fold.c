/* One ALU instruction through the generated evaluators. */
#include "ir.h"

/* A vector as the evaluators take it: packed at its own width, with a byte for a boolean. */
typedef union {
    uint8_t b8[MAX_COMPONENTS];
    uint16_t b16[MAX_COMPONENTS];
    u32 b32[MAX_COMPONENTS];
    u64 b64[MAX_COMPONENTS];
} packed;

static void pack(packed *vector, unsigned bits, unsigned i, u64 value)
{
    switch (bits) {
    case 64: vector->b64[i] = value; break;
    case 32: vector->b32[i] = value; break;
    case 16: vector->b16[i] = value; break;
    default: vector->b8[i] = value;
    }
}

static u64 unpack(const packed *vector, unsigned bits, unsigned i)
{
    return bits == 64 ? vector->b64[i] : bits == 32 ? vector->b32[i] : bits == 16 ? vector->b16[i] : vector->b8[i];
}

unsigned alu_width(const nir_shader *s, handle h)
{
    const nir_op_info *info = &nir_op_infos[N(h)->op];
    for (u32 i = 0; i < info->nsrc; i++)
        if (!info->srcs[i].bits)
            return N(DEF(h, i))->bits;
    return N(h)->bits;
}

bool evaluate_alu(const nir_shader *s, unsigned op, unsigned width, unsigned comps, const u64 *const *operands,
                  u64 *values)
{
    const nir_op_info *info = &nir_op_infos[op];
    packed vectors[MAX_COMPONENTS], result;
    const void *pointers[MAX_COMPONENTS];
    size_t strides[MAX_COMPONENTS];
    for (u32 i = 0; i < info->nsrc; i++) {
        const nir_alu_type *type = &info->srcs[i];
        for (unsigned c = 0; c < (type->comps ? type->comps : comps); c++)
            pack(&vectors[i], type->bits ? type->bits : width, c, operands[i][c]);
        pointers[i] = &vectors[i];
        strides[i] = 1;
    }
    if (nir_eval(op, width, s->info[NIR_INFO_FLOAT_CONTROLS_EXECUTION_MODE], info->dest.comps ? 1 : comps, pointers,
                 strides, &result))
        return false;
    for (unsigned c = 0; c < comps; c++)
        values[c] = unpack(&result, info->dest.bits ? info->dest.bits : width, c);
    return true;
}

bool fold_alu(nir_shader *s, handle h, u64 values[MAX_COMPONENTS])
{
    const node *n = N(h);
    for (u32 i = 0; i < n->nsrc; i++)
        if (N(DEF(h, i))->kind != NIR_KIND_LOAD_CONST)
            return false;

    if (is_copy(n->op)) {
        for (unsigned c = 0; c < n->comps; c++) {
            source from = copy_origin(s, h, c);
            values[c] = const_value(s, from.def, from.aux);
        }
        return true;
    }

    u64 constants[MAX_COMPONENTS][MAX_COMPONENTS];
    const u64 *operands[MAX_COMPONENTS];
    for (u32 i = 0; i < n->nsrc; i++) {
        for (unsigned c = 0; c < alu_src_comps(s, h, i); c++)
            constants[i][c] = const_value(s, DEF(h, i), swizzle_at(SRC(h, i)->aux, c));
        operands[i] = constants[i];
    }
    return evaluate_alu(s, n->op, alu_width(s, h), n->comps, operands, values);
}
