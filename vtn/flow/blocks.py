"""A first pass over the functions, which finds their blocks and reads nothing else."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from vtn.core.dispatch import CORE, EXTENDED, OPENCL
from vtn.core.function import NONE, Block, Function
from vtn.core.ids import Is
from vtn.core.matching import match_type
from vtn.core.translator import Translator, bytes_in, opcode_in
from vtn.core.types import NO_TYPE, Kind
from vtn.spirv.generated import op
from vtn.spirv.words import end_of
from vtn.tables.lookup import indexed, look_up

TERMINATORS: Final = [
    *(op.Branch, op.BranchConditional, op.Switch, op.Return, op.ReturnValue, op.Unreachable),
    *(op.Kill, op.TerminateInvocation, op.IgnoreIntersectionKHR, op.TerminateRayKHR, op.EmitMeshTasksEXT, op.AbortKHR),
]
OUTLINED: Final = [op.Function, op.FunctionParameter, op.FunctionEnd, op.Label, op.LoopMerge, op.SelectionMerge]
_BETWEEN_BLOCKS: Final = (op.Line, op.NoLine, op.Nop, op.ExtInst, op.ExtInstWithForwardRefsKHR)
_ORDINARY: Final = 0
_TERMINATOR: Final = 1
_OTHER: Final = 2
_ROLES: Final = indexed(dict.fromkeys([*OUTLINED, op.Phi], _OTHER) | dict.fromkeys(TERMINATORS, _TERMINATOR), _ORDINARY)


def outlined(t: Translator) -> None:
    """This pass and vtn.flow.graph read these, so the walk has nothing left to do."""


CORE.add(outlined, *OUTLINED[1:], op.Branch, op.BranchConditional, op.Switch)


def find_functions(t: Translator, start: i64) -> vec[Function]:
    """`start` is the offset of the first."""
    functions = vec[Function](capacity=2)
    size = i64(len(t.module))
    while start < size:
        opcode, end = opcode_in(t.word_at(start)), end_of(t.module, start)
        t.seek(start)
        if opcode == op.Function:
            returned, id_, control, type_ = t.next_type(), t.new_id(), t.word(), t.next_type()
            if type_.kind != Kind.function:
                raise t.unexpected(t.operand, "a function type")
            match_type(t, returned, type_.element, "the function's result")
            t.ids.declare(id_, Is.function, NO_TYPE, len(functions))
            function = Function(id_, start, type_, control)
            functions = append(functions, function)
            end = function.end = _find_blocks(t, function, end)
        elif opcode not in _BETWEEN_BLOCKS:
            raise t.invalid("only a function can follow a function")
        start = end
    return functions


def _find_blocks(t: Translator, function: Function, start: i64) -> i64:
    """Gives the offset after OpFunctionEnd."""
    size, roles, none = i64(len(t.module)), _ROLES, NONE
    block, phis_end = none, start
    while start < size:
        opcode, end = opcode_in(t.word_at(start)), end_of(t.module, start)
        role = look_up(roles, opcode)
        if block is none:
            t.seek(start)
            if opcode == op.Label:
                phis_end = end
                block = Block(len(function.blocks), t.new_id(), end)
                t.ids.declare(block.label, Is.label, NO_TYPE, block.number)
                function.blocks = append(function.blocks, block)
            elif opcode == op.FunctionEnd:
                return end
            elif opcode == op.FunctionParameter and len(function.blocks) == 1:
                function.parameters = append(function.parameters, start)
            elif opcode not in _BETWEEN_BLOCKS and not _is_stray_return(t, function, opcode):
                raise t.invalid("the instruction stands outside a block, expected OpLabel or OpFunctionEnd")
        elif role == _TERMINATOR:
            block.terminator_at = start
            block = none
        elif role == _OTHER:
            if opcode == op.Phi:
                _check_phi_place(t, block, phis_end, start)
                phis_end = end
                function.phis = append(append(function.phis, len(function.blocks) - 1), start)
            elif (opcode == op.SelectionMerge or opcode == op.LoopMerge) and block.merge_at == 0:
                block.merge_at = start
            else:
                t.start = start
                raise t.invalid(f"the block %{block.label} has no terminator before this instruction")
        start = end
    t.start = function.start
    raise t.invalid("the module is cut off: this function has no OpFunctionEnd")


def _check_phi_place(t: Translator, block: Block, at: i64, start: i64) -> None:
    """`at` is the end of the block's label or of its last phi, and `start` is where this phi stands."""
    while at < start and opcode_in(t.word_at(at)) in _BETWEEN_BLOCKS and _is_debug_info(t, at):
        at += bytes_in(t.word_at(at))
    if at != start or block.number == 1:
        t.start = start
        raise t.invalid("a phi must stand at the start of a block, and not in the first block of a function")


def _is_debug_info(t: Translator, at: i64) -> bool:
    t.seek(at)
    return t.opcode() != op.ExtInst or t.ids.value_of(t.peek_id(2)) > EXTENDED.index(OPENCL)


def _is_stray_return(t: Translator, function: Function, opcode: i64) -> bool:
    """Some compilers did not know that OpEmitMeshTasksEXT ends its block."""
    last = function.blocks[len(function.blocks) - 1]
    return opcode == op.Return and opcode_in(t.word_at(last.terminator_at)) == op.EmitMeshTasksEXT
