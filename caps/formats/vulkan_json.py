"""Vulkan Profiles JSON, as written by `vulkaninfo --json`, vulkan.gpuinfo.org, Khronos, LunarG and Android."""

import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from caps import vulkan
from caps.errors import ProfileError, ProfileWarning
from caps.features import FEATURES, SPIRV_OF_VULKAN, dotted
from caps.formats import devices, values
from caps.formats.devices import Facts
from caps.formats.files import BUILTIN_NAMES, MAX_EXTENDS, builtin, errors_in, read_file
from caps.generated.vulkan import NEWER_THAN_GPUINFO_EXPORT
from caps.limits import LIMITS, SUBGROUP_LIMITS
from caps.profile import Profile
from caps.rules import wider
from caps.stages import STAGE_BITS

MAX_BLOCK_USES = 2000  # in one call, over all profiles; the roadmap file has 60

_LIMIT_NAMES = {row.vulkan: name for name, row in LIMITS.items() if row.vulkan}
_CAPPED_LIMITS = {row.cap: name for name, row in LIMITS.items() if row.cap}
_SWITCHES = {token for feature in FEATURES.values() for token in feature.vulkan}
_TRUTHS = ("true", "false", "1", "0")
_NESTED = ("features", "properties", "limits")  # in VkPhysicalDeviceFeatures2, ...Properties2 and ...Properties
_CORE_MEMBERS = {  # VkPhysicalDeviceSubgroupProperties has shorter names than VkPhysicalDeviceVulkan11Properties
    "supportedStages": "subgroupSupportedStages",
    "supportedOperations": "subgroupSupportedOperations",
    "quadOperationsInAllStages": "subgroupQuadOperationsInAllStages",
}
_OPERATION_BITS = (
    *("BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"),
    *("PARTITIONED", "ROTATE", "ROTATE_CLUSTERED"),
)
_INDEPENDENCE = {"0": "32_BIT_ONLY", "1": "ALL", "2": "NONE"}
_BUILTIN_PARENTS = (
    (r"VP_ANDROID_(?:vulkan_profile|baseline)_(\d+)", r"android-baseline-\1"),
    (r"VP_ANDROID_(\d+)_(?:requirements|minimums)", r"android-\1"),
    (r"VP_KHR_roadmap_(\d+)", r"roadmap-\1"),
    (r"VP_LUNARG_minimum_requirements_1_(\d)", r"vulkan-1.\1"),
)


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise ProfileError(f"not JSON: {error.msg}" if data.strip() else "it is empty", line=error.lineno) from None
    except RecursionError:
        raise ProfileError("its JSON is nested too deeply") from None
    except ValueError as error:  # bytes that are no text, or a number with thousands of digits
        raise ProfileError(f"not JSON: {error}") from None


def read_profiles(content: Mapping[str, Any], chosen: str | None, path: str | None) -> list[Profile]:
    """The chosen profile of a file, or all of them."""
    names = list(_mapping(content, "profiles"))
    if not names:
        raise ProfileError('it has no "profiles"; export the Vulkan Profiles form, as `vulkaninfo --json` now does')
    if chosen is not None:
        ending = [name for name in names if values.folded(name).endswith(values.folded(chosen))]
        names = ending if len(ending) == 1 else [values.Names("profile", names).find(chosen)]
    library = _Library(content, path)
    return [library.profile(name) for name in names]


def core_profile(version: tuple[int, int]) -> Profile:
    return builtin(f"vulkan-{dotted(min(version, max(SPIRV_OF_VULKAN)))}")


def nearest_core(profile: Profile) -> Profile:
    """The newest Vulkan version that asks for nothing which the profile lacks."""
    cores = [core_profile(version) for version in SPIRV_OF_VULKAN]
    met = [core for core in cores if core.spirv_version <= profile.spirv_version and core.features <= profile.features]
    return met[-1] if met else cores[0]


class _Block(Facts):
    """What one entry of "capabilities" says."""

    def __init__(self, content: Mapping[str, Any]) -> None:
        super().__init__(_mapping(content, "extensions"))
        self._caps: dict[str, int] = {}
        for section in ("features", "properties"):
            structs = _mapping(content, section)
            for struct in structs:
                members = _mapping(structs, struct)
                for inner in _NESTED:
                    members = {**members, **_mapping(members, inner)}
                for member, value in members.items():
                    if value is not None:
                        self._add(str(struct).removeprefix("VkPhysicalDevice"), str(member), value)
        for name in self._caps.keys() & self.limits.keys():
            self.limits[name] = min(self.limits[name], self._caps[name])

    def _add(self, struct: str, member: str, value: object) -> None:
        if "SubgroupProperties" in struct:
            member = _CORE_MEMBERS.get(member, member)
        token = vulkan.member_token(struct, member)
        self.members.add(token)
        if member == "subgroupSupportedOperations":
            self.members.update(map(_operation_token, _OPERATION_BITS))
            self.tokens.update(map(_operation_token, _flags(member, value, _OPERATION_BITS)))
        elif member.endswith("Independence"):
            level = values.scalar(value).upper().rpartition("INDEPENDENCE_")[2].removesuffix("_KHR")
            self.tokens.add(f"{member}={_INDEPENDENCE.get(level, level)}")
        elif name := _LIMIT_NAMES.get(token):
            _widen(self.limits, name, _limit(name, member, value))
        elif name := _CAPPED_LIMITS.get(token):
            _widen(self._caps, name, _limit(name, member, value))
        elif token in _SWITCHES or values.scalar(value) in _TRUTHS:
            (self.tokens if values.boolean(member, value) else self.denied).add(token)


def _operation_token(bit: str) -> str:
    return vulkan.operation_token(f"VK_SUBGROUP_FEATURE_{bit}_BIT")


class _Library:
    """The profiles of a file, and those beside it that they inherit from."""

    def __init__(self, content: Mapping[str, Any], path: str | None) -> None:
        self.homes = dict.fromkeys(_mapping(content, "profiles"), (content, path))
        self.unread = _json_files_beside(path)
        self.done: dict[str, Profile] = {}
        self.block_uses = 0

    def profile(self, name: str, heirs: tuple[str, ...] = ()) -> Profile:
        if name in heirs:
            raise ProfileError(f"its profiles inherit in a cycle: {' -> '.join(map(repr, (*heirs, name)))}")
        if len(heirs) == MAX_EXTENDS:
            raise ProfileError(f"its profiles inherit more than {MAX_EXTENDS} deep")
        if name not in self.done:
            self.done[name] = self._find(name, heirs)
        return self.done[name]

    def _find(self, name: str, heirs: tuple[str, ...]) -> Profile:
        while name not in self.homes and (other := next(self.unread, None)):
            with suppress(ProfileError):  # the folder may hold any JSON at all
                content = parse_json(read_file(other))
                if isinstance(content, Mapping):
                    self.homes = dict.fromkeys(_mapping(content, "profiles"), (content, other)) | self.homes
        if name in self.homes:
            content, path = self.homes[name]
            with errors_in(path):
                return self._read(content, name, heirs)
        for pattern, template in _BUILTIN_PARENTS:
            if (match := re.fullmatch(pattern, name)) and match.expand(template) in BUILTIN_NAMES:
                return builtin(match.expand(template))
        raise ProfileError(f"{heirs[-1]!r} inherits from {name!r}, which no JSON file in the same folder holds")

    def _read(self, content: Mapping[str, Any], name: str, heirs: tuple[str, ...]) -> Profile:
        entry = _mapping(content["profiles"], name)
        version = _api_version(entry.get("api-version"))
        choices = [self._blocks(content, choice) for choice in _list(entry, "capabilities")]
        required = [choice[0] for choice in choices if len(choice) == 1]
        description = values.scalar(entry.get("description"))
        if len(choices) == len(required) == 1 and description.startswith("exported from"):
            required[0].is_report = True
            required[0].omits = NEWER_THAN_GPUINFO_EXPORT if description.endswith("gpuinfo.org") else frozenset()
        parts = [_device(version, required)]
        for choice in choices:
            if len(choice) > 1:  # any one of them
                parts.append(devices.common_part([_device(version, [*required, block]) for block in choice]))
        parents = [self.profile(values.text("profiles", parent), (*heirs, name)) for parent in _list(entry, "profiles")]
        # The first part gives the subgroup size.
        parts = parts + parents if any("subgroup_size" in block.limits for block in required) else parents + parts
        label = entry.get("label")
        return reduce(devices.both, parts).replace(
            name=values.text("the name of a profile", name), description=values.text("label", label) if label else ""
        )

    def _blocks(self, content: Mapping[str, Any], choice: object) -> list[_Block]:
        blocks = _mapping(content, "capabilities")
        names: list[Any] = choice if isinstance(choice, list) else [choice]
        self.block_uses += len(names)
        if self.block_uses > MAX_BLOCK_USES:
            raise ProfileError(f"its profiles use more than {MAX_BLOCK_USES} capability blocks")
        for name in names:
            if not isinstance(name, str) or name not in blocks:
                known = values.Names("block", blocks)
                raise ProfileError(f'"capabilities" has no block {values.shown(name)}{known.help(name)}')
        return [_Block(_mapping(blocks, name)) for name in names]


def _device(version: tuple[int, int], blocks: list[_Block]) -> Profile:
    core = core_profile(version)
    if len(blocks) == 1:  # a device's own report, which is believed even where it falls short of its Vulkan version
        return devices.device_profile(version, blocks[0], core)
    # Several blocks are requirements that add up, where a later version raises what a block for an earlier one says.
    facts = Facts(token for block in blocks for token in block.tokens)
    for block in blocks:
        for name, value in block.limits.items():
            least = value if name in SUBGROUP_LIMITS else getattr(core.limits, name)
            _widen(facts.limits, name, wider(name, value, least))
    return devices.device_profile(version, facts, core)


def _limit(name: str, member: str, value: object) -> object:
    """Gives None for no value. Exporters have written made-up numbers, and one should not cost the whole file."""
    if isinstance(value, Mapping):  # a VkExtent2D
        value = list(value.values())
    if value in (0, [0, 0], [0, 0, 0]) and not name.endswith("_reserved_bytes"):  # the feature is absent
        return None
    if LIMITS[name].form == "stages":
        return _stages(member, value)
    try:
        return values.limit(name, member, int(value) if isinstance(value, float) and value.is_integer() else value)
    except ProfileError as error:
        if not isinstance(value, int):
            raise
        warnings.warn(f"{error.message}; using what the Vulkan version guarantees", ProfileWarning, stacklevel=2)
        return None


def _widen(limits: dict[str, Any], name: str, value: object) -> None:
    if value is not None:
        limits[name] = wider(name, limits.get(name, value), value)


def _flags(member: str, value: object, bits: tuple[str, ...]) -> list[str]:
    """The bits of a mask, given as a number or as Vulkan's names, without their prefix and suffix."""
    if isinstance(value, str) and value.startswith("VK_"):
        value = value.replace("|", " ").split()
    if isinstance(value, int):
        return [bit for index, bit in enumerate(bits) if (value >> index) & 1]
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise values.expected(member, value, "a list of flag names")
    return [re.sub("^VK_(SHADER_STAGE|SUBGROUP_FEATURE)_|_BIT.*", "", name) for name in value]


def _stages(member: str, value: object) -> frozenset[str]:
    bits = _flags(member, value, tuple(STAGE_BITS))
    # gpuinfo.org lists ALL and ALL_GRAPHICS whenever one of their bits is set, so they count only when alone.
    if not any(bit in STAGE_BITS for bit in bits) or set(bits) == {"ALL_GRAPHICS", "COMPUTE"}:
        bits += list(STAGE_BITS)[: None if "ALL" in bits else 5 * ("ALL_GRAPHICS" in bits)]
    return frozenset(STAGE_BITS[bit] for bit in bits if bit in STAGE_BITS)


def _api_version(value: object) -> tuple[int, int]:
    match = re.fullmatch(r"1\.([0-9]{1,2})(\.[0-9]+)*", values.scalar(value))
    if not match:
        raise values.expected('"api-version"', value, 'a Vulkan version such as "1.3.204"')
    return 1, int(match[1])


def _mapping(parent: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = parent.get(key) or {}
    if not isinstance(value, Mapping):
        raise values.expected(values.shown(key), value, "an object")
    return value


def _list(parent: Mapping[str, Any], key: str) -> list[Any]:
    value = parent.get(key) or []
    if not isinstance(value, list):
        raise values.expected(values.shown(key), value, "a list")
    return value


def _json_files_beside(path: str | None) -> Iterator[str]:
    if path is not None:
        folder = os.path.dirname(path)
        with suppress(OSError):
            others = (os.path.join(folder, name) for name in sorted(os.listdir(folder or ".")))
            yield from (other for other in others if other.lower().endswith(".json") and os.path.isfile(other))
