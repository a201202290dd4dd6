"""Once most lanes have left a loop that only reads and computes, the others are packed and finish it on their own."""

from typing import NamedTuple

from drivers.sim.alu import Operation
from drivers.sim.batch import NotPlain
from drivers.sim.fusing.meanings import Fork, Lanewise, Meaning, Phis, Transfer
from drivers.sim.lanes import widen
from drivers.sim.machine import Block, Edge, Machine, Program, Step
from drivers.sim.memory.access import PLAIN
from drivers.sim.memory.paths import LOCAL_MODES

_LEAST_LANES = 1 << 12  # With fewer, a step's time hardly depends on their number.
_LEAST_GAIN = 2.5


class _PureLoop(NamedTuple):
    last: int  # the number of its last block
    reads: set[int]
    results: set[int]  # the slots that lanes carry out of it
    way_out: Edge


class Narrower:
    def __init__(self, program: Program, meanings: dict[Step | None, Meaning]) -> None:
        self._program = program
        self._meanings = meanings
        self._loops: dict[Block, _PureLoop | None] = {}  # the innermost around each block
        self._troubled: set[int] = set()  # the last blocks of the loops that have had findings

    def loop_to_pack(self, m: Machine, block: Block) -> _PureLoop | None:
        """The loop around a block, if it pays to pack the active lanes for it."""
        if m.lanes < _LEAST_LANES or m.mask.count * _LEAST_GAIN > m.lanes:
            return None
        if block not in self._loops:
            self._loops[block] = self._loop_around(block)
        loop = self._loops[block]
        if loop is None or m.horizon <= loop.last or loop.last in self._troubled:
            return None
        return loop if m.shadows.keys().isdisjoint(loop.reads | loop.results) else None

    def __call__(self, m: Machine, block: Block) -> bool:
        """Run the active lanes from a block to the end of its loop, if that pays. Tells whether it did."""
        loop, mask, values = self.loop_to_pack(m, block), m.mask, m.values
        if loop is None:
            return False
        packed = values.copy()
        for slot in loop.reads:
            packed[slot] = mask.pick(values[slot])
        try:
            m.run_packed(packed, block, loop.last + 1)
        except NotPlain:
            self._troubled.add(loop.last)
            return False
        for slot in loop.results:
            values[slot] = widen(values[slot], m.lanes).copy()
            for row, new in zip(values[slot], packed[slot], strict=True):
                row[mask.lanes] = new
        m.send(loop.way_out, mask)
        return True

    def _loop_around(self, block: Block) -> _PureLoop | None:
        blocks, meanings = self._program.blocks, self._meanings
        for last in range(block.number, len(blocks)):
            leave = meanings.get(blocks[last].leave)
            if leave is None:
                break
            if isinstance(leave, Edge) and leave.target.number <= block.number:
                return self._if_pure(blocks[leave.target.number : last + 1])
        return None

    def _if_pure(self, blocks: list[Block]) -> _PureLoop | None:
        reads: set[int] = set()
        results: set[int] = set()
        edges: list[Edge] = []
        for step in [step for block in blocks for step in (*[entry[0] for entry in block.steps], block.leave)]:
            match self._meanings.get(step):
                case None:
                    return None
                case Operation(operands=operands):
                    reads.update(slot for slot, _ in operands)
                case Fork(condition, arms):
                    reads.add(condition)
                    edges += arms
                case Edge() as edge:
                    edges.append(edge)
                case Lanewise(slots):
                    reads.update(slots)
                case Transfer(access, stores=stores):
                    if stores or (access.path.mode in LOCAL_MODES and access.monitor is not PLAIN):
                        return None
                    reads.update(access.reads)
                case Phis(copies):
                    reads.update(source for _, source in copies)
        last = blocks[-1].number
        for edge in edges:
            copies, far = [copy for each in edge.copies for copy in each], edge.far_copies or []
            reads.update([source for _, source in copies + far], [to for to, _ in far])
            results.update(to for to, _ in (copies + far if edge.target.number > last else far))
        exits = {edge.target for edge in edges if edge.target.number > last}
        return _PureLoop(last, reads, results, Edge(exits.pop(), [])) if len(exits) == 1 else None
