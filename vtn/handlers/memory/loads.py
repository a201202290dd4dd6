"""Loads, stores and copies."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import bits_of, components_of
from nir.enums import Access, Base, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import memory
from vtn.core.access import pass_access, receive_access
from vtn.core.dispatch import CORE
from vtn.core.ids import Mark
from vtn.core.matching import expect_type, match_type
from vtn.core.signatures import next_ssa
from vtn.core.translator import Translator
from vtn.core.types import UNCOUNTED, Kind, Trait, Type
from vtn.core.values import (
    define_value,
    deref_of,
    expect_pointer,
    is_held,
    load_descriptor,
    next_of_type,
    next_pointer,
    next_value,
    value_of,
)
from vtn.core.variables.making import constant_table
from vtn.handlers.memory.block_arrays import copy_array, is_block_array, load_array, store_array
from vtn.handlers.memory.operands import MemoryOperands, expect_writable, warn_of_alignment
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass
from vtn.tables.rules import INT_SCALAR

_COPIED_BY_LEAF: Final = Trait.opaque | Trait.matrices | Trait.member_access
_NOT_DATA: Final = _COPIED_BY_LEAF | Trait.offsets
_LARGE_TABLE: Final = 64  # A constant of more leaves than this is copied from constant memory.


def _forced_access(t: Translator, pointer: Type) -> i64:
    return Access.non_uniform if pointer.mode == Mode.ssbo and t.options.force_ssbo_non_uniform else 0


def load(t: Translator) -> None:
    id_, type_ = t.next_id(), t.type
    pointer = expect_pointer(t, id_)
    match_type(t, type_, pointer.element, "the result")
    if not t.more() and pointer.storage == StorageClass.PhysicalStorageBuffer:
        warn_of_alignment(t)
    if is_block_array(pointer):
        define_value(t, load_array(t, id_, MemoryOperands(t)))
        return
    if (pointer.traits & Trait.descriptor) != 0 and pointer.mode == Mode.uniform:
        t.define(load_descriptor(t, value_of(t, id_), pointer))
        return
    deref = deref_of(t, id_)
    access = t.ids.access_of(id_) | _forced_access(t, pointer)
    if t.more():
        operands = MemoryOperands(t)
        deref, access = operands.aligned(t, deref, pointer), access | operands.access
        operands.before_read(t, pointer)
    held = is_held(pointer)
    define_value(t, memory.load(t, deref, pointer.element, access, held))
    if type_.kind >= Kind.pointer and (held or type_.kind == Kind.pointer):
        receive_access(t)
    if type_.kind >= Kind.image:
        t.ids.add_access(t.id, access)
        if not held:
            t.ids.set_deref(t.id, deref)
            t.ids.mark(t.id, Mark.holds_derefs)


CORE.add(load, op.Load)


def store(t: Translator) -> None:
    id_ = t.next_id()
    pointer = expect_pointer(t, id_)
    expect_writable(t, id_, pointer)
    if is_block_array(pointer):
        store_array(t, id_, next_of_type(t, pointer.element), MemoryOperands(t))
        return
    deref = deref_of(t, id_)
    access = t.operand_access() | _forced_access(t, pointer)
    value, type_ = next_value(t), pointer.element
    if type_.kind >= Kind.pointer:
        pass_access(t, t.operand, 0)
    if t.operand_type() is not type_:
        value = _stored_as(t, value, type_)
    if not t.more():
        if pointer.storage == StorageClass.PhysicalStorageBuffer:
            warn_of_alignment(t)
        if type_.leaves > _LARGE_TABLE and _fills_table(t, pointer):
            t.b.intrinsic(intr.copy_deref, 0, [deref, constant_table(t, t.operand)], [access, 0])
        else:
            memory.store(t, deref, type_, value, access)
        return
    operands = MemoryOperands(t)
    memory.store(t, operands.aligned(t, deref, pointer), type_, value, access | operands.access)
    operands.after_write(t, pointer)


CORE.add(store, op.Store)


def _fills_table(t: Translator, pointer: Type) -> bool:
    """glslang stores a whole constant array for each lookup in it, so storing its leaves would be quadratic."""
    is_constant = t.ids.has(t.operand, Mark.constant) and t.operand_type() is pointer.element
    return is_constant and is_held(pointer) and not t.kernel and (pointer.element.traits & _NOT_DATA) == 0


def _stored_as(t: Translator, value: i64, type_: Type) -> i64:
    """Old versions of glslang store an integer to a boolean."""
    if type_.base == Base.bool and t.operand_type().is_integer() and components_of(value) == type_.length:
        t.warn("an integer is stored to a boolean, and is compared with 0")
        return t.b.alu2(alu.ine, value, t.b.imm(0, bits_of(value)))
    expect_type(t, t.operand, type_)
    return value


def copy_memory(t: Translator) -> None:
    to, from_ = t.next_id(), t.next_id()
    expect_writable(t, to, expect_pointer(t, to))
    if t.argument == op.CopyMemory:
        match_type(t, expect_pointer(t, from_).element, t.ids.type_of(to).element, "what is copied")
    if t.argument == op.CopyMemory and (is_block_array(t.ids.type_of(to)) or is_block_array(t.ids.type_of(from_))):
        copy_array(t, to, from_)
        return
    t.at -= 8
    target, target_type, target_access = next_pointer(t), t.operand_type(), t.operand_access()
    source, source_type, source_access = next_pointer(t), t.operand_type(), t.operand_access()
    size = next_ssa(t, INT_SCALAR) if t.argument == op.CopyMemorySized else i64(0)
    written = MemoryOperands(t)
    read = MemoryOperands(t) if t.more() else written
    target, source = written.aligned(t, target, target_type), read.aligned(t, source, source_type)
    target_access |= written.access
    source_access |= read.access
    type_ = source_type.element
    read.before_read(t, source_type)
    if size != 0:
        t.b.intrinsic(intr.memcpy_deref, 0, [target, source, size], [target_access, source_access])
    elif type_ is target_type.element and (type_.traits & _COPIED_BY_LEAF) == 0 and type_.leaves < UNCOUNTED:
        t.b.intrinsic(intr.copy_deref, 0, [target, source], [target_access, source_access])
    else:
        value = memory.load(t, source, type_, source_access, is_held(source_type))
        memory.store(t, target, target_type.element, value, target_access)
    written.after_write(t, target_type)


CORE.add(copy_memory, op.CopyMemory, op.CopyMemorySized)
