/* Ifs that become selects: both arms run, and the condition picks the results. */
#include "optimizer.h"

/* Whether a deref names memory that is there whichever way the shader branches. A buffer may be shorter than its
 * type, a descriptor may be unbound, and a patch may have fewer vertices than its array. */
static bool is_always_readable(const nir_shader *s, handle deref)
{
    u32 mode = deref_mode(s, deref), stage = s->info[NIR_INFO_STAGE];
    bool is_of_patch = mode == NIR_MODE_SHADER_IN && (stage == NIR_STAGE_TESS_CTRL || stage == NIR_STAGE_TESS_EVAL);
    if (!is_private(mode) && mode != NIR_MODE_SYSTEM && mode != NIR_MODE_SHADER_IN && mode != NIR_MODE_PUSH_CONST)
        return false;
    for (; is_part(N(deref)); deref = DEF(deref, 0))
        if (known_index(s, deref) == NO_INDEX || (is_of_patch && N(deref)->op == NIR_DEREF_ARRAY))
            return false;
    return N(deref)->op == NIR_DEREF_VAR;
}

static bool can_speculate(const nir_shader *s, handle h, const nir_machine *machine)
{
    unsigned op = N(h)->op;
    switch (N(h)->kind) {
    case NIR_KIND_LOAD_CONST: case NIR_KIND_UNDEF: case NIR_KIND_DEREF: case NIR_KIND_ALU: return true;
    case NIR_KIND_INTRINSIC:
        if (op == NIR_INTR_LOAD_DEREF)
            return !is_volatile(s, h) && is_always_readable(s, DEF(h, 0));
        /* With the whole quad running it, a derivative that was undefined is so no longer. */
        return (nir_intr_infos[op].flags & NIR_CAN_SPECULATE) && !(machine->keeps_undefined && needs_quad(s, h));
    default: return false;
    }
}

u32 speculation_cost(const nir_shader *s, handle after, handle until, u32 limit, const nir_machine *machine)
{
    u32 cost = 0;
    FOR_BETWEEN(h, after, until)
        if (!can_speculate(s, h, machine) || (cost += instr_cost(s, h)) > limit)
            return UINT32_MAX;
    return cost;
}

static handle emit_select(nir_shader *s, handle at, handle condition, handle yes, handle no)
{
    return emit_alu(s, at, NIR_OP_BCSEL, shape_of(s, yes), SOURCES({condition}, WHOLE(yes), WHOLE(no)));
}

static u32 flattening_limit(const nir_shader *s, handle if_)
{
    return (N(if_)->flags & NIR_CONTROL_FLATTEN) ? NIR_MAX_HINTED_SELECT_COST : NIR_MAX_SELECT_COST;
}

static bool flatten(nir_shader *s, handle if_, const nir_machine *machine)
{
    u32 limit = flattening_limit(s, if_), cost = speculation_cost(s, if_, if_ + 1, limit, machine);
    if (cost > limit || speculation_cost(s, if_ + 1, if_ + 2, limit - cost, machine) > limit)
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

/* `if (a) { cheap; if (b) { work } }` becomes `cheap; if (a && b) { work }`, if skipping either leaves the same. */
static bool collapse_nested(nir_shader *s, handle outer, const nir_machine *machine)
{
    handle arm = is_empty_arm(s, outer) ? outer + 1 : outer, skip = other_arm(s, arm), end = N(arm + 1)->prev;
    while (is_phi(s, end))
        end = N(end)->prev;
    if (!is_empty_arm(s, skip) || !is_marker(s, end, NIR_MARKER_END_IF))
        return false;
    handle inner = end - 2, work = is_empty_arm(s, inner) ? inner + 1 : inner, inner_skip = other_arm(s, work);
    u32 limit = flattening_limit(s, outer);
    if (!is_empty_arm(s, inner_skip) || (N(inner)->flags & NIR_CONTROL_DONT_FLATTEN) ||
        speculation_cost(s, arm, inner, limit, machine) > limit)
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
bool opt_peephole_select(nir_shader *s, handle function, const nir_machine *machine)
{
    bool progress = false;
    for (handle h = first_node(s, function); h != END(function); h = N(h)->next) {
        if (is_phi(s, h))
            N(h)->tmp = 0;
        if (!is_marker(s, h, NIR_MARKER_END_IF) || (N(h - 2)->flags & NIR_CONTROL_DONT_FLATTEN))
            continue;
        handle following = after_phis(s, h);
        if (flatten(s, h - 2, machine) || collapse_nested(s, h - 2, machine)) {
            h = N(following)->prev;
            progress = true;
        }
    }
    return progress;
}
