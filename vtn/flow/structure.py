"""Emits a function's blocks as ifs and loops, in the places that vtn.flow.graph found.

The shader decides how deep constructs nest, so what is left to do is kept on a stack of steps.

NIR's break and continue leave one loop. To leave several, a jump stores a code in the function's `exit` variable and
breaks, and a test after each loop passes it on. The code is twice the depth of the loop that it is for, plus one for
a continue; a test at depth d takes codes up to 2d + 1, so one that has arrived does no more.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64, mypyc_attr

from nir import types
from nir.builder import B32, BOOL, Def, bits_of, shape_of
from nir.enums import Control, FunctionFlag, Jump, Mode
from nir.generated import op as alu
from vtn.core.function import DEMOTED, NO_BLOCK, Block, Function
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.core.walk import run
from vtn.flow.graph import analyse, falls_to, is_outside
from vtn.flow.phis import Phis
from vtn.handlers.memory.variables import store_late_initializers
from vtn.handlers.module.debug import end_location
from vtn.handlers.module.functions import define_parameters, function_flags
from vtn.spirv.generated import op

_NO_EXIT: Final = 0x7FFFFFFF

# A step is one of these, with a block above it.
_BLOCK_SHIFT: Final = 3
_BLOCK: Final = 0
_CASE: Final = 1
_ELSE: Final = 2
_END_IF: Final = 3
_END_LOOP: Final = 4


def translate_body(t: Translator, number: i64) -> None:
    function, b = t.functions[number], t.b
    if len(function.blocks) == 1:
        return
    t.caller = number
    b.fp = 0
    b.enter_function(function.handle)
    define_parameters(t, function)
    if function.id == t.entry:
        store_late_initializers(t)
    analyse(t, function)
    emitter = Emitter(t, function)
    emitter.emit()
    if emitter.breaks_dominance:
        b.set_flags(function.handle, function_flags(t, function) | FunctionFlag.repair)
        t.mended = append(t.mended, number)
    t.ids.close_scope(0)


@final
@mypyc_attr(free_list_len=1)
class _Loop:
    def __init__(self, handle: i64, header: i64, after: i64, kept: i64, innermost_real: i64) -> None:
        self.handle = handle
        self.header = header  # It is NO_BLOCK for a loop that runs once.
        self.after = after
        self.kept = kept  # This is the scope of derefs before it.
        self.innermost_real = innermost_real  # This is the depth of the nearest loop that repeats, which may be itself.
        self.lowest_exit: i64 = _NO_EXIT
        self.continues = False  # A jump from a loop inside it continues it.


@final
@mypyc_attr(free_list_len=1)
class Emitter:
    def __init__(self, t: Translator, function: Function) -> None:
        self.t: Final = t
        self.function: Final = function
        self.blocks: Final = function.blocks
        self.phis = Phis(t, function) if len(function.phis) != 0 else None
        self.steps = vec[i64]()
        self.ifs = vec[i64]()  # Each open if has its handle and, in the high half, the scope of derefs before it.
        self.loops: Final[list[_Loop]] = []
        self.exit: i64 = 0  # This and the next are variables, made when first needed.
        self.entry: i64 = 0
        self.has_jumped = False
        self.breaks_dominance = False  # NIR has paths that the module has not.

    def emit(self) -> None:
        b = self.t.b
        self._tree(1)
        while len(self.steps) != 0:
            self.steps, step = pop(self.steps)
            kind, index = step & ((1 << _BLOCK_SHIFT) - 1), step >> _BLOCK_SHIFT
            if kind == _BLOCK:
                self._tree(index)
            elif kind == _CASE:
                self._case(index)
            elif kind == _END_LOOP:
                self._close_loop()
            else:
                self.ifs, open_if = pop(self.ifs)
                self.t.ids.close_scope(open_if >> 32)
                self.has_jumped = False
                if kind == _END_IF:
                    b.pop_if(open_if)
                else:
                    b.push_else(open_if)
                    self.ifs = append(self.ifs, open_if)
                    block = self.blocks[index]
                    self.t.note_origin(block.terminator_at)
                    self._tree(self._branch(block, self.function.targets[block.first_target + 1]))

    def _push(self, kind: i64, index: i64) -> None:
        self.steps = append(self.steps, kind | (index << _BLOCK_SHIFT))

    def _open_if(self, condition: Def, control: i64) -> None:
        self.ifs = append(self.ifs, self.t.b.push_if(condition, control) | (self.t.ids.scope() << 32))
        self._push(_END_IF, NO_BLOCK)

    def _tree(self, index: i64) -> None:
        """Emit a block and go on along its first branch. The rest of what it dominates becomes steps."""
        t = self.t
        while index != NO_BLOCK:
            block = self.blocks[index]
            if block.is_loop:
                t.note_origin(block.terminator_at)
            join = self._open_loop_of(index) if block.is_loop else block.last_join
            run(t, block.start, block.terminator_at)
            if self.phis is not None:
                self.phis.store_for(block)
            index = self._terminator(block, join)
            end_location(t)

    def _terminator(self, block: Block, join: i64) -> i64:
        """Gives the block to go on with."""
        t = self.t
        t.note_origin(block.terminator_at)
        if block.selects != NO_BLOCK:
            return self._select_entry(block, join)
        t.seek(block.terminator_at)
        if block.opcode == op.Switch:
            self._switch(block, join)
            return NO_BLOCK
        self._schedule_joins(join)
        if block.opcode == op.Branch:
            return self._branch(block, self.function.targets[block.first_target])
        if block.opcode == op.BranchConditional:
            condition = t.ssa()
            if shape_of(condition) != BOOL:
                raise t.unexpected(t.operand, "a boolean")
            return self._conditional(block, condition)
        t.leaves_by = Jump.return_
        run(t, block.terminator_at, t.end)
        if t.leaves_by == DEMOTED:
            # The helper goes on from the merge, but must not keep a loop going.
            self.breaks_dominance = True
            if self.loops and self.loops[-1].innermost_real != 0:
                self._jump(self.loops[-1].innermost_real, Jump.break_)
        elif t.leaves_by != Jump.return_ or block.follow != NO_BLOCK:
            t.b.jump(t.leaves_by)
            self.has_jumped = True
        return NO_BLOCK

    def _schedule_joins(self, at: i64) -> None:
        while at != NO_BLOCK:
            join = self.blocks[at]
            self._push(_CASE if join.is_case else _BLOCK, at)
            if join.is_wrapped:
                self._open_loop(NO_BLOCK, at)
            at = join.previous_join

    # Branches

    def _branch(self, block: Block, index: i64) -> i64:
        """Gives the target if it is to be emitted here."""
        target, b = self.blocks[index], self.t.b
        is_back_edge = target.order <= block.order
        if not is_back_edge and not target.is_join:
            return index
        if target.is_case and not is_back_edge:
            b.store_deref(target.fallen, b.imm(1, 1))
        if is_back_edge and target.loop_depth == 0:
            self.t.start = block.terminator_at
            raise self.t.invalid(f"the branch back to %{target.label} comes from outside its loop")
        if index != block.follow and (is_back_edge or not falls_to(self.blocks, block, index)):
            self._jump(
                target.loop_depth if is_back_edge else target.break_depth,
                Jump.continue_ if is_back_edge else Jump.break_,
            )
        return NO_BLOCK

    def _jumps(self, block: Block, index: i64) -> bool:
        target = self.blocks[index]
        return (target.is_join or target.order <= block.order) and not falls_to(self.blocks, block, index)

    def _select_entry(self, block: Block, join: i64) -> i64:
        """Store, or test, which entry of an irreducible loop comes next."""
        b = self.t.b
        if self.entry == 0:
            self.entry = self._local(b"entry", types.UINT)
        self._schedule_joins(join)
        deref, entry = b.deref_var(self.entry, self.t.pointer), b.imm(block.selects)
        if block.opcode == op.BranchConditional:
            return self._conditional(block, b.alu2(alu.ieq, b.load_deref(deref, B32), entry))
        b.store_deref(deref, entry)
        return self._branch(block, self.function.targets[block.first_target])

    def _local(self, name: bytes, type_: i64) -> i64:
        return self.t.b.variable(self.t.b.string(name), type_, Mode.function_temp)

    def _conditional(self, block: Block, condition: Def) -> i64:
        b = self.t.b
        then, otherwise = self.function.targets[block.first_target], self.function.targets[block.first_target + 1]
        control = block.control & (Control.flatten | Control.dont_flatten)
        if then == otherwise:
            return self._branch(block, then)
        # Where one arm only jumps, the other need not be nested.
        then_jumps = self._jumps(block, then)
        if then_jumps or self._jumps(block, otherwise):
            if_ = b.push_if(condition, control)
            if not then_jumps:
                b.push_else(if_)
            self._branch(block, then if then_jumps else otherwise)
            b.pop_if(if_)
            self.has_jumped = False
            return self._branch(block, otherwise if then_jumps else then)
        self._open_if(condition, control)
        if otherwise != block.follow:
            self._push(_ELSE, block.number)
        return self._branch(block, then)

    # Switches

    def _switch(self, block: Block, join: i64) -> None:
        t, b, blocks, targets = self.t, self.t.b, self.blocks, self.function.targets
        selector = t.ssa()
        if t.operand_type().kind != Kind.scalar or not t.operand_type().is_integer():
            raise t.unexpected(t.operand, "an integer")
        self.breaks_dominance = True
        index, default = block.number, targets[block.first_target]
        for at in range(block.first_target, block.end_target):
            blocks[targets[at]].condition = 0
        t.word()
        any_other: Def = 0
        for at in range(block.first_target + 1, block.end_target):
            literal = b.start_constant(shape_of(selector))
            b.word(t.word())
            if bits_of(selector) == 64:
                b.word(t.word())
            t.word()
            if targets[at] != default:
                target, matches = blocks[targets[at]], b.alu2(alu.ieq, selector, literal)
                target.condition = self._either(target.condition, matches)
                if default != block.follow:
                    any_other = self._either(any_other, matches)
        blocks[default].condition = b.alu1(alu.inot, any_other) if any_other != 0 else i64(0)

        at = join
        while at != NO_BLOCK:
            case = blocks[at]
            case.guard = case.condition
            if case.is_case and case.is_fallen_into:
                case.fallen = b.deref_var(self._local(b"fallthrough", types.BOOL), t.pointer)
                b.store_deref(case.fallen, b.imm(0, 1))
            at = case.previous_join
        self._schedule_joins(join)

        # The targets that are not its cases are ordinary branches.
        for at in range(block.end_target - 1, block.first_target - 1, -1):
            target = blocks[targets[at]]
            is_own_case = target.is_case and target.idom == index and target.order > block.order
            if is_own_case or targets[at] == block.follow or (targets[at] == default and at != block.first_target):
                continue
            if target.condition != 0 or targets[at] == default:
                if_ = b.push_if(target.condition if target.condition != 0 else b.imm(1, 1))
                self._branch(block, targets[at])
                b.pop_if(if_)
                self.has_jumped = False
                target.condition = 0

    def _either(self, first: Def, second: Def) -> Def:
        return self.t.b.alu2(alu.ior, first, second) if first != 0 else second

    def _case(self, index: i64) -> None:
        case = self.blocks[index]
        if case.guard != 0:
            fallen = self.t.b.load_deref(case.fallen, BOOL) if case.is_fallen_into else i64(0)
            self._open_if(self._either(fallen, case.guard), 0)
        self._tree(index)

    # Loops

    def _open_loop_of(self, index: i64) -> i64:
        """Open a header's loop, and give the last of its joins that is inside."""
        blocks = self.blocks
        header = blocks[index]
        at = header.last_join
        after: i64 = NO_BLOCK
        while at != NO_BLOCK and is_outside(blocks, header, blocks[at]):
            if after != NO_BLOCK and blocks[after].is_wrapped:
                self._open_loop(NO_BLOCK, after)
            self._push(_BLOCK, at)
            after, at = at, blocks[at].previous_join
        self._open_loop(index, after)
        return at

    def _open_loop(self, header: i64, after: i64) -> None:
        t, loops = self.t, self.loops
        depth = len(loops) + 1
        real = i64(depth) if header != NO_BLOCK else loops[-1].innermost_real if loops else i64(0)
        control = self.blocks[header].control & (Control.unroll | Control.dont_unroll)
        loops.append(_Loop(t.b.push_loop(control), header, after, t.ids.scope(), real))
        if header != NO_BLOCK:
            self.blocks[header].loop_depth = depth
        if after != NO_BLOCK:
            self.blocks[after].break_depth = depth
        self._push(_END_LOOP, NO_BLOCK)

    def _exit_deref(self) -> Def:
        b = self.t.b
        if self.exit == 0:
            self.exit = self._local(b"exit", types.UINT)
        return b.deref_var(self.exit, self.t.pointer)

    def _jump(self, depth: i64, jump: i64) -> None:
        """Break from or continue the open loop at this depth."""
        b, loops = self.t.b, self.loops
        if depth != len(loops):
            code = 2 * depth + jump
            b.store_deref(self._exit_deref(), b.imm(code))
            loops[-1].lowest_exit = min(loops[-1].lowest_exit, code)
            loops[depth - 1].continues = loops[depth - 1].continues or jump == Jump.continue_
            self.breaks_dominance = True
            jump = Jump.break_
        b.jump(jump)
        self.has_jumped = True

    def _close_loop(self) -> None:
        t, b = self.t, self.t.b
        loop = self.loops.pop()
        if loop.header != NO_BLOCK:
            self.blocks[loop.header].loop_depth = 0
        elif not self.has_jumped:
            b.jump(Jump.break_)
        t.ids.close_scope(loop.kept)
        self.has_jumped = False
        if loop.lowest_exit != _NO_EXIT:
            b.set_cursor(loop.handle, True)
            b.store_deref(self._exit_deref(), b.imm(_NO_EXIT))
        b.pop_loop(loop.handle)
        if loop.lowest_exit == _NO_EXIT:
            return
        outer, break_code = self.loops[-1], 2 * len(self.loops)
        code = b.load_deref(self._exit_deref(), B32)
        if loop.lowest_exit <= break_code:
            self._jump_if(b.alu2(alu.uge, b.imm(break_code), code), Jump.break_)
        if outer.continues:
            self._jump_if(b.alu2(alu.ieq, code, b.imm(break_code + 1)), Jump.continue_)
        if loop.lowest_exit < break_code:
            outer.lowest_exit = min(outer.lowest_exit, loop.lowest_exit)

    def _jump_if(self, condition: Def, jump: i64) -> None:
        b = self.t.b
        if_ = b.push_if(condition)
        b.jump(jump)
        b.pop_if(if_)
