"""Pointer types, and the mode of each storage class."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, B64
from nir.enums import Mode
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, ROW, SHARED, SHARED_CLASSES, Kind, Trait, Type, unsigned
from vtn.core.vectors import indexed, look_up
from vtn.handlers.types.basic import declare_type, define_type, share
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, StorageClass
from vtn.tables import decorations
from vtn.tables.instructions import CORE, IN_MODULE

_INDEX_AND_OFFSET: Final = 32 | 2 << 8

# Those that do not depend on what is pointed at.
MODES: Final = {
    StorageClass.Function: Mode.function_temp,
    StorageClass.Private: Mode.shader_temp,
    StorageClass.Input: Mode.shader_in,
    StorageClass.Output: Mode.shader_out,
    StorageClass.UniformConstant: Mode.uniform,
    StorageClass.AtomicCounter: Mode.uniform,
    StorageClass.Image: Mode.image,
    StorageClass.Uniform: Mode.ubo,
    StorageClass.StorageBuffer: Mode.ssbo,
    StorageClass.PushConstant: Mode.push_const,
    StorageClass.Workgroup: Mode.shared,
    StorageClass.CrossWorkgroup: Mode.global_,
    StorageClass.PhysicalStorageBuffer: Mode.global_,
    StorageClass.Generic: Mode.generic,
    StorageClass.TaskPayloadWorkgroupEXT: Mode.task_payload,
    StorageClass.RayPayloadKHR: Mode.shader_temp,
    StorageClass.CallableDataKHR: Mode.shader_temp,
    StorageClass.IncomingRayPayloadKHR: Mode.shader_call_data,
    StorageClass.IncomingCallableDataKHR: Mode.shader_call_data,
    StorageClass.HitAttributeKHR: Mode.ray_hit_attrib,
    StorageClass.ShaderRecordBufferKHR: Mode.constant,
    StorageClass.HitObjectAttributeNV: Mode.hit_object_attrib,
    StorageClass.HitObjectAttributeEXT: Mode.hit_object_attrib,
    StorageClass.NodePayloadAMDX: Mode.node_payload,
    StorageClass.TileImageEXT: Mode.tile_image,
    StorageClass.TileAttachmentQCOM: Mode.uniform,
}
_MODES: Final = indexed(MODES)


def pointer_type(t: Translator, storage: i64) -> Type:
    """A pointer to nothing yet."""
    mode = look_up(_MODES, storage)
    if mode < 0:
        from vtn.tables.declined import why_no_rule

        raise why_no_rule(t, "StorageClass", storage)
    address = t.pointer
    if mode == Mode.ubo or mode == Mode.ssbo:
        address = _INDEX_AND_OFFSET
    elif (mode == Mode.global_ or mode == Mode.constant) and not t.kernel:
        address = B64
    type_ = t.space.new_type(Kind.pointer, unsigned(address), NO_TYPE)
    type_.shape = address
    type_.storage = storage
    type_.mode = i64(Mode.constant) if t.kernel and storage == StorageClass.UniformConstant else mode
    type_.size = type_.align = 4 if address == B32 else 8
    if type_.mode >= Mode.global_ and type_.mode <= Mode.generic:
        type_.traits = Trait.physical | (Trait.indirect if mode == Mode.constant else 0)
    else:
        type_.traits = Trait.offsets
    return type_


@CORE.handles(op.TypeForwardPointer, where=IN_MODULE)
def forward_pointer(t: Translator) -> None:
    id_ = t.new_id()
    type_ = t.forward_pointers[id_] = t.add_type(pointer_type(t, t.word()))
    type_.id = id_


def pointer(t: Translator) -> None:
    storage, pointee = t.word(), t.next_type()
    is_plain = t.notes[t.id] >> 32 == 0 and t.kernel == (t.pointer == B64) and not t.forward_pointers
    if is_plain and pointee.tag < ROW << 32 and storage < SHARED_CLASSES:
        number = ROW * (2 * storage + (2 if t.kernel else 1)) + (pointee.tag >> 32)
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
    point_at(t, type_, pointee)
    define_type(t, type_)


CORE.handles(op.TypePointer, where=IN_MODULE)(pointer)


def point_at(t: Translator, type_: Type, pointee: Type) -> None:
    """Give a new pointer type its pointee, and the mode that follows."""
    type_.element = pointee
    traits, storage = pointee.traits, type_.storage
    if type_.mode == Mode.ubo or type_.mode == Mode.ssbo:
        if traits & Trait.buffer_block != 0:
            type_.mode = Mode.ssbo
        if traits & Trait.block != 0 and t.vulkan:
            type_.traits |= Trait.descriptor
    elif storage == StorageClass.UniformConstant:
        if traits & Trait.opaque != 0:
            type_.mode = Mode.image if traits & Trait.storage_image != 0 else Mode.uniform
        elif traits & Trait.acceleration_structure != 0:
            type_.traits |= Trait.descriptor
            type_.shape = B64
    elif storage == StorageClass.TileAttachmentQCOM:
        from vtn.handlers.memory.storage import VARIABLES

        type_.mode = Mode.image if traits & Trait.storage_image != 0 else Mode.uniform
        VARIABLES.apply(t)
