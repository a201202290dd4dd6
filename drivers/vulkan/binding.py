"""The `vulkan` package, with its failures as our errors."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drivers.errors import DeviceError, Unsupported

try:
    vk: Any = importlib.import_module("vulkan")
    registry: Any = importlib.import_module("vulkan_object").get_vulkan_object()
except ImportError as error:
    raise DeviceError("a real device needs the optional extra: pip install 'spirv2nir[vulkan]'") from error
except OSError as error:
    raise DeviceError("the Vulkan loader (libvulkan.so.1) is not installed, or not on the library path") from error

ffi = vk.ffi
# The registry has the enumerants that the binding is too old for.
CONSTANTS: dict[str, int] = {field.name: field.value for enum in registry.enums.values() for field in enum.fields}
CONSTANTS |= {flag.name: flag.value for bitmask in registry.bitmasks.values() for flag in bitmask.flags}


def constant(prefix: str, name: str) -> int:
    """`constant("FILTER", "linear")` is VK_FILTER_LINEAR."""
    full_name = f"VK_{prefix}_{name.upper()}"
    if full_name not in CONSTANTS:
        raise Unsupported(f"Vulkan has no {full_name}")
    return CONSTANTS[full_name]


@contextmanager
def calling(purpose: str) -> Iterator[None]:
    try:
        yield
    except (vk.VkError, vk.VkException) as error:
        raise DeviceError(f"Vulkan cannot {purpose}: {type(error).__name__}") from None
