"""Booleans of 32 bits, in which true has every bit set.

Values change their width in place, all in one batch. Where one must keep its width, an adapter is put in beforehand.
"""

from nir.builder import Builder
from nir.edit.editor import Editor
from nir.lowering.batch import points_at_boolean
from nir.lowering.scalar import HORIZONTAL_OPS, lower_alu_to_scalar
from nir.shader import Shader
from nir.tables.intrinsics import Operand
from nir.tables.opcodes import OP_NUMBERS, WIDE_BOOLEAN_OPS
from nir.views.control import If
from nir.views.nodes import Alu, Const, Instr, Intrinsic, Src

_Changes = dict[Instr, tuple[str, int]]  # the opcode and the width that each is to have
_TAKE_ONE_BIT = ("call", "printf")


def lower_bool_to_int32(shader: Shader) -> bool:
    """Widen every value of one bit, the conditions of ifs and the booleans of intrinsics too.

    The parameters of a function that was not inlined keep their width, as do the arguments of printf.
    """
    progress = lower_alu_to_scalar(shader, lambda alu: alu.op in HORIZONTAL_OPS and alu.bit_size == 1)
    b, changes = Editor(shader), _Changes()
    for instr in shader.instrs():
        if instr.op in _TAKE_ONE_BIT:
            for src in instr.srcs:
                if src.bit_size == 1 and not _is_adapter(src.value):
                    b.set_src(src, b.before(instr).b2b1(src))
        elif instr.op == "load_param" and instr.bit_size == 1:
            if not all(_user_op(use) == "b2b32" for use in instr.uses):
                _adapt_result(b, instr, changes)
        elif isinstance(instr, Const) and instr.bit_size == 1:
            changes[twin := b.before(instr).copy(instr)] = instr.op, 32  # An initializer may share the original.
            b.replace(instr, twin)
        elif (instr.bit_size == 1 and not _is_adapter(instr)) or instr.op == "bcsel":
            changes[instr] = _wide_op(instr), 32 if instr.bit_size == 1 else instr.bit_size
        elif instr.op.startswith("u2u") and instr.operands[0].bit_size == 1:  # which must give 1, and not all ones
            changes[instr] = instr.op.replace("u2u", "b2i"), instr.bit_size
    if changes:
        b.set_info(wide_booleans=True)
    return _apply(shader, changes) or b.changed or progress


def _wide_op(instr: Instr) -> str:
    return WIDE_BOOLEAN_OPS.get(instr.op, instr.op)


def _user_op(use: Src) -> str:
    return use.user.op if isinstance(use.user, Instr) else "if"


def _is_adapter(instr: Instr) -> bool:
    return instr.op == "b2b1" and all(_user_op(use) in _TAKE_ONE_BIT for use in instr.uses)


def _adapt_result(b: Editor, instr: Instr, changes: _Changes) -> None:
    adapter = b.after(instr).mov(instr)
    b.rewrite_uses(instr, adapter)
    changes[adapter] = "b2b32", 32


def _apply(shader: Shader, changes: _Changes) -> bool:
    b = Builder(shader)
    for instr, (op, bits) in changes.items():
        b.retype(instr.handle, OP_NUMBERS[op] if isinstance(instr, Alu) else 0, bits)
    if changes:
        b.finish()
    return bool(changes)


def narrow_booleans(shader: Shader) -> None:
    """Give ifs and intrinsics booleans of one bit again, for a consumer that knows no others. Arithmetic stays wide."""
    if not shader.info["wide_booleans"]:
        return
    b, changes = Editor(shader), _Changes()
    ifs = [block.next for function in shader.functions for block in function.blocks]
    srcs = [each.src for each in ifs if isinstance(each, If) and each.src.bit_size == 32]
    for instr in shader.instrs():
        if isinstance(instr, Intrinsic) and (row := instr.row).takes_booleans:
            operands = list(row.srcs.values())
            srcs += [src for src in instr.srcs[: len(operands)] if _is_wide(instr, operands[src.position], src.value)]
            if _is_wide(instr, row.dest, instr):
                _adapt_result(b, instr, changes)
                changes[instr] = instr.op, 1
    for src in srcs:
        assert isinstance(src.user, Instr | If)
        adapter = b.before(src.user).mov(src)
        b.set_src(src, adapter)
        changes[adapter] = "b2b1", 1
    b.set_info(wide_booleans=False)
    _apply(shader, changes)


def _is_wide(instr: Intrinsic, operand: Operand, value: Instr) -> bool:
    return value.bit_size == 32 and (points_at_boolean(instr) if operand.rule == "pointee" else operand.bits == 1)
