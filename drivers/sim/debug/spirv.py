"""A module's debug information, of which NIR keeps only the lines and the names of variables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from vtn.spirv.generated import debug_info, op
from vtn.spirv.generated.enums import StorageClass
from vtn.spirv.generated.shapes import SHAPES
from vtn.spirv.words import instructions, pack, string_at, unpack

PIPED_SOURCE = "stdin"  # the file of source that has no name
_BOUND = 3  # the header's word for the id bound
_BEFORE_NAMES = {op.Capability, op.Extension, op.ExtInstImport, op.MemoryModel, op.EntryPoint, op.ExecutionMode}
_BEFORE_NAMES |= {op.ExecutionModeId, op.String, op.Source, op.SourceContinued, op.SourceExtension}
_NUMBERS = (op.TypeBool, op.TypeInt, op.TypeFloat, op.TypeVector, op.TypeMatrix)
_LINE_DIRECTIVE = re.compile(r'\s*#\s*line\s+(\d{1,9})(?:\s+"(.*)")?\s*')


class _Module:
    """What the debug instructions of a valid module say, and instructions to add to it."""

    def __init__(self, module: bytes) -> None:
        self.module = module
        self.words = words = unpack(module)
        self.instructions = list(instructions(words))
        self.strings: dict[int, str] = {}
        self.names: dict[int, str] = {}
        self.debug_sets: set[int] = set()
        self.additions: dict[int, list[bytes]] = defaultdict(list)  # by the word that they go before
        for opcode, start, end in self.instructions:
            if opcode in (op.String, op.Name):
                (self.strings if opcode == op.String else self.names)[words[start + 1]] = self.text(start + 2, end)
            elif opcode == op.ExtInstImport and self.text(start + 2, end).startswith("NonSemantic.Shader.DebugInfo."):
                self.debug_sets.add(words[start + 1])
        self.first_name = next(start for opcode, start, _ in self.instructions if opcode not in _BEFORE_NAMES)

    def text(self, start: int, end: int) -> str:
        return (string_at(self.module, start, end) or b"").decode(errors="replace")

    def debug(self, opcode: int, start: int, end: int) -> tuple[int | None, list[int]]:
        """The number and the operands of an instruction of the debug set."""
        if opcode in (op.ExtInst, op.ExtInstWithForwardRefsKHR) and self.words[start + 3] in self.debug_sets:
            return self.words[start + 4], list(self.words[start + 5 : end])
        return None, []

    def new_id(self) -> int:
        self.words[_BOUND] += 1
        return self.words[_BOUND] - 1

    def add(self, before: int, opcode: int, *operands: int, text: str | None = None) -> None:
        data = b"" if text is None else text[:1000].encode(errors="replace")
        data += bytes(0 if text is None else 4 - len(data) % 4)
        self.additions[before].append(pack([((1 + len(operands) + len(data) // 4) << 16) | opcode, *operands]) + data)

    def result(self) -> bytes:
        parts, copied = [], 0
        for at in sorted(self.additions):
            parts += [pack(self.words[copied:at]), *self.additions[at]]
            copied = at
        return b"".join([*parts, pack(self.words[copied:])])


def embedded_sources(module: bytes) -> dict[tuple[str, int], str]:
    """The text of each line of each file whose source the module holds."""
    m = _Module(module)
    texts: list[list[str]] = []  # a file's name, and the pieces of its text
    for opcode, start, end in m.instructions:
        number, operands = m.debug(opcode, start, end)
        if opcode == op.Source and end - start > 4:
            texts.append([m.strings.get(m.words[start + 3], ""), m.text(start + 4, end)])
        elif number == debug_info.DebugSource and len(operands) > 1:
            texts.append([m.strings.get(operand, "") for operand in operands[:2]])
        elif texts and opcode == op.SourceContinued:
            texts[-1].append(m.text(start + 1, end))
        elif texts and number == debug_info.DebugSourceContinued and operands:
            texts[-1].append(m.strings.get(operands[0], ""))
    return dict(line for file, *pieces in texts for line in _numbered(file, "".join(pieces)))


def _numbered(file: str, text: str) -> Iterator[tuple[tuple[str, int], str]]:
    number = 1
    for line in text.split("\n"):
        if directive := _LINE_DIRECTIVE.fullmatch(line):
            number, file = int(directive[1]), directive[2] or file
        else:
            yield (file, number), line
            number += 1


def with_lines(module: bytes, line_of: Callable[[int], int]) -> bytes:
    """Give each instruction of a function the line that `line_of` gives for its word, unless the module has lines."""
    m = _Module(module)
    if m.debug_sets or any(opcode == op.Line for opcode, _, _ in m.instructions):
        return module
    file, in_function, previous = m.new_id(), False, op.Nop
    m.add(m.first_name, op.String, file, text=PIPED_SOURCE)
    for opcode, start, _ in m.instructions:
        if in_function and opcode not in (op.Label, op.Variable) and previous not in (op.SelectionMerge, op.LoopMerge):
            m.add(start, op.Line, file, line_of(start), 0)
        in_function = opcode == op.Label or (in_function and opcode != op.FunctionEnd)
        previous = opcode
    return m.result()


def with_variables(module: bytes) -> bytes:
    """The module with a named variable for all that its debug information names.

    NIR's values have no names. So a value that has one, from OpName or DebugValue, is also stored in a new variable.
    """
    m = _Module(module)
    sources: dict[int, str] = {}  # the name in the source of each DebugLocalVariable
    constants: dict[int, int] = {}
    types: dict[int, int] = {}  # of each result
    stores = _Stores(m)
    for opcode, start, end in m.instructions:
        has_type, has_result, *_ = SHAPES.get(opcode, (False, False, 0))
        result = m.words[start + 1 + has_type] if has_result else 0
        number, operands = m.debug(opcode, start, end)
        stores.follow(opcode, start, end)
        if has_type and opcode != op.Function:
            types[result] = m.words[start + 1]
        if opcode == op.Constant:
            constants[result] = m.words[start + 3]
        elif number == debug_info.DebugLocalVariable and operands:
            sources[result] = m.strings.get(operands[0], "")
        elif number == debug_info.DebugGlobalVariable and len(operands) > 7:
            _name(m, operands[7], m.strings.get(operands[0], ""))
        elif number == debug_info.DebugDeclare and len(operands) > 1:
            _name(m, operands[1], sources.get(operands[0], ""))
        elif number == debug_info.DebugValue and len(operands) > 2 and sources.get(operands[0]):
            name = sources[operands[0]] + "".join(f"[{constants.get(index, '')}]" for index in operands[3:])
            stores.add(end, name, operands[1], types.get(operands[1], 0))
        elif m.names.get(result):
            stores.add(end, m.names[result], result, types.get(result, 0))
    return m.result()


def _name(m: _Module, target: int, name: str) -> None:
    if name and not m.names.get(target):
        m.add(m.first_name, op.Name, target, text=name)


class _Stores:
    """Stores of values to new variables. It follows the module's instructions, to know where those may stand."""

    def __init__(self, m: _Module) -> None:
        self.m = m
        self.first_function = next(start for opcode, start, _ in m.instructions if opcode == op.Function)
        self.storable: set[int] = set()  # the types that hold only numbers
        self.pointers: dict[int, int] = {}  # by the type that they point to
        self.variables: dict[tuple[str, int], int] = {}  # of the current function, by name and type
        self.variables_at = 0
        self.body_at = 0  # where the current block's phis and variables end
        self.waiting: list[tuple[int, str, int, int]] = []

    def add(self, at: int, name: str, value: int, type_: int) -> None:
        if at > self.first_function and type_ in self.storable:
            self.waiting.append((at, name, value, type_))

    def follow(self, opcode: int, start: int, end: int) -> None:
        words = self.m.words
        parts = words[start + 2 : start + 3 if opcode == op.TypeArray else end]
        if opcode in _NUMBERS or (opcode in (op.TypeArray, op.TypeStruct) and self.storable.issuperset(parts)):
            self.storable.add(words[start + 1])
        if opcode in (op.Label, op.FunctionEnd) and self.variables_at:
            self._end_block()
        if opcode == op.Function:
            self.variables, self.variables_at, self.waiting = {}, 0, []
        elif opcode in (op.Label, op.Phi, op.Variable):
            self.body_at = end
            self.variables_at = self.variables_at or (end if opcode == op.Label else 0)

    def _end_block(self) -> None:
        m = self.m
        for _, name, _, type_ in self.waiting:
            if type_ not in self.pointers:
                self.pointers[type_] = m.new_id()
                m.add(self.first_function, op.TypePointer, self.pointers[type_], StorageClass.Function, type_)
            if (name, type_) not in self.variables:
                variable = self.variables[name, type_] = m.new_id()
                m.add(m.first_name, op.Name, variable, text=name)
                m.add(self.variables_at, op.Variable, self.pointers[type_], variable, StorageClass.Function)
                m.additions[self.variables_at].insert(0, m.additions[self.variables_at].pop())  # ahead of any store
        for at, name, value, type_ in self.waiting:
            m.add(max(at, self.body_at), op.Store, self.variables[name, type_], value)
        self.waiting = []
