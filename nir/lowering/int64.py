"""64-bit integer arithmetic as arithmetic on pairs of words.

A 64-bit value is still one value, which `pack_64_2x32_split` makes and `unpack_64_2x32_split_x` and `_y` take apart.
The harder opcodes are stated in easier ones of 64 bits, which the next round lowers.
"""

from collections.abc import Callable
from functools import cache

from nir.builder import shape
from nir.edit.cursor import def_of
from nir.edit.editor import Editor, instr_pass
from nir.errors import Error
from nir.generated.methods import Operand
from nir.lowering.batch import Lowering
from nir.lowering.scalar import HORIZONTAL_OPS, lower_alu_to_scalar
from nir.passes.lower_rules import rules_for
from nir.passes.matcher import RuleSet
from nir.passes.patterns import Var
from nir.shader import Shader
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from nir.views.nodes import Alu, Instr, Src

_Pair = tuple[Operand, Operand]  # the low word, then the high one
_Lower = Callable[..., Instr]

_BY_RULE = """ineg iabs isign imad idiv irem imod umod uadd_carry usub_borrow iadd_sat isub_sat uadd_sat usub_sat
imin imax umin umax ihadd uhadd irhadd urhadd uabs_isub uabs_usub imul_2x32_64 umul_2x32_64 urol uror find_lsb
bitfield_select bitfield_insert ibitfield_extract ubitfield_extract extract_i8 extract_u8 extract_i16 extract_u16"""
_KEPT = ("mov", "vec", "pack_", "unpack_")
_LOWERINGS: dict[str, _Lower] = {}


def lower_int64(shader: Shader) -> bool:
    """Leave no ALU instruction that works on 64-bit integers, but for those that move, pack and unpack them."""
    progress = False
    while any(map(_is_int64, shader.instrs())):
        split = lower_alu_to_scalar(shader, lambda alu: alu.op in HORIZONTAL_OPS and _is_int64(alu))
        if not split | _rules()(shader) | _lower_by_hand(shader):
            raise Error(f"no rule lowers {next(filter(_is_int64, shader.instrs()))}")
        progress = True
    return progress


def lower_64bit_phis(shader: Shader) -> bool:
    """Replace each phi of 64 bits by two phis of 32 bits."""
    batch = Lowering(shader)
    batch.split_phis(
        lambda phi: [shape(32, phi.num_components)] * 2 if phi.bit_size == 64 else [],
        lambda value, half: batch.b.alu1(OP_NUMBERS[f"unpack_64_2x32_split_{'xy'[half]}"], def_of(value)),
        lambda halves: batch.b.alu(OP_NUMBERS["pack_64_2x32_split"], halves),
    )
    return batch.finish()


def _is_int64(instr: Instr) -> bool:
    if not isinstance(instr, Alu) or instr.op.startswith(_KEPT):
        return False
    row = ALU_OPS[OP_NUMBERS[instr.op]]
    typed = zip((row.dest, *row.srcs), (instr, *instr.operands), strict=True)
    return any(type_.base != "float" and value.bit_size == 64 for type_, value in typed)


@cache
def _rules() -> RuleSet:
    """The rules for a machine that lacks these opcodes, held to this width."""
    rules = []
    for rule in rules_for(frozenset(_BY_RULE.split())):
        first, *others = rule.pattern.srcs
        if isinstance(first, Var) and not rule.pattern.op.endswith("_2x32_64"):
            first = first._replace(bits=64)
        rules.append(rule._replace(pattern=rule.pattern._replace(srcs=(first, *others))))
    return RuleSet(rules)


@instr_pass
def _lower_by_hand(b: Editor, instr: Instr) -> Instr | None:
    if not _is_int64(instr):
        return None
    if instr.op in _LOWERINGS:
        return _LOWERINGS[instr.op](b, instr.op, *instr.srcs)
    if not instr.uses:  # so that no rule would look at it
        b.remove(instr)
    return None


def _lowers(*ops: str) -> Callable[[_Lower], _Lower]:
    """The function takes an editor, the opcode and the sources."""

    def register(lower: _Lower) -> _Lower:
        _LOWERINGS.update(dict.fromkeys(ops, lower))
        return lower

    return register


def _starting(*prefixes: str) -> list[str]:
    return [op for op in OP_NUMBERS if op.startswith(prefixes)]


def _halves(b: Editor, value: Operand) -> tuple[Alu, Alu]:
    return b.unpack_64_2x32_split_x(value), b.unpack_64_2x32_split_y(value)


def _add(b: Editor, x: _Pair, y: _Pair) -> _Pair:
    low = b.iadd(x[0], y[0])
    return low, b.iadd(b.iadd(x[1], y[1]), b.b2i32(b.ult(low, x[0])))


def _subtract(b: Editor, x: _Pair, y: _Pair) -> _Pair:
    return b.isub(x[0], y[0]), b.isub(b.isub(x[1], y[1]), b.b2i32(b.ult(x[0], y[0])))


def _less(b: Editor, x: _Pair, y: _Pair, op: str = "ult") -> Alu:
    return b.ior(b.alu(op, x[1], y[1]), b.iand(b.ieq(x[1], y[1]), b.ult(x[0], y[0])))


def _select(b: Editor, condition: Operand, x: _Pair, y: _Pair) -> _Pair:
    return b.bcsel(condition, x[0], y[0]), b.bcsel(condition, x[1], y[1])


@_lowers("inot", "iand", "ior", "ixor")
def _bitwise(b: Editor, op: str, *srcs: Src) -> Instr:
    return b.pack_64_2x32_split(*(b.alu(op, *words) for words in zip(*(_halves(b, src) for src in srcs), strict=True)))


@_lowers("bcsel", "b32csel")
def _bcsel(b: Editor, op: str, condition: Src, x: Src, y: Src) -> Instr:
    words = zip(_halves(b, x), _halves(b, y), strict=True)
    return b.pack_64_2x32_split(*(b.alu(op, condition, *choices) for choices in words))


@_lowers("iadd", "isub")
def _sum(b: Editor, op: str, x: Src, y: Src) -> Instr:
    return b.pack_64_2x32_split(*(_add if op == "iadd" else _subtract)(b, _halves(b, x), _halves(b, y)))


@_lowers("ieq", "ine")
def _equality(b: Editor, op: str, x: Src, y: Src) -> Instr:
    return b.alu("iand" if op == "ieq" else "ior", *map(getattr(b, op), _halves(b, x), _halves(b, y)))


@_lowers("ilt", "ige", "ult", "uge")
def _order(b: Editor, op: str, x: Src, y: Src) -> Instr:
    less = _less(b, _halves(b, x), _halves(b, y), f"{op[0]}lt")
    return less if op.endswith("lt") else b.inot(less)


@_lowers("ieq32", "ine32", "ilt32", "ige32", "ult32", "uge32")
def _wide_comparison(b: Editor, op: str, x: Src, y: Src) -> Instr:
    return b.b2b32(b.alu(op.removesuffix("32"), x, y))


@_lowers("imul")
def _product(b: Editor, op: str, x: Src, y: Src) -> Instr:
    (x_low, x_high), (y_low, y_high) = _halves(b, x), _halves(b, y)
    across = b.iadd(b.imul(x_low, y_high), b.imul(x_high, y_low))
    return b.pack_64_2x32_split(b.imul(x_low, y_low), b.iadd(b.umul_high(x_low, y_low), across))


@_lowers("umul_high", "imul_high")
def _high_product(b: Editor, op: str, x: Src, y: Src) -> Instr:
    if op == "imul_high":  # read as unsigned, a negative factor is 2 ** 64 too large
        return b.isub(b.isub(b.umul_high(x, y), b.iand(b.ishr(x, 63), y)), b.iand(b.ishr(y, 63), x))
    (x_low, x_high), (y_low, y_high) = _halves(b, x), _halves(b, y)

    def product(left: Operand, right: Operand, plus: Operand) -> _Pair:
        return _add(b, (b.imul(left, right), b.umul_high(left, right)), (plus, 0))

    first = product(x_high, y_low, b.umul_high(x_low, y_low))
    second = product(x_low, y_high, first[0])
    return b.pack_64_2x32_split(*_add(b, product(x_high, y_high, first[1]), (second[1], 0)))


@_lowers("udiv")
def _quotient(b: Editor, op: str, x: Src, y: Src) -> Instr:
    """Long division. Each trip moves a bit from the dividend to the remainder, and one of the quotient in behind it."""
    divisor, zero = _halves(b, y), b.const(*[0] * x.num_components)
    starts = [b.const(0), *_halves(b, x), zero, zero]
    with b.loop(["dont_unroll"]) as loop:
        with b.if_(False) as done:
            b.jump("break")
        b.before(done)
        phis = trip, *words = [b.phi({loop.previous: start, done.next: start}) for start in starts]
        b.set_src(done.src, b.ieq(trip, 64))
        b.after(done)
        doubled = [b.ishl(word, 1) for word in words]
        doubled[1:] = [b.ior(word, b.ushr(below, 31)) for word, below in zip(doubled[1:], words, strict=False)]
        remainder = doubled[2], doubled[3]
        fits = b.ior(b.ilt(words[3], 0), b.inot(_less(b, remainder, divisor)))
        left = _select(b, fits, _subtract(b, remainder, divisor), remainder)
        for phi, value in zip(
            phis, [b.iadd(trip, 1), b.ior(doubled[0], b.b2i32(fits)), doubled[1], *left], strict=True
        ):
            b.set_src(phi.srcs[1], value)
    is_zero = b.ieq(b.ior(*divisor), 0)  # which gives 0, as at other widths
    return b.pack_64_2x32_split(*_select(b, is_zero, (zero, zero), (words[0], words[1])))


@_lowers("ishl", "ishr", "ushr")
def _shift(b: Editor, op: str, x: Src, count: Src) -> Instr:
    """Bits leave one word for the other. They cross in two steps, since a word cannot be shifted by 32."""
    order = 1 if op == "ishl" else -1
    giver, taker = _halves(b, x)[::order]
    onward, backward = ("ishl", "ushr")[::order]
    near = b.iand(count, 31)
    crossing = b.alu(backward, b.alu(backward, giver, 1), b.ixor(near, 31))
    shifted, fill = b.alu(op, giver, near), b.ishr(giver, 31) if op == "ishr" else 0
    within = shifted, b.ior(b.alu(onward, taker, near), crossing)
    return b.pack_64_2x32_split(*_select(b, b.ine(b.iand(count, 32), 0), (fill, shifted), within)[::order])


@_lowers("insert_u8", "insert_u16")
def _insert(b: Editor, op: str, x: Src, place: Src) -> Instr:
    size = int(op.removeprefix("insert_u"))
    return b.ishl(b.iand(x, (1 << size) - 1), b.imul(b.u2u32(place), size))


@_lowers("bit_count", "bitfield_reverse", "ufind_msb")
def _bit_scan(b: Editor, op: str, x: Src) -> Instr:
    low, high = (b.alu(op, word) for word in _halves(b, x))
    if op == "ufind_msb":
        return b.bcsel(b.ilt(high, 0), low, b.iadd(high, 32))
    return b.iadd(low, high) if op == "bit_count" else b.pack_64_2x32_split(high, low)


@_lowers("b2i64", *_starting("i2i", "u2u"))
def _resize(b: Editor, op: str, x: Src) -> Instr:
    if not op.endswith("64"):
        return b.alu(op, b.unpack_64_2x32_split_x(x))
    if x.bit_size == 64:
        return b.mov(x)
    low = b.alu(f"{op[:3]}32", x)
    return b.pack_64_2x32_split(low, b.ishr(low, 31) if op == "i2i64" else 0)


@_lowers(*_starting("i2f", "u2f"))
def _to_float(b: Editor, op: str, x: Src) -> Instr:
    """A word keeps the leading bits, and its lowest says whether any others were set, so it rounds alike."""
    is_signed, bits = op[0] == "i", int(op[3:5])
    length = b.iadd(b.ufind_msb(b.ixor(x, b.ishr(x, 63)) if is_signed else x), 1)
    if bits == 64:
        return _to_double(b, op, x, b.imax(b.iadd(length, -53), 0))
    dropped = b.imax(b.iadd(length, is_signed - 32), 0)
    leading = b.alu("ishr" if is_signed else "ushr", x, dropped)
    rounded = b.alu(op, b.ior(b.u2u32(leading), b.b2i32(b.ine(b.ishl(leading, dropped), x))))
    scale = b.ishl(b.iadd(dropped, 127), 23)  # the float 2 ** dropped. A half has overflowed by the time any are.
    return b.fmul(rounded, scale) if bits == 32 else rounded


def _to_double(b: Editor, op: str, x: Src, dropped: Alu) -> Instr:
    """The sum of two exact parts rounds once, in the shader's mode. For another mode, integers do the rounding."""

    def convert(value: Operand, sign: str) -> Alu:
        low, high = _halves(b, value)
        return b.fadd(b.fmul(b.alu(f"{sign}2f64", high), 2.0**32), b.u2f64(low))

    mode = op.partition("_")[2]
    if not mode:
        return convert(x, op[0])
    step = b.ishl(b.const(1, bit_size=64), dropped)
    rest = b.iand(x, b.iadd(step, -1))
    below = b.isub(x, rest)
    if mode == "rtne":
        goes_up = b.ult(step, b.iadd(b.ishl(rest, 1), b.iand(b.ushr(x, dropped), 1)))
    else:
        goes_up = b.iand(b.ine(rest, 0), b.ilt(x, 0) if (op[0], mode) == ("i", "rtz") else mode == "ru")
    return b.fadd(convert(below, op[0]), b.bcsel(goes_up, convert(step, "u"), 0.0))


@_lowers("f2i64", "f2u64", "f2i64_sat", "f2u64_sat")
def _from_float(b: Editor, op: str, x: Src) -> Instr:
    is_signed, number = op[2] == "i", b.f2f32(x) if x.bit_size == 16 else x
    size = b.fabs(number) if is_signed else b.fmax(number, 0.0)
    high = b.ftrunc(b.fmul(size, 2.0**-32))
    word = "f2u32_sat" if op.endswith("_sat") else "f2u32"
    whole = b.pack_64_2x32_split(b.alu(word, b.fsub(size, b.fmul(high, 2.0**32))), b.alu(word, high))
    if op.endswith("_sat"):
        most = b.iadd(b.b2i64(b.flt(number, 0.0)), (1 << 63) - 1) if is_signed else -1
        whole = b.bcsel(b.fge(size, 2.0 ** (64 - is_signed)), most, whole)
    return b.bcsel(b.flt(number, 0.0), b.ineg(whole), whole) if is_signed else whole
