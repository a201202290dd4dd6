"""How `evaluate` takes its arrays. test_opcodes.py checks what each opcode computes."""

import random

import numpy as np
import pytest

import nir
from nir.evaluate import DTYPES, evaluate
from nir.tables.opcodes import ALU_OPS


@pytest.mark.parametrize("lanes", [0, 1, 15, 16, 17, 256, 257, 1000])
@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_any_number_of_lanes_broadcast_strided_or_misaligned(kind, lanes):
    rng, bits = np.random.default_rng(lanes), DTYPES[8 * kind().itemsize]
    whole = rng.normal(size=(3, lanes)).astype(kind)
    misaligned = np.frombuffer(b"\0" + whole.tobytes(), kind, offset=1).reshape(whole.shape)
    for other in whole[:1], whole[:, :1], whole[:1, :1], whole[::-1, ::-1], misaligned:
        if other.size or not lanes:
            assert np.array_equal(evaluate("fmul", whole.view(bits), other.view(bits)), (whole * other).view(bits))


@pytest.mark.parametrize("name", ["fneg", "fabs", "fcopysign"])
@pytest.mark.parametrize(("bits", "nan"), [(16, 0x7C05), (32, 0x7F800005), (64, 0x7FF0000000000005)])
def test_sign_operations_keep_a_signalling_nan(name, bits, nan):
    code = np.array([[nan]], DTYPES[bits])
    result = evaluate(name, *[code] * (1 + (name == "fcopysign")))
    assert result.item() % (1 << bits - 1) == nan


def test_the_rounding_mode_is_restored():
    one, three = np.array([[1.0], [3.0]]).view(np.uint64)
    evaluate("fdiv", one[None], three[None], float_controls=0xE00)
    assert (np.float64(1) / np.float64(10)).hex() == "0x1.999999999999ap-4"


@pytest.mark.parametrize(
    ("op", "sources", "message"),
    [
        ("nope", [], "no ALU opcode"),
        ("iadd", [np.zeros((1, 1), np.uint32)], "takes 2"),
        ("iadd", [np.zeros((1, 1), np.uint32), np.zeros((1, 1), np.uint16)], "takes sources of"),
        ("fadd", [np.zeros((1, 1), np.uint8)] * 2, "not defined at 8 bits"),
        ("iadd", [np.zeros((2, 4), np.uint32), np.zeros((2, 3), np.uint32)], "is shaped"),
        ("fdot3", [np.zeros((2, 4), np.uint32)] * 2, "is shaped"),
    ],
)
def test_sources_that_do_not_fit_are_refused(op, sources, message):
    with pytest.raises(ValueError, match=message):
        evaluate(op, *sources)


@pytest.mark.parametrize("controls", [0, 0xE38])
def test_constant_folding_agrees_with_evaluate(controls):
    shader, rng, expected = nir.Shader(), random.Random(0), []
    b = nir.Editor(shader)
    b.set_info(float_controls_execution_mode=controls)
    b.function("main", flags=["entrypoint"])
    for op in ALU_OPS:
        for bits in op.bits or [0]:
            count = op.dest.components or 3
            codes = [[rng.getrandbits(t.bits or bits) for _ in range(t.components or count)] for t in op.srcs]
            sizes = [t.bits or bits for t in op.srcs]
            arrays = [np.array(code, DTYPES[size])[:, None] for code, size in zip(codes, sizes, strict=True)]
            constants = [b.const(*code, bit_size=size) for code, size in zip(codes, sizes, strict=True)]
            store = b.store_shared(b.alu(op.name, *constants), 0)
            expected.append((op.name, store, evaluate(op.name, *arrays, float_controls=controls)))
    nir.PASSES["opt_constant_folding"](shader)
    for name, store, result in expected:
        assert store.srcs[0].constant == tuple(result[:, 0].tolist()), name
