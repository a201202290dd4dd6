"""What a function's instructions depend on, through values and through control flow."""

from typing import final

from mypy_extensions import i64

from nir import reader as r
from nir.enums import Jump, Kind, Marker
from nir.shader import Shader


@final
class Flow:
    """Marks nodes and all that they need. An if or a loop is marked by the handle of its first marker.

    A node needs its sources and the construct that it is in. A phi needs the construct whose paths it merges, and
    a loop needs its breaks and continues.
    """

    def __init__(self, shader: Shader, function: i64) -> None:
        self.at = at = r.Scanner(shader)
        self.nodes: list[int] = []  # instructions, ifs and loops, in program order
        self.needs: dict[int, int] = {}  # the construct that each needs, or 0
        self.loops: dict[int, int] = {}  # the innermost loop around each intrinsic that is in one
        self.jumps: dict[int, list[int]] = {0: []}  # of each loop; under 0, the returns and halts
        self.marked: set[int] = set()
        constructs, loops = [0], [0]
        merged: i64 = 0
        at.seek(function + 1)
        handle = at.get(r.NEXT)
        while handle != function + 2:
            kind, op = at.seek(handle), at.op
            if kind != Kind.marker or op == Marker.if_ or op == Marker.loop:
                self.nodes.append(handle)
                self.needs[handle] = merged if kind == Kind.phi else constructs[-1]
            if kind == Kind.intrinsic and len(loops) > 1:
                self.loops[handle] = loops[-1]
            elif kind == Kind.jump:
                self.jumps[loops[-1] if op == Jump.break_ or op == Jump.continue_ else 0].append(handle)
            elif kind == Kind.marker:
                if op == Marker.if_ or op == Marker.loop:
                    constructs.append(handle)
                merged = constructs.pop() if op == Marker.end_if or op == Marker.end_loop else constructs[-1]
                if op == Marker.loop:
                    loops.append(handle)
                    self.jumps[handle] = []
                elif op == Marker.end_loop:
                    loops.pop()
            handle = at.get(r.NEXT)

    def mark(self, roots: list[int]) -> list[int]:
        """Gives the nodes that were not marked before."""
        at, pending, found = self.at, list(roots), []
        while pending:
            handle = pending.pop()
            if handle in self.marked or handle not in self.needs:
                continue
            self.marked.add(handle)
            found.append(handle)
            pending.append(self.needs[handle])
            if at.seek(handle) == Kind.marker and at.op == Marker.loop:
                pending += self.jumps[handle]
            for index in range(at.get(r.NSRC)):
                pending.append(at.source(index))
        return found
