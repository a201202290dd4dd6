"""Makes cases. Random bytes would make loops endless and indices stray, so numbers are drawn by type, in styles."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, Datum, Leaf, Shape
from drivers.comparing.inputs.plan import Plan
from drivers.formats import Array
from drivers.inputs.dtypes import Dtype
from nir.enums import Fp
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

_T = TypeVar("_T")

_PERIOD = 1021  # A long array repeats after this many numbers. It is prime, so no stride lines up with it.
_INTEGER_RANGES = {"zero": (0, 1), "one": (1, 2), "bit": (0, 2), "small": (0, 4), "positive": (1, 9), "byte": (0, 200)}
_INTEGER_RANGES |= {"signed": (-8, 9)}
_INTEGER_STYLES = (*_INTEGER_RANGES, "small", "positive", "counting", "constants", "constants", "floats", "wild")
_FLOAT_STYLES = ("unit", "unit", "signed", "signed", "halves", "whole", "whole", "constants", "wide", "one", "zero")


class Style(NamedTuple):
    """`variety` is the share of the members that have a style of their own."""

    integers: str
    floats: str
    variety: float = 0.0


_CONSTANTS = Style("constants", "constants")
USUAL = Shape((2, 1, 1), 16, 300, 16, 3)
ALONE = Shape((1, 1, 1), 1, 300, 16, 3)  # Nothing races with one invocation.
_SHAPES = (USUAL, USUAL, ALONE, Shape((3, 2, 2), 32, 1100, 32, 1), Shape((1, 1, 1), 4, 7, 4, 2))
# The first cases. They go from those that tell most to those on which most shaders are defined.
OPENINGS = (
    Style("positive", "signed"),
    Style("small", "unit"),
    _CONSTANTS,
    Style("bit", "halves"),
    Style("wild", "wide"),
    Style("one", "unit"),
    Style("zero", "unit"),
)


class Filler:
    def __init__(self, plan: Plan, seed: int) -> None:
        self.plan = plan
        self.random = np.random.default_rng(seed)
        self._integers, self._floats = _constants_of(plan.shaders)
        self._leaves = [(datum, leaf) for datum in plan.data for leaf in datum.leaves]

    def choose(self, choices: Sequence[_T]) -> _T:
        return choices[int(self.random.random() * len(choices))]

    def any_style(self) -> Style:
        return Style(self.choose(_INTEGER_STYLES), self.choose(_FLOAT_STYLES), self.choose((0, 0.2, 1)))

    def any_shape(self) -> Shape:
        return self.choose(_SHAPES)

    def fresh(self, shape: Shape, style: Style) -> Case:
        case = Case(shape, {datum: np.zeros(datum.size(shape), np.uint8) for datum in self.plan.data})
        for datum in self.plan.data:
            for leaf in self.choose(datum.views):
                self._fill(case, datum, leaf, self.any_style() if self.random.random() < style.variety else style)
        return self.plan.settle(case)

    def mutated(self, parent: Case) -> Case:
        """A few members, or a share of them all, are drawn anew."""
        case, count = parent.copy(), self.choose((1, 2, 3, len(self._leaves) // 4, len(self._leaves) // 2))
        for _ in range(count or 1) if self._leaves else ():
            style = self.choose((self.any_style(), _CONSTANTS))
            self._fill(case, *self.choose(self._leaves), style, self.choose(("all", "all", "alike", "some")))
        return self.plan.settle(case)

    def _fill(self, case: Case, datum: Datum, leaf: Leaf, style: Style, how: str = "all") -> None:
        view = leaf.view(case.data[datum])
        count = 1 if how == "alike" else min(view.size, _PERIOD)
        with np.errstate(all="ignore"):
            if leaf.base == "bool":
                numbers = self.random.integers(0, 2, count)
            elif view.dtype.kind == "f":
                numbers = self._some_floats(style.floats, count)
            else:
                kind = "wild" if datum.is_raw else "floats" if leaf.base == "bfloat16_t" else style.integers
                numbers = self._some_integers(kind, count, view.dtype)
            if count < view.size:
                numbers = np.tile(numbers, -(-view.size // count))[: view.size]
            where = self.random.random(view.shape) < 0.25 if how == "some" else True
            np.copyto(view, numbers.reshape(view.shape), "unsafe", where)

    def _some_floats(self, style: str, count: int) -> Array:
        random = self.random
        match style:
            case "unit":
                return random.random(count)
            case "signed":
                return random.uniform(-3, 3, count)
            case "whole":  # These and the next make ties.
                return random.integers(-1, 3, count) * 1.0
            case "halves":
                return random.integers(-4, 9, count) / 2
            case "constants":
                return self._floats[random.integers(0, len(self._floats), count)]
            case "wide":
                return np.asarray(np.copysign(np.exp2(random.uniform(-6, 9, count)), random.uniform(-1, 3, count)))
        return np.full(count, float(style == "one"))

    def _some_integers(self, style: str, count: int, dtype: Dtype) -> Array:
        if style == "counting":
            return np.arange(count)
        if style == "constants":
            return self._integers[self.random.integers(0, len(self._integers), count)]
        if style == "floats" and dtype.itemsize > 1:  # Many shaders keep floats in buffers of integers.
            return self._some_floats("signed", count).astype(f"f{dtype.itemsize}").view(dtype)
        if style in _INTEGER_RANGES:
            return self.random.integers(*_INTEGER_RANGES[style], count)
        return np.frombuffer(self.random.bytes(count * dtype.itemsize), dtype)


def _constants_of(shaders: Sequence[nir.Shader]) -> tuple[Array, Array]:
    """The integers and the floats that the shaders compute with, and the neighbours of those that they compare with."""
    integers, floats, sought = {0, 1, 2, -1}, {0.0, 1.0, 0.5, -1.0}, set[int]()
    for alu in (instr for shader in shaders for instr in shader.instrs() if isinstance(instr, nir.Alu)):
        compares = alu.bit_size == 1
        for type_, value in zip(ALU_OPS[OP_NUMBERS[alu.op]].srcs, alu.operands, strict=True):
            if type_.base == "float" and compares and alu.fp & Fp.preserve_nan:
                floats |= {np.nan, np.inf}
            if not isinstance(value, nir.Const):
                continue
            if type_.base == "float":
                factors = (1, 0.75, 1.25) if compares else (1,)
                floats.update(each * factor for each in value.floats if np.isfinite(each) for factor in factors)
            else:
                integers.update(each + step for each in value.signed for step in ((-1, 0, 1) if compares else (0,)))
                sought.update(value.signed if alu.op in ("ieq", "ine") else ())
    # Only one number passes a test for equality, so those make up about half.
    wrapped = [each % (1 << 64) for each in sorted(integers) + sorted(sought) * (len(integers) // (len(sought) or 1))]
    return np.array(wrapped, np.uint64), np.sort(np.array(list(floats)))
