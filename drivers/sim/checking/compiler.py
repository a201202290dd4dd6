"""The compiler of a program that checks itself."""

from collections.abc import Callable
from functools import partial

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.alu import operands_of
from drivers.sim.checking import across, interfaces
from drivers.sim.checking.arithmetic import alu_checks, does_not_fit
from drivers.sim.checking.monitor import CheckingMonitor
from drivers.sim.checking.preparing import is_fresh_start, is_stand_in
from drivers.sim.checking.races.detector import Model, Site
from drivers.sim.checking.races.history import Kind
from drivers.sim.checking.races.ordering import SPACES, Fence, Scope
from drivers.sim.checking.values.following import Follower, Spread
from drivers.sim.compiler import Compiler
from drivers.sim.fusing.meanings import Lanewise
from drivers.sim.lanes import Fault, any_row, zeros
from drivers.sim.machine import Machine, Program, Settings, Step
from drivers.sim.memory.access import Monitor
from drivers.sim.memory.paths import Path, spell
from drivers.sim.memory.regions import Storage

_STAGES_WITH_BARRIERS = ("compute", "kernel", "tess_ctrl", "task", "mesh")
_REASONS = {
    "clamp": "it comes from a clamp whose lower bound is above its upper bound",
    "out-of-bounds": "out-of-bounds index of a vector's component",
    "smoothstep": "smoothstep has edges that are equal or reversed",
}


class CheckingCompiler(Compiler):
    def __init__(self, shader: nir.Shader, settings: Settings) -> None:
        super().__init__(shader, settings)
        is_vulkan_model = self.info["vulkan_memory_model"]
        self._model = Model(needs_acquire=is_vulkan_model, needs_availability=is_vulkan_model)
        self._atomic_scope = Scope.DEVICE  # of the next atomic
        self._is_interlocked = False
        self._restarted: set[Storage] = set()
        self._can_race = False

    def compile(self) -> Program:
        program = super().compile()
        if self._can_race and "race" not in self.settings.policy.ignored:
            program.memory_model = self._model
        return program

    def compile_instr(self, instr: nir.Instr) -> None:
        if isinstance(instr, nir.Alu):
            super().compile_instr(instr)
            self._after(alu_checks(self, instr, lambda: operands_of(self.slot, instr)))
        elif isinstance(instr, nir.Undef):
            self._define_undefined(instr, None)
        elif isinstance(instr, nir.Deref):
            if not is_stand_in(instr):
                super().compile_instr(instr)
        elif isinstance(instr, nir.Intrinsic):
            self._compile_intrinsic(instr)
        else:
            super().compile_instr(instr)

    def _compile_intrinsic(self, instr: nir.Intrinsic) -> None:
        op = instr.op
        if op == "load_deref" and is_stand_in(source := instr.operands[0]):
            self._define_undefined(instr, source)
        elif op in ("store_deref", "copy_deref") and is_fresh_start(instr):
            self._restart(self.pointers.path(instr.operands[0]))
        elif op == "barrier":
            self._barrier(instr)
        else:
            if op.endswith("_invocation_interlock"):
                self._is_interlocked = op.startswith("begin")
            super().compile_instr(instr)
            if op == "undefined_if":
                self._after([self._marked(instr)])
            elif op == "convert_alu_types":
                self._after(self._conversion(instr))
            else:
                self._after(across.lane_checks(self, instr))

    def _after(self, checks: list[Step]) -> None:
        """They become part of the instruction's step, so that its result is followed once they have all run."""
        if checks:
            first, instr, dying = self._block.steps[-1]
            steps = [first, *checks]

            def step(m: Machine) -> None:
                for part in steps:
                    part(m)

            self._block.steps[-1] = step, instr, dying
            if isinstance(instr, nir.Alu):
                self.meanings[step] = Lanewise([*self.reads.values()])

    def new_follower(self) -> Follower:
        return _CheckingFollower(self)

    # Values that are undefined from the start

    def _define_undefined(self, instr: nir.Instr, stand_in: nir.Instr | None) -> None:
        self.define_constant(instr, zeros(instr.bit_size, instr.num_components))
        if stand_in is not None and all(_is_fresh_start(use.user) for use in instr.uses):
            return
        is_named = isinstance(stand_in, nir.Deref) and stand_in.variable and stand_in.variable.name
        spot = spell(stand_in, {}) if stand_in and is_named else None
        what = f"it was read from {spot.text}" if spot else "it comes from an OpUndef"
        self.emit(partial(_spoil_all, partial(Fault, what, kind="uninitialised", spot=spot)))

    def _restart(self, path: Path) -> None:
        """An inlined function's locals are new on each trip of a loop around the call."""
        storage = path.root
        if self.loop is not None and isinstance(storage, Storage) and storage not in self._restarted:
            self._restarted.add(storage)
            self.emit(lambda m: m.forget(storage))

    def _marked(self, instr: nir.Intrinsic) -> Step:
        kind, condition = instr.indices["text"], self.slot(instr.named["condition"])

        def explain(lane: int) -> Fault:
            return Fault(_REASONS.get(kind, kind), lane, kind=kind)

        def step(m: Machine) -> None:
            if (undefined := m.values[condition]).any():
                if kind != "smoothstep":
                    m.spoil(kind, undefined, explain)
                elif (lanes := m.mask.where(any_row(undefined))) and (lanes := m.without_helpers(lanes)):
                    m.warn(explain(lanes.first))

        return step

    def _conversion(self, instr: nir.Intrinsic) -> list[Step]:
        indices, (source,) = instr.indices, self.slots(instr)
        if indices["saturate"] or not indices["src_type"].startswith("float") or "int" not in indices["dest_type"]:
            return []

        def explain(lane: int) -> Fault:
            return Fault("it comes from a float that does not fit the integer", lane, kind="conversion")

        bits, is_signed = instr.bit_size, indices["dest_type"].startswith("int")
        return [lambda m: m.spoil("conversion", does_not_fit(m.values[source], bits, is_signed), explain)]

    # Memory

    def monitor(self, path: Path, flags: frozenset[str], writes: bool) -> Monitor:
        instr, is_atomic = self.instr, "atomic" in flags or "atomic" in self.instr.op
        site = None
        if (path.mode in SPACES or path.mode == "generic") and not self._is_interlocked:
            self._can_race |= writes and (path.mode != "shader_out" or self.stage in _STAGES_WITH_BARRIERS)
            polls = self.polls(flags)
            if is_atomic:
                kind = Kind.ATOMIC_WRITE if writes else Kind.ATOMIC_READ
                site = Site(instr, kind, True, self._atomic_scope, polls, is_used=bool(instr.uses))
            else:
                site = Site(
                    instr, Kind.WRITE if writes else Kind.READ, self._is_coherent(path.mode, flags), polls=polls
                )
            if polls:
                self._model = self._model._replace(signals_by_stores=True)
        if is_atomic:
            self._atomic_scope = Scope.DEVICE
        alignment = path.deref.align_mul if path.deref and path.mode == "global" else 0
        return CheckingMonitor(site, "non-uniform" in flags, alignment)

    def _is_coherent(self, mode: str, flags: frozenset[str]) -> bool:
        """Under the Vulkan memory model the flag stands for NonPrivate, which is kept for checking, and of buffers."""
        is_unknown = self._model.needs_availability and (mode == "image" or not self.settings.is_for_checking)
        return self.stage == "kernel" or is_unknown or not flags.isdisjoint(("coherent", "volatile"))

    def image_check(self, variable: nir.Variable | None) -> interfaces.ImageCheck:
        return interfaces.image_check(self.instr, variable, is_kernel=self.stage == "kernel")

    def _barrier(self, instr: nir.Intrinsic) -> None:
        fence = Fence.of(instr)
        if fence.team is None and not fence.semantics:  # Such a barrier only gives the scope of the next atomic.
            self._atomic_scope = fence.scope or Scope.SUBGROUP
            self._model = self._model._replace(has_narrow_atomics=True)
            return
        if len(fence.semantics & {"ACQ", "REL"}) == 1:
            self._model = self._model._replace(needs_acquire=True)
        needs_all = fence.team == Scope.WORKGROUP and self.stage in _STAGES_WITH_BARRIERS

        def meet(m: Machine) -> None:
            is_everyone = m.mask.count == m.live.count
            if needs_all and not is_everyone:
                _require_whole_groups(m)
            if m.races:
                m.races.fence(fence, m.mask, is_everyone)

        if fence.team == Scope.WORKGROUP:
            self.wait_for_workgroup(meet)
        else:
            self.emit(meet)


class _CheckingFollower(Follower):
    def spread_of(self, instr: nir.Instr) -> Spread | None:
        across_lanes = across.spread_of(self.slots, instr) if isinstance(instr, nir.Intrinsic) else None
        return across_lanes or super().spread_of(instr)


def _spoil_all(explain: Callable[[int], Fault], m: Machine) -> None:
    m.spoil("uninitialised", np.ones((1, 1), bool), explain)


def _is_fresh_start(user: object) -> bool:
    return isinstance(user, nir.Intrinsic) and user.op == "store_deref" and is_fresh_start(user)


def _require_whole_groups(m: Machine) -> None:
    here: Array = m.mask.bits.reshape(-1, m.group)
    missing = m.live.bits.reshape(-1, m.group) & ~here & here.any(axis=1, keepdims=True)
    if missing.any():
        absent = int(missing.argmax())
        group = absent // m.group
        count = np.count_nonzero(here[group])
        total = count + np.count_nonzero(missing[group])
        what = f"a barrier in non-uniform control flow is reached by {count} of {total} invocations"
        detail = f"{m.describe(absent)} does not reach it"
        m.fail(Fault(what, group * m.group + int(here[group].argmax()), detail, kind="barrier"))
