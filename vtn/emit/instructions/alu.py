"""ALU instructions. Most are one row of the translator's tables. vtn.emit.lowering replaces those with no form here."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from nir.enums import Base, Fp, Kind
from nir.generated import op as alu
from nir.tables.opcodes import ALU_OPS, AluOp
from vtn.emit import tables
from vtn.emit.core.emitter import ALU, Emitter, Held
from vtn.emit.core.module import NO_MEMBER, PAIR, bits_in, float_base, is_integer, signed_base, unsigned_base
from vtn.emit.core.values import (
    add_origin,
    base_of,
    constant_at,
    define_copy,
    free_base,
    integer_base,
    lane,
    origin_of,
    read,
    resized,
    wanted_base,
)
from vtn.emit.instructions import floats
from vtn.emit.memory import pointers
from vtn.spirv.generated import glsl, op
from vtn.spirv.generated.enums import Decoration

_KEEPING_NAN: Final[dict[int, int]] = tables.KEEPING_NAN
_SECOND_RESULTS: Final[dict[int, int]] = tables.SECOND_RESULTS
_INFINITIES: Final = {16: 0x7C00, 32: 0x7F800000, 64: 0x7FF << 52}
_SEARCH_DEPTH: Final = 4


@final
class Form:
    """What the handlers need of an opcode's rows, in fields that compiled code reads fast."""

    def __init__(self, opcode: int, row: AluOp) -> None:
        form = tables.ALU_FORMS.get(opcode, tables.AluForm(0))
        self.number: Final[i64] = form.number
        self.is_glsl: Final[bool] = form.is_glsl
        self.logical: Final[i64] = form.logical
        self.takes_floats: Final[bool] = row.srcs[0].base == "float"
        self.gives_floats: Final[bool] = row.dest.base == "float"
        self.source_size: Final[i64] = row.srcs[0].components  # It is 0 if the opcode works on each component.
        self.fp_math: Final[i64] = row.fp_math


_FORMS: Final = [Form(opcode, row) for opcode, row in enumerate(ALU_OPS)]


def operand(e: Emitter, index: i64, base: i64) -> i64:
    """A source of the current instruction."""
    return read(e, e.source(index), e.n.aux(e.node, index), source_size(e), base)


def source_size(e: Emitter) -> i64:
    size = _FORMS[e.n.op(e.node)].source_size
    return size if size != 0 else e.n.components(e.node)


def source_bits(e: Emitter, index: i64) -> i64:
    return e.n.bits(e.source(index))


def source_base(e: Emitter, index: i64) -> i64:
    return base_of(e, e.source(index), e.n.aux(e.node, index), source_size(e))


def integer_operand(e: Emitter, index: i64, like: i64 = 0) -> i64:
    """Of either signedness. A constant gets that of `like`."""
    base = source_base(e, index)
    if not is_integer(base):
        base = like if like != 0 and bits_in(like) == source_bits(e, index) else unsigned_base(source_bits(e, index))
    return operand(e, index, base)


def float_operand(e: Emitter, index: i64) -> i64:
    return operand(e, index, float_base(source_bits(e, index)))


def integer_result(e: Emitter) -> i64:
    """The base for a result whose signedness is free."""
    bits, wanted, given = e.n.bits(e.node), wanted_base(e, e.node), source_base(e, 0)
    if is_integer(wanted):
        return wanted
    return given if is_integer(given) and bits_in(given) == bits else unsigned_base(bits)


def _is_spread(e: Emitter, index: i64) -> bool:
    """Whether all the components that a source gives are one."""
    source, swizzle = e.source(index), e.n.aux(e.node, index)
    first = origin_of(e, source, swizzle & 15)
    for component in range(1, source_size(e)):
        other = origin_of(e, source, lane(swizzle, component))
        if other != first and (
            constant_at(e, first >> 4, first & 15) < 0
            or constant_at(e, first >> 4, first & 15) != constant_at(e, other >> 4, other & 15)
        ):
            return False
    return True


def _scalar_operand(e: Emitter, index: i64, component: i64, base: i64) -> i64:
    return read(e, e.source(index), lane(e.n.aux(e.node, index), component), 1, base)


def constant_operand(e: Emitter, index: i64) -> int:
    """The bits of a source that is one constant in every component, or -1."""
    return constant_at(e, e.source(index), e.n.aux(e.node, index) & 15) if _is_spread(e, index) else -1


def is_copy(e: Emitter) -> bool:
    """If the current instruction is a mov or a vec, note where its components come from."""
    n, handle = e.n, e.node
    opcode, count = n.op(handle), n.components(handle)
    if opcode > alu.vec16:
        return False
    for component in range(count):
        index = i64(0) if opcode == alu.mov else component
        add_origin(e, n.source(handle, index), lane(n.aux(handle, index), component - index))
    define_copy(e, count)
    return True


def compute(e: Emitter) -> None:
    opcode = e.n.op(e.node)
    first: i64 = 1 if opcode == alu.bcsel else 0
    if len(e.pointers) != 0 and (
        source_base(e, first) == Held.pointer or source_base(e, e.n.sources(e.node) - 1) == Held.pointer
    ):
        pointers.compute_on_pointers(e, first)
        return
    handler = ALU.by_op[opcode]
    if handler is not None:
        handler(e)
    else:
        plain(e)


def plain(e: Emitter) -> None:
    form = _FORMS[e.n.op(e.node)]
    if form.number == 0:
        raise e.refuse("SPIR-V has no such operation")
    if form.takes_floats or form.gives_floats:
        _float_operation(e, form, form.number)
        return
    n, m = e.n, e.m
    is_boolean = source_bits(e, 0) == 1
    base = i64(Base.bool) if n.bits(e.node) == 1 else integer_result(e)
    like = source_base(e, 0) if base == Base.bool else base
    like = like if is_integer(like) else i64(0)
    type_, a = m.computed(base, n.components(e.node)), integer_operand(e, 0, like)
    m.enable_arithmetic(unsigned_base(source_bits(e, 0)))
    if form.is_glsl:
        made = m.glsl(form.number, type_, [a, integer_operand(e, 1, like)] if n.sources(e.node) == 2 else [a])
    elif n.sources(e.node) == 2:
        made = m.binary(form.logical if is_boolean else form.number, type_, a, integer_operand(e, 1, like))
    else:
        made = m.unary(form.logical if is_boolean else form.number, type_, a)
    e.define(made, base, n.components(e.node))


def _float_operation(e: Emitter, form: Form, number: i64) -> None:
    n, m = e.n, e.m
    bits, count, sources = n.bits(e.node), n.components(e.node), n.sources(e.node)
    base = float_base(bits) if form.gives_floats else unsigned_base(bits)
    given = float_base(source_bits(e, 0)) if form.takes_floats else i64(Base.uint)
    if form.is_glsl and given != Base.float:
        is_elementary = glsl.Radians <= number <= glsl.Log2
        if (is_elementary and given == Base.double) or glsl.PackSnorm4x8 <= number <= glsl.PackHalf2x16:
            raise e.refuse("SPIR-V has no such operation at this width")
    m.enable_arithmetic(given)
    type_, a = m.computed(base, count), operand(e, 0, given)
    if form.is_glsl or sources == 3:
        operands: list[int] = [a]
        for index in range(1, sources):
            operands.append(
                operand(e, index, given) if number != glsl.Ldexp or not form.is_glsl else operand(e, index, Base.int)
            )
        made = m.glsl(number, type_, operands) if form.is_glsl else m.compute(number, type_, operands)
    elif sources == 2:
        made = m.binary(number, type_, a, operand(e, 1, given))
    else:
        made = m.unary(number, type_, a)
    define_float(e, made, base, given)


def define_float(e: Emitter, id_: i64, base: i64, given: i64) -> None:
    """`given` is the base of the operands."""
    floats.control(e, id_, base, given, _FORMS[e.n.op(e.node)].fp_math)
    e.define(id_, base, e.n.components(e.node))


# Choices and comparisons


@ALU.handles(alu.bcsel)
def select(e: Emitter) -> None:
    m, count = e.m, e.n.components(e.node)
    base = source_base(e, 1)
    base = base if base != Held.constant else source_base(e, 2)
    base = base if base != Held.constant else free_base(e, e.node)
    type_ = m.computed(base, count)
    if base == PAIR or (m.minor >= 4 and _is_spread(e, 0)):  # Before 1.4, each component needs a condition.
        condition = read(e, e.source(0), (e.n.aux(e.node, 0) & 15) * 0x11, 2 if base == PAIR else 1, Base.bool)
    else:
        condition = operand(e, 0, Base.bool)
    e.define(m.compute(op.Select, type_, [condition, operand(e, 1, base), operand(e, 2, base)]), base, count)


@ALU.handles(alu.fneu)
def unequal(e: Emitter) -> None:
    """A driver may fold `x != x`, and may not fold IsNan."""
    if float_operand(e, 0) == float_operand(e, 1):
        _classify(e, op.IsNan)
    else:
        plain(e)


@ALU.handles(alu.feq)
def equal(e: Emitter) -> None:
    if e.n.is_op(e.source(0), Kind.alu, alu.fabs) and constant_operand(e, 1) == _INFINITIES[source_bits(e, 1)]:
        _classify(e, op.IsInf)
    else:
        plain(e)


def _classify(e: Emitter, opcode: i64) -> None:
    made = e.m.unary(opcode, e.m.vector(Base.bool, source_size(e)), float_operand(e, 0))
    define_float(e, made, Base.bool, float_base(source_bits(e, 0)))


def _named(*prefixes: str) -> list[int]:
    return [opcode for opcode, row in enumerate(ALU_OPS) if row.name.startswith(prefixes)]


_ALL_EQUAL: Final = frozenset(_named("ball_"))


@ALU.handles(*_named("ball_", "bany_"))
def compare_vectors(e: Emitter) -> None:
    m, opcode = e.m, e.n.op(e.node)
    is_all, type_ = opcode in _ALL_EQUAL, m.vector(Base.bool, source_size(e))
    if _FORMS[opcode].takes_floats:
        each = m.binary(_FORMS[alu.feq if is_all else alu.fneu].number, type_, float_operand(e, 0), float_operand(e, 1))
    elif source_bits(e, 0) == 1 and constant_operand(e, 1) == int(is_all):
        each = operand(e, 0, Base.bool)
    else:
        form = _FORMS[alu.ieq if is_all else alu.ine]
        each = m.binary(
            form.logical if source_bits(e, 0) == 1 else form.number, type_, integer_operand(e, 0), integer_operand(e, 1)
        )
    e.define(m.unary(op.All if is_all else op.Any, m.vector(Base.bool, 1), each), Base.bool, 1)


# Integers


@ALU.handles(alu.udiv, alu.umod, alu.bitfield_reverse)
def of_one_type(e: Emitter) -> None:
    base = unsigned_base(e.n.bits(e.node))
    e.result(_FORMS[e.n.op(e.node)].number, base, [operand(e, index, base) for index in range(e.n.sources(e.node))])


def _greatest(e: Emitter, handle: i64, component: i64, depth: i64) -> int:
    """A number that a 32-bit value does not exceed."""
    n, origin = e.n, origin_of(e, handle, component)
    handle, most = origin >> 4, constant_at(e, handle, component)
    if most >= 0 or depth == 0 or handle >= n.count or n.kind(handle) != Kind.alu or n.sources(handle) != 2:
        return most if most >= 0 else 0xFFFFFFFF
    opcode, last = n.op(handle), lane(n.aux(handle, 1), origin & 15)
    left = _greatest(e, n.source(handle, 0), lane(n.aux(handle, 0), origin & 15), depth - 1)
    right = _greatest(e, n.source(handle, 1), last, depth - 1)
    if opcode == alu.iand or opcode == alu.umin:
        return min(left, right)
    if opcode == alu.ushr and constant_at(e, n.source(handle, 1), last) >= 0:
        return left >> (right % 32)
    most = left + right if opcode == alu.iadd or opcode == alu.ior else left * right if opcode == alu.imul else -1
    most = left << right if opcode == alu.ishl and right < 32 else most
    return min(most, 0xFFFFFFFF) if most >= 0 else 0xFFFFFFFF


@ALU.handles(alu.ishl, alu.ishr, alu.ushr)
def shift(e: Emitter) -> None:
    """NIR counts modulo the width, and its rules rely on that. SPIR-V leaves a longer shift undefined."""
    m, bits, count, base = e.m, e.n.bits(e.node), e.n.components(e.node), integer_result(e)
    type_, constant = m.computed(base, count), constant_operand(e, 1)
    if constant >= 0:
        distance = m.splat(Base.uint, count, constant % int(bits))
    else:
        distance = integer_operand(e, 1)
        for component in range(count):
            if _greatest(e, e.source(1), lane(e.n.aux(e.node, 1), component), _SEARCH_DEPTH) >= bits:
                distance = m.binary(
                    op.BitwiseAnd, m.vector(Base.uint, count), distance, m.splat(Base.uint, count, bits - 1)
                )
                break
    e.define(m.binary(_FORMS[e.n.op(e.node)].number, type_, integer_operand(e, 0, base), distance), base, count)


@ALU.handles(alu.ubitfield_extract, alu.ibitfield_extract, alu.bitfield_insert)
def bit_field(e: Emitter) -> None:
    """SPIR-V has one offset and one count for all components."""
    n, m = e.n, e.m
    number, count, values = _FORMS[n.op(e.node)].number, n.components(e.node), n.sources(e.node) - 2
    base = integer_base(e, e.source(0), n.aux(e.node, 0), count)
    if _is_spread(e, values) and _is_spread(e, values + 1):
        operands: list[int] = [operand(e, index, base) for index in range(values)]
        e.result(
            number,
            base,
            [*operands, _scalar_operand(e, values, 0, Base.uint), _scalar_operand(e, values + 1, 0, Base.uint)],
        )
        return
    scalars: list[int] = []
    for component in range(count):
        operands = [
            _scalar_operand(e, index, component, base if index < values else i64(Base.uint))
            for index in range(values + 2)
        ]
        scalars.append(m.compute(number, m.computed(base, 1), operands))
    e.result(op.CompositeConstruct, base, scalars)


@ALU.handles(alu.find_lsb, alu.ufind_msb)
def find_bit(e: Emitter) -> None:
    m, bits, count, number = e.m, source_bits(e, 0), e.n.components(e.node), _FORMS[e.n.op(e.node)].number
    if bits == 32:
        plain(e)
    elif number == glsl.FindILsb:
        base = signed_base(bits)
        resized(e, m.glsl(number, m.computed(base, count), [integer_operand(e, 0)]), base, count, 32)
    else:
        raise e.refuse("SPIR-V finds the highest bit of 32 bits alone")


def _second_result(e: Emitter, made: i64, base: i64) -> None:
    count = e.n.components(e.node)
    e.define(e.m.binary(op.CompositeExtract, e.m.vector(base, count), made, 1), base, count)


@ALU.handles(*_SECOND_RESULTS)
def high_part(e: Emitter) -> None:
    m, base = e.m, unsigned_base(e.n.bits(e.node))
    half = m.computed(base, e.n.components(e.node))
    operands: list[int] = [operand(e, 0, base), operand(e, 1, base)]
    _second_result(e, m.compute(_SECOND_RESULTS[e.n.op(e.node)], m.type(op.TypeStruct, [half, half]), operands), base)


# Floats


@ALU.handles(alu.fmin, alu.fmax)
def min_or_max(e: Emitter) -> None:
    opcode = e.n.op(e.node)
    keeps_nan = (e.n.flags(e.node) & Fp.preserve_nan) != 0
    _float_operation(e, _FORMS[opcode], _KEEPING_NAN[opcode] if keeps_nan else _FORMS[opcode].number)


@ALU.handles(alu.fsat)
def saturate(e: Emitter) -> None:
    m, base, count = e.m, float_base(e.n.bits(e.node)), e.n.components(e.node)
    number = glsl.NClamp if (e.n.flags(e.node) & Fp.preserve_nan) != 0 else glsl.FClamp
    type_ = m.computed(base, count)
    define_float(
        e, m.glsl(number, type_, [float_operand(e, 0), m.splat(base, count, 0), m.number(base, count, 1.0)]), base, base
    )


@ALU.handles(alu.frcp)
def reciprocal(e: Emitter) -> None:
    m, base, count = e.m, float_base(e.n.bits(e.node)), e.n.components(e.node)
    type_ = m.computed(base, count)
    define_float(e, m.binary(op.FDiv, type_, m.number(base, count, 1.0), float_operand(e, 0)), base, base)


def _product(e: Emitter, base: i64) -> i64:
    """Of the first two sources."""
    m, count = e.m, e.n.components(e.node)
    type_ = m.computed(base, count)
    for index in range(2 if count > 1 else 0):
        if _is_spread(e, index) and source_base(e, index) != Held.constant:
            return m.binary(
                op.VectorTimesScalar, type_, operand(e, 1 - index, base), _scalar_operand(e, index, 0, base)
            )
    return m.binary(op.FMul, type_, operand(e, 0, base), operand(e, 1, base))


@ALU.handles(alu.fmul)
def multiply(e: Emitter) -> None:
    base = float_base(e.n.bits(e.node))
    define_float(e, _product(e, base), base, base)


@ALU.handles(alu.ffma, alu.fmad)
def multiply_add(e: Emitter) -> None:
    """What the optimiser fused is the driver's to fuse again. A product that must be fused forbids contraction."""
    m, base, opcode = e.m, float_base(e.n.bits(e.node)), e.n.op(e.node)
    if opcode == alu.ffma and (e.n.flags(e.node) & Fp.no_contract) != 0:
        plain(e)
        return
    product = _product(e, base)
    if opcode == alu.fmad and not floats.has_fast_math_default(e):
        m.mark(product, NO_MEMBER, Decoration.NoContraction)
    else:
        define_float(e, product, base, base)
    define_float(e, m.binary(op.FAdd, m.vector(base, e.n.components(e.node)), product, operand(e, 2, base)), base, base)


@ALU.handles(alu.frexp_sig, alu.frexp_exp)
def split_exponent(e: Emitter) -> None:
    m, base, count = e.m, float_base(source_bits(e, 0)), e.n.components(e.node)
    pair = m.type(op.TypeStruct, [m.computed(base, count), m.vector(Base.int, count)])
    made = m.glsl(glsl.FrexpStruct, pair, [float_operand(e, 0)])
    if e.n.op(e.node) == alu.frexp_exp:
        _second_result(e, made, Base.int)
    else:
        e.define(m.binary(op.CompositeExtract, m.vector(base, count), made, 0), base, count)


def has_form(opcode: int) -> bool:
    return _FORMS[opcode].number != 0 or ALU.by_op[opcode] is not None
