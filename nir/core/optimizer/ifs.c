/* Fewer and simpler ifs. */
#include "optimizer.h"

static bool is_safe_divisor(const nir_shader *s, handle h)
{
    if (!is_const(s, h))
        return false;
    for (unsigned c = 0; c < N(h)->comps; c++) {
        u64 value = const_value(s, h, c);
        if (!value || value == UINT64_MAX >> (64 - N(h)->bits)) /* -1 overflows a signed division. */
            return false;
    }
    return true;
}

/* Whether a deref names memory that is there whichever way the shader branches. A buffer may be shorter than its
 * type, a descriptor may be unbound, and a patch may have fewer vertices than its array. */
static bool is_always_readable(const nir_shader *s, handle deref)
{
    u32 mode = deref_mode(s, deref), stage = s->info[NIR_INFO_STAGE];
    bool is_patch = stage == NIR_STAGE_TESS_CTRL || stage == NIR_STAGE_TESS_EVAL;
    if (!is_private(mode) && mode != NIR_MODE_SYSTEM && mode != NIR_MODE_SHADER_IN && mode != NIR_MODE_PUSH_CONST)
        return false;
    for (; is_part(N(deref)); deref = DEF(deref, 0))
        if (known_index(s, deref) == NO_INDEX || (is_patch && mode == NIR_MODE_SHADER_IN && N(deref)->op == NIR_DEREF_ARRAY))
            return false;
    return N(deref)->op == NIR_DEREF_VAR;
}

static bool can_speculate(const nir_shader *s, handle h)
{
    unsigned op = N(h)->op;
    switch (N(h)->kind) {
    case NIR_KIND_LOAD_CONST: case NIR_KIND_UNDEF: case NIR_KIND_DEREF: return true;
    case NIR_KIND_ALU: /* SPIR-V leaves the behaviour of an integer division by zero undefined, and not just its value. */
        return (op != NIR_OP_IDIV && op != NIR_OP_UDIV && op != NIR_OP_IREM && op != NIR_OP_IMOD && op != NIR_OP_UMOD) ||
               is_safe_divisor(s, DEF(h, 1));
    case NIR_KIND_INTRINSIC:
        if (op == NIR_INTR_LOAD_DEREF)
            return !is_volatile(s, h) && is_always_readable(s, DEF(h, 0));
        return nir_intr_infos[op].flags & NIR_CAN_SPECULATE;
    default: return false;
    }
}

u32 speculation_cost(const nir_shader *s, handle after, handle until, u32 limit)
{
    u32 cost = 0;
    FOR_BETWEEN(h, after, until)
        if (!can_speculate(s, h) || (cost += instr_cost(s, h)) > limit)
            return UINT32_MAX;
    return cost;
}

static handle emit_select(nir_shader *s, handle at, handle condition, handle yes, handle no)
{
    return emit_alu(s, at, NIR_OP_BCSEL, shape_of(s, yes), SOURCES({condition}, WHOLE(yes), WHOLE(no)));
}

static u32 flattening_limit(const nir_shader *s, handle if_)
{
    return N(if_)->flags & NIR_CONTROL_FLATTEN ? NIR_MAX_HINTED_SELECT_COST : NIR_MAX_SELECT_COST;
}

static bool flatten(nir_shader *s, handle if_)
{
    u32 limit = flattening_limit(s, if_), cost = speculation_cost(s, if_, if_ + 1, limit);
    if (cost > limit || speculation_cost(s, if_ + 1, if_ + 2, limit - cost) > limit)
        return false;
    handle at = after_phis(s, if_ + 2);
    FOR_PHIS(phi, if_ + 2) {
        handle select = emit_select(s, at, DEF(if_, 0), phi_value(s, phi, if_ + 1), phi_value(s, phi, if_ + 2));
        N(select)->loc = N(if_)->loc;
        replace_node(s, phi, select);
    }
    remove_markers(s, if_);
    return true;
}

/* `if (a) { cheap; if (b) { work } }` becomes `cheap; if (a && b) { work }`, where both ways round give the same values. */
static bool collapse_nested(nir_shader *s, handle outer)
{
    handle arm = is_empty_arm(s, outer) ? outer + 1 : outer, skip = other_arm(s, arm), end = N(arm + 1)->prev;
    while (is_phi(s, end))
        end = N(end)->prev;
    if (!is_empty_arm(s, skip) || !is_marker(s, end, NIR_MARKER_END_IF))
        return false;
    handle inner = end - 2, work = is_empty_arm(s, inner) ? inner + 1 : inner, inner_skip = other_arm(s, work);
    u32 limit = flattening_limit(s, outer);
    if (!is_empty_arm(s, inner_skip) || (N(inner)->flags & NIR_CONTROL_DONT_FLATTEN) ||
        speculation_cost(s, arm, inner, limit) > limit)
        return false;
    FOR_PHIS(phi, end) N(phi)->tmp = end;
    FOR_PHIS(phi, outer + 2) {
        handle value = phi_value(s, phi, arm + 1);
        if (is_phi(s, value) && N(value)->tmp == end)
            value = phi_value(s, value, inner_skip + 1);
        if (value != phi_value(s, phi, skip + 1))
            return false;
    }
    source both[] = {{emit_condition(s, inner, arm)}, {emit_condition(s, inner, work)}};
    set_condition(s, work, emit_alu(s, inner, NIR_OP_IAND, SHAPE_BOOL, both));
    resolve_phis(s, outer + 2, arm + 1);
    remove_markers(s, outer);
    return true;
}

/* Inner ifs go first, so that a nest can go in one walk. */
bool opt_peephole_select(nir_shader *s, handle function)
{
    bool progress = false;
    for (handle h = first_node(s, function); h != END(function); h = N(h)->next) {
        if (is_phi(s, h))
            N(h)->tmp = 0;
        if (!is_marker(s, h, NIR_MARKER_END_IF) || (N(h - 2)->flags & NIR_CONTROL_DONT_FLATTEN))
            continue;
        handle following = after_phis(s, h);
        if (flatten(s, h - 2) || collapse_nested(s, h - 2)) {
            h = N(following)->prev;
            progress = true;
        }
    }
    return progress;
}

/* Give the uses of a condition that `arm` dominates the value that it has there. */
static bool assume(nir_shader *s, const cfg *g, handle arm, handle condition, bool value, u32 depth)
{
    handle known = 0;
    u32 looked_at = 0;
    FOR_USES(u, condition) {
        u32 block = use_block(s, u);
        if (++looked_at > NIR_MAX_CONDITION_USES)
            break;
        if (g->blocks[block].idom == UNREACHABLE || !dominates(g, N(arm)->block, block))
            continue;
        known = known ? known : emit_const(s, N(arm)->next, SHAPE_BOOL, value);
        set_use(s, u, known);
    }
    bool progress = known, is_negation = is_op(s, condition, NIR_KIND_ALU, NIR_OP_INOT);
    if (depth && (is_negation || is_op(s, condition, NIR_KIND_ALU, value ? NIR_OP_IAND : NIR_OP_IOR)))
        for (u32 i = 0; i < N(condition)->nsrc; i++)
            if (N(DEF(condition, i))->comps == 1 && !is_constant(N(DEF(condition, i))))
                progress |= assume(s, g, arm, DEF(condition, i), value ^ is_negation, depth - 1);
    return progress;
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

/* Where one arm jumps, the other's code can follow the if. That leaves each way out of a loop as shallow as it can be. */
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
        if (shape_of(s, phi) != SHAPE_BOOL || N(phi)->nsrc != 2 || !is_const(s, DEF(phi, 0)) || !is_const(s, DEF(phi, 1)) ||
            const_value(s, DEF(phi, 0), 0) == const_value(s, DEF(phi, 1), 0))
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
    while (is_phi(s, end))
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

#define FOR_EACH_IF(if_, g)                                                                      \
    for (handle if_, b = 1; b < (g)->count && (if_ = (g)->blocks[b].start, true); b++) \
        if (is_marker(s, if_, NIR_MARKER_IF) && (g)->blocks[b].idom != UNREACHABLE)

/* The steps that read the cfg come before those that move code from under its numbers. */
bool opt_if(nir_shader *s, handle function)
{
    cfg g = cfg_build(s, function);
    bool progress = false;
    FOR_EACH_IF(if_, &g) {
        handle condition = DEF(if_, 0);
        for (u32 i = 0; i < 2 && !is_constant(N(condition)); i++)
            progress |= assume(s, &g, if_ + i, condition, i == 0, NIR_MAX_CONDITION_DEPTH);
    }
    FOR_EACH_IF(if_, &g) progress |= merge_with_previous(s, if_);
    FOR_EACH_IF(if_, &g) progress |= drop_negation(s, if_) | replace_flags(s, if_) | unnest_other_arm(s, if_);
    return progress;
}
