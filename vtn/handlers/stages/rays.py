"""Ray tracing, ray queries and hit objects."""

from nir import types
from nir.builder import B32, B64, BOOL, Def
from nir.enums import Jump, Mode, VarFlag
from nir.generated import intr
from nir.tables import fields
from vtn.core import decorations
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.ids import Is
from vtn.core.numbers import next_word_or_zero
from vtn.core.operands import define_parts
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator, remembered
from vtn.core.types import Kind, Trait, opaque_scalar
from vtn.core.values import deref_of, next_pointer
from vtn.handlers.arithmetic.conversions import bitcast
from vtn.handlers.types.basic import define_type
from vtn.handlers.types.pointers import SPECIAL_VARIABLES
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, StorageClass
from vtn.tables.rules import ACCELERATION_STRUCTURE, ANY, BOOL_SCALAR, FLOAT32, INT32, INTS, IVEC2, VEC3, Form
from vtn.tables.stages import ANY_HIT, INTERSECTION

_VALUES = {name: number for number, name in fields.RAY_VALUE.names.items()}
_MOST_PARTS = 4
_PAYLOADS = (StorageClass.RayPayloadKHR, StorageClass.IncomingRayPayloadKHR)
_CALLABLE_DATA = (StorageClass.CallableDataKHR, StorageClass.IncomingCallableDataKHR)

# The operands of instructions that are one intrinsic, a letter for each source. `r` and `c` are the Location
# of a ray payload and of callable data, `0` is a zero that the instruction implies, and `p` is a pointer and `q` one to
# a ray query or a hit object. The others are values.
_RULES = {"a": ACCELERATION_STRUCTURE, "i": INT32, "f": FLOAT32, "v": VEC3, "b": IVEC2}
_RAY = "vfvf"
_TRACE = "aiiiii" + _RAY
FORMS = {
    op.TraceRayKHR: (intr.trace_ray, _TRACE + "p"),
    op.TraceNV: (intr.trace_ray, _TRACE + "r"),
    op.TraceRayMotionNV: (intr.trace_ray_motion, _TRACE + "fp"),
    op.TraceMotionNV: (intr.trace_ray_motion, _TRACE + "fr"),
    op.ExecuteCallableKHR: (intr.execute_callable, "ip"),
    op.ExecuteCallableNV: (intr.execute_callable, "ic"),
    op.RayQueryInitializeKHR: (intr.rq_initialize, "qaii" + _RAY),
    op.RayQueryTerminateKHR: (intr.rq_terminate, "q"),
    op.RayQueryGenerateIntersectionKHR: (intr.rq_generate_intersection, "qf"),
    op.RayQueryConfirmIntersectionKHR: (intr.rq_confirm_intersection, "q"),
    op.HitObjectTraceRayNV: (intr.hit_object_trace_ray, f"q{_TRACE}0p"),
    op.HitObjectTraceRayEXT: (intr.hit_object_trace_ray, f"q{_TRACE}0p"),
    op.HitObjectTraceRayMotionNV: (intr.hit_object_trace_ray, f"q{_TRACE}fp"),
    op.HitObjectTraceRayMotionEXT: (intr.hit_object_trace_ray, f"q{_TRACE}fp"),
    op.HitObjectRecordHitNV: (intr.hit_object_record_hit, f"qaiiiiii{_RAY}0p"),
    op.HitObjectRecordHitMotionNV: (intr.hit_object_record_hit, f"qaiiiiii{_RAY}fp"),
    op.HitObjectRecordHitWithIndexNV: (intr.hit_object_record_hit_with_index, f"qaiiiii{_RAY}0p"),
    op.HitObjectRecordHitWithIndexMotionNV: (intr.hit_object_record_hit_with_index, f"qaiiiii{_RAY}fp"),
    op.HitObjectRecordMissNV: (intr.hit_object_record_miss, f"q0i{_RAY}0"),
    op.HitObjectRecordMissMotionNV: (intr.hit_object_record_miss, f"q0i{_RAY}f"),
    op.HitObjectRecordMissEXT: (intr.hit_object_record_miss, f"qii{_RAY}0"),
    op.HitObjectRecordMissMotionEXT: (intr.hit_object_record_miss, f"qii{_RAY}f"),
    op.HitObjectRecordFromQueryEXT: (intr.hit_object_record_from_query, "qqip"),
    op.HitObjectRecordEmptyNV: (intr.hit_object_record_empty, "q"),
    op.HitObjectRecordEmptyEXT: (intr.hit_object_record_empty, "q"),
    op.HitObjectSetShaderBindingTableRecordIndexEXT: (intr.hit_object_set_sbt_index, "qi"),
    op.HitObjectExecuteShaderNV: (intr.hit_object_execute_shader, "qp"),
    op.HitObjectExecuteShaderEXT: (intr.hit_object_execute_shader, "qp"),
    op.HitObjectGetAttributesNV: (intr.hit_object_get_attributes, "qp"),
    op.HitObjectGetAttributesEXT: (intr.hit_object_get_attributes, "qp"),
    op.ReorderThreadWithHintNV: (intr.reorder_thread, "ii"),
    op.ReorderThreadWithHintEXT: (intr.reorder_thread, "ii"),
}
_QUERY_VALUES = {
    op.RayQueryGetRayTMinKHR: "tmin",
    op.RayQueryGetRayFlagsKHR: "flags",
    op.RayQueryGetWorldRayDirectionKHR: "world_ray_direction",
    op.RayQueryGetWorldRayOriginKHR: "world_ray_origin",
    op.RayQueryGetIntersectionTypeKHR: "intersection_type",
    op.RayQueryGetIntersectionTKHR: "intersection_t",
    op.RayQueryGetIntersectionInstanceCustomIndexKHR: "intersection_instance_custom_index",
    op.RayQueryGetIntersectionInstanceIdKHR: "intersection_instance_id",
    op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR: "intersection_instance_sbt_index",
    op.RayQueryGetIntersectionGeometryIndexKHR: "intersection_geometry_index",
    op.RayQueryGetIntersectionPrimitiveIndexKHR: "intersection_primitive_index",
    op.RayQueryGetIntersectionBarycentricsKHR: "intersection_barycentrics",
    op.RayQueryGetIntersectionFrontFaceKHR: "intersection_front_face",
    op.RayQueryGetIntersectionCandidateAABBOpaqueKHR: "intersection_candidate_aabb_opaque",
    op.RayQueryGetIntersectionObjectRayDirectionKHR: "intersection_object_ray_direction",
    op.RayQueryGetIntersectionObjectRayOriginKHR: "intersection_object_ray_origin",
    op.RayQueryGetIntersectionObjectToWorldKHR: "intersection_object_to_world",
    op.RayQueryGetIntersectionWorldToObjectKHR: "intersection_world_to_object",
    op.RayQueryGetIntersectionTriangleVertexPositionsKHR: "intersection_triangle_vertex_positions",
    op.RayQueryGetIntersectionClusterIdNV: "intersection_cluster_id",
    op.RayQueryIsSphereHitNV: "intersection_is_sphere",
    op.RayQueryGetIntersectionSpherePositionNV: "intersection_sphere_position",
    op.RayQueryGetIntersectionSphereRadiusNV: "intersection_sphere_radius",
    op.RayQueryIsLSSHitNV: "intersection_is_lss",
    op.RayQueryGetIntersectionLSSPositionsNV: "intersection_lss_positions",
    op.RayQueryGetIntersectionLSSRadiiNV: "intersection_lss_radii",
    op.RayQueryGetIntersectionLSSHitValueNV: "intersection_lss_hit_value",
}
_HIT_VALUES = {
    "tmin": (op.HitObjectGetRayTMinNV, op.HitObjectGetRayTMinEXT),
    "tmax": (op.HitObjectGetRayTMaxNV, op.HitObjectGetRayTMaxEXT),
    "time": (op.HitObjectGetCurrentTimeNV, op.HitObjectGetCurrentTimeEXT),
    "flags": (op.HitObjectGetRayFlagsEXT,),
    "world_ray_direction": (op.HitObjectGetWorldRayDirectionNV, op.HitObjectGetWorldRayDirectionEXT),
    "world_ray_origin": (op.HitObjectGetWorldRayOriginNV, op.HitObjectGetWorldRayOriginEXT),
    "is_empty": (op.HitObjectIsEmptyNV, op.HitObjectIsEmptyEXT),
    "is_hit": (op.HitObjectIsHitNV, op.HitObjectIsHitEXT),
    "is_miss": (op.HitObjectIsMissNV, op.HitObjectIsMissEXT),
    "sbt_index": (op.HitObjectGetShaderBindingTableRecordIndexNV, op.HitObjectGetShaderBindingTableRecordIndexEXT),
    "shader_record_ptr": (op.HitObjectGetShaderRecordBufferHandleNV, op.HitObjectGetShaderRecordBufferHandleEXT),
    "intersection_hit_kind": (op.HitObjectGetHitKindNV, op.HitObjectGetHitKindEXT),
    "intersection_instance_custom_index": (op.HitObjectGetInstanceCustomIndexNV, op.HitObjectGetInstanceCustomIndexEXT),
    "intersection_instance_id": (op.HitObjectGetInstanceIdNV, op.HitObjectGetInstanceIdEXT),
    "intersection_geometry_index": (op.HitObjectGetGeometryIndexNV, op.HitObjectGetGeometryIndexEXT),
    "intersection_primitive_index": (op.HitObjectGetPrimitiveIndexNV, op.HitObjectGetPrimitiveIndexEXT),
    "intersection_object_ray_direction": (op.HitObjectGetObjectRayDirectionNV, op.HitObjectGetObjectRayDirectionEXT),
    "intersection_object_ray_origin": (op.HitObjectGetObjectRayOriginNV, op.HitObjectGetObjectRayOriginEXT),
    "intersection_object_to_world": (op.HitObjectGetObjectToWorldNV, op.HitObjectGetObjectToWorldEXT),
    "intersection_world_to_object": (op.HitObjectGetWorldToObjectNV, op.HitObjectGetWorldToObjectEXT),
    "intersection_triangle_vertex_positions": (op.HitObjectGetIntersectionTriangleVertexPositionsEXT,),
    "intersection_cluster_id": (op.HitObjectGetClusterIdNV,),
    "intersection_is_sphere": (op.HitObjectIsSphereHitNV,),
    "intersection_sphere_position": (op.HitObjectGetSpherePositionNV,),
    "intersection_sphere_radius": (op.HitObjectGetSphereRadiusNV,),
    "intersection_is_lss": (op.HitObjectIsLSSHitNV,),
    "intersection_lss_positions": (op.HitObjectGetLSSPositionsNV,),
    "intersection_lss_radii": (op.HitObjectGetLSSRadiiNV,),
}


def traversal_type(t: Translator) -> None:
    """The driver chooses what its variables hold. Until then they are 64 bits, with the row's flag."""
    type_ = opaque_scalar(64, Form.other, Trait.traversal)
    type_.add_details().variable_flag = t.argument
    define_type(t, type_)
    SPECIAL_VARIABLES.apply(t)


CORE.add(
    traversal_type,
    {
        op.TypeRayQueryKHR: VarFlag.ray_query,
        op.TypeHitObjectNV: VarFlag.hit_object,
        op.TypeHitObjectEXT: VarFlag.hit_object,
    },
    where=IN_MODULE,
)


def from_address(t: Translator) -> None:
    t.define(bitcast(t, t.ssa(), B64))


CORE.add(from_address, op.ConvertUToAccelerationStructureKHR, takes=Signature(ACCELERATION_STRUCTURE, INTS))


def _located(t: Translator, storages: tuple[int, int]) -> Def:
    """SPV_NV_ray_tracing names a variable by its Location."""

    def locations() -> dict[int, int]:
        ids = t.ids.global_variables()
        ids.sort(key=lambda id_: (t.ids.sort_of(id_) == Is.variable, t.ids.type_of(id_).storage == storages[0]))
        found = (id_ for id_ in ids if t.ids.type_of(id_).storage in storages)  # The entry point's outgoing ones win.
        return {decorations.operand_or(t, id_, Decoration.Location, -1): id_ for id_ in found}

    location, known = t.literal(), remembered(t, storages, locations)
    if location not in known:  # glslang drops a payload that the shader never touches.
        return t.b.deref_var(t.b.variable(0, types.UINT, Mode.shader_temp))
    return deref_of(t, known[location])


def _next_traversal(t: Translator) -> Def:
    deref = next_pointer(t)
    if (t.operand_type().element.traits & Trait.traversal) == 0 or t.operand_type().element.kind == Kind.array:
        raise t.unexpected(t.operand, "a pointer to a ray query or a hit object")
    return deref


def _sources(t: Translator, letters: str) -> list[int]:
    def source(letter: str) -> Def:
        if letter in "rc":
            return _located(t, _PAYLOADS if letter == "r" else _CALLABLE_DATA)
        if letter == "q":
            return _next_traversal(t)
        return next_pointer(t) if letter == "p" else t.b.imm(0) if letter == "0" else next_ssa(t, _RULES[letter])

    return [source(letter) for letter in letters]


def plain(t: Translator) -> None:
    intrinsic, letters = FORMS[t.argument]
    t.b.intrinsic(intrinsic, 0, _sources(t, letters))


CORE.add(plain, *FORMS)


def report(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.report_ray_intersection, BOOL, _sources(t, "fi")))


CORE.add(report, op.ReportIntersectionKHR, takes=Signature(BOOL_SCALAR, more=True, stages=INTERSECTION))


def proceed(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.rq_proceed, BOOL, _sources(t, "q")))


CORE.add(proceed, op.RayQueryProceedKHR)


def fetch_micro_triangle(t: Translator) -> None:
    t.define(t.b.intrinsic(t.argument, t.type.shape, _sources(t, "aiiib")))


CORE.add(
    fetch_micro_triangle,
    {
        op.FetchMicroTriangleVertexPositionNV: intr.fetch_micro_triangle_position_nv,
        op.FetchMicroTriangleVertexBarycentricNV: intr.fetch_micro_triangle_barycentric_nv,
    },
)


def end_any_hit(t: Translator) -> None:
    t.b.intrinsic(t.argument, 0, [])
    t.leaves_by = Jump.halt


CORE.add(
    end_any_hit,
    {op.IgnoreIntersectionKHR: intr.ignore_ray_intersection, op.TerminateRayKHR: intr.terminate_ray},
    takes=Signature(ANY, stages=ANY_HIT),
)


def end_any_hit_within_block(t: Translator) -> None:
    """These end the shader too, but not their block, and a jump must be the last of its list."""
    b = t.b
    b.intrinsic(t.argument, 0, [])
    always = b.push_if(b.imm(1, 1))
    b.jump(Jump.halt)
    b.pop_if(always)


CORE.add(
    end_any_hit_within_block,
    {op.IgnoreIntersectionNV: intr.ignore_ray_intersection, op.TerminateRayNV: intr.terminate_ray},
    takes=Signature(ANY, stages=ANY_HIT),
)


def _define_loaded(t: Translator, intrinsic: int, deref: Def, indices: list[int]) -> None:
    """A matrix or an array is loaded a part at a time."""
    type_ = t.type
    if not type_.is_composite():
        t.define(t.b.intrinsic(intrinsic, type_.shape or B32, [deref], [*indices, 0]))
    elif type_.length > _MOST_PARTS or type_.element.shape == 0:
        raise t.invalid(f"the result cannot be of type {type_.describe()}")
    else:
        shape = type_.element.shape
        define_parts(t, [t.b.intrinsic(intrinsic, shape, [deref], [*indices, part]) for part in range(type_.length)])


def ask_query(t: Translator) -> None:
    _define_loaded(t, intr.rq_load, _next_traversal(t), [t.argument, t.literal() if t.more() else 0])


CORE.add(ask_query, {opcode: _VALUES[name] for opcode, name in _QUERY_VALUES.items()})


def ask_hit_object(t: Translator) -> None:
    _define_loaded(t, intr.hit_object_load, _next_traversal(t), [t.argument])


CORE.add(ask_hit_object, {opcode: _VALUES[name] for name, opcodes in _HIT_VALUES.items() for opcode in opcodes})


def _reorder(t: Translator, hit: Def) -> None:
    """A hint of no bits is no hint."""
    t.b.intrinsic(intr.reorder_thread_with_hit_object, 0, [hit, next_word_or_zero(t), next_word_or_zero(t)])


def reorder(t: Translator) -> None:
    _reorder(t, _next_traversal(t))


CORE.add(reorder, op.ReorderThreadWithHitObjectNV, op.ReorderThreadWithHitObjectEXT)


def reorder_and_execute(t: Translator) -> None:
    if t.argument == op.HitObjectReorderExecuteShaderEXT:
        sources = _sources(t, "qp")
    else:
        sources = _sources(t, f"q{_TRACE}{'0' if t.argument == op.HitObjectTraceReorderExecuteEXT else 'f'}p")
        t.b.intrinsic(intr.hit_object_trace_ray, 0, sources)
    _reorder(t, sources[0])
    t.b.intrinsic(intr.hit_object_execute_shader, 0, [sources[0], sources[-1]])


CORE.add(
    reorder_and_execute,
    op.HitObjectReorderExecuteShaderEXT,
    op.HitObjectTraceReorderExecuteEXT,
    op.HitObjectTraceMotionReorderExecuteEXT,
)
