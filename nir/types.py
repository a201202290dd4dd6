"""Types as 32-bit words.

Scalars, vectors, matrices and images are spelt out in the word itself, so they cost nothing to make or compare:

    bit 31 set | stride << 14 | row_major << 13 | columns << 10 | components << 5 | base

An image has its dimension for components, its arrayed flag for columns and its texel's base for stride.
Arrays, structs and cooperative matrices are nodes, made by `Builder`, and their word is their handle.
"""

from typing import Final

from mypy_extensions import i64

from nir.enums import Base

IMMEDIATE: Final = 1 << 31
MAX_STRIDE: Final = (1 << 17) - 1
NO_OFFSET: Final = 0xFFFFFFFF  # of a struct member without explicit layout

VOID: Final[int] = IMMEDIATE | Base.void
BOOL: Final[int] = IMMEDIATE | (1 << 10) | (1 << 5) | Base.bool
UINT: Final[int] = IMMEDIATE | (1 << 10) | (1 << 5) | Base.uint
UINT64: Final[int] = IMMEDIATE | (1 << 10) | (1 << 5) | Base.uint64_t
ATOMIC_UINT: Final[int] = IMMEDIATE | Base.atomic_uint
SAMPLER: Final[int] = IMMEDIATE | Base.bare_sampler

# The bit size of each numeric base.
BITS: Final = (0, 1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 8, 8)


def vector(base: i64, components: i64) -> i64:
    """A scalar is a vector of one component."""
    return matrix(base, components, 1)


def matrix(base: i64, rows: i64, columns: i64) -> i64:
    return IMMEDIATE | (columns << 10) | (rows << 5) | base


def with_layout(matrix_type: i64, stride: i64, row_major: bool) -> i64:
    """`stride` is the bytes between columns, or between rows if `row_major`."""
    return matrix_type | (stride << 14) | (1 << 13 if row_major else 0)


def image(base: i64, dim: i64, arrayed: bool, texel: i64) -> i64:
    """`base` is sampler, texture or image; `texel` is a numeric base or void."""
    return IMMEDIATE | (texel << 14) | (1 << 10 if arrayed else 0) | (dim << 5) | base


def base_of(type_: i64) -> i64:
    """These three take a type that is spelt out in its word."""
    return type_ & 31


def rows_of(type_: i64) -> i64:
    return (type_ >> 5) & 31


def columns_of(type_: i64) -> i64:
    return (type_ >> 10) & 7


def vector_slots(bits: i64, components: i64) -> i64:
    """The locations that a vector takes as an input or output. Each holds 16 bytes."""
    return 2 if bits == 64 and components > 2 else 1


def cl_vector_size(scalar_size: i64, components: i64) -> i64:
    """OpenCL C gives three components the room of four, and aligns a vector to its size."""
    return scalar_size * (i64(4) if components == 3 else components)


def element(type_: i64) -> i64:
    """A column of a matrix, or a component of a vector; 0 for any other type that is spelt out in its word."""
    base, rows = base_of(type_), rows_of(type_)
    if base > Base.e5m2_t or rows < 2:
        return 0
    if columns_of(type_) == 1:
        return vector(base, 1)
    return with_layout(vector(base, rows), (type_ >> 14) & MAX_STRIDE if (type_ >> 13) & 1 else i64(0), False)
