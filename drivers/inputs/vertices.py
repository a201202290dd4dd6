"""Vertex buffers, by name or location, checked against the inputs of the vertex shader."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array, Format, parse_format
from drivers.inputs.dtypes import scalar_dtype
from drivers.inputs.signature import Signature, unknown_name
from drivers.resources import as_bytes, format_of
from drivers.state import Attribute
from nir.views.datatypes import unwrap
from nir.views.interface import Varying
from vtn.errors import printable
from vtn.spirv.generated.enums import StorageClass


class VertexBuffer:
    """A checked attribute. `count` is how many values of it the buffer holds, and `reader` the input that takes it."""

    def __init__(self, location: int, given: Attribute | Array, reader: Varying | None, is_read: bool) -> None:
        self.location = location
        self.is_read = is_read
        self.name = f"location {location}" + (printable(f" ({reader.name})") if reader and reader.name else "")
        if isinstance(given, np.ndarray):
            given = Attribute(given, _row_format(given, self.name))
        if not isinstance(given, Attribute):
            raise UsageError(f"{self.name} holds a {type(given).__name__}, expected a NumPy array or Attribute")
        self.format = parse_format(given.format) if isinstance(given.format, str) else given.format
        self.stride = self.format.size if given.stride is None else given.stride
        if min(self.stride, given.offset) < 0:
            raise UsageError(f"{self.name} has a negative offset or stride")
        self.per_instance = given.per_instance
        self.data = as_bytes(np.ascontiguousarray(given.data), self.name)[given.offset :]
        room = self.data.size - self.format.size
        self.count = 0 if room < 0 else room // self.stride + 1 if self.stride else 1 << 32


def vertex_buffers(signature: Signature, given: Mapping[Any, Attribute | Array]) -> dict[int, VertexBuffer]:
    """By location. An input that takes several locations, as a matrix does, takes an array with an axis for them."""
    if not isinstance(given, Mapping):
        raise UsageError(f"vertices are a {type(given).__name__}, expected a dict from names or locations")
    inputs = signature.vertex_inputs
    readers = {location: varying for varying in inputs for location in locations_of(varying)}
    buffers = {}
    for key, value in given.items():
        for location, part in _parts(signature, key, value).items():
            reader = readers.get(location)
            if location in buffers:
                raise UsageError(f"the vertex buffer of location {location} is given twice")
            is_read = bool(reader and reader.location in signature.used.locations)
            is_read |= not signature.knows_vertex_inputs
            buffers[location] = buffer = VertexBuffer(location, part, reader, is_read)
            if reader and is_read and isinstance(part, np.ndarray):
                _check_type(buffer, part, reader)
    return buffers


def _parts(signature: Signature, key: Any, value: Attribute | Array) -> dict[int, Attribute | Array]:
    if not isinstance(key, str):
        if not isinstance(key, int | np.integer) or key < 0:
            raise UsageError(f"{key!r} is neither the name nor the location of a vertex input")
        return {int(key): value}
    varying = next((each for each in signature.vertex_inputs if each.name == key), None)
    if varying is None:
        if key in signature.declared([StorageClass.Input]):
            return {}
        raise unknown_name(key, "vertex input", (each.name for each in signature.vertex_inputs))
    locations = locations_of(varying)
    if len(locations) == 1:
        return {locations[0]: value}
    if not isinstance(value, np.ndarray) or value.shape[1:2] != (len(locations),):
        raise UsageError(f"{key} is {varying.type}, so it takes an array of shape (vertices, {len(locations)}, ...)")
    return {location: value[:, index] for index, location in enumerate(locations)}


def _vector(type_: nir.Type) -> tuple[nir.Type, int]:
    """What an input's arrays and matrices are made of, and how many of those it has."""
    inner, lengths = unwrap(type_)
    if isinstance(inner, nir.Matrix):
        return inner.element, math.prod(lengths) * inner.columns
    return inner, math.prod(lengths)


def locations_of(varying: Varying) -> range:
    """Where each of its vectors starts. A dvec3 or a dvec4 takes two locations."""
    vector, count = _vector(varying.type)
    first, step = varying.location or 0, 2 if vector.size > 16 else 1
    return range(first, first + step * min(count, 1024), step)


def _row_format(rows: Array, what: str) -> Format:
    if rows.dtype.names:
        raise UsageError(f"{what} holds a structured array; give one of its fields, such as {rows.dtype.names[0]!r}")
    if rows.ndim not in (1, 2):
        raise UsageError(f"{what} has shape {rows.shape}, expected a row for each vertex")
    return format_of(rows, rows.shape[1] if rows.ndim == 2 else 1)


def _check_type(buffer: VertexBuffer, rows: Array, reader: Varying) -> None:
    vector = _vector(reader.type)[0]
    if isinstance(vector, nir.Vector):
        wanted, given = scalar_dtype(vector.base), buffer.format.dtype
        if (wanted.kind == "f") != (given.kind == "f") or (wanted.itemsize == 8) != (given.itemsize == 8):
            raise UsageError(f"the data for {buffer.name} is {rows.dtype}, but the input is {vector}: use {wanted}")
