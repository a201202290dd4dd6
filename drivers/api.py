"""The interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import Bindings, PushConstants, Resources

if TYPE_CHECKING:
    from drivers.pipeline import Pipeline

# SPIR-V as `vtn.spirv_to_nir` takes it.
Module = bytes | bytearray | Sequence[int] | Array
SpecConstants = Mapping[int, Any]


class Code(NamedTuple):
    """One stage of a graphics pipeline, where the module alone does not say enough."""

    module: Module
    entry_point: str | None = None
    spec_constants: SpecConstants | None = None


class Kernel(ABC):
    """A compiled compute shader."""

    def dispatch(
        self,
        groups: int | Sequence[int] = 1,
        resources: Resources | None = None,
        *,
        push_constants: PushConstants | None = None,
    ) -> None:
        """Run `groups` workgroups (x, or up to three counts) to the end. Results are in the bound arrays."""
        counts = list(groups) if isinstance(groups, Sequence | np.ndarray) else [groups]
        if not 1 <= len(counts) <= 3 or not all(isinstance(n, int | np.integer) and 0 <= n < 1 << 32 for n in counts):
            raise UsageError(f"groups is {groups!r}, expected one to three unsigned 32-bit counts")
        x, y, z = (int(count) for count in [*counts, 1, 1][:3])
        bindings = Bindings.of(resources, push_constants)
        if x and y and z:
            self.run((x, y, z), bindings)

    @abstractmethod
    def run(self, groups: tuple[int, int, int], bindings: Bindings) -> None:
        """`dispatch`, once its arguments are checked and no count is zero."""


class Driver(ABC):
    """Something that runs shaders. Use it in a `with` block, or call `close`."""

    @abstractmethod
    def compile(
        self, module: Module, *, entry_point: str | None = None, spec_constants: SpecConstants | None = None
    ) -> Kernel:
        """Compile a module's compute entry point. `spec_constants` maps SpecId to a value."""

    def compile_graphics(
        self,
        vertex: Module | Code,
        fragment: Module | Code | None = None,
        *,
        tess_ctrl: Module | Code | None = None,
        tess_eval: Module | Code | None = None,
        geometry: Module | Code | None = None,
    ) -> "Pipeline":
        """Compile the shaders of a graphics pipeline."""
        given = dict(vertex=vertex, tess_ctrl=tess_ctrl, tess_eval=tess_eval, geometry=geometry, fragment=fragment)
        return self.link(
            {stage: code if isinstance(code, Code) else Code(code) for stage, code in given.items() if code is not None}
        )

    def link(self, stages: Mapping[str, Code]) -> "Pipeline":
        """`compile_graphics`, with the shaders by stage."""
        raise Unsupported("this driver runs compute shaders only")

    @abstractmethod
    def address_of(self, array: Array) -> int:
        """The physical address of an array. From now on each dispatch can read and write it through pointers."""

    def close(self) -> None:  # noqa: B027  (a driver that holds nothing has nothing to do)
        """Release what the driver holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
