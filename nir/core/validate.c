/* The rules that only a whole function or shader can break. */
#include "ir.h"

static void check_phi_edges(nir_shader *s, handle h, const cfg *g)
{
    const block *here = &g->blocks[N(h)->block];
    REQUIRE(N(h)->nsrc == here->npreds, h, "the phi has %u sources, and its block %u predecessors", N(h)->nsrc,
            here->npreds);
    REQUIRE(N(here->start)->op >= NIR_MARKER_END_IF, h, "a phi can only follow an if or a loop, or start a loop");
    for (u32 i = 0; i < here->npreds; i++) {
        u64 edge = SRC(h, i)->aux;
        REQUIRE(edge < s->nnodes && N(edge)->func == N(h)->func &&
                    (N(edge)->kind == NIR_KIND_JUMP || (N(edge)->kind == NIR_KIND_MARKER && N(edge)->block)),
                h, "source %u of the phi comes from no block of its function", i);
    }
    /* With as many sources as edges, each edge has one source if none is foreign or repeated. */
    for (u32 i = 0; i < here->npreds; i++) {
        block *pred = &g->blocks[edge_block(s, SRC(h, i)->aux)];
        REQUIRE(pred->edge == SRC(h, i)->aux && pred->succs[0] == N(h)->block, h,
                "source %u of the phi comes from a block that is no predecessor, or from one twice", i);
        pred->succs[0] = 0;
    }
    for (u32 i = 0; i < here->npreds; i++)
        g->blocks[g->preds[here->preds + i]].succs[0] = N(h)->block;
}

/* Give source `u` a constant or undef at the start of its function: `def` itself if no function has it yet. */
static void place_constant(nir_shader *s, handle function, u32 u, handle *last)
{
    handle def = s->srcs[u].def, placed = def;
    if (N(def)->func) {
        if (N(def)->tmp < s->nnodes && N(N(def)->tmp)->func == function) {
            set_use(s, u, N(def)->tmp);
            return;
        }
        set_use(s, u, placed = copy_node(s, def));
    }
    place_at_start(s, def, placed, last);
}

typedef struct {
    const cfg *g;
    bool place;
    handle last_placed, stray;
} walk;

/* Source `u` of `h` is used in block `used`. */
HOT void check_source(nir_shader *s, walk *w, handle h, u32 u, u32 used)
{
    const node *def = N(s->srcs[u].def);
    if (def->func != N(h)->func) {
        if (w->place && is_constant(def) && (def->flags & NIR_POOLED))
            place_constant(s, N(h)->func, u, &w->last_placed);
        else
            REQUIRE(!def->func && (def->kind == NIR_KIND_VARIABLE || def->kind == NIR_KIND_FUNCTION), h, "%s",
                    def->func ? "a source belongs to another function" : "a source is unset or was removed");
    } else if (def->bits) {
        /* Passes rely on this order in unreachable code as well. */
        REQUIRE(N(h)->kind == NIR_KIND_PHI ? def->block <= used : def->seen, h,
                "a value is used before its definition");
        if (w->g->blocks[used].idom != UNREACHABLE && !dominates(w->g, def->block, used) && !w->stray)
            w->stray = h;
    }
}

RARE void check_from(nir_shader *s, walk *w, handle h, u32 first)
{
    bool is_phi = N(h)->kind == NIR_KIND_PHI;
    if (is_phi)
        check_phi_edges(s, h, w->g);
    for (u32 u = first, end = N(h)->src + N(h)->nsrc; u < end; u++) /* an if reads in the block before it */
        check_source(s, w, h, u, edge_block(s, is_phi ? s->srcs[u].aux : h));
}

/* The common cases of check_source, which move no memory. */
HOT bool is_plain_source(nir_shader *s, walk *w, const node *user, handle source)
{
    const node *def = N(source);
    u32 used = user->block - (user->kind == NIR_KIND_MARKER);
    if (def->func == user->func)
        return !def->bits || (def->seen && (def->block == used || !def->block));
    if (!w->place || !is_unplaced(def))
        return !def->func && def->kind == NIR_KIND_VARIABLE;
    place_at_start(s, source, source, &w->last_placed);
    return true;
}

/* Check that each source is defined in time. Where a definition does not dominate a use, return the user. */
static handle check_sources(nir_shader *s, handle function, const cfg *g, bool place)
{
    walk w = {g, place, BEGIN(function), 0};
    node *nodes = s->nodes;
    const source *srcs = s->srcs;
    for (node *n; place && is_constant(n = &nodes[nodes[w.last_placed].next]) && (n->flags & NIR_POOLED);)
        w.last_placed = n - nodes; /* by the builder */
    for (handle h = N(BEGIN(function))->next; h != END(function);) {
        node *n = &nodes[h];
        u32 u = n->src, end = u + n->nsrc;
        while (u < end && n->kind != NIR_KIND_PHI && is_plain_source(s, &w, n, srcs[u].def))
            u++;
        if (u < end || n->kind == NIR_KIND_PHI) {
            check_from(s, &w, h, u);
            nodes = s->nodes, srcs = s->srcs, n = &nodes[h];
        }
        n->seen = true;
        h = n->next;
    }
    return w.stray;
}

#define STRAY_USE "a value is used where its definition does not dominate"

static void check_function_flags(nir_shader *s)
{
    u32 entry_points = 0;
    FOR_FUNCTIONS(function) {
        entry_points += N(function)->flags & NIR_FUNCTION_FLAG_ENTRYPOINT;
        REQUIRE(entry_points <= 1, function, "a shader has one entry point at most");
        REQUIRE(!(N(function)->flags & NIR_FUNCTION_FLAG_EXTERNAL) || N(BEGIN(function))->next == END(function),
                function, "an external function cannot have a body");
    }
}

static void finish_function(nir_shader *s, handle function)
{
    scratch_mark mark = mark_scratch(s);
    cfg g = cfg_build(s, function);
    handle stray = check_sources(s, function, &g, true);
    REQUIRE(!stray || N(function)->flags & NIR_FUNCTION_FLAG_REPAIR, stray, STRAY_USE);
    if (stray)
        repair_ssa(s, function, &g);
    release_scratch(s, mark);
}

static void forget_straight(nir_shader *s)
{
    s->straight = 0;
    FOR_FUNCTIONS(function) N(function)->seen = false;
}

void finish_shader(nir_shader *s)
{
    check_function_flags(s);
    FOR_FUNCTIONS(function) {
        if (!N(function)->seen || s->edited)
            finish_function(s, function);
        N(function)->flags &= ~NIR_FUNCTION_FLAG_REPAIR;
    }
    forget_straight(s);
    FOR_FUNCTIONS(function)
        for (handle h = N(BEGIN(function))->next; is_constant(N(h)); h = N(h)->next)
            N(h)->flags = 0;
}

static void check_links(nir_shader *s, handle h, handle function)
{
    const node *n = N(h);
    REQUIRE(n->kind && n->func == function && N(n->next)->prev == h, h, "a list of nodes is broken");
    u32 before = 0;
    FOR_USES(u, h) {
        const source *use = &s->srcs[u];
        const node *user = N(use->user);
        REQUIRE(use->def == h && (!before ? !use->prev : use->prev == before) && u - user->src < user->nsrc &&
                    user->kind && user->next,
                h, "a use list is broken");
        before = u;
    }
    for (u32 u = n->src; u < n->src + n->nsrc; u++) {
        const source *use = &s->srcs[u];
        REQUIRE(use->user == h && (!use->def || (use->prev ? s->srcs[use->prev].next : N(use->def)->uses) == u), h,
                "a source is missing from its use list");
    }
}

static void validate_function(nir_shader *s, handle function)
{
    scratch_mark mark = mark_scratch(s);
    cfg g = cfg_build(s, function);
    handle stray = check_sources(s, function, &g, false);
    REQUIRE(!stray, stray, STRAY_USE);
    FOR_LOCALS(h, function) {
        check_links(s, h, function);
        check_node(s, h);
        REQUIRE(field(s, h, NIR_VAR_FIELD_MODE) == NIR_MODE_FUNCTION_TEMP, h, "a local must be function_temp");
    }
    FOR_BODY(h, function) {
        check_links(s, h, function);
        check_node(s, h);
        if (is_constant(N(h)))
            N(h)->flags = 0; /* still marked as pooled, if finish_shader stopped half-way */
    }
    release_scratch(s, mark);
}

static void validate_shader(nir_shader *s)
{
    forget_straight(s); /* a pass may follow */
    FOR_GLOBALS(h) {
        check_links(s, h, 0);
        check_node(s, h);
        REQUIRE(field(s, h, NIR_VAR_FIELD_MODE) != NIR_MODE_FUNCTION_TEMP, h, "a global cannot be function_temp");
    }
    check_function_flags(s);
    FOR_FUNCTIONS(function) {
        check_links(s, function, 0);
        check_node(s, function);
        validate_function(s, function);
    }
    s->dirty = s->edited = false;
}

void validate_if_dirty(nir_shader *s)
{
    if (s->dirty)
        validate_shader(s);
}

int nir_validate(nir_shader *s)
{
    ENTER(s);
    validate_shader(s);
    return leave(s, 0);
}
