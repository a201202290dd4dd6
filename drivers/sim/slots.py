"""Gives each of a shader's values a numbered slot, and collects the steps that read and write the slots.

A step computes in every lane, idle ones too, and overwrites its slot. That is safe because an idle lane can only hold
on to a value while others compute it again if it has left a loop. So each value that is used after its loop is copied
aside at the loop's breaks, as are the sources of phis at their edges, and only those copies heed the mask.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.batch import Copies
from drivers.sim.lanes import zeros
from drivers.sim.machine import Block, Program, Settings, Step
from drivers.sim.resources import ELEMENT_BITS


@dataclass(eq=False)
class Loop:
    parent: "Loop | None"
    header: nir.Block
    after: nir.Block
    latch: Block = field(default_factory=Block)
    is_open: bool = True
    exits: Copies = field(default_factory=list)  # for uses in the parent
    far_exits: Copies = field(default_factory=list)  # for uses outside the parent too


class Slots(ABC):
    """The half of the compiler that knows values. `instr` is the instruction being compiled."""

    instr: nir.Instr
    _block: Block

    def __init__(self, shader: nir.Shader, settings: Settings) -> None:
        self.shader = shader
        self.settings = settings
        self.stage = shader.stage
        self.info = shader.info
        self.float_controls: int = self.info["float_controls_execution_mode"]
        self.program = Program(settings)
        self.loop: Loop | None = None
        self.reads: dict[int, int] = {}  # the slots that the instruction being compiled has asked for, by handle
        self.constants: set[int] = set()  # the slots that never change
        self.last_reads: dict[int, tuple[Block, int]] = {}  # the last step at which each result may still be needed
        self._lifetimes = _Lifetimes()
        self._slots: dict[int, int] = {}
        self._loops: dict[int, Loop] = {}  # the innermost around each value that has one
        self._after_loop: dict[tuple[int, bool], int] = {}

    def slot(self, value: nir.Instr) -> int:
        """Where the instruction being compiled finds a value, in `Machine.values`."""
        slot = self.reads[value.handle] = self.carried(value)
        return slot

    def carried(self, value: nir.Instr) -> int:
        """`slot`, for a step that itself sees to what is undefined in the value."""
        handle = value.handle
        slot = self._slots.get(handle)
        if slot is None:  # a deref that is used as a number
            slot = self.new_slot(value.bit_size, value.num_components)
            self.emit(self._address_step(value, slot))
            return slot
        self._lifetimes.read(slot, self._block)
        loop = self._loops.get(handle)
        if slot in self.last_reads:
            self.last_reads[slot] = self._last_step_within(loop)
        if loop is None or loop.is_open:
            return slot
        far = loop.parent is not None and not loop.parent.is_open
        if (handle, far) not in self._after_loop:
            kept = self._after_loop[handle, far] = self.new_slot(value.bit_size, value.num_components)
            (loop.far_exits if far else loop.exits).append((kept, slot))
        return self._after_loop[handle, far]

    def _last_step_within(self, home: Loop | None) -> tuple[Block, int]:
        """The present step, or the end of the outermost loop around it that would read again what `home` has made."""
        while home and not home.is_open:
            home = home.parent
        loop, last = self.loop, (self._block, len(self._block.steps))
        while loop and loop is not home:
            last = loop.latch, 0
            loop = loop.parent
        return last

    def slots(self, instr: nir.Instr) -> list[int]:
        return [self.slot(value) for value in instr.operands]

    def define(self, instr: nir.Instr) -> int:
        """The slot for an instruction's result."""
        slot = self._slots[instr.handle] = self.new_slot(instr.bit_size, instr.num_components)
        self._lifetimes.define(slot, self._block)
        self.last_reads[slot] = self._block, len(self._block.steps)
        if self.loop is not None:
            self._loops[instr.handle] = self.loop
        return slot

    def result_slot(self, instr: nir.Instr) -> int | None:
        return self._slots.get(instr.handle)

    def define_constant(self, instr: nir.Instr, value: Array) -> None:
        slot = self._slots[instr.handle] = self.constant(value)
        self.constants.add(slot)

    def new_slot(self, bits: int, components: int) -> int:
        slot = self.constant(zeros(bits, components))
        self._lifetimes.allocate(slot, (bits // 8 or 1) * components)
        return slot

    def constant(self, value: Array) -> int:
        self.program.values.append(value)
        return len(self.program.values) - 1

    def emit(self, step: Step) -> None:
        self._block.steps.append((step, self.instr, ()))

    def look_across(self, lanes: int) -> None:
        """The instruction works on aligned runs of that many lanes, so batches must be padded to whole ones."""
        self.program.lane_multiple = max(self.program.lane_multiple, lanes)

    def buffer_index(self, descriptor_set: int, binding: int) -> int:
        """The index of a binding's first buffer, as `Resources.buffer` takes it."""
        bindings = self.program.buffer_bindings
        if (descriptor_set, binding) not in bindings:
            if len(bindings) + 2 >= (1 << (32 - ELEMENT_BITS)):
                raise Unsupported(f"a shader with more than {len(bindings)} buffer bindings is not simulated")
            bindings.append((descriptor_set, binding))
        return (bindings.index((descriptor_set, binding)) + 1) << ELEMENT_BITS

    def define_as(self, instr: nir.Instr, slot: int) -> None:
        """The instruction's result is what a slot holds throughout the function."""
        self._slots[instr.handle] = slot

    @abstractmethod
    def _address_step(self, deref: nir.Instr, slot: int) -> Step:
        """A step that puts a deref's address in a slot."""


class _Lifetimes:
    """Finds the values that die in the block that makes them, so that their memory is reused while it is in cache.

    `dying` is the list of the instruction being compiled. `finish` fills each list with the slots that die there.
    """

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
        """Slots die only at a step. One that an edge or a call reads last is kept."""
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
