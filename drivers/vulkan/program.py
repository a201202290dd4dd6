"""What compute and graphics pipelines share: shader stages, layouts, descriptor sets and a submission."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np

from drivers.api import Code, SpecConstants
from drivers.errors import Unsupported, UsageError
from drivers.resources import Bindings, Image
from drivers.vulkan.binding import calling, constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.reflection import Reflection, Resource
from drivers.vulkan.transfer import Transfer
from vtn.spirv.words import as_module, without_padding

_ALL_STAGES = 0x7FFFFFFF
_STAGE_NAMES = {"tess_ctrl": "tessellation_control", "tess_eval": "tessellation_evaluation"}


class Submission(NamedTuple):
    """One dispatch or draw, while it is prepared. What is made in `scope` lasts until it has run."""

    scope: ExitStack
    transfer: Transfer
    layout: Any
    sets: list[Any]
    push_constants: bytes


class Program:
    def __init__(self, device: Device, stages: Mapping[str, Code]) -> None:
        self.device = device
        self.scope = ExitStack()
        release: Callable[[], object] = weakref.finalize(self, self.scope.close)
        device.releases[self] = release
        self.resources: dict[tuple[int, int], Resource] = {}
        self.stages = []
        self._layouts: dict[tuple[int, ...], tuple[list[Any], Any]] = {}
        for stage, code in stages.items():
            module = without_padding(as_module(code.module))
            reflection = Reflection(module, stage, code.entry_point)
            self.resources |= reflection.resources
            with calling("take the module"):
                handle = device.create(self.scope, "ShaderModule", codeSize=len(module), pCode=module)
            info = vk.VkPipelineShaderStageCreateInfo(
                stage=constant("SHADER_STAGE", f"{_STAGE_NAMES.get(stage, stage)}_bit"),
                module=handle,
                pName=reflection.entry_point,
                pSpecializationInfo=_specialization(reflection, code.spec_constants or {}),
            )
            self.stages.append(info)

    def layout(self, counts: list[int]) -> tuple[list[Any], Any]:
        """Set layouts and the pipeline layout, for so many descriptors in each of `resources`."""
        key, device = tuple(counts), self.device
        if key not in self._layouts:
            set_count = max((index + 1 for index, _ in self.resources), default=0)
            if set_count > device.limits.maxBoundDescriptorSets:
                raise Unsupported(f"{device.name} binds {device.limits.maxBoundDescriptorSets} descriptor sets at most")
            members: list[list[Any]] = [[] for _ in range(set_count)]
            for ((index, binding), resource), count in zip(self.resources.items(), counts, strict=True):
                kind = constant("DESCRIPTOR_TYPE", resource.type)
                members[index].append(vk.VkDescriptorSetLayoutBinding(binding, kind, count, _ALL_STAGES))
            sets = [device.create(self.scope, "DescriptorSetLayout", pBindings=bindings) for bindings in members]
            constants = vk.VkPushConstantRange(_ALL_STAGES, 0, device.limits.maxPushConstantsSize)
            layout = device.create(self.scope, "PipelineLayout", pSetLayouts=sets, pPushConstantRanges=[constants])
            self._layouts[key] = sets, layout
        return self._layouts[key]

    @contextmanager
    def submission(self, bindings: Bindings) -> Iterator[Submission]:
        device = self.device
        device.check_usable()
        limit = device.limits.maxPushConstantsSize
        if bindings.push_constants.size > limit:
            raise Unsupported(f"{device.name} takes at most {limit} bytes of push constants")
        counts, arrays = [], []
        for place, resource in self.resources.items():
            given = bindings.descriptors.get(place, [])
            counts.append(resource.count or len(given))  # An array of no fixed length takes all that is bound.
            if len(given) < max(resource.count, 1):
                raise UsageError(f"{_name(place)} has {len(given)} descriptors bound, expected {resource.count or 1}")
            if resource.type.endswith("buffer"):
                arrays += [item.data if isinstance(item, Image) else item for item in given]
        with calling("run the shaders"), ExitStack() as scope:
            set_layouts, layout = self.layout(counts)
            transfer = Transfer(device, scope, [array for array in arrays if isinstance(array, np.ndarray)])
            sets = self._descriptor_sets(scope, set_layouts, counts, bindings, transfer) if counts else []
            yield Submission(scope, transfer, layout, sets, bindings.push_constants.tobytes().ljust(limit, b"\0"))

    @contextmanager
    def commands(self, submission: Submission, point: str, pipeline: Any) -> Iterator[Any]:
        """A command buffer with everything uploaded and bound. It runs when the block ends."""
        scope, transfer, layout, sets, constants = submission
        bind_point = constant("PIPELINE_BIND_POINT", point)
        with self.device.commands(scope) as commands:
            transfer.upload(commands)
            vk.vkCmdBindPipeline(commands, bind_point, pipeline)
            if sets:
                vk.vkCmdBindDescriptorSets(commands, bind_point, layout, 0, len(sets), sets, 0, None)
            vk.vkCmdPushConstants(commands, layout, _ALL_STAGES, 0, len(constants), ffi.from_buffer(constants))
            yield commands
            transfer.download(commands)
        transfer.finish()

    def _descriptor_sets(
        self, scope: ExitStack, layouts: list[Any], counts: list[int], bindings: Bindings, transfer: Transfer
    ) -> list[Any]:
        device = self.device
        totals: Counter[int] = Counter()
        for resource, count in zip(self.resources.values(), counts, strict=True):
            totals[constant("DESCRIPTOR_TYPE", resource.type)] += count
        sizes = [vk.VkDescriptorPoolSize(kind, count) for kind, count in totals.items()]
        pool = device.create(scope, "DescriptorPool", maxSets=len(layouts), pPoolSizes=sizes)
        allocation = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = list(vk.vkAllocateDescriptorSets(device.handle, allocation))
        writes = [
            vk.VkWriteDescriptorSet(
                dstSet=sets[place[0]],
                dstBinding=place[1],
                descriptorCount=count,
                descriptorType=constant("DESCRIPTOR_TYPE", resource.type),
                **transfer.describe(resource, bindings.descriptors[place][:count], _name(place)),
            )
            for (place, resource), count in zip(self.resources.items(), counts, strict=True)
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
