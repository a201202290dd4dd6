"""The table of storage classes."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Mode
from vtn.spirv.generated.enums import StorageClass
from vtn.tables.lookup import by_number
from vtn.tables.stages import (
    ALL_STAGES,
    ANY_HIT,
    CALLABLE,
    CLOSEST_HIT,
    COMPUTE,
    FRAGMENT,
    HITS,
    KERNEL,
    MESH,
    MISS,
    RAYGEN,
    RAYS,
    TASK,
    WORKGROUPS,
    WRITES_VERTICES,
)


@final
class StorageRow:
    def __init__(self, mode: i64, stages: i64 = ALL_STAGES, writable: bool = True) -> None:
        self.mode: Final = mode  # What a pointer points at may change it; see vtn.handlers.types.pointers.
        self.stages: Final = stages  # Only these may use a variable of the class.
        self.writable: Final = writable


STORAGE_CLASSES: Final = {
    StorageClass.Function: StorageRow(Mode.function_temp),
    StorageClass.Private: StorageRow(Mode.shader_temp),
    StorageClass.Input: StorageRow(Mode.shader_in, writable=False),
    StorageClass.Output: StorageRow(Mode.shader_out, WRITES_VERTICES | FRAGMENT | TASK),
    StorageClass.UniformConstant: StorageRow(Mode.uniform, writable=False),
    StorageClass.AtomicCounter: StorageRow(Mode.uniform),
    StorageClass.Image: StorageRow(Mode.image),
    StorageClass.Uniform: StorageRow(Mode.ubo, writable=False),
    StorageClass.StorageBuffer: StorageRow(Mode.ssbo),
    StorageClass.PushConstant: StorageRow(Mode.push_const, writable=False),
    StorageClass.Workgroup: StorageRow(Mode.shared, WORKGROUPS),
    StorageClass.CrossWorkgroup: StorageRow(Mode.global_, KERNEL),
    StorageClass.PhysicalStorageBuffer: StorageRow(Mode.global_),
    StorageClass.Generic: StorageRow(Mode.generic, KERNEL),
    StorageClass.TaskPayloadWorkgroupEXT: StorageRow(Mode.task_payload, TASK | MESH),
    StorageClass.RayPayloadKHR: StorageRow(Mode.shader_temp, RAYGEN | CLOSEST_HIT | MISS),
    StorageClass.CallableDataKHR: StorageRow(Mode.shader_temp, RAYGEN | CLOSEST_HIT | MISS | CALLABLE),
    StorageClass.IncomingRayPayloadKHR: StorageRow(Mode.shader_call_data, ANY_HIT | CLOSEST_HIT | MISS),
    StorageClass.IncomingCallableDataKHR: StorageRow(Mode.shader_call_data, CALLABLE),
    StorageClass.HitAttributeKHR: StorageRow(Mode.ray_hit_attrib, HITS),
    StorageClass.ShaderRecordBufferKHR: StorageRow(Mode.constant, RAYS, writable=False),
    StorageClass.HitObjectAttributeNV: StorageRow(Mode.hit_object_attrib, RAYS),
    StorageClass.HitObjectAttributeEXT: StorageRow(Mode.hit_object_attrib, RAYS),
    StorageClass.NodePayloadAMDX: StorageRow(Mode.node_payload, WORKGROUPS),
    StorageClass.TileImageEXT: StorageRow(Mode.tile_image, FRAGMENT, writable=False),
    StorageClass.TileAttachmentQCOM: StorageRow(Mode.uniform, FRAGMENT | COMPUTE, writable=False),
}


_ROWS: Final = vec[StorageRow | None](by_number(STORAGE_CLASSES))


def storage_row(storage: i64) -> StorageRow | None:
    return _ROWS[storage] if storage < len(_ROWS) else None
