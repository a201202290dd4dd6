"""Values and masks.

A value is an array of bit patterns shaped (components, lanes), or (components, 1) while every lane agrees.
Values are never changed in place. What a value holds in a lane that did not compute it means nothing.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import nir
from drivers.formats import Array
from nir.evaluate import DTYPES, prepare

Dtype = np.dtype[Any]

SIGNED: dict[int, Dtype] = {1: np.dtype(np.int8), 2: np.dtype(np.int16), 4: np.dtype(np.int32), 8: np.dtype(np.int64)}
_SELECT = {dtype: prepare("bcsel", bits) for bits, dtype in DTYPES.items()}
# Below this many elements NumPy's smaller overhead wins; above it, C's lack of branches does.
FEW = 1024


@dataclass(frozen=True)
class Spot:
    """What one lane points at: as source code would have it, and as a variable with the value of each index."""

    text: str
    variable: str | None = None
    index: tuple[int, ...] = ()


class Fault(Exception):
    """One lane did something undefined. The machine adds who and where, and then `detail`.

    Raising it ends the run. `Machine.fail` takes one that a run can go on after. `other` is a race's other access.
    """

    def __init__(
        self,
        what: str,
        lane: int,
        detail: str = "",
        *,
        kind: str = "other",
        spot: Spot | None = None,
        other: nir.Instr | None = None,
    ) -> None:
        super().__init__(what)
        self.what = what
        self.lane = int(lane)
        self.detail = detail
        self.kind = kind
        self.spot = spot
        self.other = other


class Mask:
    """A set of lanes that is not empty."""

    __slots__ = ("_lanes", "bits", "count", "full")

    def __init__(self, bits: Array, count: int) -> None:
        self.bits = bits
        self.count = count
        self.full = count == len(bits)
        self._lanes: Array | None = None

    @staticmethod
    def of(bits: Array) -> "Mask | None":
        count = int(np.count_nonzero(bits))
        return Mask(bits, count) if count else None

    @property
    def lanes(self) -> Array:
        """The numbers of its lanes, in order."""
        if self._lanes is None:
            self._lanes = self.bits.nonzero()[0]
        return self._lanes

    @property
    def first(self) -> int:
        return 0 if self.full else int(self.bits.argmax())

    def where(self, condition: Array) -> "Mask | None":
        """Its lanes in which a flat array of booleans holds."""
        if len(condition) == 1:
            return self if condition[0] else None
        bits = condition if self.full else self.bits & condition
        count = int(np.count_nonzero(bits))
        return self if count == self.count else Mask(bits, count) if count else None

    def without(self, part: "Mask | None") -> "Mask | None":
        """`part` is a subset."""
        if part is None:
            return self
        return Mask(self.bits ^ part.bits, self.count - part.count) if part.count < self.count else None

    def joined(self, other: "Mask") -> "Mask":
        """`other` shares no lane with it."""
        return Mask(self.bits | other.bits, self.count + other.count)

    def pick(self, value: Array) -> Array:
        """The columns of its lanes. A uniform value stays one column wide."""
        return value if self.full or value.shape[-1] == 1 else value.take(self.lanes, axis=-1)

    def merge(self, new: Array, old: Array) -> Array:
        """`new` in its lanes and `old` in the others."""
        if new is old or self.full:
            return new
        if len(self.bits) <= FEW or len(new) != len(old):
            return np.where(self.bits, new, old)
        return _SELECT[new.dtype](self.bits[None], new, old)


@cache
def zeros(bits: int, components: int) -> Array:
    return np.zeros((components, 1), DTYPES[bits])


def uniform(values: object, bits: int = 32) -> Array:
    """A value that is the same in every lane, from one number or a sequence of them."""
    return np.array(values, DTYPES[bits]).reshape(-1, 1)


def widen(value: Array, lanes: int) -> Array:
    """A value with a column for each lane."""
    return value if value.shape[-1] == lanes else value.repeat(lanes, axis=-1)


def signed(value: Array) -> Array:
    return value.view(SIGNED[value.itemsize])


def floats(value: Array) -> Array:
    return value.view(f"f{value.itemsize}")


def bit_patterns(numbers: Array) -> Array:
    """An array of any numeric type as a value."""
    return numbers if numbers.dtype.kind == "b" else numbers.view(DTYPES[8 * numbers.itemsize])


def at_lane(value: Array, lane: int) -> Array:
    """One lane's column."""
    return value[..., lane if value.shape[-1] > 1 else 0]


def partition(keys: Array, mask: Mask) -> list[tuple[int, Mask]]:
    """Each key that the mask's lanes hold in a flat array, with the lanes that hold it."""
    active = mask.pick(keys)
    if len(active) == 1 or not (active != active[0]).any():
        return [(int(active[0]), mask)]
    return [(key, part) for key in np.unique(active).tolist() if (part := mask.where(keys == key))]


def any_row(flags: Array) -> Array:
    """For each lane, whether any component is true."""
    found: Array = np.logical_or.reduce(flags, axis=0)
    return found


def ballot_words(rows: Array, dtype: Dtype = DTYPES[32], components: int = 4) -> Array:
    """Each row of booleans as a column of words, with the first boolean in the lowest bit."""
    packed = np.packbits(rows, axis=1, bitorder="little")[:, : components * dtype.itemsize]
    words = np.zeros((len(rows), components * dtype.itemsize), np.uint8)
    words[:, : packed.shape[1]] = packed
    return np.ascontiguousarray(words.view(dtype).T)
