/* The edits of control flow that passes in Python ask for. See nir_collapse. */
#include "passes.h"

static handle construct_end(const nir_shader *s, handle h)
{
    return h + (is_marker(s, h, NIR_MARKER_IF) ? 2 : is_marker(s, h, NIR_MARKER_LOOP));
}

/* Remove the nodes from `first` up to `until`. Whatever else uses their values is unreachable, and goes later. */
static void remove_range(nir_shader *s, handle first, handle until)
{
    FOR_BETWEEN(h, N(first)->prev, until) remove_node(s, h);
}

static void remove_rest_of_list(nir_shader *s, handle first)
{
    handle end = first;
    while (N(end)->kind != NIR_KIND_MARKER || construct_end(s, end) != end)
        end = N(construct_end(s, end))->next;
    remove_range(s, first, end);
}

/* Replace the phis after `marker` by what they get along `edge`. */
static void resolve_phis(nir_shader *s, handle marker, handle edge)
{
    for (handle phi; N(phi = N(marker)->next)->kind == NIR_KIND_PHI;) {
        u32 i = 0;
        while (i + 1 < N(phi)->nsrc && SRC(phi, i)->aux != edge)
            i++;
        replace_node(s, phi, DEF(phi, i));
    }
}

/* Replace the construct from `first` to `last` by its list between `open` and `close`, which `edge` leaves. */
static void keep_list(nir_shader *s, handle first, handle last, handle open, handle close, handle edge)
{
    handle end = N(close)->prev;
    if (N(end)->kind == NIR_KIND_JUMP && end != edge)
        remove_rest_of_list(s, N(last)->next);
    resolve_phis(s, last, edge);
    if (end == edge)
        remove_node(s, end);
    remove_range(s, first, N(open)->next);
    remove_range(s, close, N(last)->next);
}

static void check_loop(nir_shader *s, const cfg *g, handle h)
{
    if (N(h)->op == NIR_MARKER_END_LOOP) {
        REQUIRE(is_op(s, N(h)->prev, NIR_KIND_JUMP, NIR_JUMP_BREAK) && g->blocks[N(h)->block].npreds == 1 &&
                    g->blocks[N(h - 1)->block].npreds == 1,
                h - 1, "the loop has a break or continue other than a last break");
    } else if (N(h)->op == NIR_MARKER_LOOP) {
        REQUIRE(N(N(h + 1)->next)->kind != NIR_KIND_PHI, h, "phis follow the loop");
        REQUIRE(g->blocks[N(h + 1)->block].idom != UNREACHABLE || g->blocks[N(h)->block].idom == UNREACHABLE, h,
                "the loop never ends");
        FOR_BETWEEN(inner, h, h + 1)
            FOR_USES(u, inner) {
                u32 block = N(s->srcs[u].user)->block;
                REQUIRE(block >= N(h)->block && block < N(h + 1)->block, inner,
                        "a value of the loop is used outside it");
            }
    }
}

static void collapse_one(nir_shader *s, handle h)
{
    switch (N(h)->op) {
    case NIR_MARKER_IF: keep_list(s, h, h + 2, h, h + 1, h + 1); break;
    case NIR_MARKER_ELSE: keep_list(s, h - 1, h + 1, h, h + 1, h + 1); break;
    case NIR_MARKER_LOOP: remove_range(s, h, N(h + 1)->next); break;
    default:
        resolve_phis(s, h - 1, h - 1);
        keep_list(s, h - 1, h, h - 1, h, is_op(s, N(h)->prev, NIR_KIND_JUMP, NIR_JUMP_BREAK) ? N(h)->prev : 0);
    }
}

static bool remove_unreachable(nir_shader *s, handle function)
{
    bool progress = false;
    cfg g = cfg_build(s, function);
    for (u32 b = 1; b + 1 < g.count; b++) {
        handle start = g.blocks[b].start;
        if (g.blocks[b].idom == UNREACHABLE && N(start)->kind) {
            handle first = N(start)->next;
            remove_rest_of_list(s, first);
            progress |= first != N(start)->next;
        }
    }
    return progress;
}

bool collapse(nir_shader *s, const handle *markers, size_t count)
{
    u32 functions = 0;
    FOR_FUNCTIONS(function) N(function)->tmp = functions++;
    cfg *graphs = SCRATCH(cfg, functions);
    for (size_t i = 0; i < count; i++) {
        handle h = markers[i];
        REQUIRE(is_kind(s, h, NIR_KIND_MARKER) && N(h)->op >= NIR_MARKER_IF && N(h)->op != NIR_MARKER_END_IF, 0,
                "node %u is no if, else, loop or end of a loop", h);
        cfg *g = &graphs[N(N(h)->func)->tmp];
        if (!g->count)
            *g = cfg_build(s, N(h)->func);
        check_loop(s, g, h);
    }
    for (size_t i = 0; i < count; i++)
        if (N(markers[i])->kind)
            collapse_one(s, markers[i]);
    bool progress = count;
    FOR_FUNCTIONS(function)
        if (remove_unreachable(s, function) || graphs[N(function)->tmp].count) {
            cfg g = cfg_build(s, function);
            repair_ssa(s, function, &g);
            progress = true;
        }
    return progress;
}
