"""Ray pipelines on a real device."""

from typing import Any

import numpy as np

from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.rays.pipeline import TABLES, Group, Layout, RayPipeline, Records, table_bytes
from drivers.resources import Bindings
from drivers.vulkan.binding import constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.program import Program
from drivers.vulkan.structures import upload

_UNUSED = 0xFFFFFFFF


class DeviceRayPipeline(RayPipeline):
    def __init__(self, device: Device, layout: Layout) -> None:
        device.require("rayTracingPipeline")
        self.device = device
        self.limits = vk.VkPhysicalDeviceRayTracingPipelinePropertiesKHR()
        vk.vkGetPhysicalDeviceProperties2(device.physical, vk.VkPhysicalDeviceProperties2(pNext=self.limits))
        if layout.max_recursion > self.limits.maxRayRecursionDepth:
            raise Unsupported(f"{device.name} traces rays at most {self.limits.maxRayRecursionDepth} deep")
        self.program = Program(device, layout.shaders)
        shaders = [source.shader if source else None for source in self.program.sources]
        super().__init__(layout, self.program.signature, shaders)
        entries = (group for table in TABLES for group in layout.tables[table] if group)
        self._groups = list({tuple(group.items()): group for group in entries}.values())
        self._pipelines: dict[Any, tuple[Any, Array]] = {}  # by layout, with a row for each group's handle

    def run(self, size: tuple[int, int, int], bindings: Bindings, records: Records) -> None:
        with self.program.submission(bindings) as submission:
            if submission.layout not in self._pipelines:
                self._pipelines[submission.layout] = self._create(submission.layout)
            (pipeline, handles), regions = self._pipelines[submission.layout], []
            for table in TABLES:
                rows = table_bytes(records[table], handles.shape[1], self.limits.shaderGroupHandleAlignment)
                for row, group in zip(rows, self.layout.tables[table], strict=True):
                    row[: handles.shape[1]] = handles[self._groups.index(group)] if group else 0
                address = upload(self.device, submission.scope, rows, "shader_binding_table_bit_khr")
                regions.append(vk.VkStridedDeviceAddressRegionKHR(address, rows.shape[1], rows.size))
            with self.program.commands(submission, "ray_tracing_khr", pipeline) as commands:
                self.device.function("vkCmdTraceRaysKHR")(commands, *regions, *size)

    def _create(self, layout: Any) -> tuple[Any, Array]:
        device = self.device
        info = vk.VkRayTracingPipelineCreateInfoKHR(
            pStages=self.program.stages,
            pGroups=[_group_info(group) for group in self._groups],
            maxPipelineRayRecursionDepth=self.layout.max_recursion,
            layout=layout,
        )
        pipeline = device.function("vkCreateRayTracingPipelinesKHR")(device.handle, None, None, 1, [info], None)[0]
        device.own(self.program.scope, vk.vkDestroyPipeline, pipeline, None)
        handles = np.zeros((len(self._groups), self.limits.shaderGroupHandleSize), np.uint8)
        read = device.function("vkGetRayTracingShaderGroupHandlesKHR")
        read(device.handle, pipeline, 0, len(handles), handles.size, ffi.from_buffer(handles))
        return pipeline, handles


def _group_info(group: Group) -> Any:
    general = next((number for stage, number in group.items() if stage in TABLES), _UNUSED)
    hit_kind = "procedural_hit_group" if "intersection" in group else "triangles_hit_group"
    return vk.VkRayTracingShaderGroupCreateInfoKHR(
        type=constant("RAY_TRACING_SHADER_GROUP_TYPE", f"{hit_kind if general == _UNUSED else 'general'}_khr"),
        generalShader=general,
        closestHitShader=group.get("closest_hit", _UNUSED),
        anyHitShader=group.get("any_hit", _UNUSED),
        intersectionShader=group.get("intersection", _UNUSED),
    )
