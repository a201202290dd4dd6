"""Each ALU opcode that a pass may make, written as SPIR-V, translated again and evaluated beside itself."""

import numpy as np
import pytest

import nir
import vtn
from nir.enums import FP_STRICT
from nir.evaluate import DTYPES, evaluate
from nir.tables.opcodes import ALU_OPS

from ...nir.lowering.test_lower_rules import LANES, defined, operand

BASES = {1: "bool", 8: "uint8_t", 16: "uint16_t", 32: "uint", 64: "uint64_t"}
ROWS = [row for row in ALU_OPS if max(type_.components for type_ in (row.dest, *row.srcs)) <= 4]
FORMS = [(row, bits) for row in ROWS for bits in row.bits or [32]]
INEXACT = {"flog10", "fexp10"}  # These are rewritten with logarithms and powers of two.


def shader_of(row, bits):
    """It stores the result for the contents of some shared variables."""
    shader = nir.Shader()
    b = nir.Editor(shader)
    b.set_info(stage="compute", workgroup_size_x=1, workgroup_size_y=1, workgroup_size_z=1)
    b.function("main", flags=["entrypoint"])
    b.fp = FP_STRICT

    def variable(name, type_):
        return b.deref_var(b.variable(name, nir.Vector(BASES[type_.bits or bits], type_.components or 2), "shared"))

    sources = [b.load_deref(variable(f"x{index}", type_)) for index, type_ in enumerate(row.srcs)]
    b.store_deref(variable("result", row.dest), b.alu(row.name, *sources))
    return shader


def result_of(shader, operands):
    values = {}
    for instr in shader.instrs():
        match instr:
            case nir.Const():
                values[instr] = np.array(instr.values, DTYPES[instr.bit_size])[:, None]
            case nir.Alu():
                values[instr] = evaluate(instr.op, *(values[src.value][list(src.swizzle)] for src in instr.srcs))
            case nir.Intrinsic("load_deref"):
                values[instr] = operands[int(instr.operands[0].variable.name[1:])]
            case nir.Intrinsic("store_deref"):
                return values[instr.operands[1]]


def operands_of(row, bits):
    rng = np.random.default_rng(0)

    def component(type_, size):
        return rng.integers(0, 2, (1, LANES), DTYPES[1]) if size == 1 else operand(rng, type_, size, True)

    return [np.concatenate([component(t, t.bits or bits) for _ in range(t.components or 2)]) for t in row.srcs]


@pytest.mark.slow
def test_an_opcode_keeps_its_meaning_or_is_refused(complaint):
    written = set()
    for row, bits in FORMS:
        try:
            module = vtn.nir_to_spirv(shader_of(row, bits))
        except vtn.EmitError as error:
            assert " = " in error.location.instruction
            continue
        assert not complaint(module), row.name
        operands = operands_of(row, bits)
        wanted, got = evaluate(row.name, *operands), result_of(vtn.spirv_to_nir(module), operands)
        agree = wanted == got
        if row.dest.base == "float":
            wanted, got = (np.ascontiguousarray(each).view(f"f{each.itemsize}") for each in (wanted, got))
            agree |= np.isnan(wanted) & np.isnan(got)
            if row.name in INEXACT:
                agree |= np.isclose(got, wanted, rtol=0.02, atol=1e-6)
            elif row.name == "fcopysign":  # SPIR-V gives a NaN no sign.
                agree |= np.isnan(operands[1].view(wanted.dtype))
        assert np.all(agree | np.logical_not(defined(row.name, operands, bits))), (row.name, bits)
        written.add(row.name)
    assert len(written) >= 220
