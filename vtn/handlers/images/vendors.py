"""Vendors' image instructions, and tile images."""

from nir.builder import Def, components_of, shape, shape_of
from nir.enums import Access, Base, TexFlag, TexOp, TexSrc
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core.dispatch import CORE
from vtn.core.numbers import next_word, next_word_or_zero
from vtn.core.operands import define_parts
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.handlers.images.operands import Image, Operands, axes, trimmed
from vtn.handlers.images.textures import Tex
from vtn.spirv.generated import op
from vtn.tables.rules import FLOAT_SCALAR


def _start(t: Translator, sampled: bool) -> Tex:
    """From the image and the coordinate."""
    tex = Tex(t, Image(t), t.argument)
    if sampled:
        tex.add_sampler(t)
    image = tex.image.type
    tex.add(TexSrc.coord, trimmed(t, t.ssa(), axes(image) + image.is_arrayed()))
    return tex


def _define_texel(t: Translator, tex: Tex) -> None:
    t.expect_result(Kind.vector)
    t.define(tex.emit(t, t.type.shape, t.type.base))


def fragment_mask(t: Translator) -> None:
    t.define(_start(t, False).emit(t, shape(32, 1), Base.uint))


CORE.add(fragment_mask, {op.FragmentMaskFetchAMD: TexOp.fragment_mask_fetch_amd})


def fragment(t: Translator) -> None:
    tex = _start(t, False)
    tex.add(TexSrc.ms_index, t.ssa())
    _define_texel(t, tex)


CORE.add(fragment, {op.FragmentFetchAMD: TexOp.fragment_fetch_amd})


def box_filter(t: Translator) -> None:
    tex = _start(t, True)
    tex.add(TexSrc.box_size, t.ssa())
    _define_texel(t, tex)


CORE.add(box_filter, {op.ImageBoxFilterQCOM: TexOp.box_filter_qcom})


def of_two_textures(t: Translator) -> None:
    tex, second = _start(t, True), Image(t)
    if second.sampler == 0:
        raise t.unexpected(t.operand, "a sampled image")
    if second.access & Access.non_uniform:
        tex.flags |= TexFlag.texture_non_uniform | TexFlag.sampler_non_uniform
    tex.add(TexSrc.texture_2_deref, second.deref)
    tex.add(TexSrc.sampler_2_deref, second.sampler)
    if t.argument != TexOp.sample_weighted_qcom:
        tex.add(TexSrc.ref_coord, t.ssa())
        tex.add(TexSrc.block_size, t.ssa())
    _define_texel(t, tex)


CORE.add(
    of_two_textures,
    {
        op.ImageSampleWeightedQCOM: TexOp.sample_weighted_qcom,
        op.ImageBlockMatchSADQCOM: TexOp.block_match_sad_qcom,
        op.ImageBlockMatchSSDQCOM: TexOp.block_match_ssd_qcom,
        op.ImageBlockMatchWindowSADQCOM: TexOp.block_match_window_sad_qcom,
        op.ImageBlockMatchWindowSSDQCOM: TexOp.block_match_window_ssd_qcom,
        op.ImageBlockMatchGatherSADQCOM: TexOp.block_match_gather_sad_qcom,
        op.ImageBlockMatchGatherSSDQCOM: TexOp.block_match_gather_ssd_qcom,
    },
)


def footprint(t: Translator) -> None:
    image, b = Image(t), t.b
    coordinate = trimmed(t, t.ssa(), axes(image.type))
    granularity, coarse, operands = next_word(t), t.literal(), Operands(t, image.type, FLOAT_SCALAR)
    if image.sampler == 0 or operands.offset or operands.offsets or operands.sample:
        raise t.invalid("a footprint needs a sampled image, and can have no offset or sample")
    operation, levels = TexOp.tex, list[Def]()
    if operands.bias or operands.lod:
        operation, levels = TexOp.txb if operands.bias else TexOp.txl, [operands.bias or operands.lod]
    elif operands.ddx:
        operation, levels = TexOp.txd, [operands.ddx, operands.ddy]
    sources = [image.deref, image.sampler, coordinate, granularity, operands.min_lod or b.imm(0xFF800000), *levels]
    words = b.intrinsic(intr.texture_footprint_nv, shape(32, 16), sources, [operation, coarse, image.access])
    count = components_of(coordinate)
    parts = [b.alu2(alu.ine, b.channel(words, 0), b.imm(0)), b.swizzle(words, 0x765, count)]
    parts += [b.swizzle(words, 0xA98, count), b.swizzle(words, 0x43, 2), b.channel(words, 1), b.channel(words, 2)]
    if [member.shape for member in t.type.members] != [shape_of(part) for part in parts]:
        raise t.invalid(f"the result's type {t.type.describe()} is not the struct of a footprint")
    define_parts(t, parts)


CORE.add(footprint, op.ImageSampleFootprintNV)


def read_tile(t: Translator) -> None:
    attachment = [Image(t).deref] if t.argument == Slot.FRAG_RESULT_DATA else []
    sources = [next_word_or_zero(t), *attachment]
    t.define(t.b.intrinsic(intr.load_tile_image, t.type.shape, sources, [t.argument, t.type.base]))


CORE.add(
    read_tile,
    {
        op.ColorAttachmentReadEXT: Slot.FRAG_RESULT_DATA,
        op.DepthAttachmentReadEXT: Slot.FRAG_RESULT_DEPTH,
        op.StencilAttachmentReadEXT: Slot.FRAG_RESULT_STENCIL,
    },
)
