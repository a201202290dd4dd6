/* The edits of control flow that passes share, and the removal of dead control flow. */
#include "optimizer.h"

handle after_phis(const nir_shader *s, handle marker)
{
    handle h = N(marker)->next;
    while (is_phi(s, h))
        h = N(h)->next;
    return h;
}

handle list_end(const nir_shader *s, handle h)
{
    while (!ends_list(s, h))
        h = N(construct_end(s, h))->next;
    return h;
}

u32 phi_source(const nir_shader *s, handle phi, handle edge)
{
    u32 i = 0;
    while (i + 1 < N(phi)->nsrc && SRC(phi, i)->aux != edge)
        i++;
    return N(phi)->src + i;
}

void resolve_phis(nir_shader *s, handle marker, handle edge)
{
    FOR_PHIS(phi, marker) {
        handle value = N(phi)->nsrc ? phi_value(s, phi, edge) : 0;
        replace_node(s, phi, value ? value : emit_undef(s, first_node(s, N(phi)->func), shape_of(s, phi)));
    }
}

bool prune_phi(nir_shader *s, handle phi)
{
    u32 kept = 0, count = N(phi)->nsrc;
    for (u32 i = 0; i < count; i++) {
        const node *edge = N(SRC(phi, i)->aux);
        if (!edge->kind || (edge->kind == NIR_KIND_MARKER && N(edge->prev)->kind == NIR_KIND_JUMP))
            continue;
        if (kept != i) {
            set_src(s, phi, kept, DEF(phi, i));
            SRC(phi, kept)->aux = SRC(phi, i)->aux;
        }
        kept++;
    }
    while (N(phi)->nsrc > kept)
        set_src(s, phi, --N(phi)->nsrc, 0);
    return kept != count;
}

handle breaking_arm(const nir_shader *s, handle h)
{
    if (!is_marker(s, h, NIR_MARKER_IF))
        return 0;
    handle arm = is_empty_arm(s, h) ? h + 1 : h;
    return is_empty_arm(s, other_arm(s, arm)) && is_jump(s, N(arm + 1)->prev, NIR_JUMP_BREAK) ? arm : 0;
}

handle emit_condition(nir_shader *s, handle at, handle arm)
{
    handle condition = DEF(if_of(s, arm), 0);
    return arm == if_of(s, arm) ? condition : emit_alu(s, at, NIR_OP_INOT, SHAPE_BOOL, SOURCES({condition}));
}

void set_condition(nir_shader *s, handle arm, handle value)
{
    handle if_ = if_of(s, arm);
    set_src(s, if_, 0, arm == if_ ? value : emit_alu(s, if_, NIR_OP_INOT, SHAPE_BOOL, SOURCES({value})));
}

void move_between(nir_shader *s, handle after, handle until, handle at)
{
    handle first = N(after)->next, last = N(until)->prev;
    if (first == until)
        return;
    link_nodes(s, after, until);
    link_nodes(s, N(at)->prev, first);
    link_nodes(s, last, at);
}

void remove_markers(nir_shader *s, handle construct)
{
    for (handle h = construct, end = construct_end(s, construct); h <= end; h++)
        remove_node(s, h);
}

/* Whatever else uses the values of these nodes is unreachable, or is a phi's source on an edge that is gone. */
static void remove_between(nir_shader *s, handle after, handle until)
{
    for (handle h; (h = N(until)->prev) != after;)
        replace_node(s, h, N(h)->uses ? emit_undef(s, first_node(s, N(h)->func), shape_of(s, h)) : 0);
}

void keep_arm(nir_shader *s, handle arm)
{
    handle if_ = if_of(s, arm), other = other_arm(s, arm);
    if (final_jump(s, arm))
        remove_between(s, if_ + 2, list_end(s, N(if_ + 2)->next));
    resolve_phis(s, if_ + 2, arm + 1);
    remove_between(s, other, other + 1);
    remove_markers(s, if_);
}

static bool remove_unreachable(nir_shader *s, handle function)
{
    bool progress = false;
    cfg g = cfg_build(s, function);
    for (u32 b = 1; b + 1 < g.count; b++) {
        handle start = g.blocks[b].start;
        if (g.blocks[b].idom == UNREACHABLE && N(start)->kind) {
            handle end = list_end(s, N(start)->next);
            progress |= N(start)->next != end;
            remove_between(s, start, end);
        }
    }
    if (progress) {
        g = cfg_build(s, function);
        repair_ssa(s, function, &g);
    }
    return progress;
}

/* Whether an instruction can tell what other invocations do, so that a loop around it may be waiting for them. */
static bool sees_others(const nir_shader *s, handle h)
{
    if (N(h)->op == NIR_INTR_LOAD_DEREF)
        return !is_private(deref_mode(s, DEF(h, 0))) && !reads_fixed_value(s, DEF(h, 0));
    return !(nir_intr_infos[N(h)->op].flags & (NIR_CAN_REORDER | NIR_PER_LANE));
}

/* Keeps what has an effect, the loops that never end or may be waiting, and all that those need. */
bool remove_dead_control_flow(nir_shader *s, handle function)
{
    needs n = {0};
    bool has_dead_end = false; /* Only what follows an endless loop, or an if whose arms both jump, is unreachable. */
    FOR_BODY(h, function) {
        note_node(s, &n, h);
        if (N(h)->kind == NIR_KIND_INTRINSIC || N(h)->kind == NIR_KIND_CALL) {
            if (has_side_effect(s, h))
                need(s, &n, h);
            else if (n.loop && sees_others(s, h))
                need(s, &n, n.loop);
        } else if (is_marker(s, h, NIR_MARKER_END_LOOP) && !has_break(s, &n, h - 1)) {
            need(s, &n, h - 1);
            has_dead_end = true;
        } else if (is_marker(s, h, NIR_MARKER_END_IF)) {
            has_dead_end |= final_jump(s, h - 2) && final_jump(s, h - 1);
        }
    }
    while (next_needed(s, &n))
        continue;
    bool progress = false;
    FOR_BODY(h, function) {
        if (ends_list(s, h) ? !N(h - 1)->kind : !N(h)->seen) { /* A construct's later markers go with its first. */
            remove_node(s, h);
            progress = true;
        }
    }
    return (has_dead_end && remove_unreachable(s, function)) | progress;
}
