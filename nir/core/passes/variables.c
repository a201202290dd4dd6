/* Initializers, copies, I/O blocks and private variables: what must be done before locals can become values. */
#include "passes.h"

#include <stdio.h>

#include "check.h"

static u32 part_type(const nir_shader *s, u32 type, u32 i)
{
    return type_base(s, type) == NIR_BASE_STRUCT ? type_member(s, type, i)[MEMBER_TYPE] : type_element(s, type);
}

/* Emit a loop that counts up to `length`, and return its counter. The body goes before the counter's step, `*at`. */
static handle emit_counting_loop(nir_shader *s, handle *at, u32 shape, u32 length)
{
    handle zero = emit_const(s, *at, shape, 0), one = emit_const(s, *at, shape, 1);
    handle count = emit_const(s, *at, shape, length), loop = emit_loop(s, *at), end = loop + 1;
    handle counter = emit(s, end, new_node(s, NIR_KIND_PHI, 0, shape, 2, 0));
    *at = emit_alu(s, end, NIR_OP_IADD, shape, SOURCES({counter}, {one}));
    handle is_done = emit_alu(s, end, NIR_OP_UGE, SHAPE_BOOL, SOURCES({*at}, {count}));
    emit_jump(s, emit_if(s, end, is_done) + 1, NIR_JUMP_BREAK);
    set_src(s, counter, 0, zero);
    set_src(s, counter, 1, *at);
    SRC(counter, 0)->aux = loop;
    SRC(counter, 1)->aux = end;
    return counter;
}

/* `*leaf` is the data offset of the next constant; with no `leaf`, all are zero. */
static void initialize(nir_shader *s, handle at, handle deref, u32 *leaf)
{
    u32 type = deref_type(s, deref), length = type_length(s, type), base = type_base(s, type);
    u32 shape = type_shape(base == NIR_BASE_COOPMAT ? DATA(type)[TYPE_ELEMENT] : type);
    if (shape) {
        handle value = leaf ? emit(s, at, copy_node(s, s->data[(*leaf)++])) : emit_const(s, at, shape, 0);
        N(value)->flags = 0;
        if (base != NIR_BASE_COOPMAT) {
            emit_store(s, at, deref, value, 0);
            return;
        }
        handle fill = emit(s, at, new_node(s, NIR_KIND_INTRINSIC, NIR_INTR_CMAT_CONSTRUCT, 0, 2, 0));
        set_src(s, fill, 0, deref);
        set_src(s, fill, 1, value);
    } else if (!leaf && base == NIR_BASE_ARRAY && length && type_leaves(s, type) > NIR_MAX_SPLIT_VECTORS) {
        handle counter = emit_counting_loop(s, &at, N(deref)->bits | 1 << 8, length);
        initialize(s, at, emit_element(s, at, deref, counter), NULL);
    } else if (type_leaves(s, type)) {
        for (u32 i = 0; i < length; i++)
            initialize(s, at, emit_part(s, at, deref, i), leaf);
    }
}

static bool lower_initializer(nir_shader *s, handle at, handle variable)
{
    handle initializer = field(s, variable, NIR_VAR_FIELD_INITIALIZER);
    if (!initializer)
        return false;
    u32 use = N(variable)->uses, leaf = N(initializer)->data;
    if (use || var_mode(s, variable) == NIR_MODE_SHADER_OUT) {
        size_t leaves = N(initializer)->ndata;
        reserve(s, 4 * leaves, 4 * leaves, 6 * leaves); /* about what a table takes, in one step */
        handle deref = emit_deref_var(s, at, variable, use ? shape_of(s, s->srcs[use].user) : pointer_shape(s));
        initialize(s, at, deref, N(initializer)->ndata ? &leaf : NULL);
    }
    DATA(variable)[NIR_VAR_FIELD_INITIALIZER] = 0;
    return true;
}

bool lower_local_initializers(nir_shader *s, handle function)
{
    bool progress = false;
    handle at = first_node(s, function);
    FOR_LOCALS(variable, function) progress |= lower_initializer(s, at, variable);
    return progress;
}

/* The initializers of other modes are data for the driver to upload. */
bool lower_global_initializers(nir_shader *s)
{
    handle entry = entry_point(s);
    if (!entry || N(entry)->uses)
        return false;
    bool progress = false;
    handle at = first_node(s, entry);
    FOR_GLOBALS(variable)
        if (var_mode(s, variable) == NIR_MODE_SHADER_TEMP || var_mode(s, variable) == NIR_MODE_SHADER_OUT)
            progress |= lower_initializer(s, at, variable);
    return progress;
}

/* Whether a variable or deref is an I/O block, or an array of them. */
static bool is_io_block(const nir_shader *s, handle h)
{
    while (N(h)->kind == NIR_KIND_DEREF && (N(h)->op == NIR_DEREF_ARRAY || N(h)->op == NIR_DEREF_VAR))
        h = DEF(h, 0);
    return N(h)->kind == NIR_KIND_VARIABLE && field(s, h, NIR_VAR_FIELD_MEMBERS);
}

static bool can_split(const nir_shader *s, handle dst, handle src)
{
    u32 type = deref_type(s, dst), leaves = type_leaves(s, type);
    if (!type_length(s, type))
        return type_shape(type) || !leaves;
    return leaves <= NIR_MAX_SPLIT_VECTORS || is_io_block(s, dst) || is_io_block(s, src);
}

static void copy_parts(nir_shader *s, handle copy, handle dst, handle src)
{
    u32 type = deref_type(s, dst);
    if (!can_split(s, dst, src)) {
        handle whole = emit(s, copy, copy_node(s, copy));
        set_src(s, whole, 0, dst);
        set_src(s, whole, 1, src);
    } else if (type_shape(type)) {
        handle value = emit_load(s, copy, src, DATA(copy)[1]);
        emit_store(s, copy, dst, value, DATA(copy)[0]);
    } else if (type_leaves(s, type)) {
        for (u32 i = 0; i < type_length(s, type); i++) { /* empty members too: the limit on nodes bounds the time */
            handle part = emit_part(s, copy, dst, i);
            copy_parts(s, copy, part, emit_part(s, copy, src, i));
        }
    }
}

bool split_var_copies(nir_shader *s, handle function)
{
    if (!s->has_copies)
        return false;
    bool progress = false;
    FOR_BODY(h, function)
        if (is_intrinsic(s, h, NIR_INTR_COPY_DEREF) && can_split(s, DEF(h, 0), DEF(h, 1))) {
            copy_parts(s, h, DEF(h, 0), DEF(h, 1));
            remove_node(s, h);
            progress = true;
        }
    return progress;
}

/* Whether all that is done with a block is to select its members. */
static bool is_used_by_member(const nir_shader *s, handle h)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        if (N(user)->kind != NIR_KIND_DEREF || N(user)->op == NIR_DEREF_CAST || N(user)->op == NIR_DEREF_PTR_AS_ARRAY ||
            !is_first_source(s, u) || (N(user)->op != NIR_DEREF_STRUCT && !is_used_by_member(s, user)))
            return false;
    }
    return true;
}

/* The type of member `i`, inside the arrays that are around its block. */
static u32 member_type(nir_shader *s, u32 type, u32 i)
{
    if (type_base(s, type) == NIR_BASE_STRUCT)
        return part_type(s, type, i);
    u32 element = member_type(s, type_element(s, type), i);
    return new_array_type(s, element, type_length(s, type), 0);
}

/* `block.member`, with `[*]` for each array around the block. A block with no name, as gl_PerVertex is, adds none. */
static u32 member_name(nir_shader *s, handle block, u32 i)
{
    u32 type = var_type(s, block), arrays = 0;
    for (; type_base(s, type) == NIR_BASE_ARRAY; arrays++)
        type = type_element(s, type);
    const char *outer = STRING(DATA(block)[NIR_VAR_FIELD_NAME]), *inner = STRING(type_member(s, type, i)[MEMBER_NAME]);
    char *name = SCRATCH(char, strlen(outer) + 3 * arrays + strlen(inner) + 32), *end = stpcpy(name, outer);
    while (arrays--)
        end = stpcpy(end, "[*]");
    if (end != name)
        *end++ = '.';
    end = *inner ? stpcpy(end, inner) : end + sprintf(end, "field%u", i);
    return add_string(s, name, end - name);
}

static handle emit_member_deref(nir_shader *s, handle at, handle like, handle member)
{
    if (N(like)->op == NIR_DEREF_VAR)
        return emit_deref_var(s, at, member, shape_of(s, like));
    handle parent = emit_member_deref(s, at, DEF(like, 0), member), h = emit_element(s, at, parent, DEF(like, 1));
    N(h)->flags = N(like)->flags;
    return h;
}

/* Remove a block, or a deref of it, in favour of the variables from `members` on. */
static void redirect_members(nir_shader *s, handle h, handle members)
{
    while (N(h)->uses) {
        handle user = s->srcs[N(h)->uses].user;
        if (N(user)->op == NIR_DEREF_STRUCT)
            replace_node(s, user, emit_member_deref(s, user, h, members + DATA(user)[NIR_DEREF_FIELD_MEMBER]));
        else
            redirect_members(s, user, members);
    }
    remove_node(s, h);
}

void derive_again(nir_shader *s, handle deref)
{
    derive_deref(s, deref, &DATA(deref)[NIR_DEREF_FIELD_MODE], &DATA(deref)[NIR_DEREF_FIELD_TYPE]);
    FOR_USES(u, deref)
        if (is_path(s, u))
            derive_again(s, s->srcs[u].user);
}

void set_mode(nir_shader *s, handle variable, u32 mode)
{
    DATA(variable)[NIR_VAR_FIELD_MODE] = mode;
    FOR_USES(u, variable) derive_again(s, s->srcs[u].user);
}

typedef struct { u32 key[6]; } sort_key; /* ends in the variable */

static int compare_keys(const void *a, const void *b)
{
    const u32 *x = a, *y = b;
    int i = 0;
    while (i < 5 && x[i] == y[i])
        i++;
    return (x[i] > y[i]) - (x[i] < y[i]);
}

bool split_per_member_structs(nir_shader *s)
{
    LIST(sort_key) made = {0};
    bool progress = false;
    FOR_GLOBALS(block) {
        if (!is_io_block(s, block) || field(s, block, NIR_VAR_FIELD_INITIALIZER) ||
            field(s, block, NIR_VAR_FIELD_FLAGS) & NIR_VAR_FLAG_INTERLEAVED || !is_used_by_member(s, block))
            continue;
        u32 type = var_type(s, block), members = s->nnodes, count;
        while (type_base(s, type) == NIR_BASE_ARRAY)
            type = type_element(s, type);
        for (count = 0; count < type_length(s, type); count++)
            copy_node(s, field(s, block, NIR_VAR_FIELD_MEMBERS) + count);
        for (handle h = members; h < members + count; h++) {
            N(h)->op = 0;
            set_field(s, h, NIR_VAR_FIELD_NAME, member_name(s, block, h - members));
            set_field(s, h, NIR_VAR_FIELD_TYPE, member_type(s, var_type(s, block), h - members));
            set_field(s, h, NIR_VAR_FIELD_MODE, var_mode(s, block));
            PUSH(made, {var_mode(s, h), field(s, h, NIR_VAR_FIELD_SLOT), field(s, h, NIR_VAR_FIELD_LOCATION),
                        field(s, h, NIR_VAR_FIELD_COMPONENT), field(s, h, NIR_VAR_FIELD_INDEX), h});
        }
        redirect_members(s, block, members);
        for (handle h = members; h < members + count; h++)
            if (var_mode(s, block) == NIR_MODE_SHADER_IN &&
                field(s, h, NIR_VAR_FIELD_SLOT) >= NIR_SLOT_SYSTEM_VALUE_SUBGROUP_SIZE)
                set_mode(s, h, NIR_MODE_SYSTEM);
        progress = true;
    }
    if (made.count)
        qsort(made.at, made.count, sizeof *made.at, compare_keys);
    for (u32 i = 0; i < made.count; i++)
        insert_before(s, GLOBALS, made.at[i].key[5]);
    return progress;
}

/* Whether only `function` uses a variable, and its address goes nowhere that would keep the old mode. */
static bool stays_within(const nir_shader *s, handle h, handle function)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        const node *n = N(user);
        if (n->func != function)
            return false;
        if (n->kind == NIR_KIND_INTRINSIC) {
            const nir_intr_info *info = &nir_intr_infos[n->op];
            if (u - n->src >= info->nsrc || info->srcs[u - n->src].rule != NIR_RULE_DEREF)
                return false;
        } else if (!is_path(s, u) || !stays_within(s, user, function)) {
            return false;
        }
    }
    return true;
}

/* Only the entry point can have them: another function's locals would not last from one call to the next. */
bool lower_global_vars_to_local(nir_shader *s)
{
    handle entry = entry_point(s);
    if (!entry || N(entry)->uses)
        return false;
    bool progress = false;
    FOR_GLOBALS(variable)
        if (var_mode(s, variable) == NIR_MODE_SHADER_TEMP && stays_within(s, variable, entry)) {
            set_mode(s, variable, NIR_MODE_FUNCTION_TEMP);
            move_before(s, BEGIN(entry), variable);
            progress = true;
        }
    return progress;
}
