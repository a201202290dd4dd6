"""The profile format: a mapping applied to the profile that it extends."""

from collections.abc import Callable, Mapping
from typing import Any

from caps.features import (
    BASE_FEATURES,
    FEATURES,
    OWNERS,
    Feature,
    capabilities_of,
    capability_name,
    core_extensions,
    core_features,
    extensions_of,
    with_implied_capabilities,
    with_implied_features,
)
from caps.formats import values
from caps.formats.values import Names, entries, expected, fail, is_empty, switches
from caps.generated.compiler import ADDRESS_FORMATS, LOWERABLE
from caps.generated.spirv import CAPABILITIES, CAPABILITY_EXTENSIONS, EXTENSIONS, GROUPS
from caps.limits import CHECKED, LIMITS, SUBGROUP_SIZES, Limits
from caps.profile import ENVIRONMENTS, Options, Profile

_CAPABILITY_NUMBERS = {name: number for number, names in CAPABILITIES.items() for name in names}
_FEATURE_HINTS = {
    word: name
    for name, row in reversed(FEATURES.items())
    for word in (*row.vulkan, *row.extensions, *map(capability_name, row.capabilities))
}
_FEATURES = Names("feature", (*FEATURES, *GROUPS), _FEATURE_HINTS)
_CAPABILITIES = Names("capability", _CAPABILITY_NUMBERS)
_EXTENSIONS = Names("SPIR-V extension", EXTENSIONS)
_LIMITS = Names("limit", LIMITS, {row.vulkan: name for name, row in LIMITS.items() if row.vulkan})
_UNREPORTED = Names("feature or limit", (*FEATURES, *GROUPS, *CHECKED))
_OPTIONS = Names("option", Options.defaults())
_LOWERABLE = Names("opcode or family", LOWERABLE)
_ADDRESS_FORMATS = Names("address format", ADDRESS_FORMATS)
_ENVIRONMENTS = Names("environment", ENVIRONMENTS)


class _Keys(Names):
    def help(self, typed: object) -> str:
        for section, names in (("features", _FEATURES), ("limits", _LIMITS), ("options", _OPTIONS)):
            if names.get(typed):
                return f"; indent it under `{section}:`"
        return super().help(typed)


_KEYS = _Keys("key", ("extends", *Profile.defaults()), {"version": "spirv_version"})


def is_feature_name(name: str) -> bool:
    return _FEATURES.get(name) is not None


def add_feature(name: str, extension: str, capabilities: Mapping[str, int]) -> None:
    """Let profiles name a vendor's feature, and the extension and the capabilities that it unlocks."""
    gates = f"the modes and decorations of {extension}"
    FEATURES[name] = Feature(tuple(capabilities.values()), (extension,), (), (), gates)
    EXTENSIONS[extension] = None
    OWNERS.update({key: [name] for key in FEATURES[name].unlocks})
    for capability, number in capabilities.items():
        CAPABILITIES[number], CAPABILITY_EXTENSIONS[number] = (capability,), (extension,)
    _CAPABILITY_NUMBERS.update(capabilities)
    for names, added in (_FEATURES, [name]), (_EXTENSIONS, [extension]), (_CAPABILITIES, list(capabilities)):
        names.names.update({values.folded(each): each for each in added})


def read(document: object, name: str, extend: Callable[[str], Profile]) -> Profile:
    """The profile that a document describes. `extend` loads the one that it names under `extends`."""
    if not isinstance(document, Mapping):
        raise expected("the profile", document, "keys such as `extends:` and `features:`")
    stated = {key: (typed, value) for key, typed, value in entries("the profile", document, _KEYS)}

    def setting(key: str, convert: Callable[[Any, Any], Any], default: Any) -> Any:
        return default if key not in stated or is_empty(stated[key][1]) else convert(*stated[key])

    def section(key: str) -> tuple[Any, Any]:
        return stated.get(key, (key, None))

    def extended(key: object, value: object) -> Profile:
        if not isinstance(value, str):
            raise expected(key, value, "the name of one built-in profile or file")
        return extend(value)

    base = setting("extends", extended, None)
    environment = setting("environment", lambda key, value: _ENVIRONMENTS.find(value, key), None)
    version = setting("spirv_version", values.spirv_version, None)
    features = _ungrouped(switches(*section("features"), _FEATURES))
    named = switches(*section("capabilities"), _CAPABILITIES)
    capabilities = {_CAPABILITY_NUMBERS[capability]: on for capability, on in named.items()}
    extensions = switches(*section("extensions"), _EXTENSIONS)
    if base is None:
        base = starting_profile(environment or "vulkan")
        version = version or base.spirv_version
    if version:
        features = dict.fromkeys(core_features(version), True) | features

    profile = _switched(base, features, capabilities, core_extensions(version) if version else set(), extensions)
    limits = _stated_limits(*section("limits"))
    # To state a feature or a limit is to report it, unless this file says otherwise.
    unreported = _ungrouped(switches(*section("unreported"), _UNREPORTED))
    inherited = base.unreported - features.keys() - limits.keys()
    return profile.replace(
        name=setting("name", values.text, name),
        description=setting("description", values.text, ""),
        environment=environment or base.environment,
        spirv_version=version or base.spirv_version,
        unknown_extensions=setting("unknown_extensions", values.boolean, base.unknown_extensions),
        limits=_limits(base.limits, section("limits")[0], limits),
        unreported=(inherited | _those(unreported, True)) - _those(unreported, False) - profile.features,
        options=base.options.replace(
            **{
                option: _option_value(base.options, option, typed, value)
                for option, typed, value in entries(*section("options"), _OPTIONS)
            }
        ),
    )


def switched_on(profile: Profile, features: frozenset[str]) -> Profile:
    """The profile with these features too, but not with any others that they imply."""
    stated = {name: name in features for name in with_implied_features(features) - profile.features}
    return _switched(profile, stated, {}, set(), {})


def starting_profile(environment: str) -> Profile:
    features = frozenset(BASE_FEATURES[environment])
    return Profile(environment=environment, features=features, capabilities=frozenset(capabilities_of(features)))


def _ungrouped(stated: dict[str, bool]) -> dict[str, bool]:
    """A smaller group overrides a larger one, and a feature's own name overrides both."""
    largest_first = sorted(stated, key=lambda name: -len(GROUPS.get(name, ())))
    return {member: stated[name] for name in largest_first for member in GROUPS.get(name, (name,))}


def _switched(
    base: Profile, features: dict[str, bool], capabilities: dict[int, bool], core: set[str], extensions: dict[str, bool]
) -> Profile:
    """What is stated outright wins over what follows from something else."""
    named = {implied for number in _those(capabilities, True) for implied in with_implied_capabilities(number)}
    # A capability given by name brings the features that split it, such as one for each width.
    brought = {name for number in named for name in OWNERS.get(number, ()) if FEATURES[name].capabilities == (number,)}
    off = _those(features, False)
    on = with_implied_features((_those(features, True) | brought) - off) - off
    now = (base.features - off) | on

    lost_capabilities = capabilities_of(off) - capabilities_of(now)
    new_capabilities = (base.capabilities | capabilities_of(on) | named) - lost_capabilities
    lost_extensions = extensions_of(off) - extensions_of(now)
    declaring = {extension for number in named for extension in CAPABILITY_EXTENSIONS.get(number, ())}
    new_extensions = (base.extensions | core | extensions_of(on) | declaring) - lost_extensions
    return base.replace(
        features=now,
        capabilities=(new_capabilities | _those(capabilities, True)) - _those(capabilities, False),
        extensions=(new_extensions | _those(extensions, True)) - _those(extensions, False),
    )


def _those(stated: dict[Any, bool], value: bool) -> set[Any]:
    return {key for key, on in stated.items() if on == value}


def _option_value(base: Options, name: str, key: object, value: object) -> Any:
    if name == "dont_inline":
        return values.stages(key, value)
    if name == "lower":
        stated = switches(key, value, _LOWERABLE)
        inherited = set(base.lower) if isinstance(value, Mapping) else set()  # a list is the whole answer
        return tuple(sorted((inherited | _those(stated, True)) - _those(stated, False)))
    if name.endswith("_addr_format"):
        return _ADDRESS_FORMATS.find(value, key)
    if isinstance(getattr(base, name), bool):
        return values.boolean(key, value)
    number = values.integer(key, value, 0, 1 << 16)
    if name.endswith("_alignment") and number.bit_count() != 1:
        raise expected(key, value, "a power of two")
    return number


def _stated_limits(key: object, section: object) -> dict[str, Any]:
    return {name: values.limit(name, typed, value) for name, typed, value in entries(key, section, _LIMITS)}


def _limits(base: Limits, key: object, stated: dict[str, Any]) -> Limits:
    if "subgroup_size" in stated:  # the inherited range was another device's
        stated = {"min_subgroup_size": None, "max_subgroup_size": None, **stated}
    limits = base.replace(**stated)
    low, high = limits.min_subgroup_size or 1, limits.max_subgroup_size or SUBGROUP_SIZES[-1]
    if not low <= limits.subgroup_size <= high:
        raise fail(key, f"subgroup_size is {limits.subgroup_size}, outside the profile's range of {low} to {high}")
    return limits
