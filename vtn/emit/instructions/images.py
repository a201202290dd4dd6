"""Texture instructions, and the intrinsics of storage images."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from nir.builder import IDENTITY
from nir.enums import Access, Base, Dim, Mode, TexField, TexFlag, TexOp, TexSrc
from nir.generated import intr
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, TEXTURE, Emitter, Place
from vtn.emit.core.module import NO_MEMBER, bits_in, float_base, is_integer, is_signed, signed_base, unsigned_base
from vtn.emit.core.target import Needs
from vtn.emit.core.values import (
    add_origin,
    define_copy,
    floats,
    integer_base,
    integers,
    is_constant,
    read,
    resized,
    wanted_base,
    whole,
)
from vtn.emit.declarations.types import (
    array_of,
    columns_in,
    opaque_type,
    pointer_to,
    rows_in,
    sampled_image_type,
    stride_in,
)
from vtn.emit.instructions.floats import relax
from vtn.emit.memory.accesses import atomic_operands, coherent_scope, declare_coherent, update_atomically
from vtn.emit.memory.chains import mark_non_uniform, pointer
from vtn.handlers.images.textures import DREF, PROJ, SPARSE
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, ImageOperands, StorageClass

_SAMPLES: Final[dict[tuple[int, int], int]] = tables.SAMPLES
_PLAINEST: Final = {TexOp.txb: TexOp.tex, TexOp.txd: TexOp.txl, TexOp.txf_ms: TexOp.txf}
_QUERIES: Final = {TexOp.query_levels: op.ImageQueryLevels, TexOp.texture_samples: op.ImageQuerySamples}
_EXTENDS_FROM: Final = 4  # These three are minor versions.
_FORMATLESS_FROM: Final = 6
_NONTEMPORAL_FROM: Final = 6
_FORMAT_INDEX: Final = 2  # These three are indices of every image intrinsic that has them.
_ACCESS_INDEX: Final = 3
_LAST_INDEX: Final = 4


@final
class Opaque:
    """An image, a sampler or the two combined, as it is loaded."""

    def __init__(self, e: Emitter, deref: i64, access: i64, format_: i64 = 0) -> None:
        self.place: Final = pointer(e, deref, access)
        self.access: Final = access
        if self.place.pointee not in e.opaque:
            raise e.refuse("its image or sampler is no variable of such a type")
        self.word: Final[i64] = e.opaque[self.place.pointee]  # This is NIR's type.
        # In a heap, it is the instruction that knows the format.
        self.type = opaque_type(e, self.word, format_, False) if self.place.is_untyped else self.place.pointee

    def load(self, e: Emitter) -> i64:
        return self.marked(e, e.m.unary(op.Load, self.type, self.place.id))

    def marked(self, e: Emitter, id_: i64) -> i64:
        if (self.access & Access.non_uniform) != 0:
            mark_non_uniform(e, self.place, id_)
        return id_

    def image(self, e: Emitter) -> i64:
        """Without any sampler."""
        if (self.word & 31) != Base.sampler:
            return self.load(e)
        return self.marked(e, e.m.unary(op.Image, e.m.parts[self.type][0], self.load(e)))

    def sampled(self, e: Emitter, sampler: Opaque) -> i64:
        """A sampled image is made in the block that uses it."""
        if (sampler.word & 31) == Base.sampler:
            # A function takes a combined image as two parameters, of which it can only be trusted that they are one.
            is_parameter = self.place.root in e.parameter_ids and sampler.place.root in e.parameter_ids
            if sampler.place.root != self.place.root and not is_parameter:
                raise e.refuse("its sampler is combined with another texture")
            return self.load(e)
        image = e.m.parts[self.type][0] if (self.word & 31) == Base.sampler else self.type
        made = e.m.binary(op.SampledImage, sampled_image_type(e, image), self.image(e), sampler.load(e))
        return sampler.marked(e, self.marked(e, made))

    def texel(self) -> i64:
        return stride_in(self.word)


@final
class _Operands:
    """The optional operands of an instruction, which must be added in the order of their bits."""

    def __init__(self) -> None:
        self.words: Final[list[int]] = [0]

    def add(self, e: Emitter, bit: i64, operands: list[int]) -> None:
        self.words[0] |= bit
        self.words.extend(operands)
        e.m.need(Needs.image_operand + bit)

    def extend_as(self, e: Emitter, image: Opaque, base: i64) -> None:
        if is_integer(base) and is_signed(base) != is_signed(image.texel()) and e.m.minor >= _EXTENDS_FROM:
            self.add(e, ImageOperands.SignExtend if is_signed(base) else ImageOperands.ZeroExtend, [])

    def after(self, operands: list[int]) -> list[int]:
        return operands + self.words if self.words[0] != 0 else operands


def _define_texel(e: Emitter, opcode: i64, base: i64, count: i64, is_sparse: bool, operands: list[int]) -> None:
    """NIR has the residency code after the texel, and SPIR-V before it."""
    m, bits = e.m, e.n.bits(e.node)
    if bits_in(base) != bits:
        raise e.refuse("its result is not as wide as the image's texels")
    type_, uint = m.vector(base, count), m.vector(Base.uint, 1)
    if not is_sparse:
        made = m.compute(opcode, type_, operands)
        relax(e, made, base)
        e.define(made, base, count)
        return
    pair = m.compute(opcode, m.type(op.TypeStruct, [uint, type_]), operands)
    texel = e.add_value(m.binary(op.CompositeExtract, type_, pair, 1), base, count)
    code = m.binary(op.CompositeExtract, uint, pair, 0)
    if bits != 32:
        code = m.unary(op.UConvert, m.vector(unsigned_base(bits), 1), code)
    for component in range(e.n.components(e.node) - 1):
        add_origin(e, texel, component)
    add_origin(e, e.add_value(code, unsigned_base(bits), 1), 0)
    define_copy(e, e.n.components(e.node))


def _define_count(e: Emitter, opcode: i64, count: i64, operands: list[int]) -> None:
    base = Base.uint if wanted_base(e, e.node) == Base.uint else Base.int
    resized(e, e.m.compute(opcode, e.m.vector(base, count), operands), base, count, e.n.bits(e.node))


def _define_size(e: Emitter, image: Opaque, lod: i64) -> None:
    """Only a texture that may have several levels is asked about one of them."""
    dim = rows_in(image.word)
    count = (i64(2) if dim == Dim.cube else _axes(dim)) + columns_in(image.word)
    has_levels = (image.word & 31) != Base.image and dim <= Dim.cube
    if has_levels or (lod != 0 and not e.n.is_zero(lod)):
        _define_count(e, op.ImageQuerySizeLod, count, [image.image(e), integers(e, lod) if lod != 0 else e.m.uint(0)])
    else:
        _define_count(e, op.ImageQuerySize, count, [image.image(e)])


def _axes(dim: i64) -> i64:
    return 1 if dim == Dim.d1 or dim == Dim.buf else 3 if dim == Dim.d3 or dim == Dim.cube else 2


# Textures


def source_of(e: Emitter, kind: i64) -> i64:
    """The current texture instruction's source of a `TexSrc`, or 0."""
    for index in range(e.n.sources(e.node)):
        if e.n.aux(e.node, index) == kind:
            return e.source(index)
    return 0


def texture_of(e: Emitter, kind: i64, flag: i64) -> Opaque:
    deref = source_of(e, kind)
    if deref == 0:
        raise e.refuse("it has no sampler")
    return Opaque(e, deref, Access.non_uniform if (e.n.flags(e.node) & flag) != 0 else 0)


def sampled_texture(e: Emitter, image: Opaque) -> i64:
    return image.sampled(e, texture_of(e, TexSrc.sampler_deref, TexFlag.sampler_non_uniform))


def texture(e: Emitter) -> None:
    operation, image = e.n.op(e.node), texture_of(e, TexSrc.texture_deref, TexFlag.texture_non_uniform)
    if operation == TexOp.txs:
        _define_size(e, image, source_of(e, TexSrc.lod))
    elif operation in _QUERIES:
        _define_count(e, _QUERIES[operation], 1, [image.image(e)])
    elif operation == TexOp.lod:
        operands: list[int] = [sampled_texture(e, image), floats(e, source_of(e, TexSrc.coord))]
        e.define(e.m.compute(op.ImageQueryLod, e.m.vector(Base.float, 2), operands), Base.float, 2)
    elif operation <= TexOp.tg4:
        _sample(e, image, _PLAINEST.get(operation, operation))
    else:
        handler = TEXTURE.by_op[operation]
        if handler is None:
            raise e.refuse("this translator writes no such texture instruction")
        handler(e)


def _coordinate(e: Emitter, is_fetch: bool) -> i64:
    coordinate, projector = source_of(e, TexSrc.coord), source_of(e, TexSrc.projector)
    if coordinate == 0:
        raise e.refuse("it has no coordinate")
    if projector == 0:
        return integers(e, coordinate) if is_fetch else floats(e, coordinate)
    base = float_base(e.n.bits(coordinate))
    type_ = e.m.vector(base, e.n.components(coordinate) + 1)
    return e.m.binary(op.CompositeConstruct, type_, whole(e, coordinate, base), whole(e, projector, base))


def _sample(e: Emitter, image: Opaque, operation: i64) -> None:
    m, flags, is_fetch = e.m, e.n.flags(e.node), operation == TexOp.txf
    comparator, is_sparse = source_of(e, TexSrc.comparator), (flags & TexFlag.sparse) != 0
    form = (
        (DREF if comparator != 0 else 0)
        | (PROJ if source_of(e, TexSrc.projector) != 0 else 0)
        | (SPARSE if is_sparse else 0)
    )
    opcode = _SAMPLES.get((int(operation), form))
    if opcode is None:
        raise e.refuse("SPIR-V has no texture instruction with these sources")
    operands: list[int] = [0, _coordinate(e, is_fetch)]
    if comparator != 0:
        operands.append(floats(e, comparator))
    elif operation == TexOp.tg4:
        operands.append(m.uint(e.index(TexField.component)))
    more = _texture_operands(e, is_fetch)
    more.extend_as(e, image, e.index(TexField.dest_type))
    operands[0] = image.image(e) if is_fetch else sampled_texture(e, image)
    count: i64 = 1 if comparator != 0 and operation != TexOp.tg4 else 4
    _define_texel(e, opcode, image.texel(), count, is_sparse, more.after(operands))


def _texture_operands(e: Emitter, is_fetch: bool) -> _Operands:
    m, more = e.m, _Operands()
    if e.n.sources(e.node) <= (2 if is_fetch else 3) and (e.n.flags(e.node) & TexFlag.gather_offsets) == 0:
        return more
    bias = source_of(e, TexSrc.bias)
    lod = source_of(e, TexSrc.lod)
    ddx = source_of(e, TexSrc.ddx)
    offset = source_of(e, TexSrc.offset)
    if bias != 0:
        more.add(e, ImageOperands.Bias, [floats(e, bias)])
    if lod != 0:
        more.add(e, ImageOperands.Lod, [integers(e, lod) if is_fetch else floats(e, lod)])
    if ddx != 0:
        more.add(e, ImageOperands.Grad, [floats(e, ddx), floats(e, source_of(e, TexSrc.ddy))])
    if offset != 0:
        bit = ImageOperands.ConstOffset if is_constant(e, offset) else ImageOperands.Offset
        more.add(e, bit, [whole(e, offset, signed_base(e.n.bits(offset)))])
    if (e.n.flags(e.node) & TexFlag.gather_offsets) != 0:
        packed = int(e.index(TexField.offsets_01)) | (int(e.index(TexField.offsets_23)) << 32)
        numbers: list[int] = [
            m.scalar(Base.int, ((((packed >> (8 * at)) & 255) ^ 128) - 128) & 0xFFFFFFFF) for at in range(8)
        ]
        pair = m.vector(Base.int, 2)
        pairs: list[int] = [m.constant(op.ConstantComposite, pair, numbers[at : at + 2]) for at in range(0, 8, 2)]
        more.add(e, ImageOperands.ConstOffsets, [m.constant(op.ConstantComposite, array_of(e, pair, 4, 0), pairs)])
    if source_of(e, TexSrc.ms_index) != 0:
        more.add(e, ImageOperands.Sample, [integers(e, source_of(e, TexSrc.ms_index))])
    if source_of(e, TexSrc.min_lod) != 0:
        more.add(e, ImageOperands.MinLod, [floats(e, source_of(e, TexSrc.min_lod))])
    return more


# Storage images. The sources of an access are the image, the coordinate and the sample.


def _storage_image(e: Emitter) -> Opaque:
    return Opaque(e, e.source(0), e.index(_ACCESS_INDEX), e.index(_FORMAT_INDEX))


def _texel_coordinate(e: Emitter, image: Opaque) -> i64:
    """A cube array's third coordinate counts the faces of all layers."""
    dim, coordinate = rows_in(image.word), e.source(1)
    count = _axes(dim) + (columns_in(image.word) if dim != Dim.cube else i64(0))
    base = integer_base(e, coordinate, IDENTITY, count) if dim < Dim.subpass else i64(Base.int)
    return read(e, coordinate, IDENTITY, count, base)


def _is_multisampled(image: Opaque) -> bool:
    return rows_in(image.word) == Dim.ms or rows_in(image.word) == Dim.subpass_ms


def _texel_pointer(e: Emitter, image: Opaque, base: i64, count: i64) -> Place:
    m, texel = e.m, e.m.vector(base, count)
    operands: list[int] = [
        image.place.id,
        _texel_coordinate(e, image),
        integers(e, e.source(2)) if _is_multisampled(image) else m.uint(0),
    ]
    place = Place(0, StorageClass.Image, texel, 0)
    if image.place.is_untyped:
        untyped = m.type(op.TypeUntypedPointerKHR, [StorageClass.Image])
        place.id = m.compute(op.UntypedImageTexelPointerEXT, untyped, [image.type, *operands])
    else:
        place.id = m.compute(op.ImageTexelPointer, pointer_to(e, StorageClass.Image, texel), operands)
    image.marked(e, place.id)
    return place


def _texel_operands(e: Emitter, image: Opaque, lod: i64, writes: bool) -> _Operands:
    more, access = _Operands(), image.access | image.place.access
    if not e.n.is_zero(lod):
        e.m.need(Capability.ImageReadWriteLodAMD)
        more.add(e, ImageOperands.Lod, [integers(e, lod)])
    if _is_multisampled(image):
        more.add(e, ImageOperands.Sample, [integers(e, e.source(2))])
    if rows_in(image.word) < Dim.subpass and e.index(_FORMAT_INDEX) == 0 and e.m.minor < _FORMATLESS_FROM:
        e.m.need(Capability.StorageImageWriteWithoutFormat if writes else Capability.StorageImageReadWithoutFormat)
    if not e.has_memory_model:
        declare_coherent(e, image.place, access)
        if (access & Access.volatile) != 0:
            e.m.mark(image.place.root, NO_MEMBER, Decoration.Volatile)
    elif rows_in(image.word) < Dim.subpass:
        if (access & Access.coherent) != 0:
            bit = ImageOperands.MakeTexelAvailable if writes else ImageOperands.MakeTexelVisible
            more.add(e, bit, [coherent_scope(e, Mode.image)])
        if (access & Access.coherent) != 0 or (access & Access.readonly) == 0:
            more.add(e, ImageOperands.NonPrivateTexel, [])
        if (access & Access.volatile) != 0:
            more.add(e, ImageOperands.VolatileTexel, [])
    more.extend_as(e, image, e.index(_LAST_INDEX))
    if (access & Access.non_temporal) != 0 and e.m.minor >= _NONTEMPORAL_FROM:
        more.add(e, ImageOperands.Nontemporal, [])
    return more


@INTRINSIC.handles(
    intr.image_deref_load, intr.image_deref_sparse_load, intr.image_heap_load, intr.image_heap_sparse_load
)
def load(e: Emitter) -> None:
    image, intrinsic = _storage_image(e), e.n.op(e.node)
    if (image.access & Access.atomic) != 0:
        operands = atomic_operands(e, _texel_pointer(e, image, image.texel(), 1), image.access, image.texel())
        e.define(e.m.compute(op.AtomicLoad, e.m.vector(image.texel(), 1), operands), image.texel(), 1)
        return
    is_sparse = intrinsic == intr.image_deref_sparse_load or intrinsic == intr.image_heap_sparse_load
    operands = _texel_operands(e, image, e.source(3), False).after([image.load(e), _texel_coordinate(e, image)])
    _define_texel(e, op.ImageSparseRead if is_sparse else op.ImageRead, image.texel(), 4, is_sparse, operands)


@INTRINSIC.handles(intr.image_deref_store, intr.image_heap_store)
def store(e: Emitter) -> None:
    image, value = _storage_image(e), e.source(3)
    if e.n.bits(value) != bits_in(image.texel()):
        raise e.refuse("its value is not as wide as the image's texels")
    if (image.access & Access.atomic) != 0:
        operands = atomic_operands(e, _texel_pointer(e, image, image.texel(), 1), image.access, image.texel())
        e.m.run(op.AtomicStore, [*operands, read(e, value, 0, 1, image.texel())])
        return
    operands = [image.load(e), _texel_coordinate(e, image), whole(e, value, image.texel())]
    e.m.run(op.ImageWrite, _texel_operands(e, image, e.source(4), True).after(operands))


@INTRINSIC.handles(
    intr.image_deref_atomic, intr.image_deref_atomic_swap, intr.image_heap_atomic, intr.image_heap_atomic_swap
)
def atomic(e: Emitter) -> None:
    image, count = _storage_image(e), e.n.components(e.node)
    base = image.texel() if count == 1 else i64(Base.float16_t)  # NVIDIA has atomics on vectors of halves.
    update_atomically(e, _texel_pointer(e, image, base, count), image.access, base, e.index(_LAST_INDEX))


@INTRINSIC.handles(intr.image_deref_size, intr.image_heap_size)
def size(e: Emitter) -> None:
    _define_size(e, _storage_image(e), e.source(1))


@INTRINSIC.handles(intr.image_deref_samples, intr.image_heap_samples)
def samples(e: Emitter) -> None:
    _define_count(e, op.ImageQuerySamples, 1, [_storage_image(e).load(e)])


@INTRINSIC.handles(intr.is_sparse_texels_resident)
def is_resident(e: Emitter) -> None:
    e.result(op.ImageSparseTexelsResident, Base.bool, [integers(e, e.source(0))])
