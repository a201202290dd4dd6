"""An acceleration structure as arrays, and the candidates that rays find in it."""

from collections.abc import Iterator
from itertools import count, product
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.rays.structures import BottomLevel, TopLevel
from drivers.sim.rays.tree import Probes, Tree
from vtn.spirv.generated.enums import RayFlags

RAY = np.dtype(
    [
        *[("origin", "f4", 3), ("tmin", "f4"), ("direction", "f4", 3), ("tmax", "f4")],
        *[(name, "u4") for name in ("flags", "cull_mask", "sbt_offset", "sbt_stride", "miss_index")],
    ]
)
# The `t` of a box is where the ray enters it, until a shader reports a hit. `kind` is the built-in HitKindKHR.
HIT = np.dtype(
    [
        *[("t", "f4"), ("barycentrics", "f4", 2), ("instance", "u4"), ("geometry", "u4"), ("primitive", "u4")],
        *[("type", "u1"), ("kind", "u1"), ("opaque", "?"), ("on_edge", "?")],
    ]
)
NOTHING, TRIANGLE, BOX = range(3)  # a hit's `type`, numbered as a ray query's committed ones are
FRONT_FACING, BACK_FACING = 0xFE, 0xFF
MAX_CANDIDATES = 1 << 24  # of the rays that are traced together

_FIRST_ADDRESS = 3 << 61  # above all memory
_ADDRESS_STEP = 256
_BOX_MARGIN = 2.0**-20  # covers the rounding of a ray that is moved into an instance's space


class _Bottom:
    """The primitives of all of a bottom level's geometries, in one row."""

    def __init__(self, bottom: BottomLevel) -> None:
        counts = [len(geometry.corners) for geometry in bottom.geometries]
        self.has_boxes = bottom.has_boxes
        self.corners = np.concatenate([geometry.corners for geometry in bottom.geometries])
        self.starts = np.cumsum([0, *counts])
        self.geometry = np.repeat(np.arange(len(counts)), counts)
        self.opaque = np.repeat([bool(geometry.opaque) for geometry in bottom.geometries], counts)
        self.tree = Tree(self.corners.min(axis=1).T, self.corners.max(axis=1).T)


class Scene:
    """A top level. Its arrays have a row for each instance."""

    def __init__(self, top: TopLevel) -> None:
        instances = top.instances
        numbers = {bottom: number for number, bottom in enumerate(dict.fromkeys(each.bottom for each in instances))}
        self.bottoms = [_bottom_of(bottom) for bottom in numbers]
        self.bottom = np.array([numbers[each.bottom] for each in instances], np.int64)
        self.custom_index, self.mask, self.sbt_offset = (
            np.array([getattr(each, name) for each in instances], np.uint32)
            for name in ("custom_index", "mask", "sbt_offset")
        )
        self.flip_facing = np.array([each.flip_facing for each in instances], bool)
        self.cull_disable = np.array([each.cull_disable for each in instances], bool)
        self.sets_opacity = np.array([each.opaque is not None for each in instances], bool)
        self.opaque = np.array([bool(each.opaque) for each in instances], bool)

        placed = np.array([each.transform for each in instances], np.float64).reshape(-1, 3, 4)
        inverse = np.linalg.inv(placed[..., :3])
        self.object_to_world = placed.astype(np.float32)
        self.world_to_object = np.concatenate([inverse, -inverse @ placed[..., 3:]], axis=2).astype(np.float32)
        bounds = np.array([bottom.tree.bounds for bottom in self.bottoms]).reshape(-1, 2, 3)[self.bottom]
        corners = bounds[:, list(product((0, 1), repeat=3)), (0, 1, 2)].transpose(0, 2, 1)
        world = placed[..., :3] @ corners + placed[..., 3:]
        margin = np.abs(world).max(axis=(1, 2)) * _BOX_MARGIN
        self.tree = Tree(world.min(axis=2).T - margin, world.max(axis=2).T + margin)

    def in_object_space(self, rays: Array, instance: Array) -> tuple[Array, Array]:
        """The origins and the directions of some rays, each shaped (3, rays)."""
        matrix = self.world_to_object[instance].astype(np.float64)
        origin, direction = (np.einsum("nij,nj->in", matrix[..., :3], rays[part]) for part in ("origin", "direction"))
        return (origin + matrix[..., 3].T).astype(np.float32), direction.astype(np.float32)

    def corners(self, hits: Array) -> Array:
        """The vertices of the triangles that are hit, shaped (hits, 3, 3)."""
        found = np.zeros((len(hits), 3, 3), np.float32)
        for bottom, part in self._by_bottom(hits["instance"]):
            if not bottom.has_boxes:
                found[part] = bottom.corners[bottom.starts[hits["geometry"][part]] + hits["primitive"][part]]
        return found

    def types_of(self, hits: Array) -> Array:
        """TRIANGLE or BOX for each hit that a shader has made up, or NOTHING if the scene has no such primitive."""
        types, known = np.full(len(hits), NOTHING), np.flatnonzero(hits["instance"] < len(self.bottom))
        for bottom, part in self._by_bottom(hits["instance"][known]):
            own, counts = hits[known[part]], np.diff(bottom.starts, append=bottom.starts[-1])
            exists = own["primitive"] < counts.take(own["geometry"], mode="clip")
            types[known[part][exists]] = BOX if bottom.has_boxes else TRIANGLE
        return types

    def candidates(self, rays: Array, accepts_all: bool) -> tuple[Array, Array]:
        """Each candidate's ray and its HIT, by ray and then nearest first.

        A triangle that no shader can refuse ends its ray's list: an opaque one, or any if `accepts_all`.
        """
        tmax = np.minimum(rays["tmax"], np.finfo(np.float32).max)
        closest = np.zeros(len(rays), HIT)
        owners, parts, total = [], [], 0
        for ray, hits in self._hits(rays, tmax):
            final = (hits["type"] == TRIANGLE) & (hits["opaque"] | accepts_all)
            np.minimum.at(tmax, ray[final], hits["t"][final])
            leading = final & (hits["t"] == tmax[ray])
            closest[ray[leading]] = hits[leading]
            owners.append(ray[~final])
            parts.append(hits[~final])
            total += len(owners[-1])
            if total > MAX_CANDIDATES:
                raise ExecutionError(
                    f"{len(rays):,} rays meet more than {MAX_CANDIDATES:,} boxes and triangles that are not opaque, "
                    "which is the simulator's limit; trace fewer at once"
                )
        closest["opaque"] = True
        owners.append(np.flatnonzero(closest["type"]))
        ray, hits = np.concatenate(owners), np.concatenate([*parts, closest[owners[-1]]])
        kept = np.flatnonzero((hits["t"] <= tmax[ray]) & ~_repeated_edges(ray, hits))
        # At one t, boxes come first: their range is closed, so they count even after a hit there.
        order = kept[np.lexsort((hits["type"][kept] == TRIANGLE, hits["t"][kept], ray[kept]))]
        return ray[order], hits[order]

    def _by_bottom(self, instance: Array) -> Iterator[tuple[_Bottom, Array]]:
        numbers = self.bottom[instance]
        order = np.argsort(numbers, kind="stable")
        for part in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else ():
            yield self.bottoms[numbers[part[0]]], part

    def _hits(self, rays: Array, tmax: Array) -> Iterator[tuple[Array, Array]]:
        """Batches of rays and what they meet, after culling. The caller may lower `tmax` between them."""
        tmin, flags = rays["tmin"].copy(), rays["flags"].copy()
        world = Probes(rays["origin"].T, rays["direction"].T, np.arange(len(rays)))
        for entering, instances, _ in self.tree.search(world, tmin, tmax):
            visible = (rays["cull_mask"][entering] & self.mask[instances]) != 0
            for bottom, part in self._by_bottom(instances[visible]):
                ray, instance = entering[visible][part], instances[visible][part]
                skipped = RayFlags.SkipAABBsKHR if bottom.has_boxes else RayFlags.SkipTrianglesKHR
                wanted = (flags[ray] & skipped) == 0
                ray, instance = ray[wanted], instance[wanted]
                probes = Probes(*self.in_object_space(rays[ray], instance), ray)
                for probe, row, entry in bottom.tree.search(probes, tmin, tmax):
                    if bottom.has_boxes:
                        hits = np.zeros(len(probe), HIT)
                        hits["type"], hits["t"] = BOX, entry
                    else:
                        met, hits = _meet_triangles(probes, probe, bottom.corners[row], tmin, rays["tmax"])
                        probe, row = probe[met], row[met]
                    hits["instance"], hits["geometry"] = instance[probe], bottom.geometry[row]
                    hits["primitive"], hits["opaque"] = row - bottom.starts[hits["geometry"]], bottom.opaque[row]
                    kept = self._apply_flags(hits, flags[ray[probe]])
                    yield ray[probe][kept], hits[kept]

    def _apply_flags(self, hits: Array, flags: Array) -> Array:
        """Settle the facing and the opacity of some hits. Gives those that are not culled, as booleans."""
        instance, triangle = hits["instance"], hits["type"] == TRIANGLE
        front = (hits["kind"] == FRONT_FACING) != self.flip_facing[instance]
        hits["kind"] = np.where(front, FRONT_FACING, BACK_FACING) * triangle
        opaque = np.where(self.sets_opacity[instance], self.opaque[instance], hits["opaque"])
        opaque = hits["opaque"] = (opaque | ((flags & RayFlags.OpaqueKHR) != 0)) & ((flags & RayFlags.NoOpaqueKHR) == 0)
        by_face = np.where(front, RayFlags.CullFrontFacingTrianglesKHR, RayFlags.CullBackFacingTrianglesKHR)
        by_opacity = np.where(opaque, RayFlags.CullOpaqueKHR, RayFlags.CullNoOpaqueKHR)
        kept: Array = (flags & (by_opacity | (by_face * (triangle & ~self.cull_disable[instance])))) == 0
        return kept


def _meet_triangles(probes: Probes, probe: Array, corners: Array, tmin: Array, tmax: Array) -> tuple[Array, Array]:
    """Which pairs of a probe and a triangle meet, and their hits.

    This is Woop, Benthin and Wald's "Watertight Ray/Triangle Intersection". The corners are sheared so that the ray
    runs along z. Two triangles then compute the same number for an edge that they share, so no ray slips between them.
    """
    pairs, direction = np.arange(len(probe)), probes.direction[:, probe].astype(np.float64)
    axes = (np.abs(direction).argmax(axis=0) + np.array([[1], [2], [0]])) % 3
    dx, dy, dz = direction[axes, pairs]
    x, y, z = (corners.T - probes.origin[:, None, probe].astype(np.float64))[
        axes[:, None], np.arange(3)[:, None], pairs
    ]
    x, y = x - dx / dz * z, y - dy / dz * z
    shares = x[[2, 0, 1]] * y[[1, 2, 0]] - y[[2, 0, 1]] * x[[1, 2, 0]]
    area = shares.sum(axis=0)
    t, ray = ((shares * z).sum(axis=0) / (area * dz)).astype(np.float32), probes.ray[probe]
    inside = ((shares >= 0).all(axis=0) | (shares <= 0).all(axis=0)) & (area != 0)
    met = np.flatnonzero(inside & (t > tmin[ray]) & (t < tmax[ray]))
    hits = np.zeros(len(met), HIT)
    hits["type"], hits["t"], hits["on_edge"] = TRIANGLE, t[met], (shares[:, met] == 0).any(axis=0)
    hits["barycentrics"] = np.abs(shares[1:, met] / area[met]).T
    hits["kind"] = np.where(area[met] * dz[met] > 0, FRONT_FACING, BACK_FACING)
    return met, hits


def _repeated_edges(ray: Array, hits: Array) -> Array:
    """A ray through an edge or a vertex meets each triangle around it. This marks all but one in each geometry."""
    repeated = hits["on_edge"].copy()
    if len(edges := np.flatnonzero(repeated)):
        own = hits[edges]
        keys = np.column_stack([ray[edges], own["instance"], own["geometry"], own["t"].view(np.uint32)])
        repeated[edges[np.unique(keys, axis=0, return_index=True)[1]]] = False
    return repeated


# What is built lasts as long as the caller keeps the structure.
_bottoms: WeakKeyDictionary[BottomLevel, _Bottom] = WeakKeyDictionary()
_scenes: WeakKeyDictionary[TopLevel, Scene] = WeakKeyDictionary()
_addresses: WeakKeyDictionary[TopLevel, int] = WeakKeyDictionary()
_addressed: WeakValueDictionary[int, TopLevel] = WeakValueDictionary()
_unused_addresses = count(_FIRST_ADDRESS, _ADDRESS_STEP)


def _bottom_of(bottom: BottomLevel) -> _Bottom:
    if bottom not in _bottoms:
        _bottoms[bottom] = _Bottom(bottom)
    return _bottoms[bottom]


def scene_of(top: TopLevel) -> Scene:
    if top not in _scenes:
        _scenes[top] = Scene(top)
    return _scenes[top]


def address_of_top_level(top: TopLevel) -> int:
    """No address is given twice, so that of a freed structure leads nowhere."""
    if top not in _addresses:
        _addresses[top] = next(_unused_addresses)
        _addressed[_addresses[top]] = top
    return _addresses[top]


def top_level_at(address: int) -> TopLevel | None:
    return _addressed.get(address)
