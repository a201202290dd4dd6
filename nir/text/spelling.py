"""From the words of the text to values: the tables of `nir.tables.fields` turned round, and literals."""

import re
import struct
from collections.abc import Iterator

from nir import types
from nir.builder import shape
from nir.enums import FP_EXACT, RELAXED, Base, Dim, Fp, VarField
from nir.tables import fields
from nir.tables.opcodes import ALL_BITS, ALU_OPS, VECTOR_SIZES
from nir.text.scanner import Scanner, integer_of, shown


def values_of(format_: fields.Format) -> dict[str, int]:
    return {name: value for value, name in format_.names.items()}


VALUES = {format_.name: values_of(format_) for format_ in vars(fields).values() if isinstance(format_, fields.Format)}
VALUES["bool"] = {"false": 0, "true": 1}
VALUES["alu_op"] = {op.name: number for number, op in enumerate(ALU_OPS)}
VALUES["stage"] |= {name.removeprefix("MESA_SHADER_").lower(): stage for name, stage in VALUES["stage"].items()}


SHAPES = {f"{bits}x{count}": shape(bits, count) for bits in ALL_BITS for count in (1, *VECTOR_SIZES)}
SHAPES |= {str(bits): shape(bits, 1) for bits in ALL_BITS}

# The words before a variable's type: the field that each goes to, and its value.
QUALIFIERS = {
    name: (field, value)
    for field in (VarField.format, VarField.flags, VarField.mode, VarField.interpolation, VarField.access)
    for value, name in list(fields.VARIABLE_FIELDS.values())[field].names.items()
}

_FLOAT_FLAGS = {
    "exact": FP_EXACT,
    "mediump": RELAXED,
    **{name.replace("_", "-"): bit for name, bit in fields.members(Fp).items() if name.startswith("no_")},
}
_PRESERVED = {"sz": Fp.preserve_signed_zero, "inf": Fp.preserve_inf, "nan": Fp.preserve_nan}
_FLOAT_CODES = {16: "<e", 32: "<f", 64: "<d"}
_FLOAT = re.compile(r"[+-]?(?:inf|nan|(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)")
_LAID_OUT = re.compile(r"(\w*(?:vec[0-9]{1,2}|mat[2-4](?:x[2-4])?))x([0-9]{1,6})a0B(RM)?")


def _built_in_types() -> Iterator[tuple[str, int]]:
    yield from {"void": types.VOID, "atomic_uint": types.ATOMIC_UINT, "sampler": types.SAMPLER}.items()
    for base, prefix in fields.BASE_PREFIX.names.items():
        if base != Base.void:
            yield fields.BASE.names[base], types.vector(base, 1)
            yield from ((f"{prefix}vec{count}", types.vector(base, count)) for count in VECTOR_SIZES)
        for columns in (2, 3, 4) if base >= Base.float16_t else ():
            yield f"{prefix}mat{columns}", types.matrix(base, columns, columns)
            yield from ((f"{prefix}mat{columns}x{rows}", types.matrix(base, rows, columns)) for rows in (2, 3, 4))
        for kind in (Base.sampler, Base.texture, Base.image) if base != Base.bool and base <= Base.double else ():
            for dim, suffix in fields.DIM_SUFFIX.names.items():
                name = fields.BASE.names[kind] + suffix
                if kind == Base.image and dim >= Dim.subpass:
                    name = suffix.replace("Subpass", "subpassInput")
                yield prefix + name, types.image(kind, dim, False, base)
                yield f"{prefix}{name}Array", types.image(kind, dim, True, base)


BUILT_IN_TYPES = dict(_built_in_types())


def laid_out_type(name: str) -> int:
    """A matrix or column with a stride, such as `mat2x3x16a0BRM`; 0 for any other name."""
    found = _LAID_OUT.fullmatch(name) if len(name) < 32 else None
    if not found or found[1] not in BUILT_IN_TYPES or int(found[2]) > types.MAX_STRIDE:
        return 0
    if found[3] and "vec" in name:
        return 0
    return types.with_layout(BUILT_IN_TYPES[found[1]], int(found[2]), bool(found[3]))


def literal(s: Scanner, word: str, bits: int, base: int = Base.void) -> int:
    """The bits of one component. Hexadecimal gives them as they are; a float `base` makes any other number a float."""
    if bits == 1:
        if word not in ("true", "false", "1", "0"):
            s.expected("true or false")
        return int(word in ("true", "1"))
    value = integer_of(word)
    if value is not None and (base < Base.float16_t or "x" in word.lower()):
        if not -(1 << (bits - 1)) <= value < (1 << bits):
            s.fail(f"{word} does not fit {bits} bits")
        return value & ((1 << bits) - 1)
    if not _FLOAT.fullmatch(word):
        s.expected("a number")
    if bits not in _FLOAT_CODES or base not in (Base.void, Base.float16_t, Base.float, Base.double):
        s.expected("the bits in hexadecimal" if base >= Base.float16_t else "an integer")
    number = float(word)
    try:
        packed = struct.pack(_FLOAT_CODES[bits], number)
    except OverflowError:
        packed = b""
    if not packed or (abs(number) == float("inf") and "inf" not in word):
        s.fail(f"{shown(word)} is too large for {bits} bits")
    return int.from_bytes(packed, "little")


def _syntax_in(comment: str) -> str:
    """A comment that is syntax, without any remark that follows it."""
    return comment.partition("//")[0].partition(";")[0]


def float_flags(s: Scanner, comment: str) -> int:
    """The float flags that a comment lists, or 0 if it does not start with one."""
    words, flags, table = re.findall(r"preserve:|[^\s,]+", _syntax_in(comment)), 0, _FLOAT_FLAGS
    if not words or (words[0] not in table and words[0] != "preserve:"):
        return 0
    for word in words:
        if word == "preserve:":
            table = _FLOAT_FLAGS | _PRESERVED
        elif word in table:
            flags |= table[word]
        else:
            s.fail(f"{shown(word)} is no float flag; start a remark with ';'")
    return flags


def control_hints(s: Scanner, comment: str) -> int:
    """The hints of an if or a loop that a comment lists, or 0 if it does not start with one."""
    words = [word.strip() for word in _syntax_in(comment).partition("{")[0].split(",")]
    table = VALUES["control"]
    if words[0] not in table:
        return 0
    for word in words:
        if word not in table:
            s.fail(f"{shown(word)} is no hint; start a remark with ';'")
    return sum({table[word] for word in words})
