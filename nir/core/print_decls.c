/* Types, variables, signatures and the shader's info, as text. */
#include "print.h"

static name_count *find_name(const printer *p, u32 name, u32 hash, u32 scope)
{
    const nir_shader *s = p->s;
    for (u32 i = hash + scope * 0x9e3779b1u;; i++) {
        name_count *slot = &p->names[i & (p->names_room - 1)];
        if (!slot->count || (slot->hash == hash && slot->scope == scope && !strcmp(STRING(slot->name), STRING(name))))
            return slot;
    }
}

static void grow_names(printer *p)
{
    nir_shader *s = p->s;
    const name_count *old = p->names, *end = old + p->names_room;
    p->names = SCRATCH(name_count, p->names_room *= 4);
    for (; old < end; old++)
        if (old->count)
            *find_name(p, old->name, old->hash, old->scope) = *old;
}

/* How many have this name so far, this one included. A local counts on from the globals, so that it hides none. */
static u32 count_name(printer *p, u32 name, u32 scope)
{
    const nir_shader *s = p->s;
    u64 mixed = (uintptr_t)s; /* so that no module can choose names that collide */
    const char *text = STRING(name);
    for (size_t left = strlen(text), step; left; left -= step, text += step) {
        u32 part = (uint8_t)*text;
        if ((step = left < 4 ? 1 : 4) == 4)
            memcpy(&part, text, 4);
        mixed = (mixed ^ mixed >> 32 ^ part) * 0x9e3779b97f4a7c15u;
    }
    u32 hash = mixed >> 32;
    if (2 * p->names_used >= p->names_room)
        grow_names(p);
    name_count *slot = find_name(p, name, hash, scope);
    if (!slot->count) {
        u32 globals = N(scope)->kind == NIR_KIND_FUNCTION ? find_name(p, name, hash, SCOPE_GLOBALS)->count : 0;
        *slot = (name_count){name, hash, scope, globals};
        p->names_used++;
    }
    return ++slot->count;
}

static u32 name_of(const nir_shader *s, handle h) { return field(s, h, N(h)->kind == NIR_KIND_TYPE ? TYPE_NAME : 0); }

/* True for the name of every built-in type, for the keywords that start a function, and for a few more. */
static bool looks_built_in(const char *name)
{
    static const char *const stems[] = {"vec", "mat", "sampler", "texture", "image", "subpass", "impl", "decl_"};
    if (*name < 'a' || strchr(name, '.'))
        return false;
    for (u32 i = 0; i < sizeof stems / sizeof *stems; i++)
        if (strstr(name, stems[i]))
            return true;
    for (u32 base = 0; base < NIR_BASE_ARRAY; base++)
        if (!strcmp(name, nir_format_base.names[base]))
            return true;
    return false;
}

void label_named(printer *p, handle h, u32 scope)
{
    const nir_shader *s = p->s;
    u32 name = name_of(s, h);
    p->labels[h].rank = count_name(p, name, scope);
    p->labels[h].plain = scope == SCOPE_STRUCTS && looks_built_in(STRING(name)) ? 0 : plain_size(STRING(name));
}

char *put_named(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    label l = p->labels[h];
    if (!l.rank || N(h)->kind < NIR_KIND_TYPE)
        return PUT(o, "#?");
    u32 name = name_of(s, h);
    if (l.plain && p->old_labels)
        l.plain = plain_size(STRING(name));
    if (l.plain)
        o = (char *)memcpy(room(p, o, l.plain), STRING(name), l.plain) + l.plain;
    else if (*STRING(name))
        o = put_quoted(p, o, name, false);
    return l.rank > 1 || !*STRING(name) ? put_uint(PUT(o, "#"), l.rank - 1) : o;
}

char *put_member(printer *p, char *o, u32 type, u32 i)
{
    const nir_shader *s = p->s;
    if (type_base(s, type) != NIR_BASE_STRUCT || i >= type_length(s, type))
        return put_uint(PUT(o, "#"), i);
    const u32 *member = type_member(s, type, i);
    bool named = *STRING(member[MEMBER_NAME]);
    if (named)
        o = put_name(p, o, member[MEMBER_NAME]);
    return !named || (p->repeated && p->repeated[member - s->data]) ? put_uint(PUT(o, "#"), i) : o;
}

static char *put_immediate_type(char *o, u32 type)
{
    unsigned base = type & 31, comps = type_comps(type), columns = type_columns(type);
    if (base >= NIR_BASE_SAMPLER) {
        o = put_enum(o, &nir_format_base_prefix, type_stride(type));
        if (base == NIR_BASE_IMAGE && comps >= NIR_DIM_SUBPASS)
            o = stpcpy(o, comps == NIR_DIM_SUBPASS ? "subpassInput" : "subpassInputMS");
        else
            o = put_enum(put_enum(o, &nir_format_base, base), &nir_format_dim_suffix, comps);
        return columns ? PUT(o, "Array") : o;
    }
    if (comps <= 1)
        return put_enum(o, &nir_format_base, base == NIR_BASE_BARE_SAMPLER ? NIR_BASE_SAMPLER : base);
    o = put_enum(o, &nir_format_base_prefix, base);
    o = columns > 1 ? put_uint(PUT(o, "mat"), columns) : put_uint(PUT(o, "vec"), comps);
    if (columns > 1 && columns != comps)
        o = put_uint(PUT(o, "x"), comps);
    if (type_stride(type) || type_row_major(type))
        o = PUT(put_uint(PUT(o, "x"), type_stride(type)), "a0B");
    return type_row_major(type) ? PUT(o, "RM") : o;
}

static u32 without_arrays(const nir_shader *s, u32 type)
{
    while (type_base(s, type) == NIR_BASE_ARRAY)
        type = DATA(type)[TYPE_ELEMENT];
    return type;
}

char *put_type(printer *p, char *o, u32 type)
{
    const nir_shader *s = p->s;
    if (type & TYPE_IMMEDIATE)
        return put_immediate_type(o, type);
    if (!is_type(s, type))
        return PUT(o, "?");
    u32 inner = without_arrays(s, type);
    if (inner & TYPE_IMMEDIATE) {
        o = put_immediate_type(o, inner);
    } else if (N(inner)->op == NIR_BASE_STRUCT) {
        o = put_named(p, o, inner);
    } else {
        const u32 *data = DATA(inner);
        o = put_immediate_type(PUT(o, "coopmat<"), data[TYPE_ELEMENT]);
        o = put_enum(PUT(o, ", SCOPE_"), &nir_format_scope, data[TYPE_SCOPE]);
        o = put_uint(PUT(put_uint(PUT(o, ", "), data[TYPE_ROWS]), ", "), data[TYPE_COLUMNS]);
        o = PUT(put_enum(PUT(o, ", "), &nir_format_matrix_use, data[TYPE_USE]), ">");
    }
    for (; type != inner; type = DATA(type)[TYPE_ELEMENT]) {
        o = PUT(room(p, o, 0), "[");
        if (DATA(type)[TYPE_LENGTH])
            o = put_uint(o, DATA(type)[TYPE_LENGTH]);
        if (DATA(type)[TYPE_STRIDE])
            o = put_uint(DATA(type)[TYPE_LENGTH] ? PUT(o, ", stride=") : PUT(o, "stride="), DATA(type)[TYPE_STRIDE]);
        o = PUT(o, "]");
    }
    return o;
}

/* The depth of types is bounded. */
char *put_structs(printer *p, char *o, u32 type)
{
    nir_shader *s = p->s;
    if (!is_kind(s, type, NIR_KIND_TYPE))
        return o;
    type = without_arrays(s, type);
    if (type_base(s, type) != NIR_BASE_STRUCT || p->labels[type].any)
        return o;
    u32 count = type_length(s, type);
    for (u32 i = 0; i < count; i++)
        o = put_structs(p, o, type_member(s, type, i)[MEMBER_TYPE]);
    label_named(p, type, SCOPE_STRUCTS);
    o = put_named(p, PUT(room(p, o, 0), "decl_struct "), type);
    o = PUT(put_flags(o, &nir_format_struct_flags, N(type)->flags, " (", ")"), " {\n");
    for (u32 i = 0; i < count; i++) {
        const u32 *member = type_member(s, type, i);
        if (count > 1 && member[MEMBER_NAME] && count_name(p, member[MEMBER_NAME], type) > 1) {
            if (!p->repeated)
                p->repeated = SCRATCH(bool, s->ndata);
            p->repeated[member - s->data] = true;
        }
        o = put_member(p, PUT(put_type(p, PUT(room(p, o, 0), "    "), member[MEMBER_TYPE]), " "), type, i);
        if (member[MEMBER_OFFSET] != NO_OFFSET)
            o = PUT(put_uint(PUT(o, " (offset="), member[MEMBER_OFFSET]), ")");
        o = PUT(o, "\n");
    }
    return PUT(o, "}\n");
}

#define FIELD(name) field(s, h, NIR_VAR_FIELD_##name)
#define BIT(name) (1ull << NIR_VAR_FIELD_##name)

/* The slot, with the number and the components where it can show them. Those fields join `shown`. */
static char *put_slot(const nir_shader *s, char *o, handle h, u64 *shown)
{
    u32 slot = FIELD(SLOT), first = FIELD(COMPONENT), shape = type_shape(without_arrays(s, FIELD(TYPE)));
    o = put_enum(o, &nir_format_slot, slot);
    if (slot >= NIR_SLOT_VERT_ATTRIB_GENERIC && slot <= NIR_SLOT_FRAG_RESULT_DATA) {
        o = put_uint(o, FIELD(LOCATION));
        *shown |= BIT(LOCATION);
    }
    if (FIELD(MODE) != NIR_MODE_SYSTEM && shape && first < 4 && first + (shape >> 8) <= 4) {
        o = PUT(o, ".");
        for (u32 c = first; c < first + (shape >> 8); c++)
            *o++ = component_letter(c, false);
        *shown |= BIT(COMPONENT);
    }
    return o;
}

/* What variables and the members of I/O blocks have in common. */
static char *put_variable_fields(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    o = put_flags(o, &nir_format_var_flags, FIELD(FLAGS) & ~NIR_VAR_FLAG_MEDIUMP, "", " ");
    o = PUT(put_enum(o, &nir_format_mode, FIELD(MODE)), " ");
    o = PUT(put_enum(o, &nir_format_interp, FIELD(INTERPOLATION)), " ");
    o = FIELD(ACCESS) ? put_flags(o, &nir_format_access, FIELD(ACCESS), "", " ") : PUT(o, "none ");
    if (FIELD(FORMAT))
        o = PUT(put_enum(o, &nir_format_image_format, FIELD(FORMAT)), " ");
    if (FIELD(FLAGS) & NIR_VAR_FLAG_MEDIUMP)
        o = PUT(o, "mediump ");
    o = PUT(put_type(p, o, FIELD(TYPE)), " ");
    o = N(h)->op ? put_name(p, o, FIELD(NAME)) : put_named(p, o, h);

    u64 shown = BIT(NAME) | BIT(TYPE) | BIT(MODE) | BIT(FLAGS) | BIT(INITIALIZER) | BIT(ACCESS) | BIT(SLOT) |
                BIT(INTERPOLATION) | BIT(MEMBERS) | BIT(FORMAT);
    bool resource = FIELD(MODE) >= NIR_MODE_UNIFORM && FIELD(MODE) <= NIR_MODE_SSBO, open = FIELD(SLOT);
    u64 even_if_zero = resource ? BIT(DESCRIPTOR_SET) | BIT(BINDING) : 0;
    if (open)
        o = put_slot(s, PUT(o, " ("), h, &shown);
    for (u32 i = 0, count = resource ? NIR_VAR_FIELD_COUNT : N(h)->ndata; i < count; i++)
        if (!(shown >> i & 1) && (field(s, h, i) || even_if_zero >> i & 1)) {
            o = put_field(p, open ? PUT(o, ", ") : PUT(o, " ("), &nir_variable_fields[i], field(s, h, i));
            open = true;
        }
    return open ? PUT(o, ")") : o;
}

char *put_initializer(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    if (!is_kind(s, h, NIR_KIND_INITIALIZER))
        return PUT(o, "?");
    if (!N(h)->ndata)
        return PUT(o, "null");
    o = PUT(o, "{ ");
    for (u32 i = 0; i < N(h)->ndata; i++) {
        o = room(p, o, 0);
        o = PUT(is_kind(s, DATA(h)[i], NIR_KIND_LOAD_CONST) ? put_constant(s, o, DATA(h)[i]) : PUT(o, "?"), ", ");
    }
    return PUT(o - 2, " }");
}

char *put_variable(printer *p, char *o, handle h)
{
    const nir_shader *s = p->s;
    o = put_variable_fields(p, stpcpy(room(p, o, 0), N(h)->op ? "decl_member " : "decl_var "), h);
    if (FIELD(INITIALIZER))
        o = put_initializer(p, PUT(o, " = "), FIELD(INITIALIZER));
    if (!FIELD(MEMBERS) || N(h)->op || p->one_line)
        return o;
    o = PUT(o, " {\n");
    u32 count = type_length(s, without_arrays(s, FIELD(TYPE)));
    for (handle m = FIELD(MEMBERS); count-- && is_kind(s, m, NIR_KIND_VARIABLE) && N(m)->op; m++)
        o = PUT(put_variable(p, PUT(o, "    "), m), "\n");
    return PUT(o, "}");
}

char *put_signature(printer *p, char *o, handle function)
{
    const nir_shader *s = p->s;
    o = PUT(put_named(p, PUT(room(p, o, 0), "decl_function "), function), " (");
    for (u32 i = 1; i + 1 < N(function)->ndata; i += 2) {
        o = put_shape(room(p, i > 1 ? PUT(o, ", ") : o, 0), DATA(function)[i]);
        if (*STRING(DATA(function)[i + 1]))
            o = put_name(p, PUT(o, " "), DATA(function)[i + 1]);
    }
    return put_flags(PUT(o, ")"), &nir_format_function_flags, N(function)->flags, " (", ")");
}

static char *put_workgroup_size(const u32 *info, char *o)
{
    const u32 *size = &info[NIR_INFO_WORKGROUP_SIZE_X], stage = info[NIR_INFO_STAGE];
    bool variable = info[NIR_INFO_WORKGROUP_SIZE_VARIABLE];
    if (stage != NIR_STAGE_COMPUTE && stage != NIR_STAGE_TASK && stage != NIR_STAGE_MESH && stage != NIR_STAGE_KERNEL &&
        !(size[0] | size[1] | size[2] | variable))
        return o;
    o = PUT(o, "workgroup_size: ");
    for (int i = 0; i < 3; i++)
        o = PUT(put_uint(o, size[i]), ", ");
    return variable ? PUT(o - 2, " (variable)\n") : PUT(o - 2, "\n");
}

char *put_info(printer *p, char *o)
{
    const u32 *info = p->s->info;
    o = PUT(put_enum(PUT(o, "shader: "), &nir_format_stage, info[NIR_INFO_STAGE]), "\n");
    if (info[NIR_INFO_NAME])
        o = PUT(put_name(p, PUT(o, "name: "), info[NIR_INFO_NAME]), "\n");
    o = put_workgroup_size(info, o);
    for (u32 i = NIR_INFO_WORKGROUP_SIZE_VARIABLE + 1; i < NIR_INFO_COUNT; i++)
        if (info[i]) {
            o = PUT(put_word(room(p, o, 0), nir_info_fields[i].name), ": ");
            o = PUT(put_value(p, o, nir_info_fields[i].format, info[i]), "\n");
        }
    return o;
}
