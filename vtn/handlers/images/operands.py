"""What texture and storage image instructions share: the image, its coordinates and the optional operands."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.builder import Def, bits_of, components_of
from nir.enums import Access, Base, Dim
from vtn.core.ids import Mark
from vtn.core.matching import match_type
from vtn.core.numbers import resize
from vtn.core.signatures import next_ssa
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.core.uses import use_bits
from vtn.core.values import cast, deref_of, next_value
from vtn.handlers.arithmetic.composites import define_pair
from vtn.spirv.generated.enums import ImageOperands
from vtn.tables.enablers import Enablers
from vtn.tables.rules import FLOAT_SCALAR, FLOATS, INT_SCALAR, INTS, Rule

_KNOWN: Final = 0x17FFF
_ENABLERS: Final = Enablers("ImageOperands")
_OFFSETS: Final = ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets | ImageOperands.Offsets


@final
@mypyc_attr(free_list_len=1)
class Image:
    """The next operand: an image, or a sampled image."""

    def __init__(self, t: Translator) -> None:
        value, type_ = next_value(t), t.operand_type()
        id_ = t.operand
        sampler: Def = 0
        if type_.kind == Kind.image:
            deref = deref_of(t, id_)
        elif type_.kind == Kind.sampled_image:
            deref, sampler = t.leaves[value], t.leaves[value + 1]
            if not t.ids.has(id_, Mark.holds_derefs):
                deref, sampler = cast(t, deref, type_), cast(t, sampler, type_)
            type_ = type_.element
        else:
            raise t.unexpected(id_, "an image")
        self.deref = deref
        self.sampler = sampler
        self.type = type_
        self.access: i64 = t.operand_access() | type_.access


def axes(image: Type) -> i64:
    """How many coordinates choose a place in one layer."""
    dim = image.dim()
    return 1 if dim == Dim.d1 or dim == Dim.buf else 3 if dim == Dim.d3 or dim == Dim.cube else 2


def is_multisampled(image: Type) -> bool:
    return image.dim() == Dim.ms or image.dim() == Dim.subpass_ms


def size_components(image: Type) -> i64:
    return (i64(2) if image.dim() == Dim.cube else axes(image)) + (1 if image.is_arrayed() else 0)


def trimmed(t: Translator, value: Def, components: i64) -> Def:
    """A coordinate may have more components than the image uses."""
    if components_of(value) < components:
        raise t.invalid(f"the coordinate has {components_of(value)} components, and the image needs {components}")
    return t.b.trim(value, components)


def _next_for_axes(t: Translator, image: Type, rule: Rule) -> Def:
    value = next_ssa(t, rule)
    if components_of(value) != axes(image):
        fault = f"{t.describe(t.operand)} has {components_of(value)} components, expected {axes(image)}"
        if components_of(value) < axes(image):
            raise t.invalid(fault)
        t.warn(fault)
    return t.b.trim(value, axes(image))


def _check_texel(t: Translator, scalar: Type, sampled: Type) -> None:
    """Floats of another width have a plain meaning, since the image converts its texels anyway."""
    if scalar.is_float() and sampled.is_float() and scalar is not sampled:
        t.warn(f"the texel is made of {scalar.describe()}, and the image's sampled type is {sampled.describe()}")
    else:
        match_type(t, scalar, sampled, "each component of the texel")


@final
@mypyc_attr(free_list_len=1)
class Operands:
    """The optional operands, which follow in the order of their bits. Those that are absent are 0."""

    def __init__(self, t: Translator, image: Type, level: Rule) -> None:
        """`level` is the rule for a Lod."""
        mask = t.word() if t.more() else i64(0)
        if (mask & ~_KNOWN) != 0:
            raise t.invalid(f"unknown image operands {hex(mask & ~_KNOWN)}")
        use_bits(t, _ENABLERS, mask)
        self.mask = mask
        self.bias: Def = next_ssa(t, FLOAT_SCALAR) if (mask & ImageOperands.Bias) != 0 else i64(0)
        self.lod: Def = next_ssa(t, level) if (mask & ImageOperands.Lod) != 0 else i64(0)
        self.ddx: Def = _next_for_axes(t, image, FLOATS) if (mask & ImageOperands.Grad) != 0 else i64(0)
        self.ddy: Def = _next_for_axes(t, image, FLOATS) if (mask & ImageOperands.Grad) != 0 else i64(0)
        offset: Def = _next_for_axes(t, image, INTS) if (mask & ImageOperands.ConstOffset) != 0 else i64(0)
        if offset != 0 and not t.ids.has(t.operand, Mark.constant):
            t.warn(f"the ConstOffset {t.describe(t.operand)} is not a constant")
        self.offset: Def = _next_for_axes(t, image, INTS) if (mask & ImageOperands.Offset) != 0 else offset
        offsets: i64 = t.next_id() if (mask & ImageOperands.ConstOffsets) != 0 else i64(0)
        self.sample: Def = next_ssa(t, INT_SCALAR) if (mask & ImageOperands.Sample) != 0 else i64(0)
        self.min_lod: Def = next_ssa(t, FLOAT_SCALAR) if (mask & ImageOperands.MinLod) != 0 else i64(0)
        self.available: i64 = t.literal() if (mask & ImageOperands.MakeTexelAvailable) != 0 else i64(-1)
        self.visible: i64 = t.literal() if (mask & ImageOperands.MakeTexelVisible) != 0 else i64(-1)
        self.offsets: i64 = t.next_id() if (mask & ImageOperands.Offsets) != 0 else offsets  # This is an id.
        if t.more():
            raise t.invalid("the instruction has more image operands than its mask names")
        if (mask & _OFFSETS) != 0 and image.dim() == Dim.cube:
            raise t.invalid("a cube image cannot be given an offset")
        if (self.sample != 0) != is_multisampled(image):
            raise t.invalid("a multisampled image needs the operand Sample, and no other image can have it")

    def access(self) -> i64:
        volatile = Access.volatile if (self.mask & ImageOperands.VolatileTexel) != 0 else 0
        coherent = Access.coherent if self.available >= 0 or self.visible >= 0 else 0
        return volatile | coherent | (Access.non_temporal if (self.mask & ImageOperands.Nontemporal) != 0 else 0)

    def texel_base(self, t: Translator, texel: Type, image: Type) -> i64:
        """SignExtend and ZeroExtend override the signedness of the texel's type."""
        if texel.kind > Kind.vector or texel.base <= Base.bool or texel.base > Base.double:
            raise t.invalid(f"a texel's type is {texel.describe()}, expected integers or floats")
        if image.element.kind != Kind.void:
            _check_texel(t, texel.element if texel.kind == Kind.vector else texel, image.element)
        if texel.is_integer() and (self.mask & (ImageOperands.SignExtend | ImageOperands.ZeroExtend)) != 0:
            return texel.base | 1 if (self.mask & ImageOperands.ZeroExtend) != 0 else texel.base & ~1
        return texel.base


def texel_type(t: Translator, sparse: bool) -> Type:
    """A sparse instruction gives a struct of the residency code and the texel."""
    if not sparse:
        return t.type
    if t.type.kind != Kind.struct or t.type.length != 2 or not t.type.members[0].is_integer():
        raise t.invalid(f"the result's type is {t.type.describe()}, expected a struct of a code and a texel")
    return t.type.members[1]


def define_texel(t: Translator, value: Def, sparse: bool) -> None:
    """NIR has the residency code last."""
    if not sparse:
        t.define(value)
        return
    last = components_of(value) - 1
    code = t.b.channel(value, last)
    define_pair(t, resize(t, code, 32, False) if bits_of(code) != 32 else code, t.b.trim(value, last))
