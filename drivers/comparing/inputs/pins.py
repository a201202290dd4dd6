"""The inputs that the user fixes. A name is spelt as in the source, and may stop early or leave out the block."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from drivers.comparing.inputs.data import Case, Datum, ImageDatum, Leaf, SamplerDatum, Shape
from drivers.comparing.inputs.filling import ALONE
from drivers.comparing.inputs.plan import Plan
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.signature import unknown_name
from drivers.resources import Image, Sampler, as_bytes

Where = tuple[int | slice, ...]

_STEP = re.compile(r"\.([^.\[\]]+)|\[([0-9]{1,9}|\*)\]")
_COMPONENTS = {letter: index for letters in ("xyzw", "rgba") for index, letter in enumerate(letters)}


def pin_all(plan: Plan, inputs: Mapping[Any, Any]) -> None:
    if not isinstance(inputs, Mapping):
        raise UsageError(f"inputs are a {type(inputs).__name__}, expected a dict from names to values")
    parts = [part for key, value in inputs.items() for part in _flattened(_name_of(key), value)]
    parts.sort(key=lambda part: not isinstance(part[1], Image))  # An image decides the format of its texels.
    pins = [(name, pin) for name, value in parts for pin in _pins(plan, name, value)]
    # A value may decide the length of an unsized array, so only now can we tell whether all of them agree.
    blank = Case(ALONE, {datum: np.zeros(datum.size(ALONE), np.uint8) for datum in plan.data} if pins else {})
    for name, pin in pins:
        try:
            pin(blank)
        except (ValueError, IndexError):
            raise UsageError(f"{name} does not fit the length that another input gives its array") from None
        plan.pins.append(pin)


def _name_of(key: object) -> str:
    match key:
        case str():
            return key
        case Integral():
            return f"set0.binding{key}"
        case (Integral() as descriptor_set, Integral() as binding):
            return f"set{descriptor_set}.binding{binding}"
    raise UsageError(f"an input is called {key!r}, expected a name, a binding or (set, binding)")


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    match value:
        case Mapping():
            for member, part in value.items():
                yield from _flattened(f"{name}.{member}", part)
        case (Image() as image, Sampler() as sampler):
            yield from ((name, image), (f"{name}.sampler", sampler))
        case [Mapping() | Image() | Sampler() | (Image(), Sampler()), *_]:
            for index, part in enumerate(value):
                yield from _flattened(f"{name}[{index}]", part)
        case _:
            yield name, value


def _pins(plan: Plan, name: str, value: Any) -> Iterator[Callable[[Case], None]]:
    found = _matches(plan, name)
    datum = found[0][0]
    is_whole = name in datum.names
    if is_whole and isinstance(datum, SamplerDatum) and isinstance(value, Sampler):
        datum.given = value
    elif is_whole and isinstance(datum, ImageDatum) and isinstance(value, Image):
        datum.take_after(value)
        yield partial(_set_bytes, datum, value.data.copy())
    elif is_whole and type(datum) is Datum and _is_bytes(value, len(found)):
        data = np.frombuffer(value, np.uint8) if isinstance(value, bytes | bytearray) else as_bytes(value.copy(), name)
        for leaf in (leaf for leaf in datum.leaves if leaf.shape[:1] == (0,) and len(data) > leaf.offset):
            datum.length = -(-(len(data) - leaf.offset) // leaf.strides[0])
        if len(data) > datum.size(ALONE):
            raise UsageError(f"{name} has {datum.size(ALONE)} bytes, but is given {len(data)}")
        yield partial(_set_bytes, datum, data)
    else:
        for datum, leaf, where in found:
            yield partial(_set, datum, leaf, where, _numbers(name, value, datum, leaf, where))


def _is_bytes(value: object, members: int) -> bool:
    """An array stands for the bytes of a block, unless the block has only one member."""
    if isinstance(value, np.ndarray):
        return members > 1 or value.dtype.names is not None
    return isinstance(value, bytes | bytearray)


def _matches(plan: Plan, name: str) -> list[tuple[Datum, Leaf, Where]]:
    """A datum's own name hides the members of others."""
    rooted = {
        datum: name[len(own) :]
        for datum in plan.data
        for own in datum.names
        if name.startswith(own) and _is_path(name[len(own) :])
    }
    for rests in (rooted, dict.fromkeys(plan.data, f".{name}") if _is_path(f".{name}") else {}):
        found = [
            (datum, leaf, where)
            for datum, rest in rests.items()
            for leaf in datum.leaves
            if (where := _follow(datum, leaf, rest)) is not None
        ]
        if len(owners := dict.fromkeys(datum.names[0] for datum, _, _ in found)) > 1:
            raise UsageError(f"{name!r} is in {' and '.join(owners)}, so put one of those before it")
        if found:
            return found
    known = [f"{datum.names[0]}{leaf.spell([])}" for datum in plan.data for leaf in datum.leaves]
    raise unknown_name(name, "input", [*known, *(own for datum in plan.data for own in datum.names)])


def _is_path(text: str) -> bool:
    return not _STEP.sub("", text)


def _follow(datum: Datum, leaf: Leaf, path: str) -> Where | None:
    """The part of a leaf that a path names, if any. An axis that the path passes over is taken whole."""
    steps = _STEP.findall(path)
    where: list[int | slice] = []
    for position, part in enumerate(leaf.parts):
        if not steps:
            break
        member, index = steps[0]
        if part is not None:
            if steps.pop(0)[0] != part:
                return None
        elif index == "*" or (index and position >= datum.own_axes):
            where.append(slice(None) if steps.pop(0)[1] == "*" else int(index))
        elif leaf.is_vector and position == len(leaf.parts) - 1 and member in _COMPONENTS:
            where.append(_COMPONENTS[steps.pop(0)[0]])
        else:
            where.append(slice(None))
    return None if steps else tuple(where)


def _numbers(name: str, value: Any, datum: Datum, leaf: Leaf, where: Where) -> Array:
    """A value, checked against the type and the shape. It decides the length of an unsized array."""
    try:
        given = np.array(value)
        with np.errstate(over="raise", invalid="ignore"):
            numbers: Array = given.real.astype(leaf.dtype)
        fits = given.dtype.kind in "biuf" and given.size > 0 and (numbers.dtype.kind == "f" or (numbers == given).all())
    except (TypeError, ValueError, ArithmeticError):
        fits = False
    if not fits:
        raise UsageError(f"{name} holds {leaf.base}, and cannot be {value!r:.80}")
    if leaf.shape[:1] == (0,) and not datum.own_axes:
        if where and isinstance(where[0], int):
            datum.length = max(datum.length or ALONE.length, where[0] + 1)
        elif numbers.ndim and numbers.shape != (element := _shape_of(datum, leaf, where, ALONE, name)[1:]):
            datum.length = max(numbers.size // int(np.prod(element)), 1)
    shape = _shape_of(datum, leaf, where, ALONE, name)
    own = shape[datum.own_axes :]
    if numbers.size == np.prod(own):
        return numbers.reshape(own)
    if numbers.shape != own[len(own) - numbers.ndim :]:
        raise UsageError(f"{name} has the shape {own}, but its value has {numbers.shape}")
    return numbers


def _shape_of(datum: Datum, leaf: Leaf, where: Where, shape: Shape, name: str) -> tuple[int, ...]:
    try:
        return np.shape(leaf.view(np.zeros(datum.size(shape), np.uint8))[where])
    except IndexError:
        raise UsageError(f"{name} is past the end of its array or vector") from None


def _set(datum: Datum, leaf: Leaf, where: Where, numbers: Array, case: Case) -> None:
    leaf.view(case.data[datum])[where] = numbers


def _set_bytes(datum: Datum, data: Array, case: Case) -> None:
    case.data[datum][: len(data)] = data
