/* What both arms of an if do can be done once: a value is computed before the if, and a store made after it. */
#include "optimizer.h"

/* An access is to one resource for all who make it together, unless it says otherwise. Bringing the arms together
 * could break that, except where no index chooses the resource. */
static bool has_one_resource(const nir_shader *s, handle deref)
{
    u32 mode = deref_mode(s, deref);
    if (mode != NIR_MODE_UBO && mode != NIR_MODE_SSBO)
        return mode != NIR_MODE_UNIFORM && mode != NIR_MODE_IMAGE && mode != NIR_MODE_RESOURCE_HEAP;
    while (is_part(N(deref)))
        deref = DEF(deref, 0);
    handle resource = resource_index_of(s, deref);
    return resource ? is_const(s, DEF(resource, 0))
                    : N(deref)->op == NIR_DEREF_VAR && type_base(s, deref_type(s, deref)) != NIR_BASE_ARRAY;
}

static bool can_hoist(const nir_shader *s, handle h)
{
    if (is_intrinsic(s, h, NIR_INTR_LOAD_DEREF))
        return reads_fixed_value(s, DEF(h, 0)) && !is_volatile(s, h) && has_one_resource(s, DEF(h, 0));
    if (is_intrinsic(s, h, NIR_INTR_VULKAN_RESOURCE_INDEX))
        return is_const(s, DEF(h, 0));
    return N(h)->kind == NIR_KIND_ALU || is_constant(N(h)) || is_address(s, h);
}

/* The next instruction that every invocation in an arm is sure to reach; 0 if there is none. */
static handle next_certain(const nir_shader *s, handle h)
{
    h = N(h)->next;
    return N(h)->kind < NIR_KIND_PHI && !is_intrinsic(s, h, NIR_INTR_TERMINATE) ? h : 0;
}

/* Two equal instructions have the same sources, so those stand before the if. */
static bool hoist(nir_shader *s, handle if_)
{
    handle candidates[NIR_MAX_SHARED_SEARCH];
    u32 count = 0;
    for (handle h = if_ + 1; count < NIR_MAX_SHARED_SEARCH && (h = next_certain(s, h));)
        candidates[count++] = h;
    bool progress = false;
    handle h = next_certain(s, if_);
    for (u32 steps = 0; h && count && steps < NIR_MAX_SHARED_SEARCH; steps++) {
        handle following = next_certain(s, h);
        for (u32 i = 0; i < count; i++)
            if (candidates[i] && N(candidates[i])->op == N(h)->op && are_equal(s, h, candidates[i]) &&
                can_hoist(s, h)) {
                move_before(s, if_, h);
                replace_node(s, candidates[i], h);
                candidates[i] = 0;
                progress = true;
                break;
            }
        h = following;
    }
    return progress;
}

/* The store that ends an arm, but for instructions that know nothing of memory; or 0. */
static handle last_store(const nir_shader *s, handle arm)
{
    handle h = N(arm + 1)->prev;
    for (u32 steps = 0; steps < NIR_MAX_SHARED_SEARCH; steps++, h = N(h)->prev) {
        bool reads_fixed = is_intrinsic(s, h, NIR_INTR_LOAD_DEREF) && is_read_only(deref_mode(s, DEF(h, 0)));
        if (N(h)->kind != NIR_KIND_ALU && !is_constant(N(h)) && !is_address(s, h) && !reads_fixed)
            break;
    }
    return is_intrinsic(s, h, NIR_INTR_STORE_DEREF) && !is_volatile(s, h) ? h : 0;
}

static bool sink_store(nir_shader *s, handle if_)
{
    handle stores[] = {last_store(s, if_), last_store(s, if_ + 1)};
    if (!stores[0] || !stores[1] || DEF(stores[0], 0) != DEF(stores[1], 0) ||
        memcmp(DATA(stores[0]), DATA(stores[1]), N(stores[0])->ndata * sizeof(u32)) ||
        !has_one_resource(s, DEF(stores[0], 0)))
        return false;
    handle phi = emit(s, N(if_ + 2)->next, new_node(s, NIR_KIND_PHI, 0, shape_of(s, DEF(stores[0], 1)), 2, 0));
    for (u32 i = 0; i < 2; i++) {
        set_src(s, phi, i, DEF(stores[i], 1));
        SRC(phi, i)->aux = if_ + i + 1;
    }
    set_src(s, stores[0], 1, phi);
    move_before(s, after_phis(s, if_ + 2), stores[0]);
    remove_node(s, stores[1]);
    return true;
}

bool share_between_arms(nir_shader *s, handle if_)
{
    if (is_empty_arm(s, if_) || is_empty_arm(s, if_ + 1))
        return false;
    bool progress = hoist(s, if_);
    for (u32 sunk = 0; sunk < NIR_MAX_SHARED_SEARCH && sink_store(s, if_); sunk++)
        progress = true;
    return progress;
}
