"""The interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.inputs.binding import Binder, PushConstants, Resources, three_counts
from drivers.inputs.signature import Compiled
from drivers.inputs.sources import Code, Defines, IncludeDirs, Module, SpecConstants
from drivers.pipeline import MeshPipeline, Pipeline
from drivers.rays.pipeline import HitGroup, Layout, RayPipeline
from drivers.rays.structures import TopLevel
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
        counts = three_counts(groups, "groups")
        binder = Binder(self.signature, resources, push_constants)
        if all(counts):
            self.run(counts, binder.bindings)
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
        return self.link(_codes(given, Code(b"", None, spec_constants, defines, include_dirs)))

    def link(self, stages: Mapping[str, Code]) -> Pipeline:
        """`compile_graphics`, with the shaders by stage."""
        raise Unsupported("this driver runs compute shaders only")

    def compile_mesh(
        self,
        mesh: Module | Code,
        fragment: Module | Code | None = None,
        *,
        task: Module | Code | None = None,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
    ) -> MeshPipeline:
        """Compile the shaders of a mesh pipeline, as `compile_graphics` does."""
        given = dict(task=task, mesh=mesh, fragment=fragment)
        return self.link_mesh(_codes(given, Code(b"", None, spec_constants, defines, include_dirs)))

    def link_mesh(self, stages: Mapping[str, Code]) -> MeshPipeline:
        """`compile_mesh`, with the shaders by stage."""
        raise Unsupported("this driver runs no mesh shaders")

    def compile_rays(
        self,
        raygen: Module | Code,
        *,
        miss: Sequence[Module | Code | None] = (),
        hit: Sequence[HitGroup | Module | Code | None] = (),
        callable: Sequence[Module | Code | None] = (),
        max_recursion: int = 1,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
    ) -> RayPipeline:
        """Compile a ray pipeline. The three lists are its binding tables, in which None runs nothing.

        A module in `hit` is a group of one closest-hit shader. The last three keywords are as for `compile_graphics`.
        """
        layout, shared = Layout(max_recursion), Code(b"", None, spec_constants, defines, include_dirs)
        for table, entries in dict(raygen=[raygen], miss=miss, hit=hit, callable=callable).items():
            layout.add_table(table, entries, shared)
        return self.link_rays(layout)

    def link_rays(self, layout: Layout) -> RayPipeline:
        """`compile_rays`, once the tables are laid out."""
        raise Unsupported("this driver traces no rays")

    @abstractmethod
    def address_of(self, array: Array | TopLevel) -> int:
        """The physical address of an array or a top level. From now on each dispatch can reach it by that address."""

    def close(self) -> None:  # noqa: B027  (a driver that holds nothing has nothing to do)
        """Release what the driver holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _codes(given: Mapping[str, Module | Code | None], shared: Code) -> dict[str, Code]:
    return {stage: shared.applied_to(own) for stage, own in given.items() if own is not None}
