/* The optimisation loop, and the way in from Python. */
#include "optimizer.h"

/* The steps of the loop, in their order. Each is cheap where the function has nothing of its kind. */
typedef enum {
    SIMPLIFY, MERGE, SWEEP, PROMOTE, FORWARD_LOADS, DROP_STORES, TIDY_IFS, FLATTEN_IFS, STRUCTURE_JUMPS, UNROLL,
    MERGE_EXITS, SHRINK, STEPS
} step;

typedef struct {
    handle function;
    const nir_machine *machine;
    census has; /* As of the last SIMPLIFY, which any change of control flow brings round again. */
} optimizer;

static bool has_locals(const nir_shader *s, handle function) { return N(END(function))->next != BEGIN(function); }

static bool promote_locals(nir_shader *s, handle function, const nir_machine *machine)
{
    bool progress = lower_local_initializers(s, function);
    progress |= read_tables_in_place(s, function);
    progress |= split_var_copies(s, function);
    progress |= lower_vars_to_ssa(s, function, false);
    progress |= remove_dead_variables(s, function);
    progress |= !machine->keeps_undefined && stores_to_tables(s, function);
    return split_array_vars(s, function) | progress;
}

static bool run_step(nir_shader *s, optimizer *o, step which)
{
    handle function = o->function;
    if (s->info[NIR_INFO_WIDE_BOOLEANS] && which > SWEEP && which != SHRINK)
        return false; /* The other steps make and match booleans of one bit. */
    switch (which) {
    case SIMPLIFY: return simplify_fully(s, function, o->machine, &o->has);
    case MERGE: return opt_cse(s, function);
    case SWEEP: return o->has.ifs || o->has.loops ? remove_dead_control_flow(s, function) : opt_dce(s, function);
    case PROMOTE: return (has_locals(s, function) || s->has_copies) && promote_locals(s, function, o->machine);
    case FORWARD_LOADS: return opt_copy_prop_vars(s, function, o->machine);
    case DROP_STORES: return opt_dead_write_vars(s, function);
    case TIDY_IFS: return o->has.ifs && opt_if(s, function);
    case FLATTEN_IFS: return o->has.ifs && opt_peephole_select(s, function, o->machine);
    case STRUCTURE_JUMPS: return o->has.loops && opt_loop(s, function);
    case UNROLL: return o->has.loops && opt_loop_unroll(s, function, o->machine);
    case MERGE_EXITS: return o->has.loops && merge_terminators(s, function, o->machine);
    default: return opt_shrink_vectors(s, function);
    }
}

#define STEP(name) (1u << (name))
enum { EVERY_STEP = STEP(STEPS) - 1 };

/* The steps that may have new work once one has changed the function. The first three leave none for themselves,
 * except that a loop's phis can, and removing dead code makes no two instructions equal. */
static unsigned woken_by(const optimizer *o, step which)
{
    switch (which) {
    case SIMPLIFY: return o->has.loops ? EVERY_STEP : EVERY_STEP & ~STEP(SIMPLIFY);
    case MERGE: return EVERY_STEP & ~STEP(MERGE);
    case SWEEP: return EVERY_STEP & ~(STEP(SWEEP) | STEP(MERGE));
    default: return EVERY_STEP;
    }
}

/* Run the `pending` steps in turn, and those that they wake. A shader can be written to need a round for each of its
 * branches, so the rounds are bounded. */
static bool run_loop(nir_shader *s, optimizer *o, unsigned pending)
{
    bool progress = false;
    for (u32 turn = 0; pending && turn < STEPS * NIR_MAX_ROUNDS; turn++) {
        step which = turn % STEPS;
        if (!(pending & STEP(which)))
            continue;
        pending &= ~STEP(which);
        scratch_mark mark = mark_scratch(s);
        if (run_step(s, o, which)) {
            pending |= woken_by(o, which);
            progress = true;
        }
        release_scratch(s, mark);
    }
    return progress;
}

/* Fusing leaves nothing for the other steps, unless it has made a negation, which may cancel or merge. */
static bool has_made_negation(const nir_shader *s, handle first_new)
{
    for (handle h = first_new; h < s->nnodes; h++)
        if (is_op(s, h, NIR_KIND_ALU, NIR_OP_FNEG))
            return true;
    return false;
}

static bool optimize(nir_shader *s, handle function, const nir_machine *machine, bool with_late_rules)
{
    optimizer o = {function, machine};
    bool progress = run_loop(s, &o, EVERY_STEP);
    for (u32 round = 0; with_late_rules && round < NIR_MAX_ROUNDS; round++) {
        handle first_new = s->nnodes;
        if (!apply_rules(s, function, &nir_late_rules, machine))
            break;
        progress = true;
        opt_dce(s, function);
        if (!has_made_negation(s, first_new) || !run_loop(s, &o, STEP(SIMPLIFY) | STEP(MERGE)))
            break;
    }
    return progress;
}

static bool run_on_function(nir_shader *s, handle function, nir_optimization which, const nir_machine *machine)
{
    bool progress = false;
    if (s->info[NIR_INFO_WIDE_BOOLEANS] && which > NIR_OPT_ALGEBRAIC_LATE && which != NIR_OPT_SHRINK_VECTORS)
        return false;
    switch (which) {
    case NIR_OPTIMIZE: return optimize(s, function, machine, true);
    case NIR_OPTIMIZE_EARLY: return optimize(s, function, machine, false);
    case NIR_OPT_ALGEBRAIC: return apply_rules(s, function, &nir_main_rules, machine);
    case NIR_OPT_ALGEBRAIC_LATE: return apply_rules(s, function, &nir_late_rules, machine);
    case NIR_OPT_COPY_PROP_VARS:
    case NIR_OPT_DEAD_WRITE_VARS:
        progress = simplify(s, function, WIDEN_ACCESSES);
        progress |= opt_cse(s, function);
        return progress | (which == NIR_OPT_COPY_PROP_VARS ? opt_copy_prop_vars(s, function, machine)
                                                           : opt_dead_write_vars(s, function));
    case NIR_OPT_DEAD_CF:
        progress = simplify(s, function, DECIDE_BRANCHES);
        progress |= remove_dead_control_flow(s, function);
        return opt_loop(s, function) | progress;
    case NIR_OPT_IF: return opt_if(s, function);
    case NIR_OPT_LOOP:
        progress = opt_loop(s, function);
        return merge_terminators(s, function, machine) | progress;
    case NIR_OPT_LOOP_UNROLL:
        while (opt_loop_unroll(s, function, machine)) {
            simplify(s, function, DECIDE_BRANCHES | FOLD_ALU);
            opt_loop(s, function);
            progress = true;
        }
        return progress;
    case NIR_OPT_PEEPHOLE_SELECT: return opt_peephole_select(s, function, machine);
    case NIR_OPT_SHRINK_VECTORS: return opt_shrink_vectors(s, function) && (simplify(s, function, COPY_PROP), true);
    case NIR_OPT_UNDEF: return simplify(s, function, FOLD_UNDEF);
    case NIR_SPLIT_ARRAY_VARS: return split_array_vars(s, function);
    default: return false;
    }
}

static bool run_on_shader(nir_shader *s, nir_optimization which, const nir_machine *machine)
{
    /* What an invariant output depends on must be marked exact before any rule can look at it. */
    bool progress = which <= NIR_OPT_ALGEBRAIC_LATE && propagate_invariant(s);
    FOR_FUNCTIONS(function) {
        scratch_mark mark = mark_scratch(s);
        progress |= run_on_function(s, function, which, machine);
        release_scratch(s, mark);
    }
    return (which <= NIR_OPTIMIZE_EARLY && remove_dead_tables(s)) | progress;
}

int nir_optimize(nir_shader *s, int optimization, const nir_machine *machine)
{
    ENTER(s);
    validate_if_dirty(s);
    s->loc = 0;
    return leave(s, run_on_shader(s, optimization, machine));
}

const char *nir_options(nir_shader *s) { return STRING(s->info[NIR_INFO_OPTIONS]); }

void nir_count_opcodes(nir_shader *s, uint32_t counts[NIR_OP_ROOM])
{
    enter(s, NULL);
    FOR_FUNCTIONS(function)
        FOR_BODY(h, function)
            if (N(h)->kind == NIR_KIND_ALU)
                counts[N(h)->op]++;
    leave(s, 0);
}
