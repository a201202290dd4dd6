"""Which values can differ between invocations that run together, and why.

The analysis builds a graph of causes and their effects, and spreads out from the values that differ by nature. The path
by which it first reaches something is the shortest explanation of it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from nir.analysis.loops import LoopNest, defined_in, reads_of, repeats
from nir.analysis.variation import SCOPES, deciding_sources, private_variable
from nir.shader import Shader
from nir.tables.intrinsics import CAN_REORDER
from nir.views.control import Block, Body, Function, If, Loop
from nir.views.nodes import Alu, Const, Deref, Instr, Intrinsic, Jump, Phi, Src, Undef, Variable

Cause = Instr | If | Loop | Variable


class _Control(NamedTuple):
    """Nodes of the graph that stand for "not every invocation gets here"."""

    in_trip: Hashable  # of those that are still in the innermost loop
    in_function: Hashable  # of those that entered the function, leaving aside those that have left it


class Divergence:
    """The answers are those of the shader as it was when this was made."""

    def __init__(self, shader: Shader, scope: str) -> None:
        self._effects: dict[Hashable, list[Hashable]] = defaultdict(list)
        self._causes: dict[Hashable, Hashable] = {}  # of all that is divergent; None for what is so by nature
        self._reads: dict[Src, list[Loop]] = {}  # the loops that a value has left on its way to a source
        self._gone: Hashable = None  # some invocations have left the function
        self._stage, self._scope = shader.stage, scope
        for function in shader.functions:
            self._add_control(function)
            self._add_values(function)
        reached = list(self._causes)
        for cause in reached:  # doubles as the queue
            for effect in self._effects.get(cause, ()):
                if effect not in self._causes:
                    self._causes[effect] = cause
                    reached.append(effect)

    def is_divergent(self, node: Instr | Src | If | Loop) -> bool:
        """Of a value; of a source, which may read one from different trips of a loop; of an if's condition; or of a
        loop, whether invocations can leave it apart."""
        return self._divergent(node) is not None

    __getitem__ = is_divergent

    def is_under_divergent_control(self, instr: Instr) -> bool:
        """Whether only some of the invocations that entered its function may run it together."""
        return ("control", instr) in self._causes

    def causes(self, node: Instr | Src | If | Loop) -> list[Cause]:
        """The chain that makes it divergent, from itself back to a value that differs by nature. Empty if it is not."""
        return self._chain(self._divergent(node))

    def control_causes(self, instr: Instr) -> list[Cause]:
        """The same for `is_under_divergent_control`."""
        return self._chain(self._causes.get(("control", instr)))

    def _divergent(self, node: Instr | Src | If | Loop) -> Hashable:
        candidates = [node.value, *self._reads.get(node, ())] if isinstance(node, Src) else [node]
        return next((candidate for candidate in candidates if candidate in self._causes), None)

    def _chain(self, node: Hashable) -> list[Cause]:
        chain = []
        while node is not None:
            if isinstance(node, Cause):
                chain.append(node)
            node = self._causes[node]
        return chain

    def _link(self, effect: Hashable, *causes: Hashable) -> Hashable:
        for cause in causes:
            if cause is not None:
                self._effects[cause].append(effect)
        return effect

    def _either(self, *causes: Hashable) -> Hashable:
        return self._link(object(), *causes)

    def _joined(self, *controls: _Control) -> _Control:
        return _Control(*(self._either(*parts) for parts in zip(*controls, strict=True)))

    # Control flow. A loop itself stands for "its invocations break apart", and ("continue", loop) for the like.

    def _add_control(self, function: Function) -> None:
        self._gone = None
        walks = [self._walk(function.body, _Control(None, None), None, [])]
        while walks:  # a generator for each open body, since the shader decides how deep they nest
            if inner := next(walks[-1], None):
                walks.append(self._walk(*inner))
            else:
                walks.pop()

    def _walk(
        self, body: Body, control: _Control, loop: Loop | None, skips: list[_Control]
    ) -> Iterator[tuple[Body, _Control, Loop | None, list[_Control]]]:
        """Yields each inner body, for the caller to walk first. `skips` gathers what its jumps mean to what follows."""
        for node in body:
            if isinstance(node, Block):
                self._add_block(node, control, loop, skips)
            elif isinstance(node, If):
                inner = _Control(self._either(control.in_trip, node), self._either(control.in_function, node))
                skipping: list[_Control] = []
                gone = self._gone
                yield node.then_body, inner, loop, skipping
                gone, self._gone = self._gone, gone
                yield node.else_body, inner, loop, skipping
                self._gone = self._either(gone, self._gone)
                if skipping:
                    skips.append(self._joined(*skipping))
                    control = self._joined(control, skips[-1])
            else:
                gone = self._gone = self._either(self._gone)
                yield (
                    node.body,
                    _Control(None, self._either(control.in_function, node if repeats(node) else None)),
                    node,
                    [],
                )
                if repeats(node):
                    self._link(gone, self._gone)  # the next trip goes without those that left in this one

    def _add_block(self, block: Block, control: _Control, loop: Loop | None, skips: list[_Control]) -> None:
        for instr in block.instrs():
            here = self._link(("control", instr), control.in_function, self._gone)
            if instr.op in ("return", "halt", "terminate"):
                self._gone = self._link(instr, here)
            elif isinstance(instr, Jump):
                taken = self._link(instr, control.in_trip)
                self._link(loop if instr.op == "break" else ("continue", loop), taken)
                skips.append(_Control(taken if instr.op == "continue" else None, taken))

    # Values

    def _add_values(self, function: Function) -> None:
        nest, homes = LoopNest(function), defined_in(function)
        changes_in: dict[Instr, Block] = {}  # a block of the innermost loop over whose trips a value can change
        for instr, block in homes.items():
            changes_in[instr] = _changes_in(instr, block, changes_in, nest)
        for block in function.blocks:
            for src, place in reads_of(block):
                if left := list(filter(repeats, nest.left_between(changes_in[src.value], place))):
                    self._reads[src] = left
            if isinstance(construct := block.next, If):
                self._depend(construct, [construct.src])
        for instr, block in homes.items():
            if isinstance(instr, Phi):
                self._add_phi(instr, block, changes_in, nest)
            elif not isinstance(instr, Jump) and instr.op != "terminate":
                self._add_instr(instr)

    def _depend(self, effect: Hashable, srcs: list[Src] | tuple[Src, ...]) -> None:
        for src in srcs:
            self._link(effect, src.value, *self._reads.get(src, ()))

    def _add_instr(self, instr: Instr) -> None:
        srcs = deciding_sources(instr, self._stage, self._scope)
        if srcs is None:
            self._causes[instr] = None
        self._depend(instr, srcs or ())
        for src in instr.srcs:
            if variable := private_variable(src.value, self._stage):
                self._add_access(instr, src, variable)

    def _add_access(self, instr: Instr, src: Src, variable: Variable) -> None:
        """What an invocation's own variable holds is uniform for as long as every store to it is."""
        op = instr.op
        if op == "load_deref" or (op == "copy_deref" and src.index == 1):
            self._link(instr, variable)
        elif op in ("store_deref", "copy_deref") and src.index == 0 and "entrypoint" in instr.function.flags:
            self._link(variable, instr, ("control", instr))
        elif not isinstance(instr, Deref) or op == "deref_cast":
            self._causes[variable] = None  # we cannot follow the pointer, or do not know who calls the function

    def _add_phi(self, phi: Phi, block: Block, changes_in: dict[Instr, Block], nest: LoopNest) -> None:
        """Where paths meet, even uniform values differ if invocations came by different ones."""
        arrivals = [(src, place) for src, place in zip(phi.srcs, phi.incoming, strict=True) if place.reachable]
        self._depend(phi, [src for src, _ in arrivals])
        for src, _ in arrivals:
            if variable := private_variable(src.value, self._stage):
                self._causes[variable] = None
        construct = block.previous or block.parent
        if block.previous is None:
            arrivals = [(src, place) for src, place in arrivals if place.index >= block.index]
        values = {src.value for src, _ in arrivals}
        if isinstance(construct, Loop) and block.previous is not None:
            changing = any(construct in nest.left_between(changes_in[value], block) for value in values)
            self._link(phi, construct if (changing and repeats(construct)) or len(values) > 1 else None)
        elif len(values) > 1:
            self._link(phi, construct if isinstance(construct, If) else ("continue", construct))


def _changes_in(instr: Instr, block: Block, known: dict[Instr, Block], nest: LoopNest) -> Block:
    is_pure = isinstance(instr, Intrinsic) and instr.row.flags & CAN_REORDER
    if not is_pure and not isinstance(instr, Alu | Deref | Const | Undef):
        return block
    loop = nest.around[block]
    if loop is None or any(loop.previous.index < known[operand].index for operand in instr.operands):
        return block
    return loop.previous


def divergence_analysis(shader: Shader, scope: str = "subgroup") -> Divergence:
    """`scope` says among which invocations a uniform value is the same: "quad", "subgroup" or "workgroup"."""
    if scope not in SCOPES:
        raise ValueError(f"the scope is {scope!r}, expected one of {', '.join(SCOPES)}")
    return Divergence(shader, scope)
