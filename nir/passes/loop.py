"""The optimisation loop."""

from collections.abc import Sequence

from nir.errors import Error
from nir.passes import Pass
from nir.passes.algebraic import MAIN, opt_algebraic, opt_algebraic_late
from nir.passes.dead_cf import opt_dead_cf
from nir.passes.ssa import lower_vars_to_ssa, opt_cse, opt_simplify, remove_dead_variables
from nir.shader import Shader

_PATIENCE = 32  # rounds that may go by without the shader reaching a new least size
MAX_ROUNDS = 128  # each takes linear time, and a shader can be written to need one for each of its branches


def _opt_dead_cf(shader: Shader) -> bool:
    return opt_dead_cf(shader, MAIN)


LOOP: tuple[Pass, ...] = (opt_simplify, lower_vars_to_ssa, opt_cse, opt_algebraic, remove_dead_variables, _opt_dead_cf)


def run_to_fixed_point(shader: Shader, passes: Sequence[Pass]) -> bool:
    """Run the passes in turn until none has anything to do, or for MAX_ROUNDS. Raises Error if some undo others."""
    progress, quiet = False, 0
    least, least_at = 0, 0
    for round_ in range(MAX_ROUNDS):
        busy = []
        for pass_ in passes:
            if quiet == len(passes):
                return progress
            if pass_(shader):
                busy.append(getattr(pass_, "__name__", repr(pass_)).lstrip("_"))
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
    passes = (*LOOP, *extra)
    progress = run_to_fixed_point(shader, passes)
    if opt_algebraic_late(shader):
        run_to_fixed_point(shader, (remove_dead_variables, *passes, opt_algebraic_late))
        return True
    return progress
