"""SPIR-V assembly text to a binary module, in the syntax of SPIRV-Tools and with its numbering of ids."""

from __future__ import annotations

import re
from functools import cache
from itertools import islice
from typing import Final, NoReturn, final

from vtn.errors import AssemblyError
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.grammar import Entry, Operand, Table
from vtn.spirv.text.literals import FLOAT32, INT32, UINT32, NumberType, number_type, parse_number
from vtn.spirv.text.tokens import shorten, text_location, token_offsets, tokenise, unquote
from vtn.spirv.text.versions import lowest_version, parse_version, stated_version
from vtn.spirv.words import HEADER_WORDS, MAGIC, check_size, pack, string_at, unpack

_NUMERIC_ID: Final = r"%[1-9][0-9]{0,9}"
_UNKNOWN: Final = r"(?a)OpUnknown ?\( ?(\d{1,5}) ?, ?(\d{1,5}) ?\)"
_MAX_WORD_COUNT: Final = 0xFFFF
_LOOK_AHEAD: Final = 4
_ID_KINDS: Final = grammar.ID_KINDS  # compiled code reads a Final of its own module without a look-up


def assemble(text: str, version: str | tuple[int, int] | None = None, *, preserve_ids: bool = False) -> bytes:
    """Assemble `text` into a little-endian module.

    `version` is such as "1.3". It defaults to the one in a spirv-dis header, or else to the lowest that has all that
    the text uses. With `preserve_ids`, %12 is id 12; otherwise ids count from 1 in order of appearance.
    """
    return Assembler(text, preserve_ids).run(None if version is None else parse_version(version))


def _is_id(token: str) -> bool:
    if len(token) < 2 or not token.startswith("%"):
        return False
    for index in range(1, len(token)):  # compiled, this is several times as fast as a pattern
        char = ord(token[index])
        if not (ord("0") <= char <= ord("9") or ord("a") <= (char | 0x20) <= ord("z") or char == ord("_")):
            return False
    return True


@final
class _Plan:
    """An instruction's operands, with the plain ids at their start counted: most instructions have no others."""

    def __init__(self, entry: Entry) -> None:
        kinds = [operand.kind + operand.quantifier for operand in entry.operands]
        self.opcode = entry.number
        self.has_type = "IdResultType" in kinds
        self.has_result = "IdResult" in kinds
        first = leading = self.has_type + self.has_result
        while leading < len(kinds) and kinds[leading] in grammar.ID_KINDS:
            leading += 1
        self.id_count = leading - first
        self.rest: list[tuple[str, str]] = [(each.kind, each.quantifier) for each in entry.operands[leading:]]
        self.rest_is_optional = bool(self.rest) and self.rest[0][1] != ""
        self.declares = self.opcode in (op.TypeInt, op.TypeFloat, op.ExtInstImport)


@cache
def _plan_of(opcode: int) -> _Plan:
    return _Plan(grammar.INSTRUCTIONS.by_number[opcode])


class _RawWord(Exception):
    """An operand is a `!` word, so the grammar no longer says what the rest of the instruction holds."""


@final
class Assembler:
    def __init__(self, text: str, preserve_ids: bool = False) -> None:
        check_size(len(text))
        self.text = text.removeprefix("\ufeff")
        self.tokens = tokenise(self.text)
        self.token_count = len(self.tokens)
        self.tokens += [""] * _LOOK_AHEAD
        self.position = 0
        self.words = [0] * HEADER_WORDS
        self.ids: dict[str, int] = {}
        self.starts: list[int] = []  # the word offset of each instruction
        self.first_tokens: list[int] = []  # the index of each instruction's first token
        if preserve_ids:
            numeric = filter(re.compile(_NUMERIC_ID).fullmatch, set(self.tokens))
            self.ids = {token: int(token[1:]) for token in numeric if int(token[1:]) < 0xFFFFFFFF}
        self._preserved = set(self.ids.values())
        self._last_id = 0
        self._plans: dict[str, _Plan] = {}
        self._enumerants: dict[str, tuple[int, tuple[Operand, ...]]] = {}  # value and parameters, by kind and token
        self._used: list[Entry] = []  # opcodes and enumerants, which decide the lowest version
        self._number_types: dict[int, NumberType] = {}
        self._value_types: dict[int, int] = {}
        self._imports: dict[int, str] = {}

    def run(self, version: tuple[int, int] | None = None) -> bytes:
        while self.position < self.token_count:
            self._instruction()
        self.words[0] = MAGIC
        self.words[3] = max(self._last_id, max(self._preserved, default=0)) + 1
        module = pack(self.words)
        major, minor = version or stated_version(self.text) or lowest_version(module, self._used)
        return module[:4] + bytes((0, minor, major, 0)) + module[8:]

    def _instruction(self) -> None:
        tokens, words, ids = self.tokens, self.words, self.ids
        first = position = self.position
        start = len(words)
        assigns = tokens[position + 1] == "="
        if assigns:
            position += 2
        plan = self._plans.get(tokens[position]) or self._new_plan(position)
        self.starts.append(start)
        self.first_tokens.append(first)
        if plan is None:
            self._raw_instruction(position)
            return
        if assigns != plan.has_result:
            problem = "has no result id" if assigns else "needs a result id, as in %name = " + tokens[position]
            self._fail(first, f"{tokens[position]} {problem}")
        position += 1
        words.append(0)
        try:
            if plan.has_type:
                words.append(ids.get(tokens[position]) or self._new_id(position))
                position += 1
            if assigns:
                words.append(ids.get(tokens[first]) or self._new_result(first))
                if plan.has_type:
                    self._value_types[words[start + 2]] = words[start + 1]
            end = position + plan.id_count
            while position < end:
                words.append(ids.get(tokens[position]) or self._new_id(position))
                position += 1
            self.position = position
            if plan.rest and not (plan.rest_is_optional and tokens[position + 1] == "="):
                for kind, quantifier in plan.rest:
                    self._repeat(kind, quantifier)
        except _RawWord:
            self._raw_operand()
            if assigns and len(words) == start + 2:  # the word stood for the result type
                words.append(ids.get(tokens[first]) or self._new_result(first))
            self._raw_operands()
        count = len(words) - start
        if count > _MAX_WORD_COUNT:
            self._fail(first, f"the instruction takes {count} words, and SPIR-V allows {_MAX_WORD_COUNT}")
        words[start] = (count << 16) | plan.opcode
        if plan.declares:
            self._declare(plan.opcode, words[start + 1], words[start + 2 :])

    def _new_plan(self, position: int) -> _Plan | None:
        """The plan of an opcode not seen before, or None for an instruction that is given as numbers."""
        token = self.tokens[position]
        entry = grammar.INSTRUCTIONS.by_name.get(token)
        if entry:
            self._used.append(entry)
            plan = self._plans[token] = _plan_of(entry.number)
            return plan
        if token.startswith(("!", "OpUnknown")) and position == self.position:
            return None
        if token == "=" and self.first_tokens:
            self._fail(self.first_tokens[-1], f"{self._opcode_name()} has too few operands")
        if token.startswith("%") and "=" in token + self.tokens[position + 1][:1]:
            self._fail(position, "'=' needs a space on each side")
        if token.startswith("Op") or position != self.position:
            self._unknown_name(position, "an opcode", grammar.INSTRUCTIONS)
        extra = f" (has {self._opcode_name()} too many operands?)" if self.first_tokens else ""
        self._fail(position, f"expected an opcode or a result id, found {self._found(position)}{extra}")

    def _declare(self, opcode: int, result: int, operands: list[int]) -> None:
        if opcode == op.ExtInstImport:
            self._imports[result] = (string_at(pack(operands), 0, len(operands)) or b"").decode(errors="replace")
        elif kind := number_type(opcode, operands):
            self._number_types[result] = kind

    # Operands

    def _operands(self, operands: tuple[Operand, ...]) -> None:
        for kind, quantifier, _ in operands:
            self._repeat(kind, quantifier)

    def _repeat(self, kind: str, quantifier: str) -> None:
        if quantifier == "*":
            while self._has_operand():
                self._operand(kind)
        elif quantifier == "" or self._has_operand():
            self._operand(kind)

    def _has_operand(self) -> bool:
        token = self.tokens[self.position]
        if token == "" or self.tokens[self.position + 1] == "=":
            return False
        return not (token.startswith("Op") and token[2:3].isupper())

    def _operand(self, kind: str) -> None:
        position = self.position
        token = self.tokens[position]
        self.position += 1
        if kind in _ID_KINDS:
            self.words.append(self.ids.get(token) or self._new_id(position))
        elif token.startswith("!"):
            self.position = position
            raise _RawWord
        elif kind == "LiteralInteger":
            self.words.append(self._parse(position, token, UINT32))
        elif kind == "LiteralString":
            self._string(position)
        elif kind == "LiteralFloat":
            self._number(position, FLOAT32)
        elif kind == "LiteralContextDependentNumber":
            self._number(position, self._type_of(self.words[-1], position, "the result type"))
        elif kind == "LiteralExtInstInteger":
            self._extended_instruction(position)
        elif kind == "LiteralSpecConstantOpInteger":
            self._spec_constant_operation(position)
        elif kind == "PairLiteralIntegerIdRef":
            self._number(position, self._type_of(self.words[self.starts[-1] + 1], position, "the selector's type"))
            self._operand("IdRef")
        elif kind == "PairIdRefIdRef" or kind == "PairIdRefLiteralInteger":
            self.words.append(self.ids.get(token) or self._new_id(position))
            self._operand("IdRef" if kind == "PairIdRefIdRef" else "LiteralInteger")
        else:
            self._enumerant(position, kind)

    def _new_id(self, position: int) -> int:
        token = self.tokens[position]
        if token.startswith("!"):
            self.position = position
            raise _RawWord
        return self._new_result(position)

    def _new_result(self, position: int) -> int:
        token = self.tokens[position]
        if not _is_id(token):
            self._expected(position, "an id (% and then letters, digits or _)")
        self._last_id += 1
        while self._preserved and self._last_id in self._preserved:
            self._last_id += 1
        self.ids[token] = self._last_id
        return self._last_id

    def _type_of(self, value: int, position: int, what: str) -> NumberType:
        kind = self._number_types.get(self._value_types.get(value, 0))
        if kind is None:
            self._fail(position, f"{what} must be a scalar integer or float type that is declared above")
        return kind

    def _parse(self, position: int, text: str, kind: NumberType) -> int:
        try:
            return parse_number(text, kind)
        except ValueError as error:
            self._fail(position, f"{error}, found {self._found(position)}")

    def _number(self, position: int, kind: NumberType) -> None:
        bits = self._parse(position, self.tokens[position], kind)
        self.words.append(bits & 0xFFFFFFFF)
        if kind.words == 2:
            self.words.append(bits >> 32)

    def _string(self, position: int) -> None:
        text = unquote(self.tokens[position])
        if text is None and self.tokens[position].startswith('"'):
            self._fail(position, "the string is never closed")
        if text is None:
            self._expected(position, "a string in double quotes")
        if "\0" in text:
            self._fail(position, "a string cannot hold a NUL character")
        try:
            data = text.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            self._fail(position, "the string is not valid Unicode")
        self.words += unpack(data + bytes(4))

    def _enumerant(self, position: int, kind: str) -> None:
        key = kind + " " + self.tokens[position]
        if key not in self._enumerants:
            self._enumerants[key] = self._parse_enumerant(position, grammar.KINDS[kind])
        value, parameters = self._enumerants[key]
        self.words.append(value)
        self._operands(parameters)

    def _parse_enumerant(self, position: int, kind: grammar.Kind) -> tuple[int, tuple[Operand, ...]]:
        token = self.tokens[position]
        if entry := kind.by_name.get(token):
            self._used.append(entry)
            return entry.number, entry.operands
        chosen: dict[int, Entry] = {}
        for name in token.split("|") if kind.category == "BitEnum" else [token]:
            entry = kind.by_name.get(name)
            if entry is None:
                self._unknown_name(position, f"a value of {kind.name}", kind, name)
            chosen[entry.number] = entry
        self._used += chosen.values()
        return sum(chosen), tuple(operand for number in sorted(chosen) for operand in chosen[number].operands)

    def _extended_instruction(self, position: int) -> None:
        name = self._imports.get(self.words[-1])
        if name is None:
            self._fail(position - 1, "expected the id of an OpExtInstImport above")
        table = grammar.extended_set(name)
        if table is None or self.tokens[position].isdigit():
            self._number(position, UINT32)
            return
        entry = table.by_name.get(self.tokens[position])
        if entry is None:
            self._unknown_name(position, f"an instruction of {table.name}", table)
        self.words.append(entry.number)
        self._operands(entry.operands)

    def _spec_constant_operation(self, position: int) -> None:
        entry = grammar.INSTRUCTIONS.by_name.get("Op" + self.tokens[position])
        if entry is None or not grammar.is_plain_operation(entry.number):
            self._expected(position, "the name of an operation without its Op, such as IAdd")
        self.words.append(entry.number)
        self._operands(entry.operands[2:])

    # Words that are given as numbers, whatever the grammar says

    def _raw_instruction(self, position: int) -> None:
        if self.tokens[position].startswith("!"):
            self._raw_operand()
            self._raw_operands()
            return
        for length in range(1, 7):  # however the spaces fall in "OpUnknown(opcode, word count)"
            match = re.fullmatch(_UNKNOWN, " ".join(self.tokens[position : position + length]))
            if match and int(match[1]) <= 0xFFFF and 1 <= int(match[2]) <= _MAX_WORD_COUNT:
                self.position = position + length
                self.words.append((int(match[2]) << 16) | int(match[1]))
                self._raw_operands()
                count = len(self.words) - self.starts[-1]
                if count != int(match[2]):
                    self._fail(position, f"the instruction has {count} words, and says it has {match[2]}")
                return
        self._expected(position, "OpUnknown(opcode, word count)")

    def _raw_operands(self) -> None:
        while self._has_operand():
            self._raw_operand()

    def _raw_operand(self) -> None:
        position = self.position
        token = self.tokens[position]
        self.position += 1
        if token.startswith("%"):
            self.words.append(self.ids.get(token) or self._new_result(position))
        elif token.startswith('"'):
            self._string(position)
        elif "." in token and not token.startswith("!"):
            self._number(position, FLOAT32)
        else:
            number = token.removeprefix("!")
            self.words.append(self._parse(position, number, INT32 if number.startswith("-") else UINT32))

    # Errors

    def _opcode_name(self) -> str:
        first = self.first_tokens[-1]
        return shorten(self.tokens[first + 2 if self.tokens[first + 1] == "=" else first])

    def _found(self, position: int) -> str:
        return repr(shorten(self.tokens[position], 60)) if self.tokens[position] else "the end of the text"

    def _unknown_name(self, position: int, what: str, table: Table, name: str = "") -> NoReturn:
        from difflib import get_close_matches

        by_lower_case = {known.lower(): known for known in table.by_name}
        near = get_close_matches((name or self.tokens[position])[:100].lower(), by_lower_case, n=1, cutoff=0.7)
        self._expected(position, what, f"; did you mean {by_lower_case[near[0]]}?" if near else "")

    def _expected(self, position: int, what: str, advice: str = "") -> NoReturn:
        self._fail(position, f"expected {what}, found {self._found(position)}{advice}")

    def _ran_short(self, position: int) -> bool:
        """Whether what was read as an operand is really the start of the next instruction."""
        if not self.starts or self.words[self.starts[-1] :][:1] != [0] or position <= self.first_tokens[-1]:
            return False  # no instruction is open
        self.position = position
        return self.tokens[position] == "=" or not self._has_operand()

    def _fail(self, position: int, message: str) -> NoReturn:
        if self._ran_short(position):
            position, message = self.first_tokens[-1], f"{self._opcode_name()} has too few operands"
        offset = next(islice(token_offsets(self.text), min(position, self.token_count - 1), None))
        raise AssemblyError(message, text_location(self.text, offset)) from None
