"""The feature table: what each name under `features` unlocks, and what enables it in Vulkan."""

from collections.abc import Iterable
from typing import NamedTuple

from caps.generated import spirv as _spirv_table
from caps.generated.spirv import CAPABILITIES as CAPABILITIES
from caps.generated.spirv import EXTENSIONS as EXTENSIONS
from caps.generated.spirv import IMPLIED_CAPABILITIES

# These only describe the HLSL source, so no profile refuses them.
REFLECTION_EXTENSIONS = ("SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type")


class Feature(NamedTuple):
    capabilities: tuple[int, ...]
    extensions: tuple[str, ...]
    implies: tuple[str, ...]
    vulkan: tuple[str, ...]  # any one of them enables it
    gates: str  # what it allows that no capability or extension stands for

    @property
    def unlocks(self) -> tuple[int | str, ...]:
        return (*self.capabilities, *self.extensions)


FEATURES = {name: Feature(*row) for name, row in _spirv_table.FEATURES.items()}

# What a profile that extends nothing starts with.
BASE_FEATURES = {
    "vulkan": ("shader", "image_1d", "image_buffer", "input_attachment"),
    "opengl": ("shader", "image_1d", "image_buffer"),
    "opencl": ("kernel", "address"),
}

# The newest SPIR-V that each Vulkan version must take.
SPIRV_OF_VULKAN = {(1, 0): (1, 0), (1, 1): (1, 3), (1, 2): (1, 5), (1, 3): (1, 6), (1, 4): (1, 6)}

# The features that unlock a capability (by number) or an extension (by name), the most usual first.
OWNERS: dict[int | str, list[str]] = {}
for _name, _feature in sorted(FEATURES.items(), key=lambda item: ("_32" not in item[0], len(item[1].implies))):
    for _key in _feature.unlocks:
        OWNERS.setdefault(_key, []).append(_name)


def capability_name(number: int) -> str:
    return CAPABILITIES[number][0] if number in CAPABILITIES else str(number)


def with_implied_features(names: Iterable[str]) -> set[str]:
    found = list(names)
    for name in found:  # doubles as the queue
        found += FEATURES[name].implies
    return set(found)


def with_implied_capabilities(number: int) -> list[int]:
    found = [number]
    for each in found:
        found += IMPLIED_CAPABILITIES.get(each, ())
    return found


def capabilities_of(features: Iterable[str]) -> set[int]:
    return {number for name in features for number in FEATURES[name].capabilities}


def extensions_of(features: Iterable[str]) -> set[str]:
    return {extension for name in features for extension in FEATURES[name].extensions}


def core_extensions(version: tuple[int, int]) -> set[str]:
    return {name for name, since in EXTENSIONS.items() if since and since <= version}


def core_features(version: tuple[int, int]) -> set[str]:
    """The features with no capability that every consumer of a SPIR-V version has."""
    tokens = {version_token(vulkan) for vulkan, spirv in SPIRV_OF_VULKAN.items() if spirv <= version}
    return {name for name, row in FEATURES.items() if not row.capabilities and not tokens.isdisjoint(row.vulkan)}


def version_token(vulkan: tuple[int, int]) -> str:
    return "VK_VERSION_{}_{}".format(*vulkan)


def dotted(version: tuple[int, int]) -> str:
    return "{}.{}".format(*version)
