"""The table of decorations, and the lists that hold each id's until it is defined.

An entry of `Translator.decorations` is two words: its operands' offset | the next entry << 32, and
the decoration | (the member + 1) << 32. Entry 0 ends every list.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import extend
from mypy_extensions import i64

from nir.enums import Access, Interp, VarField, VarFlag
from vtn.core.translator import Is, Mark, Translator
from vtn.core.vectors import indexed, look_up, put, zeros
from vtn.spirv.generated.enums import Decoration

MAX_DECORATIONS: Final = 1 << 22
NO_MEMBER: Final = -1
MEMBER_NAME: Final = 12  # a number that SPIR-V leaves unused, for OpMemberName

# Where a decoration belongs. A parameter takes those of values and of variables.
VALUE: Final[i64] = Mark.not_for_value
CONSTANT: Final[i64] = Mark.not_for_constant
VARIABLE: Final[i64] = Mark.not_for_variable
TYPE: Final[i64] = Mark.not_for_type
FUNCTION: Final[i64] = Mark.not_for_function
MEMBER: Final[i64] = FUNCTION << 1
_IDS: Final[i64] = VALUE | CONSTANT | VARIABLE | TYPE | FUNCTION
_OBJECTS: Final = VALUE | CONSTANT | VARIABLE
_INTERFACE: Final = VARIABLE | MEMBER


class Does:
    nothing: Final = 1  # a hint or a promise that NIR has no use for
    read: Final = 2  # the handler of its target looks for it
    floats: Final = 3  # the same, by the handlers of float arithmetic and conversions
    access: Final = 4  # the rest say what they set of a variable
    field: Final = 5
    flag: Final = 6
    interpolation: Final = 7


def _rule(places: int, does: int, argument: int = 0, operands: int = 0) -> int:
    return does | (1 if does == Does.field else operands) << 4 | places | argument << 32


def _rules(places: int, does: int, *decorations: int) -> dict[int, int]:
    return dict.fromkeys(decorations, _rule(places, does))


RULES: Final = {
    # Types and layout
    **_rules(TYPE, Does.read, Decoration.Block, Decoration.BufferBlock, Decoration.CPacked),
    **_rules(TYPE, Does.nothing, Decoration.GLSLShared, Decoration.GLSLPacked),
    Decoration.ArrayStride: _rule(TYPE, Does.read, operands=1),
    Decoration.ArrayStrideIdEXT: _rule(TYPE, Does.read, operands=1),
    Decoration.OffsetIdEXT: _rule(MEMBER, Does.read, operands=1),
    Decoration.UTFEncodedKHR: _rule(TYPE, Does.nothing),
    Decoration.MatrixStride: _rule(MEMBER, Does.read, operands=1),
    Decoration.RowMajor: _rule(MEMBER, Does.read),
    Decoration.ColMajor: _rule(MEMBER, Does.nothing),
    Decoration.Offset: _rule(_INTERFACE, Does.field, VarField.offset),
    # Inputs and outputs
    Decoration.BuiltIn: _rule(_INTERFACE | CONSTANT, Does.read, operands=1),
    Decoration.Location: _rule(_INTERFACE, Does.field, VarField.location),
    Decoration.Component: _rule(_INTERFACE, Does.field, VarField.component),
    Decoration.Index: _rule(VARIABLE, Does.field, VarField.index),
    Decoration.Stream: _rule(_INTERFACE | TYPE, Does.field, VarField.stream),
    Decoration.XfbBuffer: _rule(_INTERFACE, Does.field, VarField.xfb_buffer),
    Decoration.XfbStride: _rule(_INTERFACE, Does.field, VarField.xfb_stride),
    Decoration.Flat: _rule(_INTERFACE, Does.interpolation, Interp.flat),
    Decoration.NoPerspective: _rule(_INTERFACE, Does.interpolation, Interp.noperspective),
    Decoration.ExplicitInterpAMD: _rule(_INTERFACE, Does.interpolation, Interp.explicit),
    Decoration.Centroid: _rule(_INTERFACE, Does.flag, VarFlag.centroid),
    Decoration.Sample: _rule(_INTERFACE, Does.flag, VarFlag.sample),
    Decoration.Patch: _rule(_INTERFACE, Does.flag, VarFlag.patch),
    Decoration.Invariant: _rule(_INTERFACE, Does.flag, VarFlag.invariant),
    Decoration.PerPrimitiveEXT: _rule(_INTERFACE, Does.flag, VarFlag.per_primitive),
    Decoration.PerViewNV: _rule(_INTERFACE, Does.flag, VarFlag.per_view),
    Decoration.PerVertexKHR: _rule(_INTERFACE, Does.flag, VarFlag.per_vertex),
    Decoration.PerTaskNV: _rule(_INTERFACE, Does.read),
    Decoration.PassthroughNV: _rule(_INTERFACE, Does.flag, VarFlag.passthrough),
    Decoration.OverrideCoverageNV: _rule(_INTERFACE, Does.flag, VarFlag.override_coverage),
    Decoration.ViewportRelativeNV: _rule(_INTERFACE, Does.flag, VarFlag.viewport_relative),
    Decoration.SecondaryViewportRelativeNV: _rule(_INTERFACE, Does.field, VarField.index),
    Decoration.RelaxedPrecision: _rule(_IDS | MEMBER, Does.flag, VarFlag.mediump),
    # Resources and memory
    Decoration.DescriptorSet: _rule(VARIABLE, Does.field, VarField.descriptor_set),
    Decoration.Binding: _rule(VARIABLE, Does.field, VarField.binding),
    Decoration.InputAttachmentIndex: _rule(VARIABLE, Does.field, VarField.index),
    Decoration.Alignment: _rule(_OBJECTS, Does.field, VarField.alignment),
    Decoration.Restrict: _rule(_OBJECTS | MEMBER, Does.access, Access.restrict),
    Decoration.Volatile: _rule(_OBJECTS | MEMBER, Does.access, Access.volatile),
    Decoration.Coherent: _rule(_OBJECTS | MEMBER, Does.access, Access.coherent),
    Decoration.NonWritable: _rule(_OBJECTS | MEMBER, Does.access, Access.readonly),
    Decoration.Constant: _rule(VARIABLE, Does.access, Access.readonly),
    Decoration.NonReadable: _rule(_OBJECTS | MEMBER, Does.access, Access.writeonly),
    Decoration.NonUniform: _rule(_OBJECTS | MEMBER, Does.access, Access.non_uniform),
    **_rules(
        _OBJECTS | MEMBER,
        Does.nothing,
        Decoration.Aliased,
        Decoration.AliasedPointer,
        Decoration.RestrictPointer,
        Decoration.AlignmentId,
        Decoration.MaxByteOffset,
        Decoration.MaxByteOffsetId,
        Decoration.Uniform,
        Decoration.UniformId,
        Decoration.CacheControlLoadINTEL,
        Decoration.CacheControlStoreINTEL,
    ),
    # These say what the instructions that use the object say again
    **_rules(
        _OBJECTS,
        Does.nothing,
        Decoration.WeightTextureQCOM,
        Decoration.BlockMatchTextureQCOM,
        Decoration.BlockMatchSamplerQCOM,
    ),
    **_rules(_IDS, Does.nothing, Decoration.HitObjectShaderRecordBufferNV, Decoration.HitObjectShaderRecordBufferEXT),
    # Work graphs
    **dict.fromkeys(
        (
            Decoration.NodeMaxPayloadsAMDX,
            Decoration.PayloadNodeNameAMDX,
            Decoration.PayloadNodeBaseIndexAMDX,
            Decoration.PayloadNodeArraySizeAMDX,
        ),
        _rule(TYPE, Does.read, operands=1),
    ),
    **_rules(TYPE, Does.read, Decoration.PayloadNodeSparseArrayAMDX, Decoration.TrackFinishWritingAMDX),
    Decoration.PayloadDispatchIndirectAMDX: _rule(MEMBER, Does.read),
    Decoration.NodeSharesPayloadLimitsWithAMDX: _rule(TYPE, Does.nothing),  # it only loosens validation
    # Arithmetic
    Decoration.NoContraction: _rule(_OBJECTS | FUNCTION, Does.floats),
    Decoration.FPFastMathMode: _rule(_OBJECTS, Does.floats, operands=1),
    Decoration.FPRoundingMode: _rule(_OBJECTS, Does.floats, operands=1),
    Decoration.SaturatedConversion: _rule(_OBJECTS, Does.floats),
    Decoration.SaturatedToLargestFloat8NormalConversionEXT: _rule(_OBJECTS, Does.floats),
    **_rules(_OBJECTS, Does.nothing, Decoration.NoSignedWrap, Decoration.NoUnsignedWrap),
    # The rest
    Decoration.SpecId: _rule(CONSTANT, Does.read, operands=1),
    Decoration.FuncParamAttr: _rule(VALUE | FUNCTION, Does.read, operands=1),
    Decoration.LinkageAttributes: _rule(VARIABLE | FUNCTION, Does.read, operands=2),
    # HLSL reflection, which says nothing about what the shader does
    **_rules(_IDS | MEMBER, Does.nothing, Decoration.UserSemantic, Decoration.UserTypeGOOGLE, Decoration.CounterBuffer),
}
_RULES: Final = indexed(RULES, 0)


def does(decoration: i64) -> i64:
    return _RULES[decoration] & 15


def argument_of(decoration: i64) -> i64:
    return _RULES[decoration] >> 32


def read_decoration(t: Translator, target: i64, member: i64) -> None:
    """The decoration is the next operand."""
    decoration = t.word()
    rule = look_up(_RULES, decoration)
    if rule == 0:
        from vtn.tables.declined import why_no_rule

        raise why_no_rule(t, "Decoration", decoration)
    if t.remaining() < rule >> 4 & 15:
        raise t.invalid("the instruction ends before the decoration's operands do")
    decorate(t, target, member, decoration, t.at)


def decorate(t: Translator, target: i64, member: i64, decoration: i64, operands: i64) -> None:
    rule = _RULES[decoration]
    action = rule & 15
    if member != NO_MEMBER:
        if rule & MEMBER == 0:
            t.warn(f"{_name(decoration)} does not belong on a member of a struct, and is ignored")
            return
    elif target != 0:
        marks = ~rule & _IDS
        if action == Does.access:
            marks |= rule >> 32
        elif action == Does.floats:
            marks |= Mark.float_decorated
        t.mark(target, marks)
    if action == Does.nothing and rule & _IDS == _IDS:
        return
    sort = t.sort_of(target)
    if sort != Is.undefined and sort < Is.string:
        raise t.invalid(f"{t.describe(target)} is decorated after it is defined")
    add_entry(t, target, member, decoration, operands)


def add_entry(t: Translator, target: i64, member: i64, decoration: i64, operands: i64) -> None:
    entry, notes = t.next_entry, t.notes[target]
    if entry == len(t.decorations):
        _make_room(t)
    t.next_entry = entry + 2
    entries = t.decorations
    entries[entry] = operands | notes >> 32 << 32
    entries[entry + 1] = decoration | (member + 1) << 32
    put(t.notes, target, notes & 0xFFFFFFFF | entry << 32)


def _make_room(t: Translator) -> None:
    """Storing an item is much cheaper than appending one."""
    if t.next_entry > 2 * MAX_DECORATIONS:
        raise t.untranslatable(f"the module has more than {MAX_DECORATIONS} decorations")
    t.decorations = extend(t.decorations, zeros(min(3 * t.next_entry, 2 * MAX_DECORATIONS + 2 - t.next_entry)))


def first_entry(t: Translator, id_: i64) -> i64:
    return t.notes[id_] >> 32 if t.marks[id_] & Mark.literal == 0 else i64(0)


def next_entry(t: Translator, entry: i64) -> i64:
    return t.decorations[entry] >> 32


def decoration_of(t: Translator, entry: i64) -> i64:
    return t.decorations[entry + 1] & 0xFFFFFFFF


def member_of(t: Translator, entry: i64) -> i64:
    return (t.decorations[entry + 1] >> 32) - 1


def operands_of(t: Translator, entry: i64) -> i64:
    """Their offset."""
    return t.decorations[entry] & 0xFFFFFFFF


def operand_of(t: Translator, entry: i64) -> i64:
    return t.word_at(operands_of(t, entry))


def find(t: Translator, id_: i64, decoration: i64) -> i64:
    """The entry of a decoration on the id itself, or 0."""
    entry = first_entry(t, id_)
    while entry != 0 and t.decorations[entry + 1] != decoration:
        entry = next_entry(t, entry)
    return entry


def operand_or(t: Translator, id_: i64, decoration: i64, default: i64) -> i64:
    entry = find(t, id_, decoration)
    return operand_of(t, entry) if entry != 0 else default


def constant_of(t: Translator, entry: i64) -> i64:
    """The value of the constant that is the decoration's operand."""
    id_ = operand_of(t, entry)
    if id_ >= t.size:
        raise t.invalid(f"{_name(decoration_of(t, entry))} names %{id_}, which is not defined")
    return t.literal_of(id_)


def constant_or(t: Translator, id_: i64, decoration: i64, default: i64) -> i64:
    entry = find(t, id_, decoration)
    return constant_of(t, entry) if entry != 0 else default


def is_anywhere_on(t: Translator, id_: i64, decoration: i64) -> bool:
    """On the id or on one of its members."""
    entry = first_entry(t, id_)
    while entry != 0 and decoration_of(t, entry) != decoration:
        entry = next_entry(t, entry)
    return entry != 0


def check_place(t: Translator, id_: i64, place: i64) -> None:
    """Warn of the id's decorations that do not belong on such a thing."""
    if t.marks[id_] & place != 0:
        _warn_of_place(t, id_, place)


def _warn_of_place(t: Translator, id_: i64, place: i64) -> None:
    what = {VALUE: "value", CONSTANT: "constant", VARIABLE: "variable", TYPE: "type", FUNCTION: "function"}[place]
    entry = first_entry(t, id_)
    while entry != 0:
        decoration = decoration_of(t, entry)
        if member_of(t, entry) == NO_MEMBER and _RULES[decoration] & place == 0:
            t.warn(f"{_name(decoration)} does not belong on the {what} {t.describe(id_)}, and is ignored")
        entry = next_entry(t, entry)


def _name(decoration: i64) -> str:
    from vtn.spirv.grammar import name_of

    return name_of("Decoration", decoration)
