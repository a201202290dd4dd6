"""From requirements to the lines of a profile that allow them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from caps import vulkan
from caps.features import (
    FEATURES,
    OWNERS,
    REFLECTION_EXTENSIONS,
    capability_name,
    dotted,
    with_implied_capabilities,
)
from caps.formats import document
from caps.formats.writing import flow, plain
from caps.generated.spirv import CAPABILITIES, EXTENSIONS
from caps.generated.vulkan import EXTENSION_ENABLES
from caps.limits import LIMITS, Limits
from caps.profile import NEWEST_SPIRV, Profile
from caps.rules import Requirement, limits_needed, limits_to_raise, wider

REFLECTION = tuple(("extension", name) for name in REFLECTION_EXTENSIONS)

_AFTER_BIND = "_after_bind"
_LARGE_FRAGMENTS = ("fragment_shading_rate", "fragment_density")  # they scale the range of interpolation offsets


class Need(NamedTuple):
    """One setting of a profile, and the requirements that call for it."""

    section: str  # a key of the YAML format
    name: str  # the entry under it, or "" for a key that has just a value
    value: Any
    requirements: tuple[Requirement, ...]

    @property
    def key(self) -> str:
        """The setting's path, such as "features.float64"."""
        return f"{self.section}.{self.name}" if self.name else self.section

    @property
    def yaml(self) -> str:
        if self.section in ("capabilities", "extensions"):
            return f"{self.section}: [{self.name}]"
        return f"{self.section}: {flow({self.name: self.value} if self.name else self.value)}"

    @property
    def shown_value(self) -> str:
        return flow(self.value)

    @property
    def what(self) -> str:
        """What the module does, in words."""
        if self.section == "limits":
            return ", ".join(dict.fromkeys(self._amount(requirement) for requirement in self.requirements))
        own = FEATURES[self.name].capabilities if self.section == "features" else None
        implied = [r for r in self.requirements if own and r[0] == "capability" and r[1] not in own]
        direct = [requirement for requirement in self.requirements if requirement not in implied]
        if own and not direct:
            return f"capability {capability_name(own[0])}, which {capability_name(implied[0][1])} implies"
        return ", ".join(dict.fromkeys(map(_describe, direct)))

    def _amount(self, requirement: Requirement) -> str:
        match requirement:
            case ("workgroup_size", stage, x, y, z):
                return f"a {stage} workgroup of {x} x {y} x {z} = {x * y * z} invocations"
            case ("shared_bytes", stage, size):
                return f"{size} bytes of shared memory in the {stage} stage"
            case ("reserved_shared_bytes", size, _):
                return f"{size} bytes of shared memory, and {self.value - size} that the driver reserves"
        # How the device allocates may decide an amount, and then only the setting's value holds it.
        amount = self.value if requirement[0] == "mesh_output" else limits_needed(requirement, Limits())[self.name]
        words = map(str, amount) if isinstance(amount, (tuple, frozenset)) else [str(amount)]
        return LIMITS[self.name].what.format(" x ".join(words))

    @property
    def vulkan(self) -> str:
        """What to enable or to query in Vulkan, or "" if it has nothing."""
        if self.section == "spirv_version":
            return vulkan.spirv_enabler(self.requirements[-1][1:])
        if self.section == "limits":
            return LIMITS[self.name].vulkan
        if self.section == "features":
            return vulkan.enabler(FEATURES[self.name].vulkan)
        return vulkan.enabler(EXTENSION_ENABLES.get(self.name, ()))


def _describe(requirement: Requirement) -> str:
    match requirement:
        case ("version", major, minor):
            return f"SPIR-V {major}.{minor}"
        case ("capability", number):
            return f"capability {capability_name(number)}"
        case ("extension", name):
            return f"extension {name if name.isidentifier() and name.isascii() else ascii(name)}"
    feature = FEATURES[requirement[1]]
    return feature.gates or next((f"capability {capability_name(n)}" for n in feature.capabilities), requirement[1])


def needs_beyond(profile: Profile, requirements: Sequence[Requirement]) -> list[Need]:
    """The settings that the profile lacks, in the order in which they are first required."""
    lacking = [requirement for requirement in dict.fromkeys(requirements) if not profile.allows(requirement)]
    wanted = _features_for(lacking, profile)
    found: dict[tuple[str, str], tuple[Any, list[Requirement]]] = {}
    for requirement in lacking:
        for section, name, value in _settings(requirement, profile, wanted):
            before, causes = found.get((section, name), (value, []))
            if section in ("limits", "spirv_version"):
                value = wider(name, before, value) if section == "limits" else max(before, value)
                if causes and value == before:
                    continue
                if not isinstance(value, (frozenset, tuple)):  # the largest alone is the cause
                    causes = []
            causes.append(requirement)
            found[section, name] = value, causes
    return [Need(section, name, _ordered(value), tuple(causes)) for (section, name), (value, causes) in found.items()]


def _ordered(value: Any) -> Any:
    return tuple(plain(value)) if isinstance(value, frozenset) else value


def _features_for(lacking: list[Requirement], profile: Profile) -> set[str]:
    """Features that allow the requirements. Of several with one capability, one that is required anyway is taken."""
    wanted = {requirement[1] for requirement in lacking if requirement[0] == "feature"}
    declared = [requirement[1] for requirement in lacking if requirement[0] == "capability"]
    # A capability that has no feature is given by name, which brings all that it implies.
    by_name = {number for each in declared if each not in OWNERS for number in with_implied_capabilities(each)}
    for number in (number for each in declared for number in with_implied_capabilities(each)):
        owners = [name for name in OWNERS.get(number, ()) if name not in profile.features]
        if number not in profile.capabilities and number not in by_name and wanted.isdisjoint(owners):
            # Of features with one capability, the module's extension tells which it means.
            owners.sort(key=lambda name: not any(("extension", e) in lacking for e in FEATURES[name].extensions))
            wanted.update(owners[:1])
    return wanted


def _settings(requirement: Requirement, profile: Profile, wanted: set[str]) -> Iterator[tuple[str, str, Any]]:
    match requirement:
        case ("version", major, minor):
            yield "spirv_version", "", f"{major}.{minor}"
        case ("feature", name):
            yield "features", name, True
        case ("capability", declared):
            for number in dict.fromkeys(with_implied_capabilities(declared)):
                if number not in profile.capabilities:
                    owner = next((name for name in OWNERS.get(number, ()) if name in wanted), None)
                    yield ("features", owner, True) if owner else ("capabilities", capability_name(number), True)
        case ("extension", name) if name not in EXTENSIONS:
            yield "unknown_extensions", "", True
        case ("extension", name):
            # A feature that is just this extension is as little as the extension itself.
            owners = [each for each in OWNERS.get(name, ()) if each not in profile.features]
            owners = [each for each in owners if each in wanted or _is_only_an_extension(each)]
            yield ("features", owners[0], True) if owners else ("extensions", name, True)
        case _:
            for name, value in limits_to_raise(profile.limits, requirement).items():
                yield "limits", name, value


def _is_only_an_extension(feature: str) -> bool:
    return not FEATURES[feature].capabilities and not FEATURES[feature].gates


def all_needs(requirements: Sequence[Requirement], environment: str = "vulkan") -> list[Need]:
    """Each setting that the requirements call for, beyond what every profile of the environment has."""
    start = document.starting_profile(environment)
    tight: dict[str, Any] = {
        name: frozenset() if isinstance(value, frozenset) else (0,) * len(value) if isinstance(value, tuple) else 0
        for requirement in requirements
        for name, value in limits_needed(requirement, start.limits).items()
    }
    return needs_beyond(start.replace(spirv_version=(0, 0), limits=start.limits.replace(**tight)), requirements)


def least(requirements: list[Requirement], name: str, environment: str) -> Profile:
    content: dict[str, Any] = {"environment": environment, "spirv_version": "1.0"}
    known = [r for r in requirements if r[0] != "capability" or r[1] in CAPABILITIES]
    for need in all_needs(known, environment):
        if need.name:
            content.setdefault(need.section, {})[need.name] = need.value
        else:
            content[need.section] = need.value
    content["spirv_version"] = min(content["spirv_version"], dotted(NEWEST_SPIRV))
    return document.read(content, name, extend=NotImplemented)


def reflection_notes(requirements: Sequence[Requirement], profile: Profile | None = None) -> list[str]:
    """Advice on HLSL reflection, which never fails a check but which a Vulkan device must know or be spared."""
    if profile and profile.environment != "vulkan":
        return []
    lacking = f", which {profile.name} lacks" if profile else ""
    return [
        f"{name} is only for reflection: strip it with `spirv-opt --strip-nonsemantic`, "
        f"or enable {vulkan.enabler(EXTENSION_ENABLES[name])}{lacking}"
        for kind, name in REFLECTION
        if (kind, name) in requirements and not (profile and name in profile.extensions)
    ]


def reason(profile: Profile, need: Need) -> str:
    """What is missing, with the profile's own value where it has one."""
    if need.section == "spirv_version":
        return f"{need.what} (the profile has {dotted(profile.spirv_version)})"
    if need.section == "limits" and LIMITS[need.name].form not in ("stages", "matrices", "texts"):
        return f"{need.what} ({need.name} is {flow(plain(getattr(profile.limits, need.name)))})"
    return need.what


def fix(profile: Profile, need: Need) -> str:
    in_vulkan = need.vulkan if profile.environment == "vulkan" else ""
    return f"{need.yaml}  # {in_vulkan}" if in_vulkan else need.yaml


@lru_cache(maxsize=64)
def _at_best(profile: Profile) -> Profile:
    """The profile of a device that has all that is unreported, under a pipeline that makes the most of its limits."""
    limits = profile.limits.as_dict()
    for name in limits:
        if name in profile.unreported:
            limits[name] = LIMITS[name].default
        elif name + _AFTER_BIND in limits:
            limits[name] = wider(name, limits[name], limits[name + _AFTER_BIND])
        elif name.endswith("_interpolation_offset") and not profile.features.isdisjoint(_LARGE_FRAGMENTS):
            limits[name] = None
    return document.switched_on(profile, profile.unreported - limits.keys()).replace(limits=Limits(**limits))


def is_refused(profile: Profile, requirement: Requirement) -> bool:
    """Whether no device and no pipeline of the profile allows the requirement."""
    if profile.allows(requirement) or (requirement[0] == "matrix" and requirement[2]):
        return False
    return not _at_best(profile).allows(requirement)


def doubt(profile: Profile, need: Need) -> str:
    """What is missing and why that does not settle it, for a need that is not refused."""
    if need.section != "limits" or need.name in profile.unreported:
        return f"{need.what}, which the profile's source cannot speak of"
    if need.name == "cooperative_matrices":
        return f"{need.what}, from the defaults of specialisation constants: give the values that the pipeline uses"
    if need.name + _AFTER_BIND in LIMITS:
        return f"{reason(profile, need)}, which only a pipeline layout made for update-after-bind allows"
    return f"{reason(profile, need)}, which only fragments of several pixels allow"


def explanation(profile: Profile, requirements: Sequence[Requirement], places: Mapping[Requirement, str]) -> str:
    needs = needs_beyond(profile, requirements)
    if not needs:
        return ""
    lines = [f"the profile {profile.name} lacks what this shader needs:"]
    for need in needs:
        place = next((places[cause] for cause in need.requirements if cause in places), None)
        lines.append(f"  {reason(profile, need)}" + (f", at {place}" if place else ""))
        lines.append(f"      {fix(profile, need)}")
    return "\n".join(lines)
