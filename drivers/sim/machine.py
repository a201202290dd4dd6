"""Runs a compiled shader on one batch of invocations.

Blocks are numbered in program order, callees first, and the lowest block that has lanes waiting always runs next.
So lanes that diverge meet again at the first block that they share, which is maximal reconvergence, and no stack is
needed. A loop's back edges lead to a block at its end, so that the lanes of one iteration stay together.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush
from typing import Any, NamedTuple, Self

import numpy as np

import nir
from caps import Profile
from drivers.errors import ExecutionError, Unsupported
from drivers.formats import Array
from drivers.resources import Bindings
from drivers.sim.batch import Batch, Copies
from drivers.sim.checking.findings import Place
from drivers.sim.checking.races.detector import Model, Races
from drivers.sim.checking.report import Policy, Report
from drivers.sim.lanes import Fault, Mask, Spot, ballot_words, uniform
from drivers.sim.memory.regions import AddressSpace, Offset, Region, Storage, picked
from drivers.sim.memory.shortcuts import Shortcuts
from drivers.sim.resources import Resources
from drivers.sim.stages.interface import Port

Step = Callable[["Machine"], None]
Entry = tuple[Step, nir.Instr, Sequence[int]]  # a step with its origin, and the slots that die there
Probes = Mapping[int, Callable[[Any], Step | None]]  # what makes the step of each debug_break, from the compiler

BATCH_LANES = 1 << 16
BATCH_BYTES = 128 << 20
MEMORY_LIMIT = 512 << 20  # for the variables and values of the invocations that run together
_HOT = 1 << 17  # It pays to fuse a block's steps once a run has taken so many lanes through it,
_OVERHEAD = 1 << 9  # where each pass counts for this many more, since steps take time even on few lanes.
_LANE_MASKS: dict[str, np.ufunc] = {
    "subgroup_eq_mask": np.equal,
    "subgroup_ge_mask": np.greater_equal,
    "subgroup_gt_mask": np.greater,
    "subgroup_le_mask": np.less_equal,
    "subgroup_lt_mask": np.less,
}


@dataclass(frozen=True)
class Settings:
    """What a `Simulator` was asked for."""

    subgroup_size: int
    profile: Profile
    robust: frozenset[str]  # of "buffers", "images" and "variables"
    check: bool
    step_limit: int
    printf: Callable[[str], None]
    policy: Policy
    seed: int | None
    is_for_checking: bool = False  # The shader was translated with `keep_undefined`, and no pass has rewritten it.
    probes: Probes = field(default_factory=dict)  # see drivers.sim.debug


class Block:
    """Steps that run under one mask. `leave` then sends the lanes on."""

    __slots__ = ("last", "leave", "number", "reached", "steps")

    def __init__(self) -> None:
        self.steps: list[Entry] = []
        self.leave: Step | None = None
        self.last: Place | None = None  # what to blame for `leave`
        self.number = 0
        self.reached = False


class Edge:
    """A way into a block, and the values that lanes bring along it."""

    __slots__ = ("copies", "far_copies", "target")

    def __init__(self, target: Block, copies: list[Copies], far_copies: Copies | None = None) -> None:
        self.target = target
        self.copies = copies
        self.far_copies = far_copies  # these must also keep what lanes brought on earlier runs of the target
        target.reached = True


@dataclass
class Program:
    """A compiled shader."""

    settings: Settings
    blocks: list[Block] = field(default_factory=list)
    entry: Block = field(default_factory=Block)
    values: list[Array] = field(default_factory=list)  # what each slot starts as
    storages: dict[int, Storage] = field(default_factory=dict)  # by the variable's handle
    addresses: AddressSpace = field(default_factory=AddressSpace)  # of variables
    ports: dict[Storage, Port] = field(default_factory=dict)  # of lowered inputs and outputs
    buffer_bindings: list[tuple[int, int]] = field(default_factory=list)
    value_bytes: int = 0  # of one invocation, if no value is uniform
    lane_multiple: int = 1  # steps look across aligned runs of this many lanes
    has_loops: bool = False
    may_wait: bool = False  # it polls memory in a loop
    takes_turns: bool = True  # Each step waits for `Machine.turn` where it must.
    needs_whole_workgroups: bool = False  # A step works on all of a workgroup at once.
    memory_model: Model | None = None  # if races are looked for
    follow: Callable[["Machine", Step], None] = lambda m, step: None  # sets the shadow of a step's result
    fuse: Callable[["Machine", Block], tuple[Block | None, int]] = lambda m, block: (block, 0)  # see fusing/
    narrow: Callable[["Machine", Block], bool] = lambda m, block: False

    def bind(self, bindings: Bindings, *spaces: AddressSpace) -> Resources:
        """The resources of one run. `spaces` hold the memory outside the shader that its pointers can reach."""
        return Resources(self.buffer_bindings, bindings, [self.addresses, *spaces])

    def variable_bytes(self, lanes: int, group: int) -> int:
        """What the variables of `lanes` invocations take, in groups of `group` that share some of them."""
        copies = {"invocation": lanes, "group": lanes // group, "dispatch": 0}
        return sum(storage.size * copies[storage.owner] for storage in set(self.storages.values()))

    def bytes_for(self, lanes: int, group: int) -> int:
        """The most memory that `lanes` invocations take for their variables and values."""
        return self.value_bytes * lanes + self.variable_bytes(lanes, group)

    def groups_at_once(self, group: int, lanes: int = BATCH_LANES) -> int:
        """How many groups of lanes a batch may have."""
        size = self.bytes_for(group, group)
        if size > MEMORY_LIMIT:
            needs = f"{group} invocations that run together need up to {size:,} bytes"
            raise ExecutionError(f"{needs}, and the simulator's limit is {MEMORY_LIMIT:,}")
        return max(min(lanes // group, BATCH_BYTES // max(size, 1)), 1)


class Run(NamedTuple):
    """What the batches of one stage share during a dispatch or a draw."""

    report: Report
    races: Races | None
    random: np.random.Generator | None
    heat: dict[Block, int]

    @staticmethod
    def of(program: Program, report: Report, stage: str, group: int) -> "Run":
        model, settings = program.memory_model, program.settings
        races = model and Races(stage, model, group, settings.subgroup_size, report.hindsight)
        random = None if settings.seed is None else np.random.default_rng(settings.seed)
        return Run(report, races, random, {})


class _AtBarrier(Exception):
    """A team must wait for the others."""


class Machine(Batch):
    """A batch's values and memory, and its place in the program. Runs of `group` lanes are a workgroup or a patch."""

    has_workgroups = True
    barrier: Step | None = None  # of a team: the check of the barrier at which it waits for the other teams
    turns: Array | None = None  # the rank of each lane in the present atomic, if they do not go in order

    def __init__(self, program: Program, resources: Resources, run: Run, live: Array, group: int) -> None:
        super().__init__(run.report, live)
        self.program = program
        self.settings = program.settings
        self.resources = resources
        _, self.races, self.random, self._heat = run
        self._warmth = self.lanes + _OVERHEAD
        self.group = group
        self.values = program.values.copy()
        self.regions: dict[Storage, Region] = {}
        self.shortcuts = Shortcuts()
        self._group_regions: dict[Storage, Region] = {}  # which teams share
        self._is_team = False
        self._end = len(program.blocks)  # It runs the blocks below this number.
        self._steps = self._spent = 0
        self.returns: dict[Block, Edge] = {}  # where each running function's last block leads
        self._system_values: dict[str, Array] = {}
        self._waiting: dict[int, Mask] = {}
        self._queue: list[int] = []

    def make_system_value(self, name: str) -> Array:
        """The value of SYSTEM_VALUE_`name`, given in lower case, at any width."""
        size = self.settings.subgroup_size
        if name == "subgroup_size":
            return uniform(size)
        if name == "subgroup_invocation":
            restart = self.subgroups_restart
            return np.tile(np.arange(restart, dtype=np.uint32) & (size - 1), (1, self.lanes // restart))
        if name in _LANE_MASKS:
            lanes = np.arange(size)
            table = ballot_words(_LANE_MASKS[name](lanes, lanes[:, None]))
            return np.asarray(table.take(self.system_value("subgroup_invocation")[0], axis=1))
        if name in ("device_index", "view_index"):
            return uniform(self.resources.bindings.view if name == "view_index" else 0)
        raise Unsupported(f"the system value {name.upper()} is not simulated in this stage")

    @property
    def subgroups_restart(self) -> int:
        """A new subgroup starts after this many lanes, even if the last is not full."""
        return self.lanes

    def fill(self, storage: Storage, region: Region) -> None:
        """Give a variable what it holds when the shader starts."""
        if storage.variable is not None and storage.mode == "system":
            region.assign(storage.type, self.system_value(system_value_name(storage.variable)))

    def check_output(self, region: Region, last_byte: Offset, mask: Mask, spot_of: Callable[[int], Spot]) -> None:
        """Some lanes write to an output, which only a mesh shader has rules for."""

    def system_value(self, name: str) -> Array:
        if name == "helper_invocation":
            return np.zeros((1, 1), bool) if self.helpers is None else self.helpers[None]
        if name not in self._system_values:
            self._system_values[name] = self.make_system_value(name)
        return self._system_values[name]

    def system_components(self, name: str, rows: slice) -> Array:
        return self.system_value(name)[rows]

    def region(self, storage: Storage) -> Region:
        region = self.regions.get(storage)
        if region is None:
            if storage.owner == "dispatch":
                region = self.regions[storage] = self.resources.region(storage)
            elif storage in self._group_regions:
                region = self.regions[storage] = self._group_regions[storage]
            else:
                lanes_each = self.group if storage.owner == "group" else 1
                region = self.regions[storage] = storage.allocate(self.lanes // lanes_each, lanes_each)
                if storage.owner == "group":
                    self._group_regions[storage] = region
                self.fill(storage, region)
        return region

    def forget(self, storage: Storage) -> None:
        """A local starts anew."""
        self.regions.pop(storage, None)

    # Running

    def send(self, edge: Edge, mask: Mask) -> None:
        """Let lanes wait at the end of an edge."""
        values, number = self.values, edge.target.number
        if edge.far_copies:
            for to, source in edge.far_copies:
                values[to] = mask.merge(values[source], values[to])
        waiting = self._waiting.get(number)
        if self.shadows:
            self.copy_shadows(edge.far_copies or [], mask)
            for copies in edge.copies:
                self.copy_shadows(copies, waiting and mask)
        if waiting is None:
            heappush(self._queue, number)
            self._waiting[number] = mask
            for copies in edge.copies:
                for to, source in copies:
                    values[to] = values[source]
        else:
            self._waiting[number] = waiting.joined(mask)
            for copies in edge.copies:
                for to, source in copies:
                    values[to] = mask.merge(values[source], values[to])

    def arrive(self, block: Block, mask: Mask, arrivals: list[tuple[int, Array]]) -> None:
        """`send`, with defined values for some slots in the place of an edge's copies."""
        for slot, value in arrivals:
            self.values[slot] = mask.merge(value, self.values[slot]) if block.number in self._waiting else value
        self.send(Edge(block, []), mask)

    def start(self, mask: Mask) -> None:
        if self.lanes > BATCH_LANES // 8:
            _keep_freed_memory()
        self.send(Edge(self.program.entry, []), mask)

    def team(self, mask: Mask) -> Self:
        """A machine that runs some of the lanes, and shares their workgroups' memory with the other teams."""
        team = copy(self)
        team.values, team.shadows, team.regions, team.returns = self.values.copy(), {}, {}, {}
        team._waiting, team._queue, team._is_team = {}, [], True
        team.start(mask)
        return team

    @property
    def horizon(self) -> int:
        """The number of the first block that the active lanes cannot run at once."""
        return min(self._queue[0], self._end) if self._queue else self._end

    def run_packed(self, values: list[Array], block: Block, end: int) -> None:
        """Run blocks that only read and compute, on values that have a column for each active lane alone.

        Raises `NotPlain` at the first finding, and has then changed nothing but `values`.
        """
        packed, mask, lanes = copy(self), self.mask, self.mask.lanes
        packed._is_packed, packed.helpers = True, None if self.helpers is None else mask.pick(self.helpers)
        packed.values, packed.lanes, packed.shadows, packed._end = values, len(lanes), {}, end
        packed._waiting, packed._queue = {block.number: Mask(np.ones(len(lanes), bool), len(lanes))}, [block.number]
        packed.namer = lambda lane: self.namer(lanes[lane])
        packed.system_components = lambda *which: mask.pick(self.system_components(*which))  # type: ignore[method-assign]
        packed.region = cache(lambda storage: picked(self.region(storage), mask))  # type: ignore[method-assign]
        packed.advance()
        self._steps = packed._steps

    def wait_for_teams(self, barrier: Step) -> None:
        if self._is_team:
            self.barrier = barrier
            raise _AtBarrier
        barrier(self)

    def spend(self, steps: int) -> None:
        """The running step takes as long as that many, so a loop of them must reach the limit sooner."""
        self._spent += steps
        if self._spent > self.settings.step_limit:
            raise self._past_step_limit()

    def _past_step_limit(self) -> Fault:
        what, hint = f"the limit of {self.settings.step_limit:,} steps is passed", "a loop may never end; if it does,"
        return Fault(what, self.mask.first, f"{hint} raise step_limit", kind="step-limit")

    def perform(self, steps: list[Entry]) -> None:
        values, blank, shadows = self.values, self.program.values, self.shadows
        for step, self.instr, dying in steps:
            step(self)
            if shadows:
                self.program.follow(self, step)
                for slot in dying:
                    shadows.pop(slot, None)
            for slot in dying:
                values[slot] = blank[slot]

    def advance(self, steps: int | None = None) -> bool:
        """Run to the end, or for about that many steps. Tells whether there is more to run before any barrier."""
        blocks, queue, waiting, limit = self.program.blocks, self._queue, self._waiting, self.settings.step_limit
        fuse, heat, warmth = self.program.fuse, self._heat, 0 if self._is_team else self._warmth
        stop, end, turn = limit if steps is None else min(self._steps + steps, limit), self._end, self.turn
        try:
            with np.errstate(all="ignore"):
                while queue and queue[0] < end:
                    if self._steps > stop:
                        return True
                    if turn:
                        turn.look_around()
                    number = heappop(queue)
                    block, self.mask, is_left = blocks[number], waiting.pop(number), False
                    heat[block] = heated = heat.get(block, 0) + warmth
                    if heated < _HOT:
                        if block.steps:
                            self.perform(block.steps)
                    elif steps is None and self.program.narrow(self, block):
                        continue
                    else:
                        reached, cost = fuse(self, block)
                        self._steps += cost
                        block, is_left = reached or block, reached is None
                    self.instr = block.last
                    self._steps += 0 if is_left else len(block.steps) + 1
                    if self._steps > limit:
                        raise self._past_step_limit()
                    if block.leave and not is_left:
                        block.leave(self)
        except Fault as fault:
            raise ExecutionError(self.event(fault).finding()) from None
        except _AtBarrier:
            pass
        return False


@cache
def _keep_freed_memory() -> None:
    """glibc keeps freed memory up to twice the largest block that it has seen freed (mallopt(3), M_MMAP_THRESHOLD).

    Otherwise each batch faults in its pages anew, which triples the time of a short shader.
    """
    np.empty(31 << 20, np.uint8)


def system_value_name(variable: nir.Variable) -> str:
    return variable.slot.removeprefix("SYSTEM_VALUE_").lower()
