"""What one run leaves behind."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.comparing.inputs.data import Datum, Index, Leaf, Shape, leaves_of
from drivers.errors import Finding
from drivers.formats import Array
from drivers.sim.memory.regions import Region, Storage


class Result(NamedTuple):
    """Some numbers, whether each is defined, and the name of each. In a stage's output, the last axis is the lane."""

    values: Array
    defined: Array
    name: Callable[[Index], str]
    source: tuple[Storage, int, Index] | None = None  # the variable that it was in, and its offset and strides there


Results = dict[Any, Result]  # Both shaders have the same key for the same result.


class InMemory(NamedTuple):
    """The key of a result that is in a buffer or an image."""

    datum: Datum
    leaf: Leaf


class Write(NamedTuple):
    """The bytes that an instruction wrote start at `offsets`, which has a column for each of `lanes`."""

    instr: nir.Instr
    region: Region
    storage: Storage | None
    lanes: Array
    offsets: Array
    size: int


@dataclass
class Outcome:
    shape: Shape
    memory: dict[Datum, Array]
    results: Results = field(default_factory=dict)
    fault: Finding | None = None
    steps: int = 0
    blocks: set[int] = field(default_factory=set)
    writes: list[Write] = field(default_factory=list)  # only if they are asked for

    def result(self, key: Hashable) -> Result | None:
        if not isinstance(key, InMemory):
            return self.results.get(key)
        name = partial(key.datum.label, key.leaf, shape=self.shape)
        return Result(key.leaf.view(self.memory[key.datum]), np.ones((), bool), name)


def of_each(what: str, noun: str, values: Array, defined: Array | bool = True) -> Result:
    """A fact about each lane or workgroup."""
    return Result(values, np.asarray(defined), lambda index: f"{what} of {noun} {index[-1]}")


def region_results(storage: Storage, region: Region, noun: str) -> Results:
    """What each copy of a variable holds."""
    name = storage.variable.name if storage.variable and storage.variable.name else "payload"
    rows = nir.Array(storage.type, region.copies, len(region.data) // region.copies)
    byte = np.dtype(np.uint8)

    def result(leaf: Leaf) -> Result:
        values = np.moveaxis(leaf.view(region.view(byte)), 0, -1).copy()
        defined = np.asarray(region.is_defined)
        if region.undefined:
            defined = np.moveaxis(leaf.view(region.undefined.view(byte)).view(f"u{values.itemsize}"), 0, -1) == 0
        return Result(
            values,
            defined,
            lambda at: f"{name}{leaf.spell(at[:-1], 1)} of {noun} {at[-1]}",
            (storage, leaf.offset, leaf.strides[1:]),
        )

    return {leaf.offset: result(leaf) for leaf in leaves_of(rows)}


class Events:
    """Things that each lane does some number of times, such as emitting a vertex. Only a lane's own order matters."""

    def __init__(self, lanes: int, noun: str) -> None:
        self.results: Results = {}
        self._lanes = lanes
        self._noun = noun

    def add(self, kind: str, lanes: Array, results: Results) -> None:
        counts = self.counts(kind)
        for number in np.unique(counts[lanes]).tolist():
            own = lanes & (counts == number)
            for key, new in results.items():
                old = self.results.get((kind, number, key))
                old = old if old and old.values.shape == new.values.shape else None
                self.results[kind, number, key] = new._replace(
                    values=np.where(own, new.values, (old or new).values),
                    defined=np.where(own, new.defined, old.defined if old else False),
                    name=partial(_in_event, new.name, f"{kind} {number}"),
                )
        counts += lanes

    def counts(self, kind: str) -> Array:
        """How often each lane has done it so far. Asking makes that a result, even if it stays 0."""
        if kind not in self.results:
            self.results[kind] = of_each(f"the {kind} count", self._noun, np.zeros(self._lanes, np.int64))
        return self.results[kind].values


def _in_event(name: Callable[[Index], str], event: str, index: Index) -> str:
    return f"{name(index)}, in its {event}"
