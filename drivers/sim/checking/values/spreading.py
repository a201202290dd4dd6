"""Which bits of an ALU instruction's result are undefined, given those of its operands."""

import re
from collections.abc import Callable
from functools import cache, reduce

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.values.origins import Grade, lowest
from drivers.sim.checking.values.shadows import Shadow, shadow_of, whole, worst
from drivers.sim.lanes import floats, widen
from nir.evaluate import DTYPES, evaluate
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

# A rule takes the opcode, the operands and their undefined bits, and gives the undefined bits of the result.
Rule = Callable[[str, list[Array], list[Array]], Array]


def _all_bits(undefined: Array, like: Array) -> Array:
    bits: Array = (undefined != 0) * ~like.dtype.type(0)
    return bits


def _moved(count: int) -> Rule:
    """The opcode moves the bits of its first `count` operands, as the others direct."""

    def rule(op: str, values: list[Array], bits: list[Array]) -> Array:
        moved = evaluate(op, *bits[:count], *values[count:])
        return reduce(np.bitwise_or, [_all_bits(control, moved) for control in bits[count:]], moved)

    return rule


def _settled_by_one(op: str, values: list[Array], bits: list[Array]) -> Array:
    """A defined 0 settles a bit of an AND, and a defined 1 a bit of an OR."""
    a, b = values if op == "iand" else (~value for value in values)
    result: Array = (bits[0] & bits[1]) | (bits[0] & b) | (bits[1] & a)
    return result


def _bit_by_bit(op: str, values: list[Array], bits: list[Array]) -> Array:
    return reduce(np.bitwise_or, bits)


def _carried(op: str, values: list[Array], bits: list[Array]) -> Array:
    """Carries only go up. A product with a defined zero is defined."""
    either = reduce(np.bitwise_or, bits)
    if op == "imul":
        either = either * ((values[0] | bits[0]) != 0) * ((values[1] | bits[1]) != 0)
    return either | -either


def _compared(op: str, values: list[Array], bits: list[Array]) -> Array:
    """One defined bit that differs settles an equality."""
    either = bits[0] | bits[1]
    result: Array = (either != 0) & (((values[0] ^ values[1]) & ~either) == 0)
    return result


def _ordered(op: str, values: list[Array], bits: list[Array]) -> Array:
    """The defined bits may settle an ordering, as a defined zero does for `x < 0u`."""
    sign = 1 << (8 * values[0].itemsize - 1) if op.startswith("i") else 0
    (a_low, a_high), (b_low, b_high) = (
        ((v ^ sign) & ~own, (v ^ sign) | own) for v, own in zip(values, bits, strict=True)
    )
    result: Array = (a_high >= b_low) & (a_low < b_high)
    return result


def _packed(op: str, values: list[Array], bits: list[Array]) -> Array:
    """Each float has a field of the word to itself."""
    fields = (np.concatenate(np.broadcast_arrays(*bits)) != 0) * ~DTYPES[16 if "2x16" in op else 8].type(0)
    return evaluate("pack_32_2x16" if "2x16" in op else "pack_32_4x8", fields)


def _unpacked(op: str, values: list[Array], bits: list[Array]) -> Array:
    fields: Array = evaluate("unpack_32_2x16" if "2x16" in op else "unpack_32_4x8", bits[0]) != 0
    return fields


_RULES: dict[str, Rule] = {
    r"mov|bitfield_reverse|[iu]2[iu]\d+|unpack_(32|64)_.*|pack_(32|64)_\dx\d+": _moved(1),
    r"ishl|[iu]shr|uro[lr]|[iu]bitfield_extract|(extract|insert)_[iu]\d+": _moved(1),
    r"bitfield_insert|pack_(32|64)_2x\d+_split": _moved(2),
    r"pack_32_4x8_split": _moved(4),
    r"iand|ior": _settled_by_one,
    r"ixor|inot": _bit_by_bit,
    r"iadd|isub|ineg|imul": _carried,
    r"ieq|ine": _compared,
    r"[iu](lt|ge)": _ordered,
    r"pack_(half|[su]norm)_.*": _packed,
    r"unpack_(half|[su]norm)_.*": _unpacked,
}


@cache
def _rule_for(op: str) -> Rule | None:
    return next((rule for names, rule in _RULES.items() if re.fullmatch(names, op)), None)


def alu_shadow(op: str, values: list[Array], shadows: list[Shadow | None], result: Array) -> Shadow | None:
    """Without a rule, one undefined bit of an operand spoils all of the result's component."""
    row, rule = ALU_OPS[OP_NUMBERS[op]], _rule_for(op)
    if op.startswith("vec") or op in ("bcsel", "b32csel") or rule:
        given = [
            shadow or Shadow(np.zeros((len(value), 1), value.dtype), np.zeros((len(value), 1), np.int64))
            for value, shadow in zip(values, shadows, strict=True)
        ]
    if op.startswith("vec"):
        lanes = max(shadow.bits.shape[1] for shadow in given)
        bits, origins = (np.concatenate([widen(part, lanes) for part in parts]) for parts in zip(*given, strict=True))
        return Shadow(bits, origins) if bits.any() else None
    if op in ("bcsel", "b32csel"):
        bits, origins = (np.where(values[0], *pair) for pair in zip(given[1], given[2], strict=True))
        return shadow_of(bits | _all_bits(given[0].bits, bits), np.maximum(origins, given[0].origins))
    if row.dest.components:
        origins = worst(shadows)
    else:
        origins = reduce(np.maximum, [shadow.origins for shadow in shadows if shadow])
    if row.dest.base in ("float", "bool"):  # A NaN is followed only for as long as it stays one.
        is_odd = row.dest.base == "float" and ~np.isfinite(floats(result))
        if ((origins != 0) & (origins < lowest(Grade.ACCESS))).any():
            origins = origins * (is_odd | (origins >= lowest(Grade.ACCESS)))
    if rule is None:
        return whole(origins)
    return shadow_of(rule(op, values, [shadow.bits for shadow in given]) * (origins != 0), origins)
