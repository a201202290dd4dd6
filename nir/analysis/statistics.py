"""A shader's size and cost as numbers, for comparing one compiler or one version of a shader with another."""

import re
from collections import Counter
from itertools import repeat
from typing import Any

from nir._core import ffi, lib
from nir.analysis.loops import repeats
from nir.shader import Shader
from nir.views.control import Function, If, Loop
from nir.views.nodes import Alu, Call, Deref, Intrinsic, Tex

_LOAD = re.compile(r"load_(?:ubo|ssbo|push_constant|shared|global|task_payload|scratch|constant)$|image_\w+_load$")
_STORE = re.compile(r"store_(?:ssbo|shared|global|task_payload|scratch)$|image_\w+_store$|\w+_atomic(?:_swap)?$")
_REGISTER_MODES = ("shader_in", "shader_out", "system")
_MOST_TRIPS = 1 << 16  # they are counted one by one
_MOST_EXECUTED = (1 << 53) - 1  # as much as JSON's readers keep exactly


def statistics(shader: Shader) -> dict[str, Any]:
    """A count under each name, and under "operations" that of each operation. Smaller is better for all of them.

    `executed` counts an instruction once for each trip of the loops around it and each call of its function, with both
    arms of every if. A loop whose trips are not known counts once, and is one of the `uncounted_loops`.
    """
    functions = shader.functions
    counts: Counter[str] = Counter()
    operations: Counter[str] = Counter()
    costs = {each: _count(each, counts, operations) for each in functions if "external" not in each.flags}
    entry = shader.entrypoint
    return {
        "functions": len(functions),
        "variables": len(shader.variables) + sum(len(function.locals) for function in functions),
        **{name: counts[name] for name in ("blocks", "ifs", "loops")},
        "instructions": operations.total(),
        **{name: counts[name] for name in ("alu", "textures", "loads", "stores", "uncounted_loops")},
        "executed": _executed(entry, costs) if entry else 0,
        "operations": dict(sorted(operations.items(), key=lambda row: (-row[1], row[0]))),
    }


def _count(function: Function, counts: Counter[str], operations: Counter[str]) -> tuple[int, Counter[Function]]:
    """Add a function to the counts. Gives what one call executes in it, and how often that calls each other one."""
    executed = 0
    calls: Counter[Function] = Counter()
    pending = [(node, 1) for node in function.body]
    while pending:
        node, times = pending.pop()
        if isinstance(node, If):
            counts["ifs"] += 1
            pending += [(inner, times) for inner in (*node.then_body, *node.else_body)]
        elif isinstance(node, Loop):
            trips = _trips(node)
            counts.update(loops=1, uncounted_loops=int(trips is None))
            for inner, repeated in zip(node.body, trips or repeat(1), strict=False):
                pending.append((inner, min(times * repeated, _MOST_EXECUTED)))
        else:
            counts["blocks"] += 1
            for instr in node.instrs():
                executed += times
                operations[f"@{instr.op}" if isinstance(instr, Intrinsic) else instr.op] += 1
                if isinstance(instr, Call):
                    calls[instr.callee] += times
                elif isinstance(instr, Alu | Tex):
                    counts["alu" if isinstance(instr, Alu) else "textures"] += 1
                elif isinstance(instr, Intrinsic):
                    counts[_access(instr)] += 1
    return executed, calls


def _trips(loop: Loop) -> list[int] | None:
    """How often each part of a loop's body runs at most. Those up to the exit run once more than the rest."""
    body, count = loop.body, ffi.new("uint32_t *")
    if not repeats(loop):
        return [1] * len(body)
    exit_ = lib.nir_loop_exit(loop.shader.core, loop.handle, _MOST_TRIPS, count)
    if exit_ <= 0:  # which includes a shader that is not valid
        return None
    ahead = next(index for index, node in enumerate(body, 1) if isinstance(node, If) and node.handle == exit_)
    return [count[0] + 1] * ahead + [count[0]] * (len(body) - ahead)


def _access(instr: Intrinsic) -> str:
    """Gives "loads" or "stores" for an access to memory, where an atomic is a store, and otherwise ""."""
    if instr.op in ("load_deref", "store_deref"):
        deref = instr.operands[0]
        return "" if isinstance(deref, Deref) and deref.mode in _REGISTER_MODES else f"{instr.op.partition('_')[0]}s"
    return "loads" if _LOAD.match(instr.op) else "stores" if _STORE.match(instr.op) else ""


def _executed(entry: Function, costs: dict[Function, tuple[int, Counter[Function]]]) -> int:
    """Callees are summed before their callers, without recursion, since the shader decides how deep calls go."""
    totals: dict[Function, int] = {}
    pending = [entry]
    while pending:
        function = pending[-1]
        own, calls = costs.get(function, (0, Counter()))
        if function not in totals:
            totals[function] = 0  # which is all that a recursive call adds
            pending += [callee for callee in calls if callee not in totals]
        else:
            total = own + sum(times * totals[callee] for callee, times in calls.items())
            totals[pending.pop()] = min(total, _MOST_EXECUTED)
    return totals[entry]
