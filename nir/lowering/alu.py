"""Lowering of the arithmetic that a machine lacks."""

from functools import lru_cache

from nir.edit.editor import Editor, instr_pass
from nir.enums import RELAXED, Fp
from nir.lowering.int64 import lower_int64
from nir.lowering.scalar import HORIZONTAL_OPS, lower_alu_to_scalar
from nir.passes.lower_rules import rules_for
from nir.passes.matcher import RuleSet
from nir.shader import Shader
from nir.tables.conversions import conversion_chain
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from nir.views.nodes import Alu, Instr, Intrinsic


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


@instr_pass
def lower_mediump_alu(b: Editor, instr: Instr) -> Instr | None:
    """Narrow the operands of each `mediump` float instruction, and widen its result again."""
    if not isinstance(instr, Alu) or (instr.fp & RELAXED) == 0 or instr.bit_size != 32:
        return None
    row = ALU_OPS[OP_NUMBERS[instr.op]]
    if row.dest.base != "float" or row.dest.bits or 16 not in row.bits or all(src.bits for src in row.srcs):
        return None
    b.fp = (b.fp & ~RELAXED) | Fp.preserve_inf  # Overflow is what sets 16 bits apart, so no rule may assume it away.
    narrowed = [src if type_.bits else b.alu("f2f16", src) for src, type_ in zip(instr.srcs, row.srcs, strict=True)]
    return b.alu("f2f32", b.alu(instr.op, *narrowed))
