"""Where many lanes all stay in bounds, their places are found without a byte offset for each."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from drivers.formats import Array
from drivers.sim.lanes import Mask, signed, zeros
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Cells, Region
from nir.formula import Formula, Function

Term = tuple[Array, int, int]  # an index that differs between lanes, its step in bytes, and its bound or 0
_T = TypeVar("_T")

MANY = 1 << 10  # lanes, for which it pays to look for more shortcuts than a run
_MOST_UNITS = 1 << 31
_MOST_FACTS = 8


class Shortcuts:
    """A batch keeps what it has lately found out about indices, since loops and members use the same ones again."""

    def __init__(self) -> None:
        self._facts: dict[tuple[object, ...], tuple[Any, tuple[Array, ...]]] = {}

    def run(self, region: Region, start: int, terms: list[Term], pattern: Pattern) -> range | None:
        """The offsets, if the lanes reach consecutive elements of a buffer. Indices of zero lead to `start`."""
        if len(terms) != 1 or not pattern.step or region.lanes_each:
            return None
        ((value, step, length),) = terms
        index = signed(value[0])
        first, last, third = index.item(0), index.item(-1), len(index) // 3
        if last - first != len(index) - 1 or index.item(third) - first != third or step < pattern.span:
            return None
        run = range(start + first * step, start + (last + 1) * step, step)
        if run.start < 0 or run[-1] + pattern.span > region.size or (length and not 0 <= first <= last < length):
            return None
        return run if self._fact(_rises, index) else None

    def cells(self, region: Region, start: int, terms: list[Term], pattern: Pattern, mask: Mask) -> Cells | None:
        """The places, if the highest value of each index shows that they are in bounds."""
        unit, end = pattern.unit, start + pattern.span
        if start < 0 or start % unit or not pattern.aligned or len(region.data) >= _MOST_UNITS:
            return None
        indices, weights = [], []
        for index, step, length in terms:
            if step <= 0 or step % unit or step > region.size:
                return None
            bound = min(length or _MOST_UNITS, (region.size - end) // step + 1, 1 << (8 * index.itemsize - 1))
            if (highest := int(self._fact(np.ndarray.max, index))) >= bound and not mask.full:
                index = mask.merge(index, zeros(8 * index.itemsize, 1))  # Idle lanes may hold anything.
                highest = int(index.max())
            if highest >= bound:
                return None
            end += highest * step
            indices.append(index)
            weights.append((8 * index.itemsize, step // unit))
        if region.copies > 1:
            indices.append(region.starts(pattern.shift))
            weights.append((8 * indices[-1].itemsize, 1))
        (units,) = self._fact(_weighted_sum(*weights), *indices)
        return Cells(start // unit, units[0].view(np.int64), pattern.shift)

    def _fact(self, function: Callable[..., _T], *values: Array) -> _T:
        """Values never change, so their addresses stand for them while they are held."""
        if values[0].size < MANY:
            return function(*values)
        key = function, *[(value.ctypes.data, value.strides, value.dtype) for value in values]
        fact: _T = (self._facts.pop(key, None) or (function(*values),))[0]
        self._facts[key] = fact, values
        if len(self._facts) > _MOST_FACTS:
            del self._facts[next(iter(self._facts))]
        return fact


def extent(places: range | Cells, pattern: Pattern) -> slice:
    """The bytes from the first that an access reaches to the last."""
    if isinstance(places, range):
        return slice(places[0], places[-1] + pattern.span)
    low, high = ((places.base + int(each)) << places.shift for each in (places.units.min(), places.units.max()))
    return slice(low, high + pattern.span)


def _rises(index: Array) -> bool:
    return bool((index[1:] > index[:-1]).all())


@lru_cache(maxsize=256)
def _weighted_sum(*weights: tuple[int, int]) -> Function:
    """Takes a value for each pair of a width and a weight."""
    formula, total = Formula(), None
    for bits, weight in weights:
        term = formula.input(bits)
        term = term if bits == 32 else formula.apply("u2u32", bits, term)
        term = term if weight == 1 else formula.apply("imul", 32, term, formula.constant(32, [weight]))
        total = formula.apply("iadd", 32, total, term) if total else term
    assert total is not None
    return formula.finish([formula.apply("u2u64", 32, total)])
