#!/usr/bin/env python3
"""Write nir/generated/: the rows' numbers as constants that mypyc folds, and the editor's methods."""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from nir import options  # noqa: E402
from nir.codegen.methods import methods_module  # noqa: E402
from nir.tables.intrinsics import INTRINSICS  # noqa: E402
from nir.tables.opcodes import ALU_OPS, AluOp  # noqa: E402


def constants(table: str, what: str, names: Iterable[str]) -> Iterator[str]:
    yield f"# Generated from nir/{table}.py by tools/generate_nir.py.\n# fmt: off"
    yield f'"""The number of each {what}."""\n\nfrom typing import Final\n'
    yield from (f"{name}: Final = {number}" for number, name in enumerate(names))


def result_rule(op: AluOp) -> str:
    sizing = next((index for index, source in enumerate(op.srcs) if not source.bits), 0)
    return bytes([op.dest.bits, op.dest.components, sizing]).hex()


def op_module() -> Iterator[str]:
    yield from constants("opcodes", "ALU opcode", (op.name for op in ALU_OPS))
    yield "\n# Three bytes an opcode: its result's bits and components (0: as its sources), and the sizing source."
    yield "RESULTS: Final = bytes.fromhex("
    yield from (f'    "{line}"' for line in textwrap.wrap("".join(map(result_rule, ALU_OPS)), 108))
    yield ")"


def caps_module() -> Iterator[str]:
    """`caps` imports nothing of the project, so it gets its own copy of the names that it checks."""
    yield "# Generated from nir/options.py by tools/generate_nir.py.\n# fmt: off"
    yield '"""The values that a profile\'s compiler options may have."""\n'
    yield f"ADDRESS_FORMATS = {options.ADDRESS_FORMATS}"
    yield 'LOWERABLE = """'
    yield from textwrap.wrap(" ".join(sorted({*options.FAMILIES, *(op.name for op in ALU_OPS)})), 120)
    yield '""".split()  # noqa: SIM905'


def outputs() -> dict[Path, str]:
    modules = {"op": op_module(), "intr": constants("intrinsics", "intrinsic", (row.name for row in INTRINSICS))}
    modules["methods"] = methods_module()
    files = {f"nir/generated/{name}.py": lines for name, lines in modules.items()}
    files["caps/generated/compiler.py"] = caps_module()
    return {ROOT / path: "".join(f"{line}\n" for line in lines) for path, lines in files.items()}


if __name__ == "__main__":
    for path, text in outputs().items():
        if "--check" not in sys.argv:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is stale")
