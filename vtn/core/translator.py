"""The state of one translation: a cursor over the current instruction's operands, and what each id stands for.

Nothing is allocated for an id. Four tables, indexed by id, hold

    values   an SSA value (`Def`); or, below 1 << 32, what the id's sort says (see `Is`)
    marks    access flags | sort | `Mark`s | type << 32
    notes    the offset of its name | its first decoration << 32; for a `Mark.literal` constant, its value
    derefs   of a pointer, image or sampler: a deref of it that is in scope, or 0;
             of a sampled image: not 0 if its two leaves are derefs

Offsets count bytes.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from librt.strings import read_u32_le
from librt.vecs import append, extend, pop, vec
from mypy_extensions import i64

from nir.builder import B32, FROM_TEXT, MAX_NODES, Builder, Def, shape_of
from vtn.core.options import Options
from vtn.core.types import KIND_NAMES, MAX_LEAVES, NO_TYPE, SHARED, SHARED_TYPES, Kind, Type, describe_shape
from vtn.core.vectors import cleared, put
from vtn.core.workspace import take_workspace
from vtn.errors import InvalidSpirv, Location, NotTranslatable
from vtn.flow.function import Function

HEADER_BYTES: Final = 20
MAX_BOUND: Final = 4_194_303  # the specification's universal limit
MAX_HELD_LEAVES: Final = 1 << 25
MAX_WARNINGS: Final = 20
FIRST_DEF: Final = 1 << 32
NO_STAGE: Final = -1
ACCESS: Final = 255
SORT: Final = 15 << 8
_NO_HANDLERS: Final[list[Any]] = []
_SMALL_MODULE: Final = 1 << 16
_NONE: Final[tuple[Any, ...]] = ()


class Is:
    """The sorts of id, and what `values` holds for each."""

    undefined: Final = 0
    value: Final = 1 << 8  # an SSA value, or where a composite's run starts in `leaves`
    filler: Final = 2 << 8  # a null or undefined composite, or a constant matrix: its leaves are made when used
    type: Final = 3 << 8
    variable: Final = 4 << 8  # a global one: its NIR handle
    declared: Final = 5 << 8  # a global variable that is not used yet: its instruction's offset
    texel: Final = 6 << 8  # a pointer to a texel: where its image, coordinate, sample and image type are in `leaves`
    address: Final = 7 << 8  # a constant pointer into a variable, made where it is used: its instruction's offset
    function: Final = 8 << 8  # its number
    label: Final = 9 << 8  # its block's number
    string: Final = 10 << 8  # its offset
    extended_set: Final = 11 << 8  # its number
    other: Final = 12 << 8


_SORT_NAMES: Final = (
    "not defined here",
    "a value",
    "a value",
    "a type",
    "a variable",
    "a variable",
    "a texel pointer",
    "an address",
    "a function",
    "a label",
    "a string",
    "an instruction set",
    "no value",
)


class Mark:
    literal: Final = 1 << 12  # an integer or boolean constant below 1 << 32
    constant: Final = 1 << 13
    specialised: Final = 1 << 14
    undef: Final = 1 << 15
    null: Final = 1 << 16
    interface: Final = 1 << 17  # the entry point lists it
    float_decorated: Final = 1 << 18
    # It has a decoration that does not belong on:
    not_for_value: Final = 1 << 19
    not_for_constant: Final = 1 << 20
    not_for_variable: Final = 1 << 21
    not_for_type: Final = 1 << 22
    not_for_function: Final = 1 << 23
    wide: Final = 1 << 25  # it will be a 64-bit value


def _ids_in_use(module: bytes) -> i64:
    """The id bound. A module may claim a far larger one than it needs, and then its words give a lower one."""
    bound = i64(read_u32_le(module, 12))
    if 4 * bound <= len(module):
        return bound
    highest: i64 = 0
    for at in range(HEADER_BYTES, len(module), 4):
        word = i64(read_u32_le(module, at))
        if highest < word < bound:
            highest = word
    return highest + 1


@final
class Translator:
    def __init__(self, module: bytes, options: Options, gated: bool) -> None:
        self.module: Final = module
        self.options: Final = options
        space = take_workspace()
        self.space: Final = space
        self.b: Final = Builder(None, module, space.buffer)
        self.last_handle: i64 = MAX_NODES  # the walk stops at the instruction that passes this

        self.handlers = _NO_HANDLERS  # the core's, under the overlays that the module needs
        self.overlays: i64 = 0
        self.rare: dict[Any, Any] | None = None  # what the rare handlers remember

        # What the caller asked for
        self.entry_name: bytes | None = None
        self.wanted_stage: i64 = NO_STAGE
        self.spec_constants: Mapping[int, Any] | None = None

        # The current instruction
        self.start: i64 = 0
        self.at: i64 = 0
        self.end: i64 = HEADER_BYTES
        self.id: i64 = 0
        self.type = NO_TYPE
        self.argument: i64 = 0  # from its row of the handler table
        self.operand: i64 = 0  # the id read last

        # Ids
        size = _ids_in_use(module)
        self.size = size
        self.values: Final = cleared(space.values, size)
        self.marks: Final = cleared(space.marks, size)
        self.notes: Final = cleared(space.notes, size)
        self.derefs: Final = cleared(space.derefs, size)
        self.shared_types: Final = SHARED
        self.types = space.types
        self.type_count: i64 = 0
        self.forward_pointers: dict[int, Type] = {}
        self.leaves = space.leaves
        self.decorations = space.decorations  # see vtn.tables.decorations
        self.next_entry: i64 = 2
        self.scoped = space.scoped  # the ids whose deref goes out of scope with the construct that made it
        self.definitions = vec[i64]()  # by id, the offset of its instruction; empty until a handler needs it
        self.fields = space.fields  # of the variable being made

        # The module and its entry point
        self.entry: i64 = 0
        self.entry_name_at: i64 = 0
        self.stage: i64 = NO_STAGE
        self.kernel = False
        self.vulkan = options.vulkan
        self.pointer: i64 = B32  # the shape of an address in a kernel, and of a local's elsewhere
        self.has_int64 = False
        self.has_demote = False
        self.from_hlsl = False
        self.workgroup_size: Final = vec[i64]([0] * 3)
        self.has_workgroup_constant = False  # one decorated WorkgroupSize, which overrides the execution modes
        self.late_modes = vec[i64]()  # the offsets of execution modes that need constants
        self.late_stores = vec[i64]()  # variables and initializers that are not constant, in pairs
        self.float_modes: tuple[tuple[int, int, int, int], ...] = _NONE  # see vtn.core.float_controls
        self.float_defaults: i64 = 0
        self.has_fast_math_default = False

        # The current function
        self.in_function = False
        self.result: Def = 0  # a deref of where its result goes
        self.result_type = NO_TYPE
        self.leaves_by: i64 = 0  # how the terminator that just ran ends its block
        self.has_location = False

        self.functions = vec[Function]()
        self.called = space.called  # the numbers of the functions to translate, in order
        self.calls = vec[i64]()  # caller and callee, in pairs
        self.caller: i64 = 0

        self.gated = gated
        self.requirements: dict[tuple[Any, ...], int] = {}  # and the word offset of the first instruction with each
        self.warnings: tuple[tuple[str, int], ...] = _NONE

    def retire(self) -> None:
        """After the shader is finished. A workspace that may have grown large is not kept."""
        if len(self.module) < _SMALL_MODULE and self.b.next < _SMALL_MODULE:
            self.space.release()

    # Failure

    def invalid(self, message: str) -> InvalidSpirv:
        return InvalidSpirv(message, Location(word=self.start >> 2))

    def untranslatable(self, message: str) -> NotTranslatable:
        return NotTranslatable(message, Location(word=self.start >> 2))

    def warn(self, message: str) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings += ((message, self.start >> 2),)

    def require(self, requirement: tuple[Any, ...]) -> None:
        """Note what the profile must allow. Test `gated` first, to save making the tuple."""
        if requirement not in self.options.allowed:
            self.requirements.setdefault(requirement, self.start >> 2)

    def note_spec_constant(self, spec_id: i64, base: i64, length: i64, bits: int) -> None:
        """List the current result in the shader's interface."""
        name = self.name_of(self.id) & ~FROM_TEXT
        given = self.spec_constants is not None and spec_id in self.spec_constants
        self.b.shader.spec_constants.append(
            (spec_id, self.text_at(name) if name != 0 else b"", base, length, bits, given)
        )

    def describe(self, id_: i64) -> str:
        name = self.name_of(id_) & ~FROM_TEXT
        return f'%{id_} "{self.text_at(name).decode(errors="replace")[:80]}"' if name != 0 else f"%{id_}"

    def unexpected(self, id_: i64, expected: str) -> InvalidSpirv:
        sort = self.sort_of(id_)
        found = _SORT_NAMES[sort >> 8]
        if sort == Is.value or sort == Is.filler:
            found = f"of type {self.type_of(id_).describe()}"
        elif sort == Is.type:
            found = f"the type {self.type_of(id_).describe()}"
        return self.invalid(f"{self.describe(id_)} is {found}, expected {expected}")

    # Words

    def word_at(self, offset: i64) -> i64:
        return i64(read_u32_le(self.module, offset))

    def text_at(self, offset: i64) -> bytes:
        """A string that `string` has checked."""
        end = offset
        while (word := self.word_at(end)) - 0x01010101 & ~word & 0x80808080 == 0:  # no byte of it is zero
            end += 4
        while self.module[end] != 0:
            end += 1
        return self.module[offset:end]

    def seek(self, offset: i64) -> None:
        """Go to the operands of an instruction whose length is known to be sound."""
        self.start = offset
        self.at = offset + 4
        self.end = offset + (self.word_at(offset) >> 16 << 2)

    def more(self) -> bool:
        return self.at < self.end

    def remaining(self) -> i64:
        return (self.end - self.at) >> 2

    def word(self) -> i64:
        at = self.at
        if at >= self.end:
            raise self._cut_short()
        self.at = at + 4
        return i64(read_u32_le(self.module, at))

    def _cut_short(self) -> InvalidSpirv:
        return self.invalid("the instruction ends before its operands do")

    def string(self) -> i64:
        """Pass over a literal string, and give its offset."""
        start = self.at
        while self.word() >> 24 != 0:
            pass
        return start

    def last_string(self) -> i64:
        """The same for the last operand, whose end is known."""
        return self.at if self.more() and self.word_at(self.end - 4) >> 24 == 0 else self.string()

    # Ids

    def next_id(self) -> i64:
        id_ = self.word()
        if id_ >= self.size:
            raise self._out_of_bound(id_)
        self.operand = id_
        return id_

    def _out_of_bound(self, id_: i64) -> InvalidSpirv:
        return self.invalid(f"%{id_} is not below the module's id bound of {self.word_at(12)}")

    def new_id(self) -> i64:
        id_ = self.next_id()
        if self.marks[id_] & SORT != 0 or id_ == 0:
            raise self._not_new(id_)
        return id_

    def _not_new(self, id_: i64) -> InvalidSpirv:
        return self.invalid(f"{self.describe(id_)} is defined twice" if id_ != 0 else "an id cannot be 0")

    def sort_of(self, id_: i64) -> i64:
        return self.marks[id_] & SORT

    def type_of(self, id_: i64) -> Type:
        """The type of a value, or the type that a type's id names."""
        number = self.marks[id_] >> 32
        return self.shared_types[number] if number < SHARED_TYPES else self.types[number - SHARED_TYPES]

    def add_type(self, type_: Type) -> Type:
        count = self.type_count
        if count == len(self.types):
            self.types = extend(self.types, self.types[:])
        self.types[count] = type_
        self.type_count = count + 1
        type_.tag = (SHARED_TYPES + count) << 32
        return type_

    def name_of(self, id_: i64) -> i64:
        """As the builder takes it."""
        offset = self.notes[id_] & 0xFFFFFFFF
        return offset | FROM_TEXT if offset != 0 and self.marks[id_] & Mark.literal == 0 else i64(0)

    def operand_type(self) -> Type:
        return self.type_of(self.operand)

    def operand_access(self) -> i64:
        return self.marks[self.operand] & ACCESS

    # Operands

    def next_of(self, sort: i64) -> i64:
        """What `values` holds for the next operand, which must be of this sort."""
        id_ = self.next_id()
        if self.sort_of(id_) != sort:
            raise self.unexpected(id_, _SORT_NAMES[sort >> 8])
        return self.values[id_]

    def next_type(self) -> Type:
        id_ = self.next_id()
        return self.type_of(id_) if self.sort_of(id_) == Is.type else self._forward_pointer(id_)

    def _forward_pointer(self, id_: i64) -> Type:
        if id_ not in self.forward_pointers:
            raise self.unexpected(id_, "a type")
        return self.forward_pointers[id_]

    def ssa(self) -> Def:
        """A scalar or vector. vtn.core.values reads operands that may be of any type."""
        id_ = self.next_id()
        value = self.values[id_]
        if value < FIRST_DEF:
            raise self.unexpected(id_, "a scalar or vector")
        return value

    def literal(self) -> i64:
        """The value of an integer or boolean constant, after specialisation."""
        return self.literal_of(self.next_id())

    def literal_of(self, id_: i64) -> i64:
        return self.notes[id_] if self.marks[id_] & Mark.literal != 0 else self._folded_literal(id_)

    def _folded_literal(self, id_: i64) -> i64:
        type_ = self.type_of(id_)
        value = None
        if self.sort_of(id_) == Is.value and type_.kind == Kind.scalar and not type_.is_float():
            value = self.b.constant_value(self.values[id_])
        if value is None:
            raise self.unexpected(id_, "an integer constant")
        if value >> 32 != 0:
            raise self.untranslatable(f"{self.describe(id_)} is {value}, and only 32 bits are supported here")
        self.marks[id_] |= Mark.literal
        self.notes[id_] = value
        return value

    # Results

    def declare(self, id_: i64, sort: i64, type_: Type, value: i64) -> None:
        put(self.values, id_, value)
        self.mark(id_, sort | type_.tag)

    def mark(self, id_: i64, marks: i64) -> None:
        put(self.marks, id_, self.marks[id_] | marks)

    def define(self, value: Def) -> None:
        """Give the result its SSA value."""
        type_ = self.type
        if shape_of(value) != type_.shape or value < FIRST_DEF:
            raise self.mismatch(shape_of(value))
        self.declare(self.id, Is.value, type_, value)

    def mismatch(self, shape: i64) -> InvalidSpirv:
        if shape == 0:
            return self.invalid(f"the result's type is {self.type.describe()}, expected a scalar or vector")
        return self.invalid(f"the operands give {describe_shape(shape)}, but the type is {self.type.describe()}")

    def define_deref(self, deref: Def, access: i64) -> None:
        self.define(deref)
        put(self.derefs, self.id, deref)
        self.mark(self.id, access)

    def expect_result(self, kind: i64) -> None:
        if self.type.kind != kind:
            raise self._wrong_result(kind)

    def _wrong_result(self, kind: i64) -> InvalidSpirv:
        return self.invalid(f"the result's type is {self.type.describe()}, expected {KIND_NAMES[kind]}")

    # Composites

    def start_leaves(self, type_: Type) -> i64:
        """Where the leaves of a new value of this type will start, as `add_leaf` adds them."""
        if type_.leaves > MAX_LEAVES:
            raise self.untranslatable(f"a value of type {type_.describe()} has more than {MAX_LEAVES} vectors")
        first = len(self.leaves)
        if first + type_.leaves > MAX_HELD_LEAVES:
            raise self.untranslatable(f"the module's composite values hold more than {MAX_HELD_LEAVES} vectors")
        return first

    def add_leaf(self, leaf: Def) -> None:
        self.leaves = append(self.leaves, leaf)

    def define_leaves(self, first: i64) -> None:
        """The result is the composite whose leaves were added last."""
        if not self.type.is_composite() or len(self.leaves) - first != self.type.leaves:
            raise self.invalid(f"the operands do not make up a value of type {self.type.describe()}")
        self.declare(self.id, Is.value, self.type, first)

    # Scopes

    def keep_deref(self, id_: i64, deref: Def) -> Def:
        put(self.derefs, id_, deref)
        self.scoped = append(self.scoped, id_)
        return deref

    def close_scope(self, kept: i64) -> None:
        """Forget the derefs made since `scoped` had this length."""
        while len(self.scoped) > kept:
            self.scoped, id_ = pop(self.scoped)
            self.derefs[id_] = 0
