"""The language of algebraic rules. `nir.passes.rules` has ours, and a `nir.passes.matcher.RuleSet` applies any."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

Term: TypeAlias = "Expr | Var | int | float"

# The parts of float_controls_execution_mode, each for 16 bits; the next two bits are for 32 and 64.
FLUSH_DENORMALS = 0x8
ROUND_TO_ZERO = 0x200


class Var(NamedTuple):
    """Matches any value, and the same one wherever its name is repeated."""

    name: str
    bits: int = 0  # only a value of this width
    constant: bool = False
    spread: bool | None = None  # only a scalar that is spread over a vector, or with False only a vector of its own

    def __repr__(self) -> str:
        return f"{'#' * self.constant}{self.name}{f'@{self.bits}' * (self.bits != 0)}"


WIDTH = Var("WIDTH", constant=True)
"""In a replacement or a condition, the bit size of the instruction that is replaced."""


class Expr(NamedTuple):
    op: str
    srcs: tuple[Term, ...]
    once: bool = False  # only an instruction with no other user

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.srcs))})"


class _Opcodes:
    def __getattr__(self, op: str) -> Callable[..., Expr]:
        if op not in OP_NUMBERS:
            raise AttributeError(f"there is no ALU opcode {op!r}")

        def make(*srcs: Term, once: bool = False) -> Expr:
            if len(srcs) != len(ALU_OPS[OP_NUMBERS[op]].srcs):
                raise TypeError(f"{op} takes {len(ALU_OPS[OP_NUMBERS[op]].srcs)} operands, not {len(srcs)}")
            return Expr(op, srcs, once)

        return make


alu = _Opcodes()  # alu.fadd(x, 1.0) is an Expr


class Rule(NamedTuple):
    """Replace `pattern` by `to`. A number matches, and makes, a constant with its bits in each component.

    A rule that does not keep every bit of every result names the `nir.enums.Fp` flags that forbid it in `gives_up`,
    and says in `why` how results differ. It fires only if no matched instruction has one of those flags.
    `unless` holds the float modes under which it does not fire.
    `when` must hold for each component. It is an expression of the constant variables or else a function, which is
    slower, and is called with the result's width and those variables' bits in alphabetical order.
    """

    pattern: Expr
    to: Term
    gives_up: int = 0
    why: str = ""
    unless: int = 0
    when: Expr | Callable[..., bool] | None = None

    def __repr__(self) -> str:
        return f"{self.pattern} -> {self.to}"


def variables(term: Term) -> set[Var]:
    if isinstance(term, Expr):
        return {var for src in term.srcs for var in variables(src)}
    return {term} if isinstance(term, Var) and term is not WIDTH else set()


def orderings(term: Term) -> Iterator[Term]:
    """The term with each order of the operands that commute."""
    if not isinstance(term, Expr):
        yield term
        return
    for srcs in product(*map(orderings, term.srcs)):
        yield term._replace(srcs=srcs)
        if ALU_OPS[OP_NUMBERS[term.op]].commutes and repr(srcs[0]) != repr(srcs[1]):
            yield term._replace(srcs=(srcs[1], srcs[0], *srcs[2:]))
