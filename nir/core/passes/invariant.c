/* Makes the arithmetic that feeds an invariant output exact, so that two shaders that compute it alike agree.
 * Beyond what needs.c follows, an access to memory needs whatever may have written there. */
#include "passes.h"

enum { EXACT = NIR_FP_EXACT | NIR_FP_NO_RECIP };

/* Writes are filed under their variable, and under these keys plus their mode. */
enum { UNKNOWN_IN_MODE = MAX_NODES, ALL_IN_MODE = MAX_NODES + NIR_MODE_COUNT };

static bool is_writable(const nir_shader *s, handle deref)
{
    if (N(deref)->kind != NIR_KIND_DEREF)
        return false;
    switch (deref_mode(s, deref)) {
    case NIR_MODE_FUNCTION_TEMP: case NIR_MODE_SHADER_TEMP: case NIR_MODE_SHADER_OUT: case NIR_MODE_SHARED:
    case NIR_MODE_SSBO: case NIR_MODE_GLOBAL: case NIR_MODE_GENERIC:
        return true;
    default: return false;
    }
}

/* The member that is selected first on the way to a deref, or NO_INDEX. */
static u32 outermost_member(const nir_shader *s, handle h)
{
    u32 member = NO_INDEX;
    for (; is_part(N(h)); h = DEF(h, 0))
        if (N(h)->op == NIR_DEREF_STRUCT)
            member = DATA(h)[NIR_DEREF_FIELD_MEMBER];
    return member;
}

static bool is_invariant(const nir_shader *s, handle variable)
{
    return field(s, variable, NIR_VAR_FIELD_FLAGS) & NIR_VAR_FLAG_INVARIANT;
}

static void file_write(nir_shader *s, needs *n, handle h, handle deref)
{
    u32 member = outermost_member(s, deref), mode = deref_mode(s, deref);
    handle variable = variable_of(s, deref), members = field(s, variable, NIR_VAR_FIELD_MEMBERS);
    file_under(s, n, variable ? variable : UNKNOWN_IN_MODE + mode, h);
    file_under(s, n, ALL_IN_MODE + mode, h);
    if (mode == NIR_MODE_SHADER_OUT &&
        (!variable || is_invariant(s, variable) ||
         (members && (member == NO_INDEX || is_invariant(s, members + member)))))
        need(s, n, h);
}

/* Leaves `seen` set on what an invariant output depends on. */
static void find_needed(nir_shader *s, handle function)
{
    needs n = {0};
    FOR_BODY(h, function) {
        note_node(s, &n, h);
        for (u32 i = 0; N(h)->kind == NIR_KIND_INTRINSIC && N(h)->op != NIR_INTR_LOAD_DEREF && i < N(h)->nsrc; i++)
            if (is_writable(s, DEF(h, i)))
                file_write(s, &n, h, DEF(h, i));
    }
    for (handle h; (h = next_needed(s, &n));)
        for (u32 i = 0; N(h)->kind == NIR_KIND_INTRINSIC && i < N(h)->nsrc; i++) {
            handle def = DEF(h, i);
            if (!is_writable(s, def))
                continue;
            handle variable = variable_of(s, def);
            need_list(s, &n, variable ? variable : ALL_IN_MODE + deref_mode(s, def));
            need_list(s, &n, UNKNOWN_IN_MODE + deref_mode(s, def));
        }
}

static bool has_invariant_output(const nir_shader *s)
{
    FOR_GLOBALS(h) {
        if (DATA(h)[NIR_VAR_FIELD_MODE] != NIR_MODE_SHADER_OUT)
            continue;
        if (is_invariant(s, h))
            return true;
        handle members = field(s, h, NIR_VAR_FIELD_MEMBERS);
        for (handle m = members; m && m < s->nnodes && is_op(s, m, NIR_KIND_VARIABLE, 1); m++)
            if (is_invariant(s, m))
                return true;
    }
    return false;
}

bool propagate_invariant(nir_shader *s)
{
    if (!has_invariant_output(s))
        return false;
    /* Values cross calls through pointers, which are not followed: with several functions, all of them count. */
    bool alone = is_one_function(s), progress = false;
    FOR_FUNCTIONS(function) {
        if (alone)
            find_needed(s, function);
        FOR_BODY(h, function) {
            node *n = N(h);
            unsigned flags = n->kind == NIR_KIND_ALU && (n->seen || !alone) ? nir_op_infos[n->op].fp_math & EXACT : 0;
            progress |= flags & ~n->flags;
            n->flags |= flags;
        }
    }
    return progress;
}
