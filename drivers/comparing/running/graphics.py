"""Runs one stage of a draw, with no fixed function before or after it."""

from functools import partial

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, Index, leaves_of
from drivers.comparing.inputs.varyings import NOUNS, Varyings, name_of
from drivers.comparing.running.outcome import Events, Result, Results, of_each, region_results
from drivers.formats import Array
from drivers.inputs.dtypes import Dtype
from drivers.resources import Bindings
from drivers.sim.checking.report import Report
from drivers.sim.memory.regions import Region, Storage
from drivers.sim.raster.stage import Emission, Inputs, Interpolation, Slot, Values, origin_slot
from drivers.sim.stages.compiled import CompiledStage
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.interface import Port, Scalar
from drivers.sim.stages.meshes import Launches, MeshGroups, MeshStage

# To write one of these at all changes what the fixed functions do.
_OVERRIDES = ("FragDepth", "SampleMask", "FragStencilRefEXT")


class FragmentInputs(Inputs):
    """Each kind of interpolation gives other values, so that a change of kind shows."""

    def read(
        self, slot: Slot, dtype: Dtype, interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        value = super().read(slot, dtype)
        if isinstance(slot[0], str) or value.ndim > 1:
            return value
        quads = value.reshape(-1, 4)[:, :: -1 if interpolation == "noperspective" else 1]
        if interpolation not in ("smooth", "noperspective"):
            return quads[:, 0].repeat(4)
        if offset is None:
            return quads.ravel()
        slopes = (quads[:, 1:3] - quads[:, :1]).T.repeat(4, axis=1)
        return np.asarray(quads.ravel() + (slopes * offset).sum(axis=0), dtype)

    def centroid_offset(self) -> Array:
        return np.zeros((2, self.lanes))

    def sample_offset(self, sample: Array | None = None) -> Array:
        return np.zeros((2, self.lanes))


def inputs_of(stage: GraphicsStage, varyings: Varyings, case: Case) -> Inputs:
    values, lanes = varyings.values(case), case.shape.lanes
    if stage.info.stage == "fragment":
        helpers = np.arange(lanes + -lanes % 4) >= lanes
        return FragmentInputs(len(helpers), values, helpers)
    if size := stage.patch_size:
        values = {slot: value.repeat(size, axis=-1) for slot, value in values.items()}
        values["InvocationId", 0] = np.tile(np.arange(size, dtype=np.int32), lanes)
    return Inputs(lanes * (size or 1), values)


def run_graphics(stage: GraphicsStage, varyings: Varyings, case: Case, bindings: Bindings) -> Results:
    inputs, noun = inputs_of(stage, varyings, case), NOUNS.get(stage.info.stage, "invocation")
    bindings.view = int(inputs.read(("ViewIndex", 0), np.dtype(np.int32))[0])
    outputs = stage.run(inputs, bindings)
    if stage.info.stage == "geometry":
        return _emitted(stage, outputs.emissions, inputs.lanes)
    if outputs.killed is None:
        return _slot_results(stage, outputs.values, noun, np.True_)
    is_kept = ~inputs.helpers & ~outputs.killed
    results = {"discard": of_each("the discarding", noun, outputs.killed, ~inputs.helpers)}
    for name in _OVERRIDES:
        is_written = np.full(inputs.lanes, (name, 0) in outputs.values)
        is_defined = outputs.values.get(origin_slot((name, 0)), np.zeros(1)) == 0
        results[name] = of_each(f"the writing of gl_{name}", noun, is_written, is_kept & is_defined)
    return {**results, **_slot_results(stage, outputs.values, noun, is_kept)}


def _emitted(stage: GraphicsStage, emissions: list[Emission], lanes: int) -> Results:
    events, starts = Events(lanes, "primitive"), dict[int, Array]()
    events.counts("emitted vertex")
    for emission in emissions:
        is_first = starts.setdefault(emission.stream, np.ones(lanes, bool))
        if emission.values is not None:
            results = _slot_results(stage, emission.values, "primitive", np.True_)
            if stage.info.output_primitive != "points":
                results["start"] = of_each("the start of a strip", "primitive", is_first.copy())
            events.add(
                "emitted vertex" + f" on stream {emission.stream}" * bool(emission.stream), emission.mask, results
            )
        is_first[emission.mask] = emission.values is None
    return events.results


def run_mesh(stage: MeshStage, case: Case, payload: Array | None, bindings: Bindings) -> Results:
    region = None if payload is None else Region("the payload", "task_payload", payload)
    launches, results = Launches(np.array(case.shape.groups, np.int64)[:, None], region), Results()

    def work(report: Report) -> None:
        for number, groups in enumerate(stage.during(report, {}).run(launches, bindings)):
            results.update({(number, key): result for key, result in _group_results(stage, groups).items()})

    Report.run(stage.program.settings.policy, work)
    return results


def _group_results(stage: MeshStage, groups: MeshGroups) -> Results:
    if stage.shader.stage == "task":
        launches = groups.launches()
        results: Results = {"count": of_each("the mesh workgroup count", "workgroup", launches.counts.copy())}
        for storage in (own for own, region in groups.regions.items() if region is launches.payload):
            for key, result in region_results(storage, groups.regions[storage], "workgroup").items():
                results[key] = result._replace(defined=result.defined & launches.counts.all(axis=0))
        return results
    results = Results()
    for row, kind in enumerate(("vertex", "primitive")):
        counts = groups.asked[row]
        results[kind] = of_each(f"the {kind} count", "workgroup", counts.copy())
        outputs = _slot_results(stage, groups.outputs(per_primitive=bool(row)), "workgroup", np.True_)
        for key, result in outputs.items():
            is_put_out = np.arange(len(result.values))[:, None] < counts if groups.asked.any() else np.True_
            results[kind, key] = result._replace(defined=result.defined & is_put_out)
    return results


def _slot_results(stage: CompiledStage, values: Values, noun: str, matters: Array | np.bool_) -> Results:
    results = Results()
    for storage, port in stage.ports.items():
        for scalar in port.scalars.values() if storage.mode == "shader_out" else ():
            if scalar.slot in values:
                origins = values.get(origin_slot(scalar.slot))
                defined = np.asarray(matters if origins is None else matters & (origins == 0))
                name = partial(_name, storage, port, scalar, noun)
                source = storage, scalar.offset, (port.vertex_step,) * (values[scalar.slot].ndim - 1)
                results[scalar.slot] = Result(values[scalar.slot], defined, name, source)
    return results


def _name(storage: Storage, port: Port, scalar: Scalar, noun: str, index: Index) -> str:
    element = f"[{index[0]}]" if port.vertices else ""
    if not storage.variable:
        return f"{name_of(scalar.slot[0])}{element}[{scalar.slot[1]}] of {noun} {index[-1]}"
    type_ = storage.type.element if port.vertices and isinstance(storage.type, nir.Array) else storage.type
    name = storage.variable.name or name_of(scalar.slot[0])
    return f"{name}{element}{_path_at(type_, scalar.offset)} of {noun} {index[-1]}"


def _path_at(type_: nir.Type, offset: int) -> str:
    for leaf in leaves_of(type_):
        for index in np.ndindex(leaf.shape):
            if leaf.offset + np.dot(index, leaf.strides) == offset:
                return leaf.spell(index)
    return ""
