"""A kernel's literal samplers and its printf."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from nir import types
from nir.builder import B32
from nir.enums import VAR_FIELDS, Mode, VarField
from nir.generated import intr
from vtn.core.dispatch import CORE, IN_MODULE, OPENCL
from vtn.core.ids import Is, Mark
from vtn.core.translator import HEADER_BYTES, Translator, remembered
from vtn.core.types import Kind
from vtn.core.values import next_value
from vtn.spirv.generated import op, opencl

_KEEPS_ADDRESS: Final = (op.Bitcast, op.CopyObject, op.PtrCastToGeneric)
_CHAINS: Final = (op.AccessChain, op.InBoundsAccessChain, op.PtrAccessChain, op.InBoundsPtrAccessChain)
_MAX_STEPS: Final = 64


def literal_sampler(t: Translator) -> None:
    t.expect_result(Kind.sampler)
    addressing, normalized, filter_ = t.word(), t.word(), t.word()
    if addressing > 4 or normalized > 1 or filter_ > 1:
        raise t.invalid("the sampler has an unknown addressing mode, coordinate kind or filter")
    fields = vec[i64]([0] * VAR_FIELDS)
    fields[VarField.name], fields[VarField.type], fields[VarField.mode] = (
        t.ids.name_of(t.id),
        types.SAMPLER,
        Mode.uniform,
    )
    fields[VarField.inline_sampler] = 1 | (addressing << 1) | (normalized << 4) | (filter_ << 5)
    t.ids.declare(t.id, Is.variable, t.type, t.b.start_variable(VAR_FIELDS))
    t.b.words_of(fields, 0, VAR_FIELDS)


CORE.add(literal_sampler, op.ConstantSampler, where=IN_MODULE)


def printf(t: Translator) -> None:
    pointer = t.next_id()
    cursor = t.cursor()
    text = _constant_string(t, pointer)
    t.return_to(cursor)
    if text is None:
        raise t.untranslatable("the format of printf must be a string in constant memory, with a known address")
    arguments: list[int] = []
    while t.more():
        arguments.append(next_value(t))
        if t.operand_type().shape == 0:
            raise t.unexpected(t.operand, "a scalar, a vector or a pointer")
    t.define(t.b.intrinsic(intr.printf, B32, arguments, [t.b.string(text)]))


OPENCL.add(printf, opencl.printf)


def _definitions(t: Translator) -> dict[int, int]:
    """The offset of the instruction that defines each value."""
    found: dict[int, int] = {}
    t.end = HEADER_BYTES
    while t.end < len(t.module):
        t.seek(t.end)
        if CORE.row(t.opcode()).has_type and t.remaining() >= 2:
            found[t.peek_id(1)] = t.start
    return found


def _seek_definition(t: Translator, id_: i64) -> i64:
    """Go to the operands of the instruction that defines a value, and give its opcode."""
    offset = remembered(t, "definitions", lambda: _definitions(t)).get(id_)
    if offset is None:
        return op.Nop
    t.seek(offset)
    t.at += 8
    return t.word() if t.opcode() == op.SpecConstantOp else t.opcode()


def _small_number(t: Translator) -> i64:
    """The next operand if it is a plain constant, or -1."""
    id_ = t.next_id()
    return i64(0) if t.ids.has(id_, Mark.null) else t.ids.literal_or(id_, -1)


def _constant_string(t: Translator, pointer: i64) -> bytes | None:
    """Follow the pointer back to its variable. Only the last index of a chain may move it."""
    skipped: i64 = 0
    opcode = _seek_definition(t, pointer)
    for _ in range(_MAX_STEPS):
        if opcode not in _KEEPS_ADDRESS and opcode not in _CHAINS:
            break
        base, index = t.next_id(), i64(0)
        while opcode in _CHAINS and t.more():
            if index != 0:
                return None
            index = _small_number(t)
        if index < 0:
            return None
        skipped += index
        opcode = _seek_definition(t, base)
    if opcode != op.Variable or t.remaining() != 2:
        return None
    t.word()
    opcode = _seek_definition(t, t.next_id())
    if opcode != op.ConstantComposite:
        return b"" if opcode == op.ConstantNull else None
    t.at += 4 * skipped
    text = BytesWriter()
    while t.more():
        code = _small_number(t)
        if code <= 0:
            return text.getvalue() if code == 0 else None
        text.append(code & 255)
    return None
