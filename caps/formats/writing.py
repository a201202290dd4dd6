"""A profile as YAML, as plain data, and as its differences from another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from caps.features import FEATURES, capability_name, dotted, extensions_of, with_implied_features
from caps.formats import document
from caps.generated.spirv import GROUPS
from caps.limits import SUBGROUP_LIMITS
from caps.profile import Profile
from caps.stages import STAGES

_YAML_WORDS = ("true", "false", "yes", "no", "on", "off", "y", "n", "null")


def plain(value: Any) -> Any:
    """The value of a limit or an option as JSON has it."""
    if isinstance(value, frozenset):
        return [stage for stage in STAGES if stage in value] + sorted(value.difference(STAGES))
    return list(value) if isinstance(value, tuple) else value


def flow(value: Any) -> str:
    """Plain data as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w .()-]*|1\.\d", value, re.ASCII):
        return f'"{value}"' if value.lower() in _YAML_WORDS else value
    return json.dumps(value, ensure_ascii=False)


def as_data(profile: Profile) -> dict[str, Any]:
    """All that the profile has, in the shape of the YAML format."""
    return {
        **profile.as_dict(),
        "spirv_version": dotted(profile.spirv_version),
        "features": {name: name in profile.features for name in sorted(FEATURES)},
        "capabilities": sorted(map(capability_name, profile.capabilities)),
        "extensions": sorted(profile.extensions),
        "limits": {name: plain(value) for name, value in profile.limits.as_dict().items()},
        "unreported": sorted(profile.unreported),
        "options": {name: plain(value) for name, value in profile.options.as_dict().items()},
    }


def differences(a: Profile, b: Profile) -> dict[str, tuple[Any, Any]]:
    """A capability or an extension is left out where a feature that differs accounts for it."""
    left, right = _settings(a), _settings(b)
    differing = a.features ^ b.features
    explained = {"name", "description", *(f"extensions.{name}" for name in extensions_of(differing))}
    explained |= {f"capabilities.{capability_name(n)}" for name in differing for n in FEATURES[name].capabilities}
    pairs = {key: (left.get(key, False), right.get(key, False)) for key in left | right if key not in explained}
    order = list(Profile.defaults())
    by_section = sorted(pairs.items(), key=lambda item: order.index(item[0].partition(".")[0]))
    return {key: pair for key, pair in by_section if pair[0] != pair[1]}


def _settings(profile: Profile) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in as_data(profile).items():
        if isinstance(value, (dict, list)):
            section = value if isinstance(value, dict) else dict.fromkeys(value, True)
            settings |= {f"{key}.{name}": each for name, each in section.items()}
        else:
            settings[key] = value
    return settings


def to_document(profile: Profile, base: Profile | None = None, *, implied: bool = False) -> dict[str, Any]:
    """The shortest document that reads as the profile; with `implied`, one that names every feature."""
    content: dict[str, Any] = {"name": profile.name}
    if profile.description:
        content["description"] = profile.description
    if base:
        content["extends"] = base.name
    if not base or base.environment != profile.environment:
        content["environment"] = profile.environment
    if not base or base.spirv_version != profile.spirv_version:
        content["spirv_version"] = dotted(profile.spirv_version)

    def so_far() -> Profile:
        return document.read(content, profile.name, lambda _: base or profile)

    start = so_far()
    on = set(profile.features if implied else profile.features - start.features)
    off = (start.features | with_implied_features(on)) - profile.features
    for group, members in GROUPS.items() if base else ():
        if profile.features.issuperset(members) and len(on.intersection(members)) > 1:
            on = on.difference(members) | {group}
    content["features"] = {name: name in on for name in sorted(on | off)}

    now = so_far()
    wrong = {capability_name(n): n in profile.capabilities for n in now.capabilities ^ profile.capabilities}
    content["capabilities"] = _switches(wrong)
    content["features"] |= dict.fromkeys(sorted(so_far().features - profile.features), False)
    if not implied and not base:
        whole = so_far().features
        for name in sorted(on):  # leave out what follows from the rest
            stated = content["features"]
            content["features"] = {other: value for other, value in stated.items() if other != name}
            if so_far().features != whole:
                content["features"] = stated
    wrong = {name: name in profile.extensions for name in so_far().extensions ^ profile.extensions}
    content["extensions"] = _switches(wrong)
    if profile.unknown_extensions != start.unknown_extensions:
        content["unknown_extensions"] = profile.unknown_extensions
    for key in ("limits", "options"):
        have, want = getattr(start, key).as_dict(), getattr(profile, key).as_dict()
        if any(have.get(name) != want.get(name) for name in SUBGROUP_LIMITS):  # the three are stated together
            have |= dict.fromkeys(SUBGROUP_LIMITS)
        content[key] = {name: plain(value) for name, value in want.items() if value != have[name]}
    wrong = {name: name in profile.unreported for name in so_far().unreported ^ profile.unreported}
    content["unreported"] = _switches(wrong)
    return {key: value for key, value in content.items() if value not in ({}, []) or key == "features"}


def _switches(stated: dict[str, bool]) -> list[str] | dict[str, bool]:
    return sorted(stated) if all(stated.values()) else dict(sorted(stated.items()))


def yaml_text(profile: Profile, base: Profile | None = None, *, implied: bool = False) -> str:
    return "".join(f"{line}\n" for line in _lines(to_document(profile, base, implied=implied)))


def _lines(content: dict[str, Any]) -> Iterator[str]:
    for key, value in content.items():
        if isinstance(value, dict) and value:
            yield f"{key}:"
            for name, each in value.items():
                row = FEATURES.get(name) if key == "features" and each and "extends" not in content else None
                unsaid = [other for other in row.implies if other not in ("shader", *value)] if row else []
                yield f"  {name}: {flow(each)}" + (f"  # and so {', '.join(unsaid)}" if unsaid else "")
        elif isinstance(value, list):
            yield f"{key}:"
            yield from (f"  - {name}" for name in value)
        else:
            yield f"{key}: {flow(value)}"
