/* Locals to SSA form.
 *
 * Each variable is a tree of the parts that its derefs name with constant indices, so a part that is never named costs
 * nothing. A dynamic index pins its array in memory, and an address that escapes pins the whole variable. Every
 * scalar or vector that is under no pin becomes a value. The `tmp` of a local or a deref is its part; 0 for none. */
#include "passes.h"

typedef struct {
    u32 parent, root;
    bool pinned;
    u32 done; /* the writes that the walk has passed */
    size_t allowance; /* of phi sources */
    ssa_variable variable;
} part;

typedef struct {
    LIST(part) parts;
    table children;
    LIST(handle) accesses, culprits; /* the loads and stores; the instructions that pin something */
    u32 stores;
} forest;

static u32 add_part(nir_shader *s, forest *f, u32 parent, u32 type)
{
    u32 id = f->parts.count, root = parent ? f->parts.at[parent].root : id;
    return PUSH(f->parts, .parent = parent, .root = root, .variable = {id, type_shape(type)});
}

static void pin_variable(forest *f, u32 id) { f->parts.at[f->parts.at[id].root].pinned = true; }

static u32 find_part(nir_shader *s, forest *f, handle deref)
{
    handle parent = DEF(deref, 0);
    if (N(deref)->op == NIR_DEREF_VAR)
        return N(parent)->tmp;
    if (!is_part(N(deref)) || !N(parent)->tmp)
        return 0;
    u32 id = N(parent)->tmp, type = deref_type(s, parent);
    if (type_shape(type))
        return id; /* components go with their vector */
    u32 index = known_index(s, deref);
    if (index == NO_INDEX) {
        PUSH(f->culprits, deref);
        f->parts.at[id].pinned = true;
        if (s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL) /* where an index may run on into the next row or member */
            pin_variable(f, id);
        return id;
    }
    u32 *child = table_at(s, &f->children, (u64)id << 32 | index);
    return *child ? *child : (*child = add_part(s, f, id, deref_type(s, deref)));
}

static void check_uses(nir_shader *s, forest *f, handle deref)
{
    u32 id = N(deref)->tmp;
    FOR_USES(u, deref) {
        handle user = s->srcs[u].user;
        if (is_first_source(s, u) && (is_access(s, user) ? !is_volatile(s, user) : is_part(N(user))))
            continue;
        PUSH(f->culprits, user);
        if (is_intrinsic(s, user, NIR_INTR_COPY_DEREF) ||
            (N(user)->kind == NIR_KIND_INTRINSIC && type_base(s, deref_type(s, deref)) == NIR_BASE_COOPMAT))
            f->parts.at[id].pinned = true;
        else
            pin_variable(f, id);
    }
}

static void survey(nir_shader *s, forest *f, handle function)
{
    add_part(s, f, 0, 0);
    FOR_LOCALS(h, function) N(h)->tmp = add_part(s, f, 0, DATA(h)[NIR_VAR_FIELD_TYPE]);
    FOR_BODY(h, function) {
        if (N(h)->kind == NIR_KIND_DEREF) {
            if ((N(h)->tmp = deref_mode(s, h) == NIR_MODE_FUNCTION_TEMP ? find_part(s, f, h) : 0))
                check_uses(s, f, h);
        } else if (is_access(s, h) && N(DEF(h, 0))->tmp) {
            PUSH(f->accesses, h);
            f->parts.at[N(DEF(h, 0))->tmp].variable.count += N(h)->op == NIR_INTR_STORE_DEREF;
            f->stores += N(h)->op == NIR_INTR_STORE_DEREF;
        }
    }
    for (part *p = f->parts.at + 1; p < f->parts.at + f->parts.count; p++)
        p->pinned |= f->parts.at[p->parent].pinned;
}

static bool is_partial_store(const nir_shader *s, handle h)
{
    return component_index(s, DEF(h, 0)) || DATA(h)[0] != (1u << N(DEF(h, 1))->comps) - 1;
}

static bool is_known_component(const nir_shader *s, handle index, handle vector)
{
    return is_const(s, index) && const_value(s, index, 0) < N(vector)->comps;
}

static handle extract(nir_shader *s, handle at, handle vector, handle index)
{
    u32 shape = N(vector)->bits | 1 << 8;
    if (is_known_component(s, index, vector))
        return emit_vec(s, at, shape, SOURCES(SWIZZLED(vector, const_value(s, index, 0))));
    handle result = vector;
    for (u32 c = 1; c < N(vector)->comps; c++) {
        handle number = emit_const(s, at, shape_of(s, index), c);
        handle is_it = emit_alu(s, at, NIR_OP_IEQ, SHAPE_BOOL, SOURCES({index}, {number}));
        result = emit_alu(s, at, NIR_OP_BCSEL, shape, SOURCES({is_it}, SWIZZLED(vector, c), {result}));
    }
    return result;
}

/* What a store leaves in a vector of which it writes only some components. */
static handle merge(nir_shader *s, handle store, handle old, handle index)
{
    handle value = DEF(store, 1);
    u32 comps = N(old)->comps;
    if (index && !is_known_component(s, index, old)) {
        static const u64 counting[MAX_COMPONENTS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        handle numbers = emit(s, store, new_const(s, N(index)->bits | comps << 8, counting));
        handle is_it = emit_alu(s, store, NIR_OP_IEQ, 1 | comps << 8,
                                SOURCES({index}, SWIZZLED(numbers, IDENTITY_SWIZZLE)));
        return emit_alu(s, store, NIR_OP_BCSEL, shape_of(s, old),
                        SOURCES(SWIZZLED(is_it, IDENTITY_SWIZZLE), {value}, SWIZZLED(old, IDENTITY_SWIZZLE)));
    }
    u32 mask = index ? 1u << const_value(s, index, 0) : DATA(store)[0];
    source srcs[MAX_COMPONENTS];
    for (u32 c = 0; c < comps; c++)
        srcs[c] = (mask >> c) & 1 ? (source)SWIZZLED(value, index ? 0 : c) : (source)SWIZZLED(old, c);
    return emit_vec(s, store, shape_of(s, old), srcs);
}

static void promote_access(nir_shader *s, phi_builder *b, part *p, handle h)
{
    handle deref = DEF(h, 0), index = component_index(s, deref);
    u32 block = N(h)->block;
    if (N(h)->op == NIR_INTR_LOAD_DEREF) {
        handle value = read_variable(s, b, &p->variable, block, p->done);
        rewrite_uses(s, h, index ? extract(s, h, value, index) : value);
    } else if (b->g->blocks[block].idom != UNREACHABLE) {
        handle value = DEF(h, 1);
        if (is_partial_store(s, h))
            value = merge(s, h, read_variable(s, b, &p->variable, block, p->done), index);
        p->variable.writes[p->done++].value = value;
    }
    remove_node(s, h);
    while (N(deref)->kind == NIR_KIND_DEREF && !N(deref)->uses) {
        handle parent = DEF(deref, 0);
        remove_node(s, deref);
        deref = parent;
    }
}

static part *part_of(const nir_shader *s, const forest *f, handle access)
{
    return &f->parts.at[N(DEF(access, 0))->tmp];
}

/* Count the phi sources that promotion would make, against `*shared` or else against each part's own allowance.
 * Returns whether `*shared` was enough. A part whose own runs out is pinned. */
static bool rehearse(nir_shader *s, forest *f, phi_builder b, size_t *shared)
{
    bool fits = true;
    for (u32 i = 0; i < f->accesses.count && fits; i++) {
        handle h = f->accesses.at[i];
        part *p = part_of(s, f, h);
        bool is_store = N(h)->op == NIR_INTR_STORE_DEREF;
        if (p->pinned || b.g->blocks[N(h)->block].idom == UNREACHABLE)
            continue;
        if ((!is_store || is_partial_store(s, h)) &&
            !can_afford_read(s, &b, &p->variable, N(h)->block, p->done, shared ? shared : &p->allowance)) {
            p->pinned = !shared;
            fits = !shared;
        }
        p->done += is_store;
    }
    for (u32 i = 0; i < f->parts.count; i++)
        f->parts.at[i].done = 0;
    return fits;
}

/* The most phi sources that one store can cost: the edges that meet at the ifs and loops around it. */
static size_t worst_store(const nir_shader *s, const cfg *g)
{
    size_t around = 0, worst = 0;
    for (const block *b = g->blocks; b < g->blocks + g->count; b++) {
        unsigned marker = N(b->start)->op;
        if (marker == NIR_MARKER_IF)
            around += 2;
        else if (marker == NIR_MARKER_END_IF)
            around -= 2;
        else if (marker == NIR_MARKER_LOOP)
            around += b->npreds + g->blocks[N(b->start + 1)->block].npreds;
        else if (marker == NIR_MARKER_END_LOOP)
            around -= b->npreds + g->blocks[N(b->start - 1)->block].npreds;
        worst = around > worst ? around : worst;
    }
    return worst;
}

static void pin_costly_parts(nir_shader *s, forest *f, const phi_builder *b)
{
    size_t shared = (size_t)NIR_PHI_SOURCES_PER_ACCESS * f->accesses.count + NIR_SPARE_PHI_SOURCES;
    if (worst_store(s, b->g) * f->stores <= shared || rehearse(s, f, *b, &shared))
        return;
    for (u32 i = 0; i < f->accesses.count; i++)
        part_of(s, f, f->accesses.at[i])->allowance += NIR_PHI_SOURCES_PER_ACCESS;
    rehearse(s, f, *b, NULL);
}

static bool promote(nir_shader *s, forest *f, handle function)
{
    survey(s, f, function);
    u32 count = 0;
    for (u32 i = 0; i < f->accesses.count; i++)
        if (!part_of(s, f, f->accesses.at[i])->pinned)
            f->accesses.at[count++] = f->accesses.at[i];
    if (!(f->accesses.count = count))
        return false;

    cfg g = cfg_build(s, function);
    ssa_write *writes = SCRATCH(ssa_write, f->stores);
    for (part *p = f->parts.at; p < f->parts.at + f->parts.count; p++) {
        p->variable.writes = writes;
        writes += p->variable.count;
        p->variable.count = 0;
    }
    for (u32 i = 0; i < count; i++) {
        handle h = f->accesses.at[i];
        ssa_variable *v = &part_of(s, f, h)->variable;
        if (N(h)->op == NIR_INTR_STORE_DEREF && g.blocks[N(h)->block].idom != UNREACHABLE)
            v->writes[v->count++].block = N(h)->block;
    }
    phi_builder b = {.function = function, .g = &g};
    pin_costly_parts(s, f, &b);
    bool progress = false;
    for (u32 i = 0; i < count; i++) {
        part *p = part_of(s, f, f->accesses.at[i]);
        if (!p->pinned)
            promote_access(s, &b, p, f->accesses.at[i]);
        progress |= !p->pinned;
    }
    finish_phis(s, &b);
    return progress;
}

static bool lost_a_pin(const nir_shader *s, const forest *f)
{
    for (u32 i = 0; i < f->culprits.count; i++) {
        handle h = f->culprits.at[i];
        if (!N(h)->kind || (is_op(s, h, NIR_KIND_DEREF, NIR_DEREF_ARRAY) && is_const(s, DEF(h, 1))))
            return true;
    }
    return false;
}

bool lower_vars_to_ssa(nir_shader *s, handle function, bool clean)
{
    if (s->info[NIR_INFO_WIDE_BOOLEANS])
        return false; /* A variable's type no longer tells the width of what is stored in it. */
    bool progress = false;
    for (int round = 0; round < NIR_MAX_PROMOTION_ROUNDS; round++) {
        forest f = {0};
        bool promoted = N(END(function))->next != BEGIN(function) && promote(s, &f, function);
        if (!clean || (round && !promoted))
            return progress | promoted;
        if (promoted) /* Arithmetic may decide an index. The other instructions stay as written, as they do in Mesa. */
            simplify(s, function, BASIC_RULES & ~FOLD_REST);
        progress |= remove_dead_variables(s, function) | promoted;
        if (!lost_a_pin(s, &f))
            break;
    }
    return progress;
}
