"""The language in which tables say what type an operand, a result or a built-in must have.

Each type has one bit of each of four groups: its form, its kind of number, its width and its count of components. A
vector, matrix or array has the number and width of its scalars. A rule is the bits that it allows, so `&` asks for
both of two rules and `|` for either, within a group: `(INTEGER | FLOAT) & SCALAR & BITS_32`.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64


class Form:
    void: Final = 1 << 0
    scalar: Final = 1 << 1
    vector: Final = 1 << 2
    matrix: Final = 1 << 3
    array: Final = 1 << 4
    struct: Final = 1 << 5
    pointer: Final = 1 << 6
    image: Final = 1 << 7
    sampler: Final = 1 << 8
    sampled_image: Final = 1 << 9
    acceleration_structure: Final = 1 << 10
    other: Final = 1 << 11


class Number:
    none: Final = 1 << 12
    bool: Final = 1 << 13
    signed: Final = 1 << 14
    unsigned: Final = 1 << 15
    float: Final = 1 << 16
    bfloat16: Final = 1 << 17
    e4m3: Final = 1 << 18
    e5m2: Final = 1 << 19


class Width:
    none: Final = 1 << 20
    bits8: Final = 1 << 21
    bits16: Final = 1 << 22
    bits32: Final = 1 << 23
    bits64: Final = 1 << 24


class Count:
    one: Final = 1 << 25
    two: Final = 1 << 26
    three: Final = 1 << 27
    four: Final = 1 << 28
    eight: Final = 1 << 29
    sixteen: Final = 1 << 30
    other: Final = 1 << 31


FORMS: Final[i64] = Number.none - Form.void
NUMBERS: Final[i64] = Width.none - Number.none
WIDTHS: Final[i64] = Count.one - Width.none
COUNTS: Final[i64] = 2 * Count.other - Count.one
SIGNS: Final[i64] = Number.signed | Number.unsigned
_EVERY_BIT: Final[i64] = FORMS | NUMBERS | WIDTHS | COUNTS


@final
class Rule:
    def __init__(self, forbidden: i64, like_result: i64 = 0, like_first: i64 = 0) -> None:
        self.forbidden: Final = forbidden
        self.like_result: Final = like_result  # In these groups, the type must have the bits of the result's type.
        self.like_first: Final = like_first  # In these, it must have those of the first operand's.

    def __and__(self, other: Rule) -> Rule:
        return Rule(
            self.forbidden | other.forbidden, self.like_result | other.like_result, self.like_first | other.like_first
        )

    def __or__(self, other: Rule) -> Rule:
        return Rule(self.forbidden & other.forbidden)


def _only(group: i64, allowed: i64) -> Rule:
    return Rule(group & ~allowed)


ANY: Final = Rule(0)

SCALAR: Final = _only(FORMS, Form.scalar)
VECTOR: Final = _only(FORMS, Form.vector)
MATRIX: Final = _only(FORMS, Form.matrix)
ARRAY: Final = _only(FORMS, Form.array)
STRUCT: Final = _only(FORMS, Form.struct)
POINTER: Final = _only(FORMS, Form.pointer)
IMAGE: Final = _only(FORMS, Form.image)
SAMPLER: Final = _only(FORMS, Form.sampler)
SAMPLED_IMAGE: Final = _only(FORMS, Form.sampled_image)
ACCELERATION_STRUCTURE: Final = _only(FORMS, Form.acceleration_structure)

BOOLEAN: Final = _only(NUMBERS, Number.bool)
INTEGER: Final = _only(NUMBERS, SIGNS)
UNSIGNED: Final = _only(NUMBERS, Number.unsigned)
FLOAT: Final = _only(NUMBERS, Number.float)
ANY_FLOAT: Final = _only(NUMBERS, Number.float | Number.bfloat16 | Number.e4m3 | Number.e5m2)

BITS_16: Final = _only(WIDTHS, Width.bits16)
BITS_32: Final = _only(WIDTHS, Width.bits32)
BITS_64: Final = _only(WIDTHS, Width.bits64)

OF_1: Final = _only(COUNTS, Count.one)
OF_2: Final = _only(COUNTS, Count.two)
OF_3: Final = _only(COUNTS, Count.three)
OF_4: Final = _only(COUNTS, Count.four)

AS_RESULT: Final = Rule(0, _EVERY_BIT)
SIZE_OF_RESULT: Final = Rule(0, WIDTHS | COUNTS)
COUNT_OF_RESULT: Final = Rule(0, COUNTS)
SCALARS_OF_RESULT: Final = Rule(0, NUMBERS | WIDTHS)
AS_FIRST: Final = Rule(0, 0, _EVERY_BIT)
SIZE_OF_FIRST: Final = Rule(0, 0, WIDTHS | COUNTS)

# A plural is a scalar or a vector.
VALUES: Final = (SCALAR | VECTOR) & (BOOLEAN | INTEGER | ANY_FLOAT)
BOOLS: Final = VALUES & BOOLEAN
INTS: Final = VALUES & INTEGER
UINTS: Final = VALUES & UNSIGNED
FLOATS: Final = VALUES & FLOAT
BOOL_SCALAR: Final = SCALAR & BOOLEAN
INT_SCALAR: Final = SCALAR & INTEGER
FLOAT_SCALAR: Final = SCALAR & FLOAT
INT32: Final = INT_SCALAR & BITS_32
FLOAT32: Final = FLOAT_SCALAR & BITS_32
IVEC2: Final = VECTOR & INTEGER & BITS_32 & OF_2
IVEC3: Final = VECTOR & INTEGER & BITS_32 & OF_3
IVEC4: Final = VECTOR & INTEGER & BITS_32 & OF_4
VEC2: Final = VECTOR & FLOAT & BITS_32 & OF_2
VEC3: Final = VECTOR & FLOAT & BITS_32 & OF_3
VEC4: Final = VECTOR & FLOAT & BITS_32 & OF_4

_WORDS: Final = {
    **{Form.void: "void", Form.scalar: "a scalar", Form.vector: "a vector", Form.matrix: "a matrix"},
    **{Form.array: "an array", Form.struct: "a struct", Form.pointer: "a pointer", Form.image: "an image"},
    **{Form.sampler: "a sampler", Form.sampled_image: "a sampled image"},
    Form.acceleration_structure: "an acceleration structure",
    **{Number.bool: "boolean", SIGNS: "integer", Number.unsigned: "unsigned integer", Number.float: "float"},
    **{Width.bits8: "8-bit", Width.bits16: "16-bit", Width.bits32: "32-bit", Width.bits64: "64-bit"},
    **{Count.two: "2", Count.three: "3", Count.four: "4"},
}
_LIKENESSES: Final = {
    _EVERY_BIT: "the type",
    WIDTHS | COUNTS: "the width and length",
    COUNTS: "the length",
    NUMBERS | WIDTHS: "the scalar type",
}


def _choices(rule: Rule, group: i64) -> str:
    allowed = group & ~rule.forbidden
    if allowed == group:
        return ""
    words: list[str] = []
    for bits, word in _WORDS.items():
        if (allowed & bits) == bits:
            words.append(word)
            allowed &= ~bits
    return " or ".join(words)


def describe_rule(rule: Rule, result: str, first: str) -> str:
    """Such as "a vector of 3 32-bit floats". The last two arguments describe the types that it may refer to."""
    scalars = " ".join([words for group in (COUNTS, WIDTHS, NUMBERS) if (words := _choices(rule, group))])
    form = _choices(rule, FORMS)
    if form == "a scalar" and scalars:
        text = f"one {scalars}"
    else:
        text = (form or "a value") + (f" of {scalars}s" if scalars else "")
    if rule.like_result != 0:
        text += f" with {_LIKENESSES[rule.like_result]} of the result, which is {result}"
    if rule.like_first != 0:
        text += f" with {_LIKENESSES[rule.like_first]} of the first operand, which is {first}"
    return text
