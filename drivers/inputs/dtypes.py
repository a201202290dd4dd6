"""A shader's types as NumPy's, and whether an array holds what a block expects."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from nir.views.datatypes import parts_of

Dtype = np.dtype[Any]
Scalar = tuple[str, int]  # "f" or "i", and the size. Signedness is left out, since it does not change the bits.

PADDED = "value"  # the one field of an element that is followed by padding
RAW_FLOATS = {"bfloat16_t": "u2", "e4m3fn_t": "u1", "e5m2_t": "u1"}  # NumPy lacks these, so they are given as bits
_CODES = {"bool": "u4", "int": "i4", "uint": "u4", "float16_t": "f2", "float": "f4", "double": "f8", **RAW_FLOATS}
_MOST_SCALARS = 4096  # of a block that are compared with an array


def scalar_dtype(base: str) -> Dtype:
    return np.dtype(_CODES.get(base) or base.removesuffix("_t"))


def member_names(struct: nir.Struct) -> list[str]:
    """A member without a name is called as NIR's text calls it."""
    return [member.name or f"field{index}" for index, member in enumerate(struct.members)]


def matrix_steps(matrix: nir.Matrix) -> tuple[int, int]:
    """The bytes from one column to the next, and from one row to the next."""
    return matrix.step, matrix.element.step


@lru_cache(maxsize=256)
def dtype_of(type_: nir.Type, length: int = 0) -> Dtype:
    """The type at its own offsets and strides. An unsized array gets `length` elements."""
    match type_:
        case nir.Vector(base, 1):
            return scalar_dtype(base)
        case nir.Vector(base, components):
            return _repeated(scalar_dtype(base), components, type_.step)
        case nir.Matrix(base, rows, columns):
            inner, outer = (columns, rows) if type_.row_major else (rows, columns)
            return _repeated(dtype_of(nir.Vector(base, inner)), outer, max(matrix_steps(type_)))
        case nir.Array(element, count):
            return _repeated(dtype_of(element), count or length, type_.step)
        case nir.Struct(_, members):
            names = member_names(type_)
            unique = [f"{name}_{i}" if name in names[:i] else name for i, name in enumerate(names)]
            formats = [dtype_of(member.type, length) for member in members]
            return _record(dict(zip(unique, zip(formats, type_.offsets, strict=True), strict=True)))
    raise UsageError(f"NumPy has no type like {type_}")


def element_dtype(array: nir.Array) -> Dtype:
    """An element with the padding that follows it."""
    return _padded(dtype_of(array.element), array.step)


def _repeated(element: Dtype, count: int, stride: int) -> Dtype:
    return np.dtype((_padded(element, stride), (count,)))


def _padded(element: Dtype, size: int) -> Dtype:
    """NumPy's subarrays have no stride, so only a struct can be longer than its content."""
    if element.itemsize == size:
        return element
    return _record(element.fields or {PADDED: (element, 0)}, itemsize=size)


def _record(fields: Mapping[str, Any], **size: int) -> Dtype:
    """`fields` has the type and the offset of each."""
    formats, offsets = ([field[part] for field in fields.values()] for part in (0, 1))
    description: Any = {"names": list(fields), "formats": formats, "offsets": offsets, **size}
    record: Dtype = np.dtype(description)
    return record


def only_array(type_: nir.Type) -> nir.Array | None:
    """The array that a type is, or that is all of a block."""
    if isinstance(type_, nir.Struct) and type_.offsets == (0,):
        type_ = type_.members[0].type
    return type_ if isinstance(type_, nir.Array) else None


def mismatch(type_: nir.Type, array: Array) -> str | None:
    """Why an array's numbers would be misread as the type, if they would. Bytes stand for anything."""
    if array.dtype.names:
        return _struct_mismatch(type_, array)
    if array.dtype == np.uint8 or array.dtype.kind in "VS" or not array.size:
        return None
    elements = only_array(type_)
    if elements and array.ndim > 1 and array.nbytes // len(array) == elements.element.size < elements.step:
        return f"its rows have {elements.element.size} bytes, but each {elements.element} is padded to {elements.step}"
    given = _scalar(array.dtype)
    return None if _scalars_in(type_) == {given} else _plain_mismatch(type_, array, given)


def _plain_mismatch(type_: nir.Type, array: Array, given: Scalar) -> str | None:
    """One array may stand for a block of mixed types, and uint32 is the usual carrier of bits. Then values tell."""
    parts = list(islice(_parts(type_, array.nbytes), _MOST_SCALARS))
    others = [part for part in parts if _scalar(scalar_dtype(part[2].base)) != given]
    if array.dtype == np.uint64:  # An address is often declared as a uvec2.
        others = [part for part in others if part[2] != nir.Vector("uint", 2)]
    is_mixed = len(others) < len(parts) and array.dtype not in (np.int64, np.float64)
    numbers = array.reshape(-1)
    if is_mixed and (array.itemsize != 4 or (len(numbers) > 2 and (numbers[:64] == numbers[0]).all())):
        return None
    if is_mixed or array.dtype == np.uint32:
        others = [part for part in others if part[2].alignment == 4 or not is_mixed]
        others = [part for part in others if _is_number(numbers[part[1] // 4])]
    return f"it is {array.dtype}, but {others[0][0]} is {others[0][2]}" if others else None


def _is_number(word: Any) -> bool:
    """Whether a word is a small whole number, which the bits of the other kind of number hardly ever spell."""
    return bool(1 <= abs(float(word)) < (1 << 23) and word == int(word))


def _struct_mismatch(type_: nir.Type, array: Array) -> str | None:
    given, elements = array.dtype, only_array(type_)
    if elements and array.size > 1 and max(given.itemsize, elements.step) % min(given.itemsize or 1, elements.step):
        return f"its elements have {given.itemsize} bytes, but each {elements.element} takes {elements.step}"
    struct = elements.element if elements else type_
    if isinstance(struct, nir.Struct):
        for name, offset in zip(member_names(struct), struct.offsets, strict=True):
            if given.fields and name in given.fields and given.fields[name][1] != offset:
                return f"it has {name} at byte {given.fields[name][1]}, but the shader has it at byte {offset}"
    for path, offset, vector in islice(_parts(type_, array.nbytes), _MOST_SCALARS):
        found = _scalar_at(given, offset)
        if found is None or (found.itemsize > 1 and _scalar(found) != _scalar(scalar_dtype(vector.base))):
            return f"it has {'no number' if found is None else found} at byte {offset}, where {path} is {vector}"
    return None


def _scalar(dtype: Dtype) -> Scalar:
    if dtype.kind == "c":
        return "f", dtype.itemsize // 2
    return "i" if dtype.kind in "ub" else dtype.kind, dtype.itemsize


@lru_cache(maxsize=256)
def _scalars_in(type_: nir.Type) -> frozenset[Scalar]:
    if isinstance(type_, nir.Vector | nir.Matrix):
        return frozenset([_scalar(scalar_dtype(type_.base))])
    return frozenset().union(*map(_scalars_in, parts_of(type_)))


def _parts(type_: nir.Type, end: int, path: str = "", offset: int = 0) -> Iterator[tuple[str, int, nir.Vector]]:
    """The name, offset and vector of each scalar before byte `end`. Two elements of an array stand for all."""
    if offset >= end:
        return
    match type_:
        case nir.Vector(_, components):
            for at in range(offset, min(offset + components * type_.step, end), type_.step):
                yield path, at, type_
        case nir.Matrix() | nir.Array():
            count = type_.columns if isinstance(type_, nir.Matrix) else min(type_.length or 2, 2)
            for index in range(count):
                yield from _parts(type_.element, end, f"{path}[{index}]", offset + index * type_.step)
        case nir.Struct(_, members):
            for name, member, start in zip(member_names(type_), members, type_.offsets, strict=True):
                yield from _parts(member.type, end, f"{path}.{name}" if path else name, offset + start)


def _scalar_at(dtype: Dtype, offset: int) -> Dtype | None:
    """The type of the number that starts at a byte of an array, if one does."""
    offset %= dtype.itemsize
    if dtype.subdtype:
        return _scalar_at(dtype.base, offset)
    if dtype.fields is not None:
        inside = [field for field in dtype.fields.values() if 0 <= offset - field[1] < field[0].itemsize]
        return _scalar_at(inside[-1][0], offset - inside[-1][1]) if inside else None
    return np.dtype(np.uint8) if dtype.kind in "VS" else None if offset % _scalar(dtype)[1] else dtype
