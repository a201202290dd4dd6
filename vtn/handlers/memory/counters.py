"""OpenGL's atomic counters: uniforms of the type atomic_uint, which have intrinsics of their own."""

from nir.builder import B32, Def
from nir.enums import Atomic
from nir.generated import intr
from vtn.core.translator import Translator

_INTRINSICS = {
    Atomic.iadd: intr.atomic_counter_add_deref,
    Atomic.umin: intr.atomic_counter_min_deref,
    Atomic.umax: intr.atomic_counter_max_deref,
    Atomic.iand: intr.atomic_counter_and_deref,
    Atomic.ior: intr.atomic_counter_or_deref,
    Atomic.ixor: intr.atomic_counter_xor_deref,
    Atomic.xchg: intr.atomic_counter_exchange_deref,
    Atomic.cmpxchg: intr.atomic_counter_comp_swap_deref,
}
_STEPS = {1: intr.atomic_counter_inc_deref, 0xFFFFFFFF: intr.atomic_counter_post_dec_deref}


def update_counter(t: Translator, deref: Def, operation: int, compare: Def, data: Def) -> Def:
    """`compare` is 0 but for a compare and exchange."""
    if operation not in _INTRINSICS:
        raise t.invalid("an atomic counter is an unsigned integer, and does not have this operation")
    step = _STEPS.get(t.b.constant_value(data) or 0) if operation == Atomic.iadd else None
    if step is not None:
        return t.b.intrinsic(step, B32, [deref])
    return t.b.intrinsic(_INTRINSICS[operation], B32, [deref, compare, data] if compare != 0 else [deref, data])
