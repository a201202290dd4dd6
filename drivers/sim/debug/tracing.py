"""The lines that one invocation runs, with the values that each reads and writes."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

import nir
from drivers.errors import ExecutionError, UsageError
from drivers.formats import Array
from drivers.sim.compiler import Compiler
from drivers.sim.debug.listing import Line, Run, line_of_if
from drivers.sim.debug.probes import Invocation, Observer, PerBatch, Probes, active, fixed
from drivers.sim.debug.variables import base_of, buffer_names, is_temporary, root_of, show, spelling, typed
from drivers.sim.lanes import at_lane
from drivers.sim.machine import Machine, Step
from vtn.errors import printable

_STEPS_IN_AN_ERROR = 8
_WIDEST_COLUMN = 72


@dataclass
class TraceStep:
    """One execution of a line. `reads` has the first value that it read of each variable, and `writes` the last."""

    file: str
    line: int
    text: str
    reads: dict[str, Any] = field(default_factory=dict)
    writes: dict[str, Any] = field(default_factory=dict)


class Trace(Observer):
    """Iterate over it for its steps, or print it.

    `runs` has the steps of each invocation that matched, with its name. There are several if the block holds several
    dispatches, or if several fragments cover the pixel.
    """

    def __init__(self, invocation: Invocation, stage: str | None) -> None:
        self.invocation = invocation
        self.stage = stage
        self.runs: list[tuple[str, list[TraceStep]]] = []

    def __iter__(self) -> Iterator[TraceStep]:
        return (step for _, steps in self.runs for step in steps)

    def values(self, name: str) -> list[Any]:
        """Each value that was written to a variable, in order."""
        return [step.writes[name] for step in self if name in step.writes]

    def __repr__(self) -> str:
        return "\n".join(_table(*run) for run in self.runs)

    def attach(self, probes: Probes) -> None:
        if self.observes(probes.stage):
            _Recorder(self, probes)

    def finish(self, error: BaseException | None) -> None:
        if isinstance(error, ExecutionError) and self.runs:
            name, steps = self.runs[-1]
            # After a fault that only the checks find, the invocation has run on.
            end = max((i + 1 for i, step in enumerate(steps) if step.line == error.finding.line), default=len(steps))
            error.add_note(_table(f"The last steps of {name}", steps[:end][-_STEPS_IN_AN_ERROR:]))
        elif error is None and not self.runs:
            raise UsageError(f"there is nothing to trace: invocation {self.invocation} did not run")


class _Recorder:
    """The probes of a trace in one shader."""

    def __init__(self, trace: Trace, probes: Probes) -> None:
        self.trace = trace
        self.listing = probes.listing
        self.chosen = probes.chooser(trace.invocation)
        self.steps: PerBatch[dict[int, list[TraceStep]]] = PerBatch(lambda _: {})  # by lane
        self.buffers = buffer_names(probes.shader)
        self.numbers = probes.shader.numbers()
        probes.at_start(probes.first_block, fixed(self.start))
        for function, runs in self.listing.runs.items():
            probes.tracker(function).entering.append(self.enter)
            for instr in function.instrs():
                if isinstance(instr, nir.Intrinsic) and _is_access(instr):
                    probes.after(instr, partial(self.access, instr))
            for run in runs:
                if name := self.result_name(run):
                    probes.after(run.instrs[-1], partial(self.value, run.instrs[-1], name))

    def result_name(self, run: Run) -> str | None:
        """What to call a line's last value. Where no variable takes it, it goes by its number in the NIR."""
        last = run.instrs[-1]
        if not last.bit_size:
            return None
        if self.listing.has_source:
            if ifs := [use.user for use in last.uses if isinstance(use.user, nir.If)]:
                return "condition" if any(map(line_of_if, ifs)) else None
            is_result = not any(instr.op == "store_deref" for instr in run.instrs) and not run.is_paused
            if not is_result or last.bit_size == 1 or (isinstance(last, nir.Intrinsic) and _is_access(last)):
                return None
        return f"%{self.numbers[last.handle]}"

    def lanes(self, m: Machine) -> list[int]:
        lanes: list[int] = np.flatnonzero(self.chosen(m) & active(m)).tolist()
        return lanes

    def start(self, m: Machine) -> None:
        for lane in self.lanes(m):
            self.trace.runs.append((m.describe(lane), self.steps(m).setdefault(lane, [])))

    def step_at(self, m: Machine, lane: int, line: Line | None, is_new: bool = False) -> TraceStep:
        """The step that a lane is at. It also takes a new one when it comes back to a line, as it does after a call."""
        steps = self.steps(m).setdefault(lane, [])
        if is_new or not steps or line not in (None, (steps[-1].file, steps[-1].line)):
            steps.append(TraceStep(*line, self.listing.text(line)) if line else TraceStep("", 0, ""))
        return steps[-1]

    def enter(self, m: Machine, run: Run, fresh: Array) -> None:
        for lane in self.lanes(m):
            self.step_at(m, lane, run.line, fresh[lane])

    def access(self, instr: nir.Intrinsic, c: Compiler) -> Step:
        deref, is_store = instr.named["deref"], instr.op == "store_deref"
        assert isinstance(deref, nir.Deref) and isinstance(deref.type, nir.Vector)
        value = instr.named["value"] if is_store else instr
        return self.recording(instr, c.slot(value), deref.type.base, spelling(c, deref, self.buffers), is_store)

    def value(self, instr: nir.Instr, name: str, c: Compiler) -> Step:
        return self.recording(instr, c.slot(instr), base_of(instr), lambda m, lane: name, True)

    def recording(
        self, instr: nir.Instr, slot: int, base: str, spell: Callable[[Machine, int], str], is_write: bool
    ) -> Step:
        line = self.listing.lines.get(instr)

        def step(m: Machine) -> None:
            for lane in self.lanes(m):
                numbers = typed(at_lane(m.values[slot], lane).copy(), base)
                name, value, at = (
                    spell(m, lane),
                    numbers[0] if len(numbers) == 1 else numbers,
                    self.step_at(m, lane, line),
                )
                if is_write:
                    at.writes[name] = value
                elif name not in at.writes:
                    at.reads.setdefault(name, value)

        return step


def _is_access(instr: nir.Intrinsic) -> bool:
    """Whether it reads or writes numbers in something that the shader's author can name."""
    if not instr.op.startswith(("load_deref", "store_deref", "deref_atomic")):
        return False
    deref = instr.named["deref"]
    return isinstance(deref, nir.Deref) and isinstance(deref.type, nir.Vector) and not is_temporary(root_of(deref))


def _table(title: str, steps: list[TraceStep]) -> str:
    places = [printable(f"{os.path.basename(step.file)}:{step.line:<4} {step.text.expandtabs(1)}") for step in steps]
    width = min(max(map(len, places), default=0), _WIDEST_COLUMN)
    rows = [f"{title}:"]
    for place, step in zip(places, steps, strict=True):
        reads, writes = (", ".join(f"{k} = {show(v)}" for k, v in own.items()) for own in (step.reads, step.writes))
        values = printable(f"{reads} -> {writes}".strip() if writes else reads)
        rows.append(f"  {place:{width}}  | {values}".rstrip())
    return "\n".join(rows)
