"""The state of one ray in each lane, which ray queries, traced rays and hit objects all have."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

import nir
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.rays.structures import TopLevel
from drivers.sim.compiler import Compiler
from drivers.sim.lanes import Fault, Mask, bit_patterns, partition, widen
from drivers.sim.machine import Machine
from drivers.sim.memory.regions import Region
from drivers.sim.raster.primitives import spread
from drivers.sim.rays.scene import BOX, FRONT_FACING, HIT, NOTHING, RAY, TRIANGLE, Scene, scene_of, top_level_at
from vtn.spirv.generated.enums import RayFlags

_EXCLUSIVE_FLAGS = (
    RayFlags.OpaqueKHR | RayFlags.NoOpaqueKHR | RayFlags.CullOpaqueKHR | RayFlags.CullNoOpaqueKHR,
    RayFlags.CullBackFacingTrianglesKHR | RayFlags.CullFrontFacingTrianglesKHR | RayFlags.SkipTrianglesKHR,
    RayFlags.SkipTrianglesKHR | RayFlags.SkipAABBsKHR,
)
_USED_BITS = {"cull_mask": 0xFF, "sbt_offset": 0xF, "sbt_stride": 0xF, "miss_index": 0xFFFF}
STEPS_OF_A_RAY = 200  # what tracing one, or calling a shader, counts for towards the step limit
_NO_CLUSTER = 0xFFFFFFFF

# What a shader can ask, under NIR's names. Each function gives a row for each lane.
_RAY_VALUES = {
    **{name: name for name in ("tmin", "tmax", "flags", "cull_mask")},
    **{f"world_ray_{name}": name for name in ("origin", "direction")},
}
_HIT_VALUES: dict[str, Callable[[Array], Array]] = {
    "intersection_t": lambda hits: hits["t"],
    "intersection_hit_kind": lambda hits: hits["kind"],
    "intersection_instance_id": lambda hits: hits["instance"],
    "intersection_geometry_index": lambda hits: hits["geometry"],
    "intersection_primitive_index": lambda hits: hits["primitive"],
    "intersection_barycentrics": lambda hits: hits["barycentrics"],
    "intersection_front_face": lambda hits: hits["kind"] == FRONT_FACING,
    "intersection_candidate_aabb_opaque": lambda hits: hits["opaque"],
    # No structure here has clusters, spheres or swept spheres.
    "intersection_cluster_id": lambda hits: np.full(len(hits), _NO_CLUSTER, np.uint32),
    "intersection_is_sphere": lambda hits: np.zeros(len(hits), bool),
    "intersection_is_lss": lambda hits: np.zeros(len(hits), bool),
}
_SCENE_VALUES: dict[str, tuple[tuple[int, ...], Callable[[Scene, Array, Array], Array]]] = {
    "intersection_instance_custom_index": ((), lambda scene, _, hits: scene.custom_index[hits["instance"]]),
    "intersection_instance_sbt_index": ((), lambda scene, _, hits: scene.sbt_offset[hits["instance"]]),
    "intersection_object_ray_origin": (
        (3,),
        lambda scene, rays, hits: scene.in_object_space(rays, hits["instance"])[0].T,
    ),
    "intersection_object_ray_direction": (
        (3,),
        lambda scene, rays, hits: scene.in_object_space(rays, hits["instance"])[1].T,
    ),
    "intersection_object_to_world": ((4, 3), lambda scene, _, hits: scene.object_to_world[hits["instance"]].mT),
    "intersection_world_to_object": ((4, 3), lambda scene, _, hits: scene.world_to_object[hits["instance"]].mT),
    "intersection_triangle_vertex_positions": ((3, 3), lambda scene, _, hits: scene.corners(hits)),
}


def require_value(name: str) -> None:
    if name not in {*_RAY_VALUES, *_HIT_VALUES, *_SCENE_VALUES}:
        raise Unsupported(f"the ray value {name} is not simulated")


def undefined_if(m: Machine, lanes: Array, what: str, kind: str = "ray") -> None:
    """Report undefined behaviour in those of the active lanes for which some booleans hold."""
    if m.settings.check and (culprits := m.mask.where(lanes)) and (real := m.without_helpers(culprits)):
        m.fail(Fault(what, real.first, kind=kind))


class Searches:
    """Each array has an element for each lane. Methods take the numbers of the lanes that they concern.

    While nothing is committed, `committed` has the ray's own tmax as its t.
    """

    def __init__(self, lanes: int) -> None:
        self.rays = np.zeros(lanes, RAY)
        self.candidate = np.zeros(lanes, HIT)
        self.committed = np.zeros(lanes, HIT)
        self.started = np.zeros(lanes, bool)
        self.stopped = np.zeros(lanes, bool)  # A shader or a flag has ended the search early.
        self._scenes: list[Scene] = []
        self._scene = np.zeros(lanes, np.int64)
        # The candidates that a lane has yet to see are those of `_pool` from its `_next` up to its `_end`.
        self._pool = np.zeros(0, HIT)
        self._is_sorted = True
        self._next = np.zeros(lanes, np.int64)
        self._end = np.zeros(lanes, np.int64)

    def reset(self, lanes: Array, rays: Array, scene: Scene | None = None) -> None:
        """Give some lanes a new ray, with no hit and no candidates."""
        self.rays[lanes], self.started[lanes], self.stopped[lanes] = rays, True, False
        self.candidate[lanes] = self.committed[lanes] = np.zeros((), HIT)
        self.committed["t"][lanes], self._end[lanes] = rays["tmax"], 0
        if scene:
            self._scenes += [scene] * (scene not in self._scenes)
            self._scene[lanes] = self._scenes.index(scene)

    def start(
        self,
        lanes: Array,
        rays: Array,
        scene: Scene | None,
        random: np.random.Generator | None,
        accepts_all: bool = False,
    ) -> None:
        """`reset`, and find the candidates. They come nearest first, or in an order that `random` chooses.

        A ray with no scene, or with numbers that make no ray, has none.
        """
        self.reset(lanes, rays, scene)
        if scene is None:
            return
        traced = ~_malformed(rays)
        lanes, (ray, found) = lanes[traced], scene.candidates(rays[traced], accepts_all)
        if random:
            found = found[np.lexsort((random.random(len(ray)), ray))]
        counts = np.maximum(self._end - self._next, 0)  # of the candidates that other lanes have yet to see
        other, place = spread(counts)
        self._pool, self._is_sorted = np.concatenate([self._pool[self._next[other] + place], found]), not random
        self._end = np.cumsum(counts)
        self._next = self._end - counts
        bounds = len(other) + np.searchsorted(ray, np.arange(len(lanes) + 1))
        self._next[lanes], self._end[lanes] = bounds[:-1], bounds[1:]

    def proceed(self, lanes: Array) -> Array:
        """Go on to each lane's next candidate that a shader must judge, and give the lanes that have one."""
        self.candidate["type"][lanes] = NOTHING
        looking = lanes
        while len(looking := looking[self._next[looking] < self._end[looking]]):
            hits, tmax = self._pool[self._next[looking]], self.committed["t"][looking]
            self._next[looking] += 1
            triangle = hits["type"] == TRIANGLE
            in_range = np.where(triangle, hits["t"] < tmax, hits["t"] <= tmax)
            final = in_range & triangle & hits["opaque"]
            judged = in_range & ~final
            self.commit(looking[final], hits[final])
            self.candidate[looking[judged]] = hits[judged]
            looking = looking[~judged]
            if self._is_sorted:  # All that is left for these lanes lies farther still.
                self._end[looking] = 0
        return lanes.compress(self.candidate["type"][lanes] != NOTHING)

    def commit(self, lanes: Array, hits: Array | None = None) -> None:
        """`hits` are the lanes' candidates unless they are given."""
        self.committed[lanes] = self.candidate[lanes] if hits is None else hits
        self.stop(lanes[(self.rays["flags"][lanes] & RayFlags.TerminateOnFirstHitKHR) != 0])

    def stop(self, lanes: Array) -> None:
        self._end[lanes], self.stopped[lanes] = 0, True

    def in_range(self, t: Array) -> Array:
        """Whether a hit in a box at each lane's `t` would count."""
        inside: Array = (t >= self.rays["tmin"]) & (t <= self.committed["t"])
        return inside

    def value(self, name: str, committed: bool) -> Array:
        """A value of NIR's `ray_query_value`. The columns of a matrix follow each other."""
        hits = self.committed if committed else self.candidate
        if name in _RAY_VALUES:
            rows = self.rays[_RAY_VALUES[name]]
        elif name in _HIT_VALUES:
            rows = _HIT_VALUES[name](hits)
        else:
            shape, read = _SCENE_VALUES[name]
            rows = np.zeros((len(hits), *shape), np.float32 if shape else np.uint32)
            for number, scene in enumerate(self._scenes):
                lanes = np.flatnonzero((self._scene == number) & (hits["type"] != NOTHING))
                rows[lanes] = read(scene, self.rays[lanes], hits[lanes])
        return bit_patterns(np.array(rows.reshape(len(hits), -1).T, order="C"))

    def lacks(self, name: str, committed: bool) -> Array:
        """The lanes, as booleans, that have no hit of the type that a value needs."""
        types = (self.committed if committed else self.candidate)["type"]
        if name in _RAY_VALUES or (name == "intersection_t" and committed):  # Shaders take that for tmax, as in HLSL.
            return np.asarray(~self.started)
        if name in ("intersection_barycentrics", "intersection_front_face", "intersection_triangle_vertex_positions"):
            return np.asarray(types != TRIANGLE)
        return np.asarray(types != BOX if name == "intersection_candidate_aabb_opaque" else types == NOTHING)


def _malformed(rays: Array) -> Array:
    finite = np.isfinite(rays["origin"]).all(axis=1) & np.isfinite(rays["direction"]).all(axis=1)
    malformed: Array = ~(finite & (rays["tmin"] >= 0) & (rays["tmin"] <= rays["tmax"]))
    return malformed


class RayOperands:
    """The sources of an instruction that describe a ray, and the acceleration structure that it is for."""

    def __init__(self, c: Compiler, instr: nir.Intrinsic) -> None:
        self._slots = {name: c.slot(value) for name, value in instr.named.items() if name in (RAY.names or ())}
        self._accel = c.slot(instr.named["accel"]) if "accel" in instr.named else None

    def rays(self, m: Machine) -> Array:
        """The RAY of each lane."""
        rays = np.zeros(m.lanes, RAY)
        for name, slot in self._slots.items():
            value = m.values[slot] & _USED_BITS[name] if name in _USED_BITS else m.values[slot]
            rays[name] = value.view(RAY[name].base).T if RAY[name].shape else value[0].view(RAY[name])
        if m.settings.check:
            what = "a ray has a NaN, an infinite origin or direction, or a range of t that is not 0 <= tmin <= tmax"
            undefined_if(m, _malformed(rays), what)
            clashes = [np.bitwise_count(rays["flags"] & flags) > 1 for flags in _EXCLUSIVE_FLAGS]
            undefined_if(m, np.any(clashes, axis=0), "a ray has flags that exclude each other")
        return rays

    def scenes(self, m: Machine, mask: Mask) -> Iterator[tuple[Scene | None, Array]]:
        """Each scene, with the numbers of the lanes that use it. The null handle has none, and its rays miss."""
        assert self._accel is not None
        m.spend(STEPS_OF_A_RAY)
        for handle, part in partition(m.values[self._accel][0], mask):
            real = m.without_helpers(part)
            try:
                scene = _scene_at(m, handle, (real or part).first) if handle else None
            except Fault:
                if real:
                    raise
                scene = None  # Helpers run on made-up inputs, so they may stray.
            yield scene, part.lanes


def _scene_at(m: Machine, handle: int, lane: int) -> Scene:
    """A handle is the index of a descriptor, as a buffer's is, or else an address."""
    if m.resources.is_index(handle):
        name, top = m.resources.indexed(handle, lane)
        if not isinstance(top, TopLevel):
            raise UsageError(f"{name} holds a {type(top).__name__}, but the shader needs a TopLevel")
        return scene_of(top)
    if addressed := top_level_at(handle):
        return scene_of(addressed)
    hint = "Simulator.address_of gives a TopLevel an address, which lasts as long as the TopLevel"
    raise Fault(
        f"a ray is traced in {handle:#x}, which is the address of no acceleration structure", lane, hint, kind="pointer"
    )


_S = TypeVar("_S", bound=Searches)
_held: WeakKeyDictionary[Region, dict[int, Any]] = WeakKeyDictionary()  # by the offset in the variable


class Holder(Generic[_S]):
    """One instruction's use of a ray query or a hit object. The variable's own bytes hold nothing."""

    def __init__(self, c: Compiler, deref: nir.Instr, make: type[_S]) -> None:
        self._access = c.access(c.pointers.path(deref))
        self._make = make

    def each(self, m: Machine) -> Iterator[tuple[_S, Mask]]:
        """The state behind the pointer. Lanes may point at different variables, or elements of an array."""
        for region, offsets, mask in self._access.targets(m, 1, "use"):
            held = _held.setdefault(region, {})
            for offset, part in partition(np.atleast_1d(offsets), mask):
                if offset not in held:
                    held[offset] = self._make(m.lanes)
                yield held[offset], part

    def load(self, m: Machine, dest: int, read: Callable[[_S, Mask], Array]) -> None:
        """Put in a slot what `read` gives for each lane's state."""
        result = blank = m.program.values[dest]
        for searches, mask in self.each(m):
            value = widen(read(searches, mask).astype(blank.dtype, copy=False), m.lanes)
            result = value if mask is m.mask else mask.merge(value, result)
        m.values[dest] = result


def column_of(instr: nir.Intrinsic) -> slice:
    """The rows of `Searches.value` that a load wants."""
    first = instr.indices["column"] * instr.num_components
    return slice(first, first + instr.num_components)
