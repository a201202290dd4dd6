"""`Translator.fields` has a row of `VarField`s for the variable being made, and one for each member of a block."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import FROM_TEXT
from nir.enums import VAR_FIELDS, Mode, VarField, VarFlag
from vtn.core.decorations import MEMBER_NAME, decoration_of, operand_of, operands_of, row_of
from vtn.core.translator import Translator
from vtn.core.variables.vendors import decorations_from
from vtn.core.workspace import FIELDS_ROW
from vtn.spirv.generated.enums import Decoration
from vtn.tables.decorations import Does

# A row has these after the fields that NIR has.
BUILT_IN: Final[i64] = VAR_FIELDS  # It is one more than the built-in, so that 0 means none.
HAS_LOCATION: Final[i64] = VAR_FIELDS + 1
DECORATED: Final[i64] = VAR_FIELDS + 2  # It has a bit for each field that a decoration has given.
ROW: Final[i64] = FIELDS_ROW

HAS_BINDING: Final[i64] = 1 << VarField.binding
HAS_SET: Final[i64] = 1 << VarField.descriptor_set


def apply_decoration(t: Translator, row: i64, entry: i64) -> None:
    decoration = decoration_of(t, entry)
    meaning = row_of(decoration)
    action, argument = meaning.does, meaning.argument
    if action == Does.field:
        t.fields[row + argument] = operand_of(t, entry)
        t.fields[row + DECORATED] |= 1 << argument
        if decoration == Decoration.Location:
            t.fields[row + HAS_LOCATION] = 1
        elif decoration == Decoration.Offset and t.fields[VarField.mode] == Mode.shader_out:
            t.fields[row + VarField.flags] |= VarFlag.xfb
        elif decoration == Decoration.SecondaryViewportRelativeNV:
            t.fields[row + VarField.flags] |= VarFlag.secondary_viewport_relative
    elif action == Does.flag:
        t.fields[row + VarField.flags] |= argument
    elif action == Does.interpolation:
        t.fields[row + VarField.interpolation] = argument
    elif action == Does.vendor and t.fields[row + VarField.vendor_decorations] == 0:
        t.fields[row + VarField.vendor_decorations] = decorations_from(t, entry)
    elif decoration == Decoration.BuiltIn:
        t.fields[row + BUILT_IN] = operand_of(t, entry) + 1
    elif decoration == MEMBER_NAME:
        t.fields[row + VarField.name] = operands_of(t, entry) | FROM_TEXT


def emit_variable(t: Translator, row: i64) -> i64:
    fields, end = t.fields, row + VAR_FIELDS
    while end > row + VarField.flags and fields[end - 1] == 0:
        end -= 1
    made = t.b.start_variable(end - row, row != 0)
    t.b.words_of(fields, row, end)
    return made
