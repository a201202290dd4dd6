"""The intrinsics of fragment, geometry, task and mesh shaders, and those for debugging."""

import re

from nir.enums import FP_EXACT, FP_PRESERVE, Base, DerefField, Info, TexField, TexFlag, TexOp, TexSrc
from nir.generated import intr
from vtn.core.dispatch import AMD_GCN, AMD_VERTEX, CORE, DEBUG_BREAK, DEBUG_PRINTF, GLSL
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, TEXTURE, Emitter
from vtn.emit.core.module import NO_MEMBER, PAIR, float_base, signed_base
from vtn.emit.core.target import NON_SEMANTIC, Needs
from vtn.emit.core.values import floats, integers, own_base, read, unsigned, whole
from vtn.emit.declarations.types import Layout, type_of
from vtn.emit.instructions.floats import control
from vtn.emit.instructions.images import Opaque, sampled_texture, source_of, texture_of
from vtn.emit.memory.chains import pointer
from vtn.handlers.images import vendors
from vtn.handlers.module import printf as messages
from vtn.handlers.stages import graphics
from vtn.spirv.generated import amd_gcn_shader, amd_vertex_parameter, debug_printf, op
from vtn.spirv.generated.enums import Capability, Decoration

_DERIVATIVES = tables.by_argument(CORE, graphics.derivative)
_INTERPOLATIONS = tables.by_argument(GLSL, graphics.interpolate)
_EMITS = tables.by_argument(CORE, graphics.emit)
_TILE_READS = tables.by_argument(CORE, vendors.read_tile)
_PROCESSINGS = tables.by_argument(CORE, vendors.box_filter, vendors.of_two_textures)
_WINDOWS = (TexOp.block_match_window_sad_qcom, TexOp.block_match_window_ssd_qcom)
_BARE = {
    intr.begin_invocation_interlock: op.BeginInvocationInterlockEXT,
    intr.end_invocation_interlock: op.EndInvocationInterlockEXT,
}
_CONVERSION = re.compile(rb"%(?:%|[^a-zA-Z%]*(?:v\d)?l*([a-zA-Z]))")


@INTRINSIC.handles(*_DERIVATIVES)
def derivative(e: Emitter) -> None:
    base, count = float_base(e.n.bits(e.node)), e.n.components(e.node)
    made = e.m.compute(_DERIVATIVES[e.n.op(e.node)][0], e.m.computed(base, count), [floats(e, e.source(0))])
    control(e, made, base, base, FP_EXACT | FP_PRESERVE)
    e.define(made, base, count)


@INTRINSIC.handles(*_INTERPOLATIONS, intr.interp_deref_at_vertex)
def interpolate(e: Emitter) -> None:
    m, intrinsic, place = e.m, e.n.op(e.node), pointer(e, e.source(0))
    operands = [place.id]
    if e.n.sources(e.node) == 2:
        operands.append(
            floats(e, e.source(1)) if intrinsic == intr.interp_deref_at_offset else integers(e, e.source(1))
        )
    if intrinsic == intr.interp_deref_at_vertex:
        made = m.extended(
            AMD_VERTEX.name.encode(), amd_vertex_parameter.InterpolateAtVertexAMD, place.pointee, operands
        )
    else:
        m.need(Capability.InterpolationFunction)
        made = m.glsl(_INTERPOLATIONS[intrinsic][0], place.pointee, operands)
    e.define(made, e.n.datum(e.source(0), DerefField.type) & 31, e.n.components(e.node))


@INTRINSIC.handles(*_BARE)
def bare(e: Emitter) -> None:
    e.m.run(_BARE[e.n.op(e.node)], [])


@INTRINSIC.handles(intr.demote)
def demote(e: Emitter) -> None:
    """A module whose OpKill stood for this gets OpKill back, since it may not have the capability."""
    if e.n.info(Info.kill_demotes) and not e.m.has(Capability.DemoteToHelperInvocation):
        e.terminator, e.has_discard = [op.Kill], True
    else:
        e.m.run(op.DemoteToHelperInvocation, [])


@INTRINSIC.handles(intr.terminate)
def terminate(e: Emitter) -> None:
    is_allowed = e.m.target.allows(Needs.opcode + op.TerminateInvocation) or e.n.info(Info.kill_demotes)
    e.terminator = [op.TerminateInvocation if is_allowed else op.Kill]


@INTRINSIC.handles(intr.is_helper_invocation)
def is_helper(e: Emitter) -> None:
    e.result(op.IsHelperInvocationEXT, Base.bool, [])


@INTRINSIC.handles(*_EMITS)
def emit(e: Emitter) -> None:
    plain, of_stream = _EMITS[e.n.op(e.node)]
    if e.index(0) or e.m.has(Capability.GeometryStreams):
        e.m.run(of_stream, [e.m.uint(e.index(0))])
    else:
        e.m.run(plain, [])


@INTRINSIC.handles(intr.set_vertex_and_primitive_count)
def set_outputs(e: Emitter) -> None:
    e.m.run(op.SetMeshOutputsEXT, [unsigned(e, e.source(0)), unsigned(e, e.source(1))])


@INTRINSIC.handles(intr.launch_mesh_workgroups, intr.launch_mesh_workgroups_with_payload_deref)
def launch(e: Emitter) -> None:
    payload = [pointer(e, e.source(1)).id] if e.n.sources(e.node) == 2 else []
    e.terminator = [op.EmitMeshTasksEXT, *(read(e, e.source(0), axis, 1, Base.uint) for axis in range(3)), *payload]


@INTRINSIC.handles(intr.shader_clock)
def clock(e: Emitter) -> None:
    m = e.m
    if "SPV_AMD_gcn_shader" in m.target.extensions and not m.has(Capability.ShaderClockKHR):
        time = m.extended(AMD_GCN.name.encode(), amd_gcn_shader.TimeAMD, m.vector(Base.uint64_t, 1), [])
        e.result(op.Bitcast, Base.uint, [time])
    else:
        e.result(op.ReadClockKHR, Base.uint, [m.uint(tables.SCOPES[e.index(0)])])


@INTRINSIC.handles(intr.printf)
def printf(e: Emitter) -> None:
    """An argument has the type that its conversion names."""
    m, text = e.m, e.n.text(e.index(0))
    letters = [letter for letter in _CONVERSION.findall(text) if letter]
    operands = [m.string(text)]
    for index in range(e.n.sources(e.node)):
        source, letter = e.source(index), letters[index] if index < len(letters) else b"u"
        base, bits = own_base(e, source), e.n.bits(source)
        if bits > 8 and letter in b"aAeEfFgG":
            base = float_base(bits)
        elif bits > 1 and letter in b"di":
            base = signed_base(bits)
        operands.append(whole(e, source, base if base != PAIR else Base.uint64_t))
    m.need(NON_SEMANTIC)
    m.extended(DEBUG_PRINTF.name.encode(), debug_printf.DebugPrintf, m.type(op.TypeVoid, []), operands)
    e.define(m.uint(0), Base.uint, 1)


@INTRINSIC.handles(intr.debug_break)
def debug_break(e: Emitter) -> None:
    e.m.need(NON_SEMANTIC)
    e.m.extended(DEBUG_BREAK.name.encode(), messages.DEBUG_BREAK_NUMBER, e.m.type(op.TypeVoid, []), [])


@INTRINSIC.handles(intr.abort)
def abort(e: Emitter) -> None:
    message = pointer(e, e.source(0))
    laid_out = type_of(e, e.n.datum(e.source(0), DerefField.type), Layout.explicit)
    e.terminator = [op.AbortKHR, laid_out, e.m.unary(op.Load, message.pointee, message.id)]


# Vendors


@INTRINSIC.handles(intr.load_tile_image)
def read_tile(e: Emitter) -> None:
    attachment = [Opaque(e, e.source(1), 0).load(e)] if e.n.sources(e.node) == 2 else []
    sample = [] if e.n.is_zero(e.source(0)) else [integers(e, e.source(0))]
    e.result(_TILE_READS[e.index(0)][0], e.index(1), [*attachment, *sample])


@TEXTURE.handles(TexOp.fragment_mask_fetch_amd, TexOp.fragment_fetch_amd)
def fetch_fragment(e: Emitter) -> None:
    image, fragment = texture_of(e, TexSrc.texture_deref, TexFlag.texture_non_uniform), source_of(e, TexSrc.ms_index)
    operands = [image.image(e), integers(e, source_of(e, TexSrc.coord)), *([unsigned(e, fragment)] if fragment else [])]
    e.result(op.FragmentFetchAMD if fragment else op.FragmentMaskFetchAMD, e.index(TexField.dest_type), operands)


def _decorate(e: Emitter, opaque: Opaque, decoration: int) -> None:
    e.m.mark(opaque.place.root, NO_MEMBER, decoration)
    e.m.mark(opaque.place.id, NO_MEMBER, decoration)


@TEXTURE.handles(*_PROCESSINGS)
def process_image(e: Emitter) -> None:
    """QCOM's image processing, whose textures and samplers must be decorated for it."""
    operation = e.n.op(e.node)
    image = texture_of(e, TexSrc.texture_deref, TexFlag.texture_non_uniform)
    operands = [
        sampled_texture(e, image),
        (floats if operation <= TexOp.box_filter_qcom else unsigned)(e, source_of(e, TexSrc.coord)),
    ]
    if operation == TexOp.box_filter_qcom:
        operands.append(floats(e, source_of(e, TexSrc.box_size)))
    else:
        second = texture_of(e, TexSrc.texture_2_deref, TexFlag.texture_non_uniform)
        samplers = [
            texture_of(e, kind, TexFlag.sampler_non_uniform) for kind in (TexSrc.sampler_deref, TexSrc.sampler_2_deref)
        ]
        operands.append(second.sampled(e, samplers[1]))
        if operation == TexOp.sample_weighted_qcom:
            _decorate(e, second, Decoration.WeightTextureQCOM)
        else:
            operands += [unsigned(e, source_of(e, kind)) for kind in (TexSrc.ref_coord, TexSrc.block_size)]
            for texture in image, second:
                _decorate(e, texture, Decoration.BlockMatchTextureQCOM)
            for sampler in samplers if operation in _WINDOWS else []:
                _decorate(e, sampler, Decoration.BlockMatchSamplerQCOM)
    e.result(_PROCESSINGS[operation][0], e.index(TexField.dest_type), operands)
