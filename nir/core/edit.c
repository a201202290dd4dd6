/* The builder's commands that change what a shader already holds. */
#include "commands.h"

static void set_cursor(nir_shader *s, handle h, bool before)
{
    if (h && before)
        h = N(live(s, h))->prev;
    REQUIRE(!h || (N(live(s, h))->func && (is_instr(N(h)) || N(h)->kind == NIR_KIND_MARKER) &&
                   !is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_END)),
            h, "the cursor must be inside a function's body");
    handle function = N(h)->func;
    N(function)->seen = h == BEGIN(function) && N(h)->next == END(function);
    s->straight = N(function)->seen ? function : 0;
    s->cursor = s->constants = h;
}

/* The new nodes' location is that of node `like`, which may have been removed, or a source position that follows, or
 * the present one with an origin that follows. */
static void set_location(nir_shader *s, reader *r, unsigned what_follows, handle like)
{
    enum { NOTHING, POSITION, ORIGIN };
    u32 words[LOC_WORDS] = {0};
    if (what_follows == NOTHING) {
        s->loc = like < s->nnodes ? N(like)->loc : 0;
        return;
    }
    if (what_follows == ORIGIN && s->loc)
        memcpy(words, &s->data[s->loc], sizeof words);
    u32 *name = &words[what_follows == ORIGIN ? LOC_ORIGIN : LOC_FILE];
    read_words(s, r, name, what_follows == ORIGIN ? 1 : LOC_ORIGIN);
    *name = resolve_name(s, r, *name);
    reserve(s, 0, 0, LOC_WORDS);
    memcpy(&s->data[s->loc = s->ndata], words, sizeof words);
    s->ndata += LOC_WORDS;
}

/* Change a field of a variable, an index of an intrinsic, the type of a deref or the name of a function. */
static void set_data(nir_shader *s, const reader *r, handle h, u32 i, u32 value)
{
    const nir_field *field = NULL;
    if (N(h)->kind == NIR_KIND_VARIABLE && i < NIR_VAR_FIELD_COUNT)
        field = &nir_variable_fields[i];
    else if (N(h)->kind == NIR_KIND_INTRINSIC && i < N(h)->ndata)
        field = &nir_intr_infos[N(h)->op].indices[i];
    else if (N(h)->kind == NIR_KIND_FUNCTION && !i)
        field = &nir_variable_fields[NIR_VAR_FIELD_NAME];
    else if (N(h)->kind == NIR_KIND_DEREF && i == NIR_DEREF_FIELD_TYPE)
        field = &nir_variable_fields[NIR_VAR_FIELD_TYPE];
    REQUIRE(field, h, "field %u of this node cannot be set", i);
    value = resolve_word(s, r, field, value);
    check_word(s, h, field, value);
    set_field(s, h, i, value);
}

/* `new` may stand wherever `old` does without breaking what the printer relies on. */
static void check_replacement(nir_shader *s, handle old, handle new)
{
    REQUIRE(shape_of(s, old) == shape_of(s, new) && (N(old)->bits || N(old)->kind == N(new)->kind), old,
            "a %ux%u value cannot replace a %ux%u one", N(new)->bits, N(new)->comps, N(old)->bits, N(old)->comps);
}

static void set_alu_src(nir_shader *s, handle h, u32 i, handle def, u64 swizzle)
{
    REQUIRE(N(def)->bits == N(DEF(h, i))->bits, h, "a %u-bit value cannot replace a %u-bit one", N(def)->bits,
            N(DEF(h, i))->bits);
    for (unsigned c = 0; c < alu_src_comps(s, h, i); c++)
        REQUIRE(swizzle_at(swizzle, c) < N(def)->comps, h, "the value has no component %u", swizzle_at(swizzle, c));
    set_src(s, h, i, def);
    SRC(h, i)->aux = swizzle;
}

static void retype(nir_shader *s, handle h, unsigned op, unsigned bits)
{
    node *n = N(h);
    REQUIRE(is_instr(n) && n->kind != NIR_KIND_DEREF && n->bits && (n->bits == bits || (n->bits | bits) == (1 | 32)), h,
            "only a boolean can change its width");
    if (n->kind == NIR_KIND_ALU && n->op != op) {
        REQUIRE(op < NIR_OP_COUNT && nir_op_infos[op].nsrc == n->nsrc && !nir_op_infos[op].dest.comps &&
                    !nir_op_infos[n->op].dest.comps, h, "an opcode can give way only to one that takes the same sources");
        n->op = op;
    }
    for (u32 i = 0; n->kind == NIR_KIND_LOAD_CONST && n->bits != bits && i < n->ndata; i++)
        DATA(h)[i] = DATA(h)[i] ? UINT32_MAX >> (32 - bits) : 0;
    n->bits = bits;
}

static void copy_to_cursor(nir_shader *s, handle h)
{
    REQUIRE(is_instr(N(h)), h, "only an instruction can be copied");
    s->unchecked = s->nnodes;
    place(s, copy_node(s, h));
    if (is_constant(N(h)))
        N(s->cursor)->flags = 0;
    s->unchecked = 0;
}

static u32 marker_count(const nir_shader *s, handle h)
{
    return is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_IF) ? 3 : is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_LOOP) ? 2 : 0;
}

static void remove_checked(nir_shader *s, handle h)
{
    const node *n = N(h);
    if (n->kind == NIR_KIND_FUNCTION) {
        FOR_USES(u, h) REQUIRE(N(s->srcs[u].user)->func == h, h, "the function is still in use");
        if (N(s->cursor)->func == h)
            s->cursor = s->constants = 0;
        remove_function(s, h);
        return;
    }
    u32 markers = marker_count(s, h);
    REQUIRE(n->next && (is_instr(n) || n->kind == NIR_KIND_VARIABLE || markers), h,
            "only an instruction, a variable, a function, an if or a loop can be removed");
    FOR_USES(u, h) REQUIRE(s->srcs[u].user == h, h, "the node is still in use");
    for (handle end = h + (markers ? markers : 1); h < end; h++) {
        if (s->cursor == h)
            s->cursor = N(h)->prev;
        remove_node(s, h);
    }
}

/* An if or a loop takes its contents along, and the phis after it, which merge its paths. */
static void move_to_cursor(nir_shader *s, handle h)
{
    u32 markers = marker_count(s, h);
    REQUIRE((is_instr(N(h)) || markers) && s->cursor && N(h)->func == N(s->cursor)->func, h,
            "only an instruction, an if or a loop can be moved, and within its function");
    handle last = markers ? h + markers - 1 : h;
    while (markers && N(N(last)->next)->kind == NIR_KIND_PHI)
        last = N(last)->next;
    if (s->cursor == last)
        return;
    for (handle inner = h; inner != last; inner = N(inner)->next)
        REQUIRE(inner != s->cursor, h, "an if or a loop cannot be moved into itself");
    for (handle next = h; s->cursor != last; s->cursor = h) {
        next = N(h = next)->next;
        unlink_node(s, h);
        insert_after(s, s->cursor, h);
    }
}

void edit(nir_shader *s, reader *r, const command *c)
{
    handle h = c->count, def;
    u32 word;
    switch (c->kind) {
    case NIR_KIND_SET_CURSOR: set_cursor(s, h, c->op); return;
    case NIR_KIND_SET_LOCATION: set_location(s, r, c->op, h); return;
    case NIR_KIND_SET_INFO:
        REQUIRE(c->op < NIR_INFO_COUNT, 0, "there is no info field %u", c->op);
        word = resolve_word(s, r, &nir_info_fields[c->op], read_word(s, r));
        check_word(s, 0, &nir_info_fields[c->op], word);
        s->info[c->op] = word;
        return;
    case NIR_KIND_SET_FLAGS:
        REQUIRE(!is_constant(N(live(s, h))), h, "a constant has no flags");
        s->edited |= N(h)->kind == NIR_KIND_TEX;
        N(h)->flags = N(h)->kind == NIR_KIND_ALU ? c->flags & alu_flags(N(h)->op) : c->flags;
        if (N(h)->kind == NIR_KIND_MARKER || N(h)->kind == NIR_KIND_FUNCTION)
            check_node(s, h);
        return;
    }
    s->edited = true;
    end_straight(s);
    switch (c->kind) {
    case NIR_KIND_SET_DATA: set_data(s, r, live(s, h), c->op, read_word(s, r)); break;
    case NIR_KIND_SET_SRC:
        word = read_word(s, r);
        def = live(s, read_word(s, r));
        REQUIRE(word < N(live(s, h))->nsrc, h, "there is no source %u", word);
        if (N(h)->kind == NIR_KIND_ALU && c->op) {
            set_alu_src(s, h, word, def, read_pair(s, r));
            break;
        }
        check_replacement(s, N(h)->kind == NIR_KIND_PHI ? h : DEF(h, word), def);
        if (N(h)->kind == NIR_KIND_PHI && c->op)
            SRC(h, word)->aux = read_word(s, r);
        set_src(s, h, word, def);
        break;
    case NIR_KIND_REWRITE_USES:
        def = live(s, read_word(s, r));
        check_replacement(s, live(s, h), def);
        rewrite_uses(s, h, def);
        break;
    case NIR_KIND_REMOVE: remove_checked(s, live(s, h)); break;
    case NIR_KIND_RETYPE: retype(s, live(s, h), c->op, c->flags); break;
    case NIR_KIND_COPY: copy_to_cursor(s, live(s, h)); break;
    case NIR_KIND_MOVE: move_to_cursor(s, live(s, h)); break;
    default: stop(s, NIR_INVALID, 0, "there is no command %u", c->kind);
    }
}
