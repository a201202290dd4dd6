"""Loads, stores and copies of a whole array of blocks or acceleration structures, which has no deref of its own."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from nir.enums import Mode
from nir.generated import intr
from vtn.core import memory
from vtn.core.ids import Is
from vtn.core.leaves import add_leaves
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.values import block_deref, deref_of, is_held, load_descriptor
from vtn.core.variables.making import descriptor_index, descriptor_type
from vtn.handlers.memory.operands import MemoryOperands


def is_block_array(pointer: Type) -> bool:
    return (pointer.traits & Trait.descriptor) != 0 and pointer.element.kind == Kind.array


def _resources(t: Translator, id_: int) -> Iterator[int]:
    """The resource index of each element, with arrays of arrays flattened."""
    pointer, b = t.ids.type_of(id_), t.b
    elements = pointer.element.leaves // max(pointer.element.innermost().leaves, 1)
    if elements == 0 or b.next + pointer.element.leaves > t.last_handle:
        raise t.untranslatable(f"{t.describe(id_)} points at an array that is empty, unsized or too long to use whole")
    for index in range(elements):
        if t.ids.sort_of(id_) != Is.value:
            yield descriptor_index(t, id_, b.imm(index))
        else:
            sources = [t.ids.value_of(id_), b.imm(index)]
            yield b.intrinsic(intr.vulkan_resource_reindex, pointer.shape, sources, [descriptor_type(pointer)])


def load_array(t: Translator, id_: int, operands: MemoryOperands) -> int:
    pointer, access = t.ids.type_of(id_), t.ids.access_of(id_) | operands.access
    operands.before_read(t, pointer)
    if not is_block_array(pointer):
        return memory.load(t, deref_of(t, id_), pointer.element, access, is_held(pointer))
    block = pointer.element.innermost()
    values = [
        load_descriptor(t, resource, pointer)
        if pointer.mode == Mode.uniform
        else memory.load(t, block_deref(t, resource, pointer, block), block, access, False)
        for resource in _resources(t, id_)
    ]
    first = t.start_leaves(pointer.element)
    for value in values:
        add_leaves(t, value, block.leaves)
    return first


def store_array(t: Translator, id_: int, value: int, operands: MemoryOperands) -> None:
    pointer, access = t.ids.type_of(id_), t.ids.access_of(id_) | operands.access
    if is_block_array(pointer):
        block = pointer.element.innermost()
        for resource, first in zip(_resources(t, id_), count(value, block.leaves), strict=False):
            memory.store(t, block_deref(t, resource, pointer, block), block, first, access)
    else:
        memory.store(t, deref_of(t, id_), pointer.element, value, access)
    operands.after_write(t, pointer)


def copy_array(t: Translator, target: int, source: int) -> None:
    written = MemoryOperands(t)
    store_array(t, target, load_array(t, source, MemoryOperands(t) if t.more() else written), written)
