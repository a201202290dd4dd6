"""`optimize` beside a user's passes and under a driver's options."""

import numpy as np
import pytest

import nir
import vtn
from drivers import Simulator
from nir.passes.matcher import RuleSet
from nir.passes.patterns import WIDTH, Rule, Var, alu

x, y, z, c = Var("x"), Var("y"), Var("z"), Var("c", constant=True)

ARITHMETIC = """impl main {
    %a = @load_subgroup_invocation
    %b = @load_subgroup_size
    %d = fsub %a, %b
    %s = fsat %d
    %f = ffma %s, %a, %b
    %i = isub %f, %b
    @store_shared (%i, %a)
}"""
LOWERINGS = {
    "fsub": Rule(alu.fsub(x, y), alu.fadd(x, alu.fneg(y))),
    "isub": Rule(alu.isub(x, y), alu.iadd(x, alu.ineg(y))),
    "fsat": Rule(alu.fsat(x), alu.fmin(alu.fmax(x, 0.0), 1.0)),
    "ffma": Rule(alu.ffma(x, y, z), alu.fadd(alu.fmul(x, y), z)),
}


def opcodes(shader):
    return [instr.op for instr in shader.instrs() if isinstance(instr, nir.Alu)]


@pytest.mark.parametrize("op", LOWERINGS)
def test_the_loop_stops_undoing_a_lowering(op):
    shader = nir.parse(ARITHMETIC)
    nir.optimize(shader, [RuleSet([LOWERINGS[op]])])
    assert op not in opcodes(shader)


def test_the_loop_stops_undoing_a_pass_in_python():
    @nir.instr_pass
    def lower_fsub(b, instr):
        return b.fadd(instr.srcs[0], b.fneg(instr.srcs[1])) if instr.op == "fsub" else None

    shader = nir.parse(ARITHMETIC)
    nir.optimize(shader, [lower_fsub])
    assert opcodes(shader) == ["fneg", "fadd", "fsat", "ffma", "isub"]


@pytest.mark.parametrize("op", LOWERINGS)
def test_no_rule_makes_what_the_machine_lacks(op):
    shader = nir.parse(ARITHMETIC)
    nir.Editor(shader).set_options(lower=[op])
    RuleSet([LOWERINGS[op]])(shader)
    nir.optimize(shader)
    assert op not in opcodes(shader)


def test_passes_that_cycle_are_named():
    @nir.instr_pass
    def swap(b, instr):
        return b.ffma(instr.srcs[1], instr.srcs[0], instr.srcs[2]) if instr.op == "ffma" else None

    with pytest.raises(nir.Error, match="cycle: swap still"):
        nir.optimize(nir.parse(ARITHMETIC), [swap])
    with pytest.raises(nir.Error, match=r"cycle: RuleSet\(\[fsat\(x\) -> "):
        nir.optimize(
            nir.parse(ARITHMETIC),
            [RuleSet([Rule(alu.fsat(x), alu.fsign(x))]), RuleSet([Rule(alu.fsign(x), alu.fsat(x))])],
        )


def test_slow_progress_is_no_cycle():
    shader = nir.parse("impl main {\n%a = @elect\n%b = load_const (0)\n" + "@store_shared (%b, %b)\n" * 100 + "}")
    stores = [instr for instr in shader.instrs() if instr.op == "store_shared"]
    assert nir.optimize(shader, [lambda _: bool(stores) and not nir.Editor(shader).remove(stores.pop())])
    assert not stores


@pytest.mark.parametrize("when", [lambda bits, c: c < bits, alu.ult(c, WIDTH)], ids=["function", "expression"])
def test_a_condition_must_hold_for_each_component(when):
    shader = nir.Shader()
    b = nir.Editor(shader)
    b.function("main", flags=["entrypoint"])
    value = b.load_push_constant(0, num_components=2)
    for factors in (3, 40), (3, 31), (32, 1), (0, 0):
        b.store_shared(b.imul(value, b.const(*factors)), 0)
    assert RuleSet([Rule(alu.imul(x, c), alu.ishl(x, c), when=when), Rule(alu.imul(x, c), alu.iadd(x, c))])(shader)
    assert opcodes(shader) == ["iadd", "ishl", "iadd", "ishl"]


def test_a_condition_may_raise_and_may_read_the_shader():
    shader = nir.parse("impl main {\n%a = @load_subgroup_size\n%b = iadd %a, %a\n@store_shared (%b, %a)\n}")
    with pytest.raises(ZeroDivisionError):
        RuleSet([Rule(alu.iadd(x, y), x, when=lambda bits: 1 / 0)])(shader)
    assert RuleSet([Rule(alu.iadd(x, y), x, when=lambda bits: "iadd" in str(shader))])(shader)


@pytest.mark.parametrize(
    ("to", "message"),
    [(alu.u2u64(x), "32x1 value by a 64x1"), (alu.iadd(x, alu.u2u16(y)), "has 16 bits"), (1 << 40, "does not fit")],
)
def test_a_rule_of_the_wrong_type_is_refused(to, message):
    with pytest.raises(nir.Error, match=message):
        RuleSet([Rule(alu.isub(x, y), to)])(nir.parse(ARITHMETIC))


def test_a_robust_simulator_reads_zero_after_a_store_out_of_bounds(tool):
    tool("glslang")
    source = b"""#version 450
    layout(binding = 0) buffer B { uint u[]; };
    void main() { uint i = u[1]; u[i] = 7; u[0] = u[i]; }"""
    module, words = vtn.read_module(source, stage="compute"), np.array([1, 100], np.uint32)
    Simulator(robust=True, optimize=True).compile(module).dispatch(1, {0: words})
    assert words.tolist() == [0, 100]


@pytest.mark.parametrize(
    ("last", "tables"), [("", 1), ("b[3] = 5;", 1), ("b[u[2]] = 9;", 1), ("a[0] = b[0] = u[2];", 0)]
)
def test_locals_that_constants_fill_become_one_table(last, tables, tool):
    tool("glslang")
    source = f"""#version 450
    layout(binding = 0) buffer B {{ uint u[]; }};
    void main() {{
        uint a[9], b[9];
        for (int i = 0; i < 9; i++) a[i] = b[i] = i * i;
        u[0] = a[u[0]] + b[u[1]];
        {last}
        u[1] = a[u[1]] + b[u[1]];
    }}"""
    shader = vtn.spirv_to_nir(vtn.read_module(source.encode(), stage="compute"))
    before, after = np.array([[2, 3, 3]] * 2, np.uint32)
    Simulator().load(shader).dispatch(1, {0: before})
    nir.to_ssa(shader)
    nir.optimize(shader)
    nir.validate(shader)
    Simulator().load(nir.parse(str(shader))).dispatch(1, {0: after})
    assert after.tolist() == before.tolist()
    assert [variable.mode for variable in shader.variables].count("constant") == tables
