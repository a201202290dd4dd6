"""The rules for a global variable that is no input or output: its binding, its type and its layout."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Mode
from vtn.core.layout import layout_fault
from vtn.core.translator import Translator
from vtn.core.types import LAYOUT_FAULTS, NO_TYPE, Kind, Trait, Type
from vtn.core.uses import use_capability
from vtn.core.variables.faults import condemn, refuse_on_use, warn_on_use
from vtn.core.variables.fields import DECORATED, HAS_BINDING, HAS_SET
from vtn.spirv.generated.enums import Capability, StorageClass
from vtn.spirv.names import name_of
from vtn.tables.stages import STAGE_NAMES, has_stage
from vtn.tables.storage import storage_row

_MAY_BE_LAID_OUT_UNTIL: Final = 4  # Later versions allow no layout on the type of a local or private variable.


def check_storage(t: Translator, id_: i64, pointer: Type) -> None:
    """These rules hold for a global variable of any storage class."""
    row = storage_row(pointer.storage)
    if row is not None and not has_stage(row.stages, t.stage):
        storage = name_of("StorageClass", pointer.storage)
        fault = f"{t.describe(id_)} has the storage class {storage}, which a {STAGE_NAMES[t.stage]} shader cannot use"
        if pointer.storage == StorageClass.Workgroup:  # DXC passes the outputs of a hull shader through it.
            warn_on_use(t, id_, fault)
        else:
            refuse_on_use(t, id_, fault)
    if t.capabilities.stored_widths != 0:
        _check_small_types(t, pointer)


def _check_small_types(t: Translator, pointer: Type) -> None:
    """Without Int8, Int16 or Float16, such a type may be only in the memory that a storage capability names."""
    mode = pointer.mode
    for trait, bits, own in (Trait.bits8, 8, _STORAGE_8), (Trait.bits16, 16, _STORAGE_16):
        if (pointer.element.traits & trait) != 0 and mode in own and not _may_compute(t, bits):
            use_capability(t, own[mode], f"a {bits}-bit type in this storage class")


def _may_compute(t: Translator, bits: i64) -> bool:
    has = t.capabilities.has
    return has(Capability.Int8) if bits == 8 else has(Capability.Int16) or has(Capability.Float16)


_STORAGE_8: Final = {
    Mode.ssbo: Capability.StorageBuffer8BitAccess,
    Mode.ubo: Capability.UniformAndStorageBuffer8BitAccess,
    Mode.push_const: Capability.StoragePushConstant8,
}
_STORAGE_16: Final = {
    Mode.ssbo: Capability.StorageBuffer16BitAccess,
    Mode.ubo: Capability.UniformAndStorageBuffer16BitAccess,
    Mode.push_const: Capability.StoragePushConstant16,
    Mode.shader_in: Capability.StorageInputOutput16,
    Mode.shader_out: Capability.StorageInputOutput16,
}


def check_unlaid(t: Translator, pointer: Type) -> None:
    """Warn of layout decorations on the type of a variable whose memory the driver lays out."""
    if not t.vulkan or (pointer.element.traits & (Trait.has_layout | Trait.block)) == 0:
        return
    if pointer.storage == StorageClass.Function or pointer.storage == StorageClass.Private:
        is_wrong = t.version > _MAY_BE_LAID_OUT_UNTIL
    elif pointer.storage == StorageClass.Workgroup:
        is_wrong = not t.capabilities.has(Capability.WorkgroupMemoryExplicitLayoutKHR)
    else:
        is_wrong = pointer.storage == StorageClass.UniformConstant and not t.capabilities.has(
            Capability.DescriptorHeapEXT
        )
    if is_wrong:
        storage = name_of("StorageClass", pointer.storage)
        t.warn(f"the type {pointer.element.describe()} has layout decorations, which do not apply in {storage} storage")


def check_resource(t: Translator, id_: i64, pointer: Type) -> None:
    """The variable's decorations are in its fields."""
    type_, storage = pointer.element, pointer.storage
    is_buffer = storage == StorageClass.Uniform or storage == StorageClass.StorageBuffer
    is_block = (type_.traits & Trait.block) != 0
    if is_buffer or storage == StorageClass.PushConstant or storage == StorageClass.ShaderRecordBufferKHR:
        if not is_block and type_ is not NO_TYPE:
            condemn(
                t, id_, f"{t.describe(id_)} is of type {type_.describe()}, expected a struct that is decorated Block"
            )
        elif (
            pointer.mode != Mode.constant
            and storage != StorageClass.Uniform
            and (type_.traits & Trait.buffer_block) != 0
        ):
            t.warn(f"the type of {t.describe(id_)} is decorated BufferBlock, which is for the Uniform storage class")
    if is_block and (type_.traits & LAYOUT_FAULTS) != 0 and _is_laid_out(t, pointer.mode):
        condemn(t, id_, layout_fault(t, type_))
    if is_block and (type_.traits & Trait.lacks_major) != 0 and _is_laid_out(t, pointer.mode):
        t.warn(f"{t.describe(id_)} holds a matrix that is neither RowMajor nor ColMajor, and is taken to be ColMajor")
    if not t.vulkan:
        return
    if storage == StorageClass.UniformConstant and (type_.traits & (Trait.opaque | Trait.acceleration_structure)) == 0:
        return  # It belongs to OpenGL's default block, which has no binding.
    if is_buffer or storage == StorageClass.UniformConstant:
        if (t.fields[DECORATED] & HAS_BINDING) == 0:
            refuse_on_use(t, id_, f"{t.describe(id_)} has no Binding")
        elif (t.fields[DECORATED] & HAS_SET) == 0:
            warn_on_use(t, id_, f"{t.describe(id_)} has no DescriptorSet, and is taken to be in set 0")
        if type_.kind == Kind.array and type_.length == 0 and (type_.traits & Trait.unsized) != 0:
            use_capability(t, Capability.RuntimeDescriptorArray, "an unsized array of descriptors")


def _is_laid_out(t: Translator, mode: i64) -> bool:
    if mode == Mode.shared:
        return t.capabilities.has(Capability.WorkgroupMemoryExplicitLayoutKHR)
    return mode == Mode.ubo or mode == Mode.ssbo or mode == Mode.push_const or mode == Mode.constant
