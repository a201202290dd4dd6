"""Drivers that run shaders: a simulator that executes NIR, and any installed Vulkan device.

    data = np.arange(64, dtype=np.float32)
    drivers.Simulator("vulkan-1.3").compile("scale.comp").dispatch(1, {"Data": data})

Names load on first use, so that importing the package does not import NumPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

from drivers.errors import (
    DeviceError,
    Error,
    ExecutionError,
    Finding,
    ScriptError,
    ShaderWarning,
    Unsupported,
    UsageError,
)

if TYPE_CHECKING:
    from drivers.api import Driver as Driver
    from drivers.api import Kernel as Kernel
    from drivers.comparing.api import compare as compare
    from drivers.comparing.reports import Comparison as Comparison
    from drivers.comparing.reports import Difference as Difference
    from drivers.inputs.sources import Code as Code
    from drivers.pipeline import MeshPipeline as MeshPipeline
    from drivers.pipeline import Pipeline as Pipeline
    from drivers.rays.pipeline import HitGroup as HitGroup
    from drivers.rays.pipeline import RayPipeline as RayPipeline
    from drivers.rays.structures import BottomLevel as BottomLevel
    from drivers.rays.structures import Boxes as Boxes
    from drivers.rays.structures import Instance as Instance
    from drivers.rays.structures import TopLevel as TopLevel
    from drivers.rays.structures import Triangles as Triangles
    from drivers.resources import Image as Image
    from drivers.resources import SampledImage as SampledImage
    from drivers.resources import Sampler as Sampler
    from drivers.resources import TexelBuffer as TexelBuffer
    from drivers.sim import LocalMemory as LocalMemory
    from drivers.sim import Simulator as Simulator
    from drivers.sim.debug.coverage import Coverage as Coverage
    from drivers.sim.debug.tracing import Trace as Trace
    from drivers.sim.debug.watching import Frame as Frame
    from drivers.sim.debug.watching import Watch as Watch
    from drivers.sim.intrinsics.users import simulates as simulates
    from drivers.sim.raster.targets import clear_depth_stencil as clear_depth_stencil
    from drivers.sim.raster.targets import resolve as resolve
    from drivers.state import Attribute as Attribute
    from drivers.state import Blend as Blend
    from drivers.state import State as State
    from drivers.state import Stencil as Stencil
    from drivers.state import Viewport as Viewport
    from drivers.vulkan import Vulkan as Vulkan

_HOMES = {
    "Code": "inputs.sources",
    "compare": "comparing.api",
    "Comparison": "comparing.reports",
    "Difference": "comparing.reports",
    "Driver": "api",
    "Kernel": "api",
    "Image": "resources",
    "SampledImage": "resources",
    "Sampler": "resources",
    "TexelBuffer": "resources",
    "Simulator": "sim",
    "LocalMemory": "sim",
    "simulates": "sim.intrinsics.users",
    "Coverage": "sim.debug.coverage",
    "Trace": "sim.debug.tracing",
    "Watch": "sim.debug.watching",
    "Frame": "sim.debug.watching",
    "Vulkan": "vulkan",
    "MeshPipeline": "pipeline",
    "Pipeline": "pipeline",
    "HitGroup": "rays.pipeline",
    "RayPipeline": "rays.pipeline",
    "BottomLevel": "rays.structures",
    "Boxes": "rays.structures",
    "Instance": "rays.structures",
    "TopLevel": "rays.structures",
    "Triangles": "rays.structures",
    "resolve": "sim.raster.targets",
    "clear_depth_stencil": "sim.raster.targets",
    "Attribute": "state",
    "Blend": "state",
    "State": "state",
    "Stencil": "state",
    "Viewport": "state",
}

__all__ = [
    "DeviceError",
    "Error",
    "ExecutionError",
    "Finding",
    "ScriptError",
    "ShaderWarning",
    "Unsupported",
    "UsageError",
]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'drivers' has no attribute {name!r}")
    return getattr(importlib.import_module(f"drivers.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """`help` reads every name here, so `Vulkan` must load even where the optional extra is missing."""
    return sorted({*globals(), *_HOMES})
