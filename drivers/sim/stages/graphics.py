"""Graphics stages: moves inputs into a shader's variables, and its outputs out of them."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

import nir
from drivers.errors import ExecutionError, UsageError
from drivers.formats import Array
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.checking.findings import Invocation, Namer
from drivers.sim.checking.report import Report
from drivers.sim.checking.values import contents
from drivers.sim.checking.values.shadows import whole
from drivers.sim.lanes import Dtype, Fault, Mask, bit_patterns
from drivers.sim.machine import MEMORY_LIMIT, Machine, Program, Run
from drivers.sim.memory.polling import Polling
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from drivers.sim.raster.stage import (
    Emission,
    Inputs,
    Interpolation,
    Outputs,
    Slot,
    Stage,
    StageInfo,
    Values,
    origin_slot,
)
from drivers.sim.stages.cells import bit_cells, cells, never_written, origin_cells, read_outputs, unwritten
from drivers.sim.stages.compiled import CompiledStage
from drivers.sim.stages.interface import Port, Scalar
from nir.views.datatypes import align

_WIDE = 1 << 10  # lanes, past which a step takes longer than its fixed cost
_PATIENCE = 1 << 26  # steps of all lanes together, after which a loop may be endless

# SPIR-V's name, type and length of each system value that the pipeline supplies.
SYSTEM_VALUES = {
    "vertex_id": ("VertexIndex", "i4", 1),
    "instance_index": ("InstanceIndex", "i4", 1),
    "base_vertex": ("IndexedBaseVertex", "i4", 1),
    "first_vertex": ("BaseVertex", "i4", 1),
    "base_instance": ("BaseInstance", "i4", 1),
    "draw_id": ("DrawIndex", "i4", 1),
    "invocation_id": ("InvocationId", "i4", 1),
    "primitive_id": ("PrimitiveId", "i4", 1),
    "vertices_in": ("PatchVertices", "i4", 1),
    "tess_coord": ("TessCoord", "f4", 3),
    "frag_coord": ("FragCoord", "f4", 4),
    "point_coord": ("PointCoord", "f4", 2),
    "front_face": ("FrontFacing", "?", 1),
    "sample_id": ("SampleId", "i4", 1),
    "sample_pos": ("SamplePosition", "f4", 2),
    "sample_mask_in": ("SampleMask", "i4", 1),
    "layer_id": ("Layer", "i4", 1),
    "frag_shading_rate": ("ShadingRateKHR", "i4", 1),
    "barycentric_persp_coord": ("BaryCoordKHR", "f4", 3),
    "barycentric_linear_coord": ("BaryCoordNoPerspKHR", "f4", 3),
}


class Invocations(Machine):
    """The lanes of one call of `Stage.run`, and the padding after them."""

    def __init__(self, stage: "GraphicsStage", run: Run, inputs: Inputs, bindings: Bindings) -> None:
        program, group = stage.program, stage.patch_size or 1
        live = np.arange(align(inputs.lanes, int(np.lcm(program.lane_multiple, group)))) < inputs.lanes
        if (size := program.bytes_for(len(live), group)) > 2 * MEMORY_LIMIT:
            raise ExecutionError(f"{inputs.lanes} invocations need up to {size:,} bytes; run `max_lanes` at a time")
        super().__init__(program, program.bind(bindings, stage.physical), run, live, group)
        self.has_workgroups = False
        self.stage = stage
        self.inputs = inputs
        self.killed = np.zeros(self.lanes, bool)
        self.emissions: list[Emission] = []
        self.emitted = np.zeros(inputs.lanes, np.int64)
        self.in_primitive: dict[int, Array] = {}  # by stream
        if inputs.helpers.any():
            self.helpers = self.padded(inputs.helpers)

    def padded(self, value: Array) -> Array:
        missing = self.lanes - value.shape[-1]
        return np.pad(value, [(0, 0)] * (value.ndim - 1) + [(0, missing)]) if missing else value

    def kill(self, lanes: Array) -> None:
        super().kill(lanes)
        self.killed |= lanes

    @cached_property
    def namer(self) -> Namer:
        stage = self.stage.info.stage
        if stage == "fragment":
            return partial(_name_fragment, self.system_value("frag_coord"))
        names = {"vertex": ("vertex_id", "instance_index")}.get(stage, ("primitive_id", "invocation_id"))
        return partial(_name_invocation, stage, {SYSTEM_VALUES[name][0]: self.system_value(name)[0] for name in names})

    def run(self, bindings: Bindings) -> None:
        self.start(self.live)
        if self.advance(_PATIENCE // self.lanes if self.lanes > _WIDE else None):
            self._probe(bindings)
            self.advance()

    def _probe(self, bindings: Bindings) -> None:
        """A few lanes reach the step limit far sooner than a whole batch. As helpers, they write nothing."""
        if Polling(self.stage.shader).loops_on_own_writes():
            return
        width = int(np.lcm(max(self.program.lane_multiple, 4), self.group))
        first = self.mask.first // width * width
        few = _Few(self.inputs, slice(first, min(first + width, self.inputs.lanes)))
        try:
            Invocations(self.stage, Run(self.report, None, None, {}), few, bindings).run(bindings)
        except ExecutionError as error:
            if error.finding.kind == "step-limit":
                raise

    def make_system_value(self, name: str) -> Array:
        if name == "instance_id":
            difference: Array = self.system_value("instance_index") - self.system_value("base_instance")
            return difference
        if name not in SYSTEM_VALUES:
            return super().make_system_value(name)
        built_in, dtype, count = SYSTEM_VALUES[name]
        rows = [self.inputs.read((built_in, index), np.dtype(dtype)) for index in range(count)]
        return self.padded(bit_patterns(np.array(rows)))

    def fill(self, storage: Storage, region: Region) -> None:
        super().fill(storage, region)
        if storage.mode == "shader_in":
            self.read_inputs(storage, region, self.read_scalar)

    def read_inputs(self, storage: Storage, region: Region, read: Callable[[Scalar], Array]) -> None:
        port = self.stage.ports[storage]
        for scalar in port.scalars.values():
            _assign(cells(region, port, scalar), read(scalar))
            if self.settings.check and (origins := self._input_origins(storage, scalar)).any():
                _assign(bit_cells(region, port, scalar), np.where(origins, -1, 0))
                _assign(origin_cells(region, port, scalar), origins)

    def _input_origins(self, storage: Storage, scalar: Scalar) -> Array:
        origins = self.inputs.origins(scalar.slot, scalar.interpolation)
        if origins is None:
            return never_written(self, storage, scalar.slot, "it was read from {}, which no earlier stage writes,")
        return origins if origins.shape[-1] == 1 else self.padded(origins)

    def read_scalar(self, scalar: Scalar, offset: Array | None = None) -> Array:
        """`offset` overrides the place in the pixel at which it is interpolated."""
        if offset is not None:
            offset = offset[:, : self.inputs.lanes]
        elif scalar.place != "center" and self.stage.info.stage == "fragment":
            offset = self.inputs.centroid_offset() if scalar.place == "centroid" else self.inputs.sample_offset()
        return self.padded(self.inputs.read(scalar.slot, scalar.dtype, scalar.interpolation, offset))

    def emit(self, is_vertex: bool, stream: int) -> None:
        """Emit a vertex, or end a primitive. A lane that has reached OutputVertices is ignored, which bounds memory."""
        most, active = self.stage.info.output_vertices, self.mask.bits[: self.inputs.lanes]
        mask = active & (self.emitted < most)
        if is_vertex and self.settings.check and (beyond := active & ~mask).any():
            self.fail(Fault(f"more than the {most} declared vertices are emitted", int(beyond.argmax()), kind="limit"))
        in_primitive = self.in_primitive.setdefault(stream, np.zeros(len(mask), bool))
        if mask.any() and (is_vertex or (mask & in_primitive).any()):
            self.emissions.append(Emission(mask, self.outputs(mask, stream) if is_vertex else None, stream))
            self.emitted[mask] += is_vertex
            in_primitive[mask] = is_vertex
        for storage in self.stage.ports if is_vertex and self.settings.check else ():
            if storage.mode == "shader_out":
                contents.forget(self.region(storage), self.mask)

    def outputs(self, lanes: Array, stream: int = 0) -> Values:
        """`lanes` are those that put out a vertex now."""
        values: Values = {}
        for storage, port in self.stage.ports.items():
            if storage.mode == "shader_out":
                values |= read_outputs(self, self.stage.info.stage, storage, port, partial(self._own, port))
        for slot, use in self.stage.needed.get(stream, {}).items():
            self.require_output(values, slot, lanes, use)
        return values

    def require_output(self, values: Values, slot: Slot, lanes: Array, use: str) -> None:
        if self.settings.check and (origin_slot(slot) in values or slot not in values):
            origins = values.get(origin_slot(slot))
            if origins is None:
                origins = unwritten(self, self.stage.info.stage, None, slot)
            else:
                origins = self.padded(origins.repeat(self.group))
            if mask := Mask.of(self.padded(lanes)):
                self.require(whole(origins[None]), use, mask)

    def _own(self, port: Port, every: Array) -> Array:
        """Without the padding, and without the axis of vertices if there are none."""
        own = every[:, : self.inputs.lanes // self.group]
        return own[: self.group] if port.vertices else own[0]


class _Few(Inputs):
    """Some lanes of other inputs, as helpers."""

    def __init__(self, inputs: Inputs, lanes: slice) -> None:
        super().__init__(lanes.stop - lanes.start, {}, np.ones(lanes.stop - lanes.start, bool))
        self._inputs = inputs
        self._lanes = lanes

    def read(
        self, slot: Slot, dtype: Dtype, interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        offsets = None if offset is None else np.resize(offset.T, (self._inputs.lanes, 2)).T
        return self._inputs.read(slot, dtype, interpolation, offsets)[..., self._lanes]

    def centroid_offset(self) -> Array:
        return self._inputs.centroid_offset()[:, self._lanes]

    def sample_offset(self, sample: Array | None = None) -> Array:
        samples = None if sample is None else np.resize(sample, self._inputs.lanes)
        return self._inputs.sample_offset(samples)[:, self._lanes]


def _name_fragment(frag_coord: Array, lane: int) -> Invocation:
    x, y = frag_coord[:2, lane].view(np.float32).astype(int).tolist()
    return Invocation("fragment", f"the fragment at ({x}, {y})", pixel=(x, y))


def _name_invocation(stage: str, ids: dict[str, Array], lane: int) -> Invocation:
    own = {name: int(values[lane]) for name, values in ids.items()}
    text = ", ".join(f"{name} {value}" for name, value in own.items())
    return Invocation(stage, f"a {stage} invocation ({text})", tuple(own.values()))


def _assign(target: Array, value: Array) -> None:
    count = min(len(target), len(value)) if value.ndim == 2 else len(target)
    target[:count] = value[:count] if value.ndim == 2 else value


class GraphicsStage(CompiledStage, Stage):
    """A vertex, tessellation, geometry or fragment shader."""

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        super().__init__(source, shader, program, physical)
        self.info = _stage_info(shader)
        self.max_lanes = program.groups_at_once(128) * 128
        self.patch_size = self.info.output_vertices if self.info.stage == "tess_ctrl" else 0
        self.group = self.patch_size or self.group

    def run(self, inputs: Inputs, bindings: Bindings) -> Outputs:
        if not inputs.lanes:
            raise UsageError("a stage needs at least one invocation to run")
        if self._run is None:
            results: list[Outputs] = []
            policy = self.program.settings.policy
            Report.run(policy, lambda report: results.append(self.during(report, {}).run(inputs, bindings)))
            return results[-1]
        m = Invocations(self, self._run, inputs, bindings)
        if m.races:
            m.races.start_batch(m.lanes, m.namer)
        m.run(bindings)
        if self.info.stage == "geometry":
            return Outputs(emissions=m.emissions)
        m.mask, m.instr = m.live, None
        values = m.outputs(np.ones(inputs.lanes, bool))
        killed = m.killed[: inputs.lanes] if self.info.stage == "fragment" else None
        return Outputs(values, killed, require=partial(m.require_output, values))


def _stage_info(shader: nir.Shader) -> StageInfo:
    info, stage = shader.info, shader.stage
    variables = [part for variable in shader.variables for part in (variable, *variable.members)]
    per_sample = any(
        part.slot in ("SYSTEM_VALUE_SAMPLE_ID", "SYSTEM_VALUE_SAMPLE_POS")
        or ("sample" in part.flags and part.mode == "shader_in")
        for part in variables
    )
    return StageInfo(
        stage=stage,
        early_fragment_tests=info["early_fragment_tests"],
        post_depth_coverage=info["post_depth_coverage"],
        sample_shading=stage == "fragment" and (per_sample or info["uses_sample_shading"]),
        invocations=info["invocations"] or 1,
        output_primitive=info["output_primitive"].lower().replace("none", ""),
        output_vertices=info["vertices_out"] if stage == "geometry" else info["tcs_vertices_out"],
        domain=info["primitive_mode"].lower().replace("none", ""),
        spacing=info["spacing"].replace("unspecified", ""),
        ccw=info["ccw"],
        point_mode=info["point_mode"],
    )
