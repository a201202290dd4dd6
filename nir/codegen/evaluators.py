"""Generate the C evaluators of the ALU opcodes: a kernel for each op and width, and the table of them.

core/eval_loop.h runs the kernels.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from string import Template, ascii_lowercase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nir.tables.opcodes import AluOp, AluType

# Results depend on the first flag. The others let float loops vectorise, and change no result.
COMPILE_FLAGS = ("-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")

_NEEDS_NEWER_CPU = re.compile(r"\b(fmaf?|floor|ceil|trunc|rint)\(")
_CALL = re.compile(r"\w+(?=\()")
# The functions that do not keep a loop from being vectorised.
_VECTOR_CALL = re.compile(
    r"fmaf?|floor|ceil|trunc|rint|sqrt|fabs|[A-Z]+|\w+_(field|high)|clamp_float|to_norm|round_\w+"
)
# In terms of core/eval_estimates.h. Each is NaN wherever the op has a special case.
_ESTIMATES = {
    **{f"f{name}": f"quick_{name}(a)" for name in ("sin", "cos", "exp", "log")},
    **dict.fromkeys(("fpow", "fpowr"), "quick_exp(b * quick_log(a))"),
    "ftan": "quick_sin(a) / quick_cos(a)",
    "fexp2": "quick_exp(a * LN2)",
    "flog2": "quick_log(a) / LN2",
    "fmod": "fabs((double)a / b) < 0x1p24 ? a - b * floor((double)a / b) : NAN",
}
_WIDTHS = (1, 8, 16, 32, 64)
_FLOAT_FACTS = {
    16: {"min_normal": "0x1p-14", "fl": "round_to_half", "fma": "fma", "nextafter": "next_half"},
    32: {"min_normal": "0x1p-126", "fl": "", "fma": "fmaf", "nextafter": "nextafterf"},
    64: {"min_normal": "0x1p-1022", "fl": "", "fma": "fma", "nextafter": "nextafter"},
}


def emit_evaluators(ops: Sequence[AluOp]) -> Iterator[str]:
    """The lines of the C file that defines the functions of core/eval.h."""
    yield "/* Generated from nir/tables/opcodes.py by nir/codegen/evaluators.py. */"
    yield '#include "eval_estimates.h"'
    yield '#include "eval_formula.h"'
    yield '#include "eval.h"'

    # Ops that differ only in their rounding, and most ops on halves and doubles, share a kernel.
    names: dict[str, str] = {}
    rows = []
    for op in ops:
        kernels = {}
        for bits in op.bits or (0,):
            body = "\n".join(_kernel_body(op, bits))
            if body not in names:
                names[body] = f"eval_{op.name}_{bits}" if bits else f"eval_{op.name}"
                yield ""
                if _NEEDS_NEWER_CPU.search(body) or "WIDE_GROUP" in body:
                    yield "ALSO_FOR_NEWER_CPUS"
                yield f"static void {names[body]}(size_t count, void *const *planes, unsigned controls)"
                yield from ("{", body, "}")
            kernels[bits] = names[body]
        rows.append(_table_row(op, kernels))

    yield ""
    yield "static const eval_op eval_ops[] = {"
    yield from rows
    yield "};"
    yield ""
    yield "int nir_eval(unsigned op, unsigned bits, unsigned float_controls, size_t count, const void *const *srcs,"
    yield "             const size_t *strides, void *dest)"
    yield "{"
    yield f"    return op >= {len(ops)} || run_op(&eval_ops[op], bits, float_controls, count, srcs, strides, dest);"
    yield "}"
    yield ""
    yield "int nir_eval_formula(const uint32_t *words, size_t num_words, size_t count, char **buffers,"
    yield "                     const size_t *sizes, size_t num_buffers)"
    yield "{"
    yield f"    return run_formula(eval_ops, {len(ops)}, words, num_words, count, buffers, sizes, num_buffers);"
    yield "}"


def _planes(type_: AluType) -> int:
    return type_.components or 1


def _stored_type(type_: AluType, bits: int) -> str:
    width = type_.bits or bits
    if type_.base == "float":
        return "float" if width == 32 else "double"
    return f"uint{max(width, 8)}_t"


def _working_type(type_: AluType, bits: int) -> str:
    """Integers have at least 32 bits, so that C never promotes an unsigned one to int."""
    if type_.base == "float":
        return _stored_type(type_, bits)
    return f"{'int' if type_.base == 'int' else 'uint'}{max(type_.bits or bits, 32)}_t"


def _load(type_: AluType, bits: int, plane: int) -> str:
    element, width = f"plane{plane}[lane]", type_.bits or bits
    if type_.base != "int":
        return element
    return f"-{element}" if width == 1 else f"(int{width}_t){element}"


def _store(op: AluOp, bits: int, component: int) -> str:
    value = f"result[{component}]"
    if op.dest.base == "float" and not op.keeps_nan:
        return f"{value} == {value} ? {value} : NAN"  # processors disagree on which NaN an operation gives
    return f"{value} & 1" if (op.dest.bits or bits) == 1 else value


def _expression(op: AluOp, bits: int) -> str:
    limits = {"smin": f"INT{bits}_MIN", "smax": f"INT{bits}_MAX", "umax": f"UINT{bits}_MAX"}
    return Template(op.expr).substitute(limits | _FLOAT_FACTS.get(bits, {}), bits=bits, U=f"uint{max(bits, 32)}_t")


def _deserves_wide_vectors(op: AluOp, bits: int) -> bool:
    """Each such kernel is compiled three times, so the long vectors and the narrowest integers go without."""
    is_usual = bits != 8 and all(type_.components <= 4 for type_ in (op.dest, *op.srcs))
    return is_usual and all(map(_VECTOR_CALL.fullmatch, _CALL.findall(_expression(op, bits))))


def _sources(op: AluOp, bits: int) -> Iterator[str]:
    first = _planes(op.dest)
    for name, type_ in zip(ascii_lowercase, op.srcs, strict=False):
        loads = ", ".join(_load(type_, bits, first + component) for component in range(_planes(type_)))
        definition = f"{name}[] = {{{loads}}}" if type_.components > 1 else f"{name} = {loads}"
        yield f"        const {_working_type(type_, bits)} {definition};"
        first += _planes(type_)


def _kernel_body(op: AluOp, bits: int) -> Iterator[str]:
    results = _planes(op.dest)
    plane_types = [type_ for type_ in (op.dest, *op.srcs) for _ in range(_planes(type_))]
    for plane, type_ in enumerate(plane_types):
        yield f"    {'' if plane < results else 'const '}{_stored_type(type_, bits)} *plane{plane} = planes[{plane}];"
    if bits == 32 and op.name in _ESTIMATES:
        yield "    const bool is_estimated = HAS_ESTIMATES && count >= WIDE_GROUP;"
        yield "    unsigned doubts = !is_estimated;"
        yield "    FOR_EACH_LANE(is_estimated * count, WIDE_GROUP) {"
        yield from _sources(op, bits)
        yield f"        plane0[lane] = if_certain({_ESTIMATES[op.name]});"
        yield "        doubts += plane0[lane] != plane0[lane];"
        yield "    }"
        yield "    for (size_t lane = 0; doubts && lane < count; lane++) {"
        yield "        if (is_estimated && plane0[lane] == plane0[lane])"
        yield "            continue;"
    else:
        yield f"    FOR_EACH_LANE(count, {'WIDE_GROUP' if _deserves_wide_vectors(op, bits) else 'GROUP'}) {{"
    yield from _sources(op, bits)
    yield f"        const {_stored_type(op.dest, bits)} result[{results}] = {{{_expression(op, bits)}}};"
    for component in range(results):
        yield f"        plane{component}[lane] = {_store(op, bits, component)};"
    yield "    }"


def _table_row(op: AluOp, kernels: dict[int, str]) -> str:
    by_width = ", ".join(kernels.get(bits, "NULL") for bits in _WIDTHS) if op.bits else kernels[0]
    types = ", ".join(
        f"{{{type_.bits}, {_planes(type_)}, {int(type_.base == 'float')}}}" for type_ in (op.dest, *op.srcs)
    )
    rounding = f"ROUND_{op.rounding.upper()}"
    return f"    /* {op.name} */ {{{{{by_width}}}, {int(bool(op.bits))}, {rounding}, {len(op.srcs)}, {{{types}}}}},"
