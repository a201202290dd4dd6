"""A profile as the translator sees it. Every run imports this file, so it imports nothing.

A requirement is a tuple that starts with its kind:

    ("version", major, minor)    ("capability", number)    ("extension", name)    ("feature", name)
    ("subgroup_stage", stage)    ("cooperative_matrix_stage", stage)
    ("workgroup_size", stage, x, y, z)    ("shared_bytes", stage, n)    ("push_constant_bytes", n)
    ("limit", name, n)           any other field of `Limits`
"""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Any, Self

    Requirement = tuple[Any, ...]

STAGES = (
    *("vertex", "tess_ctrl", "tess_eval", "geometry", "fragment", "compute", "kernel", "task", "mesh"),
    *("raygen", "intersection", "any_hit", "closest_hit", "miss", "callable"),
)
ENVIRONMENTS = ("vulkan", "opengl", "opencl")
NEWEST_SPIRV = (1, 6)

# They only describe the HLSL source, so no profile refuses them.
REFLECTION_EXTENSIONS = ("SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type")


class ProfileError(ValueError):
    """A profile that cannot be found or read."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class ProfileWarning(UserWarning):
    """A file holds several profiles and none was chosen, or gives a limit that no device can have."""


class _Record:
    """An immutable value. Its fields are the annotated class attributes, which also give the defaults."""

    def __init__(self, **fields: Any) -> None:
        if unknown := fields.keys() - self.defaults().keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        vars(self).update(self.defaults(), **fields)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {name: getattr(cls, name) for name in cls.__annotations__}

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).__annotations__}

    def replace(self, **fields: Any) -> Self:
        return type(self)(**{**self.as_dict(), **fields})

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed: use replace()")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Record) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        defaults = self.defaults()
        changed = (f"{name}={value!r}" for name, value in self.as_dict().items() if value != defaults[name])
        return f"{type(self).__name__}({', '.join(changed)})"


class Limits(_Record):
    """The sizes of a device. None is no limit."""

    subgroup_size: int = 32
    min_subgroup_size: int | None = None  # these two are the range that a pipeline can ask for
    max_subgroup_size: int | None = None
    subgroup_stages: frozenset[str] = frozenset(STAGES)
    cooperative_matrix_stages: frozenset[str] = frozenset(STAGES)
    max_push_constant_bytes: int | None = None
    max_workgroup_size: tuple[int, int, int] | None = None
    max_workgroup_invocations: int | None = None
    max_shared_bytes: int | None = None
    max_task_workgroup_size: tuple[int, int, int] | None = None
    max_task_workgroup_invocations: int | None = None
    max_task_shared_bytes: int | None = None
    max_task_payload_bytes: int | None = None
    max_mesh_workgroup_size: tuple[int, int, int] | None = None
    max_mesh_workgroup_invocations: int | None = None
    max_mesh_shared_bytes: int | None = None
    max_mesh_output_vertices: int | None = None
    max_mesh_output_primitives: int | None = None
    max_tessellation_patch_size: int | None = None
    max_geometry_output_vertices: int | None = None
    max_geometry_invocations: int | None = None
    max_clip_distances: int | None = None
    max_cull_distances: int | None = None
    max_clip_and_cull_distances: int | None = None
    min_texel_offset: int | None = None
    max_texel_offset: int | None = None
    min_texel_gather_offset: int | None = None
    max_texel_gather_offset: int | None = None
    buffer_descriptor_size: int | None = None  # these three are the bytes that a descriptor takes in a heap
    image_descriptor_size: int | None = None
    sampler_descriptor_size: int | None = None


class Options(_Record):
    """How the driver compiles."""

    dont_inline: frozenset[str] = frozenset()  # the stages that honour DontInline
    relax_nan_checks: bool = False
    force_tex_non_uniform: bool = False
    force_ssbo_non_uniform: bool = False
    lower_terminate_to_discard: bool = False
    force_nan_preserve_min_max: bool = False
    force_exact_glsl_fma: bool = False
    discard_is_demote: bool = False
    # The rest travel with each shader, as `nir.Options`.
    lower: tuple[str, ...] = ()  # sorted
    scalar: bool = False
    max_unroll_iterations: int = 32
    mediump_16bit_alu: bool = False
    min_ubo_alignment: int = 16
    min_ssbo_alignment: int = 1
    ubo_addr_format: str = "32bit_index_offset"
    ssbo_addr_format: str = "32bit_index_offset"


class Profile(_Record):
    """What a driver supports. Make one with `load_caps`."""

    name: str = "unnamed"
    description: str = ""
    environment: str = "vulkan"
    spirv_version: tuple[int, int] = NEWEST_SPIRV
    features: frozenset[str] = frozenset()
    capabilities: frozenset[int] = frozenset()  # these two hold what the features unlock too
    extensions: frozenset[str] = frozenset()
    unknown_extensions: bool = False  # whether an extension that is newer than our tables is allowed
    limits: Limits = Limits()
    options: Options = Options()

    def __init__(self, **fields: Any) -> None:
        from caps.rules import is_unrestricted

        super().__init__(**fields)
        self.unrestricted: bool  # every requirement is allowed
        self.known_allowed: set[Requirement]  # these two are what `allows` has answered so far
        self._known_refused: set[Requirement]
        vars(self).update(unrestricted=is_unrestricted(self), known_allowed=set(), _known_refused=set())

    def with_environment(self, environment: str) -> Profile:
        if environment not in ENVIRONMENTS:
            raise ProfileError(f"the environment is {environment!r}, expected one of {', '.join(ENVIRONMENTS)}")
        if environment == self.environment:
            return self
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), environment=environment)
        return copy

    def allows(self, requirement: Requirement) -> bool:
        if self.unrestricted or requirement in self.known_allowed:
            return True
        if requirement in self._known_refused:
            return False
        from caps.rules import allows

        verdict = allows(self, requirement)
        known = self.known_allowed if verdict else self._known_refused
        if len(known) > 4096:  # modules choose the sizes and names, so there is no end to them
            known.clear()
        known.add(requirement)
        return verdict

    def has_vulkan(self, name: str) -> bool:
        """Whether a device like this has a Vulkan feature, property or extension; true of any that shaders cannot see.

        Amber's forms work too: "Float16Int8Features.shaderInt8", "SubgroupSupportedStages.fragment".
        """
        if self.unrestricted:
            return True
        from caps.vulkan import has_vulkan

        return has_vulkan(self, name)

    def __hash__(self) -> int:
        return hash((self.name, self.environment))  # enough to tell profiles apart, and quick

    def __repr__(self) -> str:
        return f"<Profile {self.name}>"


class _Everything(Profile):
    """The profile `all`, which reads the tables only if someone asks what is in it."""

    __annotations__ = Profile.__annotations__

    def __init__(self) -> None:
        vars(self).update(
            name="all",
            description="Everything that is translated",
            unknown_extensions=True,
            options=Options(dont_inline=frozenset(STAGES)),
            unrestricted=True,
            known_allowed=set(),
        )

    @property
    def features(self) -> frozenset[str]:  # type: ignore[override]
        from caps.generated.spirv import FEATURES

        return frozenset(FEATURES)

    @property
    def capabilities(self) -> frozenset[int]:  # type: ignore[override]
        from caps.generated.spirv import CAPABILITIES

        return frozenset(CAPABILITIES)

    @property
    def extensions(self) -> frozenset[str]:  # type: ignore[override]
        from caps.generated.spirv import EXTENSIONS

        return frozenset(EXTENSIONS)

    def replace(self, **fields: Any) -> Any:
        return Profile(**{**self.as_dict(), **fields})


ALL: Profile = _Everything()
LOADED_BUILTINS = {"all": ALL}
