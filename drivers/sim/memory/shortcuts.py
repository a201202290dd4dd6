"""Where many lanes all stay in bounds, their places are found without a byte offset for each."""

from functools import cache

import numpy as np

from drivers.formats import Array
from drivers.sim.lanes import Mask, signed, uniform, zeros
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Cells, Region
from nir.formula import Formula, Function

Term = tuple[Array, int, int]  # an index that differs between lanes, its step in bytes, and its bound or 0

_MOST_UNITS = 1 << 31


def as_run(region: Region, start: int, terms: list[Term], pattern: Pattern) -> range | None:
    """The offsets, if the lanes reach consecutive elements of a buffer. `start` is the offset for indices of zero."""
    if len(terms) != 1 or not pattern.step or region.lanes_each:
        return None
    ((value, step, length),) = terms
    index = signed(value[0])
    first, last = index.item(0), index.item(-1)
    if last - first != len(index) - 1 or step < pattern.span or (length and not 0 <= first <= last < length):
        return None
    run = range(start + first * step, start + (last + 1) * step, step)
    return run if run.start >= 0 and run[-1] + pattern.span <= region.size and (index[1:] > index[:-1]).all() else None


def as_cells(region: Region, start: int, terms: list[Term], pattern: Pattern, mask: Mask) -> Cells | None:
    """The places, if the highest value of each index shows that they are in bounds."""
    unit, end = pattern.unit, start + pattern.span
    if not 0 <= start < region.size or start % unit or not pattern.aligned or len(region.data) >= _MOST_UNITS:
        return None
    arguments = [uniform(start // unit)]
    for index, step, length in terms:
        if step <= 0 or step % unit or step > region.size:
            return None
        bound = min(length or _MOST_UNITS, region.size // step + 1, 1 << (8 * index.itemsize - 1))
        if (highest := int(index.max())) >= bound - (not length) and not mask.full:
            index = mask.merge(index, zeros(8 * index.itemsize, 1))  # Idle lanes may hold anything.
            highest = int(index.max())
        if highest >= bound:
            return None
        end += highest * step
        arguments += [index, uniform(step // unit)]
    if end > region.size:
        return None
    if region.copies > 1:
        arguments += [region.starts(pattern.shift), uniform(1)]
    (first,) = _weighted_sum(*[8 * index.itemsize for index in arguments[1::2]])(*arguments)
    return Cells(first[0].view(np.int64), pattern.shift)


def extent(places: range | Cells, pattern: Pattern) -> slice:
    """The bytes from the first that an access reaches to the last."""
    if isinstance(places, range):
        return slice(places[0], places[-1] + pattern.span)
    return slice(int(places.first.min()) << places.shift, (int(places.first.max()) << places.shift) + pattern.span)


@cache
def _weighted_sum(*widths: int) -> Function:
    """Takes a first term, and then a value of each width with its weight."""
    formula = Formula()
    total = formula.input(32)
    for bits in widths:
        value = formula.input(bits)
        value = value if bits == 32 else formula.apply("u2u32", bits, value)
        total = formula.apply("imad", 32, value, formula.input(32), total)
    return formula.finish([formula.apply("u2u64", 32, total)])
