"""AMD's four sets of extended instructions."""

from nir.builder import B32, shape, shape_of
from nir.enums import Scope
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import float_controls
from vtn.core.dispatch import AMD_BALLOT, AMD_GCN, AMD_MINMAX, AMD_VERTEX
from vtn.core.numbers import next_word
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator
from vtn.core.values import next_pointer
from vtn.handlers.arithmetic.conversions import bitcast
from vtn.spirv.generated import amd_gcn_shader as gcn
from vtn.spirv.generated import amd_shader_ballot as ballot
from vtn.spirv.generated import amd_trinary_minmax as minmax
from vtn.spirv.generated import amd_vertex_parameter as vertex
from vtn.tables.rules import (
    AS_RESULT,
    FLOAT32,
    FLOATS,
    INT32,
    INT_SCALAR,
    INTEGER,
    INTS,
    SIZE_OF_RESULT,
    VALUES,
    VEC2,
    VEC3,
    VECTOR,
)

_HALF = 0x3F000000


def cube_face(t: Translator) -> None:
    t.define(t.b.channel(t.b.alu1(alu.cube_amd, t.ssa()), 3))


AMD_GCN.add(cube_face, gcn.CubeFaceIndexAMD, takes=Signature(FLOAT32, VEC3))


def cube_coordinates(t: Translator) -> None:
    float_controls.apply(t, t.type)
    b = t.b
    cube = b.alu1(alu.cube_amd, t.ssa())
    centred = b.alu2(alu.fdiv, b.swizzle(cube, 0x01, 2), b.alu1(alu.fabs, b.channel(cube, 2)))
    t.define(b.alu2(alu.fadd, centred, b.imm(_HALF)))


AMD_GCN.add(cube_coordinates, gcn.CubeFaceCoordAMD, takes=Signature(VEC2, VEC3))


def time(t: Translator) -> None:
    t.define(bitcast(t, t.b.intrinsic(intr.shader_clock, shape(32, 2), [], [Scope.subgroup]), t.type.shape))


AMD_GCN.add(time, gcn.TimeAMD)


def swizzle(t: Translator) -> None:
    """The mask packs four lanes of 2 bits, or the 5 bits each to and, or and xor with."""
    value, pattern = t.ssa(), t.ssa()
    intrinsic, count, bits = (intr.quad_swizzle_amd, 4, 2)
    if t.argument == ballot.SwizzleInvocationsMaskedAMD:
        intrinsic, count, bits = (intr.masked_swizzle_amd, 3, 5)
    mask = 0
    for index in range(count):
        field = t.b.constant_value(pattern, index) if shape_of(pattern) == shape(32, count) else None
        if field is None or field >> bits:
            raise t.unexpected(t.operand, f"a constant vector of {count} numbers below {1 << bits}")
        mask |= field << (bits * index)
    t.define(t.b.intrinsic(intrinsic, shape_of(value), [value], [mask]))


AMD_BALLOT.add(
    swizzle,
    ballot.SwizzleInvocationsAMD,
    ballot.SwizzleInvocationsMaskedAMD,
    takes=Signature(VALUES, AS_RESULT, VECTOR & INTEGER),
)


def write_invocation(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.write_invocation_amd, t.type.shape, [t.ssa(), t.ssa(), next_word(t)]))


AMD_BALLOT.add(write_invocation, ballot.WriteInvocationAMD, takes=Signature(VALUES, AS_RESULT, AS_RESULT, INT32))


def count_lower_bits(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.mbcnt_amd, B32, [t.ssa(), t.b.imm(0)]))


AMD_BALLOT.add(count_lower_bits, ballot.MbcntAMD, takes=Signature(INT32, INT_SCALAR))


def _three(t: Translator, opcode: int) -> tuple[int, int, int]:
    if opcode in (alu.fmin, alu.fmax):
        float_controls.apply(t, t.type)
    rule = (FLOATS if opcode in (alu.fmin, alu.fmax) else INTS) & SIZE_OF_RESULT
    return next_ssa(t, rule), next_ssa(t, rule), next_ssa(t, rule)


def extreme(t: Translator) -> None:
    first, second, third = _three(t, t.argument)
    t.define(t.b.alu2(t.argument, t.b.alu2(t.argument, first, second), third))


AMD_MINMAX.add(
    extreme,
    {
        minmax.FMin3AMD: alu.fmin,
        minmax.UMin3AMD: alu.umin,
        minmax.SMin3AMD: alu.imin,
        minmax.FMax3AMD: alu.fmax,
        minmax.UMax3AMD: alu.umax,
        minmax.SMax3AMD: alu.imax,
    },
)


def middle(t: Translator) -> None:
    least, most, b = t.argument, t.second, t.b
    first, second, third = _three(t, least)
    t.define(b.alu2(least, b.alu2(most, first, b.alu2(least, second, third)), b.alu2(most, second, third)))


AMD_MINMAX.add(
    middle,
    {
        minmax.FMid3AMD: (alu.fmin, alu.fmax),
        minmax.UMid3AMD: (alu.umin, alu.umax),
        minmax.SMid3AMD: (alu.imin, alu.imax),
    },
)


def at_vertex(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.interp_deref_at_vertex, t.type.shape, [next_pointer(t), t.ssa()]))


AMD_VERTEX.add(at_vertex, vertex.InterpolateAtVertexAMD)
