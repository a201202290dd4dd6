"""The inputs of the stages of a draw. Two shaders share one wherever its location, or its built-in, is the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, LaneDatum, vector_of
from drivers.formats import Array
from drivers.inputs.dtypes import Dtype
from drivers.sim.machine import system_value_name
from drivers.sim.memory.regions import Storage
from drivers.sim.raster.stage import Slot
from drivers.sim.stages.graphics import SYSTEM_VALUES, GraphicsStage
from drivers.sim.stages.interface import Port
from nir.tables.slots import SYSTEM_VALUE_LOADS

NOUNS = {"vertex": "vertex", "tess_ctrl": "patch", "geometry": "primitive", "fragment": "fragment"}
QUADS_IN_A_ROW = 4

# Built-ins that are the same in every lane, and lie below these bounds.
_BOUNDS = {"InstanceIndex": 8, "BaseInstance": 8, "BaseVertex": 64, "DrawIndex": 4, "PrimitiveId": 64, "Layer": 4}
_BOUNDS |= {"ViewportIndex": 4, "FrontFacing": 2, "ViewIndex": 4}
_FIXED = {"SampleId": 0, "SampleMask": 1, "SamplePosition": 0.5, "ShadingRateKHR": 0, "IndexedBaseVertex": 0}
_FIXED |= {"PatchVertices": 3}
_FOLLOWS = {"BaseVertex": "VertexIndex", "BaseInstance": "InstanceIndex"}  # as in a draw that starts with the case
_WEIGHTS = ("TessCoord", "BaryCoordKHR", "BaryCoordNoPerspKHR", "PointCoord")
_CORNERS = 8  # even places along each axis at which the first quad can lie
_STEPS = 64  # Weights and depths are multiples of one over this, so that their sums are exact.


class Cell(NamedTuple):
    """Where a slot's values are. If `vertices` is not 0, each lane has that many."""

    datum: LaneDatum
    dtype: Dtype
    offset: int
    vertices: int = 0
    vertex_step: int = 0


class Varyings:
    def __init__(self, stages: Sequence[GraphicsStage]) -> None:
        self._info = stages[0].info
        self._noun = NOUNS.get(self._info.stage, "invocation")
        self.cells: dict[Slot, Cell] = {}
        for stage in stages:
            for storage, port in stage.ports.items():
                if storage.mode == "shader_in":
                    self._add_port(storage, port)
        names = {name for stage in stages for name in system_values_of(stage.shader)}
        names |= {"frag_coord"} if self._info.stage == "fragment" else set()
        names |= {"instance_index", "base_instance"} if "instance_id" in names else set()
        names -= {"invocation_id"} if self._info.stage == "tess_ctrl" else set()
        for built_in, code, count in (SYSTEM_VALUES[name] for name in sorted(names & SYSTEM_VALUES.keys())):
            vector = vector_of(np.dtype(code), count)
            datum, dtype = LaneDatum([f"gl_{built_in}"], vector, self._noun), np.dtype(code.replace("?", "u4"))
            for index in range(count):
                self.cells.setdefault((built_in, index), Cell(datum, dtype, index * vector.step))

    def _add_port(self, storage: Storage, port: Port) -> None:
        scalars = [scalar for scalar in port.scalars.values() if scalar.slot not in self.cells]
        if storage.variable and scalars:
            datum = LaneDatum([storage.variable.name, name_of(scalars[0].slot[0])], storage.type, self._noun)
            for scalar in scalars:
                self.cells[scalar.slot] = Cell(datum, scalar.dtype, scalar.offset, port.vertices, port.vertex_step)
            return
        for slot, dtype, *_ in scalars:  # Lowered inputs have no variable.
            type_ = nir.Array(vector_of(dtype), port.vertices) if port.vertices else vector_of(dtype)
            datum = LaneDatum([f"{name_of(slot[0])}[{slot[1]}]"], type_, self._noun)
            self.cells[slot] = Cell(datum, dtype, 0, port.vertices, dtype.itemsize)

    @property
    def data(self) -> list[LaneDatum]:
        return list(dict.fromkeys(cell.datum for cell in self.cells.values()))

    def values(self, case: Case) -> dict[Slot, Array]:
        """Views, shaped (lanes,) or (vertices, lanes)."""
        found = {}
        for slot, (datum, dtype, offset, vertices, step) in self.cells.items():
            shape, strides = (vertices or 1, datum.count(case.shape)), (step, datum.step)
            view: Array = np.ndarray(shape, dtype, case.data[datum], offset, strides)
            found[slot] = view if vertices else view[0]
        return found

    def settle(self, case: Case) -> None:
        """Make the values ones that a draw can give."""
        values = self.values(case)
        for (name, component), view in values.items():
            lanes = np.arange(view.shape[-1])
            if isinstance(name, int) or name in ("ClipDistance", "CullDistance"):
                if self._info.stage == "fragment" and view.dtype.kind == "f" and view.ndim == 1:
                    view[3::4] = view[1::4] + view[2::4] - view[0::4]  # A quad lies in one plane.
            elif name in _FIXED:
                view[...] = _FIXED[name]
            elif name in _BOUNDS or name == "InvocationId":
                view[...] = view.flat[0] % _BOUNDS.get(name, self._info.invocations)
            elif name == "VertexIndex":
                view[...] = view[0] % _BOUNDS["BaseVertex"] + lanes
            elif name == "FragCoord":
                view[...] = _frag_coord(component, float(np.nan_to_num(view[0])), lanes)
            elif name in _WEIGHTS:
                view[...] = np.floor(np.abs(np.nan_to_num(view)) % 1 * _STEPS) / _STEPS
        for follower, leader in _FOLLOWS.items():
            if (follower, 0) in values and (leader, 0) in values:
                values[follower, 0][...] = values[leader, 0][0]
        for name in (name for name in _WEIGHTS if (name, 2) in values):
            u, v, w = (values[name, component] for component in range(3))
            is_triangle = name != "TessCoord" or self._info.domain not in ("quads", "isolines")
            v[...] = np.minimum(v, 1 - u) if is_triangle else v
            w[...] = 1 - u - v if is_triangle else 0


def _frag_coord(component: int, first: float, lanes: Array) -> Array | float:
    """Quads lie side by side, from a corner that the first lane gives. All have its depth, and a w of 1."""
    if component >= 2:
        return 1.0 if component == 3 else np.floor(abs(first) % 1 * _STEPS) / _STEPS
    row, column = divmod(lanes // 4, QUADS_IN_A_ROW)
    quads, within = (row, lanes // 2 % 2) if component else (column, lanes % 2)
    place: Array = 2 * (int(abs(first)) // 2 % _CORNERS + quads) + within + 0.5
    return place


def name_of(place: int | str) -> str:
    """Of a location or a built-in that no variable names."""
    return f"location{place}" if isinstance(place, int) else f"gl_{place}"


def system_values_of(shader: nir.Shader) -> set[str]:
    loads = {op: slot.removeprefix("SYSTEM_VALUE_").lower() for slot, op in SYSTEM_VALUE_LOADS.items()}
    names = {system_value_name(variable) for variable in shader.variables if variable.mode == "system"}
    return names | {loads[instr.op] for instr in shader.instrs() if instr.op in loads}
