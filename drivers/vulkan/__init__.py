"""The drivers' interface on an installed Vulkan device. It needs the `vulkan` extra."""

from drivers.vulkan.driver import Vulkan

__all__ = ["Vulkan"]
