/* Runs the builder's commands, and those that make nodes in particular. */
#include "check.h"
#include "commands.h"

/* A command gives a name as 0, a string node or a place in the text. */
u32 resolve_name(nir_shader *s, const reader *r, u32 name)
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

u32 resolve_word(nir_shader *s, const reader *r, const nir_field *field, u32 value)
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

/* An instruction at the cursor reads `def`, which is not in its function. */
HOT void use_outer(nir_shader *s, handle def)
{
    if (!s->straight || (N(def)->kind == NIR_KIND_VARIABLE && !N(def)->func) || N(def)->kind == NIR_KIND_FUNCTION)
        return;
    if (!is_unplaced(N(def))) {
        end_straight(s);
        return;
    }
    s->cursor = s->cursor == s->constants ? def : s->cursor;
    place_at_start(s, def, def, &s->constants);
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
        if (nodes[def].func != s->straight)
            use_outer(s, def);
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

void place(nir_shader *s, handle h)
{
    N(h)->func = N(s->cursor)->func;
    if (s->cursor)
        check_node(s, h);
    insert(s, h);
    if (N(h)->kind >= NIR_KIND_PHI && N(h)->kind != NIR_KIND_CALL)
        end_straight(s);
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
    c.flags &= alu_flags(c.op);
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
HOT void build_cast(nir_shader *s, reader *r, u64 header)
{
    command c = decode(header);
    c.kind = NIR_KIND_DEREF, c.op = NIR_DEREF_CAST;
    check_shape(s, c.shape);
    handle h = make_instr(s, &c, c.shape, take(s, r, 1), 1, 1, NIR_DEREF_FIELD_COUNT);
    u32 *data = DATA(h);
    read_words(s, r, data, NIR_DEREF_FIELD_COUNT);
    if (!data[NIR_DEREF_FIELD_TYPE] && N(DEF(h, 0))->kind == NIR_KIND_DEREF) {
        data[NIR_DEREF_FIELD_MODE] = deref_mode(s, DEF(h, 0));
        data[NIR_DEREF_FIELD_TYPE] = deref_type(s, DEF(h, 0));
    }
    check_cast(s, h);
    insert(s, h);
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
    REQUIRE(c->op < nir_intr_count, 0, "there is no intrinsic %u", c->op);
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
        if (N(def)->func != s->straight)
            use_outer(s, def);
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
    resolve_names(s, r, h, NIR_VAR_FIELD_VENDOR_DECORATIONS, MAX_POOL);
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
    case NIR_KIND_DEREF: stop(s, NIR_INVALID, 0, "there is no deref %u", c->op);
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
        else if (start == START(DEREF, NIR_DEREF_CAST))
            build_cast(s, r, header);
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
        s->cursor = s->straight = 0; /* a pass removed it */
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
