/* Returns and calls. */
#include "passes.h"

/* Each move nests what follows one level deeper, so a long run of early returns gets a loop instead. */
enum { MAX_MOVES = 16 };

static bool is_return(const nir_shader *s, handle h) { return is_op(s, h, NIR_KIND_JUMP, NIR_JUMP_RETURN); }

/* Drop the returns after which nothing would run, and return how many are left. What follows an if whose then arm
 * returns moves into its else arm, which makes that return one of these. */
static u32 drop_last_returns(nir_shader *s, handle function, bool *progress)
{
    u32 left = 0, moves = 0;
    handle last = END(function); /* ends the list being walked; 0 if more of the function follows that list */
    for (handle h = N(last)->prev, before; h != BEGIN(function); h = before) {
        before = N(h)->prev;
        if (N(h)->kind < NIR_KIND_JUMP)
            continue;
        if (is_return(s, h)) {
            left += !last;
            *progress = true;
            if (last)
                remove_node(s, h);
        } else if (is_marker(s, h, NIR_MARKER_END_IF)) {
            if (last && N(h)->next != last && is_return(s, N(h - 1)->prev) && N(before)->kind != NIR_KIND_JUMP &&
                moves++ < MAX_MOVES) {
                for (handle phi; N(phi = N(h)->next)->kind == NIR_KIND_PHI;)
                    replace_node(s, phi, DEF(phi, 0));
                move_before(s, last, h);
            }
            N(h - 2)->tmp = last;
            last = N(h - 1)->tmp = N(h)->next == last ? h : 0;
        } else if (is_marker(s, h, NIR_MARKER_ELSE)) {
            last = N(h)->tmp ? h : 0;
        } else if (is_marker(s, h, NIR_MARKER_END_LOOP)) {
            N(h - 1)->tmp = last;
            last = 0;
        } else if (N(h)->kind == NIR_KIND_MARKER) {
            last = N(h)->tmp;
        }
    }
    return left;
}

static handle new_return_flag(nir_shader *s, handle function)
{
    handle variable = new_variable(s, add_string(s, "return", 6), type_of_shape(SHAPE_BOOL), NIR_MODE_FUNCTION_TEMP);
    insert_before(s, BEGIN(function), variable);
    handle at = first_node(s, function), flag = emit_deref_var(s, at, variable, pointer_shape(s));
    emit_store(s, at, flag, emit_const(s, at, SHAPE_BOOL, false), 0);
    return flag;
}

/* The other returns break from a loop around the whole body. Those inside loops set a flag, tested after each. */
bool lower_returns(nir_shader *s, handle function)
{
    bool progress = false;
    if (!s->has_returns || !drop_last_returns(s, function, &progress))
        return progress;
    handle wrapper = emit_loop(s, first_node(s, function)), flag = 0;
    move_before(s, END(function), wrapper + 1);
    if (N(N(wrapper + 1)->prev)->kind != NIR_KIND_JUMP)
        emit_jump(s, wrapper + 1, NIR_JUMP_BREAK);

    u32 depth = 0, returning = 0; /* how many of the open loops, from the outermost on, hold a return */
    FOR_BETWEEN(h, wrapper, wrapper + 1) {
        depth += is_marker(s, h, NIR_MARKER_LOOP);
        if (is_return(s, h)) {
            if ((returning = depth)) {
                flag = flag ? flag : new_return_flag(s, function);
                emit_store(s, h, flag, emit_const(s, h, SHAPE_BOOL, true), 0);
            }
            emit_jump(s, h, NIR_JUMP_BREAK);
            remove_node(s, h);
        } else if (is_marker(s, h, NIR_MARKER_END_LOOP) && returning > --depth) {
            returning = depth;
            handle at = h_next;
            while (N(at)->kind == NIR_KIND_PHI)
                at = N(at)->next;
            emit_jump(s, emit_if(s, at, emit_load(s, at, flag, 0)) + 1, NIR_JUMP_BREAK);
        }
    }
    if (flag) {
        cfg g = cfg_build(s, function);
        repair_ssa(s, function, &g);
    }
    return true;
}

/* A function's `tmp` is its place in an array of these. */
typedef struct {
    handle waits_for;
    u32 waiting;      /* its uses of functions that are not in order yet */
    double total[3];  /* its nodes, sources and data words once inlined, which may be astronomical */
    bool stays;
} vertex;

#define VERTEX(function) (&graph[N(function)->tmp])
#define CALLER(u) (N(s->srcs[u].user)->func)

static bool gets_inlined(const nir_shader *s, handle user)
{
    if (N(user)->kind != NIR_KIND_CALL)
        return false;
    unsigned flags = N(DEF(user, 0))->flags;
    return !(flags & NIR_FUNCTION_FLAG_EXTERNAL) &&
           !((flags & NIR_FUNCTION_FLAG_NOINLINE) && s->info[NIR_INFO_HONOR_DONT_INLINE]);
}

/* Kahn's topological sort. */
static handle *callees_first(nir_shader *s, vertex *graph, u32 count)
{
    handle *order = SCRATCH(handle, count), culprit = 0;
    u32 done = 0;
    FOR_FUNCTIONS(function)
        FOR_USES(u, function) VERTEX(CALLER(u))->waiting++;
    FOR_FUNCTIONS(function)
        if (!VERTEX(function)->waiting)
            order[done++] = function;
    for (u32 i = 0; i < done; i++)
        FOR_USES(u, order[i])
            if (!--VERTEX(CALLER(u))->waiting)
                order[done++] = CALLER(u);
    if (done == count)
        return order;
    FOR_FUNCTIONS(function)
        if (VERTEX(function)->waiting)
            FOR_USES(u, function) VERTEX(culprit = CALLER(u))->waits_for = function;
    while (count--) /* enough steps to end on a cycle */
        culprit = VERTEX(culprit)->waits_for;
    stop(s, NIR_INVALID, culprit, "recursion: function \"%s\" calls itself, directly or through others",
         STRING(DATA(culprit)[0]));
}

/* Make room for all that inlining adds, or refuse it, before any of the work is done. */
static void reserve_growth(nir_shader *s, vertex *graph, const handle *order, u32 count)
{
    bool copies = false;
    FOR_FUNCTIONS(function)
        FOR_USES(u, function) copies |= u_next || VERTEX(function)->stays || !gets_inlined(s, s->srcs[u].user);
    if (!copies)
        return;
    double growth[3] = {0};
    for (u32 i = 0; i < count; i++) {
        handle function = order[i];
        if (!N(function)->kind)
            continue;
        size_t own[3] = {0};
        for (handle h = first_node(s, function); N(function)->uses && h != BEGIN(function); h = N(h)->next)
            own[0]++, own[1] += N(h)->nsrc, own[2] += N(h)->ndata;
        vertex *v = VERTEX(function);
        FOR_USES(u, function) v->stays |= !gets_inlined(s, s->srcs[u].user);
        for (int k = 0; k < 3; k++) {
            v->total[k] += own[k];
            growth[k] += (v->stays ? v->total[k] : 0) - own[k]; /* the last call takes the original */
            FOR_USES(u, function) VERTEX(CALLER(u))->total[k] += gets_inlined(s, s->srcs[u].user) ? v->total[k] : 0;
        }
    }
    if (s->nnodes + growth[0] > MAX_NODES || s->nsrcs + growth[1] > MAX_POOL || s->ndata + growth[2] > MAX_POOL)
        stop(s, NIR_LIMIT, 0, "inlining would make the shader hold more than %d instructions or %d operands", MAX_NODES,
             MAX_POOL);
    reserve(s, growth[0], growth[1], growth[2]);
}

/* An original's `tmp` is its copy. */
static void copy_sources(nir_shader *s, handle h, handle callee)
{
    handle copy = N(h)->tmp;
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        const source *src = SRC(h, i);
        set_src(s, copy, i, N(src->def)->func == callee ? N(src->def)->tmp : src->def);
        SRC(copy, i)->aux = N(h)->kind == NIR_KIND_PHI ? N(src->aux)->tmp : src->aux;
    }
}

static void copy_body(nir_shader *s, handle call, handle at)
{
    handle callee = DEF(call, 0), phis = 0; /* A phi waits until its sources have copies, in a list linked by `tmp`. */
    FOR_LOCALS(h, callee) {
        handle copy = copy_node(s, h);
        insert_before(s, BEGIN(N(call)->func), N(h)->tmp = copy);
    }
    FOR_BODY(h, callee) {
        if (is_intrinsic(s, h, NIR_INTR_LOAD_PARAM)) {
            N(h)->tmp = DEF(call, 1 + DATA(h)[0]);
            continue;
        }
        handle copy = copy_shell(s, h, at);
        if (N(h)->kind == NIR_KIND_PHI)
            N(copy)->tmp = phis, phis = h;
        else
            copy_sources(s, h, callee);
    }
    for (; phis; phis = N(N(phis)->tmp)->tmp)
        copy_sources(s, phis, callee);
}

static void move_body(nir_shader *s, handle call, handle at)
{
    handle callee = DEF(call, 0);
    FOR_LOCALS(h, callee) move_before(s, BEGIN(N(call)->func), h);
    handle caller = N(call)->func;
    FOR_BODY(h, callee) {
        N(h)->func = caller;
        N(h)->mark = 0; /* as in move_before */
        if (is_intrinsic(s, h, NIR_INTR_LOAD_PARAM))
            replace_node(s, h, DEF(call, 1 + DATA(h)[0]));
    }
    handle first = first_node(s, callee), last = N(END(callee))->prev;
    if (first != END(callee)) {
        link_nodes(s, BEGIN(callee), END(callee));
        link_nodes(s, N(at)->prev, first);
        link_nodes(s, last, at);
    }
}

/* Callers go first and the walk goes on through what it inlines, so no body is copied only to be copied again. */
static bool inline_calls(nir_shader *s, vertex *graph, handle function)
{
    bool progress = false;
    for (handle h = first_node(s, function); h != END(function) && !is_one_function(s); h = N(h)->next) {
        if (N(h)->kind != NIR_KIND_CALL || !gets_inlined(s, h))
            continue;
        handle call = h, callee = DEF(call, 0), at = call;
        h = N(call)->prev;
        if (N(N(END(callee))->prev)->kind == NIR_KIND_JUMP) /* a halt, which must end its list */
            at = emit_if(s, call, emit_const(s, call, SHAPE_BOOL, true)) + 1;
        bool is_last = !VERTEX(callee)->stays && !SRC(call, 0)->prev && !SRC(call, 0)->next;
        (is_last ? move_body : copy_body)(s, call, at);
        remove_node(s, call);
        if (is_last)
            remove_function(s, callee);
        progress = true;
    }
    return progress;
}

bool inline_functions(nir_shader *s)
{
    handle entry = entry_point(s);
    if (is_one_function(s) && !N(N(FUNCTIONS)->next)->uses)
        return false;
    u32 count = 0;
    FOR_FUNCTIONS(function) N(function)->tmp = count++;
    vertex *graph = SCRATCH(vertex, count);
    const handle *order = callees_first(s, graph, count);

    bool progress = false;
    unsigned roots = NIR_FUNCTION_FLAG_ENTRYPOINT | NIR_FUNCTION_FLAG_EXPORTED | NIR_FUNCTION_FLAG_EXTERNAL;
    for (u32 i = count; i--;) {
        handle function = order[i];
        VERTEX(function)->stays = (N(function)->flags & roots) || (!entry && !N(function)->uses);
        if (N(function)->uses) {
            progress |= lower_local_initializers(s, function);
            progress |= lower_returns(s, function);
        } else if (!VERTEX(function)->stays) {
            remove_function(s, function);
            progress = true;
        }
    }
    reserve_growth(s, graph, order, count);
    for (u32 i = count; i--;)
        if (N(order[i])->kind && VERTEX(order[i])->stays)
            progress |= inline_calls(s, graph, order[i]);
    return progress;
}
