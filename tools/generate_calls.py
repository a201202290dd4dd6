#!/usr/bin/env python3
"""Write vtn/generated/calls.py: a call by name of the handler of each frequent opcode.

A stale file costs only speed, since a row is given a call only of the handler that it has.
"""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

from vtn import handlers
from vtn.core.dispatch import CORE
from vtn.spirv.generated import op

PATH = Path(__file__).resolve().parents[1] / "vtn/generated/calls.py"

# One opcode stands for all that share its handler.
FREQUENT = """
    Capability Extension ExtInstImport MemoryModel EntryPoint ExecutionMode Source Name MemberName Decorate
    MemberDecorate TypeVoid TypeBool TypeInt TypeFloat TypeVector TypeMatrix TypeImage TypeSampledImage TypeArray
    TypeStruct TypePointer TypeFunction Constant ConstantComposite Variable Line
    Load Store AccessChain IAdd FAdd FNegate FOrdEqual ShiftLeftLogical Dot Select Bitcast FConvert UConvert ConvertFToU
    CompositeExtract CompositeInsert CompositeConstruct VectorShuffle ExtInst SampledImage ImageSampleImplicitLod
    Phi FunctionCall Return SelectionMerge SpecConstantOp ConstantNull Undef SNegate CopyObject ReturnValue
"""


def lines() -> Iterator[str]:
    for name in (*handlers.EARLY, "vtn.flow.blocks", "vtn.flow.phis"):
        importlib.import_module(name)
    chosen = {CORE.row(getattr(op, name)).call.handler: name for name in reversed(FREQUENT.split())}
    rows = sorted((handler.__module__, handler.__name__, name) for handler, name in chosen.items())
    yield "# Generated from the handler tables by tools/generate_calls.py."
    yield '"""Compiled code calls a function by name much faster than through a table."""'
    yield ""
    yield "from typing import Final"
    yield ""
    yield "from vtn.core.dispatch import Call, Handler"
    yield "from vtn.core.translator import Translator"
    yield from (f"from {module} import {function} as handle_{name}" for module, function, name in rows)
    for _, _, name in rows:
        yield f"\n\nclass Call{name}(Call):\n    def run(self, t: Translator) -> None:\n        handle_{name}(t)"
    yield "\n\nDIRECT: Final[dict[Handler, type[Call]]] = {"
    yield from (f"    handle_{name}: Call{name}," for _, _, name in rows)
    yield "}"


if __name__ == "__main__":
    text = "".join(f"{line}\n" for line in lines())
    if "--check" in sys.argv:
        sys.exit(None if PATH.read_text() == text else f"{PATH.name} is stale")
    PATH.write_text(text)
