"""The ALU opcodes: each one's types, laws and meaning, stated once.

An opcode's number is its index in `ALU_OPS`. Names, operand order and types are those of Mesa 26.2.3,
except in rows marked `ours`.

All unsized operands and an unsized result share one width, which is one of the row's `bits`.

`expr` is C. The sources are `a`, `b`, `c` and so on; a fixed-size vector is an array, and a vector result
is its components separated by commas. Integers arrive extended to at least 32 bits, and the result is cut
to its width. Halves arrive as doubles, and the result is rounded once. `controls` is the shader's float
controls, and the helpers are those of core/eval_support.h. These stand for facts about the width:

    $bits                  the width
    $U                     an unsigned type of at least 32 bits that holds it, for arithmetic that wraps
    $smin, $smax, $umax    the integer limits
    $min_normal            the smallest normal float
    $fl(x)                 an intermediate result, rounded
    $fma, $nextafter       those functions

Where SPIR-V leaves a result undefined, the row still picks one, so that evaluation never traps. `undefined` names
those cases, and drivers/sim/checking/arithmetic.py has the test of each.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from nir.enums import FP_EXACT, FP_PRESERVE, Fp

FLOAT_BITS = (16, 32, 64)
INT_BITS = (8, 16, 32, 64)
ALL_BITS = (1, *INT_BITS)
VECTOR_SIZES = (2, 3, 4, 5, 8, 16)
SOURCE_NAMES = "abcdefghijklmnop"

Rounding = Literal["shader", "rtne", "rtz", "ru", "rd"]
EXPLICIT_ROUNDINGS: tuple[Rounding, ...] = ("rtne", "rtz", "ru", "rd")


class AluType(NamedTuple):
    base: Literal["int", "uint", "float", "bool"]
    bits: int = 0  # 0: unsized
    components: int = 0  # 0: the op works on each component

    def sized(self, bits: int) -> "AluType":
        return self._replace(bits=bits)

    def vec(self, components: int) -> "AluType":
        return self._replace(components=components)


class AluOp(NamedTuple):
    name: str
    dest: AluType
    srcs: tuple[AluType, ...]
    expr: str
    bits: tuple[int, ...] = ()  # the widths of the unsized types; empty when all are sized
    commutes: bool = False  # the first two sources may swap
    associates: bool = False  # for floats, only where no_reassoc is clear
    fp_math: int = 0  # the float flags that mean something here
    rounding: Rounding = "rtne"  # "shader": as the float controls say for the result's width
    keeps_nan: bool = False  # a NaN keeps its payload; otherwise a NaN result is the positive quiet one
    ours: bool = False  # Mesa has no such opcode
    doc: str = ""
    undefined: tuple[str, ...] = ()


INT, UINT, FLOAT, BOOL = AluType("int"), AluType("uint"), AluType("float"), AluType("bool")
BOOL1, BOOL32 = BOOL.sized(1), BOOL.sized(32)
INT16, INT32, INT64 = INT.sized(16), INT.sized(32), INT.sized(64)
UINT8, UINT16, UINT32, UINT64 = (UINT.sized(bits) for bits in INT_BITS)
FLOAT16, FLOAT32 = FLOAT.sized(16), FLOAT.sized(32)

COMMUTES, ASSOCIATES = 1, 2


def _op(
    name: str,
    dest: AluType,
    srcs: tuple[AluType, ...],
    expr: str,
    laws: int = 0,
    *,
    bits: tuple[int, ...] | None = None,
    fp_math: int | None = None,
    rounding: Rounding = "rtne",
    keeps_nan: bool = False,
    ours: bool = False,
    doc: str = "",
    undefined: str = "",
) -> AluOp:
    """A row. Its types give the usual `bits` and `fp_math`."""
    types = (dest, *srcs)
    if bits is None:
        unsized = next((type_.base for type_ in types if not type_.bits), "")
        bits = {"float": FLOAT_BITS, "int": INT_BITS, "uint": INT_BITS, "bool": (1, 32), "": ()}[unsized]
    if fp_math is None:
        fp_math = FP_PRESERVE | FP_EXACT if any(type_.base == "float" for type_ in types) else 0
    commutes, associates = bool(laws & COMMUTES), bool(laws & ASSOCIATES)
    cases = tuple(undefined.split())
    return AluOp(name, dest, srcs, expr, bits, commutes, associates, fp_math, rounding, keeps_nan, ours, doc, cases)


def _each(template: str, count: int, separator: str) -> str:
    """`template` for each component, whose index stands in for {0}."""
    return separator.join(template.format(index) for index in range(count))


def _float_sum(template: str, count: int) -> str:
    """The terms added from the left, with every partial sum rounded."""
    total = template.format(0)
    for index in range(1, count):
        total = f"$fl({total} + {template.format(index)})"
    return total


def _moves() -> Iterator[AluOp]:
    yield _op("mov", UINT, (UINT,), "a", bits=ALL_BITS)
    for n in VECTOR_SIZES:
        yield _op(f"vec{n}", UINT.vec(n), (UINT.vec(1),) * n, ", ".join(SOURCE_NAMES[:n]), bits=ALL_BITS)
    yield _op("bcsel", UINT, (BOOL1, UINT, UINT), "a ? b : c", bits=ALL_BITS)


def _integer_arithmetic() -> Iterator[AluOp]:
    ints, uints = (INT, INT), (UINT, UINT)
    division = "zero_divisor quotient_overflows"
    remainder = f"{division} negative_operand"
    yield _op("ineg", INT, (INT,), "-($U)a")
    yield _op("iabs", INT, (INT,), "a < 0 ? -($U)a : ($U)a")
    yield _op("isign", INT, (INT,), "(a > 0) - (a < 0)")
    yield _op("iadd", INT, ints, "($U)a + ($U)b", COMMUTES | ASSOCIATES)
    yield _op("isub", INT, ints, "($U)a - ($U)b")
    yield _op("imul", INT, ints, "($U)a * ($U)b", COMMUTES | ASSOCIATES)
    yield _op("imad", INT, (INT, INT, INT), "($U)a * ($U)b + ($U)c", COMMUTES)
    yield _op("idiv", INT, ints, "b == 0 ? 0 : b == -1 ? -($U)a : ($U)QUOTIENT(a, b)", undefined=division)
    yield _op("udiv", UINT, uints, "b ? QUOTIENT(a, b) : 0", undefined="zero_divisor")
    yield _op("irem", INT, ints, "b == 0 || b == -1 ? 0 : REMAINDER(a, b)",
              doc="Has the sign of the dividend.", undefined=remainder)  # fmt: skip
    yield _op("imod", INT, ints, "b == 0 || b == -1 ? 0 : FLOORED(REMAINDER(a, b), b)",
              doc="Has the sign of the divisor.", undefined=remainder)  # fmt: skip
    yield _op("umod", UINT, uints, "b ? REMAINDER(a, b) : 0", undefined="zero_divisor")
    yield _op("uadd_carry", UINT, uints, "a > $umax - b", COMMUTES)
    yield _op("usub_borrow", UINT, uints, "a < b")
    yield _op("iadd_sat", INT, ints, "b > 0 ? (a > $smax - b ? $smax : a + b) : (a < $smin - b ? $smin : a + b)",
              COMMUTES)  # fmt: skip
    yield _op("isub_sat", INT, ints, "b < 0 ? (a > $smax + b ? $smax : a - b) : (a < $smin + b ? $smin : a - b)")
    yield _op("uadd_sat", UINT, uints, "a > $umax - b ? $umax : a + b", COMMUTES)
    yield _op("usub_sat", UINT, uints, "a < b ? 0 : a - b")
    for sign, type_ in (("i", INT), ("u", UINT)):
        pair, pair32 = (type_, type_), (type_.sized(32),) * 2
        yield _op(f"{sign}min", type_, pair, "a < b ? a : b", COMMUTES | ASSOCIATES)
        yield _op(f"{sign}max", type_, pair, "a > b ? a : b", COMMUTES | ASSOCIATES)
        yield _op(f"{sign}hadd", type_, pair, "(a & b) + ((a ^ b) >> 1)", COMMUTES, doc="The mean, rounded down.")
        yield _op(f"{sign}rhadd", type_, pair, "(a | b) - ((a ^ b) >> 1)", COMMUTES, doc="The mean, rounded up.")
        yield _op(f"uabs_{sign}sub", UINT, pair, "a > b ? ($U)a - ($U)b : ($U)b - ($U)a")
        yield _op(f"{sign}mul_high", type_, pair, f"{sign}mul_high(a, b, $bits)", COMMUTES)
        yield _op(f"{sign}mul_2x32_64", type_.sized(64), pair32, f"({type_.base}64_t)a * b", COMMUTES)
        yield _op(f"{sign}mul_32x16", type_.sized(32), pair32, f"(uint32_t)a * ({type_.base}16_t)b")

    imul24 = "signed_field(a, 0, 24) * signed_field(b, 0, 24)"
    umul24 = "(a & 0xffffffu) * (b & 0xffffffu)"
    relaxed = "May also multiply all 32 bits."
    yield _op("imul24", INT32, (INT32, INT32), imul24, COMMUTES)
    yield _op("umul24", INT32, (INT32, INT32), umul24, COMMUTES)
    yield _op("umad24", UINT32, (UINT32,) * 3, f"{umul24} + c", COMMUTES)
    yield _op("imul24_relaxed", INT32, (INT32, INT32), imul24, COMMUTES, doc=relaxed)
    yield _op("umul24_relaxed", UINT32, (UINT32, UINT32), umul24, COMMUTES, doc=relaxed)
    yield _op("umad24_relaxed", UINT32, (UINT32,) * 3, f"{umul24} + c", COMMUTES, doc=relaxed)


def _bitwise() -> Iterator[AluOp]:
    yield _op("inot", INT, (INT,), "~a", bits=ALL_BITS)
    for name, operator in (("iand", "&"), ("ior", "|"), ("ixor", "^")):
        yield _op(name, UINT, (UINT, UINT), f"a {operator} b", COMMUTES | ASSOCIATES, bits=ALL_BITS)
    yield _op("ishl", INT, (INT, UINT32), "($U)a << b % $bits", undefined="long_shift")
    yield _op("ishr", INT, (INT, UINT32), "a >> b % $bits", undefined="long_shift")
    yield _op("ushr", UINT, (UINT, UINT32), "a >> b % $bits", undefined="long_shift")
    yield _op("urol", UINT, (UINT, UINT32), "a << b % $bits | a >> -b % $bits")
    yield _op("uror", UINT, (UINT, UINT32), "a >> b % $bits | a << -b % $bits")

    yield _op("bit_count", UINT32, (UINT,), "count_ones(a)")
    yield _op("bitfield_reverse", UINT, (UINT,), "reverse_bits(a) >> (64 - $bits)")
    yield _op("find_lsb", INT32, (INT,), "highest_one(($U)a & -($U)a)", doc="-1 for zero.")
    yield _op("ufind_msb", INT32, (UINT,), "highest_one(a)", doc="-1 for zero.")
    yield _op("ifind_msb", INT32, (INT32,), "highest_one(a < 0 ? ~a : a)", doc="-1 for 0 and -1.")
    yield _op("uclz", UINT32, (UINT32,), "31 - highest_one(a)")

    extract = "(value, offset, count). Zero unless the field lies within the value."
    yield _op("ubitfield_extract", UINT, (UINT, INT32, INT32), "is_field(b, c, $bits) ? unsigned_field(a, b, c) : 0",
              doc=extract, undefined="field_outside")  # fmt: skip
    yield _op("ibitfield_extract", INT, (INT, INT32, INT32), "is_field(b, c, $bits) ? signed_field(a, b, c) : 0",
              doc=extract, undefined="field_outside")  # fmt: skip
    yield _op("bitfield_insert", UINT, (UINT, UINT, INT32, INT32),
              "d == 0 ? a : is_field(c, d, $bits) ? a ^ unsigned_field(a >> c ^ b, 0, d) << c : 0",
              doc="(base, insert, offset, count). Zero if the field sticks out.",
              undefined="field_outside")  # fmt: skip
    yield _op("bitfield_select", UINT, (UINT,) * 3, "(a & b) | (~a & c)")
    for size in (8, 16):
        offset, bits = f"($U)b * {size} % $bits", tuple(width for width in INT_BITS if width >= size)
        yield _op(f"extract_u{size}", UINT, (UINT, UINT), f"(uint{size}_t)(a >> {offset})", bits=bits)
        yield _op(f"extract_i{size}", INT, (INT, INT), f"(int{size}_t)(a >> {offset})", bits=bits)
        yield _op(f"insert_u{size}", UINT, (UINT, UINT), f"($U)(uint{size}_t)a << {offset}", bits=bits)


def _comparisons() -> Iterator[AluOp]:
    yield _op("ieq", BOOL1, (INT, INT), "a == b", COMMUTES, bits=ALL_BITS)
    yield _op("ine", BOOL1, (INT, INT), "a != b", COMMUTES, bits=ALL_BITS)
    for sign, type_ in (("i", INT), ("u", UINT)):
        yield _op(f"{sign}lt", BOOL1, (type_, type_), "a < b")
        yield _op(f"{sign}ge", BOOL1, (type_, type_), "a >= b")

    special = Fp.preserve_inf | Fp.preserve_nan
    for name, expr, laws in (
        ("flt", "a < b", 0),
        ("fge", "a >= b", 0),
        ("feq", "a == b", COMMUTES),
        ("fneo", "(a < b) | (a > b)", COMMUTES),
        ("ford", "(a == a) & (b == b)", COMMUTES),
        ("fltu", "!(a >= b)", 0),
        ("fgeu", "!(a < b)", 0),
        ("fequ", "!((a < b) | (a > b))", COMMUTES),
        ("fneu", "a != b", COMMUTES),
        ("funord", "(a != a) | (b != b)", COMMUTES),
    ):
        yield _op(name, BOOL1, (FLOAT, FLOAT), expr, laws, fp_math=special)
    for name, operator, laws in (("slt", "<", 0), ("sge", ">=", 0), ("seq", "==", COMMUTES), ("sne", "!=", COMMUTES)):
        yield _op(name, FLOAT, (FLOAT, FLOAT), f"a {operator} b", laws, fp_math=FP_PRESERVE, doc="1.0 or 0.0.")
    yield _op("fisfinite", BOOL1, (FLOAT,), "fabs(a) < INFINITY")
    yield _op("fisnormal", BOOL1, (FLOAT,), "(fabs(a) >= $min_normal) & (fabs(a) < INFINITY)")

    for n in VECTOR_SIZES:
        same, differ = _each("(a[{0}] == b[{0}])", n, " & "), _each("(a[{0}] != b[{0}])", n, " | ")
        ints, floats = (INT.vec(n),) * 2, (FLOAT.vec(n),) * 2
        yield _op(f"ball_iequal{n}", BOOL1.vec(1), ints, same, COMMUTES, bits=ALL_BITS)
        yield _op(f"bany_inequal{n}", BOOL1.vec(1), ints, differ, COMMUTES, bits=ALL_BITS)
        yield _op(f"ball_fequal{n}", BOOL1.vec(1), floats, same, COMMUTES, fp_math=special)
        yield _op(f"bany_fnequal{n}", BOOL1.vec(1), floats, differ, COMMUTES, fp_math=special)


def _float_arithmetic() -> Iterator[AluOp]:
    one, two, three = (FLOAT,), (FLOAT,) * 2, (FLOAT,) * 3
    divides = FP_PRESERVE | FP_EXACT | Fp.no_recip
    yield _op("fneg", FLOAT, one, "-a", keeps_nan=True)
    yield _op("fabs", FLOAT, one, "FABS(a)", keeps_nan=True)
    yield _op("fcopysign", FLOAT, two, "COPYSIGN(a, b)", keeps_nan=True, ours=True)
    yield _op("fcanonicalize", FLOAT, one, "a", doc="Flushes a denormal, if the float controls say so.")
    yield _op("fsign", FLOAT, one, "a == 0 ? a : (a > 0) - (a < 0)", doc="Zeros keep their sign; 0 for NaN.")
    yield _op("fsat", FLOAT, one, "a > 1 ? 1 : a > 0 ? a : 0", doc="+0 for NaN and -0.")
    ordering = "A number wins over NaN, and -0 is less than +0."
    yield _op("fmin", FLOAT, two, "(a < b) | (b != b) | ((a == b) & (COPYSIGN(1, a) < 0)) ? a : b",
              COMMUTES | ASSOCIATES, fp_math=FP_PRESERVE, doc=ordering)  # fmt: skip
    yield _op("fmax", FLOAT, two, "(a > b) | (b != b) | ((a == b) & (COPYSIGN(1, a) > 0)) ? a : b",
              COMMUTES | ASSOCIATES, fp_math=FP_PRESERVE, doc=ordering)  # fmt: skip

    yield _op("fadd", FLOAT, two, "a + b", COMMUTES | ASSOCIATES, rounding="shader")
    yield _op("fsub", FLOAT, two, "a - b", rounding="shader")
    yield _op("fmul", FLOAT, two, "a * b", COMMUTES | ASSOCIATES, rounding="shader")
    yield _op("fdiv", FLOAT, two, "a / b", fp_math=divides, rounding="shader", undefined="both_zero")
    yield _op("frcp", FLOAT, one, "1 / a", rounding="shader")
    yield _op("fsqrt", FLOAT, one, "sqrt(a)", rounding="shader", undefined="negative")
    yield _op("frsq", FLOAT, one, "1 / sqrt(a)", undefined="not_positive")
    yield _op("ffma", FLOAT, three, "$fma(a, b, c)", COMMUTES, rounding="shader", doc="Rounds once.")
    yield _op("fmad", FLOAT, three, "$fl(a * b) + c", COMMUTES, rounding="shader", doc="Rounds twice.")
    yield _op("ffma_weak", FLOAT, three, "$fma(a, b, c)", COMMUTES, rounding="shader", doc="ffma or fmad, at will.")
    yield _op("flrp", FLOAT, three, "$fl(a * $fl(1 - c)) + $fl(b * c)", rounding="shader")
    yield _op(
        "frem",
        FLOAT,
        two,
        "fmod(a, b)",
        fp_math=divides,
        doc="Exact, with the sign of the dividend.",
        undefined="zero_modulus",
    )
    yield _op("fmod", FLOAT, two, "floored_mod(a, b)", fp_math=divides, rounding="shader",
              doc="Rounded once, with the sign of the divisor.", undefined="zero_modulus")  # fmt: skip

    yield _op("ftrunc", FLOAT, one, "trunc(a)")
    yield _op("ffloor", FLOAT, one, "floor(a)")
    yield _op("fceil", FLOAT, one, "ceil(a)")
    yield _op("fround_even", FLOAT, one, "rint(a)")
    yield _op("ffract", FLOAT, one, "a - floor(a)", rounding="shader")
    yield _op("ldexp", FLOAT, (FLOAT, INT32), "ldexp(a, b)", rounding="shader")
    yield _op("frexp_sig", FLOAT, one, "frexp(a, &(int){0})")
    yield _op("frexp_exp", INT32, one, "a != 0 && isfinite(a) ? ilogb(a) + 1 : 0",
              fp_math=Fp.preserve_inf | Fp.preserve_nan | FP_EXACT)  # fmt: skip
    yield _op("fquantize2f16", FLOAT32, (FLOAT32,), "fabs(a) < 0x1p-14 ? copysign(0, a) : round_to_half(a)")
    yield _op("cube_amd", FLOAT32.vec(4), (FLOAT32.vec(3),), _each("cube_face(a, {0})", 4, ", "),
              doc="(t, s, twice the signed major axis, face index) of a cube map direction.")  # fmt: skip


def _math_library() -> Iterator[AluOp]:
    """Computed in double precision, so narrower results are within a hair of correctly rounded."""
    one, two = (FLOAT,), (FLOAT, FLOAT)
    domains = {"log2": "not_positive", "log": "not_positive", "acosh": "below_one", "atan2": "both_zero"}
    domains |= dict.fromkeys(["asin", "acos", "atanh"], "past_one")
    for name in ("sin", "cos", "exp2", "log2"):
        yield _op(f"f{name}", FLOAT, one, f"{name}(a)", undefined=domains.get(name, ""))
    yield _op("fpow", FLOAT, two, "pow(quiet(a), quiet(b))", undefined="bad_power")

    # Mesa expands these inline or calls libclc. They mean what OpenCL C's functions do.
    trigonometric = ("tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh")
    exponential = ("exp", "expm1", "log", "log10", "log1p", "logb")
    for name in (*trigonometric, *exponential, "cbrt", "erf", "erfc", "tgamma", "lgamma"):
        yield _op(f"f{name}", FLOAT, one, f"{name}(a)", ours=True, undefined=domains.get(name, ""))
    for name in ("atan2", "hypot", "remainder"):
        yield _op(f"f{name}", FLOAT, two, f"{name}(quiet(a), quiet(b))", ours=True, undefined=domains.get(name, ""))
    for name in ("asin", "acos", "atan"):
        yield _op(f"f{name}pi", FLOAT, one, f"{name}(a) / PI", ours=True)
    yield _op("fatan2pi", FLOAT, two, "atan2(a, b) / PI", ours=True)
    yield _op("fsinpi", FLOAT, one, "sin_pi(a)", ours=True)
    yield _op("fcospi", FLOAT, one, "cos_pi(a)", ours=True)
    yield _op("ftanpi", FLOAT, one, "sin_pi(a) / cos_pi(a)", ours=True)
    yield _op("fexp10", FLOAT, one, "pow(10, a)", ours=True)
    yield _op("fdim", FLOAT, two, "a <= b ? 0 : a - b", rounding="shader", ours=True)
    yield _op("fnextafter", FLOAT, two, "$nextafter(a, b)", ours=True)
    yield _op("fround_away", FLOAT, one, "round(a)", ours=True, doc="Halves go away from zero.")
    yield _op("fpown", FLOAT, (FLOAT, INT32), "pow(quiet(a), b)", ours=True)
    yield _op("frootn", FLOAT, (FLOAT, INT32), "nth_root(a, b)", ours=True)
    yield _op("fpowr", FLOAT, two, "a < 0 || isnan(b * log(a)) ? NAN : pow(fabs(a), b)", ours=True,
              doc="exp(b * log(a)), with that formula's special cases.")  # fmt: skip
    yield _op("filogb", INT32, one, "a == 0 ? INT32_MIN : isfinite(a) ? ilogb(a) : INT32_MAX", ours=True)
    yield _op("fremquo_quo", INT32, two, "low_quotient(a, b)", ours=True,
              doc="The sign and low seven bits of the quotient that fremainder takes away.")  # fmt: skip
    yield _op("flgamma_sign", INT32, one, "gamma_sign(a)", ours=True, doc="0 where gamma has no sign.")


def _dot_products() -> Iterator[AluOp]:
    scalar, product = FLOAT.vec(1), "$fl(a[{0}] * b[{0}])"
    for n in VECTOR_SIZES:
        yield _op(f"fdot{n}", scalar, (FLOAT.vec(n),) * 2, _float_sum(product, n), COMMUTES, rounding="shader")
    for n in (2, 3, 4):
        yield _op(f"fsum{n}", scalar, (FLOAT.vec(n),), _float_sum("a[{0}]", n), rounding="shader")
    yield _op("fdph", scalar, (FLOAT.vec(3), FLOAT.vec(4)), _float_sum(product, 3) + " + b[3]", rounding="shader")

    for name, n, left, right, total in (
        ("sdot_4x8_iadd", 4, "signed", "signed", INT32),
        ("udot_4x8_uadd", 4, "unsigned", "unsigned", UINT32),
        ("sudot_4x8_iadd", 4, "signed", "unsigned", INT32),
        ("sdot_2x16_iadd", 2, "signed", "signed", INT32),
        ("udot_2x16_uadd", 2, "unsigned", "unsigned", UINT32),
    ):
        field = f"{{0}} * {32 // n}, {32 // n}"
        expr = _each(f"{left}_field(a, {field}) * (int64_t){right}_field(b, {field})", n, " + ") + " + c"
        limits = "INT32_MIN, INT32_MAX" if total == INT32 else "0, UINT32_MAX"
        srcs, laws = (UINT32, UINT32, total), COMMUTES if left == right else 0
        yield _op(name, total, srcs, expr, laws)
        # Mesa calls this one result signed, though it saturates as unsigned.
        dest = INT32 if name == "udot_4x8_uadd" else total
        yield _op(f"{name}_sat", dest, srcs, f"clamp_int({expr}, {limits})", laws)


def _conversions() -> Iterator[AluOp]:
    for bits in INT_BITS:
        yield _op(f"i2i{bits}", INT.sized(bits), (INT,), "a", bits=ALL_BITS)
        yield _op(f"u2u{bits}", UINT.sized(bits), (UINT,), "a", bits=ALL_BITS)
        yield _op(f"b2i{bits}", INT.sized(bits), (BOOL,), "a != 0")
        signed = f"a != a ? 0 : a >= 0x1p{bits - 1}f ? INT{bits}_MAX : a <= -0x1p{bits - 1}f ? INT{bits}_MIN : "
        unsigned = f"!(a > 0) ? 0 : a >= 0x1p{bits}f ? UINT{bits}_MAX : "
        for name, dest, limits in ((f"f2i{bits}", INT, signed), (f"f2u{bits}", UINT, unsigned)):
            expr = f"{limits}({dest.base}{bits}_t)a"
            yield _op(name, dest.sized(bits), (FLOAT,), expr, fp_math=FP_EXACT,
                      doc="Truncates.", undefined="outside_signed" if dest == INT else "outside_unsigned")  # fmt: skip
            yield _op(f"{name}_sat", dest.sized(bits), (FLOAT,), expr,
                      fp_math=Fp.preserve_inf | Fp.preserve_nan | FP_EXACT,
                      ours=bits == 64, doc="Truncates and clamps; 0 for NaN.")  # fmt: skip

    for bits in FLOAT_BITS:
        dest = FLOAT.sized(bits)
        yield _op(f"b2f{bits}", dest, (BOOL,), "a != 0", fp_math=Fp.preserve_signed_zero)
        for source in (FLOAT, INT, UINT):
            name = f"{source.base[0]}2f{bits}"
            flags = FP_EXACT | (FP_PRESERVE if source == FLOAT else Fp.preserve_signed_zero | Fp.preserve_inf)
            yield _op(name, dest, (source,), "a", fp_math=flags, rounding="shader")
            for mode in EXPLICIT_ROUNDINGS if name != "f2f64" else ():
                # The same result, but some compilers' unsigned conversions give -0 when rounding down.
                rounding = "rtz" if (source, mode) == (UINT, "rd") else mode
                yield _op(
                    f"{name}_{mode}", dest, (source,), "a", fp_math=flags, rounding=rounding, ours=name != "f2f16"
                )


def _small_floats() -> Iterator[AluOp]:
    """bfloat16 and the 8-bit floats, which NIR holds as integers."""
    flags = FP_PRESERVE | FP_EXACT
    yield _op("bf2f", FLOAT32, (UINT16,), "from_bfloat(a)")
    yield _op("f2bf", UINT16, (FLOAT32,), "to_bfloat(a)", doc="Rounds to nearest even.")
    for mode in EXPLICIT_ROUNDINGS[1:]:
        yield _op(f"f2bf_{mode}", UINT16, (FLOAT32,), "to_bfloat(a)", rounding=mode, ours=True)
    product = "from_bfloat(a) * from_bfloat(b)"
    yield _op("bfmul", UINT16, (UINT16,) * 2, f"to_bfloat({product})", COMMUTES, fp_math=flags)
    yield _op("bffma", UINT16, (UINT16,) * 3, f"to_bfloat(add_to_odd({product}, from_bfloat(c)))", COMMUTES,
              fp_math=flags)  # fmt: skip
    for n in VECTOR_SIZES:
        yield _op(f"bfdot{n}", UINT16.vec(1), (UINT16.vec(n),) * 2, f"to_bfloat(dot_bfloat(a, b, {n}))", COMMUTES,
                  fp_math=flags)  # fmt: skip

    for name, largest in (("e4m3fn", 448), ("e5m2", 57344)):
        yield _op(f"{name}2f", FLOAT32, (UINT8,), f"from_{name}(a)")
        yield _op(f"f2{name}", UINT8, (FLOAT32,), f"to_{name}(a)")
        yield _op(f"f2{name}_sat", UINT8, (FLOAT32,), f"to_{name}(clamp_float(a, -{largest}, {largest}))")
    yield _op("f2e4m3fn_satfn", UINT8, (FLOAT32,), "to_e4m3fn(isinf(a) ? a : clamp_float(a, -448, 448))",
              doc="Saturates finite values; NaN for infinities.")  # fmt: skip

    # SPV_VALVE_mixed_float_dot_product
    half2, bfloat2, total = FLOAT16.vec(2), INT16.vec(2), FLOAT32.vec(1)
    bfloat_dot = _each("from_bfloat(a[{0}]) * from_bfloat(b[{0}])", 2, " + ")
    yield _op("f16dot2_fadd", FLOAT.vec(1), (half2, half2, FLOAT.vec(1)), "a[0] * b[0] + a[1] * b[1] + c", COMMUTES)
    yield _op("bfdot2_fadd", total, (bfloat2, bfloat2, total), f"{bfloat_dot} + c", COMMUTES)
    yield _op("bfdot2_bfadd", INT16.vec(1), (bfloat2, bfloat2, INT16.vec(1)),
              f"to_bfloat({bfloat_dot} + from_bfloat(c))", COMMUTES, fp_math=flags)  # fmt: skip
    for left, right in (("e4m3fn", "e4m3fn"), ("e5m2", "e5m2"), ("e4m3fn", "e5m2")):
        name, laws = (left, COMMUTES) if left == right else (f"{left}_{right}", 0)
        expr = _each(f"from_{left}(a >> {{0}} * 8) * from_{right}(b >> {{0}} * 8)", 4, " + ") + " + c"
        yield _op(f"{name}_dot4_fadd", total, (UINT32.vec(1), UINT32.vec(1), total), expr, laws)


def _packing() -> Iterator[AluOp]:
    """The first component is always in the low bits."""
    for whole, n in ((32, 2), (32, 4), (64, 2), (64, 4)):
        size = whole // n
        name, packed, part = f"{whole}_{n}x{size}", UINT.sized(whole), UINT.sized(size)
        expr = _each(f"(uint{whole}_t)a[{{0}}] << {{0}} * {size}", n, " | ")
        yield _op(f"pack_{name}", packed.vec(1), (part.vec(n),), expr)
        yield _op(f"unpack_{name}", part.vec(n), (packed.vec(1),), _each(f"a >> {{0}} * {size}", n, ", "))
        if n == 2:
            yield _op(f"pack_{name}_split", packed, (part, part), f"a | (uint{whole}_t)b << {size}")
            yield _op(f"unpack_{name}_split_x", part, (packed,), "a")
            yield _op(f"unpack_{name}_split_y", part, (packed,), f"a >> {size}")
    yield _op("pack_32_4x8_split", UINT32, (UINT8,) * 4, "a | b << 8 | c << 16 | d << 24")

    word = UINT32.vec(1)
    for n, size, source in ((2, 16, FLOAT), (4, 8, FLOAT32)):
        for kind, field, low, scale in (
            ("snorm", "signed", -1, 2 ** (size - 1) - 1),
            ("unorm", "unsigned", 0, 2**size - 1),
        ):
            pack = f"unsigned_field(to_norm(a[{{0}}], {low}, {scale}), 0, {size}) << {{0}} * {size}"
            unpack = f"clamp_float({field}_field(a, {{0}} * {size}, {size}) / {scale}.0f, -1, 1)"
            yield _op(f"pack_{kind}_{n}x{size}", word, (source.vec(n),), _each(pack, n, " | "),
                      fp_math=Fp.preserve_inf | Fp.preserve_nan | FP_EXACT)  # fmt: skip
            yield _op(f"unpack_{kind}_{n}x{size}", FLOAT32.vec(n), (word,), _each(unpack, n, ", "),
                      fp_math=Fp.preserve_signed_zero | FP_EXACT)  # fmt: skip

    split, halves = (FLOAT32.vec(1),) * 2, "pack_half(a) | pack_half(b) << 16"
    yield _op("pack_half_2x16", word, (FLOAT32.vec(2),), "pack_half(a[0]) | pack_half(a[1]) << 16")
    yield _op("pack_half_2x16_split", word, split, halves)
    yield _op("pack_half_2x16_rtz_split", word, split, halves, rounding="rtz")
    yield _op("unpack_half_2x16", FLOAT32.vec(2), (word,), "unpack_half(a, controls), unpack_half(a >> 16, controls)",
              doc="Flushes denormal halves, if the float controls for 16 bits say so.")  # fmt: skip


_PLAIN_COMPARISONS = [op for op in _comparisons() if op.dest == BOOL1]

# What `lower_bool_to_int32` puts in the place of each opcode that gives or needs a boolean of one bit.
WIDE_BOOLEAN_OPS = {op.name: f"{op.name}32" for op in _PLAIN_COMPARISONS} | {"bcsel": "b32csel", "b2b1": "b2b32"}


def _wide_booleans() -> Iterator[AluOp]:
    """A boolean of 32 bits has all of them set for true."""
    yield _op("b2b1", BOOL1, (BOOL,), "a != 0")
    yield _op("b2b32", BOOL32, (BOOL,), "-(a != 0)")
    yield _op("b32csel", UINT, (BOOL32, UINT, UINT), "a ? b : c", bits=ALL_BITS)
    for op in _PLAIN_COMPARISONS:
        yield op._replace(name=f"{op.name}32", dest=BOOL32, expr=f"-({op.expr})", ours=op.name == "fisnormal")


ALU_OPS: tuple[AluOp, ...] = (
    *_moves(),
    *_integer_arithmetic(),
    *_bitwise(),
    *_comparisons(),
    *_float_arithmetic(),
    *_math_library(),
    *_dot_products(),
    *_conversions(),
    *_small_floats(),
    *_packing(),
    *_wide_booleans(),
)

OP_NUMBERS: dict[str, int] = {op.name: number for number, op in enumerate(ALU_OPS)}
