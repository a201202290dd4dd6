"""Every ALU opcode against its oracle, on edge values and seeded ones."""

import itertools
import math
import random
import re
import struct
from fractions import Fraction as F
from functools import cache
from math import copysign, isfinite, isnan, nan

import numpy as np
import pytest

from nir.evaluate import DTYPES, evaluate
from nir.tables.opcodes import ALU_OPS

from .oracles import FOLLOWS_ROUNDING, FORMATS, Context, L, Near, field, flush, oracle_of, special

COUNT = 200  # lanes for each opcode, width and mode


@cache
def edges(bits, floats):
    rng = random.Random(bits)
    if not floats:
        top = 1 << bits - 1
        near = [
            0,
            1,
            2,
            3,
            5,
            7,
            8,
            16,
            bits - 1,
            bits,
            127,
            128,
            255,
            0x7F80,
            2**24 + 1,
            2**53 + 1,
            top,
            top - 1,
            top + 1,
        ]
        numbers = [*near, *(-n for n in near), top + (top >> 24) + 1, 2049, 65519, 65520]
        return sorted({n % (1 << bits) for n in numbers + [rng.getrandbits(bits) for _ in range(6)]})
    form = FORMATS[bits]
    sizes = [
        0,
        0.1,
        0.25,
        0.5,
        1,
        1.5,
        2,
        2.5,
        3,
        10,
        127.5,
        255.5,
        448,
        464,
        465,
        61440,
        65504,
        65520,
        2**31,
        2**32,
        2**63,
    ]
    sizes += [
        2**64,
        2**-9,
        2**-10,
        2**-14,
        2**-24,
        2**-25,
        2**-126,
        2**-149,
        1 + 2**-8,
        1 + 2**-11,
        1 + 2**-24,
        math.pi,
    ]
    codes = {form.encode(size) for size in sizes} | {form.encode(rng.uniform(0, 8)) for _ in range(6)}
    codes |= {form.encode(size) + step for size in (0.5, 1, 1 + 2**-11, 2**-14) for step in (-1, 1)}
    codes |= {1, 3, (1 << form.fraction) - 1, 1 << form.fraction, form.encode(nan)}
    codes |= {form.overflow - 1, form.overflow, form.overflow + 1}
    return sorted(codes | {code | form.sign for code in codes})


def choose_lanes(pools, count):
    """Every combination if there are few. Otherwise each value beside itself and its negative, then random ones."""
    if math.prod(map(len, pools)) <= count:
        return list(itertools.product(*pools))
    rng, longest = random.Random(0), max(map(len, pools))
    alike = [
        [pool[(i + j * turn * len(pool) // 2) % len(pool)] for j, pool in enumerate(pools)]
        for turn in (0, 1)
        for i in range(longest)
    ]
    return alike[:count] + [[rng.choice(pool) for pool in pools] for _ in range(count)]


def number(k, type_, code):
    bits = type_.bits or k.bits
    if type_.base == "float":
        return flush(k, bits, FORMATS[bits].decode(code))
    return field(code, 0, bits, type_.base == "int" and not (bits == 16 and type_.components))


def agrees(k, op, expected, code):
    bits = op.dest.bits or k.bits
    value, slack, form = expected if isinstance(expected, Near) else (expected, None, None)
    form = FORMATS[bits] if op.dest.base == "float" else form
    if form is None:
        return code == expected % (1 << bits)
    if isinstance(value, L):
        value = F(*value.as_integer_ratio()) if value and np.isfinite(value) else float(value)
    wanted = form.encode(value, k.mode)
    if op.dest.base == "float" and bits in k.flushed and wanted & form.sign - 1 < 1 << form.fraction:
        wanted &= form.sign
    if op.keeps_nan and value != value:
        return isnan(form.decode(code)) and bool(code & form.sign) == (copysign(1, value) < 0)
    if slack is None or special(value) or code == wanted:
        return code == wanted
    got = form.decode(code)
    return (value and abs(code - wanted) <= (4 if bits == 64 else 1)) or (
        isfinite(got) and 0 < slack >= abs(F(got) - F(value))
    )


def modes_of(op):
    """Float controls, with the widths that they flush and those that they round toward zero."""
    yield 0, (), ()
    if any(type_.base == "float" for type_ in (op.dest, *op.srcs)):
        yield 0x038 | 0x1C0, (16, 32, 64), ()
        yield 0xE00 | 0x007, (), (16, 32, 64)
        yield 0x008 | 0x020 | 0x400, (16, 64), (32,)


def check(op, bits, controls, flushed, toward_zero, count):
    explicit = re.search(r"_(rtne|rtz|ru|rd)(_|$)", op.name)
    follows = FOLLOWS_ROUNDING.fullmatch(op.name) and (op.dest.bits or bits) in toward_zero
    k = Context(bits or op.srcs[0].bits, explicit[1] if explicit else "rtz" if follows else "rtne", frozenset(flushed))
    planes = [type_ for type_ in op.srcs for _ in range(type_.components or 1)]
    pools = [edges(type_.bits or bits, type_.base == "float") for type_ in planes]
    if len(planes) == 1 and planes[0].bits == 8:
        pools = [range(256)]
    lanes = choose_lanes(pools, count // len(planes))
    if len(planes) > 4:  # long vectors of edge values nearly always hold a NaN, and never are equal
        tame = [
            [
                FORMATS[t.bits or bits].encode(n / 7) if t.base == "float" else n * 1400 % (1 << (t.bits or bits))
                for n in range(-3, 13)
            ]
            for t in planes
        ]
        lanes = lanes[:: len(planes) // 4] + choose_lanes(tame, 20)
    columns = iter(zip(*lanes, strict=True))
    sources = [np.array([next(columns) for _ in range(t.components or 1)], DTYPES[t.bits or bits]) for t in op.srcs]
    results = evaluate(op.name, *sources, float_controls=controls).T.tolist()
    oracle = oracle_of(op.name)
    for lane, result in zip(lanes, results, strict=True):
        numbers = iter([number(k, type_, code) for type_, code in zip(planes, lane, strict=True)])
        args = [[next(numbers) for _ in range(t.components)] if t.components > 1 else next(numbers) for t in op.srcs]
        expected = oracle(k, *args)
        for part, code in zip(expected if isinstance(expected, list) else [expected], result, strict=True):
            assert agrees(k, op, part, int(code)), (
                f"{op.name}{args} at {bits} bits, controls {controls:#x}: {code:#x}, not {part}"
            )


@pytest.mark.parametrize("op", ALU_OPS, ids=lambda op: op.name)
def test_opcode(op):
    with np.errstate(all="ignore"):
        for bits in op.bits or [0]:
            for controls, flushed, toward_zero in modes_of(op):
                check(op, bits, controls, flushed, toward_zero, COUNT if controls else 2 * COUNT)


def test_the_oracle_rounds_as_python_does():
    rng = random.Random(0)
    for _ in range(2000):
        value = math.ldexp(rng.uniform(-1, 1), rng.randint(-30, 15))
        for bits, code in (16, "<e"), (32, "<f"), (64, "<d"):
            packed = struct.pack(code, value)
            assert FORMATS[bits].encode(value) == int.from_bytes(packed, "little")
            assert FORMATS[bits].decode(int.from_bytes(packed, "little")) == struct.unpack(code, packed)[0]
