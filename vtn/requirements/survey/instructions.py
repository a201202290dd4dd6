"""The rules of single instructions. Each function starts after the result, if its instructions have one."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Base, Stage
from vtn.core import decorations
from vtn.core.ids import Is, Mark
from vtn.core.types import Kind
from vtn.requirements.survey.state import FLOAT_BITS, Survey
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, ExecutionMode, FPFastMathMode, ImageOperands, StorageClass

_RIVAL_MODES: Final = {
    ExecutionMode.DenormPreserve: (ExecutionMode.DenormFlushToZero, "denorm"),
    ExecutionMode.RoundingModeRTE: (ExecutionMode.RoundingModeRTZ, "rounding"),
}
_IGNORES_SPECIAL_VALUES: Final = FPFastMathMode.NSZ | FPFastMathMode.NotInf | FPFastMathMode.NotNaN
_OFFSETS: Final = ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets
_ATOMIC_MEMORY: Final = {
    StorageClass.StorageBuffer: "buffer",
    StorageClass.Uniform: "buffer",
    StorageClass.PhysicalStorageBuffer: "buffer",
    StorageClass.Workgroup: "shared",
    StorageClass.TaskPayloadWorkgroupEXT: "shared",
    StorageClass.Image: "image",
}


def float_modes(s: Survey) -> None:
    t = s.t
    for mode, base, mask, offset in t.float_modes:
        t.start = offset
        if mode == ExecutionMode.FPFastMathDefault:
            _fast_math(s, base, mask)
        if mode in _RIVAL_MODES:
            rival, kind = _RIVAL_MODES[mode]
            for other, other_base, _, _ in t.float_modes:
                if other == rival:
                    s.feature(f"{kind}_independence_{'32' if Base.float in (base, other_base) else 'all'}")


def _fast_math(s: Survey, base: i64, mask: i64) -> None:
    ignores = (mask & FPFastMathMode.Fast) != 0 or (mask & _IGNORES_SPECIAL_VALUES) == _IGNORES_SPECIAL_VALUES
    if not ignores and base in FLOAT_BITS:
        s.feature(f"signed_zero_inf_nan_preserve_{FLOAT_BITS[base]}")


def fast_math_decoration(s: Survey, opcode: i64) -> None:
    """This one sees every instruction from its start. One has a result only if its first operand is a type."""
    t = s.t
    result_type, result = s.id(), s.id()
    if t.ids.has(result, Mark.float_decorated) and t.ids.sort_of(result_type) == Is.type:
        mask = decorations.operand_or(t, result, Decoration.FPFastMathMode, _IGNORES_SPECIAL_VALUES)
        s.skip(2 if opcode == op.ExtInst else 0)  # These are the set and the instruction's number in it.
        first_operand = s.type()
        _fast_math(s, t.ids.type_of(result_type).base, mask)
        _fast_math(s, first_operand.base, mask)


def small_arithmetic(s: Survey) -> None:
    """The capabilities for small storage let a module declare the types, but not compute with them."""
    first = s.type()
    if first.base == Base.float16_t:
        s.feature("float16")
    elif first.is_integer() and first.bits() < 32:
        s.feature("int8" if first.bits() == 8 else "int16")


def bit_field(s: Survey) -> None:
    base = s.type()
    if base.bits() != 32 and base.bits() != 0:
        s.vulkan_feature("bit_ops_any_width")


def choice(s: Survey) -> None:
    """OpSelect and OpPhi make a variable pointer of any pointer that is not an address."""
    pointer = s.result_type
    if pointer.kind == Kind.pointer and pointer.storage == StorageClass.StorageBuffer:
        s.vulkan_feature("variable_pointers_storage_buffer")
    elif pointer.kind == Kind.pointer and pointer.storage == StorageClass.Workgroup:
        s.vulkan_feature("variable_pointers")


def group(s: Survey, opcode: i64) -> None:
    t = s.t
    s.skip(1)  # This is the scope.
    value, lane, cluster_size = s.type(), s.id(), s.id()
    type_ = value if opcode == op.GroupNonUniformAllEqual else s.result_type
    if type_.base == Base.float16_t or (type_.is_integer() and type_.bits() != 32):
        s.feature("subgroup_extended_types")
    if (opcode == op.GroupNonUniformBroadcast or opcode == op.GroupNonUniformQuadBroadcast) and s.is_variable(lane):
        s.feature("subgroup_broadcast_dynamic_id")
    is_quad = opcode == op.GroupNonUniformQuadBroadcast or opcode == op.GroupNonUniformQuadSwap
    if is_quad and t.stage != Stage.fragment and t.stage != Stage.compute:
        s.feature("subgroup_quad_all_stages")
    if opcode == op.GroupNonUniformRotateKHR and cluster_size != 0:
        s.feature("subgroup_rotate_clustered")


def atomic(s: Survey, opcode: i64) -> None:
    pointer = s.type()
    s.skip(2)  # These are the scope and the semantics.
    type_ = s.type() if opcode == op.AtomicStore else s.result_type
    if type_.kind != Kind.scalar or type_.base == Base.int or type_.base == Base.uint:
        return
    memory = _ATOMIC_MEMORY.get(pointer.storage)
    if memory is None:
        return
    if type_.base == Base.int64_t or type_.base == Base.uint64_t:
        s.feature(f"int64_atomics_{memory}")
    elif type_.base == Base.float or (type_.base in FLOAT_BITS and memory != "image"):
        is_min_max = opcode == op.AtomicFMinEXT or opcode == op.AtomicFMaxEXT
        operation = "atomic_add" if opcode == op.AtomicFAddEXT else "atomic_min_max" if is_min_max else "atomics"
        s.feature(f"float{FLOAT_BITS[type_.base]}_{operation}_{memory}")


def image_offsets(s: Survey, has_third_operand: bool, is_gather: bool) -> None:
    """The image and the coordinate come before the mask, and for some opcodes a reference or a component too."""
    s.skip(3 if has_third_operand else 2)
    mask = s.word()
    if (mask & _OFFSETS) == 0:
        return
    if (mask & ImageOperands.Offset) != 0 and not is_gather:
        s.vulkan_feature("dynamic_texture_offset")
    s.skip(1 if (mask & ImageOperands.Bias) != 0 else 0)
    s.skip(1 if (mask & ImageOperands.Lod) != 0 else 0)
    s.skip(2 if (mask & ImageOperands.Grad) != 0 else 0)
    sign: int = (1 << int(s.peek_type().innermost().bits())) >> 1  # Only one kind of offset can be given.
    name = "texel_gather_offset" if is_gather else "texel_offset"
    for bits in s.constant_bits():
        offset = (bits ^ sign) - sign
        if offset != 0:
            s.limit(f"max_{name}" if offset > 0 else f"min_{name}", offset)
