"""Which slot of a graphics pipeline each scalar of an input or output variable is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.sim.lanes import Dtype
from drivers.sim.memory import layout
from drivers.sim.memory.regions import Storage
from drivers.sim.raster.stage import Interpolation, Slot
from nir.views import datatypes as t

# SPIR-V's names for NIR's slots, without their prefixes.
_BUILT_INS = {
    "POS": "Position",
    "PSIZ": "PointSize",
    "CLIP_DIST0": "ClipDistance",
    "CULL_DIST0": "CullDistance",
    "PRIMITIVE_ID": "PrimitiveId",
    "LAYER": "Layer",
    "VIEWPORT": "ViewportIndex",
    "PNTC": "PointCoord",
    "TESS_LEVEL_OUTER": "TessLevelOuter",
    "TESS_LEVEL_INNER": "TessLevelInner",
    "VIEW_INDEX": "ViewIndex",
    "PRIMITIVE_SHADING_RATE": "PrimitiveShadingRateKHR",
    "PRIMITIVE_INDICES": "PrimitiveIndices",
    "CULL_PRIMITIVE": "CullPrimitiveEXT",
    "PRIMITIVE_COUNT": "PrimitiveCountNV",
    "TASK_COUNT": "TaskCountNV",
    "DEPTH": "FragDepth",
    "STENCIL": "FragStencilRefEXT",
    "SAMPLE_MASK": "SampleMask",
}
_NUMBERED = ("VERT_ATTRIB_GENERIC", "VARYING_SLOT_VAR", "VARYING_SLOT_PATCH", "FRAG_RESULT_DATA")
_INTERPOLATIONS: dict[str, Interpolation] = {"FLAT": "flat", "NOPERSPECTIVE": "noperspective", "EXPLICIT": "explicit"}
MAX_SCALARS = 4096


class Scalar(NamedTuple):
    """`offset` is in bytes, within one vertex if the variable has many. `place` is center, centroid or sample."""

    slot: Slot
    dtype: Dtype
    offset: int
    interpolation: Interpolation = "flat"
    place: str = "center"


@dataclass
class Port:
    """How a variable is connected. If `vertices` is not 0, it is an array with an element for each vertex."""

    vertices: int = 0
    vertex_step: int = 0
    scalars: dict[int, Scalar] = field(default_factory=dict)  # by offset
    per_primitive: bool = False  # The elements are those of a mesh's primitives.


class Capture(NamedTuple):
    """A scalar that transform feedback records. Its `offset` counts from the start of a vertex in the buffer."""

    scalar: Scalar
    buffer: int
    stride: int
    stream: int


def slot_of(stage: str, slot: str, location: int, component: int, blend_index: int = 0) -> Slot:
    """`component` counts from the start of `location`, and may run on past its four."""
    if slot in _NUMBERED:
        return ("Index1", component) if blend_index else (location + component // 4, component % 4)
    name = _BUILT_INS.get(slot.removeprefix("VARYING_SLOT_").removeprefix("FRAG_RESULT_"))
    if name is None:
        raise Unsupported(f"the input or output {slot} is not simulated")
    return "FragCoord" if (stage, name) == ("fragment", "Position") else name, component


def interpolation_of(name: str, dtype: Dtype) -> Interpolation:
    """From NIR's name. Only floats of up to 32 bits can be interpolated."""
    mode = _INTERPOLATIONS.get(name.removeprefix("INTERP_MODE_"), "smooth")
    return mode if mode == "explicit" or (dtype.kind == "f" and dtype.itemsize < 8) else "flat"


def _dtype(vector: t.Vector) -> Dtype:
    kind = "f" if vector.base in ("float", "double", "float16_t") else "i" if vector.base.startswith("int") else "u"
    return np.dtype(f"{kind}{vector.alignment}")


def port_of(stage: str, storage: Storage) -> Port:
    variable, type_, port = storage.variable, storage.type, Port()
    assert variable is not None
    if isinstance(type_, t.Array) and (variable.is_arrayed or variable.slot == "VARYING_SLOT_PRIMITIVE_INDICES"):
        port, type_ = Port(type_.length, type_.step), type_.element
    if type_.size > 8 * MAX_SCALARS:
        raise Unsupported(f"{storage.name} has more than {MAX_SCALARS} components")
    port.per_primitive = any("per_primitive" in part.flags for part in (variable, *variable.members))
    for _, _, start, scalars in _parts(stage, variable, type_):
        port.scalars |= {start + each.offset: each._replace(offset=start + each.offset) for each in scalars}
    return port


def captures_of(shader: nir.Shader) -> list[Capture]:
    """Each element of an array of blocks goes into the next buffer."""
    found = []
    for variable in (variable for variable in shader.variables if variable.mode == "shader_out"):
        for part, element, _, scalars in _parts(shader.stage, variable, variable.type):
            if "xfb" in part.flags:
                own, whole = part.fields, variable.fields
                buffer, stride, stream = (own[name] or whole[name] for name in ("xfb_buffer", "xfb_stride", "stream"))
                placed = (each._replace(offset=own["offset"] + each.offset) for each in scalars)
                found += [Capture(each, buffer + element, stride, stream) for each in placed]
    return found


def _parts(
    stage: str, variable: nir.Variable, type_: t.Type
) -> Iterator[tuple[nir.Variable, int, int, Iterator[Scalar]]]:
    """A variable, or each member of each of its blocks: that part, the block's index, its offset, and its scalars."""
    block, lengths = t.unwrap(type_)
    if not variable.members:
        yield variable, 0, 0, _scalars(stage, variable, type_, 0)
        return
    assert isinstance(block, t.Struct)
    for element in range(int(np.prod(lengths))):
        start = element * t.align(block.size, block.alignment)
        for member, part, offset in zip(variable.members, block.members, block.offsets, strict=True):
            yield member, element, start + offset, _scalars(stage, member, part.type, element * block.slots)


def _scalars(stage: str, variable: nir.Variable, type_: t.Type, skipped: int) -> Iterator[Scalar]:
    slot, flags, blend_index = variable.slot, variable.flags, variable.fields["index"]
    location, component, numbered = variable.location + skipped, variable.component, slot in _NUMBERED
    place = "sample" if "sample" in flags else "centroid" if "centroid" in flags else "center"
    for offset, vector in layout.vectors_of(type_) if slot != "NONE" and variable.mode != "system" else ():
        dtype = _dtype(vector)
        mode = "explicit" if "per_vertex" in flags else interpolation_of(variable.interpolation, dtype)
        for index in range(vector.components):
            at = component + index * (2 if numbered and vector.bit_size == 64 else 1)
            key = slot_of(stage, slot, location, at, blend_index)
            yield Scalar(key, dtype, offset + index * vector.step, mode, place)
        if numbered:
            location += vector.slots
        else:
            component += vector.components
