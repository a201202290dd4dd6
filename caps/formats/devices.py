"""From what Vulkan says of a device to a profile. caps.vulkan says what a token is."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from caps.features import FEATURES, SPIRV_OF_VULKAN, capabilities_of, extensions_of, version_token
from caps.generated.vulkan import EXTENSION_ENABLES, GUARANTEES, PROVIDERS
from caps.limits import CHECKED, LIMITS, SUBGROUP_LIMITS, Limits
from caps.profile import Profile
from caps.rules import narrower, wider

# What the specification's text guarantees and the registry does not record.
_GUARANTEES = {
    **GUARANTEES,
    "VK_SUBGROUP_FEATURE_BASIC_BIT": (("VK_VERSION_1_1",),),
    "shaderSignedZeroInfNanPreserveFloat16": (("VK_VERSION_1_4",),),
    "shaderSignedZeroInfNanPreserveFloat32": (("VK_VERSION_1_4",),),
    "tessellationIsolines": (("tessellationShader",),),  # unless the portability subset says not
    "tessellationPointMode": (("tessellationShader",),),
}

# A limit is 0 without its feature. With the feature, it is at least this.
_BINDLESS = 500_000
_RAISED_BY = {
    "dualSrcBlend": {"max_dual_source_outputs": 1},
    "descriptorBindingSampledImageUpdateAfterBind": dict.fromkeys(
        ("max_samplers_after_bind", "max_sampled_images_after_bind", "max_resources_after_bind"), _BINDLESS
    ),
    "descriptorBindingStorageImageUpdateAfterBind": {"max_storage_images_after_bind": _BINDLESS},
    "descriptorBindingStorageBufferUpdateAfterBind": {"max_storage_buffers_after_bind": _BINDLESS},
    "descriptorBindingAccelerationStructureUpdateAfterBind": {"max_acceleration_structures_after_bind": _BINDLESS},
}


class Facts:
    """What is stated of a device, or required of one."""

    def __init__(self, tokens: Iterable[str] = (), limits: dict[str, Any] | None = None) -> None:
        self.tokens = set(tokens)
        self.limits = limits or {}
        self.denied: set[str] = set()  # the boolean members that are false
        self.members: set[str] = set()  # those that are stated at all, and the subgroup bits
        self.is_report = False  # then a member that is left out is not known, where otherwise it is not required
        self.omits: frozenset[str] = frozenset()  # the extensions that a report leaves out even if the device has them


def device_profile(version: tuple[int, int], facts: Facts, core: Profile) -> Profile:
    """The profile of a device with these facts, and with all that they and its Vulkan version's `core` guarantee."""
    tokens = {*facts.tokens, *(version_token(older) for older in SPIRV_OF_VULKAN if older <= version)}
    while more := {
        token
        for token, conditions in _GUARANTEES.items()
        if token not in tokens and token not in facts.denied and any(map(tokens.issuperset, conditions))
    }:
        tokens |= more

    features = {name for name, feature in FEATURES.items() if not tokens.isdisjoint(feature.vulkan)}
    if "shaderSampleRateInterpolationFunctions" in facts.denied:
        features.discard("interpolation_function")
    if "scalar_block_layout" in features:  # its rules are the loosest
        features.update(FEATURES["scalar_block_layout"].implies)
    enabled = {name for name, enables in EXTENSION_ENABLES.items() if not tokens.isdisjoint(enables)}
    spirv = SPIRV_OF_VULKAN[min(version, max(SPIRV_OF_VULKAN))]
    brought = {name: least for token in tokens & _RAISED_BY.keys() for name, least in _RAISED_BY[token].items()}
    limits = brought | facts.limits | ({"max_dual_source_outputs": 0} if "dualSrcBlend" in facts.denied else {})
    unreported = core.unreported | (_unreported(facts, tokens) if facts.is_report else set())
    return Profile(
        spirv_version=max(spirv, (1, 4)) if "VK_KHR_spirv_1_4" in tokens else spirv,
        features=frozenset(features),
        capabilities=frozenset(capabilities_of(features)),
        extensions=frozenset(enabled | _declarable(features, tokens)),
        limits=_in_range(core.limits.replace(**limits)),
        unreported=unreported - features - facts.limits.keys(),
    )


def _unreported(facts: Facts, tokens: set[str]) -> set[str]:
    """The features and limits whose Vulkan member a report leaves out, although the device may have it."""
    possible = tokens | facts.omits

    def is_open(token: str) -> bool:
        member = token.partition("=")[0]
        if member.startswith("VK_") and member not in PROVIDERS:  # an extension or a version
            return member in facts.omits
        providers = PROVIDERS.get(member, ("VK_VERSION_1_0",))
        return member not in facts.members and not possible.isdisjoint(providers)

    features = {name for name, feature in FEATURES.items() if any(map(is_open, feature.vulkan))}
    return features | {name for name in CHECKED if is_open(LIMITS[name].vulkan)}


def _in_range(limits: Limits) -> Limits:
    """Requirements give each subgroup size as a bound of its own, so the three need not agree."""
    size, low, high = limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size
    return limits.replace(min_subgroup_size=low and min(low, size), max_subgroup_size=high and max(high, size))


def _declarable(features: set[str], tokens: set[str]) -> set[str]:
    """The features' SPIR-V extensions, but for those whose feature the device has only from another vendor's."""
    declarable = set()
    for name in features:
        providers = {p for token in FEATURES[name].vulkan for p in PROVIDERS.get(token, (token,))}
        if tokens.isdisjoint(providers):  # a file may give a feature and leave its extension unsaid
            declarable |= extensions_of([name])
        declarable |= extensions_of([name]) - EXTENSION_ENABLES.keys()
    return declarable


def both(a: Profile, b: Profile) -> Profile:
    """What a device has that meets both profiles."""
    return _combined(a, b, frozenset.union, max, wider)


def common_part(profiles: Sequence[Profile]) -> Profile:
    """What a device is sure to have if it meets any one of the profiles."""
    return reduce(lambda a, b: _combined(a, b, frozenset.intersection, min, narrower), profiles)


def _combined(
    a: Profile, b: Profile, sets: Callable[..., Any], version: Callable[..., Any], limit: Callable[..., Any]
) -> Profile:
    names = LIMITS.keys() - SUBGROUP_LIMITS
    features = sets(a.features, b.features)
    possible = sets(a.features | a.unreported, b.features | b.unreported) | ((a.unreported | b.unreported) & names)
    return a.replace(
        spirv_version=version(a.spirv_version, b.spirv_version),
        features=features,
        capabilities=sets(a.capabilities, b.capabilities),
        extensions=sets(a.extensions, b.extensions),
        limits=a.limits.replace(**{n: limit(n, getattr(a.limits, n), getattr(b.limits, n)) for n in names}),
        unreported=possible - features,
    )
