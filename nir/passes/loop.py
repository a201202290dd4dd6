"""The optimisation loop."""

from collections.abc import Sequence
from itertools import count

from nir.errors import Error
from nir.passes import Pass
from nir.passes.algebraic import opt_algebraic, opt_algebraic_late
from nir.passes.dead_cf import opt_dead_cf
from nir.passes.invariant import propagate_invariant
from nir.passes.ssa import lower_vars_to_ssa, opt_cse, opt_simplify, remove_dead_variables
from nir.shader import Shader

_PATIENCE = 32  # rounds that may go by without the shader reaching a new least size

LOOP: tuple[Pass, ...] = (opt_simplify, lower_vars_to_ssa, opt_cse, opt_algebraic, remove_dead_variables, opt_dead_cf)


def run_to_fixed_point(shader: Shader, passes: Sequence[Pass]) -> bool:
    """Run the passes in turn until none has anything to do. Raises Error, naming them, if some never finish."""
    progress, quiet = False, 0
    least, least_at = 0, 0
    for round_ in count():
        busy = []
        for pass_ in passes:
            if quiet == len(passes):
                return progress
            if pass_(shader):
                busy.append(getattr(pass_, "__name__", repr(pass_)))
                progress, quiet = True, 0
            else:
                quiet += 1
        if not busy:
            break
        if round_ >= _PATIENCE // 4:  # most shaders are done by now, and are never counted
            size = sum(1 for _ in shader.instrs())
            if not least_at or size < least:
                least, least_at = size, round_
            elif round_ - least_at >= _PATIENCE:
                raise Error(f"the passes cycle: {', '.join(busy)} still made progress after {round_ + 1} rounds")
    return progress


def optimize(shader: Shader, extra: Sequence[Pass] = ()) -> bool:
    """Fold constants, simplify arithmetic, merge equal instructions and remove dead code and control flow.

    The `extra` passes join the loop.
    """
    progress = propagate_invariant(shader)
    passes = (*LOOP, *extra)
    progress |= run_to_fixed_point(shader, passes)
    if opt_algebraic_late(shader):
        run_to_fixed_point(shader, (remove_dead_variables, *passes, opt_algebraic_late))
        return True
    return progress
