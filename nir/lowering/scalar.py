"""Splits vector instructions into scalar ones. A `vecN` gathers the parts for whatever still needs a vector."""

from collections.abc import Callable
from functools import reduce

from nir.builder import shape
from nir.edit.cursor import def_of
from nir.edit.editor import Editor, instr_pass
from nir.lowering.batch import Lowering
from nir.shader import Shader
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS, VECTOR_SIZES
from nir.views import reader as r
from nir.views.nodes import Alu, Const, Instr, Phi, Undef

# An opcode that works on each component of its sources, and the one that then joins the results from the left.
_REDUCTIONS = {
    f"{name}{size}": steps
    for name, steps in {
        "fdot": ("fmul", "fadd"),
        "fsum": ("mov", "fadd"),
        "ball_iequal": ("ieq", "iand"),
        "ball_fequal": ("feq", "iand"),
        "bany_inequal": ("ine", "ior"),
        "bany_fnequal": ("fneu", "ior"),
    }.items()
    for size in VECTOR_SIZES
}
_NORMS = ("snorm_2x16", "unorm_2x16", "snorm_4x8", "unorm_4x8")
_PACKINGS = ("32_2x16", "32_4x8", "64_2x32", "64_4x16", "half_2x16", *_NORMS)
HORIZONTAL_OPS = frozenset([*_REDUCTIONS, "fdph", *(f"{way}pack_{name}" for way in ("", "un") for name in _PACKINGS)])


def lower_alu_to_scalar(shader: Shader, only: Callable[[Alu], bool] | None = None) -> bool:
    """Give each ALU instruction but `vecN` one component. With `only`, just those for which it is true."""
    chosen = {instr for instr in shader.instrs() if isinstance(instr, Alu) and (only is None or only(instr))}

    def lower_horizontal_ops(b: Editor, instr: Instr) -> Instr | None:
        return _spelt_out(b, instr) if instr.op in HORIZONTAL_OPS and instr in chosen else None

    progress = any(instr.op in HORIZONTAL_OPS for instr in chosen) and instr_pass(lower_horizontal_ops)(shader)
    batch = Lowering(shader)
    for instr in sorted(chosen, key=lambda instr: instr.handle):
        if not instr.removed and instr.num_components > 1 and not ALU_OPS[instr.read(r.OP)].dest.components:
            batch.before(instr)
            batch.replace(instr, _by_component(batch, instr))
    return batch.finish() or progress


def _by_component(batch: Lowering, alu: Alu) -> int:
    b, srcs = batch.b, [(src.value.handle, src.swizzle) for src in alu.srcs]
    b.fp = alu.fp
    if alu.op == "mov":
        made = b.start_vec(shape(alu.bit_size, alu.num_components))
        for component in srcs[0][1]:
            b.swizzled(srcs[0][0], component)
        return made
    parts = []
    for component in range(alu.num_components):
        parts.append(b.start_alu(OP_NUMBERS[alu.op], shape(alu.bit_size, 1), len(srcs)))
        for value, swizzle in srcs:
            b.swizzled(value, swizzle[component])
    return b.vec(parts)


def _spelt_out(b: Editor, alu: Instr) -> Instr:
    """An opcode that works across components, as scalar ones that give the same bits."""
    op, srcs = alu.op, [[b.swizzle(src, [i]) for i in range(src.num_components)] for src in alu.srcs]
    if op == "fdph":
        return reduce(b.fadd, [*map(b.fmul, *srcs), srcs[1][3]])
    if op in _REDUCTIONS:
        each, join = _REDUCTIONS[op]
        return reduce(getattr(b, join), [b.alu(each, *parts) for parts in zip(*srcs, strict=True)])
    way, _, packing = op.partition("_")
    return _packed(b, packing, srcs[0]) if way == "pack" else b.vec(*_unpacked(b, packing, srcs[0][0]))


def _norm_format(packing: str) -> tuple[int, bool, int]:
    """The bits of each field, whether it is signed, and the number that stands for 1."""
    size, is_signed = int(packing.partition("x")[2]), packing.startswith("s")
    return size, is_signed, (1 << (size - is_signed)) - 1


def _packed(b: Editor, packing: str, parts: list[Alu]) -> Alu:
    if packing == "64_4x16":
        return b.pack_64_2x32_split(b.pack_32_2x16_split(*parts[:2]), b.pack_32_2x16_split(*parts[2:]))
    if packing not in _NORMS:
        return b.alu(f"pack_{packing}_split", *parts)
    size, is_signed, one = _norm_format(packing)
    fields = []
    for index, part in enumerate(parts):
        part = part if part.bit_size == 32 else b.f2f32(part)
        clamped = b.bcsel(b.feq(part, part), b.fmin(b.fmax(part, -1.0), 1.0), 0.0) if is_signed else b.fsat(part)
        field = b.iand(b.f2i32(b.fround_even(b.fmul(clamped, float(one)))), (1 << size) - 1)
        fields.append(b.ishl(field, index * size))
    return reduce(b.ior, fields)


def _unpacked(b: Editor, packing: str, whole: Alu) -> list[Alu]:
    if packing in ("32_2x16", "64_2x32"):
        return [b.alu(f"unpack_{packing}_split_{half}", whole) for half in "xy"]
    if packing == "32_4x8":
        return [b.u2u8(b.ushr(whole, shift)) for shift in range(0, 32, 8)]
    if packing == "64_4x16":
        return [part for half in _unpacked(b, "64_2x32", whole) for part in _unpacked(b, "32_2x16", half)]
    if packing == "half_2x16":
        return [b.f2f32(half) for half in _unpacked(b, "32_2x16", whole)]
    size, is_signed, one = _norm_format(packing)
    fields = [b.alu(f"extract_{'i' if is_signed else 'u'}{size}", whole, index) for index in range(32 // size)]
    numbers = [b.fdiv(b.i2f32(field), float(one)) for field in fields]
    return [b.fmax(number, -1.0) for number in numbers] if is_signed else numbers


def lower_phis_to_scalar(shader: Shader) -> bool:
    """Give each phi one component."""
    batch = Lowering(shader)

    def parts_of(phi: Phi) -> list[int]:
        return [shape(phi.bit_size, 1)] * phi.num_components if phi.num_components > 1 else []

    def split(value: Instr, component: int) -> int:
        if isinstance(value, Const):
            return batch.imm(value.values[component], value.bit_size)
        if isinstance(value, Undef):
            return batch.b.undef(shape(value.bit_size, 1))
        return batch.b.channel(def_of(value), component)

    batch.split_phis(parts_of, split, batch.b.vec)
    return batch.finish()


def lower_load_const_to_scalar(shader: Shader) -> bool:
    """Give each constant one component. Constant folding gathers those that a `vecN` joins again."""
    batch = Lowering(shader)
    for const in shader.instrs():
        if isinstance(const, Const) and const.num_components > 1:
            batch.before(const)
            batch.replace(const, batch.b.vec([batch.imm(value, const.bit_size) for value in const.values]))
    return batch.finish()
