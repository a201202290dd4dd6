/* Constant folding, copy propagation, deref clean-up, trivial phis and the optimiser's rules for one node, in one walk.
 *
 * In program order a node's sources are final when it is reached, so a chain of any length collapses in one walk, also
 * where each link decides a branch. Only a loop's phis are not final, so they are looked at again afterwards, and with
 * them whatever they change. A phi's `tmp` says whether it waits for that. */
#include "optimizer/optimizer.h"

typedef struct {
    unsigned rules;
    const nir_machine *machine;
    census found;
    bool progress, revisiting, has_lost_edges, has_met_undef;
    handle last_original; /* The algebra has made all later nodes, in `rewrites` steps since it met an earlier one. */
    u32 rewrites;
    LIST(handle) queue;
    cfg g; /* Built on first need. Losing edges only adds to dominance, so it stays safe to go by. */
} simplifier;

static void revisit(nir_shader *s, simplifier *w, handle h)
{
    if (N(h)->kind != NIR_KIND_PHI || !N(h)->tmp) {
        N(h)->tmp = true;
        PUSH(w->queue, h);
    }
}

static inline void redirect(nir_shader *s, simplifier *w, u32 u, handle def)
{
    set_use(s, u, def);
    w->progress = true;
    if (w->revisiting)
        revisit(s, w, s->srcs[u].user);
}

static void replace(nir_shader *s, simplifier *w, handle old, handle new)
{
    FOR_USES(u, old) redirect(s, w, u, new);
    remove_node(s, old);
    w->progress = true;
}

/* The one value that `count` swizzled components of a copy come from, and their swizzle in it; no value if several. */
static inline source see_through(const nir_shader *s, handle copy, u64 swizzle, unsigned count)
{
    source whole = copy_origin(s, copy, swizzle_at(swizzle, 0));
    for (unsigned c = 1; c < count; c++) {
        source next = copy_origin(s, copy, swizzle_at(swizzle, c));
        if (next.def != whole.def)
            return (source){0};
        whole.aux |= next.aux << 4 * c;
    }
    return whole;
}

/* Source `u` reads a copy. A mov may be of a vec that only some of the mov's users can see through. */
static void propagate_into_alu(nir_shader *s, simplifier *w, u32 u)
{
    handle user = s->srcs[u].user, copy = s->srcs[u].def;
    unsigned count = alu_src_comps(s, user, u - N(user)->src);
    for (source read; (read = see_through(s, copy, s->srcs[u].aux, count)).def;) {
        s->srcs[u].aux = read.aux;
        redirect(s, w, u, copy = read.def);
        if (N(copy)->kind != NIR_KIND_ALU || !is_copy(N(copy)->op))
            return;
    }
    if (N(user)->op != NIR_OP_MOV || has_alu_users_only(s, user))
        return;
    source srcs[MAX_COMPONENTS];
    for (unsigned c = 0; c < count; c++)
        srcs[c] = copy_origin(s, copy, swizzle_at(s->srcs[u].aux, c));
    handle vec = emit_vec(s, user, shape_of(s, user), srcs);
    replace(s, w, user, vec);
    if (w->revisiting)
        revisit(s, w, vec);
}

static void propagate_copy(nir_shader *s, simplifier *w, handle h)
{
    unsigned comps = N(h)->comps;
    source whole = see_through(s, h, IDENTITY_SWIZZLE, comps);
    bool is_same = N(whole.def)->comps == comps && same_swizzle(whole.aux, IDENTITY_SWIZZLE, comps);
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        if (N(user)->kind == NIR_KIND_ALU)
            propagate_into_alu(s, w, u);
        else if (is_same)
            redirect(s, w, u, whole.def);
    }
    if (!N(h)->uses)
        replace(s, w, h, 0);
}

RARE void simplify_alu(nir_shader *s, simplifier *w, handle h)
{
    u64 values[MAX_COMPONENTS];
    if ((w->rules & FOLD_ALU) && is_const(s, DEF(h, 0)) && fold_alu(s, h, values))
        replace(s, w, h, emit(s, h, new_const(s, shape_of(s, h), values)));
    else if ((w->rules & COPY_PROP) && is_copy(N(h)->op))
        propagate_copy(s, w, h);
}

static bool has_layout(const nir_shader *s, u32 mode)
{
    switch (mode) {
    case NIR_MODE_FUNCTION_TEMP: case NIR_MODE_SHADER_TEMP: case NIR_MODE_SHADER_IN: case NIR_MODE_SHADER_OUT:
    case NIR_MODE_SYSTEM: case NIR_MODE_UNIFORM: case NIR_MODE_IMAGE: case NIR_MODE_TASK_PAYLOAD:
    case NIR_MODE_SHADER_CALL_DATA: case NIR_MODE_RAY_HIT_ATTRIB: case NIR_MODE_HIT_OBJECT_ATTRIB:
        return false;
    default: return mode != NIR_MODE_SHARED || s->info[NIR_INFO_SHARED_MEMORY_EXPLICIT_LAYOUT];
    }
}

static bool is_opaque(const nir_shader *s, handle deref)
{
    u32 mode = deref_mode(s, deref), base = type_base(s, deref_type(s, deref));
    return (mode == NIR_MODE_UNIFORM || mode == NIR_MODE_IMAGE) && base >= NIR_BASE_BARE_SAMPLER &&
           base <= NIR_BASE_IMAGE;
}

/* Whether a cast tells an access nothing that `from` does not. */
static bool is_trivial_cast(const nir_shader *s, handle cast, handle from)
{
    if (N(from)->kind != NIR_KIND_DEREF)
        return false;
    if (is_opaque(s, cast) && is_opaque(s, from))
        return true;
    u32 mode = deref_mode(s, cast), type = deref_type(s, cast);
    if (mode != deref_mode(s, from) || (DATA(cast)[NIR_DEREF_FIELD_ALIGN_MUL] && mode > NIR_MODE_SHADER_TEMP))
        return false;
    return type == deref_type(s, from) || (!has_layout(s, mode) && types_match(s, type, deref_type(s, from)));
}

static bool is_cast(const nir_shader *s, handle h) { return is_op(s, h, NIR_KIND_DEREF, NIR_DEREF_CAST); }

RARE void clean_deref(nir_shader *s, simplifier *w, handle h)
{
    handle parent = DEF(h, 0), plain = h, strided = h; /* what accesses, and what pointer arithmetic, should use */
    if (N(h)->op == NIR_DEREF_PTR_AS_ARRAY) {
        if (!is_zero(s, DEF(h, 1), false))
            return;
        plain = strided = parent;
    } else if (is_cast(s, parent) && !DATA(parent)[NIR_DEREF_FIELD_ALIGN_MUL]) {
        handle before = DEF(parent, 0);
        if (deref_mode(s, parent) == deref_mode(s, h) ||
            (N(before)->kind == NIR_KIND_DEREF && deref_mode(s, before) == deref_mode(s, h))) {
            set_src(s, h, 0, before);
            w->progress = true;
        }
    }
    if (is_cast(s, plain) && is_trivial_cast(s, plain, DEF(plain, 0))) {
        handle cast = plain;
        plain = DEF(cast, 0);
        if (is_cast(s, plain) && !is_opaque(s, cast) &&
            DATA(plain)[NIR_DEREF_FIELD_PTR_STRIDE] == DATA(cast)[NIR_DEREF_FIELD_PTR_STRIDE])
            strided = plain;
    }
    if (plain == h)
        return;
    FOR_USES(u, h) {
        handle user = s->srcs[u].user, def = is_op(s, user, NIR_KIND_DEREF, NIR_DEREF_PTR_AS_ARRAY) ? strided : plain;
        if (def != h && !(is_intrinsic(s, user, NIR_INTR_COPY_DEREF) && is_opaque(s, h))) /* which needs equal types */
            redirect(s, w, u, def);
    }
    if (!N(h)->uses)
        replace(s, w, h, 0);
}

static bool same_constant(const nir_shader *s, handle a, handle b)
{
    return is_const(s, a) && is_const(s, b) &&
           !memcmp(DATA(a), DATA(b), N(a)->ndata * sizeof(u32));
}

/* A phi is trivial if it merges one value with nothing but itself and undefined ones. */
RARE void remove_trivial_phi(nir_shader *s, simplifier *w, handle h)
{
    handle value = 0, function = N(h)->func;
    bool is_partial = false; /* some edge does not bring `value` itself, which then need not dominate the phi */
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        handle def = DEF(h, i);
        if (def == h || def == value)
            continue;
        if (N(def)->kind == NIR_KIND_UNDEF || same_constant(s, def, value))
            is_partial = true;
        else if (value)
            return;
        else
            value = def;
    }
    if (!value) {
        value = emit_undef(s, first_node(s, function), shape_of(s, h));
    } else if (is_partial && is_const(s, value)) {
        value = emit(s, first_node(s, function), copy_node(s, value));
    } else if (is_partial) {
        if (!w->g.count)
            w->g = cfg_build(s, function);
        u32 block = N(h)->block;
        if (w->g.blocks[block].idom == UNREACHABLE || !dominates(&w->g, N(value)->block, w->g.blocks[block].idom))
            return;
    }
    replace(s, w, h, value);
}

HOT void simplify_intrinsic(nir_shader *s, simplifier *w, handle h)
{
    handle value = 0;
    if (N(h)->op == NIR_INTR_LOAD_DEREF && deref_mode(s, DEF(h, 0)) == NIR_MODE_CONSTANT)
        value = (w->rules & FOLD_ALU) ? fold_table_load(s, h) : 0;
    else if (N(h)->nsrc && is_const(s, DEF(h, 0)) && (w->rules & FOLD_REST))
        value = fold_intrinsic(s, h);
    if (value)
        replace(s, w, h, value);
}

/* The basic rules, which cost little for the many nodes that none is about. */
HOT void simplify_node(nir_shader *s, simplifier *w, handle h)
{
    const node *n = N(h);
    if (n->kind == NIR_KIND_ALU) {
        if (is_copy(n->op) || (is_const(s, DEF(h, n->nsrc - 1)) && is_const(s, DEF(h, 0))))
            simplify_alu(s, w, h);
    } else if (n->kind == NIR_KIND_DEREF) {
        if ((n->op == NIR_DEREF_CAST || n->op == NIR_DEREF_PTR_AS_ARRAY) && (w->rules & CLEAN_DEREFS))
            clean_deref(s, w, h);
    } else if (n->kind == NIR_KIND_INTRINSIC) {
        simplify_intrinsic(s, w, h);
    } else if (n->kind == NIR_KIND_PHI) {
        N(h)->tmp = false;
        w->progress |= w->has_lost_edges && prune_phi(s, h);
        if (w->rules & REMOVE_PHIS)
            remove_trivial_phi(s, w, h);
    } else if (n->kind == NIR_KIND_TEX && (w->rules & FOLD_REST)) {
        w->progress |= fold_tex(s, h);
    }
}

static bool apply_algebra(nir_shader *s, simplifier *w, handle h)
{
    w->rewrites = h <= w->last_original ? 0 : w->rewrites;
    return w->rewrites < NIR_MAX_REWRITES && rewrite(s, h, &nir_main_rules, w->machine) && ++w->rewrites;
}

/* The optimiser's rules. Returns whether one changed the node. */
HOT bool optimize_node(nir_shader *s, simplifier *w, handle h)
{
    unsigned kind = N(h)->kind, op = N(h)->op;
    bool folds_undef = (w->has_met_undef |= kind == NIR_KIND_UNDEF) && (w->rules & FOLD_UNDEF);
    if (kind == NIR_KIND_ALU)
        return (folds_undef && fold_undef(s, h)) ||
               ((w->rules & ALGEBRA) && (apply_algebra(s, w, h) || fold_through_phi(s, h)));
    if (is_access(s, h))
        return ((w->rules & WIDEN_ACCESSES) && component_index(s, DEF(h, 0)) && widen_access(s, h)) ||
               (folds_undef && op == NIR_INTR_STORE_DEREF && fold_undef(s, h));
    w->found.loops += is_marker(s, h, NIR_MARKER_LOOP);
    if (!is_marker(s, h, NIR_MARKER_IF))
        return false;
    w->progress |= folds_undef && fold_undef(s, h);
    if (!(w->rules & DECIDE_BRANCHES) || !is_const(s, DEF(h, 0))) {
        w->found.ifs++;
        return false;
    }
    keep_arm(s, const_value(s, DEF(h, 0), 0) ? h : h + 1);
    w->rules |= FOLD_ALU | REMOVE_PHIS; /* What follows may decide another. */
    return w->has_lost_edges = true;
}

HOT void walk(nir_shader *s, simplifier *w, handle function, bool optimizes)
{
    /* A step may remove or add nodes anywhere after the last one that it left in place. */
    for (handle done = BEGIN(function), h; (h = N(done)->next) != END(function);) {
        simplify_node(s, w, h);
        w->progress |= optimizes && optimize_node(s, w, h);
        if (!N(h)->kind)
            continue;
        if (is_phi(s, h) && (is_phi(s, done) ? N(done)->tmp : is_marker(s, done, NIR_MARKER_LOOP)))
            revisit(s, w, h);
        done = h;
    }
    w->revisiting = true;
    for (u32 i = 0; i < w->queue.count; i++)
        simplify_node(s, w, w->queue.at[i]);
}

static void walk_with_optimizer(nir_shader *s, simplifier *w, handle function) { walk(s, w, function, true); }

bool simplify(nir_shader *s, handle function, unsigned rules)
{
    simplifier w = {.rules = rules};
    if (rules & ~BASIC_RULES)
        walk_with_optimizer(s, &w, function);
    else
        walk(s, &w, function, false);
    return w.progress;
}

bool simplify_fully(nir_shader *s, handle function, const nir_machine *machine, census *found)
{
    unsigned rules = machine->keeps_undefined ? EVERY_RULE & ~FOLD_UNDEF : EVERY_RULE;
    simplifier w = {.rules = rules, .machine = machine, .last_original = s->nnodes - 1};
    walk_with_optimizer(s, &w, function);
    *found = w.found;
    return w.progress;
}
