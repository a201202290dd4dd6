"""Finds the values that die in the block that makes them, so that their memory is used again while it is in cache."""

from drivers.sim.machine import Block


class Lifetimes:
    """`dying` belongs to the instruction being compiled. It is filled with slots only when the program is complete."""

    def __init__(self) -> None:
        self.dying: list[int] = []
        self._sizes: dict[int, int] = {}
        self._homes: dict[int, Block] = {}
        self._last_readers: dict[int, list[int]] = {}
        self._instrs: list[tuple[int, list[int]]] = []  # the bytes allocated so far, and what then dies
        self._bytes = 0

    def allocate(self, slot: int, size: int) -> None:
        self._sizes[slot] = size
        self._bytes += size

    def define(self, slot: int, block: Block) -> None:
        self._homes[slot] = block
        self._last_readers[slot] = self.dying

    def read(self, slot: int, block: Block) -> None:
        if slot in self._last_readers:
            if self._homes[slot] is block:
                self._last_readers[slot] = self.dying
            else:
                del self._last_readers[slot]

    def end_instr(self, block: Block, instr: object) -> None:
        """What is last read by anything but the block's last step, such as an edge or a call, lives on."""
        if block.steps and block.steps[-1][1] is instr:
            block.steps[-1] = (*block.steps[-1][:2], self.dying)
            self._instrs.append((self._bytes, self.dying))
        self.dying = []

    def finish(self) -> int:
        """Returns the most bytes that one invocation's values take at once."""
        for slot, dying in self._last_readers.items():
            dying.append(slot)
        most = freed = 0
        for allocated, dying in self._instrs:
            most = max(most, allocated - freed)
            freed += sum([self._sizes[slot] for slot in dying])
        return max(most, self._bytes - freed)
