"""Which values are live where, and how many registers that takes."""

from collections.abc import Container
from typing import NamedTuple

from nir.shader import Shader
from nir.views.control import Block, If
from nir.views.nodes import Const, Deref, Function, Instr, Phi, Undef


class Liveness:
    """A value is live from its definition to its last use. A phi's source is used at the end of its predecessor.

    The answers are those of the function as it was when this was made.
    """

    def __init__(self, function: Function, left_out: Container[Instr] = ()) -> None:
        self._left_out = left_out
        blocks = function.blocks
        self._values: list[Instr] = []  # those that outlive their block; a set of them is the bits of an integer
        self._numbers: dict[Instr, int] = {}
        homes = {instr: block for block in blocks for instr in block.instrs()}
        self._in, self._out = dict.fromkeys(blocks, 0), dict.fromkeys(blocks, 0)
        for instr, block in homes.items():
            if isinstance(instr, Phi):
                for predecessor, value in instr.incoming.items():
                    self._out[predecessor] |= self._bit(value)
            else:
                self._note_reads(block, instr.operands, homes)
        for block in blocks:
            if isinstance(construct := block.next, If):
                self._note_reads(block, (construct.condition,), homes)
        defined = dict.fromkeys(blocks, 0)
        for value in self._values:
            defined[homes[value]] |= self._bit(value)
        self._solve([(block, block.successors, ~defined[block]) for block in reversed(blocks)])

    def _bit(self, value: Instr) -> int:
        if value in self._left_out:
            return 0
        if value not in self._numbers:
            self._numbers[value] = len(self._values)
            self._values.append(value)
        return 1 << self._numbers[value]

    def _note_reads(self, block: Block, values: tuple[Instr, ...], homes: dict[Instr, Block]) -> None:
        for value in values:
            if homes[value] != block:
                self._in[block] |= self._bit(value)

    def _solve(self, backwards: list[tuple[Block, list[Block], int]]) -> None:
        """Each round takes the values of one more level of loops around their back edges."""
        changed = True
        while changed:
            changed = False
            for block, successors, from_before in backwards:
                for successor in successors:
                    self._out[block] |= self._in[successor]
                live = self._in[block] | (self._out[block] & from_before)
                changed |= live != self._in[block]
                self._in[block] = live

    def _members(self, bits: int) -> set[Instr]:
        found = set()
        while bits:
            number = bits.bit_length() - 1
            found.add(self._values[number])
            bits ^= 1 << number
        return found

    def live_in(self, block: Block) -> set[Instr]:
        """Those that are live before its phis."""
        return self._members(self._in[block])

    def live_out(self, block: Block) -> set[Instr]:
        """The sources that it gives to phis are among them. The condition of an if after it is read inside it."""
        return self._members(self._out[block])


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
        live_sets = Liveness(function, {value for value, size in sizes.items() if not size})
        for block in function.blocks:
            if (found := _peak_in(block, live_sets.live_out(block), sizes)).registers > peak.registers:
                peak = found
    return peak


def _sizes(function: Function) -> dict[Instr, int]:
    sizes: dict[Instr, int] = {}
    for instr in function.instrs():
        is_fixed = isinstance(instr, Deref) and not any(sizes[operand] for operand in instr.operands)
        bits = 32 if instr.bit_size == 1 else instr.bit_size
        sizes[instr] = 0 if is_fixed or isinstance(instr, Const | Undef) else -(-bits * instr.num_components // 32)
    return sizes


def _peak_in(block: Block, live: set[Instr], sizes: dict[Instr, int]) -> Pressure:
    if isinstance(construct := block.next, If):
        live.add(construct.condition)
    total, peak = sum(sizes[value] for value in live), Pressure(0, None)
    for instr in reversed(list(block.instrs())):
        if instr not in live:  # a result that nothing reads is written all the same
            total += sizes[instr]
        if total and total >= peak.registers:
            peak = Pressure(total, instr)
        total -= sizes[instr]
        for operand in () if isinstance(instr, Phi) else instr.operands:
            total += 0 if operand in live else sizes[operand]
            live.add(operand)
    return peak
