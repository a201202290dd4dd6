/* Copies of the IR for Python to read. api_read.h gives their formats. */
#include "ir.h"

#include <endian.h>

#include "api_read.h"

typedef struct {
    char *out;
    size_t size, room;
} writer;

static inline void put_all(writer *w, const u32 *words, size_t count)
{
    size_t at = w->size;
    w->size += 4 * count;
    if (w->size > w->room)
        return;
    char *out = w->out + at;
    for (size_t i = 0; i < count; i++)
        memcpy(out + 4 * i, &(u32){htole32(words[i])}, 4);
}

static inline void put(writer *w, u32 word) { put_all(w, &word, 1); }

static inline void put_node(const nir_shader *s, writer *w, const node *n)
{
    put_all(w, (u32[]){n->kind, n->op, n->flags, n->bits, n->comps, n->prev, n->next, n->func}, 8);
    put_all(w, n->loc ? &s->data[n->loc] : (u32[LOC_WORDS]){0}, LOC_WORDS);
    put_all(w, (u32[]){n->nsrc, n->ndata, !n->uses ? 0 : !s->srcs[n->uses].next ? 1 : 2}, 3);
    for (const source *src = &s->srcs[n->src], *end = src + n->nsrc; src < end; src++)
        put_all(w, (u32[]){src->def, src->aux, src->aux >> 32}, 3);
    put_all(w, &s->data[n->data], n->ndata);
}

int nir_read_page(nir_shader *s, uint32_t page, char *out, size_t room)
{
    enter(s, NULL);
    writer offsets = {out, 0, room}, records = {out, 4 * NIR_PAGE_NODES, room};
    for (u64 h = (u64)page * NIR_PAGE_NODES, end = h + NIR_PAGE_NODES; h < end; h++) {
        put(&offsets, records.size);
        put_node(s, &records, h < s->nnodes ? N(h) : &(node){0});
    }
    return leave(s, records.size);
}

int nir_read_nodes(nir_shader *s, uint32_t first, char *out, size_t room)
{
    ENTER(s);
    validate_if_dirty(s);
    size_t removed = first < s->nnodes ? 4 * (size_t)(s->nnodes - first) : 0;
    writer offsets = {out, 0, room}, records = {out, removed, room};
    put_node(s, &records, &(node){0});
    for (handle h = first; h < s->nnodes; h++) {
        bool is_gone = !N(h)->kind && !N(h)->next; /* the heads of the rings have no kind either */
        put(&offsets, is_gone ? removed : records.size);
        if (!is_gone)
            put_node(s, &records, N(h));
    }
    return leave(s, records.size);
}

int nir_read_uses(nir_shader *s, uint32_t h, char *out, size_t room)
{
    enter(s, NULL);
    writer w = {out, 0, room};
    if (h < s->nnodes)
        FOR_USES(u, h) put_all(&w, (u32[]){s->srcs[u].user, u - N(s->srcs[u].user)->src}, 2);
    return leave(s, w.size);
}

int nir_read_cfg(nir_shader *s, uint32_t function, char *out, size_t room)
{
    ENTER(s);
    REQUIRE(is_kind(s, function, NIR_KIND_FUNCTION), 0, "node %u is not a function", function);
    writer w = {out, 0, room};
    cfg g = cfg_build(s, function);
    for (const block *b = g.blocks; b < g.blocks + g.count; b++)
        put_all(&w, (u32[]){b->start, b->succs[0], b->succs[1], b->idom}, 4);
    return leave(s, w.size);
}

int nir_read_info(nir_shader *s, uint32_t first, char *out, size_t room)
{
    enter(s, NULL);
    writer w = {out, 0, room};
    for (u32 i = first; i < NIR_INFO_COUNT; i++)
        put(&w, s->info[i]);
    return leave(s, w.size);
}

int nir_read_strings(nir_shader *s, uint32_t first, char *out, size_t room)
{
    enter(s, NULL);
    u32 size = first < s->nstrings ? s->nstrings - first : 0;
    if (size && size <= room)
        memcpy(out, STRING(first), size);
    return leave(s, size);
}
