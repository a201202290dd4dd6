/* Restores SSA form after control flow has gained or lost edges. */
#include "passes/passes.h"

static bool has_edge(const nir_shader *s, const cfg *g, handle phi, handle edge)
{
    if (!N(edge)->func)
        return false;
    const block *pred = &g->blocks[edge_block(s, edge)];
    return pred->edge == edge && pred->succs[0] == N(phi)->block;
}

/* Give a phi one source for each edge into its block. It is undefined along new ones. */
static void match_edges(nir_shader *s, handle phi, const cfg *g)
{
    const block *here = &g->blocks[N(phi)->block];
    for (u32 i = 0; i < here->npreds; i++)
        N(g->blocks[g->preds[here->preds + i]].edge)->tmp = 0;
    u32 kept = 0;
    for (u32 i = 0; i < N(phi)->nsrc; i++)
        if (has_edge(s, g, phi, SRC(phi, i)->aux) && N(DEF(phi, i))->func) {
            N(SRC(phi, i)->aux)->tmp = DEF(phi, i);
            kept++;
        }
    if (kept == here->npreds && kept == N(phi)->nsrc)
        return;
    resize_sources(s, phi, here->npreds);
    for (u32 i = 0, undef = 0; i < here->npreds; i++) {
        handle edge = SRC(phi, i)->aux = g->blocks[g->preds[here->preds + i]].edge;
        if (!N(edge)->tmp && !undef)
            undef = emit_undef(s, first_node(s, N(phi)->func), shape_of(s, phi));
        set_src(s, phi, i, N(edge)->tmp ? N(edge)->tmp : undef);
    }
}

/* Repair the sources of `h`. Returns the node to go on with: a copy just made, whose own sources need repair. */
static handle repair_sources(nir_shader *s, phi_builder *b, handle h, table *copies)
{
    bool is_phi = N(h)->kind == NIR_KIND_PHI;
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        handle def = DEF(h, i);
        if (!N(def)->bits)
            continue;
        u32 block = edge_block(s, is_phi ? SRC(h, i)->aux : h);
        if (b->g->blocks[block].idom == UNREACHABLE || dominates(b->g, N(def)->block, block))
            continue;
        if (is_phi || !is_address(s, def)) {
            ssa_write write = {N(def)->block, def};
            ssa_variable v = {def, shape_of(s, def), b->g->blocks[write.block].idom != UNREACHABLE, &write};
            set_src(s, h, i, read_variable(s, b, &v, block, v.count && write.block <= block));
            finish_phis(s, b);
            continue;
        }
        handle *copy = table_at(s, copies, (u64)def << 32 | block);
        bool is_new = !*copy;
        if (is_new)
            *copy = emit(s, h, copy_node(s, def));
        set_src(s, h, i, *copy);
        if (is_new)
            return *copy;
    }
    return N(h)->next;
}

void repair_ssa(nir_shader *s, handle function, const cfg *g)
{
    phi_builder b = {.function = function, .g = g};
    table copies = {0};
    for (handle h = first_node(s, function); h != END(function); h = repair_sources(s, &b, h, &copies))
        if (N(h)->kind == NIR_KIND_PHI)
            match_edges(s, h, g);
}
