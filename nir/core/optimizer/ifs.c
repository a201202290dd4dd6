/* Simpler ifs, and what their conditions tell. */
#include "optimizer.h"

/* Scalar `h` has `value` wherever `arm` dominates. Put that in its uses there, and go on with what it implies. */
static bool assume(nir_shader *s, const cfg *g, handle arm, handle h, u64 value, u32 depth)
{
    if (N(h)->comps > 1 || is_constant(N(h)))
        return false;
    handle known = 0;
    u32 looked_at = 0;
    FOR_USES(u, h) {
        u32 block = use_block(s, u);
        if (++looked_at > NIR_MAX_CONDITION_USES)
            break;
        /* A phi is better off with the value itself, which its other edges may bring too. */
        if (g->blocks[block].idom == UNREACHABLE || !dominates(g, N(arm)->block, block) ||
            (N(h)->bits > 1 && (is_phi(s, s->srcs[u].user) || N(h)->kind == NIR_KIND_DEREF)))
            continue;
        known = known ? known : emit_const(s, N(arm)->next, shape_of(s, h), value);
        set_use(s, u, known);
    }
    bool progress = known;
    unsigned op = N(h)->op;
    if (!depth || N(h)->bits > 1 || N(h)->kind != NIR_KIND_ALU)
        return progress;
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        if (op == NIR_OP_INOT || op == (value ? NIR_OP_IAND : NIR_OP_IOR))
            progress |= assume(s, g, arm, DEF(h, i), value ^ (op == NIR_OP_INOT), depth - 1);
        else if (op == (value ? NIR_OP_IEQ : NIR_OP_INE) && is_const(s, DEF(h, !i)))
            progress |= assume(s, g, arm, DEF(h, i), const_value(s, DEF(h, !i), swizzle_at(SRC(h, !i)->aux, 0)), 0);
    }
    return progress;
}

/* Whether a value is a constant, or a phi of such values that has one user and no loop to carry it round. */
static bool is_choice_of_constants(const nir_shader *s, handle h, u32 *budget)
{
    if (!is_phi(s, h) || s->srcs[N(h)->uses].next || N(h)->nsrc > *budget)
        return is_const(s, h);
    *budget -= N(h)->nsrc;
    for (u32 i = 0; i < N(h)->nsrc; i++)
        if (is_marker(s, SRC(h, i)->aux, NIR_MARKER_LOOP) || !is_choice_of_constants(s, DEF(h, i), budget))
            return false;
    return true;
}

/* Fold `h` with each constant of `choice` in turn as its source `operand`, and choose among the results alike. */
static handle emit_choice(nir_shader *s, handle h, u32 operand, handle choice)
{
    if (is_const(s, choice)) {
        u64 values[MAX_COMPONENTS];
        set_src(s, h, operand, choice);
        fold_alu(s, h, values);
        return emit(s, choice, new_const(s, shape_of(s, h), values));
    }
    handle phi = emit(s, choice, new_node(s, NIR_KIND_PHI, 0, shape_of(s, h), N(choice)->nsrc, 0));
    for (u32 i = 0; i < N(choice)->nsrc; i++) {
        set_src(s, phi, i, emit_choice(s, h, operand, DEF(choice, i)));
        SRC(phi, i)->aux = SRC(choice, i)->aux;
    }
    return phi;
}

/* The flag that says which way control left a construct is such a phi, and the test of it then costs nothing. */
bool fold_through_phi(nir_shader *s, handle h)
{
    u32 operand = is_const(s, DEF(h, 0)), budget = NIR_MAX_JUMPS;
    if (N(h)->nsrc != 2 || N(h)->comps > 1 || !is_phi(s, DEF(h, operand)) || !is_const(s, DEF(h, !operand)) ||
        !is_choice_of_constants(s, DEF(h, operand), &budget))
        return false;
    replace_node(s, h, emit_choice(s, h, operand, DEF(h, operand)));
    return true;
}

static void swap_edges(nir_shader *s, handle if_)
{
    FOR_PHIS(phi, if_ + 2)
        for (u32 i = 0; i < N(phi)->nsrc; i++)
            SRC(phi, i)->aux = SRC(phi, i)->aux == if_ + 1 ? if_ + 2 : if_ + 1;
}

/* `if (!c) a else b` becomes `if (c) b else a`. */
static bool drop_negation(nir_shader *s, handle if_)
{
    handle condition = DEF(if_, 0);
    if (!is_op(s, condition, NIR_KIND_ALU, NIR_OP_INOT) || N(DEF(condition, 0))->comps > 1)
        return false;
    set_src(s, if_, 0, DEF(condition, 0));
    handle last_of_else = N(if_ + 2)->prev;
    move_between(s, if_, if_ + 1, if_ + 2);
    move_between(s, if_ + 1, N(last_of_else)->next, if_ + 1);
    swap_edges(s, if_);
    return true;
}

/* Where one arm jumps, the other's code can follow the if. That keeps the exits of a loop shallow. */
static bool unnest_other_arm(nir_shader *s, handle if_)
{
    handle stays = final_jump(s, if_) ? if_ + 1 : if_;
    if (!final_jump(s, other_arm(s, stays)) || is_empty_arm(s, stays) || final_jump(s, stays))
        return false;
    resolve_phis(s, if_ + 2, stays + 1);
    move_between(s, stays, stays + 1, N(if_ + 2)->next);
    return true;
}

/* A phi that is true from one arm and false from the other is the condition. */
static bool replace_flags(nir_shader *s, handle if_)
{
    bool progress = false;
    FOR_PHIS(phi, if_ + 2) {
        if (shape_of(s, phi) != SHAPE_BOOL || N(phi)->nsrc != 2 || !is_const(s, DEF(phi, 0)) ||
            !is_const(s, DEF(phi, 1)) || const_value(s, DEF(phi, 0), 0) == const_value(s, DEF(phi, 1), 0))
            continue;
        handle true_arm = const_value(s, phi_value(s, phi, if_ + 1), 0) ? if_ : if_ + 1;
        replace_node(s, phi, emit_condition(s, if_, true_arm));
        progress = true;
    }
    return progress;
}

/* Two ifs in a row that have one condition become one. Needs the blocks of the second as a cfg numbered them. */
static bool merge_with_previous(nir_shader *s, handle second)
{
    handle end = N(second)->prev, first;
    for (u32 phis = 0; is_phi(s, end) && phis < NIR_MAX_MERGED_PHIS; phis++)
        end = N(end)->prev;
    if (!is_marker(s, end, NIR_MARKER_END_IF) || DEF(first = end - 2, 0) != DEF(second, 0) ||
        N(first)->flags != N(second)->flags)
        return false;
    for (u32 i = 0; i < 2; i++)
        if (final_jump(s, first + i) || final_jump(s, second + i))
            return false;
    FOR_PHIS(phi, end) {
        FOR_USES(u, phi)
            for (u32 i = 0, block = use_block(s, u); i < 2; i++)
                if (block >= N(second + i)->block && block < N(second + i + 1)->block)
                    set_use(s, u, phi_value(s, phi, first + i + 1));
        for (u32 i = 0; i < 2; i++)
            SRC(phi, i)->aux = second + (SRC(phi, i)->aux - first);
    }
    move_between(s, end, second, N(second + 2)->next);
    for (u32 i = 0; i < 2; i++)
        move_between(s, first + i, first + i + 1, N(second + i)->next);
    remove_markers(s, first);
    return true;
}

/* Runs through the reachable ifs that the cfg was built with, and that are still there. */
#define FOR_EACH_IF(if_, g)                                                            \
    for (handle if_, b = 1; b < (g)->count && (if_ = (g)->blocks[b].start, true); b++) \
        if (is_marker(s, if_, NIR_MARKER_IF) && (g)->blocks[b].idom != UNREACHABLE)

/* The steps that read the cfg come before those that move code from under its numbers. */
bool opt_if(nir_shader *s, handle function)
{
    cfg g = cfg_build(s, function);
    bool progress = false;
    FOR_EACH_IF(if_, &g) {
        progress |= assume(s, &g, if_, DEF(if_, 0), true, NIR_MAX_CONDITION_DEPTH);
        progress |= assume(s, &g, if_ + 1, DEF(if_, 0), false, NIR_MAX_CONDITION_DEPTH);
    }
    FOR_EACH_IF(if_, &g) progress |= merge_with_previous(s, if_);
    FOR_EACH_IF(if_, &g) {
        progress |= drop_negation(s, if_);
        progress |= replace_flags(s, if_);
        progress |= unnest_other_arm(s, if_) || share_between_arms(s, if_);
    }
    return progress;
}
