/* Undefined values. Each use of one may take it for whatever value makes the least work. */
#include "optimizer.h"

static bool is_undef(const nir_shader *s, handle h) { return N(h)->kind == NIR_KIND_UNDEF; }

static u32 undefined_components(const nir_shader *s, handle h)
{
    if (N(h)->kind != NIR_KIND_ALU || !is_copy(N(h)->op))
        return is_undef(s, h) ? all_components(s, h) : 0;
    u32 mask = 0;
    for (unsigned c = 0; c < N(h)->comps; c++)
        mask |= (u32)is_undef(s, copy_origin(s, h, c).def) << c;
    return mask;
}

/* A store to memory that others can read stays, so that the simulator can still report it. */
static bool trim_store(nir_shader *s, handle h)
{
    u32 mode = deref_mode(s, DEF(h, 0)), undefined = DATA(h)[0] & undefined_components(s, DEF(h, 1));
    if (!undefined || is_volatile(s, h) || !(is_private(mode) || mode == NIR_MODE_SHADER_OUT))
        return false;
    if (!(DATA(h)[0] &= ~undefined))
        remove_node(s, h);
    return true;
}

/* Whether one undefined operand lets the result be anything, whatever the others are. */
static bool passes_undefined_on(const nir_shader *s, handle h)
{
    bool is_fast = !(N(h)->flags & NIR_FP_STRICT);
    switch (N(h)->op) {
    case NIR_OP_IADD: case NIR_OP_ISUB: case NIR_OP_INEG: case NIR_OP_IXOR: case NIR_OP_INOT: case NIR_OP_IEQ:
    case NIR_OP_INE:
        return true;
    case NIR_OP_FADD: case NIR_OP_FSUB: case NIR_OP_FNEG: return is_fast;
    case NIR_OP_FLRP: return is_fast && is_undef(s, DEF(h, 2));
    default: return false;
    }
}

static bool fold_operands(nir_shader *s, handle h)
{
    if (is_copy(N(h)->op) ? undefined_components(s, h) == all_components(s, h) : passes_undefined_on(s, h)) {
        replace_node(s, h, emit_undef(s, h, shape_of(s, h)));
    } else if (is_copy(N(h)->op)) {
        return false;
    } else if (N(h)->op == NIR_OP_BCSEL) {
        source chosen = *SRC(h, is_undef(s, DEF(h, 2)) ? 1 : 2);
        replace_node(s, h, emit_alu(s, h, NIR_OP_MOV, shape_of(s, h), &chosen));
    } else {
        for (u32 i = 0; i < N(h)->nsrc; i++)
            if (is_undef(s, DEF(h, i)))
                set_src(s, h, i, emit_const(s, h, shape_of(s, DEF(h, i)), 0));
        replace_node(s, h, emit(s, h, copy_node(s, h))); /* A new node gets a second look from the walk. */
    }
    return true;
}

bool fold_undef(nir_shader *s, handle h)
{
    if (N(h)->kind == NIR_KIND_INTRINSIC)
        return trim_store(s, h);
    if (N(h)->kind == NIR_KIND_ALU) {
        for (u32 i = 0; i < N(h)->nsrc; i++)
            if (is_undef(s, DEF(h, i)))
                return fold_operands(s, h);
        return false;
    }
    if (!is_undef(s, DEF(h, 0)))
        return false;
    /* An if takes the arm that leaves a loop, since the other might leave the loop endless. */
    set_src(s, h, 0, emit_const(s, h, SHAPE_BOOL, is_jump(s, N(h + 1)->prev, NIR_JUMP_BREAK)));
    return true;
}
