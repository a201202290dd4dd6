"""Formulas give what their opcodes give one at a time, and the wide forms of kernels what the narrow ones do."""

import random

import numpy as np
import pytest

from nir._core import ffi, lib
from nir.evaluate import DTYPES, evaluate
from nir.formula import Formula
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS


def any_bits(rng, bits, shape):
    return rng.integers(1 << bits, size=shape, dtype=np.uint64).astype(DTYPES[bits])


@pytest.mark.parametrize("seed", range(24))
def test_a_random_formula_agrees_with_its_opcodes(seed):
    choose, rng = random.Random(seed), np.random.default_rng(seed)
    lanes, controls = choose.choice([1, 5, 64, 512, 1100, 1536]), choose.choice([0, 0, 0x38, 0xE00])
    formula, arguments, known = Formula(controls), [], {bits: [] for bits in DTYPES}

    def operand(bits, components):
        while len(known[bits]) < 2 or choose.random() < 0.1:
            arguments.append(any_bits(rng, bits, (2, choose.choice([1, lanes]))))
            known[bits] += zip(formula.input(bits, 2), arguments[-1], strict=True)
        terms, rows = zip(*choose.choices(known[bits][-12:], k=components), strict=True)
        return terms, np.array(np.broadcast_arrays(*rows))

    for op in choose.choices(ALU_OPS, k=150):
        bits, count = choose.choice(op.bits or [0]), choose.randint(1, 3)
        terms, values = zip(*[operand(each.bits or bits, each.components or count) for each in op.srcs], strict=True)
        result = evaluate(op.name, *values, float_controls=controls)
        known[op.dest.bits or bits] += zip(formula.apply(op.name, bits, *terms), result, strict=True)
    outputs = [choose.choices(made, k=choose.randint(1, 4)) for made in known.values() for _ in range(8)]
    results = formula.finish([tuple(term for term, _ in output) for output in outputs])(*arguments)
    for result, output in zip(results, outputs, strict=True):
        assert (result == np.array(np.broadcast_arrays(*[row for _, row in output]))).all()


def test_arguments_may_be_strided_or_misaligned_but_not_too_small():
    formula = Formula()
    add = formula.finish([formula.apply("iadd", 32, formula.input(32, 2), formula.input(32))])
    pairs = np.frombuffer(b"\0" + np.arange(2048, dtype=np.uint32).tobytes(), np.uint32, offset=1).reshape(2, -1)
    assert np.array_equal(add(pairs, pairs[:1, ::-1])[0], pairs + pairs[:1, ::-1])
    for wrong in pairs[:1], pairs[:, :1000], pairs.astype(np.uint16):
        with pytest.raises(ValueError, match="does not fit"):
            add(wrong, pairs[:1])


def test_the_core_stays_in_its_buffers_whatever_the_words_are():
    none, choose, refused = 0xFFFFFFFF, random.Random(0), 0
    terms = [4, 0, 0, 0, 4, 1, 1, 0, 4, 0, 2, 0, 1, 0, none, 0]
    sound = [0, 4, 2, *terms, OP_NUMBERS["ult"], 32, 3, 0, 1, OP_NUMBERS["bcsel"], 32, 2, 3, 0, 1]
    for attempt in range(3000):
        words = sound[: choose.choice([None, None, None, choose.randrange(len(sound))])] if attempt else sound
        for _ in range(choose.randint(1, 3) if attempt and words else 0):
            words[choose.randrange(len(words))] = choose.choice([0, 1, 2, 3, 4, 8, 16, 64, choose.randrange(500), none])
        memory = np.full((3, 700), 9, np.uint32)
        memory[0, :600] = np.arange(600)
        buffers = [ffi.from_buffer(row) for row in memory]
        refused += lib.nir_eval_formula(words, len(words), 600, buffers, [2400, 4, 2400], 3)
        assert (memory[:, 600:] == 9).all() and (memory[1, 1:] == 9).all()
        assert attempt or np.array_equal(memory[2, :600], np.minimum(np.arange(600), 9))
    assert 1000 < refused < 3000


@pytest.mark.parametrize("controls", [0, 0xE38])
@pytest.mark.parametrize("op", ["fsin", "fcos", "ftan", "fexp", "fexp2", "flog", "flog2", "fpow", "fpowr", "fmod"])
def test_estimates_change_no_bit(op, controls):
    """Fewer than 64 lanes take the C library's scalar functions."""
    rng = np.random.default_rng(OP_NUMBERS[op])
    edges = np.array([0, -0.0, 1, -1, 2, -2, 0.5, 3, 88.7, -87.4, 127.99, -126, -149, 1e-40, np.inf, -np.inf, np.nan])
    sources = []
    for _ in ALU_OPS[OP_NUMBERS[op]].srcs:
        numbers = np.concatenate([rng.choice(edges, 2048), rng.normal(size=8192) * 20, rng.integers(5000, size=2048)])
        sources.append(np.append(numbers.astype(np.float32).view(np.uint32), any_bits(rng, 32, 4096))[None])
    pieces = zip(*[np.split(source, source.size // 32, axis=1) for source in sources], strict=True)
    expected = np.hstack([evaluate(op, *piece, float_controls=controls) for piece in pieces])
    assert np.array_equal(evaluate(op, *sources, float_controls=controls), expected)


def test_division_through_doubles_is_exact():
    rng = np.random.default_rng(0)
    b = np.maximum(any_bits(rng, 32, (1, 1 << 16)) >> any_bits(rng, 8, (1, 1 << 16)) % 32, 1)
    a = any_bits(rng, 32, b.shape) // b * b + rng.integers(-1, 2, b.shape).astype(np.uint32)
    assert np.array_equal(evaluate("udiv", a, b), a // b) and np.array_equal(evaluate("umod", a, b), a % b)
    b = np.where(rng.random(b.shape) < 0.5, b, -b)
    x, y = (each.view(np.int32).astype(np.int64) for each in (a, b))
    for op, expected in ("idiv", (x - np.fmod(x, y)) // y), ("irem", np.fmod(x, y)), ("imod", x % y):
        assert np.array_equal(evaluate(op, a, b), expected.astype(np.uint32))
