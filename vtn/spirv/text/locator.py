"""Turn a word offset into a Location: the instruction as assembly, and the source line in force there."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from typing import Final, final

from librt.strings import read_u16_le
from librt.vecs import vec
from mypy_extensions import i64

from vtn.errors import InvalidSpirv, Location
from vtn.spirv.generated import debug_info, op
from vtn.spirv.text.disassembler import Decoder
from vtn.spirv.text.tokens import shorten
from vtn.spirv.words import HEADER_WORDS, end_of

_SourceLine = tuple[str | None, int, int | None]  # file, line, column

_ENDS_A_LINE: Final = frozenset(
    (
        op.Branch,
        op.BranchConditional,
        op.Switch,
        op.Return,
        op.ReturnValue,
        op.Kill,
        op.Unreachable,
        op.TerminateInvocation,
        op.IgnoreIntersectionKHR,
        op.TerminateRayKHR,
        op.EmitMeshTasksEXT,
        op.FunctionEnd,
        op.NoLine,
    )
)
_DEBUG_INFO: Final = "NonSemantic.Shader.DebugInfo."
_TELL_HOW_TO_DECODE: Final = frozenset((op.ExtInstImport, op.TypeInt, op.TypeFloat))
_WATCHED: Final = _TELL_HOW_TO_DECODE | _ENDS_A_LINE | {op.String, op.Constant, op.Line, op.ExtInst}
_IS_WATCHED: Final = vec[bool]([opcode in _WATCHED for opcode in range(max(_WATCHED) + 1)])


def locate(module: bytes, word: int) -> Location:
    """Describe the instruction that holds `word` of a little-endian module, whatever state the module is in."""
    return Locator(module).locate(word)


@final
class Locator:
    """Reads a little-endian module once, as far as it is asked to, so that many locations cost no more than one."""

    def __init__(self, module: bytes) -> None:
        self._module = module
        self._decoder = Decoder(module)
        self._words = self._decoder.words
        self._read_to: i64 = HEADER_WORDS
        self._starts: list[int] = []
        self._declared = 0  # The decoder knows the values of this many instructions.
        self._strings: dict[int, str] = {}  # the text of each OpString, and the file of each DebugSource
        self._texts: dict[int, str] = {}  # A long switch is asked for once for each of its cases.
        self._constants: dict[int, int] = {}  # Only a module with debug info needs these.
        self._has_debug_info = False
        self._line_starts = [0]
        self._lines: list[_SourceLine | None] = [None]

    def locate(self, word: int) -> Location:
        location = Location(word=word, instruction=self._instruction_at(word))
        if location.instruction is not None:
            start = self._starts[bisect_right(self._starts, word) - 1]
            line = self._lines[bisect_right(self._line_starts, start) - 1]
            if line:
                location.source_file, location.source_line, location.source_column = line
        return location

    def quote(self, word: int) -> str:
        return f"word {word}: {self._instruction_at(word) or ''}"

    def _instruction_at(self, word: int) -> str | None:
        if not HEADER_WORDS <= word < len(self._words):
            return None
        try:
            self._read_past(word)
        except InvalidSpirv:  # The last instruction can still be quoted, but nothing after it can be found.
            self._read_to = len(self._words)
        index = bisect_right(self._starts, word) - 1
        start = self._starts[index]
        end = self._end_of(start)
        if word >= end:
            return None
        if start not in self._texts:
            if (self._words[start] & 0xFFFF) == op.Switch:
                self._declare_values(index)
            result, rest = self._decoder.decode(start, end)
            self._texts[start] = shorten(result + rest)
        return self._texts[start]

    def _end_of(self, start: int) -> int:
        return min(start + max(self._words[start] >> 16, 1), len(self._words))

    def _read_past(self, word: i64) -> None:
        while (start := self._read_to) <= word:
            self._starts.append(start)
            self._read_to = end_of(self._module, 4 * start) >> 2
            opcode = i64(read_u16_le(self._module, 4 * start))
            if opcode < len(_IS_WATCHED) and _IS_WATCHED[opcode]:
                self._note(opcode, start, self._read_to)

    def _note(self, opcode: int, start: int, end: int) -> None:
        if opcode in _ENDS_A_LINE:
            self._set_line(end, None)
        elif opcode in _TELL_HOW_TO_DECODE:
            self._decoder.declare(start, end)
            if opcode == op.ExtInstImport and self._decoder.string(start + 2, end).startswith(_DEBUG_INFO):
                self._has_debug_info = True
        elif self._has_debug_info or opcode == op.String or opcode == op.Line:
            self._follow_lines(opcode, start, end)

    def _declare_values(self, count: int) -> None:
        """The width of a switch's literals is that of its selector, which may be any earlier value."""
        for start in self._starts[self._declared : count]:
            self._decoder.declare(start, self._end_of(start))
        self._declared = max(self._declared, count)

    def _follow_lines(self, opcode: int, start: int, end: int) -> None:
        operands = self._words[start + 1 : end]
        if opcode == op.String and operands:
            self._strings[operands[0]] = shorten(self._decoder.string(start + 2, end), 1000)
        elif opcode == op.Constant and len(operands) >= 3:
            self._constants[operands[1]] = operands[2]
        elif opcode == op.Line and len(operands) >= 3:
            self._set_line(end, (self._strings.get(operands[0]), operands[1], operands[2] or None))
        elif opcode == op.ExtInst and len(operands) >= 4:
            _, result, imported, number = operands[:4]
            if self._decoder.imports.get(imported, "").startswith(_DEBUG_INFO):
                self._follow_debug_info(number, result, operands[4:], end)

    def _follow_debug_info(self, number: int, result: int, operands: array[int], end: int) -> None:
        if number == debug_info.DebugNoLine:
            self._set_line(end, None)
        elif number == debug_info.DebugSource and operands and operands[0] in self._strings:
            self._strings[result] = self._strings[operands[0]]
        elif number == debug_info.DebugLine and len(operands) >= 4 and operands[1] in self._constants:
            column = self._constants.get(operands[3]) or None
            self._set_line(end, (self._strings.get(operands[0]), self._constants[operands[1]], column))

    def _set_line(self, start: int, line: _SourceLine | None) -> None:
        if line != self._lines[-1]:
            self._line_starts.append(start)
            self._lines.append(line)
