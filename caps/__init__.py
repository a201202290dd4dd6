"""Profiles: what a driver supports, and whether that is enough for a shader.

`load_caps("all")` reads no table. The tables, YAML and JSON load when something asks for them.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from caps.errors import ProfileError, ProfileWarning
from caps.limits import SUBGROUP_SIZES, Limits
from caps.profile import ALL, LOADED_BUILTINS, Options, Profile
from caps.rules import Requirement
from caps.stages import STAGES

Source = str | PathLike[str] | Mapping[str, Any] | Profile

__all__ = [
    "ALL",
    "STAGES",
    "SUBGROUP_SIZES",
    "Limits",
    "Options",
    "Profile",
    "ProfileError",
    "ProfileWarning",
    "builtin_names",
    "diff",
    "explain",
    "least_profile",
    "load_all",
    "load_caps",
    "to_yaml",
    "unmet",
]

files_read: list[str] | None = None
"""While it is a list, loading adds the path of each file that it reads, so that a command's output can spare them."""


def load_caps(source: Source = "all") -> Profile:
    """The profile of a built-in name, a YAML or Vulkan Profiles JSON file, or a mapping in either's shape."""
    if isinstance(source, Profile):
        return source
    if isinstance(source, str) and source in LOADED_BUILTINS:
        return LOADED_BUILTINS[source]
    from caps.formats.files import logged_in
    from caps.formats.loading import load

    with logged_in(files_read):
        return load(source)


def load_all(source: Source) -> list[Profile]:
    """Like `load_caps`, but each profile of a Vulkan Profiles file that holds several."""
    from caps.formats.files import logged_in
    from caps.formats.loading import load_each

    with logged_in(files_read):
        return [source] if isinstance(source, Profile) else load_each(source)


def builtin_names() -> list[str]:
    from caps.formats.files import BUILTIN_NAMES

    return list(BUILTIN_NAMES)


def unmet(profile: Profile, requirements: Iterable[Requirement]) -> list[Requirement]:
    """The requirements that the profile is not sure to allow, in the order given."""
    known = profile.known_allowed
    return [each for each in requirements if each not in known and not profile.allows(each)]


def explain(profile: Profile, requirements: Iterable[Requirement], places: Mapping[Requirement, str] = {}) -> str:
    """All that the profile lacks of `requirements`, each with its place, if given, and the YAML that would allow it."""
    from caps.needs import explanation

    return explanation(profile, list(requirements), places)


def least_profile(requirements: Iterable[Requirement], name: str = "needs", environment: str = "vulkan") -> Profile:
    """A profile that allows the requirements, and would not without any one of the features that its YAML names."""
    from caps.needs import least

    return least(list(requirements), name, environment)


def to_yaml(profile: Profile, base: Profile | None = None) -> str:
    """YAML that loads as an equal profile. With a built-in `base`, it extends that and gives only the differences."""
    from caps.formats.writing import yaml_text

    return yaml_text(profile, base)


def diff(a: Source, b: Source) -> dict[str, tuple[Any, Any]]:
    """Each setting that differs, by a path such as "features.float64", with its value in `a` and in `b`."""
    from caps.formats.writing import differences

    return differences(load_caps(a), load_caps(b))
