"""Lowering of the arithmetic that a machine lacks."""

from functools import lru_cache

from nir.edit.editor import Editor, instr_pass
from nir.lowering.int64 import lower_int64
from nir.lowering.scalar import HORIZONTAL_OPS, lower_alu_to_scalar
from nir.passes.lower_rules import rules_for
from nir.passes.matcher import RuleSet
from nir.shader import Shader
from nir.tables.conversions import conversion_chain
from nir.views.nodes import Instr, Intrinsic


def lower_alu(shader: Shader) -> bool:
    """Replace the opcodes that `shader.options.lower` names. One that no rule covers stays, for a pass of your own."""
    options, progress = shader.options, False
    across = options.lacking & HORIZONTAL_OPS
    while options.lower:
        changed = bool(across) and lower_alu_to_scalar(shader, lambda alu: alu.op in across)
        changed |= _rule_set(options.lacking)(shader)
        if not changed | ("int64" in options.lower and lower_int64(shader)):
            break
        progress = True
    return progress


@lru_cache(maxsize=16)
def _rule_set(lacking: frozenset[str]) -> RuleSet:
    return RuleSet(rules_for(lacking))


@instr_pass
def lower_convert_alu_types(b: Editor, instr: Instr) -> Instr | None:
    """Replace convert_alu_types by ALU instructions."""
    if not isinstance(instr, Intrinsic) or instr.op != "convert_alu_types":
        return None
    value = instr.operands[0]
    for op, limit in conversion_chain(**instr.indices):
        value = b.alu(op, value) if limit is None else b.alu(op, value, limit)
    return value
