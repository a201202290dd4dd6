"""The resources of one dispatch: copied to the device before it, and back after."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import Descriptor, Image, SampledImage, Sampler
from drivers.vulkan.binding import constant, vk
from drivers.vulkan.device import Buffer, Device, barrier
from drivers.vulkan.reflection import Resource


class Mirror(NamedTuple):
    """A buffer that stands for host memory from `start` on. Arrays that overlap share one, so they still alias."""

    start: int
    buffer: Buffer

    def part(self, array: Array) -> Array | None:
        offset = array.ctypes.data - self.start
        inside = 0 <= offset <= self.buffer.bytes.size - array.size
        return self.buffer.bytes[offset : offset + array.size] if inside else None


class _DeviceImage(NamedTuple):
    host: Image
    handle: Any
    staging: Buffer
    regions: list[Any]
    range: Any


class Transfer:
    def __init__(
        self, device: Device, scope: ExitStack, arrays: Iterable[Array], addressed: list[tuple[Array, Mirror]]
    ) -> None:
        self.device = device
        self.scope = scope
        self.mirrors = [mirror for _, mirror in addressed]
        self.arrays = [*(array for array, _ in addressed), *arrays]
        self.images: dict[tuple[int, int, int, str, str], _DeviceImage] = {}
        self.written: list[_DeviceImage] = []
        spans: list[list[int]] = []
        for start, size in sorted((array.ctypes.data, array.size) for array in self.arrays if not self._find(array)):
            if spans and start < spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], start + size)
            else:
                spans.append([start, start + size])
        self.mirrors += [Mirror(start, device.buffer(scope, end - start)) for start, end in spans]

    def _find(self, array: Array) -> list[tuple[Mirror, Array]]:
        return [(mirror, part) for mirror in self.mirrors if (part := mirror.part(array)) is not None][:1]

    def describe(self, resource: Resource, descriptors: list[Descriptor], what: str) -> dict[str, list[Any]]:
        """The member of VkWriteDescriptorSet that holds `descriptors`."""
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
        made = self._image(host, resource.view_type)
        if resource.type == "storage_image":
            self.written.append(made)
        layers = host.layers if "array" in resource.view_type else 6 if resource.view_type == "cube" else 1
        view = self.device.create(
            self.scope,
            "ImageView",
            image=made.handle,
            viewType=constant("IMAGE_VIEW_TYPE", resource.view_type),
            format=constant("FORMAT", host.format.name),
            subresourceRange=vk.VkImageSubresourceRange(made.range.aspectMask, 0, host.levels, 0, layers),
        )
        info = vk.VkDescriptorImageInfo(imageView=view, imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL)
        if resource.type == "combined_image_sampler":
            state = sampler if isinstance(sampler, Sampler) else Sampler()
            info.sampler = self._sampler(state, host.format.is_integer)
        return info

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
        key = (host.data.ctypes.data, int(host.offsets[0]), host.levels, host.format.name, dim)
        if key not in self.images:
            self.images[key] = self._new_image(host, dim)
        return self.images[key]

    def _new_image(self, host: Image, dim: str) -> _DeviceImage:
        device, format = self.device, constant("FORMAT", host.format.name)
        if host.samples > 1 or host.format.channel("S"):
            raise Unsupported("multisampled and stencil images are not copied to a real device")
        if (dim == "1d" and host.height > 1) or (dim != "3d" and host.depth > 1) or (dim == "cube" and host.layers % 6):
            raise UsageError(f"the shader reads {host!r} with {host.layers} layers as a {dim} image")
        abilities = vk.vkGetPhysicalDeviceFormatProperties(device.physical, format).optimalTilingFeatures
        usage = vk.VK_IMAGE_USAGE_SAMPLED_BIT * bool(abilities & vk.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)
        usage |= vk.VK_IMAGE_USAGE_STORAGE_BIT * bool(abilities & vk.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)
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
        aspect = vk.VK_IMAGE_ASPECT_DEPTH_BIT if host.format.channel("D") else vk.VK_IMAGE_ASPECT_COLOR_BIT
        regions = [
            vk.VkBufferImageCopy(
                bufferOffset=int(host.offsets[level]) * host.format.size,
                imageSubresource=vk.VkImageSubresourceLayers(aspect, level, 0, host.layers),
                imageExtent=vk.VkExtent3D(*host.extents[level].tolist()),
            )
            for level in range(host.levels)
        ]
        whole = vk.VkImageSubresourceRange(aspect, 0, host.levels, 0, host.layers)
        return _DeviceImage(host, handle, device.buffer(self.scope, host.data.size), regions, whole)

    def upload(self, commands: Any) -> None:
        for array in self.arrays:
            self._find(array)[0][1][:] = array
        general, ignored = vk.VK_IMAGE_LAYOUT_GENERAL, vk.VK_QUEUE_FAMILY_IGNORED & 0xFFFFFFFF
        for image in self.images.values():
            image.staging.bytes[:] = image.host.data
            layout = vk.VkImageMemoryBarrier(
                dstAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
                newLayout=general,
                srcQueueFamilyIndex=ignored,
                dstQueueFamilyIndex=ignored,
                image=image.handle,
                subresourceRange=image.range,
            )
            barrier(commands, [layout])
            regions = image.regions
            vk.vkCmdCopyBufferToImage(commands, image.staging.handle, image.handle, general, len(regions), regions)
        barrier(commands)

    def download(self, commands: Any) -> None:
        barrier(commands)
        for _, handle, staging, regions, _ in self.written:
            vk.vkCmdCopyImageToBuffer(
                commands, handle, vk.VK_IMAGE_LAYOUT_GENERAL, staging.handle, len(regions), regions
            )
            barrier(commands)

    def finish(self) -> None:
        """Once the device is idle, put the results in the caller's arrays."""
        for array in self.arrays:
            if array.flags.writeable:
                array[:] = self._find(array)[0][1]
        for host, _, staging, _, _ in self.written:
            start = int(host.offsets[0])  # Writes to a storage image reach its first level only.
            level = host.level_texels()
            level[:] = staging.bytes.reshape(-1, host.format.size)[start : start + len(level)]


def _expect(item: object, kind: type, what: str) -> Any:
    if not isinstance(item, kind):
        raise UsageError(f"{what} holds a {type(item).__name__}, but the shader expects a {kind.__name__}")
    return item
