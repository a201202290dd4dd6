"""All that a step does, if it only reads and computes. An `Edge` stands for a step that sends all lanes along it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from drivers.formats import Array
from drivers.sim.alu import Operation
from drivers.sim.batch import Copies
from drivers.sim.machine import Edge, Machine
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


class Lanewise(NamedTuple):
    """No formula can stand for it, but it changes nothing and looks at no other lane. It may have findings."""

    reads: Sequence[int]


Meaning = Operation | Phis | Fetch | Transfer | Lanewise | Edge | Fork


def is_fusible(meaning: Meaning | None) -> bool:
    return meaning is not None and not isinstance(meaning, Lanewise)
