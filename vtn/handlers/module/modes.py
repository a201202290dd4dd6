"""OpExecutionMode, which does what the mode's row in vtn.tables.modes says."""

from __future__ import annotations

from typing import Final

from librt.vecs import append
from mypy_extensions import i64

from nir.enums import Info, Stage
from nir.options import spell_tags
from vtn.core import float_controls, producers
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.translator import Translator
from vtn.core.uses import use
from vtn.handlers.module.debug import string_node
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import ExecutionMode
from vtn.spirv.names import name_of
from vtn.tables.enablers import Enablers
from vtn.tables.modes import ROWS_OF_MODE, Effect, ModeRow
from vtn.tables.stages import STAGE_NAMES, WORKGROUPS, has_stage

_MODES: Final = Enablers("ExecutionMode")
# A stage has no meaning unless its modes give each of these fields a value.
_NEEDED: Final = {
    Stage.geometry: {
        Info.input_primitive: "its input primitive",
        Info.output_primitive: "its output primitive",
        Info.vertices_out: "OutputVertices",
    },
    Stage.mesh: {
        Info.primitive_type: "its output primitive",
        Info.max_vertices_out: "OutputVertices",
        Info.max_primitives_out: "OutputPrimitivesEXT",
    },
}


def execution_mode(t: Translator) -> None:
    if t.next_id() != t.entry or t.entry == 0:
        return
    if t.argument == op.ExecutionModeId or (t.more() and t.word_at(t.at) == ExecutionMode.FPFastMathDefault):
        t.late_modes = append(t.late_modes, t.start)
    else:
        _read_mode(t)


CORE.add(execution_mode, op.ExecutionMode, op.ExecutionModeId, where=IN_MODULE)


def finish_modes(t: Translator) -> None:
    """Read the modes whose operands are constants, now that those exist."""
    for offset in t.late_modes:
        t.seek(offset)
        t.word()
        _read_mode(t)
    t.start = t.entry_name_at - 12
    if len(t.modes) > 1 or t.stage == Stage.geometry or t.stage == Stage.mesh:
        _check_together(t)
    has_origin = t.has_mode(ExecutionMode.OriginUpperLeft) or (
        not t.vulkan and t.has_mode(ExecutionMode.OriginLowerLeft)
    )
    if t.stage == Stage.fragment and not has_origin:
        t.warn("a fragment shader needs the execution mode OriginUpperLeft, or in OpenGL OriginLowerLeft")
    if not has_stage(WORKGROUPS, t.stage):
        return
    if t.workgroup_size[0] == 0:
        _check_unsized(t)
        t.b.set_info(Info.workgroup_size_variable, 1)
    for axis in range(len(t.workgroup_size)):
        if t.workgroup_size[axis] != 0:
            t.b.set_info(Info.workgroup_size_x + axis, t.workgroup_size[axis])


def _check_together(t: Translator) -> None:
    """No two modes may give one field different values, and some stages need a value in some fields."""
    givers: dict[int, ModeRow] = {}
    for row in [row for mode in t.modes for row in ROWS_OF_MODE[mode] if has_stage(row.stages, t.stage)]:
        for field in row.fields:
            other = givers.setdefault(field, row)
            if other is not row and other.sets.get(field) != row.sets.get(field):
                names = name_of("ExecutionMode", other.mode), name_of("ExecutionMode", row.mode)
                raise t.invalid(f"the execution modes {names[0]} and {names[1]} contradict each other")
    for field, name in _NEEDED.get(t.stage, {}).items():
        if field not in givers:
            raise t.invalid(f"the {STAGE_NAMES[t.stage]} shader has no execution mode for {name}")


def _check_unsized(t: Translator) -> None:
    if (
        t.kernel
        or t.has_workgroup_constant
        or t.has_mode(ExecutionMode.LocalSizeId)
        or t.has_mode(ExecutionMode.TileShadingRateQCOM)
    ):
        return
    message = "the shader has no workgroup size: expected LocalSize, LocalSizeId or a constant decorated WorkgroupSize"
    if not producers.omits_workgroup_size(t):
        raise t.invalid(message)
    t.warn(message)


def _read_mode(t: Translator) -> None:
    mode = t.word()
    rows = ROWS_OF_MODE.get(mode)
    if rows is None:
        raise t.refuse("ExecutionMode", mode)
    for row in rows:
        if has_stage(row.stages, t.stage):
            use(t, _MODES.of(mode))
            if not t.has_mode(mode):
                t.modes = append(t.modes, mode)
            _apply(t, row)
            return
    # One function may be the entry point of several stages, and then has the modes of all.
    t.warn(f"the execution mode {name_of('ExecutionMode', mode)} does not belong in this stage, and is ignored")


def _apply(t: Translator, row: ModeRow) -> None:
    operands = t.at
    for field, value in row.sets.items():
        t.b.set_info(field, value)
    for field in row.reads:
        t.b.set_info(field, _next_number(t))
    if row.effect == Effect.local_size:
        _read_local_size(t)
    elif row.effect == Effect.floats:
        float_controls.gather(t, row.mode)
    elif row.effect == Effect.api_entry:
        t.b.set_info(Info.not_api_entry, int(t.literal() == 0))
    elif row.effect == Effect.shares_input:
        t.b.set_info(Info.shares_input_with, string_node(t, t.next_id()))
        t.b.set_info(Info.shares_input_with_index, t.literal())
    elif row.effect == Effect.vendor:
        _record_vendor_mode(t, row)
    if t.gated and not t.kernel:  # The features and limits of the table are those of graphics APIs.
        operand = t.word_at(operands) if operands < t.end else i64(0)
        if row.feature:
            t.require(("feature", row.feature.replace("{bits}", str(operand))))
        if row.limit:
            t.require(("limit", row.limit, operand))


def _record_vendor_mode(t: Translator, row: ModeRow) -> None:
    """What a vendor gates, it gates for kernels too."""
    operands = []
    while t.more():
        operands.append(_next_number(t))
    t.b.flush()
    modes = t.b.shader.info["vendor_modes"] | {name_of("ExecutionMode", row.mode): operands}
    t.b.set_info(Info.vendor_modes, t.b.string(spell_tags(modes).encode()))
    if t.gated:
        t.require(("feature", row.feature))


def _next_number(t: Translator) -> i64:
    return t.literal() if t.opcode() == op.ExecutionModeId else t.word()


def _read_local_size(t: Translator) -> None:
    for axis in range(3):
        size = _next_number(t)
        if size == 0 and not t.has_workgroup_constant and t.opcode() == op.ExecutionMode:
            raise t.invalid("a workgroup cannot have a size of 0")
        if not t.has_workgroup_constant:
            t.workgroup_size[axis] = size
