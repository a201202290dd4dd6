"""How a driver compiles. A shader carries its options as one line of text, and a vendor's modes and decorations too."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from nir.generated import op

OPCODES = frozenset(name for name in vars(op) if name.islower() and not name.startswith("_"))
ADDRESS_FORMATS = ("32bit_index_offset", "64bit_global", "64bit_bounded_global")

_VECTOR_SIZES = (2, 3, 4, 5, 8, 16)
_VECTOR_COMPARISONS = ("ball_iequal", "bany_inequal", "ball_fequal", "bany_fnequal")
_ELEMENTARY = "fexp fexp10 flog flog10 ftan fasin facos fatan fatan2 fsinh fcosh ftanh fasinh facosh fatanh"

# The names in `lower` that stand for several opcodes.
FAMILIES: dict[str, tuple[str, ...]] = {
    "elementary": tuple(_ELEMENTARY.split()),
    "fdot": (*(f"fdot{size}" for size in _VECTOR_SIZES), "fdph", "fsum2", "fsum3", "fsum4"),
    "ffma": ("ffma", "ffma_weak"),
    "int64": (),  # the machine has the integer opcodes, but not at this width: see `lower_int64`
    "vector_cmp": tuple(f"{name}{size}" for name in _VECTOR_COMPARISONS for size in _VECTOR_SIZES),
}


class Options(NamedTuple):
    """The keys of a profile's `options:` that passes read. docs/profiles.md says what each means."""

    lower: frozenset[str] = frozenset()
    scalar: bool = False
    max_unroll_iterations: int = 32
    robust_buffer_access: bool = False
    keep_undefined: bool = False
    min_ubo_alignment: int = 16
    min_ssbo_alignment: int = 1
    ubo_addr_format: str = ADDRESS_FORMATS[0]
    ssbo_addr_format: str = ADDRESS_FORMATS[0]

    @property
    def lacking(self) -> frozenset[str]:
        """The ALU opcodes that the machine has at no width, which no pass may make."""
        return frozenset(opcode for name in self.lower for opcode in FAMILIES.get(name, (name,)))

    def __str__(self) -> str:
        """Those that are not the defaults, as in "lower=ffma,fsub scalar=true"."""
        changed = (item for item in self._asdict().items() if item[1] != self._field_defaults[item[0]])
        return " ".join(f"{name}={_spelt(value)}" for name, value in changed)


def _spelt(value: object) -> str:
    return ",".join(sorted(value)) if isinstance(value, frozenset | set | list | tuple) else str(value).lower()


def _value(name: str, text: str) -> Any:
    if name not in Options._fields:
        raise ValueError(f"there is no option {name!r}; there are {', '.join(Options._fields)}")
    default = Options._field_defaults[name]
    if name == "lower":
        names = frozenset(filter(None, text.split(",")))
        if unknown := names - OPCODES - FAMILIES.keys():
            raise ValueError(f"{min(unknown)!r} is no ALU opcode, and none of the families {', '.join(FAMILIES)}")
        return names
    if isinstance(default, bool | str):
        choices = {"true": True, "false": False} if isinstance(default, bool) else {f: f for f in ADDRESS_FORMATS}
        if text not in choices:
            raise ValueError(f"the option {name} is {text!r}, expected one of {', '.join(choices)}")
        return choices[text]
    if not text.isdecimal() or len(text) > 10 or int(text) >= (1 << 32):
        raise ValueError(f"the option {name} is {text!r}, expected a whole number")
    if name.endswith("_alignment") and int(text).bit_count() != 1:
        raise ValueError(f"the option {name} is {text}, expected a power of two")
    return int(text)


@lru_cache(maxsize=64)
def parse_options(text: str) -> Options:
    """The way back from `str(options)`. Raises ValueError."""
    settings = (setting.partition("=") for setting in text.split())
    return Options(**{name: _value(name, value) for name, _, value in settings})


def with_changes(options: Options, changes: dict[str, Any]) -> Options:
    """`lower` may be any collection of names. Raises ValueError."""
    return options._replace(**{name: _value(name, _spelt(value)) for name, value in changes.items()})


def spell_tags(tags: Mapping[str, Iterable[int]]) -> str:
    """A vendor's modes or decorations with their operands, as in "Bank=2,1 Pinned="."""
    if wrong := [name for name, numbers in tags.items() if not name.isidentifier() or any(n < 0 for n in numbers)]:
        raise ValueError(f"{wrong[0]!r} needs to be a name, with unsigned operands")
    return " ".join(f"{name}={','.join(f'{number:d}' for number in numbers)}" for name, numbers in sorted(tags.items()))


def parse_tags(text: str) -> dict[str, tuple[int, ...]]:
    """The way back. What is no number is passed over, since every reader of a shader's info comes this way."""
    tags = (tag.partition("=") for tag in text.split())
    return {name: tuple(int(n) for n in rest.split(",") if n.isdecimal() and len(n) <= 20) for name, _, rest in tags}
