/* The matcher of algebraic rules, ours and users' alike.
 *
 * A rewrite takes effect at once, and the walk goes on at what it made. Each instruction so finds its sources in their
 * final form, and a chain of any length collapses in one walk. A pattern sees through one mov, which is all that a
 * rewrite leaves; longer runs are for copy propagation. */
#include "check.h"
#include "optimizer.h"

_Static_assert((int)NIR_OP_COUNT <= (int)NIR_OP_ROOM, "api_passes.h needs more room for opcodes");

/* Some components of a value. */
typedef struct {
    handle def;
    unsigned comps;
    u64 swizzle;
} selection;

typedef struct {
    const nir_rule_set *set;
    handle root;
    u32 bound; /* a bit for each variable that has a value */
    selection variables[NIR_MAX_VARIABLES];
    unsigned flags, possible_flags; /* those that the matched instructions have, and those that they could have */
    unsigned relaxed;               /* NIR_RELAXED, if every matched instruction has it */
    unsigned widths;                /* the sum of the bit sizes that were met */
} match;

/* What a term of a replacement gives: a selection, or a constant that has no node yet. */
typedef struct {
    selection value;
    unsigned bits;
    bool is_constant;
    u64 constant[MAX_COMPONENTS];
} result;

/* Runs through each term under an opcode's, and its number `i`. */
#define FOR_OPERANDS(operand, i, term)    \
    const nir_term *operand = (term) + 1; \
    for (u32 i = 0; i < nir_op_infos[(term)->op].nsrc; operand += operand->size, i++)

static bool is_opcode(const nir_term *term) { return term->op < NIR_OP_COUNT; }
static bool has_one_use(const nir_shader *s, handle h) { return !s->srcs[N(h)->uses].next; }

/* Whether a number fits in `bits`, and its bits there. */
static bool number_at(const match *m, u32 index, unsigned bits, u64 *value)
{
    const nir_number *number = &m->set->numbers[index];
    *value = number->values[bits / 32] & (UINT64_MAX >> (64 - bits));
    return number->widths & bits;
}

static u64 component(const nir_shader *s, selection constant, unsigned c)
{
    return const_value(s, constant.def, swizzle_at(constant.swizzle, c));
}

static bool are_same(const nir_shader *s, selection a, selection b)
{
    if (a.comps != b.comps || N(a.def)->bits != N(b.def)->bits)
        return false;
    if (!is_const(s, a.def) || !is_const(s, b.def))
        return a.def == b.def && same_swizzle(a.swizzle, b.swizzle, a.comps);
    for (unsigned c = 0; c < a.comps; c++)
        if (component(s, a, c) != component(s, b, c))
            return false;
    return true;
}

/* A constant counts only for a variable that asks for one, since other rules join two constants with more care. */
static bool has_spread(const nir_shader *s, const nir_term *term, selection value)
{
    selection first = {value.def, value.comps, compose_swizzles(value.swizzle, 0, value.comps)};
    if (term->spread < 0)
        return !are_same(s, value, first);
    return value.comps > 1 && are_same(s, value, first) && is_const(s, value.def) == (term->op == NIR_LEAF_CONSTANT);
}

/* Recursion is as deep as the pattern. */
static bool match_term(const nir_shader *s, match *m, const nir_term *term, selection value)
{
    if (is_op(s, value.def, NIR_KIND_ALU, NIR_OP_MOV) && term->op != NIR_OP_MOV) {
        if (term->once && !has_one_use(s, value.def))
            return false;
        value.swizzle = compose_swizzles(SRC(value.def, 0)->aux, value.swizzle, value.comps);
        value.def = DEF(value.def, 0);
    }
    const node *n = N(value.def);
    m->widths |= n->bits;
    if (term->bits && term->bits != n->bits)
        return false;
    if (!is_opcode(term)) {
        if (term->op != NIR_LEAF_ANY && n->kind != NIR_KIND_LOAD_CONST)
            return false;
        if (term->op == NIR_LEAF_NUMBER) {
            u64 number;
            bool equal = number_at(m, term->index, n->bits, &number);
            for (unsigned c = 0; equal && c < value.comps; c++)
                equal = component(s, value, c) == number;
            return equal;
        }
        if (term->spread && !has_spread(s, term, value))
            return false;
        if ((m->bound >> term->index) & 1)
            return are_same(s, m->variables[term->index], value);
        m->bound |= 1u << term->index;
        m->variables[term->index] = value;
        return true;
    }
    if (n->kind != NIR_KIND_ALU || n->op != term->op || (term->once && !has_one_use(s, value.def)))
        return false;
    const nir_op_info *info = &nir_op_infos[n->op];
    if (info->dest.comps && (value.comps != n->comps || !same_swizzle(value.swizzle, IDENTITY_SWIZZLE, n->comps)))
        return false;
    m->flags |= n->flags;
    m->relaxed &= n->flags;
    m->possible_flags |= info->fp_math;
    FOR_OPERANDS(operand, i, term) {
        const source *src = SRC(value.def, i);
        unsigned fixed = info->srcs[i].comps;
        u64 swizzle = fixed ? src->aux : compose_swizzles(src->aux, value.swizzle, value.comps);
        if (!match_term(s, m, operand, (selection){src->def, fixed ? fixed : value.comps, swizzle}))
            return false;
    }
    return true;
}

static unsigned width_of(const nir_shader *s, const match *m, const nir_term *term);

/* The width of an opcode's unsized operands; 0 if they would do at any. */
static unsigned operand_width(const nir_shader *s, const match *m, const nir_term *term)
{
    unsigned width = 0;
    FOR_OPERANDS(operand, i, term)
        if (!width && !nir_op_infos[term->op].srcs[i].bits)
            width = width_of(s, m, operand);
    return width;
}

static unsigned width_of(const nir_shader *s, const match *m, const nir_term *term)
{
    if (term->op == NIR_LEAF_ANY || term->op == NIR_LEAF_CONSTANT)
        return N(m->variables[term->index].def)->bits;
    return term->bits || !is_opcode(term) ? term->bits : operand_width(s, m, term);
}

static source as_source(nir_shader *s, const match *m, result *r)
{
    if (!r->value.def)
        r->value.def = emit(s, m->root, new_const(s, r->bits | r->value.comps << 8, r->constant));
    return (source)SWIZZLED(r->value.def, r->value.swizzle);
}

/* Emit a term before the root, at the size that its user needs. What is constant is folded, and makes no node. */
static void build(nir_shader *s, const match *m, const nir_term *term, unsigned bits, unsigned comps, result *out)
{
    out->value = (selection){0, comps, IDENTITY_SWIZZLE};
    out->bits = term->bits ? term->bits : bits;
    out->is_constant = true;
    if (term->op == NIR_LEAF_ANY || term->op == NIR_LEAF_CONSTANT) {
        out->value = m->variables[term->index];
        out->bits = N(out->value.def)->bits;
        out->is_constant = is_const(s, out->value.def);
        for (unsigned c = 0; out->is_constant && c < comps; c++)
            out->constant[c] = component(s, out->value, c < out->value.comps ? c : 0);
        return;
    }
    if (!is_opcode(term)) {
        u64 number = N(m->root)->bits;
        REQUIRE(term->op == NIR_LEAF_WIDTH || number_at(m, term->index, bits, &number), m->root,
                "a number in a rule does not fit in %u bits", bits);
        for (unsigned c = 0; c < comps; c++)
            out->constant[c] = number;
        return;
    }
    const nir_op_info *info = &nir_op_infos[term->op];
    unsigned width = term->bits ? operand_width(s, m, term) : bits;
    width = width ? width : 32;
    out->value.comps = comps = info->dest.comps ? info->dest.comps : comps;
    result operands[info->nsrc];
    const u64 *constants[MAX_COMPONENTS] = {0};
    FOR_OPERANDS(operand, i, term) {
        const nir_alu_type *type = &info->srcs[i];
        build(s, m, operand, type->bits ? type->bits : width, type->comps ? type->comps : comps, &operands[i]);
        out->is_constant &= operands[i].is_constant;
        constants[i] = operands[i].constant;
    }
    if (out->is_constant && (out->is_constant = evaluate_alu(s, term->op, width, comps, constants, out->constant)))
        return;
    source srcs[info->nsrc];
    for (u32 i = 0; i < info->nsrc; i++)
        srcs[i] = as_source(s, m, &operands[i]);
    out->value.def = emit_alu(s, m->root, term->op, out->bits | comps << 8, srcs);
    N(out->value.def)->flags = (m->flags & info->fp_math) | (info->fp_math ? m->relaxed : 0);
    check_alu(s, out->value.def, info->nsrc);
}

static bool makes_lacking_opcode(const match *m, const nir_term *to, const nir_machine *machine)
{
    for (const nir_term *term = to; term < to + to->size; term++)
        if (is_opcode(term) && !term->is_constant && (machine->lacks[term->op] & (m->widths | term->bits)))
            return true;
    return false;
}

static bool fits(nir_shader *s, match *m, const nir_variant *variant, const nir_machine *machine)
{
    const nir_term *terms = m->set->terms;
    unsigned comps = N(m->root)->comps;
    m->bound = m->flags = m->possible_flags = m->widths = 0;
    m->relaxed = NIR_RELAXED;
    if (!match_term(s, m, &terms[variant->pattern], (selection){m->root, comps, IDENTITY_SWIZZLE}))
        return false;
    m->flags |= NIR_FP_STRICT & ~m->possible_flags; /* A flag that no instruction could carry may have been meant. */
    unsigned modes = variant->unless * (m->widths / 16); /* Each mode has a bit for 16, 32 and 64 bits. */
    if ((variant->gives_up & m->flags) || (modes & s->info[NIR_INFO_FLOAT_CONTROLS_EXECUTION_MODE]) ||
        (machine && makes_lacking_opcode(m, &terms[variant->to], machine)))
        return false;
    if (!variant->when)
        return true;
    result holds;
    build(s, m, &terms[variant->when], 1, comps, &holds);
    for (unsigned c = 0; c < holds.value.comps; c++)
        if (!holds.is_constant || !holds.constant[c])
            return false;
    return true;
}

/* What the filters ask of a source. */
typedef struct {
    handle def;
    unsigned kind, bits;
    u64 constant; /* its first component */
} outline;

HOT outline outline_of(const nir_shader *s, source src)
{
    unsigned c = swizzle_at(src.aux, 0);
    if (is_op(s, src.def, NIR_KIND_ALU, NIR_OP_MOV))
        c = (src = copy_origin(s, src.def, c)).aux;
    const node *n = N(src.def);
    if (n->kind == NIR_KIND_LOAD_CONST)
        return (outline){src.def, NIR_LEAF_CONSTANT, n->bits, const_value(s, src.def, c)};
    return (outline){src.def, n->kind == NIR_KIND_ALU ? n->op : NIR_LEAF_ANY};
}

HOT bool passes(const match *m, nir_filter filter, outline src, handle before)
{
    u64 number;
    if (filter.kind != src.kind)
        return filter.kind == NIR_LEAF_ANY || (filter.kind == NIR_LEAF_REPEAT && src.def == before);
    return !filter.number || (number_at(m, filter.number, src.bits, &number) && number == src.constant);
}

/* The first variant, from number `from` on, that fits the root. */
HOT const nir_variant *find_variant(nir_shader *s, match *m, u32 from, const nir_machine *machine)
{
    const node *n = N(m->root);
    const nir_variant *variant = m->set->variants + from, *end = m->set->variants + m->set->starts[n->op + 1];
    if (variant >= end || !n->uses)
        return NULL;
    outline first = outline_of(s, *SRC(m->root, 0)), second = outline_of(s, *SRC(m->root, n->nsrc > 1));
    for (; variant < end; variant++)
        if (passes(m, variant->filters[0], first, 0) && passes(m, variant->filters[1], second, first.def) &&
            fits(s, m, variant, machine))
            return variant;
    return NULL;
}

static void apply(nir_shader *s, const match *m, const nir_variant *variant)
{
    handle root = m->root;
    unsigned bits = N(root)->bits, comps = N(root)->comps;
    result to;
    build(s, m, &m->set->terms[variant->to], bits, comps, &to);
    REQUIRE(to.bits == bits && to.value.comps == comps, root, "a rule replaces a %ux%u value by a %ux%u one",
            bits, comps, to.bits, to.value.comps);
    source value = as_source(s, m, &to);
    bool is_whole = N(value.def)->comps == comps && same_swizzle(value.aux, IDENTITY_SWIZZLE, comps);
    replace_node(s, root, is_whole ? value.def : emit_alu(s, root, NIR_OP_MOV, shape_of(s, root), &value));
}

bool rewrite(nir_shader *s, handle h, const nir_rule_set *rules, const nir_machine *machine)
{
    match m;
    m.set = rules, m.root = h;
    const nir_variant *variant = find_variant(s, &m, rules->starts[N(h)->op], machine);
    if (variant)
        apply(s, &m, variant);
    return variant;
}

static void pose_question(const nir_shader *s, const match *m, nir_rewriting *run)
{
    run->bits = N(m->root)->bits;
    run->comps = 1;
    for (u32 i = 0; i < NIR_MAX_VARIABLES; i++) {
        selection value = m->variables[i];
        if (!((m->bound >> i) & 1) || !is_const(s, value.def))
            continue;
        run->comps = value.comps > run->comps ? value.comps : run->comps;
        for (unsigned c = 0; c < MAX_COMPONENTS; c++)
            run->constants[i][c] = component(s, value, c < value.comps ? c : 0);
    }
}

/* Walk from `h` to the end of its function. A run that has stopped at `h` goes on with the answer that it was given. */
static int walk(nir_shader *s, handle h, const nir_rule_set *rules, const nir_machine *machine, nir_rewriting *run)
{
    match m = {.set = rules};
    for (handle end = END(N(h)->func), before; h != end; h = N(before)->next) {
        before = h;
        if (N(h)->kind != NIR_KIND_ALU)
            continue;
        u64 values[MAX_COMPONENTS];
        if (run->progress && N(h)->uses && fold_alu(s, h, values)) {
            replace_node(s, h, before = emit(s, h, new_const(s, shape_of(s, h), values)));
            continue;
        }
        bool is_answered = run->instr == h;
        m.root = h;
        run->instr = 0;
        const nir_variant *variant =
            find_variant(s, &m, is_answered ? run->variant + !run->holds : rules->starts[N(h)->op], machine);
        if (!variant)
            continue;
        is_answered &= run->variant == variant - rules->variants;
        run->variant = variant - rules->variants;
        if (variant->asks && !is_answered) {
            pose_question(s, &m, run);
            run->instr = h;
            return NIR_ASKS;
        }
        run->rewrites = h < run->first_new ? 0 : run->rewrites + 1;
        if (run->rewrites > NIR_MAX_REWRITES)
            return NIR_ENDLESS;
        before = N(h)->prev;
        apply(s, &m, variant);
        run->progress = true;
    }
    return 0;
}

bool apply_rules(nir_shader *s, handle function, const nir_rule_set *rules, const nir_machine *machine)
{
    nir_rewriting run = {.first_new = s->nnodes};
    walk(s, BEGIN(function), rules, machine, &run);
    return run.progress;
}

int nir_apply_rules(nir_shader *s, const nir_rule_set *rules, nir_rewriting *run)
{
    ENTER(s);
    validate_if_dirty(s);
    s->loc = 0;
    run->first_new = run->first_new ? run->first_new : s->nnodes;
    REQUIRE(!run->instr || is_kind(s, run->instr, NIR_KIND_ALU), 0, "a rule's condition has changed the shader");
    int status = 0;
    handle function = run->instr ? N(run->instr)->func : N(FUNCTIONS)->next;
    for (; function != FUNCTIONS && !status; function = N(function)->next)
        status = walk(s, run->instr ? run->instr : BEGIN(function), rules, NULL, run);
    return leave(s, status);
}
