"""Storage images and input attachments, and the queries of every image."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.builder import B32, BOOL, Def, bits_of, components_of, shape
from nir.enums import Dim, Mode, Stage, TexOp
from nir.generated import intr
from nir.generated import op as alu
from vtn.core.dispatch import CORE
from vtn.core.ids import Is, Mark
from vtn.core.matching import match_type
from vtn.core.numbers import resize
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.uses import use_capability
from vtn.core.values import cast, is_held, next_pointer
from vtn.handlers.images.operands import (
    Image,
    Operands,
    axes,
    define_texel,
    is_multisampled,
    size_components,
    texel_type,
    trimmed,
)
from vtn.handlers.images.textures import query_texture
from vtn.handlers.memory.barriers import make_available, make_visible
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, ImageFormat, StorageClass
from vtn.tables.rules import ANY, BOOL_SCALAR, IMAGE, INT_SCALAR, INTS, VALUES


@final
@mypyc_attr(free_list_len=1)
class Texel:
    def __init__(self, deref: Def, coordinate: Def, sample: Def, image: Type) -> None:
        self.deref = deref
        self.coordinate = coordinate
        self.sample = sample
        self.image = image

    def add_indices(self, t: Translator) -> None:
        _add_indices(t, self.image)


def _add_indices(t: Translator, image: Type) -> None:
    t.b.member(image.dim(), 1 if image.is_arrayed() else 0, image.format)


def _for_image(intrinsic: i64, image: Type) -> i64:
    """The intrinsics of images in a heap are in the same order as those of derefs."""
    return (
        intrinsic + intr.image_heap_load - intr.image_deref_load if (image.traits & Trait.in_heap) != 0 else intrinsic
    )


def _padded(t: Translator, value: Def) -> Def:
    """NIR's coordinates and stored texels have four components."""
    count, b = components_of(value), t.b
    if count >= 4:
        return value
    undefined = b.undef(shape(bits_of(value), 1))
    made = b.start_vec(shape(bits_of(value), 4))
    for component in range(4):
        b.swizzled(value if component < count else undefined, component if component < count else 0)
    return made


def _texel_at(t: Translator, deref: Def, image: Type, coordinate: Def, sample: Def) -> Texel:
    # A cube array's third coordinate counts faces of all layers.
    trimmed_to = axes(image) + (1 if image.is_arrayed() and image.dim() != Dim.cube else 0)
    if components_of(coordinate) < trimmed_to and image.dim() < Dim.subpass:
        trimmed(t, coordinate, trimmed_to)
    return Texel(deref, _padded(t, resize(t, coordinate, 32, True)), sample if sample != 0 else t.b.undef(B32), image)


def start_texel_access(t: Translator, texel: Texel, intrinsic: i64, result: i64, more_sources: i64) -> Def:
    b = t.b
    made = b.start_intrinsic(_for_image(intrinsic, texel.image), result, 3 + more_sources)
    b.source(texel.deref)
    b.source(texel.coordinate)
    b.source(texel.sample)
    return made


def load_texel(t: Translator, texel: Texel, intrinsic: i64, result: i64, base: i64, lod: Def, access: i64) -> Def:
    made = start_texel_access(t, texel, intrinsic, result, 1)
    t.b.source(lod)
    texel.add_indices(t)
    t.b.word(access)
    t.b.word(base)
    return made


def store_texel(t: Translator, texel: Texel, value: Def, base: i64, lod: Def, access: i64) -> None:
    value, b = _padded(t, value), t.b
    start_texel_access(t, texel, intr.image_deref_store, 0, 2)
    b.source(value)
    b.source(lod)
    texel.add_indices(t)
    b.word(access)
    b.word(base)


def texel_pointer(t: Translator) -> None:
    deref, pointer, access = next_pointer(t), t.operand_type(), t.operand_access()
    image = pointer.element
    if image.kind != Kind.image:
        raise t.unexpected(t.operand, "a pointer to an image")
    if is_held(pointer):
        deref = cast(t, t.b.load_deref(deref, image.shape), image)
    define_texel_pointer(t, deref, image, access)


CORE.add(texel_pointer, op.ImageTexelPointer)


def define_texel_pointer(t: Translator, deref: Def, image: Type, access: i64) -> None:
    """The next operands are the coordinate and the sample."""
    t.expect_result(Kind.pointer)
    if t.type.storage != StorageClass.Image:
        raise t.invalid(f"the result is a {t.type.describe()}, expected one of the storage class Image")
    if (t.type.traits & Trait.untyped) == 0 and t.type.element.kind != Kind.vector:
        match_type(t, t.type.element, image.element, "what the result points at")
    texel = _texel_at(t, deref, image, next_ssa(t, INTS), next_ssa(t, INT_SCALAR))
    if not is_multisampled(image) and t.ids.literal_or(t.operand, 1) != 0 and not t.ids.has(t.operand, Mark.null):
        t.warn("the image is not multisampled, so the sample must be the constant 0")
    t.ids.declare(t.id, Is.texel, t.type, t.start_leaves(t.type))
    t.ids.add_access(t.id, access)
    t.add_leaf(deref)
    t.add_leaf(texel.coordinate)
    t.add_leaf(texel.sample)
    t.add_leaf(image.number)


def texel_of(t: Translator, id_: i64) -> Texel:
    first = t.ids.value_of(id_)
    return Texel(t.leaves[first], t.leaves[first + 1], t.leaves[first + 2], t.ids.numbered_type(t.leaves[first + 3]))


def _offset(t: Translator, coordinate: Def, operands: Operands) -> Def:
    if operands.offset == 0:
        return coordinate
    if components_of(operands.offset) != components_of(coordinate):
        raise t.untranslatable("an offset into a storage image must have as many components as the coordinate")
    return t.b.alu2(alu.iadd, coordinate, resize(t, operands.offset, bits_of(coordinate), True))


def _next_storage_image(t: Translator) -> Image:
    image = Image(t)
    if (image.type.traits & Trait.storage_image) == 0:
        raise t.unexpected(t.operand, "a storage image or a subpass input")
    if t.kernel:
        return image
    dim = image.type.dim()
    if dim >= Dim.subpass and t.stage != Stage.fragment:
        raise t.invalid("only a fragment shader can read a subpass input")
    needed = _STORAGE_DIMS.get(dim) if dim != Dim.ms or image.type.is_arrayed() else None
    if needed is not None:
        use_capability(t, needed, "a storage image of this kind")
    return image


_STORAGE_DIMS: Final = {
    Dim.d1: Capability.Image1D,
    Dim.rect: Capability.ImageRect,
    Dim.buf: Capability.ImageBuffer,
    Dim.ms: Capability.ImageMSArray,
}


def _use_without_format(t: Translator, image: Type, capability: i64) -> None:
    if image.format == ImageFormat.Unknown and image.dim() < Dim.subpass and t.vulkan:
        use_capability(t, capability, "an image without a format")


def read(t: Translator) -> None:
    image, coordinate, sparse = _next_storage_image(t), t.ssa(), t.argument != 0
    operands = Operands(t, image.type, INT_SCALAR)
    _use_without_format(t, image.type, Capability.StorageImageReadWithoutFormat)
    type_ = texel_type(t, sparse)
    base = operands.texel_base(t, type_, image.type)
    if type_.length != 4 and t.vulkan:
        t.warn(f"the texel is of type {type_.describe()}, and Vulkan wants four components")
    texel = _texel_at(t, image.deref, image.type, _offset(t, coordinate, operands), operands.sample)
    if operands.visible >= 0:
        make_visible(t, operands.visible, Mode.image)
    intrinsic = intr.image_deref_sparse_load if sparse else intr.image_deref_load
    lod = operands.lod if operands.lod != 0 else t.b.imm(0)
    value = load_texel(
        t,
        texel,
        intrinsic,
        shape(type_.bits(), type_.length + (1 if sparse else 0)),
        base,
        lod,
        image.access | operands.access(),
    )
    define_texel(t, value, sparse)


CORE.add(read, {op.ImageRead: 0, op.ImageSparseRead: 1}, takes=Signature(ANY, IMAGE, INTS, more=True))


def write(t: Translator) -> None:
    image, coordinate, value, type_ = _next_storage_image(t), t.ssa(), t.ssa(), t.operand_type()
    operands = Operands(t, image.type, INT_SCALAR)
    if image.type.dim() >= Dim.subpass:
        raise t.invalid("a subpass input cannot be written")
    _use_without_format(t, image.type, Capability.StorageImageWriteWithoutFormat)
    texel = _texel_at(t, image.deref, image.type, _offset(t, coordinate, operands), operands.sample)
    lod = operands.lod if operands.lod != 0 else t.b.imm(0)
    store_texel(t, texel, value, operands.texel_base(t, type_, image.type), lod, image.access | operands.access())
    if operands.available >= 0:
        make_available(t, operands.available, Mode.image)


CORE.add(write, op.ImageWrite, takes=Signature(ANY, IMAGE, INTS, VALUES, more=True))


def texels_resident(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.is_sparse_texels_resident, BOOL, [t.ssa()]))


CORE.add(texels_resident, op.ImageSparseTexelsResident, takes=Signature(BOOL_SCALAR, INT_SCALAR))


def _query(t: Translator, image: Image, intrinsic: i64, components: i64, lod: Def) -> Def:
    b = t.b
    made = b.start_intrinsic(_for_image(intrinsic, image.type), shape(32, components), 2 if lod != 0 else 1)
    b.source(image.deref)
    if lod != 0:
        b.source(lod)
    _add_indices(t, image.type)
    b.word(image.access)
    return made


def _define_count(t: Translator, count: Def) -> None:
    t.define(resize(t, count, t.type.bits(), False))


def query_size(t: Translator) -> None:
    image = Image(t)
    has_levels = image.type.dim() < Dim.rect and (image.type.traits & Trait.storage_image) == 0
    if has_levels != (t.argument != 0) and not t.kernel:
        t.warn("an image that has levels is asked for its size with OpImageQuerySizeLod, and no other is")
    lod, components = t.ssa() if t.argument != 0 else i64(0), size_components(image.type)
    if (image.type.traits & Trait.storage_image) != 0:
        _define_count(t, _query(t, image, intr.image_deref_size, components, lod if lod != 0 else t.b.imm(0)))
    else:
        _define_count(t, query_texture(t, image, TexOp.txs, components, lod))


CORE.add(query_size, {op.ImageQuerySize: 0, op.ImageQuerySizeLod: 1}, takes=Signature(INTS, IMAGE, INT_SCALAR))


def query(t: Translator) -> None:
    image, intrinsic, operation = Image(t), t.argument, t.second
    if operation == TexOp.query_levels and image.type.dim() == Dim.ms:
        t.warn("a multisampled image has one level, and cannot be asked")
        _define_count(t, t.b.imm(1))
    elif (image.type.traits & Trait.storage_image) != 0 or operation == 0:
        _define_count(t, _query(t, image, intrinsic, 1, 0))
    else:
        _define_count(t, query_texture(t, image, operation, 1, 0))


CORE.add(
    query,
    {
        op.ImageQueryLevels: (intr.image_deref_levels, TexOp.query_levels),
        op.ImageQuerySamples: (intr.image_deref_samples, TexOp.texture_samples),
        op.ImageQueryFormat: intr.image_deref_format,
        op.ImageQueryOrder: intr.image_deref_order,
    },
    takes=Signature(INT_SCALAR, IMAGE),
)
