"""Cooperative matrices: loads, stores and arithmetic. A product is summed in 64 bits, and rounded once."""

from functools import reduce

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.checking.values.shadows import worst
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import bit_patterns, floats, signed, uniform, zeros
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.paths import Index
from drivers.sim.memory.shares import DEFINED, Scattered, Shares, is_float, rounded, run, scope_size, widened

_BINARY = ("fadd", "fsub", "fmul", "fdiv", "iadd", "isub", "imul", "idiv", "udiv")


def _matrices(c: Compiler, instr: nir.Intrinsic, names: str) -> list[Shares]:
    return [Shares(c, instr.named[name]) for name in names.split()]


def _alike(instr: nir.Intrinsic, *matrices: Shares) -> None:
    if len({(matrix.rows, matrix.columns, matrix.type.scope, matrix.dtype) for matrix in matrices}) != 1:
        raise Unsupported(f"{instr.op} is simulated for matrices of one size, scope and width")


@simulates("cmat_length")
def length(c: Compiler, instr: nir.Intrinsic) -> None:
    type_ = instr.indices["cmat_desc"]
    if not isinstance(type_, nir.CoopMatrix):
        raise Unsupported(f"cmat_length is asked of a {type_}")
    c.define_constant(instr, uniform(-(-type_.rows * type_.columns // scope_size(c, type_)) & 0xFFFFFFFF))


@simulates("cmat_construct")
def construct(c: Compiler, instr: nir.Intrinsic) -> Step:
    target, value = Shares(c, instr.named["dst"]), c.carried(instr.named["value"])
    if instr.named["value"].bit_size != target.element.bit_size:
        raise Unsupported("the scalar of cmat_construct is not as wide as the matrix's elements")
    return lambda m: target.write(m, m.values[value], worst([m.shadows.get(value)]))


@simulates("cmat_copy", "cmat_bitcast")
def copy(c: Compiler, instr: nir.Intrinsic) -> Step:
    target, source = _matrices(c, instr, "dst src")
    _alike(instr, target, source)
    return lambda m: target.write(m, *source.read_with_origins(m))


@simulates("cmat_extract", "cmat_insert")
def element(c: Compiler, instr: nir.Intrinsic) -> Step:
    named, source = instr.named, Shares(c, instr.named["src"])
    target = Shares(c, named["dst"]) if "dst" in named else source
    _alike(instr, target, source)
    if named.get("value", instr).bit_size != source.element.bit_size:
        raise Unsupported(f"the scalar of {instr.op} is not as wide as the matrix's elements")
    index = Index(named["index"], source.dtype.itemsize, source.length)
    access = c.access(target.path._replace(indices=(*target.path.indices, index)), writes="dst" in named)
    slot = c.carried(named["value"]) if "dst" in named else c.define(instr)

    def extract(m: Machine) -> None:
        m.values[slot] = access.load(m, source.one)

    def insert(m: Machine) -> None:
        target.write(m, *source.read_with_origins(m))
        access.store(m, source.one, m.values[slot], m.shadows.get(slot))

    return insert if "dst" in named else extract


@simulates("cmat_load", "cmat_store")
def transfer(c: Compiler, instr: nir.Intrinsic) -> Step:
    stores, layout = instr.op == "cmat_store", instr.indices["matrix_layout"]
    if layout not in ("row_major", "col_major"):
        raise Unsupported(f"the matrix layout {layout} is not simulated")
    matrix, stride = Shares(c, instr.named["src" if stores else "dst"]), c.slot(instr.named["stride"])
    memory = Scattered(c, instr, matrix)
    unit = memory.path.stride if instr.named["memory"].op == "deref_array" else memory.path.type.size

    def step(m: Machine) -> None:
        matrix.require_whole_scopes(m)
        numbers = matrix.numbers(m)
        outer, inner = np.divmod(numbers, matrix.columns)[:: 1 if layout == "row_major" else -1]
        offsets = outer * (m.values[stride].astype(np.int64) * unit) + inner * matrix.dtype.itemsize
        shares, origins = matrix.read_with_origins(m) if stores else (zeros(matrix.element.bit_size, 1), DEFINED)
        loaded = memory.transfer(m, offsets, numbers < matrix.rows * matrix.columns, shares, origins, stores)
        if not stores:
            matrix.write(m, *loaded)

    return step


def _numbers(matrix: Shares, value: Array, is_signed: bool) -> Array:
    if is_float(matrix.element.base):
        return floats(widened(value, matrix.element.base)).astype(np.float64)
    return (signed(value) if is_signed else value).astype(np.int64)


@simulates("cmat_muladd")
def multiply_add(c: Compiler, instr: nir.Intrinsic) -> Step:
    target, *operands = _matrices(c, instr, "dst a b c")
    signs, saturates, bits = instr.indices["cmat_signed"], instr.indices["saturate"], target.element.bit_size
    a, b, addend = operands
    sizes = (a.rows, a.columns, b.columns, addend.rows, addend.columns)
    kinds = {(is_float(matrix.element.base), matrix.type.scope) for matrix in (target, *operands)}
    if sizes != (target.rows, b.rows, target.columns, target.rows, target.columns) or len(kinds) != 1:
        raise Unsupported("a product is simulated for matrices whose sizes suit it, all of integers or all of floats")
    if saturates and (bits == 64 or is_float(target.element.base)):
        raise Unsupported("a saturating product is simulated for integers of up to 32 bits")
    limits = np.iinfo(f"{'i' if 'Result' in signs else 'u'}{bits // 8}")

    def step(m: Machine) -> None:
        shares, origins = zip(*(matrix.read_with_origins(m) for matrix in operands), strict=True)
        left, right, total = (
            _numbers(matrix, matrix.assemble(m, share), name in signs)
            for matrix, share, name in zip(operands, shares, "ABC", strict=True)
        )
        spoilt = DEFINED
        if any(each is not DEFINED for each in origins):  # An element of A spoils a row, and one of B a column.
            rows, columns, own = (matrix.assemble(m, each) for matrix, each in zip(operands, origins, strict=True))
            spoilt = np.maximum(np.maximum(rows.max(axis=2, keepdims=True), columns.max(axis=1, keepdims=True)), own)
        total = left @ right + total
        if total.dtype.kind == "f":
            target.write_whole(m, rounded(bit_patterns(total), target.element), spoilt)
        else:
            total = total.clip(limits.min, limits.max) if saturates else total
            target.write_whole(m, total.astype(target.dtype), spoilt)

    return step


def _converted(instr: nir.Intrinsic, value: Array, source: Shares, target: Shares) -> Array:
    indices, base, bits = instr.indices, source.element.base, target.element.bit_size
    mode, sign = indices["rounding_mode"], "i" if "A" in indices["cmat_signed"] else "u"
    if not is_float(target.element.base):
        if not is_float(base):
            return run(f"{sign}2{sign}{bits}", value)
        whole = {"rtne": "fround_even", "ru": "fceil", "rd": "ffloor"}.get(mode, "ftrunc")
        return run(f"f2{'i' if 'Result' in indices['cmat_signed'] else 'u'}{bits}", run(whole, widened(value, base)))
    if not is_float(base):
        down, up = run(f"{sign}2f64_rd", value), run(f"{sign}2f64_ru", value)
        exact = np.where(down & 1, down, up)
        value = exact if bits < 64 else run(f"{sign}2f64{'' if mode == 'undef' else f'_{mode}'}", value)
    return rounded(widened(value, base), target.element, mode, indices["saturate"])


@simulates("cmat_convert", "cmat_transpose")
def convert(c: Compiler, instr: nir.Intrinsic) -> Step:
    target, source = _matrices(c, instr, "dst src")
    transposes = instr.op == "cmat_transpose"
    size = (source.columns, source.rows) if transposes else (source.rows, source.columns)
    if size != (target.rows, target.columns) or source.type.scope != target.type.scope:
        raise Unsupported(f"{instr.op} cannot make a {target.type} of a {source.type}")
    if transposes:
        return lambda m: target.write_whole(m, _converted(instr, source.whole(m).transpose(0, 2, 1), source, target))

    def step(m: Machine) -> None:
        shares, origins = source.read_with_origins(m)
        target.write(m, _converted(instr, shares, source, target), origins)

    return step


@simulates("cmat_unary_op", "cmat_binary_op", "cmat_scalar_op")
def arithmetic(c: Compiler, instr: nir.Intrinsic) -> Step:
    target, *operands = _matrices(c, instr, "dst a b" if instr.op == "cmat_binary_op" else "dst a")
    scalars = [c.slot(instr.named["b"])] if instr.op == "cmat_scalar_op" else []
    op, base = instr.indices["alu_op"], target.element.base
    _alike(instr, target, *operands)
    if op not in (("fneg", "ineg") if instr.op == "cmat_unary_op" else _BINARY) or is_float(base) != (op[0] == "f"):
        raise Unsupported(f"{instr.op} is not simulated with {op} on {base}")
    if scalars and instr.named["b"].bit_size != target.element.bit_size:
        raise Unsupported("the scalar of cmat_scalar_op is not as wide as the matrix's elements")

    def step(m: Machine) -> None:
        shares, origins = zip(*(matrix.read_with_origins(m) for matrix in operands), strict=True)
        values = [*shares, *(m.values[slot] for slot in scalars)]
        result = run(op, *[widened(value, base) for value in values])
        target.write(
            m, result if result.dtype == target.dtype else rounded(result, target.element), reduce(np.maximum, origins)
        )

    return step
