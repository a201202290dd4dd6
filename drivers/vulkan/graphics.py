"""Draws on a real device, through dynamic rendering."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.inputs.sources import Code
from drivers.pipeline import DrawCall, MeshCall, MeshPipeline, Pipeline, Rendering
from drivers.resources import Image
from drivers.state import Blend, State, Stencil
from drivers.vulkan.binding import constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.matching import check_draw
from drivers.vulkan.program import Program, Submission


class DevicePipeline(Pipeline):
    def __init__(self, device: Device, stages: Mapping[str, Code], robust: bool) -> None:
        self.device = device
        self.program = _program(device, stages)
        super().__init__(stages, self.program.signature, robust)

    def run(self, call: DrawCall) -> dict[int, int]:
        check_draw(self.signature, call)
        with self.program.submission(call.bindings) as submission:
            feedback = _Feedback(self.device, submission.scope, call.feedback)
            with _rendering(self.program, submission, call, _vertex_input(call)) as commands, feedback.active(commands):
                self._record(commands, call, submission)
            return feedback.finish()

    def _record(self, commands: Any, call: DrawCall, submission: Submission) -> None:
        def upload(data: Array) -> Any:
            buffer = self.device.buffer(submission.scope, data.nbytes)
            buffer.bytes[:] = data.view(np.uint8)
            return buffer.handle

        for binding, buffer in enumerate(call.buffers.values()):
            vk.vkCmdBindVertexBuffers(commands, binding, 1, [upload(buffer.data)], [0])
        if call.indices is None:
            vk.vkCmdDraw(commands, call.count, call.instances, call.first_vertex, call.first_instance)
            return
        wide = call.indices.astype(np.uint32)
        if call.state.primitive_restart:
            wide[call.indices == np.iinfo(call.indices.dtype).max] = 0xFFFFFFFF
        vk.vkCmdBindIndexBuffer(commands, upload(wide), 0, vk.VK_INDEX_TYPE_UINT32)
        vk.vkCmdDrawIndexed(commands, call.count, call.instances, 0, call.first_vertex, call.first_instance)


class DeviceMeshPipeline(MeshPipeline):
    def __init__(self, device: Device, stages: Mapping[str, Code]) -> None:
        device.require("meshShader")
        self.device = device
        self.program = _program(device, stages)
        super().__init__(stages, self.program.signature)

    def run(self, call: MeshCall) -> None:
        check_draw(self.signature, call)
        if call.view_mask:
            self.device.require("multiviewMeshShader")
        with (
            self.program.submission(call.bindings) as submission,
            _rendering(self.program, submission, call, {}) as commands,
        ):
            self.device.function("vkCmdDrawMeshTasksEXT")(commands, *call.groups)


class _Feedback:
    """The transform feedback buffers of one draw. Beside each is a counter of the bytes that it has taken."""

    def __init__(self, device: Device, scope: ExitStack, arrays: Mapping[int, Array]) -> None:
        if arrays:
            device.require("transformFeedback")
        self.device = device
        self.arrays = arrays
        self.buffers, self.counters = {}, {}
        for number, array in arrays.items():
            self.buffers[number] = device.buffer(scope, array.size, use="transform_feedback_buffer_bit_ext")
            self.buffers[number].bytes[:] = array
            self.counters[number] = device.buffer(scope, 4, use="transform_feedback_counter_buffer_bit_ext")

    @contextmanager
    def active(self, commands: Any) -> Iterator[None]:
        function = self.device.function
        for number, buffer in self.buffers.items():
            function("vkCmdBindTransformFeedbackBuffersEXT")(
                commands, number, 1, [buffer.handle], [0], [buffer.bytes.size]
            )
        if self.buffers:
            function("vkCmdBeginTransformFeedbackEXT")(commands, 0, 0, None, None)
        yield
        if self.buffers:
            handles = [
                self.counters[n].handle if n in self.counters else ffi.NULL for n in range(max(self.counters) + 1)
            ]
            function("vkCmdEndTransformFeedbackEXT")(commands, 0, len(handles), handles, [0] * len(handles))

    def finish(self) -> dict[int, int]:
        for number, array in self.arrays.items():
            array[:] = self.buffers[number].bytes
        return {number: int(counter.bytes.view(np.uint32)[0]) for number, counter in self.counters.items()}


def _program(device: Device, stages: Mapping[str, Code]) -> Program:
    if "dynamicRendering" not in device.features.names or not device.draws:
        raise Unsupported(f"drawing needs a graphics queue and Vulkan 1.3, and {device.name} lacks one")
    return Program(device, stages.items())


@contextmanager
def _rendering(program: Program, submission: Submission, call: Rendering, members: dict[str, Any]) -> Iterator[Any]:
    """A command buffer in which the pipeline is bound and rendering has begun. `members` are of its create info."""
    device, targets, depth = program.device, call.targets, call.targets.depth_stencil
    if call.state.depth_range_unrestricted:
        raise Unsupported("an unrestricted depth range is not set up on a real device")
    if max(targets.colors, default=0) >= device.limits.maxColorAttachments:
        raise Unsupported(f"{device.name} has {device.limits.maxColorAttachments} colour targets")
    if len(call.viewports) > device.limits.maxViewports:
        raise Unsupported(f"{device.name} has {device.limits.maxViewports} viewports")
    if call.view_mask >> device.multiview.maxMultiviewViewCount:
        raise Unsupported(f"{device.name} has {device.multiview.maxMultiviewViewCount} views")
    images = [targets.colors.get(location) for location in range(max(targets.colors, default=-1) + 1)]
    images += [depth if depth and depth.format.channel(name) else None for name in "DS"]
    *attachments, depth_attachment, stencil_attachment = (
        vk.VkRenderingAttachmentInfo(
            imageView=submission.transfer.view(image, "2d_array", written=True) if image else None,
            imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL,
        )
        for image in images
    )
    rendering = vk.VkRenderingInfo(
        renderArea=_rectangle(*call.whole),
        layerCount=targets.layers,
        viewMask=call.view_mask,
        pColorAttachments=attachments,
        pDepthAttachment=depth_attachment,
        pStencilAttachment=stencil_attachment,
    )
    info = vk.VkGraphicsPipelineCreateInfo(
        pStages=program.stages, layout=submission.layout, **_fixed_functions(call, images), **members
    )
    pipeline = vk.vkCreateGraphicsPipelines(device.handle, None, 1, [info], None)[0]
    device.own(submission.scope, vk.vkDestroyPipeline, pipeline, None)
    with program.commands(submission, "graphics", pipeline) as commands:
        vk.lib.vkCmdBeginRendering(commands, ffi.addressof(rendering))
        yield commands
        vk.lib.vkCmdEndRendering(commands)


def _vertex_input(call: DrawCall) -> dict[str, Any]:
    state, buffers = call.state, list(call.buffers.values())
    return dict(
        pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(
            pVertexBindingDescriptions=[
                vk.VkVertexInputBindingDescription(binding, buffer.stride, buffer.per_instance)
                for binding, buffer in enumerate(buffers)
            ],
            pVertexAttributeDescriptions=[
                vk.VkVertexInputAttributeDescription(buffer.location, binding, constant("FORMAT", buffer.format.name))
                for binding, buffer in enumerate(buffers)
            ],
        ),
        pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(
            topology=constant("PRIMITIVE_TOPOLOGY", state.topology), primitiveRestartEnable=state.primitive_restart
        ),
        pTessellationState=vk.VkPipelineTessellationStateCreateInfo(patchControlPoints=state.patch_control_points),
    )


def _fixed_functions(call: Rendering, images: list[Image | None]) -> dict[str, Any]:
    state = call.state
    *formats, depth, stencil = (constant("FORMAT", image.format.name) if image else 0 for image in images)
    return dict(
        pNext=vk.VkPipelineRenderingCreateInfo(
            viewMask=call.view_mask,
            pColorAttachmentFormats=formats,
            depthAttachmentFormat=depth,
            stencilAttachmentFormat=stencil,
        ),
        pViewportState=vk.VkPipelineViewportStateCreateInfo(
            pViewports=[vk.VkViewport(*each) for each in call.viewports],
            pScissors=[_rectangle(*each) for each in call.scissors],
        ),
        pRasterizationState=_rasterization(state),
        pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=1),
        pDepthStencilState=_depth_stencil(state),
        pColorBlendState=_blending(state, len(formats)),
    )


def _rectangle(x: int, y: int, width: int, height: int) -> Any:
    return vk.VkRect2D(vk.VkOffset2D(x, y), vk.VkExtent2D(width, height))


def _rasterization(state: State) -> Any:
    return vk.VkPipelineRasterizationStateCreateInfo(
        depthClampEnable=state.depth_clamp,
        rasterizerDiscardEnable=state.rasterizer_discard,
        polygonMode=constant("POLYGON_MODE", state.polygon_mode),
        cullMode=sum(constant("CULL_MODE", f"{side}_bit") for side in ("front", "back") if side in state.cull_mode),
        frontFace=constant("FRONT_FACE", state.front_face),
        depthBiasEnable=state.depth_bias,
        depthBiasConstantFactor=state.depth_bias_constant_factor,
        depthBiasClamp=state.depth_bias_clamp,
        depthBiasSlopeFactor=state.depth_bias_slope_factor,
        lineWidth=state.line_width,
    )


def _stencil(face: Stencil) -> Any:
    ops = [constant("STENCIL_OP", op) for op in (face.fail_op, face.pass_op, face.depth_fail_op)]
    compare = constant("COMPARE_OP", face.compare_op)
    return vk.VkStencilOpState(*ops, compare, face.compare_mask, face.write_mask, face.reference)


def _depth_stencil(state: State) -> Any:
    return vk.VkPipelineDepthStencilStateCreateInfo(
        depthTestEnable=state.depth_test,
        depthWriteEnable=state.depth_write,
        depthCompareOp=constant("COMPARE_OP", state.depth_compare_op),
        depthBoundsTestEnable=state.depth_bounds_test,
        stencilTestEnable=state.stencil_test,
        front=_stencil(state.front),
        back=_stencil(state.back),
        minDepthBounds=state.min_depth_bounds,
        maxDepthBounds=state.max_depth_bounds,
    )


def _attachment(state: Blend) -> Any:
    return vk.VkPipelineColorBlendAttachmentState(
        blendEnable=state.blend,
        srcColorBlendFactor=constant("BLEND_FACTOR", state.src_color_blend_factor),
        dstColorBlendFactor=constant("BLEND_FACTOR", state.dst_color_blend_factor),
        colorBlendOp=constant("BLEND_OP", state.color_blend_op),
        srcAlphaBlendFactor=constant("BLEND_FACTOR", state.src_alpha_blend_factor),
        dstAlphaBlendFactor=constant("BLEND_FACTOR", state.dst_alpha_blend_factor),
        alphaBlendOp=constant("BLEND_OP", state.alpha_blend_op),
        colorWriteMask=sum(constant("COLOR_COMPONENT", f"{name}_bit") for name in set(state.color_write_mask)),
    )


def _blending(state: State, targets: int) -> Any:
    return vk.VkPipelineColorBlendStateCreateInfo(
        logicOpEnable=state.logic,
        logicOp=constant("LOGIC_OP", state.logic_op),
        pAttachments=[_attachment(state.blend_of(location)) for location in range(targets)],
        blendConstants=list(state.blend_constants),
    )
