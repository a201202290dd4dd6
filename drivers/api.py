"""The interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.inputs.binding import Binder, PushConstants, Resources
from drivers.inputs.signature import Compiled
from drivers.inputs.sources import Code, Defines, IncludeDirs, Module, SpecConstants
from drivers.pipeline import Pipeline
from drivers.resources import Bindings


class Kernel(Compiled, ABC):
    """A compiled compute shader. Printing it shows all that it takes."""

    def dispatch(
        self,
        groups: int | Sequence[int] = 1,
        resources: Resources | None = None,
        *,
        push_constants: PushConstants | None = None,
    ) -> None:
        """Run `groups` workgroups (x, or up to three counts) to the end. Results are in the bound arrays.

        A resource goes by its variable's name, its block's, a binding or (set, binding). A block, such as that of the
        push constants, takes a NumPy array or a mapping of its members.
        """
        counts = list(groups) if isinstance(groups, Sequence | np.ndarray) else [groups]
        if not 1 <= len(counts) <= 3 or not all(isinstance(n, int | np.integer) and 0 <= n < 1 << 32 for n in counts):
            raise UsageError(f"groups is {groups!r}, expected one to three unsigned 32-bit counts")
        x, y, z = (int(count) for count in [*counts, 1, 1][:3])
        binder = Binder(self.signature, resources, push_constants)
        if x and y and z:
            self.run((x, y, z), binder.bindings)
            binder.finish()

    @abstractmethod
    def run(self, groups: tuple[int, int, int], bindings: Bindings) -> None:
        """`dispatch`, once its arguments are checked and no count is zero."""


class Driver(ABC):
    """Something that runs shaders. Use it in a `with` block, or call `close`."""

    @abstractmethod
    def compile(
        self,
        module: Module,
        *,
        entry_point: str | None = None,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
    ) -> Kernel:
        """Compile the compute shader in a file of any form, in SPIR-V words or in NIR.

        `spec_constants` go by name or SpecId. `defines` and `include_dirs` are for GLSL and HLSL.
        """

    def compile_graphics(
        self,
        vertex: Module | Code,
        fragment: Module | Code | None = None,
        *,
        tess_ctrl: Module | Code | None = None,
        tess_eval: Module | Code | None = None,
        geometry: Module | Code | None = None,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
    ) -> Pipeline:
        """Compile the shaders of a graphics pipeline. The last three keywords are for every stage; a `Code` wins."""
        given = dict(vertex=vertex, tess_ctrl=tess_ctrl, tess_eval=tess_eval, geometry=geometry, fragment=fragment)
        codes = {stage: own if isinstance(own, Code) else Code(own) for stage, own in given.items() if own is not None}
        shared = Code(b"", None, spec_constants, defines, include_dirs)
        return self.link({stage: code.with_defaults(shared) for stage, code in codes.items()})

    def link(self, stages: Mapping[str, Code]) -> Pipeline:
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
