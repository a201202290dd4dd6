"""When the result of an ALU instruction is undefined. Each opcode's row names the conditions that apply to it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.alu import Operand
from drivers.sim.lanes import Fault, floats, signed
from drivers.sim.machine import Machine, Step
from drivers.sim.slots import Slots
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS


class _Rule(NamedTuple):
    """`holds` takes the result and the operands. It cannot hold unless `suspect` does of the operand at `operand`,
    which is the cheaper test, and needs no run at all if that operand is a constant."""

    kind: str
    what: str
    holds: Callable[..., Array]
    operand: int = -1
    suspect: Callable[[Array, int], object] | None = None  # also takes the width of the result


def _width(value: Array) -> int:
    return 8 * value.itemsize


def _overflows(result: Array, a: Array, b: Array) -> Array:
    return np.asarray((a == (1 << (_width(a) - 1))) & (signed(b) == -1))


def _sticks_out(result: Array, *operands: Array) -> Array:
    offset, count = operands[-2:]
    return np.asarray(offset.astype(np.int64) + count > _width(result))


def does_not_fit(value: Array, bits: int, is_signed: bool) -> Array:
    """Whether a float, once it is truncated, is outside an integer type."""
    numbers = floats(value).astype(np.float32) if value.itemsize == 2 else floats(value)
    low, high = (-(2.0 ** (bits - 1)), 2.0 ** (bits - 1)) if is_signed else (0.0, 2.0**bits)
    if low <= numbers.min() and numbers.max() < high:
        return np.zeros((1, 1), bool)
    return np.asarray(~((np.trunc(numbers) >= low) & (numbers < high)))


def _outside(test: Callable[..., Array]) -> _Rule:
    """Outside its domain a function gives a NaN or an infinity, so finite results need no closer look."""

    def holds(result: Array, *operands: Array) -> Array:
        if np.isfinite(floats(result)).all():
            return np.zeros((1, 1), bool)
        return np.asarray(test(*map(floats, operands)) & ~np.isfinite(floats(result)))

    return _Rule("domain", "{op} is taken of {operands}, which is outside its domain", holds)


_RULES: dict[str, _Rule] = {
    "zero_divisor": _Rule(
        "division", "it comes from a division by zero", lambda _, a, b: b == 0, 1, lambda b, _: not b.all()
    ),
    "quotient_overflows": _Rule(
        "division",
        "it comes from a division of the lowest integer by -1",
        _overflows,
        1,
        lambda b, _: signed(b).min() < 0,
    ),
    "negative_operand": _Rule(
        "remainder",
        "it comes from % of a negative operand, which needs maintenance8,",
        lambda _, a, b: signed(a | b) < 0,
    ),
    "long_shift": _Rule(
        "shift",
        "it comes from a shift by the whole width or more",
        lambda result, a, b: b >= _width(result),
        1,
        lambda b, bits: b.max() >= bits,
    ),
    "field_outside": _Rule("shift", "it comes from a bit field that reaches past the width", _sticks_out),
    "outside_signed": _Rule(
        "conversion",
        "it comes from a float that does not fit a signed integer",
        lambda result, a: does_not_fit(a, _width(result), True),
    ),
    "outside_unsigned": _Rule(
        "conversion",
        "it comes from a float that does not fit an unsigned integer",
        lambda result, a: does_not_fit(a, _width(result), False),
    ),
    "negative": _outside(lambda a: a < 0),
    "not_positive": _outside(lambda a: a <= 0),
    "past_one": _outside(lambda a: abs(a) >= 1),
    "below_one": _outside(lambda a: a < 1),
    "bad_power": _outside(lambda a, b: (a < 0) | ((a == 0) & (b <= 0))),
    "both_zero": _outside(lambda a, b: (a == 0) & (b == 0)),
    "zero_modulus": _outside(lambda a, b: b == 0),
}
_DEFINED_IN_NIR = ("long_shift", "negative_operand")  # so that passes may rely on them


def alu_checks(c: Slots, alu: nir.Alu, operands: Callable[[], list[Operand]]) -> list[Step]:
    """The steps that find the lanes in which an instruction's result is undefined."""
    steps = []
    for name in ALU_OPS[OP_NUMBERS[alu.op]].undefined:
        rule = _RULES[name]
        if not _applies(c, name, rule):
            continue
        source = alu.operands[rule.operand]
        if rule.suspect and isinstance(source, nir.Const):
            if not rule.suspect(c.program.values[c.slot(source)], alu.bit_size):
                continue
            rule = rule._replace(suspect=None)
        steps.append(_check(rule, alu, operands(), c.slot(alu)))
    return steps


def _applies(c: Slots, name: str, rule: _Rule) -> bool:
    if rule.kind in c.settings.policy.ignored or (name in _DEFINED_IN_NIR and not c.settings.is_for_checking):
        return False
    if rule.kind in ("domain", "remainder") and c.stage == "kernel":  # OpenCL defines them as C does.
        return False
    return rule.kind != "remainder" or not c.settings.profile.has_vulkan("maintenance8")


def _check(rule: _Rule, alu: nir.Alu, operands: list[Operand], dest: int) -> Step:
    op, bits = alu.op, alu.bit_size

    def step(m: Machine) -> None:
        values = [m.values[slot] if rows is None else m.values[slot][rows] for slot, rows in operands]
        if rule.suspect and not rule.suspect(values[rule.operand], bits):
            return
        undefined = rule.holds(m.values[dest], *values)
        if not undefined.any():
            return

        def explain(lane: int) -> Fault:
            if rule.kind != "domain":
                return Fault(rule.what, lane, kind=rule.kind)
            row = int(undefined[:, lane % undefined.shape[1]].argmax())
            numbers = [floats(value)[row % len(value), lane % value.shape[1]] for value in values]
            what = rule.what.format(op=op, operands=" and ".join(f"{number:g}" for number in numbers))
            return Fault(what, lane, kind=rule.kind)

        m.spoil(rule.kind, undefined, explain)

    return step
