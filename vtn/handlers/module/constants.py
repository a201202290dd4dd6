"""Constants, specialisation constants and undefined values."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import BOOL, Def
from nir.enums import Base
from vtn.core import decorations, float_controls
from vtn.core.dispatch import ANYWHERE, CORE, IN_MODULE, dispatch
from vtn.core.ids import Is, Mark
from vtn.core.leaves import null_leaf
from vtn.core.specialisation import specialised_bits
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait
from vtn.core.uses import compute_with, vary_pointer
from vtn.handlers.arithmetic.composites import construct_from, replicate_from
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import BuiltIn, Decoration
from vtn.spirv.names import name_of
from vtn.tables.decorations import Place

_SPECIALISED: Final[i64] = Mark.constant | Mark.specialised


def _finish(t: Translator, marks: i64) -> None:
    id_ = t.id
    t.ids.mark(id_, marks)
    if t.ids.first_decoration(id_) != 0:
        decorations.check_place(t, id_, Place.constant)
        if t.ids.has(id_, Mark.float_decorated):
            float_controls.check_decorations(t)
        built_in = decorations.operand_or(t, id_, Decoration.BuiltIn, -1)
        if built_in == BuiltIn.WorkgroupSize:
            _set_workgroup_size(t)
        elif built_in >= 0:
            raise t.invalid(f"a constant cannot be the built-in {name_of('BuiltIn', built_in)}")


def _set_workgroup_size(t: Translator) -> None:
    if t.type.kind != Kind.vector or t.type.length != 3 or not t.type.is_integer():
        raise t.unexpected(t.id, "three integers, as it is the WorkgroupSize")
    t.has_workgroup_constant = True
    opcode = t.opcode()
    is_listed = (opcode == op.ConstantComposite or opcode == op.SpecConstantComposite) and t.end == t.start + 24
    t.at = t.start + 12
    for axis in range(3):
        size = t.literal() if is_listed else i64((t.b.constant_value(t.ids.value_of(t.id), axis) or 0) & 0xFFFFFFFF)
        if size == 0 and opcode == op.ConstantComposite:
            raise t.invalid("a workgroup cannot have a size of 0")
        t.workgroup_size[axis] = size


def _define_scalar(t: Translator, low: i64, high: i64) -> None:
    type_, b = t.type, t.b
    if t.argument == _SPECIALISED and (spec_id := decorations.operand_or(t, t.id, Decoration.SpecId, -1)) >= 0:
        bits = int(low) | (int(high) << 32)
        if t.spec_constants is not None and spec_id in t.spec_constants:
            bits = specialised_bits(t, spec_id, t.spec_constants[spec_id])
            low, high = bits & 0xFFFFFFFF, bits >> 32
        t.note_spec_constant(spec_id, type_.base, 0, bits)
    value = b.start_constant(type_.shape)
    b.word(low)
    if type_.size == 8:
        b.word(high)
    t.define(value)
    _finish(t, t.argument)
    if high == 0 and type_.base < Base.float16_t:
        t.ids.set_literal(t.id, low)


def number(t: Translator) -> None:
    type_ = t.type
    if type_.kind != Kind.scalar or type_.base == Base.bool:
        raise t.invalid(f"the constant's type is {type_.describe()}, expected an integer or a float")
    if t.remaining() != (2 if type_.size == 8 else 1):
        raise t.invalid(f"the constant has {t.remaining()} words, which is wrong for the type {type_.describe()}")
    compute_with(t, type_)
    _define_scalar(t, t.word(), t.word() if type_.size == 8 else i64(0))


CORE.add(number, {op.Constant: Mark.constant, op.SpecConstant: _SPECIALISED}, where=IN_MODULE)


def _boolean(t: Translator, value: i64) -> None:
    if t.type.shape != BOOL:
        raise t.mismatch(BOOL)
    _define_scalar(t, value, 0)


def true(t: Translator) -> None:
    _boolean(t, 1)


CORE.add(true, {op.ConstantTrue: Mark.constant, op.SpecConstantTrue: _SPECIALISED}, where=IN_MODULE)


def false(t: Translator) -> None:
    _boolean(t, 0)


CORE.add(false, {op.ConstantFalse: Mark.constant, op.SpecConstantFalse: _SPECIALISED}, where=IN_MODULE)


def composite(t: Translator) -> None:
    for index in range(t.remaining()):
        part = t.peek_id(index)
        if not t.ids.has(part, Mark.constant | Mark.undef) and not t.kernel:
            raise t.unexpected(part, "a constant")
    if t.type.kind == Kind.vector and t.remaining() != t.type.length:
        raise t.invalid(
            f"the constant has {t.remaining()} operands, expected one for each component of {t.type.describe()}"
        )
    construct_from(t)
    _finish_composite(t)


CORE.add(composite, {op.ConstantComposite: Mark.constant, op.SpecConstantComposite: _SPECIALISED}, where=IN_MODULE)


def replicated(t: Translator) -> None:
    replicate_from(t)
    _finish_composite(t)


CORE.add(
    replicated,
    {op.ConstantCompositeReplicateEXT: Mark.constant, op.SpecConstantCompositeReplicateEXT: _SPECIALISED},
    where=IN_MODULE,
)


def _finish_composite(t: Translator) -> None:
    _finish(t, t.argument)
    if (t.type.traits & Trait.matrices) != 0:
        t.ids.redeclare(t.id, Is.lazy, t.ids.value_of(t.id))


def _define_blank(t: Translator, value: Def) -> None:
    """A composite gets its leaves only when it is used, since it may be as large as any memory."""
    if t.type.is_composite() or t.type.kind == Kind.coopmat:
        t.ids.declare(t.id, Is.lazy, t.type, 0)
    else:
        t.define(value)


def _check_has_values(t: Translator) -> None:
    if t.type.shape == 0 and not t.type.is_composite():
        raise t.invalid(f"the type {t.type.describe()} has no values")


def null(t: Translator) -> None:
    _check_has_values(t)
    if (t.type.traits & (Trait.opaque | Trait.unsized)) != 0 and not t.kernel:
        raise t.invalid(f"the type {t.type.describe()} has no null value")
    vary_pointer(t, t.type)
    _define_blank(t, null_leaf(t, t.type) if t.type.shape != 0 else i64(0))
    _finish(t, Mark.constant | Mark.null)


CORE.add(null, op.ConstantNull, where=IN_MODULE)


def undefined(t: Translator) -> None:
    if t.type.kind == Kind.void:
        t.ids.declare(t.id, Is.other, t.type, 0)
        return
    _check_has_values(t)
    _define_blank(t, t.b.undef(t.type.shape) if t.type.shape != 0 else i64(0))
    t.ids.mark(t.id, Mark.undef)


CORE.add(undefined, op.Undef, op.PoisonKHR, where=ANYWHERE)


def operation(t: Translator) -> None:
    """The operation's own handler runs. Outside a function, the builder folds what it makes."""
    opcode = t.word()
    row = CORE.find(t, opcode)
    if t.type.kind == Kind.pointer and t.kernel and _moves_pointer(opcode):
        t.ids.declare(t.id, Is.address, t.type, t.start)
        return
    if not _computes(opcode) or not row.has_type:
        raise t.invalid("OpSpecConstantOp cannot hold this operation")
    dispatch(t, row)
    _finish(t, _SPECIALISED)


CORE.add(operation, op.SpecConstantOp, where=IN_MODULE)


def _moves_pointer(opcode: i64) -> bool:
    chains = (op.AccessChain, op.InBoundsAccessChain, op.PtrAccessChain, op.InBoundsPtrAccessChain)
    return opcode in chains or opcode in (op.Bitcast, op.PtrCastToGeneric, op.GenericCastToPtr)


def _computes(opcode: i64) -> bool:
    """Whether it is among the composite, conversion, arithmetic, logical and bit instructions."""
    return (
        (opcode >= op.VectorExtractDynamic and opcode <= op.Transpose)
        or (opcode >= op.ConvertFToU and opcode <= op.BitCount)
        or opcode == op.CooperativeMatrixLengthKHR
        or opcode == op.CooperativeMatrixLengthNV
    )
