"""ALU instructions as steps."""

from collections.abc import Callable
from functools import cache

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.lanes import FEW, bit_patterns, floats
from drivers.sim.machine import Machine, Step
from drivers.sim.slots import Slots
from nir.evaluate import DTYPES, Evaluator, prepare
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

Rows = slice | Array | None  # a swizzle, as an index of a value's components
Operand = tuple[int, Rows]

_BITS = {dtype: bits for bits, dtype in DTYPES.items()}
_DIVISIONS = {  # whether each is signed, and whether it gives the remainder
    "udiv": (False, False),
    "umod": (False, True),
    "idiv": (True, False),
    "imod": (True, True),
    "irem": (True, True),
}


def operands_of(slot_of: Callable[[nir.Instr], int], alu: nir.Alu) -> list[Operand]:
    found: list[Operand] = []
    for src in alu.srcs:
        value = src.value
        if value.num_components == 1 and src.num_components == 1:
            found.append((slot_of(value), None))
            continue
        swizzle = src.swizzle
        first, count = swizzle[0], len(swizzle)
        rows: Rows = np.array(swizzle) if swizzle != tuple(range(first, first + count)) else slice(first, first + count)
        found.append((slot_of(value), None if isinstance(rows, slice) and count == value.num_components else rows))
    return found


@cache
def _first_unsized(op: str) -> int | None:
    """The source whose width is the op's."""
    return next((index for index, type_ in enumerate(ALU_OPS[OP_NUMBERS[op]].srcs) if not type_.bits), None)


def alu_step(c: Slots, alu: nir.Alu) -> Step:
    op, operands, dest = alu.op, operands_of(c.slot, alu), c.define(alu)
    if op == "mov":
        return _move(operands[0], dest)
    if op.startswith("vec"):
        return _vector(operands, dest, alu.bit_size)
    unsized = _first_unsized(op)
    bits = 0 if unsized is None else _BITS[c.program.values[operands[unsized][0]].dtype]
    if op == "fpow" and c.stage != "kernel":
        op = "fpowr"  # A GPU takes the logarithm of the base, so a negative one gives NaN.
    run = prepare(op, bits, c.info["float_controls_execution_mode"])
    if op == "fatan2" and c.stage != "kernel":
        run = _nan_at_origin(run)
    if op in _DIVISIONS:
        run = _with_shortcut(run, *_DIVISIONS[op])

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
