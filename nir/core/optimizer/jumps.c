/* Fewer breaks and continues, and no loop that only runs once.
 *
 * Switches, early returns, continue constructs and unrolling all leave loops that end in a break. Such a loop's jumps
 * go by moving what follows each into the arm that does not jump, or else under the test of a flag. The phis at the
 * jumps' target are held in variables meanwhile, so the moves need not think of them. */
#include "optimizer.h"

typedef struct {
    handle loop;
    unsigned op;   /* of the jumps to remove: a break or a continue */
    handle target; /* the marker that their phis follow */
    handle flag;   /* a deref of a variable that says whether one was taken */
} removal;

typedef struct {
    u32 breaks, continues;
    u32 open_ifs, depth; /* how many of its ifs are around the walk, and around its deepest jump */
    bool has_nested_continue;
} loop_facts;

/* Declare a variable, and give it a first value before `at`, so that nothing flows into it from further out. */
static handle emit_temporary(nir_shader *s, handle at, handle value)
{
    handle variable = new_variable(s, 0, type_of_shape(shape_of(s, value)), NIR_MODE_FUNCTION_TEMP);
    insert_before(s, BEGIN(N(at)->func), variable);
    handle deref = emit_deref_var(s, at, variable, pointer_shape(s));
    emit_store(s, at, deref, value, 0);
    return deref;
}

static void demote_phis(nir_shader *s, const removal *r)
{
    handle at = after_phis(s, r->target);
    FOR_PHIS(phi, r->target) {
        handle deref = emit_temporary(s, r->loop, emit_undef(s, r->loop, shape_of(s, phi)));
        for (u32 i = 0; i < N(phi)->nsrc; i++)
            emit_store(s, SRC(phi, i)->aux, deref, DEF(phi, i), 0);
        replace_node(s, phi, emit_load(s, at, deref, 0));
    }
}

/* Remove the jumps from the list that follows `start`. NIR_MAX_JUMPS bounds the depth of the recursion. */
static void remove_jumps(nir_shader *s, const removal *r, handle start)
{
    FOR_LIST(h, start) {
        if (is_jump(s, h, r->op)) {
            emit_store(s, h, r->flag, emit_const(s, h, SHAPE_BOOL, true), 0);
            remove_node(s, h);
            return;
        }
        if (!is_marker(s, h, NIR_MARKER_IF) || !N(h)->seen)
            continue;
        handle end = list_end(s, N(h + 2)->next), stays = is_jump(s, N(h + 1)->prev, r->op) ? h + 1 : h;
        if (is_jump(s, N(other_arm(s, stays) + 1)->prev, r->op) && !final_jump(s, stays)) {
            resolve_phis(s, h + 2, stays + 1);
            move_between(s, h + 2, end, stays + 1);
        } else if (after_phis(s, h + 2) != end) {
            handle rest = after_phis(s, h + 2), test = emit_if(s, rest, emit_load(s, rest, r->flag, 0));
            move_between(s, test + 2, end, test + 2);
            remove_jumps(s, r, test + 1);
        }
        remove_jumps(s, r, h);
        remove_jumps(s, r, h + 1);
        return;
    }
}

/* Clear `seen` on the ifs of a list that hold none of the jumps to remove. Returns whether the list holds any. */
static bool mark_jumps(nir_shader *s, const removal *r, handle start)
{
    bool found = false;
    FOR_LIST(h, start) {
        if (is_marker(s, h, NIR_MARKER_IF))
            found |= N(h)->seen = N(h)->seen && (mark_jumps(s, r, h) | mark_jumps(s, r, h + 1));
        found |= is_jump(s, h, r->op);
    }
    return found;
}

static void structure(nir_shader *s, handle loop, unsigned op)
{
    removal r = {loop, op, op == NIR_JUMP_BREAK ? loop + 1 : loop};
    mark_jumps(s, &r, loop);
    demote_phis(s, &r);
    handle top = N(loop)->next;
    r.flag = emit_temporary(s, top, emit_const(s, top, SHAPE_BOOL, false));
    remove_jumps(s, &r, loop);
}

/* Sets `*progress` if it changes the loop, and returns whether SSA form then needs repair. */
static bool simplify_loop(nir_shader *s, handle loop, const loop_facts *facts, bool *progress)
{
    handle last = N(loop + 1)->prev;
    bool runs_once = is_jump(s, last, NIR_JUMP_BREAK) && !facts->continues;
    if (runs_once && facts->breaks == 1) {
        resolve_phis(s, loop, loop);
        resolve_phis(s, loop + 1, last);
        remove_node(s, last);
        remove_markers(s, loop);
        *progress = true;
        return false;
    }
    if (facts->breaks + facts->continues > NIR_MAX_JUMPS || facts->depth > NIR_MAX_JUMPS)
        return false;
    if (runs_once) {
        resolve_phis(s, loop, loop);
        structure(s, loop, NIR_JUMP_BREAK);
        remove_markers(s, loop);
    } else if (facts->continues && !facts->has_nested_continue) {
        structure(s, loop, NIR_JUMP_CONTINUE);
    } else {
        return false;
    }
    return *progress = true;
}

/* An if's `seen` says whether it holds a break or continue of the loop that it is in. */
bool opt_loop(nir_shader *s, handle function)
{
    LIST(loop_facts) loops = {0};
    LIST(handle) ifs = {0};
    bool progress = false, needs_repair = false;
    PUSH(loops, 0);
    for (handle h = first_node(s, function); h != END(function); h = N(h)->next) {
        if (N(h)->kind < NIR_KIND_JUMP)
            continue;
        loop_facts *facts = &loops.at[loops.count - 1];
        if (is_jump(s, h, NIR_JUMP_BREAK) || is_jump(s, h, NIR_JUMP_CONTINUE)) {
            ++*(N(h)->op == NIR_JUMP_BREAK ? &facts->breaks : &facts->continues);
            facts->depth = facts->open_ifs > facts->depth ? facts->open_ifs : facts->depth;
            facts->has_nested_continue |= N(h)->op == NIR_JUMP_CONTINUE && facts->open_ifs > 1;
            for (u32 i = 1; i <= facts->open_ifs && !N(ifs.at[ifs.count - i])->seen; i++)
                N(ifs.at[ifs.count - i])->seen = true;
        } else if (is_marker(s, h, NIR_MARKER_IF)) {
            N(h)->seen = false;
            PUSH(ifs, h);
            facts->open_ifs++;
        } else if (is_marker(s, h, NIR_MARKER_END_IF)) {
            ifs.count--;
            facts->open_ifs--;
        } else if (is_marker(s, h, NIR_MARKER_LOOP)) {
            PUSH(loops, 0);
        } else if (is_marker(s, h, NIR_MARKER_END_LOOP)) {
            handle following = after_phis(s, h);
            needs_repair |= simplify_loop(s, h - 1, &loops.at[--loops.count], &progress);
            h = N(h)->kind ? h : N(following)->prev;
        }
    }
    if (needs_repair) {
        cfg g = cfg_build(s, function);
        repair_ssa(s, function, &g);
        lower_local_initializers(s, function); /* The shader's own locals get promoted too. */
        lower_vars_to_ssa(s, function, true);
    }
    return progress;
}

static bool is_bare_break(const nir_shader *s, handle arm) { return arm && N(N(arm)->next)->next == arm + 1; }

/* `if (a) break; cheap; if (b) break;` becomes `cheap; if (a || b) break;`, where both breaks leave the same values. */
static bool merge_with_next(nir_shader *s, handle loop, handle first, handle second, const nir_machine *machine)
{
    handle arms[] = {breaking_arm(s, first), breaking_arm(s, second)};
    if (!is_bare_break(s, arms[0]) || !is_bare_break(s, arms[1]) || (N(first)->flags & NIR_CONTROL_DONT_FLATTEN) ||
        speculation_cost(s, first + 2, second, NIR_MAX_SELECT_COST, machine) == UINT32_MAX)
        return false;
    FOR_PHIS(phi, loop + 1)
        if (N(phi)->nsrc > NIR_MAX_JUMPS || phi_value(s, phi, N(arms[0])->next) != phi_value(s, phi, N(arms[1])->next))
            return false;
    source either[] = {{emit_condition(s, second, arms[0])}, {emit_condition(s, second, arms[1])}};
    set_condition(s, arms[1], emit_alu(s, second, NIR_OP_IOR, SHAPE_BOOL, either));
    keep_arm(s, other_arm(s, arms[0]));
    FOR_PHIS(phi, loop + 1) prune_phi(s, phi);
    return true;
}

bool merge_terminators(nir_shader *s, handle function, const nir_machine *machine)
{
    bool progress = false;
    for (handle loop = first_node(s, function); loop != END(function); loop = N(loop)->next) {
        if (!is_marker(s, loop, NIR_MARKER_LOOP))
            continue;
        handle previous = 0;
        FOR_LIST(h, loop)
            if (N(h)->kind == NIR_KIND_MARKER) {
                progress |= previous && merge_with_next(s, loop, previous, h, machine);
                previous = h;
            }
    }
    return progress;
}
