"""A binary module to assembly text, as `spirv-dis --raw-id` writes it."""

from __future__ import annotations

from typing import Final, final

from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.generated.shapes import SHAPES
from vtn.spirv.grammar import Entry, Operand
from vtn.spirv.text.literals import FLOAT32, NumberType, format_number, number_type
from vtn.spirv.text.tokens import quote
from vtn.spirv.words import as_module, instructions, string_at, unpack, without_padding

_INDENT: Final = 15
_NUMBERED_SETS: Final = ("NonSemantic.DebugPrintf", "NonSemantic.DebugBreak")  # spirv-as lacks their names


def disassemble(words: object) -> str:
    """The module as assembly. An instruction that does not fit the grammar is kept as numbers."""
    decoder = Decoder(without_padding(as_module(words)))
    stream = decoder.words
    lines = [
        "; SPIR-V",
        f"; Version: {(stream[1] >> 16) & 0xFF}.{(stream[1] >> 8) & 0xFF}",
        f"; Generator: {stream[2] >> 16}; {stream[2] & 0xFFFF}",
        f"; Bound: {stream[3]}",
        f"; Schema: {stream[4]}",
    ]
    for opcode, offset, end in instructions(stream):
        result, text = decoder.decode(offset, end)
        if decoder.fits:
            decoder.declare(offset, end)
        else:
            numbers = "".join(f" {word}" for word in stream[offset + 1 : end])
            result, text = "", f"OpUnknown({opcode}, {end - offset}){numbers} ; {grammar.opcode_name(opcode)}"
        lines.append(result.rjust(_INDENT) + text)
    return "\n".join(lines) + "\n"


class _Misfit(Exception):
    """The next words are not what the grammar asks for."""


@final
class Decoder:
    """Writes instructions as text, given the declarations that decide how their literals read."""

    def __init__(self, module: bytes) -> None:
        self.module = module
        self.words = unpack(module)
        self.imports: dict[int, str] = {}
        self.fits = True  # whether the last instruction decoded matched the grammar
        self._number_types: dict[int, NumberType] = {}
        self._value_types: dict[int, int] = {}
        self._start = self._position = self._end = 0
        self._result = ""
        self._parts: list[str] = []

    def declare(self, offset: int, end: int) -> None:
        """Note what later instructions need to know of this one."""
        words = self.words
        opcode = words[offset] & 0xFFFF
        if end - offset < 3:
            return
        if opcode == op.ExtInstImport:
            self.imports[words[offset + 1]] = self.string(offset + 2, end)
        elif opcode in (op.TypeInt, op.TypeFloat):
            if kind := number_type(opcode, words[offset + 2 : end]):
                self._number_types[words[offset + 1]] = kind
        elif opcode in SHAPES and SHAPES[opcode][0]:
            self._value_types[words[offset + 2]] = words[offset + 1]

    def string(self, start: int, end: int) -> str:
        return (string_at(self.module, start, end) or b"").decode(errors="replace")

    def decode(self, offset: int, end: int) -> tuple[str, str]:
        """The "%5 = " of an instruction and the rest. Words from the first that does not fit are shown with a `!`."""
        opcode = self.words[offset] & 0xFFFF
        entry = grammar.INSTRUCTIONS.by_number.get(opcode)
        self._start, self._position, self._end = offset, offset + 1, end
        self._result = ""
        self._parts = [entry.name if entry else f"OpUnknown({opcode}, {self.words[offset] >> 16})"]
        self.fits = entry is not None
        try:
            self._operands(entry.operands if entry else ())
        except _Misfit:
            self.fits = False
        if self._position < end:
            self.fits = False
            self._parts += [f"!{word}" for word in self.words[self._position : end]]
        return self._result, " ".join(self._parts)

    def _operands(self, operands: tuple[Operand, ...]) -> None:
        for kind, quantifier, _ in operands:
            if quantifier == "*":
                while self._position < self._end:
                    self._operand(kind)
            elif quantifier == "" or self._position < self._end:
                self._operand(kind)

    def _take(self, text: str, count: int = 1) -> None:
        self._parts.append(text)
        self._position += count

    def _operand(self, kind: str) -> None:
        if self._position >= self._end:
            raise _Misfit
        word = self.words[self._position]
        if kind in grammar.ID_KINDS or kind == "IdResultType":
            self.fits &= 0 < word < 0xFFFFFFFF
            self._take(f"%{word}")
        elif kind == "IdResult":
            self.fits &= 0 < word < 0xFFFFFFFF
            self._result = f"%{word} = "
            self._position += 1
        elif kind == "LiteralInteger":
            self._take(str(word))
        elif kind == "LiteralString":
            self._string()
        elif kind == "LiteralFloat":
            self._number(FLOAT32)
        elif kind == "LiteralContextDependentNumber":
            self._number(self._number_types.get(self.words[self._start + 1]))
        elif kind == "LiteralExtInstInteger":
            self._extended_instruction(word)
        elif kind == "LiteralSpecConstantOpInteger":
            entry = grammar.INSTRUCTIONS.by_number.get(word)
            if entry is None or not grammar.is_plain_operation(word):
                raise _Misfit
            self._take(entry.name.removeprefix("Op"))
            self._operands(entry.operands[2:])
        elif kind == "PairLiteralIntegerIdRef":
            self._number(self._number_types.get(self._value_types.get(self.words[self._start + 1], 0)))
            self._operand("IdRef")
        elif grammar.KINDS[kind].bases:
            for base in grammar.KINDS[kind].bases:
                self._operand(base)
        else:
            self._enumerant(word, grammar.KINDS[kind])

    def _string(self) -> None:
        data = string_at(self.module, self._position, self._end)
        if data is None:
            raise _Misfit
        text = data.decode(errors="replace")
        count = len(data) // 4 + 1
        self.fits &= self.module.startswith(text.encode().ljust(4 * count, b"\0"), 4 * self._position)
        self._take(quote(text), count)

    def _number(self, kind: NumberType | None) -> None:
        if kind is None or self._position + kind.words > self._end:
            raise _Misfit
        bits = int.from_bytes(self.module[4 * self._position : 4 * (self._position + kind.words)], "little")
        try:
            self._take(format_number(bits, kind), kind.words)
        except ValueError:
            raise _Misfit from None

    def _extended_instruction(self, number: int) -> None:
        name = self.imports.get(self.words[self._position - 1])
        if name is None:
            raise _Misfit
        table = None if name in _NUMBERED_SETS else grammar.extended_set(name)
        entry = table.by_number.get(number) if table else None
        self._take(entry.name if entry else str(number))
        self._operands(entry.operands if entry else ())

    def _enumerant(self, value: int, kind: grammar.Kind) -> None:
        entries: list[Entry] = []
        for number in [value] if value in kind.by_number or kind.category != "BitEnum" else grammar.bits(value):
            if number not in kind.by_number:
                raise _Misfit
            entries.append(kind.by_number[number])
        if not entries:
            raise _Misfit
        self._take("|".join([entry.name for entry in entries]))
        for entry in entries:
            self._operands(entry.operands)
