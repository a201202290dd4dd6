"""Variables, access chains, loads and stores."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from nir.builder import B32, Def, bits_of, components_of, shape_of
from nir.enums import IN_BOUNDS, Access, Base, Deref, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import coopmat, memory
from vtn.core.translator import ACCESS, Is, Mark, Translator
from vtn.core.types import UNCOUNTED, Kind, Trait, Type
from vtn.core.values import (
    block_deref,
    define_value,
    deref_of,
    expect_pointer,
    expect_type,
    is_held,
    load_descriptor,
    next_of_type,
    next_pointer,
    next_value,
    value_of,
)
from vtn.handlers.arithmetic.conversions import resize
from vtn.handlers.memory.barriers import make_available, make_visible
from vtn.handlers.memory.variables import descriptor_index, descriptor_type, make_variable
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import MemoryAccess, StorageClass
from vtn.tables import decorations
from vtn.tables.instructions import ANYWHERE, CORE

_STEPS_POINTER: Final = 2  # beside IN_BOUNDS, in an access chain's argument
_KNOWN_MEMORY_OPERANDS: Final = 63
_COPIED_BY_LEAF: Final = Trait.opaque | Trait.matrices


def variable(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    if t.word() != t.type.storage:
        raise t.invalid("the variable's storage class is not that of its type")
    define_variable(t)


CORE.handles(op.Variable, where=ANYWHERE)(variable)


def define_variable(t: Translator) -> None:
    """The next operand, if there is one, is its initializer."""
    id_, type_ = t.id, t.type
    if (type_.storage == StorageClass.Function) != t.in_function:
        raise t.invalid("a variable has the Function storage class if, and only if, it is inside a function")
    decorations.check_place(t, id_, decorations.VARIABLE)
    if t.in_function:
        t.define_deref(t.b.deref_var(make_variable(t, id_, type_), type_.shape), 0)
        t.marks[id_] &= ~Mark.not_for_value
        store_late_initializers(t)
    elif _is_interface(t, type_) or (t.more() and t.marks[_peek_id(t)] & Mark.constant == 0):
        t.declare(id_, Is.variable, type_, make_variable(t, id_, type_))
    else:
        t.declare(id_, Is.declared, type_, t.start)


def _is_interface(t: Translator, pointer: Type) -> bool:
    """A ray stage has one hit attribute and one incoming payload, but producers list unused ones too."""
    is_listed = t.marks[t.id] & Mark.interface != 0
    return is_listed and pointer.mode != Mode.ray_hit_attrib and pointer.mode != Mode.shader_call_data


def _peek_id(t: Translator) -> i64:
    id_ = t.next_id()
    t.at -= 4
    return id_


def store_late_initializers(t: Translator) -> None:
    """An initializer that is another variable's address is no constant to NIR, so it is stored."""
    if len(t.late_stores) == 0:
        return
    pairs, t.late_stores = t.late_stores, vec[i64]()
    for index in range(0, len(pairs), 2):
        pointee = t.type_of(pairs[index]).element
        value = value_of(t, pairs[index + 1])
        expect_type(t, pairs[index + 1], pointee)
        memory.store(t, deref_of(t, pairs[index]), pointee, value, 0)


# Access chains


def next_index(t: Translator, bits: i64) -> Def:
    """An array index, sign-extended to the width of the pointer."""
    index = t.ssa()
    marks = t.marks[t.operand]
    t.mark(t.id, marks & Access.non_uniform)
    if bits_of(index) == bits:
        return index
    if marks & Mark.literal != 0 and t.literal_of(t.operand) < 128:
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
    index = _add_descriptor_index(t, 0, type_) if t.argument & _STEPS_POINTER != 0 else i64(0)
    while t.more() and type_.kind == Kind.array:
        type_ = type_.element
        index = _add_descriptor_index(t, index, type_)
    if t.sort_of(base) != Is.value:
        resource = descriptor_index(t, base, index if index != 0 else b.imm(0))
    else:
        resource = t.values[base]
        if index != 0:
            resource = b.intrinsic(
                intr.vulkan_resource_reindex, pointer.shape, [resource, index], [descriptor_type(pointer)]
            )
    if t.more():
        walk_chain(t, block_deref(t, resource, pointer, type_), type_)
    elif t.type.traits & Trait.descriptor != 0:
        t.define(resource)
    else:
        raise t.invalid(f"the chain ends at {type_.describe()}, and the result does not point at that")


def access_chain(t: Translator) -> None:
    base = t.next_id()
    pointer = t.type_of(base)
    if pointer.kind != Kind.pointer or t.sort_of(base) == Is.type:
        raise t.unexpected(base, "a pointer")
    t.expect_result(Kind.pointer)
    t.mark(t.id, t.marks[base] & ACCESS)
    steps = t.argument & _STEPS_POINTER != 0
    is_descriptor = pointer.traits & Trait.descriptor != 0 and t.derefs[base] != t.values[base]
    if is_descriptor and (steps or pointer.element.kind != Kind.struct or not t.more()):
        _descriptor_chain(t, base, pointer)
        return
    deref = deref_of(t, base)
    if steps:
        deref = step_pointer(t, deref, pointer.stride)
    walk_chain(t, deref, pointer.element)


CORE.handles_each(
    {
        op.AccessChain: 0,
        op.InBoundsAccessChain: IN_BOUNDS,
        op.PtrAccessChain: _STEPS_POINTER,
        op.InBoundsPtrAccessChain: _STEPS_POINTER | IN_BOUNDS,
    }
)(access_chain)


def step_pointer(t: Translator, deref: Def, stride: i64) -> Def:
    """By the next operand. Without a stride, the pointer is to an element of an array that has no layout."""
    index, b = next_index(t, bits_of(deref)), t.b
    if t.marks[t.operand] & Mark.literal != 0 and t.literal_of(t.operand) == 0:
        return deref
    return b.deref_array(b.deref_cast(deref, 0, 0, stride), index, Deref.ptr_as_array, t.argument & IN_BOUNDS)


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
            access |= type_.member_info[member] & ACCESS
            type_ = type_.members[member]
        elif type_.kind >= Kind.vector and type_.kind <= Kind.array:
            deref = b.deref_array(deref, next_index(t, bits_of(deref)), Deref.array, t.argument & IN_BOUNDS)
            type_ = type_.element
        elif type_.kind == Kind.coopmat:
            coopmat.point_at_element(t, deref, type_, next_index(t, bits_of(deref)))
            return
        else:
            raise t.invalid(f"the chain has an index too many: the type {type_.describe()} has no parts")
    if type_ is not t.type.element and not type_.is_like(t.type.element):
        raise t.invalid(f"the chain ends at {type_.describe()}, but the result points at {t.type.element.describe()}")
    t.define_deref(deref, access)


# Loads and stores


def _forced_access(t: Translator, pointer: Type) -> i64:
    return Access.non_uniform if pointer.mode == Mode.ssbo and t.options.force_ssbo_non_uniform else 0


@final
@mypyc_attr(free_list_len=1)
class MemoryOperands:
    """The optional operands of a load, store or copy."""

    def __init__(self, t: Translator) -> None:
        mask = t.word() if t.more() else i64(0)
        if mask & ~_KNOWN_MEMORY_OPERANDS != 0:
            raise t.untranslatable(f"the memory operands {hex(mask & ~_KNOWN_MEMORY_OPERANDS)} have no handler")
        self.align: i64 = t.word() if mask & MemoryAccess.Aligned != 0 else i64(0)
        self.available: i64 = t.literal() if mask & MemoryAccess.MakePointerAvailable != 0 else i64(-1)
        self.visible: i64 = t.literal() if mask & MemoryAccess.MakePointerVisible != 0 else i64(-1)
        access = Access.volatile if mask & MemoryAccess.Volatile != 0 else 0
        self.access: i64 = access | (Access.non_temporal if mask & MemoryAccess.Nontemporal != 0 else 0)

    def aligned(self, t: Translator, deref: Def, pointer: Type) -> Def:
        """Only a device address lacks an alignment that its type gives."""
        if self.align == 0 or pointer.traits & Trait.physical == 0:
            return deref
        return t.b.deref_cast(deref, 0, 0, pointer.stride, self.align & -self.align)

    def before_read(self, t: Translator, pointer: Type) -> None:
        if self.visible >= 0:
            make_visible(t, self.visible, pointer.mode)

    def after_write(self, t: Translator, pointer: Type) -> None:
        if self.available >= 0:
            make_available(t, self.available, pointer.mode)


def is_block_array(pointer: Type) -> bool:
    return pointer.traits & Trait.descriptor != 0 and pointer.element.kind == Kind.array


def load(t: Translator) -> None:
    id_, type_ = t.next_id(), t.type
    pointer = expect_pointer(t, id_)
    if type_ is not pointer.element and not type_.is_like(pointer.element):
        raise t.invalid(f"the pointer is to {pointer.element.describe()}, but the result is {type_.describe()}")
    if is_block_array(pointer):
        from vtn.handlers.memory.block_arrays import load_array

        define_value(t, load_array(t, id_, MemoryOperands(t)))
        return
    if pointer.traits & Trait.descriptor != 0 and pointer.mode == Mode.uniform:
        t.define(load_descriptor(t, value_of(t, id_), pointer))
        return
    deref = deref_of(t, id_)
    access = t.marks[id_] & ACCESS | _forced_access(t, pointer)
    if t.more():
        operands = MemoryOperands(t)
        deref, access = operands.aligned(t, deref, pointer), access | operands.access
        operands.before_read(t, pointer)
    held = is_held(pointer)
    define_value(t, memory.load(t, deref, pointer.element, access, held))
    if type_.kind >= Kind.image:
        t.marks[t.id] |= access
        t.derefs[t.id] = i64(0) if held else deref


CORE.handles(op.Load)(load)


def store(t: Translator) -> None:
    id_ = t.next_id()
    pointer = expect_pointer(t, id_)
    if is_block_array(pointer):
        from vtn.handlers.memory.block_arrays import store_array

        store_array(t, id_, next_of_type(t, pointer.element), MemoryOperands(t))
        return
    deref = deref_of(t, id_)
    access = t.operand_access() | _forced_access(t, pointer)
    value, type_ = next_value(t), pointer.element
    if t.operand_type() is not type_:
        value = _stored_as(t, value, type_)
    if not t.more():
        memory.store(t, deref, type_, value, access)
        return
    operands = MemoryOperands(t)
    memory.store(t, operands.aligned(t, deref, pointer), type_, value, access | operands.access)
    operands.after_write(t, pointer)


CORE.handles(op.Store)(store)


def _stored_as(t: Translator, value: i64, type_: Type) -> i64:
    """Old versions of glslang store an integer to a boolean."""
    if type_.base == Base.bool and t.operand_type().is_integer() and components_of(value) == type_.length:
        t.warn("an integer is stored to a boolean, and is compared with 0")
        return t.b.alu2(alu.ine, value, t.b.imm(0, bits_of(value)))
    expect_type(t, t.operand, type_)
    return value


@CORE.handles(op.CopyMemory, op.CopyMemorySized)
def copy_memory(t: Translator) -> None:
    to, from_ = t.next_id(), t.next_id()
    if t.argument == op.CopyMemory and (is_block_array(t.type_of(to)) or is_block_array(t.type_of(from_))):
        from vtn.handlers.memory.block_arrays import copy_array

        copy_array(t, to, from_)
        return
    t.at -= 8
    target, target_type, target_access = next_pointer(t), t.operand_type(), t.operand_access()
    source, source_type, source_access = next_pointer(t), t.operand_type(), t.operand_access()
    size = t.ssa() if t.argument == op.CopyMemorySized else i64(0)
    written = MemoryOperands(t)
    read = MemoryOperands(t) if t.more() else written
    target, source = written.aligned(t, target, target_type), read.aligned(t, source, source_type)
    target_access |= written.access
    source_access |= read.access
    type_ = source_type.element
    read.before_read(t, source_type)
    if size != 0:
        t.b.intrinsic(intr.memcpy_deref, 0, [target, source, size], [target_access, source_access])
    elif not type_.is_like(target_type.element):
        raise t.invalid(f"a value of type {type_.describe()} cannot be copied to {target_type.element.describe()}")
    elif type_ is target_type.element and type_.traits & _COPIED_BY_LEAF == 0 and type_.leaves < UNCOUNTED:
        t.b.intrinsic(intr.copy_deref, 0, [target, source], [target_access, source_access])
    else:
        value = memory.load(t, source, type_, source_access, is_held(source_type))
        memory.store(t, target, target_type.element, value, target_access)
    written.after_write(t, target_type)


@CORE.handles(op.ArrayLength)
def array_length(t: Translator) -> None:
    block, type_, access = next_pointer(t), t.operand_type().element, t.operand_access()
    member = t.word()
    if type_.kind != Kind.struct or member >= type_.length or type_.members[member].kind != Kind.array:
        raise t.invalid(f"member {member} of the type {type_.describe()} is not an array")
    array = t.b.deref_struct(block, member)
    length = t.b.intrinsic(intr.deref_buffer_array_length, B32, [array], [access & Access.non_uniform])
    t.define(resize(t, length, t.type.shape & 255, False))


# Pointers as numbers


@CORE.handles_each({op.PtrEqual: 0, op.PtrNotEqual: 1})
def compare_pointers(t: Translator) -> None:
    first, second = next_pointer(t), next_pointer(t)
    if components_of(first) == 1:
        t.define(t.b.alu2(alu.ine if t.argument != 0 else alu.ieq, first, second))
    else:
        t.define(t.b.alu2(alu.bany_inequal2 if t.argument != 0 else alu.ball_iequal2, first, second))


@CORE.handles(op.PtrDiff)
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
    t.define(resize(t, b.alu2(alu.idiv, distance, size), t.type.shape & 255, True))
