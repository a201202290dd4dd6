"""Run ALU opcodes on NumPy arrays.

A value is an array of bit patterns shaped (components, lanes): unsigned integers, or bools for one bit.
A source with one lane stands for every lane. For a per-component op, one component likewise stands for all.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nir._core import ffi, lib
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

Lanes = NDArray[Any]
Evaluator = Callable[..., Lanes]

DTYPES: dict[int, np.dtype[Any]] = {
    1: np.dtype(np.bool_),
    8: np.dtype(np.uint8),
    16: np.dtype(np.uint16),
    32: np.dtype(np.uint32),
    64: np.dtype(np.uint64),
}
BITS = {dtype: bits for bits, dtype in DTYPES.items()}
_BYTES = ffi.typeof("char[]")


class _Layout(NamedTuple):
    dest_shape: tuple[int, int]
    elements: int
    strides: Any  # size_t[]
    spread: tuple[int, ...]  # sources that broadcast along one axis only, which a stride cannot express


def evaluate(op: str | int, *sources: Lanes, float_controls: int = 0) -> Lanes:
    """Apply an opcode, given by name or number, at the width of its sources. The result is a new array.

    `float_controls` is a shader's float_controls_execution_mode. Raises ValueError if the sources do not fit the op.
    """
    return _prepare_for(op, float_controls, *[source.dtype for source in sources])(*sources)


@cache
def prepare(op: str | int, bits: int, float_controls: int = 0) -> Evaluator:
    """`evaluate` as a function of the sources alone. `bits` is the width of the op's unsized types, if it has any."""
    number = _number(op)
    info = ALU_OPS[number]
    if info.bits and bits not in info.bits:
        raise ValueError(f"{info.name} is not defined at {bits} bits, only at {_listed(*info.bits)}")
    dest_dtype = DTYPES[info.dest.bits or bits]
    expected = [DTYPES[type_.bits or bits] for type_ in info.srcs]
    from_buffer, nir_eval, empty = ffi.from_buffer, lib.nir_eval, np.empty

    def run(*sources: Lanes) -> Lanes:
        dtypes, shapes, pointers = [], [], []
        for source in sources:
            dtypes.append(source.dtype)
            shapes.append(source.shape)
            try:
                pointers.append(from_buffer(_BYTES, source))
            except ValueError:  # not contiguous
                pointers.append(from_buffer(_BYTES, source.copy()))
        if dtypes != expected:
            raise ValueError(f"{info.name} takes sources of ({_listed(*expected)}), not ({_listed(*dtypes)})")
        dest_shape, elements, strides, spread = _layout(number, *shapes)
        for index in spread:
            whole = empty(dest_shape, expected[index])
            whole[...] = sources[index]
            pointers[index] = from_buffer(_BYTES, whole)
        dest = empty(dest_shape, dest_dtype)
        nir_eval(number, bits, float_controls, elements, pointers, strides, from_buffer(_BYTES, dest))
        return dest

    return run


def _number(op: str | int) -> int:
    number = OP_NUMBERS.get(op, -1) if isinstance(op, str) else op
    if not 0 <= number < len(ALU_OPS):
        raise ValueError(f"there is no ALU opcode {op!r}")
    return number


@cache
def _prepare_for(op: str | int, float_controls: int, *dtypes: np.dtype[Any]) -> Evaluator:
    info = ALU_OPS[_number(op)]
    if len(dtypes) != len(info.srcs) or not BITS.keys() >= set(dtypes):
        raise ValueError(f"{info.name} takes {len(info.srcs)} unsigned or bool sources, not ({_listed(*dtypes)})")
    widths = (BITS[dtype] for dtype, type_ in zip(dtypes, info.srcs, strict=True) if not type_.bits)
    return prepare(op, next(widths, 0), float_controls)


@lru_cache(maxsize=4096)
def _layout(number: int, *shapes: tuple[int, ...]) -> _Layout:
    """Check the sources' shapes, so that C reads only what they hold."""
    info = ALU_OPS[number]
    if any(len(shape) != 2 for shape in shapes):
        raise ValueError(f"{info.name} takes sources shaped (components, lanes), not {_listed(*shapes)}")
    components = info.dest.components or next((rows for rows, _ in shapes if rows != 1), 1)
    lanes = next((columns for _, columns in shapes if columns != 1), 1)

    strides, spread = [], []
    for index, (shape, type_) in enumerate(zip(shapes, info.srcs, strict=True)):
        whole, single = (type_.components or components, lanes), (type_.components or 1, 1)
        if shape not in (whole, single):
            if type_.components or shape not in ((components, 1), (1, lanes)):
                raise ValueError(f"source {index} of {info.name} is shaped {shape}, expected {whole}")
            spread.append(index)
        strides.append(int(shape != single))
    elements = lanes if info.dest.components else components * lanes
    return _Layout((components, lanes), elements, ffi.new("size_t[]", strides), tuple(spread))


def _listed(*items: object) -> str:
    return ", ".join(map(str, items))
