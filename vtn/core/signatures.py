"""Holds an instruction against the signature in its row, before its handler runs."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir.builder import Def
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, Type
from vtn.core.uses import compute_with
from vtn.spirv.generated import op
from vtn.tables.rules import ANY, AS_RESULT, FLOATS, INTS, SIGNS, SIZE_OF_RESULT, Rule, describe_rule
from vtn.tables.stages import ALL_STAGES, STAGE_NAMES, has_stage

_MASKS: Final = 3  # Each operand has this many items of `Signature.masks`.


@final
class Signature:
    """The rules for an instruction's result and for its operands, as far as those have fixed places."""

    def __init__(self, result: Rule, *operands: Rule, more: bool = False, stages: i64 = ALL_STAGES) -> None:
        """`more` says that other operands may follow. An operand that is no value, such as a literal, has `ANY`."""
        self.result: Final = result
        self.operands: Final = operands
        self.more: Final = more
        self.stages: Final = stages
        forbidden = result.forbidden
        for rule in operands:
            forbidden |= rule.forbidden
        self.forbidden: Final = forbidden  # This is what one type must avoid to suit the result and every operand.
        # The check reads the rules from here, since a vec costs no reference counting.
        self.masks: Final = vec[i64](
            [mask for rule in operands for mask in (rule.forbidden, rule.like_result, rule.like_first)]
        )


UNCHECKED: Final = Signature(ANY, more=True)
INT_UNARY: Final = Signature(INTS, INTS & SIZE_OF_RESULT)
INT_BINARY: Final = Signature(INTS, INTS & SIZE_OF_RESULT, INTS & SIZE_OF_RESULT)
INT_TERNARY: Final = Signature(INTS, INTS & SIZE_OF_RESULT, INTS & SIZE_OF_RESULT, INTS & SIZE_OF_RESULT)
FLOAT_UNARY: Final = Signature(FLOATS, AS_RESULT)
FLOAT_BINARY: Final = Signature(FLOATS, AS_RESULT, AS_RESULT)
FLOAT_TERNARY: Final = Signature(FLOATS, AS_RESULT, AS_RESULT, AS_RESULT)


def check_signature(t: Translator, signature: Signature) -> None:
    if not has_stage(signature.stages, t.stage):
        raise t.invalid(f"this instruction cannot be used in a {STAGE_NAMES[t.stage]} shader")
    if (t.type.classes & (signature.forbidden | t.capabilities.stored_widths)) != 0 or not _is_uniform(t, signature):
        _check_each(t, signature)


def _is_uniform(t: Translator, signature: Signature) -> bool:
    """Whether it has just the operands that have rules, each of the result's type. Most arithmetic does."""
    at = t.at
    while at < t.end and (id_ := t.word_at(at)) < t.ids.size and t.ids.type_number_of(id_) == t.type.number:
        at += 4
    return at == t.end and _MASKS * (at - t.at) == 4 * len(signature.masks)


def _check_each(t: Translator, signature: Signature) -> None:
    result, masks, ids = t.type.classes, signature.masks, t.ids
    if (result & signature.result.forbidden) != 0:
        _explain(t, signature.result, t.type, NO_TYPE, 0)
    at, first, index, seen = t.at, i64(0), i64(0), result
    while at < t.end and index < len(masks):
        id_ = t.word_at(at)
        if id_ < ids.size:  # The handler reports an id that is past the bound.
            classes = result if ids.type_number_of(id_) == t.type.number else ids.type_of(id_).classes
            seen |= classes
            if index == 0:
                first = classes
            if (
                (classes & masks[index])
                | ((classes ^ result) & masks[index + 1])
                | ((classes ^ first) & masks[index + 2])
            ) != 0:
                _explain(t, signature.operands[index // _MASKS], ids.type_of(id_), ids.type_of(t.peek_id()), id_)
        at += 4
        index += _MASKS
    if at < t.end and not signature.more:
        raise t.invalid(f"the instruction has {t.remaining()} operands, expected {len(signature.operands)}")
    if (seen & t.capabilities.stored_widths) != 0:
        _compute_with_small_types(t, signature)


def _compute_with_small_types(t: Translator, signature: Signature) -> None:
    if signature is UNCHECKED or t.opcode() in (op.FConvert, op.UConvert, op.SConvert, op.SpecConstantOp):
        return
    if t.id != 0:
        compute_with(t, t.type)
    for index in range(min(t.remaining(), len(signature.operands))):
        if signature.operands[index] is not ANY:
            compute_with(t, t.ids.type_of(t.peek_id(index)))


def expect(t: Translator, rule: Rule) -> None:
    """Hold the operand that was read last against a rule. This is for one whose place or rule is not fixed."""
    classes = t.operand_type().classes
    if ((classes & rule.forbidden) | ((classes ^ t.type.classes) & rule.like_result)) != 0:
        _explain(t, rule, t.operand_type(), NO_TYPE, t.operand)


def expect_part(t: Translator, type_: Type, rule: Rule, what: str) -> None:
    """Hold a type that is not an operand's own against a rule that refers to no other type."""
    if (type_.classes & rule.forbidden) != 0:
        raise t.invalid(f"{what} is of type {type_.describe()}, expected {describe_rule(rule, '', '')}")


def next_ssa(t: Translator, rule: Rule) -> Def:
    value = t.ssa()
    expect(t, rule)
    return value


def _explain(t: Translator, rule: Rule, type_: Type, first: Type, id_: i64) -> None:
    """Raise the error for a broken rule, or warn if only a sign is wrong. An id of 0 is the result."""
    classes = type_.classes
    broken = (classes & rule.forbidden) | ((classes ^ t.type.classes) & rule.like_result)
    broken |= (classes ^ first.classes) & rule.like_first
    expected = describe_rule(rule, t.type.describe(), first.describe())
    error = (
        t.unexpected(id_, expected)
        if id_ != 0
        else t.invalid(f"the result's type is {type_.describe()}, expected {expected}")
    )
    if (broken & ~SIGNS) != 0 or (rule.forbidden & SIGNS) == SIGNS:
        raise error
    if t.opcode() != op.SpecConstantOp:  # spirv-val does not look into that, and glslang mixes signs there.
        t.warn(f"{error.message}; only the sign differs")
