"""The resources of one dispatch or draw: copied to the device before it, and back after."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from drivers.errors import Unsupported, UsageError
from drivers.formats import Array, Channel
from drivers.rays.structures import TopLevel
from drivers.resources import Descriptor, Image, SampledImage, Sampler
from drivers.vulkan.binding import constant, vk
from drivers.vulkan.device import Buffer, Device, Mirror, barrier
from drivers.vulkan.reflection import Resource
from drivers.vulkan.structures import Structures

_USAGES = {"sampled": "sampled_image", "storage": "storage_image"}
_USAGES |= {name: name for name in ("color_attachment", "depth_stencil_attachment")}


class _Plane(NamedTuple):
    """Colour, depth or stencil, which a device copies apart. `on_host` and `staged` hold its bytes, a texel a row."""

    staging: Buffer
    regions: list[Any]
    on_host: Array
    staged: Array


class _DeviceImage(NamedTuple):
    host: Image
    handle: Any
    planes: list[_Plane]
    range: Any


class Transfer:
    def __init__(self, device: Device, scope: ExitStack, arrays: Iterable[Array]) -> None:
        self.device = device
        self.scope = scope
        self.mirrors = [mirror for _, mirror in device.addressed]
        self.arrays = [*(array for array, _ in device.addressed), *arrays]
        self.images: dict[tuple[int, int, int, int, str, str], _DeviceImage] = {}
        self.written: list[_DeviceImage] = []
        self._structures = Structures(device, scope)
        spans: list[list[int]] = []
        for start, size in sorted((array.ctypes.data, array.size) for array in self.arrays if not self._find(array)):
            if spans and start < spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], start + size)
            else:
                spans.append([start, start + size])
        self.mirrors += [Mirror(start, device.buffer(scope, end - start)) for start, end in spans]

    def _find(self, array: Array) -> list[tuple[Mirror, Array]]:
        return [(mirror, part) for mirror in self.mirrors if (part := mirror.part(array)) is not None][:1]

    def describe(self, resource: Resource, descriptors: list[Descriptor], what: str) -> dict[str, Any]:
        """The member of VkWriteDescriptorSet that holds `descriptors`."""
        if resource.type == "acceleration_structure_khr":
            handles = [self._structures.build(_expect(item, TopLevel, what)).handle for item in descriptors]
            return {"pNext": vk.VkWriteDescriptorSetAccelerationStructureKHR(pAccelerationStructures=handles)}
        if resource.type.endswith("texel_buffer"):
            return {"pTexelBufferView": [self._buffer_view(_expect(item, Image, what)) for item in descriptors]}
        if resource.type.endswith("buffer"):
            arrays = [_expect(item, np.ndarray, what) for item in descriptors]
            limit = "minUniform" if resource.type == "uniform_buffer" else "minStorage"
            return {"pBufferInfo": [vk.VkDescriptorBufferInfo(**self._range(array, limit)) for array in arrays]}
        return {"pImageInfo": [self._image_info(resource, item, what) for item in descriptors]}

    def _range(self, array: Array, limit: str) -> dict[str, Any]:
        [(mirror, _)] = self._find(array)
        offset = array.ctypes.data - mirror.start
        alignment = getattr(self.device.limits, f"{limit}BufferOffsetAlignment")
        if offset % alignment or not array.size:
            raise Unsupported(
                f"{self.device.name} binds no empty buffer, nor part of one off a {alignment}-byte boundary"
            )
        return {"buffer": mirror.buffer.handle, "offset": offset, "range": array.size}

    def _buffer_view(self, image: Image) -> Any:
        format = constant("FORMAT", image.format.name)
        if not vk.vkGetPhysicalDeviceFormatProperties(self.device.physical, format).bufferFeatures:
            raise Unsupported(f"{self.device.name} has no texel buffers of {image.format.name}")
        return self.device.create(self.scope, "BufferView", format=format, **self._range(image.data, "minTexel"))

    def _image_info(self, resource: Resource, item: Descriptor, what: str) -> Any:
        image, sampler = item if isinstance(item, SampledImage) else (item, item)
        if resource.type == "sampler":
            return vk.VkDescriptorImageInfo(sampler=self._sampler(_expect(sampler, Sampler, what), False))
        host = _expect(image, Image, what)
        view = self.view(host, _view_type(host, resource.view_types), written=resource.type == "storage_image")
        info = vk.VkDescriptorImageInfo(imageView=view, imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL)
        if resource.type == "combined_image_sampler":
            state = sampler if isinstance(sampler, Sampler) else Sampler()
            info.sampler = self._sampler(state, host.format.is_integer)
        return info

    def view(self, host: Image, view_type: str, written: bool) -> Any:
        made, format = self._image(host, view_type), host.format
        if written:
            self.written.append(made)
        layers = host.layers if "array" in view_type else 6 if view_type == "cube" else 1
        aspect = made.range.aspectMask if written else _aspect(format.channels[0])
        return self.device.create(
            self.scope,
            "ImageView",
            image=made.handle,
            viewType=constant("IMAGE_VIEW_TYPE", view_type),
            format=constant("FORMAT", format.name),
            subresourceRange=vk.VkImageSubresourceRange(aspect, 0, 1 if written else host.levels, 0, layers),
        )

    def _sampler(self, sampler: Sampler, integer: bool) -> Any:
        normalized = not sampler.unnormalized_coordinates
        return self.device.create(
            self.scope,
            "Sampler",
            magFilter=constant("FILTER", sampler.mag_filter),
            minFilter=constant("FILTER", sampler.min_filter),
            mipmapMode=constant("SAMPLER_MIPMAP_MODE", sampler.mipmap_mode),
            addressModeU=constant("SAMPLER_ADDRESS_MODE", sampler.address_mode_u),
            addressModeV=constant("SAMPLER_ADDRESS_MODE", sampler.address_mode_v),
            addressModeW=constant("SAMPLER_ADDRESS_MODE", sampler.address_mode_w),
            mipLodBias=sampler.lod_bias,
            compareEnable=sampler.compare_op != "never",
            compareOp=constant("COMPARE_OP", sampler.compare_op),
            minLod=sampler.min_lod * normalized,
            maxLod=sampler.max_lod * normalized,
            borderColor=constant("BORDER_COLOR_INT" if integer else "BORDER_COLOR_FLOAT", sampler.border_color),
            unnormalizedCoordinates=not normalized,
        )

    def _image(self, host: Image, view_type: str) -> _DeviceImage:
        dim = view_type.removesuffix("_array")
        key = (host.data.ctypes.data, int(host.offsets[0]), host.levels, host.layers, host.format.name, dim)
        if key not in self.images:
            self.images[key] = self._new_image(host, dim)
        return self.images[key]

    def _new_image(self, host: Image, dim: str) -> _DeviceImage:
        device, format = self.device, constant("FORMAT", host.format.name)
        if host.samples > 1:
            raise Unsupported("multisampled images are not copied to a real device")
        if (dim == "1d" and host.height > 1) or (dim != "3d" and host.depth > 1) or (dim == "cube" and host.layers % 6):
            raise UsageError(f"the shader reads {host!r} with {host.layers} layers as a {dim} image")
        abilities = vk.vkGetPhysicalDeviceFormatProperties(device.physical, format).optimalTilingFeatures
        able = [name for name, ability in _USAGES.items() if abilities & constant("FORMAT_FEATURE", f"{ability}_bit")]
        usage = sum(constant("IMAGE_USAGE", f"{name}_bit") for name in able)
        if not usage:
            raise Unsupported(f"{device.name} has no images of {host.format.name}")
        handle = device.create(
            self.scope,
            "Image",
            flags=vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT * (dim == "cube"),
            imageType=constant("IMAGE_TYPE", "2d" if dim == "cube" else dim),
            format=format,
            extent=vk.VkExtent3D(host.width, host.height, host.depth),
            mipLevels=host.levels,
            arrayLayers=host.layers,
            samples=1,
            usage=usage | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        )
        memory = device.allocate(self.scope, vk.vkGetImageMemoryRequirements(device.handle, handle))
        vk.vkBindImageMemory(device.handle, handle, memory, 0)
        planes = [self._plane(host, channel) for channel in host.format.channels if channel.name in "DS"]
        planes = planes or [self._plane(host, None)]
        aspects = sum(plane.regions[0].imageSubresource.aspectMask for plane in planes)
        return _DeviceImage(host, handle, planes, vk.VkImageSubresourceRange(aspects, 0, host.levels, 0, host.layers))

    def _plane(self, host: Image, channel: Channel | None) -> _Plane:
        size = host.format.size if channel is None else 4 if channel.bits == 24 else channel.bits // 8
        regions = [
            vk.VkBufferImageCopy(
                bufferOffset=int(host.offsets[level]) * size,
                imageSubresource=vk.VkImageSubresourceLayers(_aspect(channel), level, 0, host.layers),
                imageExtent=vk.VkExtent3D(*host.extents[level].tolist()),
            )
            for level in range(host.levels)
        ]
        staging = self.device.buffer(self.scope, len(host.texels) * size)
        start = channel.offset // 8 if channel else 0
        width = channel.bits // 8 if channel else size
        return _Plane(
            staging, regions, host.texels[:, start : start + width], staging.bytes.reshape(-1, size)[:, :width]
        )

    def upload(self, commands: Any) -> None:
        for array in self.arrays:
            self._find(array)[0][1][:] = array
        general, ignored = vk.VK_IMAGE_LAYOUT_GENERAL, vk.VK_QUEUE_FAMILY_IGNORED & 0xFFFFFFFF
        for image in self.images.values():
            layout = vk.VkImageMemoryBarrier(
                dstAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
                newLayout=general,
                srcQueueFamilyIndex=ignored,
                dstQueueFamilyIndex=ignored,
                image=image.handle,
                subresourceRange=image.range,
            )
            barrier(commands, [layout])
            for staging, regions, on_host, staged in image.planes:
                staged[:] = on_host
                vk.vkCmdCopyBufferToImage(commands, staging.handle, image.handle, general, len(regions), regions)
        barrier(commands)

    def download(self, commands: Any) -> None:
        barrier(commands)
        for image in self.written:
            for staging, regions, _, _ in image.planes:
                vk.vkCmdCopyImageToBuffer(
                    commands, image.handle, vk.VK_IMAGE_LAYOUT_GENERAL, staging.handle, 1, regions
                )
            barrier(commands)

    def finish(self) -> None:
        """Once the device is idle, put the results in the caller's arrays."""
        for array in self.arrays:
            if array.flags.writeable:
                array[:] = self._find(array)[0][1]
        for array in self.arrays:
            if not array.flags.writeable and not np.array_equal(array, self._find(array)[0][1]):
                raise UsageError("the shader writes to a buffer that is read-only")
        for host, _, planes, _ in self.written:
            first = int(host.offsets[0])  # Writes reach an image's first level only.
            level = slice(first, first + len(host.level_texels()))
            for plane in planes:
                if host.data.flags.writeable:
                    plane.on_host[level] = plane.staged[level]
                elif not np.array_equal(plane.on_host[level], plane.staged[level]):
                    raise UsageError(f"the shader writes to {host!r}, which is read-only")


def _view_type(image: Image, declared: tuple[str, ...]) -> str:
    """Variables of several dimensions may share an array of descriptors. The image's shape tells which reads it."""
    if image.depth > 1:
        likely = ["3d"]
    elif image.layers > 1:
        likely = ["cube", "cube_array"] if image.width == image.height and image.layers % 6 == 0 else []
        likely += ["2d_array", "1d_array"]
    else:
        likely = ["2d", "2d_array"]
    return next((name for name in likely if name in declared), declared[0])


def _aspect(channel: Channel | None) -> int:
    return constant(
        "IMAGE_ASPECT", {"D": "depth_bit", "S": "stencil_bit"}.get(channel.name if channel else "", "color_bit")
    )


def _expect(item: object, kind: type, what: str) -> Any:
    if not isinstance(item, kind):
        raise UsageError(f"{what} holds a {type(item).__name__}, but the shader expects a {kind.__name__}")
    return item
