/* The passes that run in C. Each call first validates a shader that Python has changed, and returns 1 if it changed
 * the shader and 0 if not. nir/passes/ssa.py says what each does. */

typedef enum {
    NIR_TO_SSA,
    NIR_LOWER_VARIABLE_INITIALIZERS,
    NIR_LOWER_RETURNS,
    NIR_INLINE_FUNCTIONS,
    NIR_SPLIT_VAR_COPIES,
    NIR_SPLIT_PER_MEMBER_STRUCTS,
    NIR_LOWER_GLOBAL_VARS_TO_LOCAL,
    NIR_LOWER_VARS_TO_SSA,
    NIR_OPT_CONSTANT_FOLDING,
    NIR_OPT_COPY_PROP,
    NIR_OPT_DEREF,
    NIR_OPT_REMOVE_PHIS,
    NIR_OPT_SIMPLIFY,
    NIR_OPT_DCE,
    NIR_REMOVE_DEAD_VARIABLES,
    NIR_OPT_CSE,
    NIR_PROPAGATE_INVARIANT,
    NIR_CHECK /* changes nothing */
} nir_pass;

int nir_run_pass(nir_shader *s, int pass);

/* Remove the constructs that `markers` name, and then all unreachable code. */
int nir_collapse(nir_shader *s, const uint32_t *markers, size_t count);
