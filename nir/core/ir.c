/* A shader's memory, and the edits that everything else is made of. */
#include "ir.h"

#include <sched.h>
#include <stdarg.h>
#include <stdio.h>

#ifdef __SANITIZE_ADDRESS__
enum { ERROR_SIZE = 256, FIRST_POOLS = 0 }; /* so that each pool has its own bounds */
#else
enum { ERROR_SIZE = 256, FIRST_POOLS = 16 << 10 };
#endif

struct scratch {
    scratch *older;
    max_align_t memory[];
};

void enter(nir_shader *s, jmp_buf *failure)
{
    while (atomic_flag_test_and_set_explicit(&s->busy, memory_order_acquire))
        sched_yield();
    s->failure = failure;
}

/* Drop the node that a failed command left half made, and use up the handles of the commands after it. */
static void abandon_commands(nir_shader *s)
{
    if (s->unchecked && s->unchecked < s->nnodes) {
        remove_node(s, s->unchecked);
        N(s->unchecked)->kind = NIR_KIND_REMOVED;
    }
    while (s->nnodes < s->promised)
        *N(s->nnodes++) = (node){0};
    s->unchecked = 0;
}

int leave(nir_shader *s, int result)
{
    if (result < 0)
        abandon_commands(s);
    release_scratch(s, (scratch_mark){0});
    s->stack_end = NULL;
    atomic_flag_clear_explicit(&s->busy, memory_order_release);
    return result;
}

void stop(nir_shader *s, nir_status status, handle h, const char *format, ...)
{
    if (s->error || (s->error = calloc(ERROR_SIZE, 1))) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(s->error, ERROR_SIZE - 1, format, arguments);
        va_end(arguments);
    }
    s->error_node = h ? h : s->unchecked;
    s->dirty = s->edited = true; /* a pass may have stopped half-way */
    longjmp(*s->failure, -status);
}

const char *nir_error(nir_shader *s) { return s->error ? s->error : ""; }

uint32_t nir_error_node(nir_shader *s) { return s->error_node; }

int nir_next_handle(nir_shader *s) { return s->nnodes; }

void *scratch_alloc(nir_shader *s, size_t count, size_t size)
{
    size_t rounded = (count * size + 15) & ~(size_t)15;
    if (rounded < (size_t)(s->stack_end - s->stack))
        return memset((s->stack += rounded) - rounded, 0, rounded);
    scratch *chunk = malloc(sizeof(scratch) + count * size);
    if (!chunk)
        stop(s, NIR_NO_MEMORY, 0, "out of memory");
    chunk->older = s->scratch;
    s->scratch = chunk;
    return memset(chunk->memory, 0, count * size);
}

void release_scratch(nir_shader *s, scratch_mark mark)
{
    s->stack = mark.stack;
    while (s->scratch != mark.heap) {
        scratch *chunk = s->scratch;
        s->scratch = chunk->older;
        free(chunk);
    }
}

/* Until its first growth, a pool lies in the shader's own allocation. */
typedef struct {
    nir_shader shader;
    node nodes[FIRST_HANDLE];
    source src;
    u32 word;
    char strings[300];
} seeded;

static bool is_seed(const nir_shader *s, const void *pool)
{
    return (uintptr_t)pool - (uintptr_t)s < sizeof(seeded) ||
           (uintptr_t)pool - (uintptr_t)s->first_pools < s->first_size;
}

RARE void *enlarge(nir_shader *s, void *pool, u32 *room, size_t needed, size_t size, size_t limit, const char *what)
{
    if (needed > limit)
        stop(s, NIR_LIMIT, 0, "the shader would hold more than %zu %s", limit, what);
    size_t roomy = (size_t)*room + *room / 2 + 16;
    size_t count = needed > roomy ? needed : roomy < limit ? roomy : limit;
    bool seed = is_seed(s, pool);
    void *larger = seed ? malloc(count * size) : realloc(pool, count * size);
    if (!larger)
        stop(s, NIR_NO_MEMORY, 0, "out of memory");
    if (seed)
        memcpy(larger, pool, *room * size);
    *room = count;
    return larger;
}

HOT void *grow(nir_shader *s, void *pool, u32 *room, size_t needed, size_t size, size_t limit, const char *what)
{
    return needed <= *room ? pool : enlarge(s, pool, room, needed, size, limit, what);
}

/* Allocating is a good part of the work on a small shader, so it gets its three pools at once. */
static void reserve_first(nir_shader *s, size_t nodes, size_t srcs, size_t data)
{
    size_t size = srcs * sizeof(source) + nodes * sizeof(node) + data * sizeof(u32);
    if (size > FIRST_POOLS || !(s->first_pools = malloc(size)))
        return;
    s->first_size = size;
    s->srcs = memcpy(s->first_pools, s->srcs, sizeof(source));
    s->nodes = memcpy(s->srcs + (s->srcs_room = srcs), s->nodes, FIRST_HANDLE * sizeof(node));
    s->data = memcpy(s->nodes + (s->nodes_room = nodes), s->data, sizeof(u32));
    s->data_room = data;
}

void reserve(nir_shader *s, size_t nodes, size_t srcs, size_t data)
{
    if (s->nodes_room + s->srcs_room + s->data_room == FIRST_HANDLE + 2)
        reserve_first(s, FIRST_HANDLE + nodes + nodes / 4, 1 + srcs, 1 + data);
    s->nodes = grow(s, s->nodes, &s->nodes_room, s->nnodes + nodes, sizeof(node), MAX_NODES, "instructions");
    s->srcs = grow(s, s->srcs, &s->srcs_room, s->nsrcs + srcs, sizeof(source), MAX_POOL, "sources");
    s->data = grow(s, s->data, &s->data_room, s->ndata + data, sizeof(u32), MAX_POOL, "words of data");
}

static void *shrink(const nir_shader *s, void *pool, u32 *room, u32 used, size_t size)
{
    void *smaller = (*room - used) * size > 4096 && !is_seed(s, pool) ? realloc(pool, used * size) : NULL;
    if (!smaller)
        return pool;
    *room = used;
    return smaller;
}

void trim(nir_shader *s)
{
    s->nodes = shrink(s, s->nodes, &s->nodes_room, s->nnodes, sizeof(node));
    s->srcs = shrink(s, s->srcs, &s->srcs_room, s->nsrcs, sizeof(source));
    s->data = shrink(s, s->data, &s->data_room, s->ndata, sizeof(u32));
}

u32 add_string(nir_shader *s, const char *text, size_t size)
{
    if (!size)
        return 0;
    s->strings = grow(s, s->strings, &s->strings_room, s->nstrings + size + 1, 1, 8 * MAX_POOL, "bytes of names");
    u32 name = s->nstrings;
    memcpy(STRING(name), text, size);
    s->strings[name + size] = 0;
    s->nstrings += size + 1;
    return name;
}

nir_shader *nir_create(void)
{
    seeded *all = malloc(sizeof *all);
    if (!all)
        return NULL;
    nir_shader *s = &all->shader;
    *s = (nir_shader){.nodes = all->nodes, .srcs = &all->src, .data = &all->word, .strings = all->strings,
                      .nnodes = FIRST_HANDLE, .nsrcs = 1, .ndata = 1, .nstrings = 1, .nodes_room = FIRST_HANDLE,
                      .srcs_room = 1, .data_room = 1, .strings_room = sizeof all->strings, .busy = ATOMIC_FLAG_INIT};
    for (handle h = 0; h < FIRST_HANDLE; h++)
        *N(h) = (node){.prev = h, .next = h};
    s->srcs[0] = (source){0};
    s->data[0] = s->strings[0] = 0;
    return s;
}

static int copy_into(nir_shader *s, const nir_shader *from)
{
    ENTER(s);
    reserve(s, from->nnodes - s->nnodes, from->nsrcs - 1, from->ndata - 1);
    add_string(s, from->strings + 1, from->nstrings > 1 ? from->nstrings - 2 : 0);
    memcpy(s->nodes, from->nodes, (s->nnodes = from->nnodes) * sizeof(node));
    memcpy(s->srcs, from->srcs, (s->nsrcs = from->nsrcs) * sizeof(source));
    memcpy(s->data, from->data, (s->ndata = from->ndata) * sizeof(u32));
    memcpy(s->info, from->info, sizeof s->info);
    s->dirty = s->edited = from->dirty;
    s->has_returns = from->has_returns;
    s->has_copies = from->has_copies;
    return leave(s, 0);
}

nir_shader *nir_clone(nir_shader *s)
{
    enter(s, NULL);
    nir_shader *copy = nir_create();
    if (copy && copy_into(copy, s) < 0) {
        nir_destroy(copy);
        copy = NULL;
    }
    leave(s, 0);
    return copy;
}

void nir_destroy(nir_shader *s)
{
    void *pools[] = {s->nodes, s->srcs, s->data, s->strings, s->error};
    for (size_t i = 0; i < sizeof pools / sizeof *pools; i++)
        if (pools[i] && !is_seed(s, pools[i]))
            free(pools[i]);
    free(s->first_pools);
    free(s);
}

void set_field(nir_shader *s, handle h, u32 i, u32 value)
{
    if (i >= N(h)->ndata) {
        reserve(s, 0, 0, i + 1);
        u32 *moved = memset(&s->data[s->ndata], 0, (i + 1) * sizeof(u32));
        memcpy(moved, DATA(h), N(h)->ndata * sizeof(u32));
        N(h)->data = s->ndata;
        s->ndata += N(h)->ndata = i + 1;
    }
    DATA(h)[i] = value;
}

void rewrite_uses(nir_shader *s, handle old, handle new)
{
    if (old != new)
        FOR_USES(u, old) set_use(s, u, new);
}

handle copy_node(nir_shader *s, handle h)
{
    handle copy = new_node(s, N(h)->kind, N(h)->op, shape_of(s, h), N(h)->nsrc, N(h)->ndata);
    N(copy)->flags = N(h)->flags;
    N(copy)->loc = N(h)->loc;
    memcpy(DATA(copy), DATA(h), N(h)->ndata * sizeof(u32));
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        set_src(s, copy, i, DEF(h, i));
        SRC(copy, i)->aux = SRC(h, i)->aux;
    }
    return copy;
}

handle new_const(nir_shader *s, u32 shape, const u64 *values)
{
    u32 bits = shape & 255, comps = shape >> 8;
    handle h = new_node(s, NIR_KIND_LOAD_CONST, 0, shape, 0, bits == 64 ? 2 * comps : comps);
    u32 *word = DATA(h);
    for (u32 i = 0; i < comps; i++) {
        *word++ = bits < 32 ? values[i] & ((1u << bits) - 1) : values[i];
        if (bits == 64)
            *word++ = values[i] >> 32;
    }
    return h;
}

int nir_constant(nir_shader *s, uint32_t h, uint32_t component, uint64_t *out)
{
    enter(s, NULL);
    bool found = is_kind(s, h, NIR_KIND_LOAD_CONST) && component < N(h)->comps;
    if (found)
        *out = const_value(s, h, component);
    return leave(s, found);
}
