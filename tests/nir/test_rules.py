"""Each algebraic rule, applied by the real matcher, with the result evaluated before and after on edge values."""

import itertools
import random

import numpy as np
import pytest

import nir
from nir.enums import FP_PRESERVE, FP_STRICT, Fp
from nir.evaluate import DTYPES, evaluate
from nir.passes.matcher import RuleSet
from nir.passes.patterns import WIDTH, Expr, Rule, Var, alu, variables
from nir.passes.rules import LATE_RULES, RULES
from nir.tables.numbers import number_bits
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

FLOATS = {16: np.float16, 32: np.float32, 64: np.float64}
MODES = {"default": 0, "flush": 0x38, "rtz": 0xE00}
LANES = 2000
x, y = Var("x"), Var("y")


def row_of(op):
    return ALU_OPS[OP_NUMBERS[op]]


def terms(term):
    yield term
    for src in term.srcs if isinstance(term, Expr) else ():
        yield from terms(src)


def is_float(rule):
    return any(row_of(term.op).fp_math for term in terms(rule.pattern) if isinstance(term, Expr))


def edges(bits, floats):
    if floats and bits in FLOATS:
        info = np.finfo(FLOATS[bits])
        sizes = [0, 1, 2, 0.5, 3, 0.3, 1.5, 7.25, 1 + info.eps, info.smallest_subnormal, info.tiny, info.max, np.inf]
        codes = np.array(sizes, FLOATS[bits]).view(DTYPES[bits]).tolist()
        codes += [codes[-1] + 1, codes[-1] | 1 << info.nmant - 1]  # a signalling NaN and a quiet one
        return codes + [code | 1 << bits - 1 for code in codes]
    top = 1 << bits - 1
    numbers = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 255, -1, -2, -8, bits - 1, bits + 1, top, top - 1, top >> 1]
    return sorted({number % (1 << bits) for number in numbers})


def typings(term, bits=0, components=0):
    """Each way to give the variables a (width, fixed size) at which the term has `bits`; 0 is any."""
    if isinstance(term, Var):
        return [{term.name: (bits, components)}] if term.bits in (0, bits) else []
    if isinstance(term, bool):
        return [{}] if bits == 1 else []
    if not isinstance(term, Expr):
        return [{}] if bits > 1 or term in (0, -1) else []
    row, found = row_of(term.op), []
    for width in row.bits or [0]:
        if bits in (0, row.dest.bits or width):
            parts = [typings(src, t.bits or width, t.components) for src, t in zip(term.srcs, row.srcs, strict=True)]
            for choice in itertools.product(*parts):
                merged = {name: size for part in choice for name, size in part.items()}
                if all(part.items() <= merged.items() for part in choice):
                    found.append(merged | {id(term): width})
    return found


def constant(term, values, width, bits=0):
    """The value of a term of a condition; None for a number, until its user knows the `bits` that it needs."""
    if not isinstance(term, Expr):
        if isinstance(term, Var) and term is not WIDTH:
            return values[term.name]
        return np.array([[number_bits(width if term is WIDTH else term, bits)]], DTYPES[bits]) if bits else None
    types = row_of(term.op).srcs
    known = [constant(src, values, width) for src in term.srcs]
    unsized = next((8 * v.itemsize for v, t in zip(known, types, strict=True) if v is not None and not t.bits), bits)
    operands = [constant(src, values, width, t.bits or unsized) for src, t in zip(term.srcs, types, strict=True)]
    return evaluate(term.op, *operands)


class Case:
    """A shader that stores the rule's pattern once for each choice of constants."""

    def __init__(self, rule, typing, fp):
        self.shader, self.typing = nir.Shader(), typing
        self.b = b = nir.Editor(self.shader)
        b.function("main", flags=["entrypoint"])
        b.fp = fp
        self.inputs, rng = {}, np.random.default_rng(1)
        names = sorted(var.name for var in variables(rule.pattern) if var.constant)
        values = {}
        vectors = {var.name for var in variables(rule.pattern) if var.spread is False}
        for name in sorted({var.name for var in variables(rule.pattern)} - set(names)):
            bits, components = typing[name]
            components = 2 if name in vectors else components
            values[name] = b.load_push_constant(0, bit_size=bits, num_components=components or 1)
            pool = np.array(edges(bits, is_float(rule)), DTYPES[bits])
            self.inputs[values[name].handle] = rng.choice(pool, (components or 1, LANES))
        choices = list(itertools.product(*(edges(typing[name][0], is_float(rule)) for name in names)))
        random.Random(1).shuffle(choices)
        if rule.when:
            width = row_of(rule.pattern.op).dest.bits or typing[id(rule.pattern)]
            columns = {
                n: np.array([choices], np.uint64)[..., i].astype(DTYPES[typing[n][0]]) for i, n in enumerate(names)
            }
            choices = [*itertools.compress(choices, constant(rule.when, columns, width)[0])][:8] + choices[:2]
        for choice in choices[:10]:
            constants = {n: b.const(value, bit_size=typing[n][0]) for n, value in zip(names, choice, strict=True)}
            b.store_shared(self.build(rule.pattern, values | constants), 0)

    def build(self, term, values):
        if isinstance(term, Var):
            return values[term.name]
        srcs = [
            self.build(src, values)
            if isinstance(src, Expr | Var)
            else self.b.const(*[src] * (type_.components or 1), bit_size=type_.bits or self.typing[id(term)])
            for src, type_ in zip(term.srcs, row_of(term.op).srcs, strict=True)
        ]
        return self.b.alu(term.op, *srcs)

    def run(self, shader, controls):
        """For each store, the value and then all that it was computed from."""
        values, sources, results = {}, {}, []
        for instr in shader.instrs():
            match instr:
                case nir.Const(bits):
                    values[instr] = np.array(bits, DTYPES[instr.bit_size])[:, None]
                case nir.Alu(op, srcs):
                    operands = [values[src.value][list(src.swizzle)] for src in srcs]
                    values[instr] = evaluate(op, *operands, float_controls=controls)
                    sources[instr] = [part for src in srcs for part in (values[src.value], *sources.get(src.value, ()))]
                case nir.Intrinsic("store_shared", [nir.Src(value), _]):
                    results.append([values[value], *sources.get(value, ())])
                case _:
                    values[instr] = self.inputs[instr.handle]
        return results


def as_floats(values):
    return [value.view(FLOATS[8 * value.itemsize]) for value in values if value.itemsize > 1]


def anywhere(test, values):
    return np.any([np.broadcast_to(test(value).any(axis=0), (1, LANES)) for value in as_floats(values)], axis=0)


def assert_same(rule, before, after):
    """Compare the lanes that the rule does not give up."""
    agree = before[0] == after[0]
    with np.errstate(all="ignore"):
        if rule.gives_up & Fp.preserve_nan:
            agree = agree | anywhere(np.isnan, before[1:])
        if rule.gives_up & Fp.preserve_inf:
            agree = agree | anywhere(np.isinf, before)
        if rule.gives_up & Fp.preserve_signed_zero:
            agree = agree | np.equal(*as_floats([before[0], after[0]]))
        if rule.gives_up & ~FP_PRESERVE:
            extreme = anywhere(lambda value: ~((abs(value) < 200) & (abs(value) > 1 / 200)), before)
            agree = agree | extreme | np.isclose(*as_floats([before[0], after[0]]), rtol=0.01, atol=0.02)
    assert np.all(agree), "results differ"


@pytest.mark.parametrize("rule", [*RULES, *LATE_RULES], ids=str)
def test_a_rule_keeps_what_it_does_not_give_up(rule):
    assert bool(rule.gives_up) == bool(rule.why)
    rules, fired = RuleSet([rule]), []
    for typing in typings(rule.pattern):
        case = Case(rule, typing, FP_STRICT & ~rule.gives_up)
        for mode, controls in MODES.items() if is_float(rule) else [("default", 0)]:
            shader = case.shader.clone()
            nir.Editor(shader).set_info(float_controls_execution_mode=controls)
            progress = rules(shader)
            nir.validate(shader)
            assert progress == (not rule.unless & controls), (typing, mode)
            fired.append(progress)
            for before, after in zip(case.run(case.shader, controls), case.run(shader, controls), strict=True):
                assert_same(rule, before, after)
    assert any(fired)


@pytest.mark.parametrize(
    "rule",
    [
        Rule(alu.fmul(x, 1.0), x, unless=0x8),
        Rule(alu.fmul(x, 1.0), x, Fp.preserve_nan, "wrong under flushing"),
        Rule(alu.fadd(x, 0.0), x, Fp.preserve_nan, "wrong for -0", unless=0x8),
        Rule(alu.fsub(x, x), 0.0, Fp.preserve_nan, "wrong for infinity"),
        Rule(alu.fsqrt(x), x, FP_STRICT & ~Fp.no_recip, "wrong for most numbers"),
        Rule(alu.idiv(x, 2), alu.ishr(x, 1)),
    ],
    ids=str,
)
def test_that_check_finds_a_wrong_rule(rule):
    with pytest.raises(AssertionError, match="results differ"):
        test_a_rule_keeps_what_it_does_not_give_up(rule)


@pytest.mark.parametrize("rule", [rule for rule in (*RULES, *LATE_RULES) if rule.gives_up], ids=str)
def test_one_flag_on_one_instruction_stops_an_inexact_rule(rule):
    case, rules = Case(rule, typings(rule.pattern)[0], 0), RuleSet([rule])
    ops = {term.op for term in terms(rule.pattern) if isinstance(term, Expr)}
    for flag, op in itertools.product((1 << bit for bit in range(7)), ops):
        if flag & rule.gives_up & row_of(op).fp_math:
            shader = case.shader.clone()
            for instr in shader.instrs():
                if instr.op == op:
                    nir.Editor(shader).update(instr, fp=flag)
            assert not rules(shader)


def start(components=1):
    shader = nir.Shader()
    b = nir.Editor(shader)
    b.function("main", flags=["entrypoint"])
    return shader, b, b.load_push_constant(0, num_components=components)


def test_a_rewrite_keeps_the_flags_of_all_that_it_matched():
    shader, b, value = start()
    b.fp = Fp.preserve_nan
    negated = b.fneg(value)
    b.fp = Fp.no_reassoc
    store = b.store_shared(b.fadd(value, negated), 0)
    assert nir.PASSES["opt_algebraic"](shader)
    assert (store.operands[0].op, store.operands[0].fp) == ("fsub", Fp.preserve_nan | Fp.no_reassoc)


@pytest.mark.parametrize("size", [4, 16])
def test_swizzles_compose_through_the_pattern(size):
    shader, b, value = start(size)
    order = [*range(1, size), 0]
    store = b.store_shared(b.ineg(b.swizzle(b.ineg(b.swizzle(value, order)), order[::-1])), 0)
    assert nir.PASSES["opt_algebraic"](shader)
    (src,) = store.operands[0].srcs
    assert (src.value, src.swizzle) == (value, tuple(order[i] for i in order[::-1]))


def test_a_variable_matches_one_swizzle_and_a_number_every_component():
    shader, b, value = start(2)
    b.store_shared(b.isub(value, b.swizzle(value, "yx")), 0)
    b.store_shared(b.iadd(value, b.const(0, 1)), 0)
    b.store_shared(b.imul(value, b.const(4, 3)), 0)
    assert not nir.PASSES["opt_algebraic"](shader)


def test_a_chain_collapses_in_one_run():
    shader, b, value = start()
    total = value
    for _ in range(300):
        total = b.isub(total, 2)
    store = b.store_shared(total, 0)
    nir.PASSES["opt_algebraic"](shader)
    first, second = store.operands[0].operands
    assert (first, second.signed) == (value, (-600,))


def test_rules_that_cycle_are_named():
    shader, b, value = start()
    b.store_shared(b.iadd(value, value), 0)
    with pytest.raises(nir.Error, match=r"without end.*iadd\(x, y\) -> iadd\(y, x\)"):
        RuleSet([Rule(alu.iadd(x, y), alu.iadd(y, x))])(shader)
    nir.validate(shader)


def test_a_rule_must_match_what_it_uses():
    with pytest.raises(ValueError, match="does not match y"):
        RuleSet([Rule(alu.ineg(x), y)])
