"""Dead control flow: branches never taken, constructs with no effect, and loops that never repeat."""

from typing import Final, final

from mypy_extensions import i64

from nir import intr
from nir import reader as r
from nir.builder import Builder
from nir.enums import Access, DerefField, Jump, Kind, Marker, Mode
from nir.intrinsics import CAN_ELIMINATE, CAN_REORDER, INTRINSICS
from nir.passes.flow import Flow
from nir.passes.matcher import fold
from nir.passes.ssa import collapse
from nir.shader import Shader

_FLAGS: Final = [row.flags for row in INTRINSICS]
_ACCESS: Final = [row.indices.index("access") if "access" in row.indices else -1 for row in INTRINSICS]
_UNSHARED: Final = frozenset(
    [Mode.function_temp, Mode.shader_temp, Mode.shader_in, Mode.uniform, Mode.ubo, Mode.push_const, Mode.constant]
)


def opt_dead_cf(shader: Shader) -> bool:
    """Remove the branches never taken, unreachable code, ifs and loops with no effect, and loops that run once."""
    progress = collapse(shader, [])
    functions = [function.handle for function in shader.functions]
    decided = [marker for function in functions for marker in _Branches(shader).decide(function)]
    if decided:
        progress |= collapse(shader, decided)
    b, once = Builder(shader), []
    removed = False
    for function in functions:
        flow = Flow(shader, function)
        if _mark_effects(flow):
            _remove_unmarked(b, flow)
            removed = True
        once += [loop + 1 for loop in flow.jumps if loop in flow.marked and _runs_once(flow, loop)]
    if removed:
        b.finish()
    if once:
        collapse(shader, once)
    return progress or removed or len(once) > 0


@final
class _Branches:
    """Finds the ifs that always go one way.

    Deciding one can make a phi constant, and so the next condition. Following that here takes one walk, where
    taking turns with constant folding would take one for each link of the chain.
    """

    def __init__(self, shader: Shader) -> None:
        self.at = r.Scanner(shader)
        self.b = Builder(shader)
        self.b.set_cursor(0)
        self.known: dict[int, int] = {}  # the constant that a value turns out to be
        self.dead_edges: set[int] = set()

    def constant(self, value: i64) -> i64:
        if value in self.known:
            return self.known[value]
        return value if self.at.seek(value) == Kind.load_const else 0

    def decide(self, function: i64) -> list[int]:
        """The marker that starts each branch to keep."""
        at, kept = self.at, []
        live, in_header = True, False
        other: list[bool] = []  # for each open if: whether its else starts live, and then whether its then ends so
        has_exit: list[bool] = []  # for each open loop
        at.seek(function + 1)
        handle = at.get(r.NEXT)
        while handle != function + 2:
            kind, op, following = at.seek(handle), at.op, at.get(r.NEXT)
            if not live and kind >= Kind.jump:
                self.dead_edges.add(handle)
            if kind == Kind.marker:
                in_header = op == Marker.loop
                if op == Marker.if_:
                    taken = self.outcome(at.source(0)) if live else -1
                    if taken >= 0:
                        kept.append(handle + 1 - taken)
                    other.append(live and taken != 1)
                    live = live and taken != 0
                elif op == Marker.else_:
                    live, other[-1] = other[-1], live
                elif op == Marker.end_if:
                    live = other.pop() or live
                elif op == Marker.loop:
                    has_exit.append(False)
                else:
                    live = has_exit.pop()
            elif kind == Kind.jump:
                if live and op == Jump.break_:
                    has_exit[-1] = True
                live = False
            elif live and kept and (kind == Kind.alu or (kind == Kind.phi and not in_header)):
                self.evaluate(handle)
            handle = following
        return kept

    def outcome(self, condition: i64) -> i64:
        """-1 if it is unknown."""
        constant = self.constant(condition)
        if constant == 0:
            return -1
        if constant != condition:
            self.b.flush()
        self.at.seek(constant)
        return self.at.datum(0)

    def evaluate(self, handle: i64) -> None:
        at = self.at
        is_phi = at.kind == Kind.phi
        sources = [at.source(i) for i in range(at.get(r.NSRC)) if not is_phi or at.aux(i) not in self.dead_edges]
        constants: list[int] = [self.constant(source) for source in sources]
        if 0 in constants:
            return
        if not is_phi:
            self.known[handle] = fold(self.b, at, handle, constants)
        elif len(set(constants)) == 1:
            self.known[handle] = constants[0]


def _mark_effects(flow: Flow) -> bool:
    """Mark what must stay, and tell whether some construct need not."""
    at, roots, constructs = flow.at, list(flow.jumps[0]), []
    for handle in flow.nodes:
        kind = at.seek(handle)
        if kind == Kind.marker:
            constructs.append(handle)
            if at.op == Marker.loop and not any(at.seek(jump) and at.op == Jump.break_ for jump in flow.jumps[handle]):
                roots.append(handle)  # it never ends
        elif kind == Kind.call or (kind == Kind.intrinsic and _has_effect(at)):
            roots.append(handle)
        elif kind == Kind.intrinsic and handle in flow.loops and _sees_others(at):
            roots.append(flow.loops[handle])  # it may be waiting for another invocation
    if not constructs:
        return False
    flow.mark(roots)
    return not flow.marked.issuperset(constructs)


def _has_effect(at: r.Scanner) -> bool:
    access = _ACCESS[at.op]
    return not _FLAGS[at.op] & CAN_ELIMINATE or (
        access >= 0 and at.datum(access) & (Access.volatile | Access.atomic) != 0
    )


def _sees_others(at: r.Scanner) -> bool:
    if at.op != intr.load_deref:
        return not _FLAGS[at.op] & CAN_REORDER
    at.seek(at.source(0))
    return at.datum(DerefField.mode) not in _UNSHARED


def _remove_unmarked(b: Builder, flow: Flow) -> None:
    dead = [handle for handle in flow.nodes if handle not in flow.marked]
    for handle in dead:
        if flow.at.seek(handle) == Kind.phi:
            for index in range(flow.at.get(r.NSRC)):
                b.set_src(handle, index, handle)  # so that nothing uses what comes after it
    for handle in reversed(dead):
        b.remove(handle)


def _runs_once(flow: Flow, loop: i64) -> bool:
    at = flow.at
    at.seek(loop + 1)
    last = at.get(r.PREV)
    return flow.jumps[loop] == [last] and at.seek(last) == Kind.jump and at.op == Jump.break_
