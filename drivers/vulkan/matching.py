"""Floats against integers, and inputs against outputs. A device would run such a mistake and give garbage.

The simulator finds these in what its shaders do. Here there are only their declarations to go by.
"""

import nir
from drivers.errors import MismatchError
from drivers.formats import Format
from drivers.inputs.dtypes import scalar_dtype
from drivers.inputs.signature import Place, Signature
from drivers.inputs.vertices import locations_of
from drivers.pipeline import LAST_STAGES, DrawCall, Rendering
from drivers.resources import Descriptor, Image, SampledImage
from nir.views.datatypes import unwrap
from nir.views.interface import Varying
from vtn.errors import printable


def _differs(format: Format, base: str) -> bool:
    return (scalar_dtype(base).kind == "f") == format.is_integer


def check_images(signature: Signature, place: Place, descriptors: list[Descriptor]) -> None:
    types = [each.type for each in signature.descriptors.get(place, ()) if isinstance(each.type, nir.Image)]
    for item in descriptors if types else ():
        image = item.image if isinstance(item, SampledImage) else item
        if isinstance(image, Image) and all(_differs(image.format, each.texel) for each in types):
            raise MismatchError(f"{signature.describe(place)} is {image.format.name}, but the shader has a {types[0]}")


def check_draw(signature: Signature, call: Rendering) -> None:
    interfaces = signature.interfaces
    buffers = call.buffers if isinstance(call, DrawCall) else {}
    for varying in signature.vertex_inputs:
        for buffer in filter(None, map(buffers.get, locations_of(varying))):
            _check_format(f"the attribute at {buffer.name}", buffer.format, varying)
    if "fragment" not in interfaces:
        return
    for varying in _used(signature, "shader_out", interfaces["fragment"].outputs):
        for location in filter(call.targets.colors.__contains__, locations_of(varying)):
            _check_format(f"the target at location {location}", call.targets.colors[location].format, varying)
    last = next((interfaces[stage] for stage in LAST_STAGES if stage in interfaces), None)
    outputs = [each for each in last.outputs if each.location is not None] if last else []
    if last and not any(isinstance(unwrap(each.type)[0], nir.Struct) for each in outputs):
        written = {location for each in outputs for location in locations_of(each)}
        for varying in _used(signature, "shader_in", interfaces["fragment"].inputs):
            if varying.location not in written:
                problem = f"the {last.stage} shader has no output at location {varying.location}"
                raise MismatchError(printable(f"the fragment shader reads {varying.name}, but {problem}"))


def _used(signature: Signature, mode: str, varyings: list[Varying]) -> list[Varying]:
    """Those of the fragment shader's that have a location and that an instruction refers to."""
    shader = next(source.shader for source in signature.sources if source.shader.stage == "fragment")
    used = {(each.slot, each.location) for each in shader.variables if each.mode == mode and each.uses}
    return [each for each in varyings if (each.slot, each.location) in used]


def _check_format(what: str, format: Format, varying: Varying) -> None:
    inner = unwrap(varying.type)[0]
    if isinstance(inner, nir.Vector | nir.Matrix) and _differs(format, inner.base):
        raise MismatchError(printable(f"{what} is {format.name}, but {varying.name} is {varying.type}"))
