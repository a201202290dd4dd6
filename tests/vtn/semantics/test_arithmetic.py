"""Core arithmetic, conversions, matrices and all of GLSL.std.450, beside the specifications' formulas in NumPy.

An operation runs on every combination of edge values, but for those where its result is undefined.
"""

import operator
from typing import NamedTuple

import numpy as np
import pytest

from vtn.spirv.generated import glsl

from .operation import outcomes

# The modules are terse, every invocation stores the folded constants, and edge values leave a function's domain.
pytestmark = pytest.mark.filterwarnings("ignore::vtn.SpirvWarning", "ignore::drivers.ShaderWarning")

UINTS, INTS, FLOATS = ["u1", "u2", "u4", "u8"], ["i1", "i2", "i4", "i8"], ["f2", "f4", "f8"]
# What OpSpecConstantOp may hold in a shader.
SPECIALISABLE = {
    *("SConvert", "UConvert", "FConvert", "SNegate", "Not", "IAdd", "ISub", "IMul", "UDiv", "SDiv", "UMod", "SRem"),
    *("SMod", "ShiftRightLogical", "ShiftRightArithmetic", "ShiftLeftLogical", "BitwiseOr", "BitwiseXor"),
    *("BitwiseAnd", "LogicalOr", "LogicalAnd", "LogicalNot", "LogicalEqual", "LogicalNotEqual", "Select", "IEqual"),
    *("INotEqual", "QuantizeToF16"),
    *(sign + test + equal for sign in "US" for test in ("LessThan", "GreaterThan") for equal in ("", "Equal")),
}


class Case(NamedTuple):
    opcode: str
    operands: list
    meaning: object
    defined: object = None
    ulps: int = 0  # of the largest number that a row has, or of 1


CASES = []


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind != "f":
        top = 1 << 8 * dtype.itemsize - 1
        values = [0, 1, 2, 3, 7, 100, -1, -2, -7, top, top - 1, top + 1, top // 3, top // 2 + 1]
        return np.array([value % (2 * top) for value in values], f"u{dtype.itemsize}").view(dtype)
    limits = np.finfo(dtype)
    values = [
        0,
        0.5,
        1,
        1.5,
        2.5,
        3,
        0.3,
        7.75,
        255.5,
        1 + limits.eps,
        limits.tiny,
        limits.smallest_subnormal,
        limits.max,
    ]
    return np.array([*values, np.inf, *(-value for value in values[:-3]), -0.0, -limits.max, -np.inf, np.nan], dtype)


def grid(*columns):
    """Every combination. A column is an array, or the name of a type for its edge values."""
    columns = [edges(column) if isinstance(column, str) else column for column in columns]
    return [axis.ravel() for axis in np.meshgrid(*columns, indexing="ij")]


def spread(dtype, *shapes, low=-2, high=2):
    random = np.random.default_rng(len(shapes))
    return [random.uniform(low, high, (40, *shape)).astype(dtype) for shape in shapes]


def add(opcode, operands, meaning, defined=None, ulps=0):
    CASES.append(Case(opcode, operands, meaning, defined, ulps))


def each(function, dtype=None):
    """`function` on Python's unbounded numbers, and wrapped to the first operand's type."""

    def meaning(*arrays):
        result = np.dtype(dtype or arrays[0].dtype)
        values = [
            function(*row) % (1 << 8 * result.itemsize) for row in zip(*(a.tolist() for a in arrays), strict=True)
        ]
        return np.array(values, f"u{result.itemsize}").view(result)

    return meaning


def wide(function):
    """`function` at the highest precision, and rounded to the first operand's type."""
    return lambda *arrays: function(*(array.astype(np.longdouble) for array in arrays)).astype(arrays[0].dtype)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def divisible(a, b):
    return (b != 0) & ~((a == np.iinfo(a.dtype).min) & (b.astype("i8") == -1) & (a.dtype.kind == "i"))


def finite(*arrays):
    return np.all([np.isfinite(array) for array in arrays], axis=0)


def numbers(*arrays):
    return ~np.any([np.isnan(array) for array in arrays], axis=0)


def not_two_zeros(a, b):
    return (a != 0) | (b != 0)


TESTS = {
    "LessThan": operator.lt,
    "GreaterThan": operator.gt,
    "LessThanEqual": operator.le,
    "GreaterThanEqual": operator.ge,
}


def add_integers(u, i):
    bits = 8 * int(u[1])
    for opcode, function in {
        "IAdd": operator.add,
        "ISub": operator.sub,
        "IMul": operator.mul,
        "BitwiseAnd": operator.and_,
        "BitwiseOr": operator.or_,
        "BitwiseXor": operator.xor,
        ".UMin": min,
        ".UMax": max,
    }.items():
        add(opcode, grid(u, u), each(function))
    add("UDiv", grid(u, u), each(operator.floordiv), divisible)
    add("UMod", grid(u, u), each(operator.mod), divisible)
    add("SDiv", grid(i, i), each(quotient), divisible)
    add("SMod", grid(i, i), each(operator.mod), divisible)
    add("SRem", grid(i, i), each(lambda a, b: a - b * quotient(a, b)), divisible)
    add(".SMin", grid(i, i), each(min))
    add(".SMax", grid(i, i), each(max))
    for opcode, function in {"SNegate": operator.neg, "Not": operator.invert, ".SAbs": abs}.items():
        add(opcode, grid(i), each(function))
    add(".SSign", grid(i), np.sign)
    add(".UClamp", grid(u, u, u), np.clip, lambda _, low, high: low <= high)
    add(".SClamp", grid(i, i, i), np.clip, lambda _, low, high: low <= high)
    add("IEqual", grid(u, u), operator.eq)
    add("INotEqual", grid(u, u), operator.ne)
    for name, function in TESTS.items():
        # The opcode says how to read the bits, so each gets the type of the other sign.
        add("U" + name, grid(i, i), lambda a, b, test=function: test(a.view(u), b.view(u)))
        add("S" + name, grid(u, u), lambda a, b, test=function: test(a.view(i), b.view(i)))
    for count in UINTS:
        places = np.array([0, 1, bits // 2, bits - 1], count)
        add("ShiftLeftLogical", grid(u, places), each(operator.lshift))
        add("ShiftRightLogical", grid(i, places), each(lambda a, n: a % (1 << bits) >> n))
        add("ShiftRightArithmetic", grid(u, places), lambda a, n: each(operator.rshift)(a.view(i), n).view(u))
    add("IAddCarry", grid(u, u), lambda a, b: (a + b, each(lambda a, b: a + b >> bits)(a, b)))
    add("ISubBorrow", grid(u, u), lambda a, b: (a - b, (a < b).astype(u)))
    for opcode, type_ in (("UMulExtended", u), ("SMulExtended", i)):
        add(opcode, grid(type_, type_), lambda a, b: (a * b, each(lambda a, b: a * b >> bits)(a, b)))
    add("Select", grid("b1", u, u), np.where)


def add_bits(u, i):
    bits = 8 * int(u[1])
    add("BitReverse", grid(u), each(lambda a: int(f"{a:0{bits}b}"[::-1], 2)))
    add("BitCount", grid(u), each(int.bit_count))
    add("BitCount", grid(u), each(int.bit_count, "u2" if bits == 32 else "u4"))
    add(".FindILsb", grid(i), each(lambda a: (a & -a).bit_length() - 1))
    add(".FindUMsb", grid(u), each(lambda a: a.bit_length() - 1))
    add(".FindSMsb", grid(i), each(lambda a: max(a, ~a).bit_length() - 1))
    field = np.array([0, 1, 5, bits - 1, bits], "u1"), np.array([0, 1, 3, bits - 1, bits], "u8")

    def fits(*operands):
        return operands[-2] + operands[-1] <= bits

    def signed_field(a, offset, count):
        value = (a >> offset) % (1 << count)
        return value - (2 * value & 1 << count)

    def inserted(base, insert, offset, count):
        mask = (1 << count) - 1 << offset
        return base & ~mask | insert << offset & mask

    add("BitFieldUExtract", grid(u, *field), each(lambda a, offset, count: (a >> offset) % (1 << count)), fits)
    add("BitFieldSExtract", grid(u, *field), each(signed_field), fits)
    add("BitFieldInsert", grid(u, u, *field), each(inserted), fits)


def add_exact_floats(f):
    for opcode, function in {"FAdd": np.add, "FSub": np.subtract, "FMul": np.multiply, "FDiv": np.divide}.items():
        add(opcode, grid(f, f), function)
    # The sign of a zero remainder is not fixed, and a huge quotient has no accuracy.
    remainders = grid(np.array([7.5, -7.5, 0.75, -0.75, 100], f), np.array([2, -2, 3.5, -3.5], f))
    add("FRem", remainders, np.fmod, lambda a, b: a % b != 0)
    add("FMod", remainders, np.mod, lambda a, b: a % b != 0)
    for opcode, function in {
        "FNegate": np.negative,
        "IsNan": np.isnan,
        "IsInf": np.isinf,
        ".FAbs": np.abs,
        ".Round": np.rint,
        ".RoundEven": np.rint,
        ".Trunc": np.trunc,
        ".Floor": np.floor,
        ".Ceil": np.ceil,
        ".Sqrt": np.sqrt,
        ".ModfStruct": np.modf,
    }.items():
        add(opcode, grid(f), function)
    add(".FSign", grid(f), np.sign, lambda x: numbers(x) & ~((x == 0) & np.signbit(x)))
    add(".Fract", grid(f), lambda x: x - np.floor(x), finite)
    for name, test in {"Equal": operator.eq, "NotEqual": operator.ne, **TESTS}.items():
        add("FOrd" + name, grid(f, f), lambda a, b, test=test: test(a, b) & numbers(a, b))
        add("FUnord" + name, grid(f, f), lambda a, b, test=test: test(a, b) | ~numbers(a, b))
    add(".FMin", grid(f, f), np.minimum, lambda a, b: numbers(a, b) & not_two_zeros(a, b))
    add(".FMax", grid(f, f), np.maximum, lambda a, b: numbers(a, b) & not_two_zeros(a, b))
    add(".NMin", grid(f, f), np.fmin, not_two_zeros)
    add(".NMax", grid(f, f), np.fmax, not_two_zeros)
    bounds = np.array([-np.inf, -2, 0.25, 3, np.inf, np.nan], f)
    add(".FClamp", grid(f, bounds, bounds), np.clip, lambda x, low, high: numbers(x) & (low <= high))
    add(
        ".NClamp",
        grid(f, bounds, bounds),
        lambda x, low, high: np.fmin(np.fmax(x, low), high),
        lambda _, low, high: ~(low > high),
    )
    add(".Step", grid(f, f), lambda edge, x: np.where(x < edge, 0, 1).astype(f))
    for exponent in INTS[1:]:
        add(".FrexpStruct", grid(f), lambda x, e=exponent: (np.frexp(x)[0], np.frexp(x)[1].astype(e)), finite)
        powers = np.array([0, 1, -1, 9, -13, -3000], exponent)
        add(
            ".Ldexp",
            grid(f, powers),
            lambda x, n: np.ldexp(x, n.astype("i4")),
            lambda x, n: finite(np.ldexp(x, n.astype("i4"))),
        )


def dot(a, b):
    return (a * b).sum(axis=1, keepdims=True) if a.ndim == 2 else a * b


def length(x):
    return np.sqrt(dot(x, x))


def smooth_step(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def refract(incident, normal, eta):
    eta = eta[:, None] if incident.ndim == 2 else eta
    k = 1 - eta * eta * (1 - dot(normal, incident) ** 2)
    return np.where(k < 0, 0, eta * incident - (eta * dot(normal, incident) + np.sqrt(k)) * normal)


def add_rounded_floats(f):
    for name, (function, low, high) in {
        "Radians": (np.radians, -720, 720),
        "Degrees": (np.degrees, -7, 7),
        "Sin": (np.sin, -7, 7),
        "Cos": (np.cos, -7, 7),
        "Tan": (np.tan, -1.5, 1.5),
        "Asin": (np.arcsin, -1, 1),
        "Acos": (np.arccos, -1, 1),
        "Atan": (np.arctan, -30, 30),
        "Sinh": (np.sinh, -5, 5),
        "Cosh": (np.cosh, -5, 5),
        "Tanh": (np.tanh, -30, 30),
        "Asinh": (np.arcsinh, -300, 300),
        "Acosh": (np.arccosh, 1, 300),
        "Atanh": (np.arctanh, -0.99, 0.99),
        "Exp": (np.exp, -5, 5),
        "Log": (np.log, 0.01, 300),
        "Exp2": (np.exp2, -9, 9),
        "Log2": (np.log2, 0.01, 300),
        "InverseSqrt": (lambda x: x**-0.5, 0.01, 300),
    }.items():
        if f != "f8" or name == "InverseSqrt":
            add("." + name, spread(f, (2,), low=low, high=high), wide(function), ulps=2)
    if f != "f8":
        add(".Pow", spread(f, (), (), low=0.1, high=3), wide(np.power), ulps=2)
        add(".Atan2", spread(f, (), ()), wide(np.arctan2), ulps=2)
    add(".Fma", spread(f, (3,), (3,), (3,)), wide(lambda a, b, c: a * b + c), ulps=4)
    add(".FMix", spread(f, (3,), (3,), (3,)), wide(lambda x, y, a: x * (1 - a) + y * a), ulps=8)
    add(".SmoothStep", spread(f, (), (), ()), wide(smooth_step), lambda low, high, _: low < high, ulps=4)
    add(".Cross", spread(f, (3,), (3,)), wide(np.cross), ulps=4)
    for shape in [(), (2,), (3,), (4,)]:
        one, two, three = (spread(f, *[shape] * count) for count in (1, 2, 3))
        add(".Length", one, wide(lambda x: length(x).ravel()), ulps=2)
        add(".Distance", two, wide(lambda a, b: length(a - b).ravel()), ulps=4)
        add(".Normalize", one, wide(lambda x: x / length(x)), ulps=2)
        add(".FaceForward", three, wide(lambda n, i, reference: np.where(dot(reference, i) < 0, n, -n)))
        add(".Reflect", two, wide(lambda i, n: i - 2 * dot(n, i) * n), ulps=16)
        units = [wide(lambda x: x / length(x))(x) for x in two]
        add(".Refract", [*units, *spread(f, (), low=0.5, high=1.7)], wide(refract), ulps=16)
        if shape:
            add("Dot", two, wide(lambda a, b: dot(a, b).ravel()), ulps=8)
            add("VectorTimesScalar", spread(f, shape, ()), lambda v, s: v * s[:, None])


def add_matrices(f):
    """An array holds a matrix by columns. Small whole numbers make every product exact."""

    def whole(*shapes):
        return [np.ceil(np.abs(array)) * np.sign(array) for array in spread(f, *shapes, low=-5, high=5)]

    def product(indices):
        return lambda a, b: np.einsum(indices, a, b) + np.zeros((), f)

    for columns, rows in [(2, 2), (2, 3), (3, 4), (4, 2), (4, 4)]:
        add("Transpose", whole((columns, rows)), lambda m: m.transpose(0, 2, 1))
        add("MatrixTimesScalar", whole((columns, rows), ()), product("ncr,n->ncr"))
        add("MatrixTimesVector", whole((columns, rows), (columns,)), product("ncr,nc->nr"))
        add("VectorTimesMatrix", whole((rows,), (columns, rows)), product("nr,ncr->nc"))
        add("MatrixTimesMatrix", whole((columns, rows), (3, columns)), product("nkr,nck->ncr"))
        add("OuterProduct", whole((rows,), (columns,)), product("nr,nc->ncr"))
    for size in (2, 3, 4):
        matrices = [spread(f, (size, size), low=-1, high=1)[0] + 3 * np.eye(size, dtype=f)]
        add(".Determinant", matrices, lambda m: np.linalg.det(m.astype("f8")).astype(f), ulps=16)
        add(".MatrixInverse", matrices, lambda m: np.linalg.inv(m.astype("f8")).astype(f), ulps=4)


def add_conversions():
    def to(dtype):
        return lambda x: x.astype(np.longdouble if x.dtype.kind != "f" and dtype[0] == "f" else x.dtype).astype(dtype)

    def holds(dtype):
        limits = np.iinfo(dtype)
        return lambda x: (
            (np.trunc(x.astype(np.longdouble)) >= limits.min) & (np.trunc(x.astype(np.longdouble)) <= limits.max)
        )

    for u, i in zip(UINTS, INTS, strict=True):
        for other_u, other_i in zip(UINTS, INTS, strict=True):
            if other_u != u:
                add("UConvert", grid(i), lambda x, u=u, to=other_u: x.view(u).astype(to))
                add("SConvert", grid(u), lambda x, i=i, to=other_i: x.view(i).astype(to))
        for f in FLOATS:
            add("ConvertUToF", grid(u), to(f))
            add("ConvertSToF", grid(i), to(f))
            add("ConvertFToU", grid(f), to(u), holds(u))
            add("ConvertFToS", grid(f), to(i), holds(i))
    for f in FLOATS:
        ties = np.array([1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-11 + 2**-40, 1 + 2**-24, 65519, 2**-25], f)
        for other in set(FLOATS) - {f}:
            add("FConvert", [np.concatenate([edges(f), ties])], to(other))

    def quantized(x):
        half = x.astype("f2").astype("f4")
        return np.where(np.abs(half) < 2**-14, np.copysign(np.float32(0), x), half)

    add("QuantizeToF16", [np.concatenate([edges("f4"), np.float32([2**-14, -(2**-15), 65504, 70000])])], quantized)
    words = np.random.default_rng(0).integers(0, 256, (20, 16), "u1")
    for size in (2, 4, 8, 16):
        views = [words[:, :size].copy().view(u) for u in UINTS if 1 <= size // int(u[1]) <= 4]
        views = [view[:, 0] if view.shape[1] == 1 else view for view in views]
        for source in views:
            for result in views:
                if result is not source:
                    add("Bitcast", [source], lambda _, result=result: result)


def add_packing():
    for name, part, word in [
        ("Snorm4x8", "i1", 4),
        ("Unorm4x8", "u1", 4),
        ("Snorm2x16", "i2", 2),
        ("Unorm2x16", "u2", 2),
    ]:
        scale, low = np.float32(np.iinfo(part).max), -1 if part[0] == "i" else 0
        add(
            ".Pack" + name,
            spread("f4", (word,), low=-1.3, high=1.3),
            lambda x, part=part, scale=scale, low=low: (
                np.rint(np.clip(x, low, 1) * scale).astype(part).view("u4")[:, 0]
            ),
        )
        add(
            ".Unpack" + name,
            grid("u4"),
            lambda x, part=part, scale=scale: np.maximum(x[:, None].view(part) / scale, -1),
            ulps=1,
        )
    add(".PackHalf2x16", spread("f4", (2,), low=-99, high=99), lambda x: x.astype("f2").view("u4")[:, 0])
    add(".UnpackHalf2x16", grid("u4"), lambda x: x[:, None].view("f2").astype("f4"))
    add(".PackDouble2x32", [edges("f8")[:, None].view("u4")], lambda x: x.view("f8")[:, 0])
    add(".UnpackDouble2x32", grid("f8"), lambda x: x[:, None].view("u4"), numbers)


def add_logic():
    add("LogicalNot", grid("b1"), operator.invert)
    for name, function in {
        "And": operator.and_,
        "Or": operator.or_,
        "Equal": operator.eq,
        "NotEqual": operator.ne,
    }.items():
        add("Logical" + name, grid("b1", "b1"), function)
    for size in (2, 3, 4):
        flags = np.stack(grid(*["b1"] * size), axis=1)
        add("Any", [flags], lambda x: x.any(axis=1))
        add("All", [flags], lambda x: x.all(axis=1))
        add("Select", [flags, *(x[: len(flags)] for x in spread("f4", (size,), (size,)))], np.where)
        vectors, scalars = spread("f4", (size,), ())
        for index in UINTS:
            lanes = (np.arange(len(vectors)) % size).astype(index)
            add("VectorExtractDynamic", [vectors, lanes], lambda v, n: v[np.arange(len(v)), n])
            add(
                "VectorInsertDynamic",
                [vectors, scalars, lanes],
                lambda v, s, n: np.where(np.arange(v.shape[1]) == n[:, None], s[:, None], v),
            )


for unsigned, signed in zip(UINTS, INTS, strict=True):
    add_integers(unsigned, signed)
    add_bits(unsigned, signed)
for real in FLOATS:
    add_exact_floats(real)
    add_rounded_floats(real)
    add_matrices(real)
add_conversions()
add_packing()
add_logic()


def agree(found, expected, ulps):
    if expected.dtype.kind != "f":
        return found == expected
    if ulps:
        scale = np.maximum(np.abs(expected).reshape(len(expected), -1).max(axis=1), 1)
        close = (ulps * np.finfo(expected.dtype).eps * scale >= np.abs(found - expected).T).T
        return close | (found == expected)
    return (found == expected) & (np.signbit(found) == np.signbit(expected)) | np.isnan(found) & np.isnan(expected)


@pytest.mark.parametrize("opcode", sorted({case.opcode for case in CASES}))
def test_operation(opcode):
    for case in (case for case in CASES if case.opcode == opcode):
        with np.errstate(all="ignore"):
            check(case)


def check(case):
    kept = case.defined(*case.operands) if case.defined else slice(None)
    operands = [operand[kept] for operand in case.operands]
    expected = case.meaning(*operands)
    expected = expected if isinstance(expected, tuple) else (expected,)
    count = len(operands[0])
    rows = np.random.default_rng(0).permutation(count)[:4] if case.opcode in SPECIALISABLE else []
    for way, ran, results in outcomes(case.opcode, operands, expected, rows):
        for found, wanted in zip(results, expected, strict=True):
            for row in np.arange(count)[ran][np.argwhere(~agree(found[ran], wanted[ran], case.ulps))[:1, 0]]:
                given = ", ".join(repr(operand[row]) for operand in operands)
                pytest.fail(f"{case.opcode}({given}) {way} is {found[row]!r}, expected {wanted[row]!r}")


def test_all_of_the_glsl_set_is_here():
    names = {name for name, number in vars(glsl).items() if name[0].isupper() and type(number) is int}
    in_cases = {"Modf", "Frexp", "InterpolateAtCentroid", "InterpolateAtSample", "InterpolateAtOffset"}
    assert names - {case.opcode[1:] for case in CASES} == in_cases | {"IMix"}  # IMix is reserved
