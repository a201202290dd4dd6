/* Loop analysis. The condition of a break is evaluated for one trip after another, with the constant folder.
 *
 * That knows every kind of counter that starts at a constant and steps by constants: integers that are added to,
 * shifted or multiplied, floats in the shader's own rounding, and several counters that depend on each other. */
#include "optimizer.h"

enum { MAX_COUNTERS = 8, MAX_DEPTH = 5 };

/* `a && b` is known once either is false, so an unknown value may be known on a later trip. A hopeless one will not. */
typedef struct {
    enum { HOPELESS, UNKNOWN, KNOWN } state;
    u64 bits;
} value;

typedef struct {
    handle loop;
    u32 trip, count;
    struct counter { handle phi; unsigned component; value now; } counters[MAX_COUNTERS];
} run;

static value evaluate(nir_shader *s, run *r, handle h, unsigned component, u32 depth);

/* The counters are found on the first trip, as the condition and their own steps come to read them. */
static value read_counter(nir_shader *s, run *r, handle phi, unsigned component)
{
    for (const struct counter *c = r->counters; c < r->counters + r->count; c++)
        if (c->phi == phi && c->component == component)
            return c->now;
    if (r->trip || r->count == MAX_COUNTERS || N(phi)->nsrc != 2 || s->srcs[phi_source(s, phi, r->loop)].aux != r->loop)
        return (value){HOPELESS};
    value first = evaluate(s, r, phi_value(s, phi, r->loop), component, 0);
    r->counters[r->count++] = (struct counter){phi, component, first};
    return first;
}

/* `counter < min(unknown, limit)` is false once the counter reaches the limit. */
static value compare_with_minimum(nir_shader *s, run *r, handle h, u64 counter)
{
    bool is_signed = N(h)->op == NIR_OP_ILT || N(h)->op == NIR_OP_IGE;
    handle minimum = DEF(h, 1);
    if (!is_op(s, minimum, NIR_KIND_ALU, is_signed ? NIR_OP_IMIN : NIR_OP_UMIN) || N(minimum)->comps > 1)
        return (value){HOPELESS};
    const source *src = SRC(minimum, is_const(s, DEF(minimum, 1)));
    value limit = evaluate(s, r, src->def, swizzle_at(src->aux, 0), 0);
    u64 is_less;
    if (limit.state != KNOWN || !evaluate_alu(s, is_signed ? NIR_OP_ILT : NIR_OP_ULT, N(minimum)->bits, 1,
                                              (const u64 *[]){&counter, &limit.bits}, &is_less))
        return (value){HOPELESS};
    return (value){is_less ? UNKNOWN : KNOWN, N(h)->op == NIR_OP_IGE || N(h)->op == NIR_OP_UGE};
}

static value evaluate(nir_shader *s, run *r, handle h, unsigned component, u32 depth)
{
    const node *n = N(h);
    if (n->kind == NIR_KIND_LOAD_CONST)
        return (value){KNOWN, const_value(s, h, component)};
    if (depth && n->kind == NIR_KIND_PHI)
        return read_counter(s, r, h, component);
    if (!depth || n->kind != NIR_KIND_ALU)
        return (value){HOPELESS};
    if (is_copy(n->op)) {
        source from = copy_origin(s, h, component);
        return evaluate(s, r, from.def, from.aux, depth - 1);
    }
    if (nir_op_infos[n->op].dest.comps || n->nsrc > 3)
        return (value){HOPELESS};
    value operands[3], result = {KNOWN};
    const u64 *constants[3];
    bool is_logic = n->bits == 1 && (n->op == NIR_OP_IAND || n->op == NIR_OP_IOR);
    for (u32 i = 0; i < n->nsrc; i++) {
        operands[i] = evaluate(s, r, DEF(h, i), swizzle_at(SRC(h, i)->aux, component), depth - 1);
        constants[i] = &operands[i].bits;
        result.state = operands[i].state < result.state ? operands[i].state : result.state;
    }
    if (result.state == KNOWN)
        return evaluate_alu(s, n->op, alu_width(s, h), 1, constants, &result.bits) ? result : (value){HOPELESS};
    for (u32 i = 0; is_logic && i < 2; i++) {
        if (operands[i].state == KNOWN && operands[i].bits == (n->op == NIR_OP_IOR))
            return operands[i];
        result.state = operands[i].state == HOPELESS ? result.state : UNKNOWN;
    }
    bool is_ordering = n->op == NIR_OP_ILT || n->op == NIR_OP_IGE || n->op == NIR_OP_ULT || n->op == NIR_OP_UGE;
    return is_ordering && operands[0].state == KNOWN ? compare_with_minimum(s, r, h, operands[0].bits) : result;
}

static trips count_trips(nir_shader *s, handle loop, handle arm, u32 limit)
{
    handle if_ = if_of(s, arm);
    run r = {.loop = loop};
    for (bool is_exact = true; r.trip <= limit; r.trip++) {
        value condition = evaluate(s, &r, DEF(if_, 0), 0, MAX_DEPTH);
        if (condition.state == KNOWN && condition.bits == (arm == if_))
            return (trips){true, is_exact, r.trip};
        if (condition.state == HOPELESS)
            break;
        is_exact &= condition.state == KNOWN;
        value next[MAX_COUNTERS];
        for (u32 i = 0; i < r.count; i++)
            next[i] = evaluate(s, &r, phi_value(s, r.counters[i].phi, loop + 1), r.counters[i].component, MAX_DEPTH);
        bool moves = false;
        for (u32 i = 0; i < r.count; i++) {
            moves |= next[i].state != r.counters[i].now.state || next[i].bits != r.counters[i].now.bits;
            r.counters[i].now = next[i];
        }
        if (!moves) /* Every later trip would be this one again. */
            break;
    }
    return (trips){0};
}

handle first_exit(nir_shader *s, handle loop, u32 limit, trips *before)
{
    handle exit = 0;
    for (u32 h = N(loop)->next, tried = 0; h != loop + 1 && tried < NIR_MAX_JUMPS; h = N(construct_end(s, h))->next) {
        handle arm = breaking_arm(s, h);
        if (!arm || is_phi(s, N(h + 2)->next))
            continue;
        trips found = count_trips(s, loop, arm, limit);
        tried++;
        if (found.is_known && (!exit || found.count < before->count)) {
            exit = arm;
            *before = found;
            limit = found.count;
        }
    }
    return exit;
}

int nir_loop_exit(nir_shader *s, uint32_t loop, uint32_t limit, uint32_t *count)
{
    ENTER(s);
    validate_if_dirty(s);
    REQUIRE(loop < s->nnodes && is_marker(s, loop, NIR_MARKER_LOOP), 0, "node %u is not a loop", loop);
    trips before = {0};
    handle exit = first_exit(s, loop, limit, &before);
    *count = before.count;
    return leave(s, exit ? if_of(s, exit) : 0);
}
