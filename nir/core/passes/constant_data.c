/* Tables of constants. A variable of the constant mode holds its data once, where a local is filled by stores. */
#include "passes.h"

/* Whether all that is done with a variable, or with a deref of it, is to read it. The instruction `fill` is let off. */
static bool is_only_read(const nir_shader *s, handle h, handle fill)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        if (is_intrinsic(s, user, NIR_INTR_LOAD_DEREF) || is_intrinsic(s, user, NIR_INTR_COPY_DEREF)) {
            bool is_written = N(user)->op == NIR_INTR_COPY_DEREF && is_first_source(s, u);
            if (is_volatile(s, user) || (is_written && user != fill))
                return false;
        } else if (!is_path(s, u) || !is_only_read(s, user, fill)) {
            return false;
        }
    }
    return true;
}

static bool is_table(const nir_shader *s, handle variable)
{
    return var_mode(s, variable) == NIR_MODE_CONSTANT && field(s, variable, NIR_VAR_FIELD_INITIALIZER);
}

bool has_tables(const nir_shader *s)
{
    FOR_GLOBALS(variable)
        if (is_table(s, variable))
            return true;
    return false;
}

/* The variable, if a deref names the whole of one. */
static handle whole_variable(const nir_shader *s, handle deref)
{
    return N(deref)->op == NIR_DEREF_VAR ? DEF(deref, 0) : 0;
}

/* A kernel is left alone, since its constant memory has addresses and a layout that a local need not have. */
static bool make_table(nir_shader *s, handle variable)
{
    if (N(field(s, variable, NIR_VAR_FIELD_INITIALIZER))->ndata <= NIR_MAX_SMALL_TABLE || !N(variable)->uses ||
        !is_private(var_mode(s, variable)) || s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL ||
        !is_only_read(s, variable, 0))
        return false;
    set_mode(s, variable, NIR_MODE_CONSTANT);
    move_before(s, GLOBALS, variable);
    return true;
}

bool initializers_to_tables(nir_shader *s)
{
    bool progress = false;
    FOR_GLOBALS(variable) progress |= make_table(s, variable);
    FOR_FUNCTIONS(function)
        FOR_LOCALS(variable, function) progress |= make_table(s, variable);
    return progress;
}

/* `searched` holds the variables whose uses were looked through, since once is enough for each. */
bool read_tables_in_place(nir_shader *s, handle function)
{
    if (!s->has_copies)
        return false;
    bool progress = false;
    table searched = {0};
    FOR_BODY(h, function) {
        if (!is_intrinsic(s, h, NIR_INTR_COPY_DEREF))
            continue;
        handle copy = whole_variable(s, DEF(h, 0)), original = whole_variable(s, DEF(h, 1));
        if (!copy || !original || !is_table(s, original) || !is_private(var_mode(s, copy)) ||
            field(s, copy, NIR_VAR_FIELD_INITIALIZER) || shape_of(s, DEF(h, 0)) != shape_of(s, DEF(h, 1)) ||
            (*table_at(s, &searched, copy))++ || !is_only_read(s, copy, h))
            continue;
        remove_node(s, h);
        FOR_USES(u, copy) {
            set_use(s, u, original);
            derive_again(s, s->srcs[u].user);
        }
        remove_node(s, copy);
        progress = true;
    }
    return progress;
}

bool remove_dead_tables(nir_shader *s)
{
    bool progress = false;
    FOR_GLOBALS(variable)
        if (!N(variable)->uses && is_table(s, variable) && s->info[NIR_INFO_STAGE] != NIR_STAGE_KERNEL) {
            remove_node(s, variable); /* A kernel's stay, since the host can look them up by name. */
            progress = true;
        }
    return progress;
}

handle fold_table_load(nir_shader *s, handle load)
{
    handle deref = DEF(load, 0);
    u32 leaf = 0, component = 0;
    for (; is_part(N(deref)); deref = DEF(deref, 0)) {
        u32 whole = deref_type(s, DEF(deref, 0)), index = known_index(s, deref);
        if (index == NO_INDEX)
            return 0;
        if (type_shape(whole))
            component = index;
        else if (N(deref)->op == NIR_DEREF_ARRAY)
            leaf += index * type_leaves(s, deref_type(s, deref));
        else
            while (index--)
                leaf += type_leaves(s, type_member(s, whole, index)[MEMBER_TYPE]);
    }
    handle variable = whole_variable(s, deref);
    if (!variable || !is_table(s, variable) || is_volatile(s, load))
        return 0;
    handle initializer = DATA(variable)[NIR_VAR_FIELD_INITIALIZER];
    u64 values[MAX_COMPONENTS] = {0};
    for (unsigned c = 0; N(initializer)->ndata && c < N(load)->comps; c++)
        values[c] = const_value(s, DATA(initializer)[leaf], component + c);
    return emit(s, load, new_const(s, shape_of(s, load), values));
}
