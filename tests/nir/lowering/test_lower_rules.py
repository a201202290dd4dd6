"""Each lowering rule, evaluated beside the opcode that it replaces."""

import numpy as np
import pytest

import nir
from nir.evaluate import DTYPES, evaluate
from nir.passes.lower_rules import LOWER_RULES, opcodes_in, rules_for
from nir.passes.matcher import RuleSet
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

LANES = 3000


def operand(rng, type_, bits, edges):
    """Random bits and edge values or, without `edges`, floats of an everyday size."""
    if not edges:
        return rng.uniform(-4, 4, (1, LANES)).astype(f"f{bits // 8}").view(DTYPES[bits])
    if type_.base == "float":
        pool = np.array([0, 1, 0.5, 2.5, 1e-7, np.inf, np.nan], f"f{bits // 8}")
        pool = np.concatenate([pool, -pool]).view(DTYPES[bits])
    else:
        pool = np.array([n % 2**bits for n in (*range(-2, 34), 2 ** (bits - 1), 2 ** (bits - 1) - 1)], DTYPES[bits])
    random = rng.integers(0, 2**bits, (1, LANES), DTYPES[bits])
    return np.where(rng.random((1, LANES)) < 0.7, rng.choice(pool, (1, LANES)), random)


def lowered(rule, operands):
    shader = nir.Shader()
    b = nir.Editor(shader)
    b.function("main", flags=["entrypoint"])
    values = {b.load_push_constant(0, bit_size=8 * each.itemsize): each for each in operands}
    store = b.store_shared(b.alu(rule.pattern.op, *values), 0)
    assert RuleSet([rule])(shader)
    for instr in shader.instrs():
        if isinstance(instr, nir.Const):
            values[instr] = np.array([instr.values], DTYPES[instr.bit_size])
        elif isinstance(instr, nir.Alu):
            values[instr] = evaluate(instr.op, *(values[each] for each in instr.operands))
    return values[store.operands[0]]


def defined(op, operands, bits):
    if op in ("idiv", "irem", "imod", "umod"):
        return operands[1] != 0
    if op in ("ubitfield_extract", "ibitfield_extract", "bitfield_insert"):
        return operands[-2].astype(np.uint64) + operands[-1] <= bits
    return operands[0] >> bits - 1 == 0 if op == "fpow" else True


@pytest.mark.parametrize("rule", LOWER_RULES, ids=lambda rule: rule.pattern.op)
def test_a_rule_gives_what_its_opcode_does(rule):
    row, rng = ALU_OPS[OP_NUMBERS[rule.pattern.op]], np.random.default_rng(1)
    for bits in [32] if rule.why else row.bits or [32]:
        operands = [operand(rng, type_, type_.bits or bits, not rule.why) for type_ in row.srcs]
        wanted, got = evaluate(row.name, *operands), lowered(rule, operands)
        agree = wanted == got
        if row.dest.base == "float":
            wanted, got = wanted.view(f"f{bits // 8}"), got.view(f"f{bits // 8}")
            agree |= np.isnan(wanted) & np.isnan(got)
            if rule.why:
                agree |= np.isclose(got, wanted, rtol=2e-5, atol=2e-6) | np.isnan(wanted)
        assert np.all(agree[np.broadcast_to(defined(row.name, operands, bits), agree.shape)]), bits


def test_the_rules_that_are_chosen_lead_down_to_the_machine():
    lacking = frozenset(rule.pattern.op for rule in LOWER_RULES) - {"frcp", "frsq", "ffloor"}
    left = set(lacking)
    for rule in rules_for(lacking):
        assert not opcodes_in(rule.to) & left
        left.remove(rule.pattern.op)
    assert not left
    assert rules_for(frozenset(["fdiv", "frcp"])) == ()
