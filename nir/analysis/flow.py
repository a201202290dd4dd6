"""What a shader's instructions depend on, through values and through control flow."""

from typing import final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from nir._core import lib
from nir.enums import Jump, Kind, Marker
from nir.shader import Shader
from nir.views import reader as r


@final
class Flow:
    """Marks nodes and all that they need. An if or a loop is marked by the handle of its first marker.

    A node needs its sources and the construct that it is in. A phi needs the construct whose paths it merges, and
    a loop needs its breaks and continues.
    """

    def __init__(self, shader: Shader) -> None:
        self.at = r.Scanner(shader)
        self.nodes = vec[i64]()  # instructions, ifs and loops, in program order
        self.loops: dict[int, int] = {}  # the innermost loop around each intrinsic that is in one
        self.jumps: dict[int, list[int]] = {0: []}  # of each loop; under 0, the returns and halts
        # By handle, of the nodes that are not marked: the construct that each needs, or else its function.
        count: i64 = lib.nir_next_handle(shader.core)
        self._needs = vec[i64]([0] * count)
        for function in shader.functions:
            self._add(function.handle)

    def _add(self, function: i64) -> None:
        at = self.at
        constructs: list[int] = [function]
        loops = [0]
        merged = function
        at.seek(function + 1)
        handle = at.get(r.NEXT)
        while handle != function + 2:
            kind, op = at.seek(handle), at.op
            if kind != Kind.marker or op == Marker.if_ or op == Marker.loop:
                self.nodes = append(self.nodes, handle)
                self._needs[handle] = merged if kind == Kind.phi else constructs[-1]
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

    def is_marked(self, node: i64) -> bool:
        return self._needs[node] == 0

    def mark(self, roots: list[int]) -> None:
        at, needs, pending = self.at, self._needs, vec[i64](roots)
        while len(pending) != 0:
            pending, handle = pop(pending)
            if needs[handle] == 0:
                continue
            pending = append(pending, needs[handle])
            needs[handle] = 0
            if at.seek(handle) == Kind.marker and at.op == Marker.loop:
                for jump in self.jumps[handle]:
                    pending = append(pending, jump)
            for index in range(at.get(r.NSRC)):
                pending = append(pending, at.source(index))
