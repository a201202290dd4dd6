"""Between Vulkan's names and a profile's.

A token is a version ("VK_VERSION_1_2"), an extension, a subgroup bit, a boolean member that is true, or
"member=VALUE" for an enumeration.
"""

import re
from functools import cache

from caps.features import FEATURES, SPIRV_OF_VULKAN, dotted
from caps.generated.vulkan import EXTENSION_ENABLES, PROVIDERS, QUALIFIED
from caps.stages import STAGE_BITS

_ROTATE_BITS = {
    "VK_SUBGROUP_FEATURE_ROTATE_BIT": "shaderSubgroupRotate",
    "VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT": "shaderSubgroupRotateClustered",
}


def member_token(struct: str, member: str) -> str:
    return QUALIFIED.get(f"{struct.removeprefix('VkPhysicalDevice')}.{member}", member)


def operation_token(bit: str) -> str:
    bit = re.sub("_BIT_.*", "_BIT", bit)
    return _ROTATE_BITS.get(bit, bit)


def has_vulkan(
    name: str, spirv: tuple[int, int], features: frozenset[str], extensions: frozenset[str], stages: frozenset[str]
) -> bool:
    """`Profile.has_vulkan`, from the profile's parts. `stages` are those that have subgroup operations."""
    struct, _, member = name.rpartition(".")
    bit = re.sub("(?<=[a-z])(?=[A-Z])", "_", member).upper()
    if struct == "SubgroupSupportedStages":
        return STAGE_BITS.get(bit) in stages
    if name == "VK_KHR_spirv_1_4":
        return spirv >= (1, 4)
    if struct == "SubgroupSupportedOperations":
        token = operation_token(f"VK_SUBGROUP_FEATURE_{bit}_BIT")
    else:
        token = member_token(struct, member)
    verdicts = [feature in features for feature, row in FEATURES.items() if token in row.vulkan]
    if token.startswith("VK_") and not token.startswith("VK_SUBGROUP"):
        verdicts += [each in extensions for each, enables in EXTENSION_ENABLES.items() if token in enables]
        verdicts += [
            feature in features
            for feature, row in FEATURES.items()
            if any(token in PROVIDERS.get(each, ()) for each in row.vulkan)
        ]
    return any(verdicts) or not verdicts


def least_vulkan(spirv: tuple[int, int]) -> tuple[int, int]:
    """The first Vulkan version that takes this SPIR-V version without an extension."""
    return next((vulkan for vulkan, newest in SPIRV_OF_VULKAN.items() if newest >= spirv), max(SPIRV_OF_VULKAN))


def spirv_enabler(spirv: tuple[int, int]) -> str:
    return f"Vulkan {dotted(least_vulkan(spirv))}" + (" or VK_KHR_spirv_1_4" if spirv == (1, 4) else "")


@cache
def enabler(tokens: tuple[str, ...]) -> str:
    """What to enable, in words: "shaderInt8 (Vulkan 1.2 or VK_KHR_shader_float16_int8)"."""

    def words(token: str) -> str:
        return re.sub(r"^VK_VERSION_(\d)_(\d)$", r"Vulkan \1.\2", token)

    def with_providers(token: str) -> str:
        providers = [p for p in PROVIDERS.get(token.partition("=")[0], ()) if p != "VK_KHR_portability_subset"]
        return words(token) + (f" ({' or '.join(map(words, providers))})" if providers else "")

    return " or ".join(map(with_providers, tokens))
