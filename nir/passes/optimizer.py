"""`optimize`, and each of its steps as a pass. They run in the C core: see nir/core/optimizer."""

from collections import Counter
from collections.abc import Sequence

from nir._core import ffi, lib
from nir.errors import Error
from nir.generated import op
from nir.passes import PASSES, Pass
from nir.passes.machine import Machine, machine_of
from nir.shader import Shader
from nir.tables.heuristics import MAX_ROUNDS

_PATIENCE = 32  # rounds that may go by without the shader reaching a new least size


def _run(shader: Shader, which: int, machine: Machine | None = None) -> bool:
    return shader.check(lib.nir_optimize(shader.core, which, (machine or machine_of(shader)).core)) > 0


def optimize(shader: Shader, extra: Sequence[Pass] = ()) -> bool:
    """Simplify arithmetic, memory accesses and control flow, and lower what the shader's options say the machine lacks.

    The `extra` passes join the loop.
    """
    machine = machine_of(shader)
    if not extra and not machine.lowerings:
        return _run(shader, lib.NIR_OPTIMIZE, machine)
    loop = _Loop(machine, [*(PASSES[name] for name in machine.lowerings), *extra])
    progress = loop.run(shader, lib.NIR_OPTIMIZE_EARLY) | loop.run(shader, lib.NIR_OPTIMIZE)
    counts = _opcode_counts(shader)
    if left := sorted(name for name in shader.options.lacking if counts[getattr(op, name)]):
        raise Error(f"the machine lacks {', '.join(left)}, and no rule lowers that; give optimize a pass that does")
    return progress


class _Loop:
    """Takes turns between the core's own loop and other passes.

    A pass that takes an opcode away a second time is lowering what the rules have put back. From then on, no rule
    makes that opcode.
    """

    def __init__(self, machine: Machine, passes: list[Pass]) -> None:
        self.machine, self.passes = machine, passes
        self.removals: Counter[int] = Counter()
        self.is_settled = False  # No pass had anything to do when it last saw the shader.

    def run(self, shader: Shader, which: int) -> bool:
        progress, least, least_at = False, 0, 0
        for round_ in range(MAX_ROUNDS):
            if _run(shader, which, self.machine):
                progress, self.is_settled = True, False
            busy = [] if self.is_settled else [pass_ for pass_ in self.passes if self.run_one(shader, pass_)]
            self.is_settled = not busy
            if self.is_settled:
                break
            progress = True
            if round_ >= _PATIENCE // 4:  # Most shaders are done by now, and are never counted.
                size = sum(1 for _ in shader.instrs())
                if not least_at or size < least:
                    least, least_at = size, round_
                elif round_ - least_at >= _PATIENCE:
                    names = ", ".join(getattr(pass_, "__name__", None) or repr(pass_) for pass_ in busy)
                    raise Error(f"the passes cycle: {names} still made progress after {round_ + 1} rounds")
        return progress

    def run_one(self, shader: Shader, pass_: Pass) -> bool:
        before = _opcode_counts(shader)
        if not pass_(shader):
            return False
        self.removals.update(each for each, count in enumerate(_opcode_counts(shader)) if count < before[each])
        self.machine = Machine(self.machine.text, (each for each, times in self.removals.items() if times > 1))
        return True


def _opcode_counts(shader: Shader) -> Sequence[int]:
    counts: Sequence[int] = ffi.new("uint32_t[]", lib.NIR_OP_ROOM)
    lib.nir_count_opcodes(shader.core, counts)
    return counts


def opt_algebraic(shader: Shader) -> bool:
    """Simplify arithmetic, as far as each instruction's float flags and the shader's float modes allow."""
    return _run(shader, lib.NIR_OPT_ALGEBRAIC)


def opt_algebraic_late(shader: Shader) -> bool:
    """Fuse multiplications into additions, where the flags of both allow."""
    return _run(shader, lib.NIR_OPT_ALGEBRAIC_LATE)


def opt_copy_prop_vars(shader: Shader) -> bool:
    """Replace a load by what an earlier store or load left there, and drop a store of what is there already."""
    return _run(shader, lib.NIR_OPT_COPY_PROP_VARS)


def opt_dead_write_vars(shader: Shader) -> bool:
    """Drop the stores that are overwritten unread, and combine stores to the components of one vector."""
    return _run(shader, lib.NIR_OPT_DEAD_WRITE_VARS)


def opt_dead_cf(shader: Shader) -> bool:
    """Remove the branches never taken, unreachable code, ifs and loops with no effect, and loops that run once."""
    return _run(shader, lib.NIR_OPT_DEAD_CF)


def opt_if(shader: Shader) -> bool:
    """Use what each arm knows of its condition, merge ifs that share one, and lift code out from beside a jump."""
    return _run(shader, lib.NIR_OPT_IF)


def opt_peephole_select(shader: Shader) -> bool:
    """Replace a small if by selects, and an if that only holds another by one with both conditions."""
    return _run(shader, lib.NIR_OPT_PEEPHOLE_SELECT)


def opt_loop(shader: Shader) -> bool:
    """Turn continues, and the breaks of a loop that runs once, into ifs. Merge breaks that follow each other."""
    return _run(shader, lib.NIR_OPT_LOOP)


def opt_loop_unroll(shader: Shader) -> bool:
    """Unroll the loops whose trips can be counted, as far as the options and each loop's hints allow."""
    return _run(shader, lib.NIR_OPT_LOOP_UNROLL)


def opt_shrink_vectors(shader: Shader) -> bool:
    """Compute no component that nothing reads, and none twice."""
    return _run(shader, lib.NIR_OPT_SHRINK_VECTORS)


def opt_undef(shader: Shader) -> bool:
    """Give each undefined value whatever makes the least work, and store none to a local or an output."""
    return _run(shader, lib.NIR_OPT_UNDEF)


def split_array_vars(shader: Shader) -> bool:
    """Give each element or member of a local a variable of its own, where only constants choose among them."""
    return _run(shader, lib.NIR_SPLIT_ARRAY_VARS)
