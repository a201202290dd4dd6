"""The algebraic rules. Of those that match an instruction, the first wins. The tests check each by evaluation."""

from collections.abc import Callable, Iterator

from nir.enums import FP_PRESERVE, Fp
from nir.passes.patterns import FLUSH_DENORMALS, ROUND_TO_ZERO, WIDTH, Expr, Rule, Term, Var, alu
from nir.tables.opcodes import ALU_OPS, FLOAT_BITS, INT_BITS, OP_NUMBERS

x, y, z, w = (Var(name) for name in "xyzw")
p, q = Var("p", bits=1), Var("q", bits=1)
c, d, e = (Var(name, constant=True) for name in "cde")

SZ, INF, NAN = Fp.preserve_signed_zero, Fp.preserve_inf, Fp.preserve_nan


def _is_moderate(number: Term) -> Expr:
    """Both it and its reciprocal are normal."""
    return alu.iand(alu.fisnormal(number), alu.fisnormal(alu.frcp(number)))


def _shift(count: Term) -> Expr:
    """A shift counts modulo the width."""
    return alu.umod(count, WIDTH)


_power_of_two = alu.ieq(alu.bit_count(c), 1)
_positive_power_of_two = alu.iand(_power_of_two, alu.ilt(0, c))
_float_power_of_two = alu.iand(_is_moderate(c), alu.feq(alu.fabs(alu.frexp_sig(c)), 0.5))


def _log2(constant: Term) -> Expr:
    return alu.find_lsb(constant)


def _integer_arithmetic() -> Iterator[Rule]:
    yield Rule(alu.iadd(x, 0), x)
    yield Rule(alu.isub(x, x), 0)
    yield Rule(alu.isub(0, x), alu.ineg(x))
    yield Rule(alu.isub(x, c), alu.iadd(x, alu.ineg(c)))
    yield Rule(alu.isub(x, alu.ineg(y)), alu.iadd(x, y))
    yield Rule(alu.iadd(x, alu.ineg(y)), alu.isub(x, y))
    yield Rule(alu.isub(alu.iadd(x, y), y), x)
    yield Rule(alu.iadd(alu.isub(x, y), y), x)
    yield Rule(alu.isub(x, alu.iadd(x, y)), alu.ineg(y))
    yield Rule(alu.isub(x, alu.isub(x, y)), y)
    yield Rule(alu.ineg(alu.ineg(x)), x)
    yield Rule(alu.ineg(alu.isub(x, y)), alu.isub(y, x))
    yield Rule(alu.iabs(alu.iabs(x)), alu.iabs(x))
    yield Rule(alu.iabs(alu.ineg(x)), alu.iabs(x))

    yield Rule(alu.imul(x, 0), 0)
    yield Rule(alu.imul(x, 1), x)
    yield Rule(alu.imul(x, -1), alu.ineg(x))
    for op in alu.iadd, alu.imul, alu.iand, alu.ior, alu.ixor, alu.imin, alu.imax, alu.umin, alu.umax:
        yield Rule(op(op(x, c), d), op(x, op(c, d)))
    # Constants move outwards, where they meet, and where neighbouring addresses come to share the rest.
    offset = alu.iadd(x, c, once=True)
    yield Rule(alu.iadd(offset, y), alu.iadd(alu.iadd(x, y), c))
    for op in alu.imul, alu.ishl:
        yield Rule(op(offset, d), alu.iadd(op(x, d), op(c, d)))
    yield Rule(alu.iadd(alu.imul(x, y, once=True), alu.imul(x, z, once=True)), alu.imul(x, alu.iadd(y, z)))
    yield Rule(alu.imul(x, c), alu.ishl(x, _log2(c)), when=_power_of_two)
    yield Rule(alu.imul(alu.ishl(x, c), d), alu.imul(x, alu.ishl(d, c)))
    yield Rule(alu.ishl(alu.imul(x, c), d), alu.imul(x, alu.ishl(c, d)))
    yield Rule(alu.udiv(x, c), alu.ushr(x, _log2(c)), when=_power_of_two)
    yield Rule(alu.umod(x, c), alu.iand(x, alu.isub(c, 1)), when=_power_of_two)
    yield Rule(alu.imod(x, c), alu.iand(x, alu.isub(c, 1)), when=_positive_power_of_two)
    yield Rule(alu.idiv(x, 1), x)
    yield Rule(alu.idiv(x, -1), alu.ineg(x))
    yield Rule(alu.irem(x, 1), 0)

    for op in alu.imin, alu.imax, alu.umin, alu.umax, alu.iand, alu.ior:
        yield Rule(op(x, x), x)
        yield Rule(op(op(x, y), y), op(x, y))
    yield Rule(alu.umin(x, 0), 0)
    yield Rule(alu.umin(x, -1), x)
    yield Rule(alu.umax(x, 0), x)
    yield Rule(alu.umax(x, -1), -1)


def _bitwise() -> Iterator[Rule]:
    """-1 is also true, at one bit."""
    yield Rule(alu.inot(alu.inot(x)), x)
    for op, dual, neutral in (alu.iand, alu.ior, -1), (alu.ior, alu.iand, 0):
        yield Rule(op(x, neutral), x)
        yield Rule(op(x, ~neutral), ~neutral)
        yield Rule(op(x, alu.inot(x)), ~neutral)
        yield Rule(op(x, dual(x, y)), x)
        yield Rule(op(alu.inot(x, once=True), alu.inot(y, once=True)), alu.inot(dual(x, y)))
    yield Rule(alu.ixor(x, x), 0)
    yield Rule(alu.ixor(x, 0), x)
    yield Rule(alu.ixor(x, -1), alu.inot(x))
    yield Rule(alu.ixor(alu.ixor(x, y), y), x)

    for op in alu.ishl, alu.ishr, alu.ushr:
        yield Rule(op(x, 0), x)
        yield Rule(op(0, x), 0)
        yield Rule(op(op(x, c), d), op(x, alu.iadd(c, d)), when=alu.ult(alu.iadd(_shift(c), _shift(d)), WIDTH))
        yield Rule(op(x, alu.iand(y, c)), op(x, y), when=alu.ieq(_shift(alu.inot(c)), 0))
    yield Rule(alu.ushr(alu.ishl(x, c), c), alu.iand(x, alu.ushr(-1, c)))
    yield Rule(alu.ishl(alu.ushr(x, c), c), alu.iand(x, alu.ishl(-1, c)))
    yield Rule(alu.iand(alu.ushr(x, c), d), alu.ushr(x, c), when=alu.ieq(alu.ishl(alu.inot(d), c), 0))
    yield Rule(alu.iand(alu.ishl(x, c), d), 0, when=alu.ieq(alu.ushr(d, c), 0))


def _comparisons() -> Iterator[Rule]:
    for op, opposite in (alu.ieq, alu.ine), (alu.ige, alu.ilt), (alu.uge, alu.ult):
        yield Rule(op(x, x), True)
        yield Rule(opposite(x, x), False)
        yield Rule(alu.inot(op(x, y)), opposite(x, y))
        yield Rule(alu.inot(opposite(x, y)), op(x, y))
    yield Rule(alu.uge(x, 0), True)
    yield Rule(alu.ult(x, 0), False)
    yield Rule(alu.ult(x, 1), alu.ieq(x, 0))
    yield Rule(alu.uge(0, x), alu.ieq(x, 0))
    yield Rule(alu.ult(0, x), alu.ine(x, 0))
    yield Rule(alu.uge(x, 1), alu.ine(x, 0))
    for bounded in alu.iand(x, c), alu.umin(x, c), alu.umod(x, c):
        below = alu.iand(alu.ult(c, d), alu.ine(c, 0))
        yield Rule(alu.ult(bounded, d), True, when=below)
        yield Rule(alu.uge(bounded, d), False, when=below)
    for size in 2, 3, 4:
        for kind, unequal in ("i", alu.ine), ("f", alu.fneu):
            every, some = getattr(alu, f"ball_iequal{size}"), getattr(alu, f"bany_inequal{size}")
            yield Rule(every(getattr(alu, f"{kind}eq")(x, y), True), getattr(alu, f"ball_{kind}equal{size}")(x, y))
            yield Rule(some(unequal(x, y), False), getattr(alu, f"bany_{kind}nequal{size}")(x, y))
    yield Rule(alu.ieq(p, True), p)
    yield Rule(alu.ine(p, False), p)
    yield Rule(alu.ieq(p, False), alu.inot(p))
    yield Rule(alu.ine(p, True), alu.inot(p))
    for op in alu.ieq, alu.ine:
        yield Rule(op(alu.isub(x, y), 0), op(x, y))
        yield Rule(op(alu.ixor(x, y), 0), op(x, y))
        yield Rule(op(alu.iadd(x, c, once=True), d), op(x, alu.isub(d, c)))
        yield Rule(op(alu.ineg(x), 0), op(x, 0))

    yield Rule(alu.inot(alu.feq(x, y)), alu.fneu(x, y))
    yield Rule(alu.inot(alu.fneu(x, y)), alu.feq(x, y))
    yield Rule(alu.flt(x, x), False)
    for op in alu.flt, alu.fge, alu.feq, alu.fneu:
        yield Rule(op(alu.fneg(x), alu.fneg(y)), op(y, x))
    unordered = "NaN gives the other answer"
    yield Rule(alu.inot(alu.flt(x, y)), alu.fge(x, y), NAN, unordered)
    yield Rule(alu.inot(alu.fge(x, y)), alu.flt(x, y), NAN, unordered)
    yield Rule(alu.feq(x, x), True, NAN, unordered)
    yield Rule(alu.fge(x, x), True, NAN, unordered)
    yield Rule(alu.fneu(x, x), False, NAN, unordered)


def _selections() -> Iterator[Rule]:
    yield Rule(alu.bcsel(True, x, y), x)
    yield Rule(alu.bcsel(False, x, y), y)
    yield Rule(alu.bcsel(p, x, x), x)
    yield Rule(alu.bcsel(alu.inot(p), x, y), alu.bcsel(p, y, x))
    yield Rule(alu.bcsel(p, alu.bcsel(p, x, y), z), alu.bcsel(p, x, z))
    yield Rule(alu.bcsel(p, x, alu.bcsel(p, y, z)), alu.bcsel(p, x, z))
    both, either = alu.iand(p, q), alu.ior(p, q)
    yield Rule(alu.bcsel(p, alu.bcsel(q, x, y, once=True), y), alu.bcsel(both, x, y))
    yield Rule(alu.bcsel(p, x, alu.bcsel(q, x, y, once=True)), alu.bcsel(either, x, y))
    for op in alu.iadd, alu.imul, alu.fadd, alu.fmul:
        yield Rule(alu.bcsel(p, op(x, y, once=True), op(x, z, once=True)), op(x, alu.bcsel(p, y, z)))
    yield Rule(alu.bcsel(p, True, q), alu.ior(p, q))
    yield Rule(alu.bcsel(p, q, False), alu.iand(p, q))
    yield Rule(alu.bcsel(p, False, True), alu.inot(p))
    yield Rule(alu.bcsel(alu.ieq(x, y), x, y), y)
    yield Rule(alu.bcsel(alu.ine(x, y), x, y), x)
    for less, no_less, least, most in (alu.ilt, alu.ige, alu.imin, alu.imax), (alu.ult, alu.uge, alu.umin, alu.umax):
        yield Rule(alu.bcsel(less(x, y), x, y), least(x, y))
        yield Rule(alu.bcsel(less(x, y), y, x), most(x, y))
        yield Rule(alu.bcsel(no_less(x, y), x, y), most(x, y))
        yield Rule(alu.bcsel(no_less(x, y), y, x), least(x, y))
    for bits in INT_BITS:
        one, zero = Var("c", bits, constant=True), Var("d", bits, constant=True)
        yield Rule(alu.bcsel(p, one, zero), getattr(alu, f"b2i{bits}")(p), when=alu.iand(alu.ieq(c, 1), alu.ieq(d, 0)))


def _choices_of_constants() -> Iterator[Rule]:
    """An operation on constants folds, even if a condition picks them."""
    for op in alu.ieq, alu.ine, alu.ilt, alu.ige, alu.ult, alu.uge, alu.feq, alu.fneu, alu.flt, alu.fge:
        widths, base = (FLOAT_BITS, "f") if op(x, x).op[0] == "f" else (INT_BITS, "i")
        for order in (1,) if ALU_OPS[OP_NUMBERS[op(x, x).op]].commutes else (1, -1):

            def test(value: Term, op: Callable[..., Expr] = op, order: int = order) -> Expr:
                return op(*(value, e)[::order])

            yield Rule(test(alu.bcsel(p, c, d)), alu.bcsel(p, test(c), test(d)))
            further = alu.bcsel(q, d, x, once=True), alu.bcsel(q, x, d, once=True)
            for inner in further if base == "i" else ():
                yield Rule(test(alu.bcsel(p, c, inner, once=True)), alu.bcsel(p, test(c), test(inner)))
                yield Rule(test(alu.bcsel(p, inner, c, once=True)), alu.bcsel(p, test(inner), test(c)))
            for bits in widths:
                yield Rule(test(getattr(alu, f"b2{base}{bits}")(p)), alu.bcsel(p, test(1), test(0)))
    choice = alu.bcsel(p, c, d, once=True)
    for op in alu.iadd, alu.imul, alu.iand, alu.ior, alu.ishl, alu.fadd, alu.fmul:
        yield Rule(op(choice, e), alu.bcsel(p, op(c, e), op(d, e)))
    yield Rule(alu.fsub(e, choice), alu.bcsel(p, alu.fsub(e, c), alu.fsub(e, d)))
    for op in alu.i2f32, alu.u2f32, alu.f2i32, alu.f2u32, alu.ineg:
        yield Rule(op(choice), alu.bcsel(p, op(c), op(d)))

    for op in alu.iand, alu.ior:
        for number in alu.b2i32(p), alu.bcsel(p, -1, 0):
            first, second = (number._replace(srcs=(each, *number.srcs[1:]), once=True) for each in (p, q))
            yield Rule(op(first, second), number._replace(srcs=(op(p, q), *number.srcs[1:])))
    yield Rule(alu.iand(alu.b2i32(p), 1), alu.b2i32(p))
    yield Rule(alu.i2f32(alu.b2i32(p)), alu.b2f32(p))
    yield Rule(alu.u2f32(alu.b2i32(p)), alu.b2f32(p))
    yield Rule(alu.fmul(alu.b2f32(p, once=True), alu.b2f32(q, once=True)), alu.b2f32(alu.iand(p, q)))


def _unchanged(pattern: Expr, to: Term) -> Rule:
    """Arithmetic that keeps each number still makes a NaN quiet, and flushes a denormal if the shader asks."""
    return Rule(pattern, to, NAN, "a NaN keeps its payload", FLUSH_DENORMALS)


def _conversions() -> Iterator[Rule]:
    for bits in INT_BITS:
        same = Var("x", bits)
        for kind in "i2i", "u2u":
            convert = getattr(alu, f"{kind}{bits}")
            yield Rule(convert(same), same)
            for wider in (width for width in INT_BITS if width > bits):
                for inner_kind in "i2i", "u2u":
                    yield Rule(convert(getattr(alu, f"{inner_kind}{wider}")(same)), same)
    for bits in FLOAT_BITS:
        same, convert = Var("x", bits), getattr(alu, f"f2f{bits}")
        yield _unchanged(convert(same), same)
        for wider in (width for width in FLOAT_BITS if width > bits):
            yield _unchanged(convert(getattr(alu, f"f2f{wider}")(same)), same)
    for convert in alu.f2i32, alu.f2u32:
        yield Rule(convert(alu.ftrunc(x)), convert(x))

    for layout in "32_2x16", "32_4x8", "64_2x32", "64_4x16":
        pack, unpack = getattr(alu, f"pack_{layout}"), getattr(alu, f"unpack_{layout}")
        yield Rule(pack(unpack(x)), x)
        yield Rule(unpack(pack(x)), x)
    for layout in "32_2x16", "64_2x32":
        pack = getattr(alu, f"pack_{layout}_split")
        low, high = (getattr(alu, f"unpack_{layout}_split_{half}") for half in "xy")
        yield Rule(pack(low(x), high(x)), x)
        yield Rule(low(pack(x, y)), x)
        yield Rule(high(pack(x, y)), y)
    words = Var("x", 32), Var("y", 32)
    yield Rule(alu.ior(alu.u2u64(words[0]), alu.ishl(alu.u2u64(words[1]), 32)), alu.pack_64_2x32_split(x, y))
    yield Rule(alu.u2u32(alu.pack_64_2x32_split(x, y)), x)


def _exact_floats() -> Iterator[Rule]:
    yield Rule(alu.fneg(alu.fneg(x)), x, unless=FLUSH_DENORMALS)
    yield Rule(alu.fabs(alu.fneg(x)), alu.fabs(x))
    yield Rule(alu.fabs(alu.fabs(x)), alu.fabs(x))
    yield Rule(alu.fadd(x, alu.fneg(y)), alu.fsub(x, y))
    yield Rule(alu.fsub(x, alu.fneg(y)), alu.fadd(x, y))
    yield Rule(alu.fsub(x, c), alu.fadd(x, alu.fneg(c)), when=alu.fisnormal(c))
    yield Rule(alu.fsub(x, alu.ffloor(x, once=True)), alu.ffract(x))
    yield Rule(alu.fadd(x, x), alu.fmul(x, 2.0))
    yield Rule(alu.fmul(alu.fneg(x), alu.fneg(y)), alu.fmul(x, y))
    yield Rule(alu.fmul(alu.fneg(x), c), alu.fmul(x, alu.fneg(c)))
    yield Rule(alu.fmul(alu.fabs(x), alu.fabs(x)), alu.fmul(x, x))
    yield Rule(alu.fdiv(x, c), alu.fmul(x, alu.frcp(c)), when=_float_power_of_two)
    yield Rule(alu.fdiv(1.0, x), alu.frcp(x))
    for fma in alu.ffma, alu.ffma_weak:
        yield Rule(fma(x, 1.0, y), alu.fadd(x, y))
        yield Rule(fma(x, -1.0, y), alu.fsub(y, x))
        yield Rule(fma(x, y, -0.0), alu.fmul(x, y))
    yield Rule(alu.fmin(alu.fmax(x, 0.0), 1.0), alu.fsat(x))
    for within in alu.fsat(x), alu.b2f32(p):
        yield Rule(alu.fsat(within), within)
        yield Rule(alu.fmax(within, 0.0), within)
        yield Rule(alu.fmin(within, 1.0), within)
    yield Rule(alu.fsat(alu.fmax(x, 0.0)), alu.fsat(x))
    for op in alu.fmin, alu.fmax:
        yield Rule(op(op(x, y), y), op(x, y))
        yield Rule(op(op(x, c), d), op(x, op(c, d)))
    whole = alu.ffloor, alu.fceil, alu.ftrunc, alu.fround_even
    for op in whole:
        yield from (Rule(op(inner(x)), inner(x)) for inner in (*whole, alu.i2f32, alu.u2f32))


def _inexact_floats() -> Iterator[Rule]:
    yield _unchanged(alu.fadd(x, -0.0), x)
    yield _unchanged(alu.fsub(x, 0.0), x)
    yield _unchanged(alu.fmul(x, 1.0), x)
    yield _unchanged(alu.fmin(x, x), x)
    yield _unchanged(alu.fmax(x, x), x)
    yield Rule(alu.fmul(x, -1.0), alu.fneg(x), NAN, "a NaN keeps its payload")
    yield Rule(alu.fadd(x, 0.0), x, SZ | NAN, "-0 stays negative, and a NaN keeps its payload", FLUSH_DENORMALS)
    yield Rule(alu.fsub(0.0, x), alu.fneg(x), SZ | NAN, "+0 gives -0, and a NaN keeps its payload")
    yield Rule(alu.fneg(alu.fsub(x, y)), alu.fsub(y, x), SZ | NAN, "a zero or a NaN has the other sign")
    yield Rule(alu.fmax(alu.fmin(x, 1.0), 0.0), alu.fsat(x), NAN, "NaN gives 0, not 1")
    yield Rule(alu.fsub(x, x), 0.0, INF | NAN, "infinity and NaN give 0")
    annihilated = "infinity and NaN count as numbers, and a zero may have the other sign"
    yield Rule(alu.fmul(x, 0.0), 0.0, FP_PRESERVE, annihilated)
    for fma in alu.ffma, alu.ffma_weak:
        yield Rule(fma(x, 0.0, y), y, FP_PRESERVE, annihilated, FLUSH_DENORMALS)
        yield Rule(fma(x, y, 0.0), alu.fmul(x, y), SZ, "a product of -0 stays negative")
    yield Rule(alu.flrp(x, y, 0.0), x, FP_PRESERVE, annihilated, FLUSH_DENORMALS)
    yield Rule(alu.flrp(x, y, 1.0), y, FP_PRESERVE, annihilated, FLUSH_DENORMALS)
    yield Rule(alu.flrp(0.0, x, y), alu.fmul(x, y), FP_PRESERVE, annihilated)
    yield Rule(alu.flrp(x, y, alu.b2f32(p)), alu.bcsel(p, y, x), FP_PRESERVE, annihilated, FLUSH_DENORMALS)
    yield Rule(alu.fmul(x, alu.bcsel(p, 1.0, 0.0)), alu.bcsel(p, x, 0.0), FP_PRESERVE, annihilated, FLUSH_DENORMALS)
    for positive in alu.fabs(x), alu.fmul(x, x), alu.fexp2(x):
        yield Rule(alu.fmax(positive, 0.0), positive, NAN, "NaN stays NaN")
    for size in 2, 3, 4:
        yield Rule(getattr(alu, f"fdot{size}")(x, 0.0), 0.0, FP_PRESERVE, annihilated)
    yield Rule(alu.fdot4(alu.vec4(x, y, z, 0.0), w), alu.fdot3(alu.vec3(x, y, z), w), FP_PRESERVE, annihilated)

    # Apart, a product can fold or be shared. The late rules fuse it again if neither happens.
    unfused = "the product is rounded"
    yield Rule(alu.ffma_weak(x, y, z), alu.fadd(alu.fmul(x, y), z), Fp.no_contract, unfused)
    yield Rule(alu.ffma(c, d, x), alu.fadd(alu.fmul(c, d), x), Fp.no_contract, unfused)

    yield Rule(
        alu.fdiv(x, c),
        alu.fmul(x, alu.frcp(c)),
        Fp.no_recip | Fp.no_transform,
        "rounds twice",
        when=_is_moderate(c),
    )
    regrouped = "rounds and overflows at other points"
    yield Rule(
        alu.fmul(alu.fmul(x, c), d),
        alu.fmul(x, alu.fmul(c, d)),
        Fp.no_reassoc | INF,
        regrouped,
        when=_is_moderate(alu.fmul(c, d)),
    )
    yield Rule(
        alu.fadd(alu.fadd(x, c), d),
        alu.fadd(x, alu.fadd(c, d)),
        Fp.no_reassoc | INF | SZ,
        regrouped,
        when=_is_moderate(alu.fadd(c, d)),
    )

    reordered = Fp.no_reassoc | FP_PRESERVE
    for op in alu.fadd, alu.fsub:
        yield Rule(
            op(alu.fmul(x, y, once=True), alu.fmul(x, z, once=True)), alu.fmul(x, op(y, z)), reordered, regrouped
        )
    yield Rule(alu.fadd(alu.fmul(x, c, once=True), x), alu.fmul(x, alu.fadd(c, 1.0)), reordered, regrouped)
    yield Rule(alu.fadd(alu.fsub(c, x), d), alu.fsub(alu.fadd(c, d), x), reordered, regrouped)
    yield Rule(alu.fsub(c, alu.fadd(x, d)), alu.fsub(alu.fsub(c, d), x), reordered, regrouped)
    # Two scalars that scale a vector can be joined first, which takes one operation and not one for each component.
    vector, s, t = Var("v", spread=False), Var("s", spread=True), Var("t", spread=True)
    k = c._replace(spread=True)
    for first, second in (s, t), (s, k), (k, t):
        scaled = alu.fmul(vector, first, once=True)
        yield Rule(alu.fmul(scaled, second), alu.fmul(vector, alu.fmul(first, second)), reordered, regrouped)
    yield Rule(alu.flrp(x, x, y), x, reordered, regrouped, FLUSH_DENORMALS)

    rewritten = Fp.no_transform | FP_PRESERVE
    real = "holds for real numbers in the functions' domain only"
    either_mode = FLUSH_DENORMALS | ROUND_TO_ZERO
    yield Rule(alu.frcp(alu.frcp(x)), x, rewritten, real, either_mode)
    yield Rule(alu.frcp(alu.fsqrt(x, once=True)), alu.frsq(x), Fp.no_transform, "rounds once", ROUND_TO_ZERO)
    yield Rule(alu.frcp(alu.frsq(x)), alu.fsqrt(x), Fp.no_transform, "rounds once")
    yield Rule(alu.fexp2(alu.flog2(x)), x, rewritten, real, either_mode)
    yield Rule(alu.flog2(alu.fexp2(x)), x, rewritten, real, either_mode)
    yield Rule(alu.fsqrt(alu.fmul(x, x)), alu.fabs(x), rewritten, real)
    yield Rule(alu.fmul(alu.fsqrt(x), alu.fsqrt(x)), x, rewritten, real, FLUSH_DENORMALS)
    yield Rule(alu.fpow(x, 1.0), x, rewritten, real, FLUSH_DENORMALS)
    yield Rule(alu.fpow(x, 2.0), alu.fmul(x, x), rewritten, real)
    yield Rule(alu.fpow(x, 0.5), alu.fsqrt(x), rewritten, real)
    yield Rule(alu.fpow(2.0, x), alu.fexp2(x), rewritten, real)


def _fusions() -> Iterator[Rule]:
    product, fused = alu.fmul(x, y, once=True), "the product is not rounded"
    yield Rule(alu.fadd(product, z), alu.ffma(x, y, z), Fp.no_contract, fused)
    yield Rule(alu.fsub(product, z), alu.ffma(x, y, alu.fneg(z)), Fp.no_contract, fused)
    yield Rule(alu.fsub(z, alu.fmul(x, c, once=True)), alu.ffma(x, alu.fneg(c), z), Fp.no_contract, fused)
    yield Rule(alu.fsub(z, product), alu.ffma(alu.fneg(x), y, z), Fp.no_contract, fused)


RULES = (
    *_integer_arithmetic(),
    *_bitwise(),
    *_comparisons(),
    *_selections(),
    *_choices_of_constants(),
    *_conversions(),
    *_exact_floats(),
    *_inexact_floats(),
)

# These hide what RULES look for, so they wait until nothing else is left to do.
LATE_RULES = tuple(_fusions())
