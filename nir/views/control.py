"""Views of functions and of their control flow.

A body is a list that starts and ends with a block, and has a block between any two ifs or loops.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, Final, NamedTuple, TypeAlias, final

from mypy_extensions import i64

from nir._core import lib
from nir.enums import Kind, Marker
from nir.errors import StaleError
from nir.shader import Shader
from nir.views import reader as r
from nir.views.nodes import Instr, Jump, Node, Phi, Src, Variable, view, view_in

Body: TypeAlias = "list[Block | If | Loop]"

_UNREACHABLE: Final = 0xFFFFFFFF


class Param(NamedTuple):
    name: str
    bit_size: int
    num_components: int


@final
class _Graph:
    """A function's blocks by number. The one that returns lead to is left out."""

    def __init__(self, shader: Shader, function: int) -> None:
        words = r.fetch_words(shader, lib.nir_read_cfg, function)[:-4]
        self.starts, self.idoms = words[0::4], words[3::4]
        count = len(self.starts)
        self.numbers = {start: number for number, start in enumerate(self.starts)}
        self.successors = [[to for to in words[4 * b + 1 : 4 * b + 3] if 0 < to < count] for b in range(count)]
        self.predecessors: list[list[int]] = [[] for _ in range(count)]
        for number, successors in enumerate(self.successors):
            for successor in successors:
                self.predecessors[successor].append(number)


def _graph_of(shader: Shader, function: int) -> _Graph:
    graphs = r.reader_of(shader).graphs
    if function not in graphs:
        graphs[function] = _Graph(shader, function)
    graph: _Graph = graphs[function]
    return graph


def ring(shader: Shader, after: i64, until: i64) -> list[Any]:
    """The nodes between two others, but for markers. With no `until`, the first marker ends them."""
    found: list[Any] = []
    handle = r.field_of(shader, after, r.NEXT)
    while handle != until and handle != 0:
        page = r.page_of(shader, handle)
        at = r.record_at(page, handle)
        if r.word(page, at) != Kind.marker:
            found.append(view_in(shader, handle, page, at))
        elif until == 0:
            break
        handle = r.word(page, at + r.NEXT)
    return found


def _remaining(shader: Shader, instrs: list[Instr]) -> Iterator[Instr]:
    epoch = shader.epoch
    for instr in instrs:
        if shader.epoch == epoch or not instr.removed:
            yield instr


class ControlNode(Node):
    """A block, an if or a loop."""

    @property
    def function(self) -> "Function":
        function: Function = view(self.shader, self.read(r.FUNCTION))
        return function

    def _body(self, marker: i64) -> Body:
        self.read(r.KIND)
        return _body_after(self.shader, self.handle + marker)


@final
class Block(ControlNode):
    """Its handle is that of the marker before it."""

    def instrs(self) -> Iterator[Instr]:
        """Those that it holds now. One that is removed before its turn is skipped."""
        self.read(r.KIND)
        return _remaining(self.shader, ring(self.shader, self.handle, 0))

    @property
    def phis(self) -> list[Phi]:
        phis: list[Phi] = []
        handle = self.read(r.NEXT)
        while r.field_of(self.shader, handle, r.KIND) == Kind.phi:
            phis.append(view(self.shader, handle))
            handle = phis[-1].read(r.NEXT)
        return phis

    @property
    def end(self) -> int:
        """The handle of the marker after it."""
        handle = self.read(r.NEXT)
        while r.field_of(self.shader, handle, r.KIND) != Kind.marker:
            handle = r.field_of(self.shader, handle, r.NEXT)
        return handle

    @property
    def jump(self) -> Jump | None:
        last = r.field_of(self.shader, self.end, r.PREV)
        return view(self.shader, last) if r.field_of(self.shader, last, r.KIND) == Kind.jump else None

    @property
    def _graph(self) -> _Graph:
        return _graph_of(self.shader, self.read(r.FUNCTION))

    def _blocks(self, numbers: list[int]) -> "list[Block]":
        starts = self._graph.starts
        return [_block(self.shader, starts[number]) for number in numbers]

    @property
    def index(self) -> int:
        """Its place in `function.blocks`."""
        return self._graph.numbers[self.handle]

    @property
    def successors(self) -> "list[Block]":
        """None for a block that leaves the function."""
        return self._blocks(self._graph.successors[self.index])

    @property
    def predecessors(self) -> "list[Block]":
        return self._blocks(self._graph.predecessors[self.index])

    @property
    def reachable(self) -> bool:
        return self._graph.idoms[self.index] != _UNREACHABLE

    @property
    def idom(self) -> "Block | None":
        """The nearest other block that dominates it."""
        return self._blocks([self._graph.idoms[self.index]])[0] if self.index and self.reachable else None

    def _describe(self) -> str:
        return f"b{r.numbers_of(self.shader)[self.handle]} of {self.function.name!r}"


@final
class If(ControlNode):
    __match_args__: ClassVar = ("condition", "then_body", "else_body")

    @property
    def src(self) -> Src:
        return Src(self, 0)

    @property
    def condition(self) -> Instr:
        return self.src.value

    @property
    def then_body(self) -> Body:
        return self._body(0)

    @property
    def else_body(self) -> Body:
        return self._body(1)

    @property
    def control(self) -> frozenset[str]:
        return r.flag_names(r.CONTROL_FLAGS, self.read(r.FLAGS))

    def _describe(self) -> str:
        return f"{self.src} in {self.function.name!r}"


@final
class Loop(ControlNode):
    __match_args__: ClassVar = ("body",)

    @property
    def body(self) -> Body:
        return self._body(0)

    @property
    def control(self) -> frozenset[str]:
        return r.flag_names(r.CONTROL_FLAGS, self.read(r.FLAGS))

    def _describe(self) -> str:
        return f"from b{r.numbers_of(self.shader)[self.handle]} of {self.function.name!r}"


@final
class Function(Node):
    __match_args__: ClassVar = ("name",)

    def _checked_handle(self) -> i64:
        self.read(r.KIND)
        return self.handle

    @property
    def name(self) -> str:
        return r.string_at(self.shader, self.words[0])

    @property
    def flags(self) -> frozenset[str]:
        return r.flag_names(r.FUNCTION_FLAGS, self.read(r.FLAGS))

    @property
    def params(self) -> list[Param]:
        words = self.words
        return [
            Param(r.string_at(self.shader, words[i + 1]), words[i] & 255, words[i] >> 8)
            for i in range(1, len(words), 2)
        ]

    @property
    def locals(self) -> list[Variable]:
        return ring(self.shader, self._checked_handle() + 2, 0)

    @property
    def body(self) -> Body:
        return _body_after(self.shader, self._checked_handle() + 1)

    @property
    def blocks(self) -> list[Block]:
        """In program order, in which each block comes after those that dominate it."""
        return [_block(self.shader, start) for start in _graph_of(self.shader, self._checked_handle()).starts]

    def instrs(self) -> Iterator[Instr]:
        """Those that it holds now, in program order. One that is removed before its turn is skipped."""
        return _remaining(self.shader, ring(self.shader, self._checked_handle() + 1, self.handle + 2))

    def _describe(self) -> str:
        return " ".join([repr(self.name), *sorted(self.flags)])


def _block(shader: Shader, start: i64) -> Block:
    page = r.page_of(shader, start)
    return Block(shader, start, page, r.record_at(page, start))


def _body_after(shader: Shader, marker: i64) -> Body:
    body: Body = []
    while True:
        block = _block(shader, marker)
        body.append(block)
        marker = block.end
        op = r.field_of(shader, marker, r.OP)
        if op != Marker.if_ and op != Marker.loop:
            return body
        body.append(view(shader, marker))
        marker += 2 if op == Marker.if_ else 1


def block_at(shader: Shader, handle: i64) -> Block:
    """The block of an instruction, or the one that a marker starts."""
    starts, passed = r.reader_of(shader).block_starts, []
    while handle not in starts and r.field_of(shader, handle, r.KIND) not in (Kind.marker, Kind.removed):
        passed.append(handle)
        handle = r.field_of(shader, handle, r.PREV)
    start = starts.get(handle, handle)
    for instr in passed:
        starts[instr] = start
    return _block(shader, start)


def control_view(shader: Shader, handle: i64, page: bytes, at: i64) -> Node:
    kind, op = r.word(page, at), r.word(page, at + r.OP)
    if kind == Kind.function:
        return Function(shader, handle, page, at)
    if kind != Kind.marker:
        raise StaleError(f"node {handle} was removed, or is yet to be given", handle)
    if op == Marker.if_:
        return If(shader, handle, page, at)
    return Loop(shader, handle, page, at) if op == Marker.loop else Block(shader, handle, page, at)


def functions(shader: Shader) -> list[Function]:
    return ring(shader, r.FUNCTIONS, r.FUNCTIONS)


def variables(shader: Shader) -> list[Variable]:
    return ring(shader, r.GLOBALS, r.GLOBALS)


def instrs(shader: Shader) -> Iterator[Instr]:
    found: list[Instr] = []
    for function in functions(shader):
        found += ring(shader, function.handle + 1, function.handle + 2)
    return _remaining(shader, found)
