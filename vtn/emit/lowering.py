"""What is done to a copy of a shader that cannot be written as it stands."""

from collections.abc import Iterator
from functools import cache

from nir.edit.editor import Editor
from nir.passes.lower_rules import rules_for
from nir.passes.matcher import RuleSet
from nir.passes.patterns import Expr, Rule, Var, alu
from nir.passes.ssa import to_ssa
from nir.shader import Shader
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from vtn.emit.instructions.alu import has_form

x, y = Var("x"), Var("y")


def _more_rules() -> Iterator[Rule]:
    """For the opcodes that machines have and SPIR-V lacks, at some width or at all."""
    yield Rule(alu.imul_32x16(x, y), alu.imul(x, alu.ishr(alu.ishl(y, 16), 16)))
    yield Rule(alu.umul_32x16(x, y), alu.imul(x, alu.iand(y, 0xFFFF)))
    for bits in 8, 16:
        narrow = Var("x", bits)
        yield Rule(alu.ufind_msb(narrow), alu.ufind_msb(alu.u2u32(narrow)))
    wide = Var("x", 64)
    high, low = alu.unpack_64_2x32_split_y(wide), alu.unpack_64_2x32_split_x(wide)
    in_halves: Expr = alu.bcsel(alu.ieq(high, 0), alu.ufind_msb(low), alu.iadd(alu.ufind_msb(high), 32))
    yield Rule(alu.ufind_msb(wide), in_halves)


@cache
def _lower_alu() -> RuleSet:
    lacking = frozenset(row.name for row in ALU_OPS[OP_NUMBERS["bcsel"] :] if not has_form(OP_NUMBERS[row.name]))
    return RuleSet([*_more_rules(), *rules_for(lacking)])


def simplified(shader: Shader, honor_dont_inline: bool) -> Shader:
    """In SSA form, no local holds a pointer or an image, and few pointers pass through calls."""
    shader = shader.clone()
    Editor(shader).set_info(honor_dont_inline=honor_dont_inline, options="")
    to_ssa(shader)
    while _lower_alu()(shader):
        pass
    return shader
