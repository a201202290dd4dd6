"""Names and values of a profile as people type them, from YAML (where all are text) or from Python."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from caps import matrices
from caps.errors import ProfileError
from caps.limits import LIMITS, SUBGROUP_SIZES
from caps.profile import NEWEST_SPIRV
from caps.stages import SHORT_NAMES, STAGES

MAX_LIMIT = 2**96  # a workgroup is three 32-bit sizes

_TRUTH = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(("false", "no", "off", "n", "0"), False)
_LISTS = (list, tuple, set, frozenset)


def fail(at: object, message: str) -> ProfileError:
    return ProfileError(message, line=getattr(at, "line", None))


def shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, _LISTS):
        return "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    return "empty" if is_empty(value) else repr(value)[:80]


def expected(key: object, value: object, what: str) -> ProfileError:
    return fail(value if hasattr(value, "line") else key, f"{key} is {shown(value)}, expected {what}")


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.lower() in ("", "~", "null"))


def scalar(value: object) -> str:
    """The value as lower-case text, or "" if it is no scalar."""
    if isinstance(value, int) and value.bit_length() > 128:
        return ""
    return str(value).strip().lower() if isinstance(value, (str, int, float)) else ""


def folded(name: object) -> str:
    return re.sub("[-_ ]", "", scalar(name))


class Names:
    """The names of one kind, matched whatever their letter case, hyphens and underscores."""

    def __init__(self, kind: str, names: Iterable[str], hints: Mapping[str, str] = {}) -> None:
        self.kind = kind
        self.names = {folded(name): name for name in names}
        self.hints = hints  # other words that people may try, and the name that each stands for

    def get(self, typed: object) -> str | None:
        return self.names.get(folded(typed))

    def find(self, typed: object, at: object = None) -> str:
        name = self.get(typed)
        if name is None:
            raise fail(typed if hasattr(typed, "line") else at, f"unknown {self.kind} {shown(typed)}{self.help(typed)}")
        return name

    def help(self, typed: object) -> str:
        choices = {folded(word): name for word, name in self.hints.items()} | self.names
        few = len(self.names) <= 24
        if nearest := get_close_matches(folded(typed)[:100], choices, n=1, cutoff=0.6 if few else 0.4):
            return f"; did you mean {choices[nearest[0]]!r}?"
        return f"; expected one of {', '.join(self.names.values())}" if few else ""


_STAGE_NAMES = Names("stage", STAGES, SHORT_NAMES)


def entries(key: object, section: object, names: Names) -> Iterator[tuple[str, Any, Any]]:
    """The proper name, the key as typed and the value of each entry of a mapping."""
    if is_empty(section):
        return
    if not isinstance(section, Mapping):
        colon = isinstance(section, str) and ":" in section
        raise expected(key, section, "lines of `name: value`" + (", with a space after the colon" if colon else ""))
    seen = set()
    for typed, value in section.items():
        name = names.find(typed)
        if name in seen:
            raise fail(typed, f"{name!r} is given twice")
        seen.add(name)
        yield name, typed, value


def items(value: Any) -> list[Any]:
    """A list, or one scalar whose words are the items."""
    if isinstance(value, _LISTS):
        return list(value)
    return [] if is_empty(value) else re.findall(r"[^\s,]+", value) if isinstance(value, str) else [value]


def switches(key: object, section: object, names: Names) -> dict[str, bool]:
    """A mapping of names to true or false, or a list of the names that are true."""
    if isinstance(section, Mapping) or (isinstance(section, str) and ":" in section):
        return {name: boolean(typed, value) for name, typed, value in entries(key, section, names)}
    found: dict[str, bool] = {}
    for item in items(section):
        stated = switches(key, item, names) if isinstance(item, Mapping) else {names.find(item, key): True}
        for name, on in stated.items():
            if found.setdefault(name, on) != on:
                raise fail(key, f"{name!r} is given twice")
    return found


def boolean(key: object, value: object) -> bool:
    if scalar(value) not in _TRUTH:
        raise expected(key, value, "true or false")
    return _TRUTH[scalar(value)]


def integer(key: object, value: object, low: int, high: int) -> int:
    if re.fullmatch(r"[-+]?[0-9]{1,30}|0x[0-9a-f]{1,16}", text := scalar(value).replace("_", "")):
        number = int(text, 16 if "x" in text else 10)
        if low <= number <= high:
            return number
    bounds = f"from {low}" * (abs(low) < 2**32), f"up to {high}" * (high < 2**32)
    raise expected(key, value, " ".join(filter(None, ("a whole number", *bounds))))


def real(key: object, value: object) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,40}\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?", scalar(value)):
        raise expected(key, value, "a number")
    return float(scalar(value))


def text(key: object, value: object) -> str:
    if not scalar(value) or not (words := " ".join(str(value).split())).isprintable():
        raise expected(key, value, "printable text")
    return words


def spirv_version(key: object, value: object) -> tuple[int, int]:
    if isinstance(value, (list, tuple)) and len(value) == 2:
        value = ".".join(map(scalar, value))
    match = re.fullmatch(r"(?:spv|v)?1(?:\.([0-9])(?:\.0)?)?", scalar(value))
    if not match or (1, int(match[1] or 0)) > NEWEST_SPIRV:
        raise expected(key, value, "a SPIR-V version from 1.0 to {}.{}".format(*NEWEST_SPIRV))
    return 1, int(match[1] or 0)


def stages(key: object, value: object) -> frozenset[str]:
    everywhere = _TRUTH.get(scalar(value), {"all": True, "none": False}.get(scalar(value)))
    if everywhere is not None:
        return frozenset(STAGES if everywhere else ())
    return frozenset(stage for stage, on in switches(key, value, _STAGE_NAMES).items() if on)


def limit(name: str, key: object, value: object) -> Any:
    """The value of a limit, in the form that its row gives."""
    form = LIMITS[name].form
    if form == "stages":
        return stages(key, value)
    if name != "subgroup_size" and (value is None or scalar(value) in ("none", "null", "~", "unlimited")):
        return None
    if form == "subgroup size":
        size = integer(key, value, 1, SUBGROUP_SIZES[-1])
        if size.bit_count() != 1:
            raise expected(key, value, "a power of two")
        return size
    if form in ("2 sizes", "3 sizes"):
        sizes = items(value)
        if len(sizes) != int(form[0]):
            raise expected(key, value, "two sizes" if form == "2 sizes" else "three sizes, such as [1024, 1024, 64]")
        return tuple(integer(key, size, 0, MAX_LIMIT) for size in sizes)
    if form in ("matrices", "texts"):
        listed = value if isinstance(value, _LISTS) else [] if is_empty(value) else [value]
        for each in listed if form == "matrices" else ():
            if not matrices.is_shape(text(key, each).lower()):
                raise expected(key, each, "M, N, K and four types, such as 16x8x16 f16 f16 f32 f32")
        return frozenset(text(key, each).lower() for each in listed)
    if form == "real":
        return real(key, value)
    return integer(key, value, -MAX_LIMIT, 0) if form == "negative" else integer(key, value, 0, MAX_LIMIT)
