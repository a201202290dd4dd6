"""The table of intrinsics. After changing it, run tools/generate_nir.py."""

from typing import NamedTuple

from nir.tables.slots import SYSTEM_VALUE_LOADS


class Operand(NamedTuple):
    """What a source or result must be. `rule` is one of RULES; a size of 0 allows any."""

    rule: str = "sized"
    bits: int = 0
    components: int = 0


RULES = ("none", "sized", "same", "pointee", "deref", "matrix", "function")

NONE = Operand("none")
ANY = Operand()
SAME = Operand("same")  # all such operands of one instruction have one size
POINTEE = Operand("pointee")  # the size of what the first source points at
DEREF = Operand("deref")
MATRIX = Operand("matrix")  # a deref of a cooperative matrix
FUNCTION = Operand("function")
SCALAR = Operand(components=1)
BOOL = Operand(bits=1, components=1)
B32 = Operand(bits=32, components=1)
B32X2 = Operand(bits=32, components=2)
B32X3 = Operand(bits=32, components=3)
B32X4 = Operand(bits=32, components=4)
B64 = Operand(bits=64, components=1)
VEC2 = Operand(components=2)
VEC4 = Operand(components=4)

# What passes may do with an instruction.
CAN_ELIMINATE = 1  # drop it when its result is unused, unless it is a volatile access to memory
CAN_REORDER = 2  # merge it with an equal one that dominates it, since its sources alone decide its result
VARIADIC = 4  # any further sources may follow
NEEDS_QUAD = 8  # merge it only within one trip of a loop, since it takes a derivative and a quad may leave in parts
PER_LANE = 16  # merge it only where no ray call can move the invocation to another lane or subgroup
CAN_SPECULATE = 32  # run it in invocations that would have skipped it, since it cannot fault
OPERANDS_ONLY = 64  # move other accesses past it, since it touches no memory but what its derefs point at
KEEPS_UNIFORM = 1 << 16  # of a user's intrinsic: its result is uniform if its sources are. The core is not told.
PURE = CAN_ELIMINATE | CAN_REORDER
_ARITHMETIC = PURE | CAN_SPECULATE
_DERIVATIVE = CAN_ELIMINATE | NEEDS_QUAD
_OF_LANE = CAN_ELIMINATE | PER_LANE | CAN_SPECULATE
_OF_ACTIVE = CAN_ELIMINATE | OPERANDS_ONLY  # depends on which invocations are active, so it is never merged or moved


class Intrinsic(NamedTuple):
    name: str
    srcs: dict[str, Operand]
    dest: Operand
    indices: tuple[str, ...]  # keys of nir.tables.fields.INDICES
    flags: int
    undefined: tuple[str, ...] = ()  # when the result is; drivers/sim/checking/across.py has each condition

    @property
    def takes_booleans(self) -> bool:
        """Whether a source or the result can be a boolean, whose width `lower_bool_to_int32` changes."""
        return any(operand.bits == 1 or operand == POINTEE for operand in (self.dest, *self.srcs.values()))


def _row(name: str, dest: Operand = NONE, indices: str = "", flags: int = 0, /, **srcs: Operand) -> Intrinsic:
    return Intrinsic(name, srcs, dest, tuple(indices.split()), flags)


def _rows(names: str, dest: Operand = NONE, indices: str = "", flags: int = 0, /, **srcs: Operand) -> list[Intrinsic]:
    return [_row(name, dest, indices, flags, **srcs) for name in names.split()]


def _undefined(conditions: str, *rows: Intrinsic) -> list[Intrinsic]:
    return [row._replace(undefined=tuple(conditions.split())) for row in rows]


_MEMORY = [
    _row("load_deref", POINTEE, "access", CAN_ELIMINATE | OPERANDS_ONLY, deref=DEREF),
    _row("store_deref", NONE, "wrmask access", OPERANDS_ONLY, deref=DEREF, value=POINTEE),
    _row("copy_deref", NONE, "dst_access src_access", OPERANDS_ONLY, dst=DEREF, src=DEREF),
    _row("memcpy_deref", NONE, "dst_access src_access", OPERANDS_ONLY, dst=DEREF, src=DEREF, size=SCALAR),
    _row("load_param", ANY, "param_idx", PURE),
    _row("deref_atomic", POINTEE, "access atomic_op", OPERANDS_ONLY, deref=DEREF, data=POINTEE),
    _row("deref_atomic_swap", POINTEE, "access atomic_op", OPERANDS_ONLY, deref=DEREF, compare=POINTEE, data=POINTEE),
    _row("deref_buffer_array_length", SCALAR, "access", PURE, deref=DEREF),
    _row(
        "deref_mode_is", BOOL, "mem_modes", _ARITHMETIC, deref=DEREF
    ),  # whether a generic pointer is into one of these
    _row("vulkan_resource_index", ANY, "desc_set binding desc_type", PURE, index=B32),
    _row("vulkan_resource_reindex", SAME, "desc_type", PURE, resource=SAME, delta=B32),
    _row("load_vulkan_descriptor", SAME, "desc_type", PURE, resource=SAME),
    _row("barrier", NONE, "execution_scope memory_scope mem_semantics mem_modes"),
    # OpenGL's atomic counters. Each gives the old value.
    *(_row(f"atomic_counter_{name}_deref", B32, counter=DEREF) for name in ("read", "inc", "post_dec")),
    *(
        _row(f"atomic_counter_{name}_deref", B32, counter=DEREF, data=B32)
        for name in ("add", "min", "max", "and", "or", "xor", "exchange")
    ),
    _row("atomic_counter_comp_swap_deref", B32, counter=DEREF, compare=B32, data=B32),
]


def _addressed(space: str, /, **address: Operand) -> list[Intrinsic]:
    return [
        _row(f"load_{space}", ANY, f"access {_ALIGN}", CAN_ELIMINATE, **address),
        _row(f"store_{space}", NONE, f"wrmask access {_ALIGN}", value=ANY, **address),
        _row(f"{space}_atomic", SAME, "access atomic_op", **address, data=SAME),
        _row(f"{space}_atomic_swap", SAME, "access atomic_op", **address, compare=SAME, data=SAME),
    ]


# What lower_explicit_io makes. Offsets are in bytes, and `block` is the first component of a descriptor.
_ALIGN = "align_mul align_offset"
_EXPLICIT_MEMORY = [
    _row("load_ubo", ANY, f"access {_ALIGN} range_base range", PURE, block=B32, offset=B32),
    _row("load_global_constant", ANY, f"access {_ALIGN}", PURE, address=SCALAR),
    *_rows("load_ubo_address load_ssbo_address", B64, "", PURE, block=B32, offset=B32),
    _row("get_ubo_size", B32, "access", PURE, block=B32),
    *_addressed("scratch", offset=SCALAR)[:2],
    _row("load_push_constant", ANY, _ALIGN, PURE, offset=SCALAR),
    _row("get_ssbo_size", B32, "access", PURE, block=B32),
    *_addressed("ssbo", block=B32, offset=B32),
    *_addressed("shared", offset=SCALAR),
    *_addressed("task_payload", offset=SCALAR),
    *_addressed("global", address=SCALAR),
]

# What lower_io makes. `offset` counts slots from `location`, and is below `range`; `component` counts 32 bits.
_SLOTS = "slot location component range"
_READ, _WRITE = f"{_SLOTS} dest_type", f"wrmask {_SLOTS} src_type"
_VARYINGS = [
    *_rows("load_input load_per_primitive_input", ANY, _READ, PURE, offset=B32),
    *_rows("load_per_vertex_input load_input_vertex", ANY, _READ, PURE, vertex=B32, offset=B32),
    _row("load_interpolated_input", ANY, _READ, PURE, barycentric=B32X2, offset=B32),
    *_rows("load_barycentric_pixel load_barycentric_centroid load_barycentric_sample", B32X2, "interp_mode", PURE),
    _row("load_barycentric_at_sample", B32X2, "interp_mode", _DERIVATIVE, sample=SCALAR),
    _row("load_barycentric_at_offset", B32X2, "interp_mode", _DERIVATIVE, offset=VEC2),
    _row("load_output", ANY, f"{_READ} blend_index", CAN_ELIMINATE, offset=B32),
    _row("store_output", NONE, f"{_WRITE} blend_index", value=ANY, offset=B32),
    _row("load_per_vertex_output", ANY, _READ, CAN_ELIMINATE, vertex=B32, offset=B32),
    _row("store_per_vertex_output", NONE, _WRITE, value=ANY, vertex=B32, offset=B32),
    _row("load_per_primitive_output", ANY, _READ, CAN_ELIMINATE, primitive=B32, offset=B32),
    _row("store_per_primitive_output", NONE, _WRITE, value=ANY, primitive=B32, offset=B32),
]

_CONVERSIONS = [_row("convert_alu_types", ANY, "src_type dest_type rounding_mode saturate", _ARITHMETIC, value=ANY)]

_IMAGE = "image_dim image_array format access"
_TEXEL = {"image": DEREF, "coord": VEC4, "sample": SCALAR}
_IMAGES = [
    # A sparse load gives the residency code as its last component.
    *_rows(
        "image_deref_load image_deref_sparse_load",
        *(ANY, f"{_IMAGE} dest_type", CAN_ELIMINATE | OPERANDS_ONLY),
        **_TEXEL,
        lod=SCALAR,
    ),
    _row("image_deref_store", NONE, f"{_IMAGE} src_type", OPERANDS_ONLY, **_TEXEL, value=VEC4, lod=SCALAR),
    _row("image_deref_atomic", SAME, f"{_IMAGE} atomic_op", OPERANDS_ONLY, **_TEXEL, data=SAME),
    _row("image_deref_atomic_swap", SAME, f"{_IMAGE} atomic_op", OPERANDS_ONLY, **_TEXEL, compare=SAME, data=SAME),
    _row("image_deref_size", ANY, _IMAGE, PURE, image=DEREF, lod=SCALAR),
    *_rows("image_deref_samples image_deref_levels", SCALAR, _IMAGE, PURE, image=DEREF),
    *_rows("image_deref_format image_deref_order", SCALAR, _IMAGE, PURE, image=DEREF),
    _row("is_sparse_texels_resident", BOOL, "", _ARITHMETIC, code=SCALAR),
]

_GRAPHICS = [
    *_undefined(
        "divergent_quad",
        *_rows("ddx ddy ddx_fine ddy_fine ddx_coarse ddy_coarse", SAME, "", _DERIVATIVE | CAN_SPECULATE, value=SAME),
    ),
    *_rows("demote terminate begin_invocation_interlock end_invocation_interlock"),
    _row("is_helper_invocation", BOOL, "", _OF_ACTIVE),
    _row("interp_deref_at_centroid", POINTEE, "", PURE, deref=DEREF),
    _row("interp_deref_at_sample", POINTEE, "", _DERIVATIVE, deref=DEREF, sample=SCALAR),
    _row("interp_deref_at_offset", POINTEE, "", _DERIVATIVE, deref=DEREF, offset=VEC2),
    _row("interp_deref_at_vertex", POINTEE, "", PURE, deref=DEREF, vertex=SCALAR),
    *_rows("emit_vertex end_primitive", NONE, "stream_id"),
]

# A mask counts only as far as the subgroup goes, so even the arithmetic on one depends on the subgroup.
_SUBGROUPS = [
    _row("elect", BOOL, "", _OF_ACTIVE),
    *_rows("vote_all vote_any quad_vote_all quad_vote_any", BOOL, "", _OF_ACTIVE, value=BOOL),
    *_rows("vote_ieq vote_feq", BOOL, "", _OF_ACTIVE, value=ANY),
    _row("ballot", ANY, "", _OF_ACTIVE, value=BOOL),
    *_undefined("varying_index", _row("inverse_ballot", BOOL, "", _OF_ACTIVE, mask=B32X4)),
    *_undefined("index_past_subgroup", _row("ballot_bitfield_extract", BOOL, "", _OF_LANE, mask=B32X4, index=B32)),
    *_rows("ballot_bit_count_reduce ballot_bit_count_inclusive", B32, "", _OF_LANE, mask=B32X4),
    *_undefined("empty_ballot", *_rows("ballot_find_lsb ballot_find_msb", B32, "", _OF_LANE, mask=B32X4)),
    _row("ballot_bit_count_exclusive", B32, "", _OF_LANE, mask=B32X4),
    _row("read_first_invocation", SAME, "", _OF_ACTIVE, value=SAME),
    *_undefined(
        "absent_source varying_index",
        *_rows("read_invocation quad_broadcast", SAME, "", _OF_ACTIVE, value=SAME, index=B32),
    ),
    *_undefined(
        "absent_source",
        *_rows("shuffle shuffle_xor shuffle_up shuffle_down", SAME, "", _OF_ACTIVE, value=SAME, index=B32),
    ),
    *_undefined(
        "absent_source varying_index large_cluster",
        _row("rotate", SAME, "cluster_size", _OF_ACTIVE, value=SAME, delta=B32),
    ),
    *_undefined(
        "absent_source",
        *_rows("quad_swap_horizontal quad_swap_vertical quad_swap_diagonal", SAME, "", _OF_ACTIVE, value=SAME),
    ),
    *_undefined("large_cluster", _row("reduce", SAME, "reduction_op cluster_size", _OF_ACTIVE, value=SAME)),
    *_rows("inclusive_scan exclusive_scan", SAME, "reduction_op", _OF_ACTIVE, value=SAME),
    *_rows("load_subgroup_size load_subgroup_invocation", B32, "", _OF_LANE),
]

_DEBUG = [
    _row("printf", B32, "text", VARIADIC),  # the sources are the format's arguments
    _row("debug_break"),
    _row("unreachable"),  # does nothing; see `keep_undefined`
    _row("shader_clock", B32X2, "memory_scope", CAN_ELIMINATE),
]

# A cooperative matrix lives in a variable. Each invocation of its scope holds a share, which `index` counts through.
# A `stride` counts what `memory` points at.
_MATRICES = [
    _row("cmat_construct", dst=MATRIX, value=SCALAR),
    *_rows("cmat_copy cmat_bitcast", dst=MATRIX, src=MATRIX),
    _row("cmat_load", NONE, "matrix_layout access", dst=MATRIX, memory=DEREF, stride=SCALAR),
    _row("cmat_store", NONE, "matrix_layout access", memory=DEREF, src=MATRIX, stride=SCALAR),
    _row("cmat_length", B32, "cmat_desc", PURE),
    _row("cmat_muladd", NONE, "saturate cmat_signed", dst=MATRIX, a=MATRIX, b=MATRIX, c=MATRIX),
    *_rows("cmat_convert cmat_transpose", NONE, "saturate cmat_signed rounding_mode", dst=MATRIX, src=MATRIX),
    _row("cmat_unary_op", NONE, "alu_op", dst=MATRIX, a=MATRIX),
    _row("cmat_binary_op", NONE, "alu_op", dst=MATRIX, a=MATRIX, b=MATRIX),
    _row("cmat_scalar_op", NONE, "alu_op", dst=MATRIX, a=MATRIX, b=SCALAR),
    _row("cmat_extract", SCALAR, "", CAN_ELIMINATE, src=MATRIX, index=B32),
    _row("cmat_insert", dst=MATRIX, value=SCALAR, src=MATRIX, index=B32),
    # Each function returns an element through its first parameter. This one combines two elements.
    _row("cmat_reduce", NONE, "reduce", dst=MATRIX, src=MATRIX, function=FUNCTION),
    # This takes a row, a column, an element and the further sources; of a matrix among those, its element.
    _row("cmat_per_element_op", NONE, "", VARIADIC, dst=MATRIX, src=MATRIX, function=FUNCTION),
    # Each invocation of a subgroup has one row, or one column of a B matrix, in an array.
    _row("cmat_from_array_qcom", dst=MATRIX, array=DEREF),
    _row("cmat_to_array_qcom", array=DEREF, src=MATRIX),
]

# The state of a tensor layout and a tensor view of SPV_NV_tensor_addressing, with a component for each dimension.
# `clip` is a row offset and span, then a column offset and span. `permutation` has four bits a dimension, first lowest.
_TENSOR = {
    **dict.fromkeys(["block_size", "dims", "strides", "offsets", "spans"], SAME),
    "clamp_value": B32,
    "view_dims": ANY,
    "view_strides": ANY,
    "clip": B32X4,
}
_VIEW = "clamp_mode view_has_dims permutation access"
_TENSOR_LOAD = {"dst": MATRIX, "memory": DEREF, "src": MATRIX, **_TENSOR}  # what is clipped comes from `src`
_TENSORS = [
    _row("cmat_load_tensor", NONE, _VIEW, **_TENSOR_LOAD),
    # The function takes the address of a block, the block's coordinates, and the element's within the block.
    _row("cmat_decode_tensor", NONE, f"{_VIEW} block_type", **_TENSOR_LOAD, function=FUNCTION),
    _row("cmat_store_tensor", NONE, _VIEW, memory=DEREF, src=MATRIX, **_TENSOR),
]

# SPV_NV_cooperative_vector. Vectors are derefs of arrays, and offsets and strides count bytes.
_WEIGHTS = {"matrix": DEREF, "offset": B32, "stride": B32}
_PRODUCT = "columns weight_layout transpose cmat_signed input_as matrix_as"
_VECTORS = [
    _row("cvec_mul", NONE, _PRODUCT, dst=DEREF, src=DEREF, **_WEIGHTS),
    _row("cvec_muladd", NONE, f"{_PRODUCT} bias_as", dst=DEREF, src=DEREF, **_WEIGHTS, bias=DEREF, bias_offset=B32),
    _row("cvec_outer_product_accumulate", NONE, "weight_layout matrix_as", a=DEREF, b=DEREF, **_WEIGHTS),
    _row("cvec_reduce_sum_accumulate", src=DEREF, memory=DEREF, offset=B32),
]

_RAY = {"origin": B32X3, "tmin": B32, "direction": B32X3, "tmax": B32}
_TRACE = {"accel": B64, **dict.fromkeys(["flags", "cull_mask", "sbt_offset", "sbt_stride", "miss_index"], B32), **_RAY}
_PRIMITIVE = {"accel": B64, "instance": B32, "geometry": B32, "primitive": B32}
_HIT = {"hit": DEREF, "accel": B64, "instance": B32, "primitive": B32, "geometry": B32, "kind": B32}
_RAYS = [
    _row("trace_ray", **_TRACE, payload=DEREF),
    _row("trace_ray_motion", **_TRACE, time=B32, payload=DEREF),
    _row("execute_callable", sbt_index=B32, payload=DEREF),
    _row("report_ray_intersection", BOOL, t=B32, kind=B32),
    *_rows("ignore_ray_intersection terminate_ray"),
    _row("load_shader_record_ptr", B64, "", PURE),
    _row("fetch_micro_triangle_position_nv", B32X3, "", PURE, **_PRIMITIVE, barycentric=B32X2),
    _row("fetch_micro_triangle_barycentric_nv", B32X2, "", PURE, **_PRIMITIVE, barycentric=B32X2),
    _row("rq_initialize", query=DEREF, accel=B64, flags=B32, cull_mask=B32, **_RAY),
    *_rows("rq_terminate rq_confirm_intersection", query=DEREF),
    _row("rq_proceed", BOOL, query=DEREF),
    _row("rq_generate_intersection", query=DEREF, t=B32),
    _row("rq_load", ANY, "ray_query_value committed column", query=DEREF),  # `column` also counts through an array
    # Without motion, `time` is 0.
    _row("hit_object_trace_ray", hit=DEREF, **_TRACE, time=B32, payload=DEREF),
    _row("hit_object_record_hit", **_HIT, sbt_offset=B32, sbt_stride=B32, **_RAY, time=B32, attributes=DEREF),
    _row("hit_object_record_hit_with_index", **_HIT, sbt_index=B32, **_RAY, time=B32, attributes=DEREF),
    _row("hit_object_record_from_query", hit=DEREF, query=DEREF, sbt_index=B32, attributes=DEREF),
    _row("hit_object_record_miss", hit=DEREF, flags=B32, miss_index=B32, **_RAY, time=B32),
    _row("hit_object_record_empty", hit=DEREF),
    _row("hit_object_set_sbt_index", hit=DEREF, sbt_index=B32),
    _row("hit_object_execute_shader", hit=DEREF, payload=DEREF),
    _row("hit_object_get_attributes", hit=DEREF, attributes=DEREF),
    _row("hit_object_load", ANY, "hit_object_value column", hit=DEREF),
    _row("reorder_thread", hint=B32, bits=B32),
    _row("reorder_thread_with_hit_object", hit=DEREF, hint=B32, bits=B32),
]

# A node is named by `text` and by `base` plus `index`, which is below `range` unless that is 0. `dispatch_member` is
# one more than the member of a payload that holds the number of workgroups, or 0.
_NODE = "text base range sparse"
_PAYLOADS = f"{_NODE} memory_scope max_payloads dispatch_member track_finish_writing"
_LAUNCHES = [
    _row("set_vertex_and_primitive_count", NONE, "stream_id", vertices=B32, primitives=B32, decomposed=B32),
    _row("launch_mesh_workgroups", groups=B32X3),
    _row("launch_mesh_workgroups_with_payload_deref", groups=B32X3, payload=DEREF),
    _row("allocate_node_payloads", SCALAR, _PAYLOADS, count=B32, index=B32),
    _row("is_node_payload_valid", BOOL, _NODE, PURE, index=B32),
    _row("enqueue_node_payloads", payloads=DEREF),
    _row("node_payload_array_length", B32, "", PURE, payloads=DEREF),
    _row("finalize_incoming_node_payload", BOOL, payloads=DEREF),
]

# The images of a descriptor heap have the rows of other images again, in the same order.
_HEAPS = [
    *(row._replace(name=row.name.replace("deref", "heap")) for row in _IMAGES if row.name.startswith("image_deref")),
    _row("load_buffer_ptr_deref", B32X2, "access desc_type", PURE, descriptor=DEREF),
]

_FOOTPRINT = {"texture": DEREF, "sampler": DEREF, "coord": SAME, "granularity": B32, "min_lod": SCALAR}
_VENDORS = [
    _row("abort", message=DEREF),
    _row("undefined_if", SAME, "text", _ARITHMETIC, value=SAME, condition=ANY),  # the value; see `keep_undefined`
    _row("arithmetic_fence", SAME, "", _ARITHMETIC, value=SAME),
    _row("freeze", SAME, "", _ARITHMETIC, value=SAME),  # the value, with some fixed bits for those that are undefined
    # For a colour, the attachment's deref follows.
    _row("load_tile_image", ANY, "slot dest_type", CAN_ELIMINATE | VARIADIC, sample=B32),
    # The sources that `tex_op` needs follow: a bias, a level, or two gradients. The result is whether one level is
    # enough, the level, the granularity, two words of mask, then three of anchor and three of offset.
    _row("texture_footprint_nv", Operand(bits=32, components=16), "tex_op coarse access", VARIADIC, **_FOOTPRINT),
    _row("partition", B32X4, "", _OF_ACTIVE, value=ANY),
    _row("partition_float", B32X4, "", _OF_ACTIVE, value=ANY),
    *_rows(
        "partitioned_reduce partitioned_inclusive_scan partitioned_exclusive_scan",
        *(SAME, "reduction_op", _OF_ACTIVE),
        value=SAME,
        mask=B32X4,
    ),
    *_rows("quad_swizzle_amd masked_swizzle_amd", SAME, "swizzle_mask", _OF_ACTIVE, value=SAME),
    _row("write_invocation_amd", SAME, "", _OF_ACTIVE, value=SAME, written=SAME, index=B32),
    _row("mbcnt_amd", B32, "", _OF_LANE, mask=SCALAR, addend=B32),
    *_rows("shuffle_up_intel shuffle_down_intel", SAME, "", _OF_ACTIVE, low=SAME, high=SAME, delta=B32),
    _row("load_deref_block_intel", ANY, "access", CAN_ELIMINATE, deref=DEREF),
    _row("store_deref_block_intel", NONE, "access", deref=DEREF, value=ANY),
]

# What convert_from_ssa makes. A register has no array elements, so `base` is 0.
_REGISTERS = [
    _row("decl_reg", B32, "num_components num_array_elems bit_size divergent", CAN_ELIMINATE | OPERANDS_ONLY),
    _row("load_reg", ANY, "base", CAN_ELIMINATE, register=B32),
    _row("store_reg", NONE, "base wrmask", value=ANY, register=B32),
]

_BOOLEAN_VALUES = ("front_face", "helper_invocation", "fully_covered", "ray_is_sphere_nv", "ray_is_lss_nv")
_LISTED_VALUES = ("_to_world", "_to_object", "_positions", "_positions_nv", "_radii_nv", "_barycentrics_nv", "_indices")
_LANE_VALUES = ("load_subgroup_", "load_core_id", "load_warp_id", "load_sm_id")
_CHANGING_VALUES = ("load_helper_invocation", "load_ray_t_max")  # by demotion, and by a hit that is reported


def _system_value(name: str) -> Intrinsic:
    """One that is an array or a matrix is loaded an element at a time, which `column` counts."""
    dest = BOOL if name.removeprefix("load_") in _BOOLEAN_VALUES else ANY
    flags = _OF_ACTIVE if name in _CHANGING_VALUES else _OF_LANE if name.startswith(_LANE_VALUES) else _ARITHMETIC
    return _row(name, dest, "column" if name.endswith(_LISTED_VALUES) else "", flags)


# What lower_system_values makes. Two are among the subgroup's rows, and the instance index is a sum of two others.
_ELSEWHERE = ("load_subgroup_size", "load_subgroup_invocation", "load_instance_index")
_SYSTEM_VALUES = [_system_value(name) for name in SYSTEM_VALUE_LOADS.values() if name not in _ELSEWHERE]

# `nir.register_intrinsic` adds to these two.
INTRINSICS: list[Intrinsic] = [
    *_MEMORY,
    *_CONVERSIONS,
    *_IMAGES,
    *_GRAPHICS,
    *_SUBGROUPS,
    *_DEBUG,
    *_EXPLICIT_MEMORY,
    *_VARYINGS,
    *_MATRICES,
    *_TENSORS,
    *_VECTORS,
    *_RAYS,
    *_LAUNCHES,
    *_HEAPS,
    *_VENDORS,
    *_REGISTERS,
    *_SYSTEM_VALUES,
]
INTRINSIC_NUMBERS = {row.name: number for number, row in enumerate(INTRINSICS)}
