"""OpExecutionMode, which does what the mode's row in vtn.tables.modes says."""

from __future__ import annotations

from librt.vecs import append
from mypy_extensions import i64

from nir.enums import Info
from vtn.core import float_controls
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.translator import Translator
from vtn.handlers.module.debug import string_node
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import ExecutionMode
from vtn.spirv.names import name_of
from vtn.tables.modes import ROWS_OF_MODE, Effect, ModeRow
from vtn.tables.stages import WORKGROUPS, has_stage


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
    if not has_stage(WORKGROUPS, t.stage):
        return
    if t.workgroup_size[0] == 0:
        t.b.set_info(Info.workgroup_size_variable, 1)
    for axis in range(len(t.workgroup_size)):
        if t.workgroup_size[axis] != 0:
            t.b.set_info(Info.workgroup_size_x + axis, t.workgroup_size[axis])


def _read_mode(t: Translator) -> None:
    mode = t.word()
    rows = ROWS_OF_MODE.get(mode)
    if rows is None:
        raise t.refuse("ExecutionMode", mode)
    for row in rows:
        if has_stage(row.stages, t.stage):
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
    if t.gated and not t.kernel:  # The features and limits of the table are those of graphics APIs.
        operand = t.word_at(operands) if operands < t.end else i64(0)
        if row.feature:
            t.require(("feature", row.feature.replace("{bits}", str(operand))))
        if row.limit:
            t.require(("limit", row.limit, operand))


def _next_number(t: Translator) -> i64:
    return t.literal() if t.opcode() == op.ExecutionModeId else t.word()


def _read_local_size(t: Translator) -> None:
    for axis in range(3):
        size = _next_number(t)
        if not t.has_workgroup_constant:
            t.workgroup_size[axis] = size
