/* Code that need not run: what nothing observes, and what has been computed before. */
#include "passes.h"

/* A store or copy to a local, which matters only if something reads that variable. */
static bool writes_local(const nir_shader *s, handle h)
{
    return (is_intrinsic(s, h, NIR_INTR_STORE_DEREF) || is_intrinsic(s, h, NIR_INTR_COPY_DEREF)) &&
           deref_mode(s, DEF(h, 0)) == NIR_MODE_FUNCTION_TEMP && !is_volatile(s, h) && deref_variable(s, DEF(h, 0));
}

/* Live nodes are `seen`. Those whose sources are yet to be marked form a stack, linked by `tmp`. */
static inline void mark(nir_shader *s, handle *stack, handle h)
{
    if (!N(h)->seen) {
        N(h)->seen = true;
        N(h)->tmp = *stack;
        *stack = h;
    }
}

static void mark_writes(nir_shader *s, handle *stack, handle h)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        if (is_first_source(s, u) && (is_part(N(user)) || is_op(s, user, NIR_KIND_DEREF, NIR_DEREF_VAR)))
            mark_writes(s, stack, user);
        else if (is_first_source(s, u) && writes_local(s, user))
            mark(s, stack, user);
    }
}

/* Marks from the effects and sweeps the rest, so cycles of phis go too. */
bool remove_dead_code(nir_shader *s, handle function, bool locals)
{
    handle stack = 0;
    FOR_LOCALS(h, function) N(h)->seen = !locals;
    FOR_BODY(h, function) {
        N(h)->seen = false;
        if (has_side_effect(s, h) && !(locals && writes_local(s, h)))
            mark(s, &stack, h);
    }
    while (stack) {
        handle h = stack;
        stack = N(h)->tmp;
        for (u32 i = 0; i < N(h)->nsrc; i++)
            mark(s, &stack, DEF(h, i));
        if (N(h)->kind == NIR_KIND_VARIABLE && N(h)->func)
            mark_writes(s, &stack, h);
    }
    bool progress = false;
    FOR_BETWEEN(h, END(function), END(function))
        if (!N(h)->seen && h != BEGIN(function)) {
            remove_node(s, h);
            progress = true;
        }
    return progress;
}

static bool is_read_only(const nir_shader *s, u32 mode)
{
    u32 stage = s->info[NIR_INFO_STAGE];
    if (mode == NIR_MODE_SYSTEM) /* demoting, and tracing a ray, change some of them */
        return stage != NIR_STAGE_FRAGMENT && (stage < NIR_STAGE_RAYGEN || stage == NIR_STAGE_KERNEL);
    return mode == NIR_MODE_SHADER_IN || mode == NIR_MODE_UNIFORM || mode == NIR_MODE_UBO ||
           mode == NIR_MODE_PUSH_CONST || mode == NIR_MODE_CONSTANT;
}

static bool can_merge(const nir_shader *s, handle h)
{
    if (N(h)->kind != NIR_KIND_INTRINSIC)
        return N(h)->bits;
    if (N(h)->op == NIR_INTR_LOAD_DEREF ? !is_read_only(s, deref_mode(s, DEF(h, 0)))
                                        : !(nir_intr_infos[N(h)->op].flags & NIR_CAN_REORDER))
        return false;
    return N(h)->bits && !is_volatile(s, h);
}

typedef struct { u64 def, aux; } operand;

/* A source without the unused part of its swizzle. */
static operand operand_at(const nir_shader *s, handle h, u32 i)
{
    return (operand){DEF(h, i), SRC(h, i)->aux << (N(h)->kind == NIR_KIND_ALU ? 64 - 4 * alu_src_comps(s, h, i) : 0)};
}

/* The same, with the two operands that commute in a fixed order. */
static operand sorted_operand(const nir_shader *s, handle h, u32 i)
{
    if (i > 1 || N(h)->kind != NIR_KIND_ALU || !nir_op_infos[N(h)->op].commutes)
        return operand_at(s, h, i);
    operand a = operand_at(s, h, 0), b = operand_at(s, h, 1);
    return (a.def != b.def ? a.def < b.def : a.aux < b.aux) == !i ? a : b;
}

static u64 identity(const node *n) { return n->kind | n->flags << 8 | n->bits << 16 | n->comps << 24 | (u64)n->op << 32; }

static u64 mix(u64 hash, u64 word)
{
    hash = (hash ^ word) * 0xff51afd7ed558ccdu;
    return hash ^ hash >> 32;
}

static u64 hash_node(const nir_shader *s, handle h)
{
    u64 hash = mix(0, identity(N(h)));
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        operand src = sorted_operand(s, h, i);
        hash = mix(mix(hash, src.def), src.aux);
    }
    for (u32 i = 0; i < N(h)->ndata; i++)
        hash = mix(hash, DATA(h)[i]);
    return hash | 1;
}

static bool are_equal(const nir_shader *s, handle a, handle b)
{
    if (identity(N(a)) != identity(N(b)) || N(a)->nsrc != N(b)->nsrc || N(a)->ndata != N(b)->ndata)
        return false;
    for (u32 i = 0; i < N(a)->nsrc; i++) {
        operand x = sorted_operand(s, a, i), y = sorted_operand(s, b, i);
        if (x.def != y.def || x.aux != y.aux)
            return false;
    }
    return !memcmp(DATA(a), DATA(b), N(a)->ndata * sizeof(u32));
}

/* Of equal instructions only the latest is remembered: in program order, it is nearly always the one that dominates. */
bool opt_cse(nir_shader *s, handle function)
{
    bool progress = false;
    cfg g = cfg_build(s, function);
    table latest = {0};
    FOR_BODY(h, function) {
        if (!can_merge(s, h) || g.blocks[N(h)->block].idom == UNREACHABLE)
            continue;
        handle *other = table_at(s, &latest, hash_node(s, h));
        if (*other && are_equal(s, *other, h) && dominates(&g, N(*other)->block, N(h)->block)) {
            replace_node(s, h, *other);
            progress = true;
        } else {
            *other = h;
        }
    }
    return progress;
}
