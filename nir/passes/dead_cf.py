"""Dead control flow: branches never taken, constructs with no effect, and loops that never repeat."""

from typing import Final, final

from mypy_extensions import i64

from nir.analysis.flow import Flow
from nir.builder import Builder
from nir.enums import Access, DerefField, FunctionFlag, Jump, Kind, Marker, Mode
from nir.generated import intr
from nir.passes.matcher import Rewriter, RuleSet
from nir.passes.ssa import collapse
from nir.shader import Shader
from nir.tables.intrinsics import CAN_ELIMINATE, CAN_REORDER, INTRINSICS
from nir.views import reader as r

_FLAGS: Final = [row.flags for row in INTRINSICS]
_ACCESS: Final = [row.indices.index("access") if "access" in row.indices else -1 for row in INTRINSICS]
_UNSHARED: Final = frozenset(
    [Mode.function_temp, Mode.shader_temp, Mode.shader_in, Mode.uniform, Mode.ubo, Mode.push_const, Mode.constant]
)
_NO_RULES: Final = RuleSet([])


def opt_dead_cf(shader: Shader, rules: RuleSet = _NO_RULES) -> bool:
    """Remove the branches never taken, unreachable code, ifs and loops with no effect, and loops that run once.

    What follows a removed branch is folded, and rewritten by the `rules`, in case that decides another.
    """
    progress = collapse(shader, [])
    branches = _Branches(shader, rules)
    decided = [marker for function in shader.functions for marker in branches.decide(function.handle)]
    if decided:
        branches.rewriter.b.finish()
        progress |= collapse(shader, decided)
    flow = Flow(shader)
    removed = _mark_effects(flow)
    once = [loop + 1 for loop in flow.jumps if loop != 0 and flow.is_marked(loop) and _runs_once(flow, loop)]
    if removed:
        _remove_unmarked(Builder(shader), flow)
    if once:
        collapse(shader, once)
    return progress or removed or len(once) > 0


@final
class _Branches:
    """Finds the ifs that always go one way.

    Deciding one can leave a phi with one value, which may decide the next condition. Following that here takes one
    walk, where taking turns with the other passes would take one for each link of the chain.
    """

    def __init__(self, shader: Shader, rules: RuleSet) -> None:
        self.at = r.Scanner(shader)
        self.rewriter = Rewriter(shader, rules)
        self.dead_edges: set[int] = set()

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
            elif live and kept and kind == Kind.alu and self.rewriter.progress:
                self.rewriter.settle(handle)
            elif live and kept and kind == Kind.phi and not in_header:
                self.resolve(handle)
            handle = following
        if kept:  # a value that took a phi's place dominates its uses only once the other arm is gone
            at.seek(function)
            self.rewriter.b.set_flags(function, at.get(r.FLAGS) | FunctionFlag.repair)
        return kept

    def outcome(self, condition: i64) -> i64:
        """-1 if it is unknown."""
        return self.at.datum(0) if self.at.seek(condition) == Kind.load_const else -1

    def resolve(self, phi: i64) -> None:
        at = self.at
        values = {at.source(i) for i in range(at.get(r.NSRC)) if at.aux(i) not in self.dead_edges}
        if len(values) == 1:
            self.rewriter.replace(phi, values.pop())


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
    return not all(flow.is_marked(handle) for handle in constructs)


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
    dead = [handle for handle in flow.nodes if not flow.is_marked(handle)]
    for handle in dead:
        if flow.at.seek(handle) == Kind.phi:
            for index in range(flow.at.get(r.NSRC)):
                b.set_src(handle, index, handle)  # so that nothing uses what comes after it
    for handle in reversed(dead):
        b.remove(handle)
    b.finish()


def _runs_once(flow: Flow, loop: i64) -> bool:
    at = flow.at
    at.seek(loop + 1)
    last = at.get(r.PREV)
    return flow.jumps[loop] == [last] and at.seek(last) == Kind.jump and at.op == Jump.break_
