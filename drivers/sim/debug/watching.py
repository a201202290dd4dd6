"""Stopping at a line: to gather a variable from every invocation, or to call a function."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import PurePath
from typing import Any

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.signature import unknown_name
from drivers.resources import MAX_RESOURCE_BYTES, Image
from drivers.sim.compiler import Compiler
from drivers.sim.debug.listing import Line, Run
from drivers.sim.debug.probes import GRID_STAGES, Invocation, Observer, Probes, active, fixed
from drivers.sim.debug.variables import Reader, Scope, base_of, typed
from drivers.sim.lanes import widen
from drivers.sim.machine import Machine, Step
from vtn.errors import printable

Where = int | str  # a line's number, or "file:number"
_FRAMES_AT_ONCE = 256  # bounds the memory for copies of large variables


class _AtLine(Observer):
    def __init__(self, where: Where, stage: str | None) -> None:
        match = re.fullmatch(r"(?:(.+):)?([0-9]+)", str(where))
        if not match:
            raise UsageError(f"the line is {where!r}, expected a number or a place such as 'blur.comp:12'")
        self.where = where
        self.stage = stage
        self._file = PurePath(match[1] or "").parts
        self._number = int(match[2])
        self._found = False
        self._nearby: set[Line] = set()

    def attach(self, probes: Probes) -> None:
        if not self.observes(probes.stage) and (self.stage or not self._file):
            return
        homes = dict.fromkeys((run.line, function) for function, runs in probes.listing.runs.items() for run in runs)
        self._nearby.update(line for line, _ in homes)
        matches = [(line, function) for line, function in homes if self._is_at(line)]
        if len({line for line, _ in matches}) > 1:
            places = " or ".join(sorted({repr(str(line)) for line, _ in matches}))
            raise UsageError(f"several files have code at line {self._number}, so give {places}")
        for line, function in matches:
            self._found = True
            self.stop_at(probes, function, line)

    def _is_at(self, line: Line) -> bool:
        parts = PurePath(line.file).parts
        common = min(len(parts), len(self._file))
        return line.number == self._number and (not common or parts[-common:] == self._file[-common:])

    def stop_at(self, probes: Probes, function: nir.Function, line: Line) -> None:
        raise NotImplementedError

    def finish(self, error: BaseException | None) -> None:
        if error is None and not self._found:
            nearest = sorted(sorted(self._nearby, key=lambda line: (abs(line.number - self._number), line))[:2])
            hint = f"the nearest is at {' and '.join(map(str, nearest))}" if nearest else "no such shader ran"
            raise UsageError(printable(f"there is no code at line {self.where}; {hint}"))


class Watch(_AtLine):
    """A variable as each invocation left it when it last ran a line.

    `values` is indexed as an image is: [x], [y, x] or [z, y, x] for a dispatch, [y, x] for pixels, and [vertex] or
    [instance, vertex]. The variable's own axes follow. It is 0 where `reached` is false.
    """

    def __init__(self, where: Where, name: str, stage: str | None) -> None:
        super().__init__(where, stage)
        self.name = name
        self._values: Array | None = None  # these two have three axes for the invocation
        self._reached = np.zeros((1, 1, 0), bool)
        self._pixels: tuple[int, int] | None = None
        self._has_rows = False

    @property
    def reached(self) -> Array:
        return np.asarray(self._reached[self._unused_axes])

    @property
    def values(self) -> Array:
        return np.zeros(self.reached.shape) if self._values is None else self._values[self._unused_axes]

    @property
    def _unused_axes(self) -> tuple[int, ...]:
        depth, height, _ = self._reached.shape
        return () if depth > 1 else (0,) if height > 1 or self._has_rows else (0, 0)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype, copy=copy)

    def image(self) -> Image:
        """A scalar in grey, or a vector as a colour. It is transparent where no invocation reached the line."""
        reached, values = self._reached[0], self.values
        if len(self._reached) > 1 or values.dtype.names or values.size > 4 * reached.size or not reached.size:
            raise UsageError(f"{self.name} is no scalar or vector, or the invocations do not make up a picture")
        channels = values.reshape(*reached.shape, -1)
        pixels = np.zeros((*reached.shape, 4), np.float32)
        pixels[..., 3] = reached
        pixels[..., : 3 if channels.shape[2] == 1 else channels.shape[2]] = channels
        return Image.of(pixels)

    def drawing(self, size: tuple[int, int]) -> None:
        self._pixels = size

    def stop_at(self, probes: Probes, function: nir.Function, line: Line) -> None:
        probes.at_start(probes.first_block, fixed(partial(self._start, probes)))
        numbers = probes.shader.numbers()
        instrs = (instr for run in probes.listing.runs[function] if run.line == line for instr in run.instrs)
        if value := next((instr for instr in instrs if f"%{numbers[instr.handle]}" == self.name), None):
            probes.after(value, partial(self._value_step, probes, value))
            return
        scope = Scope(probes, function, line)
        if self.name not in scope.roots:
            raise unknown_name(self.name, f"variable at {line}", scope.roots)
        probes.tracker(function).leaving.append(
            (line, lambda m, lanes: self._gather(probes, scope.readers[self.name], m, lanes))
        )

    def _value_step(self, probes: Probes, value: nir.Instr, c: Compiler) -> Step:
        slot, base = c.slot(value), base_of(value)

        def read(m: Machine, lanes: Array) -> Array:
            numbers = typed(widen(m.values[slot], m.lanes)[:, lanes], base)
            return numbers[0] if len(numbers) == 1 else numbers.T

        return lambda m: self._gather(probes, read, m, active(m))

    def _start(self, probes: Probes, m: Machine) -> None:
        """Make room for all of the run's invocations, even those that never reach the line."""
        if probes.stage == "fragment" and self._pixels:
            self._has_rows, sizes = True, list(self._pixels)
        elif probes.stage in GRID_STAGES:
            sizes = (m.system_value("global_group_size") + m.system_value("base_global_invocation_id"))[:, 0].tolist()
        else:
            sizes = (probes.ids(m)[:, m.live.bits].max(axis=1) + 1).tolist()
        shape = tuple(map(max, self._reached.shape, [*sizes, 1][2::-1]))
        if shape != self._reached.shape:
            self._reached = self._grown(self._reached, shape)
            self._values = None if self._values is None else self._grown(self._values, shape)

    def _grown(self, old: Array, shape: tuple[int, ...]) -> Array:
        if math.prod(shape + old.shape[3:]) * old.itemsize > MAX_RESOURCE_BYTES:
            raise UsageError(f"{self.name} of every invocation takes more than {MAX_RESOURCE_BYTES:,} bytes")
        new = np.zeros(shape + old.shape[3:], old.dtype)
        new[tuple(map(slice, old.shape))] = old
        return new

    def _gather(self, probes: Probes, read: Reader, m: Machine, chosen: Array) -> None:
        lanes = np.flatnonzero(chosen)
        if not len(lanes):
            return
        if self._values is None:
            self._values = self._grown(read(m, lanes[:1])[None, None, :0], self._reached.shape)
        values, (x, y, *z) = read(m, lanes), probes.ids(m)[:, lanes]
        if (values.dtype, values.shape[1:]) != (self._values.dtype, self._values.shape[3:]):
            raise UsageError(f"{self.name} at line {self.where} has several types, so watch one shader at a time")
        index = (z[0] if z else 0, y, x)
        self._values[index], self._reached[index] = values, True


class Frame(Mapping[str, Any]):
    """A copy of one invocation's variables at a line, as `frame["sum"]` or `frame.sum`."""

    def __init__(self, invocation: tuple[int, ...], line: Line, variables: dict[str, Any]) -> None:
        self.invocation = invocation
        self.file, self.line = line
        self._variables = variables

    def __getitem__(self, name: str) -> Any:
        return self._variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def __getattr__(self, name: str) -> Any:
        variables = vars(self).get("_variables", {})
        if name not in variables:
            raise AttributeError(f"there is no variable {name!r} here, only {', '.join(variables)}")
        return variables[name]

    def __repr__(self) -> str:
        rows = [printable(f"{name} = {' '.join(str(value).split())}") for name, value in self._variables.items()]
        return "\n  ".join([printable(f"invocation {self.invocation} at {self.file}:{self.line}"), *rows])


class Callback(_AtLine):
    """Calls a function with a `Frame` for each invocation that runs a line."""

    def __init__(
        self,
        where: Where,
        function: Callable[[Frame], object],
        invocation: Invocation | None,
        stage: str | None,
        before: bool,
    ) -> None:
        super().__init__(where, stage)
        self.function = function
        self.invocation = invocation
        self.before = before

    def stop_at(self, probes: Probes, function: nir.Function, line: Line) -> None:
        scope, chosen = Scope(probes, function, line), probes.chooser(self.invocation)

        def call(m: Machine, reaching: Array) -> None:
            lanes = np.flatnonzero(reaching & chosen(m))
            for part in np.split(lanes, range(_FRAMES_AT_ONCE, len(lanes), _FRAMES_AT_ONCE)) if len(lanes) else ():
                columns = {name: read(m, part) for name, read in scope.readers.items()}
                for index, ids in enumerate(probes.ids(m)[:, part].T.tolist()):
                    self.function(Frame(tuple(ids), line, {name: own[index] for name, own in columns.items()}))

        def enter(m: Machine, run: Run, fresh: Array) -> None:
            if run.line == line:
                call(m, fresh)

        if self.before:
            probes.tracker(function).entering.append(enter)
        else:
            probes.tracker(function).leaving.append((line, call))
