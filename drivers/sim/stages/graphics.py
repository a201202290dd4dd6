"""Graphics stages: moves inputs into a shader's variables, and its outputs out of them."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.errors import ExecutionError, UsageError
from drivers.formats import Array
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.lanes import bit_patterns
from drivers.sim.machine import MEMORY_LIMIT, Machine, Program
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from drivers.sim.raster.stage import Emission, Inputs, Outputs, Stage, StageInfo, Values
from drivers.sim.stages.interface import Port, Scalar, port_of
from nir.views.datatypes import align

# SPIR-V's name, type and length of each system value that the pipeline supplies.
_SYSTEM_VALUES = {
    "vertex_id": ("VertexIndex", "i4", 1),
    "instance_index": ("InstanceIndex", "i4", 1),
    "base_vertex": ("IndexedBaseVertex", "i4", 1),
    "first_vertex": ("BaseVertex", "i4", 1),
    "base_instance": ("BaseInstance", "i4", 1),
    "draw_id": ("DrawIndex", "i4", 1),
    "view_index": ("ViewIndex", "i4", 1),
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

    def __init__(self, stage: "GraphicsStage", inputs: Inputs, bindings: Bindings) -> None:
        program = stage.program
        group = stage.info.output_vertices or 1 if stage.info.stage == "tess_ctrl" else 1
        live = np.arange(align(inputs.lanes, int(np.lcm(program.lane_multiple, group)))) < inputs.lanes
        if (size := program.bytes_for(len(live), group)) > 2 * MEMORY_LIMIT:
            raise ExecutionError(f"{inputs.lanes} invocations need up to {size:,} bytes; run `max_lanes` at a time")
        super().__init__(program, program.bind(bindings, stage.physical), live, group)
        self.stage = stage
        self.inputs = inputs
        self.killed = np.zeros(self.lanes, bool)
        self.emissions: list[Emission] = []
        self.emitted = np.zeros(inputs.lanes, np.int64)
        self.in_primitive = np.zeros(inputs.lanes, bool)
        if inputs.helpers.any():
            self.helpers = self.padded(inputs.helpers)

    def padded(self, value: Array) -> Array:
        missing = self.lanes - value.shape[-1]
        return np.pad(value, [(0, 0)] * (value.ndim - 1) + [(0, missing)]) if missing else value

    def kill(self, lanes: Array) -> None:
        super().kill(lanes)
        self.killed |= lanes

    def describe(self, lane: int) -> str:
        stage = self.stage.info.stage
        if stage == "fragment":
            x, y = self.system_value("frag_coord")[:2, lane].view(np.float32).astype(int)
            return f"the fragment at ({x}, {y})"
        names = {"vertex": ("vertex_id", "instance_index")}.get(stage, ("primitive_id", "invocation_id"))
        ids = ", ".join(f"{_SYSTEM_VALUES[name][0]} {self.system_value(name)[0, lane]}" for name in names)
        return f"a {stage} invocation ({ids})"

    def make_system_value(self, name: str) -> Array:
        if name == "instance_id":
            difference: Array = self.system_value("instance_index") - self.system_value("base_instance")
            return difference
        if name not in _SYSTEM_VALUES:
            return super().make_system_value(name)
        built_in, dtype, count = _SYSTEM_VALUES[name]
        rows = [self.inputs.read((built_in, index), np.dtype(dtype)) for index in range(count)]
        return self.padded(bit_patterns(np.array(rows)))

    def fill(self, storage: Storage, region: Region) -> None:
        super().fill(storage, region)
        if storage.mode == "shader_in":
            self.read_inputs(storage, region, self.read_scalar)

    def read_inputs(self, storage: Storage, region: Region, read: Callable[[Scalar], Array]) -> None:
        port = self.stage.ports[storage]
        for scalar in port.scalars.values():
            value = read(scalar)
            cells = _cells(region, port, scalar)
            count = min(len(cells), len(value)) if value.ndim == 2 else len(cells)
            cells[:count] = value[:count] if value.ndim == 2 else value

    def read_scalar(self, scalar: Scalar, offset: Array | None = None) -> Array:
        """`offset` overrides the place in the pixel at which it is interpolated."""
        if offset is not None:
            offset = offset[:, : self.inputs.lanes]
        elif scalar.place != "center" and self.stage.info.stage == "fragment":
            offset = self.inputs.centroid_offset() if scalar.place == "centroid" else self.inputs.sample_offset()
        return self.padded(self.inputs.read(scalar.slot, scalar.dtype, scalar.interpolation, offset))

    def emit(self, is_vertex: bool) -> None:
        """Emit a vertex, or end a primitive. A lane that has reached OutputVertices is ignored, which bounds memory."""
        mask = self.mask.bits[: self.inputs.lanes] & (self.emitted < self.stage.info.output_vertices)
        if mask.any() and (is_vertex or (mask & self.in_primitive).any()):
            self.emissions.append(Emission(mask, self.outputs() if is_vertex else None))
            self.emitted[mask] += is_vertex
            self.in_primitive[mask] = is_vertex

    def outputs(self) -> Values:
        values: Values = {}
        for storage, port in self.stage.ports.items():
            if storage.mode == "shader_out":
                region = self.region(storage)
                for scalar in port.scalars.values():
                    cells = _cells(region, port, scalar)[:, : self.inputs.lanes // self.group]
                    values[scalar.slot] = (cells[: self.group] if port.vertices else cells[0]).copy()
        return values


def _cells(region: Region, port: Port, scalar: Scalar) -> Array:
    """A scalar in each vertex of each copy of a variable, shaped (vertices, copies)."""
    size = scalar.dtype.itemsize
    rows = region.view(scalar.dtype).reshape(region.copies, -1).T
    return rows[scalar.offset // size :: port.vertex_step // size or 1][: port.vertices or 1]


class GraphicsStage(Stage):
    """A graphics shader that the simulator has compiled. `shader` is the NIR that it runs."""

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        self.source = source
        self.shader = shader
        self.program = program
        self.physical = physical
        self.info = _stage_info(shader)
        self.ports = dict(program.ports)
        for storage in program.storages.values():
            if storage.mode in ("shader_in", "shader_out") and storage not in self.ports:
                self.ports[storage] = port_of(self.info.stage, storage)
        self.max_lanes = program.groups_at_once(128) * 128

    def run(self, inputs: Inputs, bindings: Bindings) -> Outputs:
        if not inputs.lanes:
            raise UsageError("a stage needs at least one invocation to run")
        m = Invocations(self, inputs, bindings)
        m.run()
        if self.info.stage == "geometry":
            return Outputs(emissions=m.emissions)
        return Outputs(m.outputs(), m.killed[: inputs.lanes] if self.info.stage == "fragment" else None)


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
