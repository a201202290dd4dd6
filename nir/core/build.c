/* Runs the builder's commands. nir/builder.py gives their format. */
#include "ir.h"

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

static inline void read_words(nir_shader *s, reader *r, u32 *words, u32 count)
{
    REQUIRE((size_t)(r->end - r->at) / 4 >= count, 0, "a command is cut short");
    for (u32 i = 0; i < count; i++, r->at += 4) {
        const uint8_t *bytes = (const uint8_t *)r->at;
        words[i] = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (u32)bytes[3] << 24;
    }
}

static inline u32 read_word(nir_shader *s, reader *r)
{
    u32 word;
    read_words(s, r, &word, 1);
    return word;
}

static inline u64 read_pair(nir_shader *s, reader *r)
{
    u32 words[2];
    read_words(s, r, words, 2);
    return words[0] | (u64)words[1] << 32;
}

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

static void resolve_names(nir_shader *s, const reader *r, handle h, u32 first, u32 step)
{
    for (u32 i = first; i < N(h)->ndata; i += step)
        DATA(h)[i] = resolve_name(s, r, DATA(h)[i]);
}

static inline handle start_node(nir_shader *s, const reader *r, const command *c, u32 shape, u32 nsrc, u32 ndata)
{
    REQUIRE(c->count <= (size_t)(r->end - r->at), 0, "a command is cut short");
    handle h = new_node(s, c->kind, c->op, shape, nsrc, ndata);
    N(h)->flags = c->flags;
    return h;
}

static inline void read_source(nir_shader *s, reader *r, handle h, u32 i)
{
    handle def = live(s, read_word(s, r));
    REQUIRE(def != h, h, "an instruction cannot read its own value");
    set_src(s, h, i, def);
}

static inline handle read_instr(nir_shader *s, reader *r, const command *c, u32 shape, u32 nsrc, u32 ndata)
{
    handle h = start_node(s, r, c, shape, nsrc, ndata);
    for (u32 i = 0; i < nsrc; i++)
        read_source(s, r, h, i);
    return h;
}

static handle read_entity(nir_shader *s, reader *r, const command *c)
{
    handle h = start_node(s, r, c, 0, 0, c->count);
    read_words(s, r, DATA(h), c->count);
    return h;
}

static inline void place(nir_shader *s, handle h)
{
    REQUIRE(s->cursor, h, "this instruction makes no constant, and stands outside a function");
    N(h)->func = N(s->cursor)->func;
    check_node(s, h);
    insert_after(s, s->cursor, h);
    s->cursor = h;
}

/* Outside a function, an ALU instruction becomes a pooled constant. An undefined source counts as zero. */
static void fold_into_pool(nir_shader *s, handle h)
{
    u64 values[MAX_COMPONENTS] = {0};
    check_node(s, h);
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

static void build_alu(nir_shader *s, reader *r, const command *c)
{
    REQUIRE(c->op < NIR_OP_COUNT, 0, "there is no ALU opcode %u", c->op);
    const nir_op_info *info = &nir_op_infos[c->op];
    handle h = start_node(s, r, c, c->shape, c->count, 0);
    N(h)->flags &= info->fp_math;
    for (u32 i = 0; i < c->count; i++) {
        read_source(s, r, h, i);
        source *src = SRC(h, i);
        unsigned comps = N(src->def)->comps;
        src->aux = c->swizzled ? read_pair(s, r) : comps == 1 ? 0 : IDENTITY_SWIZZLE;
        REQUIRE(c->swizzled || comps <= 1 || i >= info->nsrc || comps == alu_src_comps(s, h, i), h,
                "source %u of %s has %u components, expected %u", i, info->name, comps, alu_src_comps(s, h, i));
    }
    if (s->cursor)
        place(s, h);
    else
        fold_into_pool(s, h);
}

static void build_deref(nir_shader *s, reader *r, const command *c)
{
    REQUIRE(c->op < NIR_DEREF_COUNT, 0, "there is no deref %u", c->op);
    u32 nsrc = c->op == NIR_DEREF_ARRAY || c->op == NIR_DEREF_PTR_AS_ARRAY ? 2 : 1;
    u32 ndata = c->op == NIR_DEREF_CAST ? NIR_DEREF_FIELD_COUNT : c->op == NIR_DEREF_STRUCT ? 3 : 2;
    handle h = read_instr(s, r, c, c->shape, nsrc, ndata);
    u32 *data = DATA(h);
    if (c->op == NIR_DEREF_CAST) {
        read_words(s, r, data, ndata);
        if (!data[NIR_DEREF_FIELD_TYPE] && N(DEF(h, 0))->kind == NIR_KIND_DEREF) {
            data[NIR_DEREF_FIELD_MODE] = deref_mode(s, DEF(h, 0));
            data[NIR_DEREF_FIELD_TYPE] = deref_type(s, DEF(h, 0));
        }
    } else {
        read_words(s, r, data + 2, ndata - 2);
        derive_deref(s, h, &data[NIR_DEREF_FIELD_MODE], &data[NIR_DEREF_FIELD_TYPE]);
    }
    place(s, h);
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

static void build_constant(nir_shader *s, reader *r, const command *c)
{
    u32 bits = c->shape & 255, words = c->kind == NIR_KIND_UNDEF ? 0 : (c->shape >> 8) * (bits == 64 ? 2 : 1);
    handle h = start_node(s, r, c, c->shape, 0, words);
    read_words(s, r, DATA(h), words);
    for (u32 i = 0; bits < 32 && i < words; i++)
        DATA(h)[i] &= (1u << bits) - 1;
    N(h)->tmp = 0;
    if (!(c->flags & NIR_POOLED))
        place(s, h);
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
    REQUIRE(!defines || is_shape(c->shape), 0, "no value is %ux%u", c->shape & 255, c->shape >> 8);
    handle h;
    switch (c->kind) {
    case NIR_KIND_ALU: build_alu(s, r, c); break;
    case NIR_KIND_DEREF: build_deref(s, r, c); break;
    case NIR_KIND_INTRINSIC: build_intrinsic(s, r, c); break;
    case NIR_KIND_TEX: build_tagged(s, r, c, NIR_TEX_FIELD_COUNT); break;
    case NIR_KIND_PHI: build_tagged(s, r, c, 0); break;
    case NIR_KIND_LOAD_CONST:
    case NIR_KIND_UNDEF: build_constant(s, r, c); break;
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
    while (r->at < r->end) {
        u64 header = read_pair(s, r);
        command c = {.kind = header & 31, .op = header >> 5 & 0x7ff, .shape = header >> 16 & 0xffff,
                     .flags = header >> 32 & 127, .swizzled = header >> 39 & 1, .count = header >> 40};
        if (c.kind > NIR_KIND_FUNCTION) {
            edit(s, r, &c);
            continue;
        }
        s->unchecked = s->nnodes;
        build_node(s, r, &c);
        s->unchecked = 0;
    }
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
