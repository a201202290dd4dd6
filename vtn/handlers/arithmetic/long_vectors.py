"""Vectors of lengths that NIR lacks, from SPV_EXT_long_vector and SPV_NV_cooperative_vector.

Such a vector is an array of scalars, which loads, stores, chains, phis and calls take as it is. An instruction that
works on each component runs the core's handler once for each, with scalars standing in for the vectors.
"""

from collections import Counter
from collections.abc import Callable
from functools import reduce

from nir.builder import BOOL, Def, bits_of, shape
from nir.enums import Base
from nir.generated import op as alu
from vtn.core import float_controls, memory
from vtn.core.dispatch import EXTENDED, GLSL, run_core
from vtn.core.ids import Is
from vtn.core.numbers import resize_float
from vtn.core.operands import Restoring, define_parts, is_list, next_scalars, scalars_of, stand_in
from vtn.core.translator import Translator, remembered
from vtn.core.types import NO_TYPE, Kind, Trait, Type
from vtn.core.values import deref_of, value_of
from vtn.handlers.arithmetic import dot_products
from vtn.handlers.arithmetic.conversions import bitcast
from vtn.handlers.arithmetic.floats import ONE
from vtn.handlers.types.basic import LONG_VECTORS
from vtn.spirv.generated import glsl, op

MAX_RESULTS = 1 << 19  # A module may compute this many components one at a time, which is slow.


def _is_long(type_: Type) -> bool:
    return (type_.traits & Trait.long_vector) != 0 and is_list(type_)


def _long_operands(t: Translator) -> list[int]:
    """A literal may look like such an id, which does no harm: the core's handler reads it as a literal."""
    words = dict.fromkeys(t.word_at(at) for at in range(t.at, t.end, 4))
    ids = [id_ for id_ in words if id_ < t.ids.size and t.ids.sort_of(id_) not in (Is.type, Is.undefined)]
    return [id_ for id_ in ids if _is_long(t.ids.type_of(id_)) or _is_long(_pointee(t.ids.type_of(id_)))]


def _pointee(type_: Type) -> Type:
    return type_.element if type_.kind == Kind.pointer else NO_TYPE


def _each_component(t: Translator, opcode: int, result: Type, length: int) -> list[int]:
    """What the core's handler gives for each component, as values of type `result`."""
    done = remembered(t, "long vectors", Counter)
    done["results"] += length
    if done["results"] > MAX_RESULTS:
        raise t.untranslatable(f"the module computes more than {MAX_RESULTS} components of long vectors")
    whole, operands, found = t.type, t.at, []
    ids = [
        id_
        for id_ in _long_operands(t)
        if max(t.ids.type_of(id_).length, _pointee(t.ids.type_of(id_)).length) == length
    ]
    stand_ins = [(id_, *_components(t, id_)) for id_ in ids]
    t.type = result
    with Restoring(t, *ids):
        for index in range(length):
            t.b.check_size()
            for id_, type_, component in stand_ins:
                stand_in(t, id_, type_, component(index))
            with Restoring(t, t.id):
                t.at, t.b.fp = operands, 0
                run_core(t, opcode)
                if t.ids.sort_of(t.id) != Is.value:
                    raise t.invalid("this instruction gives no vector")
                found.append(t.ids.value_of(t.id))
    t.type = whole
    return found


def _components(t: Translator, id_: int) -> tuple[Type, Callable[[int], Def]]:
    """Of a vector or of a pointer to one: the type of its stand-ins, and a way to get each."""
    type_ = t.ids.type_of(id_)
    if type_.kind != Kind.pointer:
        return type_.element, scalars_of(t, id_).__getitem__
    deref, vector = deref_of(t, id_), type_.element
    pointer = remembered(t, ("component", type_), lambda: t.ids.add_type(type_.pointing_at(vector.element)))
    return pointer, lambda index: memory.part_of(t, deref, vector, index)


def per_component(t: Translator, opcode: int) -> bool:
    type_ = t.type
    if _is_long(type_):
        opcode = op.FMul if opcode == op.VectorTimesScalar else opcode
        define_parts(t, _each_component(t, opcode, type_.element, type_.length))
        return True
    if opcode == op.Select or len(type_.members) != 2 or not all(map(_is_long, type_.members)):
        return False
    pair = Type(Kind.struct, 0, NO_TYPE)
    pair.members, pair.length, pair.leaves = [member.element for member in type_.members], 2, 2
    firsts = _each_component(t, opcode, t.ids.add_type(pair), type_.members[0].length)
    define_parts(t, [t.leaves[first + member] for member in range(2) for first in firsts])
    return True


LONG_VECTORS.add(
    per_component,
    *range(op.ConvertFToU, op.QuantizeToF16 + 1),
    *(op.SatConvertSToU, op.SatConvertUToS),
    *range(op.SNegate, op.VectorTimesScalar + 1),
    *range(op.IAddCarry, op.SMulExtended + 1),
    *range(op.IsNan, op.FUnordGreaterThanEqual + 1),
    *range(op.ShiftRightLogical, op.BitCount + 1),
    *range(op.DPdx, op.FwidthCoarse + 1),
    *(op.GroupNonUniformBroadcast, op.GroupNonUniformBroadcastFirst, op.GroupNonUniformRotateKHR),
    *range(op.GroupNonUniformShuffle, op.GroupNonUniformQuadSwap + 1),
    *(op.SubgroupFirstInvocationKHR, op.SubgroupReadInvocationKHR, op.FmaKHR),
    *range(op.UCountLeadingZerosINTEL, op.UMul32x16INTEL + 1),
)


def extended(t: Translator, opcode: int) -> bool:
    operands, table, number = t.at, EXTENDED[t.next_of(Is.extended_set)], t.word()
    if table is GLSL and number in _GEOMETRY:
        return _has_long_operand(t) and _geometry(t, number)
    t.at = operands
    return not table.optional and per_component(t, opcode)


LONG_VECTORS.add(extended, op.ExtInst)


def _has_long_operand(t: Translator, count: int = 1) -> bool:
    """Among the next few, which are ids."""
    operands = t.at
    found = any(_is_long(t.ids.type_of(t.next_id())) for _ in range(count))
    t.at = operands
    return found


def _fold(t: Translator, opcode: int, scalars: list[int]) -> Def:
    return reduce(lambda total, scalar: t.b.alu2(opcode, total, scalar), scalars)


def _zipped(t: Translator, opcode: int, lefts: list[int], rights: list[int]) -> list[int]:
    if len(lefts) != len(rights):
        raise t.invalid(f"the vectors have {len(lefts)} and {len(rights)} components")
    return [t.b.alu2(opcode, left, right) for left, right in zip(lefts, rights, strict=True)]


def _dot(t: Translator, lefts: list[int], rights: list[int]) -> Def:
    return _fold(t, alu.fadd, _zipped(t, alu.fmul, lefts, rights))


def _scaled(t: Translator, scalars: list[int], factor: Def) -> list[int]:
    return [t.b.alu2(alu.fmul, scalar, factor) for scalar in scalars]


_GEOMETRY = (glsl.Length, glsl.Distance, glsl.Normalize, glsl.FaceForward, glsl.Reflect, glsl.Refract)


def _geometry(t: Translator, number: int) -> bool:
    b, first = t.b, next_scalars(t)
    float_controls.apply(t, t.operand_type().element)
    zero = b.imm(0, bits_of(first[0]))
    if number in (glsl.Length, glsl.Distance):
        vector = _zipped(t, alu.fsub, first, next_scalars(t)) if number == glsl.Distance else first
        parts = [b.alu1(alu.fsqrt, _dot(t, vector, vector))]
    elif number == glsl.Normalize:
        parts = _scaled(t, first, b.alu1(alu.frsq, _dot(t, first, first)))
    elif number == glsl.FaceForward:
        faces = b.alu2(alu.flt, _dot(t, next_scalars(t), next_scalars(t)), zero)
        parts = [b.alu3(alu.bcsel, faces, scalar, b.alu1(alu.fneg, scalar)) for scalar in first]
    elif number == glsl.Reflect:
        normal = next_scalars(t)
        along = _dot(t, normal, first)
        parts = _zipped(t, alu.fsub, first, _scaled(t, normal, b.alu2(alu.fadd, along, along)))
    else:
        normal = next_scalars(t)
        eta, along, one = resize_float(t, t.ssa(), bits_of(zero)), _dot(t, normal, first), ONE.like(t, zero)
        sine_squared = b.alu2(alu.fsub, one, b.alu2(alu.fmul, along, along))
        k = b.alu2(alu.fsub, one, b.alu2(alu.fmul, b.alu2(alu.fmul, eta, eta), sine_squared))
        bend = b.alu2(alu.fadd, b.alu2(alu.fmul, eta, along), b.alu1(alu.fsqrt, k))
        reflects = b.alu2(alu.flt, k, zero)
        refracted = _zipped(t, alu.fsub, _scaled(t, first, eta), _scaled(t, normal, bend))
        parts = [b.alu3(alu.bcsel, reflects, zero, scalar) for scalar in refracted]
    define_parts(t, parts)
    return True


def across_components(t: Translator, opcode: int) -> bool:
    if not _has_long_operand(t):
        return False
    scalars = next_scalars(t)
    if opcode != alu.fadd:
        t.define(_fold(t, opcode, scalars))
    elif t.type.base == Base.bfloat16_t:
        float_controls.apply_mixed(t, t.type, t.type)
        lefts, rights = ([t.b.alu1(alu.bf2f, scalar) for scalar in side] for side in (scalars, next_scalars(t)))
        t.define(t.b.alu1(alu.f2bf, _dot(t, lefts, rights)))
    else:
        float_controls.apply(t, t.type)
        t.define(_dot(t, scalars, next_scalars(t)))
    return True


LONG_VECTORS.add(across_components, {op.Any: alu.ior, op.All: alu.iand, op.Dot: alu.fadd})


def integer_dot(t: Translator, form: int) -> bool:
    if not _has_long_operand(t):
        return False
    lefts, rights, t.argument = next_scalars(t), next_scalars(t), form
    if len(lefts) != len(rights):
        raise t.invalid(f"the vectors have {len(lefts)} and {len(rights)} components")
    dot_products.define_sum_of_products(t, lefts, rights, t.ssa() if form & dot_products.ACCUMULATES else 0)
    return True


LONG_VECTORS.add(integer_dot, dot_products.FORMS)


def compare_invocations(t: Translator, opcode: int) -> bool:
    """Vectors are equal where each component is, and so are in the same partition."""
    ids = [id_ for id_ in _long_operands(t) if _is_long(t.ids.type_of(id_))]
    if not ids:
        return False
    t.define(_fold(t, alu.iand, _each_component(t, opcode, t.type, t.ids.type_of(ids[0]).length)))
    return True


LONG_VECTORS.add(
    compare_invocations, op.GroupNonUniformAllEqual, op.SubgroupAllEqualKHR, op.GroupNonUniformPartitionEXT
)


def construct(t: Translator, _: int) -> bool:
    if not _is_long(t.type) and not (t.type.kind == Kind.vector and _has_long_operand(t, t.remaining())):
        return False
    parts: list[int] = []
    while t.more() and len(parts) <= t.type.length:
        parts += next_scalars(t)
    define_parts(t, parts)
    return True


LONG_VECTORS.add(construct, op.CompositeConstruct)


def shuffle(t: Translator, _: int) -> bool:
    if not _is_long(t.type) and not _has_long_operand(t, 2):
        return False
    scalars = next_scalars(t) + next_scalars(t)
    lanes = [t.word() for _ in range(t.remaining())]
    if any(len(scalars) <= lane < 0xFFFFFFFF for lane in lanes):
        raise t.invalid(f"the two vectors have only {len(scalars)} components")
    define_parts(t, [scalars[min(lane, len(scalars) - 1)] for lane in lanes])
    return True


LONG_VECTORS.add(shuffle, op.VectorShuffle)


def index_dynamically(t: Translator, opcode: int) -> bool:
    if not _has_long_operand(t):
        return False
    scalars, b = next_scalars(t), t.b
    inserted, index = t.ssa() if opcode == op.VectorInsertDynamic else 0, t.ssa()
    chosen = [
        b.alu2(alu.ieq, index, b.imm(lane, bits_of(index))) if (lane >> bits_of(index)) == 0 else b.splat(BOOL, 0)
        for lane in range(len(scalars))
    ]
    pairs = list(zip(chosen, scalars, strict=True))
    if inserted:
        define_parts(t, [b.alu3(alu.bcsel, is_it, inserted, scalar) for is_it, scalar in pairs])
    else:
        t.define(reduce(lambda value, pair: b.alu3(alu.bcsel, pair[0], pair[1], value), pairs[1:], scalars[0]))
    return True


LONG_VECTORS.add(index_dynamically, op.VectorExtractDynamic, op.VectorInsertDynamic)


def cast_bits(t: Translator, _: int) -> bool:
    if not _is_long(t.type) and not _has_long_operand(t):
        return False
    id_ = t.next_id()
    define_bits(t, [value_of(t, id_)] if t.ids.type_of(id_).kind == Kind.pointer else scalars_of(t, id_))
    return True


LONG_VECTORS.add(cast_bits, op.Bitcast)


def define_bits(t: Translator, scalars: list[int]) -> None:
    """The result is a scalar, a vector or an array of scalars, with the bits of these."""
    b, given, bits = t.b, bits_of(scalars[0]), (t.type.element if is_list(t.type) else t.type).bits()
    if bits < 8 or given < 8 or given * len(scalars) != bits * max(t.type.length, 1):
        raise t.invalid("a bit cast must keep the number of bits, and booleans have none")
    if bits >= given:
        ratio = bits // given
        parts = [bitcast(t, b.vec(scalars[at : at + ratio]), shape(bits, 1)) for at in range(0, len(scalars), ratio)]
    else:
        pieces = [bitcast(t, scalar, shape(bits, given // bits)) for scalar in scalars]
        parts = [b.channel(piece, index) for piece in pieces for index in range(given // bits)]
    if t.type.kind == Kind.pointer:
        t.define(parts[0])
    else:
        define_parts(t, parts)
