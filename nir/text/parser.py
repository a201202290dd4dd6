"""Reads a whole shader: its header, and its declarations in their order."""

import re
from itertools import islice
from typing import Final, final

from mypy_extensions import i64

from nir.builder import Builder
from nir.enums import FunctionFlag, Info, Stage
from nir.errors import Error, ParseError
from nir.shader import Shader, validate
from nir.tables import fields
from nir.text.declarations import Declarations
from nir.text.flow import Body
from nir.text.scanner import Scanner, advice, shown
from nir.text.symbols import Symbols

_INFO: Final = {name: (field, format_) for field, (name, format_) in enumerate(fields.INFO_FIELDS.items())}
_HEADER: Final = {"shader": _INFO["stage"]} | {
    name: row for name, row in _INFO.items() if row[0] == Info.name or row[0] > Info.workgroup_size_variable
}
_HAS_WORKGROUP: Final = (Stage.compute, Stage.task, Stage.mesh, Stage.kernel)
_STAGE_LINE: Final = re.compile(r"\n(shader):")
_MESA_HEADER: Final = re.compile(r"^source_(?:blake3|sha1): ", re.MULTILINE)
_HEADER_CHARACTERS: Final = 4096
# What only Mesa prints. It tells a part of a dump, which lacks the header.
_MESA_SYNTAX: Final = re.compile(
    r"// succs:|^[ \t]*(?:con|div) |\b(?:resource_type|range_base|offset_shift|io location)="
    r"|^decl_var .*(?:, \d+, \d+\)|\) compact)",
    re.MULTILINE,
)
_FUNCTION_LINE: Final = re.compile(r"\n[ \t\xa0]*+(decl_function|impl)(?![\w.@$+-]|\[)")


@final
class _Parser:
    def __init__(self, text: str) -> None:
        self.s = Scanner(text)
        self.b = Builder()
        self.symbols = Symbols(self.s, self.b)
        self.declarations = Declarations(self.symbols)
        self.signature_ends: dict[int, int] = {}  # by where `decl_function` stands
        self.implemented: set[int] = set()
        self.header: dict[str, int] = {}

    def run(self) -> Shader:
        try:
            try:
                self._shader()
            except ParseError:
                self.b.flush()  # the core may object to an earlier line
                raise
            validate(self.b.finish())
        except ParseError:
            raise
        except Error as error:
            places = self.symbols.places
            place = places[error.handle] if 0 < error.handle < len(places) else self.s.start
            raise self.s.error(str(error), place) from None
        return self.b.shader

    def _shader(self) -> None:
        s = self.s
        self.symbols.check_memory()
        self._declare_functions()
        s.at = 1
        if not s.next_line():
            raise s.error("the text holds no shader", 1)
        while s.next_line():
            word, start = s.word(), s.start
            if word == "decl_var":
                self.declarations.variable(self.symbols.globals)
            elif word == "decl_struct":
                self.declarations.struct()
            elif word == "decl_function" and start in self.signature_ends:
                s.at = self.signature_ends[start]
            elif word == "impl" and s.peek() != ord("["):
                self._function(start)
            elif word and s.touching(":"):
                self._header_line(word)
            else:
                s.expected("a line of the header, decl_struct, decl_var, decl_function or impl")
            self.symbols.made_at(start)
            s.end_line()
            if s.peek() == ord("}"):
                s.fail("this closes nothing")
        self._header_defaults()

    def _header_line(self, key: str) -> None:
        s = self.s
        if key in self.header:
            s.fail(f"{key} is given twice")
        if key == "workgroup_size":
            for axis in range(3):
                self.b.set_info(Info.workgroup_size_x + axis, s.integer() if axis == 0 or s.accept(",") else 1)
            if s.accept("("):
                s.expect("variable)")
                self.b.set_info(Info.workgroup_size_variable, 1)
            self.header[key] = 1
        elif key in _HEADER:
            self.header[key] = self.symbols.field(_HEADER[key][1])
            self.b.set_info(_HEADER[key][0], self.header[key])
            if key == "options":
                self._check_options()
        else:
            s.fail(f"the header has no field {shown(key)}{advice(key, ['workgroup_size', *_HEADER])}")

    def _check_options(self) -> None:
        self.b.flush()
        try:
            _ = self.b.shader.options
        except ValueError as error:
            self.s.fail(str(error))

    def _header_defaults(self) -> None:
        stage = self.header.get("shader", Stage.compute)
        self.b.set_info(Info.stage, stage)
        if stage in _HAS_WORKGROUP and "workgroup_size" not in self.header:
            for axis in range(3):
                self.b.set_info(Info.workgroup_size_x + axis, 1)

    def _declare_functions(self) -> None:
        """A call may come before its function. An impl with no declaration takes nothing, and `main` is entered."""
        s, symbols, declarations = self.s, self.symbols, self.declarations
        if second := next(islice(_STAGE_LINE.finditer(s.text), 1, None), None):
            raise s.error("a second shader starts here; give each a text of its own", second.start(1))
        lines: list[tuple[bool, str, int, int]] = []
        for found in _FUNCTION_LINE.finditer(s.text):
            s.at = found.end()
            lines.append((found[1] == "impl", s.required_label("the function's name"), found.start(1), found.end()))
        signed = {line[1] for line in lines if not line[0]}
        bodies = {line[1] for line in lines if line[0]}
        for is_impl, label, start, end in lines:
            s.at, s.start = end, start
            if not is_impl:
                if not declarations.signature() & FunctionFlag.external and label not in bodies:
                    raise s.error(f"{shown(label)} has no impl, and is not marked (external)", start)
                self.signature_ends[start] = s.at
            elif label not in signed and label not in symbols.functions:
                declarations.function(
                    label, symbols.string(label), FunctionFlag.entrypoint if label == "main" else 0, []
                )
            self.symbols.made_at(start)

    def _function(self, opened: i64) -> None:
        s = self.s
        label = s.label()
        function = self.symbols.functions[label]
        if function in self.implemented:
            s.fail(f"{shown(label)} already has an impl")
        self.implemented.add(function)
        Body(self.declarations, function).read(opened)


def parse(text: str | bytes, *, like: Shader | None = None) -> Shader:
    """The valid shader that NIR text describes, in our dialect or as Mesa prints it. Raises ParseError.

    Bytes are UTF-8. `like` is our own translation of the same module, and supplies what Mesa does not print.
    """
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"expected NIR text as str or bytes, not {type(text).__name__}")
    if not isinstance(like, Shader | None):
        raise TypeError(f"like must be a nir.Shader, not {type(like).__name__}")
    text = text if isinstance(text, str) else text.decode(errors="surrogateescape")
    if _MESA_HEADER.search(text, 0, _HEADER_CHARACTERS):
        return _parse_mesa(text, like)
    try:
        return _Parser(text).run()
    except ParseError:
        if not _MESA_SYNTAX.search(text):
            raise
    return _parse_mesa(text, like)


def _parse_mesa(text: str, like: Shader | None) -> Shader:
    from nir.text.mesa.rewriting import rewrite

    lines = rewrite(text, like)
    try:
        return _Parser("\n".join(line for line, _ in lines)).run()
    except ParseError as error:
        raise ParseError(error.message, lines[min(error.line, len(lines)) - 1][1], 1) from None
