"""The format strings of OpenCL's printf and of DebugPrintf: C's, with vectors such as %v4f."""

import math
import re
import sys
from collections.abc import Callable

from drivers.formats import Array
from drivers.sim.lanes import floats, signed

_CONVERSION = re.compile(
    r"%%|%(?P<flags>[-+ #0]*)(?P<width>\d{0,4})(?:\.(?P<precision>\d{0,4}))?(?:v\d+)?"
    r"(?:u(?=l))?(?P<length>hh|hl|ll|h|l|)(?P<kind>[diouxXfFeEgGaAcsp]|(?<=ul))"  # DebugPrintf's %ul has no kind
)
_NARROW = {"hh": "u1", "h": "u2"}


class Message(str):
    """The text of a DebugPrintf. `origin` names its invocation and its line."""

    origin: str = ""


def with_origin(message: str) -> str:
    return f"{message.origin}: {message}" if isinstance(message, Message) else message


def print_to_stderr(message: str) -> None:
    print(with_origin(message), file=sys.stderr, end="" if message.endswith("\n") else "\n")


def format_message(text: str, arguments: list[Array], string: Callable[[int], str], separator: str) -> str:
    """Each argument is the bits of its components. `string` reads what the argument with that index points at."""
    indices = iter(range(len(arguments)))

    def convert(match: re.Match[str]) -> str:
        if match[0] == "%%" or (index := next(indices, None)) is None:
            return match[0].replace("%%", "%")
        if match["kind"] == "s":
            return _pad(match, "", string(index)[: _precision(match)], zeros=False)
        bits = arguments[index].astype("u4") if arguments[index].dtype == bool else arguments[index]
        return separator.join(_component(match, bits[at : at + 1]) for at in range(len(bits)))

    return _CONVERSION.sub(convert, text)


def _precision(match: re.Match[str]) -> int | None:
    return None if match["precision"] is None else int(match["precision"] or 0)


def _pad(match: re.Match[str], prefix: str, digits: str, zeros: bool) -> str:
    flags, width = match["flags"], int(match["width"] or 0)
    if "-" in flags:
        return (prefix + digits).ljust(width)
    return prefix + digits.rjust(width - len(prefix), "0") if zeros and "0" in flags else (prefix + digits).rjust(width)


def _sign(match: re.Match[str], negative: bool) -> str:
    return "-" if negative else next((sign for sign in "+ " if sign in match["flags"]), "")


def _component(match: re.Match[str], bits: Array) -> str:
    kind = match["kind"] or "u"
    if kind == "c":
        return _pad(match, "", chr(bits.item() & 255), zeros=False)
    if kind == "p":
        return _pad(match, "0x", f"{bits.item():x}", zeros=False)
    if kind in "diouxX":
        return _integer(match, kind, bits.astype(_NARROW.get(match["length"], bits.dtype)))
    return _real(match, kind, float(floats(bits).item() if bits.itemsize > 1 else bits.item()))


def _integer(match: re.Match[str], kind: str, bits: Array) -> str:
    number, precision = signed(bits).item() if kind in "di" else bits.item(), _precision(match)
    digits = format(abs(number), kind if kind in "oxX" else "d") if number or precision != 0 else ""
    digits, prefix = digits.zfill(precision or 0), _sign(match, number < 0) if kind in "di" else ""
    if "#" in match["flags"]:
        prefix = f"0{kind}" if number and kind in "xX" else "0" if kind == "o" and digits[:1] != "0" else prefix
    return _pad(match, prefix, digits, zeros=precision is None)


def _real(match: re.Match[str], kind: str, number: float) -> str:
    prefix, precision = _sign(match, math.copysign(1, number) < 0), _precision(match)
    if kind in "aA" and math.isfinite(number):
        prefix, digits = prefix + "0x", _hexadecimal(abs(number), precision)
        if "#" in match["flags"] and "." not in digits:
            digits = digits.replace("p", ".p")
    else:
        style = f"{'#' * ('#' in match['flags'])}.{6 if precision is None else precision}{kind.lower()}"
        digits = format(abs(number), style.replace("a", "f"))
    text = _pad(match, prefix, digits, zeros=math.isfinite(number))
    return text.upper() if kind.isupper() else text


def _hexadecimal(number: float, precision: int | None) -> str:
    mantissa, exponent = number.hex().removeprefix("0x").split("p")
    if precision is None:
        return f"{mantissa.rstrip('0').rstrip('.') if number else '0'}p{exponent}"
    scaled = round(math.ldexp(float.fromhex(mantissa), 4 * min(precision, 13)))
    digits = f"{scaled:0{min(precision, 13) + 1}x}".ljust(precision + 1, "0")
    return f"{digits[0]}{'.' * (precision > 0)}{digits[1:]}p{exponent}"
