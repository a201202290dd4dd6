"""The rules of structured control flow, from section 2.11 of the SPIR-V specification.

One pass in reverse post-order gives each block the construct that it is in, and holds each branch against that. A
construct is named by its header; a loop's continue construct is named by the header's number negated.
"""

from __future__ import annotations

from librt.vecs import vec
from mypy_extensions import i64

from vtn.core.function import NO_BLOCK, UNPLACED, Block, Function
from vtn.core.translator import Translator, bytes_in
from vtn.spirv.generated import op
from vtn.spirv.names import name_of


def check_structure(t: Translator, function: Function, order: vec[i64]) -> None:
    blocks, targets = function.blocks, function.targets
    blocks[1].construct = NO_BLOCK
    for index in order:
        if index == NO_BLOCK:
            continue
        block = blocks[index]
        inner = _open(t, blocks, block) if block.merge_at != 0 else block.construct
        t.start = block.terminator_at
        entered: i64 = 0
        for at in range(block.first_target, block.end_target):
            target = blocks[targets[at]]
            if target.order <= block.order:
                _check_back_edge(t, blocks, block, inner, target)
            elif target.construct == UNPLACED:
                target.construct = inner
                entered += 1
            elif target.closes != NO_BLOCK:
                _check_exit(t, blocks, inner, target)
            elif target.construct != inner:
                raise t.invalid(f"the branch to %{target.label} goes from one construct into the middle of another")
        if block.construct < 0 and block.merge_at == 0 and blocks[-block.construct].back_edge != index:
            _check_continues(t, function, block)
        is_selection = block.merge_at != 0 and block.continue_target == NO_BLOCK
        if not is_selection and (entered > 1 or block.opcode == op.Switch):
            _report_missing_merge(t, block)
        if block.is_live and block.idom > index:
            t.warn(f"the block %{block.label} stands before %{blocks[block.idom].label}, which dominates it")
    for index in order:
        header = blocks[index]
        if header.continue_target != NO_BLOCK and header.back_edge == NO_BLOCK:
            t.start = header.merge_at
            t.warn(f"the continue construct of %{header.label} never branches back to it")


def _check_continues(t: Translator, function: Function, block: Block) -> None:
    """The block is in a continue construct and is not its last, so each of its paths must go on to that one."""
    merge = function.blocks[-block.construct].merge
    leaves = any(function.targets[at] == merge for at in range(block.first_target, block.end_target))
    if leaves or block.first_target == block.end_target:
        t.warn("only the block that has the back edge may leave a continue construct")


def _report_missing_merge(t: Translator, block: Block) -> None:
    message = f"the block %{block.label} chooses between several paths, and has no OpSelectionMerge"
    if block.continue_target == NO_BLOCK or block.opcode == op.Switch:
        raise t.invalid(message)
    t.warn(message)  # The paths meet at the loop's continue target, as SPIR-V 1.0 once allowed.


def _open(t: Translator, blocks: vec[Block], header: Block) -> i64:
    """Place a header's merge block and continue target, and give the construct that its branches start in."""
    t.start = header.merge_at
    if header.merge_at + bytes_in(t.word_at(header.merge_at)) != header.terminator_at:
        t.warn("a merge instruction must be the last before its block's terminator")
    is_loop = header.continue_target != NO_BLOCK
    if header.opcode != op.BranchConditional and header.opcode != (op.Branch if is_loop else op.Switch):
        t.warn(f"this merge instruction cannot be followed by {name_of('Op', header.opcode)}")
    if header.merge == header.continue_target:
        raise t.invalid("a loop's merge block cannot be its continue target")
    _place(t, blocks, header, blocks[header.merge], header.construct, "merge block")
    if is_loop and header.continue_target != header.number:
        _place(t, blocks, header, blocks[header.continue_target], -header.number, "continue target")
    outer = blocks[abs(header.construct)]
    header.loop = header.number if is_loop else outer.loop
    header.breakable = header.number if is_loop or header.opcode == op.Switch else outer.breakable
    return header.number


def _place(t: Translator, blocks: vec[Block], header: Block, block: Block, construct: i64, role: str) -> None:
    if block.closes != NO_BLOCK:
        raise t.invalid(f"the {role} %{block.label} already closes the construct of %{blocks[block.closes].label}")
    if block.construct != UNPLACED:
        raise t.invalid(f"the {role} %{block.label} can be reached without passing its header, %{header.label}")
    block.construct, block.closes = construct, header.number


def _check_exit(t: Translator, blocks: vec[Block], inner: i64, target: Block) -> None:
    """The target is a merge block or a continue target."""
    header = blocks[abs(inner)]
    if target.closes != header.number and target.closes != header.loop and target.closes != header.breakable:
        closed = blocks[target.closes].label
        raise t.invalid(f"the branch to %{target.label} is no exit that it may take: that block closes %{closed}")


def _check_back_edge(t: Translator, blocks: vec[Block], block: Block, inner: i64, header: Block) -> None:
    if header.continue_target == NO_BLOCK:
        raise t.invalid(f"the branch goes back to %{header.label}, which has no OpLoopMerge")
    expected = header.number if header.continue_target == header.number else -header.number
    if inner == expected and header.back_edge in (NO_BLOCK, block.number):
        header.back_edge = block.number
    elif blocks[abs(inner)].loop == header.number:
        t.warn(f"only the end of its continue construct may branch back to %{header.label}")
    else:
        raise t.invalid(f"the branch back to %{header.label} comes from outside its loop")
