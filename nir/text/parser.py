"""Reads a whole shader: its header, the order of its declarations, and its control flow."""

import re
from typing import Final, final

from mypy_extensions import i64

from nir import fields
from nir.builder import Builder
from nir.enums import FunctionFlag, Info, Marker, Stage
from nir.errors import Error, ParseError
from nir.shader import Shader, validate
from nir.text import spelling
from nir.text.declarations import Declarations
from nir.text.instructions import Instructions
from nir.text.scanner import IDENTIFIER, Scanner, shown

_JUMPS: Final = spelling.VALUES["jump"]
_INFO: Final = {name: (field, format_) for field, (name, format_) in enumerate(fields.INFO_FIELDS.items())}
_HEADER: Final = {"shader": _INFO["stage"]} | {
    name: row for name, row in _INFO.items() if row[0] == Info.name or row[0] > Info.workgroup_size_variable
}
_HAS_WORKGROUP: Final = (Stage.compute, Stage.task, Stage.mesh, Stage.kernel)
_FUNCTION_LINE: Final = re.compile(r"\n[ \t\xa0]*+(decl_function|impl)(?![\w.@$+-]|\[)")
_LOCATION: Final = "// loc: "


@final
class _Flow:
    """The blocks of one function, numbered as they come."""

    def __init__(self) -> None:
        self.edges: list[int] = []  # of each block that has ended: the jump or marker that it leaves at
        self.labels: dict[str, int] = {}
        self.labelled: set[int] = set()
        self.open: list[tuple[i64, i64, i64]] = []  # each construct's handle, last marker, and place in the text
        self.jump: i64 = 0
        self.started = False  # the present block has a label or an instruction
        self.ended = False  # the label of the function's end block has been read

    def end_block(self, marker: i64) -> None:
        self.edges.append(self.jump or marker)
        self.jump, self.started = 0, False

    def edge_of(self, label: str) -> i64:
        """0 for none. A block without a label goes by the number that the printer would give it."""
        number = self.labels.get(label)
        if number is None:
            if not re.fullmatch("b[0-9]{1,9}", label) or int(label[1:]) in self.labelled:
                return 0
            number = int(label[1:])
        return self.edges[number] if number < len(self.edges) else 0


@final
class _Parser:
    def __init__(self, text: str) -> None:
        self.s = Scanner(text)
        self.b = Builder()
        self.declared = Declarations(self.s, self.b)
        self.places: list[int] = []  # by handle: where the statement that made the node starts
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
            place = self.places[error.handle] if 0 < error.handle < len(self.places) else self.s.start
            raise self.s.error(str(error), place) from None
        return self.b.shader

    def _made_at(self, start: i64) -> None:
        self.b.check_size()
        while len(self.places) < self.b.next:
            self.places.append(start)

    def _shader(self) -> None:
        s = self.s
        self._declare_functions()
        s.at = 1
        if not s.next_line():
            raise s.error("the text holds no shader", 1)
        while s.next_line():
            word, start = s.word(), s.start
            if word == "decl_var":
                self.declared.variable(self.declared.globals)
            elif word == "decl_struct":
                self.declared.struct()
            elif word == "decl_function" and start in self.signature_ends:
                s.at = self.signature_ends[start]
            elif word == "impl" and s.peek() != ord("["):
                self._function(start)
            elif word and s.touching(":"):
                self._header_line(word)
            else:
                s.expected("a line of the header, decl_struct, decl_var, decl_function or impl")
            self._made_at(start)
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
            self.header[key] = self.declared.field(key, _HEADER[key][1])
            self.b.set_info(_HEADER[key][0], self.header[key])
        else:
            s.fail(f"the header has no field {shown(key)}")

    def _header_defaults(self) -> None:
        stage = self.header.get("shader", Stage.compute)
        self.b.set_info(Info.stage, stage)
        if stage in _HAS_WORKGROUP and "workgroup_size" not in self.header:
            for axis in range(3):
                self.b.set_info(Info.workgroup_size_x + axis, 1)

    def _declare_functions(self) -> None:
        """A call may come before its function. An impl with no declaration takes nothing, and `main` is entered."""
        s, declared = self.s, self.declared
        lines: list[tuple[bool, str, int, int]] = []
        for found in _FUNCTION_LINE.finditer(s.text):
            s.at = found.end()
            lines.append((found[1] == "impl", s.required_label("the function's name"), found.start(1), found.end()))
        signed = {line[1] for line in lines if not line[0]}
        bodies = {line[1] for line in lines if line[0]}
        for is_impl, label, start, end in lines:
            s.at, s.start = end, start
            if not is_impl:
                if not declared.signature() & FunctionFlag.external and label not in bodies:
                    raise s.error(f"{shown(label)} has no impl, and is not marked (external)", start)
                self.signature_ends[start] = s.at
            elif label not in signed and label not in declared.functions:
                declared.function(label, declared.string(label), FunctionFlag.entrypoint if label == "main" else 0, [])
            self._made_at(start)

    def _function(self, opened: i64) -> None:
        s, b, flow = self.s, self.b, _Flow()
        label = s.label()
        function = self.declared.functions[label]
        if function in self.implemented:
            s.fail(f"{shown(label)} already has an impl")
        self.implemented.add(function)
        s.expect("{")
        b.enter_function(function)
        body = Instructions(self.declared, function)
        while True:
            if s.next_in_braces(flow.open[-1][2] if flow.open else opened, _LOCATION):
                self._statement(body, flow)
            elif flow.open:
                self._close(flow)
            else:
                break
        for phi, srcs in body.phis:
            for i, src in enumerate(srcs):
                edge = flow.edge_of(src.block)
                if edge == 0:
                    raise s.error(f"there is no block {shown(src.block)} that leads to another", src.block_at)
                s.start = src.value_at
                b.set_phi_src(phi, i, body.value_named(src.value), edge)
        b.set_cursor(0)
        b.clear_location()

    def _statement(self, body: Instructions, flow: _Flow) -> None:
        s = self.s
        first, start = s.peek(), s.start
        if first == ord("/") and s.at_comment():
            self._location()
            return
        if flow.ended:
            s.fail("a label can only follow the start of a function, an if, an else or a loop, or the end of one")
        if first == ord("%") or ord("0") <= first <= ord("9"):
            body.definition()
            flow.started = True
        else:
            word = s.word()
            if word == "if" or word == "loop":
                self._open(body, flow, word == "if")
                self._made_at(start)
                return
            self._keyword_statement(body, flow, word)
        self._made_at(start)
        s.end_line()

    def _keyword_statement(self, body: Instructions, flow: _Flow, word: str) -> None:
        if word == "block":
            self._block(flow)
            return
        if word == "decl_var":
            self.declared.variable(body.locals)
            return
        if word.startswith("@"):
            body.intrinsic(word, 0, False)
        elif word == "call":
            body.call()
        elif word in _JUMPS:
            flow.jump = self.b.jump(_JUMPS[word])
        else:
            self.s.expected("an instruction")
        flow.started = True

    def _block(self, flow: _Flow) -> None:
        s = self.s
        label = s.word(IDENTIFIER)
        if not label:
            s.expected("a label")
        if label in flow.labels:
            s.fail(f"there is already a block {shown(label)}")
        if flow.started and flow.open:
            s.fail("this label is in the middle of a block")
        s.expect(":")
        flow.ended = flow.started
        flow.started = True
        flow.labels[label] = len(flow.edges)
        flow.labelled.add(len(flow.edges))

    def _location(self) -> None:
        s = self.s
        s.at += len(_LOCATION)
        if s.accept_word("none"):
            self.b.clear_location()
        else:
            file = self.declared.string(s.required_label("a file's name in quotes, or none"))
            s.expect(":")
            line = s.integer()
            self.b.set_location(file, line, s.integer() if s.accept(":") else 0)
        s.end_line()

    def _open(self, body: Instructions, flow: _Flow, is_if: bool) -> None:
        """Mesa puts the hints before the brace, which so ends up in their comment."""
        s, start = self.s, self.s.start
        condition = body.source() if is_if else 0
        braced, comment = s.accept("{"), s.comment()
        if not braced and "{" not in comment:
            s.expected("'{'")
        hints = spelling.control_hints(s, comment) if comment else 0
        made = self.b.push_if(condition, hints) if is_if else self.b.push_loop(hints)
        flow.open.append((made, Marker.if_ if is_if else Marker.loop, start))
        flow.end_block(made)

    def _close(self, flow: _Flow) -> None:
        s = self.s
        construct, marker, start = flow.open.pop()
        if marker == Marker.loop:
            self.b.pop_loop(construct)
            flow.end_block(construct + 1)
            return
        if marker == Marker.if_:
            flow.end_block(construct + 1)
            if s.next_line(_LOCATION) and s.accept_word("else"):
                flow.open.append((construct, Marker.else_, start))
                s.expect("{")
                self.b.push_else(construct)
                return
        self.b.pop_if(construct)
        flow.end_block(construct + 2)


def parse(text: str | bytes) -> Shader:
    """The valid shader that NIR text describes. Bytes are UTF-8. Raises ParseError."""
    return _Parser(text if isinstance(text, str) else text.decode(errors="surrogateescape")).run()
