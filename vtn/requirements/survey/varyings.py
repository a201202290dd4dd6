"""Inputs and outputs: the locations and components that they take, and the totals of the stages that emit several."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from nir.enums import Mode, Stage
from vtn.core import decorations
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.requirements.survey.layouts import Has, capped, times
from vtn.requirements.survey.memory import Memory
from vtn.requirements.survey.state import NONE, Survey
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import BuiltIn, Capability, Decoration
from vtn.tables.stages import READS_VERTICES, STAGE_NAMES, has_stage

_COMPONENTS: Final = 4  # This many make a location.
_TRACKED: Final = 62  # Below this location, variables that share one are known to. No device has more.
_INPUT_LIMITS: Final = [f"max_{stage}_input_components" for stage in STAGE_NAMES]
_OUTPUT_LIMITS: Final = [f"max_{stage}_output_components" for stage in STAGE_NAMES]


@final
@mypyc_attr(free_list_len=1)
class _Space:
    """The inputs, or the outputs of each vertex, or those of each patch or primitive."""

    def __init__(self) -> None:
        self.end: i64 = 0  # This is one past the highest location.
        self.locations: i64 = 0
        self.components: i64 = 0  # These are of the variables that have a location.
        self.built_in_components: i64 = 0
        self.distances: i64 = 0  # This counts clip and cull distances together.
        self.start: i64 = 0  # This is the variable with the highest location, or else the first built-in.
        self._taken: i64 = 0

    def add(self, s: Survey, location: i64, type_: Type) -> None:
        end = location + type_.slots
        if end > self.end:
            self.end, self.start = end, s.t.start
        self.components = capped(self.components + s.layouts.of(type_).components)
        self.locations += max(end - max(location, _TRACKED), 0)
        for each in range(location, min(end, _TRACKED)):
            self.locations += 1 - ((self._taken >> each) & 1)
            self._taken |= 1 << each

    def all_components(self) -> i64:
        return self.components + self.built_in_components

    def all_locations(self) -> i64:
        return self.locations + (self.built_in_components + _COMPONENTS - 1) // _COMPONENTS


@final
@mypyc_attr(free_list_len=1)
class _Said:
    """What the decorations of a variable say, with those of its block's members."""

    def __init__(self, t: Translator, id_: i64, struct: i64) -> None:
        self.location: i64 = NONE
        self.built_in: i64 = NONE
        self.is_second_source = False
        self.is_patch = False
        self.is_per_primitive = False
        self.is_per_vertex = False
        self.is_per_view = False
        self.is_per_task = False
        self.has_built_in_members = False
        self.has_located_members = False
        self._read(t, id_, False)
        self._read(t, struct, True)

    def _read(self, t: Translator, id_: i64, is_struct: bool) -> None:
        entry = decorations.first_entry(t, id_) if id_ != 0 else i64(0)
        while entry != 0:
            decoration = decorations.decoration_of(t, entry)
            if decoration == Decoration.Location and is_struct:
                self.has_located_members = True
            elif decoration == Decoration.Location:
                self.location = decorations.operand_of(t, entry)
            elif decoration == Decoration.BuiltIn and is_struct:
                self.has_built_in_members = True
            elif decoration == Decoration.BuiltIn:
                self.built_in = decorations.operand_of(t, entry)
            elif decoration == Decoration.Index:
                self.is_second_source = decorations.operand_of(t, entry) != 0
            else:
                self.is_patch = self.is_patch or decoration == Decoration.Patch
                self.is_per_primitive = self.is_per_primitive or decoration == Decoration.PerPrimitiveEXT
                self.is_per_vertex = self.is_per_vertex or decoration == Decoration.PerVertexKHR
                self.is_per_view = self.is_per_view or (decoration == Decoration.PerViewNV and not is_struct)
                self.is_per_task = self.is_per_task or decoration == Decoration.PerTaskNV
            entry = decorations.next_entry(t, entry)


@final
@mypyc_attr(free_list_len=1)
class _Watched:
    """Built-ins that count only once they are accessed, since compilers declare them whether or not they are."""

    def __init__(self, space: _Space, type_: Type, is_arrayed: bool, built_ins: vec[i64]) -> None:
        self.space: Final = space
        self.type: Final = type_  # This is the type for one vertex.
        self.is_arrayed: Final = is_arrayed
        self.built_ins: Final = built_ins  # It has one for each member of a block, which becomes NONE once it counts.


def _of_members(t: Translator, struct: Type, decoration: i64) -> vec[i64]:
    """The operand of a decoration on each member, or NONE."""
    found = vec[i64]([NONE] * len(struct.members))
    entry = decorations.first_entry(t, struct.id)
    while entry != 0:
        if decorations.decoration_of(t, entry) == decoration and decorations.member_of(t, entry) >= 0:
            found[decorations.member_of(t, entry)] = decorations.operand_of(t, entry)
        entry = decorations.next_entry(t, entry)
    return found


def _is_distance(built_in: i64) -> bool:
    return built_in == BuiltIn.ClipDistance or built_in == BuiltIn.CullDistance


def _takes_components(built_in: i64, is_input: bool) -> bool:
    """Whether it passes between stages as a varying does."""
    if built_in == BuiltIn.Position or built_in == BuiltIn.PointSize or _is_distance(built_in):
        return True
    if built_in == BuiltIn.PrimitiveShadingRateKHR or built_in == BuiltIn.CullPrimitiveEXT:
        return True
    return not is_input and built_in in (BuiltIn.Layer, BuiltIn.ViewportIndex, BuiltIn.PrimitiveId)


@final
@mypyc_attr(free_list_len=1)
class Varyings:
    def __init__(self) -> None:
        self.inputs: Final = _Space()
        self.outputs: Final = _Space()
        self.grouped: Final = _Space()  # These are the outputs of a patch, or of each primitive of a mesh.
        self.has_second_source = False
        self.watched: dict[int, _Watched] | None = None  # The key is the variable.

    def variable(self, s: Survey, type_: Type, is_input: bool, memory: Memory) -> None:
        t, inner = s.t, type_.innermost()
        said = _Said(t, s.result, inner.id if (inner.traits & Trait.qualified) != 0 else i64(0))
        if said.is_per_task:
            memory.add_payload(s, type_)
            return
        if s.has_small_types and (s.layouts.of(inner).has & Has.bits16) != 0:
            s.vulkan_feature("input_output_16bit")
        self.has_second_source = self.has_second_source or said.is_second_source
        if is_input:
            space, is_arrayed = self.inputs, said.is_per_vertex or has_stage(READS_VERTICES, t.stage)
        else:
            space = self.grouped if said.is_patch or said.is_per_primitive else self.outputs
            is_arrayed = t.stage == Stage.tess_ctrl or t.stage == Stage.mesh
        is_arrayed = is_arrayed and not said.is_patch and type_.kind == Kind.array
        if is_arrayed:
            type_ = type_.element
        if said.is_per_view and type_.kind == Kind.array:
            type_ = type_.element

        if said.has_built_in_members:
            self._watch(s, _Watched(space, inner, is_arrayed, _of_members(t, inner, Decoration.BuiltIn)))
        elif _is_distance(said.built_in) or said.built_in in (BuiltIn.PointSize, BuiltIn.TaskCountNV):
            self._watch(s, _Watched(space, type_, is_arrayed, vec[i64]([said.built_in])))
        elif said.built_in != NONE:
            self._built_in(s, space, said.built_in, type_)
        elif said.has_located_members and type_.kind == Kind.struct:
            location, stated = max(said.location, 0), _of_members(t, type_, Decoration.Location)
            for index in range(len(stated)):  # A member without a Location follows the one before it.
                location = stated[index] if stated[index] != NONE else location
                space.add(s, location, type_.members[index])
                location += type_.members[index].slots
        elif said.has_located_members:
            space.add(s, max(said.location, _of_members(t, inner, Decoration.Location)[0], 0), type_)
        elif said.location != NONE:
            space.add(s, said.location, type_)

    def _watch(self, s: Survey, watched: _Watched) -> None:
        if self.watched is None:
            self.watched = {}
        self.watched[s.result] = watched
        is_initialized = s.t.more()  # That writes every member, as a store does.
        for index in range(len(watched.built_ins)):  # A declared capability says that distances are used.
            built_in = watched.built_ins[index]
            capability = Capability.ClipDistance if built_in == BuiltIn.ClipDistance else Capability.CullDistance
            if is_initialized or (_is_distance(built_in) and s.t.capabilities.has(capability)):
                self._count_member(s, watched, index)

    def access(self, s: Survey, pointer: i64, is_chain: bool) -> None:
        """The next operands are the indices of a chain, or the value of a store."""
        mode = s.t.ids.type_of(pointer).mode
        if (mode != Mode.shader_in and mode != Mode.shader_out) or self.watched is None:
            return
        watched = self.watched.get(pointer)
        if watched is None:
            return
        if watched.type.kind != Kind.struct and watched.built_ins[0] == BuiltIn.TaskCountNV:
            s.total("max_task_nv_count", s.literal(), s.t.start)
        elif watched.type.kind != Kind.struct:
            self._count_member(s, watched, 0)
        elif is_chain:
            s.skip(1 if watched.is_arrayed else 0)
            self._count_member(s, watched, s.literal())
        elif s.t.opcode() == op.Store:  # Compilers load whole blocks that they hardly use, but a store writes it all.
            for index in range(len(watched.built_ins)):
                self._count_member(s, watched, index)

    def _count_member(self, s: Survey, watched: _Watched, index: i64) -> None:
        if index >= 0 and index < len(watched.built_ins) and watched.built_ins[index] != NONE:
            type_ = watched.type.members[index] if watched.type.kind == Kind.struct else watched.type
            self._built_in(s, watched.space, watched.built_ins[index], type_)
            watched.built_ins[index] = NONE

    def _built_in(self, s: Survey, space: _Space, built_in: i64, type_: Type) -> None:
        t = s.t
        if _takes_components(built_in, space is self.inputs):
            space.built_in_components = capped(space.built_in_components + s.layouts.of(type_).components)
            space.start = space.start or t.start
        if _is_distance(built_in) and type_.kind == Kind.array:
            is_clip = built_in == BuiltIn.ClipDistance
            s.feature("clip_distance" if is_clip else "cull_distance")
            s.limit("max_clip_distances" if is_clip else "max_cull_distances", type_.length)
            if space.distances != 0:
                s.limit("max_clip_and_cull_distances", space.distances + type_.length)
            space.distances += type_.length
        elif built_in == BuiltIn.PointSize and has_stage(READS_VERTICES, t.stage):
            s.vulkan_feature("tessellation_geometry_point_size")
        elif built_in == BuiltIn.SampleMask and type_.kind == Kind.array:
            s.limit("max_sample_mask_words", type_.length)
        elif built_in == BuiltIn.PrimitiveShadingRateKHR and t.stage == Stage.mesh and not s.is_nv:
            s.feature("mesh_shading_rate")

    def finish(self, s: Survey, memory: Memory) -> None:
        stage, inputs, outputs, grouped = s.t.stage, self.inputs, self.outputs, self.grouped
        start = outputs.start or grouped.start
        if stage == Stage.vertex:
            s.total("max_vertex_inputs", inputs.end, inputs.start)
        elif stage <= Stage.fragment:
            s.total(_INPUT_LIMITS[stage], max(_COMPONENTS * inputs.end, inputs.all_components()), inputs.start)
        if stage == Stage.fragment:
            s.total("max_fragment_outputs", outputs.end, start)
            s.total("max_dual_source_outputs", outputs.end if self.has_second_source else i64(0), start)
        elif stage < Stage.fragment or stage == Stage.mesh:
            components = outputs.all_components() + (grouped.all_components() if stage == Stage.mesh else i64(0))
            s.total(_OUTPUT_LIMITS[stage], max(_COMPONENTS * max(outputs.end, grouped.end), components), start)

        all_vertices = times(s.vertices, outputs.all_components())
        if stage == Stage.geometry:
            s.total("max_geometry_total_components", all_vertices, start)
        elif stage == Stage.tess_ctrl:
            s.total("max_tess_ctrl_patch_components", grouped.components, grouped.start)
            s.total("max_tess_ctrl_total_components", all_vertices + grouped.components, start)
        elif stage == Stage.mesh and s.is_nv:
            size = times(all_vertices + times(s.primitives, grouped.all_components()), 4)
            s.total("max_mesh_nv_bytes", size + memory.shared(), start or memory.start)
        elif stage == Stage.mesh and start != 0:
            s.t.start = start
            per_vertex, per_primitive = outputs.all_locations(), grouped.all_locations()
            s.t.require(("mesh_output", s.vertices, per_vertex, s.primitives, per_primitive, memory.payload))
