/* The order of the passes, and their way in from Python. */
#include "passes.h"

static bool run_on_function(nir_shader *s, handle function, nir_pass pass)
{
    switch (pass) {
    case NIR_TO_SSA: return lower_vars_to_ssa(s, function, true);
    case NIR_LOWER_VARIABLE_INITIALIZERS: return lower_local_initializers(s, function);
    case NIR_LOWER_RETURNS: return lower_returns(s, function);
    case NIR_SPLIT_VAR_COPIES: return read_tables_in_place(s, function) | split_var_copies(s, function);
    case NIR_LOWER_VARS_TO_SSA: return lower_vars_to_ssa(s, function, false);
    case NIR_OPT_CONSTANT_FOLDING: return simplify(s, function, FOLD_ALU | FOLD_REST);
    case NIR_OPT_COPY_PROP: return simplify(s, function, COPY_PROP);
    case NIR_OPT_DEREF: return simplify(s, function, CLEAN_DEREFS);
    case NIR_OPT_REMOVE_PHIS: return simplify(s, function, REMOVE_PHIS);
    case NIR_OPT_SIMPLIFY: return simplify(s, function, BASIC_RULES);
    case NIR_OPT_DCE: return opt_dce(s, function);
    case NIR_REMOVE_DEAD_VARIABLES: return remove_dead_variables(s, function);
    case NIR_OPT_CSE: return opt_cse(s, function);
    default: return false;
    }
}

static bool run_on_functions(nir_shader *s, nir_pass pass)
{
    bool progress = false;
    FOR_FUNCTIONS(function) {
        scratch_mark mark = mark_scratch(s);
        progress |= run_on_function(s, function, pass);
        release_scratch(s, mark);
    }
    return progress;
}

static bool to_ssa(nir_shader *s)
{
    bool progress = initializers_to_tables(s);
    progress |= inline_functions(s);
    progress |= run_on_functions(s, NIR_LOWER_RETURNS);
    progress |= run_on_functions(s, NIR_LOWER_VARIABLE_INITIALIZERS);
    progress |= lower_global_initializers(s);
    progress |= run_on_functions(s, NIR_OPT_SIMPLIFY);
    if (run_on_functions(s, NIR_SPLIT_VAR_COPIES)) {
        progress = true;
        if (has_tables(s)) /* The loads that were made or redirected may fold. */
            run_on_functions(s, NIR_OPT_SIMPLIFY);
    }
    progress |= split_per_member_structs(s);
    progress |= lower_global_vars_to_local(s);
    progress |= run_on_functions(s, NIR_TO_SSA);
    progress |= remove_dead_tables(s);
    return propagate_invariant(s) | progress;
}

static bool run_pass(nir_shader *s, nir_pass pass)
{
    bool progress = false;
    switch (pass) {
    case NIR_TO_SSA: return to_ssa(s);
    case NIR_PROPAGATE_INVARIANT: return propagate_invariant(s);
    case NIR_INLINE_FUNCTIONS: return inline_functions(s);
    case NIR_SPLIT_PER_MEMBER_STRUCTS: return split_per_member_structs(s);
    case NIR_LOWER_GLOBAL_VARS_TO_LOCAL: return lower_global_vars_to_local(s);
    case NIR_LOWER_VARIABLE_INITIALIZERS: progress = lower_global_initializers(s); break;
    case NIR_LOWER_VARS_TO_SSA:
        progress = run_on_functions(s, NIR_LOWER_VARIABLE_INITIALIZERS);
        progress |= run_on_functions(s, NIR_SPLIT_VAR_COPIES);
        break;
    default: break;
    }
    return run_on_functions(s, pass) | progress;
}

int nir_run_pass(nir_shader *s, int pass)
{
    ENTER(s);
    validate_if_dirty(s);
    s->loc = 0;
    return leave(s, run_pass(s, pass));
}
