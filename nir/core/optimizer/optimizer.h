/* The optimiser. Each pass works on one function, in time linear in its size, and returns whether it changed it.
 * loop.c gives their order, nir/passes/rules.py the algebra and nir/tables/heuristics.py the thresholds. */
#pragma once

#include "passes/passes.h"

/* What an instruction costs to run, roughly. A machine folds moves, signs and addresses into their users. */
static inline u32 instr_cost(const nir_shader *s, handle h)
{
    unsigned op = N(h)->op;
    if (N(h)->kind == NIR_KIND_ALU)
        return is_copy(op) || op == NIR_OP_FNEG || op == NIR_OP_FABS ? 0 : op == NIR_OP_FFMA ? 2 : 1;
    return N(h)->kind == NIR_KIND_INTRINSIC || N(h)->kind == NIR_KIND_TEX || N(h)->kind == NIR_KIND_CALL;
}

/* Whether each user can pick its components with a swizzle. The others, and movs, need a vector just as it is. */
static inline bool has_alu_users_only(const nir_shader *s, handle h)
{
    FOR_USES(u, h)
        if (N(s->srcs[u].user)->kind != NIR_KIND_ALU || N(s->srcs[u].user)->op == NIR_OP_MOV)
            return false;
    return true;
}

/* algebraic.c. The build makes the two sets from nir/passes/rules.py. */

extern const nir_rule_set nir_main_rules, nir_late_rules;

/* Replace ALU instruction `h` by the first rule that fits. What the rule makes stands where `h` stood. */
bool rewrite(nir_shader *s, handle h, const nir_rule_set *rules, const nir_machine *machine);
bool apply_rules(nir_shader *s, handle function, const nir_rule_set *rules, const nir_machine *machine);

/* control.c: edits of control flow. Each says what it leaves for its caller to mend. */

/* The last marker of an if or a loop, or the node itself if it starts neither. */
static inline handle construct_end(const nir_shader *s, handle h)
{
    return h + (is_marker(s, h, NIR_MARKER_IF) ? 2 : is_marker(s, h, NIR_MARKER_LOOP));
}

static inline bool ends_list(const nir_shader *s, handle h)
{
    return N(h)->kind == NIR_KIND_MARKER && construct_end(s, h) == h;
}

/* Runs through the list that follows a marker: its instructions, and its ifs and loops without their contents. */
#define FOR_LIST(h, marker) for (handle h = N(marker)->next; !ends_list(s, h); h = N(construct_end(s, h))->next)

/* An arm is named by the marker that starts it: the `if` or the `else`. The next handle ends it, and names its edge. */
static inline bool is_empty_arm(const nir_shader *s, handle arm) { return N(arm)->next == arm + 1; }
static inline handle if_of(const nir_shader *s, handle arm) { return N(arm)->op == NIR_MARKER_IF ? arm : arm - 1; }
static inline handle other_arm(const nir_shader *s, handle arm) { return arm == if_of(s, arm) ? arm + 1 : arm - 1; }
static inline handle final_jump(const nir_shader *s, handle arm)
{
    return N(N(arm + 1)->prev)->kind == NIR_KIND_JUMP ? N(arm + 1)->prev : 0;
}

static inline bool is_phi(const nir_shader *s, handle h) { return N(h)->kind == NIR_KIND_PHI; }
static inline bool is_jump(const nir_shader *s, handle h, unsigned op) { return is_op(s, h, NIR_KIND_JUMP, op); }

/* Runs through the phis after a marker, and may remove the one that it is at. */
#define FOR_PHIS(h, marker) \
    for (handle h = N(marker)->next, h##_next; is_phi(s, h) && (h##_next = N(h)->next, true); h = h##_next)

/* The block in which a use is read. Needs a cfg. */
static inline u32 use_block(const nir_shader *s, u32 u)
{
    return edge_block(s, is_phi(s, s->srcs[u].user) ? s->srcs[u].aux : s->srcs[u].user);
}

handle after_phis(const nir_shader *s, handle marker);
handle list_end(const nir_shader *s, handle h); /* the marker that ends the list that `h` is in, or `h` itself */
u32 phi_source(const nir_shader *s, handle phi, handle edge); /* the use that comes along an edge */
static inline handle phi_value(const nir_shader *s, handle phi, handle edge)
{
    return s->srcs[phi_source(s, phi, edge)].def;
}
void resolve_phis(nir_shader *s, handle marker, handle edge); /* Each becomes what comes along `edge`. */
bool prune_phi(nir_shader *s, handle phi);                    /* It loses the sources whose edges are gone. */

/* The arm of an if that ends in a break, where the other arm is empty; 0 for any other node. */
handle breaking_arm(const nir_shader *s, handle h);

/* A value that is true where an if takes `arm`, and the way to make it take `arm` where a value is true. */
handle emit_condition(nir_shader *s, handle at, handle arm);
void set_condition(nir_shader *s, handle arm, handle value);

/* Move the nodes between two others to before `at`. Mends nothing. */
void move_between(nir_shader *s, handle after, handle until, handle at);
void remove_markers(nir_shader *s, handle construct);

/* Replace an if by one of its arms. The phis that lose an edge are left to prune_phi. */
void keep_arm(nir_shader *s, handle arm);

bool remove_dead_control_flow(nir_shader *s, handle function); /* It removes all other dead code too. */

/* ifs.c */
bool opt_if(nir_shader *s, handle function);
bool fold_through_phi(nir_shader *s, handle h); /* Fold an operation on a phi of constants. */

/* selects.c */
bool opt_peephole_select(nir_shader *s, handle function, const nir_machine *machine);

/* What it costs to run the nodes between two others where they would have been skipped; UINT32_MAX if that is not
 * safe, or once it is past `limit`. */
u32 speculation_cost(const nir_shader *s, handle after, handle until, u32 limit, const nir_machine *machine);

/* arms.c: do once, before or after an if, what both of its arms do. */
bool share_between_arms(nir_shader *s, handle if_);

/* jumps.c */
bool opt_loop(nir_shader *s, handle function);
bool merge_terminators(nir_shader *s, handle function, const nir_machine *machine);

/* trips.c: how many whole trips a loop makes before one of its ifs breaks out of it. */
typedef struct {
    bool is_known, is_exact; /* where it is not exact, that if may also break sooner */
    u32 count;
} trips;
/* The arm that is known to break first, within `limit` trips; 0 for none. */
handle first_exit(nir_shader *s, handle loop, u32 limit, trips *before);

/* unroll.c */
bool opt_loop_unroll(nir_shader *s, handle function, const nir_machine *machine);

/* aliases.c */

/* Whether no other invocation can reach an invocation's memory of this mode. */
static inline bool is_own_memory(const nir_shader *s, u32 mode)
{
    u32 stage = s->info[NIR_INFO_STAGE];
    bool shares_outputs = stage == NIR_STAGE_TESS_CTRL || stage == NIR_STAGE_MESH || stage == NIR_STAGE_TASK;
    return is_private(mode) || mode == NIR_MODE_SHADER_IN || mode == NIR_MODE_SYSTEM ||
           (mode == NIR_MODE_SHADER_OUT && !shares_outputs);
}

/* The vulkan_resource_index that a cast is of; 0 for any other deref. */
handle resource_index_of(const nir_shader *s, handle root);

/* Whether intrinsic or call `h` may read, or may write, the memory that load or store `access` names. */
typedef enum { READS = 1, WRITES = 2 } touch;
bool may_touch(const nir_shader *s, handle h, touch how, handle access);

/* memory.c. These know two accesses for the same by their derefs, so they follow opt_cse. */
bool opt_copy_prop_vars(nir_shader *s, handle function, const nir_machine *machine);
bool opt_dead_write_vars(nir_shader *s, handle function);

/* vectors.c */
u32 components_read(const nir_shader *s, handle h); /* Returns a mask. */
bool widen_access(nir_shader *s, handle h);         /* Make an access to one component an access to its vector. */
bool opt_shrink_vectors(nir_shader *s, handle function);

/* undef.c */
bool fold_undef(nir_shader *s, handle h); /* It takes an ALU instruction, a store or an if. */

/* arrays.c */
bool split_array_vars(nir_shader *s, handle function);
