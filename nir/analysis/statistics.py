"""A shader's size and cost as numbers, for comparing one compiler or one version of a shader with another."""

import re
from collections import Counter
from typing import Any

from nir.shader import Shader
from nir.views.control import Function, If, Loop
from nir.views.nodes import Alu, Deref, Intrinsic, Tex

_LOAD = re.compile(r"load_(?:ubo|ssbo|push_constant|shared|global|task_payload|scratch|constant)$|image_\w+_load$")
_STORE = re.compile(r"store_(?:ssbo|shared|global|task_payload|scratch)$|image_\w+_store$|\w+_atomic(?:_swap)?$")
_REGISTER_MODES = ("shader_in", "shader_out", "system")


def statistics(shader: Shader) -> dict[str, Any]:
    """A count under each name, and under "operations" that of each operation. Smaller is better for all of them."""
    functions = shader.functions
    counts: Counter[str] = Counter()
    operations: Counter[str] = Counter()
    for function in functions:
        if "external" not in function.flags:
            _count(function, counts, operations)
    return {
        "functions": len(functions),
        "variables": len(shader.variables) + sum(len(function.locals) for function in functions),
        **{name: counts[name] for name in ("blocks", "ifs", "loops")},
        "instructions": operations.total(),
        **{name: counts[name] for name in ("alu", "textures", "loads", "stores")},
        "operations": dict(sorted(operations.items(), key=lambda row: (-row[1], row[0]))),
    }


def _count(function: Function, counts: Counter[str], operations: Counter[str]) -> None:
    pending = list(function.body)
    while pending:
        node = pending.pop()
        if isinstance(node, If):
            counts["ifs"] += 1
            pending += [*node.then_body, *node.else_body]
        elif isinstance(node, Loop):
            counts["loops"] += 1
            pending += node.body
        else:
            counts["blocks"] += 1
            for instr in node.instrs():
                operations[f"@{instr.op}" if isinstance(instr, Intrinsic) else instr.op] += 1
                if isinstance(instr, Alu | Tex):
                    counts["alu" if isinstance(instr, Alu) else "textures"] += 1
                elif isinstance(instr, Intrinsic):
                    counts[_access(instr)] += 1


def _access(instr: Intrinsic) -> str:
    """Gives "loads" or "stores" for an access to memory, where an atomic is a store, and otherwise ""."""
    if instr.op in ("load_deref", "store_deref"):
        deref = instr.operands[0]
        return "" if isinstance(deref, Deref) and deref.mode in _REGISTER_MODES else f"{instr.op.partition('_')[0]}s"
    return "loads" if _LOAD.match(instr.op) else "stores" if _STORE.match(instr.op) else ""
