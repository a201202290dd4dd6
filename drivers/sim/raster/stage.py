"""How the graphics pipeline runs one shader stage on a batch of lanes. The simulator implements `Stage`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.resources import Bindings

# One scalar of an interface: (location, component), or (SPIR-V's name of a built-in, element), such as
# ("Position", 3), ("ClipDistance", 5) or ("FragDepth", 0). A 64-bit scalar is one slot, at component 0 or 2.
# The second source of dual-source blending is ("Index1", component).
Slot = tuple[int | str, int]
Values = dict[Slot, Array]

Interpolation = Literal["smooth", "noperspective", "flat", "explicit"]


def origin_slot(slot: Slot) -> Slot:
    """Where an output is undefined in any lane, this slot goes along with it and holds the origins."""
    return f"origin of {slot[0]}", slot[1]


@dataclass(frozen=True, kw_only=True)
class StageInfo:
    """The execution modes that the fixed functions obey."""

    stage: str  # vertex, tess_ctrl, tess_eval, geometry or fragment
    early_fragment_tests: bool = False
    post_depth_coverage: bool = False
    sample_shading: bool = False  # It reads SampleId, SamplePosition or an input decorated Sample.
    invocations: int = 1  # geometry
    output_primitive: str = ""  # geometry: points, line_strip or triangle_strip
    output_vertices: int = 0  # geometry: the most that it emits; tessellation: the size of a patch
    domain: str = ""  # tessellation: triangles, quads or isolines
    spacing: str = ""  # tessellation: equal, fractional_even or fractional_odd
    ccw: bool = False
    point_mode: bool = False


class Inputs:
    """The inputs of `lanes` invocations, which the shader asks for as it needs them.

    Fragments come in quads of four consecutive lanes: top left, top right, bottom left, bottom right.
    A tessellation control shader has `output_vertices` consecutive lanes a patch.
    """

    def __init__(self, lanes: int, values: Values, helpers: Array | None = None) -> None:
        self.lanes = lanes
        self.values = values
        self.helpers = np.zeros(lanes, bool) if helpers is None else helpers

    def read(
        self, slot: Slot, dtype: np.dtype[Any], interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        """A slot as `dtype`, shaped (lanes,), or (vertices, lanes) if it is per vertex. Unwritten slots are 0.

        For fragments, `offset` is a (2, lanes) distance from the pixel's centre at which to interpolate.
        """
        value = self.values.get(slot)
        return np.zeros(self.lanes, dtype) if value is None else convert(value, dtype)

    def origins(self, slot: Slot, interpolation: Interpolation) -> Array | None:
        """Shaped as `read` gives the slot, or (1,). They are 0 where it is defined. None if nothing produces it."""
        return np.zeros(1, np.int64)

    def centroid_offset(self) -> Array:
        """The `offset` for a Centroid input."""
        raise UsageError("only a fragment shader interpolates its inputs")

    def sample_offset(self, sample: Array | None = None) -> Array:
        """The `offset` of each lane's given sample, or of its own for a Sample input."""
        raise UsageError("only a fragment shader interpolates its inputs")


@dataclass
class Emission:
    """The lanes in `mask` emitted a vertex with `values`, or ended their primitive if `values` is None."""

    mask: Array
    values: Values | None
    stream: int = 0


@dataclass
class Outputs:
    """What a batch wrote, each slot in its variable's own type and shaped (lanes,).

    A tessellation control shader gives (vertices, patches) for a per-vertex slot and (patches,) for the rest.
    """

    values: Values = field(default_factory=dict)
    killed: Array | None = None  # fragment: lanes that were demoted or terminated
    emissions: list[Emission] = field(default_factory=list)  # geometry: in program order
    # Says that a slot matters in some lanes, given as booleans, and how.
    require: Callable[[Slot, Array, str], None] = lambda slot, lanes, use: None


class Stage(ABC):
    """A compiled graphics shader."""

    info: StageInfo
    max_lanes: int = 1 << 30  # more at once could take too much memory

    @abstractmethod
    def run(self, inputs: Inputs, bindings: Bindings) -> Outputs:
        """Run every lane to the end. Helper lanes write no memory."""


def convert(value: Array, dtype: np.dtype[Any]) -> Array:
    """Hand a value across an interface: numbers of one class convert, while floats and integers swap bits."""
    if (value.dtype.kind == "f") != (dtype.kind == "f") and value.dtype.itemsize == dtype.itemsize:
        return value.view(dtype)
    with np.errstate(all="ignore"):
        return value.astype(dtype, copy=False)
