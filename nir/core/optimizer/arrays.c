/* Splitting the locals that stay in memory, so that each takes no more than the parts of it that are used. */
#include "optimizer.h"

#include <stdio.h>

/* Whether all that is done with a part, and with the parts of that, is to load, store or copy. */
static bool is_only_accessed(const nir_shader *s, handle deref)
{
    FOR_USES(u, deref) {
        handle user = s->srcs[u].user;
        bool accesses = (is_access(s, user) && is_first_source(s, u)) || is_intrinsic(s, user, NIR_INTR_COPY_DEREF);
        if (is_path(s, u) ? !is_only_accessed(s, user) : !accesses)
            return false;
    }
    return true;
}

/* An array or a struct can be split if each use names one of its parts by a constant. */
static bool can_split(const nir_shader *s, handle variable)
{
    if ((var_type(s, variable) & TYPE_IMMEDIATE) || !N(variable)->uses || field(s, variable, NIR_VAR_FIELD_INITIALIZER))
        return false;
    FOR_USES(u, variable)
        FOR_USES(v, s->srcs[u].user)
            if (!is_path(s, v) || known_index(s, s->srcs[v].user) == NO_INDEX || !is_only_accessed(s, s->srcs[v].user))
                return false;
    return true;
}

/* A variable for one part, named as the part is spelt. It follows the whole, so it is split in its turn. */
static handle declare_part(nir_shader *s, handle variable, handle part)
{
    u32 index = known_index(s, part);
    bool is_member = N(part)->op == NIR_DEREF_STRUCT;
    char name[NIR_MAX_PART_NAME];
    const char *whole = STRING(DATA(variable)[NIR_VAR_FIELD_NAME]);
    if (is_member)
        snprintf(name, sizeof name, "%s.%s", whole, STRING(type_member(s, var_type(s, variable), index)[MEMBER_NAME]));
    else
        snprintf(name, sizeof name, "%s[%u]", whole, index);
    u32 spelt = *whole ? add_string(s, name, strlen(name)) : 0;
    handle h = copy_node(s, variable);
    DATA(h)[NIR_VAR_FIELD_NAME] = spelt;
    DATA(h)[NIR_VAR_FIELD_TYPE] = deref_type(s, part);
    insert_after(s, variable, h);
    return h;
}

static void split(nir_shader *s, handle variable, table *parts)
{
    FOR_USES(u, variable) {
        handle whole = s->srcs[u].user;
        FOR_USES(v, whole) {
            handle part = s->srcs[v].user, *own = table_at(s, parts, (u64)variable << 32 | known_index(s, part));
            *own = *own ? *own : declare_part(s, variable, part);
            replace_node(s, part, emit_deref_var(s, part, *own, shape_of(s, part)));
        }
        remove_node(s, whole);
    }
}

bool split_array_vars(nir_shader *s, handle function)
{
    if (s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL) /* There an index may run on into the next row or member. */
        return false;
    bool progress = false;
    table parts = {0};
    for (handle h = N(END(function))->next; h != BEGIN(function); h = N(h)->next)
        if (can_split(s, h)) {
            split(s, h, &parts);
            h = N(h)->prev;
            remove_node(s, N(h)->next);
            progress = true;
        }
    return progress;
}
