"""What each id of a module stands for.

Nothing is allocated for an id. It has one row of four numbers, which only this module reads.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, extend, pop
from mypy_extensions import i64, mypyc_attr

from nir.builder import FROM_TEXT, Def
from vtn.core.types import SHARED, SHARED_TYPES, Type
from vtn.core.vectors import put, zeros
from vtn.core.workspace import Workspace

FIRST_DEF: Final = 1 << 32  # Every SSA value is at least this, and anything else that an id holds is less.

# These are the columns of a row.
_VALUE: Final = 0  # `Is` says what this holds for each sort.
_FACTS: Final = 1  # The access flags, the sort, the marks, the misplaced decorations and the type's number.
_LINKS: Final = 2  # The name's offset and, above it, the first decoration. A literal has its value here instead.
_DEREF: Final = 3
COLUMNS: Final = 4

# These are the parts of `_FACTS` and `_LINKS`.
_ACCESS: Final = 0xFF
_SORT: Final = 0xF00
_MISPLACED_SHIFT: Final = 26
_LOW: Final = 0xFFFFFFFF
_HIGH_SHIFT: Final = 32


class Is:
    """The sorts of id. Each comment says what `Ids.value_of` gives for that sort."""

    undefined: Final = 0
    value: Final = 1 << 8  # An SSA value, or where a composite's run starts in `Translator.leaves`.
    lazy: Final = 2 << 8  # Nothing yet: a null or undefined composite gets its leaves when it is first used.
    type: Final = 3 << 8
    variable: Final = 4 << 8  # The NIR handle of a global variable.
    declared: Final = 5 << 8  # The offset of the OpVariable of a global variable that nothing has used yet.
    texel: Final = 6 << 8  # Where the image, coordinate, sample and image type of a texel pointer are in the leaves.
    address: Final = 7 << 8  # The offset of the instruction of a constant pointer, which is computed where it is used.
    function: Final = 8 << 8  # Its index in `Translator.functions`.
    label: Final = 9 << 8  # Its block's index in the function.
    string: Final = 10 << 8  # The offset of its text.
    extended_set: Final = 11 << 8  # The index of its table.
    other: Final = 12 << 8


_SORT_NAMES: Final = {
    Is.undefined: "not defined here",
    Is.value: "a value",
    Is.lazy: "a value",
    Is.type: "a type",
    Is.variable: "a variable",
    Is.declared: "a variable",
    Is.texel: "a texel pointer",
    Is.address: "an address",
    Is.function: "a function",
    Is.label: "a label",
    Is.string: "a string",
    Is.extended_set: "an instruction set",
    Is.other: "no value",
}


def sort_name(sort: i64) -> str:
    return _SORT_NAMES[sort]


class Mark:
    """Facts about an id, any number of which may hold."""

    literal: Final = 1 << 12  # It is an integer or boolean constant whose value fits 32 bits.
    constant: Final = 1 << 13
    specialised: Final = 1 << 14
    undef: Final = 1 << 15
    null: Final = 1 << 16
    interface: Final = 1 << 17  # The entry point lists it.
    float_decorated: Final = 1 << 18  # It has a decoration that float arithmetic must read.
    wide: Final = 1 << 19  # It will be a 64-bit value, which a switch must know before it is defined.
    holds_derefs: Final = 1 << 20  # It is a sampled image whose two leaves are derefs, and need no cast.
    copied: Final = 1 << 21  # It is a string that the shader has, so its value is that node.
    faulty: Final = 1 << 22  # It is a variable whose use vtn.core.variables.faults must report.
    memory_object: Final = 1 << 23  # It is a local variable or a parameter.
    in_uniform_block: Final = 1 << 24  # It points into a Uniform block that is no BufferBlock.


@final
@mypyc_attr(free_list_len=1)
class Ids:
    def __init__(self, size: i64, space: Workspace) -> None:
        self.size: Final = size
        self._rows: Final = zeros(COLUMNS * size)
        self._shared_types: Final = SHARED
        self._types = space.types
        self.type_count: i64 = 0  # This counts the module's own types, and not the shared ones.
        self._scoped = space.scoped

    def _get(self, id_: i64, column: i64) -> i64:
        return self._rows[COLUMNS * id_ + column]

    def _set(self, id_: i64, column: i64, number: i64) -> None:
        put(self._rows, COLUMNS * id_ + column, number)

    # Definitions

    def declare(self, id_: i64, sort: i64, type_: Type, value: i64) -> None:
        """Define a new id. It keeps what its decorations have already said of it."""
        self._set(id_, _VALUE, value)
        self.mark(id_, sort | (type_.number << _HIGH_SHIFT))

    def redeclare(self, id_: i64, sort: i64, value: i64) -> None:
        """Give an id another sort and value, and keep its type."""
        self._set(id_, _VALUE, value)
        self._set(id_, _FACTS, (self._get(id_, _FACTS) & ~_SORT) | sort)

    def retype(self, id_: i64, type_: Type) -> None:
        self._set(id_, _FACTS, (self._get(id_, _FACTS) & _LOW) | (type_.number << _HIGH_SHIFT))

    def sort_of(self, id_: i64) -> i64:
        return self._get(id_, _FACTS) & _SORT

    def value_of(self, id_: i64) -> i64:
        return self._get(id_, _VALUE)

    def global_variables(self) -> list[int]:
        """All of them, used or not. This looks at every id."""
        return [id_ for id_ in range(self.size) if self.sort_of(id_) == Is.variable or self.sort_of(id_) == Is.declared]

    def saved(self, id_: i64) -> tuple[i64, i64, i64]:
        """What `restore` needs to undo a change of the id's definition."""
        return self._get(id_, _VALUE), self._get(id_, _FACTS), self._get(id_, _DEREF)

    def restore(self, id_: i64, saved: tuple[i64, i64, i64]) -> None:
        self._set(id_, _VALUE, saved[0])
        self._set(id_, _FACTS, saved[1])
        self._set(id_, _DEREF, saved[2])

    # Types

    def type_of(self, id_: i64) -> Type:
        """The type of a value, or the type that a type's id names."""
        return self.numbered_type(self.type_number_of(id_))

    def type_number_of(self, id_: i64) -> i64:
        """Comparing this with `Type.number` is quicker than fetching the type."""
        return self._get(id_, _FACTS) >> _HIGH_SHIFT

    def numbered_type(self, number: i64) -> Type:
        return self._shared_types[number] if number < SHARED_TYPES else self._types[number - SHARED_TYPES]

    def add_type(self, type_: Type) -> Type:
        """Give a type its number, which it needs before an id can have it."""
        count = self.type_count
        if count == len(self._types):
            self._types = extend(self._types, self._types[:])
        self._types[count] = type_
        self.type_count = count + 1
        type_.number = SHARED_TYPES + count
        return type_

    # Marks and access flags

    def has(self, id_: i64, marks: i64) -> bool:
        """Whether it has any of these marks."""
        return (self._get(id_, _FACTS) & marks) != 0

    def mark(self, id_: i64, marks: i64) -> None:
        self._set(id_, _FACTS, self._get(id_, _FACTS) | marks)

    def access_of(self, id_: i64) -> i64:
        """The `Access` flags of whatever is read or written through it."""
        return self._get(id_, _FACTS) & _ACCESS

    def add_access(self, id_: i64, access: i64) -> None:
        self.mark(id_, access)

    def is_misplaced(self, id_: i64, place: i64) -> bool:
        """Whether it has a decoration that does not belong in this `Place`."""
        return self.has(id_, place << _MISPLACED_SHIFT)

    def mark_misplaced(self, id_: i64, places: i64) -> None:
        self.mark(id_, places << _MISPLACED_SHIFT)

    # Names, decorations and literals

    def name_of(self, id_: i64) -> i64:
        """Its name in the form that the builder takes, or 0."""
        offset = self._get(id_, _LINKS) & _LOW
        return offset | FROM_TEXT if offset != 0 and not self.has(id_, Mark.literal) else i64(0)

    def set_name(self, id_: i64, offset: i64) -> None:
        if not self.has(id_, Mark.literal):
            self._set(id_, _LINKS, (self._get(id_, _LINKS) & ~_LOW) | offset)

    def first_decoration(self, id_: i64) -> i64:
        """The head of its list in vtn.core.decorations, or 0."""
        return self._get(id_, _LINKS) >> _HIGH_SHIFT

    def set_first_decoration(self, id_: i64, entry: i64) -> None:
        self._set(id_, _LINKS, (self._get(id_, _LINKS) & _LOW) | (entry << _HIGH_SHIFT))

    def literal_or(self, id_: i64, default: i64) -> i64:
        return self._get(id_, _LINKS) if self.has(id_, Mark.literal) else default

    def set_literal(self, id_: i64, value: i64) -> None:
        """Its name and decorations are forgotten, since nothing reads those of a finished constant."""
        self.mark(id_, Mark.literal)
        self._set(id_, _LINKS, value)

    # Derefs

    def deref_of(self, id_: i64) -> Def:
        """A deref of a pointer, image or sampler that can be used here, or 0."""
        return self._get(id_, _DEREF)

    def set_deref(self, id_: i64, deref: Def) -> None:
        """The deref stands where the id is defined, so it is good wherever the id is."""
        self._set(id_, _DEREF, deref)

    def keep_deref(self, id_: i64, deref: Def) -> Def:
        """The deref was made at a use, so it is good only until the construct around that use ends."""
        self._set(id_, _DEREF, deref)
        self._scoped = append(self._scoped, id_)
        return deref

    def scoped_leaves(self, id_: i64) -> i64:
        """Where the leaves that `keep_leaves` was given start, or -1."""
        return self.deref_of(id_) - 1

    def keep_leaves(self, id_: i64, first: i64) -> None:
        """A constant's cooperative matrices are derefs, so its leaves go out of scope as a deref does."""
        self.keep_deref(id_, first + 1)

    def scope(self) -> i64:
        """A point for `close_scope` to go back to."""
        return len(self._scoped)

    def close_scope(self, scope: i64) -> None:
        while len(self._scoped) > scope:
            self._scoped, id_ = pop(self._scoped)
            self._set(id_, _DEREF, 0)
