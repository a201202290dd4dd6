"""A block's bytes from a mapping of its members."""

from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.dtypes import RAW_FLOATS, Dtype, matrix_steps, member_names, mismatch, scalar_dtype
from drivers.resources import MAX_RESOURCE_BYTES
from nir.views.datatypes import unwrap


class _Leaf(NamedTuple):
    """The caller's `holder[key]` as `numbers`, and where those go in the block."""

    path: str
    holder: Any
    key: Any
    numbers: Array
    offset: int
    strides: tuple[int, ...]

    def within(self, data: Array) -> Array:
        return np.ndarray(self.numbers.shape, self.numbers.dtype, data, self.offset, self.strides)


class Packed:
    """`data` holds the members at the shader's offsets. A matrix is given as the shader indexes it: by column."""

    def __init__(self, block: nir.Struct, members: Mapping[str, Any], what: str) -> None:
        self._what = what
        self._leaves: list[_Leaf] = []
        self._size = block.size
        self._add(block, [members], 0, "", 0)
        if self._size > MAX_RESOURCE_BYTES:
            raise UsageError(f"{what} takes {self._size:,} bytes, and the limit is {MAX_RESOURCE_BYTES:,}")
        self.data: Array = np.zeros(self._size, np.uint8)
        for leaf in self._leaves:
            leaf.within(self.data)[...] = leaf.numbers

    def write_back(self) -> None:
        """Give the caller what a shader has changed: in an array where there is one, and else in the mapping."""
        for leaf in self._leaves:
            given, now = leaf.holder[leaf.key], leaf.within(self.data)
            if now.tobytes() == leaf.numbers.tobytes():
                continue
            if isinstance(given, np.ndarray) and given.flags.writeable and _can_hold(given, now):
                given[...] = now.reshape(-1).view(given.dtype).reshape(given.shape) if given.dtype.names else now
            elif not isinstance(given, np.ndarray) and isinstance(leaf.holder, MutableMapping | MutableSequence):
                leaf.holder[leaf.key] = now.tolist()
            else:
                raise self._error(leaf.path, f"is written to, so give it as a writeable array of {now.dtype}")

    def _error(self, path: str, problem: str) -> UsageError:
        return UsageError(f"{self._what}: {path} {problem}" if path else f"{self._what} {problem}")

    def _add(self, type_: nir.Type, holder: Any, key: Any, path: str, offset: int) -> None:
        value = holder[key]
        if isinstance(type_, nir.Array) and not type_.length and _has_length(value):
            self._size = max(self._size, offset + len(value) * type_.step)
            if not len(value):
                return
            type_ = nir.Array(type_.element, len(value), type_.step)
        if isinstance(value, np.ndarray | np.void) and value.dtype.names:
            numbers = self._records(type_, np.asarray(value), path)
            self._leaves.append(_Leaf(path, holder, key, numbers, offset, (1,)))
            self._size = max(self._size, offset + numbers.size)
        elif isinstance(type_, nir.Struct):
            for name, member, start in zip(self._names(type_, value, path), type_.members, type_.offsets, strict=True):
                self._add(member.type, value, name, f"{path}.{name}" if path else name, offset + start)
        elif isinstance(type_, nir.Array) and isinstance(unwrap(type_)[0], nir.Struct):
            if not _has_length(value) or len(value) != type_.length:
                raise self._error(path, f"is {type_}, expected a list of that length or a structured array")
            for index in range(type_.length):
                self._add(type_.element, value, index, f"{path}[{index}]", offset + index * type_.step)
        else:
            base, shape, strides = _layout(type_)
            numbers = self._numbers(value, base, path, type_)
            if numbers.shape != shape:
                raise self._error(path, f"is {type_}, of shape {shape}, but its value has shape {numbers.shape}")
            self._leaves.append(_Leaf(path, holder, key, numbers, offset, strides))

    def _names(self, struct: nir.Struct, value: object, path: str) -> list[str]:
        names = member_names(struct)
        if not isinstance(value, Mapping):
            raise self._error(path, f"is the struct {struct}, expected a mapping of {', '.join(names)}")
        problems = []
        if unknown := [repr(key) for key in value if key not in names]:
            problems.append(f"has no member {', '.join(unknown)}")
        if missing := [name for name in names if name not in value]:
            problems.append(f"needs a value for {', '.join(missing)}")
        if problems:
            raise self._error(path, f"{' and '.join(problems)}; its members are {', '.join(names)}")
        return names

    def _records(self, type_: nir.Type, records: Array, path: str) -> Array:
        """A structured array has a layout of its own, which must be the shader's."""
        reason = mismatch(type_, records)
        if not reason and not type_.size <= records.nbytes < type_.size + records.itemsize:
            reason = f"it has {records.nbytes} bytes, expected {type_.size}"
        if reason:
            raise self._error(path, f"does not fit {type_}: {reason}")
        return np.frombuffer(records.tobytes(), np.uint8)

    def _numbers(self, value: object, base: str, path: str, type_: nir.Type) -> Array:
        """Converted by value, unless that would change one by more than a float's rounding."""
        dtype = scalar_dtype(base)
        if base in RAW_FLOATS and getattr(value, "dtype", None) != dtype:
            raise self._error(path, f"is {type_}, which NumPy lacks, so give its bits as {dtype}")
        try:
            given = _exact(value, dtype)
            with np.errstate(over="raise", invalid="ignore"):
                numbers: Array = given.astype(dtype)
            if given.dtype.kind in ("biuf" if dtype.kind == "f" else "biu") and (
                dtype.kind == "f" or np.array_equal(numbers, given)
            ):
                return numbers
        except (TypeError, ValueError, ArithmeticError):
            pass
        raise self._error(path, f"is {type_}, and cannot be {value!r:.80}")


def _exact(value: object, dtype: Dtype) -> Array:
    """NumPy makes floats of a list that has both small integers and ones past the range of int64."""
    given = np.asarray(value)
    if dtype == np.uint64 and given.dtype.kind == "f" and not isinstance(value, np.ndarray):
        items = np.array(value, object)
        return items.astype(dtype) if all(isinstance(item, int) for item in items.flat) else given
    return given


def _has_length(value: object) -> bool:
    return value.ndim > 0 if isinstance(value, np.ndarray) else isinstance(value, Sequence)


def _can_hold(given: Array, results: Array) -> bool:
    return bool(given.dtype.names) or np.can_cast(results.dtype, given.dtype)


def _layout(type_: nir.Type) -> tuple[str, tuple[int, ...], tuple[int, ...]]:
    """The base, shape and strides of numbers in nested arrays."""
    match type_:
        case nir.Array(element, length):
            base, shape, strides = _layout(element)
            return base, (length, *shape), (type_.step, *strides)
        case nir.Matrix(base, rows, columns):
            return base, (columns, rows), matrix_steps(type_)
        case nir.Vector(base, components):
            return (base, (components,), (type_.step,)) if components > 1 else (base, (), ())
    raise UsageError(f"a {type_} cannot be given in a mapping")
