"""Reads the declarations of structs, variables and functions."""

from collections.abc import Iterator
from typing import Final, final

from mypy_extensions import i64

from nir import types
from nir.enums import VAR_FIELDS, Base, Mode, VarField
from nir.tables import fields
from nir.tables.slots import NUMBERED_SLOTS
from nir.text import spelling
from nir.text.scanner import NAME, shown
from nir.text.symbols import Symbols, pointee_of, vector_shape

_VALUES: Final = spelling.VALUES
_SLOTS: Final = _VALUES["slot"]
_SHAPES: Final = spelling.SHAPES
_QUALIFIERS: Final = spelling.QUALIFIERS

# A variable's fields that stand in its brackets.
_NAMED_FIELDS: Final = {
    name: (field, format_)
    for field, (name, format_) in enumerate(fields.VARIABLE_FIELDS.items())
    if field not in (VarField.name, VarField.type, VarField.mode, VarField.initializer, VarField.members)
}


@final
class Declarations:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.s = symbols.s
        self.b = symbols.b

    def flags(self, format_name: str, what: str) -> i64:
        """Read flags that each stand in brackets, as in `(entrypoint) (inline)`."""
        flags: i64 = 0
        while self.s.accept("("):
            flags |= self.s.choice(_VALUES[format_name], what)
            self.s.expect(")")
        return flags

    def struct(self) -> None:
        s, opened = self.s, self.s.start
        label = self._new_label(self.symbols.structs, "struct")
        name, flags = self.symbols.string(label), self.flags("struct_flags", "block or packed")
        s.expect("{")
        numbers: dict[str, int] = {}
        members: list[tuple[int, int, int]] = []
        while s.next_in_braces(opened):
            type_ = self.symbols.type()
            member = self._new_label(numbers, "member")
            numbers[member], member_name, offset = len(members), self.symbols.string(member), types.NO_OFFSET
            if s.accept("("):
                s.expect("offset=")
                offset = s.integer(0, types.NO_OFFSET - 1)
                s.expect(")")
            members.append((member_name, type_, offset))
            s.end_line()
        s.check_count(len(members))
        made = self.symbols.structs[label] = self.b.start_struct_type(name, len(members), flags)
        for member_name, type_, offset in members:
            self.b.member(member_name, type_, offset)
        self.symbols.member_numbers[made], self.symbols.member_types[made] = numbers, [member[1] for member in members]
        self.symbols.parts[made] = (
            [part for part in self.symbols.member_types[made] if self.symbols.holds_values(part)],
            1,
        )

    def _new_label(self, taken: dict[str, int], what: str) -> str:
        label = self.s.required_label(f"the {what}'s name")
        if label in taken:
            self.s.fail(f"there is already a {what} {shown(label)}; add #1 to give two the same name")
        return label

    # Variables

    def _is_type_here(self) -> bool:
        """Whether a word that is both a struct and a qualifier is the type, which only the variable's name follows."""
        s, at = self.s, self.s.at
        last = s.label() != "" and (s.at_line_end() or chr(s.peek()) in "(={")
        s.at = at
        return last

    def _qualified_type(self, words: list[int]) -> None:
        s = self.s
        given: i64 = 0
        while True:
            word, start = s.word(), s.start
            if (
                word not in _QUALIFIERS
                or s.text[s.at] in "#["
                or (word in self.symbols.structs and self._is_type_here())
            ):
                s.at = start
                words[VarField.type] = self.symbols.type()
                return
            field, value = _QUALIFIERS[word]
            if field == VarField.flags or field == VarField.access:
                words[field] |= value
            elif word != "none":
                if (given >> field) & 1:
                    raise s.error(f"{word} contradicts an earlier word", start)
                given |= 1 << field
                words[field] = value

    def _slot(self, words: list[int]) -> i64:
        """Read a slot such as `VARYING_SLOT_VAR3.zw` into `words`. Gives a bit for each field that this set."""
        s = self.s
        name, dot, letters = s.word(NAME).partition(".")
        stem = name.rstrip("0123456789")
        given: i64 = 1 << VarField.slot
        if (
            _SLOTS.get(stem) in NUMBERED_SLOTS
            and stem != name
            and len(name) < 40
            and int(name[len(stem) :]) < (1 << 32)
        ):
            words[VarField.location], name = int(name[len(stem) :]), stem
            given |= 1 << VarField.location
        if name not in _SLOTS:
            s.expected("a slot")
        words[VarField.slot] = _SLOTS[name]
        if dot:
            if not letters or letters not in "xyzw":
                s.fail("the components of a slot are a run of xyzw")
            words[VarField.component] = "xyzw".index(letters)
            given |= 1 << VarField.component
        return given

    def _variable_fields(self, mode: i64, taken: dict[str, int]) -> tuple[str, list[int]]:
        s, words = self.s, [0] * VAR_FIELDS
        words[VarField.mode] = mode
        self._qualified_type(words)
        label = self._new_label(taken, "variable")
        words[VarField.name] = self.symbols.string(label)
        if s.accept("("):
            given = self._slot(words) if s.peek() < ord("a") else self.symbols.named_field(_NAMED_FIELDS, words, 0)
            while s.more(")"):
                given = self.symbols.named_field(_NAMED_FIELDS, words, given)
        return label, words

    def _make_variable(self, words: list[int], member: bool) -> i64:
        while len(words) > VarField.mode + 1 and words[-1] == 0:
            words.pop()
        made = self.b.start_variable(len(words), member)
        for word in words:
            self.b.word(word)
        return made

    def variable(self, scope: dict[str, int]) -> None:
        s, opened, local = self.s, self.s.start, scope is not self.symbols.globals
        label, words = self._variable_fields(Mode.function_temp if local else Mode.shader_temp, scope)
        type_, mode = words[VarField.type], words[VarField.mode]
        if local != (mode == Mode.function_temp):
            raise s.error("function_temp variables, and no others, stand inside an impl", opened)
        if s.accept("="):
            words[VarField.initializer] = self._initializer(type_)
        if s.accept("{"):
            words[VarField.members] = self._members(type_, mode, opened)
        made = scope[label] = self._make_variable(words, False)
        self.symbols.pointees[made] = pointee_of(mode, type_)

    def _members(self, type_: i64, mode: i64, opened: i64) -> i64:
        s, members = self.s, []
        while s.next_in_braces(opened):
            if not s.accept_word("decl_member"):
                s.expected("decl_member")
            members.append(self._variable_fields(mode, {})[1])
            s.end_line()
        while type_ in self.symbols.elements:
            type_ = self.symbols.elements[type_]
        if type_ not in self.symbols.member_types or len(members) != len(self.symbols.member_types[type_]):
            raise s.error("an I/O block needs a struct type, and a decl_member for each of its members", opened)
        first = self.b.next
        for words in members:
            self._make_variable(words, True)
        return first

    def _leaves(self, type_: int) -> Iterator[int]:
        """The scalars, vectors, columns and opaque things in a type, in order."""
        pending = [(type_, 1)]
        while pending:
            part, times = pending.pop()
            if times > 1:
                pending.append((part, times - 1))
            if not part & types.IMMEDIATE:
                parts, length = self.symbols.parts[part]
                pending += [(inner, length) for inner in reversed(parts)]
            elif types.base_of(part) <= Base.e5m2_t and types.columns_of(part) > 1:
                pending.append((types.element(part), types.columns_of(part)))
            else:
                yield part

    def _pass_brackets(self, depth: i64) -> i64:
        """Go to an initializer's next number. Its brackets only have to pair up, so this just counts them."""
        s = self.s
        while depth > 0 and s.next_line():
            if s.accept("{") or s.accept("("):
                depth += 1
            elif s.accept("}") or s.accept(")"):
                depth -= 1
            elif s.accept("="):
                s.word()
                s.skip_note()
            elif not s.accept(","):
                break
        return depth

    def _initializer(self, type_: i64) -> i64:
        s, constants = self.s, []
        if not s.accept_word("null"):
            s.expect("{")
            self.b.flush()  # The core refuses a type that is too deep to walk.
            depth = self._pass_brackets(1)
            for leaf in self._leaves(type_):
                size, values = vector_shape(leaf), []
                if size == 0:
                    s.fail("a variable of this type can have no initializer")
                for _ in range(types.rows_of(leaf)):
                    if depth == 0:
                        s.fail("the initializer has too few numbers for the variable's type")
                    values.append(spelling.literal(s, s.word(), types.BITS[types.base_of(leaf)], types.base_of(leaf)))
                    depth = self._pass_brackets(depth)
                constants.append(self.b.constant(size, values))
                self.symbols.check_memory()
            if depth != 0:
                s.expected("the end of the initializer")
        s.check_count(len(constants))
        made = self.b.start_initializer(len(constants))
        for constant in constants:
            self.b.source(constant)
        return made

    # Functions

    def signature(self) -> i64:
        """Returns the function's flags."""
        s = self.s
        label = self._new_label(self.symbols.functions, "function")
        name = self.symbols.string(label)
        params: list[tuple[int, int]] = []
        s.expect("(")
        more = not s.accept(")")
        while more:
            params.append((s.choice(_SHAPES, "a parameter's size, such as 32x4"), self.symbols.string(s.label())))
            more = s.more(")")
        s.check_count(len(params))
        flags = self.flags("function_flags", "a function's flag")
        self.function(label, name, flags, params)
        return flags

    def function(self, label: str, name: i64, flags: i64, params: list[tuple[int, int]]) -> None:
        made = self.symbols.functions[label] = self.b.start_function(name, flags, len(params))
        for size, param_name in params:
            self.b.word(size)
            self.b.word(param_name)
        self.symbols.params[made] = [param[0] for param in params]
