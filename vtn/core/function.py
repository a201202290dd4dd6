"""A function and its blocks."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from nir.builder import Def
from vtn.core.types import Type

NO_BLOCK: Final = 0
UNPLACED: Final = 1 << 40
DEMOTED: Final = 4  # `Translator.leaves_by` has this, which is no `Jump`, if the invocation goes on as a helper.


@final
@mypyc_attr(free_list_len=1)
class Block:
    """Blocks refer to each other by their numbers in `Function.blocks`."""

    def __init__(self, number: i64, label: i64, start: i64) -> None:
        self.number = number
        self.label = label
        # These are the offsets of its first instruction, of its merge instruction or 0, and of its last instruction.
        self.start = start
        self.merge_at: i64 = 0
        self.terminator_at: i64 = 0

        # vtn.flow.graph finds the edges and their order.
        self.opcode: i64 = 0  # This is its terminator's.
        self.first_target: i64 = 0  # Its targets are a run of `Function.targets`.
        self.end_target: i64 = 0
        self.merge: i64 = NO_BLOCK
        self.continue_target: i64 = NO_BLOCK
        self.exits = vec[i64]()  # A kernel's loop has these in place of a merge block.
        self.selects: i64 = NO_BLOCK  # A block that vtn.flow.unstructured adds stores or tests this entry of a loop.
        self.control: i64 = 0  # These are NIR's hints for its if or loop.
        self.order: i64 = 0  # This is its place in a reverse post-order, from 1.
        self.is_live = False
        self.is_loop = False
        self.idom: i64 = NO_BLOCK
        self.last_pred: i64 = NO_BLOCK
        self.switch: i64 = NO_BLOCK  # This is the first switch that has it as a target.
        self.predecessors: i64 = 0  # It counts the blocks that branch here, dead ones too.
        self.visitor: i64 = 0  # This is the last block or phi that has counted it.

        # vtn.flow.structure_rules keeps these.
        self.construct: i64 = UNPLACED
        self.closes: i64 = NO_BLOCK  # It is the merge block or the continue target of this header.
        self.loop: i64 = NO_BLOCK  # In a header's construct, this is the innermost loop.
        self.breakable: i64 = NO_BLOCK  # In a header's construct, this is the innermost loop or switch.
        self.back_edge: i64 = NO_BLOCK

        # vtn.flow.graph explains these, which place it among NIR's ifs and loops.
        self.is_join = False
        self.is_case = False
        self.is_fallen_into = False
        self.is_wrapped = False
        self.last_join: i64 = NO_BLOCK
        self.previous_join: i64 = NO_BLOCK
        self.follow: i64 = NO_BLOCK
        self.follow_switch: i64 = NO_BLOCK

        # vtn.flow.structure keeps these while it emits.
        self.phi_stores: i64 = 0
        self.break_depth: i64 = 0  # This is the depth of the open loop that ends where this block starts, or 0.
        self.loop_depth: i64 = 0  # This is the depth of its own loop while that is open, or 0.
        self.condition: Def = 0  # The current switch goes here under this condition.
        self.guard: Def = 0  # A case runs under this condition, or always if it is 0.
        self.fallen: Def = 0  # This is a deref of the flag that a fall through sets.


@final
@mypyc_attr(free_list_len=1)
class Function:
    def __init__(self, id_: i64, start: i64, type_: Type, control: i64) -> None:
        self.id = id_
        self.start = start
        self.type: Final = type_
        self.control = control
        self.handle: i64 = 0  # It gets its NIR handle when it is first called.
        self.parameters = vec[i64](capacity=len(type_.members))
        self.blocks = vec[Block]([NONE], capacity=8)
        self.phis = vec[i64]()  # These are pairs of a block and an offset.
        self.targets = vec[i64]()
        self.end: i64 = 0


NONE: Final = Block(0, 0, 0)  # This is block 0 of every function, and is never written to.
