"""The passes that apply `nir.passes.rules`."""

from nir.passes.matcher import RuleSet
from nir.passes.rules import LATE_RULES, RULES
from nir.passes.ssa import propagate_invariant
from nir.shader import Shader

MAIN, _LATE = RuleSet(RULES), RuleSet(LATE_RULES)


def opt_algebraic(shader: Shader) -> bool:
    """Simplify arithmetic, as far as each instruction's float flags and the shader's float modes allow."""
    return propagate_invariant(shader) | MAIN(shader)


def opt_algebraic_late(shader: Shader) -> bool:
    """Fuse multiplications into additions, where the flags of both allow."""
    return propagate_invariant(shader) | _LATE(shader)
