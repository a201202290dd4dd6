"""A logical device with one queue, and the lifetime of what is made on it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from drivers.errors import DeviceError, Unsupported
from drivers.formats import Array
from drivers.vulkan.binding import calling, constant, ffi, vk
from drivers.vulkan.features import Features

_NEWEST = (1, 4)
_TIMEOUT_SECONDS = 120
_BUFFER_USAGES = ["transfer_src", "transfer_dst", "uniform_texel_buffer", "storage_texel_buffer"]
_BUFFER_USAGES += ["uniform_buffer", "storage_buffer", "vertex_buffer", "index_buffer"]


class Buffer(NamedTuple):
    handle: Any
    bytes: Array  # its memory, mapped


class Mirror(NamedTuple):
    """A buffer that stands for host memory from `start` on. Arrays that overlap share one, so they still alias."""

    start: int
    buffer: Buffer

    def part(self, array: Array) -> Array | None:
        offset = array.ctypes.data - self.start
        inside = 0 <= offset <= self.buffer.bytes.size - array.size
        return self.buffer.bytes[offset : offset + array.size] if inside else None


class Device:
    """Objects are destroyed with the `ExitStack` that they are made in."""

    def __init__(self, scope: ExitStack, wanted: str | int | None, robust: bool) -> None:
        with calling("start (is a driver installed?)"):
            application = vk.VkApplicationInfo(pApplicationName="spirv2nir", apiVersion=vk.VK_MAKE_VERSION(*_NEWEST, 0))
            instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
            self.instance = instance
            scope.callback(vk.vkDestroyInstance, instance, None)
            self.physical = _choose(list(vk.vkEnumeratePhysicalDevices(instance)), wanted)
        self.properties = vk.vkGetPhysicalDeviceProperties(self.physical)
        self.name: str = self.properties.deviceName
        self.limits = self.properties.limits
        version = (vk.VK_VERSION_MAJOR(self.properties.apiVersion), vk.VK_VERSION_MINOR(self.properties.apiVersion))
        if version < (1, 2):
            raise DeviceError(f"{self.name} has Vulkan {version[0]}.{version[1]}, and 1.2 is needed")
        self.version: tuple[int, int] = version
        self.multiview = vk.VkPhysicalDeviceMultiviewProperties()
        self.subgroup_range = vk.VkPhysicalDeviceSubgroupSizeControlProperties(pNext=self.multiview)
        self.subgroups = vk.VkPhysicalDeviceSubgroupProperties(pNext=self.subgroup_range)
        self.float_controls = vk.VkPhysicalDeviceFloatControlsProperties(pNext=self.subgroups)
        vk.vkGetPhysicalDeviceProperties2(self.physical, vk.VkPhysicalDeviceProperties2(pNext=self.float_controls))
        self.memory_types = vk.vkGetPhysicalDeviceMemoryProperties(self.physical)
        self.features = Features(self.physical, min(version, _NEWEST), robust)

        families = vk.vkGetPhysicalDeviceQueueFamilyProperties(self.physical)
        graphics, compute = vk.VK_QUEUE_GRAPHICS_BIT, vk.VK_QUEUE_COMPUTE_BIT
        family = max(range(len(families)), key=lambda index: families[index].queueFlags & (graphics | compute))
        self.draws = bool(families[family].queueFlags & graphics)
        info = vk.VkDeviceCreateInfo(
            pNext=self.features.chain,
            pQueueCreateInfos=[vk.VkDeviceQueueCreateInfo(queueFamilyIndex=family, pQueuePriorities=[1.0])],
            ppEnabledExtensionNames=self.features.extensions,
        )
        with calling(f"open {self.name}"):
            self.handle = vk.vkCreateDevice(self.physical, info, None)
        scope.callback(vk.vkDestroyDevice, self.handle, None)
        self.queue = vk.vkGetDeviceQueue(self.handle, family, 0)
        self.pool = self.create(scope, "CommandPool", queueFamilyIndex=family)
        self.hung = False
        self.open = True
        self.addressed: list[tuple[Array, Mirror]] = []  # arrays that every shader can reach through pointers
        self.releases: WeakKeyDictionary[object, Callable[[], object]] = WeakKeyDictionary()

    def matrix_configurations(self) -> list[dict[str, Any]]:
        """The members of each VkCooperativeMatrixPropertiesKHR that the device multiplies."""
        if "cooperativeMatrix" not in self.features.names:
            return []
        query = vk.vkGetInstanceProcAddr(self.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR")
        found = query(self.physical)
        return [{name: getattr(each, name) for name in dir(each)} for each in found]

    def check_usable(self) -> None:
        if not self.open or self.hung:
            raise DeviceError(f"{self.name} is closed, or still runs a shader that did not end")

    def create(self, scope: ExitStack, kind: str, **members: Any) -> Any:
        """vkCreate`kind` with the members of its create info."""
        handle = getattr(vk, f"vkCreate{kind}")(self.handle, getattr(vk, f"Vk{kind}CreateInfo")(**members), None)
        self.own(scope, getattr(vk, f"vkDestroy{kind}"), handle, None)
        return handle

    def require(self, feature: str) -> None:
        if feature not in self.features.names:
            raise Unsupported(f"{self.name} lacks {feature}")

    def function(self, name: str) -> Any:
        """A function of an extension."""
        return vk.vkGetDeviceProcAddr(self.handle, name)

    def own(self, scope: ExitStack, destroy: Any, *arguments: Any) -> None:
        """Destroy an object with its scope, unless work that never ended still uses it."""
        scope.callback(lambda: self.hung or destroy(self.handle, *arguments))

    def allocate(self, scope: ExitStack, needs: Any, properties: int = 0, following: Any = None) -> Any:
        index = next(
            index
            for index in range(self.memory_types.memoryTypeCount)
            if (needs.memoryTypeBits >> index) & 1
            and (self.memory_types.memoryTypes[index].propertyFlags & properties) == properties
        )
        info = vk.VkMemoryAllocateInfo(pNext=following, allocationSize=needs.size, memoryTypeIndex=index)
        memory = vk.vkAllocateMemory(self.handle, info, None)
        self.own(scope, vk.vkFreeMemory, memory, None)
        return memory

    def buffer(self, scope: ExitStack, size: int, addressed: bool = False, use: str = "") -> Buffer:
        """`use` names a usage of an extension, which it has besides the usual ones."""
        usages = [f"{name}_bit" for name in _BUFFER_USAGES + ["shader_device_address"] * addressed]
        usage = sum(constant("BUFFER_USAGE", name) for name in [*usages, use] if name)
        handle = self.create(scope, "Buffer", size=max(size, 1), usage=usage)
        needs = vk.vkGetBufferMemoryRequirements(self.handle, handle)
        flags = vk.VkMemoryAllocateFlagsInfo(flags=constant("MEMORY_ALLOCATE", "device_address_bit") * addressed)
        mappable = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
        memory = self.allocate(scope, needs, mappable, flags)
        vk.vkBindBufferMemory(self.handle, handle, memory, 0)
        return Buffer(handle, np.frombuffer(vk.vkMapMemory(self.handle, memory, 0, needs.size, 0), np.uint8)[:size])

    def address(self, buffer: Buffer) -> int:
        info = vk.VkBufferDeviceAddressInfo(buffer=buffer.handle)
        return int(vk.lib.vkGetBufferDeviceAddress(self.handle, ffi.addressof(info)))

    @contextmanager
    def commands(self, scope: ExitStack) -> Iterator[Any]:
        """Record a command buffer, then run it and wait."""
        info = vk.VkCommandBufferAllocateInfo(commandPool=self.pool, commandBufferCount=1)
        buffers = vk.vkAllocateCommandBuffers(self.handle, info)
        self.own(scope, vk.vkFreeCommandBuffers, self.pool, 1, buffers)
        vk.vkBeginCommandBuffer(buffers[0], vk.VkCommandBufferBeginInfo())
        yield buffers[0]
        vk.vkEndCommandBuffer(buffers[0])
        fence = self.create(scope, "Fence")
        vk.vkQueueSubmit(self.queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[buffers[0]])], fence)
        try:
            vk.vkWaitForFences(self.handle, 1, [fence], True, _TIMEOUT_SECONDS * 10**9)
        except vk.VkTimeout:
            self.hung = True
            raise DeviceError(f"{self.name} did not finish in {_TIMEOUT_SECONDS} seconds") from None


def barrier(commands: Any, images: list[Any] | None = None) -> None:
    """Order all that came before against all that follows, the host included."""
    access = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT
    memory = vk.VkMemoryBarrier(srcAccessMask=access, dstAccessMask=access | vk.VK_ACCESS_HOST_READ_BIT)
    stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
    later = stages | vk.VK_PIPELINE_STAGE_HOST_BIT
    vk.vkCmdPipelineBarrier(commands, stages, later, 0, 1, [memory], 0, None, len(images or []), images or None)


def _choose(devices: list[Any], wanted: str | int | None) -> Any:
    names = [vk.vkGetPhysicalDeviceProperties(device).deviceName for device in devices]
    for index, name in enumerate(names):
        if wanted is None or (wanted == index if isinstance(wanted, int) else wanted.lower() in name.lower()):
            return devices[index]
    raise DeviceError(f"no Vulkan device matches {wanted!r}; installed: {', '.join(names) or 'none'}")
