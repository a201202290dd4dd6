"""How the words that nodes carry are spelt in text. The C printer is generated from this, and the parser reads it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from nir import enums
from nir.tables.slots import Slot


class Format(NamedTuple):
    """`style` is one of STYLES. An enum names values; flags name bits, and are joined by `|`."""

    name: str
    style: str
    names: Mapping[int, str] = {}


STYLES = ("uint", "int", "hex", "bool", "enum", "flags", "wrmask", "string", "type", "alu_op")


def members(namespace: type) -> dict[str, int]:
    """The constants of one of `nir.enums`' classes, without the underscore that keywords end in."""
    return {name.rstrip("_"): value for name, value in vars(namespace).items() if not name.startswith("_")}


def _names(namespace: type, spell: Callable[[str], str] = str) -> dict[int, str]:
    return {value: spell(name) for name, value in members(namespace).items()}


def flags_of(namespace: type) -> Format:
    return Format(namespace.__name__, "flags", _names(namespace))


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _listed(names: str) -> dict[int, str]:
    return dict(enumerate(names.split()))


UINT, INT, HEX, BOOL, WRMASK, STRING, TYPE, ALU_OP = (
    Format(style, style) for style in ("uint", "int", "hex", "bool", "wrmask", "string", "type", "alu_op")
)
TAGS = Format("tags", "string")  # names with numbers, as `nir.options.spell_tags` writes them
STAGE = Format("stage", "enum", _names(enums.Stage, lambda name: f"MESA_SHADER_{name.upper()}"))
MODE = Format("mode", "enum", _names(enums.Mode))
MODES = Format("modes", "flags", {1 << mode: name for mode, name in MODE.names.items()})
SLOT = Format("slot", "enum", _names(Slot))
ACCESS = Format("access", "flags", _names(enums.Access, _dashed))
SCOPE = Format("scope", "enum", _names(enums.Scope, str.upper))
SEMANTICS = Format("semantics", "flags", _names(enums.Semantics, str.upper))
ATOMIC = Format("atomic", "enum", _names(enums.Atomic))
DESCRIPTOR = Format("descriptor", "enum", _listed("UBO SSBO accel-struct"))
DIM = Format("dim", "enum", _listed("1D 2D 3D Cube Rect Buf 2D-MSAA Subpass Subpass-MSAA"))
INTERP = Format("interp", "enum", _names(enums.Interp, lambda name: f"INTERP_MODE_{name.upper()}"))
VAR_FLAGS = Format("var_flags", "flags", _names(enums.VarFlag))
PRIMITIVE = Format("primitive", "enum", _names(enums.Primitive, str.upper))
SPACING = Format("spacing", "enum", _names(enums.Spacing))
LAYOUT = Format("layout", "enum", _names(enums.Layout))
DERIVATIVE_GROUP = Format("derivative_group", "enum", _names(enums.DerivativeGroup))
FP_DEFAULT = Format("fp_default_flags", "flags", _names(enums.Fp, _dashed) | _names(enums.FpDefault, _dashed))
TEX_OP = Format("tex_op", "enum", _names(enums.TexOp))
TEX_SRC = Format("tex_src", "enum", _names(enums.TexSrc))
MATRIX_USE = Format("matrix_use", "enum", _names(enums.MatrixUse, str.upper))
MATRIX_LAYOUT = Format("matrix_layout", "enum", _names(enums.MatrixLayout))
MATRIX_SIGNED = Format("matrix_signed", "flags", _names(enums.MatrixSigned, str.capitalize))
BASE = Format("base", "enum", _names(enums.Base))
DEREF = Format("deref", "enum", _names(enums.Deref))
JUMP = Format("jump", "enum", _names(enums.Jump))
FUNCTION_FLAGS = Format("function_flags", "flags", _names(enums.FunctionFlag))
STRUCT_FLAGS = Format("struct_flags", "flags", _names(enums.StructFlag))
CONTROL = Format("control", "flags", _names(enums.Control, lambda name: name.replace("dont_", "don't ")))
TEX_FLAGS = Format("tex_flags", "flags", _names(enums.TexFlag, lambda name: _dashed(name).replace("-non", " non")))

# The parts of GLSL's names for types: what a `Base` puts before `vec`, `mat` or `image`, and a `Dim` after `image`.
BASE_PREFIX = Format(
    "base_prefix", "enum", _listed("v b i8 u8 i16 u16 i u i64 u64 f16 f d bf16 e4m3fn e5m2") | {enums.Base.float: ""}
)
DIM_SUFFIX = Format("dim_suffix", "enum", _listed("1D 2D 3D Cube 2DRect Buffer 2DMS Subpass SubpassMS"))

# A numeric `Base`, spelt as NIR spells the type of a texel or of a stored value.
ALU_TYPE = Format(
    "alu_type",
    "enum",
    _listed(
        "invalid bool1 int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 bfloat16 e4m3fn e5m2"
    ),
)

# Numbered as SPIR-V's Image Format is.
IMAGE_FORMAT = Format(
    "image_format",
    "enum",
    _listed(
        """none r32g32b32a32_float r16g16b16a16_float r32_float r8g8b8a8_unorm r8g8b8a8_snorm r32g32_float
        r16g16_float r11g11b10_float r16_float r16g16b16a16_unorm r10g10b10a2_unorm r16g16_unorm r8g8_unorm r16_unorm
        r8_unorm r16g16b16a16_snorm r16g16_snorm r8g8_snorm r16_snorm r8_snorm r32g32b32a32_sint r16g16b16a16_sint
        r8g8b8a8_sint r32_sint r32g32_sint r16g16_sint r8g8_sint r16_sint r8_sint r32g32b32a32_uint r16g16b16a16_uint
        r8g8b8a8_uint r32_uint r10g10b10a2_uint r32g32_uint r16g16_uint r8g8_uint r16_uint r8_uint r64_uint r64_sint"""
    ),
)

# These are numbered as in SPIR-V too; a rounding mode from 1.
ROUNDING_MODE = Format("rounding_mode", "enum", _listed("undef rtne rtz ru rd"))
MATRIX_REDUCE = Format("matrix_reduce", "flags", {1: "row", 2: "column", 4: "quad"})
TENSOR_CLAMP = Format("tensor_clamp", "enum", _listed("undefined constant edge repeat repeat_mirrored"))
WEIGHT_LAYOUT = Format("weight_layout", "enum", _listed("row_major col_major inferencing_optimal training_optimal"))

# How a cooperative vector's instruction reads numbers.
INTERPRETATION = Format(
    "interpretation",
    "enum",
    _listed(
        """float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 int8_packed uint8_packed e4m3fn
        e5m2"""
    ),
)

# What a ray query or a hit object can be asked.
RAY_VALUE = Format(
    "ray_value",
    "enum",
    _listed(
        """tmin tmax time flags world_ray_direction world_ray_origin is_empty is_hit is_miss sbt_index shader_record_ptr
        intersection_type intersection_t intersection_hit_kind intersection_instance_custom_index
        intersection_instance_id intersection_instance_sbt_index intersection_geometry_index
        intersection_primitive_index intersection_barycentrics intersection_front_face
        intersection_candidate_aabb_opaque intersection_object_ray_direction intersection_object_ray_origin
        intersection_object_to_world intersection_world_to_object intersection_triangle_vertex_positions
        intersection_cluster_id intersection_is_sphere intersection_sphere_position intersection_sphere_radius
        intersection_is_lss intersection_lss_positions intersection_lss_radii intersection_lss_hit_value"""
    ),
)

# The indices that intrinsics take.
INDICES: dict[str, Format] = {
    "access": ACCESS,
    "src_access": ACCESS,
    "dst_access": ACCESS,
    "wrmask": WRMASK,
    "param_idx": UINT,
    "desc_set": UINT,
    "binding": UINT,
    "desc_type": DESCRIPTOR,
    "atomic_op": ATOMIC,
    "execution_scope": SCOPE,
    "memory_scope": SCOPE,
    "mem_semantics": SEMANTICS,
    "mem_modes": MODES,
    "image_dim": DIM,
    "image_array": BOOL,
    "format": IMAGE_FORMAT,
    "dest_type": ALU_TYPE,
    "src_type": ALU_TYPE,
    "reduction_op": ALU_OP,
    "alu_op": ALU_OP,
    "cluster_size": UINT,
    "stream_id": UINT,
    "base": INT,
    "range": UINT,
    **dict.fromkeys(["range_base", "num_components", "num_array_elems", "bit_size"], UINT),
    "divergent": BOOL,
    "align_mul": UINT,
    "align_offset": UINT,
    "slot": SLOT,
    "location": UINT,
    "component": UINT,
    "blend_index": UINT,
    "interp_mode": INTERP,
    "text": STRING,
    "saturate": BOOL,
    "rounding_mode": ROUNDING_MODE,
    "cmat_desc": TYPE,
    "cmat_signed": MATRIX_SIGNED,
    "matrix_layout": MATRIX_LAYOUT,
    "reduce": MATRIX_REDUCE,
    "clamp_mode": TENSOR_CLAMP,
    "permutation": HEX,
    "view_has_dims": BOOL,
    "block_type": TYPE,
    "weight_layout": WEIGHT_LAYOUT,
    **dict.fromkeys(["input_as", "matrix_as", "bias_as"], INTERPRETATION),
    **dict.fromkeys(["transpose", "committed", "coarse", "sparse", "track_finish_writing"], BOOL),
    **dict.fromkeys(["column", "columns", "max_payloads", "dispatch_member"], UINT),
    "ray_query_value": RAY_VALUE,
    "hit_object_value": RAY_VALUE,
    "swizzle_mask": HEX,
    "tex_op": TEX_OP,
}

VARIABLE_FIELDS: dict[str, Format] = dict.fromkeys(members(enums.VarField), UINT) | {
    "name": STRING,
    "type": TYPE,
    "mode": MODE,
    "flags": VAR_FLAGS,
    "access": ACCESS,
    "slot": SLOT,
    "interpolation": INTERP,
    "format": IMAGE_FORMAT,
    "vendor_decorations": TAGS,
}

_COUNTS = """workgroup_size_x workgroup_size_y workgroup_size_z workgroup_size_hint_x workgroup_size_hint_y
workgroup_size_hint_z subgroup_size num_subgroups ptr_size shared_size tcs_vertices_out vertices_in vertices_out
invocations max_vertices_out max_primitives_out tile_shading_rate_x tile_shading_rate_y tile_shading_rate_z shader_index
max_node_recursion workgroup_count_x workgroup_count_y workgroup_count_z max_workgroup_count_x max_workgroup_count_y
max_workgroup_count_z shares_input_with_index max_input_payloads scratch_size"""

INFO_FIELDS: dict[str, Format] = (
    dict.fromkeys(members(enums.Info), BOOL)
    | dict.fromkeys(_COUNTS.split(), UINT)
    | dict.fromkeys(["primitive_mode", "input_primitive", "output_primitive", "primitive_type"], PRIMITIVE)
    | dict.fromkeys(["depth_layout", "stencil_front_layout", "stencil_back_layout"], LAYOUT)
    | dict.fromkeys(["fp_default_16", "fp_default_32", "fp_default_64"], FP_DEFAULT)
    | {
        "stage": STAGE,
        "name": STRING,
        "shares_input_with": STRING,
        "options": STRING,
        "vendor_modes": TAGS,
        "spirv_minor_version": UINT,
        "spirv_declares": STRING,
        "assumed": STRING,
        "float_controls_execution_mode": HEX,
        "spacing": SPACING,
        "derivative_group": DERIVATIVE_GROUP,
    }
)
