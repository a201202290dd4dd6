"""Compute pipelines on a real device."""

import re
import weakref
from collections import Counter
from contextlib import ExitStack
from typing import Any

import numpy as np

from drivers.api import Driver, Kernel, Module, SpecConstants
from drivers.errors import DeviceError, Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import Bindings, Image, as_bytes
from drivers.vulkan.binding import CONSTANTS, calling, constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.reflection import Reflection
from drivers.vulkan.transfer import Mirror, Transfer
from vtn.spirv.words import as_module, without_padding

_COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
_Counts = dict[tuple[int, int], int]


class Vulkan(Driver):
    """An installed device: the first, the one at an index, or the first with `device` in its name.

    The module goes to the device's own compiler unchecked, so an invalid one can end the process.
    """

    def __init__(self, device: str | int | None = None, *, robust: bool = False) -> None:
        with ExitStack() as scope:
            self._device = Device(scope, device, robust)
            self._scope = scope.pop_all()
        self._addressed: list[tuple[Array, Mirror]] = []
        self._kernels: weakref.WeakSet[_Kernel] = weakref.WeakSet()
        self._open = True
        self.name = self._device.name
        self.subgroup_size: int = self._device.subgroups.subgroupSize
        sizes = self._device.subgroup_range
        self.subgroup_sizes: tuple[int, int] = (
            sizes.minSubgroupSize or self.subgroup_size,
            sizes.maxSubgroupSize or self.subgroup_size,
        )

    @property
    def device(self) -> Device:
        if not self._open or self._device.hung:
            raise DeviceError(f"{self.name} is closed, or still runs a shader that did not end")
        return self._device

    def has_vulkan(self, name: str) -> bool:
        """Whether the device has an extension, feature or float control. Amber's forms of the names work too."""
        group, _, name = name.rpartition(".")
        bit = re.sub("(?=[A-Z])", "_", name).upper() + "_BIT"
        if group == "SubgroupSupportedOperations":
            return bool(self.device.subgroups.supportedOperations & CONSTANTS.get(f"VK_SUBGROUP_FEATURE_{bit}", 0))
        if group == "SubgroupSupportedStages":
            return bool(self.device.subgroups.supportedStages & CONSTANTS.get(f"VK_SHADER_STAGE_{bit}", 0))
        is_float_control = name.startswith("shader") and getattr(self.device.float_controls, name, False)
        return name in self.device.features.names or bool(is_float_control)

    def compile(
        self,
        module: Module,
        *,
        entry_point: str | None = None,
        spec_constants: SpecConstants | None = None,
        subgroup_size: int | None = None,
        full_subgroups: bool = False,
    ) -> Kernel:
        """As `Driver.compile`, with the two settings of VK_EXT_subgroup_size_control."""
        lowest, highest = self.subgroup_sizes
        if subgroup_size is not None and not lowest <= subgroup_size <= highest:
            raise Unsupported(f"{self.name} has subgroups of {lowest} to {highest}, not {subgroup_size}")
        words = without_padding(as_module(module))
        with calling("compile the module"):
            kernel = _Kernel(self, words, entry_point, spec_constants or {}, subgroup_size, full_subgroups)
        self._kernels.add(kernel)
        return kernel

    def address_of(self, array: Array) -> int:
        if not self.has_vulkan("bufferDeviceAddress"):
            raise Unsupported(f"{self.name} lacks bufferDeviceAddress")
        raw = as_bytes(array)
        mirror = next((mirror for _, mirror in self._addressed if mirror.part(raw) is not None), None)
        if mirror is None:
            with calling("allocate a buffer"):
                mirror = Mirror(raw.ctypes.data, self.device.buffer(self._scope, raw.size, addressed=True))
            self._addressed.append((raw, mirror))
        return self.device.address(mirror.buffer) + raw.ctypes.data - mirror.start

    def close(self) -> None:
        for kernel in list(self._kernels):
            kernel.release()
        self._open = False
        if not self._device.hung:
            self._scope.close()


class _Kernel(Kernel):
    def __init__(
        self,
        driver: Vulkan,
        module: bytes,
        entry_point: str | None,
        spec_constants: SpecConstants,
        subgroup_size: int | None,
        full_subgroups: bool,
    ) -> None:
        self.driver = driver
        self.scope = ExitStack()
        self.release = weakref.finalize(self, self.scope.close)
        reflection = Reflection(module, entry_point)
        self.resources = reflection.resources
        required = vk.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo(requiredSubgroupSize=subgroup_size)
        self.stage = vk.VkPipelineShaderStageCreateInfo(
            pNext=required if subgroup_size and driver.has_vulkan("subgroupSizeControl") else None,
            flags=constant("PIPELINE_SHADER_STAGE_CREATE", "require_full_subgroups_bit") * full_subgroups,
            stage=_COMPUTE,
            module=driver.device.create(self.scope, "ShaderModule", codeSize=len(module), pCode=module),
            pName=reflection.entry_point,
            pSpecializationInfo=_specialization(reflection, spec_constants),
        )
        self.pipelines: dict[tuple[int, ...], tuple[list[Any], Any, Any]] = {}
        if all(resource.count for resource in self.resources.values()):
            self._pipeline({place: resource.count for place, resource in self.resources.items()})

    def _pipeline(self, counts: _Counts) -> tuple[list[Any], Any, Any]:
        """Set layouts, layout and pipeline. An array of no fixed length is as long as what is bound to it."""
        key, device = tuple(counts.values()), self.driver.device
        if key not in self.pipelines:
            set_count = max((index + 1 for index, _ in counts), default=0)
            if set_count > device.limits.maxBoundDescriptorSets:
                raise Unsupported(f"{device.name} binds {device.limits.maxBoundDescriptorSets} descriptor sets at most")
            members: list[list[Any]] = [[] for _ in range(set_count)]
            for place, count in counts.items():
                kind = constant("DESCRIPTOR_TYPE", self.resources[place].type)
                members[place[0]].append(vk.VkDescriptorSetLayoutBinding(place[1], kind, count, _COMPUTE))
            sets = [device.create(self.scope, "DescriptorSetLayout", pBindings=bindings) for bindings in members]
            constants = vk.VkPushConstantRange(_COMPUTE, 0, device.limits.maxPushConstantsSize)
            layout = device.create(self.scope, "PipelineLayout", pSetLayouts=sets, pPushConstantRanges=[constants])
            info = vk.VkComputePipelineCreateInfo(stage=self.stage, layout=layout)
            pipeline = vk.vkCreateComputePipelines(device.handle, None, 1, [info], None)[0]
            device.own(self.scope, vk.vkDestroyPipeline, pipeline, None)
            self.pipelines[key] = sets, layout, pipeline
        return self.pipelines[key]

    def run(self, groups: tuple[int, int, int], bindings: Bindings) -> None:
        device = self.driver.device
        limits = device.limits
        if any(count > limit for count, limit in zip(groups, limits.maxComputeWorkGroupCount, strict=True)):
            raise Unsupported(f"{device.name} runs at most {tuple(limits.maxComputeWorkGroupCount)} workgroups")
        if bindings.push_constants.size > limits.maxPushConstantsSize:
            raise Unsupported(f"{device.name} takes at most {limits.maxPushConstantsSize} bytes of push constants")
        constants = bindings.push_constants.tobytes().ljust(limits.maxPushConstantsSize, b"\0")
        counts, arrays = {}, []
        for place, resource in self.resources.items():
            given = bindings.descriptors.get(place, [])
            counts[place] = resource.count or len(given)
            if len(given) < max(resource.count, 1):
                raise UsageError(f"{_name(place)} has {len(given)} descriptors bound, expected {resource.count or 1}")
            if resource.type.endswith("buffer"):
                arrays += [item.data if isinstance(item, Image) else item for item in given]

        with calling("run the shader"), ExitStack() as scope:
            set_layouts, layout, pipeline = self._pipeline(counts)
            buffers = [array for array in arrays if isinstance(array, np.ndarray)]
            transfer = Transfer(device, scope, buffers, self.driver._addressed)
            sets = self._descriptor_sets(scope, set_layouts, counts, bindings, transfer) if counts else []
            with device.commands(scope) as commands:
                point = vk.VK_PIPELINE_BIND_POINT_COMPUTE
                transfer.upload(commands)
                vk.vkCmdBindPipeline(commands, point, pipeline)
                if sets:
                    vk.vkCmdBindDescriptorSets(commands, point, layout, 0, len(sets), sets, 0, None)
                vk.vkCmdPushConstants(commands, layout, _COMPUTE, 0, len(constants), ffi.from_buffer(constants))
                vk.vkCmdDispatch(commands, *groups)
                transfer.download(commands)
            transfer.finish()

    def _descriptor_sets(
        self, scope: ExitStack, layouts: list[Any], counts: _Counts, bindings: Bindings, transfer: Transfer
    ) -> list[Any]:
        device = self.driver.device
        totals: Counter[int] = Counter()
        for place, count in counts.items():
            totals[constant("DESCRIPTOR_TYPE", self.resources[place].type)] += count
        sizes = [vk.VkDescriptorPoolSize(kind, count) for kind, count in totals.items()]
        pool = device.create(scope, "DescriptorPool", maxSets=len(layouts), pPoolSizes=sizes)
        allocation = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = list(vk.vkAllocateDescriptorSets(device.handle, allocation))
        writes = [
            vk.VkWriteDescriptorSet(
                dstSet=sets[place[0]],
                dstBinding=place[1],
                descriptorCount=counts[place],
                descriptorType=constant("DESCRIPTOR_TYPE", resource.type),
                **transfer.describe(resource, bindings.descriptors[place][: counts[place]], _name(place)),
            )
            for place, resource in self.resources.items()
        ]
        vk.vkUpdateDescriptorSets(device.handle, len(writes), writes, 0, None)
        return sets


def _name(place: tuple[int, int]) -> str:
    return f"set {place[0]}, binding {place[1]}"


def _specialization(reflection: Reflection, values: SpecConstants) -> Any:
    data, entries = b"", []
    for spec_id, dtype in reflection.spec_types.items():
        if spec_id in values:
            value = values[spec_id]
            raw = np.array(value if dtype.kind == "f" else int(value) % (1 << 8 * dtype.itemsize), dtype).tobytes()
            entries.append(vk.VkSpecializationMapEntry(spec_id, len(data), len(raw)))
            data += raw
    if not entries:
        return None
    return vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=ffi.from_buffer(data))
