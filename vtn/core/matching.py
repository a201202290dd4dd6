"""Whether a value of one type can stand where another is expected."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from vtn.core.translator import Translator, remembered
from vtn.core.types import MAX_DEPTH, Kind, Trait, Type
from vtn.tables.rules import SIGNS

# These are the answers, from the best to the worst.
_SAME: Final = 0
_REPEATED: Final = 1  # One type is declared under two ids, as some producers do.
_OTHER_SIGN: Final = 2
_DIFFERENT: Final = 3


def match_type(t: Translator, found: Type, expected: Type, what: str) -> None:
    """`what` names the thing that has the type `found`. If only its id or its sign is wrong, that is a warning."""
    if found is not expected:
        _match_distinct(t, found, expected, what)


def _match_distinct(t: Translator, found: Type, expected: Type, what: str) -> None:
    answer = _compare(t, found, expected, 0)
    if answer == _SAME:
        return
    message = f"{what} is of type {found.describe()}, expected {expected.describe()}"
    if answer == _DIFFERENT:
        raise t.invalid(message)
    t.warn(message + ("; only the sign differs" if answer == _OTHER_SIGN else ", which is alike but has another id"))


def expect_type(t: Translator, id_: i64, type_: Type) -> None:
    if t.ids.type_number_of(id_) != type_.number:
        _match_distinct(t, t.ids.type_of(id_), type_, t.describe(id_))


def is_alike(t: Translator, first: Type, second: Type) -> bool:
    """Whether two types have the same parts, whatever their ids and their layouts."""
    return _compare(t, first, second, 0) != _DIFFERENT


def _compare(t: Translator, first: Type, second: Type, depth: i64) -> i64:
    if first.kind == Kind.matrix_element:
        first = first.element.element
    if second.kind == Kind.matrix_element:
        second = second.element.element
    if first is second:
        return _SAME
    if first.kind != second.kind or first.length != second.length or ((first.classes ^ second.classes) & ~SIGNS) != 0:
        return _DIFFERENT
    if first.kind <= Kind.vector:
        return _SAME if first.classes == second.classes else _OTHER_SIGN
    if first.kind == Kind.pointer:
        if first.storage != second.storage:
            return _DIFFERENT
        # A struct may point at itself, so the depth is what ends the comparison.
        is_open = ((first.traits | second.traits) & Trait.untyped) != 0 or depth >= MAX_DEPTH
        return _SAME if is_open else _compare(t, first.element, second.element, depth + 1)
    if first.kind == Kind.struct:
        return _compare_structs(t, first, second, depth) if first.length != 0 else _REPEATED
    if not _have_same_parameters(first, second):
        return _DIFFERENT
    # Lengths that are specialisation constants let a valid module repeat a cooperative matrix or a long vector.
    may_repeat = first.id == second.id or first.kind == Kind.coopmat or (first.traits & Trait.long_vector) != 0
    return max(_compare(t, first.element, second.element, depth + 1), i64(_SAME if may_repeat else _REPEATED))


def _have_same_parameters(first: Type, second: Type) -> bool:
    if first.kind == Kind.image:
        return first.word == second.word  # glslang passes an image to a parameter of another format.
    one, other = first.details, second.details
    return one.scope == other.scope and one.rows == other.rows and one.columns == other.columns and one.use == other.use


def _compare_structs(t: Translator, first: Type, second: Type, depth: i64) -> i64:
    """Each pair is compared once, since a type may hold another an exponential number of times."""
    answers: dict[tuple[Type, Type], int] = remembered(t, "compared structs", dict)
    if (first, second) not in answers:
        answer: i64 = _REPEATED
        answers[first, second] = answer
        for index in range(first.length):
            answer = max(answer, _compare(t, first.members[index], second.members[index], depth + 1))
        answers[first, second] = answer
    return answers[first, second]
