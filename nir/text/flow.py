"""Reads the body of a function: its blocks, ifs and loops."""

import re
from typing import Final, final

from mypy_extensions import i64

from nir.enums import Marker
from nir.text import spelling
from nir.text.declarations import Declarations
from nir.text.instructions import Instructions
from nir.text.scanner import IDENTIFIER, shown
from nir.text.symbols import Symbols

_JUMPS: Final = spelling.VALUES["jump"]
_LOCATION: Final = "// loc: "
_ORIGIN: Final = '// from: "'
_SYNTAX: Final = (_LOCATION, _ORIGIN)  # the comments that mean something on a line of their own


@final
class Body:
    """Reads one `impl`. Its blocks are numbered in the order of the text."""

    def __init__(self, declarations: Declarations, function: i64) -> None:
        self.declarations = declarations
        self.symbols: Symbols = declarations.symbols
        self.s = self.symbols.s
        self.b = self.symbols.b
        self.instructions = Instructions(self.symbols, function)
        self.edges: list[int] = []  # of each block that has ended: the jump or marker that it leaves at
        self.labels: dict[str, int] = {}
        self.labelled: set[int] = set()
        self.open: list[tuple[i64, i64, i64]] = []  # each construct's handle, last marker, and place in the text
        self.jump: i64 = 0
        self.started = False  # the present block has a label or an instruction
        self.ended = False  # the label of the function's end block has been read

    def _end_block(self, marker: i64) -> None:
        self.edges.append(self.jump or marker)
        self.jump, self.started = 0, False

    def _edge_of(self, label: str) -> i64:
        """The node at which a block ends, or 0. A block without a label goes by the number that it would print as."""
        number = self.labels.get(label)
        if number is None:
            if not re.fullmatch("b[0-9]{1,9}", label) or int(label[1:]) in self.labelled:
                return 0
            number = int(label[1:])
        return self.edges[number] if number < len(self.edges) else 0

    def read(self, opened: i64) -> None:
        s, b = self.s, self.b
        s.expect("{")
        b.enter_function(self.instructions.function)
        while True:
            if s.next_in_braces(self.open[-1][2] if self.open else opened, _SYNTAX):
                self._statement()
            elif self.open:
                self._close()
            else:
                break
        for phi, srcs in self.instructions.phis:
            for i, src in enumerate(srcs):
                edge = self._edge_of(src.block)
                if edge == 0:
                    raise s.error(f"there is no block {shown(src.block)} that leads to another", src.block_at)
                s.start = src.value_at
                b.set_phi_src(phi, i, self.instructions.value_named(src.value), edge)
        b.set_cursor(0)
        b.clear_location()

    def _statement(self) -> None:
        s = self.s
        first, start = s.peek(), s.start
        if first == ord("/") and s.at_comment():
            self._location()
            return
        if self.ended:
            s.fail("a label can only follow the start of a function, an if, an else or a loop, or the end of one")
        if first == ord("%") or ord("0") <= first <= ord("9"):
            self.instructions.definition()
            self.started = True
        else:
            word = s.word()
            if word == "if" or word == "loop":
                self._open(word == "if")
                self.symbols.made_at(start)
                return
            self._keyword_statement(word)
        self.symbols.made_at(start)
        s.end_line()

    def _keyword_statement(self, word: str) -> None:
        if word == "block":
            self._block()
            return
        if word == "decl_var":
            self.declarations.variable(self.instructions.locals)
            return
        if word.startswith("@"):
            self.instructions.intrinsic(word, 0, False)
        elif word == "call":
            self.instructions.call()
        elif word in _JUMPS:
            self.jump = self.b.jump(_JUMPS[word])
        else:
            self.s.expected("an instruction")
        self.started = True

    def _block(self) -> None:
        s = self.s
        label = s.word(IDENTIFIER)
        if not label:
            s.expected("a label")
        if label in self.labels:
            s.fail(f"there is already a block {shown(label)}")
        if self.started and self.open:
            s.fail("this label is in the middle of a block")
        s.expect(":")
        self.ended = self.started
        self.started = True
        self.labels[label] = len(self.edges)
        self.labelled.add(len(self.edges))

    def _location(self) -> None:
        s = self.s
        is_origin = s.text.startswith(_ORIGIN, s.at)
        s.at += len(_ORIGIN) - 1 if is_origin else len(_LOCATION)
        if is_origin:
            self.b.set_origin(self.symbols.string(s.label()))
        elif s.accept_word("none"):
            self.b.clear_location()
        else:
            file = self.symbols.string(s.required_label("a file's name in quotes, or none"))
            s.expect(":")
            line = s.integer()
            self.b.set_location(file, line, s.integer() if s.accept(":") else 0)
        s.end_line()

    def _open(self, is_if: bool) -> None:
        """Mesa puts the hints before the brace, which so ends up in their comment."""
        s, start = self.s, self.s.start
        condition = self.instructions.source() if is_if else 0
        braced, comment = s.accept("{"), s.comment()
        if not braced and "{" not in comment:
            s.expected("'{'")
        hints = spelling.control_hints(s, comment) if comment else 0
        made = self.b.push_if(condition, hints) if is_if else self.b.push_loop(hints)
        self.open.append((made, Marker.if_ if is_if else Marker.loop, start))
        self._end_block(made)

    def _close(self) -> None:
        s = self.s
        construct, marker, start = self.open.pop()
        if marker == Marker.loop:
            self.b.pop_loop(construct)
            self._end_block(construct + 1)
            return
        if marker == Marker.if_:
            self._end_block(construct + 1)
            if s.next_line(_SYNTAX) and s.accept_word("else"):
                self.open.append((construct, Marker.else_, start))
                s.expect("{")
                self.b.push_else(construct)
                return
        self.b.pop_if(construct)
        self._end_block(construct + 2)
