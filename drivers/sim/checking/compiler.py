"""Compiles a shader with a shadow beside each value and each byte of its variables.

A shadow is 0 where the bits are defined. Elsewhere it is the number of the read that found them uninitialised.
Compilers copy such bits around harmlessly all the time, so they are reported only when they come to matter: in a
branch, an address, or something that the shader puts out.
"""

from functools import partial, reduce

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.alu import operands_of
from drivers.sim.compiler import Compiler
from drivers.sim.lanes import Fault, Mask, at_lane, widen, zeros
from drivers.sim.machine import Machine, Settings, Step, place_of
from drivers.sim.memory.access import Access, Target
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.paths import Path, spell
from drivers.sim.memory.regions import Offset, Region
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

_SHADOW = np.dtype(np.uint16)
_UNWRITTEN = 0xFFFF  # in memory that no one has stored to
_SHADOWED_MODES = ("function_temp", "shader_temp", "shared")
# The result of these depends on the lane's own operands, among others.
_SPREADING = ("reduce", "inclusive_scan", "vote_", "ballot", "ddx", "ddy")
# The components after the first may be padding.
_PADDED = ("image_deref_store", "image_deref_atomic", "image_deref_atomic_swap")


class CheckingCompiler(Compiler):
    slots_per_value = 2

    def __init__(self, shader: nir.Shader, settings: Settings) -> None:
        super().__init__(shader, settings)
        self.reads: list[str] = [""]

    def constant(self, value: Array) -> int:
        slot = super().constant(value)
        super().constant(zeros(16, len(value)))
        return slot

    def access(self, path: Path, flags: frozenset[str] = frozenset()) -> Access:
        super().access(path, flags)
        return _CheckedAccess(self, path, "atomic" in flags)

    def condition(self, value: nir.Instr) -> int:
        slot = super().condition(value)
        self._require(slot, "decides a branch")
        return slot

    def compile_instr(self, instr: nir.Instr) -> None:
        op = instr.op
        if op.startswith("store_"):
            assert isinstance(instr, nir.Intrinsic)
            value = instr.named["value"]
            self.emit(_carry_out(self.slot(value), instr.indices.get("wrmask", (1 << value.num_components) - 1)))
        elif op in _PADDED or "atomic" in op or op == "printf":
            assert isinstance(instr, nir.Intrinsic)
            for value in instr.operands:
                if not isinstance(value, nir.Deref) and not (op in _PADDED and isinstance(value, nir.Undef)):
                    self._require(self.slot(value), f"is given to {op}", 1 if op in _PADDED else None)
        elif isinstance(instr, nir.Intrinsic):
            self.emit(_carry_nothing)
        super().compile_instr(instr)

        if isinstance(instr, nir.Alu):
            self.emit(_alu_shadow(self, instr))
        elif isinstance(instr, nir.Undef):
            shadow = np.full((instr.num_components, 1), self.number_read("it is an undefined value"), _SHADOW)
            self.program.values[self.slot(instr) + 1] = shadow
        elif op.startswith("load_") and isinstance(instr, nir.Intrinsic) and op != "load_param":
            self.emit(_carry_in(self.slot(instr)))
        elif op.startswith(_SPREADING):
            self.emit(_spread(self.slot(instr), self.slots(instr)))

    def number_read(self, text: str) -> int:
        """Reads past the last number share it."""
        if len(self.reads) == _UNWRITTEN - 1:
            self.reads.append("the shader has too many reads to tell which one it came from")
        if len(self.reads) < _UNWRITTEN:
            self.reads.append(text)
        return len(self.reads) - 1

    def require_defined(self, m: Machine, shadow: Array, mask: Mask, use: str) -> None:
        if shadow.any() and (culprits := mask.where(shadow.max(axis=0) != 0)) and (real := m.without_helpers(culprits)):
            lane = real.first
            raise Fault(f"an uninitialised value {use}", lane, self.reads[at_lane(shadow, lane).max()])

    def _require(self, slot: int, use: str, components: int | None = None) -> None:
        self.emit(lambda m: self.require_defined(m, m.values[slot + 1][:components], m.mask, use))


def _carry_nothing(m: Machine) -> None:
    m.undefined = zeros(16, 1)


def _carry_out(slot: int, wrmask: int) -> Step:
    rows = [index for index in range(wrmask.bit_length()) if wrmask >> index & 1]

    def step(m: Machine) -> None:
        m.undefined = m.values[slot + 1][rows]

    return step


def _carry_in(slot: int) -> Step:
    def step(m: Machine) -> None:
        m.values[slot + 1] = np.broadcast_to(m.undefined, (len(m.values[slot]), m.undefined.shape[1]))

    return step


def _spread(dest: int, sources: list[int]) -> Step:
    def step(m: Machine) -> None:
        shadow = reduce(np.maximum, [m.values[slot + 1].max(axis=0) for slot in sources])
        m.values[dest + 1] = np.tile(shadow, (len(m.values[dest]), 1))

    return step


def _alu_shadow(c: Compiler, alu: nir.Alu) -> Step:
    op, dest, components = alu.op, c.slot(alu), alu.num_components
    operands = [(slot, slice(None) if rows is None else rows) for slot, rows in operands_of(c, alu)]
    mixes_components = bool(ALU_OPS[OP_NUMBERS[op]].dest.components)

    def step(m: Machine) -> None:
        shadows = [m.values[slot + 1][rows] for slot, rows in operands]
        if not any(shadow.any() for shadow in shadows):
            m.values[dest + 1] = zeros(16, components)
            return
        values = [m.values[slot][rows] for slot, rows in operands]
        if op.startswith("vec"):
            result = np.concatenate([widen(shadow, m.lanes) for shadow in shadows])
        elif op == "bcsel":
            result = np.maximum(shadows[0], np.where(values[0], shadows[1], shadows[2]))
        elif mixes_components:
            result = np.tile(reduce(np.maximum, [shadow.max(axis=0) for shadow in shadows]), (components, 1))
        else:
            result = reduce(np.maximum, shadows)
        if op in ("iand", "ior"):  # one defined operand can settle the result, as in `known && unknown`
            for value, shadow in zip(values, shadows, strict=True):
                result = result * ((shadow != 0) | ((value if op == "iand" else ~value) != 0))
        m.values[dest + 1] = result

    return step


class _CheckedAccess(Access):
    """Moves shadows between memory and `Machine.undefined`, and tells `Machine.races` of each access."""

    def __init__(self, c: CheckingCompiler, path: Path, is_atomic: bool) -> None:
        super().__init__(c, path)
        self.compiler = c
        self.is_atomic = is_atomic
        self._number = 0

    def displacement(self, m: Machine, mask: Mask, verb: str) -> tuple[Offset, Mask | None]:
        for slot in [slot for slot, _, _ in self.indices] + [self.root] * (self.root >= 0):
            self.compiler.require_defined(m, m.values[slot + 1], mask, f"is the index or pointer of a {verb}")
        return super().displacement(m, mask, verb)

    def load(self, m: Machine, pattern: Pattern, extra: int = 0) -> Array:
        targets = self.targets(m, pattern.span, "read", extra)
        self._record(m, targets, pattern, reads=True, writes=False, atomic=self.is_atomic)
        m.undefined = self._read_shadows(m, targets, pattern)
        return self.gather(m, targets, pattern, lambda target: target.region.read(target.offset, pattern))

    def store(self, m: Machine, pattern: Pattern, value: Array, extra: int = 0) -> None:
        targets = self.writable_targets(m, pattern.span, "write", extra)
        self._record(m, targets, pattern, reads=False, writes=True, atomic=self.is_atomic)
        for region, offset, mask in targets:
            if shadows := _shadows_of(region):
                each_byte = np.broadcast_to(m.undefined, (len(pattern.offsets), m.undefined.shape[1]))
                shadows.write(2 * offset, _shadow_pattern(pattern), each_byte.repeat(pattern.unit, axis=0), mask)
            elif self.origin.op != "memcpy_deref":  # which also copies padding
                self.compiler.require_defined(m, m.undefined, mask, f"is written to {region.name}")
            region.write(offset, pattern, value, mask)

    def atomic_targets(self, m: Machine, pattern: Pattern) -> list[Target]:
        targets = super().atomic_targets(m, pattern)
        self._record(m, targets, pattern, reads=True, writes=True, atomic=True)
        assert isinstance(self.origin, nir.Intrinsic)
        if self.origin.indices["atomic_op"] != "xchg":
            shadow = self._read_shadows(m, targets, pattern)
            self.compiler.require_defined(m, shadow, m.mask, "is what an atomic operation starts from")
        for region, offset, mask in targets:
            if shadows := _shadows_of(region):
                shadows.write(2 * offset, _shadow_pattern(pattern), zeros(16, 1), mask)
        return targets

    def _record(self, m: Machine, targets: list[Target], pattern: Pattern, **kind: bool) -> None:
        if m.races:
            m.races.record(self.origin, partial(self.name, m), targets, pattern, **kind)

    def _read_shadows(self, m: Machine, targets: list[Target], pattern: Pattern) -> Array:
        found = zeros(16, len(pattern.offsets))
        for region, offset, mask in targets:
            if shadows := _shadows_of(region):
                each_byte = shadows.read(2 * offset, _shadow_pattern(pattern))
                shadow = each_byte.reshape(len(pattern.offsets), pattern.unit, -1).max(axis=1)
                if (shadow == _UNWRITTEN).any():
                    shadow = np.where(shadow == _UNWRITTEN, self._own_number(region), shadow)
                found = mask.merge(shadow, found)
        return found

    def _own_number(self, region: Region) -> int:
        if not self._number:
            what = region.name if self.path.deref is None else f"{spell(self.path.deref, {})} ({region.name})"
            self._number = self.compiler.number_read(f"it was read from {what} {place_of(self.origin)}")
        return self._number


def _shadows_of(region: Region) -> Region | None:
    if region.origins is None and region.mode in _SHADOWED_MODES:
        data = np.full(len(region.data), 0 if region.initialized else _UNWRITTEN, _SHADOW).view(np.uint8)
        region.origins = Region(region.name, region.mode, data, 2 * region.size, region.copies, region.lanes_each)
    return region.origins


def _shadow_pattern(pattern: Pattern) -> Pattern:
    return Pattern(_SHADOW, 2 * (pattern.offsets + np.arange(pattern.unit)).ravel())
