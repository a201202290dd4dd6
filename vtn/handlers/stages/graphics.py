"""Derivatives, interpolation, discards and the vertices of a geometry shader."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import BOOL, Def, shape_of
from nir.enums import Info, Jump, Mode, Scope, Semantics
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import float_controls, producers
from vtn.core.dispatch import CORE, GLSL
from vtn.core.function import DEMOTED
from vtn.core.matching import match_type
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.core.uses import expect_quads
from vtn.core.values import next_pointer
from vtn.handlers.memory.barriers import barrier
from vtn.spirv.generated import glsl, op
from vtn.spirv.generated.enums import ExecutionMode, StorageClass
from vtn.tables.rules import ANY, AS_RESULT, BOOL_SCALAR, FLOAT, FLOATS, INT32, INT_SCALAR, OF_2, POINTER, VECTOR
from vtn.tables.stages import FRAGMENT, GEOMETRY

_INTERLOCKED: Final = (1 << Mode.image) | (1 << Mode.ssbo) | (1 << Mode.global_)
_DERIVES: Final = Signature(FLOATS, AS_RESULT)
_IN_FRAGMENTS: Final = Signature(ANY, stages=FRAGMENT)


def _derivative(t: Translator, intrinsic: i64, value: Def) -> Def:
    expect_quads(t)
    made = t.b.start_intrinsic(intrinsic, shape_of(value), 1)
    t.b.source(value)
    return made


def derivative(t: Translator) -> None:
    float_controls.apply(t, t.type)
    t.define(_derivative(t, t.argument, t.ssa()))


CORE.add(
    derivative,
    {
        op.DPdx: intr.ddx,
        op.DPdy: intr.ddy,
        op.DPdxFine: intr.ddx_fine,
        op.DPdyFine: intr.ddy_fine,
        op.DPdxCoarse: intr.ddx_coarse,
        op.DPdyCoarse: intr.ddy_coarse,
    },
    takes=_DERIVES,
)


def width(t: Translator) -> None:
    float_controls.apply(t, t.type)
    value, b = t.ssa(), t.b
    along_x, along_y = _derivative(t, t.argument, value), _derivative(t, t.second, value)
    t.define(b.alu2(alu.fadd, b.alu1(alu.fabs, along_x), b.alu1(alu.fabs, along_y)))


CORE.add(
    width,
    {
        op.Fwidth: (intr.ddx, intr.ddy),
        op.FwidthFine: (intr.ddx_fine, intr.ddy_fine),
        op.FwidthCoarse: (intr.ddx_coarse, intr.ddy_coarse),
    },
    takes=_DERIVES,
)


def interpolate(t: Translator) -> None:
    sources: list[int] = [next_pointer(t)]
    if t.operand_type().storage != StorageClass.Input:
        raise t.unexpected(t.operand, "a pointer to an input")
    match_type(t, t.type, t.operand_type().element, "the result")
    if t.argument != intr.interp_deref_at_centroid:
        sources.append(t.ssa())
    t.define(t.b.intrinsic(t.argument, t.type.shape, sources))


GLSL.add(
    interpolate,
    {glsl.InterpolateAtCentroid: intr.interp_deref_at_centroid},
    takes=Signature(FLOATS, POINTER, stages=FRAGMENT),
)
GLSL.add(
    interpolate,
    {glsl.InterpolateAtSample: intr.interp_deref_at_sample},
    takes=Signature(FLOATS, POINTER, INT32, stages=FRAGMENT),
)
GLSL.add(
    interpolate,
    {glsl.InterpolateAtOffset: intr.interp_deref_at_offset},
    takes=Signature(FLOATS, POINTER, VECTOR & FLOAT & OF_2, stages=FRAGMENT),
)


def demote(t: Translator) -> None:
    t.b.start_intrinsic(intr.demote, 0, 0)


CORE.add(demote, op.DemoteToHelperInvocation, takes=_IN_FRAGMENTS)


def begin_interlock(t: Translator) -> None:
    """A critical section sees what the one before it wrote."""
    if not any(
        t.has_mode(mode)
        for mode in range(ExecutionMode.PixelInterlockOrderedEXT, ExecutionMode.ShadingRateInterlockUnorderedEXT + 1)
    ):
        raise t.invalid("a critical section needs an execution mode that says what it is interlocked with")
    t.b.start_intrinsic(intr.begin_invocation_interlock, 0, 0)
    barrier(t, Scope.none, Scope.device, Semantics.acq, _INTERLOCKED)


CORE.add(begin_interlock, op.BeginInvocationInterlockEXT, takes=_IN_FRAGMENTS)


def end_interlock(t: Translator) -> None:
    barrier(t, Scope.none, Scope.device, Semantics.rel, _INTERLOCKED)
    t.b.start_intrinsic(intr.end_invocation_interlock, 0, 0)


CORE.add(end_interlock, op.EndInvocationInterlockEXT, takes=_IN_FRAGMENTS)


def is_helper(t: Translator) -> None:
    t.define(t.b.start_intrinsic(intr.is_helper_invocation, BOOL, 0))


CORE.add(is_helper, op.IsHelperInvocationEXT, takes=Signature(BOOL_SCALAR, stages=FRAGMENT))


def kill(t: Translator) -> None:
    demotes = (t.argument == op.Kill or t.options.lower_terminate_to_discard) and producers.kill_demotes(t)
    t.b.start_intrinsic(intr.demote if demotes else intr.terminate, 0, 0)
    if demotes:
        t.b.set_info(Info.kill_demotes, 1)
    t.leaves_by = DEMOTED if demotes else Jump.halt


CORE.add(kill, op.Kill, op.TerminateInvocation, takes=_IN_FRAGMENTS)


def emit(t: Translator) -> None:
    t.b.intrinsic(t.argument, 0, [], [t.literal() if t.more() else i64(0)])


CORE.add(
    emit,
    {
        op.EmitVertex: intr.emit_vertex,
        op.EndPrimitive: intr.end_primitive,
        op.EmitStreamVertex: intr.emit_vertex,
        op.EndStreamPrimitive: intr.end_primitive,
    },
    takes=Signature(ANY, INT_SCALAR, stages=GEOMETRY),
)
