"""The matrix products of cooperative vectors. Numbers are summed in 64 bits, and rounded once.

The two optimal layouts are a device's own. Here they are rows without padding.
"""

from collections.abc import Iterator

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.batch import RESULT
from drivers.sim.checking.values.shadows import whole, worst
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import bit_patterns, floats, partition, signed, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.access import Access
from drivers.sim.memory.layout import Pattern, length_of, vector_pattern
from drivers.sim.memory.shares import is_float, rounded, widened
from nir.evaluate import DTYPES
from nir.views import datatypes as t

_BASES = {"float32": "float", "float64": "double", "int32": "int", "uint32": "uint"}


def _interpreted(name: str) -> t.Vector:
    """The scalar type that an interpretation names."""
    return t.Vector(_BASES.get(name, f"{name.removesuffix('_packed')}_t"))


def _numbers(value: Array, base: str) -> Array:
    """Bit patterns of a type, as 64-bit numbers."""
    if is_float(base):
        return floats(widened(value, base)).astype(np.float64)
    return (signed(value) if base.startswith("int") else value).astype(np.int64)


def _bits(numbers: Array, element: t.Vector, saturate: bool = False) -> Array:
    """The reverse of `_numbers`. A float rounds to the nearest value of the type."""
    if is_float(element.base):
        return rounded(bit_patterns(numbers.astype(np.float64)), element, "rtne", saturate)
    limits = np.iinfo(f"{element.base[0]}{element.size}")
    whole = np.rint(np.nan_to_num(numbers)) if numbers.dtype.kind == "f" else numbers
    return bit_patterns((whole.clip(limits.min, limits.max) if saturate else whole).astype(limits.dtype))


def _load(m: Machine, access: Access, pattern: Pattern, offset: int = 0) -> Array:
    """The step's result is undefined in each lane in which any of this is."""
    earlier = m.shadows.pop(RESULT, None)
    value = access.load(m, pattern, offset)
    m.add_to_result(whole(worst([earlier, m.shadows.pop(RESULT, None)])))
    return value


class _Vector:
    """A cooperative vector in a variable."""

    def __init__(self, c: Compiler, deref: nir.Instr) -> None:
        path = c.pointers.path(deref)
        assert isinstance(path.type, t.Array | t.Vector) and isinstance(path.type.element, t.Vector)
        self.element, self.length = path.type.element, length_of(path.type)
        self._access, self._all = c.access(path), vector_pattern(self.element.bit_size, tuple(range(self.length)))

    def read(self, m: Machine) -> Array:
        return _load(m, self._access, self._all)

    def write(self, m: Machine, value: Array) -> None:
        self._access.store(m, self._all, value, m.take_result(value))


def _memory(c: Compiler, deref: nir.Instr, offset: nir.Instr) -> Access:
    accumulates = c.instr.op.endswith("_accumulate")
    access = c.access(c.pointers.path(deref), frozenset(["atomic"] * accumulates), writes=accumulates)
    access.add_offsets(c.slot(offset))
    return access


class _Weights:
    """A matrix in memory, which is reached a row at a time so that lanes with different ones take little room."""

    def __init__(self, c: Compiler, instr: nir.Intrinsic, rows: int, columns: int) -> None:
        self.element = _interpreted(instr.indices["matrix_as"])
        self.access = _memory(c, instr.named["matrix"], instr.named["offset"])
        self._shape, self._stride = (rows, columns), c.slot(instr.named["stride"])
        layout, transposed = instr.indices["weight_layout"], instr.indices.get("transpose", False)
        self._is_optimal = layout.endswith("_optimal")
        self._by_columns = (layout == "col_major") != transposed

    def rows(self, m: Machine) -> Iterator[tuple[int, Pattern, int]]:
        """Each row's number, pattern and offset. Meanwhile the active lanes are those that have one stride."""
        (rows, columns), size, everyone = self._shape, self.element.size, m.mask
        tight = size * (rows if self._by_columns else columns)
        parts = [(tight, everyone)] if self._is_optimal else partition(m.values[self._stride][0], everyone)
        for stride, m.mask in parts:
            down, along = (size, stride) if self._by_columns else (stride, size)
            pattern = Pattern(DTYPES[8 * size], np.arange(columns) * along)
            yield from ((row, pattern, row * down) for row in range(rows))
        m.mask = everyone


@simulates("cvec_mul", "cvec_muladd")
def multiply(c: Compiler, instr: nir.Intrinsic) -> Step:
    named, indices = instr.named, instr.indices
    source, result, columns = _Vector(c, named["src"]), _Vector(c, named["dst"]), indices["columns"]
    weights, input_as = _Weights(c, instr, result.length, columns), _interpreted(indices["input_as"])
    bias = _memory(c, named["bias"], named["bias_offset"]) if "bias" in named else None
    bias_as = _interpreted(indices.get("bias_as", "int32"))
    # The instruction says whether the input's integers are signed, whatever their type does.
    base = source.element.base if is_float(source.element.base) else "int" if "b" in _signed(instr) else "uint"

    def read_input(m: Machine) -> Array:
        value = source.read(m)
        if indices["input_as"].endswith("_packed"):
            return _numbers(np.ascontiguousarray(value.T).view(np.uint8).T[:columns], input_as.base)
        return _numbers(_bits(_numbers(value, base), input_as, saturate=True), input_as.base)

    def step(m: Machine) -> None:
        vector = read_input(m)
        sums = np.zeros((result.length, m.lanes), np.float64 if is_float(weights.element.base) else vector.dtype)
        for row, pattern, offset in weights.rows(m):
            own = _numbers(_load(m, weights.access, pattern, offset), weights.element.base)
            np.copyto(
                sums[row], own[:, 0] @ vector if own.shape[1] == 1 else (own * vector).sum(axis=0), where=m.mask.bits
            )
        if bias:
            added = _load(m, bias, vector_pattern(bias_as.bit_size, tuple(range(result.length))))
            sums = sums + _numbers(added, bias_as.base)
        result.write(m, _bits(sums, result.element))

    return step


def _signed(instr: nir.Intrinsic) -> set[str]:
    return {name.lower() for name in instr.indices["cmat_signed"]}


def _accumulate(m: Machine, access: Access, pattern: Pattern, offset: int, addends: Array) -> None:
    """Add floats to memory atomically, in the order of the lanes."""
    for region, start, mask in access.atomic_targets(m, Pattern(pattern.dtype, pattern.offsets[:, 0] + offset), False):
        memory, cells = region.cells(mask.pick(np.atleast_1d(region.absolute(start))) + offset, pattern)
        np.add.at(floats(memory), widen(cells, mask.count), floats(widen(mask.pick(addends), mask.count)))


@simulates("cvec_outer_product_accumulate")
def accumulate_outer_product(c: Compiler, instr: nir.Intrinsic) -> Step:
    a, b = _Vector(c, instr.named["a"]), _Vector(c, instr.named["b"])
    weights = _Weights(c, instr, a.length, b.length)

    def step(m: Machine) -> None:
        down, along = (_numbers(vector.read(m), vector.element.base) for vector in (a, b))
        for row, pattern, offset in weights.rows(m):
            _accumulate(m, weights.access, pattern, offset, _bits(down[row] * along, weights.element))

    return step


@simulates("cvec_reduce_sum_accumulate")
def accumulate_vector(c: Compiler, instr: nir.Intrinsic) -> Step:
    source, access = _Vector(c, instr.named["src"]), _memory(c, instr.named["memory"], instr.named["offset"])
    pattern = vector_pattern(source.element.bit_size, tuple(range(source.length)))
    return lambda m: _accumulate(m, access, pattern, 0, source.read(m))
