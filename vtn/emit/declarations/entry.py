"""The entry point, its execution modes, and the rest of what stands before a module's names."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from nir.enums import FP_PRESERVE, Base, FpDefault, Info, Stage
from vtn.core.float_controls import SHADER_WIDE
from vtn.emit import tables
from vtn.emit.core.emitter import Emitter, NoForm
from vtn.emit.core.module import bits_in, write, write_with_text
from vtn.emit.core.target import Needs
from vtn.emit.instructions.floats import declared_default, fast_math_mask, has_fast_math_default
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import AddressingModel, Capability, ExecutionMode, MemoryModel, StorageClass
from vtn.tables.modes import ModeRow
from vtn.tables.stages import WORKGROUPS

_MODELS: Final[dict[int, tuple[int, ...]]] = tables.MODELS
_MODES: Final[dict[int, tuple[ModeRow, ...]]] = tables.MODES


def write_entry_point(e: Emitter, function: i64, out: BytesWriter) -> None:
    """Write the memory model, the entry point and its modes, once all else is known."""
    n, m = e.n, e.m
    is_physical = (
        m.has(Capability.PhysicalStorageBufferAddresses)
        or Needs.storage + StorageClass.PhysicalStorageBuffer in m.needs
    )
    if e.has_memory_model:
        m.need(Capability.VulkanMemoryModel)
    addressing = AddressingModel.PhysicalStorageBuffer64 if is_physical else AddressingModel.Logical
    write(out, op.MemoryModel, [addressing, MemoryModel.Vulkan if e.has_memory_model else MemoryModel.GLSL450])
    model = m.choose(Needs.model, _MODELS[e.stage])
    m.need(Needs.model + model)
    write_with_text(out, op.EntryPoint, [model, function], n.text(n.info(Info.name)) or b"main", e.interface)
    for mode in _modes(e):
        m.need(Needs.mode + mode[0])
        write(
            out,
            op.ExecutionModeId if mode[0] == ExecutionMode.FPFastMathDefault else op.ExecutionMode,
            [function, *mode],
        )


def _modes(e: Emitter) -> list[list[int]]:
    """Each is the mode and its operands."""
    n = e.n
    modes: list[list[int]] = []
    for field in range(len(n.info_words) // 4):
        if n.info(field) != 0 and not _is_implied(e, field):
            for row in _MODES.get((e.stage << 8) | field, ()):
                if row.reads or row.sets[field] == n.info(field):
                    modes.append([row.mode, *[int(n.info(each)) for each in row.reads]])
                    break
    if ((WORKGROUPS >> e.stage) & 1) != 0 and n.info(Info.tile_shading_rate_x) == 0:
        if n.info(Info.workgroup_size_variable) != 0:
            raise NoForm(0, "its workgroup has no size")
        modes.append([ExecutionMode.LocalSize, *[int(n.info(Info.workgroup_size_x + axis)) for axis in range(3)]])
    if e.stage == Stage.fragment:
        if n.info(Info.origin_upper_left) == 0 and n.info(Info.origin_lower_left) == 0:
            modes.append([ExecutionMode.OriginUpperLeft])
        if e.uses_depth and n.info(Info.depth_replacing) == 0:
            modes.append([ExecutionMode.DepthReplacing])
    for field in (Info.max_vertices_out, Info.max_primitives_out) if e.stage == Stage.mesh else ():
        if n.info(field) == 0:  # A zero must be said all the same.
            modes.append([_MODES[(e.stage << 8) | field][0].mode, 0])
    if e.stage == Stage.geometry and n.info(Info.vertices_out) == 0:
        modes.append([ExecutionMode.OutputVertices, 0])
    return modes + _float_modes(e)


def _is_implied(e: Emitter, field: i64) -> bool:
    """The translator notes that a quad operation needs full quads, and to say so would take a capability."""
    return field == Info.require_full_quads and e.has_quad_operation and not e.m.has(Capability.QuadControlKHR)


def _float_modes(e: Emitter) -> list[list[int]]:
    m, shader_wide = e.m, e.n.info(Info.float_controls_execution_mode)
    modes: list[list[int]] = []
    for base in range(Base.float16_t, Base.double + 1):
        if shader_wide != 0:
            modes += [
                [mode, bits_in(base)]
                for mode, bit in SHADER_WIDE.items()
                if ((shader_wide >> (base - Base.float16_t)) & bit) != 0
            ]
        default = declared_default(e, base)
        if (default & FpDefault.fast_math_default) != 0:
            modes.append([ExecutionMode.FPFastMathDefault, m.vector(base, 1), m.uint(fast_math_mask(default))])
        elif ((default & FP_PRESERVE) != 0 or ((e.preserved >> base) & 1) != 0) and not has_fast_math_default(e):
            modes.append([ExecutionMode.SignedZeroInfNanPreserve, bits_in(base)])
    return modes
