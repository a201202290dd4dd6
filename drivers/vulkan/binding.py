"""The `vulkan` package, with its failures as our errors. It loads on first use, so that `help` works without it."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from drivers.errors import DeviceError, Unsupported


class _Late:
    """Stands for an object that is made when one of its attributes is first read."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = cache(make)

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(self._make(), name)
        return value


def _load(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise DeviceError("a real device needs the optional extra: pip install 'spirv2nir[vulkan]'") from error
    except OSError as error:
        raise DeviceError("the Vulkan loader (libvulkan.so.1) is not installed, or not on the library path") from error


vk: Any = _Late(lambda: _load("vulkan"))
ffi: Any = _Late(lambda: vk.ffi)
registry: Any = _Late(lambda: _load("vulkan_object").get_vulkan_object())


@cache
def constants() -> dict[str, int]:
    """The registry has the enumerants that the binding is too old for."""
    values = {field.name: field.value for enum in registry.enums.values() for field in enum.fields}
    return values | {flag.name: flag.value for bitmask in registry.bitmasks.values() for flag in bitmask.flags}


def constant(prefix: str, name: str) -> int:
    """`constant("FILTER", "linear")` is VK_FILTER_LINEAR."""
    full_name = f"VK_{prefix}_{name.upper()}"
    if full_name not in constants():
        raise Unsupported(f"Vulkan has no {full_name}")
    return constants()[full_name]


@contextmanager
def calling(purpose: str) -> Iterator[None]:
    try:
        yield
    except DeviceError:  # The binding may be what is missing, and the next clause would ask for it again.
        raise
    except (vk.VkError, vk.VkException) as error:
        raise DeviceError(f"Vulkan cannot {purpose}: {type(error).__name__}") from None
