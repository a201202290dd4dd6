/* The control-flow graph of a function, and its dominator tree. */
#include "ir.h"

/* Number the blocks, check what may stand where, and link each marker to the next by `tmp`. */
static cfg number_blocks(nir_shader *s, handle function)
{
    node *nodes = s->nodes, *marker = &nodes[BEGIN(function)];
    u32 current = marker->block = 0, count = 1;
    for (handle h = marker->next;; h = nodes[h].next, count++) {
        node *n = &nodes[h];
        n->seen = false;
        n->block = current;
        if (n->kind < NIR_KIND_PHI)
            continue;
        if (n->kind == NIR_KIND_MARKER) {
            marker->tmp = h;
            marker = n;
            n->block = ++current;
            if (n->op == NIR_MARKER_END)
                return (cfg){.count = current + 1, .nodes = count};
        } else if (n->kind == NIR_KIND_JUMP) {
            const node *next = &nodes[n->next];
            REQUIRE(next->kind == NIR_KIND_MARKER && next->op != NIR_MARKER_IF && next->op != NIR_MARKER_LOOP, n->next,
                    "a jump must end its branch, loop or function");
        } else if (n->kind == NIR_KIND_PHI) {
            REQUIRE(nodes[n->prev].kind == NIR_KIND_PHI || nodes[n->prev].kind == NIR_KIND_MARKER, h,
                    "a phi must stand at the start of its block");
        }
    }
}

static void find_successors(nir_shader *s, handle function, cfg *g)
{
    u32 depth = 0, last = g->count - 1;
    handle *loops = g->preds; /* not in use yet */
    g->blocks[0].start = BEGIN(function);
    for (handle h = N(BEGIN(function))->tmp;; h = N(h)->tmp) {
        const node *n = N(h);
        block *ended = &g->blocks[n->block - 1];
        ended[1].start = ended->edge = h;
        ended->succs[0] = n->block;
        if (n->op == NIR_MARKER_IF)
            ended->succs[1] = N(h + 1)->block;
        else if (n->op == NIR_MARKER_ELSE)
            ended->succs[0] = N(h + 1)->block;
        else if (n->op == NIR_MARKER_END_LOOP)
            ended->succs[0] = N(h - 1)->block;

        if (N(n->prev)->kind == NIR_KIND_JUMP) {
            unsigned jump = N(ended->edge = n->prev)->op;
            ended->succs[0] = last;
            if (jump == NIR_JUMP_BREAK || jump == NIR_JUMP_CONTINUE) {
                REQUIRE(depth, n->prev, "a break or continue must be inside a loop");
                ended->succs[0] = N(loops[depth - 1] + (jump == NIR_JUMP_BREAK))->block;
            }
        }
        if (n->op == NIR_MARKER_LOOP)
            loops[depth++] = h;
        depth -= n->op == NIR_MARKER_END_LOOP;
        if (n->op == NIR_MARKER_END)
            break;
    }
}

static void find_predecessors(cfg *g)
{
    for (block *b = g->blocks; b < g->blocks + g->count; b++)
        for (int i = 0; i < 2 && b->succs[i]; i++)
            g->blocks[b->succs[i]].npreds++;
    for (u32 b = 0, used = 0; b < g->count; b++) {
        g->blocks[b].preds = used;
        used += g->blocks[b].npreds;
        g->blocks[b].npreds = 0;
    }
    for (u32 b = 0; b < g->count; b++)
        for (int i = 0; i < 2 && g->blocks[b].succs[i]; i++) {
            block *succ = &g->blocks[g->blocks[b].succs[i]];
            g->preds[succ->preds + succ->npreds++] = b;
        }
}

/* Cooper, Harvey and Kennedy's intersection. One pass does, as the graph is reducible; taking the last predecessor
 * first, and stopping at a block that an earlier walk has passed, keeps a long run of breaks linear. */
static void find_dominators(cfg *g)
{
    block *blocks = g->blocks;
    for (u32 b = 1; b < g->count; b++) {
        u32 idom = UNREACHABLE;
        for (u32 i = blocks[b].npreds; i--;) {
            u32 pred = g->preds[blocks[b].preds + i];
            if (pred >= b || blocks[pred].idom == UNREACHABLE)
                continue;
            if (idom == UNREACHABLE)
                idom = pred;
            while (pred != idom && blocks[pred].first != b) {
                u32 *lower = pred > idom ? &pred : &idom;
                blocks[*lower].first = b;
                *lower = blocks[*lower].idom;
            }
        }
        blocks[b].idom = idom;
    }
    /* First each run's size and its offset within its parent's, then its place. */
    for (u32 b = g->count; b--;)
        if (blocks[b].idom != UNREACHABLE) {
            blocks[b].size++;
            blocks[b].first = 0;
            if (b) {
                blocks[b].first = blocks[blocks[b].idom].size + 1;
                blocks[blocks[b].idom].size += blocks[b].size;
            }
        }
    for (u32 b = 1; b < g->count; b++)
        if (blocks[b].idom != UNREACHABLE)
            blocks[b].first += blocks[blocks[b].idom].first;
}

cfg cfg_build(nir_shader *s, handle function)
{
    cfg g = number_blocks(s, function);
    g.blocks = scratch_alloc(s, g.count, sizeof(block) + 2 * sizeof(u32));
    g.preds = (u32 *)(g.blocks + g.count);
    find_successors(s, function, &g);
    find_predecessors(&g);
    find_dominators(&g);
    return g;
}
