/* Loads whose value is known, and stores that nothing can see.
 *
 * The loads and stores of one vector form a chain, whose newest link is in the `tmp` of the vector's deref. An access
 * looks back along its chain, and then through what happened in between for anything that may touch the vector. Both
 * searches are cut short, so the time is linear, and an access with no earlier one costs next to nothing.
 *
 * Another invocation's write can only be relied on after a barrier, which touches all shared memory, or by an access
 * that is volatile or atomic, which is left as it is. Shaders also wait for one with coherent loads, though that is a
 * race, so such a load is never taken from another load, nor from before its loop. */
#include "optimizer.h"

typedef struct {
    handle instr;
    u32 earlier;      /* the link before it; 0 for none */
    u32 mask;         /* the components of the vector that it was of when the walk passed it */
    u32 scope, loops; /* the arm or loop body that it is in, and how many loops are around it */
    u32 events;       /* how many had happened by its end */
} link;

typedef struct {
    handle instr;
    u32 other_arm_end; /* while the walk is in an else arm, the first event of the then arm says where that arm ends */
} event;

typedef struct {
    u32 outer, first_event;
    bool is_closed;
} scope;

typedef struct {
    LIST(link) links;
    LIST(event) events;
    LIST(scope) scopes;
    LIST(u32) loop_ends; /* for each open loop, how many events have happened by its end */
    u32 scope, now;      /* `now` counts the events that the walk has passed */
} history;

static bool is_store(const nir_shader *s, handle h) { return is_intrinsic(s, h, NIR_INTR_STORE_DEREF); }

/* The vector that a load or store is of, or is of a known component of. */
HOT handle vector_of(const nir_shader *s, handle access)
{
    handle deref = DEF(access, 0);
    return component_index(s, deref) && known_index(s, deref) != NO_INDEX ? DEF(deref, 0) : deref;
}

HOT unsigned first_component(const nir_shader *s, handle access)
{
    return vector_of(s, access) == DEF(access, 0) ? 0 : known_index(s, DEF(access, 0));
}

static u32 mask_of(const nir_shader *s, handle access)
{
    return (is_store(s, access) ? DATA(access)[0] : all_components(s, access)) << first_component(s, access);
}

static u32 qualifiers(const nir_shader *s, handle access)
{
    return access_of(s, access) | field(s, variable_of(s, DEF(access, 0)), NIR_VAR_FIELD_ACCESS);
}

/* opt_cse has merged the loads of what never changes, but for those that take a buffer's vector in parts. */
static bool is_ordinary_access(const nir_shader *s, handle h)
{
    if (!is_access(s, h) || (is_own_memory(s, deref_mode(s, DEF(h, 0))) && reads_fixed_value(s, DEF(h, 0))))
        return false;
    return !(qualifiers(s, h) & (NIR_ACCESS_VOLATILE | NIR_ACCESS_ATOMIC));
}

static bool writes_memory(const nir_shader *s, handle h)
{
    return (N(h)->kind == NIR_KIND_INTRINSIC || N(h)->kind == NIR_KIND_CALL) && has_side_effect(s, h);
}

/* Most shaders access each vector once, and need no history. */
static bool repeats_a_vector(const nir_shader *s, handle function, bool by_store)
{
    FOR_BODY(h, function)
        if ((by_store ? is_store(s, h) : is_access(s, h)) && s->srcs[N(vector_of(s, h))->uses].next)
            return true;
    return false;
}

static void start_history(nir_shader *s, history *past)
{
    PUSH(past->links, 0);
    PUSH(past->scopes, 0);
}

static void add_link(nir_shader *s, history *past, handle access)
{
    handle vector = vector_of(s, access);
    u32 earlier = N(vector)->tmp, loops = past->loop_ends.count;
    N(vector)->tmp = PUSH(past->links, access, earlier, mask_of(s, access), past->scope, loops, past->now);
}

static void pass_marker(nir_shader *s, history *past, handle h)
{
    unsigned op = N(h)->op;
    if (op != NIR_MARKER_IF && op != NIR_MARKER_LOOP) {
        past->scopes.at[past->scope].is_closed = true;
        past->scope = past->scopes.at[past->scope].outer;
    }
    if (op != NIR_MARKER_END_IF && op != NIR_MARKER_END_LOOP)
        past->scope = PUSH(past->scopes, past->scope, past->now);
}

/* Whether `h` may touch the components `mask` of the vector that `access` is of. */
static bool touches(const nir_shader *s, handle h, touch how, handle access, u32 mask)
{
    if (is_access(s, h) && vector_of(s, h) == vector_of(s, access) && !is_volatile(s, h))
        return (how & (is_store(s, h) ? WRITES : READS)) && (mask_of(s, h) & mask);
    return N(h)->kind && may_touch(s, h, how, access);
}

/* A loop that began after `from` can bring any of its writes round to here, from either arm of an if. */
static bool is_overwritten(const nir_shader *s, const history *past, const link *from, handle access, u32 mask)
{
    bool is_in_loop = past->loop_ends.count > from->loops;
    u32 end = is_in_loop ? past->loop_ends.at[from->loops] : past->now;
    for (u32 i = from->events, steps = 0; i < end; steps++) {
        const event *e = &past->events.at[i];
        bool is_other_arm = e->other_arm_end && !is_in_loop;
        if (steps == NIR_MAX_MEMORY_SEARCH || (!is_other_arm && touches(s, e->instr, WRITES, access, mask)))
            return true;
        i = is_other_arm ? e->other_arm_end : i + 1;
    }
    return false;
}

/* The newest link that is sure to have run before `access`, and that is of component `c`; NULL if there is none. */
static const link *last_link(const nir_shader *s, const history *past, handle access, unsigned c)
{
    u32 at = N(vector_of(s, access))->tmp;
    for (u32 steps = 0; at && steps < MAX_COMPONENTS; at = past->links.at[at].earlier, steps++) {
        const link *earlier = &past->links.at[at];
        if (((earlier->mask >> c) & 1) && !past->scopes.at[earlier->scope].is_closed)
            return earlier;
    }
    return NULL;
}

/* What component `c` of the vector held just after a link. */
static source value_at(const nir_shader *s, const link *l, unsigned c)
{
    return (source)SWIZZLED(is_store(s, l->instr) ? DEF(l->instr, 1) : l->instr, c - first_component(s, l->instr));
}

/* Whether the components `mask` are just before `access` as they were after a link. */
static bool still_holds(const nir_shader *s, const history *past, const link *from, handle access, u32 mask)
{
    bool may_be_waiting = !is_store(s, from->instr) || past->loop_ends.count > from->loops;
    if (may_be_waiting && (qualifiers(s, access) & NIR_ACCESS_COHERENT))
        return false;
    return is_read_only(deref_mode(s, DEF(access, 0))) || !is_overwritten(s, past, from, access, mask);
}

static bool forward(nir_shader *s, const history *past, handle load)
{
    source values[MAX_COMPONENTS];
    u32 first = first_component(s, load), read = components_read(s, load) << first;
    for (u32 left = read; left;) {
        const link *from = last_link(s, past, load, __builtin_ctz(left));
        u32 taken = 0; /* One search does for all the components that come from one link. */
        for (unsigned c = 0; from && (left >> c); c++)
            if (((left >> c) & 1) && last_link(s, past, load, c) == from) {
                values[c] = value_at(s, from, c);
                taken |= 1u << c;
            }
        if (!from || !still_holds(s, past, from, load, taken))
            return false;
        left &= ~taken;
    }
    if (!read)
        return false;
    for (unsigned c = first; c < first + N(load)->comps; c++)
        values[c] = values[(read >> c) & 1 ? c : (unsigned)__builtin_ctz(read)];
    replace_node(s, load, emit_vec(s, load, shape_of(s, load), values + first));
    return true;
}

static source through_copy(const nir_shader *s, source value)
{
    bool is_copied = N(value.def)->kind == NIR_KIND_ALU && is_copy(N(value.def)->op);
    return is_copied ? copy_origin(s, value.def, value.aux) : value;
}

/* Leave out the components of a store that are there already. */
static bool trim_repeated(nir_shader *s, const history *past, handle store)
{
    u32 first = first_component(s, store), before = DATA(store)[0];
    for (unsigned c = 0; c < N(DEF(store, 1))->comps; c++) {
        const link *from = (before >> c) & 1 ? last_link(s, past, store, first + c) : NULL;
        if (!from)
            continue;
        source old = through_copy(s, value_at(s, from, first + c));
        source new = through_copy(s, (source)SWIZZLED(DEF(store, 1), c));
        if (old.def == new.def && old.aux == new.aux && still_holds(s, past, from, store, 1u << (first + c)))
            DATA(store)[0] &= ~(1u << c);
    }
    if (!DATA(store)[0])
        remove_node(s, store);
    return DATA(store)[0] != before;
}

/* A loop's `tmp` is how many writes have happened by its end, and an if's is the first write of its then arm. */
bool opt_copy_prop_vars(nir_shader *s, handle function, const nir_machine *machine)
{
    if (!repeats_a_vector(s, function, false))
        return false;
    history past = {0};
    FOR_BODY(h, function) {
        if (writes_memory(s, h))
            PUSH(past.events, h);
        else if (is_marker(s, h, NIR_MARKER_END_LOOP))
            N(h - 1)->tmp = past.events.count;
    }
    start_history(s, &past);
    bool progress = false;
    FOR_BODY(h, function) {
        if (N(h)->kind == NIR_KIND_DEREF) {
            N(h)->tmp = 0;
        } else if (N(h)->kind == NIR_KIND_MARKER) {
            pass_marker(s, &past, h);
            if (N(h)->op == NIR_MARKER_IF)
                N(h)->tmp = past.now;
            else if (N(h)->op == NIR_MARKER_ELSE && (N(h)->tmp = past.now) > N(h - 1)->tmp)
                past.events.at[N(h - 1)->tmp].other_arm_end = past.now;
            else if (N(h)->op == NIR_MARKER_END_IF && N(h - 1)->tmp > N(h - 2)->tmp)
                past.events.at[N(h - 2)->tmp].other_arm_end = 0;
            else if (N(h)->op == NIR_MARKER_LOOP)
                PUSH(past.loop_ends, N(h)->tmp);
            past.loop_ends.count -= N(h)->op == NIR_MARKER_END_LOOP;
        } else if (N(h)->kind == NIR_KIND_INTRINSIC || N(h)->kind == NIR_KIND_CALL) {
            bool is_event = writes_memory(s, h), is_plain = is_ordinary_access(s, h);
            if (is_plain && N(vector_of(s, h))->tmp)
                progress |= is_event ? trim_repeated(s, &past, h) : forward(s, &past, h);
            past.now += is_event;
            /* A robust device drops a store that is out of bounds, so the store does not tell what a load will give. */
            if (is_plain && N(h)->kind &&
                !(is_event && machine->robust_buffer_access && deref_mode(s, DEF(h, 0)) != NIR_MODE_SHADER_OUT))
                add_link(s, &past, h);
        }
    }
    return progress;
}

static bool is_touched_since(const nir_shader *s, const history *past, const link *from, touch how)
{
    if (past->now - from->events > NIR_MAX_MEMORY_SEARCH)
        return true;
    for (u32 i = from->events, mask = mask_of(s, from->instr); i < past->now; i++)
        if (touches(s, past->events.at[i].instr, how, from->instr, mask))
            return true;
    return false;
}

/* Let `store` write the components of the earlier store `first` too. */
static void combine(nir_shader *s, handle first, handle store)
{
    source values[MAX_COMPONENTS];
    for (unsigned c = 0; c < N(DEF(store, 1))->comps; c++)
        values[c] = (source)SWIZZLED(DEF((DATA(first)[0] >> c) & 1 ? first : store, 1), c);
    set_src(s, store, 1, emit_vec(s, store, shape_of(s, DEF(store, 1)), values));
    DATA(store)[0] |= DATA(first)[0];
    DATA(first)[0] = 0;
}

/* Take from earlier stores what `store` overwrites unread. With no jump between, every path from them comes here if
 * they are in its scope, which is so if they came after its start. */
static bool overwrite(nir_shader *s, const history *past, handle store)
{
    bool progress = false;
    u32 at = N(vector_of(s, store))->tmp;
    for (u32 steps = 0; at && steps < MAX_COMPONENTS; at = past->links.at[at].earlier, steps++) {
        const link *earlier = &past->links.at[at];
        handle h = earlier->instr;
        if (!N(h)->kind)
            continue;
        bool can_combine = earlier->scope == past->scope && DEF(h, 0) == DEF(store, 0) &&
                           access_of(s, h) == access_of(s, store);
        if (!can_combine && !(mask_of(s, h) & mask_of(s, store)))
            continue;
        if (earlier->events <= past->scopes.at[past->scope].first_event || is_touched_since(s, past, earlier, READS))
            break;
        u32 before = DATA(h)[0];
        DATA(h)[0] &= ~(mask_of(s, store) >> first_component(s, h));
        if (DATA(h)[0] && can_combine && !is_touched_since(s, past, earlier, WRITES))
            combine(s, h, store);
        progress |= DATA(h)[0] != before;
        if (!DATA(h)[0])
            remove_node(s, h);
    }
    return progress;
}

/* Jumps and the ends of loops count as reading everything, since they lead to code that this walk does not see next. */
static bool may_access_memory(const nir_shader *s, handle h)
{
    if (N(h)->kind == NIR_KIND_INTRINSIC)
        return !(nir_intr_infos[N(h)->op].flags & (NIR_CAN_REORDER | NIR_NEEDS_QUAD | NIR_PER_LANE)) &&
               !(N(h)->op == NIR_INTR_LOAD_DEREF && is_read_only(deref_mode(s, DEF(h, 0))));
    return N(h)->kind == NIR_KIND_CALL || N(h)->kind == NIR_KIND_JUMP || is_marker(s, h, NIR_MARKER_END_LOOP);
}

bool opt_dead_write_vars(nir_shader *s, handle function)
{
    if (!repeats_a_vector(s, function, true))
        return false;
    history past = {0};
    start_history(s, &past);
    bool progress = false;
    FOR_BODY(h, function) {
        if (N(h)->kind == NIR_KIND_DEREF)
            N(h)->tmp = 0;
        else if (N(h)->kind == NIR_KIND_MARKER)
            pass_marker(s, &past, h);
        if (!may_access_memory(s, h))
            continue;
        bool is_plain_store = is_store(s, h) && is_ordinary_access(s, h);
        progress |= is_plain_store && overwrite(s, &past, h);
        past.now = PUSH(past.events, h) + 1;
        if (is_plain_store)
            add_link(s, &past, h);
    }
    return progress;
}
