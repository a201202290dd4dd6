"""Applies algebraic rules to a shader, in one walk.

A rewrite takes effect at once, and what it makes is looked at before the walk goes on. Each instruction so finds
its sources in their final form, and a chain of any length collapses in one run. Constants are folded on the way.
A pattern sees through one mov, which is all that a rewrite leaves; longer runs are for copy propagation.
"""

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64

from nir._core import lib
from nir.builder import IDENTITY, Builder, handle_of, shape
from nir.edit.encoding import number_bits
from nir.enums import FP_STRICT, Info, Kind
from nir.errors import Error
from nir.generated import op
from nir.passes.patterns import Expr, Rule, Term, Var, orderings, variables
from nir.passes.ssa import check
from nir.shader import Shader
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from nir.views import reader as r

# What stands in a pattern, or feeds an instruction, if it is no ALU opcode.
_ANY: Final = len(ALU_OPS)
_CONSTANT: Final = _ANY + 1
_NUMBER: Final = _ANY + 2

_MAX_REWRITES: Final = 1000  # that one instruction may set off


@final
class _Term:
    """A term of a rule, with all that the table of opcodes says of it."""

    def __init__(self, term: Term, slots: list[str], as_float: bool = False) -> None:
        self.op: i64 = _NUMBER
        self.bits: i64 = 0  # if it is fixed
        self.components: i64 = 0
        self.slot: i64 = 0
        self.fp_math: i64 = 0
        self.once = False
        self.srcs: list[_Term] = []
        self.src_bits: list[int] = []
        self.src_components: list[int] = []
        self.values: dict[int, int] = {}  # of a number, at each width that can hold it
        if isinstance(term, Var):
            self.op, self.bits, self.slot = _CONSTANT if term.constant else _ANY, term.bits, slots.index(term.name)
        elif isinstance(term, Expr):
            self.op, self.once = OP_NUMBERS[term.op], term.once
            row = ALU_OPS[self.op]
            self.bits, self.components, self.fp_math = row.dest.bits, row.dest.components, row.fp_math
            self.srcs = [_Term(src, slots, row.srcs[i].base == "float") for i, src in enumerate(term.srcs)]
            self.src_bits, self.src_components = [src.bits for src in row.srcs], [src.components for src in row.srcs]
        elif isinstance(term, bool):
            self.bits, self.values = 1, {1: int(term)}
        elif as_float or isinstance(term, float):
            self.values = {bits: number_bits(term, bits, True) for bits in (16, 32, 64)}
        else:
            self.values = {
                bits: term % (1 << bits) for bits in (1, 8, 16, 32, 64) if -(1 << bits) <= 2 * term < 2 << bits
            }


@final
class _Variant:
    """A rule, with its operands in one order."""

    def __init__(self, rule: Rule, pattern: Term) -> None:
        bound = variables(pattern)
        slots = sorted({var.name for var in bound})
        if unbound := {var.name for var in variables(rule.to)} - set(slots):
            raise ValueError(f"the rule {rule} does not match {min(unbound)}")
        self.rule = rule
        self.slots: i64 = len(slots)
        self.pattern, self.to = _Term(pattern, slots), _Term(rule.to, slots, _gives_float(rule.pattern))
        self.gives_up: i64 = rule.gives_up
        self.unless: i64 = rule.unless
        self.constants = sorted({slots.index(var.name) for var in bound if var.constant})


def _gives_float(expr: Expr) -> bool:
    return ALU_OPS[OP_NUMBERS[expr.op]].dest.base == "float"


@final
class RuleSet:
    """Calling it is a pass."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_op: list[list[_Variant]] = [[] for _ in ALU_OPS]
        self._candidates: dict[int, list[_Variant]] = {}
        for rule in rules:
            self.by_op[OP_NUMBERS[rule.pattern.op]] += [_Variant(rule, order) for order in orderings(rule.pattern)]

    def candidates(self, opcode: i64, first: i64, second: i64) -> list[_Variant]:
        """Those that could match an instruction whose first two sources are of these kinds."""
        key = opcode << 32 | first << 16 | second
        found = self._candidates.get(key)
        if found is None:
            found = self._candidates[key] = [
                variant
                for variant in self.by_op[opcode]
                if _fits(variant.pattern.srcs, 0, first) and _fits(variant.pattern.srcs, 1, second)
            ]
        return found

    def __call__(self, shader: Shader) -> bool:
        return Rewriter(shader, self).run()


def _fits(srcs: list[_Term], index: i64, kind: i64) -> bool:
    wanted = srcs[index].op if index < len(srcs) else _ANY
    return wanted in (_ANY, kind) or wanted == op.mov or (wanted == _NUMBER and kind == _CONSTANT)


def _compose(inner: i64, outer: i64, count: i64) -> i64:
    """The swizzle that picks what `outer` picks of a value swizzled by `inner`."""
    composed: i64 = 0
    for i in range(count):
        picked = inner >> 4 * (outer >> 4 * i & 15) & 15
        composed |= (picked - 16 if i == 15 and picked >= 8 else picked) << 4 * i  # the last holds the sign bit
    return composed


def _is_identity(swizzle: i64, count: i64) -> bool:
    return swizzle == IDENTITY if count == 16 else (swizzle ^ IDENTITY) & ((1 << 4 * count) - 1) == 0


@final
class _Value:
    """Some components of a value."""

    def __init__(self, handle: i64, swizzle: i64, bits: i64, components: i64, constant: bool) -> None:
        self.handle, self.swizzle, self.bits, self.components, self.constant = (
            handle,
            swizzle,
            bits,
            components,
            constant,
        )


_UNBOUND: Final = _Value(0, 0, 0, 0, False)


@final
class Rewriter:
    def __init__(self, shader: Shader, rules: RuleSet) -> None:
        check(shader)
        self.rules = rules
        self.at = r.Scanner(shader)
        self.b = Builder(shader)
        self.b.set_cursor(0)
        self.float_controls: i64 = r.fetch_words(shader, lib.nir_read_info, Info.float_controls_execution_mode)[0]
        self.progress = False
        self.pending: list[int] = []  # instructions to look at, the next one last
        # The match so far.
        self.bound: list[_Value] = []
        self.flags: i64 = 0
        self.meaningful: i64 = 0  # the flags that some matched instruction can carry
        self.widths: i64 = 0
        self.cursor: i64 = 0

    def run(self) -> bool:
        at = self.at
        for function in self.b.shader.functions:
            at.seek(function.handle + 1)
            handle = at.get(r.NEXT)
            while handle != function.handle + 2:
                kind, following = at.seek(handle), at.get(r.NEXT)
                if kind == Kind.alu and (self.progress or self.rules.by_op[at.op]):
                    self.settle(handle)
                handle = following
        if self.progress:
            self.b.finish()
        return self.progress

    def settle(self, handle: i64) -> None:
        rewrites: i64 = 0
        while True:
            variant = self.rewrite(handle)
            rewrites += 1 if variant is not None else 0
            if variant is not None and rewrites > _MAX_REWRITES:
                self.b.finish()
                raise Error(f"the rules rewrite one instruction without end, lastly by {variant.rule}")
            if not self.pending:
                return
            handle = self.pending.pop()

    def kind_of(self, handle: i64) -> i64:
        at = self.at
        if at.seek(handle) == Kind.alu and at.op == op.mov:
            at.seek(at.source(0))
        return at.op if at.kind == Kind.alu else _CONSTANT if at.kind == Kind.load_const else _ANY

    def rewrite(self, handle: i64) -> _Variant | None:
        at = self.at
        at.seek(handle)
        opcode, result, count = at.op, at.shape(), at.get(r.NSRC)
        if at.get(r.USES) == 0:
            return None
        first, second = at.source(0), at.source(1 if count > 1 else 0)
        first, second = self.kind_of(first), self.kind_of(second)
        if first == _CONSTANT and second == _CONSTANT and self.progress and self.fold(handle, count):
            return None
        for variant in self.rules.candidates(opcode, first, second):
            self.bound = [_UNBOUND] * variant.slots
            self.flags = self.meaningful = self.widths = 0
            if self.match(variant.pattern, handle, IDENTITY, result >> 8) and self.allows(variant, result):
                self.apply(variant, handle, result)
                return variant
        return None

    def fold(self, handle: i64, count: i64) -> bool:
        at = self.at
        at.seek(handle)
        sources: list[int] = [at.source(index) for index in range(count)]
        if any(at.seek(source) != Kind.load_const for source in sources):
            return False
        at.seek(handle)
        made = self.b.start_alu(at.op, at.shape(), count)  # with no cursor, the builder folds
        for index, source in enumerate(sources):
            self.b.swizzled(source, at.aux(index))
        self.replace(handle, handle_of(made))
        return True

    def replace(self, old: i64, new: i64) -> None:
        self.b.set_cursor(0)
        self.b.clear_location()
        self.b.rewrite_uses(old, new)
        self.b.remove(old)
        self.b.flush()
        self.progress = True

    def match(self, term: _Term, handle: i64, swizzle: i64, count: i64) -> bool:
        at = self.at
        if at.seek(handle) == Kind.alu and at.op == op.mov and term.op != op.mov:
            if term.once and at.get(r.USES) > 1:
                return False
            handle, swizzle = at.source(0), _compose(at.aux(0), swizzle, count)
            at.seek(handle)
        bits = at.get(r.BIT_SIZE)
        self.widths |= bits
        if term.bits != 0 and term.bits != bits:
            return False
        if term.op < _ANY:
            return at.kind == Kind.alu and at.op == term.op and self.match_alu(term, handle, swizzle, count)
        constant = at.kind == Kind.load_const
        if term.op != _ANY and not constant:
            return False
        if term.op == _NUMBER:
            wanted = term.values.get(bits, -1)
            return all(at.constant(swizzle >> 4 * i & 15) == wanted for i in range(count))
        swizzle, bound = _compose(IDENTITY, swizzle, count), self.bound[term.slot]
        if bound is _UNBOUND:
            self.bound[term.slot] = _Value(handle, swizzle, bits, count, constant)
            return True
        return bound.handle == handle and bound.swizzle == swizzle and bound.components == count

    def match_alu(self, term: _Term, handle: i64, swizzle: i64, count: i64) -> bool:
        at = self.at
        if term.once and at.get(r.USES) > 1:
            return False
        if term.components != 0 and (count != term.components or not _is_identity(swizzle, count)):
            return False
        self.flags |= at.get(r.FLAGS)
        self.meaningful |= term.fp_math
        for index, src in enumerate(term.srcs):
            at.seek(handle)
            fixed = term.src_components[index]
            picked = at.aux(index) if fixed else _compose(at.aux(index), swizzle, count)
            if not self.match(src, at.source(index), picked, fixed or count):
                return False
        return True

    def allows(self, variant: _Variant, result: i64) -> bool:
        """A flag that no matched instruction can carry may have been set, so it counts as set."""
        self.flags |= FP_STRICT & ~self.meaningful
        if variant.gives_up & self.flags or variant.unless * (self.widths >> 4) & self.float_controls:
            return False
        when = variant.rule.when
        if when is None:
            return True
        constants = [self.bound[slot] for slot in variant.constants]
        for i in range(max([value.components for value in constants], default=1)):
            if not when(result & 255, *[self.component(value, i) for value in constants]):
                return False
        return True

    def component(self, value: _Value, index: i64) -> int:
        self.at.seek(value.handle)
        return self.at.constant(value.swizzle >> 4 * index & 15)

    def apply(self, variant: _Variant, handle: i64, result: i64) -> None:
        b, bits, count, first = self.b, result & 255, result >> 8, len(self.pending)
        self.at.seek(handle)
        self.cursor = self.at.get(r.PREV)
        b.fp = self.flags
        b.copy_location(handle)
        value = self.build(variant.to, bits, count)
        if variant.to.op in (_ANY, _CONSTANT):
            self.at.seek(value.handle)
            if self.at.shape() != result or not _is_identity(value.swizzle, count):
                value = self.emit(op.mov, bits, count, [value])
        self.pending[first:] = self.pending[first:][::-1]
        self.replace(handle, value.handle)

    def width(self, term: _Term) -> i64:
        """0 if the term would do at any."""
        if term.op in (_ANY, _CONSTANT):
            return self.bound[term.slot].bits
        return term.bits or self.source_width(term)

    def source_width(self, term: _Term) -> i64:
        for index, src in enumerate(term.srcs):
            if term.src_bits[index] == 0 and (width := self.width(src)):
                return width
        return 0

    def build(self, term: _Term, bits: i64, count: i64) -> _Value:
        if term.op in (_ANY, _CONSTANT):
            return self.bound[term.slot]
        if term.op == _NUMBER:
            if bits not in term.values:
                raise Error(f"a number in a rule does not fit in {bits} bits")
            made = self.b.constant(shape(bits, count), [term.values[bits]] * int(count))
            return _Value(handle_of(made), IDENTITY, bits, count, True)
        width, count = (self.source_width(term) or 32) if term.bits else bits, term.components or count
        srcs = [
            self.build(src, term.src_bits[i] or width, term.src_components[i] or count)
            for i, src in enumerate(term.srcs)
        ]
        return self.emit(term.op, term.bits or bits, count, srcs)

    def emit(self, opcode: i64, bits: i64, count: i64, srcs: list[_Value]) -> _Value:
        constant = all(src.constant for src in srcs)
        self.b.set_cursor(0 if constant else self.cursor)
        made = handle_of(self.b.start_alu(opcode, shape(bits, count), len(srcs)))
        for src in srcs:
            self.b.swizzled(src.handle, src.swizzle)
        if not constant:
            self.cursor = made
            self.pending.append(made)
        return _Value(made, IDENTITY, bits, count, constant)
