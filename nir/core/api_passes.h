/* The passes that run in C. Each call first validates a shader that Python has changed, and returns 1 if it changed
 * the shader and 0 if not. nir/passes/ssa.py and nir/passes/optimizer.py say what each pass does. */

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
    NIR_PROPAGATE_INVARIANT
} nir_pass;

int nir_run_pass(nir_shader *s, int pass);

/* The optimiser's passes, which heed the machine. */

typedef enum {
    NIR_OPTIMIZE,
    NIR_OPTIMIZE_EARLY, /* the same loop, without the late rules */
    NIR_OPT_ALGEBRAIC,
    NIR_OPT_ALGEBRAIC_LATE,
    NIR_OPT_COPY_PROP_VARS,
    NIR_OPT_DEAD_CF,
    NIR_OPT_DEAD_WRITE_VARS,
    NIR_OPT_IF,
    NIR_OPT_LOOP,
    NIR_OPT_LOOP_UNROLL,
    NIR_OPT_PEEPHOLE_SELECT,
    NIR_OPT_SHRINK_VECTORS,
    NIR_OPT_UNDEF,
    NIR_SPLIT_ARRAY_VARS
} nir_optimization;

enum { NIR_OP_ROOM = 512 }; /* at least the number of ALU opcodes */

typedef struct {
    uint32_t max_unroll_iterations;
    _Bool robust_buffer_access;
    _Bool keeps_undefined; /* as the simulator's checks need: no pass gives an undefined value a defined one */
    uint8_t lacks[NIR_OP_ROOM]; /* for each ALU opcode, the sum of the bit sizes at which no pass may make it */
} nir_machine;

int nir_optimize(nir_shader *s, int optimization, const nir_machine *machine);

/* The if that is known to leave a loop first, after `count` whole trips at most; 0 if none does within `limit`. */
int nir_loop_exit(nir_shader *s, uint32_t loop, uint32_t limit, uint32_t *count);

/* The text of the shader's options, which lasts until the shader changes. */
const char *nir_options(nir_shader *s);

/* Add to `counts[op]` the number of ALU instructions that have each opcode. */
void nir_count_opcodes(nir_shader *s, uint32_t counts[NIR_OP_ROOM]);

/* Algebraic rules, as nir/passes/encoding.py lays them out. Being that module's work, they are not checked here. */

enum { NIR_MAX_VARIABLES = 16 };

/* The terms of an expression stand in prefix order. */
typedef struct {
    uint16_t op;       /* an ALU opcode, or a NIR_LEAF_* */
    uint8_t bits;      /* of its value, where the rule or the opcode fixes that */
    _Bool once;        /* it matches only an instruction that has one user */
    _Bool is_constant; /* all of its leaves are */
    uint16_t index;    /* of a variable or a number */
    int8_t spread;     /* of a variable: 1 for a scalar that is spread over a vector, -1 for a vector of its own */
    uint32_t size;     /* this term and those under it */
} nir_term;

typedef struct {
    uint8_t widths;     /* the sum of the bit sizes that can hold it */
    uint64_t values[3]; /* at up to 16 bits, at 32 and at 64 */
} nir_number;

/* What a source must be for a pattern to be worth a look. */
typedef struct {
    uint16_t kind;   /* an opcode, NIR_LEAF_CONSTANT, NIR_LEAF_ANY, or NIR_LEAF_REPEAT for the same as the one before */
    uint16_t number; /* that a constant must be; 0 for any */
} nir_filter;

/* A rule, with the operands that commute in one of their orders. */
typedef struct {
    nir_filter filters[2];      /* for the first two sources */
    uint32_t pattern, to, when; /* terms; `when` is 0 for no condition */
    _Bool asks;                 /* its condition is a function in Python */
    uint8_t gives_up;
    uint16_t unless;
    uint32_t rule; /* its place in the list that Python has */
} nir_variant;

typedef struct {
    const nir_term *terms;
    const nir_number *numbers;
    const nir_variant *variants;
    const uint32_t *starts; /* an opcode's variants run from its entry to the next */
} nir_rule_set;

/* A run of nir_apply_rules, which starts all zero. */
typedef struct {
    _Bool progress;
    uint32_t first_new, rewrites; /* the first node that it made; the rewrites since it met an older one */
    uint32_t instr, variant;      /* where it stopped */
    _Bool holds;                  /* the caller's answer to NIR_ASKS */
    uint8_t bits, comps;          /* the question: the result's width, and each constant variable's components */
    uint64_t constants[NIR_MAX_VARIABLES][16];
} nir_rewriting;

/* Returns 0 when done. After NIR_ASKS, set `holds` and call again: Python never runs while the shader is locked. */
enum { NIR_ASKS = 1, NIR_ENDLESS = 2 };
int nir_apply_rules(nir_shader *s, const nir_rule_set *rules, nir_rewriting *run);
