"""OpenCL.std and the conversions of kernels, against NumPy and Python's integers."""

import itertools
import math

import numpy as np
import pytest

FLOATS = np.float32([0, -0.0, 0.25, -0.75, 1, -1, 1.5, 2.5, -3.5, 7, 100.125, -1e-10, 1e30, np.inf, -np.inf, np.nan])


def type_name(array):
    return f"{'f' if array.dtype.kind == 'f' else 'i'}{8 * array.itemsize}" + "".join(f"x{n}" for n in array.shape[1:])


@pytest.fixture
def apply(kernel):
    """Run an instruction on each row of the inputs. `{second}` stands for a pointer to a second result."""

    def run(instruction, result, *inputs, second=None, **options):
        arrays = {"out": result, **{f"in{n}": array for n, array in enumerate(inputs)}}
        arrays |= {} if second is None else {"second": second}
        parameters = {name: f"g_{type_name(array)}" for name, array in arrays.items()}
        body = [f"%at_{name} = OpPtrAccessChain %{type_} %{name} %id" for name, type_ in parameters.items()]
        body += [f"%x{n} = OpLoad %{type_name(array)} %at_in{n}" for n, array in enumerate(inputs)]
        opcode, _, rest = (instruction if instruction.startswith("Op") else f"OpExtInst %cl {instruction}").partition(
            " "
        )
        operands = " ".join(f"%x{n}" for n in range(len(inputs))) + (" %at_second" if second is not None else "")
        body += [f"%result = {opcode} %{type_name(result)} {rest} {operands}", "OpStore %at_out %result"]
        kernel(parameters, "\n".join(body), **options).launch(len(result), *arrays.values())
        return result

    return run


def each_with_each(values, count):
    return [np.array(column, values.dtype) for column in zip(*itertools.product(values, repeat=count), strict=True)]


def by_magnitude(x, y, larger):
    return np.where(
        abs(x) > abs(y),
        x if larger else y,
        np.where(abs(y) > abs(x), y if larger else x, (np.fmin, np.fmax)[larger](x, y)),
    )


SAME_IN_NUMPY = """cbrt ceil cos cosh exp exp2 expm1 fabs floor log log2 log10 log1p rint sin sinh sqrt tan tanh trunc
degrees radians"""
FLOAT_FUNCTIONS = {
    **{name: getattr(np, name) for name in SAME_IN_NUMPY.split()},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ["cos", "cosh", "sin", "sinh", "tan", "tanh"]},
    **{f"{kind}_{name}": getattr(np, name) for kind in ("half", "native") for name in ("exp", "log2", "sqrt")},
    "native_recip": lambda x: 1 / x,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "sign": lambda x: np.nan_to_num(np.sign(x)),
    "atan2": lambda x, y: np.arctan2(x, y),
    "copysign": lambda x, y: np.copysign(x, y),
    "fmax": lambda x, y: np.fmax(x, y),
    "fmin": lambda x, y: np.fmin(x, y),
    "fmod": lambda x, y: np.fmod(x, y),
    "hypot": lambda x, y: np.hypot(x, y),
    "pow": lambda x, y: np.power(x, y),
    "half_divide": lambda x, y: x / y,
    "maxmag": lambda x, y: by_magnitude(x, y, True),
    "minmag": lambda x, y: by_magnitude(x, y, False),
    "step": lambda edge, x: np.where(x < edge, 0, 1),
    "fma": lambda x, y, z: x * y + z,
    "fclamp": lambda x, low, high: np.fmin(np.fmax(x, low), high),
}


@pytest.mark.parametrize("name", FLOAT_FUNCTIONS)
def test_float_functions(apply, name):
    function = FLOAT_FUNCTIONS[name]
    inputs = each_with_each(FLOATS, 1 if isinstance(function, np.ufunc) else function.__code__.co_argcount)
    with np.errstate(all="ignore"):
        expected = function(*(array.astype(np.float64) for array in inputs)).astype(np.float32)
    np.testing.assert_allclose(apply(name, np.zeros_like(expected), *inputs), expected, rtol=2e-7)


def test_functions_with_a_second_result(apply):
    whole, exponents = np.zeros_like(FLOATS), np.zeros(len(FLOATS), np.int32)
    fractions = apply("fract", np.zeros_like(FLOATS), FLOATS, second=whole)
    expected = [0, -0.0, 0.25, 0.25, 0, 0, 0.5, 0.5, 0.5, 0, 0.125, np.nextafter(np.float32(1), 0), 0, 0, -0.0, np.nan]
    assert list(map(repr, fractions)) == list(map(repr, np.float32(expected)))
    np.testing.assert_array_equal(whole, np.floor(FLOATS))

    np.testing.assert_array_equal((apply("modf", np.zeros_like(FLOATS), FLOATS, second=whole), whole), np.modf(FLOATS))
    significands = apply("frexp", np.zeros_like(FLOATS), FLOATS, second=exponents)
    np.testing.assert_array_equal((significands[:13], exponents[:13]), np.frexp(FLOATS[:13]))
    sines = apply("sincos", np.zeros(12, np.float32), FLOATS[:12], second=whole)
    np.testing.assert_allclose((sines, whole[:12]), (np.sin(FLOATS[:12]), np.cos(FLOATS[:12])), rtol=1e-6)
    rest = apply("remquo", np.zeros(2, np.float32), np.float32([7, -29]), np.float32([2, 3]), second=exponents)
    assert (rest.tolist(), exponents[:2].tolist()) == ([math.remainder(7, 2), math.remainder(-29, 3)], [4, -10])


def test_geometry_neither_overflows_nor_divides_by_zero(apply):
    vectors = np.float32([[3e30, 4e30], [3e-30, -4e-30], [0, 0], [-np.inf, 5]])
    np.testing.assert_allclose(apply("length", np.zeros(4, np.float32), vectors), [5e30, 5e-30, 0, np.inf], rtol=1e-6)
    expected = [[0.6, 0.8], [0.6, -0.8], [0, 0], [-1, 0]]
    np.testing.assert_allclose(apply("normalize", np.zeros_like(vectors), vectors), expected, rtol=1e-6)
    with_nan = np.float32([[np.nan, 0], [0, np.nan], [np.nan, 3], [np.inf, np.nan]])
    assert np.isnan(apply("normalize", np.zeros_like(with_nan), with_nan)).all()
    x, y = np.float32([[1, 2, 3, 9]]), np.float32([[-4, 5, 0.5, 9]])
    assert apply("cross", np.zeros_like(x), x, y).tolist() == [[*np.cross(x[0, :3], y[0, :3]), 0]]


def clamped(value, bits, signed):
    return min(max(value, -(1 << bits - 1) if signed else 0), (1 << bits - signed) - 1)


INTEGER_FUNCTIONS = {
    "abs": lambda bits, signed, x: abs(x),
    "abs_diff": lambda bits, signed, x, y: abs(x - y),
    "add_sat": lambda bits, signed, x, y: clamped(x + y, bits, signed),
    "sub_sat": lambda bits, signed, x, y: clamped(x - y, bits, signed),
    "hadd": lambda bits, signed, x, y: x + y >> 1,
    "rhadd": lambda bits, signed, x, y: x + y + 1 >> 1,
    "max": lambda bits, signed, x, y: max(x, y),
    "mul_hi": lambda bits, signed, x, y: x * y >> bits,
    "mad_hi": lambda bits, signed, x, y, z: (x * y >> bits) + z,
    "mad_sat": lambda bits, signed, x, y, z: clamped(x * y + z, bits, signed),
    "clamp": lambda bits, signed, x, y, z: min(max(x, y), z),
}
BIT_FUNCTIONS = {
    "clz": lambda bits, signed, x: bits - x.bit_length(),
    "ctz": lambda bits, signed, x: (x & -x).bit_length() - 1 if x else bits,
    "popcount": lambda bits, signed, x: x.bit_count(),
    "rotate": lambda bits, signed, x, y: x << y % bits | x >> -y % bits,
    "bitselect": lambda bits, signed, x, y, z: x & ~z | y & z,
    "select": lambda bits, signed, x, y, z: y if z else x,
}


def edge_integers(bits, signed):
    top = 1 << bits - 1
    return np.array([0, 1, 2, 13, top - 1, top, top + 3, 2 * top - 1], f"u{bits // 8}").view(
        f"{'ui'[signed]}{bits // 8}"
    )


@pytest.mark.parametrize("bits", [8, 64])
@pytest.mark.parametrize("name", [*(f"{sign}_{name}" for name in INTEGER_FUNCTIONS for sign in "su"), *BIT_FUNCTIONS])
def test_integer_functions(apply, name, bits):
    function, signed = BIT_FUNCTIONS.get(name) or INTEGER_FUNCTIONS[name[2:]], name.startswith("s_")
    inputs = each_with_each(edge_integers(bits, signed), function.__code__.co_argcount - 2)
    expected = [function(bits, signed, *row) % (1 << bits) for row in zip(*(x.tolist() for x in inputs), strict=True)]
    assert apply(name, np.zeros(len(expected), f"u{bits // 8}"), *inputs).tolist() == expected


def test_choosing_components(apply):
    x, y = np.uint32([[10, 11, 12, 13]]), np.uint32([[20, 21, 22, 23]])
    assert apply("select", np.zeros_like(x), x, y, np.int32([[1, -1, 0, -7]])).tolist() == [[10, 21, 12, 23]]
    assert apply("shuffle", np.zeros((1, 2), "u4"), x, np.uint32([[7, 1]])).tolist() == [[13, 11]]
    assert apply("shuffle2", np.zeros_like(x), x, y, np.uint32([[7, 1, 12, 8]])).tolist() == [[23, 11, 20, 10]]
    assert apply("s_upsample", np.zeros(1, "i2"), np.int8([-2]), np.uint8([200])).tolist() == [-512 + 200]


LOWERED_OR_NOT = pytest.mark.parametrize("passes", [(), ("lower_convert_alu_types",)], ids=["intrinsic", "lowered"])


@LOWERED_OR_NOT
@pytest.mark.parametrize(
    ("mode", "rounded"), [("RTE", np.rint), ("RTZ", np.trunc), ("RTP", np.ceil), ("RTN", np.floor)]
)
def test_conversions_round_and_saturate(apply, mode, rounded, passes):
    decorations = f"OpDecorate %result FPRoundingMode {mode}\nOpDecorate %result SaturatedConversion"
    found = apply("OpConvertFToS", np.zeros(len(FLOATS), "i1"), FLOATS, decorations=decorations, passes=passes)
    assert found.tolist() == np.clip(np.nan_to_num(rounded(FLOATS)), -128, 127).tolist()

    odd = np.int32([2**24 + 1, -(2**24) - 3])  # halfway between two floats
    found = apply("OpConvertSToF", np.zeros(2, "f4"), odd, decorations=decorations.split("\n")[0], passes=passes)
    assert found.tolist() == (2 * rounded(odd / 2)).tolist()


@LOWERED_OR_NOT
@pytest.mark.parametrize("widths", [(8, 32), (32, 8), (64, 64), (64, 16)], ids=str)
@pytest.mark.parametrize(
    ("opcode", "signs"),
    {"SConvert": (1, 1), "UConvert": (0, 0), "SatConvertSToU": (1, 0), "SatConvertUToS": (0, 1)}.items(),
)
def test_integers_saturate(apply, opcode, signs, widths, passes):
    values, result = edge_integers(widths[0], signs[0]), np.zeros_like(edge_integers(widths[1], signs[1]))
    apply(f"Op{opcode}", result, values, decorations="OpDecorate %result SaturatedConversion", passes=passes)
    assert result.tolist() == [clamped(value, widths[1], signs[1]) for value in values.tolist()]
