/* Tables of constants. A variable of the constant mode holds its data once, where a local is filled by stores. */
#include "passes.h"

typedef LIST(handle) handles;

/* Whether all that is done with a variable, or with a deref of it, is to read it. The copy `fill` is let off, and so is
 * each store of a constant if there is a list of `stores` to put it in. */
static bool is_only_read(nir_shader *s, handle h, handle fill, handles *stores)
{
    FOR_USES(u, h) {
        handle user = s->srcs[u].user;
        if (is_intrinsic(s, user, NIR_INTR_LOAD_DEREF) || is_intrinsic(s, user, NIR_INTR_COPY_DEREF)) {
            bool is_written = N(user)->op == NIR_INTR_COPY_DEREF && is_first_source(s, u);
            if (is_volatile(s, user) || (is_written && user != fill))
                return false;
        } else if (stores && is_intrinsic(s, user, NIR_INTR_STORE_DEREF) && is_const(s, DEF(user, 1))) {
            PUSH(*stores, user);
        } else if (!is_path(s, u) || !is_only_read(s, user, fill, stores)) {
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
        !is_only_read(s, variable, 0, NULL))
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

static void replace_variable(nir_shader *s, handle old, handle new)
{
    FOR_USES(u, old) {
        set_use(s, u, new);
        derive_again(s, s->srcs[u].user);
    }
    remove_node(s, old);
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
            (*table_at(s, &searched, copy))++ || !is_only_read(s, copy, h, NULL))
            continue;
        remove_node(s, h);
        replace_variable(s, copy, original);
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

/* Which of its variable's vectors a deref is of, or is a component of; NO_INDEX if that is not known. */
static u32 leaf_of(const nir_shader *s, handle deref)
{
    u32 leaf = 0;
    for (; is_part(N(deref)); deref = DEF(deref, 0)) {
        u32 whole = deref_type(s, DEF(deref, 0)), index = known_index(s, deref);
        if (index == NO_INDEX)
            return NO_INDEX;
        if (N(deref)->op == NIR_DEREF_STRUCT)
            while (index--)
                leaf += type_leaves(s, type_member(s, whole, index)[MEMBER_TYPE]);
        else if (!type_shape(whole))
            leaf += index * type_leaves(s, deref_type(s, deref));
    }
    return leaf;
}

handle fold_table_load(nir_shader *s, handle load)
{
    handle deref = DEF(load, 0), variable = variable_of(s, deref);
    if (!variable || !is_table(s, variable) || is_volatile(s, load) || leaf_of(s, deref) == NO_INDEX)
        return 0;
    u32 leaf = leaf_of(s, deref), component = component_index(s, deref) ? known_index(s, deref) : 0;
    handle initializer = DATA(variable)[NIR_VAR_FIELD_INITIALIZER];
    u64 values[MAX_COMPONENTS] = {0};
    for (unsigned c = 0; N(initializer)->ndata && c < N(load)->comps; c++)
        values[c] = const_value(s, DATA(initializer)[leaf], component + c);
    return emit(s, load, new_const(s, shape_of(s, load), values));
}

/* The constant that each vector of a variable gets, if the stores give each vector one and the same; or NULL. */
static handle *stored_constants(nir_shader *s, const handles *stores, u32 leaves)
{
    handle *constants = SCRATCH(handle, leaves);
    for (const handle *store = stores->at; store < stores->at + stores->count; store++) {
        handle deref = DEF(*store, 0), value = DEF(*store, 1);
        u32 leaf = leaf_of(s, deref);
        if (leaf == NO_INDEX || component_index(s, deref) || DATA(*store)[0] != all_components(s, value) ||
            is_volatile(s, *store) || (constants[leaf] && !are_equal(s, constants[leaf], value)))
            return NULL;
        leaves -= !constants[leaf];
        constants[leaf] = value;
    }
    return leaves ? NULL : constants;
}

static bool holds(const nir_shader *s, handle table, u32 type, const handle *constants)
{
    if (!types_match(s, var_type(s, table), type))
        return false;
    for (u32 i = 0; i < type_leaves(s, type); i++)
        if (!are_equal(s, DATA(DATA(table)[NIR_VAR_FIELD_INITIALIZER])[i], constants[i]))
            return false;
    return true;
}

/* A load that comes before its store was undefined, so it does not matter where the stores are. */
bool stores_to_tables(nir_shader *s, handle function)
{
    bool progress = false;
    table made = {0}; /* by a hash of their constants */
    FOR_LOCALS(variable, function) {
        handles stores = {0};
        u32 type = var_type(s, variable), leaves = type_leaves(s, type);
        const handle *constants;
        if (leaves <= NIR_MAX_SMALL_TABLE || s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL ||
            field(s, variable, NIR_VAR_FIELD_INITIALIZER) || !is_only_read(s, variable, 0, &stores) ||
            stores.count < leaves || !(constants = stored_constants(s, &stores, leaves)))
            continue;
        for (u32 i = 0; i < stores.count; i++)
            remove_node(s, stores.at[i]);
        u64 hash = 1;
        for (u32 i = 0; i < leaves; i++)
            hash = 31 * hash + 2 * const_value(s, constants[i], 0); /* It stays odd, since no key may be 0. */
        handle *same = table_at(s, &made, hash);
        if (*same && holds(s, *same, type, constants)) {
            replace_variable(s, variable, *same);
        } else {
            handle initializer = new_node(s, NIR_KIND_INITIALIZER, 0, 0, 0, leaves);
            memcpy(DATA(initializer), constants, leaves * sizeof(handle));
            set_field(s, variable, NIR_VAR_FIELD_INITIALIZER, initializer);
            make_table(s, variable);
            *same = is_table(s, variable) ? variable : 0;
        }
        progress = true;
    }
    return progress;
}
