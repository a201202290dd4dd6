"""The rules of instructions that few shaders have, so this is not compiled. Each function reads from the opcode on."""

import math
import struct
from collections.abc import Callable

from vtn.core.ids import Is
from vtn.requirements.survey.cooperative import type_name
from vtn.requirements.survey.memory import small_access
from vtn.requirements.survey.state import FLOAT_BITS, NONE, Survey
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, CooperativeMatrixOperands, Scope

# These are the values of ComponentType.
_INTERPRETATIONS = dict(enumerate(("f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64")))
_INTERPRETATIONS |= dict(enumerate(("i8x4", "u8x4", "e4m3", "e5m2"), 1000491000))


def _constant_floats(s: Survey) -> list[float]:
    """The finite components of the next operand, if it is a constant."""
    bits = FLOAT_BITS.get(s.peek_type().base)
    if bits is None:
        return []
    code = {16: "<e", 32: "<f", 64: "<d"}[bits]
    values = (struct.unpack(code, each.to_bytes(bits // 8, "little"))[0] for each in s.constant_bits())
    return list(filter(math.isfinite, values))


def interpolation_offset(s: Survey) -> None:
    """The next operands are those of GLSL.std.450's InterpolateAtOffset."""
    s.skip(1)  # This is the interpolant.
    for offset in filter(None, _constant_floats(s)):
        s.limit("max_interpolation_offset" if offset > 0 else "min_interpolation_offset", offset)


def _fma(s: Survey) -> None:
    s.read_result()
    if s.result_type.base in FLOAT_BITS:
        s.feature(f"fma_{FLOAT_BITS[s.result_type.base]}")


def _clock(s: Survey) -> None:
    s.read_result()
    scope = s.literal()
    s.feature("shader_clock_device" if scope == Scope.Device else "shader_clock_subgroup")


def _sized_copy(s: Survey) -> None:
    target, source, size = s.type(), s.type(), s.literal()
    for pointer in (target, source) if size != NONE and size % 4 != 0 else ():
        small_access(s, pointer.mode, size % 2 != 0)


def _launch_meshes(s: Survey) -> None:
    """A count that is not a constant may be as low as 1."""
    counts = s.literal(), s.literal(), s.literal()
    if counts != (NONE, NONE, NONE):
        least = tuple(1 if count == NONE else count for count in counts)
        s.limit("max_mesh_workgroup_count", least)
        s.limit("max_mesh_workgroup_total", math.prod(least))


def _record_index(s: Survey) -> None:
    s.skip(1)  # This is the hit object.
    s.total("max_hit_record_index", s.literal(), s.t.start)


def _box_filter(s: Survey) -> None:
    s.read_result()
    s.skip(2)  # These are the texture and the coordinate.
    if len(size := _constant_floats(s)) == 2:
        s.limit("max_box_filter_size", tuple(max(math.ceil(each), 0) for each in size))


def _block_match(s: Survey) -> None:
    s.read_result()
    s.skip(4)  # These are the two textures, each with its coordinate.
    if len(size := s.constant_bits()) == 2:
        s.limit("max_block_match_size", tuple(size))


def _multiply_vector(s: Survey) -> None:
    s.read_result()
    vector, vector_as = s.type(), s.literal()
    s.skip(2)  # These are the matrix and its offset.
    matrix_as, bias_as = s.literal(), NONE
    if s.t.opcode() == op.CooperativeVectorMatrixMulAddNV:
        s.skip(2)  # These are the bias and its offset.
        bias_as = s.literal()
    s.skip(3)  # These are M, K and the layout.
    is_transposed, _stride, signed = s.literal() > 0, s.id(), s.word()
    if s.t.ids.sort_of(s.result) != Is.undefined:
        given = type_name(vector.element, bool(signed & CooperativeMatrixOperands.MatrixBSignedComponentsKHR))
        made = type_name(
            s.result_type.element, bool(signed & CooperativeMatrixOperands.MatrixResultSignedComponentsKHR)
        )
        taken_as = [_INTERPRETATIONS.get(each, "-") for each in (vector_as, matrix_as, bias_as)]
        s.limit("cooperative_vectors", frozenset([" ".join([given, *taken_as, made, *["transposed"] * is_transposed])]))


def _accumulate_outer_product(s: Survey) -> None:
    s.skip(5)  # These are the matrix, its offset, the two vectors and the layout.
    matrix_as = _INTERPRETATIONS.get(s.literal())
    if matrix_as in ("f16", "f32"):
        s.feature(f"cooperative_vector_accumulation_{matrix_as[1:]}")


def _accumulate_vector(s: Survey) -> None:
    s.skip(2)  # These are the array and its offset.
    bits = FLOAT_BITS.get(s.type().element.base)
    if bits in (16, 32):
        s.feature(f"cooperative_vector_accumulation_{bits}")


def _vector_type(s: Survey) -> None:
    """One opcode declares both a cooperative vector and a long one."""
    has, vector = s.t.capabilities.has, s.type()
    if has(Capability.CooperativeVectorNV) and not has(Capability.LongVectorEXT):
        s.t.require(("cooperative_vector_stage", s.stage))
        s.limit("max_cooperative_vector_components", vector.length)
    else:
        s.limit("max_vector_components", vector.length)


def _node_payload_type(s: Survey) -> None:
    s.skip(1)  # This is the result.
    s.total("max_node_payload_bytes", s.layouts.of(s.type()).extent, s.t.start)


_BLOCK_MATCHES = (
    *(op.ImageBlockMatchSSDQCOM, op.ImageBlockMatchWindowSSDQCOM, op.ImageBlockMatchGatherSSDQCOM),
    *(op.ImageBlockMatchSADQCOM, op.ImageBlockMatchWindowSADQCOM, op.ImageBlockMatchGatherSADQCOM),
)
RULES: dict[int, Callable[[Survey], None]] = {
    op.FmaKHR: _fma,
    op.ReadClockKHR: _clock,
    op.CopyMemorySized: _sized_copy,
    op.EmitMeshTasksEXT: _launch_meshes,
    op.HitObjectSetShaderBindingTableRecordIndexEXT: _record_index,
    op.ImageBoxFilterQCOM: _box_filter,
    **dict.fromkeys(_BLOCK_MATCHES, _block_match),
    op.CooperativeVectorMatrixMulNV: _multiply_vector,
    op.CooperativeVectorMatrixMulAddNV: _multiply_vector,
    op.CooperativeVectorOuterProductAccumulateNV: _accumulate_outer_product,
    op.CooperativeVectorReduceSumAccumulateNV: _accumulate_vector,
    op.TypeVectorIdEXT: _vector_type,
    op.TypeNodePayloadArrayAMDX: _node_payload_type,
}
