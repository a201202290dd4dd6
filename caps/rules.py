"""Whether a profile allows a requirement."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from caps.features import FEATURES, with_implied_capabilities
from caps.generated.spirv import CAPABILITIES, EXTENSIONS
from caps.profile import NEWEST_SPIRV, REFLECTION_EXTENSIONS, Limits, Profile

if TYPE_CHECKING:
    from caps.profile import Requirement

# The other limits refuse shaders; these describe the device to the simulator.
SUBGROUP_SIZES = ("subgroup_size", "min_subgroup_size", "max_subgroup_size")
NO_LIMITS = {name: value for name, value in Limits.defaults().items() if name not in SUBGROUP_SIZES}


def limits_needed(requirement: Requirement) -> dict[str, Any]:
    """The least value of each limit that the requirement bears on."""
    match requirement:
        case ("subgroup_stage" | "cooperative_matrix_stage" as kind, stage):
            return {f"{kind}s": frozenset([stage])}
        case ("workgroup_size", stage, x, y, z):
            return {f"{_prefix(stage)}_workgroup_size": (x, y, z), f"{_prefix(stage)}_workgroup_invocations": x * y * z}
        case ("shared_bytes", stage, size):
            return {f"{_prefix(stage)}_shared_bytes": size}
        case ("push_constant_bytes", size):
            return {"max_push_constant_bytes": size}
        case ("limit", name, value) if name in NO_LIMITS:
            return {name: value}
        case ("version", _, _) | ("capability" | "extension", _):
            return {}
        case ("feature", name) if name in FEATURES:
            return {}
    raise ValueError(f"{requirement!r} is not a requirement")


def _prefix(stage: str) -> str:
    return f"max_{stage}" if stage in ("task", "mesh") else "max"


def wider(name: str, a: Any, b: Any) -> Any:
    """The least value of a limit that allows all that `a` or `b` does."""
    if a is None or b is None:
        return None
    if isinstance(a, frozenset):
        return a | b
    if isinstance(a, tuple):
        return tuple(map(max, a, b))
    return min(a, b) if name.startswith("min_") else max(a, b)


def narrower(name: str, a: Any, b: Any) -> Any:
    """The value of a limit that allows only what both `a` and `b` do."""
    if a is None or b is None:
        return b if a is None else a
    if isinstance(a, frozenset):
        return a & b
    if isinstance(a, tuple):
        return tuple(map(min, a, b))
    return max(a, b) if name.startswith("min_") else min(a, b)


def limits_to_raise(limits: Limits, requirement: Requirement) -> dict[str, Any]:
    """The limits that are too tight for the requirement, each with the value that would do."""
    raised = {name: wider(name, getattr(limits, name), value) for name, value in limits_needed(requirement).items()}
    return {name: value for name, value in raised.items() if value != getattr(limits, name)}


def allows(profile: Profile, requirement: Requirement) -> bool:
    match requirement:
        case ("version", major, minor):
            return (major, minor) <= profile.spirv_version
        case ("capability", number):
            return profile.capabilities.issuperset(with_implied_capabilities(number))
        case ("extension", name) if name not in EXTENSIONS:
            return profile.unknown_extensions
        case ("extension", name):
            return name in profile.extensions or name in REFLECTION_EXTENSIONS
        case ("feature", name) if name in FEATURES:
            return name in profile.features
    return not limits_to_raise(profile.limits, requirement)


def is_unrestricted(profile: Profile) -> bool:
    return (
        profile.unknown_extensions
        and profile.spirv_version >= NEWEST_SPIRV
        and profile.features.issuperset(FEATURES)
        and profile.capabilities.issuperset(CAPABILITIES)
        and profile.extensions.issuperset(EXTENSIONS)
        and all(getattr(profile.limits, name) == value for name, value in NO_LIMITS.items())
    )
