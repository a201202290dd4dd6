"""A shader with probes in it, and what a probe can learn of the lanes that reach it."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

import nir
import vtn
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.sources import Source
from drivers.sim.compiler import Compiler
from drivers.sim.debug.listing import Line, Listing, Run, has_positions
from drivers.sim.debug.spirv import with_variables
from drivers.sim.lanes import widen
from drivers.sim.machine import Machine, Step

_T = TypeVar("_T")

Maker = Callable[[Compiler], Step | None]  # called when the probe is compiled
Invocation = int | Sequence[int]
Entering = Callable[[Machine, Run, Array], None]  # with the lanes that start a new execution of the run's line

GRID_STAGES = ("compute", "kernel", "task", "mesh")
_MAIN_STAGES = ("compute", "kernel", "fragment", "raygen")
_ID_PAIRS = dict.fromkeys(("tess_ctrl", "tess_eval", "geometry"), ("primitive_id", "invocation_id"))
_ID_PAIRS["vertex"] = ("vertex_id", "instance_index")
_ENDS_FUNCTION = ("return", "halt", "terminate", "demote")
_ENTER, _BEFORE, _AFTER = range(3)  # the order of the probes around one instruction


class Observer:
    """Something that looks at the runs within a `with` block."""

    needs_names = True
    stage: str | None = None

    def attach(self, probes: "Probes") -> None:
        """Put probes in a shader that is about to run for the first time."""
        raise NotImplementedError

    def drawing(self, size: tuple[int, int]) -> None:
        """A draw of this width and height starts."""

    def finish(self, error: BaseException | None) -> None:
        """The `with` block ends."""

    def observes(self, stage: str) -> bool:
        return stage == self.stage if self.stage else stage in _MAIN_STAGES


class PerBatch(Generic[_T]):
    """A value that is made anew for each batch of invocations."""

    def __init__(self, make: Callable[[Machine], _T]) -> None:
        self._make = make
        self._made: WeakKeyDictionary[Machine, _T] = WeakKeyDictionary()

    def __call__(self, m: Machine) -> _T:
        if m not in self._made:
            self._made[m] = self._make(m)
        return self._made[m]


def active(m: Machine) -> Array:
    """The lanes that are running, but for helpers, as booleans."""
    return m.mask.bits if m.helpers is None else m.mask.bits & ~m.helpers


def _invocation_ids(stage: str, m: Machine) -> Array:
    if stage == "fragment":
        ids = m.system_value("frag_coord")[:2].view(np.float32)
    elif stage in _ID_PAIRS:
        ids = np.concatenate([widen(m.system_value(name), m.lanes) for name in _ID_PAIRS[stage]])
    else:
        ids = m.system_value("global_invocation_id" if stage in GRID_STAGES else "ray_launch_id")
    return widen(ids, m.lanes).astype(np.int64)


class Probes:
    """A copy of a source's shader. Observers add probes to it, and `insert` then puts them in its NIR."""

    def __init__(self, source: Source, needs_names: bool) -> None:
        self.source = source
        self.shader = _with_names(source) if needs_names else source.shader.clone()
        self.stage = self.shader.stage
        self.listing = Listing(self.shader, source.module)
        self.ids = PerBatch(partial(_invocation_ids, self.stage))  # shaped (coordinates, lanes)
        self._instrs = {block: list(block.instrs()) for function in self.shader.functions for block in function.blocks}
        self.places = {instr: (block, i) for block, own in self._instrs.items() for i, instr in enumerate(own)}
        self._makers: dict[nir.Block, list[tuple[int, int, Maker]]] = defaultdict(list)
        self._trackers: dict[nir.Function, LineTracker] = {}

    def before(self, instr: nir.Instr, maker: Maker, phase: int = _BEFORE) -> None:
        block, index = self.places[instr]
        self._makers[block].append((index, phase, maker))

    def after(self, instr: nir.Instr, maker: Maker) -> None:
        self.before(instr, maker, _AFTER)

    def at_start(self, block: nir.Block, maker: Maker) -> None:
        self._makers[block].append((-1, _AFTER, maker))

    def at_end(self, block: nir.Block, maker: Maker) -> None:
        self._makers[block].append((len(self._instrs[block]), _BEFORE, maker))

    @property
    def first_block(self) -> nir.Block:
        """Every invocation starts here. A shader without an entry point was refused when it was compiled."""
        assert self.shader.entrypoint
        return self.shader.entrypoint.blocks[0]

    def tracker(self, function: nir.Function) -> "LineTracker":
        if function not in self._trackers:
            self._trackers[function] = LineTracker(self, function)
        return self._trackers[function]

    def chooser(self, invocation: Invocation | None) -> PerBatch[Array]:
        """Which lanes of a batch are that invocation, or all of them. Coordinates that are left out are 0."""
        given = np.atleast_1d([] if invocation is None else invocation)
        count, least = 2 if self.stage in ("fragment", *_ID_PAIRS) else 3, 2 if self.stage == "fragment" else 1
        if invocation is None:
            return PerBatch(lambda m: np.ones(m.lanes, bool))
        if given.dtype.kind not in "iu" or given.ndim != 1 or not least <= len(given) <= count:
            expected = "a pixel's (x, y)" if self.stage == "fragment" else f"up to {count} integers"
            raise UsageError(f"the invocation is {invocation!r}, but for a {self.stage} shader it is {expected}")
        wanted = np.pad(given, (0, count - len(given)))[:, None]
        return PerBatch(lambda m: np.all(self.ids(m) == wanted, axis=0))

    def insert(self) -> dict[int, Maker]:
        """Returns what makes the step of each `debug_break`, by its handle."""
        editor, found = nir.Editor(self.shader), {}
        for block, probes in self._makers.items():
            instrs, groups = self._instrs[block], defaultdict(list)
            first, last = len(block.phis), len(instrs) - (block.jump is not None)
            for index, phase, maker in sorted(probes, key=lambda probe: probe[:2]):
                groups[min(max(index + (phase == _AFTER), first), last)].append(maker)
            for index, makers in groups.items():
                cursor = editor.before(instrs[index]) if index < len(instrs) else editor.at_end(block)
                found[cursor.debug_break().handle] = partial(_combined, makers)
        return dict(found)


def _combined(makers: list[Maker], c: Compiler) -> Step:
    steps = [step for maker in makers if (step := maker(c))]

    def run_all(m: Machine) -> None:
        for each in steps:
            each(m)

    return run_all


def fixed(step: Step) -> Maker:
    """The maker of a step that needs nothing of the compiler."""
    return lambda _: step


def _with_names(source: Source) -> nir.Shader:
    """Nothing validates debug information, so a module whose own is unsound goes without it."""
    if source.module and source.translate and has_positions(source.shader):
        with suppress(vtn.Error), warnings.catch_warnings(action="ignore", category=vtn.SpirvWarning):
            return source.translate(with_variables(source.module))
    return source.shader.clone()


class LineTracker:
    """Tells when a lane starts and ends an execution of a line of one function.

    The code of a line may lie in several blocks. An execution lasts until the lane reaches another line, or until a
    loop takes it back over code that it has passed during that execution.
    """

    def __init__(self, probes: Probes, function: nir.Function) -> None:
        self.entering: list[Entering] = []
        self.leaving: list[tuple[Line, Callable[[Machine, Array], None]]] = []
        runs = probes.listing.runs[function]
        self._numbers = {line: number for number, line in enumerate(dict.fromkeys(run.line for run in runs))}
        # For each lane: its line's number or -1, and the first and the latest run of this execution.
        self._state = PerBatch(lambda m: np.full((3, m.lanes), -1, np.int32))
        for index, run in enumerate(runs):
            probes.before(run.instrs[0], fixed(partial(self._reach, index, run)), _ENTER)
        for instr in function.instrs():
            if instr.op in _ENDS_FUNCTION:
                probes.before(instr, fixed(self._end))
        probes.at_end(function.blocks[-1], fixed(self._end))

    def _reach(self, index: int, run: Run, m: Machine) -> None:
        (line, first, latest), number, lanes = self._state(m), self._numbers[run.line], active(m)
        fresh = lanes & ((line != number) | ((first <= index) & (index <= latest)))
        self._leave(m, fresh)
        line[lanes], first[fresh], latest[lanes] = -1 if run.is_paused else number, index, index
        for listener in self.entering:
            listener(m, run, np.zeros_like(fresh) if run.resumes else fresh)

    def _end(self, m: Machine) -> None:
        self._leave(m, active(m))
        self._state(m)[0, m.mask.bits] = -1

    def _leave(self, m: Machine, lanes: Array) -> None:
        for line, listener in self.leaving:
            if (left := lanes & (self._state(m)[0] == self._numbers[line])).any():
                listener(m, left)
