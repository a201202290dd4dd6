"""Holds what a dispatch or a draw is given against what its shaders declare, and against the profile."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

import nir
from caps import Profile
from drivers.errors import Finding
from drivers.formats import Format
from drivers.pipeline import DrawCall, Rendering
from drivers.resources import Bindings, Image, TexelBuffer
from drivers.sim.checking.report import Report
from drivers.sim.lanes import Dtype
from drivers.sim.raster.stage import Slot

ImageCheck = Callable[[Image], str | None]  # says what is wrong with an image
Slots = Mapping[Slot, tuple[str | None, Dtype]]  # Lowered inputs and outputs have no name, and only a likely type.

_CLASSES = {"f": "floats", "i": "signed integers", "u": "unsigned integers"}
_STAGE_ORDER = ("vertex", "tess_ctrl", "tess_eval", "geometry", "mesh", "fragment")
_KINDS = {"SFLOAT": "float", "UFLOAT": "float"}


def image_check(instr: nir.Instr, variable: nir.Variable | None, is_kernel: bool) -> ImageCheck:
    if isinstance(instr, nir.Tex):
        dim, declared, texel = instr.dim, "none", instr.dest_type
        texel = "" if instr.op in ("txs", "lod", "query_levels", "texture_samples") else texel
    else:
        assert isinstance(instr, nir.Intrinsic)
        indices = instr.indices
        dim, texel = indices["image_dim"], indices.get("dest_type") or indices.get("src_type") or ""
        declared = variable.format if variable else indices["format"]

    def check(image: Image) -> str | None:
        format = image.format
        if texel and texel[0] != format.dtype.kind and not (is_kernel and format.is_integer and texel[0] != "f"):
            return f"is {format.name}, but the shader takes its texels for {_CLASSES.get(texel[0], texel)}"
        if declared != "none" and declared != _spirv_name(format):
            return f"is {format.name}, but the shader declares the format {declared}"
        if (image.samples > 1) != dim.endswith("MSAA") and (image.samples > 1 or not isinstance(instr, nir.Tex)):
            return f"has {image.samples} samples, but the shader's image is {'not ' * (image.samples > 1)}multisampled"
        if isinstance(image, TexelBuffer) and dim != "Buf":
            return f"is a texel buffer, but the shader needs a {dim} image"
        if dim == "Cube" and (image.layers % 6 or image.width != image.height):
            return "is no cube, which has square faces and six layers for each"
        if (image.depth > 1 and dim != "3D") or (image.height > 1 and dim in ("1D", "Buf")):
            return f"is {image.width}x{image.height}x{image.depth}, but the shader's image is {dim}"
        return None

    return check


def _spirv_name(format: Format) -> str:
    """As NIR spells SPIR-V's image formats: the channels from the lowest bits up, and then their kind."""
    channels = sorted(format.channels, key=lambda channel: channel.offset)
    kind = _KINDS.get(format.kind, format.kind.lower())
    return "".join(f"{channel.name.lower()}{channel.bits}" for channel in channels) + f"_{kind}"


def check_dispatch(report: Report, profile: Profile, groups: tuple[int, ...]) -> None:
    for axis, count, limit in zip("xyz", groups, profile.limits.max_workgroup_count or (), strict=False):
        if count > limit:
            allowed = f"the maxComputeWorkGroupCount of profile {profile.name} is {limit:,}"
            report.refuse("limit", f"the dispatch has {count:,} workgroups in {axis}, and {allowed}", "compute")


def check_recursion(report: Report, profile: Profile, depth: int) -> None:
    limit = profile.limits.max_ray_recursion_depth
    if limit is not None and depth > limit:
        allowed = f"the maxRayRecursionDepth of profile {profile.name} is {limit}"
        report.refuse("limit", f"the pipeline's max_recursion is {depth}, and {allowed}", "raygen")


def check_ranges(report: Report, profile: Profile, shader: nir.Shader, bindings: Bindings) -> None:
    limits = profile.limits
    if limits.max_uniform_buffer_bytes is None and limits.max_storage_buffer_bytes is None:
        return
    buffers = [
        (f"set {variable.descriptor_set}, binding {variable.binding}", variable.mode == "ubo", len(buffer))
        for variable in shader.variables
        if variable.mode in ("ubo", "ssbo")
        for buffer in bindings.descriptors.get((variable.descriptor_set, variable.binding), ())
        if isinstance(buffer, np.ndarray)
    ]
    for name, is_uniform, size in buffers:
        limit = limits.max_uniform_buffer_bytes if is_uniform else limits.max_storage_buffer_bytes
        if limit is not None and size > limit:
            member = f"max{'Uniform' if is_uniform else 'Storage'}BufferRange"
            report.refuse(
                "limit", f"{name} has {size:,} bytes, and the {member} of profile {profile.name} is {limit:,}"
            )


def check_draw(report: Report, call: Rendering, inputs: Mapping[str, Slots], outputs: Mapping[str, Slots]) -> None:
    """The types at each interface. An input that nothing writes is left to be followed as an undefined value."""
    for (location, _), (name, dtype) in inputs.get("vertex", {}).items():
        buffer = call.buffers.get(location) if isinstance(location, int) and isinstance(call, DrawCall) else None
        if buffer and buffer.format.dtype.kind != dtype.kind:
            given = f"the attribute at location {location} is {buffer.format.name}"
            report.refuse(
                "mismatch", f"{given}, but the shader's input {name or ''} takes {_CLASSES[dtype.kind]}", "vertex"
            )
    for producer, consumer in pairwise(stage for stage in _STAGE_ORDER if stage in inputs):
        for slot, (name, dtype) in inputs[consumer].items():
            other, written = outputs[producer].get(slot, (name, dtype))
            if isinstance(slot[0], int) and written != dtype and None not in (name, other):
                given = f"the {producer} shader's output {other} at location {slot[0]} is {written}"
                report.refuse("mismatch", f"{given}, but the {consumer} shader's input {name} is {dtype}", consumer)
    colors = outputs.get("fragment", {})
    for location, image in call.targets.colors.items():
        for component, channel in enumerate("RGBA"):
            if (
                not image.format.channel(channel)
                or channel.lower() not in call.state.blend_of(location).color_write_mask
            ):
                continue
            target = f"the target at location {location} is {image.format.name}"
            if (location, component) in colors:
                name, dtype = colors[location, component]
                if dtype.kind != image.format.dtype.kind:
                    report.refuse(
                        "mismatch", f"{target}, but the output {name or ''} has {_CLASSES[dtype.kind]}", "fragment"
                    )
            elif any(isinstance(own, int) for own, _ in colors):
                _warn_of_channel(report, location, f"{target}, and no output covers its channel {channel}")


def _warn_of_channel(report: Report, location: int, what: str) -> None:
    message = f"{what}; it keeps its value here, and is undefined on a GPU"
    report.warn("mismatch", location, lambda: Finding(kind="mismatch", message=message, stage="fragment"))
