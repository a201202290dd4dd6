"""Access chains, and what else can be asked of a pointer."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, Def, bits_of, components_of, shape_of
from nir.enums import IN_BOUNDS, Access, Deref, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import coopmat
from vtn.core.dispatch import CORE
from vtn.core.ids import Is
from vtn.core.numbers import resize
from vtn.core.translator import Translator
from vtn.core.types import UNCOUNTED, Kind, Trait, Type
from vtn.core.values import (
    block_deref,
    deref_of,
    next_pointer,
)
from vtn.core.variables.making import descriptor_index, descriptor_type
from vtn.spirv.generated import op

_STEPS_POINTER: Final = (
    1  # A chain's row has the flags of its array derefs, and then this if it has an Element operand.
)


# Access chains


def next_index(t: Translator, bits: i64) -> Def:
    """An array index, sign-extended to the width of the pointer."""
    index = t.ssa()
    t.ids.add_access(t.id, t.operand_access() & Access.non_uniform)
    if bits_of(index) == bits:
        return index
    if t.ids.literal_or(t.operand, 128) < 128:
        return t.b.imm(t.literal_of(t.operand), bits)
    return resize(t, index, bits, True)


def _descriptors_in(type_: Type) -> i64:
    count: i64 = 1
    while type_.kind == Kind.array:
        count = min(count * min(type_.length, UNCOUNTED), UNCOUNTED)
        type_ = type_.element
    return count


def _add_descriptor_index(t: Translator, total: Def, element: Type) -> Def:
    """Arrays of arrays of descriptors are flattened."""
    index, b = next_index(t, 32), t.b
    if element.kind == Kind.array:
        index = b.alu2(alu.imul, index, b.imm(_descriptors_in(element)))
    return b.alu2(alu.iadd, total, index) if total != 0 else index


def _descriptor_chain(t: Translator, base: i64, pointer: Type) -> None:
    """The indices before the block choose a descriptor."""
    type_, b = pointer.element, t.b
    index = _add_descriptor_index(t, 0, type_) if t.second == _STEPS_POINTER else i64(0)
    while t.more() and type_.kind == Kind.array:
        type_ = type_.element
        index = _add_descriptor_index(t, index, type_)
    if t.ids.sort_of(base) != Is.value:
        resource = descriptor_index(t, base, index if index != 0 else b.imm(0))
    else:
        resource = t.ids.value_of(base)
        if index != 0:
            resource = b.intrinsic(
                intr.vulkan_resource_reindex, pointer.shape, [resource, index], [descriptor_type(pointer)]
            )
    if t.more():
        walk_chain(t, block_deref(t, resource, pointer, type_), type_)
    elif (t.type.traits & Trait.descriptor) != 0:
        t.define(resource)
    else:
        raise t.invalid(f"the chain ends at {type_.describe()}, and the result does not point at that")


def access_chain(t: Translator) -> None:
    base = t.next_id()
    pointer = t.ids.type_of(base)
    if pointer.kind != Kind.pointer or t.ids.sort_of(base) == Is.type:
        raise t.unexpected(base, "a pointer")
    t.expect_result(Kind.pointer)
    t.ids.add_access(t.id, t.ids.access_of(base))
    steps = t.second == _STEPS_POINTER
    is_descriptor = (pointer.traits & Trait.descriptor) != 0 and t.ids.deref_of(base) != t.ids.value_of(base)
    if is_descriptor and (steps or pointer.element.kind != Kind.struct or not t.more()):
        _descriptor_chain(t, base, pointer)
        return
    deref = deref_of(t, base)
    if steps:
        deref = step_pointer(t, deref, pointer.stride)
    walk_chain(t, deref, pointer.element)


CORE.add(
    access_chain,
    {
        op.AccessChain: 0,
        op.InBoundsAccessChain: IN_BOUNDS,
        op.PtrAccessChain: (0, _STEPS_POINTER),
        op.InBoundsPtrAccessChain: (IN_BOUNDS, _STEPS_POINTER),
    },
)


def step_pointer(t: Translator, deref: Def, stride: i64) -> Def:
    """By the next operand. Without a stride, the pointer is to an element of an array that has no layout."""
    index, b = next_index(t, bits_of(deref)), t.b
    if t.ids.literal_or(t.operand, 1) == 0:
        return deref
    return b.deref_array(b.deref_cast(deref, 0, 0, stride), index, Deref.ptr_as_array, t.argument)


def walk_chain(t: Translator, deref: Def, type_: Type) -> None:
    """The remaining operands index `deref`, which points at `type_`."""
    b = t.b
    access: i64 = 0
    while t.more():
        if type_.kind == Kind.struct:
            member = t.literal()
            if member >= type_.length:
                raise t.invalid(f"the struct %{type_.id} has {type_.length} members, and no member {member}")
            deref = b.deref_struct(deref, member)
            access |= type_.member_access(member)
            type_ = type_.members[member]
        elif type_.kind >= Kind.vector and type_.kind <= Kind.array:
            deref = b.deref_array(deref, next_index(t, bits_of(deref)), Deref.array, t.argument)
            type_ = type_.element
        elif type_.kind == Kind.coopmat:
            coopmat.point_at_element(t, deref, type_, next_index(t, bits_of(deref)))
            return
        else:
            raise t.invalid(f"the chain has an index too many: the type {type_.describe()} has no parts")
    if type_ is not t.type.element and not type_.is_like(t.type.element):
        raise t.invalid(f"the chain ends at {type_.describe()}, but the result points at {t.type.element.describe()}")
    t.define_deref(deref, access)


def array_length(t: Translator) -> None:
    block, type_, access = next_pointer(t), t.operand_type().element, t.operand_access()
    member = t.word()
    if type_.kind != Kind.struct or member >= type_.length or type_.members[member].kind != Kind.array:
        raise t.invalid(f"member {member} of the type {type_.describe()} is not an array")
    array = t.b.deref_struct(block, member)
    length = t.b.intrinsic(intr.deref_buffer_array_length, B32, [array], [access & Access.non_uniform])
    t.define(resize(t, length, t.type.bits(), False))


CORE.add(array_length, op.ArrayLength)


# Pointers as numbers


def compare_pointers(t: Translator) -> None:
    first, second = next_pointer(t), next_pointer(t)
    if components_of(first) == 1:
        t.define(t.b.alu2(alu.ine if t.argument != 0 else alu.ieq, first, second))
    else:
        t.define(t.b.alu2(alu.bany_inequal2 if t.argument != 0 else alu.ball_iequal2, first, second))


CORE.add(compare_pointers, {op.PtrEqual: 0, op.PtrNotEqual: 1})


def pointer_difference(t: Translator) -> None:
    first, second, b = next_pointer(t), next_pointer(t), t.b
    pointer = t.operand_type()
    if shape_of(first) != shape_of(second):
        raise t.invalid("the two pointers are of different storage classes")
    offset = components_of(first) - 1
    distance = b.alu2(alu.isub, b.channel(first, offset), b.channel(second, offset))
    stride = pointer.stride if pointer.stride != 0 else pointer.element.size
    if (
        pointer.mode == Mode.shared
        and not t.kernel
        and (pointer.element.kind != Kind.scalar or stride != pointer.element.size)
    ):
        # The driver may lay out shared memory as it likes, so only a step of the pointer tells an element's size.
        following = b.deref_array(b.deref_cast(first, 0, 0, pointer.stride), b.imm(1), Deref.ptr_as_array)
        size = b.alu2(alu.isub, following, first)
    else:
        size = b.imm(stride, bits_of(distance))
    t.define(resize(t, b.alu2(alu.idiv, distance, size), t.type.bits(), True))


CORE.add(pointer_difference, op.PtrDiff)
