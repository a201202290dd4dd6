"""The state of one translation, and a cursor over the operands of the current instruction.

Offsets into the module count bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, final

from librt.strings import read_u32_le
from librt.vecs import append, vec
from mypy_extensions import i64

from nir.builder import B32, FROM_TEXT, MAX_NODES, Builder, Def, shape_of
from vtn.core.capabilities import Capabilities
from vtn.core.function import Function
from vtn.core.ids import FIRST_DEF, Ids, Is, sort_name
from vtn.core.options import Options
from vtn.core.types import KIND_NAMES, MAX_LEAVES, NO_TYPE, Kind, Type, describe_shape
from vtn.core.workspace import take_workspace
from vtn.errors import Error, InvalidSpirv, Location, NotTranslatable

HEADER_BYTES: Final = 20
MAX_BOUND: Final = 4_194_303  # This is the specification's universal limit.
MAX_HELD_LEAVES: Final = 1 << 25
MAX_WARNINGS: Final = 20
LISTS_EVERY_VARIABLE: Final = 4  # From this minor version on, an entry point lists each global that it uses.
NO_STAGE: Final = -1
_KEPT_MODULE: Final = 1 << 20
_KEPT_NODES: Final = 1 << 16
_NONE: Final[tuple[Any, ...]] = ()


def opcode_in(head: i64) -> i64:
    """`head` is the first word of an instruction."""
    return head & 0xFFFF


def bytes_in(head: i64) -> i64:
    """The size of the instruction that starts with this word."""
    return (head >> 16) << 2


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
        self.last_handle: i64 = MAX_NODES  # The walk stops at the instruction that passes this.
        self.overlays: i64 = 0  # It has the bit of each `Overlay` that the module needs.
        self.remembered: dict[Any, Any] | None = None  # See the function of this name.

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
        self.argument: i64 = 0  # This and the next come from its row of the handler table.
        self.second: i64 = 0
        self.operand: i64 = 0  # This is the id that was read last.

        # Ids
        self.ids: Final = Ids(_ids_in_use(module), space)
        self.forward_pointers: dict[int, Type] = {}
        self.leaves = space.leaves
        self.decorations = space.decorations  # Only vtn.core.decorations reads this and the next.
        self.next_entry: i64 = 2
        self.fields = space.fields  # These describe the variable that is being made.

        # The module and its entry point
        self.capabilities: Final = Capabilities()
        self.version: Final[i64] = (i64(read_u32_le(module, 4)) >> 8) & 255  # This is the minor version.
        self.has_memory_model = False
        self.entry: i64 = 0
        self.entry_name_at: i64 = 0
        self.stage: i64 = NO_STAGE
        self.kernel = False
        self.vulkan = options.vulkan
        self.pointer: i64 = B32  # This is the shape of any address in a kernel, and of a local's address elsewhere.
        self.has_int64 = False  # The module has such a type, so a switch may have literals of two words.
        self.from_hlsl = False
        self.workgroup_size: Final = vec[i64]([0] * 3)
        self.has_workgroup_constant = False  # A constant decorated WorkgroupSize overrides the execution modes.
        self.modes = vec[i64]()  # These are the entry point's execution modes.
        self.locations = vec[i64]()  # vtn.core.variables.locations notes here and in the next two what is taken.
        self.built_in_inputs: i64 = 0
        self.built_in_outputs: i64 = 0
        self.late_modes = vec[i64]()  # These are the offsets of the execution modes that wait for constants.
        self.late_stores = vec[i64]()  # These are pairs of a variable and an initializer that is not constant.
        self.declared = vec[i64]()  # These are the global variables that wait for their first use.
        self.assumed: tuple[bytes, ...] = _NONE  # These name the facts of a device that were folded to constants.
        self.float_modes: tuple[tuple[int, int, int, int], ...] = _NONE  # See vtn.core.float_controls.
        self.float_defaults: i64 = 0
        self.has_fast_math_default = False
        self.volatile_modes: i64 = 0  # See vtn.core.access for this and the next.
        self.coherent_modes: i64 = 0

        # The current function
        self.in_function = False
        self.result: Def = 0  # This is a deref of where its result goes.
        self.result_type = NO_TYPE
        self.leaves_by: i64 = 0  # This is the `Jump` with which the terminator that just ran ends its block.
        self.has_location = False
        self.describe_origin: Callable[[int], str] | None = None  # This gives the text of the instruction at a word.

        self.functions = vec[Function]()
        self.called = space.called  # These are the numbers of the functions to translate, in order.
        self.calls = vec[i64]()  # These are pairs of a caller and a callee.
        self.caller: i64 = 0
        self.mended = vec[i64]()  # These are the numbers of the functions whose dominance the core may mend.

        self.gated = gated
        self.requirements: dict[tuple[Any, ...], int] = {}  # Each has the word of the first instruction with it.
        self.warnings: tuple[tuple[str, int], ...] = _NONE

    def retire(self) -> None:
        """After the shader is finished. A workspace that may have grown large is not kept."""
        if len(self.module) < _KEPT_MODULE and self.b.next < _KEPT_NODES:
            self.space.release()

    def has_mode(self, mode: i64) -> bool:
        return mode in self.modes

    # Failure

    def invalid(self, message: str) -> InvalidSpirv:
        return InvalidSpirv(message, Location(word=self.start >> 2))

    def untranslatable(self, message: str) -> NotTranslatable:
        return NotTranslatable(message, Location(word=self.start >> 2))

    def refuse(self, kind: str, number: i64) -> Error:
        """The error for an instruction or an enumerant that has no row in its table."""
        from vtn.tables import declined

        return declined.refusal(kind, number, Location(word=self.start >> 2))

    def warn(self, message: str) -> None:
        if len(self.warnings) < MAX_WARNINGS and (message, self.start >> 2) not in self.warnings:
            self.warnings += ((message, self.start >> 2),)

    def require(self, requirement: tuple[Any, ...]) -> None:
        """Note what the profile must allow. Test `gated` first, to save making the tuple."""
        if requirement not in self.options.allowed:
            self.requirements.setdefault(requirement, self.start >> 2)

    def note_spec_constant(self, spec_id: i64, base: i64, length: i64, bits: int) -> None:
        """List the current result in the shader's interface."""
        name = self.ids.name_of(self.id) & ~FROM_TEXT
        given = self.spec_constants is not None and spec_id in self.spec_constants
        self.b.shader.spec_constants.append(
            (spec_id, self.text_at(name) if name != 0 else b"", base, length, bits, given)
        )

    def assume(self, fact: bytes) -> None:
        if fact not in self.assumed:
            self.assumed += (fact,)

    def describe(self, id_: i64) -> str:
        name = self.ids.name_of(id_) & ~FROM_TEXT
        return f'%{id_} "{self.text_at(name).decode(errors="replace")[:80]}"' if name != 0 else f"%{id_}"

    def unexpected(self, id_: i64, expected: str) -> InvalidSpirv:
        sort = self.ids.sort_of(id_)
        found = sort_name(sort)
        if sort == Is.value or sort == Is.lazy or sort == Is.variable or sort == Is.declared:
            found = f"of type {self.ids.type_of(id_).describe()}"
        elif sort == Is.type:
            found = f"the type {self.ids.type_of(id_).describe()}"
        return self.invalid(f"{self.describe(id_)} is {found}, expected {expected}")

    # Words

    def word_at(self, offset: i64) -> i64:
        return i64(read_u32_le(self.module, offset))

    def text_at(self, offset: i64) -> bytes:
        """A string that `string` has checked."""
        end = offset
        while (((word := self.word_at(end)) - 0x01010101) & ~word & 0x80808080) == 0:  # No byte of it is zero.
            end += 4
        while self.module[end] != 0:
            end += 1
        return self.module[offset:end]

    def seek(self, offset: i64) -> None:
        """Go to the operands of an instruction whose length is known to be sound."""
        self.start = offset
        self.at = offset + 4
        self.end = offset + bytes_in(self.word_at(offset))

    def note_origin(self, offset: i64) -> None:
        """The nodes that follow come from the instruction at this offset. Few callers ask for that to be kept."""
        if self.describe_origin is not None:
            self.b.set_origin(self.b.string(self.describe_origin(offset >> 2).encode(errors="replace")))

    def opcode(self) -> i64:
        return opcode_in(self.word_at(self.start))

    def cursor(self) -> tuple[i64, i64, i64, i64]:
        """What `return_to` needs after a look at another instruction."""
        return self.start, self.at, self.end, self.operand

    def return_to(self, cursor: tuple[i64, i64, i64, i64]) -> None:
        self.start, self.at, self.end, self.operand = cursor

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
        while (self.word() >> 24) != 0:
            pass
        return start

    def last_string(self) -> i64:
        """The same for the last operand, whose end is known."""
        return self.at if self.more() and (self.word_at(self.end - 4) >> 24) == 0 else self.string()

    # Ids

    def next_id(self) -> i64:
        id_ = self.word()
        if id_ >= self.ids.size:
            raise self._out_of_bound(id_)
        self.operand = id_
        return id_

    def peek_id(self, skipped: i64 = 0) -> i64:
        """An id among the operands that are left, which stay unread."""
        at = self.at
        self.at = at + 4 * skipped
        id_ = self.next_id()
        self.at = at
        return id_

    def _out_of_bound(self, id_: i64) -> InvalidSpirv:
        return self.invalid(f"%{id_} is not below the module's id bound of {self.word_at(12)}")

    def new_id(self) -> i64:
        id_ = self.next_id()
        if self.ids.sort_of(id_) != Is.undefined or id_ == 0:
            raise self._not_new(id_)
        return id_

    def _not_new(self, id_: i64) -> InvalidSpirv:
        return self.invalid(f"{self.describe(id_)} is defined twice" if id_ != 0 else "an id cannot be 0")

    def operand_type(self) -> Type:
        return self.ids.type_of(self.operand)

    def operand_access(self) -> i64:
        return self.ids.access_of(self.operand)

    # Operands

    def next_of(self, sort: i64) -> i64:
        """The value of the next operand, which must be of this sort."""
        id_ = self.next_id()
        if self.ids.sort_of(id_) != sort:
            raise self.unexpected(id_, sort_name(sort))
        return self.ids.value_of(id_)

    def next_type(self) -> Type:
        id_ = self.next_id()
        return self.ids.type_of(id_) if self.ids.sort_of(id_) == Is.type else self._forward_pointer(id_)

    def _forward_pointer(self, id_: i64) -> Type:
        if id_ not in self.forward_pointers:
            raise self.unexpected(id_, "a type")
        return self.forward_pointers[id_]

    def ssa(self) -> Def:
        """A scalar or vector. vtn.core.values reads operands that may be of any type."""
        id_ = self.next_id()
        value = self.ids.value_of(id_)
        if value < FIRST_DEF:
            raise self.unexpected(id_, "a scalar or vector")
        return value

    def literal(self) -> i64:
        """The value of an integer or boolean constant, after specialisation."""
        return self.literal_of(self.next_id())

    def literal_of(self, id_: i64) -> i64:
        value = self.ids.literal_or(id_, -1)
        return value if value >= 0 else self._folded_literal(id_)

    def _folded_literal(self, id_: i64) -> i64:
        type_ = self.ids.type_of(id_)
        value = None
        if self.ids.sort_of(id_) == Is.value and type_.kind == Kind.scalar and not type_.is_float():
            value = self.b.constant_value(self.ids.value_of(id_))
        if value is None:
            raise self.unexpected(id_, "an integer constant")
        if (value >> 32) != 0:
            raise self.untranslatable(f"{self.describe(id_)} is {value}, and only 32 bits are supported here")
        self.ids.set_literal(id_, value)
        return value

    # Results

    def define(self, value: Def) -> None:
        """Give the result its SSA value."""
        type_ = self.type
        if shape_of(value) != type_.shape or value < FIRST_DEF:
            raise self.mismatch(shape_of(value))
        self.ids.declare(self.id, Is.value, type_, value)

    def mismatch(self, shape: i64) -> InvalidSpirv:
        if shape == 0:
            return self.invalid(f"the result's type is {self.type.describe()}, expected a scalar or vector")
        return self.invalid(f"the operands give {describe_shape(shape)}, but the type is {self.type.describe()}")

    def define_deref(self, deref: Def, access: i64) -> None:
        self.define(deref)
        self.ids.set_deref(self.id, deref)
        self.ids.add_access(self.id, access)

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
        self.ids.declare(self.id, Is.value, self.type, first)


def remembered(t: Translator, key: object, make: Callable[[], Any]) -> Any:
    """What `make` gives, once in a translation."""
    if t.remembered is None:
        t.remembered = {}
    if key not in t.remembered:
        t.remembered[key] = make()
    return t.remembered[key]
