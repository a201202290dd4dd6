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

    const nir_op_info *info = &nir_op_infos[n->op];
    packed operands[MAX_COMPONENTS], result;
    const void *pointers[MAX_COMPONENTS];
    size_t strides[MAX_COMPONENTS];
    unsigned width = info->dest.bits ? 0 : n->bits;
    for (u32 i = 0; i < n->nsrc; i++) {
        const source *src = SRC(h, i);
        unsigned bits = N(src->def)->bits;
        for (unsigned c = 0; c < alu_src_comps(s, h, i); c++)
            pack(&operands[i], bits, c, const_value(s, src->def, swizzle_at(src->aux, c)));
        pointers[i] = &operands[i];
        strides[i] = 1;
        if (!info->srcs[i].bits)
            width = bits;
    }
    if (nir_eval(n->op, width, s->info[NIR_INFO_FLOAT_CONTROLS_EXECUTION_MODE], info->dest.comps ? 1 : n->comps,
                 pointers, strides, &result))
        return false;
    for (unsigned c = 0; c < n->comps; c++)
        values[c] = unpack(&result, n->bits, c);
    return true;
}
