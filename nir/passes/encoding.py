"""Lays rules out as the tables that the matcher in the C core reads. nir/core/api_passes.h describes their rows.

The build does this for our own rules, and a `RuleSet` for any others.
"""

from collections.abc import Sequence
from itertools import accumulate

from nir.enums import Leaf
from nir.passes.patterns import WIDTH, Expr, Rule, Term, Var, orderings, variables
from nir.tables.numbers import number_bits
from nir.tables.opcodes import ALL_BITS, ALU_OPS, FLOAT_BITS, OP_NUMBERS

_Number = tuple[int, tuple[int, ...]]


class Tables:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.terms: list[tuple[int, ...]] = [(0,)]  # The first stands for no term.
        self.numbers: dict[_Number, int] = {(0, (0, 0, 0)): 0}
        by_op: list[list[tuple[int, ...]]] = [[] for _ in ALU_OPS]
        for number, rule in enumerate(rules):
            by_op[OP_NUMBERS[rule.pattern.op]] += self._variants(rule, number)
        self.variants = [variant for variants in by_op for variant in variants]
        self.starts = [0, *accumulate(map(len, by_op))]

    def _variants(self, rule: Rule, number: int) -> list[tuple[int, ...]]:
        names = variable_names(rule)
        constants = {var.name for var in variables(rule.pattern) if var.constant}
        if unbound := {var.name for var in variables(rule.to)} - set(names):
            raise ValueError(f"the rule {rule} does not match {min(unbound)}")
        if isinstance(rule.when, Expr) and (unknown := {var.name for var in variables(rule.when)} - constants):
            raise ValueError(f"the condition of {rule} reads {min(unknown)}, which is no constant of its pattern")

        def add(term: Term, as_float: bool = False) -> int:
            first = len(self.terms)
            self.terms += self._encoded(term, as_float, names, constants)
            return first

        to = add(rule.to, ALU_OPS[OP_NUMBERS[rule.pattern.op]].dest.base == "float")
        when = add(rule.when) if isinstance(rule.when, Expr) else 0
        facts = to, when, callable(rule.when), rule.gives_up, rule.unless, number
        return [(*_first_sources(order), add(order), *facts) for order in orderings(rule.pattern)]

    def _encoded(self, term: Term, as_float: bool, names: list[str], constants: set[str]) -> list[tuple[int, ...]]:
        """Each row is a `nir_term`."""
        if term is WIDTH:
            return [(Leaf.width, 0, False, True, 0, 1)]
        if isinstance(term, Var):
            kind = Leaf.constant if term.constant else Leaf.any
            return [(kind, term.bits, False, term.name in constants, names.index(term.name), 1)]
        if not isinstance(term, Expr):
            index = self.numbers.setdefault(_number(term, as_float), len(self.numbers))
            return [(Leaf.number, isinstance(term, bool), False, True, index, 1)]
        row = ALU_OPS[OP_NUMBERS[term.op]]
        under = [
            each
            for src, type_ in zip(term.srcs, row.srcs, strict=True)
            for each in self._encoded(src, type_.base == "float", names, constants)
        ]
        is_constant = {var.name for var in variables(term)} <= constants
        return [(OP_NUMBERS[term.op], row.dest.bits, term.once, is_constant, 0, 1 + len(under)), *under]


def variable_names(rule: Rule) -> list[str]:
    """A variable's number is its place in this list."""
    return sorted({var.name for var in variables(rule.pattern)})


def _number(value: int | float, as_float: bool) -> _Number:
    if isinstance(value, float) or (as_float and not isinstance(value, bool)):
        return sum(FLOAT_BITS), tuple(number_bits(value, bits, True) for bits in FLOAT_BITS)
    widths = sum(bits for bits in ALL_BITS if -(1 << bits) <= 2 * value < (2 << bits))
    return widths, (value % (1 << 64),) * 3


def _first_sources(pattern: Term) -> tuple[int, int]:
    """What an instruction's first two sources must be, which spares the matcher a look at most rules."""
    assert isinstance(pattern, Expr)
    first, second = (*map(_source_class, pattern.srcs), Leaf.any)[:2]
    return first, second


def _source_class(term: Term) -> int:
    if isinstance(term, Expr):
        return Leaf.any if term.op == "mov" else OP_NUMBERS[term.op]
    return Leaf.any if isinstance(term, Var) and not term.constant else Leaf.constant
