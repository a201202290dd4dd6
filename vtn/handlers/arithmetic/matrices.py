"""Matrix arithmetic, a column at a time."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import IDENTITY, Def, bits_of, components_of, shape, shape_of
from nir.generated import op as alu
from vtn.core import float_controls
from vtn.core.dispatch import CORE, GLSL
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.core.values import next_value
from vtn.handlers.arithmetic.alu import dot_product
from vtn.spirv.generated import glsl, op
from vtn.tables.rules import AS_RESULT, FLOAT, FLOAT_SCALAR, MATRIX, SCALAR, SCALARS_OF_RESULT, SIZE_OF_FIRST, VECTOR

_EACH_LANE: Final = 0x1111  # A component's number times this is the swizzle that spreads it.


def _next_columns(t: Translator) -> list[int]:
    first, type_ = next_value(t), t.operand_type()
    if type_.kind != Kind.matrix:
        raise t.unexpected(t.operand, "a matrix")
    return [t.leaves[first + index] for index in range(type_.length)]


def _define_columns(t: Translator, columns: list[int]) -> None:
    t.expect_result(Kind.matrix)
    first = t.start_leaves(t.type)
    for column in columns:
        if shape_of(column) != t.type.element.shape:
            raise t.invalid(f"the operands do not give the columns of the type {t.type.describe()}")
        t.add_leaf(column)
    t.define_leaves(first)


def _scaled(t: Translator, column: Def, vector: Def, component: i64, total: Def) -> Def:
    """column * vector[component], plus `total` unless that is 0."""
    b = t.b
    made = b.start_alu(alu.ffma_weak if total != 0 else alu.fmul, shape_of(column), 3 if total != 0 else 2)
    b.swizzled(column, IDENTITY)
    b.swizzled(vector, component * _EACH_LANE)
    if total != 0:
        b.swizzled(total, IDENTITY)
    return made


def _times_vector(t: Translator, columns: list[int], vector: Def) -> Def:
    if components_of(vector) != len(columns):
        raise t.invalid(f"a matrix of {len(columns)} columns cannot multiply {components_of(vector)} components")
    total: Def = 0
    for index, column in enumerate(columns):
        total = _scaled(t, column, vector, index, total)
    return total


def matrix_times_vector(t: Translator) -> None:
    float_controls.apply(t, t.type)
    t.define(_times_vector(t, _next_columns(t), t.ssa()))


CORE.add(
    matrix_times_vector,
    op.MatrixTimesVector,
    takes=Signature(VECTOR & FLOAT, MATRIX & SCALARS_OF_RESULT, VECTOR & SCALARS_OF_RESULT),
)


def matrix_times_matrix(t: Translator) -> None:
    float_controls.apply(t, t.type)
    left = _next_columns(t)
    _define_columns(t, [_times_vector(t, left, column) for column in _next_columns(t)])


CORE.add(
    matrix_times_matrix,
    op.MatrixTimesMatrix,
    takes=Signature(MATRIX, MATRIX & SCALARS_OF_RESULT, MATRIX & SCALARS_OF_RESULT),
)


def vector_times_matrix(t: Translator) -> None:
    float_controls.apply(t, t.type)
    vector = t.ssa()
    t.define(t.b.vec([dot_product(t, vector, column) for column in _next_columns(t)]))


CORE.add(
    vector_times_matrix,
    op.VectorTimesMatrix,
    takes=Signature(VECTOR & FLOAT, VECTOR & SCALARS_OF_RESULT, MATRIX & SIZE_OF_FIRST),
)


def matrix_times_scalar(t: Translator) -> None:
    float_controls.apply(t, t.type)
    columns, scalar = _next_columns(t), t.ssa()
    _define_columns(t, [t.b.alu2(alu.fmul, column, scalar) for column in columns])


CORE.add(matrix_times_scalar, op.MatrixTimesScalar, takes=Signature(MATRIX, AS_RESULT, SCALAR & SCALARS_OF_RESULT))


def outer_product(t: Translator) -> None:
    float_controls.apply(t, t.type)
    column, row = t.ssa(), t.ssa()
    _define_columns(t, [_scaled(t, column, row, index, 0) for index in range(min(components_of(row), 5))])


CORE.add(
    outer_product, op.OuterProduct, takes=Signature(MATRIX, VECTOR & SCALARS_OF_RESULT, VECTOR & SCALARS_OF_RESULT)
)


def transpose(t: Translator) -> None:
    columns, b = _next_columns(t), t.b
    rows: list[int] = []
    for row in range(components_of(columns[0])):
        rows.append(b.start_vec(shape(bits_of(columns[0]), len(columns))))
        for column in columns:
            b.swizzled(column, row)
    _define_columns(t, rows)


CORE.add(transpose, op.Transpose, takes=Signature(MATRIX, MATRIX & SCALARS_OF_RESULT))


def _next_square(t: Translator) -> list[list[int]]:
    """The scalars of each column."""
    columns = _next_columns(t)
    if components_of(columns[0]) != len(columns):
        raise t.unexpected(t.operand, "a square matrix")
    return [[t.b.channel(column, row) for row in range(len(columns))] for column in columns]


def _minor(matrix: list[list[int]], column: int, row: int) -> list[list[int]]:
    return [scalars[:row] + scalars[row + 1 :] for scalars in matrix[:column] + matrix[column + 1 :]]


def _determinant(t: Translator, matrix: list[list[int]]) -> Def:
    """By expansion along the first column."""
    if len(matrix) == 1:
        return matrix[0][0]
    total: Def = 0
    for row, scalar in enumerate(matrix[0]):
        term = t.b.alu2(alu.fmul, scalar, _determinant(t, _minor(matrix, 0, row)))
        total = t.b.alu2(alu.fsub if row % 2 else alu.fadd, total, term) if row != 0 else term
    return total


def determinant(t: Translator) -> None:
    float_controls.apply(t, t.type)
    t.define(_determinant(t, _next_square(t)))


GLSL.add(determinant, glsl.Determinant, takes=Signature(FLOAT_SCALAR, MATRIX & SCALARS_OF_RESULT))


def inverse(t: Translator) -> None:
    """The adjugate over the determinant."""
    float_controls.apply(t, t.type)
    matrix, b = _next_square(t), t.b
    scale = b.alu1(alu.frcp, _determinant(t, matrix))
    columns: list[int] = []
    for column in range(len(matrix)):
        cofactors: list[int] = []
        for row in range(len(matrix)):
            minor = _determinant(t, _minor(matrix, row, column))
            cofactors.append(b.alu1(alu.fneg, minor) if (row + column) % 2 else minor)
        columns.append(b.alu2(alu.fmul, b.vec(cofactors), scale))
    _define_columns(t, columns)


GLSL.add(inverse, glsl.MatrixInverse, takes=Signature(MATRIX, AS_RESULT))
