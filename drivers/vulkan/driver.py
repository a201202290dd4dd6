"""The driver, and its compute pipelines."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from drivers.api import Driver, Kernel
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.inputs.sources import Code, Defines, IncludeDirs, Module, SpecConstants
from drivers.rays.pipeline import Layout
from drivers.rays.structures import TopLevel
from drivers.resources import Bindings, as_bytes
from drivers.vulkan.binding import calling, constant, constants, ffi, vk
from drivers.vulkan.device import Device, Mirror
from drivers.vulkan.graphics import DeviceMeshPipeline, DevicePipeline
from drivers.vulkan.program import Program
from drivers.vulkan.rays import DeviceRayPipeline
from drivers.vulkan.structures import Structures


class Vulkan(Driver):
    """An installed device: the first, the one at an index, or the first with `device` in its name.

    The device compiles the module itself. It is translated only for its names and types, and an invalid one that the
    translator accepts can end the process. NIR is written as SPIR-V first, by `vtn.nir_to_spirv`.
    """

    def __init__(self, device: str | int | None = None, *, robust: bool = False) -> None:
        with ExitStack() as scope:
            self._device = Device(scope, device, robust)
            self._scope = scope.pop_all()
        self.name = self._device.name
        self.version = self._device.version
        self._robust = robust
        self._structures = Structures(self._device, self._scope)
        self.subgroup_size: int = self._device.subgroups.subgroupSize
        sizes = self._device.subgroup_range
        self.subgroup_sizes: tuple[int, int] = (
            sizes.minSubgroupSize or self.subgroup_size,
            sizes.maxSubgroupSize or self.subgroup_size,
        )

    @property
    def device(self) -> Device:
        self._device.check_usable()
        return self._device

    def has_vulkan(self, name: str) -> bool:
        """Whether the device has an extension, feature or float control. Amber's forms of the names work too."""
        group, _, name = name.rpartition(".")
        bit = re.sub("(?=[A-Z])", "_", name).upper() + "_BIT"
        if group == "SubgroupSupportedOperations":
            return bool(self.device.subgroups.supportedOperations & constants().get(f"VK_SUBGROUP_FEATURE_{bit}", 0))
        if group == "SubgroupSupportedStages":
            return bool(self.device.subgroups.supportedStages & constants().get(f"VK_SHADER_STAGE_{bit}", 0))
        is_float_control = name.startswith("shader") and getattr(self.device.float_controls, name, False)
        return name in self.device.features.names or bool(is_float_control)

    def multiplies(self, wanted: Mapping[str, int]) -> bool:
        """Whether it has cooperative matrices with these members of VkCooperativeMatrixPropertiesKHR."""
        return any(wanted.items() <= each.items() for each in self.device.matrix_configurations())

    def compile(
        self,
        module: Module,
        *,
        entry_point: str | None = None,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
        subgroup_size: int | None = None,
        full_subgroups: bool = False,
    ) -> Kernel:
        """As `Driver.compile`, with the two settings of VK_EXT_subgroup_size_control."""
        lowest, highest = self.subgroup_sizes
        if subgroup_size is not None and not lowest <= subgroup_size <= highest:
            raise Unsupported(f"{self.name} has subgroups of {lowest} to {highest}, not {subgroup_size}")
        code = Code(module, entry_point, spec_constants, defines, include_dirs)
        with calling("compile the module"):
            return _Kernel(self.device, code, subgroup_size, full_subgroups)

    def link(self, stages: Mapping[str, Code]) -> DevicePipeline:
        return DevicePipeline(self.device, stages, self._robust)

    def link_mesh(self, stages: Mapping[str, Code]) -> DeviceMeshPipeline:
        return DeviceMeshPipeline(self.device, stages)

    def link_rays(self, layout: Layout) -> DeviceRayPipeline:
        return DeviceRayPipeline(self.device, layout)

    def address_of(self, array: Array | TopLevel) -> int:
        self.device.require("bufferDeviceAddress")
        if isinstance(array, TopLevel):
            with calling("build an acceleration structure"):
                return self._structures.build(array).address
        raw = as_bytes(array)
        mirror = next((mirror for _, mirror in self.device.addressed if mirror.part(raw) is not None), None)
        if mirror is None:
            with calling("allocate a buffer"):
                mirror = Mirror(raw.ctypes.data, self.device.buffer(self._scope, raw.size, addressed=True))
            self.device.addressed.append((raw, mirror))
        return self.device.address(mirror.buffer) + raw.ctypes.data - mirror.start

    def close(self) -> None:
        for release in list(self._device.releases.values()):
            release()
        self._device.open = False
        if not self._device.hung:
            self._scope.close()


class _Kernel(Kernel):
    def __init__(self, device: Device, code: Code, subgroup_size: int | None, full_subgroups: bool) -> None:
        self.device = device
        self.program = Program(device, [("compute", code)])
        self.signature = self.program.signature
        self.required = vk.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo(requiredSubgroupSize=subgroup_size)
        stage = self.program.stages[0]
        stage.flags = constant("PIPELINE_SHADER_STAGE_CREATE", "require_full_subgroups_bit") * full_subgroups
        if subgroup_size and "subgroupSizeControl" in device.features.names:
            stage.pNext = ffi.addressof(self.required)
        self.pipelines: dict[Any, Any] = {}
        counts = [resource.count for resource in self.program.resources.values()]
        if all(counts):
            self._pipeline(self.program.layout(counts)[1])

    def _pipeline(self, layout: Any) -> Any:
        if layout not in self.pipelines:
            info = vk.VkComputePipelineCreateInfo(stage=self.program.stages[0], layout=layout)
            self.pipelines[layout] = vk.vkCreateComputePipelines(self.device.handle, None, 1, [info], None)[0]
            self.device.own(self.program.scope, vk.vkDestroyPipeline, self.pipelines[layout], None)
        return self.pipelines[layout]

    def run(self, groups: tuple[int, int, int], bindings: Bindings) -> None:
        limits = tuple(self.device.limits.maxComputeWorkGroupCount)
        if any(count > limit for count, limit in zip(groups, limits, strict=True)):
            raise Unsupported(f"{self.device.name} runs at most {limits} workgroups")
        with (
            self.program.submission(bindings) as submission,
            self.program.commands(submission, "compute", self._pipeline(submission.layout)) as commands,
        ):
            vk.vkCmdDispatch(commands, *groups)
