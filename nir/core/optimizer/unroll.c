/* Loop unrolling.
 *
 * Each whole trip becomes a copy of the body, placed at the top of the loop. The original is the last trip, in which
 * the break is certain. That leaves a loop that runs once, for folding and opt_loop to take away. Any other breaks
 * stay breaks in each copy, so an invocation skips just what it skipped before. */
#include "optimizer.h"

typedef struct {
    handle loop, exit; /* `exit` is the arm whose break ends the last trip */
    trips trips;
    u32 nodes, breaks;
    bool has_nested_break;
    u32 indexed_length; /* the longest local array that it indexes at run time */
} plan;

/* Returns false for a loop that is too large, has a continue, or whose copies would multiply another loop. */
static bool measure(const nir_shader *s, plan *p)
{
    u32 loops = 0, ifs = 0;
    bool may_hold_loop = p->trips.count <= 1 || (N(p->loop)->flags & NIR_CONTROL_UNROLL);
    FOR_BETWEEN(h, p->loop, p->loop + 1) {
        if (++p->nodes > NIR_MAX_UNROLLED_NODES || (!loops && is_jump(s, h, NIR_JUMP_CONTINUE)))
            return false;
        if (N(h)->kind == NIR_KIND_MARKER) {
            loops += (N(h)->op == NIR_MARKER_LOOP) - (N(h)->op == NIR_MARKER_END_LOOP);
            ifs += (N(h)->op == NIR_MARKER_IF) - (N(h)->op == NIR_MARKER_END_IF);
            if (loops && !may_hold_loop)
                return false;
        } else if (!loops && is_jump(s, h, NIR_JUMP_BREAK)) {
            p->breaks++;
            p->has_nested_break |= ifs > 1;
        } else if (is_op(s, h, NIR_KIND_DEREF, NIR_DEREF_ARRAY) && is_private(deref_mode(s, h)) &&
                   !is_const(s, DEF(h, 1))) {
            u32 length = type_length(s, deref_type(s, DEF(h, 0)));
            p->indexed_length = length > p->indexed_length ? length : p->indexed_length;
        }
    }
    return true;
}

/* Whether a phi starts at a constant and steps by a constant. */
static bool is_counter(const nir_shader *s, handle phi, handle loop)
{
    handle step = phi_value(s, phi, loop + 1);
    return N(step)->kind == NIR_KIND_ALU && N(step)->nsrc == 2 && is_const(s, phi_value(s, phi, loop)) &&
           DEF(step, is_const(s, DEF(step, 0))) == phi && (is_const(s, DEF(step, 0)) || is_const(s, DEF(step, 1)));
}

/* Arithmetic on the counters alone costs nothing, since it will fold. A value's `tmp` says whether it will. */
static u32 cost_of_trip(nir_shader *s, handle loop)
{
    FOR_BETWEEN(h, loop, loop + 1)
        for (u32 i = 0; i < N(h)->nsrc; i++)
            N(DEF(h, i))->tmp = false;
    FOR_PHIS(phi, loop) N(phi)->tmp = is_counter(s, phi, loop);
    u32 cost = 0;
    FOR_BETWEEN(h, loop, loop + 1) {
        if (is_phi(s, h))
            continue;
        N(h)->tmp = N(h)->kind == NIR_KIND_ALU;
        for (u32 i = 0; i < N(h)->nsrc; i++)
            N(h)->tmp &= N(DEF(h, i))->tmp || is_const(s, DEF(h, i));
        cost += N(h)->tmp ? 0 : instr_cost(s, h);
    }
    return cost;
}

static bool is_worth_it(nir_shader *s, const plan *p, const nir_machine *machine)
{
    u64 count = p->trips.count, breaks_left = p->breaks - p->trips.is_exact;
    if (count * p->nodes > NIR_MAX_UNROLLED_NODES || s->nnodes + count * p->nodes > MAX_NODES / 4 ||
        count * breaks_left + p->breaks > NIR_MAX_JUMPS)
        return false;
    if (!count || (N(p->loop)->flags & NIR_CONTROL_UNROLL))
        return true;
    if (p->has_nested_break || breaks_left > NIR_MAX_UNROLLED_BREAKS)
        return false;
    /* A loop over a whole local array is worth any cost, since the array can then leave memory. */
    u64 budget = (u64)machine->max_unroll_iterations * NIR_UNROLL_COST_PER_TRIP;
    return p->indexed_length == count || count * cost_of_trip(s, p->loop) <= budget;
}

static bool make_plan(nir_shader *s, plan *p, const nir_machine *machine)
{
    unsigned hints = N(p->loop)->flags;
    if ((hints & NIR_CONTROL_DONT_UNROLL) || !machine->max_unroll_iterations || final_jump(s, p->loop))
        return false;
    u32 limit = machine->max_unroll_iterations;
    if ((hints & NIR_CONTROL_UNROLL) || limit > NIR_MAX_UNROLLED_TRIPS)
        limit = NIR_MAX_UNROLLED_TRIPS;
    p->exit = first_exit(s, p->loop, limit, &p->trips);
    return p->exit && measure(s, p) && is_worth_it(s, p, machine);
}

static bool is_inside(const nir_shader *s, handle loop, u32 block)
{
    return block >= N(loop)->block && block < N(loop + 1)->block;
}

/* Lead each use that follows the loop through a phi at its end, or give it an address of its own. */
static void close_ssa(nir_shader *s, handle loop, const cfg *g)
{
    const block *end = &g->blocks[N(loop + 1)->block];
    handle at = after_phis(s, loop + 1);
    for (handle h = N(loop + 1)->prev; h != loop; h = N(h)->prev) {
        handle outer = 0;
        FOR_USES(u, h) {
            if (is_inside(s, loop, use_block(s, u)))
                continue;
            if (!outer && is_address(s, h)) {
                at = outer = emit(s, at, copy_node(s, h));
            } else if (!outer) {
                insert_after(s, loop + 1, outer = new_node(s, NIR_KIND_PHI, 0, shape_of(s, h), end->npreds, 0));
                for (u32 i = 0; i < end->npreds; i++) {
                    set_src(s, outer, i, h);
                    SRC(outer, i)->aux = g->blocks[g->preds[end->preds + i]].edge;
                }
            }
            set_use(s, u, outer);
        }
    }
}

/* A node's `tmp` is its copy in the latest trip, and that of one of the loop's own phis is its value there. */
static handle in_this_trip(const nir_shader *s, handle loop, handle def)
{
    return N(def)->bits && is_inside(s, loop, N(def)->block) ? N(def)->tmp : def;
}

static void copy_sources(nir_shader *s, handle loop, handle h)
{
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        set_src(s, N(h)->tmp, i, in_this_trip(s, loop, DEF(h, i)));
        SRC(N(h)->tmp, i)->aux = is_phi(s, h) ? N(SRC(h, i)->aux)->tmp : SRC(h, i)->aux;
    }
}

/* Copy the body, which starts at `top`, to before that node. The if `skipped` is left out. */
static void copy_trip(nir_shader *s, handle loop, handle top, handle skipped)
{
    for (handle h = top; h != loop + 1; h = N(h == skipped ? h + 2 : h)->next)
        if (h != skipped)
            copy_shell(s, h, top);
    for (handle h = top; h != loop + 1; h = N(h == skipped ? h + 2 : h)->next)
        if (h != skipped)
            copy_sources(s, loop, h);
}

/* Give a phi after the loop the sources that come from the breaks of trip number `trip`. */
static void add_exits(nir_shader *s, const plan *p, handle phi, u32 trip, handle skipped_break)
{
    u32 added = p->breaks + trip * (p->breaks - p->trips.is_exact);
    for (u32 i = 0; i < p->breaks; i++)
        if (SRC(phi, i)->aux != skipped_break) {
            set_src(s, phi, added, in_this_trip(s, p->loop, DEF(phi, i)));
            SRC(phi, added++)->aux = N(SRC(phi, i)->aux)->tmp;
        }
}

static void unroll(nir_shader *s, const plan *p, const cfg *g)
{
    handle loop = p->loop, if_ = if_of(s, p->exit), top = after_phis(s, loop);
    u32 breaks_left = p->breaks - p->trips.is_exact, phis = 0;
    if (breaks_left) {
        close_ssa(s, loop, g);
        FOR_PHIS(phi, loop + 1) resize_sources(s, phi, p->breaks + p->trips.count * breaks_left);
    }
    FOR_PHIS(phi, loop) N(phi)->tmp = phi_value(s, phi, loop), phis++;
    handle *next = SCRATCH(handle, phis);
    for (u32 trip = 0; trip < p->trips.count; trip++) {
        copy_trip(s, loop, top, p->trips.is_exact ? if_ : 0);
        if (breaks_left)
            FOR_PHIS(phi, loop + 1) add_exits(s, p, phi, trip, p->trips.is_exact ? final_jump(s, p->exit) : 0);
        /* The phis take their new values all at once, since one may read another. */
        handle phi = loop;
        for (u32 i = 0; i < phis; i++)
            next[i] = in_this_trip(s, loop, phi_value(s, phi = N(phi)->next, loop + 1));
        phi = loop;
        for (u32 i = 0; i < phis; i++)
            N(phi = N(phi)->next)->tmp = next[i];
    }
    while (phis--)
        replace_node(s, N(loop)->next, N(N(loop)->next)->tmp);
    set_src(s, if_, 0, emit_const(s, if_, SHAPE_BOOL, p->exit == if_));
}

/* A loop around one that was just unrolled waits for the next run, when its cost is known. */
bool opt_loop_unroll(nir_shader *s, handle function, const nir_machine *machine)
{
    cfg g = {0};
    u32 depth = 0, waiting = 0; /* how many loops are open, and how many of those must wait */
    for (handle h = first_node(s, function); h != END(function); h = N(h)->next) {
        depth += is_marker(s, h, NIR_MARKER_LOOP);
        if (!is_marker(s, h, NIR_MARKER_END_LOOP))
            continue;
        plan p = {.loop = h - 1};
        if (--depth < waiting) {
            waiting = depth;
        } else if (make_plan(s, &p, machine)) {
            g = g.count ? g : cfg_build(s, function);
            unroll(s, &p, &g);
            waiting = depth;
        }
    }
    return g.count;
}
