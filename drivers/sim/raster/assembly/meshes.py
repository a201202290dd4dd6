"""From the outputs of mesh workgroups to primitives, in order."""

import numpy as np

from drivers.formats import Array
from drivers.sim.raster.primitives import Primitives, spread
from drivers.sim.raster.stage import Values, origin_slot
from drivers.sim.stages.meshes import MeshGroups

_CORNERS = {"POINTS": 1, "LINES": 2, "TRIANGLES": 3}
_CULLED, _COUNT = ("CullPrimitiveEXT", 0), ("PrimitiveCountNV", 0)
_INDICES = [("PrimitiveIndices", corner) for corner in range(3)]
_ASSEMBLY = {each for slot in (_CULLED, _COUNT, *_INDICES) for each in (slot, origin_slot(slot))}  # These end here.


def assemble_meshes(groups: MeshGroups) -> Primitives:
    """Each primitive gets vertices of its own, which all carry its per-primitive outputs."""
    by_vertex, by_primitive = groups.outputs(per_primitive=False), groups.outputs(per_primitive=True)
    vertices, primitives = _counts(groups, by_vertex)
    group, primitive = spread(primitives)
    if _CULLED in by_primitive:
        kept = groups.take(by_primitive, _CULLED, primitive, group, "decides whether a primitive is culled") == 0
        group, primitive = group[kept], primitive[kept]
    indices = _indices(groups, by_vertex, by_primitive, group, primitive)
    if (strays := (indices >= vertices[group]).any(axis=0)).any():
        stray = strays.argmax()
        what = f"uses vertex {indices[:, stray].max()}, of {vertices[group[stray]]}, in primitive {primitive[stray]}"
        groups.refuse(group[stray], what, "out-of-bounds")
        group, primitive, indices = group[~strays], primitive[~strays], indices[:, ~strays]

    corners = np.arange(indices.size).reshape(indices.shape)
    group, vertex, primitive = np.tile(group, len(indices)), indices.ravel(), np.tile(primitive, len(indices))
    for slot, use in groups.stage.needed[0].items():
        outputs, element = (by_primitive, primitive) if slot in by_primitive else (by_vertex, vertex)
        groups.take(outputs, slot, element, group, use)
    values = {
        slot: cells[element, group]
        for outputs, element in ((by_vertex, vertex), (by_primitive, primitive))
        for slot, cells in outputs.items()
        if slot not in _ASSEMBLY
    }
    return Primitives(values, corners, values.get(("PrimitiveId", 0), np.zeros(indices.size, np.int32))[corners[0]])


def _counts(groups: MeshGroups, by_vertex: Values) -> Array:
    """The number of vertices and of primitives in each workgroup's mesh."""
    info, counts, each = groups.stage.shader.info, groups.asked[:2], np.arange(groups.count)
    if _COUNT in by_vertex:  # NVIDIA's shaders do not count their vertices.
        counts[0], counts[1] = (
            info["max_vertices_out"],
            groups.take(by_vertex, _COUNT, 0 * each, each, "counts primitives"),
        )
    for what, own in zip(("vertices", "primitives"), counts, strict=True):
        if own.max() > (most := info[f"max_{what}_out"]):
            groups.refuse(own.argmax(), f"puts out {own.max()} {what}, and its shader declares at most {most}", "limit")
            own.clip(max=most, out=own)
    return counts


def _indices(groups: MeshGroups, by_vertex: Values, by_primitive: Values, group: Array, primitive: Array) -> Array:
    """The vertices of each primitive, shaped (corners, primitives). NVIDIA's shaders give them in one long array."""
    corners, use = _CORNERS[groups.stage.shader.info["primitive_type"]], "is the index of a vertex"
    if _INDICES[0] in by_vertex:
        rows = [groups.take(by_vertex, _INDICES[0], primitive * corners + n, group, use) for n in range(corners)]
    else:
        rows = [groups.take(by_primitive, slot, primitive, group, use) for slot in _INDICES[:corners]]
    return np.array(rows, np.uint32).astype(np.int64)
