"""Which values can differ between invocations that run together, and why.

The analysis builds a graph of causes and their effects, and spreads out from the values that differ by nature. The path
by which it first reaches something is the shortest explanation of it.

A vertex of the graph is a number: the handle of an instruction, an if, a loop or a variable, or a negative one for a
fact that has no node. A loop stands for "its invocations break apart", and its last marker for "they continue apart".
"""

from collections.abc import Iterator
from typing import Final, TypeAlias, final

from nir.analysis.loops import LoopNest, repeats
from nir.analysis.variation import SCOPES, deciding_sources, private_variable
from nir.errors import StaleError
from nir.shader import Shader
from nir.tables.intrinsics import CAN_REORDER
from nir.views.control import Block, Body, Function, If, Instr, Jump, Loop, Node, Phi, Src
from nir.views.nodes import Alu, Const, Deref, Intrinsic, Undef, Variable

Cause: TypeAlias = Instr | If | Loop | Variable

_NOTHING: Final = 0  # No node has this handle.


@final
class _Control:
    """Vertices that stand for "not every invocation gets here"."""

    def __init__(self, in_trip: int, in_function: int) -> None:
        self.in_trip: Final = in_trip  # This is of those that are still in the innermost loop.
        self.in_function: Final = in_function  # This is of those that entered the function and have not left it.


@final
class _Graph:
    def __init__(self, stage: str, scope: str) -> None:
        self.stage: Final = stage
        self.scope: Final = scope
        self.nodes: Final[dict[int, Cause]] = {}
        self.effects: Final[dict[int, list[int]]] = {}
        self.causes: Final[dict[int, int]] = {}  # All that is divergent is here. What is so by nature has _NOTHING.
        self.control: Final[dict[int, int]] = {}  # Each instruction has a vertex for "only some invocations run it".
        self.loops_left: Final[dict[Src, list[int]]] = {}  # A value has left these loops on its way to the source.
        self._last = _NOTHING

    def link(self, effect: int, cause: int) -> None:
        if cause in self.effects:
            self.effects[cause].append(effect)
        elif cause != _NOTHING:
            self.effects[cause] = [effect]

    def either(self, first: int, second: int) -> int:
        """A new vertex."""
        self._last -= 1
        self.link(self._last, first)
        self.link(self._last, second)
        return self._last

    def joined(self, controls: list[_Control]) -> _Control:
        joined = _Control(self.either(_NOTHING, _NOTHING), self.either(_NOTHING, _NOTHING))
        for control in controls:
            self.link(joined.in_trip, control.in_trip)
            self.link(joined.in_function, control.in_function)
        return joined

    def spread(self) -> None:
        reached = list(self.causes)
        for cause in reached:  # doubles as the queue
            if cause in self.effects:
                for effect in self.effects[cause]:
                    if effect not in self.causes:
                        self.causes[effect] = cause
                        reached.append(effect)


@final
class _Flow:
    """Adds what the ifs, loops and jumps of one function do to the code under and after them."""

    def __init__(self, graph: _Graph) -> None:
        self.g: Final = graph
        self.gone = _NOTHING  # Some invocations have left the function.
        self.instrs: Final[list[list[Instr]]] = []  # Each block has its own, in program order.

    def add(self, function: Function) -> None:
        walks = [self._walk(function.body, _Control(_NOTHING, _NOTHING), _NOTHING, [])]
        while walks:  # The shader decides how deep bodies nest, so each open one has a generator.
            if inner := next(walks[-1], None):
                walks.append(self._walk(*inner))
            else:
                walks.pop()

    def _walk(
        self, body: Body, control: _Control, loop: int, skips: list[_Control]
    ) -> Iterator[tuple[Body, _Control, int, list[_Control]]]:
        """Yields each inner body, for the caller to walk first. `skips` gathers what its jumps mean to what follows."""
        g = self.g
        for node in body:
            if isinstance(node, Block):
                self._add_block(node, control, loop, skips)
                continue
            g.nodes[node.handle] = node
            if isinstance(node, If):
                inner = _Control(g.either(control.in_trip, node.handle), g.either(control.in_function, node.handle))
                skipping: list[_Control] = []
                gone = self.gone
                yield node.then_body, inner, loop, skipping
                gone, self.gone = self.gone, gone
                yield node.else_body, inner, loop, skipping
                self.gone = g.either(gone, self.gone)
                if skipping:
                    skips.append(g.joined(skipping))
                    control = g.joined([control, skips[-1]])
            else:
                gone = self.gone = g.either(self.gone, _NOTHING)
                apart = int(node.handle) if repeats(node) else _NOTHING
                yield node.body, _Control(_NOTHING, g.either(control.in_function, apart)), node.handle, []
                if apart != _NOTHING:
                    g.link(gone, self.gone)  # The next trip goes without those that left in this one.

    def _add_block(self, block: Block, control: _Control, loop: int, skips: list[_Control]) -> None:
        g = self.g
        here = g.either(control.in_function, self.gone)
        self.instrs.append(list(block.instrs()))
        for instr in self.instrs[-1]:
            handle, op = int(instr.handle), instr.op
            g.nodes[handle], g.control[handle] = instr, here
            if op in ("return", "halt", "terminate"):
                g.link(handle, here)
                self.gone, here = handle, g.either(control.in_function, handle)
            elif isinstance(instr, Jump):
                g.link(handle, control.in_trip)
                g.link(loop if op == "break" else loop + 1, handle)
                skips.append(_Control(handle if op == "continue" else _NOTHING, handle))


@final
class _Values:
    """Adds what each value of one function depends on."""

    def __init__(self, graph: _Graph, function: Function) -> None:
        self.g: Final = graph
        self.nest: Final = LoopNest(function)
        self.is_entry: Final = "entrypoint" in function.flags
        # Each value has a block of the innermost loop over whose trips it can change.
        self.changes_in: Final[dict[int, int]] = {}
        self.private: Final[dict[int, int]] = {}  # A deref into an invocation's own variable has that variable.

    def add(self, instrs: list[list[Instr]]) -> None:
        for place, own in enumerate(instrs):
            for instr in own:
                self.changes_in[instr.handle] = self._changes_in(instr, place)
                if isinstance(instr, Deref) and (variable := private_variable(instr, self.g.stage)) is not None:
                    self.private[instr.handle], self.g.nodes[variable.handle] = variable.handle, variable
        for place, block in enumerate(self.nest.blocks):
            if isinstance(construct := block.next, If):
                self._note_loops_left(construct.src, place)
                self._depend(construct.src)
        for place, own in enumerate(instrs):
            for instr in own:
                if isinstance(instr, Phi):
                    self._add_phi(instr, place)
                elif not isinstance(instr, Jump):
                    self._add_instr(instr, place)

    def _changes_in(self, instr: Instr, place: int) -> int:
        span = self.nest.around[place]
        is_pure = isinstance(instr, Intrinsic) and (instr.row.flags & CAN_REORDER) != 0
        if span is None or not (is_pure or isinstance(instr, (Alu, Deref, Const, Undef))):
            return place
        return place if any(span.before < self.changes_in[src.handle] for src in instr.srcs) else int(span.before)

    def _note_loops_left(self, src: Src, place: int) -> None:
        if spans := self.nest.left_between(self.changes_in[src.handle], place):
            self.g.loops_left[src] = [span.loop.handle for span in spans if span.repeats]

    def _depend(self, src: Src) -> None:
        g = self.g
        g.link(src.user.handle, src.handle)
        if g.loops_left and src in g.loops_left:
            for loop in g.loops_left[src]:
                g.link(src.user.handle, loop)

    def _add_instr(self, instr: Instr, place: int) -> None:
        srcs = instr.srcs
        for src in srcs:
            self._note_loops_left(src, place)
        deciding = deciding_sources(instr, srcs, self.g.stage, self.g.scope)
        if deciding is None:
            self.g.causes[instr.handle] = _NOTHING
        else:
            for src in deciding:
                self._depend(src)
        for src in srcs if self.private else ():
            if src.handle in self.private:
                self._add_access(instr, src, self.private[src.handle])

    def _add_access(self, instr: Instr, src: Src, variable: int) -> None:
        """What an invocation's own variable holds is uniform for as long as every store to it is."""
        g, op = self.g, instr.op
        if op == "load_deref" or (op == "copy_deref" and src.index == 1):
            g.link(instr.handle, variable)
        elif op in ("store_deref", "copy_deref") and src.index == 0 and self.is_entry:
            g.link(variable, instr.handle)
            g.link(variable, g.control[instr.handle])
        elif not isinstance(instr, Deref) or op == "deref_cast":
            g.causes[variable] = _NOTHING  # We cannot follow the pointer, or do not know who calls the function.

    def _add_phi(self, phi: Phi, place: int) -> None:
        """Where paths meet, even uniform values differ if invocations came by different ones."""
        block = self.nest.blocks[place]
        construct = block.previous
        values: set[int] = set()  # At the start of a loop, only those that come round again count.
        for src, predecessor in zip(phi.srcs, phi.incoming, strict=True):
            self._note_loops_left(src, predecessor.index)
            if predecessor.reachable:
                self._depend(src)
                if src.handle in self.private:
                    self.g.causes[self.private[src.handle]] = _NOTHING
                if construct is not None or predecessor.index >= place:
                    values.add(src.handle)
        if len(values) > 1:
            self.g.link(phi.handle, block.handle + 1 if construct is None else construct.handle)
        elif values and isinstance(construct, Loop):
            left = self.nest.left_between(self.changes_in[values.pop()], place)
            if any(span.repeats and span.loop == construct for span in left):
                self.g.link(phi.handle, construct.handle)


@final
class Divergence:
    """The answers are those of the shader as it was when this was made."""

    def __init__(self, shader: Shader, scope: str) -> None:
        self._shader: Final = shader
        self._g: Final = _Graph(shader.stage, scope)
        for function in shader.functions:
            flow = _Flow(self._g)
            flow.add(function)
            _Values(self._g, function).add(flow.instrs)
        self._g.spread()

    def is_divergent(self, node: Instr | Src | If | Loop) -> bool:
        """Of a value; of a source, which may read one from different trips of a loop; of an if's condition; or of a
        loop, whether invocations can leave it apart."""
        return self._divergent(node) != _NOTHING

    def __getitem__(self, node: Instr | Src | If | Loop) -> bool:
        return self.is_divergent(node)

    def is_under_divergent_control(self, instr: Instr) -> bool:
        """Whether only some of the invocations that entered its function may run it together."""
        return self._g.control.get(self._own(instr), _NOTHING) in self._g.causes

    def causes(self, node: Instr | Src | If | Loop) -> list[Cause]:
        """The chain that makes it divergent, from itself back to a value that differs by nature. Empty if it is not."""
        return self._chain(self._divergent(node))

    def control_causes(self, instr: Instr) -> list[Cause]:
        """The same for `is_under_divergent_control`."""
        return self._chain(self._g.control[instr.handle]) if self.is_under_divergent_control(instr) else []

    def _own(self, node: Node) -> int:
        if node.shader is not self._shader:
            raise StaleError(f"{node!r} belongs to another shader", node.handle)
        return node.handle

    def _divergent(self, node: Instr | Src | If | Loop) -> int:
        left = self._g.loops_left.get(node, []) if isinstance(node, Src) else []
        vertices = [self._own(node.value if isinstance(node, Src) else node), *left]
        return next((vertex for vertex in vertices if vertex in self._g.causes), _NOTHING)

    def _chain(self, vertex: int) -> list[Cause]:
        chain: list[Cause] = []
        while vertex != _NOTHING:
            if vertex in self._g.nodes:
                chain.append(self._g.nodes[vertex])
            vertex = self._g.causes[vertex]
        return chain


def divergence_analysis(shader: Shader, scope: str = "subgroup") -> Divergence:
    """`scope` says among which invocations a uniform value is the same: "quad", "subgroup" or "workgroup"."""
    if scope not in SCOPES:
        raise ValueError(f"the scope is {scope!r}, expected one of {', '.join(SCOPES)}")
    return Divergence(shader, scope)
