/* Instructions, control flow and whole shaders, as text. Labels go by the order of the text, never by handle. */
#include "print.h"

enum { MAX_TEXT = 1 << 30, MAX_INDENT = 16 /* levels; deeper code stays there, so that text grows linearly */ };

char *grow_text(printer *p, char *o, size_t size)
{
    nir_text *out = p->out;
    size_t used = o - out->text, needed = used + size;
    if (needed > MAX_TEXT)
        stop(p->s, NIR_LIMIT, 0, "the text would be longer than %d bytes", MAX_TEXT);
    bool in_page = out->text == out->page;
    needed += in_page ? 56 * (size_t)p->s->nnodes : used / 2 + 1;
    char *text = realloc(in_page ? NULL : out->text, needed + SLACK);
    if (!text)
        stop(p->s, NIR_NO_MEMORY, 0, "out of memory");
    out->text = in_page ? memcpy(text, out->page, used) : text;
    p->limit = text + needed;
    return text + used;
}

/* Labels of values and blocks */

#define LITTLE (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

static inline unsigned label_size(label l)
{
    return 8 - (LITTLE ? __builtin_clzll(l.any) : __builtin_ctzll(l.any)) / 8;
}

static inline char *put_label(const printer *p, char *o, handle h)
{
    label l = p->labels[h];
    if (!l.any)
        return PUT(o, "%?");
    memcpy(o, l.text, sizeof l.text);
    return o + label_size(l);
}

/* Counts in decimal. MAX_NODES has seven digits, which fit. */
typedef struct {
    label next;
    u32 count;
} counter;

static inline label take(counter *c)
{
    label taken = c->next;
    if (++c->count % 10)
        c->next.any += 1ull << 8 * (LITTLE ? label_size(taken) - 1 : 8 - label_size(taken));
    else
        put_uint(c->next.text + 1, c->count);
    return taken;
}

static char *label_fields(printer *p, char *o, handle h, const nir_field *fields)
{
    const nir_shader *s = p->s;
    for (u32 i = 0; i < N(h)->ndata; i++)
        if (fields[i].format == &nir_format_type)
            o = put_structs(p, o, DATA(h)[i]);
    return o;
}

static char *label_variable(printer *p, char *o, handle h, u32 scope)
{
    label_named(p, h, scope);
    return put_structs(p, o, field(p->s, h, NIR_VAR_FIELD_TYPE));
}

/* Label every node, and declare the structs on the way. A function's `tmp` becomes the digits of its last value. */
static char *label_shader(printer *p, char *o)
{
    nir_shader *s = p->s;
    FOR_GLOBALS(h) o = label_variable(p, o, h, SCOPE_GLOBALS);
    FOR_FUNCTIONS(function) {
        label_named(p, function, SCOPE_FUNCTIONS);
        FOR_LOCALS(h, function) o = label_variable(p, o, h, function);
        counter values = {.next.text = "%0"}, blocks = {.next.text = "b0"};
        label last = values.next, here = p->labels[BEGIN(function)] = take(&blocks);
        FOR_BODY(h, function) {
            const node *n = N(h);
            if (n->bits)
                p->labels[h] = last = take(&values);
            else if (n->kind == NIR_KIND_MARKER)
                p->labels[h] = here = take(&blocks);
            else if (n->kind == NIR_KIND_JUMP)
                p->labels[h] = here;
            if (n->kind == NIR_KIND_DEREF && n->op == NIR_DEREF_CAST)
                o = put_structs(p, o, deref_type(s, h));
            else if (n->kind == NIR_KIND_INTRINSIC && nir_intr_infos[n->op].has_type)
                o = label_fields(p, o, h, nir_intr_infos[n->op].indices);
        }
        p->labels[END(function)] = take(&blocks);
        N(function)->tmp = label_size(last) - 1;
    }
    return o;
}

static u32 label_number(label l)
{
    u32 number = 0;
    for (unsigned i = 1; i < sizeof l.text && l.text[i]; i++)
        number = 10 * number + l.text[i] - '0';
    return number;
}

/* Instructions */

static inline char *put_src(printer *p, char *o, handle def)
{
    const nir_shader *s = p->s;
    const node *n = N(def);
    o = room(p, o, 0);
    if (n->kind == NIR_KIND_FUNCTION)
        return put_named(p, PUT(o, "&"), def);
    o = put_label(p, o, def);
    if (n->kind == NIR_KIND_LOAD_CONST && n->comps <= 4)
        o = put_note(s, PUT(o, " "), def, false);
    return o;
}

static char *put_srcs(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    for (u32 i = 0; i < N(h)->nsrc; i++)
        o = put_src(p, i ? PUT(o, ", ") : o, DEF(h, i));
    return o;
}

static char *put_float_flags(char *o, unsigned flags)
{
    o = flags & NIR_RELAXED ? PUT(o, " // mediump, ") : PUT(o, " // ");
    if ((flags & NIR_FP_EXACT) == NIR_FP_EXACT) {
        o = PUT(o, "exact, ");
        flags &= ~NIR_FP_EXACT;
    }
    o = flags & NIR_FP_NO_CONTRACT ? PUT(o, "no-contract, ") : o;
    o = flags & NIR_FP_NO_REASSOC ? PUT(o, "no-reassoc, ") : o;
    o = flags & NIR_FP_NO_TRANSFORM ? PUT(o, "no-transform, ") : o;
    o = flags & NIR_FP_NO_RECIP ? PUT(o, "no-recip, ") : o;
    if (!(flags & NIR_FP_PRESERVE))
        return o - 2;
    o = PUT(o, "preserve:");
    o = flags & NIR_FP_PRESERVE_SIGNED_ZERO ? PUT(o, "sz,") : o;
    o = flags & NIR_FP_PRESERVE_INF ? PUT(o, "inf,") : o;
    o = flags & NIR_FP_PRESERVE_NAN ? PUT(o, "nan,") : o;
    return o - 1;
}

static inline char *put_alu(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    const node *n = N(h);
    const nir_op_info *info = &nir_op_infos[n->op];
    const source *src = SRC(h, 0);
    o = PUT(put_word(o, info->name), " ");
    for (u32 i = 0, count = n->nsrc; i < count; i++, src++) {
        const node *def = N(src->def);
        unsigned comps = alu_src_comps(s, h, i);
        u64 swizzle = src->aux;
        o = put_label(p, o, src->def);
        if (def->kind == NIR_KIND_LOAD_CONST && def->comps <= 4)
            o = put_note(s, PUT(room(p, o, 0), " "), src->def, info->srcs[i].base == 'f');
        if (comps != def->comps || (swizzle ^ IDENTITY_SWIZZLE) << (64 - 4 * comps)) {
            *o++ = '.';
            for (unsigned c = 0; c < comps; c++)
                *o++ = component_letter(swizzle_at(swizzle, c), def->comps > 4);
        }
        o = PUT(o, ", ");
    }
    return n->flags & alu_flags(n->op) ? put_float_flags(o - 2, n->flags & alu_flags(n->op)) : o - 2;
}

/* As Mesa does, spell a deref's whole chain as C would: `((Block *)%2)->items[%5].x`. */
static char *put_path(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    handle parent = DEF(h, 0);
    if (N(h)->op == NIR_DEREF_VAR)
        return put_named(p, o, parent);
    if (N(h)->op == NIR_DEREF_CAST)
        return put_label(p, PUT(put_type(p, PUT(room(p, o, 0), "("), deref_type(s, h)), " *)"), parent);
    bool is_pointer = N(parent)->op == NIR_DEREF_CAST, is_member = N(h)->op == NIR_DEREF_STRUCT;
    o = put_path(p, !is_pointer ? o : is_member ? PUT(o, "(") : PUT(o, "(*"), parent);
    o = is_pointer ? PUT(room(p, o, 0), ")") : room(p, o, 0);
    if (is_member)
        return put_member(p, is_pointer ? PUT(o, "->") : PUT(o, "."), deref_type(s, parent), DATA(h)[NIR_DEREF_FIELD_MEMBER]);
    handle index = DEF(h, 1);
    o = PUT(o, "[");
    if (N(index)->kind != NIR_KIND_LOAD_CONST)
        return PUT(put_label(p, o, index), "]");
    return PUT(put_int(o, (int64_t)(const_value(s, index, 0) << (64 - N(index)->bits)) >> (64 - N(index)->bits)), "]");
}

/* A longer chain is left out, which keeps the text's size linear. */
static bool has_short_path(const nir_shader *s, handle h)
{
    enum { MAX_PATH = 8 };
    for (int steps = 0; steps <= MAX_PATH && N(h)->kind == NIR_KIND_DEREF; steps++, h = DEF(h, 0))
        if (N(h)->op == NIR_DEREF_VAR || N(h)->op == NIR_DEREF_CAST)
            return steps > 0;
    return false;
}

static inline char *put_deref(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    const node *n = N(h);
    const u32 *data = DATA(h);
    handle parent = DEF(h, 0);
    switch (n->op) {
    case NIR_DEREF_VAR: o = put_named(p, PUT(o, "deref_var &"), parent); break;
    case NIR_DEREF_STRUCT:
        o = PUT(put_label(p, PUT(o, "deref_struct &"), parent), "->");
        o = put_member(p, o, N(parent)->kind == NIR_KIND_DEREF ? deref_type(s, parent) : TYPE_IMMEDIATE,
                       data[NIR_DEREF_FIELD_MEMBER]);
        break;
    case NIR_DEREF_CAST:
        o = put_label(p, PUT(put_type(p, PUT(o, "deref_cast ("), data[NIR_DEREF_FIELD_TYPE]), " *)"), parent);
        break;
    default:
        o = n->op == NIR_DEREF_ARRAY ? PUT(o, "deref_array &(*") : PUT(o, "deref_ptr_as_array &(*");
        o = PUT(put_src(p, PUT(put_label(p, o, parent), ")["), DEF(h, 1)), "]");
    }
    o = PUT(put_enum(PUT(o, " ("), &nir_format_mode, data[NIR_DEREF_FIELD_MODE]), " ");
    o = PUT(put_type(p, o, data[NIR_DEREF_FIELD_TYPE]), ")");
    if (n->op != NIR_DEREF_CAST) {
        o = n->nsrc == 2 && (n->flags & NIR_IN_BOUNDS) ? PUT(o, "  (in bounds)") : o;
        return has_short_path(s, h) ? put_path(p, PUT(o, "  // &"), h) : o;
    }
    o = put_uint(PUT(o, "  (ptr_stride="), data[NIR_DEREF_FIELD_PTR_STRIDE]);
    o = put_uint(PUT(o, ", align_mul="), data[NIR_DEREF_FIELD_ALIGN_MUL]);
    return PUT(put_uint(PUT(o, ", align_offset="), data[NIR_DEREF_FIELD_ALIGN_OFFSET]), ")");
}

static inline char *put_intrinsic(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    const node *n = N(h);
    const nir_intr_info *info = &nir_intr_infos[n->op];
    o = put_word(PUT(o, "@"), info->name);
    if (n->nsrc)
        o = PUT(put_srcs(p, PUT(o, " ("), h), ")");
    for (u32 i = 0; i < info->nindex; i++)
        o = put_field(p, i ? PUT(o, ", ") : PUT(o, " ("), &info->indices[i], DATA(h)[i]);
    if (info->nindex)
        o = PUT(o, ")");
    return n->flags ? put_float_flags(o, n->flags) : o;
}

static char *put_tex(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    const node *n = N(h);
    const u32 *data = DATA(h);
    o = PUT(put_enum(PUT(o, "("), &nir_format_alu_type, data[NIR_TEX_FIELD_DEST_TYPE]), ")");
    o = PUT(put_enum(o, &nir_format_tex_op, n->op), " ");
    for (u32 i = 0; i < n->nsrc; i++)
        o = PUT(put_enum(PUT(put_src(p, o, DEF(h, i)), " ("), &nir_format_tex_src, SRC(h, i)->aux), "), ");
    if (n->op == NIR_TEX_OP_TG4 || data[NIR_TEX_FIELD_COMPONENT])
        o = PUT(put_uint(o, data[NIR_TEX_FIELD_COMPONENT]), " (gather_component), ");
    if (n->flags & NIR_TEX_FLAG_GATHER_OFFSETS) {
        u64 bytes = data[NIR_TEX_FIELD_OFFSETS_01] | (u64)data[NIR_TEX_FIELD_OFFSETS_23] << 32;
        o = PUT(o, "{ ");
        for (int i = 0; i < 4; i++, bytes >>= 16)
            o = PUT(put_int(PUT(put_int(PUT(o, "("), (int8_t)bytes), ", "), (int8_t)(bytes >> 8)), "), ");
        o = PUT(o - 2, " } (offsets), ");
    }
    o = put_flags(o, &nir_format_tex_flags, n->flags & ~NIR_TEX_FLAG_GATHER_OFFSETS, "", ", ");
    return put_enum(o, &nir_format_dim, data[NIR_TEX_FIELD_DIM]);
}

/* The block that a phi's source comes from. A jump's label is that of its block. */
static char *put_edge(const printer *p, char *o, u64 edge)
{
    const nir_shader *s = p->s;
    if (edge >= s->nnodes || !p->labels[edge].any || N(edge)->bits || N(edge)->kind > NIR_KIND_MARKER)
        return PUT(o, "b?");
    return put_uint(PUT(o, "b"), label_number(p->labels[edge]) - (N(edge)->kind == NIR_KIND_MARKER));
}

static char *put_phi(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    o = PUT(o, "phi");
    for (u32 i = 0; i < N(h)->nsrc; i++)
        o = put_src(p, PUT(put_edge(p, i ? PUT(o, ", ") : PUT(o, " "), SRC(h, i)->aux), ": "), DEF(h, i));
    return o;
}

static char *put_call(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    handle callee = DEF(h, 0);
    o = put_named(p, PUT(o, "call "), callee);
    for (u32 i = 1; i < N(h)->nsrc; i++) {
        u32 name = N(callee)->kind == NIR_KIND_FUNCTION ? field(s, callee, 2 * i) : 0;
        o = i > 1 ? PUT(o, ", ") : PUT(o, " ");
        o = put_src(p, *STRING(name) ? PUT(put_name(p, o, name), " ") : o, DEF(h, i));
    }
    return o;
}

/* What follows `%N = `. */
static inline char *put_operation(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    switch (N(h)->kind) {
    case NIR_KIND_ALU: return put_alu(p, o, h);
    case NIR_KIND_DEREF: return put_deref(p, o, h);
    case NIR_KIND_INTRINSIC: return put_intrinsic(p, o, h);
    case NIR_KIND_TEX: return put_tex(p, o, h);
    case NIR_KIND_LOAD_CONST: return put_constant(s, PUT(o, "load_const "), h);
    case NIR_KIND_UNDEF: return PUT(o, "undefined");
    case NIR_KIND_PHI: return put_phi(p, o, h);
    case NIR_KIND_JUMP: return put_enum(o, &nir_format_jump, N(h)->op);
    default: return put_call(p, o, h);
    }
}

/* Control flow */

static char *put_construct(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    o = N(h)->op == NIR_MARKER_IF ? put_src(p, PUT(o, "if "), DEF(h, 0)) : PUT(o, "loop");
    return N(h)->flags ? put_flags(PUT(o, "  // "), &nir_format_control, N(h)->flags, "", ", ") - 2 : o;
}

/* Start a line. The spaces run on, far enough for the columns of an instruction. */
static inline char *put_indent(printer *p, char *o, u32 depth)
{
    o = memset(room(p, o, 0), ' ', 4 * MAX_INDENT + 32);
    return o + 4 * (depth < MAX_INDENT ? depth : MAX_INDENT);
}

/* A graph of no blocks where the function's jumps or phis are misplaced. */
static cfg try_cfg(nir_shader *s, handle function)
{
    jmp_buf failure, *outer = s->failure;
    s->failure = &failure;
    int status = setjmp(failure);
    cfg g = status ? (cfg){0} : cfg_build(s, function);
    s->failure = outer;
    if (status == -NIR_NO_MEMORY)
        longjmp(*outer, status);
    return g;
}

static char *put_block(printer *p, char *o, handle marker, const cfg *g, u32 depth)
{
    const nir_shader *s = p->s;
    o = PUT(put_label(p, PUT(put_indent(p, o, depth), "block "), marker), ":  // preds:");
    if (g->count) {
        const block *b = &g->blocks[N(marker)->block];
        for (u32 i = 0; i < b->npreds; i++)
            o = put_label(p, PUT(room(p, o, 0), " "), g->blocks[g->preds[b->preds + i]].start);
    }
    return PUT(o, "\n");
}

static bool same_text(const nir_shader *s, u32 a, u32 b) { return a == b || !strcmp(STRING(a), STRING(b)); }

/* The lines that say how a node's location differs from the one before. A new position clears the origin. */
static char *put_location(printer *p, char *o, u32 before, u32 loc, u32 depth)
{
    static const u32 none[LOC_WORDS];
    const nir_shader *s = p->s;
    const u32 *old = before ? &s->data[before] : none, *new = loc ? &s->data[loc] : none;
    bool moved = old[LOC_LINE] != new[LOC_LINE] || old[LOC_COLUMN] != new[LOC_COLUMN] ||
                 !same_text(s, old[LOC_FILE], new[LOC_FILE]);
    if (moved && !(new[LOC_FILE] | new[LOC_LINE] | new[LOC_COLUMN])) {
        o = PUT(put_indent(p, o, depth), "// loc: none\n");
    } else if (moved) {
        o = put_quoted(p, PUT(put_indent(p, o, depth), "// loc: "), new[LOC_FILE], true);
        o = PUT(put_uint(PUT(put_uint(PUT(o, ":"), new[LOC_LINE]), ":"), new[LOC_COLUMN]), "\n");
    }
    if (!same_text(s, moved ? 0 : old[LOC_ORIGIN], new[LOC_ORIGIN]))
        o = PUT(put_quoted(p, PUT(put_indent(p, o, depth), "// from: "), new[LOC_ORIGIN], true), "\n");
    return o;
}

static char *put_body(printer *p, char *o, handle function)
{
    nir_shader *s = p->s;
    scratch_mark mark = mark_scratch(s);
    cfg g = label_number(p->labels[END(function)]) > 1 ? try_cfg(s, function) : (cfg){0};
    u32 depth = 1, loc = 0, columns = 7 + N(function)->tmp; /* before ` = ` */
    o = put_block(p, o, BEGIN(function), &g, depth);
    FOR_BODY(h, function) {
        const node *n = N(h);
        bool marker = n->kind == NIR_KIND_MARKER, opens = n->op == NIR_MARKER_IF || n->op == NIR_MARKER_LOOP;
        if (p->locations && n->loc != loc && (!marker || opens)) {
            o = put_location(p, o, loc, n->loc, depth);
            loc = n->loc;
        }
        if (marker) {
            o = put_indent(p, o, depth -= !opens);
            if (opens)
                o = PUT(put_construct(p, o, h), " {\n");
            else
                o = n->op == NIR_MARKER_ELSE ? PUT(o, "} else {\n") : PUT(o, "}\n");
            o = put_block(p, o, h, &g, depth += opens || n->op == NIR_MARKER_ELSE);
            continue;
        }
        o = put_indent(p, o, depth);
        if (n->bits) {
            put_shape(o, shape_of(s, h));
            o = PUT(put_label(p, o + columns - label_size(p->labels[h]), h), " = ");
        } else if (n->kind != NIR_KIND_JUMP) {
            o += columns + 3;
        }
        o = PUT(put_operation(p, o, h), "\n");
    }
    release_scratch(s, mark);
    return PUT(put_label(p, PUT(o, "    block "), END(function)), ":\n}\n");
}

static char *put_shader(printer *p, char *o)
{
    nir_shader *s = p->s;
    o = label_shader(p, put_info(p, o));
    FOR_GLOBALS(h) o = PUT(put_variable(p, o, h), "\n");
    FOR_FUNCTIONS(function) {
        o = PUT(put_signature(p, N(function)->prev == FUNCTIONS ? o : PUT(o, "\n"), function), "\n");
        if (N(function)->flags & NIR_FUNCTION_FLAG_EXTERNAL && N(BEGIN(function))->next == END(function) &&
            N(END(function))->next == BEGIN(function))
            continue;
        o = PUT(put_named(p, PUT(o, "\nimpl "), function), " {\n");
        FOR_LOCALS(h, function) o = PUT(put_variable(p, PUT(o, "    "), h), "\n");
        o = put_body(p, o, function);
    }
    return o;
}

static char *put_subject(printer *p, char *o, u32 h)
{
    nir_shader *s = p->s;
    if (is_type(s, h))
        return put_type(p, o, h);
    REQUIRE(h < s->nnodes, 0, "there is no node %u", h);
    const node *n = N(h);
    if (n->kind == NIR_KIND_VARIABLE)
        return put_variable(p, o, h);
    if (n->kind == NIR_KIND_FUNCTION)
        return put_signature(p, o, h);
    if (is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_IF) || is_op(s, h, NIR_KIND_MARKER, NIR_MARKER_LOOP))
        return put_construct(p, o, h);
    if (n->kind == NIR_KIND_MARKER)
        return put_label(p, PUT(o, "block "), h);
    if (n->kind == NIR_KIND_INITIALIZER)
        return put_initializer(p, o, h);
    if (!is_instr(n))
        return PUT(o, "(removed)");
    if (n->bits)
        o = PUT(put_label(p, PUT(put_shape(o, shape_of(s, h)), " "), h), " = ");
    return put_operation(p, o, h);
}

enum { FIRST_NAMES = 64 };

/* `labels` are the caller's, or NULL for new ones. */
static char *start_printer(printer *p, nir_shader *s, nir_text *out, char *labels)
{
    *p = (printer){.s = s, .out = out, .limit = out->page + NIR_PAGE - SLACK, .names_room = FIRST_NAMES};
    p->names = scratch_alloc(s, 1, FIRST_NAMES * sizeof(name_count) + (labels ? 0 : s->nnodes * sizeof(label)));
    p->labels = labels ? (label *)labels : (label *)(p->names + FIRST_NAMES);
    return out->page;
}

static char *put_subjects(printer *p, char *o, const u32 *subjects, size_t count)
{
    o = label_shader(p, o);
    for (size_t i = 0; i < count; i++)
        o = put_structs(p, o, subjects[i]); /* those that nothing uses */
    o = p->out->text;
    p->one_line = true;
    for (size_t i = 0; i < count; i++)
        o = PUT(put_subject(p, room(p, o, 0), subjects[i]), "\n");
    return o;
}

static int print(nir_shader *s, nir_text *out, bool locations, const u32 *subjects, size_t count, char *labels)
{
    ENTER(s);
    printer p;
    REQUIRE(!labels || (count / sizeof(label) >= s->nnodes && !((uintptr_t)labels % sizeof(label))), 0,
            "the labels are of a smaller shader");
    char *o = start_printer(&p, s, out, labels);
    p.locations = locations;
    p.one_line = p.old_labels = labels && subjects;
    if (!labels)
        o = subjects ? put_subjects(&p, o, subjects, count) : put_shader(&p, o);
    else
        o = subjects ? put_subject(&p, o, subjects[0]) : label_shader(&p, o);
    return leave(s, o - out->text);
}

/* `count` is that of the subjects or, with `labels`, of their bytes. */
static int print_into(nir_shader *s, nir_text *out, bool locations, const u32 *subjects, size_t count, char *labels)
{
    out->text = out->page;
    int size = print(s, out, locations, subjects, count, labels);
    if (size <= NIR_PAGE && out->text != out->page) {
        memcpy(out->page, out->text, size < 0 ? 0 : size);
        free(out->text);
    }
    return size;
}

int nir_print(nir_shader *s, nir_text *out, int locations) { return print_into(s, out, locations, NULL, 0, NULL); }

int nir_print_lines(nir_shader *s, nir_text *out, const uint32_t *subjects, size_t count)
{
    return count ? print_into(s, out, false, subjects, count, NULL) : 0;
}

int nir_print_line(nir_shader *s, nir_text *out, uint32_t instr, char *labels, size_t size)
{
    return print_into(s, out, false, instr ? &instr : NULL, size, labels);
}

void nir_free_text(char *text) { free(text); }

void nir_text_numbers(nir_shader *s, int32_t *numbers, size_t count)
{
    enter(s, NULL);
    for (size_t h = 0; h < count; h++)
        numbers[h] = -1;
    FOR_FUNCTIONS(function) {
        int32_t values = 0, blocks = 0;
        for (handle h = BEGIN(function); h != N(END(function))->next || !blocks; h = N(h)->next) {
            int32_t number = N(h)->bits ? values++ : N(h)->kind == NIR_KIND_MARKER ? blocks++ : -1;
            if (h < count)
                numbers[h] = number;
        }
    }
    leave(s, 0);
}
