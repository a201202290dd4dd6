"""A profile as the translator sees it. Every run imports this file, so the tables load only on demand."""

from __future__ import annotations

from typing import Any

from caps.errors import ProfileError
from caps.limits import CHECKED, LIMITS, Limits
from caps.record import Record
from caps.rules import Requirement, limits_to_raise
from caps.stages import STAGES

ENVIRONMENTS = ("vulkan", "opengl", "opencl")
NEWEST_SPIRV = (1, 6)

_MOST_REMEMBERED = 4096  # requirements; modules choose their sizes and names, so there is no end to them


class Options(Record):
    """How the driver compiles."""

    dont_inline: frozenset[str] = frozenset()  # the stages that honour DontInline
    relax_nan_checks: bool = False
    force_tex_non_uniform: bool = False
    force_ssbo_non_uniform: bool = False
    lower_terminate_to_discard: bool = False
    force_nan_preserve_min_max: bool = False
    force_exact_glsl_fma: bool = False
    discard_is_demote: bool = False
    mediump_16bit_alu: bool = False
    # The rest travel with each shader, as `nir.Options`.
    lower: tuple[str, ...] = ()  # sorted
    scalar: bool = False
    max_unroll_iterations: int = 32
    robust_buffer_access: bool = False
    keep_undefined: bool = False
    min_ubo_alignment: int = 16
    min_ssbo_alignment: int = 1
    ubo_addr_format: str = "32bit_index_offset"
    ssbo_addr_format: str = "32bit_index_offset"


class Profile(Record):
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
    unreported: frozenset[str] = frozenset()  # features that the device may have, and limits that may be wider
    options: Options = Options()

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        self.unrestricted: bool  # every requirement is allowed
        self.known_allowed: set[Requirement]  # these two are what `allows` has answered so far
        self._known_refused: set[Requirement]
        vars(self).update(unrestricted=self._has_everything(), known_allowed=set(), _known_refused=set())

    def _has_everything(self) -> bool:
        return (
            self.unknown_extensions
            and self.spirv_version >= NEWEST_SPIRV
            and self.features >= ALL.features
            and self.capabilities >= ALL.capabilities
            and self.extensions >= ALL.extensions
            and all(getattr(self.limits, name) == LIMITS[name].default for name in CHECKED)
        )

    def with_environment(self, environment: str) -> Profile:
        if environment not in ENVIRONMENTS:
            raise ProfileError(f"the environment is {environment!r}, expected one of {', '.join(ENVIRONMENTS)}")
        if environment == self.environment:
            return self
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), environment=environment)
        return copy

    def allows(self, requirement: Requirement) -> bool:
        """Whether every device of the profile is sure to. caps.rules lists the kinds of requirement."""
        if self.unrestricted or requirement in self.known_allowed:
            return True
        if requirement in self._known_refused:
            return False
        verdict = self._decide(requirement)
        known = self.known_allowed if verdict else self._known_refused
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        known.add(requirement)
        return verdict

    def _decide(self, requirement: Requirement) -> bool:
        from caps.features import EXTENSIONS, FEATURES, REFLECTION_EXTENSIONS, with_implied_capabilities

        match requirement:
            case ("version", major, minor):
                return (major, minor) <= self.spirv_version
            case ("capability", number):
                return self.capabilities.issuperset(with_implied_capabilities(number))
            case ("extension", name) if name not in EXTENSIONS:
                return self.unknown_extensions
            case ("extension", name):
                return name in self.extensions or name in REFLECTION_EXTENSIONS
            case ("feature", name) if name not in FEATURES:
                raise ValueError(f"{requirement!r} is not a requirement")
            case ("feature", name):
                return name in self.features
        return not limits_to_raise(self.limits, requirement)

    def has_vulkan(self, name: str) -> bool:
        """Whether a device like this has a Vulkan feature, property or extension; true of any that shaders cannot see.

        Amber's forms work too: "Float16Int8Features.shaderInt8", "SubgroupSupportedStages.fragment".
        """
        if self.unrestricted:
            return True
        from caps.vulkan import has_vulkan

        return has_vulkan(name, self.spirv_version, self.features, self.extensions, self.limits.subgroup_stages)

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
        from caps.features import FEATURES

        return frozenset(FEATURES)

    @property
    def capabilities(self) -> frozenset[int]:  # type: ignore[override]
        from caps.features import CAPABILITIES

        return frozenset(CAPABILITIES)

    @property
    def extensions(self) -> frozenset[str]:  # type: ignore[override]
        from caps.features import EXTENSIONS

        return frozenset(EXTENSIONS)

    def replace(self, **fields: Any) -> Any:
        return Profile(**{**self.as_dict(), **fields})


ALL: Profile = _Everything()
LOADED_BUILTINS = {"all": ALL}
