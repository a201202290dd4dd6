"""Generate a method of the editor for each ALU opcode and intrinsic, which type checkers can see."""

import keyword
from collections.abc import Iterator

from nir.tables.fields import INDICES
from nir.tables.intrinsics import INTRINSICS, VARIADIC, Intrinsic
from nir.tables.opcodes import ALU_OPS, SOURCE_NAMES, AluOp

_HEAD = '''\
# Generated from nir/tables/opcodes.py and nir/tables/intrinsics.py by tools/generate_nir.py.
# fmt: off
# ruff: noqa: E501, E741
"""The editor's method for each ALU opcode and intrinsic."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from nir.views.control import Function
from nir.views.nodes import Alu, Instr, Intrinsic, Src

Operand: TypeAlias = Instr | Src | int | float


class Methods:
    def alu(self, op: str, /, *srcs: Operand) -> Alu:
        raise NotImplementedError

    def intrinsic(self, op: str, /, *srcs: Operand | Function, **indices: Any) -> Intrinsic:
        raise NotImplementedError
'''
_ANNOTATIONS = {"enum": "str", "string": "str", "alu_op": "str", "flags": "Iterable[str]", "bool": "bool"}


def _alu_method(op: AluOp) -> str:
    names = SOURCE_NAMES[: len(op.srcs)]
    params = ", ".join(f"{name}: Operand" for name in names)
    return f'    def {op.name}(self, {params}, /) -> Alu:\n        return self.alu("{op.name}", {", ".join(names)})'


def _intrinsic_method(row: Intrinsic) -> str:
    names = [f"{name}_" if keyword.iskeyword(name) or name in row.indices else name for name in row.srcs]
    kinds = ["Function" if src.rule == "function" else "Operand" for src in row.srcs.values()]
    params = [f"{name}: {kind}" for name, kind in zip(names, kinds, strict=True)]
    options = {
        name: _ANNOTATIONS.get(INDICES[name].style, "Any" if name.endswith("type") else "int") for name in row.indices
    }
    if row.dest.rule == "sized":
        options |= {
            size: "int" for size, fixed in zip(("bit_size", "num_components"), row.dest[1:], strict=True) if not fixed
        }
    if row.flags & VARIADIC:
        params.append("*more: Operand")
        names.append("*more")
    elif options:
        params.append("*")
    params += [f"{name}: {kind} | None = None" for name, kind in options.items()]
    arguments = ", ".join([f'"{row.name}"', *names, *(f"{name}={name}" for name in options)])
    return (
        f"    def {row.name}({', '.join(['self', *params])}) -> Intrinsic:\n        return self.intrinsic({arguments})"
    )


def methods_module() -> Iterator[str]:
    yield _HEAD
    yield from map(_alu_method, ALU_OPS)
    yield from map(_intrinsic_method, INTRINSICS)
