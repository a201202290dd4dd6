"""How often each line, branch and block ran, and what each line cost."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.signature import Compiled
from drivers.sim.compiler import Compiler
from drivers.sim.debug.listing import NIR_TEXT, Line, Run, line_of_if
from drivers.sim.debug.probes import Observer, PerBatch, Probes, active, fixed
from drivers.sim.debug.spirv import PIPED_SOURCE
from drivers.sim.machine import Machine, Step
from vtn.errors import printable


@dataclass
class LineCount:
    """A subgroup runs in lockstep, so an instruction costs as much for the lanes that wait as for those that run it."""

    text: str
    executions: int = 0  # by all invocations together
    cost: int = 0  # NIR instructions, each times the invocations of the subgroups that ran it
    idle: int = 0  # the part of the cost in which an invocation only waited

    @property
    def divergence(self) -> float:
        """The idle share of the cost, from 0 to 1."""
        return self.idle / self.cost if self.cost else 0.0


@dataclass
class BranchCount:
    true: int = 0
    false: int = 0


class Coverage(Observer):
    """Counts over all the runs that it has observed. Printing it shows the hottest lines.

    `lines` goes by (file, number). `branches` has a list for each line that decides something. A shader without a file
    is called such as "<source 1>", or "<NIR 1>" if it has no source lines.
    """

    needs_names = False

    def __init__(self) -> None:
        self.lines: dict[Line, LineCount] = {}
        self.branches: dict[Line, list[BranchCount]] = {}
        self._blocks: dict[nir.Shader, list[int]] = {}

    def blocks(self, compiled: Compiled, stage: str | None = None) -> dict[nir.Block, int]:
        """How many invocations entered each block of a kernel, or of a pipeline's stage, before any pass ran on it."""
        shaders = [source.shader for source in compiled.signature.sources if stage in (None, source.shader.stage)]
        if len(shaders) != 1:
            raise UsageError(f"name one stage of {', '.join(compiled.signature.interfaces)}")
        blocks = _blocks_of(shaders[0])
        return dict(zip(blocks, self._blocks.get(shaders[0], [0] * len(blocks)), strict=True))

    def hottest(self, count: int = 10) -> list[tuple[Line, LineCount]]:
        """The lines that cost most."""
        return sorted((pair for pair in self.lines.items() if pair[1].cost), key=lambda pair: -pair[1].cost)[:count]

    def __repr__(self) -> str:
        ways = [count for own in self.branches.values() for branch in own for count in (branch.true, branch.false)]
        ran, total = sum(own.executions > 0 for own in self.lines.values()), sum(c.cost for c in self.lines.values())
        rows = [f"{ran} of {len(self.lines)} lines and {np.count_nonzero(ways)} of {len(ways)} branches ran"]
        rows += [" cost  divergence  executions  line"] if total else []
        for line, own in self.hottest():
            place = printable(f"{line}  {own.text.expandtabs(1)}").rstrip()
            rows.append(f"{own.cost / total:5.0%}  {own.divergence:10.0%}  {own.executions:10,}  {place}")
        return "\n".join(rows)

    def merge(self, other: "Coverage", move: Callable[[Line], Line] = lambda line: line) -> None:
        """Add the lines and branches of another, each at the place that `move` gives for it. Blocks are not added."""
        for line, count in other.lines.items():
            own = self.lines.setdefault(move(line), LineCount(count.text))
            own.executions += count.executions
            own.cost += count.cost
            own.idle += count.idle
        for line, branches in other.branches.items():
            for index, branch in enumerate(branches):
                self._branch(move(line), index).true += branch.true
                self._branch(move(line), index).false += branch.false

    def lcov(self) -> str:
        """A tracefile for genhtml and other viewers. It leaves out the shaders that have no file."""
        files: dict[str, list[Line]] = defaultdict(list)
        for line in sorted(self.lines.keys() | self.branches.keys()):
            if not line.file.startswith("<"):
                files[line.file].append(line)
        return "".join(f"{row}\n" for file, lines in files.items() for row in self._record(file, lines))

    def save_lcov(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.lcov(), encoding="utf-8")

    def _record(self, file: str, lines: list[Line]) -> Iterator[str]:
        yield from ("TN:", f"SF:{printable(os.path.abspath(file))}")
        ways, executions = [], []
        for line in lines:
            branches = self.branches.get(line, [])
            for index, branch in enumerate(branches):
                for way, count in enumerate([branch.true, branch.false]):
                    ways.append(count)
                    yield f"BRDA:{line.number},{index},{way},{count if branch.true + branch.false else '-'}"
            executions.append(
                self.lines[line].executions if line in self.lines else branches[0].true + branches[0].false
            )
        yield from (f"BRF:{len(ways)}", f"BRH:{np.count_nonzero(ways)}")
        yield from (f"DA:{line.number},{count}" for line, count in zip(lines, executions, strict=True))
        yield from (f"LF:{len(lines)}", f"LH:{np.count_nonzero(executions)}", "end_of_record")

    def _branch(self, line: Line, index: int) -> BranchCount:
        branches = self.branches.setdefault(line, [])
        branches += [BranchCount() for _ in range(len(branches), index + 1)]
        return branches[index]

    def attach(self, probes: Probes) -> None:
        blocks = _blocks_of(probes.shader)
        counts = self._blocks.setdefault(probes.source.shader, [0] * len(blocks))
        for index, block in enumerate(blocks):
            probes.at_start(block, fixed(partial(_count_block, counts, index)))
        number = list(self._blocks).index(probes.source.shader) + 1
        names = {NIR_TEXT: f"<NIR {number}>", PIPED_SOURCE: f"<source {number}>", "": f"<source {number}>"}

        def named(line: Line) -> Line:
            return Line(names.get(line.file) or os.path.normpath(line.file), line.number)

        subgroups = PerBatch(_subgroups)
        for function, runs in probes.listing.runs.items():
            lines = {r.line: self.lines.setdefault(named(r.line), LineCount(probes.listing.text(r.line))) for r in runs}
            probes.tracker(function).entering.append(partial(_count_line, lines, subgroups))
        seen: dict[Line, int] = defaultdict(int)
        for block, if_ in (pair for function in probes.shader.functions for pair in _ifs(function)):
            line = line_of_if(if_) or probes.listing.lines.get(if_.condition)
            if line and not isinstance(if_.condition, nir.Const):
                probes.at_end(block, partial(_branch_step, self._branch(named(line), seen[line]), if_.condition))
                seen[line] += 1


def _blocks_of(shader: nir.Shader) -> list[nir.Block]:
    return [block for function in shader.functions for block in function.blocks]


def _ifs(function: nir.Function) -> list[tuple[nir.Block, nir.If]]:
    """Each if in program order, with the block before it."""
    found, bodies = [], [function.body]
    for body in bodies:  # doubles as the queue
        for block, node in zip(body[::2], body[1::2], strict=False):
            if isinstance(node, nir.If) and isinstance(block, nir.Block):
                found.append((block, node))
                bodies += [node.then_body, node.else_body]
            elif isinstance(node, nir.Loop):
                bodies.append(node.body)
    return sorted(found, key=lambda pair: pair[0].index)


def _subgroups(m: Machine) -> tuple[Array, Array]:
    """The first lane of each subgroup, and how many invocations it has."""
    starts = np.flatnonzero(m.system_value("subgroup_invocation")[0] == 0)
    return starts, np.add.reduceat(m.live.bits, starts, dtype=np.int64)


def _count_block(counts: list[int], index: int, m: Machine) -> None:
    counts[index] += int(np.count_nonzero(active(m)))


def _count_line(
    lines: dict[Line, LineCount], subgroups: PerBatch[tuple[Array, Array]], m: Machine, run: Run, fresh: Array
) -> None:
    (starts, sizes), count = subgroups(m), lines[run.line]
    held = int(sizes[np.logical_or.reduceat(m.mask.bits, starts)].sum())
    count.executions += int(np.count_nonzero(fresh))
    count.cost += len(run.instrs) * held
    count.idle += len(run.instrs) * (held - m.mask.count)


def _branch_step(count: BranchCount, condition: nir.Instr, c: Compiler) -> Step:
    slot = c.slot(condition)

    def step(m: Machine) -> None:
        lanes = active(m)
        taken = int(np.count_nonzero(lanes & m.values[slot][0]))
        count.true += taken
        count.false += int(np.count_nonzero(lanes)) - taken

    return step
