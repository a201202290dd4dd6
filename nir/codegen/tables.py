"""Generate the C core's view of the enums, formats, ALU opcodes and intrinsics."""

import re
from collections.abc import Iterable, Iterator, Mapping

from nir import enums
from nir.tables import fields, heuristics, intrinsics
from nir.tables.opcodes import ALU_OPS, AluType
from nir.tables.slots import Slot
from nir.types import BITS

_BANNER = "/* Generated from the tables in nir/ by nir/codegen/tables.py. */"

_DECLARATIONS = """
typedef struct { unsigned style, count; const char *const *names; } nir_format; /* flags: a name for each bit */
typedef struct { const char *name; const nir_format *format; } nir_field;
typedef struct { uint8_t bits, comps; char base; } nir_alu_type; /* base: the first letter of its name */
typedef struct {
    const char *name;
    uint8_t nsrc, widths, fp_math, commutes; /* widths: the sum of the bit sizes that the unsized types may have */
    nir_alu_type dest, srcs[16];
} nir_op_info;
typedef struct { const char *name; uint8_t rule, bits, comps; } nir_operand;
typedef struct {
    const char *name;
    uint8_t nsrc, nindex, flags;
    int8_t access; /* which index is `access`, or -1 */
    uint8_t has_type; /* among its indices */
    nir_operand dest;
    const nir_operand *srcs;
    const nir_field *indices;
} nir_intr_info;

extern const uint8_t nir_base_bits[32];
extern const nir_op_info nir_op_infos[NIR_OP_COUNT];
enum { NIR_INTR_ROOM = 1024 }; /* registry.c adds rows at run time */
extern nir_intr_info nir_intr_infos[NIR_INTR_ROOM];
extern unsigned nir_intr_count;
extern const nir_field nir_variable_fields[NIR_VAR_FIELD_COUNT], nir_info_fields[NIR_INFO_COUNT];
"""

_FORMATS = [value for value in vars(fields).values() if isinstance(value, fields.Format)]


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _enum(prefix: str, values: Mapping[str, int]) -> str:
    members = "".join(f"    NIR_{prefix}_{name.upper()} = {value},\n" for name, value in values.items())
    return f"enum {{\n{members}    NIR_{prefix}_COUNT = {len(set(values.values()))}\n}};"


def emit_header() -> Iterator[str]:
    yield _BANNER
    yield "#pragma once\n#include <stdint.h>"
    for namespace in [*(value for value in vars(enums).values() if isinstance(value, type)), Slot]:
        yield _enum(re.sub(r"\B(?=[A-Z])", "_", namespace.__name__).upper(), fields.members(namespace))
    yield _enum("OP", _numbered(op.name for op in ALU_OPS))
    yield _enum("INTR", _numbered(row.name for row in intrinsics.INTRINSICS))
    yield _enum("RULE", _numbered(intrinsics.RULES))
    yield _enum("STYLE", _numbered(fields.STYLES))
    for module in enums, heuristics, intrinsics:
        for name, value in vars(module).items():
            if name.isupper() and isinstance(value, int):
                yield f"enum {{ NIR_{name} = {value} }};"
    yield _DECLARATIONS
    yield from (f"extern const nir_format nir_format_{format_.name};" for format_ in _FORMATS)


def _array(type_: str, items: Iterable[str]) -> str:
    listed = ", ".join(items)
    return f"(const {type_}[]){{{listed}}}" if listed else "0"


def _word(name: str) -> str:
    """For `put_word`: its length comes before it, and zeros fill its last 16 bytes."""
    padding = "\\0" * (-len(name) % 16)
    return f'&"\\{len(name):03o}{name}{padding}"[1]'


def _in_order(format_: fields.Format) -> list[str]:
    """The core finds a flag's name by the position of its bit, so a bit that is not used keeps its place."""
    if format_.style != "flags":
        return [name for _, name in sorted(format_.names.items())]
    return [format_.names.get(1 << bit, "") for bit in range(max(format_.names).bit_length())]


def _field(name: str, format_: fields.Format) -> str:
    return f"{{{_word(name)}, &nir_format_{format_.name}}}"


def _alu_type(type_: AluType) -> str:
    return f"{{{type_.bits}, {type_.components}, '{type_.base[0]}'}}"


def _operand(name: str, operand: intrinsics.Operand) -> str:
    return f'{{"{name}", NIR_RULE_{operand.rule.upper()}, {operand.bits}, {operand.components}}}'


def emit_source() -> Iterator[str]:
    yield _BANNER
    yield '#include "tables.h"'
    yield f"const uint8_t nir_base_bits[32] = {{{', '.join(map(str, BITS))}}};"
    for format_ in _FORMATS:
        listed = _in_order(format_)
        names = _array("char *const", map(_word, listed))
        style = f"NIR_STYLE_{format_.style.upper()}"
        yield f"const nir_format nir_format_{format_.name} = {{{style}, {len(listed)}, {names}}};"
    for name, table in ("variable", fields.VARIABLE_FIELDS), ("info", fields.INFO_FIELDS):
        yield f"const nir_field nir_{name}_fields[] = {{{', '.join(_field(*row) for row in table.items())}}};"

    yield "const nir_op_info nir_op_infos[] = {"
    for op in ALU_OPS:
        facts = f"{len(op.srcs)}, {sum(op.bits)}, {op.fp_math}, {op.commutes:d}"
        yield f"    {{{_word(op.name)}, {facts}, {_alu_type(op.dest)}, {{{', '.join(map(_alu_type, op.srcs))}}}}},"
    yield "};"

    yield "unsigned nir_intr_count = NIR_INTR_COUNT;"
    yield "nir_intr_info nir_intr_infos[NIR_INTR_ROOM] = {"
    for row in intrinsics.INTRINSICS:
        access = row.indices.index("access") if "access" in row.indices else -1
        has_type = any(fields.INDICES[name].style == "type" for name in row.indices)
        facts = f"{len(row.srcs)}, {len(row.indices)}, {row.flags}, {access}, {has_type:d}"
        srcs = _array("nir_operand", (_operand(*src) for src in row.srcs.items()))
        indices = _array("nir_field", (_field(name, fields.INDICES[name]) for name in row.indices))
        yield f"    {{{_word(row.name)}, {facts}, {_operand('result', row.dest)}, {srcs}, {indices}}},"
    yield "};"
