"""What a script requires of a device: whether each name exists, and whether the device or profile has it."""

import difflib

from caps import Profile
from caps.features import SPIRV_OF_VULKAN
from drivers.amber.generated.vulkan_names import BOOLEANS, EXTENSIONS
from drivers.amber.model import Script
from drivers.errors import Unsupported, UsageError
from drivers.vulkan import Vulkan

# Amber's names for the bits of VkPhysicalDeviceSubgroupProperties.
_OPERATIONS = ("basic", "vote", "arithmetic", "ballot", "shuffle", "shuffleRelative", "clustered", "quad")
_STAGES = ("vertex", "tessellationControl", "tessellationEvaluation", "geometry", "fragment", "compute")
_BITS = [f"SubgroupSupportedOperations.{name}" for name in _OPERATIONS]
_BITS += [f"SubgroupSupportedStages.{name}" for name in _STAGES]
_KNOWN = {*EXTENSIONS, *BOOLEANS, *_BITS}


def checked_name(name: str) -> str:
    """Refuse a misspelt feature, property or extension. One that is like no extension may be newer than our table."""
    group, dot, member = ("", "", name) if name.startswith("SubgroupSupported") else name.rpartition(".")
    if member in _KNOWN:
        return name
    by_case = {known.lower(): known for known in _KNOWN}
    close = difflib.get_close_matches(member[:100].lower(), by_case, 3, 0.85)
    close.sort(key=lambda known: sorted(known) != sorted(member.lower()))  # Two swapped letters are the likeliest slip.
    if name.startswith("VK_") and not close:
        return name
    hint = f"; did you mean {group}{dot}{by_case[close[0]]}?" if close else ""
    raise UsageError(f"Vulkan has no feature, property or extension named {name[:100]!r}{hint}")


def check_requirements(script: Script, profile: Profile, device: Vulkan | None) -> None:
    """Raise Unsupported if the device, or else the profile, lacks something."""
    owner, version = device or profile, script.vulkan_version
    lacking = [name for name in dict.fromkeys(script.requirements) if not owner.has_vulkan(name)]
    if device:
        lacking += [f"cooperative matrices of {each}" for each in script.matrices if not device.multiplies(each)]
    else:
        lacking += [f"{name}, which is unknown" for name in script.requirements if _is_unknown(name)]
    if version and not (version <= device.version if device else _allows(profile, version)):
        lacking.append(f"Vulkan {version[0]}.{version[1]}")
    if lacking:
        raise Unsupported(f"{'device' if device else 'profile'} {owner.name} lacks {', '.join(lacking)}")


def _is_unknown(name: str) -> bool:
    return name.startswith("VK_") and name not in _KNOWN


def _allows(profile: Profile, version: tuple[int, int]) -> bool:
    """A profile has no Vulkan version, but each version must take a certain SPIR-V."""
    return version in SPIRV_OF_VULKAN and SPIRV_OF_VULKAN[version] <= profile.spirv_version
