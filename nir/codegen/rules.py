"""Generate the tables of our algebraic rules, so that no run of the optimiser has to lay them out."""

from collections.abc import Iterable, Iterator

from nir.passes.encoding import Tables
from nir.passes.rules import LATE_RULES, RULES


def _initializer(value: object) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(map(_initializer, value))}}}"
    assert isinstance(value, int)
    return f"{value:d}u" if value >= 0 else str(value)


def _array(type_: str, rows: Iterable[object]) -> Iterator[str]:
    yield f"    (const {type_}[]){{"
    yield from (f"        {_initializer(row)}," for row in rows)
    yield "    },"


def emit_rules() -> Iterator[str]:
    yield "/* Generated from nir/passes/rules.py by nir/codegen/rules.py. */"
    yield '#include "ir.h"\n#include "api_passes.h"'
    for name, tables in ("main", Tables(RULES)), ("late", Tables(LATE_RULES)):
        yield f"const nir_rule_set nir_{name}_rules = {{"
        yield from _array("nir_term", tables.terms)
        yield from _array("nir_number", tables.numbers)
        yield from _array("nir_variant", tables.variants)
        yield from _array("uint32_t", tables.starts)
        yield "};"
