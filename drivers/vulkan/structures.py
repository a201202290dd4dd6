"""Acceleration structures on a real device."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from drivers.formats import Array
from drivers.rays.structures import BottomLevel, Geometry, Instance, TopLevel
from drivers.vulkan.binding import constant, ffi, vk
from drivers.vulkan.device import Device, barrier

_ALIGNMENT = 256  # the most that a device may ask of scratch memory or of a binding table
_INSTANCE = np.dtype(
    [("transform", "f4", (3, 4)), ("index_and_mask", "u4"), ("offset_and_flags", "u4"), ("bottom", "u8")]
)


class Built(NamedTuple):
    handle: Any
    address: int


def upload(device: Device, scope: ExitStack, data: Array, use: str = "") -> int:
    """The address of a copy of an array."""
    buffer = device.buffer(scope, data.nbytes + _ALIGNMENT, addressed=True, use=use)
    address = device.address(buffer)
    start = -address % _ALIGNMENT
    buffer.bytes[start : start + data.nbytes] = data.reshape(-1).view(np.uint8)
    return address + start


class Structures:
    """Builds each structure once. They last as long as `scope`."""

    def __init__(self, device: Device, scope: ExitStack) -> None:
        self._device = device
        self._scope = scope
        self._built: dict[TopLevel | BottomLevel, Built] = {}

    def build(self, structure: TopLevel | BottomLevel) -> Built:
        if structure not in self._built:
            self._device.require("accelerationStructure")
            with ExitStack() as inputs:
                if isinstance(structure, TopLevel):
                    level, parts = "top", [(self._instances(inputs, structure), len(structure.instances))]
                else:
                    level = "bottom"
                    parts = [(self._geometry(inputs, each), len(each.corners)) for each in structure.geometries]
                self._built[structure] = self._build(inputs, level, *map(list, zip(*parts, strict=True)))
        return self._built[structure]

    def _input(self, scope: ExitStack, data: Array) -> dict[str, int]:
        return {
            "deviceAddress": upload(self._device, scope, data, "acceleration_structure_build_input_read_only_bit_khr")
        }

    def _geometry(self, scope: ExitStack, geometry: Geometry) -> Any:
        """The simulator shows each candidate once, so the device is asked to as well."""
        corners = geometry.corners
        flags = constant("GEOMETRY", "no_duplicate_any_hit_invocation_bit_khr")
        flags |= constant("GEOMETRY", "opaque_bit_khr") * bool(geometry.opaque)
        if corners.shape[1] == 2:
            boxes = vk.VkAccelerationStructureGeometryAabbsDataKHR(data=self._input(scope, corners), stride=24)
            return _described("aabbs", boxes, flags)
        triangles = vk.VkAccelerationStructureGeometryTrianglesDataKHR(
            vertexFormat=vk.VK_FORMAT_R32G32B32_SFLOAT,
            vertexData=self._input(scope, corners),
            vertexStride=12,
            maxVertex=max(3 * len(corners) - 1, 0),
            indexType=constant("INDEX_TYPE", "none_khr"),
        )
        return _described("triangles", triangles, flags)

    def _instances(self, scope: ExitStack, top: TopLevel) -> Any:
        rows = [
            (
                each.transform,
                each.custom_index | (each.mask << 24),
                each.sbt_offset | (_flags(each) << 24),
                self.build(each.bottom).address,
            )
            for each in top.instances
        ]
        data = self._input(scope, np.array(rows, _INSTANCE))
        return _described("instances", vk.VkAccelerationStructureGeometryInstancesDataKHR(data=data), 0)

    def _build(self, inputs: ExitStack, level: str, geometries: list[Any], counts: list[int]) -> Built:
        device, function = self._device, self._device.function
        kind = constant("ACCELERATION_STRUCTURE_TYPE", f"{level}_level_khr")
        fetches = level == "bottom" and "rayTracingPositionFetch" in device.features.names
        flags = constant("BUILD_ACCELERATION_STRUCTURE", "allow_data_access_bit_khr") * fetches
        info = vk.VkAccelerationStructureBuildGeometryInfoKHR(type=kind, flags=flags, pGeometries=geometries)
        sizes, on_device = (
            vk.VkAccelerationStructureBuildSizesInfoKHR(),
            constant("ACCELERATION_STRUCTURE_BUILD_TYPE", "device_khr"),
        )
        function("vkGetAccelerationStructureBuildSizesKHR")(device.handle, on_device, info, counts, sizes)

        size = sizes.accelerationStructureSize
        memory = device.buffer(self._scope, size, addressed=True, use="acceleration_structure_storage_bit_khr")
        creation = vk.VkAccelerationStructureCreateInfoKHR(buffer=memory.handle, size=size, type=kind)
        handle = function("vkCreateAccelerationStructureKHR")(device.handle, creation, None)
        device.own(self._scope, function("vkDestroyAccelerationStructureKHR"), handle, None)
        info.dstAccelerationStructure = handle
        info.scratchData.deviceAddress = upload(device, inputs, np.zeros(sizes.buildScratchSize, np.uint8))
        ranges = ffi.new("VkAccelerationStructureBuildRangeInfoKHR[]", [{"primitiveCount": count} for count in counts])
        with device.commands(inputs) as commands:
            barrier(commands)
            pointers = ffi.new("VkAccelerationStructureBuildRangeInfoKHR *[]", [ranges])
            function("vkCmdBuildAccelerationStructuresKHR")(commands, 1, [info], pointers)
        asked = vk.VkAccelerationStructureDeviceAddressInfoKHR(accelerationStructure=handle)
        address_of = ffi.cast(
            "PFN_vkGetAccelerationStructureDeviceAddressKHR",  # The binding's own wrapper drops the result.
            vk.lib.vkGetDeviceProcAddr(device.handle, b"vkGetAccelerationStructureDeviceAddressKHR"),
        )
        return Built(handle, int(address_of(device.handle, ffi.addressof(asked))))


def _described(kind: str, data: Any, flags: int) -> Any:
    type_ = constant("GEOMETRY_TYPE", f"{kind}_khr")
    return vk.VkAccelerationStructureGeometryKHR(geometryType=type_, geometry={kind: data}, flags=flags)


def _flags(instance: Instance) -> int:
    chosen = {
        "triangle_facing_cull_disable": instance.cull_disable,
        "triangle_flip_facing": instance.flip_facing,
        "force_opaque": instance.opaque,
        "force_no_opaque": instance.opaque is not None and not instance.opaque,
    }
    return sum(constant("GEOMETRY_INSTANCE", f"{name}_bit_khr") for name, is_set in chosen.items() if is_set)
