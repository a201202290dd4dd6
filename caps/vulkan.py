"""Between Vulkan's names and a profile's.

A token is a version ("VK_VERSION_1_2"), an extension, a subgroup bit, a boolean member that is true, or
"member=VALUE" for an enumeration.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Any

from caps.features import (
    FEATURES,
    SPIRV_OF_VULKAN,
    capabilities_of,
    dotted,
    extensions_of,
    version_token,
)
from caps.generated.vulkan import EXTENSION_ENABLES, GUARANTEES, PROVIDERS, QUALIFIED
from caps.profile import Limits, Profile
from caps.rules import NO_LIMITS, SUBGROUP_SIZES, narrower, wider

STAGE_BITS = {  # in the order of their bits
    "VERTEX": "vertex",
    "TESSELLATION_CONTROL": "tess_ctrl",
    "TESSELLATION_EVALUATION": "tess_eval",
    "GEOMETRY": "geometry",
    "FRAGMENT": "fragment",
    "COMPUTE": "compute",
    "TASK": "task",
    "MESH": "mesh",
    "RAYGEN": "raygen",
    "ANY_HIT": "any_hit",
    "CLOSEST_HIT": "closest_hit",
    "MISS": "miss",
    "INTERSECTION": "intersection",
    "CALLABLE": "callable",
}
LIMIT_MEMBERS = {
    "subgroup_size": "subgroupSize",
    "min_subgroup_size": "minSubgroupSize",
    "max_subgroup_size": "maxSubgroupSize",
    "subgroup_stages": "subgroupSupportedStages",
    "cooperative_matrix_stages": "cooperativeMatrixSupportedStages",
    "max_push_constant_bytes": "maxPushConstantsSize",
    "max_workgroup_size": "maxComputeWorkGroupSize",
    "max_workgroup_invocations": "maxComputeWorkGroupInvocations",
    "max_shared_bytes": "maxComputeSharedMemorySize",
    "max_task_workgroup_size": "maxTaskWorkGroupSize",
    "max_task_workgroup_invocations": "maxTaskWorkGroupInvocations",
    "max_task_shared_bytes": "maxTaskSharedMemorySize",
    "max_task_payload_bytes": "maxTaskPayloadSize",
    "max_mesh_workgroup_size": "maxMeshWorkGroupSize",
    "max_mesh_workgroup_invocations": "maxMeshWorkGroupInvocations",
    "max_mesh_shared_bytes": "maxMeshSharedMemorySize",
    "max_mesh_output_vertices": "maxMeshOutputVertices",
    "max_mesh_output_primitives": "maxMeshOutputPrimitives",
    "max_tessellation_patch_size": "maxTessellationPatchSize",
    "max_geometry_output_vertices": "maxGeometryOutputVertices",
    "max_geometry_invocations": "maxGeometryShaderInvocations",
    "max_clip_distances": "maxClipDistances",
    "max_cull_distances": "maxCullDistances",
    "max_clip_and_cull_distances": "maxCombinedClipAndCullDistances",
    "min_texel_offset": "minTexelOffset",
    "max_texel_offset": "maxTexelOffset",
    "min_texel_gather_offset": "minTexelGatherOffset",
    "max_texel_gather_offset": "maxTexelGatherOffset",
}

# What the specification's text guarantees and the registry does not record.
_GUARANTEES = {
    **GUARANTEES,
    "VK_SUBGROUP_FEATURE_BASIC_BIT": (("VK_VERSION_1_1",),),
    "shaderSignedZeroInfNanPreserveFloat16": (("VK_VERSION_1_4",),),
    "shaderSignedZeroInfNanPreserveFloat32": (("VK_VERSION_1_4",),),
    "tessellationIsolines": (("tessellationShader",),),  # unless the portability subset says not
    "tessellationPointMode": (("tessellationShader",),),
}
_ROTATE_BITS = {
    "VK_SUBGROUP_FEATURE_ROTATE_BIT": "shaderSubgroupRotate",
    "VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT": "shaderSubgroupRotateClustered",
}


def member_token(struct: str, member: str) -> str:
    return QUALIFIED.get(f"{struct.removeprefix('VkPhysicalDevice')}.{member}", member)


def operation_token(bit: str) -> str:
    bit = re.sub("_BIT_.*", "_BIT", bit)
    return _ROTATE_BITS.get(bit, bit)


def device_profile(version: tuple[int, int], stated: Iterable[str], denied: set[str], limits: Limits) -> Profile:
    """The profile of a device with these tokens, and with all that they guarantee unless it is `denied`."""
    tokens = {*stated, *(version_token(older) for older in SPIRV_OF_VULKAN if older <= version)}
    while more := {
        token
        for token, conditions in _GUARANTEES.items()
        if token not in tokens and token not in denied and any(map(tokens.issuperset, conditions))
    }:
        tokens |= more

    features = {name for name, feature in FEATURES.items() if not tokens.isdisjoint(feature.vulkan)}
    if "shaderSampleRateInterpolationFunctions" in denied:
        features.discard("interpolation_function")
    if "scalar_block_layout" in features:  # its rules are the loosest
        features.update(FEATURES["scalar_block_layout"].implies)
    enabled = {name for name, enables in EXTENSION_ENABLES.items() if not tokens.isdisjoint(enables)}
    spirv = SPIRV_OF_VULKAN[min(version, max(SPIRV_OF_VULKAN))]
    return Profile(
        spirv_version=max(spirv, (1, 4)) if "VK_KHR_spirv_1_4" in tokens else spirv,
        features=frozenset(features),
        capabilities=frozenset(capabilities_of(features)),
        extensions=frozenset(enabled | _declarable(features, tokens)),
        limits=limits,
    )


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
    limits = {name: limit(name, getattr(a.limits, name), getattr(b.limits, name)) for name in NO_LIMITS}
    return a.replace(
        spirv_version=version(a.spirv_version, b.spirv_version),
        features=sets(a.features, b.features),
        capabilities=sets(a.capabilities, b.capabilities),
        extensions=sets(a.extensions, b.extensions),
        limits=Limits(**limits, **{name: getattr(a.limits, name) for name in SUBGROUP_SIZES}),
    )


def has_vulkan(profile: Profile, name: str) -> bool:
    struct, _, member = name.rpartition(".")
    bit = re.sub("(?<=[a-z])(?=[A-Z])", "_", member).upper()
    if struct == "SubgroupSupportedStages":
        return STAGE_BITS.get(bit) in profile.limits.subgroup_stages
    if name == "VK_KHR_spirv_1_4":
        return profile.spirv_version >= (1, 4)
    if struct == "SubgroupSupportedOperations":
        token = operation_token(f"VK_SUBGROUP_FEATURE_{bit}_BIT")
    else:
        token = member_token(struct, member)
    verdicts = [feature in profile.features for feature, row in FEATURES.items() if token in row.vulkan]
    if token.startswith("VK_") and not token.startswith("VK_SUBGROUP"):
        verdicts += [spirv in profile.extensions for spirv, enables in EXTENSION_ENABLES.items() if token in enables]
        verdicts += [
            feature in profile.features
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
