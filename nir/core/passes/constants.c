/* What constant operands decide, other than arithmetic. */
#include "passes.h"

bool is_zero(const nir_shader *s, handle h, bool is_float)
{
    if (!is_const(s, h))
        return false;
    for (unsigned c = 0; c < N(h)->comps; c++)
        if (const_value(s, h, c) << (64 - N(h)->bits) << is_float) /* which drops the sign */
            return false;
    return true;
}

source *tex_src(const nir_shader *s, handle h, unsigned kind)
{
    for (u32 i = 0; i < N(h)->nsrc; i++)
        if (SRC(h, i)->aux == kind)
            return SRC(h, i);
    return NULL;
}

static bool has_zero(const nir_shader *s, handle h, unsigned kind)
{
    const source *src = tex_src(s, h, kind);
    return src && is_zero(s, src->def, kind != NIR_TEX_SRC_OFFSET);
}

static void drop_tex_src(nir_shader *s, handle h, unsigned kind)
{
    for (u32 i = tex_src(s, h, kind) - SRC(h, 0); i + 1 < N(h)->nsrc; i++) {
        set_src(s, h, i, DEF(h, i + 1));
        SRC(h, i)->aux = SRC(h, i + 1)->aux;
    }
    set_src(s, h, --N(h)->nsrc, 0);
}

bool fold_tex(nir_shader *s, handle h)
{
    u32 before = N(h)->nsrc;
    if (has_zero(s, h, NIR_TEX_SRC_OFFSET))
        drop_tex_src(s, h, NIR_TEX_SRC_OFFSET);
    if (N(h)->op == NIR_TEX_OP_TXB && has_zero(s, h, NIR_TEX_SRC_BIAS)) {
        drop_tex_src(s, h, NIR_TEX_SRC_BIAS);
        N(h)->op = NIR_TEX_OP_TEX;
    } else if (N(h)->op == NIR_TEX_OP_TXD && has_zero(s, h, NIR_TEX_SRC_DDX) && has_zero(s, h, NIR_TEX_SRC_DDY) &&
               !tex_src(s, h, NIR_TEX_SRC_MIN_LOD) && !tex_src(s, h, NIR_TEX_SRC_LOD)) {
        /* The level is minus infinity. -1024.0 does as well, where 0 would let the sampler's bias raise it. */
        handle lod = emit_const(s, h, SHAPE_32, 0xc4800000);
        drop_tex_src(s, h, NIR_TEX_SRC_DDY);
        source *src = tex_src(s, h, NIR_TEX_SRC_DDX);
        src->aux = NIR_TEX_SRC_LOD;
        set_use(s, src - s->srcs, lod);
        N(h)->op = NIR_TEX_OP_TXL;
    }
    return N(h)->nsrc != before;
}

static bool is_finite(const nir_shader *s, handle h)
{
    unsigned bits = N(h)->bits;
    u64 exponent = bits == 64 ? 0x7ffull << 52 : bits == 32 ? 0xffu << 23 : bits == 16 ? 0x1f << 10 : 0;
    for (unsigned c = 0; c < N(h)->comps; c++)
        if ((const_value(s, h, c) & exponent) == exponent)
            return false;
    return true;
}

/* A constant is the same in every invocation. */
handle fold_intrinsic(nir_shader *s, handle h)
{
    handle value = DEF(h, 0);
    switch (N(h)->op) {
    case NIR_INTR_DDX: case NIR_INTR_DDX_FINE: case NIR_INTR_DDX_COARSE:
    case NIR_INTR_DDY: case NIR_INTR_DDY_FINE: case NIR_INTR_DDY_COARSE:
        return is_finite(s, value) ? emit_const(s, h, shape_of(s, h), 0) : 0;
    case NIR_INTR_VOTE_ALL: case NIR_INTR_VOTE_ANY: case NIR_INTR_READ_INVOCATION: case NIR_INTR_READ_FIRST_INVOCATION:
    case NIR_INTR_SHUFFLE: case NIR_INTR_SHUFFLE_XOR: case NIR_INTR_SHUFFLE_UP: case NIR_INTR_SHUFFLE_DOWN:
    case NIR_INTR_QUAD_BROADCAST: case NIR_INTR_QUAD_SWAP_HORIZONTAL: case NIR_INTR_QUAD_SWAP_VERTICAL:
    case NIR_INTR_QUAD_SWAP_DIAGONAL:
        return value;
    case NIR_INTR_VOTE_IEQ: case NIR_INTR_VOTE_FEQ:
        if (N(h)->op == NIR_INTR_VOTE_FEQ && !is_finite(s, value))
            return 0;
        return emit_const(s, h, shape_of(s, h), UINT32_MAX); /* True has every bit set, at either width. */
    case NIR_INTR_BALLOT: case NIR_INTR_INVERSE_BALLOT:
        return is_zero(s, value, false) ? emit_const(s, h, shape_of(s, h), 0) : 0;
    default: return 0;
    }
}
