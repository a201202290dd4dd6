"""The types of images, samplers and acceleration structures."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.enums import Access, Base, Dim
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, Kind, Trait, Type, scalar_type, unsigned
from vtn.handlers.types.basic import define_type, repeated
from vtn.spirv.generated import enums, op
from vtn.spirv.generated.enums import AccessQualifier, ImageFormat
from vtn.tables.lookup import indexed, look_up

_DIMS: Final = indexed(
    {
        enums.Dim.Dim1D: Dim.d1,
        enums.Dim.Dim2D: Dim.d2,
        enums.Dim.Dim3D: Dim.d3,
        enums.Dim.Cube: Dim.cube,
        enums.Dim.Rect: Dim.rect,
        enums.Dim.Buffer: Dim.buf,
        enums.Dim.SubpassData: Dim.subpass,
        enums.Dim.TileImageDataEXT: Dim.subpass,
    }
)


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
    type_.traits = Trait.opaque
    define_type(t, type_)


CORE.add(sampled_image, op.TypeSampledImage, where=IN_MODULE)


def acceleration_structure(t: Translator) -> None:
    """Its value is its address."""
    type_ = scalar_type(Base.uint64_t, 64)
    type_.traits = Trait.acceleration_structure
    define_type(t, type_)


CORE.add(acceleration_structure, op.TypeAccelerationStructureKHR, where=IN_MODULE)
