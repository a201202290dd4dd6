"""Sampling, fetching and gathering."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from nir.builder import Def, shape
from nir.enums import Access, Base, Dim, TexFlag, TexOp, TexSrc
from nir.generated import op as alu
from vtn.core.dispatch import CORE
from vtn.core.float_controls import precision_of
from vtn.core.ids import Mark
from vtn.core.matching import is_alike, match_type
from vtn.core.numbers import resize_float
from vtn.core.signatures import Signature, expect, next_ssa
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.uses import expect_quads, use_capability
from vtn.core.values import deref_of, value_of
from vtn.handlers.images.operands import Image, Operands, axes, define_texel, texel_type, trimmed
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability
from vtn.spirv.names import name_of
from vtn.tables.rules import (
    FLOAT,
    FLOAT_SCALAR,
    FLOATS,
    IMAGE,
    INT32,
    INT_SCALAR,
    INTS,
    IVEC2,
    OF_2,
    SAMPLED_IMAGE,
    SAMPLER,
    VALUES,
    VECTOR,
    WIDTHS,
)

# A row has a `TexOp` and then these flags.
DREF: Final = 1
PROJ: Final = 2
SPARSE: Final = 4


@final
@mypyc_attr(free_list_len=1)
class Tex:
    """A texture instruction, while its sources are gathered."""

    def __init__(self, t: Translator, image: Image, operation: i64) -> None:
        self.image = image
        self.operation = operation
        self.flags: i64 = TexFlag.array if image.type.is_arrayed() else 0
        self.component: i64 = 0
        self.sources = vec[i64]([image.deref, TexSrc.texture_deref], capacity=16)
        if (image.access & Access.non_uniform) != 0 or t.options.force_tex_non_uniform:
            self.flags |= TexFlag.texture_non_uniform

    def add(self, kind: i64, value: Def) -> None:
        if value != 0:
            self.sources = append(append(self.sources, value), kind)

    def add_sampler(self, t: Translator) -> None:
        if self.image.sampler == 0:
            raise t.invalid("the instruction needs a sampled image, and is given an image without a sampler")
        self.add(TexSrc.sampler_deref, self.image.sampler)
        if (self.flags & TexFlag.texture_non_uniform) != 0:
            self.flags |= TexFlag.sampler_non_uniform

    def emit(self, t: Translator, result: i64, base: i64, offsets_01: i64 = 0, offsets_23: i64 = 0) -> Def:
        b, sources = t.b, self.sources
        made = b.start_tex(self.operation, result, self.flags | precision_of(t), len(sources) >> 1)
        for index in range(0, len(sources), 2):
            b.source(sources[index])
            b.word(sources[index + 1])
        b.member(base, self.image.type.dim(), self.component)
        b.word(offsets_01)
        b.word(offsets_23)
        return made


def _expect_same_image(t: Translator, image: Type, expected: Type) -> None:
    """The two may have different ids, since their Depth operands may differ."""
    if image is not expected and not (is_alike(t, image, expected) and image.element is expected.element):
        match_type(t, image, expected, "the image")


def sampled_image(t: Translator) -> None:
    image = Image(t)
    _expect_same_image(t, image.type, t.type.element)
    sampler = deref_of(t, t.next_id())
    first = t.start_leaves(t.type)
    t.add_leaf(image.deref)
    t.add_leaf(sampler)
    t.define_leaves(first)
    t.ids.mark(t.id, Mark.holds_derefs)
    t.ids.add_access(t.id, image.access | (t.operand_access() & Access.non_uniform))


CORE.add(sampled_image, op.SampledImage, takes=Signature(SAMPLED_IMAGE, IMAGE, SAMPLER))


def image_of(t: Translator) -> None:
    image = Image(t)
    match_type(t, t.type, image.type, "the result")
    t.define_deref(image.deref, image.access)


CORE.add(image_of, op.Image, takes=Signature(IMAGE, SAMPLED_IMAGE))


def query_texture(t: Translator, image: Image, operation: i64, components: i64, lod: Def) -> Def:
    tex = Tex(t, image, operation)
    tex.add(TexSrc.lod, lod)
    return tex.emit(t, shape(32, components), Base.int)


def query_lod(t: Translator) -> None:
    tex = Tex(t, Image(t), TexOp.lod)
    tex.add_sampler(t)
    expect_quads(t)
    tex.add(TexSrc.coord, trimmed(t, t.ssa(), axes(tex.image.type)))
    t.define(resize_float(t, tex.emit(t, shape(32, 2), Base.float), t.type.bits()))


CORE.add(query_lod, op.ImageQueryLod, takes=Signature(VECTOR & FLOAT & OF_2, SAMPLED_IMAGE, FLOATS))


def _check_image(t: Translator, image: Type, operation: i64) -> None:
    dim = image.dim()
    if operation == TexOp.txf:
        if t.operand_type().kind != Kind.image:
            t.warn("a fetch takes an image, and is given a sampled image")
        is_wrong = dim == Dim.cube or ((image.traits & Trait.storage_image) != 0 and not t.kernel)
    elif operation == TexOp.tg4:
        is_wrong = dim != Dim.d2 and dim != Dim.cube and dim != Dim.rect
    else:
        is_wrong = dim >= Dim.buf or ((t.second & PROJ) != 0 and (dim == Dim.cube or image.is_arrayed()))
    if is_wrong or ((t.second & DREF) != 0 and dim == Dim.d3):
        raise t.unexpected(t.operand, f"an image of a kind that {name_of('Op', t.opcode())} can read")
    if operation == TexOp.tex:
        expect_quads(t)


def _add_coordinate(t: Translator, tex: Tex) -> None:
    rule = INTS if tex.operation == TexOp.txf else VALUES if t.kernel else FLOATS
    coordinate, image = next_ssa(t, rule), tex.image.type
    count = axes(image) + (1 if image.is_arrayed() else 0)
    if (t.second & PROJ) != 0:
        tex.add(TexSrc.projector, t.b.channel(trimmed(t, coordinate, count + 1), count))
    coordinate = trimmed(t, coordinate, count)
    if t.operand_type().is_integer() and tex.operation < TexOp.txf:  # A kernel may sample at whole numbers.
        coordinate = t.b.alu2(alu.fadd, t.b.alu1(alu.i2f32, coordinate), t.b.imm(0x3F000000))
    tex.add(TexSrc.coord, coordinate)


def sample(t: Translator) -> None:
    tex, sparse = Tex(t, Image(t), t.argument), (t.second & SPARSE) != 0
    if tex.operation != TexOp.txf:
        tex.add_sampler(t)
    _check_image(t, tex.image.type, tex.operation)
    _add_coordinate(t, tex)
    if (t.second & DREF) != 0:
        tex.add(TexSrc.comparator, next_ssa(t, FLOAT_SCALAR))
        tex.flags |= TexFlag.shadow
    elif tex.operation == TexOp.tg4:
        tex.component = t.literal()
        expect(t, INT32)
    operands = Operands(t, tex.image.type, INT_SCALAR if tex.operation == TexOp.txf else FLOAT_SCALAR)
    _add_operands(t, tex, operands)
    type_ = texel_type(t, sparse)
    base = operands.texel_base(t, type_, tex.image.type)
    # A comparison gives one number. The rest give four, of which a kernel's depth read takes the first.
    components: i64 = 1 if (t.second & DREF) != 0 and tex.operation != TexOp.tg4 else 4
    if type_.length != components and not t.kernel:
        raise t.invalid(f"the texel is of type {type_.describe()}, expected {components} components")
    if sparse:
        tex.flags |= TexFlag.sparse
    result = shape(type_.bits(), components + (1 if sparse else 0))
    value = _gather_each(t, tex, operands.offsets, result, base) if operands.offsets != 0 else tex.emit(t, result, base)
    define_texel(t, t.b.trim(value, type_.length) if type_.length < components and not sparse else value, sparse)


CORE.add(
    sample,
    {
        op.ImageSampleImplicitLod: TexOp.tex,
        op.ImageSampleExplicitLod: TexOp.txl,
        op.ImageSampleDrefImplicitLod: (TexOp.tex, DREF),
        op.ImageSampleDrefExplicitLod: (TexOp.txl, DREF),
        op.ImageSampleProjImplicitLod: (TexOp.tex, PROJ),
        op.ImageSampleProjExplicitLod: (TexOp.txl, PROJ),
        op.ImageSampleProjDrefImplicitLod: (TexOp.tex, PROJ | DREF),
        op.ImageSampleProjDrefExplicitLod: (TexOp.txl, PROJ | DREF),
        op.ImageFetch: TexOp.txf,
        op.ImageGather: TexOp.tg4,
        op.ImageDrefGather: (TexOp.tg4, DREF),
        op.ImageSparseSampleImplicitLod: (TexOp.tex, SPARSE),
        op.ImageSparseSampleExplicitLod: (TexOp.txl, SPARSE),
        op.ImageSparseSampleDrefImplicitLod: (TexOp.tex, DREF | SPARSE),
        op.ImageSparseSampleDrefExplicitLod: (TexOp.txl, DREF | SPARSE),
        op.ImageSparseSampleProjImplicitLod: (TexOp.tex, PROJ | SPARSE),
        op.ImageSparseSampleProjExplicitLod: (TexOp.txl, PROJ | SPARSE),
        op.ImageSparseSampleProjDrefImplicitLod: (TexOp.tex, PROJ | DREF | SPARSE),
        op.ImageSparseSampleProjDrefExplicitLod: (TexOp.txl, PROJ | DREF | SPARSE),
        op.ImageSparseFetch: (TexOp.txf, SPARSE),
        op.ImageSparseGather: (TexOp.tg4, SPARSE),
        op.ImageSparseDrefGather: (TexOp.tg4, DREF | SPARSE),
    },
)


def _add_operands(t: Translator, tex: Tex, operands: Operands) -> None:
    operation, dim = tex.operation, tex.image.type.dim()
    if operation == TexOp.tex and operands.bias != 0:
        tex.operation = TexOp.txb
    elif operation == TexOp.txl and operands.ddx != 0:
        tex.operation = TexOp.txd
    elif operation == TexOp.txf and (dim == Dim.ms or dim == Dim.subpass_ms):
        tex.operation = TexOp.txf_ms
    if tex.operation == TexOp.txl and operands.lod == 0:
        raise t.invalid("the instruction lacks its Lod or Grad operand")
    if operands.bias != 0 and operation != TexOp.tex and operation != TexOp.tg4:
        raise t.invalid("only an implicit-lod instruction can have a Bias")
    if operation == TexOp.tg4 and (operands.bias != 0 or operands.lod != 0):
        use_capability(t, Capability.ImageGatherBiasLodAMD, "a gather with a Bias or a Lod")
    if (operation == TexOp.tex and operands.lod != 0) or (operands.ddx != 0 and tex.operation != TexOp.txd):
        raise t.invalid("only an explicit-lod instruction can have a Lod or Grad operand")
    tex.add(TexSrc.bias, operands.bias)
    tex.add(TexSrc.lod, operands.lod)
    tex.add(TexSrc.ddx, operands.ddx)
    tex.add(TexSrc.ddy, operands.ddy)
    tex.add(TexSrc.offset, operands.offset)
    tex.add(TexSrc.ms_index, operands.sample)
    tex.add(TexSrc.min_lod, operands.min_lod)


def _gather_each(t: Translator, tex: Tex, id_: i64, result: i64, base: i64) -> Def:
    """A gather with an offset for each of its four texels."""
    first, type_, b = value_of(t, id_), t.ids.type_of(id_), t.b
    if (
        tex.operation != TexOp.tg4
        or type_.kind != Kind.array
        or type_.length != 4
        or (type_.element.classes & IVEC2.forbidden & ~WIDTHS) != 0
    ):
        raise t.unexpected(id_, "an array of four offsets, for a gather")
    offsets = [t.leaves[first + index] for index in range(4)]
    if t.ids.has(id_, Mark.constant):
        packed = bytes([(b.constant_value(offset, axis) or 0) & 255 for offset in offsets for axis in range(2)])
        tex.flags |= TexFlag.gather_offsets
        return tex.emit(t, result, base, int.from_bytes(packed[:4], "little"), int.from_bytes(packed[4:], "little"))
    if (tex.flags & TexFlag.sparse) != 0:
        raise t.untranslatable("a sparse gather's offsets must be constant")
    # Each offset moves the footprint, whose last texel is then the one wanted.
    tex.add(TexSrc.offset, offsets[0])
    texels: list[int] = []
    for offset in offsets:
        tex.sources[len(tex.sources) - 2] = offset
        texels.append(b.channel(tex.emit(t, result, base), 3))
    return b.vec(texels)
