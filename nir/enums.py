"""NIR's small vocabularies, under Mesa's names.

Each class is a namespace of `Final` ints, which mypyc folds; an IntEnum would cost 10 ns a use.
The build turns them into C enums, and `nir.tables.fields` says how each is spelt in text.
"""

from typing import Final


class Kind:
    """What a node is. The kinds after `function` are commands, of which `copy` alone makes a node."""

    removed: Final = 0
    alu: Final = 1
    deref: Final = 2
    intrinsic: Final = 3
    tex: Final = 4
    load_const: Final = 5
    undef: Final = 6
    phi: Final = 7
    call: Final = 8
    jump: Final = 9
    marker: Final = 10
    string: Final = 11
    type: Final = 12
    initializer: Final = 13
    variable: Final = 14
    function: Final = 15
    set_cursor: Final = 16
    set_location: Final = 17
    set_info: Final = 18
    set_data: Final = 19
    set_flags: Final = 20
    set_src: Final = 21
    rewrite_uses: Final = 22
    remove: Final = 23
    move: Final = 24
    copy: Final = 25
    retype: Final = 26


class Marker:
    """The nodes that cut a function's instruction list into blocks."""

    begin: Final = 0
    end: Final = 1
    if_: Final = 2
    else_: Final = 3
    end_if: Final = 4
    loop: Final = 5
    end_loop: Final = 6


class Jump:
    break_: Final = 0
    continue_: Final = 1
    return_: Final = 2
    halt: Final = 3


class Deref:
    var: Final = 0
    array: Final = 1
    ptr_as_array: Final = 2
    struct: Final = 3
    cast: Final = 4


class DerefField:
    """Data words of a deref. A struct deref has its member's number where a cast has its stride."""

    mode: Final = 0
    type: Final = 1
    member: Final = 2
    ptr_stride: Final = 2
    align_mul: Final = 3
    align_offset: Final = 4


class Control:
    """Flags of an if or a loop."""

    flatten: Final = 1
    dont_flatten: Final = 2
    unroll: Final = 4
    dont_unroll: Final = 8


class FunctionFlag:
    entrypoint: Final = 1
    inline: Final = 2
    noinline: Final = 4
    external: Final = 8  # declared without a body
    exported: Final = 16
    repair: Final = 32  # uses may stand outside their definition's dominance until `Builder.finish`


class Fp:
    """Flags of an ALU instruction or intrinsic. Each forbids something; zero is full fast math."""

    preserve_signed_zero: Final = 1
    preserve_inf: Final = 2
    preserve_nan: Final = 4
    no_contract: Final = 8
    no_reassoc: Final = 16
    no_transform: Final = 32
    no_recip: Final = 64


class FpDefault:
    """The flag of a type's default, beside those of `Fp`."""

    fast_math_default: Final = 128  # it is an FPFastMathDefault, which makes the types that have none strict


FP_PRESERVE: Final = 7
FP_EXACT: Final = 56
FP_STRICT: Final = 127
# A flag of a float ALU instruction, an intrinsic or a texture instruction, beside its others: the result may have the
# precision of 16 bits. It allows something, so a pass keeps it only if all that the pass replaces has it.
RELAXED: Final = 128
IN_BOUNDS: Final = 1  # the flag of an array deref
POOLED: Final = 1  # the flag of a constant or undef that `Builder.finish` places


class Leaf:
    """What a term of an algebraic rule is, if it is no ALU opcode. These come after every opcode's number."""

    any: Final = 512
    constant: Final = 513
    number: Final = 514
    width: Final = 515
    repeat: Final = 516


class Stage:
    vertex: Final = 0
    tess_ctrl: Final = 1
    tess_eval: Final = 2
    geometry: Final = 3
    fragment: Final = 4
    compute: Final = 5
    task: Final = 6
    mesh: Final = 7
    raygen: Final = 8
    any_hit: Final = 9
    closest_hit: Final = 10
    miss: Final = 11
    intersection: Final = 12
    callable: Final = 13
    kernel: Final = 14


class Mode:
    """Where a variable lives. A set of modes has bit `1 << mode`."""

    function_temp: Final = 0
    shader_temp: Final = 1
    shader_in: Final = 2
    shader_out: Final = 3
    system: Final = 4
    uniform: Final = 5
    image: Final = 6
    ubo: Final = 7
    ssbo: Final = 8
    push_const: Final = 9
    shared: Final = 10
    global_: Final = 11
    constant: Final = 12
    generic: Final = 13
    task_payload: Final = 14
    shader_call_data: Final = 15
    ray_hit_attrib: Final = 16
    hit_object_attrib: Final = 17
    resource_heap: Final = 18
    sampler_heap: Final = 19
    node_payload: Final = 20
    node_payload_in: Final = 21
    tile_image: Final = 22


class Base:
    """The base of a type. The last three are the types that need a node; see `nir.types`."""

    void: Final = 0
    bool: Final = 1
    int8_t: Final = 2
    uint8_t: Final = 3
    int16_t: Final = 4
    uint16_t: Final = 5
    int: Final = 6
    uint: Final = 7
    int64_t: Final = 8
    uint64_t: Final = 9
    float16_t: Final = 10
    float: Final = 11
    double: Final = 12
    bfloat16_t: Final = 13
    e4m3fn_t: Final = 14
    e5m2_t: Final = 15
    atomic_uint: Final = 16
    bare_sampler: Final = 17
    sampler: Final = 18  # a texture combined with a sampler
    texture: Final = 19
    image: Final = 20
    array: Final = 21
    struct: Final = 22
    coopmat: Final = 23


class StructFlag:
    block: Final = 1
    packed: Final = 2


class Dim:
    d1: Final = 0
    d2: Final = 1
    d3: Final = 2
    cube: Final = 3
    rect: Final = 4
    buf: Final = 5
    ms: Final = 6
    subpass: Final = 7
    subpass_ms: Final = 8


class Access:
    coherent: Final = 1
    volatile: Final = 2
    restrict: Final = 4
    readonly: Final = 8
    writeonly: Final = 16
    non_uniform: Final = 32
    non_temporal: Final = 64
    atomic: Final = 128


class Scope:
    none: Final = 0
    invocation: Final = 1
    subgroup: Final = 2
    shader_call: Final = 3
    workgroup: Final = 4
    queue_family: Final = 5
    device: Final = 6


class Semantics:
    acq: Final = 1
    rel: Final = 2
    available: Final = 4
    visible: Final = 8
    arrive: Final = 16  # the halves of a split control barrier; one with neither is both
    wait: Final = 32
    operand: Final = 64  # it orders only the coherent accesses beside it, of which SPIR-V makes it an operand


class Atomic:
    iadd: Final = 0
    imin: Final = 1
    umin: Final = 2
    imax: Final = 3
    umax: Final = 4
    iand: Final = 5
    ior: Final = 6
    ixor: Final = 7
    xchg: Final = 8
    fadd: Final = 9
    fmin: Final = 10
    fmax: Final = 11
    cmpxchg: Final = 12


class Descriptor:
    ubo: Final = 0
    ssbo: Final = 1
    accel_struct: Final = 2


class MatrixUse:
    a: Final = 0
    b: Final = 1
    accumulator: Final = 2
    any: Final = 3  # SPV_NV_cooperative_matrix does not say


class MatrixLayout:
    row_major: Final = 0
    col_major: Final = 1
    row_blocked_interleaved: Final = 2
    col_blocked_interleaved: Final = 3


class MatrixSigned:
    """The cooperative matrices of an instruction whose integers are signed."""

    a: Final = 1
    b: Final = 2
    c: Final = 4
    result: Final = 8


class TexOp:
    tex: Final = 0
    txb: Final = 1
    txl: Final = 2
    txd: Final = 3
    txf: Final = 4
    txf_ms: Final = 5
    txs: Final = 6
    lod: Final = 7
    tg4: Final = 8
    query_levels: Final = 9
    texture_samples: Final = 10
    fragment_fetch_amd: Final = 11
    fragment_mask_fetch_amd: Final = 12
    sample_weighted_qcom: Final = 13
    box_filter_qcom: Final = 14
    block_match_sad_qcom: Final = 15
    block_match_ssd_qcom: Final = 16
    block_match_window_sad_qcom: Final = 17
    block_match_window_ssd_qcom: Final = 18
    block_match_gather_sad_qcom: Final = 19
    block_match_gather_ssd_qcom: Final = 20


class TexSrc:
    texture_deref: Final = 0
    sampler_deref: Final = 1
    coord: Final = 2
    projector: Final = 3
    comparator: Final = 4
    offset: Final = 5
    bias: Final = 6
    lod: Final = 7
    min_lod: Final = 8
    ms_index: Final = 9
    ddx: Final = 10
    ddy: Final = 11
    texture_2_deref: Final = 12  # the rest are of QCOM's image processing
    sampler_2_deref: Final = 13
    ref_coord: Final = 14
    block_size: Final = 15
    box_size: Final = 16


class TexFlag:
    array: Final = 1
    shadow: Final = 2
    sparse: Final = 4
    texture_non_uniform: Final = 8
    sampler_non_uniform: Final = 16
    gather_offsets: Final = 32
    mediump: Final = RELAXED


class TexField:
    """Data words of a texture instruction. The four gather offsets are x, y pairs of signed bytes."""

    dest_type: Final = 0
    dim: Final = 1
    component: Final = 2
    offsets_01: Final = 3
    offsets_23: Final = 4


class Interp:
    none: Final = 0
    smooth: Final = 1
    flat: Final = 2
    noperspective: Final = 3
    explicit: Final = 4


class VarFlag:
    centroid: Final = 1
    sample: Final = 2
    patch: Final = 4
    invariant: Final = 8
    per_view: Final = 16
    per_primitive: Final = 32
    per_vertex: Final = 64
    compact: Final = 128
    mediump: Final = 256
    ray_query: Final = 512
    aliased: Final = 1024  # shared blocks with explicit layout, which all start at offset 0
    xfb: Final = 2048  # captured by transform feedback
    hit_object: Final = 1 << 12
    passthrough: Final = 1 << 13  # a geometry shader's input that is also its output
    override_coverage: Final = 1 << 14
    viewport_relative: Final = 1 << 15  # a layer to which the viewport's index is added
    secondary_viewport_relative: Final = 1 << 16  # the same in the second view, which adds `index` too
    tile_attachment: Final = 1 << 17
    track_finish_writing: Final = 1 << 18
    interleaved: Final = 1 << 19  # an array of I/O blocks whose locations go block by block, so it is never split
    default_block: Final = 1 << 20  # an OpenGL uniform that is plain data, and has a location in place of a binding
    unused: Final = 1 << 21  # a resource that the module declares and the entry point does not take
    may_alias: Final = 1 << 22  # it was decorated Aliased
    no_attachment_index: Final = 1 << 23  # an input attachment that stands for the depth or stencil attachment


class VarField:
    """Data words of a variable. Trailing zeros may be left out."""

    name: Final = 0
    type: Final = 1
    mode: Final = 2
    flags: Final = 3
    initializer: Final = 4
    access: Final = 5
    descriptor_set: Final = 6
    binding: Final = 7
    slot: Final = 8  # a `nir.tables.slots.Slot`
    location: Final = 9  # the number in a numbered slot; of a kernel's argument; of a ray payload
    component: Final = 10
    interpolation: Final = 11
    members: Final = 12  # of an I/O block: the first of its members' variables, whose handles are consecutive
    format: Final = 13
    index: Final = 14  # dual-source blend index; input attachment index; a node payload's `dispatch_member`
    alignment: Final = 15
    offset: Final = 16  # in a transform feedback or atomic counter buffer
    xfb_buffer: Final = 17
    xfb_stride: Final = 18
    stream: Final = 19
    inline_sampler: Final = 20  # a kernel's literal sampler: 1 | addressing << 1 | normalized << 4 | filter << 5
    vendor_decorations: Final = 21  # those that a user has registered, spelt as `Info.vendor_modes` is


VAR_FIELDS: Final = 22


class Primitive:
    none: Final = 0
    points: Final = 1
    lines: Final = 2
    lines_adjacency: Final = 3
    line_strip: Final = 4
    triangles: Final = 5
    triangles_adjacency: Final = 6
    triangle_strip: Final = 7
    quads: Final = 8
    isolines: Final = 9


class Spacing:
    unspecified: Final = 0
    equal: Final = 1
    fractional_odd: Final = 2
    fractional_even: Final = 3


class Layout:
    """How a written depth or stencil value relates to the interpolated one."""

    none: Final = 0
    any: Final = 1
    greater: Final = 2
    less: Final = 3
    unchanged: Final = 4


class DerivativeGroup:
    none: Final = 0
    quads: Final = 1
    linear: Final = 2


class Info:
    """The words of a shader's info. Zero is the default of each, and is not printed."""

    stage: Final = 0
    name: Final = 1
    workgroup_size_x: Final = 2
    workgroup_size_y: Final = 3
    workgroup_size_z: Final = 4
    workgroup_size_variable: Final = 5
    workgroup_size_hint_x: Final = 6
    workgroup_size_hint_y: Final = 7
    workgroup_size_hint_z: Final = 8
    subgroup_size: Final = 9
    num_subgroups: Final = 10
    ptr_size: Final = 11
    shared_size: Final = 12
    float_controls_execution_mode: Final = 13
    honor_dont_inline: Final = 14
    subgroup_uniform_control_flow: Final = 15
    maximally_reconverges: Final = 16
    vulkan_memory_model: Final = 17
    shared_memory_explicit_layout: Final = 18
    zero_initialize_shared_memory: Final = 19
    derivative_group: Final = 20
    has_transform_feedback_varyings: Final = 21
    primitive_mode: Final = 22
    tcs_vertices_out: Final = 23
    spacing: Final = 24
    ccw: Final = 25
    cw: Final = 26
    point_mode: Final = 27
    input_primitive: Final = 28
    output_primitive: Final = 29
    vertices_in: Final = 30
    vertices_out: Final = 31
    invocations: Final = 32
    primitive_type: Final = 33
    max_vertices_out: Final = 34
    max_primitives_out: Final = 35
    origin_upper_left: Final = 36
    pixel_center_integer: Final = 37
    early_fragment_tests: Final = 38
    early_and_late_fragment_tests: Final = 39
    post_depth_coverage: Final = 40
    depth_layout: Final = 41
    stencil_front_layout: Final = 42
    stencil_back_layout: Final = 43
    pixel_interlock_ordered: Final = 44
    pixel_interlock_unordered: Final = 45
    sample_interlock_ordered: Final = 46
    sample_interlock_unordered: Final = 47
    shading_rate_interlock_ordered: Final = 48
    shading_rate_interlock_unordered: Final = 49
    uses_sample_shading: Final = 50
    quad_derivatives: Final = 51
    require_full_quads: Final = 52
    non_coherent_color_read: Final = 53
    non_coherent_depth_read: Final = 54
    non_coherent_stencil_read: Final = 55
    non_coherent_tile_read: Final = 56
    tile_shading_rate_x: Final = 57
    tile_shading_rate_y: Final = 58
    tile_shading_rate_z: Final = 59
    shader_index: Final = 60  # the rest are of a node of a work graph
    coalescing: Final = 61
    not_api_entry: Final = 62
    max_node_recursion: Final = 63
    workgroup_count_x: Final = 64
    workgroup_count_y: Final = 65
    workgroup_count_z: Final = 66
    max_workgroup_count_x: Final = 67
    max_workgroup_count_y: Final = 68
    max_workgroup_count_z: Final = 69
    shares_input_with: Final = 70
    shares_input_with_index: Final = 71
    max_input_payloads: Final = 72
    options: Final = 73  # of any shader: how its driver compiles, as `nir.options` spells it
    scratch_size: Final = 74  # the bytes that each invocation needs for load_scratch and store_scratch
    vendor_modes: Final = 75  # the execution modes that a user has registered, as in "toy_mode=4,1 toy_fast="
    # The rest let `vtn.nir_to_spirv` write a module that can take the place of the shader's own.
    spirv_minor_version: Final = 76
    spirv_declares: Final = 77  # the capabilities but Shader, and the extensions, between commas
    assumed: Final = 78  # what was folded and the caller did not give: specialisation constants, and facts of a device
    fp_default_16: Final = 79  # these three have the `Fp` and `FpDefault` flags that the execution modes give
    fp_default_32: Final = 80
    fp_default_64: Final = 81
    asks_to_preserve: Final = 82  # an instruction's own decoration preserves signed zeros, infinities or NaNs
    kill_demotes: Final = 83  # its `demote` was an OpKill
    depth_replacing: Final = 84
    stencil_replacing: Final = 85
    origin_lower_left: Final = 86
    wide_booleans: Final = 87  # an if or an intrinsic may take a boolean of 32 bits
