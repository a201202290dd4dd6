/* What instructions depend on, through values and through control flow.
 *
 * A node needs its sources and the if or loop that it is in, which is its `tmp`. A phi needs the construct whose paths
 * it merges, and a loop needs its breaks and continues. A node's `seen` says that it is needed. */
#include "passes.h"

void file_under(nir_shader *s, needs *n, u32 key, handle h)
{
    u32 *first = table_at(s, &n->lists, key);
    *first = PUSH(n->links, h, *first) + 1;
}

void need_list(nir_shader *s, needs *n, u32 key)
{
    for (u32 *first = table_at(s, &n->lists, key); *first; *first = n->links.at[*first - 1].next)
        need(s, n, n->links.at[*first - 1].node);
}

bool has_break(nir_shader *s, needs *n, handle loop)
{
    for (u32 link = *table_at(s, &n->lists, loop); link; link = n->links.at[link - 1].next)
        if (N(n->links.at[link - 1].node)->op == NIR_JUMP_BREAK)
            return true;
    return false;
}

void note_control(nir_shader *s, needs *n, handle h)
{
    unsigned op = N(h)->op;
    if (N(h)->kind == NIR_KIND_JUMP) {
        if (op == NIR_JUMP_BREAK || op == NIR_JUMP_CONTINUE)
            file_under(s, n, n->loop, h);
        else
            need(s, n, h); /* A return or a halt decides whether all that follows runs. */
        return;
    }
    n->merged = n->construct = op == NIR_MARKER_IF || op == NIR_MARKER_LOOP ? h : n->construct;
    if (op == NIR_MARKER_END_IF || op == NIR_MARKER_END_LOOP)
        n->construct = N(n->construct)->tmp;
    if (op == NIR_MARKER_LOOP) {
        PUSH(n->outer_loops, n->loop);
        n->loop = h;
    } else if (op == NIR_MARKER_END_LOOP) {
        n->loop = n->outer_loops.at[--n->outer_loops.count];
    }
}

handle next_needed(nir_shader *s, needs *n)
{
    if (!n->pending.count)
        return 0;
    handle h = n->pending.at[--n->pending.count];
    if (N(h)->tmp)
        need(s, n, N(h)->tmp);
    if (is_marker(s, h, NIR_MARKER_LOOP))
        need_list(s, n, h);
    for (u32 i = 0; i < N(h)->nsrc; i++)
        if (N(DEF(h, i))->bits)
            need(s, n, DEF(h, i));
    return h;
}
