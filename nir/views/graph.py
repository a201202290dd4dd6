"""A function's blocks and how they connect. A block goes by the handle of the marker before it.

The reader keeps these answers over the edits that leave them true, so a pass may ask between any two edits.
"""

from typing import Final, final

from mypy_extensions import i64

from nir._core import lib
from nir.enums import Kind, Marker
from nir.views import reader as r
from nir.views.owner import Owner

_NO_DOMINATOR: Final = 0xFFFFFFFF
UNREACHABLE: Final = -1


@final
class Graph:
    """The control-flow graph of one function. The empty block that returns lead to is left out."""

    def __init__(self, shader: Owner, function: int) -> None:
        words = r.fetch_words(shader, lib.nir_read_cfg, function)[:-4]
        starts = words[0::4]
        self.starts = starts  # in program order; emptied when blocks are added
        self.numbers = {start: number for number, start in enumerate(starts)}
        self.successors: dict[int, list[int]] = {}
        self.predecessors: dict[int, list[int]] = {start: [] for start in starts}
        self.idoms: dict[int, int] = {}  # 0 for the first block, and UNREACHABLE for one that no path leads to
        self.dominated: dict[int, list[int]] = {}
        self.parents: dict[int, int] = {}  # the if, loop or function that holds each block
        around = [function]
        for number, start in enumerate(starts):
            self.successors[start] = [
                starts[to] for to in words[4 * number + 1 : 4 * number + 3] if 0 < to < len(starts)
            ]
            for successor in self.successors[start]:
                self.predecessors[successor].append(start)
            idom = words[4 * number + 3]
            self.idoms[start] = UNREACHABLE if idom == _NO_DOMINATOR else starts[idom] if number else 0
            self.dominated.setdefault(self.idoms[start], []).append(start)
            marker = r.field_of(shader, start, r.OP)
            if marker == Marker.if_ or marker == Marker.loop:
                around.append(start)
            elif marker == Marker.end_if or marker == Marker.end_loop:
                around.pop()
            self.parents[start] = around[-1]

    def split(self, block: int, if_: int) -> None:
        """Note that an empty if now stands in a block. The block after the if takes over what led on from it."""
        then, otherwise, after = if_, if_ + 1, if_ + 2
        self.starts = []
        for successor in self.successors[block]:
            sources = self.predecessors[successor]
            sources[sources.index(block)] = after
        self.successors.update(
            {after: self.successors[block], block: [then, otherwise], then: [after], otherwise: [after]}
        )
        self.predecessors.update({then: [block], otherwise: [block], after: [then, otherwise]})
        self.parents.update({then: if_, otherwise: if_, after: self.parents[block]})
        self.dominated[after] = self.dominated.get(block, [])
        self.dominated[block] = [then, otherwise, after]
        for child in self.dominated[after]:
            self.idoms[child] = after
        for child in self.dominated[block]:
            self.idoms[child] = UNREACHABLE if self.idoms[block] == UNREACHABLE else block


def graph_of(shader: Owner, function: int, in_order: bool = False) -> Graph:
    """With `in_order`, its `starts` and `numbers` are good too."""
    graphs = r.reader_of(shader).graphs
    graph: Graph | None = graphs.get(function)
    if graph is None or (in_order and not graph.starts):
        graph = graphs[function] = Graph(shader, function)
    return graph


def _nearest_marker(shader: Owner, handle: i64, direction: i64, known: dict[int, int]) -> int:
    passed: list[int] = []
    while handle not in known and r.field_of(shader, handle, r.KIND) not in (Kind.marker, Kind.removed):
        passed.append(handle)
        handle = r.field_of(shader, handle, direction)
    marker = known.get(handle, handle)
    for instr in passed:
        known[instr] = marker
    return marker


def block_start(shader: Owner, handle: i64) -> int:
    """The block of an instruction, or the one that a marker starts."""
    return _nearest_marker(shader, handle, r.PREV, r.reader_of(shader).block_starts)


def block_end(shader: Owner, block: i64) -> int:
    """The marker after a block."""
    return _nearest_marker(shader, r.field_of(shader, block, r.NEXT), r.NEXT, r.reader_of(shader).block_ends)
