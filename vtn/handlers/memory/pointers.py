"""Access chains, and what else can be asked of a pointer."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, Def, bits_of, components_of
from nir.enums import IN_BOUNDS, Access, Deref, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import coopmat
from vtn.core.dispatch import CORE
from vtn.core.ids import Is, Mark
from vtn.core.matching import expect_type, match_type
from vtn.core.numbers import resize
from vtn.core.signatures import Signature, expect, next_ssa
from vtn.core.translator import Translator
from vtn.core.types import UNCOUNTED, Kind, Trait, Type
from vtn.core.uses import vary_pointer
from vtn.core.values import (
    block_deref,
    deref_of,
    expect_pointer,
    next_pointer,
)
from vtn.core.variables.making import descriptor_index, descriptor_type
from vtn.spirv.generated import op
from vtn.tables.rules import ANY, BOOL_SCALAR, INT_SCALAR, POINTER, SCALAR, UNSIGNED

_STEPS_POINTER: Final = (
    1  # A chain's row has the flags of its array derefs, and then this if it has an Element operand.
)


# Access chains


def next_index(t: Translator, bits: i64) -> Def:
    """An array index, sign-extended to the width of the pointer."""
    index = next_ssa(t, INT_SCALAR)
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
        match_type(t, t.type.element, type_, "what the result points at")
        t.define(resource)
    else:
        raise t.invalid(f"the chain ends at {type_.describe()}, and the result does not point at that")


def _check_step(t: Translator, pointer: Type) -> None:
    if t.kernel or (pointer.traits & Trait.untyped) != 0:
        return
    vary_pointer(t, pointer)
    is_laid_out = pointer.mode == Mode.ssbo or pointer.mode == Mode.global_ or pointer.mode == Mode.ubo
    if (
        is_laid_out
        and pointer.stride == 0
        and (pointer.traits & Trait.descriptor) == 0
        and t.ids.literal_or(t.peek_id(), 1) != 0
    ):
        raise t.invalid(f"the chain steps a {pointer.describe()}, whose type has no ArrayStride")


def access_chain(t: Translator) -> None:
    base = t.next_id()
    pointer = expect_pointer(t, base)
    t.expect_result(Kind.pointer)
    if t.type.storage != pointer.storage:
        raise t.invalid(f"the result is a {t.type.describe()}, expected the storage class of the {pointer.describe()}")
    t.ids.add_access(t.id, t.ids.access_of(base))
    steps = t.second == _STEPS_POINTER
    if steps:
        _check_step(t, pointer)
    if pointer.mode == Mode.ubo and (
        (pointer.element.traits & Trait.block) != 0 or t.ids.has(base, Mark.in_uniform_block)
    ):
        t.ids.mark(t.id, Mark.in_uniform_block)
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
            expect(t, INT_SCALAR)
            if t.ids.has(t.operand, Mark.specialised):
                t.warn(f"a member cannot be chosen by the specialisation constant {t.describe(t.operand)}")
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
    match_type(t, t.type.element, type_, "what the result points at")
    t.define_deref(deref, access)


def array_length(t: Translator) -> None:
    block, type_, access = next_pointer(t), t.operand_type().element, t.operand_access()
    member = t.word()
    if (
        type_.kind != Kind.struct
        or member >= type_.length
        or type_.members[member].kind != Kind.array
        or (type_.members[member].traits & Trait.unsized) == 0
    ):
        raise t.invalid(f"member {member} of the type {type_.describe()} is not a runtime array")
    array = t.b.deref_struct(block, member)
    length = t.b.intrinsic(intr.deref_buffer_array_length, B32, [array], [access & Access.non_uniform])
    t.define(resize(t, length, t.type.bits(), False))


CORE.add(array_length, op.ArrayLength, takes=Signature(SCALAR & UNSIGNED, POINTER, ANY))


# Pointers as numbers


def _next_two_pointers(t: Translator) -> tuple[Def, Def]:
    first, type_, second = next_pointer(t), t.operand_type(), next_pointer(t)
    expect_type(t, t.operand, type_)
    vary_pointer(t, type_)
    return first, second


def compare_pointers(t: Translator) -> None:
    first, second = _next_two_pointers(t)
    if components_of(first) == 1:
        t.define(t.b.alu2(alu.ine if t.argument != 0 else alu.ieq, first, second))
    else:
        t.define(t.b.alu2(alu.bany_inequal2 if t.argument != 0 else alu.ball_iequal2, first, second))


CORE.add(compare_pointers, {op.PtrEqual: 0, op.PtrNotEqual: 1}, takes=Signature(BOOL_SCALAR, POINTER, POINTER))


def pointer_difference(t: Translator) -> None:
    first, second = _next_two_pointers(t)
    pointer, b = t.operand_type(), t.b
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


CORE.add(pointer_difference, op.PtrDiff, takes=Signature(INT_SCALAR, POINTER, POINTER))
