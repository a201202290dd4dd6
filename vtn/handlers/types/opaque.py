"""The types of images, samplers and acceleration structures."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.enums import Access, Base, Dim
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, Kind, Trait, Type, opaque_scalar, unsigned
from vtn.core.uses import imply_capability, use, use_capability
from vtn.handlers.types.basic import define_type, repeated
from vtn.spirv.generated import enums, op
from vtn.spirv.generated.enums import AccessQualifier, Capability, ImageFormat
from vtn.spirv.names import name_of
from vtn.tables.enablers import Enablers
from vtn.tables.lookup import indexed, look_up
from vtn.tables.rules import FORMS, Form

_DIM_ENABLERS: Final = Enablers("Dim")
_FORMATS: Final = Enablers("ImageFormat")
DIMS: Final = {
    enums.Dim.Dim1D: Dim.d1,
    enums.Dim.Dim2D: Dim.d2,
    enums.Dim.Dim3D: Dim.d3,
    enums.Dim.Cube: Dim.cube,
    enums.Dim.Rect: Dim.rect,
    enums.Dim.Buffer: Dim.buf,
    enums.Dim.SubpassData: Dim.subpass,
    enums.Dim.TileImageDataEXT: Dim.subpass,
}
_DIMS: Final = indexed(DIMS)


def _opaque_type(t: Translator, kind: i64, word: i64, element: Type) -> Type:
    type_ = t.space.new_type(kind, word, element)
    type_.shape = t.pointer
    type_.held = unsigned(t.pointer)
    type_.traits = Trait.opaque
    type_.size = type_.align = (t.pointer & 255) >> 3
    return type_


def image(t: Translator) -> None:
    texel, spirv_dim = t.next_type(), t.word()
    t.word()  # Depth says nothing: the instruction that samples decides
    arrayed, multisampled, sampled, format_ = t.word(), t.word(), t.word(), t.word()
    if (texel.kind != Kind.scalar and texel.kind != Kind.void) or texel.base == Base.bool or texel.base > Base.double:
        raise t.invalid(f"the sampled type is {texel.describe()}, expected an integer, a float or void")
    dim = look_up(_DIMS, spirv_dim)
    if dim < 0:
        raise t.refuse("Dim", spirv_dim)
    if multisampled != 0:
        if dim != Dim.d2 and dim != Dim.subpass:
            raise t.invalid("only a 2D image or a subpass input can be multisampled")
        dim = Dim.ms if dim == Dim.d2 else Dim.subpass_ms
    if format_ > ImageFormat.R64i or sampled > 2:
        raise t.invalid(
            f"unknown image format {format_}" if sampled <= 2 else f"Sampled is {sampled}, expected 0, 1 or 2"
        )
    use(t, _DIM_ENABLERS.of(spirv_dim))
    use(t, _FORMATS.of(format_))
    if not t.kernel:
        _check_image(t, texel, dim, arrayed != 0, sampled, format_)
    word = types.image(Base.texture if sampled == 1 else Base.image, dim, arrayed != 0, texel.base)
    type_ = _opaque_type(t, Kind.image, word, texel)
    type_.format = format_
    if sampled != 1:
        type_.traits |= Trait.storage_image
    if t.more():
        qualifier = t.word()
        if qualifier != AccessQualifier.ReadWrite:
            type_.access = Access.readonly if qualifier == AccessQualifier.ReadOnly else Access.writeonly
    define_type(t, type_)


CORE.add(image, op.TypeImage, where=IN_MODULE)


def _check_image(t: Translator, texel: Type, dim: i64, arrayed: bool, sampled: i64, format_: i64) -> None:
    if t.vulkan and (sampled == 0 or texel.kind == Kind.void):
        t.warn("in Vulkan, an image type must give its sampled type and say whether it is sampled")
    if texel.is_integer() and texel.bits() == 64:
        use_capability(t, Capability.Int64ImageEXT, "an image of 64-bit integers")
    elif t.vulkan and texel.kind == Kind.scalar and texel.bits() != 32 and not t.capabilities.extensions:
        t.warn(f"the sampled type is {texel.describe()}, expected one of 32 bits")
    is_integral = format_ >= ImageFormat.Rgba32i
    is_wide = format_ == ImageFormat.R64i or format_ == ImageFormat.R64ui
    if (
        t.vulkan
        and format_ != ImageFormat.Unknown
        and (texel.is_integer() != is_integral or (texel.bits() == 64) != is_wide)
    ):
        t.warn(f"the format {name_of('ImageFormat', format_)} does not hold texels of type {texel.describe()}")
    is_storage = sampled == 2
    if dim == Dim.cube and arrayed:
        imply_capability(t, Capability.ImageCubeArray if is_storage else Capability.SampledCubeArray)
    elif dim == Dim.ms and is_storage:
        use_capability(t, Capability.StorageImageMultisample, "a multisampled storage image")


def sampler(t: Translator) -> None:
    define_type(t, _opaque_type(t, Kind.sampler, types.SAMPLER, NO_TYPE))


CORE.add(sampler, op.TypeSampler, where=IN_MODULE)


def sampled_image(t: Translator) -> None:
    """Its two leaves are the image and the sampler."""
    image_type = t.next_type()
    if image_type.kind != Kind.image:
        raise t.unexpected(t.operand, "an image type")
    type_ = repeated(t, Kind.sampled_image, (image_type.word & ~31) | Base.sampler, image_type, 2)
    type_.held = t.b.array_type(image_type.held, 2)
    type_.traits, type_.classes = Trait.opaque, (image_type.classes & ~FORMS) | Form.sampled_image
    define_type(t, type_)


CORE.add(sampled_image, op.TypeSampledImage, where=IN_MODULE)


def acceleration_structure(t: Translator) -> None:
    """Its value is its address."""
    define_type(t, opaque_scalar(64, Form.acceleration_structure, Trait.acceleration_structure))


CORE.add(acceleration_structure, op.TypeAccelerationStructureKHR, where=IN_MODULE)
