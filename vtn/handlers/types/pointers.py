"""Pointer types."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, B64, shape
from nir.enums import Mode
from vtn.core import decorations
from vtn.core.dispatch import CORE, IN_MODULE, Overlay
from vtn.core.layout import layout_fault
from vtn.core.translator import Translator
from vtn.core.types import (
    LAYOUT_FAULTS,
    NO_TYPE,
    SHARED,
    SHARED_CLASSES,
    SHARED_VALUES,
    Kind,
    Trait,
    Type,
    pointer_number,
    share,
    unsigned,
)
from vtn.core.uses import use
from vtn.handlers.types.basic import declare_type, define_type
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, StorageClass
from vtn.tables.enablers import Enablers
from vtn.tables.storage import storage_row

_STORAGE_CLASSES: Final = Enablers("StorageClass")
_INDEX_AND_OFFSET: Final = shape(32, 2)

SPECIAL_VARIABLES: Final = Overlay(is_late=True)  # See vtn.handlers.memory.storage.


def pointer_type(t: Translator, storage: i64) -> Type:
    """A pointer to nothing yet."""
    row = storage_row(storage)
    if row is None:
        raise t.refuse("StorageClass", storage)
    mode, address = row.mode, t.pointer
    if mode == Mode.ubo or mode == Mode.ssbo:
        address = _INDEX_AND_OFFSET
    elif (mode == Mode.global_ or mode == Mode.constant) and not t.kernel:
        address = B64
    type_ = t.space.new_type(Kind.pointer, unsigned(address), NO_TYPE)
    type_.shape = address
    type_.storage = storage
    type_.mode = i64(Mode.constant) if t.kernel and storage == StorageClass.UniformConstant else mode
    type_.size = type_.align = type_.extent = type_.grain = 4 if address == B32 else 8
    if type_.mode >= Mode.global_ and type_.mode <= Mode.generic:
        type_.traits = Trait.physical | (Trait.indirect if mode == Mode.constant else 0)
    else:
        type_.traits = Trait.offsets
    return type_


def forward_pointer(t: Translator) -> None:
    id_ = t.new_id()
    type_ = t.forward_pointers[id_] = t.ids.add_type(pointer_type(t, t.word()))
    type_.id = id_


CORE.add(forward_pointer, op.TypeForwardPointer, where=IN_MODULE)


def pointer(t: Translator) -> None:
    storage, pointee = t.word(), t.next_type()
    use(t, _STORAGE_CLASSES.of(storage))
    is_plain = t.ids.first_decoration(t.id) == 0 and t.kernel == (t.pointer == B64) and not t.forward_pointers
    if is_plain and pointee.number < SHARED_VALUES and storage < SHARED_CLASSES:
        number = pointer_number(storage, pointee, t.kernel)
        if SHARED[number] is NO_TYPE:
            shared = pointer_type(t, storage).pointing_at(pointee)
            shared.stride = pointee.size if t.kernel else i64(0)
            share(shared, number)
        declare_type(t, SHARED[number])
        return
    type_ = t.forward_pointers.pop(t.id, None) if t.forward_pointers else None
    if type_ is None:
        type_ = pointer_type(t, storage)
    elif type_.storage != storage:
        raise t.invalid("the pointer's storage class is not the one that OpTypeForwardPointer gave")
    type_.stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, pointee.size if t.kernel else i64(0))
    if storage == StorageClass.PhysicalStorageBuffer and (pointee.traits & LAYOUT_FAULTS) != 0:
        raise t.invalid(layout_fault(t, pointee))
    point_at(t, type_, pointee)
    define_type(t, type_)


CORE.add(pointer, op.TypePointer, where=IN_MODULE)


def point_at(t: Translator, type_: Type, pointee: Type) -> None:
    """Give a new pointer type its pointee, and the mode that follows."""
    type_.element = pointee
    traits, storage = pointee.traits, type_.storage
    if type_.mode == Mode.ubo or type_.mode == Mode.ssbo:
        if (traits & Trait.buffer_block) != 0:
            type_.mode = Mode.ssbo
        if (traits & Trait.block) != 0 and t.vulkan:
            type_.traits |= Trait.descriptor
    elif storage == StorageClass.UniformConstant:
        if (traits & Trait.opaque) != 0:
            type_.mode = Mode.image if (traits & Trait.storage_image) != 0 else Mode.uniform
        elif (traits & Trait.acceleration_structure) != 0:
            type_.traits |= Trait.descriptor
            type_.shape = B64
    elif storage == StorageClass.TileAttachmentQCOM:
        type_.mode = Mode.image if (traits & Trait.storage_image) != 0 else Mode.uniform
        SPECIAL_VARIABLES.apply(t)
