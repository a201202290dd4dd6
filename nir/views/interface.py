"""What a shader says of itself, and what it needs of a pipeline, as plain data."""

import struct
from itertools import compress
from math import prod
from typing import Any, NamedTuple

from nir._core import lib
from nir.enums import Info
from nir.options import Options, parse_options
from nir.tables import fields
from nir.tables.slots import NUMBERED_SLOTS
from nir.views import nodes, reader
from nir.views.datatypes import Array, Image, Opaque, Struct, Type, Vector, unwrap
from nir.views.nodes import Variable
from nir.views.owner import Owner

_SLOT_ORDER = {name: slot for slot, name in fields.SLOT.names.items()}
_ZERO_INFO: dict[str, Any] = {}  # Most fields of any shader are zero, so what that means is worked out once.
_NUMBERED = {fields.SLOT.names[slot] for slot in NUMBERED_SLOTS}
_FLOAT_CODES = {"float16_t": "<e", "float": "<f", "double": "<d"}
_WIDENINGS = {"bfloat16_t": "bf2f", "e4m3fn_t": "e4m3fn2f", "e5m2_t": "e5m22f"}


class Varying(NamedTuple):
    """An input, an output or a system value. A built-in has no `location`."""

    name: str
    type: Type
    slot: str
    location: int | None
    component: int
    interpolation: str
    flags: frozenset[str]


class Descriptor(NamedTuple):
    """`kind` is Vulkan's descriptor type, in lower case. `length` is 1 for no array, and 0 for an unsized one."""

    name: str
    set: int
    binding: int
    kind: str
    length: int
    type: Type
    access: frozenset[str]


class SpecConstant(NamedTuple):
    """`value` is the one that the shader was translated with: the caller's if `given`, and else the default."""

    id: int
    name: str
    type: Type
    value: Any
    given: bool


class Interface(NamedTuple):
    stage: str
    inputs: list[Varying]
    outputs: list[Varying]
    system_values: list[Varying]
    descriptors: list[Descriptor]
    push_constants: Type | None
    workgroup_size: tuple[int, int, int] | None
    spec_constants: list[SpecConstant]

    def as_dict(self) -> dict[str, Any]:
        """What JSON can hold, and what compares equal between shaders. A type is its name and size in bytes."""
        return {name: _plain(value) for name, value in self._asdict().items()}


def _plain(value: object) -> Any:
    match value:
        case Varying() | Descriptor() | SpecConstant():
            return {name: _plain(part) for name, part in value._asdict().items()}
        case Type():
            return {"name": str(value), "size": value.size}
        case frozenset():
            return sorted(value)
        case list() | tuple():
            return [_plain(item) for item in value]
    return value


def info(shader: Owner) -> dict[str, Any]:
    words = reader.fetch_words(shader, lib.nir_read_info, 0)
    if not _ZERO_INFO:
        _ZERO_INFO.update({name: reader.decode(shader, format_, 0) for name, format_ in fields.INFO_FIELDS.items()})
    rows = compress(zip(fields.INFO_FIELDS.items(), words, strict=True), words)
    own = {name: reader.decode(shader, format_, word) for (name, format_), word in rows}
    return _ZERO_INFO | own | {"stage": stage(shader)}


def stage(shader: Owner) -> str:
    word = reader.fetch_words(shader, lib.nir_read_info, 0)[Info.stage]
    return str(reader.decode(shader, fields.INFO_FIELDS["stage"], word)).removeprefix("MESA_SHADER_").lower()


def options(shader: Owner) -> Options:
    text = reader.fetch_words(shader, lib.nir_read_info, Info.options)[0]
    return parse_options(reader.string_at(shader, text) if text else "")


def workgroup_size(shader: Owner) -> tuple[int, int, int] | None:
    words = reader.fetch_words(shader, lib.nir_read_info, 0)
    size = words[Info.workgroup_size_x], words[Info.workgroup_size_y], words[Info.workgroup_size_z]
    return size if any(size) else None


def _varying(part: Variable, whole: Variable) -> Varying:
    type_ = part.type
    for length in reversed(unwrap(whole.type)[1] if part != whole else []):
        type_ = Array(type_, length)
    location = part.location if part.slot in _NUMBERED else None
    return Varying(part.name, type_, part.slot, location, part.component, part.interpolation, part.flags)


def _varyings(variables: list[Variable], mode: str) -> list[Varying]:
    """An I/O block stands for its members, as if it had been split. They come in the order of slots and locations."""
    found = [_varying(part, whole) for whole in variables if whole.mode == mode for part in whole.members or [whole]]
    return sorted(found, key=lambda varying: (_SLOT_ORDER[varying.slot], varying.location or 0, varying.component))


def _descriptor_kind(variable: Variable, type_: Type, stage: str) -> str | None:
    match variable.mode, type_:
        case "ubo", _:
            return "uniform_buffer"
        case "ssbo", _:
            return "storage_buffer"
        case "uniform" | "image", Image(dim="Subpass" | "Subpass-MSAA"):
            return "input_attachment"
        case "uniform" | "image", Image(base, "Buf"):
            return "storage_texel_buffer" if base == "image" else "uniform_texel_buffer"
        case "uniform" | "image", Image(base):
            return {"sampler": "combined_image_sampler", "texture": "sampled_image", "image": "storage_image"}[base]
        case "uniform", Opaque("bare_sampler"):
            return "sampler"
        case "uniform", Vector("uint64_t", 1) if stage != "kernel" and "default_block" not in variable.flags:
            return None if variable.uses else "acceleration_structure"  # which is reached through its binding
    return None


def _number(bits: int, scalar: Vector) -> bool | int | float:
    bits %= 1 << scalar.bit_size
    if scalar.base in _WIDENINGS:
        import numpy as np

        from nir.evaluate import evaluate

        return float(evaluate(_WIDENINGS[scalar.base], np.array([[bits]], f"u{scalar.size}")).view(np.float32).item())
    data = bits.to_bytes(scalar.size, "little")
    if scalar.base in _FLOAT_CODES:
        return float(struct.unpack(_FLOAT_CODES[scalar.base], data)[0])
    return bits != 0 if scalar.base == "bool" else int.from_bytes(data, "little", signed=scalar.base.startswith("int"))


def _spec_constants(shader: Owner) -> list[SpecConstant]:
    """One for each SpecId. A workgroup size often shares its id with a named constant, which then stands for both."""
    found: dict[int, SpecConstant] = {}
    for spec_id, name, base, length, bits, given in shader.spec_constants:
        if spec_id not in found or (name and not found[spec_id].name):
            scalar = Vector(fields.BASE.names[base])
            numbers = tuple(_number(bits >> (scalar.bit_size * index), scalar) for index in range(length or 1))
            type_, value = (Array(scalar, length), numbers) if length else (scalar, numbers[0])
            found[spec_id] = SpecConstant(spec_id, name.decode(errors="replace"), type_, value, given)
    return [found[spec_id] for spec_id in sorted(found)]


def interface(shader: Owner) -> Interface:
    own_stage, descriptors = stage(shader), []
    variables = [variable for variable in nodes.variables(shader) if "unused" not in variable.flags or variable.uses]
    for variable in variables:
        type_, lengths = unwrap(variable.type)
        if kind := _descriptor_kind(variable, type_, own_stage):
            place = variable.descriptor_set, variable.binding
            descriptors.append(Descriptor(variable.name, *place, kind, prod(lengths), type_, variable.access))
    descriptors.sort(key=lambda descriptor: (descriptor.set, descriptor.binding))
    blocks = (variable.type for variable in variables if variable.mode == "push_const")
    return Interface(
        own_stage,
        _varyings(variables, "shader_in"),
        _varyings(variables, "shader_out"),
        _varyings(variables, "system"),
        descriptors,
        next((block for block in blocks if isinstance(block, Struct)), None),
        workgroup_size(shader),
        _spec_constants(shader),
    )
