"""Which extensions and features a device has, and which to enable: all that a shader can ask for.

The structs come from the Vulkan registry, which is newer than the binding. Each is a header and a row of VkBool32.
"""

import re
from struct import calcsize
from typing import Any

from drivers.vulkan.binding import constants, ffi, registry, vk

# Each of these excludes an extension or a feature that we enable.
_CONFLICTING = {"VK_EXT_buffer_device_address", "VK_NV_shading_rate_image", "VK_EXT_fragment_density_map"}
_ALWAYS = ["VK_KHR_portability_subset", "VK_EXT_subgroup_size_control", "VK_EXT_robustness2", "VK_EXT_image_robustness"]
_ALWAYS += ["VK_KHR_depth_clamp_zero_one", "VK_EXT_depth_clamp_zero_one", "VK_EXT_primitive_topology_list_restart"]
_ROBUST = {"robustBufferAccess", "robustImageAccess", "robustBufferAccess2", "robustImageAccess2"}
_UNWANTED = {"protectedMemory", "bufferDeviceAddressCaptureReplay"}
_HEADER_BYTES = 2 * calcsize("P")  # sType, padded to the size of pNext, and pNext


class Features:
    """`chain` and `extensions` go in VkDeviceCreateInfo. `names` holds each feature and extension of the device."""

    def __init__(self, physical: Any, version: tuple[int, int], robust: bool) -> None:
        offered = {extension.extensionName for extension in vk.vkEnumerateDeviceExtensionProperties(physical, None)}
        self.extensions = sorted(_with_dependencies(_shader_extensions(), offered - _CONFLICTING))
        self.names = set(offered)

        layouts = [
            ("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2", registry.structs["VkPhysicalDeviceFeatures"].members)
        ]
        for struct in registry.structs.values():
            if "VkPhysicalDeviceFeatures2" in struct.extends and self._is_chained(struct, version):
                layouts.append((struct.sType, struct.members[2:]))
        self._memory = [ffi.new("char[]", _HEADER_BYTES + 4 * len(members) + 4) for _, members in layouts]
        headers = [ffi.cast("VkBaseOutStructure *", memory) for memory in self._memory]
        for header, following, (name, _) in zip(headers, [*headers[1:], ffi.NULL], layouts, strict=True):
            header.sType, header.pNext = constants()[name], following
        self.chain = ffi.cast("VkPhysicalDeviceFeatures2 *", headers[0])
        vk.vkGetPhysicalDeviceFeatures2(physical, self.chain)

        for memory, (_, members) in zip(self._memory, layouts, strict=True):
            flags = ffi.cast("uint32_t *", memory + _HEADER_BYTES)
            for index, member in enumerate(members):
                if flags[index]:
                    self.names.add(member.name)
                if member.name in _UNWANTED or (member.name in _ROBUST and not robust):
                    flags[index] = 0

    def _is_chained(self, struct: Any, version: tuple[int, int]) -> bool:
        """A struct that is core must give way to the VkPhysicalDeviceVulkan1xFeatures that repeats it."""
        if struct.version and tuple(map(int, struct.version.name.split("_")[-2:])) <= version:
            return re.fullmatch(r"VkPhysicalDeviceVulkan\d+Features", struct.name) is not None
        return any(name in self.extensions for name in struct.extensions)


def _shader_extensions() -> list[str]:
    conditions = [f"{way.extension} {way.requires}" for entry in registry.spirv for way in entry.enable]
    return re.findall(r"VK_\w+", " ".join(conditions)) + _ALWAYS


def _with_dependencies(wanted: list[str], offered: set[str]) -> set[str]:
    found: set[str] = set()
    for name in wanted:  # doubles as the queue
        if name in offered and name not in found and name in registry.extensions:
            found.add(name)
            wanted += re.findall(r"VK_\w+", registry.extensions[name].depends or "")
    return found
