"""A vendor's own SPIR-V extension, added to the tables at run time. It lasts as long as the process."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from caps.features import EXTENSIONS
from caps.formats.document import add_feature, is_feature_name
from vtn.core.capabilities import add_capability
from vtn.spirv import grammar
from vtn.spirv.stages import stage_named
from vtn.tables.decorations import DecorationRow, Does, Place, add_decoration
from vtn.tables.modes import ROWS_OF_MODE, Effect, ModeRow
from vtn.tables.stages import ALL_STAGES, STAGE_NAMES

_NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)
_NUMBERS = range(64, 1 << 16)  # The lowest are SPIR-V's own, and the tables are lists that go by number.


class Enumerant(NamedTuple):
    """An execution mode or a decoration, whose operands are that many integers. A mode may be for some `stages`."""

    number: int
    operands: int = 0
    stages: tuple[str, ...] = ()


_registered: dict[str, object] = {}


def register_extension(
    name: str,
    *,
    feature: str,
    capabilities: Mapping[str, int] = {},
    execution_modes: Mapping[str, int | Enumerant] = {},
    decorations: Mapping[str, int | Enumerant] = {},
) -> None:
    """Teach the translator, the assembler and profiles an extension. A profile allows all of it by having `feature`.

    A shader's modes are then in `info["vendor_modes"]`, and a variable's decorations in `fields["vendor_decorations"]`.
    """
    given = {"Capability": capabilities, "ExecutionMode": execution_modes, "Decoration": decorations}
    kinds = {kind: {key: _enumerant(value) for key, value in rows.items()} for kind, rows in given.items()}
    if _registered.get(name) == (feature, kinds):
        return
    _check(name, feature, kinds)
    stages = {key: _stage_mask(mode.stages) for key, mode in kinds["ExecutionMode"].items()}

    _registered[name] = feature, kinds
    add_feature(feature, name, {key: row.number for key, row in kinds["Capability"].items()})
    for kind, rows in kinds.items():
        table = grammar.KINDS[kind]
        for key, row in rows.items():
            operands = (grammar.Operand("LiteralInteger", "", ""),) * row.operands
            entry = grammar.Entry(key, row.number, (), operands, (), (name,), None, None, "")
            table.by_number[row.number] = table.by_name[key] = entry
    for row in kinds["Capability"].values():
        add_capability(row.number)
    for key, row in kinds["ExecutionMode"].items():
        ROWS_OF_MODE[row.number] = [ModeRow(row.number, stages[key], effect=Effect.vendor, feature=feature)]
    for row in kinds["Decoration"].values():
        add_decoration(row.number, DecorationRow(Place.variable, Does.vendor, operands=row.operands, feature=feature))


def _enumerant(value: int | Enumerant) -> Enumerant:
    return Enumerant(*value) if isinstance(value, tuple) else Enumerant(value)


def _stage_mask(stages: Iterable[str]) -> int:
    names = {stage_named(stage) for stage in ([stages] if isinstance(stages, str) else stages)}
    return sum(1 << STAGE_NAMES.index(name) for name in names) or ALL_STAGES


def _check(name: str, feature: str, kinds: dict[str, dict[str, Enumerant]]) -> None:
    """All of it comes before any table changes, so that a refusal leaves nothing behind."""
    for each in (name, feature, *(key for rows in kinds.values() for key in rows)):
        if not isinstance(each, str) or not _NAME.fullmatch(each):
            raise ValueError(f"{each!r} is no name: expected letters, digits and underscores")
    if name in EXTENSIONS or is_feature_name(feature):
        raise ValueError(f"{name if name in EXTENSIONS else feature} is known already")
    for kind, rows in kinds.items():
        table, numbers = grammar.KINDS[kind], [row.number for row in rows.values()]
        for key, (number, operands, _) in rows.items():
            if not isinstance(number, int) or number not in _NUMBERS or operands not in range(17):
                raise ValueError(f"{key} needs a number from {_NUMBERS[0]} to {_NUMBERS[-1]}, and at most 16 operands")
            if key in table.by_name or number in table.by_number or numbers.count(number) > 1:
                raise ValueError(f"the {kind} {key} has a name or a number ({number}) that is taken")
