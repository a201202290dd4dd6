"""Lays rules out as the tables that the matcher in the C core reads. nir/core/api_passes.h describes their rows.

The build does this for our own rules, and a `RuleSet` for any others.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from nir.enums import Leaf
from nir.passes.patterns import WIDTH, Expr, Rule, Term, Var, orderings, variables
from nir.tables.numbers import number_bits
from nir.tables.opcodes import ALL_BITS, ALU_OPS, FLOAT_BITS, OP_NUMBERS

_Number = tuple[int, tuple[int, ...]]


class _Row(NamedTuple):
    """A `nir_term`."""

    op: int
    bits: int = 0
    once: bool = False
    is_constant: bool = True
    number: int = 0  # of a variable, or in the table of numbers
    spread: int = 0
    size: int = 1


class Tables:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.terms = [_Row(0)]  # The first term and the first number stand for none.
        self.numbers: dict[_Number, int] = {(0, (0, 0, 0)): 0}
        by_op: list[list[tuple[object, ...]]] = [[] for _ in ALU_OPS]
        for number, rule in enumerate(rules):
            by_op[OP_NUMBERS[rule.pattern.op]] += self._variants(rule, number)
        self.variants = [variant for variants in by_op for variant in variants]
        self.starts = [0, *accumulate(map(len, by_op))]

    def _variants(self, rule: Rule, number: int) -> list[tuple[object, ...]]:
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
        return [(self._filters(pattern), pattern, *facts) for pattern in map(add, orderings(rule.pattern))]

    def _filters(self, pattern: int) -> tuple[tuple[int, int], ...]:
        """What an instruction's first two sources must be, which spares the matcher a look at most rules."""
        first = self.terms[pattern + 1]
        if len(ALU_OPS[self.terms[pattern].op].srcs) == 1:
            return _filter(first), (Leaf.any, 0)
        second = self.terms[pattern + 1 + first.size]
        return _filter(first), (Leaf.repeat, 0) if first == second and first.op == Leaf.any else _filter(second)

    def _encoded(self, term: Term, as_float: bool, names: list[str], constants: set[str]) -> list[_Row]:
        if term is WIDTH:
            return [_Row(Leaf.width)]
        if isinstance(term, Var):
            kind = Leaf.constant if term.constant else Leaf.any
            spread = {None: 0, True: 1, False: -1}[term.spread]
            return [_Row(kind, term.bits, False, term.name in constants, names.index(term.name), spread)]
        if not isinstance(term, Expr):
            index = self.numbers.setdefault(_number(term, as_float), len(self.numbers))
            return [_Row(Leaf.number, bits=int(isinstance(term, bool)), number=index)]
        row = ALU_OPS[OP_NUMBERS[term.op]]
        under = [
            each
            for src, type_ in zip(term.srcs, row.srcs, strict=True)
            for each in self._encoded(src, type_.base == "float", names, constants)
        ]
        is_constant = {var.name for var in variables(term)} <= constants
        return [_Row(OP_NUMBERS[term.op], row.dest.bits, term.once, is_constant, size=1 + len(under)), *under]


def variable_names(rule: Rule) -> list[str]:
    """A variable's number is its place in this list."""
    return sorted({var.name for var in variables(rule.pattern)})


def _number(value: int | float, as_float: bool) -> _Number:
    if isinstance(value, float) or (as_float and not isinstance(value, bool)):
        return sum(FLOAT_BITS), tuple(number_bits(value, bits, True) for bits in FLOAT_BITS)
    widths = sum(bits for bits in ALL_BITS if -(1 << bits) <= 2 * value < (2 << bits))
    return widths, (value % (1 << 64),) * 3


def _filter(term: _Row) -> tuple[int, int]:
    if term.op == Leaf.number:
        return Leaf.constant, term.number
    return Leaf.any if term.op == OP_NUMBERS["mov"] else term.op, 0
