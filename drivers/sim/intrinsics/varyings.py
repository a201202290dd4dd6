"""Interpolation, emitting vertices, and the inputs and outputs that `nir.lower_io` has made of variables."""

from collections.abc import Callable
from functools import partial

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.images import number_type
from drivers.sim.intrinsics.memory import load_step, store_step
from drivers.sim.lanes import bit_patterns, floats, signed, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.paths import Index, Path
from drivers.sim.memory.regions import Storage
from drivers.sim.stages.graphics import Invocations
from drivers.sim.stages.interface import MAX_SCALARS, Port, Scalar, interpolation_of, slot_of
from nir.views import datatypes as t

_MAX_VERTICES = 32
_SLOT_BYTES = 16


def _graphics(m: Machine) -> Invocations:
    if not isinstance(m, Invocations):
        raise Unsupported("only graphics stages have inputs and outputs")
    return m


@simulates("emit_vertex", "end_primitive")
def emit(c: Compiler, instr: nir.Intrinsic) -> Step:
    is_vertex, stream = instr.op == "emit_vertex", instr.indices["stream_id"]
    return lambda m: _graphics(m).emit(is_vertex, stream)


def _offset_reader(c: Compiler, instr: nir.Intrinsic) -> Callable[[Invocations], Array]:
    """How far from the pixel's centre an instruction interpolates, as (2, lanes) floats."""
    named, place = instr.named, instr.op.rsplit("_", 1)[1]
    slot = c.slot(named[place]) if place in named else None

    def read(m: Invocations) -> Array:
        given = None if slot is None else widen(m.values[slot], m.lanes)[:, : m.inputs.lanes]
        if place == "offset" and given is not None:
            offset = floats(given)
        elif place == "sample":
            offset = m.inputs.sample_offset(None if given is None else signed(given)[0])
        else:
            offset = m.inputs.centroid_offset() if place == "centroid" else np.zeros((2, 1))
        return m.padded(np.broadcast_to(offset, (2, m.inputs.lanes)).astype(np.float32))

    return read


def _load_anew(c: Compiler, instr: nir.Intrinsic, path: Path, read: Callable[[Invocations, Scalar], Array]) -> Step:
    """Load from a copy of an input whose scalars `read` gives."""
    storage, load = path.root, load_step(c, instr, path)
    if not isinstance(storage, Storage) or storage.mode != "shader_in":
        raise Unsupported(f"{instr.op} is simulated only on an input variable")

    def step(machine: Machine) -> None:
        m = _graphics(machine)
        regions, m.regions = m.regions, {storage: storage.allocate(m.lanes, 1)}
        m.read_inputs(storage, m.regions[storage], partial(read, m))
        load(m)
        m.regions = regions

    return step


@simulates("interp_deref_at_centroid", "interp_deref_at_sample", "interp_deref_at_offset")
def interpolate(c: Compiler, instr: nir.Intrinsic) -> Step:
    path, offset = c.pointers.path(instr.named["deref"]), _offset_reader(c, instr)
    return _load_anew(c, instr, path, lambda m, scalar: m.read_scalar(scalar, offset(m)))


@simulates("interp_deref_at_vertex")
def at_vertex(c: Compiler, instr: nir.Intrinsic) -> Step:
    vertex = c.slot(instr.named["vertex"])

    def read(m: Invocations, scalar: Scalar) -> Array:
        corners = np.atleast_2d(m.read_scalar(scalar._replace(interpolation="explicit")))
        return np.take_along_axis(corners, widen(m.values[vertex], m.lanes) % len(corners), axis=0)

    return _load_anew(c, instr, c.pointers.path(instr.named["deref"]), read)


@simulates(*(f"load_barycentric_{place}" for place in ("pixel", "centroid", "sample", "at_sample", "at_offset")))
def barycentric(c: Compiler, instr: nir.Intrinsic) -> Step:
    """Only load_interpolated_input reads the result, so it can be the offset from the pixel's centre."""
    offset, dest = _offset_reader(c, instr), c.define(instr)

    def step(m: Machine) -> None:
        m.values[dest] = bit_patterns(offset(_graphics(m)))

    return step


def _lowered_path(c: Compiler, instr: nir.Intrinsic, value: nir.Instr, interpolation: str) -> Path:
    """Each run of locations gets a variable of its own, with four bytes a component."""
    named, indices = instr.named, instr.indices
    mode = "shader_in" if "input" in instr.op else "shader_out"
    slot, location, count, blend = indices["slot"], indices["location"], indices["range"], indices.get("blend_index", 0)
    element = named.get("vertex") or named.get("primitive")
    most = max(_MAX_VERTICES, c.info["max_vertices_out"], c.info["max_primitives_out"])
    if slot == "VARYING_SLOT_PRIMITIVE_INDICES" and not element:
        raise Unsupported("PrimitiveIndicesNV is not simulated once it is lowered")
    size, vertices = count * _SLOT_BYTES, most if element else 0
    if 4 * count > MAX_SCALARS:
        raise Unsupported(f"an input or output of {count} locations is not simulated")
    storage = c.pointers.whole(mode, size * (vertices or 1), f"{slot} {location} ({count}, {blend}, {interpolation})")
    port = c.program.ports.setdefault(storage, Port(vertices, size if vertices else 0, {}, "primitive" in named))

    dtype = number_type(indices.get("dest_type") or indices["src_type"], max(value.bit_size, 8))
    dtype, width = np.dtype("u4") if value.bit_size == 1 else dtype, 2 if value.bit_size == 64 else 1
    offset, first = named["offset"], indices["component"]
    for row in offset.values if isinstance(offset, nir.Const) else range(count):
        for index in range(value.num_components):
            component = 4 * row + first + index * width
            if (indices.get("wrmask", -1) >> index) & 1 and 4 * component < size:
                key = slot_of(c.stage, slot, location, component, blend)
                port.scalars[4 * component] = Scalar(key, dtype, 4 * component, interpolation_of(interpolation, dtype))
    steps = [Index(element, size, vertices)] if element else []
    type_ = t.Vector("uint", value.num_components, 4 * width)
    return Path(storage, mode, type_, 4 * first, (*steps, Index(offset, _SLOT_BYTES, count)))


@simulates("load_input", "load_output", "load_per_vertex_input", "load_input_vertex", "load_per_vertex_output")
@simulates("load_per_primitive_input", "load_per_primitive_output")
def load_lowered(c: Compiler, instr: nir.Intrinsic) -> Step:
    per_vertex = "vertex" in instr.op
    return load_step(c, instr, _lowered_path(c, instr, instr, "EXPLICIT" if per_vertex else "FLAT"))


@simulates("store_output", "store_per_vertex_output", "store_per_primitive_output")
def store_lowered(c: Compiler, instr: nir.Intrinsic) -> Step:
    per_vertex = "vertex" in instr.op
    return store_step(c, instr, _lowered_path(c, instr, instr.named["value"], "EXPLICIT" if per_vertex else "FLAT"))


@simulates("load_interpolated_input")
def load_interpolated(c: Compiler, instr: nir.Intrinsic) -> Step:
    source = instr.named["barycentric"]
    if not isinstance(source, nir.Intrinsic) or "interp_mode" not in source.indices:
        raise Unsupported("load_interpolated_input is simulated only on the result of a load_barycentric")
    path = _lowered_path(c, instr, instr, source.indices["interp_mode"])
    if source.op == "load_barycentric_pixel":
        return load_step(c, instr, path)
    offset = c.slot(source)
    return _load_anew(c, instr, path, lambda m, scalar: m.read_scalar(scalar, widen(floats(m.values[offset]), m.lanes)))
