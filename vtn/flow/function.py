"""A function and its blocks."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from nir.builder import Def
from vtn.core.types import Type

NO_BLOCK: Final = 0
DEMOTED: Final = 4  # beside NIR's jumps, for Translator.leaves_by: the invocation goes on, as a helper


@final
@mypyc_attr(free_list_len=1)
class Block:
    """Blocks refer to each other by their numbers in `Function.blocks`."""

    def __init__(self, number: i64, label: i64, start: i64) -> None:
        self.number = number
        self.label = label
        self.start = (
            start  # these three are offsets: of its first instruction, its merge instruction or 0, and its last
        )
        self.merge_at: i64 = 0
        self.terminator_at: i64 = 0

        # The graph, from vtn.flow.graph
        self.opcode: i64 = 0  # of the terminator
        self.first_target: i64 = 0  # a run of Function.targets
        self.end_target: i64 = 0
        self.merge: i64 = NO_BLOCK
        self.continue_target: i64 = NO_BLOCK
        self.exits = vec[i64]()  # of a kernel's loop: they stand for its merge block
        self.selects: i64 = NO_BLOCK  # of a block that vtn.flow.unstructured adds: the entry that it stores or tests
        self.control: i64 = 0  # NIR's hints for its if or loop
        self.order: i64 = 0  # in a reverse post-order, from 1
        self.is_live = False
        self.is_loop = False
        self.idom: i64 = NO_BLOCK
        self.last_pred: i64 = NO_BLOCK
        self.switch: i64 = NO_BLOCK  # the first switch that has it as a target

        # Its place in the structure; see vtn.flow.graph
        self.is_join = False
        self.is_case = False
        self.is_fallen_into = False
        self.is_wrapped = False
        self.last_join: i64 = NO_BLOCK
        self.previous_join: i64 = NO_BLOCK
        self.follow: i64 = NO_BLOCK
        self.follow_switch: i64 = NO_BLOCK

        # For vtn.flow.structure
        self.phi_stores: i64 = 0
        self.break_depth: i64 = 0  # of the open loop that ends where this block starts, or 0
        self.loop_depth: i64 = 0  # of its own loop while that is open, or 0
        self.condition: Def = 0  # under which the current switch goes here
        self.guard: Def = 0  # of a case: the same for its own switch, or 0 for always
        self.fallen: Def = 0  # a deref of the flag that a fall through sets


@final
@mypyc_attr(free_list_len=1)
class Function:
    def __init__(self, id_: i64, start: i64, type_: Type, control: i64) -> None:
        self.id = id_
        self.start = start
        self.type: Final = type_
        self.control = control
        self.handle: i64 = 0  # in NIR, once it is called
        self.parameters = vec[i64](capacity=len(type_.members))
        self.blocks = vec[Block]([NONE], capacity=8)
        self.phis = vec[i64]()  # their blocks and offsets, in pairs
        self.targets = vec[i64]()
        self.end: i64 = 0


NONE: Final = Block(0, 0, 0)  # block 0 of every function, never written to
