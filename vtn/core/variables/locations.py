"""The rules for an input or output: its type and stage if it is a built-in, and else the locations that it takes."""

from __future__ import annotations

from typing import Final

from librt.vecs import extend
from mypy_extensions import i64

from nir.enums import Base, Interp, Mode, Stage, VarField, VarFlag
from vtn.core import decorations
from vtn.core.ids import Mark
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.core.uses import use_capability
from vtn.core.variables.faults import condemn, refuse_on_use, warn_on_use
from vtn.core.variables.fields import HAS_LOCATION, ROW
from vtn.core.vectors import put, zeros
from vtn.spirv.generated.enums import BuiltIn, Capability, Decoration, ExecutionMode
from vtn.spirv.names import name_of
from vtn.tables.builtins import BuiltInRow
from vtn.tables.enablers import COMMON
from vtn.tables.rules import INT32, SIGNS, Width, describe_rule
from vtn.tables.stages import FRAGMENT, MESH, READS_VERTICES, STAGE_NAMES, TESS_EVAL, VERTEX, has_stage

MAX_LOCATION: Final = 4096  # Overlaps are looked for below this, which is far past the limit of any device.
_COMPONENTS: Final = 4
_ALL_COMPONENTS: Final = 15
_PLAIN_STAGES: Final[i64] = VERTEX | READS_VERTICES | FRAGMENT
_INTERPOLATING: Final[i64] = VarFlag.centroid | VarFlag.sample


def _name(t: Translator, id_: i64, row: i64) -> str:
    return t.describe(id_) if row == 0 else f"member {row // ROW - 1} of {t.describe(id_)}"


def check_built_in(t: Translator, id_: i64, row: i64, type_: Type, number: i64, built_in: BuiltInRow) -> None:
    is_output = t.fields[row + VarField.mode] == Mode.shader_out
    if not has_stage(built_in.writers if is_output else built_in.readers, t.stage):
        role = f"an {'out' if is_output else 'in'}put of a {STAGE_NAMES[t.stage]} shader"
        refuse_on_use(
            t, id_, f"{_name(t, id_, row)} is the built-in {name_of('BuiltIn', number)}, which cannot be {role}"
        )
    if t.kernel:
        return
    forbidden = built_in.type.forbidden
    if (type_.classes & forbidden) != 0 and not (
        _may_be_arrayed(t, row, type_) and (type_.element.classes & forbidden) == 0
    ):
        expected = f"expected {describe_rule(built_in.type, '', '')} for the built-in {name_of('BuiltIn', number)}"
        fault = f"{_name(t, id_, row)} is of type {type_.describe()}, {expected}"
        if number == BuiltIn.SampleMask and (type_.classes & INT32.forbidden) == 0:  # naga leaves out the array.
            t.warn(fault)
        else:
            condemn(t, id_, fault)
    if t.fields[row + HAS_LOCATION] != 0 and row == 0:
        t.warn(f"{_name(t, id_, row)} is a built-in, so its Location is ignored")
    if t.vulkan and row == 0:
        _check_qualifiers(t, id_, type_, number, is_output)
    if (
        is_output
        and (number == BuiltIn.Layer or number == BuiltIn.ViewportIndex)
        and has_stage(VERTEX | TESS_EVAL, t.stage)
    ):
        own = Capability.ShaderLayer if number == BuiltIn.Layer else Capability.ShaderViewportIndex
        if not t.capabilities.has(own):
            use_capability(
                t, Capability.ShaderViewportIndexLayerEXT, f"{name_of('BuiltIn', number)} before the geometry stage"
            )
    if number == BuiltIn.FragDepth and t.vulkan and not t.has_mode(ExecutionMode.DepthReplacing):
        warn_on_use(t, id_, "a shader that writes FragDepth needs the execution mode DepthReplacing")
    if number < COMMON and t.vulkan and t.ids.has(id_, Mark.interface):
        seen = t.built_in_outputs if is_output else t.built_in_inputs
        if ((seen >> number) & 1) != 0:
            t.warn(f"the entry point has two variables for the built-in {name_of('BuiltIn', number)}")
        if is_output:
            t.built_in_outputs |= 1 << number
        else:
            t.built_in_inputs |= 1 << number


def _check_qualifiers(t: Translator, id_: i64, type_: Type, number: i64, is_output: bool) -> None:
    """A built-in has these properties anyway, but Vulkan wants its variable to say so."""
    if number == BuiltIn.TessLevelOuter or number == BuiltIn.TessLevelInner:
        levels = 4 if number == BuiltIn.TessLevelOuter else 2
        if type_.length != levels:
            warn_on_use(t, id_, f"{t.describe(id_)} has {type_.length} levels, expected {levels}")
        if decorations.find(t, id_, Decoration.Patch) == 0:
            t.warn(f"{t.describe(id_)} is a tessellation level, which must be decorated Patch")
    elif (
        t.stage == Stage.fragment
        and not is_output
        and type_.is_integer()
        and decorations.find(t, id_, Decoration.Flat) == 0
    ):
        t.warn(f"{t.describe(id_)} is an input of type {type_.describe()}, which must be decorated Flat")


def _may_be_arrayed(t: Translator, row: i64, type_: Type) -> bool:
    """Whether the outermost array may count vertices or primitives."""
    return (
        row == 0
        and type_.kind == Kind.array
        and (has_stage(READS_VERTICES | MESH, t.stage) or (t.fields[VarField.flags] & VarFlag.per_vertex) != 0)
    )


def check_varying(t: Translator, id_: i64, row: i64, type_: Type) -> None:
    """`type_` is that of one vertex or primitive."""
    fields = t.fields
    if fields[row + HAS_LOCATION] == 0:
        fault = f"{_name(t, id_, row)} has no Location, and is not a built-in"
        if type_.slots == 0:
            t.warn(fault)
        elif (fields[row + VarField.flags] & VarFlag.passthrough) == 0:
            condemn(t, id_, fault)
        return
    is_output = fields[row + VarField.mode] == Mode.shader_out
    is_fragment_input = t.stage == Stage.fragment and not is_output
    flags, interpolation = fields[row + VarField.flags], fields[row + VarField.interpolation]
    if is_fragment_input:
        is_smooth = interpolation != Interp.flat and interpolation != Interp.explicit
        if (
            is_smooth
            and (flags & (VarFlag.per_vertex | VarFlag.per_primitive)) == 0
            and (type_.classes & (SIGNS | Width.bits64)) != 0
        ):
            t.warn(f"{_name(t, id_, row)} is an input of type {type_.describe()}, which must be decorated Flat")
    elif (
        (t.stage == Stage.fragment or (t.stage == Stage.vertex and not is_output))
        and row == 0
        and type_.kind != Kind.struct
        and (interpolation != 0 or (flags & _INTERPOLATING) != 0)
    ):
        t.warn(f"{_name(t, id_, row)} is not interpolated, so its decorations for that are ignored")
    if has_stage(_PLAIN_STAGES, t.stage) and t.ids.has(id_, Mark.interface):
        # Inputs, outputs, and of each those that are for a patch or for the second blend source, never collide.
        is_second = (flags & VarFlag.patch) != 0 or (t.stage == Stage.fragment and fields[row + VarField.index] != 0)
        plane = _COMPONENTS * ((2 if is_output else 0) + (1 if is_second else 0))
        _take(t, id_, row, type_, fields[row + VarField.location], plane)


def _take(t: Translator, id_: i64, row: i64, type_: Type, location: i64, plane: i64) -> None:
    """Recursion is bounded by the depth of types, and the work by MAX_LOCATION."""
    if type_.is_composite():
        for index in range(type_.length):
            if location >= MAX_LOCATION or type_.slots == 0 or t.ids.has(id_, Mark.faulty):
                return
            _take(t, id_, row, type_.part(index), location, plane)
            location += type_.part(index).slots
        return
    component, words = t.fields[row + VarField.component], type_.length * (2 if type_.bits() == 64 else 1)
    if type_.base == Base.bool or type_.kind >= Kind.image:
        condemn(t, id_, f"{_name(t, id_, row)} holds a value of type {type_.describe()}, which no location can")
    elif component != 0 and (component + words > _COMPONENTS or (type_.bits() == 64 and (component & 1) != 0)):
        condemn(t, id_, f"{_name(t, id_, row)} has Component {component}, where a {type_.describe()} does not fit")
    else:
        components = ((1 << min(words, 2 * _COMPONENTS)) - 1) << component
        while components != 0 and location < MAX_LOCATION:
            _take_components(t, id_, row, location, (components & _ALL_COMPONENTS) << plane)
            components, location = components >> _COMPONENTS, location + 1


def _take_components(t: Translator, id_: i64, row: i64, location: i64, components: i64) -> None:
    if location >= len(t.locations):
        t.locations = extend(t.locations, zeros(location + 16))
    if (t.locations[location] & components) != 0:
        condemn(t, id_, f"{_name(t, id_, row)} takes a component of location {location} that another variable has")
    put(t.locations, location, t.locations[location] | components)
