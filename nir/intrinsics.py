"""The table of intrinsics. After changing it, run tools/generate_nir.py."""

from typing import NamedTuple


class Operand(NamedTuple):
    """What a source or result must be. `rule` is one of RULES; a size of 0 allows any."""

    rule: str = "sized"
    bits: int = 0
    components: int = 0


RULES = ("none", "sized", "same", "pointee", "deref", "function")

NONE = Operand("none")
ANY = Operand()
SAME = Operand("same")  # all such operands of one instruction have one size
POINTEE = Operand("pointee")  # the size of what the first source points at
DEREF = Operand("deref")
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
CAN_ELIMINATE = 1  # drop it when its result is unused, unless its access is volatile or atomic
CAN_REORDER = 2  # merge it with an equal one that dominates it
VARIADIC = 4  # any further sources may follow
PURE = CAN_ELIMINATE | CAN_REORDER


class Intrinsic(NamedTuple):
    name: str
    srcs: dict[str, Operand]
    dest: Operand
    indices: tuple[str, ...]  # keys of nir.fields.INDICES
    flags: int


def _row(name: str, dest: Operand = NONE, indices: str = "", flags: int = 0, /, **srcs: Operand) -> Intrinsic:
    return Intrinsic(name, srcs, dest, tuple(indices.split()), flags)


def _rows(names: str, dest: Operand = NONE, indices: str = "", flags: int = 0, /, **srcs: Operand) -> list[Intrinsic]:
    return [_row(name, dest, indices, flags, **srcs) for name in names.split()]


_MEMORY = [
    _row("load_deref", POINTEE, "access", CAN_ELIMINATE, deref=DEREF),
    _row("store_deref", NONE, "wrmask access", deref=DEREF, value=POINTEE),
    _row("copy_deref", NONE, "dst_access src_access", dst=DEREF, src=DEREF),
    _row("memcpy_deref", NONE, "dst_access src_access", dst=DEREF, src=DEREF, size=SCALAR),
    _row("cmat_construct", NONE, dst=DEREF, value=SCALAR),  # each element of a cooperative matrix
    _row("load_param", ANY, "param_idx", PURE),
    _row("deref_atomic", POINTEE, "access atomic_op", deref=DEREF, data=POINTEE),
    _row("deref_atomic_swap", POINTEE, "access atomic_op", deref=DEREF, compare=POINTEE, data=POINTEE),
    _row("deref_buffer_array_length", SCALAR, "access", PURE, deref=DEREF),
    _row("vulkan_resource_index", ANY, "desc_set binding desc_type", PURE, index=B32),
    _row("vulkan_resource_reindex", SAME, "desc_type", PURE, resource=SAME, delta=B32),
    _row("load_vulkan_descriptor", SAME, "desc_type", PURE, resource=SAME),
    _row("barrier", NONE, "execution_scope memory_scope mem_semantics mem_modes"),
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
    _row("load_ubo", ANY, f"access {_ALIGN}", PURE, block=B32, offset=B32),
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
    _row("load_barycentric_at_sample", B32X2, "interp_mode", PURE, sample=SCALAR),
    _row("load_barycentric_at_offset", B32X2, "interp_mode", PURE, offset=VEC2),
    _row("load_output", ANY, f"{_READ} blend_index", CAN_ELIMINATE, offset=B32),
    _row("store_output", NONE, f"{_WRITE} blend_index", value=ANY, offset=B32),
    _row("load_per_vertex_output", ANY, _READ, CAN_ELIMINATE, vertex=B32, offset=B32),
    _row("store_per_vertex_output", NONE, _WRITE, value=ANY, vertex=B32, offset=B32),
    _row("load_per_primitive_output", ANY, _READ, CAN_ELIMINATE, primitive=B32, offset=B32),
    _row("store_per_primitive_output", NONE, _WRITE, value=ANY, primitive=B32, offset=B32),
]

_IMAGE = "image_dim image_array format access"
_TEXEL = {"image": DEREF, "coord": VEC4, "sample": SCALAR}
_IMAGES = [
    # A sparse load gives the residency code as its last component.
    *_rows("image_deref_load image_deref_sparse_load", ANY, f"{_IMAGE} dest_type", CAN_ELIMINATE, **_TEXEL, lod=SCALAR),
    _row("image_deref_store", NONE, f"{_IMAGE} src_type", **_TEXEL, value=VEC4, lod=SCALAR),
    _row("image_deref_atomic", SAME, f"{_IMAGE} atomic_op", **_TEXEL, data=SAME),
    _row("image_deref_atomic_swap", SAME, f"{_IMAGE} atomic_op", **_TEXEL, compare=SAME, data=SAME),
    _row("image_deref_size", ANY, _IMAGE, PURE, image=DEREF, lod=SCALAR),
    *_rows("image_deref_samples image_deref_levels", SCALAR, _IMAGE, PURE, image=DEREF),
    *_rows("image_deref_format image_deref_order", SCALAR, _IMAGE, PURE, image=DEREF),
    _row("is_sparse_texels_resident", BOOL, "", PURE, code=SCALAR),
]

_GRAPHICS = [
    *_rows("ddx ddy ddx_fine ddy_fine ddx_coarse ddy_coarse", SAME, "", CAN_ELIMINATE, value=SAME),
    *_rows("demote terminate begin_invocation_interlock end_invocation_interlock"),
    _row("is_helper_invocation", BOOL, "", CAN_ELIMINATE),
    _row("interp_deref_at_centroid", POINTEE, "", PURE, deref=DEREF),
    _row("interp_deref_at_sample", POINTEE, "", PURE, deref=DEREF, sample=SCALAR),
    _row("interp_deref_at_offset", POINTEE, "", PURE, deref=DEREF, offset=VEC2),
    _row("interp_deref_at_vertex", POINTEE, "", PURE, deref=DEREF, vertex=SCALAR),
    *_rows("emit_vertex end_primitive", NONE, "stream_id"),
]

# These depend on which invocations are active, so none may be merged with another.
_SUBGROUPS = [
    _row("elect", BOOL, "", CAN_ELIMINATE),
    *_rows("vote_all vote_any quad_vote_all quad_vote_any", BOOL, "", CAN_ELIMINATE, value=BOOL),
    *_rows("vote_ieq vote_feq", BOOL, "", CAN_ELIMINATE, value=ANY),
    _row("ballot", ANY, "", CAN_ELIMINATE, value=BOOL),
    _row("inverse_ballot", BOOL, "", CAN_ELIMINATE, mask=B32X4),
    _row("ballot_bitfield_extract", BOOL, "", PURE, mask=B32X4, index=B32),
    *_rows("ballot_bit_count_reduce ballot_bit_count_inclusive ballot_bit_count_exclusive", B32, "", PURE, mask=B32X4),
    *_rows("ballot_find_lsb ballot_find_msb", B32, "", PURE, mask=B32X4),
    _row("read_first_invocation", SAME, "", CAN_ELIMINATE, value=SAME),
    *_rows("read_invocation quad_broadcast", SAME, "", CAN_ELIMINATE, value=SAME, index=B32),
    *_rows("shuffle shuffle_xor shuffle_up shuffle_down", SAME, "", CAN_ELIMINATE, value=SAME, index=B32),
    _row("rotate", SAME, "cluster_size", CAN_ELIMINATE, value=SAME, delta=B32),
    *_rows("quad_swap_horizontal quad_swap_vertical quad_swap_diagonal", SAME, "", CAN_ELIMINATE, value=SAME),
    _row("reduce", SAME, "reduction_op cluster_size", CAN_ELIMINATE, value=SAME),
    *_rows("inclusive_scan exclusive_scan", SAME, "reduction_op", CAN_ELIMINATE, value=SAME),
    *_rows("load_subgroup_size load_subgroup_invocation", B32, "", PURE),
]

_DEBUG = [
    _row("printf", B32, "text", VARIADIC),  # the sources are the format's arguments
    _row("debug_break"),
    _row("shader_clock", B32X2, "memory_scope", CAN_ELIMINATE),
]

INTRINSICS: tuple[Intrinsic, ...] = (
    *_MEMORY,
    *_IMAGES,
    *_GRAPHICS,
    *_SUBGROUPS,
    *_DEBUG,
    *_EXPLICIT_MEMORY,
    *_VARYINGS,
)
