/* Which accesses may reach the same memory. In doubt, they may.
 *
 * Any two buffers may be one, unless an access says `restrict`. So may a texel buffer, and an Aliased image. */
#include "optimizer.h"

enum { MAX_PATH = 16 };

#define MODE(name) (1u << NIR_MODE_##name)
enum {
    DEVICE_MEMORY = MODE(SSBO) | MODE(GLOBAL) | MODE(IMAGE) | MODE(UNIFORM) | MODE(RESOURCE_HEAP) | MODE(TILE_IMAGE),
    PRIVATE_MEMORY = MODE(FUNCTION_TEMP) | MODE(SHADER_TEMP),
};

/* The modes whose memory may be that of `mode`. */
static u32 overlapping_modes(u32 mode)
{
    u32 bit = 1u << mode;
    if (mode == NIR_MODE_GENERIC)
        return UINT32_MAX;
    return MODE(GENERIC) | ((bit & DEVICE_MEMORY) ? DEVICE_MEMORY : is_private(mode) ? PRIVATE_MEMORY : bit);
}

typedef struct {
    handle root; /* a variable, or else the cast or pointer arithmetic that the path starts from */
    u32 length;
    handle steps[MAX_PATH]; /* A ring, filled from the last step to the first, so that a long path keeps its start. */
} path;

static void find_path(const nir_shader *s, handle deref, path *p)
{
    for (p->length = 0; is_part(N(deref)); deref = DEF(deref, 0))
        p->steps[p->length++ % MAX_PATH] = deref;
    p->root = N(deref)->op == NIR_DEREF_VAR ? DEF(deref, 0) : deref;
}

static handle step(const path *p, u32 i) { return p->steps[(p->length - 1 - i) % MAX_PATH]; }

/* In a kernel, an index may run on into the next row or member. */
static bool stays_in_place(const nir_shader *s, const path *p)
{
    for (u32 i = 0; s->info[NIR_INFO_STAGE] == NIR_STAGE_KERNEL && i < p->length; i++)
        if (i == MAX_PATH || known_index(s, step(p, i)) == NO_INDEX)
            return false;
    return true;
}

static bool paths_part(const nir_shader *s, const path *a, const path *b)
{
    for (u32 i = 0; i < a->length && i < b->length && i < MAX_PATH; i++) {
        handle x = step(a, i), y = step(b, i);
        if (N(x)->op == NIR_DEREF_STRUCT ? known_index(s, x) != known_index(s, y)
                                         : is_const(s, DEF(x, 1)) && is_const(s, DEF(y, 1)) &&
                                               const_value(s, DEF(x, 1), 0) != const_value(s, DEF(y, 1), 0))
            return stays_in_place(s, a) && stays_in_place(s, b);
    }
    return false;
}

handle resource_index_of(const nir_shader *s, handle root)
{
    handle descriptor = N(root)->op == NIR_DEREF_CAST ? DEF(root, 0) : 0;
    return is_intrinsic(s, descriptor, NIR_INTR_LOAD_VULKAN_DESCRIPTOR) &&
                   is_intrinsic(s, DEF(descriptor, 0), NIR_INTR_VULKAN_RESOURCE_INDEX)
               ? DEF(descriptor, 0)
               : 0;
}

#define NO_BINDING UINT64_MAX

/* The set and binding of the buffer that a path starts from, as one number. */
static u64 binding_of(const nir_shader *s, handle root)
{
    if (N(root)->kind == NIR_KIND_VARIABLE)
        return (u64)field(s, root, NIR_VAR_FIELD_DESCRIPTOR_SET) << 32 | field(s, root, NIR_VAR_FIELD_BINDING);
    handle resource = resource_index_of(s, root);
    return resource ? (u64)DATA(resource)[0] << 32 | DATA(resource)[1] : NO_BINDING;
}

static bool roots_may_alias(const nir_shader *s, handle a, handle b, u32 mode, bool is_restrict)
{
    if (mode == NIR_MODE_SSBO && is_restrict)
        return binding_of(s, a) == NO_BINDING || binding_of(s, b) == NO_BINDING || binding_of(s, a) == binding_of(s, b);
    return N(a)->kind != NIR_KIND_VARIABLE || N(b)->kind != NIR_KIND_VARIABLE || ((1u << mode) & DEVICE_MEMORY) ||
           (mode == NIR_MODE_SHARED && s->info[NIR_INFO_SHARED_MEMORY_EXPLICIT_LAYOUT]) ||
           (field(s, a, NIR_VAR_FIELD_FLAGS) & NIR_VAR_FLAG_ALIASED);
}

/* Whether an intrinsic keeps within what its derefs point at. The others may run on, as a memcpy does. */
static bool is_bounded(unsigned op)
{
    return op == NIR_INTR_LOAD_DEREF || op == NIR_INTR_STORE_DEREF || op == NIR_INTR_COPY_DEREF ||
           op == NIR_INTR_DEREF_ATOMIC || op == NIR_INTR_DEREF_ATOMIC_SWAP;
}

static bool may_alias(const nir_shader *s, handle h, handle deref, handle access)
{
    u32 mode = deref_mode(s, DEF(access, 0));
    if (!((overlapping_modes(mode) >> deref_mode(s, deref)) & 1))
        return false;
    path a, b;
    find_path(s, deref, &a);
    find_path(s, DEF(access, 0), &b);
    if (a.root == b.root)
        return !is_bounded(N(h)->op) || !paths_part(s, &a, &b);
    bool is_restrict = deref_mode(s, deref) == mode && ((access_of(s, h) | access_of(s, access)) & NIR_ACCESS_RESTRICT);
    return roots_may_alias(s, a.root, b.root, mode, is_restrict);
}

static bool is_said_to_alias(const nir_shader *s, handle image)
{
    handle variable = variable_of(s, image);
    return !variable || (field(s, variable, NIR_VAR_FIELD_FLAGS) & NIR_VAR_FLAG_MAY_ALIAS);
}

bool may_touch(const nir_shader *s, handle h, touch how, handle access)
{
    unsigned op = N(h)->op;
    if (N(h)->kind != NIR_KIND_INTRINSIC)
        return true;
    /* These keep later stores from happening, and change whether the invocation is a helper. */
    if (op == NIR_INTR_DEMOTE || op == NIR_INTR_TERMINATE)
        return (how & READS) || deref_mode(s, DEF(access, 0)) == NIR_MODE_SYSTEM;
    if (op == NIR_INTR_BARRIER && is_own_memory(s, deref_mode(s, DEF(access, 0))))
        return false;
    bool is_image = nir_intr_infos[op].nindex && nir_intr_infos[op].indices[0].format == &nir_format_dim;
    if (is_image && DATA(h)[0] != NIR_DIM_BUF && !is_said_to_alias(s, DEF(h, 0)))
        return false;
    if (!(nir_intr_infos[op].flags & NIR_OPERANDS_ONLY) && !is_private(deref_mode(s, DEF(access, 0))))
        return true;
    if (op == NIR_INTR_STORE_DEREF)
        return (how & WRITES) && may_alias(s, h, DEF(h, 0), access);
    for (u32 i = 0; i < N(h)->nsrc; i++) {
        bool counts = op != NIR_INTR_COPY_DEREF || (how & (i ? READS : WRITES));
        unsigned kind = N(DEF(h, i))->kind;
        if (kind == NIR_KIND_FUNCTION || (kind == NIR_KIND_DEREF && counts && may_alias(s, h, DEF(h, i), access)))
            return true;
    }
    return false;
}
