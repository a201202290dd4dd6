"""Numbers in assembly text, read and written as SPIRV-Tools does. A bad one is a ValueError that says why."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Sequence
from typing import Final, final

from vtn.spirv.generated import op
from vtn.spirv.generated.enums import FPEncoding

_INTEGER: Final = r"[+-]?(?:(0[xX][0-9a-fA-F]+)|(0[0-7]*)|[1-9][0-9]*)"
_DECIMAL_FLOAT: Final = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_HEX_FLOAT: Final = r"[+-]?0[xX](?=\.?[0-9a-fA-F])([0-9a-fA-F]*+)\.?([0-9a-fA-F]*)[pP]([+-]?[0-9]+)"
_LONGEST: Final = 2000  # more than the exact decimal of any double, and keeps int() quick


@final
class NumberType:
    def __init__(self, width: int, signed: bool = False, exponent_bits: int = 0) -> None:
        self.width = width
        self.signed = signed
        self.exponent_bits = exponent_bits  # 0 for an integer
        self.words = (width + 31) // 32
        self.fraction_bits = width - 1 - exponent_bits
        self.bias = (1 << exponent_bits) // 2 - 1

    def __str__(self) -> str:
        noun = "float" if self.exponent_bits else "signed integer" if self.signed else "unsigned integer"
        return f"{'an' if self.width == 8 else 'a'} {self.width}-bit {noun}"


UINT32: Final = NumberType(32)
INT32: Final = NumberType(32, signed=True)
FLOAT32: Final = NumberType(32, exponent_bits=8)
FLOAT64: Final = NumberType(64, exponent_bits=11)
_E4M3: Final = NumberType(8, exponent_bits=4)  # has no infinity: its top exponent holds numbers and one NaN

# By the operands of OpTypeFloat.
_FLOATS: Final[dict[tuple[int, ...], NumberType]] = {
    (16,): NumberType(16, exponent_bits=5),
    (32,): FLOAT32,
    (64,): FLOAT64,
    (16, FPEncoding.BFloat16KHR): NumberType(16, exponent_bits=8),
    (8, FPEncoding.Float8E4M3EXT): _E4M3,
    (8, FPEncoding.Float8E5M2EXT): NumberType(8, exponent_bits=5),
}


def number_type(opcode: int, operands: Sequence[int]) -> NumberType | None:
    """The type that OpTypeInt or OpTypeFloat declares with these operands after its id, if it has literals."""
    if opcode == op.TypeFloat:
        return _FLOATS.get(tuple(operands))
    if len(operands) == 2 and 1 <= operands[0] <= 64:
        return NumberType(operands[0], signed=operands[1] != 0)
    return None


def parse_number(text: str, kind: NumberType) -> int:
    """The bits of a literal, extended to whole words."""
    if len(text) > _LONGEST:
        raise ValueError("the number is too long")
    return _parse_float(text, kind) if kind.exponent_bits else _parse_integer(text, kind)


def _parse_integer(text: str, kind: NumberType) -> int:
    if kind.width >= 32 and len(text) < 10 and text.isascii() and text.isdigit() and (text[0] != "0" or text == "0"):
        return int(text)  # the usual case: decimal, and too short to overflow
    match = re.fullmatch(_INTEGER, text)
    if not match:
        raise ValueError(f"expected {kind}")
    value = int(text, 16 if match[1] else 8 if match[2] else 10)
    limit = 1 << kind.width
    if kind.signed and match[1] and limit // 2 <= value < limit:
        value -= limit  # hexadecimal gives the bits themselves
    lowest = -limit // 2 if kind.signed else 0
    if not lowest <= value < lowest + limit:
        raise ValueError(f"the number does not fit {kind}")
    return value % (1 << (32 * kind.words))


def _parse_float(text: str, kind: NumberType) -> int:
    sign = 1 << (kind.width - 1) if text.startswith("-") else 0
    infinity = ((1 << kind.exponent_bits) - 1) << kind.fraction_bits
    if _DECIMAL_FLOAT.fullmatch(text):
        value = abs(float(text)) if kind is FLOAT64 else _nearest_float32(text.lstrip("+-"))
        if value != math.inf:
            numerator, denominator = value.as_integer_ratio()
            bits = _truncate(numerator, 1 - denominator.bit_length(), kind)
            if bits is not None and bits < (0x7F if kind is _E4M3 else infinity):
                return sign | bits
    elif match := re.fullmatch(_HEX_FLOAT, text):
        bits = _truncate(int(match[1] + match[2], 16), int(match[3]) - 4 * len(match[2]), kind)
        if bits is not None or kind is not _E4M3:
            return sign | (infinity if bits is None else bits)
    else:
        raise ValueError(f"expected {kind}, such as 1.5 or 0x1.8p+0")
    raise ValueError(f"the number does not fit {kind}")


def _nearest_float32(text: str) -> float:
    value = float(text)
    fraction, exponent = math.frexp(value)
    if math.ldexp(fraction, min(24, exponent + 149)) % 1 == 0.5:
        # Rounding to a double landed halfway between two floats; the digits say which side they were on.
        from decimal import Decimal

        side = Decimal(text).compare(Decimal.from_float(value))
        value = math.nextafter(value, math.copysign(math.inf, side)) if side else value
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.inf


def _truncate(mantissa: int, exponent: int, kind: NumberType) -> int | None:
    """The bits of mantissa * 2**exponent, rounded towards zero. The top exponent writes infinities and NaNs."""
    if mantissa == 0:
        return 0
    biased = max(mantissa.bit_length() - 1 + exponent + kind.bias, 1)
    if biased >> kind.exponent_bits:
        return None
    shift = exponent + kind.bias - biased + kind.fraction_bits
    significand = mantissa << shift if shift >= 0 else mantissa >> min(-shift, mantissa.bit_length())
    return ((biased - 1) << kind.fraction_bits) + significand  # a leading 1 carries into the exponent


def format_number(bits: int, kind: NumberType) -> str:
    """The text that parse_number reads back as `bits`."""
    value = bits % (1 << kind.width)
    negative = value >> (kind.width - 1)
    if kind.signed and negative:
        value -= 1 << kind.width
    if value % (1 << (32 * kind.words)) != bits:
        raise ValueError(f"the bits do not fit {kind}")
    if not kind.exponent_bits:
        return str(value)
    biased = (bits >> kind.fraction_bits) % (1 << kind.exponent_bits)
    fraction = bits % (1 << kind.fraction_bits)
    if 0 < biased <= 2 * kind.bias or biased == fraction == 0:
        if kind is FLOAT32:
            return format(struct.unpack("<f", bits.to_bytes(4, "little"))[0], ".9g")
        if kind is FLOAT64:
            return format(struct.unpack("<d", bits.to_bytes(8, "little"))[0], ".17g")
    return ("-" if negative else "") + _format_hex(biased, fraction, kind)


def _format_hex(biased: int, fraction: int, kind: NumberType) -> str:
    significand = fraction | (1 << kind.fraction_bits) if biased else fraction
    if significand == 0:
        return "0x0p+0"
    top = significand.bit_length() - 1
    exponent = max(biased, 1) - kind.bias - kind.fraction_bits + top
    digits = format(significand << (-top % 4), "x")[1:].rstrip("0")
    return f"0x1.{digits}p{exponent:+}" if digits else f"0x1p{exponent:+}"
