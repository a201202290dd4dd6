"""Which values are live where, and how many registers that takes."""

from typing import Final, NamedTuple, final

from nir.shader import Shader
from nir.views.control import Block, Function, If, Instr, Phi, Src
from nir.views.nodes import Const, Deref, Undef


@final
class Liveness:
    """A value is live from its definition to its last use. A phi's source is used at the end of its predecessor.

    The answers are those of the function as it was when this was made.
    """

    def __init__(self, function: Function, left_out: set[int] | None = None) -> None:
        """`left_out` has the handles of values that are never live."""
        self._left_out: Final = left_out or set()
        self.values: Final[list[Instr]] = []  # These outlive their block. A set of them is the bits of an integer.
        self.numbers: Final[dict[int, int]] = {}  # Each has its bit's number, by its handle.
        blocks = function.blocks
        self._in: Final = dict.fromkeys(blocks, 0)
        self.out: Final = dict.fromkeys(blocks, 0)
        homes: dict[int, Block] = {}
        for block in blocks:
            for instr in block.instrs():
                homes[instr.handle] = block
                if isinstance(instr, Phi):
                    for predecessor, value in instr.incoming.items():
                        self.out[predecessor] |= self._bit(value)
                else:
                    for src in instr.srcs:
                        self._note_read(block, src, homes)
            if isinstance(construct := block.next, If):
                self._note_read(block, construct.src, homes)
        defined = dict.fromkeys(blocks, 0)
        for value in self.values:
            defined[homes[value.handle]] |= self._bit(value)
        self._solve([(block, block.successors, ~defined[block]) for block in reversed(blocks)])

    def _bit(self, value: Instr) -> int:
        if value.handle in self._left_out:
            return 0
        if value.handle not in self.numbers:
            self.numbers[value.handle] = len(self.values)
            self.values.append(value)
        return 1 << self.numbers[value.handle]

    def _note_read(self, block: Block, src: Src, homes: dict[int, Block]) -> None:
        if homes.get(src.handle) is not block and src.handle not in self._left_out:
            self._in[block] |= self._bit(src.value)

    def _solve(self, backwards: list[tuple[Block, list[Block], int]]) -> None:
        """Each round takes the values of one more level of loops around their back edges."""
        changed = True
        while changed:
            changed = False
            for block, successors, from_before in backwards:
                for successor in successors:
                    self.out[block] |= self._in[successor]
                live = self._in[block] | (self.out[block] & from_before)
                changed |= live != self._in[block]
                self._in[block] = live

    def _members(self, bits: int) -> set[Instr]:
        return {self.values[number] for number, digit in enumerate(reversed(bin(bits))) if digit == "1"}

    def live_in(self, block: Block) -> set[Instr]:
        """Those that are live before its phis."""
        return self._members(self._in[block])

    def live_out(self, block: Block) -> set[Instr]:
        """The sources that it gives to phis are among them. The condition of an if after it is read inside it."""
        return self._members(self.out[block])


class Pressure(NamedTuple):
    """The most 32-bit registers that live values take at once, and the first instruction after which they do."""

    registers: int
    instr: Instr | None


def liveness(function: Function | Shader) -> Liveness:
    """Of a function, or of a shader's entry point."""
    return Liveness(function if isinstance(function, Function) else _entry_point(function))


def _entry_point(shader: Shader) -> Function:
    if shader.entrypoint is None:
        raise ValueError("the shader has no entry point")
    return shader.entrypoint


def register_pressure(code: Function | Shader) -> Pressure:
    """Of a function, or the greatest of a shader's. Constants take no registers, and nor do derefs at fixed places."""
    peak = Pressure(0, None)
    for function in [code] if isinstance(code, Function) else code.functions:
        sizes = _sizes(function)
        live = Liveness(function, {handle for handle, size in sizes.items() if not size})
        # Thousands of values may pass through thousands of blocks, so they are counted by size, as bits.
        of_size: dict[int, int] = {}
        for handle, number in live.numbers.items():
            of_size[sizes[handle]] = of_size.get(sizes[handle], 0) | (1 << number)
        for block in function.blocks:
            total = sum(size * (live.out[block] & bits).bit_count() for size, bits in of_size.items())
            if (found := _Walk(live, sizes, block, total).peak(block)).registers > peak.registers:
                peak = found
    return peak


def _sizes(function: Function) -> dict[int, int]:
    """The registers of each instruction's value, by its handle."""
    sizes: dict[int, int] = {}
    for instr in function.instrs():
        is_fixed = isinstance(instr, Deref) and not any(sizes[src.handle] for src in instr.srcs)
        bits = 32 if instr.bit_size == 1 else instr.bit_size
        is_free = is_fixed or isinstance(instr, (Const, Undef))
        sizes[instr.handle] = 0 if is_free else -(-bits * instr.num_components // 32)
    return sizes


@final
class _Walk:
    """Backwards through a block. `total` is the registers of the values that are live at this point."""

    def __init__(self, live: Liveness, sizes: dict[int, int], block: Block, total: int) -> None:
        self.numbers = live.numbers
        self.out = live.out[block]
        self.sizes = sizes
        self.total = total
        self.seen: set[int] = set()

    def keep(self, handle: int) -> None:
        """Count a value, unless it is live already."""
        if handle not in self.seen:
            self.seen.add(handle)
            if handle not in self.numbers or ((self.out >> self.numbers[handle]) & 1) == 0:
                self.total += self.sizes[handle]

    def peak(self, block: Block) -> Pressure:
        if isinstance(construct := block.next, If):
            self.keep(construct.src.handle)
        most = 0
        at: Instr | None = None
        for instr in reversed(list(block.instrs())):
            self.keep(instr.handle)  # A result that nothing reads is written all the same.
            if self.total and self.total >= most:
                most, at = self.total, instr
            self.total -= self.sizes[instr.handle]
            if not isinstance(instr, Phi):
                for src in instr.srcs:
                    self.keep(src.handle)
        return Pressure(most, at)
