/* The IR.
 *
 * A shader is an array of nodes, addressed by 32-bit handles that are never reused; 0 is no node. A node has
 * sources, which refer to other nodes and are linked into their use lists, and data words. Both lie in pools.
 *
 * Control flow is structured, and stored flat. A function's nodes form one ring:
 *
 *     locals... begin instructions... end
 *
 * in which markers bracket each construct: `if ... else ... end_if` and `loop ... end_loop`. The markers of one
 * construct have consecutive handles, as have a function, its begin and its end, so none can lose its partners.
 * Every marker but `end` starts a block. A jump is the last node of its block. Loops repeat until a jump leaves them.
 *
 * An edge of the control-flow graph is named by the node at which it leaves its block: a break or continue, or else
 * the marker that ends the block (`else`, `end_if`, `loop`, `end_loop`). A phi has one source for each edge into its
 * block, from unreachable blocks too, with that name in `aux`. Splitting or joining blocks so touches no phi.
 *
 * A definition comes before its uses, and dominates those in reachable blocks. A phi's source is used at its edge.
 *
 *   kind         op         flags         sources (aux)               data
 *   alu          nir_op     NIR_FP_*      operands (swizzle)
 *   deref        DEREF_*    IN_BOUNDS     variable or parent, index   DEREF_FIELD_*
 *   intrinsic    nir_intr   NIR_FP_*      as in the table             indices
 *   tex          TEX_OP_*   TEX_FLAG_*    operands (TEX_SRC_*)        TEX_FIELD_*
 *   load_const                                                        a word a component; two, low first, at 64 bits
 *   phi                                   values (edge)
 *   call                                  function, arguments
 *   jump         JUMP_*
 *   marker       MARKER_*   CONTROL_*     an if's condition
 *   string                                                            name
 *   type         BASE_*     STRUCT_FLAG_*                             TYPE_*
 *   initializer                                                       a load_const for each vector; none for all zero
 *   variable     1: member of an I/O block, in no list                VAR_FIELD_*
 *   function                FUNCTION_FLAG_*                           name, then each parameter's shape and name
 *
 * A name is an offset into the string pool; 0 is the empty one. A shape is bits | components << 8.
 * Making a node may move the node array and the pools: hold handles, not pointers, across it. */
#pragma once

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "eval.h"
#include "tables.h"

typedef uint32_t u32;
typedef uint64_t u64;
typedef u32 handle;

enum { MAX_NODES = 1 << 22, MAX_POOL = 1 << 25, MAX_TYPE_DEPTH = 512, MAX_COMPONENTS = 16 };

/* The heads of the rings of global variables and of functions. */
enum { GLOBALS = 1, FUNCTIONS = 2, FIRST_HANDLE = 3 };

#define HOT static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline))

#define IDENTITY_SWIZZLE 0xfedcba9876543210ull /* four bits a component */

/* Where a node came from: a place in the source, and the text of an instruction of the front end's input. */
enum { LOC_FILE, LOC_LINE, LOC_COLUMN, LOC_ORIGIN, LOC_WORDS };

typedef struct {
    uint8_t kind, flags;
    uint16_t op;
    uint8_t bits, comps; /* zero where the node defines no value */
    bool seen;           /* cleared by cfg_build; of a function: see `straight` */
    uint8_t mark;        /* for opt_dce */
    handle prev, next;   /* zero while in no ring */
    handle func;         /* zero for what is global, or pooled */
    u32 uses;            /* the first source that refers to this node */
    u32 src, nsrc;
    u32 data, ndata;
    u32 loc;   /* data offset of its LOC_* words; 0 for none */
    u32 block; /* set by cfg_build */
    u32 tmp;   /* any pass's scratch; holds junk between passes */
    u32 unused[3]; /* at 64 bytes, finding a node is a shift */
} node;

typedef struct {
    handle def, user;
    u32 prev, next; /* in def's use list */
    u64 aux;
} source;

typedef struct scratch scratch;

struct nir_shader {
    node *nodes;
    source *srcs;
    u32 *data;
    char *strings;
    u32 nnodes, nsrcs, ndata, nstrings;
    u32 nodes_room, srcs_room, data_room, strings_room;
    char *first_pools; /* one allocation, in which a small shader's pools start */
    u32 first_size;
    handle cursor; /* the builder inserts after this; with none, it folds constants */
    u32 loc;       /* given to each new node */
    bool dirty;    /* changed from Python since it was last known to be valid */
    bool edited;   /* by a command that changes existing nodes, which only nir_validate checks in full */
    bool has_returns, has_copies; /* or had: without them, passes need not look */
    u32 info[NIR_INFO_COUNT];

    handle unchecked; /* the node that the builder is making */
    handle straight;  /* the function that it is filling, while that needs no walk to finish; see commands.h */
    handle constants; /* the last that it has placed there, or its begin */
    u32 promised;     /* the builder has given out the handles below this */

    atomic_flag busy;
    jmp_buf *failure;
    scratch *scratch;
    char *stack, *stack_end; /* the free part of the API function's own scratch memory */
    handle error_node;
    char *error;
};

#define N(h) (&s->nodes[h])
#define SRC(h, i) (&s->srcs[N(h)->src + (i)])
#define DEF(h, i) (SRC(h, i)->def)
#define DATA(h) (&s->data[N(h)->data])
#define STRING(name) (&s->strings[name])
#define BEGIN(function) ((function) + 1)
#define END(function) ((function) + 2)

/* Each of these loops may remove the node or use that it is at, and no other. Nodes added just after it are skipped. */
#define FOR_BETWEEN(h, after, until) \
    for (handle h = N(after)->next, h##_next; h != (until) && (h##_next = N(h)->next, true); h = h##_next)
#define FOR_GLOBALS(h) FOR_BETWEEN(h, GLOBALS, GLOBALS)
#define FOR_FUNCTIONS(h) FOR_BETWEEN(h, FUNCTIONS, FUNCTIONS)
#define FOR_LOCALS(h, function) FOR_BETWEEN(h, END(function), BEGIN(function))
#define FOR_BODY(h, function) FOR_BETWEEN(h, BEGIN(function), END(function))
#define FOR_USES(u, def) for (u32 u = N(def)->uses, u##_next; u && (u##_next = s->srcs[u].next, true); u = u##_next)

/* ir.c: entry, failure and memory. Each function of api.h is `ENTER(s); ...; return leave(s, result);`. */

#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = sizeof(max_align_t) }; /* so that each allocation has its own bounds */
#else
enum { STACK_BYTES = 16 << 10 };
#endif

#define ENTER(s)                                 \
    jmp_buf failure;                             \
    max_align_t stack[STACK_BYTES / sizeof(max_align_t)]; \
    enter(s, &failure);                          \
    s->stack = (char *)stack;                    \
    s->stack_end = s->stack + sizeof stack;      \
    switch (setjmp(failure)) {                   \
    case 0: break;                               \
    case -NIR_LIMIT: return leave(s, NIR_LIMIT); \
    case -NIR_NO_MEMORY: return leave(s, NIR_NO_MEMORY); \
    default: return leave(s, NIR_INVALID);       \
    }

void enter(nir_shader *s, jmp_buf *failure);
int leave(nir_shader *s, int result);

/* Unwind to the API function, which returns `status`. */
__attribute__((format(printf, 4, 5), cold)) _Noreturn void stop(nir_shader *s, nir_status status, handle h,
                                                                const char *format, ...);
#define REQUIRE(condition, h, ...) ((condition) ? (void)0 : stop(s, NIR_INVALID, h, __VA_ARGS__))

/* Zeroed memory that lives until the API function returns, or until the release of an earlier mark. */
void *scratch_alloc(nir_shader *s, size_t count, size_t size);
typedef struct { scratch *heap; char *stack; } scratch_mark;
static inline scratch_mark mark_scratch(const nir_shader *s) { return (scratch_mark){s->scratch, s->stack}; }
void release_scratch(nir_shader *s, scratch_mark mark);
#define SCRATCH(type, count) ((type *)scratch_alloc(s, count, sizeof(type)))

/* Make room for that many more nodes, sources and data words. */
void reserve(nir_shader *s, size_t nodes, size_t srcs, size_t data);
void trim(nir_shader *s);
u32 add_string(nir_shader *s, const char *text, size_t size);

/* A node in no ring, whose sources and data words are for the caller to write. */
HOT handle new_raw_node(nir_shader *s, unsigned kind, unsigned op, u32 shape, u32 nsrc, u32 ndata)
{
    if (s->nnodes == s->nodes_room || nsrc > s->srcs_room - s->nsrcs || ndata > s->data_room - s->ndata)
        reserve(s, 1, nsrc, ndata);
    handle h = s->nnodes++;
    *N(h) = (node){.kind = kind, .op = op, .bits = shape & 255, .comps = shape >> 8, .src = s->nsrcs, .nsrc = nsrc,
                   .data = s->ndata, .ndata = ndata, .loc = s->loc};
    s->nsrcs += nsrc;
    s->ndata += ndata;
    return h;
}

/* The same, with its sources unset. */
static inline handle new_node(nir_shader *s, unsigned kind, unsigned op, u32 shape, u32 nsrc, u32 ndata)
{
    handle h = new_raw_node(s, kind, op, shape, nsrc, ndata);
    for (source *src = SRC(h, 0), *end = src + nsrc; src < end; src++)
        *src = (source){.user = h};
    return h;
}

static inline u32 shape_of(const nir_shader *s, handle h) { return N(h)->bits | N(h)->comps << 8; }

/* A data word, or zero past the last. */
static inline u32 field(const nir_shader *s, handle h, u32 i) { return i < N(h)->ndata ? DATA(h)[i] : 0; }
void set_field(nir_shader *s, handle h, u32 i, u32 value);

static inline bool is_kind(const nir_shader *s, handle h, unsigned kind) { return h < s->nnodes && N(h)->kind == kind; }
static inline bool is_op(const nir_shader *s, handle h, unsigned kind, unsigned op)
{
    return N(h)->kind == kind && N(h)->op == op;
}

static inline bool is_constant(const node *n) { return n->kind == NIR_KIND_LOAD_CONST || n->kind == NIR_KIND_UNDEF; }
static inline bool is_instr(const node *n) { return n->kind >= NIR_KIND_ALU && n->kind <= NIR_KIND_JUMP; }

static inline void insert_after(nir_shader *s, handle at, handle h)
{
    node *before = N(at), *n = N(h);
    n->prev = at;
    n->next = before->next;
    n->func = before->func;
    n->block = before->block; /* so that a cfg outlives new instructions */
    N(before->next)->prev = h;
    before->next = h;
}

static inline void insert_before(nir_shader *s, handle at, handle h) { insert_after(s, N(at)->prev, h); }

static inline void unlink_node(nir_shader *s, handle h)
{
    node *n = N(h);
    N(n->prev)->next = n->next;
    N(n->next)->prev = n->prev;
    n->prev = n->next = 0;
}

/* Point source `u`, an index into s->srcs, at `def`, which may be 0. */
static inline void set_use(nir_shader *s, u32 u, handle def)
{
    source *src = &s->srcs[u];
    if (src->def) {
        *(src->prev ? &s->srcs[src->prev].next : &N(src->def)->uses) = src->next;
        s->srcs[src->next].prev = src->prev; /* source 0 soaks up the write */
    }
    src->def = def;
    src->prev = src->next = 0;
    if (def) {
        src->next = N(def)->uses;
        s->srcs[src->next].prev = u;
        N(def)->uses = u;
    }
}

static inline void set_src(nir_shader *s, handle h, u32 i, handle def) { set_use(s, N(h)->src + i, def); }

void rewrite_uses(nir_shader *s, handle old, handle new);

/* Take a node out of its ring and its sources' use lists. Its own uses must be gone by the end of the pass. */
static inline void remove_node(nir_shader *s, handle h)
{
    node *n = N(h);
    for (u32 i = 0; i < n->nsrc; i++)
        set_use(s, n->src + i, 0);
    if (n->next)
        unlink_node(s, h);
    n->func = 0;
    /* An initializer may still read a constant, so that goes back to the pool. */
    if (n->kind != NIR_KIND_LOAD_CONST)
        n->kind = NIR_KIND_REMOVED;
}

static inline void remove_function(nir_shader *s, handle function)
{
    while (N(BEGIN(function))->next != BEGIN(function))
        remove_node(s, N(BEGIN(function))->next);
    remove_node(s, BEGIN(function));
    remove_node(s, function);
}

/* A copy with the same sources, in no ring. Not for markers or functions. */
handle copy_node(nir_shader *s, handle h);

handle new_const(nir_shader *s, u32 shape, const u64 *values);

static inline u64 const_value(const nir_shader *s, handle h, u32 component)
{
    const u32 *words = DATA(h);
    return N(h)->bits == 64 ? words[2 * component] | (u64)words[2 * component + 1] << 32 : words[component];
}

/* The flags that an ALU instruction can have. */
static inline unsigned alu_flags(unsigned op)
{
    return nir_op_infos[op].fp_math ? nir_op_infos[op].fp_math | NIR_RELAXED : 0;
}

static inline unsigned swizzle_at(u64 swizzle, unsigned component) { return swizzle >> 4 * component & 15; }

/* The swizzle that picks what `outer` picks of a value swizzled by `inner`. */
static inline u64 compose_swizzles(u64 inner, u64 outer, unsigned comps)
{
    u64 composed = 0;
    for (unsigned c = 0; c < comps; c++)
        composed |= (u64)swizzle_at(inner, swizzle_at(outer, c)) << 4 * c;
    return composed;
}

static inline bool same_swizzle(u64 a, u64 b, unsigned comps) { return !((a ^ b) << (64 - 4 * comps)); }

/* How many components ALU instruction `h` reads of source `i`. */
static inline unsigned alu_src_comps(const nir_shader *s, handle h, u32 i)
{
    unsigned fixed = nir_op_infos[N(h)->op].srcs[i].comps;
    return fixed ? fixed : N(h)->comps;
}

_Static_assert(NIR_OP_VEC16 - NIR_OP_MOV == 6, "mov and the vecs stand together in the table");
static inline bool is_copy(unsigned op) { return op - NIR_OP_MOV <= NIR_OP_VEC16 - NIR_OP_MOV; }

/* Where component `c` of a mov or vec comes from: a value, and its component in `aux`. */
static inline source copy_origin(const nir_shader *s, handle copy, unsigned c)
{
    const source *src = SRC(copy, N(copy)->op == NIR_OP_MOV ? 0 : c);
    return (source){.def = src->def, .aux = swizzle_at(src->aux, N(copy)->op == NIR_OP_MOV ? c : 0)};
}

/* fold.c: arithmetic on constants, in the shader's float modes. */

/* The bit size of an ALU instruction's unsized operands and result. */
unsigned alu_width(const nir_shader *s, handle h);

/* Returns false where the opcode is not defined at that width. */
bool evaluate_alu(const nir_shader *s, unsigned op, unsigned width, unsigned comps, const u64 *const *operands,
                  u64 *values);

/* The value of an ALU instruction, if all of its sources are constants. */
bool fold_alu(nir_shader *s, handle h, u64 values[MAX_COMPONENTS]);

/* types.c. nir/types.py gives the encoding. */

#define TYPE_IMMEDIATE 0x80000000u
#define NO_OFFSET 0xffffffffu

/* Data words of a type node. Depth and leaves are worked out when it is built. */
enum { TYPE_DEPTH, TYPE_LEAVES, TYPE_ELEMENT, TYPE_LENGTH, TYPE_STRIDE };   /* array; length 0 is unsized */
enum { TYPE_SCOPE = 3, TYPE_ROWS, TYPE_COLUMNS, TYPE_USE };                 /* coopmat, after its element */
enum { TYPE_NAME = 2, TYPE_MEMBERS, MEMBER_NAME = 0, MEMBER_TYPE, MEMBER_OFFSET, MEMBER_WORDS }; /* struct */

static inline unsigned type_base(const nir_shader *s, u32 type)
{
    return (type & TYPE_IMMEDIATE) ? type & 31 : N(type)->op;
}

static inline unsigned type_comps(u32 type) { return (type >> 5) & 31; }
static inline unsigned type_columns(u32 type) { return (type >> 10) & 7; }
static inline bool type_row_major(u32 type) { return (type >> 13) & 1; }
static inline u32 type_stride(u32 type) { return (type >> 14) & 0x1ffff; }
static inline bool type_is_numeric(u32 type)
{
    return (type & TYPE_IMMEDIATE) && (type & 31) >= NIR_BASE_BOOL && (type & 31) <= NIR_BASE_E5M2_T;
}

/* The shape of a scalar or vector; 0 for any other type. */
static inline u32 type_shape(u32 type)
{
    return type_is_numeric(type) && type_columns(type) == 1 ? nir_base_bits[type & 31] | type_comps(type) << 8 : 0;
}

static inline const u32 *type_member(const nir_shader *s, u32 type, u32 i)
{
    return DATA(type) + TYPE_MEMBERS + MEMBER_WORDS * i;
}

static inline bool is_shape(u32 shape)
{
    if (!((shape - (32 | 1 << 8)) & ~(3u << 8)))
        return true; /* Most values are one to four words. */
    u32 bits = shape & 255, comps = shape >> 8;
    bool is_width = bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
    return is_width && ((comps >= 1 && comps <= 5) || comps == 8 || comps == 16);
}

bool is_type(const nir_shader *s, u32 type);

/* Members, elements, columns or components; 0 for an unsized array and for a type that has no parts. */
u32 type_length(const nir_shader *s, u32 type);

/* What an array deref of an array, matrix or vector points at; 0 for other types. */
static inline u32 type_element(const nir_shader *s, u32 type)
{
    if (!type_is_numeric(type))
        return type_base(s, type) == NIR_BASE_ARRAY ? DATA(type)[TYPE_ELEMENT] : 0;
    u32 scalar = TYPE_IMMEDIATE | 1 << 10 | (type & 31);
    if (type_columns(type) == 1)
        return type_comps(type) > 1 ? scalar | 1 << 5 : 0;
    /* The components of a row-major matrix's column lie a stride apart. */
    return scalar | type_comps(type) << 5 | (type_row_major(type) ? type_stride(type) << 14 : 0);
}

/* The scalars, vectors, columns and opaque things in it; UINT32_MAX for too many to count or an unsized array. */
u32 type_leaves(const nir_shader *s, u32 type);

/* Equal but for the strides of arrays and matrices. Structs are equal only to themselves. */
bool types_match(const nir_shader *s, u32 a, u32 b);

/* Check a new type node, and fill in its depth and leaves. */
void finish_type(nir_shader *s, handle h);
handle new_array_type(nir_shader *s, u32 element, u32 length, u32 stride);

/* The unsigned or boolean type of a shape. */
static inline u32 type_of_shape(u32 shape)
{
    unsigned base = NIR_BASE_BOOL;
    while (nir_base_bits[base] != (shape & 255))
        base += 2; /* The unsigned types follow the boolean, each after its signed one. */
    return TYPE_IMMEDIATE | 1 << 10 | (shape >> 8) << 5 | base;
}

static inline u32 deref_mode(const nir_shader *s, handle h) { return DATA(h)[NIR_DEREF_FIELD_MODE]; }
static inline u32 deref_type(const nir_shader *s, handle h) { return DATA(h)[NIR_DEREF_FIELD_TYPE]; }

/* check.c: the rules that one node can break. */

void check_node(nir_shader *s, handle h);
void check_word(nir_shader *s, handle h, const nir_field *field, u32 value);

/* cfg.c: blocks and dominance. Blocks are numbered in program order, which is a reverse post-order. */

#define UNREACHABLE UINT32_MAX

typedef struct {
    handle start, edge; /* the marker before it; the jump or marker that it leaves at */
    u32 succs[2];       /* 0 for none; an if has two */
    u32 preds, npreds;  /* a run of cfg.preds, in program order */
    u32 idom;           /* UNREACHABLE, or the nearest block that dominates it; block 0 has itself */
    u32 first, size;    /* its run in a pre-order of the dominator tree */
} block;

typedef struct {
    block *blocks; /* the last is the empty one that `end` starts, which returns and halts lead to */
    u32 *preds;
    u32 count, nodes; /* of blocks, and of the nodes in them */
} cfg;

/* Sets each node's `block`, spoils the markers' `tmp`, and refuses misplaced jumps and phis.
 * The result lives in scratch memory. */
cfg cfg_build(nir_shader *s, handle function);

/* The block that an edge leaves. */
static inline u32 edge_block(const nir_shader *s, handle edge)
{
    return N(edge)->block - (N(edge)->kind == NIR_KIND_MARKER);
}

/* For a reachable `b`. */
static inline bool dominates(const cfg *g, u32 a, u32 b)
{
    return g->blocks[b].first - g->blocks[a].first < g->blocks[a].size;
}

/* validate.c */

/* Passes trust the IR, so each starts with this. */
void validate_if_dirty(nir_shader *s);

/* Place pooled constants, repair what was marked for it, and check the rest. */
void finish_shader(nir_shader *s);

/* Put a pooled constant, or a copy of one, after `*last`. The original's `tmp` is the copy made last. */
HOT void place_at_start(nir_shader *s, handle original, handle placed, handle *last)
{
    insert_after(s, *last, placed);
    N(placed)->block = N(placed)->loc = 0;
    N(placed)->seen = true;
    N(original)->tmp = *last = placed;
}

static inline bool is_unplaced(const node *n) { return !n->func && is_constant(n) && (n->flags & NIR_POOLED); }

/* repair.c: give each phi a source for each of its edges, and make each definition dominate its uses again, with phis
 * or with copies of derefs. Needs a fresh `g`. */
void repair_ssa(nir_shader *s, handle function, const cfg *g);
