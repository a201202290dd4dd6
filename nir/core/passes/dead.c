/* Code that need not run: what nothing observes, and what has been computed before. */
#include "passes.h"

/* A live node's `mark` is 1 or 2, in turn from one run to the next, so nothing needs clearing. */
enum { DOUBTFUL = 3 };

/* Walks backwards, so a node's users come first, except a loop's phis. What only they might need waits to the end. */
bool opt_dce(nir_shader *s, handle function)
{
    node *nodes = s->nodes;
    const uint8_t live = nodes[BEGIN(function)].mark = nodes[BEGIN(function)].mark == 1 ? 2 : 1;
    handle doubtful = 0; /* linked by `tmp` */
    LIST(handle) revived = {0};
    bool progress = false;
    for (handle h = nodes[END(function)].prev, before; h != BEGIN(function); h = before) {
        node *n = &nodes[h];
        before = n->prev;
        if (n->mark == live || has_side_effect(s, h)) {
            n->mark = live;
            for (const source *src = SRC(h, 0), *end = src + n->nsrc; src < end; src++) {
                if (nodes[src->def].mark == DOUBTFUL)
                    PUSH(revived, src->def);
                nodes[src->def].mark = live;
            }
        } else if (n->uses) {
            n->mark = DOUBTFUL;
            n->tmp = doubtful;
            doubtful = h;
        } else {
            remove_node(s, h);
            progress = true;
        }
    }
    while (revived.count)
        for (u32 h = revived.at[--revived.count], i = 0; i < nodes[h].nsrc; i++)
            if (nodes[DEF(h, i)].mark == DOUBTFUL) {
                nodes[DEF(h, i)].mark = live;
                PUSH(revived, DEF(h, i));
            }
    for (; doubtful; doubtful = nodes[doubtful].tmp)
        if (nodes[doubtful].mark == DOUBTFUL) {
            remove_node(s, doubtful);
            progress = true;
        }
    return progress;
}

/* Whether all that is done with a variable, or with a deref of it, is to store or copy to it. */
static bool is_only_written(const nir_shader *s, handle h)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        bool is_write = is_intrinsic(s, user, NIR_INTR_STORE_DEREF) || is_intrinsic(s, user, NIR_INTR_COPY_DEREF);
        if (is_write ? !is_first_source(s, u) || is_volatile(s, user) : !is_path(s, u) || !is_only_written(s, user))
            return false;
    }
    return true;
}

static void remove_with_users(nir_shader *s, handle h)
{
    while (N(h)->uses)
        remove_with_users(s, s->srcs[N(h)->uses].user);
    remove_node(s, h);
}

bool remove_dead_variables(nir_shader *s, handle function)
{
    bool progress = false, again = true;
    for (int round = 0; again; round++) {
        progress |= opt_dce(s, function);
        again = false;
        FOR_LOCALS(variable, function)
            if (!N(variable)->uses || (round < NIR_MAX_PROMOTION_ROUNDS && is_only_written(s, variable))) {
                again |= N(variable)->uses != 0;
                remove_with_users(s, variable);
                progress = true;
            }
    }
    return progress;
}

/* A ray call may go on with the invocation in another lane, of another subgroup, on another core. */
static bool may_repack(const nir_shader *s)
{
    return s->info[NIR_INFO_STAGE] >= NIR_STAGE_RAYGEN && s->info[NIR_INFO_STAGE] <= NIR_STAGE_CALLABLE;
}

bool reads_fixed_value(const nir_shader *s, handle deref)
{
    u32 mode = deref_mode(s, deref);
    if (mode != NIR_MODE_SYSTEM)
        return is_read_only(mode);
    u32 slot = field(s, variable_of(s, deref), NIR_VAR_FIELD_SLOT);
    bool is_place = (slot >= NIR_SLOT_SYSTEM_VALUE_SUBGROUP_SIZE && slot <= NIR_SLOT_SYSTEM_VALUE_SUBGROUP_ID) ||
                    (slot >= NIR_SLOT_SYSTEM_VALUE_WARPS_PER_SM_NV && slot <= NIR_SLOT_SYSTEM_VALUE_WARP_MAX_ID_ARM);
    if (!slot || is_place || slot == NIR_SLOT_SYSTEM_VALUE_RAY_T_MAX) /* Reporting a hit shortens the ray. */
        return !may_repack(s) && (slot || s->info[NIR_INFO_STAGE] != NIR_STAGE_FRAGMENT);
    return slot != NIR_SLOT_SYSTEM_VALUE_HELPER_INVOCATION; /* Demoting changes it. */
}

bool needs_quad(const nir_shader *s, handle h)
{
    const node *n = N(h);
    if (n->kind == NIR_KIND_INTRINSIC)
        return nir_intr_infos[n->op].flags & NIR_NEEDS_QUAD;
    if (n->kind != NIR_KIND_TEX)
        return false;
    /* AMD's extension lets a gather choose its level too, and only a `lod` source rules that out. */
    return n->op == NIR_TEX_OP_TEX || n->op == NIR_TEX_OP_TXB || n->op == NIR_TEX_OP_LOD ||
           (n->op == NIR_TEX_OP_TG4 && !tex_src(s, h, NIR_TEX_SRC_LOD));
}

static bool can_merge(const nir_shader *s, handle h)
{
    if (N(h)->kind != NIR_KIND_INTRINSIC || !N(h)->bits)
        return N(h)->bits;
    if (N(h)->op == NIR_INTR_LOAD_DEREF)
        return reads_fixed_value(s, DEF(h, 0)) && !is_volatile(s, h);
    unsigned allowing = NIR_CAN_REORDER | NIR_NEEDS_QUAD | (may_repack(s) ? 0 : NIR_PER_LANE);
    return (nir_intr_infos[N(h)->op].flags & allowing) && !is_volatile(s, h);
}

/* Whether `earlier` has the result that its equal `h` would give. A node's `tmp` is the innermost loop around it. */
static bool can_stand_for(const nir_shader *s, const cfg *g, handle earlier, handle h)
{
    handle loop = N(earlier)->tmp;
    bool has_left_loop = loop && N(loop + 1)->block <= N(h)->block;
    return dominates(g, N(earlier)->block, N(h)->block) && !(has_left_loop && needs_quad(s, h));
}

typedef struct { u64 def, aux; } operand;

/* A source without the unused part of its swizzle. */
HOT operand operand_at(const nir_shader *s, handle h, u32 i)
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

static u64 identity(const node *n)
{
    return n->kind | n->flags << 8 | n->bits << 16 | n->comps << 24 | (u64)n->op << 32;
}

static u64 mix(u64 hash, u64 word) { return (hash ^ (hash >> 32) ^ word) * 0xff51afd7ed558ccdu; }

/* The first two sources are added, so that their order does not count where they commute. */
static u64 hash_node(const nir_shader *s, handle h)
{
    u64 hash = identity(N(h));
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        operand src = operand_at(s, h, i);
        hash = (i < 2 ? hash : mix(hash, 0)) + mix(mix(0, src.aux), src.def); /* A phi's two are close. */
    }
    for (u32 i = 0; i < N(h)->ndata; i++)
        hash = mix(hash, DATA(h)[i]);
    return mix(hash, 0);
}

bool are_equal(const nir_shader *s, handle a, handle b)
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
    u32 room = 1u << (32 - __builtin_clz(g.nodes + g.nodes / 2));
    u32 *latest = SCRATCH(u32, room); /* Each entry is a handle with some bits of its hash above it. */
    handle loop = 0;
    FOR_BODY(h, function) {
        N(h)->tmp = loop;
        if (N(h)->kind == NIR_KIND_MARKER)
            loop = N(h)->op == NIR_MARKER_LOOP ? h : N(h)->op == NIR_MARKER_END_LOOP ? N(h - 1)->tmp : loop;
        if (!can_merge(s, h) || g.blocks[N(h)->block].idom == UNREACHABLE)
            continue;
        u64 hash = hash_node(s, h);
        u32 i = (hash >> 32) & (room - 1), check = (hash >> 32) & ~(MAX_NODES - 1);
        while (latest[i] && ((latest[i] ^ check) >= MAX_NODES || !are_equal(s, latest[i] ^ check, h)))
            i = (i + 1) & (room - 1);
        handle other = latest[i] ^ check;
        if (latest[i] && can_stand_for(s, &g, other, h)) {
            replace_node(s, h, other);
            progress = true;
        } else {
            latest[i] = check | h;
        }
    }
    return progress;
}
