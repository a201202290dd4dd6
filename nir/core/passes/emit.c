/* Instructions and containers for the passes to work with. */
#include "passes.h"

#include "check.h"

handle emit(nir_shader *s, handle at, handle h)
{
    insert_before(s, at, h);
    N(h)->loc = is_constant(N(h)) ? 0 : N(at)->loc;
    return h;
}

handle emit_const(nir_shader *s, handle at, u32 shape, u64 value)
{
    u64 values[MAX_COMPONENTS];
    for (u32 c = 0; c < shape >> 8; c++)
        values[c] = value;
    return emit(s, at, new_const(s, shape, values));
}

handle emit_undef(nir_shader *s, handle at, u32 shape)
{
    return emit(s, at, new_node(s, NIR_KIND_UNDEF, 0, shape, 0, 0));
}

handle emit_alu(nir_shader *s, handle at, unsigned op, u32 shape, const source *srcs)
{
    handle h = new_node(s, NIR_KIND_ALU, op, shape, nir_op_infos[op].nsrc, 0);
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        set_src(s, h, i, srcs[i].def);
        SRC(h, i)->aux = srcs[i].aux;
    }
    return emit(s, at, h);
}

handle emit_vec(nir_shader *s, handle at, u32 shape, const source *srcs)
{
    static const uint16_t ops[] = {0, NIR_OP_MOV, NIR_OP_VEC2, NIR_OP_VEC3, NIR_OP_VEC4, NIR_OP_VEC5,
                                   [8] = NIR_OP_VEC8, [16] = NIR_OP_VEC16};
    return emit_alu(s, at, ops[shape >> 8], shape, srcs);
}

static handle emit_deref(nir_shader *s, handle at, unsigned op, u32 shape, handle parent, u32 index)
{
    handle h = new_node(s, NIR_KIND_DEREF, op, shape, 1 + (op == NIR_DEREF_ARRAY), 2 + (op == NIR_DEREF_STRUCT));
    set_src(s, h, 0, parent);
    if (op == NIR_DEREF_ARRAY)
        set_src(s, h, 1, index);
    else if (op == NIR_DEREF_STRUCT)
        DATA(h)[NIR_DEREF_FIELD_MEMBER] = index;
    derive_deref(s, h, &DATA(h)[NIR_DEREF_FIELD_MODE], &DATA(h)[NIR_DEREF_FIELD_TYPE]);
    return emit(s, at, h);
}

handle emit_deref_var(nir_shader *s, handle at, handle variable, u32 pointer)
{
    return emit_deref(s, at, NIR_DEREF_VAR, pointer, variable, 0);
}

handle emit_element(nir_shader *s, handle at, handle parent, handle index)
{
    return emit_deref(s, at, NIR_DEREF_ARRAY, shape_of(s, parent), parent, index);
}

handle emit_part(nir_shader *s, handle at, handle parent, u32 i)
{
    if (type_base(s, deref_type(s, parent)) == NIR_BASE_STRUCT)
        return emit_deref(s, at, NIR_DEREF_STRUCT, shape_of(s, parent), parent, i);
    return emit_element(s, at, parent, emit_const(s, at, N(parent)->bits | 1 << 8, i));
}

handle emit_load(nir_shader *s, handle at, handle deref, u32 access)
{
    handle h = new_node(s, NIR_KIND_INTRINSIC, NIR_INTR_LOAD_DEREF, type_shape(deref_type(s, deref)), 1, 1);
    set_src(s, h, 0, deref);
    DATA(h)[0] = access;
    return emit(s, at, h);
}

handle emit_store(nir_shader *s, handle at, handle deref, handle value, u32 access)
{
    handle h = new_node(s, NIR_KIND_INTRINSIC, NIR_INTR_STORE_DEREF, 0, 2, 2);
    set_src(s, h, 0, deref);
    set_src(s, h, 1, value);
    DATA(h)[0] = (1u << N(value)->comps) - 1;
    DATA(h)[1] = access;
    return emit(s, at, h);
}

handle emit_jump(nir_shader *s, handle at, unsigned jump)
{
    return emit(s, at, new_node(s, NIR_KIND_JUMP, jump, 0, 0, 0));
}

static handle emit_construct(nir_shader *s, handle at, unsigned first, unsigned last)
{
    reserve(s, 3, 1, 0); /* all of its markers, or none */
    handle h = s->nnodes;
    for (unsigned op = first; op <= last; op++)
        emit(s, at, new_node(s, NIR_KIND_MARKER, op, 0, op == NIR_MARKER_IF, 0));
    return h;
}

handle emit_if(nir_shader *s, handle at, handle condition)
{
    handle h = emit_construct(s, at, NIR_MARKER_IF, NIR_MARKER_END_IF);
    set_src(s, h, 0, condition);
    return h;
}

handle emit_loop(nir_shader *s, handle at) { return emit_construct(s, at, NIR_MARKER_LOOP, NIR_MARKER_END_LOOP); }

handle copy_shell(nir_shader *s, handle h, handle at)
{
    node n = *N(h);
    bool is_partner = n.kind == NIR_KIND_MARKER && n.op != NIR_MARKER_IF && n.op != NIR_MARKER_LOOP;
    handle copy = is_partner ? N(h - 1)->tmp + 1 : new_node(s, n.kind, n.op, shape_of(s, h), n.nsrc, n.ndata);
    if (is_marker(s, h, NIR_MARKER_IF))
        new_node(s, n.kind, NIR_MARKER_ELSE, 0, 0, 0), new_node(s, n.kind, NIR_MARKER_END_IF, 0, 0, 0);
    else if (is_marker(s, h, NIR_MARKER_LOOP))
        new_node(s, n.kind, NIR_MARKER_END_LOOP, 0, 0, 0);
    memcpy(DATA(copy), DATA(h), n.ndata * sizeof(u32));
    N(copy)->flags = n.flags;
    N(copy)->loc = n.loc;
    insert_before(s, at, N(h)->tmp = copy);
    return copy;
}

handle new_variable(nir_shader *s, u32 name, u32 type, u32 mode)
{
    handle h = new_node(s, NIR_KIND_VARIABLE, 0, 0, 0, NIR_VAR_FIELD_MODE + 1);
    DATA(h)[NIR_VAR_FIELD_NAME] = name;
    DATA(h)[NIR_VAR_FIELD_TYPE] = type;
    DATA(h)[NIR_VAR_FIELD_MODE] = mode;
    return h;
}

u32 pointer_shape(const nir_shader *s)
{
    bool wide = s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL && s->info[NIR_INFO_PTR_SIZE] == 64;
    return (wide ? 64 : 32) | 1 << 8;
}

handle entry_point(const nir_shader *s)
{
    FOR_FUNCTIONS(function)
        if (N(function)->flags & NIR_FUNCTION_FLAG_ENTRYPOINT)
            return (N(function)->flags & NIR_FUNCTION_FLAG_EXTERNAL) ? 0 : function;
    return 0;
}

void resize_sources(nir_shader *s, handle h, u32 count)
{
    reserve(s, 0, count, 0);
    u32 old = N(h)->src, had = N(h)->nsrc;
    N(h)->src = s->nsrcs;
    s->nsrcs += N(h)->nsrc = count;
    for (u32 i = 0; i < count; i++)
        *SRC(h, i) = (source){.user = h, .aux = i < had ? s->srcs[old + i].aux : 0};
    for (u32 i = 0; i < had; i++) {
        if (i < count)
            set_src(s, h, i, s->srcs[old + i].def);
        set_use(s, old + i, 0);
    }
}

void *grow_list(nir_shader *s, const void *items, u32 *room, size_t size)
{
    u32 count = *room;
    void *larger = scratch_alloc(s, *room = count ? 2 * count : 16, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

static struct entry *probe(const table *t, u64 key)
{
    u32 i = key * 0x9e3779b97f4a7c15u >> (64 - __builtin_ctz(t->room));
    while (t->entries[i].key && t->entries[i].key != key)
        i = (i + 1) & (t->room - 1);
    return &t->entries[i];
}

u32 *table_at(nir_shader *s, table *t, u64 key)
{
    if (2 * t->count >= t->room) {
        table old = *t;
        t->entries = SCRATCH(struct entry, t->room = old.room ? 4 * old.room : 32);
        for (u32 i = 0; i < old.room; i++)
            if (old.entries[i].key)
                *probe(t, old.entries[i].key) = old.entries[i];
    }
    struct entry *entry = probe(t, key);
    t->count += !entry->key;
    entry->key = key;
    return &entry->value;
}
