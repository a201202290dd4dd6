"""Among which invocations each instruction gives one result. `nir.analysis.divergence` builds on these tables."""

from nir.tables.intrinsics import KEEPS_UNIFORM
from nir.tables.slots import SYSTEM_VALUE_LOADS
from nir.views.control import Instr, Src
from nir.views.nodes import Deref, Intrinsic, Variable

SCOPES = ("quad", "subgroup", "workgroup")  # each holds the one before it. A patch counts as a workgroup.


def _by_scope(**names: str) -> dict[str, int]:
    return {name: SCOPES.index(scope) for scope, listed in names.items() for name in listed.split()}


# The widest scope in which a result is uniform whatever the sources are.
_UNIFORM_IN = _by_scope(
    quad="quad_vote_all quad_vote_any load_front_face load_layer_id load_frag_shading_rate load_frag_size",
    subgroup="""vote_all vote_any vote_ieq vote_feq ballot read_first_invocation load_subgroup_id shader_clock
        load_core_id load_warp_id_nv load_sm_id_nv load_warp_id_arm""",
    workgroup="""load_subgroup_size load_num_subgroups load_workgroup_id load_num_workgroups load_workgroup_size
        load_global_size load_base_global_invocation_id load_work_dim load_base_vertex load_first_vertex
        load_base_instance load_draw_id load_device_index load_patch_vertices_in load_ray_launch_size cmat_length
        load_mesh_view_count load_mesh_view_indices load_shader_index load_warps_per_sm_nv load_sm_count_nv
        load_core_count_arm load_core_max_id_arm load_warp_max_id_arm""",
)

# The widest scope in which a result is uniform if the sources are. Any other intrinsic can differ anywhere.
_FOLLOWS_IN = _by_scope(
    quad="load_per_primitive_input load_input_vertex",
    workgroup="""load_ubo load_ssbo load_push_constant load_shared load_task_payload load_global load_global_constant
        get_ubo_size get_ssbo_size load_ssbo_address load_ubo_address deref_buffer_array_length deref_mode_is
        vulkan_resource_index vulkan_resource_reindex load_vulkan_descriptor load_buffer_ptr_deref convert_alu_types
        image_deref_load image_deref_sparse_load image_deref_size image_deref_samples image_deref_levels
        image_deref_format image_deref_order image_heap_load image_heap_sparse_load image_heap_size image_heap_samples
        image_heap_levels is_sparse_texels_resident arithmetic_fence ddx ddy ddx_fine ddy_fine ddx_coarse ddy_coarse
        vote_all vote_any vote_ieq vote_feq quad_vote_all quad_vote_any read_first_invocation read_invocation shuffle
        shuffle_xor shuffle_up shuffle_down rotate quad_broadcast quad_swap_horizontal quad_swap_vertical
        quad_swap_diagonal ballot_bitfield_extract ballot_bit_count_reduce ballot_find_lsb ballot_find_msb decl_reg
        freeze""",
)
_FROM_ONE_LANE = _by_scope(quad="quad_broadcast", subgroup="read_invocation shuffle")  # if the index is uniform
_IDEMPOTENT = ("iand", "ior", "imin", "imax", "umin", "umax", "fmin", "fmax")
_COMMON_MODES = ("ubo", "ssbo", "push_const", "shared", "global", "constant", "uniform", "image", "task_payload")
_PRIVATE_MODES = ("function_temp", "shader_temp")


def private_variable(deref: Deref, stage: str) -> Variable | None:
    """The variable that it points into, if each invocation has its own."""
    mode = deref.mode
    is_private = mode in _PRIVATE_MODES or (mode == "shader_out" and stage in ("vertex", "tess_eval", "fragment"))
    return deref.variable if is_private else None


def deciding_sources(instr: Instr, srcs: tuple[Src, ...], stage: str, scope: str) -> tuple[Src, ...] | None:
    """Those of its sources whose being uniform makes the result so, or None if it can differ whatever they are."""
    if not isinstance(instr, Intrinsic):
        return srcs
    op, level = instr.op, SCOPES.index(scope)
    if op in ("load_deref", "copy_deref"):
        return srcs if _load_scope(srcs[-1].value, stage) >= level else None
    if not instr.bit_size or instr.row.flags & KEEPS_UNIFORM:
        return srcs
    if op == "load_reg":
        declaration = instr.operands[0]
        is_uniform = isinstance(declaration, Intrinsic) and declaration.indices.get("divergent") is False
        return () if is_uniform and scope != "workgroup" else None
    if _uniform_scope(op, stage) >= level:
        return ()
    if _FROM_ONE_LANE.get(op, -1) >= level:
        return srcs[1:]
    if op == "reduce" and not instr.indices["cluster_size"] and scope != "workgroup":
        return ()
    if op in ("reduce", "inclusive_scan"):
        return srcs if instr.indices["reduction_op"] in _IDEMPOTENT else None
    return srcs if _follows_scope(op, stage) >= level else None


def _uniform_scope(op: str, stage: str) -> int:
    """A subgroup may hold several primitives or patches, and in the stages before the rasteriser several views."""
    if op == "load_primitive_id":
        return SCOPES.index("quad") if stage == "fragment" else -1
    if op == "load_view_index":
        return SCOPES.index("workgroup" if stage in ("compute", "task", "mesh") else "quad")
    return _UNIFORM_IN.get(op, -1)


def _follows_scope(op: str, stage: str) -> int:
    return SCOPES.index("quad") if (op, stage) == ("load_input", "fragment") else _FOLLOWS_IN.get(op, -1)


def _load_scope(deref: Instr, stage: str) -> int:
    """The widest scope in which one address holds one value; -1 for none."""
    assert isinstance(deref, Deref)
    if deref.mode in _COMMON_MODES or private_variable(deref, stage):
        return len(SCOPES) - 1
    variable = deref.variable
    if variable is not None and deref.mode == "system":
        return _uniform_scope(SYSTEM_VALUE_LOADS.get(variable.slot, ""), stage)
    if variable is not None and (deref.mode, stage) == ("shader_in", "fragment"):
        is_flat = variable.interpolation == "INTERP_MODE_FLAT" or variable.flags & {"per_primitive", "per_vertex"}
        return SCOPES.index("quad") if is_flat else -1
    return -1
