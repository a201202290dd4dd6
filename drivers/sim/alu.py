"""ALU instructions as steps."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.lanes import FEW, bit_patterns, floats
from drivers.sim.machine import Machine, Step
from drivers.sim.slots import Slots
from nir.evaluate import BITS, DTYPES, Evaluator, prepare
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

Rows = slice | Array | None  # a swizzle, as an index of a value's components
Operand = tuple[int, Rows]

_DIVISIONS = {  # whether each is signed, and whether it gives the remainder
    "udiv": (False, False),
    "umod": (False, True),
    "idiv": (True, False),
    "imod": (True, True),
    "irem": (True, True),
}


class Operation(NamedTuple):
    """All that a step does, if that is to evaluate one opcode."""

    op: str
    bits: int
    operands: list[Operand]
    dest: int


def operands_of(slot_of: Callable[[nir.Instr], int], alu: nir.Alu) -> list[Operand]:
    found, is_plain = [], alu.num_components == 1 and not ALU_OPS[OP_NUMBERS[alu.op]].dest.components
    for position, value in enumerate(alu.operands):
        is_scalar = is_plain and value.num_components == 1
        found.append(
            (slot_of(value), None if is_scalar else _rows(nir.Src(alu, position).swizzle, value.num_components))
        )
    return found


@lru_cache(maxsize=1024)
def _rows(swizzle: tuple[int, ...], components: int) -> Rows:
    first, count = swizzle[0], len(swizzle)
    if swizzle != tuple(range(first, first + count)):
        return np.array(swizzle)
    return None if count == components else slice(first, first + count)


@cache
def _first_unsized(op: str) -> int | None:
    """The source whose width is the op's."""
    return next((index for index, type_ in enumerate(ALU_OPS[OP_NUMBERS[op]].srcs) if not type_.bits), None)


def alu_step(c: Slots, alu: nir.Alu) -> tuple[Step, Operation | None]:
    op, operands, dest = alu.op, operands_of(c.slot, alu), c.define(alu)
    unsized = _first_unsized(op)
    bits = 0 if unsized is None else BITS[c.program.values[operands[unsized][0]].dtype]
    if op == "fpow" and c.stage != "kernel":
        op = "fpowr"  # A GPU takes the logarithm of the base, so a negative one gives NaN.
    operation = Operation(op, bits, operands, dest)
    if op == "mov":
        return _move(operands[0], dest), operation
    if op.startswith("vec"):
        return _vector(operands, dest, bits), operation
    run = prepare(op, bits, c.float_controls)
    if op == "fatan2" and c.stage != "kernel":
        return _evaluation(_nan_at_origin(run), operands, dest), None
    if op in _DIVISIONS and bits == 64:
        return _evaluation(_with_shortcut(run, *_DIVISIONS[op]), operands, dest), None
    return _evaluation(run, operands, dest), operation


def _evaluation(run: Evaluator, operands: list[Operand], dest: int) -> Step:
    if len(operands) == 2 and operands[0][1] is None and operands[1][1] is None:
        a, b = operands[0][0], operands[1][0]

        def binary(m: Machine) -> None:
            values = m.values
            values[dest] = run(values[a], values[b])

        return binary

    def step(m: Machine) -> None:
        values = m.values
        values[dest] = run(*[values[slot] if rows is None else values[slot][rows] for slot, rows in operands])

    return step


def _with_shortcut(run: Evaluator, is_signed: bool, gives_remainder: bool) -> Evaluator:
    """NumPy divides by one number by multiplying, ten times as fast as a division in each lane."""

    def divide(a: Array, b: Array) -> Array:
        if a.size <= FEW or b.size != 1 or not b.item():
            return run(a, b)
        if is_signed and max(int(a.max()), b.item()) >> (8 * a.itemsize - 1):
            return run(a, b)
        quotient: Array = a // b[0, 0]
        return a - quotient * b[0, 0] if gives_remainder else quotient

    return divide


def _nan_at_origin(run: Evaluator) -> Evaluator:
    """A GPU divides one operand of atan2 by the other."""

    def angle(y: Array, x: Array) -> Array:
        return bit_patterns(np.where((floats(y) == 0) & (floats(x) == 0), np.nan, floats(run(y, x))))

    return angle


def _move(operand: Operand, dest: int) -> Step:
    slot, rows = operand

    def step(m: Machine) -> None:
        m.values[dest] = m.values[slot] if rows is None else m.values[slot][rows]

    return step


def _vector(operands: list[Operand], dest: int, bits: int) -> Step:
    dtype = DTYPES[bits]

    def step(m: Machine) -> None:
        parts = [m.values[slot] if rows is None else m.values[slot][rows] for slot, rows in operands]
        vector = m.values[dest] = np.empty((len(parts), max([part.shape[1] for part in parts])), dtype)
        for index, part in enumerate(parts):
            vector[index] = part

    return step
