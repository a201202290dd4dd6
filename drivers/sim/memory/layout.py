"""How types lie in the simulator's memory."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from drivers.formats import Array
from drivers.sim.lanes import Dtype
from nir.evaluate import DTYPES
from nir.views import datatypes as t

HANDLE = t.Vector("uint")  # stands for an image or a sampler, so that an offset into an array of them names one


class Pattern:
    """The places, in bytes from an address, of the equally wide pieces that one access moves."""

    def __init__(self, dtype: Dtype, offsets: Array) -> None:
        self.dtype = dtype
        self.unit = dtype.itemsize
        self.shift = self.unit.bit_length() - 1
        self.offsets = offsets.reshape(-1, 1)
        steps = set(np.diff(offsets).tolist()) or {self.unit}
        self.step = steps.pop() if len(steps) == 1 else 0  # if the pieces are evenly spaced
        self.span = int(offsets.max()) + self.unit
        self.aligned = not (offsets % self.unit).any()
        self.low_bits = int(np.bitwise_or.reduce(offsets)) | self.unit  # The lowest is the alignment of all pieces.
        self.units = self.offsets >> self.shift
        self.single = self.span == self.unit and len(offsets) == 1


@lru_cache(maxsize=1024)
def vector_pattern(bits: int, components: tuple[int, ...], step: int = 0) -> Pattern:
    """Some components of a vector. A boolean takes 32 bits."""
    dtype = DTYPES[32 if bits == 1 else bits]
    return Pattern(dtype, np.array(components, np.int64) * (step or dtype.itemsize))


def stand_in(type_: t.Type, scope_sizes: dict[str, int]) -> t.Type:
    """What an invocation holds of a cooperative matrix, which is its share, or of an opaque type."""
    if isinstance(type_, t.CoopMatrix):
        return t.Array(type_.element, -(-type_.rows * type_.columns // scope_sizes.get(type_.scope, 1)))
    return HANDLE


def length_of(type_: t.Type) -> int:
    """How many elements, columns or components; 0 if there is no bound."""
    if isinstance(type_, t.Array):
        return type_.length
    return type_.columns if isinstance(type_, t.Matrix) else type_.components if isinstance(type_, t.Vector) else 0


def vectors_of(type_: t.Type) -> Iterator[tuple[int, t.Vector]]:
    """Each scalar, vector and column in order, with its offset."""
    pending = [(0, type_)]
    while pending:
        offset, part = pending.pop()
        if isinstance(part, t.Vector):
            yield offset, part
        elif isinstance(part, t.Struct):
            pending += [(offset + at, member.type) for at, member in zip(part.offsets, part.members, strict=True)][::-1]
        elif isinstance(part, t.Array | t.Matrix) and part.size:
            pending += [(offset + index * part.step, part.element) for index in reversed(range(length_of(part)))]


def _vector_types(type_: t.Type) -> list[t.Vector]:
    parts: dict[t.Type, None] = {}
    t.memoized(parts, type_, lambda _: None)
    return [part for part in parts if isinstance(part, t.Vector)]


def smallest_scalar(type_: t.Type) -> int:
    return min((vector.alignment for vector in _vector_types(type_)), default=4)


def piece_offsets(type_: t.Type, unit: int) -> Array:
    """The offset of each `unit` bytes of a type's data, in order and without its padding."""
    found: dict[t.Type, Array] = {}

    def of_outermost(part: t.Type) -> Array:
        pieces = np.zeros(0, np.int64)
        if isinstance(part, t.Struct):
            members = zip(part.offsets, part.members, strict=True)
            pieces = np.concatenate([pieces, *(at + found[member.type] for at, member in members)])
        elif isinstance(part, t.Vector | t.Array | t.Matrix):
            inner = np.arange(0, part.alignment, unit) if isinstance(part, t.Vector) else found[part.element]
            pieces = (np.arange(length_of(part))[:, None] * part.step + inner).ravel()
        return pieces

    return t.memoized(found, type_, of_outermost)


def initial_bytes(type_: t.Type, size: int, initializer: tuple[tuple[int, ...], ...]) -> Array:
    data = bytearray(size)
    for (offset, vector), components in zip(vectors_of(type_), initializer, strict=False):
        for index, bits in enumerate(components):
            at = offset + index * vector.step
            data[at : at + vector.alignment] = bits.to_bytes(vector.alignment, "little")
    return np.frombuffer(data, np.uint8)
