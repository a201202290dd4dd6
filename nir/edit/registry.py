"""The intrinsics that a user adds. They last as long as the process, and every shader in it may hold them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from nir._core import ffi, lib
from nir.edit.editor import Editor
from nir.errors import LimitError
from nir.generated.methods import Operand as Value
from nir.tables import fields
from nir.tables.intrinsics import (
    ANY,
    CAN_ELIMINATE,
    CAN_REORDER,
    DEREF,
    INTRINSIC_NUMBERS,
    INTRINSICS,
    KEEPS_UNIFORM,
    NONE,
    PURE,
    RULES,
    SAME,
    Intrinsic,
    Operand,
)
from nir.views.nodes import Instr

_NAME = re.compile(rf"[a-z_][a-z0-9_]{{0,{lib.NIR_MAX_NAME - 1}}}")
_SIZE = re.compile(r"(1|8|16|32|64)(?:x(1|2|3|4|5|8|16))?")


def register_intrinsic(
    name: str,
    srcs: Mapping[str, str] = {},
    dest: str | None = None,
    indices: Iterable[str] = (),
    *,
    can_eliminate: bool = False,
    can_reorder: bool = False,
    divergent: bool = True,
) -> None:
    """Add an intrinsic, which can then be built, printed, parsed and optimised like any other.

    A source or the result is a size such as "32" or "16x4", "any", "same" (as the others that say so) or, for a source,
    "deref". An index is an unsigned number, unless another intrinsic has one of that name. With `can_eliminate` it may
    go when its result is unused, and with `can_reorder` too its sources alone decide its result. Unless it is
    `divergent`, its result is uniform whenever its sources are.
    """
    indices = (indices,) if isinstance(indices, str) else tuple(indices)
    for each in (name, *srcs, *indices):
        if not isinstance(each, str) or not _NAME.fullmatch(each):
            raise ValueError(f"{each!r} is no name: up to {lib.NIR_MAX_NAME} small letters, digits and underscores")
    if len(set(indices)) < len(indices) or {"bit_size", "num_components"} & set(indices):
        raise ValueError(f"the indices of {name} must differ, and none may be called bit_size or num_components")
    if can_reorder and not can_eliminate:
        raise ValueError(f"{name} can be reordered only if it can also be eliminated")
    flags = (
        (CAN_ELIMINATE * bool(can_eliminate)) | (CAN_REORDER * bool(can_reorder)) | (KEEPS_UNIFORM * (not divergent))
    )
    operands = {source: _operand(size, {"deref": DEREF}) for source, size in srcs.items()}
    row = Intrinsic(name, operands, NONE if dest is None else _operand(dest, {}), indices, flags)
    if name in INTRINSIC_NUMBERS and INTRINSICS[INTRINSIC_NUMBERS[name]] == row:
        return
    if name in INTRINSIC_NUMBERS or hasattr(Editor, name):
        raise ValueError(f"the name {name} is taken")
    _add(row)


def _operand(size: str, more: dict[str, Operand]) -> Operand:
    words = {"any": ANY, "same": SAME} | more
    if found := _SIZE.fullmatch(str(size)):
        return Operand("sized", int(found[1]), int(found[2] or 1))
    if size not in words:
        raise ValueError(f"{size!r} is no size such as '32x4', and none of {', '.join(words)}")
    return words[size]


def _add(row: Intrinsic) -> None:
    operands = [part for each in (row.dest, *row.srcs.values()) for part in (RULES.index(each.rule), *each[1:])]
    names = [ffi.new("char[]", index.encode()) for index in row.indices]
    number = lib.nir_add_intrinsic(row.name.encode(), row.flags & PURE, operands, len(row.srcs), names, len(names))
    if number < 0:
        limits = f"{lib.NIR_MAX_SOURCES} sources and {lib.NIR_MAX_INDICES} indices"
        raise LimitError(f"{row.name} has more than {limits}, or the table of intrinsics is full")
    for index in row.indices:
        fields.INDICES.setdefault(index, fields.UINT)
    INTRINSICS.append(row)
    INTRINSIC_NUMBERS[row.name] = number

    def method(editor: Editor, *srcs: Value, **indices: Any) -> Instr:
        return editor.intrinsic(row.name, *srcs, **indices)

    setattr(Editor, row.name, method)
