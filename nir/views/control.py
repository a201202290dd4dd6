"""The views that lead to one another: functions, ifs, loops and blocks, and the instructions and sources in them.

A body is a list that starts and ends with a block, and has a block between any two ifs or loops.
"""

import copy
from collections.abc import Iterator
from typing import Any, ClassVar, Final, NamedTuple, TypeAlias, final

from mypy_extensions import i64

from nir._core import lib
from nir.enums import Kind, Marker
from nir.errors import StaleError
from nir.tables import fields
from nir.tables.opcodes import ALU_OPS
from nir.views import reader as r
from nir.views.base import View, ring, view
from nir.views.graph import UNREACHABLE, Graph, block_end, block_start, graph_of
from nir.views.labels import label_of, line_of
from nir.views.owner import Owner

Body: TypeAlias = "list[Block | If | Loop]"

_ALU_SIZES: Final = [[src.components for src in op.srcs] for op in ALU_OPS]


class Location(NamedTuple):
    file: str
    line: int
    column: int


class Param(NamedTuple):
    name: str
    bit_size: int
    num_components: int


class Node(View):
    @property
    def uses(self) -> "list[Src]":
        """The sources that read this value, refer to this variable or call this function."""
        words = r.fetch_words(self.shader, lib.nir_read_uses, self.live_handle())
        return [Src(view(self.shader, words[i]), words[i + 1]) for i in range(len(words) - 2, -1, -2)]


@final
class Src:
    """One source of an instruction, or an if's condition."""

    __match_args__: ClassVar = ("value", "swizzle")

    def __init__(self, user: Node, position: i64) -> None:
        self.user = user
        self.position = position  # among all of the node's sources, of which a callee or a variable is one

    @property
    def index(self) -> int:
        """Its place in `user.srcs`."""
        may_have_callee = self.user.read(r.KIND) in (Kind.call, Kind.intrinsic)
        return self.user.srcs.index(self) if may_have_callee and isinstance(self.user, Instr) else self.position

    def _read(self, field: i64) -> i64:
        if self.position >= self.user.read(r.NSRC):
            raise StaleError(f"{self.user!r} no longer has a source {self.position}", self.user.handle)
        return self.user.read(r.SRCS + r.SRC_SIZE * self.position + field)

    @property
    def handle(self) -> i64:
        """That of `value`, for which no view is made."""
        return self._read(0)

    @property
    def value(self) -> "Instr":
        value = view(self.user.shader, self._read(0))
        if not isinstance(value, Instr):
            raise TypeError(f"this source refers to {value!r}, which is not a value")
        return value

    @property
    def num_components(self) -> int:
        if self.user.read(r.KIND) == Kind.alu:
            return _ALU_SIZES[self.user.read(r.OP)][self.position] or self.user.read(r.COMPONENTS)
        return self.value.num_components

    @property
    def bit_size(self) -> int:
        return self.value.bit_size

    @property
    def swizzle(self) -> tuple[int, ...]:
        """The components of `value` that are read. Only an ALU instruction can pick them."""
        if self.user.read(r.KIND) != Kind.alu:
            return tuple(range(self.num_components))
        low, high = self._read(4), self._read(8)
        return tuple([((low if i < 8 else high) >> (4 * (i % 8))) & 15 for i in range(self.num_components)])

    @property
    def constant(self) -> tuple[int, ...] | None:
        """The bits of each component that is read, if the value is a constant."""
        value = self.value
        if value.read(r.KIND) != Kind.load_const:
            return None
        values = r.constant_of(value.shader, value.handle)
        return tuple([values[component] for component in self.swizzle])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Src) and self.user == other.user and self.position == other.position

    def __hash__(self) -> int:
        return self.user.handle * 31 + self.position

    def __copy__(self) -> "Src":
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> "Src":
        return Src(copy.deepcopy(self.user, memo), self.position)

    def __str__(self) -> str:
        handle = self._read(0)
        count = r.field_of(self.user.shader, handle, r.COMPONENTS)
        name = label_of(self.user.shader, handle) if count else repr(view(self.user.shader, handle))
        if not count or self.swizzle == tuple(range(count)):
            return name
        return f"{name}." + "".join([("xyzw" if count <= 4 else "abcdefghijklmnop")[i] for i in self.swizzle])

    def __repr__(self) -> str:
        return f"<Src {'?' if self.user.removed else self} of {self.user!r}>"


class Instr(Node):
    __match_args__: ClassVar[tuple[str, ...]] = ("op", "srcs")

    @property
    def op(self) -> str:
        raise NotImplementedError

    @property
    def bit_size(self) -> int:
        """It is 0 if the instruction defines no value."""
        return self.read(r.BIT_SIZE)

    @property
    def num_components(self) -> int:
        return self.read(r.COMPONENTS)

    def _no_value_at(self) -> i64:
        """The position of the source that is a callee or a variable, or -1 if all are values."""
        return -1

    @property
    def srcs(self) -> tuple[Src, ...]:
        skipped = self._no_value_at()
        return tuple([Src(self, position) for position in range(self.read(r.NSRC)) if position != skipped])

    @property
    def operands(self) -> "tuple[Instr, ...]":
        """The value of each source, without its swizzle."""
        skipped = self._no_value_at()
        return tuple([self._source(position) for position in range(self.read(r.NSRC)) if position != skipped])

    @property
    def block(self) -> "Block":
        return block_at(self.shader, self.live_handle())

    @property
    def function(self) -> "Function":
        function: Function = view(self.shader, self.read(r.FUNCTION))
        return function

    @property
    def location(self) -> Location | None:
        """Where it stands in the source that the module was compiled from."""
        return _location_of(self)

    @property
    def origin(self) -> str | None:
        """The SPIR-V instruction that it came from, if the module was translated with `origins`."""
        return r.string_at(self.shader, self.read(r.ORIGIN)) or None

    def __str__(self) -> str:
        """Its line of the shader's text."""
        return line_of(self.shader, self.live_handle())

    def _describe(self) -> str:
        return str(self)


@final
class Phi(Instr):
    @property
    def op(self) -> str:
        return "phi"

    @property
    def edges(self) -> list[tuple[Instr, int]]:
        """Each source's value, and the handle of the jump or marker at which its predecessor ends."""
        return [(self._source(i), self.read(r.SRCS + r.SRC_SIZE * i + 4)) for i in range(self.read(r.NSRC))]

    @property
    def incoming(self) -> "dict[Block, Instr]":
        """The value that comes from each predecessor, in the order of `srcs`."""
        return {block_at(self.shader, r.field_of(self.shader, edge, r.PREV)): value for value, edge in self.edges}


@final
class Jump(Instr):
    @property
    def op(self) -> str:
        return fields.JUMP.names[self.read(r.OP)]


class ControlNode(Node):
    """A block, an if or a loop."""

    @property
    def function(self) -> "Function":
        function: Function = view(self.shader, self.read(r.FUNCTION))
        return function


@final
class Block(ControlNode):
    """A run of instructions with no control flow among them. Its handle is that of the marker before it."""

    def instrs(self) -> Iterator[Instr]:
        """The instructions that it holds now. One that is removed before its turn is skipped."""
        return remaining(self.shader, ring(self.shader, self.live_handle(), 0))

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
        return block_end(self.shader, self.live_handle())

    @property
    def jump(self) -> Jump | None:
        last = r.field_of(self.shader, self.end, r.PREV)
        return view(self.shader, last) if r.field_of(self.shader, last, r.KIND) == Kind.jump else None

    @property
    def _graph(self) -> Graph:
        return graph_of(self.shader, self.read(r.FUNCTION))

    @property
    def parent(self) -> "If | Loop | Function":
        parent: If | Loop | Function = view(self.shader, self._graph.parents[self.handle])
        return parent

    @property
    def previous(self) -> "If | Loop | None":
        marker = self.read(r.OP)
        if marker != Marker.end_if and marker != Marker.end_loop:
            return None
        construct: If | Loop = view(self.shader, self.handle - (2 if marker == Marker.end_if else 1))
        return construct

    @property
    def next(self) -> "If | Loop | None":
        following = view(self.shader, self.end)
        return following if isinstance(following, If | Loop) else None

    @property
    def index(self) -> int:
        """Its place in `function.blocks`."""
        return graph_of(self.shader, self.read(r.FUNCTION), True).numbers[self.handle]

    @property
    def successors(self) -> "list[Block]":
        """A block that leaves the function has none."""
        return [_block(self.shader, start) for start in self._graph.successors[self.handle]]

    @property
    def predecessors(self) -> "list[Block]":
        return [_block(self.shader, start) for start in self._graph.predecessors[self.handle]]

    @property
    def reachable(self) -> bool:
        return self._graph.idoms[self.handle] != UNREACHABLE

    @property
    def idom(self) -> "Block | None":
        """The nearest other block that dominates it."""
        idom = self._graph.idoms[self.handle]
        return _block(self.shader, idom) if idom > 0 else None

    def _describe(self) -> str:
        return f"b{self.index} of {self.function.name!r}"


class Construct(ControlNode):
    """An if or a loop. Its handle is that of its first marker, and the others follow."""

    @property
    def end(self) -> int:
        """The handle of its last marker."""
        return self.handle + (2 if self.read(r.OP) == Marker.if_ else 1)

    @property
    def parent(self) -> "If | Loop | Function":
        return self.next.parent

    @property
    def previous(self) -> Block:
        return block_at(self.shader, self.read(r.PREV))

    @property
    def next(self) -> Block:
        return _block(self.shader, self.end)

    @property
    def control(self) -> frozenset[str]:
        return r.flag_names(r.CONTROL_FLAGS, self.read(r.FLAGS))


@final
class If(Construct):
    __match_args__: ClassVar = ("condition", "then_body", "else_body")

    @property
    def src(self) -> Src:
        return Src(self, 0)

    @property
    def location(self) -> Location | None:
        return _location_of(self)

    @property
    def condition(self) -> Instr:
        return self.src.value

    @property
    def then_body(self) -> Body:
        return _body_after(self.shader, self.live_handle())

    @property
    def else_body(self) -> Body:
        return _body_after(self.shader, self.live_handle() + 1)

    def _describe(self) -> str:
        return f"{self.src} in {self.function.name!r}"


@final
class Loop(Construct):
    __match_args__: ClassVar = ("body",)

    @property
    def body(self) -> Body:
        return _body_after(self.shader, self.live_handle())

    def _describe(self) -> str:
        return f"from b{_block(self.shader, self.handle).index} of {self.function.name!r}"


@final
class Function(Node):
    __match_args__: ClassVar = ("name",)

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
    def locals(self) -> list[Any]:
        """The function's own variables, each a `nir.Variable`."""
        return ring(self.shader, self.live_handle() + 2, 0)

    @property
    def body(self) -> Body:
        return _body_after(self.shader, self.live_handle() + 1)

    @property
    def blocks(self) -> list[Block]:
        """In program order, in which each block comes after those that dominate it."""
        return [_block(self.shader, start) for start in graph_of(self.shader, self.live_handle(), True).starts]

    def instrs(self) -> Iterator[Instr]:
        """The instructions that it holds now, in program order. One that is removed before its turn is skipped."""
        return remaining(self.shader, ring(self.shader, self.live_handle() + 1, self.handle + 2))

    def _describe(self) -> str:
        return " ".join([repr(self.name), *sorted(self.flags)])


def remaining(shader: Owner, instrs: list[Instr]) -> Iterator[Instr]:
    epoch = shader.epoch
    for instr in instrs:
        if shader.epoch == epoch or not instr.removed:
            yield instr


def _block(shader: Owner, start: i64) -> Block:
    page = r.page_of(shader, start)
    return Block(shader, start, page, r.record_at(page, start))


def block_at(shader: Owner, handle: i64) -> Block:
    """The block of an instruction, or the one that a marker starts."""
    return _block(shader, block_start(shader, handle))


def _body_after(shader: Owner, marker: i64) -> Body:
    block = _block(shader, marker)
    body: Body = [block]
    while (construct := block.next) is not None:
        block = construct.next
        body += [construct, block]
    return body


def _location_of(node: Node) -> Location | None:
    file, line, column = node.read(r.FILE), node.read(r.LINE), node.read(r.COLUMN)
    return Location(r.string_at(node.shader, file), line, column) if file or line or column else None
