"""What a comparison found, with everything called by its name in the source."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, Datum, Leaf
from drivers.comparing.judging import Judge, Verdict, aligned, patience
from drivers.comparing.running.outcome import InMemory, Outcome
from drivers.comparing.running.subject import Subject
from drivers.errors import Finding, Unsupported
from drivers.formats import Array
from drivers.sim.checking.findings import place_of
from vtn.errors import printable

_MOST_ROWS = 8  # shown of one member
_MOST_WRITERS = 3
_GRID_STAGES = ("compute", "kernel", "task", "mesh")


class Blocks(NamedTuple):
    """Of one shader, once its calls are inlined."""

    reached: int
    total: int


_NO_BLOCKS = Blocks(0, 0)


class Side(NamedTuple):
    """One shader's result. `value` is None where it is undefined, and `lines` says where it was written."""

    value: Any
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Difference:
    """`name` is the result that differs. If B does something undefined, there is a `fault` instead."""

    name: str | None
    a: Side
    b: Side
    fault: Finding | None = None
    inputs: dict[str, Array] = field(default_factory=dict)  # every member that is not all zero
    groups: tuple[int, int, int] | None = None
    input_lines: tuple[str, ...] = field(default=(), repr=False)
    make_script: Callable[[], str] | None = field(default=None, repr=False)

    def script(self) -> str:
        """AmberScript that runs both shaders on the input, and expects A's result of each. Raises `Unsupported`."""
        if self.make_script is None:
            raise Unsupported("the shaders differ in an execution mode, which takes no input to show")
        return self.make_script()

    def __str__(self) -> str:
        if self.fault:
            verb = "does not end" if self.fault.kind == "step-limit" else "is undefined"
            lines = [f"B {verb}, where A is defined: {without_advice(self.fault)}"]
        else:
            lines = [f"{self.name} differs:"]
            for letter, (value, writers) in zip("AB", (self.a, self.b), strict=True):
                written = f", written {' and '.join(writers)}" if writers else ""
                lines.append(f"  {letter}: {'undefined' if value is None else _text(value)}{written}")
        return "\n".join(map(printable, [*lines, *self.input_lines]))


@dataclass(frozen=True)
class Comparison:
    """The result of `drivers.compare`. Printing it gives what nir-diff prints."""

    tried: int = 0
    counted: int = 0  # the inputs on which A is defined
    within_rounding: int = 0  # those of them on which only rounding, or order, tells the results apart
    blocks_a: Blocks = _NO_BLOCKS
    blocks_b: Blocks = _NO_BLOCKS
    difference: Difference | None = None
    reason: str | None = None  # why no input counted
    entry_point: str | None = None  # if the modules have several
    culprit: str | None = None  # the first pass that changes a result
    reduced: nir.Shader | None = None  # a small shader that the culprit changes

    @property
    def differs(self) -> bool:
        return self.difference is not None

    @property
    def status(self) -> int:
        """nir-diff's exit status: 0 if no difference was found, 1 if one was, and 3 if no input could be compared."""
        return 1 if self.difference else 0 if self.counted else 3

    def __str__(self) -> str:
        where = printable(f"entry point {self.entry_point}: ") if self.entry_point else ""
        if self.difference:
            blame = f"the pass {printable(self.culprit)} changes a result\n" if self.culprit else ""
            reduced = f"\nreduced to this shader:\n{self.reduced}".rstrip() if self.reduced else ""
            return f"{where}{blame}{self.difference}{reduced}"
        if not self.counted:
            return where + printable(f"no input could be compared: {self.reason}")
        found = (
            f"only differences within rounding, on {self.within_rounding} of"
            if self.within_rounding
            else "no difference found on"
        )
        dropped = f" (A is undefined on {self.tried - self.counted} more)" if self.tried > self.counted else ""
        a, b = (f"{blocks.reached} of {blocks.total}" for blocks in (self.blocks_a, self.blocks_b))
        inputs = f"{self.counted} input{'s' * (self.counted != 1)}"
        return f"{where}{found} {inputs}{dropped}, which reached {a} blocks in A and {b} in B"


def without_advice(fault: Finding) -> str:
    """The simulator advises raising its step limit, which a comparison sets by itself."""
    return fault.message.rpartition("; ")[0] if fault.kind == "step-limit" else fault.message


def describe(judge: Judge, verdict: Verdict, make_script: Callable[[], str]) -> Difference:
    case, name, sides = verdict.case, None, [Side(None), Side(None)]
    if first := verdict.a.result(verdict.key):
        name, sides = first.name(verdict.at), []
        for subject, outcome in ((judge.a, verdict.a), (judge.b, verdict.b)):
            values, defined = aligned(outcome.result(verdict.key), first)
            is_defined = np.broadcast_to(defined, values.shape)[verdict.at]
            sides.append(Side(values[verdict.at] if is_defined else None, _writers(judge, subject, verdict)))
    members = [(datum, leaf, leaf.view(data)) for datum, data in case.data.items() for leaf in datum.views[0]]
    inputs = {datum.names[0] + leaf.spell([]): view.copy() for datum, leaf, view in members if view.any()}
    groups = case.shape.groups if judge.plan.stage in _GRID_STAGES else None
    corner = judge.plan.varyings.cells.get(("FragCoord", 0)) if judge.plan.varyings else None
    rows = [
        f"  {row}"
        for datum, leaf, view in members
        for row in islice(_rows(case, datum, leaf, view), 1 if corner and datum is corner.datum else None)
    ]  # The first fragment's place gives those of the others.
    title = f"with {_sizes(case, groups)}, and {'these inputs (all others are 0):' if rows else 'every input 0'}"
    return Difference(name, sides[0], sides[1], verdict.b.fault, inputs, groups, (title, *rows), make_script)


def _sizes(case: Case, groups: tuple[int, int, int] | None) -> str:
    count = " x ".join(map(str, groups)).removesuffix(" x 1").removesuffix(" x 1") if groups else str(case.shape.lanes)
    sizes = [f"{count} {'workgroup' if groups else 'invocation'}{'s' * (count != '1')}"]
    for datum, data in case.data.items():
        unsized = (leaf for leaf in datum.leaves if leaf.shape[:1] == (0,) and not datum.own_axes)
        if leaf := next(unsized, None):
            path = "".join(f".{part}" for part in leaf.parts[: leaf.parts.index(None)])
            sizes.append(f"{datum.names[0]}{path} of length {len(leaf.view(data))}")
    return ", ".join(sizes)


def _rows(case: Case, datum: Datum, leaf: Leaf, view: Array) -> Iterator[str]:
    """A line for each scalar or vector that is not 0, or one line if all are the same."""
    axes = view.shape[:-1] if leaf.is_vector else view.shape
    rows = view.reshape(-1, view.shape[-1] if leaf.is_vector else 1)
    shown = np.flatnonzero(rows.any(axis=1))
    if len(shown) and (len(rows) > 1 or datum.own_axes) and (rows == rows[0]).all():
        yield f"{datum.label(leaf, ['*'] * len(axes), case.shape)} = {_text(rows[0])}"
        return
    for row in shown[:_MOST_ROWS]:
        yield f"{datum.label(leaf, [int(at) for at in np.unravel_index(row, axes)], case.shape)} = {_text(rows[row])}"
    if len(shown) > _MOST_ROWS:
        yield f"... and {len(shown) - _MOST_ROWS:,} more of {datum.names[0]}{leaf.spell([])}"


def _text(value: Any) -> str:
    numbers = [str(number).lower() for number in np.ravel(value)]
    return numbers[0] if len(numbers) == 1 else f"({', '.join(numbers)})"


def _writers(judge: Judge, subject: Subject, verdict: Verdict) -> tuple[str, ...]:
    """Where the last few writes to the differing result are, with the last one last."""
    outcome = subject.run(judge.plan, verdict.case, patience(verdict.a), records=True)
    places = [place_of(instr) for instr in _writes_to(outcome, verdict)]
    return tuple(list(dict.fromkeys(filter(None, reversed(places))))[:_MOST_WRITERS][::-1])


def _writes_to(outcome: Outcome, verdict: Verdict) -> Iterator[nir.Instr]:
    key, index, result = verdict.key, verdict.at, outcome.result(verdict.key)
    for instr, region, storage, lanes, offsets, size in outcome.writes if result else ():
        assert result is not None
        if isinstance(key, InMemory):
            address = result.values.ctypes.data + int(np.dot(index, result.values.strides))
            wanted = address - region.data.ctypes.data
        elif result.source and storage is result.source[0]:
            wanted = result.source[1] + int(np.dot(index[:-1], result.source[2]))
            offsets = offsets[:, lanes // (region.lanes_each or 1) == index[-1]]
        else:
            continue
        if ((offsets <= wanted) & (wanted < offsets + size)).any():
            yield instr
