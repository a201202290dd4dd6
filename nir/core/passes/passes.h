/* What the passes share. A pass takes valid IR, leaves valid IR, and returns whether it changed anything. */
#pragma once

#include "ir.h"

#include "api_passes.h"

enum { SHAPE_BOOL = 1 | 1 << 8, SHAPE_32 = 32 | 1 << 8 };

/* emit.c: each `emit_` function inserts before `at`, and gives the new node its source location. */

handle emit(nir_shader *s, handle at, handle h);
handle emit_const(nir_shader *s, handle at, u32 shape, u64 value); /* Each component gets the value. */
handle emit_undef(nir_shader *s, handle at, u32 shape);
handle emit_alu(nir_shader *s, handle at, unsigned op, u32 shape, const source *srcs); /* It reads `def` and `aux`. */
handle emit_vec(nir_shader *s, handle at, u32 shape, const source *srcs);
handle emit_deref_var(nir_shader *s, handle at, handle variable, u32 pointer);
handle emit_element(nir_shader *s, handle at, handle parent, handle index);
handle emit_part(nir_shader *s, handle at, handle parent, u32 i); /* a member, element or column */
handle emit_load(nir_shader *s, handle at, handle deref, u32 access);
handle emit_store(nir_shader *s, handle at, handle deref, handle value, u32 access);
handle emit_jump(nir_shader *s, handle at, unsigned jump);
handle emit_if(nir_shader *s, handle at, handle condition);
handle emit_loop(nir_shader *s, handle at);

#define SOURCES(...) ((const source[]){__VA_ARGS__})
#define SWIZZLED(value, swizzle) {.def = (value), .aux = (swizzle)}
#define WHOLE(value) SWIZZLED(value, IDENTITY_SWIZZLE)

/* Put a copy of an instruction or a marker before `at`, with its sources unset, and leave it in the original's `tmp`.
 * The markers of a construct must be copied in order. */
handle copy_shell(nir_shader *s, handle h, handle at);

handle new_variable(nir_shader *s, u32 name, u32 type, u32 mode);
u32 pointer_shape(const nir_shader *s); /* The shape for a deref that a pass starts. */
handle entry_point(const nir_shader *s); /* It is 0 if there is none, or it has no body. */

/* Give `h` that many sources. The first ones stay, and further ones are unset. */
void resize_sources(nir_shader *s, handle h, u32 count);

static inline handle first_node(const nir_shader *s, handle function) { return N(BEGIN(function))->next; }
static inline bool is_one_function(const nir_shader *s) { return N(FUNCTIONS)->next == N(FUNCTIONS)->prev; }
static inline bool is_const(const nir_shader *s, handle h) { return N(h)->kind == NIR_KIND_LOAD_CONST; }
static inline bool is_marker(const nir_shader *s, handle h, unsigned op) { return is_op(s, h, NIR_KIND_MARKER, op); }
static inline bool is_intrinsic(const nir_shader *s, handle h, unsigned op)
{
    return is_op(s, h, NIR_KIND_INTRINSIC, op);
}

static inline bool is_first_source(const nir_shader *s, u32 u) { return N(s->srcs[u].user)->src == u; }

static inline void move_before(nir_shader *s, handle at, handle h)
{
    unlink_node(s, h);
    insert_before(s, at, h);
    N(h)->mark = 0; /* Each function counts the marks of opt_dce for itself. */
}

static inline void link_nodes(nir_shader *s, handle first, handle second)
{
    N(first)->next = second;
    N(second)->prev = first;
}

static inline void replace_node(nir_shader *s, handle old, handle new)
{
    rewrite_uses(s, old, new);
    remove_node(s, old);
}

static inline u32 all_components(const nir_shader *s, handle h) { return (1u << N(h)->comps) - 1; }

static inline bool is_access(const nir_shader *s, handle h)
{
    return N(h)->kind == NIR_KIND_INTRINSIC && (N(h)->op == NIR_INTR_LOAD_DEREF || N(h)->op == NIR_INTR_STORE_DEREF);
}

static inline u32 access_of(const nir_shader *s, handle intrinsic)
{
    int access = nir_intr_infos[N(intrinsic)->op].access;
    return access >= 0 ? DATA(intrinsic)[access] : 0;
}

static inline bool is_volatile(const nir_shader *s, handle intrinsic)
{
    bool is_copy = N(intrinsic)->op == NIR_INTR_COPY_DEREF;
    return (is_copy ? DATA(intrinsic)[0] | DATA(intrinsic)[1] : access_of(s, intrinsic)) &
           (NIR_ACCESS_VOLATILE | NIR_ACCESS_ATOMIC);
}

/* Whether an instruction must stay even when its result is unused. Calls, jumps and markers count. */
static inline bool has_side_effect(const nir_shader *s, handle h)
{
    if (N(h)->kind != NIR_KIND_INTRINSIC)
        return N(h)->kind >= NIR_KIND_CALL;
    if (!(nir_intr_infos[N(h)->op].flags & NIR_CAN_ELIMINATE))
        return true;
    /* Nothing observes an atomic load, whose ordering is in its barriers, nor the read of a system value. */
    int access = nir_intr_infos[N(h)->op].access;
    return access >= 0 && (DATA(h)[access] & NIR_ACCESS_VOLATILE) &&
           !(N(h)->op == NIR_INTR_LOAD_DEREF && deref_mode(s, DEF(h, 0)) == NIR_MODE_SYSTEM);
}

/* A deref that names a part of its parent. Types bound how deep these nest, so code may recurse along them. */
static inline bool is_part(const node *n)
{
    return n->kind == NIR_KIND_DEREF && (n->op == NIR_DEREF_ARRAY || n->op == NIR_DEREF_STRUCT);
}

/* Whether use `u`, of a variable or a deref, is by a deref of the same variable or of a part. */
static inline bool is_path(const nir_shader *s, u32 u)
{
    handle user = s->srcs[u].user;
    return (is_part(N(user)) || is_op(s, user, NIR_KIND_DEREF, NIR_DEREF_VAR)) && is_first_source(s, u);
}

/* The variable that a deref is in; 0 if a cast hides it. */
static inline handle variable_of(const nir_shader *s, handle deref)
{
    while (is_part(N(deref)))
        deref = DEF(deref, 0);
    return N(deref)->op == NIR_DEREF_VAR ? DEF(deref, 0) : 0;
}

/* Back ends follow these from an access to its variable or binding, which a phi would hide. */
static inline bool is_address(const nir_shader *s, handle h)
{
    return N(h)->kind == NIR_KIND_DEREF || is_intrinsic(s, h, NIR_INTR_LOAD_VULKAN_DESCRIPTOR) ||
           is_intrinsic(s, h, NIR_INTR_VULKAN_RESOURCE_INDEX) || is_intrinsic(s, h, NIR_INTR_VULKAN_RESOURCE_REINDEX) ||
           is_intrinsic(s, h, NIR_INTR_LOAD_PARAM);
}

/* The index, where a deref names one component of a vector. */
static inline handle component_index(const nir_shader *s, handle deref)
{
    return N(deref)->op == NIR_DEREF_ARRAY && type_shape(deref_type(s, DEF(deref, 0))) ? DEF(deref, 1) : 0;
}

#define NO_INDEX UINT32_MAX

/* Which part of its parent a deref names; NO_INDEX if that is decided at run time, or lies past the end. */
static inline u32 known_index(const nir_shader *s, handle part)
{
    if (N(part)->op == NIR_DEREF_STRUCT)
        return DATA(part)[NIR_DEREF_FIELD_MEMBER];
    u64 index = is_const(s, DEF(part, 1)) ? const_value(s, DEF(part, 1), 0) : NO_INDEX;
    return index < type_length(s, deref_type(s, DEF(part, 0))) ? index : NO_INDEX;
}

static inline u32 var_mode(const nir_shader *s, handle variable) { return DATA(variable)[NIR_VAR_FIELD_MODE]; }
static inline u32 var_type(const nir_shader *s, handle variable) { return DATA(variable)[NIR_VAR_FIELD_TYPE]; }
static inline bool is_private(u32 mode) { return mode == NIR_MODE_FUNCTION_TEMP || mode == NIR_MODE_SHADER_TEMP; }
static inline bool is_read_only(u32 mode)
{
    return mode == NIR_MODE_SHADER_IN || mode == NIR_MODE_UNIFORM || mode == NIR_MODE_UBO ||
           mode == NIR_MODE_PUSH_CONST || mode == NIR_MODE_CONSTANT;
}

/* Containers in scratch memory. All zero is empty. */

#define LIST(type) struct { type *at; u32 count, room; }
#define PUSH(list, ...)                                                                                   \
    ((list).count == (list).room ? (list).at = grow_list(s, (list).at, &(list).room, sizeof *(list).at) : 0, \
     (list).at[(list).count] = (__typeof__(*(list).at)){__VA_ARGS__}, (list).count++)
void *grow_list(nir_shader *s, const void *items, u32 *room, size_t size);

typedef struct {
    struct entry { u64 key; u32 value; } *entries;
    u32 count, room;
} table;

/* The value of a key other than 0, which is 0 at first. The pointer lasts until the next call. */
u32 *table_at(nir_shader *s, table *t, u64 key);

/* needs.c: what some nodes depend on. Show it each node of a function in order, `need` the first few, and then take
 * them and all that they need from next_needed. */

typedef struct {
    table lists; /* under a loop, its jumps; other keys are the caller's */
    LIST(struct { handle node; u32 next; }) links;
    LIST(handle) pending, outer_loops;
    handle construct, merged, loop; /* of the walk: the innermost, the one that phis here would be of, and the loop */
} needs;

void file_under(nir_shader *s, needs *n, u32 key, handle h);
void need_list(nir_shader *s, needs *n, u32 key);
bool has_break(nir_shader *s, needs *n, handle loop);
void note_control(nir_shader *s, needs *n, handle h);
handle next_needed(nir_shader *s, needs *n); /* 0 when there are no more */

static inline void note_node(nir_shader *s, needs *n, handle h)
{
    N(h)->seen = false;
    N(h)->tmp = N(h)->kind == NIR_KIND_PHI ? n->merged : n->construct;
    if (N(h)->kind >= NIR_KIND_JUMP)
        note_control(s, n, h);
}

static inline void need(nir_shader *s, needs *n, handle h)
{
    if (!N(h)->seen)
        PUSH(n->pending, h);
    N(h)->seen = true;
}

/* phis.c: the value that a variable has at a point, given its writes. Phis are made only as reads need them. */

typedef struct {
    u32 block;
    handle value; /* may be set late: before the first read that follows it in program order */
} ssa_write;

typedef struct {
    u32 id, shape;     /* the id is the caller's choice, and not 0 */
    u32 count;
    ssa_write *writes; /* those in reachable blocks, in program order */
} ssa_variable;

typedef struct { u32 up, skip, depth; } rung;

typedef struct {
    handle function;
    const cfg *g;
    rung *dominators, *loops;
    u32 *only_pred, *trail;
    table known; /* values at the start of a block */
    LIST(struct { handle phi; ssa_variable variable; }) phis;
    LIST(u32) to_visit; /* blocks, for can_afford_read */
} phi_builder;

/* The value in `block`, after the first `done` writes. */
handle read_variable(nir_shader *s, phi_builder *b, const ssa_variable *v, u32 block, u32 done);

/* Give the new phis their sources, once every write has its value. */
void finish_phis(nir_shader *s, phi_builder *b);

/* Take from `*allowance` the phi sources that read_variable would make, and make none. Returns false if it runs out. */
bool can_afford_read(nir_shader *s, phi_builder *b, const ssa_variable *v, u32 block, u32 done, size_t *allowance);

/* functions.c */
bool lower_returns(nir_shader *s, handle function);
bool inline_functions(nir_shader *s);

/* variables.c */
bool lower_local_initializers(nir_shader *s, handle function);
bool lower_global_initializers(nir_shader *s);
bool split_var_copies(nir_shader *s, handle function);
bool split_per_member_structs(nir_shader *s);
bool lower_global_vars_to_local(nir_shader *s);
void set_mode(nir_shader *s, handle variable, u32 mode); /* Its derefs get the mode too. */
void derive_again(nir_shader *s, handle deref);          /* It and its parts take their parents' mode and type. */

/* constant_data.c */

/* Make constant data of each large variable that is only initialized and read. */
bool initializers_to_tables(nir_shader *s);

/* Replace by the table itself each variable whose only write is a copy of a table. */
bool read_tables_in_place(nir_shader *s, handle function);

/* The same for each large local that stores fill with constants. Locals that get the same constants share a table. */
bool stores_to_tables(nir_shader *s, handle function);

bool has_tables(const nir_shader *s);
bool remove_dead_tables(nir_shader *s);
handle fold_table_load(nir_shader *s, handle load); /* Returns its value, or 0. */

/* promote.c. With `clean`, also simplifies, removes dead code and goes on with the locals that this has freed. */
bool lower_vars_to_ssa(nir_shader *s, handle function, bool clean);

/* constants.c */
bool is_zero(const nir_shader *s, handle h, bool is_float);
source *tex_src(const nir_shader *s, handle h, unsigned kind); /* Returns NULL if it has none. */
bool fold_tex(nir_shader *s, handle h);
handle fold_intrinsic(nir_shader *s, handle h); /* Its first source is a constant. Returns its value, or 0. */

/* simplify.c: the rules that look at one node, applied in one walk. */

enum {
    FOLD_ALU = 1 << 0,
    FOLD_REST = 1 << 1,
    COPY_PROP = 1 << 2,
    CLEAN_DEREFS = 1 << 3,
    REMOVE_PHIS = 1 << 4,
    BASIC_RULES = (1 << 5) - 1,
    ALGEBRA = 1 << 5,
    DECIDE_BRANCHES = 1 << 6,
    FOLD_UNDEF = 1 << 7,
    WIDEN_ACCESSES = 1 << 8,
    EVERY_RULE = (1 << 9) - 1
};

/* What a walk has met. A count may be too high, so only zero is certain. */
typedef struct { u32 ifs, loops; } census;

bool simplify(nir_shader *s, handle function, unsigned rules); /* ALGEBRA needs simplify_fully. */
bool simplify_fully(nir_shader *s, handle function, const nir_machine *machine, census *found);

/* dead.c */
bool opt_dce(nir_shader *s, handle function);
bool remove_dead_variables(nir_shader *s, handle function); /* It removes all dead code too. */
bool opt_cse(nir_shader *s, handle function);
bool are_equal(const nir_shader *s, handle a, handle b);   /* Their opcodes, sources and data are the same. */
bool reads_fixed_value(const nir_shader *s, handle deref); /* Each load of it gives an invocation the same. */
bool needs_quad(const nir_shader *s, handle h);            /* The instruction takes a derivative. */

/* invariant.c */
bool propagate_invariant(nir_shader *s);
