/* SSA construction on demand, after Braun et al., "Simple and Efficient Construction of SSA Form".
 *
 * Their search visits every block between a read and a write. Blocks here are numbered in program order, so it can
 * leap: from a read straight to the first dominator that follows the last write before it, or to the header of the
 * innermost loop that also holds the next write. Each leap climbs a tree with skip links, in logarithmic time. */
#include "passes.h"

#define MANY UINT32_MAX

/* Myers' skew-binary links, which take one step a node to set up. */
static void hang(rung *tree, u32 child, u32 parent)
{
    const rung *up = &tree[parent], *skip = &tree[up->skip];
    bool twins = up->depth - skip->depth == skip->depth - tree[skip->skip].depth;
    tree[child] = (rung){.up = parent, .skip = twins ? skip->skip : parent, .depth = up->depth + 1};
}

/* The highest of `from` and its ancestors that comes after block `limit`. */
static u32 climb(const rung *tree, u32 from, u32 limit)
{
    while (tree[from].up > limit)
        from = tree[from].skip > limit ? tree[from].skip : tree[from].up;
    return from;
}

/* Whether a block heads a loop that can run twice. */
static bool repeats(const nir_shader *s, const phi_builder *b, u32 block)
{
    return b->only_pred[block] == MANY && N(b->g->blocks[block].start)->op == NIR_MARKER_LOOP;
}

static void plant_trees(nir_shader *s, phi_builder *b)
{
    const cfg *g = b->g;
    b->dominators = scratch_alloc(s, g->count, 2 * sizeof(rung) + 2 * sizeof(u32));
    b->loops = b->dominators + g->count;
    b->only_pred = (u32 *)(b->loops + g->count);
    b->trail = b->only_pred + g->count;
    for (u32 i = 1, loop = 0; i < g->count; i++) {
        const block *here = &g->blocks[i];
        if (loop && here->start == g->blocks[loop].start + 1)
            loop = b->loops[loop].up;
        if (here->idom == UNREACHABLE)
            continue;
        u32 reachable = 0;
        for (u32 p = 0; p < here->npreds; p++)
            reachable += g->blocks[g->preds[here->preds + p]].idom != UNREACHABLE;
        b->only_pred[i] = reachable == 1 ? here->idom : MANY;
        hang(b->dominators, i, here->idom);
        hang(b->loops, i, loop);
        loop = repeats(s, b, i) ? i : loop;
    }
}

static u32 writes_through(const ssa_variable *v, u32 block)
{
    u32 low = 0, high = v->count;
    while (low < high) {
        u32 middle = (low + high) / 2;
        if (v->writes[middle].block <= block)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The dominator of `block` at whose start the variable gets its value; 0 where the last write gives it. */
static u32 find_origin(nir_shader *s, phi_builder *b, const ssa_variable *v, u32 block, u32 done)
{
    u32 last = done ? v->writes[done - 1].block : 0;
    if (last == block || (done == v->count && dominates(b->g, last, block)))
        return 0;
    if (!b->loops)
        plant_trees(s, b);
    if (done < v->count) {
        u32 loop = v->writes[done].block;
        if (loop > block || !repeats(s, b, loop))
            loop = b->loops[climb(b->loops, loop, block)].up;
        if (loop > last)
            return loop;
    }
    return dominates(b->g, last, block) ? 0 : climb(b->dominators, block, last);
}

static handle *known_at(nir_shader *s, phi_builder *b, u32 id, u32 block)
{
    return table_at(s, &b->known, (u64)id << 32 | block);
}

static handle shared_undef(nir_shader *s, phi_builder *b, u32 shape)
{
    handle *known = known_at(s, b, 0, shape);
    return *known ? *known : (*known = emit_undef(s, first_node(s, b->function), shape));
}

handle read_variable(nir_shader *s, phi_builder *b, const ssa_variable *v, u32 block, u32 done)
{
    if (b->g->blocks[block].idom == UNREACHABLE)
        return shared_undef(s, b, v->shape);
    handle value;
    u32 steps = 0;
    for (;;) {
        u32 origin = find_origin(s, b, v, block, done);
        if (!origin) {
            value = done ? v->writes[done - 1].value : shared_undef(s, b, v->shape);
            break;
        }
        handle *known = known_at(s, b, v->id, origin);
        if ((value = *known))
            break;
        if (b->only_pred[origin] == MANY) {
            value = *known = new_node(s, NIR_KIND_PHI, 0, v->shape, b->g->blocks[origin].npreds, 0);
            insert_after(s, b->g->blocks[origin].start, value);
            PUSH(b->phis, value, *v);
            break;
        }
        b->trail[steps++] = origin;
        block = b->only_pred[origin];
        done = writes_through(v, block);
    }
    while (steps)
        *known_at(s, b, v->id, b->trail[--steps]) = value;
    return value;
}

void finish_phis(nir_shader *s, phi_builder *b)
{
    while (b->phis.count) {
        handle phi = b->phis.at[--b->phis.count].phi;
        ssa_variable v = b->phis.at[b->phis.count].variable;
        const block *here = &b->g->blocks[N(phi)->block];
        for (u32 i = 0; i < here->npreds; i++) {
            u32 pred = b->g->preds[here->preds + i];
            handle value = read_variable(s, b, &v, pred, writes_through(&v, pred));
            set_src(s, phi, i, value);
            SRC(phi, i)->aux = b->g->blocks[pred].edge;
        }
    }
}

bool can_afford_read(nir_shader *s, phi_builder *b, const ssa_variable *v, u32 block, u32 done, size_t *allowance)
{
    for (b->to_visit.count = 0;; done = writes_through(v, block = b->to_visit.at[--b->to_visit.count])) {
        u32 origin = b->g->blocks[block].idom == UNREACHABLE ? 0 : find_origin(s, b, v, block, done);
        if (origin && !(*known_at(s, b, v->id, origin))++) {
            u32 first = b->g->blocks[origin].preds, count = b->g->blocks[origin].npreds;
            if (b->only_pred[origin] != MANY) {
                PUSH(b->to_visit, b->only_pred[origin]);
            } else if (count > *allowance) {
                return false;
            } else {
                for (*allowance -= count; count--;)
                    PUSH(b->to_visit, b->g->preds[first + count]);
            }
        }
        if (!b->to_visit.count)
            return true;
    }
}
