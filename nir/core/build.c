/* Runs the builder's commands. nir/builder.py gives their format. */
#include "check.h"

#define FROM_TEXT 0x80000000u /* marks a name that is an offset into the caller's text */

typedef struct {
    const char *at, *end;
    const char *text;
    size_t text_size;
} reader;

typedef struct {
    unsigned kind, op, flags;
    bool swizzled;
    u32 shape, count;
} command;

HOT command decode(u64 header)
{
    return (command){.kind = header & 31, .op = header >> 5 & 0x7ff, .shape = header >> 16 & 0xffff,
                     .flags = header >> 32 & 127, .swizzled = header >> 39 & 1, .count = header >> 40};
}

/* The next `count` words, for word_at. */
HOT const char *take(nir_shader *s, reader *r, size_t count)
{
    REQUIRE((size_t)(r->end - r->at) >= 4 * count, 0, "a command is cut short");
    const char *words = r->at;
    r->at += 4 * count;
    return words;
}

HOT u32 word_at(const char *words, size_t i)
{
    u32 word;
    memcpy(&word, words + 4 * i, 4);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

HOT u64 pair_at(const char *words, size_t i) { return word_at(words, i) | (u64)word_at(words, i + 1) << 32; }

HOT void copy_words(u32 *out, const char *words, size_t count)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        memcpy(out, words, 4 * count);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = word_at(words, i);
}

HOT void read_words(nir_shader *s, reader *r, u32 *out, u32 count) { copy_words(out, take(s, r, count), count); }

static inline u32 read_word(nir_shader *s, reader *r) { return word_at(take(s, r, 1), 0); }
HOT u64 read_pair(nir_shader *s, reader *r) { return pair_at(take(s, r, 2), 0); }

static inline handle live(nir_shader *s, handle h)
{
    REQUIRE(h < s->nnodes && N(h)->kind, 0, "there is no node %u, or it was removed", h);
    return h;
}

/* A command gives a name as 0, a string node or a place in the text. */
static u32 resolve_name(nir_shader *s, const reader *r, u32 name)
{
    if (name & FROM_TEXT) {
        size_t start = name & ~FROM_TEXT;
        const char *end = start < r->text_size ? memchr(r->text + start, 0, r->text_size - start) : NULL;
        REQUIRE(end, 0, "a name has no end");
        return add_string(s, r->text + start, end - (r->text + start));
    }
    REQUIRE(!name || is_kind(s, name, NIR_KIND_STRING), 0, "node %u is not a string", name);
    return name ? DATA(name)[0] : 0;
}

static u32 resolve_word(nir_shader *s, const reader *r, const nir_field *field, u32 value)
{
    return field->format->style == NIR_STYLE_STRING ? resolve_name(s, r, value) : value;
}

HOT void resolve_names(nir_shader *s, const reader *r, handle h, u32 first, u32 step)
{
    u32 *data = DATA(h);
    for (u32 i = first, count = N(h)->ndata; i < count; i += step)
        if (data[i])
            data[i] = resolve_name(s, r, data[i]);
}

static inline handle start_node(nir_shader *s, const reader *r, const command *c, u32 shape, u32 nsrc, u32 ndata)
{
    REQUIRE(c->count <= (size_t)(r->end - r->at), 0, "a command is cut short");
    handle h = new_node(s, c->kind, c->op, shape, nsrc, ndata);
    N(h)->flags = c->flags;
    return h;
}

RARE _Noreturn void refuse_source(nir_shader *s, handle h, u32 i, handle def)
{
    N(h)->nsrc = i; /* the rest hold junk */
    live(s, def);
    stop(s, NIR_INVALID, h, "an instruction cannot read its own value");
}

/* An instruction whose sources are every `step`th of `words`. An ALU instruction's get their swizzles. */
HOT handle make_instr(nir_shader *s, const command *c, u32 shape, const char *words, u32 step, u32 nsrc, u32 ndata)
{
    handle h = new_raw_node(s, c->kind, c->op, shape, nsrc, ndata);
    node *nodes = s->nodes;
    source *srcs = s->srcs;
    nodes[h].flags = c->flags;
#pragma GCC unroll 2
    for (u32 i = 0, u = nodes[h].src; i < nsrc; i++, u++, words += 4 * step) {
        handle def = word_at(words, 0);
        if (def >= h || !nodes[def].kind)
            refuse_source(s, h, i, def);
        bool is_vector_operand = c->kind == NIR_KIND_ALU && nodes[def].comps > 1;
        u64 aux = step == 3 ? pair_at(words, 1) : is_vector_operand ? IDENTITY_SWIZZLE : 0;
        u32 next = nodes[def].uses;
        srcs[u] = (source){def, h, 0, next, aux};
        srcs[next].prev = nodes[def].uses = u;
    }
    return h;
}

static handle read_instr(nir_shader *s, reader *r, const command *c, u32 shape, u32 nsrc, u32 ndata)
{
    return make_instr(s, c, shape, take(s, r, nsrc), 1, nsrc, ndata);
}

HOT handle read_entity(nir_shader *s, reader *r, const command *c)
{
    const char *words = take(s, r, c->count);
    handle h = new_raw_node(s, c->kind, c->op, 0, 0, c->count);
    N(h)->flags = c->flags;
    copy_words(DATA(h), words, c->count);
    return h;
}

HOT void insert(nir_shader *s, handle h)
{
    REQUIRE(s->cursor, h, "this instruction makes no constant, and stands outside a function");
    insert_after(s, s->cursor, h);
    s->cursor = h;
}

static void place(nir_shader *s, handle h)
{
    N(h)->func = N(s->cursor)->func;
    if (s->cursor)
        check_node(s, h);
    insert(s, h);
    s->has_returns |= is_op(s, h, NIR_KIND_JUMP, NIR_JUMP_RETURN);
    s->has_copies |= is_op(s, h, NIR_KIND_INTRINSIC, NIR_INTR_COPY_DEREF);
}

/* Outside a function, an ALU instruction becomes a pooled constant. An undefined source counts as zero. */
RARE void fold_into_pool(nir_shader *s, handle h)
{
    u64 values[MAX_COMPONENTS] = {0};
    handle made = s->nnodes; /* helpers are dropped again, so that handles stay as the builder counted them */
    for (u32 i = 0; i < N(h)->nsrc; i++)
        if (N(DEF(h, i))->kind == NIR_KIND_UNDEF)
            set_src(s, h, i, new_const(s, shape_of(s, DEF(h, i)), values));
    bool folded = fold_alu(s, h, values);
    remove_node(s, h);
    s->nnodes = made;
    REQUIRE(folded, h, "an operand is not a constant");
    s->nsrcs = N(h)->src;
    s->nnodes = h;
    new_const(s, shape_of(s, h), values);
    N(h)->flags = NIR_POOLED;
}

HOT void check_shape(nir_shader *s, u32 shape)
{
    REQUIRE(is_shape(shape), 0, "no value is %ux%u", shape & 255, shape >> 8);
}

/* `sources` is the end of its header, which is a constant in the calls for the most common forms. */
HOT void build_alu(nir_shader *s, reader *r, u64 header, u32 sources)
{
    command c = decode(header);
    c.kind = NIR_KIND_ALU, c.swizzled = sources & 1, c.count = sources >> 1;
    check_shape(s, c.shape);
    REQUIRE(c.op < NIR_OP_COUNT, 0, "there is no ALU opcode %u", c.op);
    const nir_op_info *info = &nir_op_infos[c.op];
    c.flags &= info->fp_math;
    handle h;
    if (c.swizzled) {
        h = make_instr(s, &c, c.shape, take(s, r, 3 * c.count), 3, c.count, 0);
    } else {
        h = make_instr(s, &c, c.shape, take(s, r, c.count), 1, c.count, 0);
#pragma GCC unroll 2
        for (u32 i = 0; i < c.count; i++)
            REQUIRE(!SRC(h, i)->aux || i >= info->nsrc || N(DEF(h, i))->comps == alu_src_comps(s, h, i), h,
                    "source %u of %s has %u components, expected %u", i, info->name, N(DEF(h, i))->comps,
                    alu_src_comps(s, h, i));
    }
    check_alu(s, h, c.count);
    if (s->cursor)
        insert(s, h);
    else
        fold_into_pool(s, h);
}

/* Any deref but a cast. Each call has its `op` as a constant. */
HOT void build_part(nir_shader *s, reader *r, u64 header, unsigned op)
{
    command c = decode(header);
    c.kind = NIR_KIND_DEREF, c.op = op;
    check_shape(s, c.shape);
    bool is_struct = op == NIR_DEREF_STRUCT, is_indexed = !is_struct && op != NIR_DEREF_VAR;
    const char *words = take(s, r, 1 + is_struct + is_indexed);
    handle h = make_instr(s, &c, c.shape, words, 1, 1 + is_indexed, 2 + is_struct);
    u32 *data = DATA(h), mode, type;
    if (is_struct)
        data[NIR_DEREF_FIELD_MEMBER] = word_at(words, 1);
    derive_deref(s, h, &mode, &type);
    check_deref_shapes(s, h);
    data[NIR_DEREF_FIELD_MODE] = mode;
    data[NIR_DEREF_FIELD_TYPE] = type;
    insert(s, h);
}

/* Without a type, a cast keeps the mode and type of its parent. */
static void build_cast(nir_shader *s, reader *r, const command *c)
{
    REQUIRE(c->op == NIR_DEREF_CAST, 0, "there is no deref %u", c->op);
    handle h = read_instr(s, r, c, c->shape, 1, NIR_DEREF_FIELD_COUNT);
    u32 *data = DATA(h);
    read_words(s, r, data, NIR_DEREF_FIELD_COUNT);
    if (!data[NIR_DEREF_FIELD_TYPE] && N(DEF(h, 0))->kind == NIR_KIND_DEREF) {
        data[NIR_DEREF_FIELD_MODE] = deref_mode(s, DEF(h, 0));
        data[NIR_DEREF_FIELD_TYPE] = deref_type(s, DEF(h, 0));
    }
    place(s, h);
}

/* A load or a store, which has as many indices as sources. */
HOT void build_access(nir_shader *s, reader *r, u64 header, bool is_store)
{
    command c = decode(header);
    c.kind = NIR_KIND_INTRINSIC, c.op = is_store ? NIR_INTR_STORE_DEREF : NIR_INTR_LOAD_DEREF;
    u32 count = 1 + is_store;
    const char *words = take(s, r, 2 * count);
    handle h = make_instr(s, &c, is_store ? 0 : c.shape, words, 1, count, count);
    for (u32 i = 0; i < count; i++)
        DATA(h)[i] = word_at(words, count + i);
    if (!is_plain_access(s, h, is_store))
        check_node(s, h);
    insert(s, h);
}

static void build_intrinsic(nir_shader *s, reader *r, const command *c)
{
    REQUIRE(c->op < NIR_INTR_COUNT, 0, "there is no intrinsic %u", c->op);
    const nir_intr_info *info = &nir_intr_infos[c->op];
    handle h = read_instr(s, r, c, c->shape, c->count, info->nindex);
    for (u32 i = 0; i < info->nindex; i++)
        DATA(h)[i] = resolve_word(s, r, &info->indices[i], read_word(s, r));
    place(s, h);
}

/* A texture instruction or a phi: each source comes with a word for `aux`, and a phi's may be left unset. */
static void build_tagged(nir_shader *s, reader *r, const command *c, u32 ndata)
{
    handle h = start_node(s, r, c, c->shape, c->count, ndata);
    for (u32 i = 0; i < c->count; i++) {
        handle def = read_word(s, r);
        set_src(s, h, i, def ? live(s, def) : 0);
        SRC(h, i)->aux = read_word(s, r);
    }
    read_words(s, r, DATA(h), ndata);
    place(s, h);
}

HOT void build_constant(nir_shader *s, reader *r, u64 header)
{
    command c = decode(header);
    check_shape(s, c.shape);
    u32 bits = c.shape & 255, count = c.kind == NIR_KIND_UNDEF ? 0 : (c.shape >> 8) * (bits == 64 ? 2 : 1);
    const char *words = take(s, r, count);
    handle h = new_raw_node(s, c.kind, 0, c.shape, 0, count);
    u32 *data = DATA(h), mask = bits < 32 ? (1u << bits) - 1 : UINT32_MAX;
    for (u32 i = 0; i < count; i++)
        data[i] = word_at(words, i) & mask;
    if (!(N(h)->flags = c.flags & NIR_POOLED))
        insert(s, h);
}

static void build_construct(nir_shader *s, reader *r, const command *c)
{
    bool is_if = c->op == NIR_MARKER_IF;
    REQUIRE(is_if || c->op == NIR_MARKER_LOOP, 0, "a construct is an if or a loop");
    reserve(s, 3, 1, 0); /* all of its markers, or none */
    handle h = read_instr(s, r, c, 0, is_if, 0);
    place(s, h);
    for (unsigned i = 1; i <= 1u + is_if; i++)
        insert_after(s, h + i - 1, new_node(s, NIR_KIND_MARKER, c->op + i, 0, 0, 0));
}

static void build_string(nir_shader *s, reader *r, const command *c)
{
    u32 size = read_word(s, r);
    REQUIRE(size <= (size_t)(r->end - r->at) && !memchr(r->at, 0, size), 0, "a name cannot hold a zero byte");
    u32 name = add_string(s, r->at, size);
    r->at += size;
    handle h = start_node(s, r, c, 0, 0, 1);
    DATA(h)[0] = name;
}

static void build_variable(nir_shader *s, reader *r, const command *c)
{
    handle h = read_entity(s, r, c);
    resolve_names(s, r, h, NIR_VAR_FIELD_NAME, MAX_POOL);
    check_node(s, h);
    if (c->op)
        return;
    bool local = field(s, h, NIR_VAR_FIELD_MODE) == NIR_MODE_FUNCTION_TEMP;
    REQUIRE(!local || s->cursor, h, "a function_temp variable must be inside a function");
    insert_before(s, local ? BEGIN(N(s->cursor)->func) : GLOBALS, h);
}

static void build_function(nir_shader *s, reader *r, const command *c)
{
    reserve(s, 3, 0, 0);
    handle h = read_entity(s, r, c);
    resolve_names(s, r, h, 0, 2);
    check_node(s, h);
    insert_before(s, FUNCTIONS, h);
    handle begin = new_node(s, NIR_KIND_MARKER, NIR_MARKER_BEGIN, 0, 0, 0);
    N(begin)->prev = N(begin)->next = begin;
    N(begin)->func = h;
    insert_after(s, begin, new_node(s, NIR_KIND_MARKER, NIR_MARKER_END, 0, 0, 0));
}

static void build_node(nir_shader *s, reader *r, const command *c)
{
    bool defines = c->kind <= NIR_KIND_PHI && (c->shape || c->kind != NIR_KIND_INTRINSIC);
    if (defines)
        check_shape(s, c->shape);
    handle h;
    switch (c->kind) {
    case NIR_KIND_DEREF: build_cast(s, r, c); break;
    case NIR_KIND_INTRINSIC: build_intrinsic(s, r, c); break;
    case NIR_KIND_TEX: build_tagged(s, r, c, NIR_TEX_FIELD_COUNT); break;
    case NIR_KIND_PHI: build_tagged(s, r, c, 0); break;
    case NIR_KIND_CALL: place(s, read_instr(s, r, c, 0, c->count, 0)); break;
    case NIR_KIND_JUMP: place(s, read_instr(s, r, c, 0, 0, 0)); break;
    case NIR_KIND_MARKER: build_construct(s, r, c); break;
    case NIR_KIND_STRING: build_string(s, r, c); break;
    case NIR_KIND_VARIABLE: build_variable(s, r, c); break;
    case NIR_KIND_FUNCTION: build_function(s, r, c); break;
    case NIR_KIND_INITIALIZER: check_node(s, read_entity(s, r, c)); break;
    case NIR_KIND_TYPE:
        finish_type(s, h = read_entity(s, r, c));
        if (c->op == NIR_BASE_STRUCT) {
            resolve_names(s, r, h, TYPE_NAME, MAX_POOL);
            resolve_names(s, r, h, TYPE_MEMBERS + MEMBER_NAME, MEMBER_WORDS);
        }
        break;
    default: stop(s, NIR_INVALID, 0, "there is no command %u", c->kind);
    }
}

static void set_cursor(nir_shader *s, handle h, bool before)
{
    if (h && before)
        h = N(live(s, h))->prev;
    REQUIRE(!h || (N(live(s, h))->func && (is_instr(N(h)) || N(h)->kind == NIR_KIND_MARKER) &&
                   !is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_END)),
            h, "the cursor must be inside a function's body");
    s->cursor = h;
}

/* The position follows, or else is that of node `like`, which may have been removed. */
static void set_location(nir_shader *s, reader *r, bool follows, handle like)
{
    s->loc = like < s->nnodes ? N(like)->loc : 0;
    if (!follows)
        return;
    reserve(s, 0, 0, 3);
    u32 *words = &s->data[s->ndata];
    read_words(s, r, words, 3);
    words[0] = resolve_name(s, r, words[0]);
    s->loc = s->ndata;
    s->ndata += 3;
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

static void copy_to_cursor(nir_shader *s, handle h)
{
    REQUIRE(is_instr(N(h)), h, "only an instruction can be copied");
    s->unchecked = s->nnodes;
    place(s, copy_node(s, h));
    if (is_constant(N(h)))
        N(s->cursor)->flags = 0;
    s->unchecked = 0;
}

static void remove_checked(nir_shader *s, handle h)
{
    const node *n = N(h);
    u32 markers = is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_IF) ? 3 : is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_LOOP) ? 2 : 0;
    REQUIRE(n->next && (is_instr(n) || n->kind == NIR_KIND_VARIABLE || markers), h,
            "only an instruction, a variable, an if or a loop can be removed");
    FOR_USES(u, h) REQUIRE(s->srcs[u].user == h, h, "the node is still in use");
    for (handle end = h + (markers ? markers : 1); h < end; h++) {
        if (s->cursor == h)
            s->cursor = N(h)->prev;
        remove_node(s, h);
    }
}

static void move_to_cursor(nir_shader *s, handle h)
{
    REQUIRE(is_instr(N(h)) && s->cursor && N(h)->func == N(s->cursor)->func, h,
            "only an instruction can be moved, and within its function");
    if (s->cursor != h) {
        unlink_node(s, h);
        insert_after(s, s->cursor, h);
    }
    s->cursor = h;
}

static void edit(nir_shader *s, reader *r, const command *c)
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
        N(h)->flags = N(h)->kind == NIR_KIND_ALU ? c->flags & nir_op_infos[N(h)->op].fp_math : c->flags;
        if (N(h)->kind == NIR_KIND_MARKER || N(h)->kind == NIR_KIND_FUNCTION)
            check_node(s, h);
        return;
    }
    s->edited = true;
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
    case NIR_KIND_COPY: copy_to_cursor(s, live(s, h)); break;
    case NIR_KIND_MOVE: move_to_cursor(s, live(s, h)); break;
    default: stop(s, NIR_INVALID, 0, "there is no command %u", c->kind);
    }
}

/* Run a command whose words are `at` that place, and return where they end. */
RARE const char *run_other(nir_shader *s, reader *r, const char *at, u64 header)
{
    command c = decode(header);
    r->at = at;
    if (c.kind <= NIR_KIND_FUNCTION) {
        build_node(s, r, &c);
    } else {
        s->unchecked = 0;
        edit(s, r, &c);
    }
    return r->at;
}

#define START(kind, op) (NIR_KIND_##kind | (op) << 5)
#define SOURCES(count, swizzled) ((count) << 1 | (swizzled))

/* Apart from `run`, whose setjmp would keep everything out of registers. */
RARE void run_commands(nir_shader *s, reader *outer)
{
    reader local = *outer, *r = &local; /* which stays in registers */
    while (r->at < r->end) {
        s->unchecked = s->nnodes;
        u64 header = read_pair(s, r);
        unsigned start = header & 0xffff;
        if ((start & 31) == NIR_KIND_ALU && header >> 39 == SOURCES(2, false))
            build_alu(s, r, header, SOURCES(2, false));
        else if ((start & 31) == NIR_KIND_ALU && header >> 39 == SOURCES(1, true))
            build_alu(s, r, header, SOURCES(1, true));
        else if ((start & 31) == NIR_KIND_ALU)
            build_alu(s, r, header, header >> 39);
        else if (start == START(INTRINSIC, NIR_INTR_LOAD_DEREF) && header >> 40 == 1)
            build_access(s, r, header, false);
        else if ((u32)header == START(INTRINSIC, NIR_INTR_STORE_DEREF) && header >> 40 == 2)
            build_access(s, r, header, true);
        else if (start == START(DEREF, NIR_DEREF_ARRAY))
            build_part(s, r, header, NIR_DEREF_ARRAY);
        else if ((start & 31) == NIR_KIND_LOAD_CONST || (start & 31) == NIR_KIND_UNDEF)
            build_constant(s, r, header);
        else if (start == START(DEREF, NIR_DEREF_STRUCT))
            build_part(s, r, header, NIR_DEREF_STRUCT);
        else if (start == START(DEREF, NIR_DEREF_VAR))
            build_part(s, r, header, NIR_DEREF_VAR);
        else if (start == START(DEREF, NIR_DEREF_PTR_AS_ARRAY))
            build_part(s, r, header, NIR_DEREF_PTR_AS_ARRAY);
        else
            r->at = run_other(s, outer, r->at, header);
    }
    s->unchecked = 0;
}

static int run(nir_shader *s, reader *r, u32 first, u32 end, bool finish)
{
    ENTER(s);
    REQUIRE(first == s->nnodes && end >= first, 0, "the shader changed while a builder held commands for it");
    size_t words = (r->end - r->at) / 4;
    size_t guess = words < MAX_POOL / 4 ? words : 0;
    reserve(s, (size_t)end - first + 8, guess / 3, guess / 2);
    s->promised = end;
    if (!N(s->cursor)->func)
        s->cursor = 0; /* a pass removed it */
    s->dirty = true;
    run_commands(s, r);
    REQUIRE(s->nnodes == end, 0, "the commands made %u nodes, not %u", s->nnodes - first, end - first);
    if (finish) {
        s->cursor = s->loc = 0;
        finish_shader(s);
        trim(s);
        /* Each node was checked when built, and appending keeps definitions before their uses. */
        s->dirty = s->edited;
    }
    return leave(s, s->nnodes);
}

int nir_build(nir_shader *s, const char *commands, size_t size, uint32_t first, uint32_t end, const char *text,
              size_t text_size, int finish)
{
    reader r = {commands, commands + size, text, text_size};
    return run(s, &r, first, end, finish);
}
