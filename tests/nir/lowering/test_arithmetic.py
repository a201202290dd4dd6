"""Each opcode that `lower_int64` or `lower_alu_to_scalar` replaces, run on the simulator before and after."""

import numpy as np
import pytest

import nir
from drivers import Simulator
from nir.evaluate import DTYPES, evaluate
from nir.lowering.scalar import HORIZONTAL_OPS
from nir.tables.opcodes import ALU_OPS

LANES = 512
RNG = np.random.default_rng(0)


def integers(bits, shape):
    """Runs of ones at every place, and their neighbours, which is where carries and roundings go wrong."""
    one = DTYPES[bits].type(1)
    ends = RNG.integers(0, bits, (2, *shape)).astype(DTYPES[bits])
    runs = (
        (one << ends[0]) - (one << ends[1]) * (RNG.random(shape) < 0.6) + RNG.integers(-1, 2, shape).astype(ends.dtype)
    )
    random = RNG.integers(0, 2**bits, shape, DTYPES[bits]) >> ends[1]
    return np.select([RNG.random(shape) < 0.5, RNG.random(shape) < 0.3], [runs, ends[0]], random).astype(ends.dtype)


def operand(type_, bits, components):
    shape = components, LANES
    if bits == 1:
        return RNG.random(shape) < 0.5
    if type_.base != "float":
        return integers(bits, shape)
    with np.errstate(all="ignore"):
        wide = integers(64, shape) * RNG.choice(
            [1, -1, 1.5, 2.0**-33, -(2.0**-60), np.inf, np.nan], shape, p=[0.19] * 5 + [0.025] * 2
        )
        return (
            np.where(RNG.random(shape) < 0.3, RNG.uniform(-1.2, 1.2, shape), wide)
            .astype(f"f{bits // 8}")
            .view(DTYPES[bits])
        )


def run_lowered(row, operands, lower):
    """The opcode's results, with each source and then the result in a buffer of its own."""
    b = nir.Editor(shader := nir.Shader())
    b.set_info(stage="compute", workgroup_size_x=LANES, workgroup_size_y=1, workgroup_size_z=1)
    b.function("main", flags=["entrypoint"])
    lane, sources = b.load_local_invocation_index(), []

    def place(binding, value):
        block = b.swizzle(b.vulkan_resource_index(0, binding=binding, desc_type="SSBO", num_components=2), "x")
        return block, b.imul(lane, value.itemsize * len(value))

    for binding, each in enumerate(operands):
        loaded = b.load_ssbo(*place(binding, each), bit_size=8 * each.itemsize, num_components=len(each))
        sources.append(b.ine(loaded, 0) if each.dtype == bool else loaded)
    wanted, result = evaluate(row.name, *operands), b.alu(row.name, *sources)
    b.store_ssbo(b.b2i8(result) if result.bit_size == 1 else result, *place(len(operands), wanted))
    assert lower(shader) and not lower(shader)
    buffers = [np.ascontiguousarray(each.T).view(f"u{each.itemsize}") for each in (*operands, np.zeros_like(wanted))]
    Simulator(check=False).load(shader).dispatch(1, dict(enumerate(buffers)))
    return shader, wanted, buffers[-1].T


def defined(op, operands):
    if op.startswith(("f2i64", "f2u64")) and not op.endswith("_sat"):
        numbers = operands[0].view(f"f{operands[0].itemsize}").astype(float)
        return (numbers > (-(2.0**63) if op[2] == "i" else -1)) & (numbers < 2.0 ** (64 - (op[2] == "i")))
    if op in ("irem", "imod", "umod"):
        return operands[1] != 0
    if op in ("ubitfield_extract", "ibitfield_extract", "bitfield_insert"):
        return operands[-2].astype(np.uint64) + operands[-1] <= 64
    return True


def check(row, bits, lower):
    operands = [operand(type_, type_.bits or bits, type_.components or 2) for type_ in row.srcs]
    if row.commutes and row.dest.base == "bool":
        operands[1][:, ::2] = operands[0][:, ::2]
    shader, wanted, got = run_lowered(row, operands, lower)
    wrong = (wanted != got) & defined(row.name, operands)
    assert not wrong.any(), [
        [hex(each[0, lane]) for each in (*operands, wanted, got)] for lane in wrong.any(0).nonzero()[0][:3]
    ]
    return [instr for instr in shader.instrs() if isinstance(instr, nir.Alu)]


def has_int64(row, bits):
    return any(type_.base != "float" and (type_.bits or bits) == 64 for type_ in (row.dest, *row.srcs))


MOVES = ("mov", "vec", "pack_", "unpack_")
WIDE = [
    (row, bits)
    for row in ALU_OPS
    for bits in row.bits or [0]
    if has_int64(row, bits) and not row.name.startswith(MOVES)
]


@pytest.mark.parametrize(("row", "bits"), WIDE, ids=lambda each: getattr(each, "name", each))
def test_int64(row, bits):
    for alu in check(row, bits, nir.lower_int64):
        is_float = alu.op[0] == "f" or "2f" in alu.op
        assert alu.op.startswith(MOVES) or is_float or 64 not in [each.bit_size for each in (alu, *alu.operands)], alu


@pytest.mark.parametrize("row", [row for row in ALU_OPS if row.name in HORIZONTAL_OPS], ids=lambda row: row.name)
def test_scalar(row):
    for alu in check(row, 32, nir.lower_alu_to_scalar):
        assert alu.op.startswith("vec") or {alu.num_components, *(src.num_components for src in alu.srcs)} == {1}, alu
