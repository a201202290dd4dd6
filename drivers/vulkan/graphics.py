"""Draws on a real device, through dynamic rendering."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.inputs.sources import Code
from drivers.pipeline import DrawCall, Pipeline
from drivers.resources import Image
from drivers.state import State, Stencil
from drivers.vulkan.binding import constant, ffi, vk
from drivers.vulkan.device import Device
from drivers.vulkan.program import Program, Submission


class DevicePipeline(Pipeline):
    def __init__(self, device: Device, stages: Mapping[str, Code], robust: bool) -> None:
        if "dynamicRendering" not in device.features.names or not device.draws:
            raise Unsupported(f"drawing needs a graphics queue and Vulkan 1.3, and {device.name} lacks one")
        self.device = device
        self.program = Program(device, stages)
        super().__init__(stages, self.program.signature, robust)

    def run(self, call: DrawCall) -> None:
        targets, depth = call.targets, call.targets.depth_stencil
        limits = self.device.limits
        if call.state.depth_range_unrestricted:
            raise Unsupported("an unrestricted depth range is not set up on a real device")
        if max(targets.colors, default=0) >= limits.maxColorAttachments:
            raise Unsupported(f"{self.device.name} has {limits.maxColorAttachments} colour targets")
        colors = [targets.colors.get(location) for location in range(max(targets.colors, default=-1) + 1)]
        aspects = [depth if depth and depth.format.channel(name) else None for name in "DS"]
        with self.program.submission(call.bindings) as submission:
            *attachments, depth_attachment, stencil_attachment = (
                vk.VkRenderingAttachmentInfo(
                    imageView=submission.transfer.view(image, "2d_array", written=True) if image else None,
                    imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL,
                )
                for image in colors + aspects
            )
            rendering = vk.VkRenderingInfo(
                renderArea=_rectangle(0, 0, targets.width, targets.height),
                layerCount=targets.layers,
                pColorAttachments=attachments,
                pDepthAttachment=depth_attachment,
                pStencilAttachment=stencil_attachment,
            )
            with self.program.commands(
                submission, "graphics", self._create(call, submission, colors + aspects)
            ) as commands:
                vk.lib.vkCmdBeginRendering(commands, ffi.addressof(rendering))
                self._record(commands, call, submission)
                vk.lib.vkCmdEndRendering(commands)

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

    def _create(self, call: DrawCall, submission: Submission, images: list[Image | None]) -> Any:
        state, buffers = call.state, list(call.buffers.values())
        *formats, depth, stencil = (constant("FORMAT", image.format.name) if image else 0 for image in images)
        scissor = state.scissor or (0, 0, call.targets.width, call.targets.height)
        info = vk.VkGraphicsPipelineCreateInfo(
            pNext=vk.VkPipelineRenderingCreateInfo(
                pColorAttachmentFormats=formats, depthAttachmentFormat=depth, stencilAttachmentFormat=stencil
            ),
            pStages=self.program.stages,
            pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(
                pVertexBindingDescriptions=[
                    vk.VkVertexInputBindingDescription(binding, buffer.stride, buffer.per_instance)
                    for binding, buffer in enumerate(buffers)
                ],
                pVertexAttributeDescriptions=[
                    vk.VkVertexInputAttributeDescription(
                        buffer.location, binding, constant("FORMAT", buffer.format.name)
                    )
                    for binding, buffer in enumerate(buffers)
                ],
            ),
            pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(
                topology=constant("PRIMITIVE_TOPOLOGY", state.topology), primitiveRestartEnable=state.primitive_restart
            ),
            pTessellationState=vk.VkPipelineTessellationStateCreateInfo(patchControlPoints=state.patch_control_points),
            pViewportState=vk.VkPipelineViewportStateCreateInfo(
                pViewports=[vk.VkViewport(*call.viewport)], pScissors=[_rectangle(*scissor)]
            ),
            pRasterizationState=_rasterization(state),
            pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=1),
            pDepthStencilState=_depth_stencil(state),
            pColorBlendState=_blending(state, len(formats)),
            layout=submission.layout,
        )
        pipeline = vk.vkCreateGraphicsPipelines(self.device.handle, None, 1, [info], None)[0]
        self.device.own(submission.scope, vk.vkDestroyPipeline, pipeline, None)
        return pipeline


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


def _blending(state: State, targets: int) -> Any:
    attachment = vk.VkPipelineColorBlendAttachmentState(
        blendEnable=state.blend,
        srcColorBlendFactor=constant("BLEND_FACTOR", state.src_color_blend_factor),
        dstColorBlendFactor=constant("BLEND_FACTOR", state.dst_color_blend_factor),
        colorBlendOp=constant("BLEND_OP", state.color_blend_op),
        srcAlphaBlendFactor=constant("BLEND_FACTOR", state.src_alpha_blend_factor),
        dstAlphaBlendFactor=constant("BLEND_FACTOR", state.dst_alpha_blend_factor),
        alphaBlendOp=constant("BLEND_OP", state.alpha_blend_op),
        colorWriteMask=sum(constant("COLOR_COMPONENT", f"{name}_bit") for name in set(state.color_write_mask)),
    )
    return vk.VkPipelineColorBlendStateCreateInfo(
        logicOpEnable=state.logic,
        logicOp=constant("LOGIC_OP", state.logic_op),
        pAttachments=[attachment] * targets,
        blendConstants=list(state.blend_constants),
    )
