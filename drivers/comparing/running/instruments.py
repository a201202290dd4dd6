"""Compilers whose programs tell which blocks they reach, and can round otherwise or record their writes.

To learn how far rounding can move a result, each inexact operation is shaken by a few units in the last place, as in
Monte Carlo arithmetic (Parker, 1997). The movement then shows in all that depends on it, branches and integers too.
"""

from collections.abc import Callable

import numpy as np

import nir
from drivers.comparing.running.outcome import Write
from drivers.formats import Array
from drivers.sim.alu import operands_of
from drivers.sim.checking.compiler import CheckingCompiler
from drivers.sim.checking.values.shadows import Shadow
from drivers.sim.lanes import bit_patterns, floats, widen
from drivers.sim.machine import Block, Machine, Program, Settings, Step
from drivers.sim.memory.access import Monitor, Spots, Target
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.paths import Path
from nir.enums import Fp
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

_NEVER_ROUND = (
    "fneg",
    "fabs",
    "fsign",
    "fsat",
    "fmin",
    "fmax",
    "ftrunc",
    "ffloor",
    "fceil",
    "fround",
    "fcopysign",
    "b2f",
)
_USUAL_ERROR = 2  # in epsilons
_ANGLES = ("fasin", "facos", "fatan", "fatan2")  # Compilers use short polynomials, and Vulkan allows 4096 ULP.
_ANGLE_ERROR = 2.0**-12
# What fast math may make of a NaN or an infinity.
_ANYTHING = np.array([np.nan, np.inf, -np.inf, 0, 1, -1, 0.3, 1000])
_PLAIN_STEP, _PLAIN_BOUND = 2.0**-5, 2.0**7  # Sums and products of such numbers are exact in 32 bits.


class CountingCompiler(CheckingCompiler):
    """`reached` and `steps` are of the runs since they were last cleared."""

    def __init__(self, shader: nir.Shader, settings: Settings) -> None:
        super().__init__(shader, settings)
        self.reached: set[int] = set()
        self.steps = 0
        self.blocks: set[int] = set()  # those that stand for a block of the NIR, by number
        self.has_floats = False

    def compile_instr(self, instr: nir.Instr) -> None:
        super().compile_instr(instr)
        self.has_floats = self.has_floats or (isinstance(instr, nir.Alu) and any(_float_parts(instr)))

    def compile(self) -> Program:
        program = super().compile()
        self.blocks = {block.number for block in self._targets.values() if block.reached}
        for block in program.blocks:
            block.leave = self._counting(block)
        return program

    def _counting(self, block: Block) -> Step:
        leave, number, cost, reached = block.leave, block.number, len(block.steps) + 1, self.reached

        def step(m: Machine) -> None:
            reached.add(number)
            self.steps += cost
            if leave:
                leave(m)

        return step


class ShakingCompiler(CountingCompiler):
    """Each `salt` but 0 rounds in its own way. If it `is_lax`, NaNs and infinities that need not be kept are not."""

    salt = 0
    is_lax = False
    writes: list[Write] | None = None  # where to record them

    def compile_instr(self, instr: nir.Instr) -> None:
        super().compile_instr(instr)
        if isinstance(instr, nir.Alu) and (step := self._shaking(instr)):
            self._after([step])

    def monitor(self, path: Path, flags: frozenset[str], writes: bool) -> Monitor:
        monitor = super().monitor(path, flags, writes)
        return _Recorder(monitor, self.instr, lambda: self.writes) if writes else monitor

    def _shaking(self, alu: nir.Alu) -> Step | None:
        gives_float, *takes_float = _float_parts(alu)
        if not gives_float and not (any(takes_float) and alu.bit_size == 1):
            return None
        sources = [each for each, is_float in zip(operands_of(self.slot, alu), takes_float, strict=True) if is_float]
        dest, op, fp, site = self.result_slot(alu) or 0, alu.op, alu.fp, alu.handle

        def step(m: Machine) -> None:
            if not self.salt:
                return
            value = m.values[dest]
            operands = [floats(m.values[slot] if rows is None else m.values[slot][rows]) for slot, rows in sources]
            chance = _chance(value, self.salt, site)
            if gives_float:
                operands.append(floats(value))
                value = _rounded_otherwise(op, fp, operands, chance)
            if self.is_lax and (lost := _anywhere(operands, value, lambda x: _need_not_be_kept(x, fp))).any():
                anything = _ANYTHING[((chance + 1) * 1000).astype(int) % len(_ANYTHING)] if gives_float else chance > 0
                value = np.where(lost, anything, value).astype(value.dtype)
            m.values[dest] = bit_patterns(value)

        return step


def _float_parts(alu: nir.Alu) -> list[bool]:
    """Whether the result is a float, and then whether each source is."""
    row = ALU_OPS[OP_NUMBERS[alu.op]]
    return [type_.base == "float" for type_ in (row.dest, *row.srcs)]


def _chance(value: Array, salt: int, site: int) -> Array:
    """From -1 to 1. It is a hash, so that a value that is uniform stays so, and a run can be repeated."""
    mixed = value.astype(np.uint64) + np.uint64(hash((salt, site)) % (1 << 64))
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    chance: Array = mixed.view(np.int64) / 2.0**63
    return chance


def _rounded_otherwise(op: str, fp: int, operands: list[Array], chance: Array) -> Array:
    """The last of `operands` is the result."""
    result = operands[-1]
    limits = np.finfo(result.dtype)
    if not op.startswith(_NEVER_ROUND):
        wide = result.astype(np.float64)
        error = np.abs(wide) * (_USUAL_ERROR * float(limits.eps))
        error += float(limits.tiny) * ~_anywhere(operands[:-1], result, lambda x: x == 0)  # It may have underflowed.
        if op in _ANGLES:
            error += _ANGLE_ERROR
        elif limits.bits > 16:
            error *= _anywhere(operands, result, lambda x: ~((x % _PLAIN_STEP == 0) & (np.abs(x) < _PLAIN_BOUND)))
        result = np.where(np.isfinite(wide), wide + chance * error, wide).astype(result.dtype)
    if not fp & Fp.preserve_signed_zero:
        result = np.where((result == 0) & (chance > 0), -result, result)
    return result


def _need_not_be_kept(numbers: Array, fp: int) -> Array:
    lost: Array = (np.isnan(numbers) & (not fp & Fp.preserve_nan)) | (np.isinf(numbers) & (not fp & Fp.preserve_inf))
    return lost


def _anywhere(operands: list[Array], result: Array, test: Callable[[Array], Array]) -> Array:
    """For each number of a result, whether a test holds for any operand that it is made of."""
    found = np.zeros(result.shape, bool)
    for holds in map(test, operands):
        found = found | (holds if len(holds) == len(result) else holds.any(axis=0))
    return found


class _Recorder(Monitor):
    def __init__(self, inner: Monitor, instr: nir.Instr, log: Callable[[], list[Write] | None]) -> None:
        self._inner, self._instr, self._log = inner, instr, log
        self.read, self.descriptors = inner.read, inner.descriptors  # type: ignore[method-assign]

    def write(
        self, m: Machine, target: Target, pattern: Pattern, value: Array, shadow: Shadow | None, spots: Spots
    ) -> None:
        self._record(m, target, pattern)
        self._inner.write(m, target, pattern, value, shadow, spots)

    def update(self, m: Machine, target: Target, pattern: Pattern, replaces: bool, spots: Spots) -> None:
        self._record(m, target, pattern)
        self._inner.update(m, target, pattern, replaces, spots)

    def _record(self, m: Machine, target: Target, pattern: Pattern) -> None:
        if (log := self._log()) is not None:
            region, lanes = target.region, target.mask.lanes
            storage = next((storage for storage, own in m.regions.items() if own is region), None)
            offsets = widen(target.offsets + pattern.offsets, m.lanes)[:, lanes]
            log.append(Write(self._instr, region, storage, lanes, offsets, pattern.unit))
