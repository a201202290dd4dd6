/* Components: those that nothing reads, and those that are accessed one at a time. */
#include "optimizer.h"

/* The components of source `i` that go into the components `mask` of ALU instruction `h`. */
HOT u32 alu_reads(const nir_shader *s, handle h, u32 i, u32 mask)
{
    if (is_copy(N(h)->op) && N(h)->op != NIR_OP_MOV)
        mask = (mask >> i) & 1;
    else if (nir_op_infos[N(h)->op].srcs[i].comps)
        mask = (1u << nir_op_infos[N(h)->op].srcs[i].comps) - 1;
    u32 read = 0;
    for (; mask; mask &= mask - 1)
        read |= 1u << swizzle_at(SRC(h, i)->aux, __builtin_ctz(mask));
    return read;
}

/* The same for any user. A phi passes its components through. */
HOT u32 reads(const nir_shader *s, handle h, u32 i, u32 mask)
{
    if (N(h)->kind == NIR_KIND_ALU)
        return alu_reads(s, h, i, mask);
    if (is_intrinsic(s, h, NIR_INTR_STORE_DEREF) && i == 1)
        return DATA(h)[0];
    return is_phi(s, h) ? mask : all_components(s, DEF(h, i));
}

/* The vectors of which a pass can work out which components are needed, and then keep that in their `tmp`. */
static bool is_traced(const node *n) { return n->comps > 1 && (n->kind == NIR_KIND_ALU || n->kind == NIR_KIND_PHI); }

HOT u32 read_by_users(const nir_shader *s, handle h, bool traces)
{
    u32 read = 0;
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        read |= reads(s, user, u - N(user)->src, traces && is_traced(N(user)) ? N(user)->tmp : all_components(s, user));
    }
    return read;
}

u32 components_read(const nir_shader *s, handle h) { return read_by_users(s, h, false); }

/* Only where no other invocation shares the vector, and all of it is sure to be there. */
bool widen_access(nir_shader *s, handle h)
{
    handle deref = DEF(h, 0);
    if (!is_own_memory(s, deref_mode(s, deref)) || known_index(s, deref) == NO_INDEX || is_volatile(s, h) ||
        !variable_of(s, deref))
        return false;
    handle vector = DEF(deref, 0);
    u32 c = known_index(s, deref), access = access_of(s, h);
    if (N(h)->op == NIR_INTR_LOAD_DEREF) {
        handle whole = emit_load(s, h, vector, access);
        rewrite_uses(s, h, emit_vec(s, h, shape_of(s, h), SOURCES(SWIZZLED(whole, c))));
    } else {
        handle spread = emit_alu(s, h, NIR_OP_MOV, type_shape(deref_type(s, vector)), SOURCES({DEF(h, 1)}));
        handle store = emit_store(s, h, vector, spread, access);
        DATA(store)[0] = 1u << c;
    }
    remove_node(s, h);
    return true;
}

/* Users come after their sources, except for the phis of loops, which may call for further walks. */
static bool find_needed_components(nir_shader *s, const handle *nodes, u32 count)
{
    for (u32 walks = 0; walks < NIR_MAX_COMPONENT_WALKS; walks++) {
        bool is_settled = true;
        for (u32 i = count; i--;) {
            u32 needed = N(nodes[i])->bits ? read_by_users(s, nodes[i], true) : N(nodes[i])->tmp;
            is_settled &= needed == N(nodes[i])->tmp || !is_phi(s, nodes[i]);
            N(nodes[i])->tmp = needed;
        }
        if (is_settled)
            return true;
    }
    return false;
}

static bool same_inputs(const nir_shader *s, handle h, unsigned a, unsigned b)
{
    if (N(h)->kind != NIR_KIND_ALU || is_copy(N(h)->op))
        return false;
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        handle def = DEF(h, i);
        unsigned x = swizzle_at(SRC(h, i)->aux, a), y = swizzle_at(SRC(h, i)->aux, b);
        if (x != y && !(is_const(s, def) && const_value(s, def, x) == const_value(s, def, y)))
            return false;
    }
    return true;
}

/* The loads that can stop short of a vector's end. */
static bool is_sized_load(const nir_shader *s, handle h)
{
    switch (N(h)->op) {
    case NIR_INTR_LOAD_UBO: case NIR_INTR_LOAD_SSBO: case NIR_INTR_LOAD_PUSH_CONSTANT: case NIR_INTR_LOAD_SHARED:
    case NIR_INTR_LOAD_GLOBAL: case NIR_INTR_LOAD_INPUT: case NIR_INTR_LOAD_INTERPOLATED_INPUT:
    case NIR_INTR_LOAD_PER_VERTEX_INPUT:
        return !is_volatile(s, h);
    default: return false;
    }
}

/* Make a value of the components `kept` of `h`, as many as `shape` has. */
static handle emit_narrower(nir_shader *s, handle h, u32 shape, u64 kept)
{
    unsigned comps = shape >> 8;
    if (N(h)->kind == NIR_KIND_ALU && is_copy(N(h)->op)) {
        source parts[MAX_COMPONENTS];
        for (unsigned c = 0; c < comps; c++)
            parts[c] = copy_origin(s, h, swizzle_at(kept, c));
        return emit_vec(s, h, shape, parts);
    }
    handle narrow = emit(s, h, copy_node(s, h));
    N(narrow)->comps = comps;
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        if (is_phi(s, h))
            set_src(s, narrow, i, emit_alu(s, SRC(h, i)->aux, NIR_OP_MOV, shape, SOURCES(SWIZZLED(DEF(h, i), kept))));
        else if (N(h)->kind == NIR_KIND_ALU)
            SRC(narrow, i)->aux = compose_swizzles(SRC(h, i)->aux, kept, comps);
    }
    return narrow;
}

/* A mov spreads the narrower value out for the old users, and copy propagation then takes that away. */
static bool shrink(nir_shader *s, handle h, handle *past_phis)
{
    u32 needed = N(h)->tmp, count = 0;
    if (N(h)->kind == NIR_KIND_INTRINSIC)
        needed = (2u << (31 - __builtin_clz(needed))) - 1;
    u64 kept = 0, spread = 0;
    for (unsigned c = 0; c < N(h)->comps; c++) {
        if (!((needed >> c) & 1))
            continue;
        u64 place = 0;
        while (place < count && !same_inputs(s, h, swizzle_at(kept, place), c))
            place++;
        if (place == count)
            kept |= (u64)c << 4 * count++;
        spread |= place << 4 * c;
    }
    for (u64 last = swizzle_at(kept, count - 1); !is_shape(32 | count << 8); count++)
        kept |= last << 4 * count;
    if (count == N(h)->comps)
        return false;
    handle after = is_phi(s, h) ? N(*past_phis)->prev : h, narrow = emit_narrower(s, h, N(h)->bits | count << 8, kept);
    handle wide = emit_alu(s, N(after)->next, NIR_OP_MOV, shape_of(s, h), SOURCES(SWIZZLED(narrow, spread)));
    *past_phis = wide;
    N(wide)->loc = N(h)->loc;
    replace_node(s, h, wide);
    return true;
}

static bool can_shrink(const nir_shader *s, handle h)
{
    if (N(h)->kind != NIR_KIND_ALU)
        return true;
    return is_copy(N(h)->op) ? N(h)->op != NIR_OP_MOV && has_alu_users_only(s, h) : !nir_op_infos[N(h)->op].dest.comps;
}

bool opt_shrink_vectors(nir_shader *s, handle function)
{
    LIST(handle) nodes = {0}; /* the vectors, and the markers that phis follow */
    FOR_BODY(h, function) {
        bool is_load = N(h)->kind == NIR_KIND_INTRINSIC && N(h)->comps > 1 && is_sized_load(s, h);
        if (is_traced(N(h)) || is_load || (N(h)->kind == NIR_KIND_MARKER && is_phi(s, N(h)->next))) {
            N(h)->tmp = 0;
            PUSH(nodes, h);
        }
    }
    if (!find_needed_components(s, nodes.at, nodes.count))
        return false;
    bool progress = false;
    for (handle i = 0, past_phis = 0; i < nodes.count; i++) {
        handle h = nodes.at[i];
        if (N(h)->kind == NIR_KIND_MARKER)
            past_phis = after_phis(s, h);
        else if (N(h)->tmp && can_shrink(s, h))
            progress |= shrink(s, h, &past_phis);
    }
    return progress;
}
