"""What texture and storage image instructions share: the image, its coordinates and the optional operands."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.builder import Def, bits_of, components_of
from nir.enums import Access, Base, Dim
from vtn.core.ids import Mark
from vtn.core.numbers import resize
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.core.values import cast, deref_of, next_value
from vtn.handlers.arithmetic.composites import define_pair
from vtn.spirv.generated.enums import ImageOperands

_KNOWN: Final = 0x17FFF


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


def size_components(image: Type) -> i64:
    return (i64(2) if image.dim() == Dim.cube else axes(image)) + (1 if image.is_arrayed() else 0)


def trimmed(t: Translator, value: Def, components: i64) -> Def:
    """A coordinate may have more components than the image uses."""
    if components_of(value) < components:
        raise t.invalid(f"the coordinate has {components_of(value)} components, and the image needs {components}")
    return t.b.trim(value, components)


@final
@mypyc_attr(free_list_len=1)
class Operands:
    """The optional operands, which follow in the order of their bits. Those that are absent are 0."""

    def __init__(self, t: Translator) -> None:
        mask = t.word() if t.more() else i64(0)
        if (mask & ~_KNOWN) != 0:
            raise t.invalid(f"unknown image operands {hex(mask & ~_KNOWN)}")
        self.mask = mask
        self.bias: Def = t.ssa() if (mask & ImageOperands.Bias) != 0 else i64(0)
        self.lod: Def = t.ssa() if (mask & ImageOperands.Lod) != 0 else i64(0)
        self.ddx: Def = t.ssa() if (mask & ImageOperands.Grad) != 0 else i64(0)
        self.ddy: Def = t.ssa() if (mask & ImageOperands.Grad) != 0 else i64(0)
        offset: Def = t.ssa() if (mask & ImageOperands.ConstOffset) != 0 else i64(0)
        self.offset: Def = t.ssa() if (mask & ImageOperands.Offset) != 0 else offset
        offsets: i64 = t.next_id() if (mask & ImageOperands.ConstOffsets) != 0 else i64(0)
        self.sample: Def = t.ssa() if (mask & ImageOperands.Sample) != 0 else i64(0)
        self.min_lod: Def = t.ssa() if (mask & ImageOperands.MinLod) != 0 else i64(0)
        self.available: i64 = t.literal() if (mask & ImageOperands.MakeTexelAvailable) != 0 else i64(-1)
        self.visible: i64 = t.literal() if (mask & ImageOperands.MakeTexelVisible) != 0 else i64(-1)
        self.offsets: i64 = t.next_id() if (mask & ImageOperands.Offsets) != 0 else offsets  # This is an id.

    def access(self) -> i64:
        volatile = Access.volatile if (self.mask & ImageOperands.VolatileTexel) != 0 else 0
        coherent = Access.coherent if self.available >= 0 or self.visible >= 0 else 0
        return volatile | coherent | (Access.non_temporal if (self.mask & ImageOperands.Nontemporal) != 0 else 0)

    def texel_base(self, t: Translator, texel: Type) -> i64:
        """SignExtend and ZeroExtend override the signedness of the texel's type."""
        if texel.kind > Kind.vector or texel.base <= Base.bool or texel.base > Base.double:
            raise t.invalid(f"a texel's type is {texel.describe()}, expected integers or floats")
        if texel.is_integer() and (self.mask & (ImageOperands.SignExtend | ImageOperands.ZeroExtend)) != 0:
            return texel.base | 1 if (self.mask & ImageOperands.ZeroExtend) != 0 else texel.base & ~1
        return texel.base


def texel_type(t: Translator, sparse: bool) -> Type:
    """A sparse instruction gives a struct of the residency code and the texel."""
    if not sparse:
        return t.type
    if t.type.kind != Kind.struct or t.type.length != 2:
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
