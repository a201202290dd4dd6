"""Works out where each block goes among NIR's ifs and loops.

This follows Ramsey, "Beyond Relooper" (ICFP 2022). A block with one forward predecessor is emitted in the arm that
branches to it. Any other, and any declared merge block, is a *join*, and is emitted after the code of its immediate
dominator. A header counts as a predecessor of its merge block, so invocations reconverge where the module says.

A block's `follow` is where control gets by falling off the end of its code. A branch there needs no jump. A join that
is reached in any other way is *wrapped*: a loop that runs once ends just before it, so that `break` gets there.

A switch's cases are joins too, each under a guard. Falling off one skips the later ones, unless their flag is set.
"""

from __future__ import annotations

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from nir.enums import Control
from vtn.core.dispatch import CORE
from vtn.core.function import NO_BLOCK, Block, Function
from vtn.core.ids import Is, Mark
from vtn.core.translator import Translator, bytes_in, opcode_in
from vtn.core.vectors import zeros
from vtn.flow.structure_rules import check_structure
from vtn.flow.unstructured import find_loops
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import LoopControl, SelectionControl


def analyse(t: Translator, function: Function) -> None:
    if t.has_int64 and any(_has_cases(t, block) for block in function.blocks):
        _mark_wide_values(t, function)
    for index in range(1, len(function.blocks)):
        _read_edges(t, function, function.blocks[index])
    if len(function.targets) == 0:
        function.blocks[1].is_live = True
        return
    if t.kernel:
        find_loops(t, function)
    order = _reverse_post_order(function)
    _find_joins(function, order)
    if not t.kernel:
        check_structure(t, function, order)
    for index in order:
        if function.blocks[index].is_live:
            _find_follows(function, index)


# Edges


def next_block(t: Translator, function: Function) -> i64:
    index = t.next_of(Is.label)
    if index >= len(function.blocks) or function.blocks[index].label != t.operand:
        raise t.invalid(f"the block {t.describe(t.operand)} belongs to another function")
    return index


def _add_target(t: Translator, function: Function, block: Block) -> None:
    target = next_block(t, function)
    if target == 1:
        raise t.invalid("the first block of a function cannot be branched to")
    function.targets = append(function.targets, target)
    successor = function.blocks[target]
    if successor.visitor != block.number:
        successor.visitor = block.number
        successor.predecessors += 1


def _has_cases(t: Translator, block: Block) -> bool:
    return opcode_in(t.word_at(block.terminator_at)) == op.Switch and bytes_in(t.word_at(block.terminator_at)) > 12


def _mark_wide_values(t: Translator, function: Function) -> None:
    """The width of a switch's selector decides how long its literals are."""
    start = function.start
    while start < function.end:
        t.seek(start)
        if CORE.row(t.opcode()).has_type and t.ids.type_of(t.next_id()).size == 8:
            t.ids.mark(t.next_id(), Mark.wide)
        start = t.end


def _read_edges(t: Translator, function: Function, block: Block) -> None:
    if block.merge_at != 0:
        _read_merge(t, function, block)
    t.seek(block.terminator_at)
    block.opcode = t.opcode()
    block.first_target = len(function.targets)
    if block.opcode == op.Branch:
        _add_target(t, function, block)
    elif block.opcode == op.BranchConditional:
        t.word()
        _add_target(t, function, block)
        _add_target(t, function, block)
    elif block.opcode == op.Switch:
        selector = t.next_id()
        is_wide = t.ids.type_of(selector).size == 8 or t.ids.has(selector, Mark.wide)
        _add_target(t, function, block)
        while t.more():
            t.at += 8 if is_wide else 4
            _add_target(t, function, block)
    block.end_target = len(function.targets)


def _read_merge(t: Translator, function: Function, block: Block) -> None:
    t.seek(block.merge_at)
    block.merge = next_block(t, function)
    if t.opcode() == op.LoopMerge:
        block.continue_target = next_block(t, function)
        hints = t.word()
        if (hints & (LoopControl.Unroll | LoopControl.DontUnroll)) != 0:
            block.control = Control.dont_unroll if (hints & LoopControl.DontUnroll) != 0 else Control.unroll
    else:
        hints = t.word()
        if (hints & (SelectionControl.Flatten | SelectionControl.DontFlatten)) != 0:
            block.control = Control.dont_flatten if (hints & SelectionControl.DontFlatten) != 0 else Control.flatten


# Order and dominance


def _reverse_post_order(function: Function) -> vec[i64]:
    """A merge block and a continue target are visited first, so that they come after all that they close."""
    blocks, targets = function.blocks, function.targets
    order = zeros(len(blocks))
    position = len(blocks)
    stack = vec[i64]([1], capacity=32)  # It holds blocks to enter and, negated, blocks to leave.
    while len(stack) != 0:
        stack, index = pop(stack)
        if index < 0:
            position -= 1
            order[position] = -index
            blocks[-index].order = position
        elif index != NO_BLOCK and blocks[index].order == 0:
            block = blocks[index]
            block.order = -1
            stack = append(stack, -index)
            for at in range(block.first_target, block.end_target):
                stack = append(stack, targets[at])
            if block.merge != NO_BLOCK:
                stack = append(append(stack, block.continue_target), block.merge)
            for exit_ in block.exits:
                stack = append(stack, exit_)
    return order


def _add_predecessor(blocks: vec[Block], block: Block, pred: i64) -> None:
    """The dominator of all predecessors is the highest of the dominators of neighbouring pairs, which is cheaper."""
    other, block.last_pred = block.last_pred, pred
    if other == NO_BLOCK:
        block.idom = pred
    elif other != pred:
        block.is_join = True
        while other != pred:
            if blocks[other].order > blocks[pred].order:
                other = blocks[other].idom
            else:
                pred = blocks[pred].idom
        if blocks[pred].order < blocks[block.idom].order:
            block.idom = pred


def _find_joins(function: Function, order: vec[i64]) -> None:
    blocks, targets = function.blocks, function.targets
    blocks[1].is_live = True
    for index in order:
        block = blocks[index]
        if not block.is_live:
            continue
        if block.idom != NO_BLOCK:
            _attach(blocks, index)
        for at in range(block.first_target, block.end_target):
            target = blocks[targets[at]]
            if target.order <= block.order:
                target.is_loop = True
                continue
            target.is_live = True
            _add_predecessor(blocks, target, index)
            if block.opcode == op.Switch and target.switch == NO_BLOCK:
                target.switch = index
        if block.merge != NO_BLOCK and blocks[block.merge].order > block.order:
            _add_merge(blocks, blocks[block.merge], index)
        for exit_ in block.exits:
            _add_merge(blocks, blocks[exit_], index)
            if block.merge == NO_BLOCK or blocks[exit_].order < blocks[block.merge].order:
                block.merge, block.continue_target = exit_, index


def _add_merge(blocks: vec[Block], merge: Block, header: i64) -> None:
    merge.is_join = True
    _add_predecessor(blocks, merge, header)


def _attach(blocks: vec[Block], index: i64) -> None:
    """Put a join in its dominator's list, which runs from the last to the first."""
    block = blocks[index]
    dominator = blocks[block.idom]
    if block.switch == block.idom:
        block.is_fallen_into = block.is_join
        only_cases_before = dominator.last_join == NO_BLOCK or blocks[dominator.last_join].is_case
        block.is_case = only_cases_before and index != dominator.merge and not is_outside(blocks, dominator, block)
        block.is_join = True
    if block.is_join:
        block.previous_join, dominator.last_join = dominator.last_join, index


def is_outside(blocks: vec[Block], header: Block, join: Block) -> bool:
    """Whether one of a loop header's joins comes after the loop."""
    return header.continue_target != NO_BLOCK and join.order >= blocks[header.merge].order


# Follows


def _find_follows(function: Function, index: i64) -> None:
    """Hand the block's follow down to what it dominates. Its own becomes that of its terminator."""
    blocks, targets = function.blocks, function.targets
    block = blocks[index]
    outside = block.is_loop
    at = block.last_join
    while at != NO_BLOCK or outside:
        join = blocks[at]
        if outside and (at == NO_BLOCK or not is_outside(blocks, block, join)):
            outside, block.follow, block.follow_switch = False, index, NO_BLOCK
            continue
        join.follow, join.follow_switch = block.follow, index if join.is_case else block.follow_switch
        if not join.is_case:
            block.follow, block.follow_switch = at, NO_BLOCK
        at = join.previous_join

    for at in range(block.first_target, block.end_target):
        target = blocks[targets[at]]
        if target.order <= block.order or (target.is_case and target.idom == index):
            continue
        if not target.is_join:
            target.follow, target.follow_switch = block.follow, block.follow_switch
        elif not falls_to(blocks, block, targets[at]):
            target.is_wrapped = True


def falls_to(blocks: vec[Block], block: Block, target: i64) -> bool:
    """Whether control gets from the block's terminator to `target` without a jump."""
    return target == block.follow or (blocks[target].is_case and blocks[target].idom == block.follow_switch)
