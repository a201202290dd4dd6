"""All that a step does, for the steps that only compute. An `Edge` stands for a step that sends all lanes along it."""

from collections.abc import Callable
from typing import NamedTuple

from drivers.formats import Array
from drivers.sim.alu import Operation
from drivers.sim.machine import Copies, Edge, Machine
from drivers.sim.memory.access import Access
from drivers.sim.memory.layout import Pattern


class Phis(NamedTuple):
    """After an if, they take on what is undefined of its `condition`."""

    copies: Copies
    condition: int | None


class Fork(NamedTuple):
    condition: int
    arms: tuple[Edge, Edge]


class Fetch(NamedTuple):
    """`read` gives a value that no step with a meaning changes."""

    read: Callable[[Machine], Array]
    dest: int


class Transfer(NamedTuple):
    """A load or a store of a local variable, or a load of uniform data. `rows` are the components that it moves."""

    access: Access
    pattern: Pattern
    slot: int
    rows: tuple[int, ...]
    stores: bool


Meaning = Operation | Phis | Fetch | Transfer | Edge | Fork
