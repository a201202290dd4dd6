"""What compute and graphics pipelines share: shader stages, layouts, descriptor sets and a submission."""

import weakref
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np

import nir
import vtn
from caps import load_caps
from caps.stages import STAGES
from drivers.errors import Unsupported, UsageError
from drivers.inputs.signature import Signature, describe_place
from drivers.inputs.sources import Code, Source, read_stages, translate
from drivers.resources import Bindings, Image
from drivers.vulkan.binding import calling, constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.matching import check_images
from drivers.vulkan.reflection import Reflection, Resource
from drivers.vulkan.transfer import Transfer
from nir.edit.finding import UserPass, find_pass, run_passes
from nir.types import BITS
from vtn.errors import NotTranslatable

_BOOL_BYTES = 4
_ALL_STAGES = 0x7FFFFFFF


class Submission(NamedTuple):
    """One dispatch or draw, while it is prepared. What is made in `scope` lasts until it has run."""

    scope: ExitStack
    transfer: Transfer
    layout: Any
    sets: list[Any]
    push_constants: bytes


class Program:
    def __init__(self, device: Device, stages: Collection[tuple[str, Code]]) -> None:
        self.device = device
        self.scope = ExitStack()
        release: Callable[[], object] = weakref.finalize(self, self.scope.close)
        device.releases[self] = release
        self.resources: dict[tuple[int, int], Resource] = {}
        self.stages = []
        self._layouts: dict[tuple[int, ...], tuple[list[Any], Any]] = {}
        self.sources: list[Source | None] = []  # of each stage
        for stage, code in read_stages(stages, load_caps("all")):
            source = _translated(code, stage)
            module = code.module
            if not isinstance(module, bytes):  # Nothing can specialise a pipeline later, so the defaults stay.
                assert source is not None
                module = vtn.nir_to_spirv(source.shader, freeze_spec_constants=True)
            reflection = Reflection(module, stage, code.entry_point)
            for place, resource in reflection.resources:
                self.resources[place] = resource.sharing(self.resources.get(place), describe_place(place))
            self.sources.append(source)
            with calling("take the module"):
                handle = device.create(self.scope, "ShaderModule", codeSize=len(module), pCode=module)
            info = vk.VkPipelineShaderStageCreateInfo(
                stage=1 << STAGES.index(stage),
                module=handle,
                pName=reflection.entry_point,
                pSpecializationInfo=_specialization(source.shader) if source else None,
            )
            self.stages.append(info)
        self.signature = Signature([source for source in self.sources if source])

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
        if self.signature.tables:
            raise Unsupported(f"{min(self.signature.tables)} is not bound on a real device")
        limit = device.limits.maxPushConstantsSize
        if bindings.push_constants.size > limit:
            raise Unsupported(f"{device.name} takes at most {limit} bytes of push constants")
        counts, arrays = [], []
        for place, resource in self.resources.items():
            given = bindings.descriptors.get(place, [])
            counts.append(resource.count or len(given))  # An array of no fixed length takes all that is bound.
            if not given:
                raise bindings.unbound(place)
            if len(given) < resource.count:
                name = self.signature.describe(place)
                raise UsageError(f"{name} has {len(given)} descriptors bound, expected {resource.count}")
            check_images(self.signature, place, given)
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
                **transfer.describe(resource, bindings.descriptors[place][:count], describe_place(place)),
            )
            for (place, resource), count in zip(self.resources.items(), counts, strict=True)
        ]
        vk.vkUpdateDescriptorSets(device.handle, len(writes), writes, 0, None)
        return sets


def after_passes(code: Code, stage: str, passes: Iterable[UserPass | str], optimize: bool) -> Code:
    """A stage with a new module, which is written from its NIR."""
    profile = load_caps("all")
    shader = translate(read_stages([(stage, code)], profile)[0][1], stage, profile).shader
    nir.Editor(shader).set_options(robust_buffer_access=True)  # The device may be.
    nir.to_ssa(shader)
    run_passes(shader, [find_pass(each) if isinstance(each, str) else each for each in passes])
    if optimize:
        nir.optimize(shader)
    return Code(vtn.nir_to_spirv(shader, freeze_spec_constants=True))


def _translated(code: Code, stage: str) -> Source | None:
    """The names and types come from our translation. A module that only the device can take goes without them."""
    try:
        return translate(code, stage, load_caps("all"))
    except NotTranslatable:
        if code.spec_constants:
            raise
        return None


def _specialization(shader: nir.Shader) -> Any:
    """The bits that the translator made of the caller's values, so that both drivers get the same."""
    values = {
        spec_id: bits.to_bytes((BITS[base] // 8 or _BOOL_BYTES) * max(length, 1), "little")
        for spec_id, _, base, length, bits, given in shader.spec_constants
        if given
    }
    data, entries = b"", []
    for spec_id, raw in values.items():
        entries.append(vk.VkSpecializationMapEntry(spec_id, len(data), len(raw)))
        data += raw
    if not entries:
        return None
    return vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=ffi.from_buffer(data))
