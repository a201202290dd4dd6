"""Runs a compiled shader on one batch of invocations.

Blocks are numbered in program order, callees first, and the lowest block that has lanes waiting always runs next.
So lanes that diverge meet again at the first block that they share, which is maximal reconvergence, and no stack is
needed. A loop's back edges lead to a block at its end, so that the lanes of one iteration stay together.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush
from typing import Any

import numpy as np

import nir
from drivers.errors import ExecutionError, Unsupported
from drivers.formats import Array
from drivers.resources import Bindings
from drivers.sim.lanes import Fault, Mask, ballot_words, uniform
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from drivers.sim.resources import Resources
from drivers.sim.stages.interface import Port
from vtn.errors import printable

Step = Callable[["Machine"], None]
Copies = list[tuple[int, int]]  # the slots to and from which values move

BATCH_LANES = 1 << 16
BATCH_BYTES = 128 << 20
MEMORY_LIMIT = 512 << 20  # for the variables and values of the invocations that run together
_LANE_MASKS: dict[str, np.ufunc] = {
    "subgroup_eq_mask": np.equal,
    "subgroup_ge_mask": np.greater_equal,
    "subgroup_gt_mask": np.greater,
    "subgroup_le_mask": np.less_equal,
    "subgroup_lt_mask": np.less,
}


def print_to_stderr(message: str) -> None:
    print(message, file=sys.stderr, end="" if message.endswith("\n") else "\n")


@dataclass(frozen=True)
class Settings:
    """What a `Simulator` was asked for."""

    subgroup_size: int
    robust: bool
    check: bool
    step_limit: int
    printf: Callable[[str], None]


class Block:
    """Steps that run under one mask. `leave` then sends the lanes on."""

    __slots__ = ("last", "leave", "number", "reached", "steps")

    def __init__(self) -> None:
        self.steps: list[tuple[Step, nir.Instr, Sequence[int]]] = []  # with the origin, and the slots that die
        self.leave: Step | None = None
        self.last: nir.Instr | None = None  # the instruction to blame for `leave`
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

    def bind(self, bindings: Bindings, *spaces: AddressSpace) -> Resources:
        """The resources of one run. `spaces` hold the memory outside the shader that its pointers can reach."""
        return Resources(self.buffer_bindings, bindings, [self.addresses, *spaces])

    def bytes_for(self, lanes: int, group: int) -> int:
        """The most memory that `lanes` invocations take, in groups of `group` that share some of it."""
        copies = {"invocation": lanes, "group": lanes // group, "dispatch": 0}
        variables = sum(storage.size * copies[storage.owner] for storage in set(self.storages.values()))
        return (self.value_bytes * lanes + variables) * (16 if self.settings.check else 1)

    def groups_at_once(self, group: int) -> int:
        """How many groups of lanes a batch may have."""
        size = self.bytes_for(group, group)
        if size > MEMORY_LIMIT:
            needs = f"{group} invocations that run together need up to {size:,} bytes"
            raise ExecutionError(f"{needs}, and the simulator's limit is {MEMORY_LIMIT:,}")
        return max(min(BATCH_LANES // group, BATCH_BYTES // max(size, 1)), 1)


class Machine(ABC):
    """The state of `lanes` lanes. Runs of `group` lanes are a workgroup or a patch; `live` leaves out padding."""

    races: Any = None
    undefined: Array  # in checking mode, what is undefined of the value that is being loaded or stored

    def __init__(self, program: Program, resources: Resources, live: Array, group: int) -> None:
        self.program = program
        self.settings = program.settings
        self.resources = resources
        self.lanes = len(live)
        self.group = group
        self.live = self.mask = Mask(live, int(np.count_nonzero(live)))
        self.helpers: Array | None = None
        self.values = program.values.copy()
        self.regions: dict[Storage, Region] = {}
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
            places: Array = np.arange(self.lanes, dtype=np.uint32) % self.subgroups_restart % size
            return places[None]
        if name in _LANE_MASKS:
            lanes = np.arange(size)
            table = ballot_words(_LANE_MASKS[name](lanes, lanes[:, None]))
            return np.asarray(table.take(self.system_value("subgroup_invocation")[0], axis=1))
        if name in ("device_index", "view_index"):
            return uniform(0)
        raise Unsupported(f"the system value {name.upper()} is not simulated in this stage")

    @property
    def subgroups_restart(self) -> int:
        """A new subgroup starts after this many lanes, even if the last is not full."""
        return self.lanes

    def kill(self, lanes: Array) -> None:
        """Make helpers of some lanes, given as booleans."""
        self.helpers = lanes if self.helpers is None else self.helpers | lanes

    @abstractmethod
    def describe(self, lane: int) -> str:
        """Names an invocation."""

    def fill(self, storage: Storage, region: Region) -> None:
        """Give a variable what it holds when the shader starts."""
        if storage.variable is not None and storage.mode == "system":
            region.assign(storage.type, self.system_value(system_value_name(storage.variable)))

    def system_value(self, name: str) -> Array:
        if name == "helper_invocation":
            return np.zeros((1, 1), bool) if self.helpers is None else self.helpers[None]
        if name not in self._system_values:
            self._system_values[name] = self.make_system_value(name)
        return self._system_values[name]

    def region(self, storage: Storage) -> Region:
        region = self.regions.get(storage)
        if region is None:
            if storage.owner == "dispatch":
                region = self.regions[storage] = self.resources.region(storage)
            else:
                lanes_each = self.group if storage.owner == "group" else 1
                region = self.regions[storage] = storage.allocate(self.lanes // lanes_each, lanes_each)
                self.fill(storage, region)
        return region

    def without_helpers(self, mask: Mask) -> Mask | None:
        return mask if self.helpers is None else mask.where(~self.helpers)

    def send(self, edge: Edge, mask: Mask) -> None:
        """Let lanes wait at the end of an edge."""
        values, number = self.values, edge.target.number
        if edge.far_copies:
            for to, source in edge.far_copies:
                values[to] = mask.merge(values[source], values[to])
        waiting = self._waiting.get(number)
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

    def run(self) -> None:
        blocks, queue, waiting, budget = self.program.blocks, self._queue, self._waiting, self.settings.step_limit
        self.send(Edge(self.program.entry, []), self.live)
        values, blank, instr = self.values, self.program.values, None
        if self.lanes > BATCH_LANES // 8:
            _keep_freed_memory()
        try:
            with np.errstate(all="ignore"):
                while queue:
                    block = blocks[heappop(queue)]
                    self.mask = waiting.pop(block.number)
                    for step, instr, dying in block.steps:  # noqa: B007  (a fault names `instr`)
                        step(self)
                        for slot in dying:
                            values[slot] = blank[slot]
                    instr = block.last
                    budget -= len(block.steps) + 1
                    if budget < 0:
                        limit = f"the limit of {self.settings.step_limit:,} steps is passed"
                        raise Fault(limit, self.mask.first, "a loop may never end; if it does, raise step_limit")
                    if block.leave:
                        block.leave(self)
        except Fault as fault:
            parts = [f"{fault.what}, by {self.describe(fault.lane)} {place_of(instr)}".rstrip(), fault.detail]
            raise ExecutionError("; ".join(filter(None, parts))) from None


@cache
def _keep_freed_memory() -> None:
    """glibc keeps freed memory up to twice the largest block that it has seen freed (mallopt(3), M_MMAP_THRESHOLD).

    Otherwise each batch faults in its pages anew, which triples the time of a short shader.
    """
    np.empty(31 << 20, np.uint8)


def system_value_name(variable: nir.Variable) -> str:
    return variable.slot.removeprefix("SYSTEM_VALUE_").lower()


def place_of(instr: nir.Instr | None) -> str:
    """Where an instruction stands: its source line if the module has one."""
    if instr is None or instr.removed:
        return ""
    if (location := instr.location) and location.line:
        if location.file in ("", "stdin"):
            return f"at line {location.line} of the shader"
        return f"at {printable(location.file)}:{location.line}"
    return f"at a {instr.op} in {printable(instr.function.name) or 'the shader'} (the module has no source lines)"
