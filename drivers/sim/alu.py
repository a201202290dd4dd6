"""ALU instructions as steps."""

from typing import TYPE_CHECKING

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.machine import Machine, Step
from nir.evaluate import DTYPES, prepare
from nir.opcodes import ALU_OPS, OP_NUMBERS

if TYPE_CHECKING:
    from drivers.sim.compiler import Compiler

Rows = slice | Array | None  # a swizzle, as an index of a value's components
Operand = tuple[int, Rows]


def operands_of(c: "Compiler", alu: nir.Alu) -> list[Operand]:
    found: list[Operand] = []
    for src in alu.srcs:
        value, swizzle = src.value, src.swizzle
        first, count = swizzle[0], len(swizzle)
        rows: Rows = np.array(swizzle) if swizzle != tuple(range(first, first + count)) else slice(first, first + count)
        found.append((c.slot(value), None if isinstance(rows, slice) and count == value.num_components else rows))
    return found


def alu_step(c: "Compiler", alu: nir.Alu) -> Step:
    op, operands, dest = alu.op, operands_of(c, alu), c.define(alu)
    if op == "mov":
        return _move(operands[0], dest)
    if op.startswith("vec"):
        return _vector(operands, dest, alu.bit_size)
    row = ALU_OPS[OP_NUMBERS[op]]
    unsized = [value.bit_size for value, type_ in zip(alu.operands, row.srcs, strict=True) if not type_.bits]
    run = prepare(op, unsized[0] if unsized else 0, c.info["float_controls_execution_mode"])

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
