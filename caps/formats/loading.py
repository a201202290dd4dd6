"""From a name, a path or a mapping to a profile."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Mapping
from typing import Any

from caps.errors import ProfileError, ProfileWarning
from caps.formats import document, gpuinfo, values, yaml_tree
from caps.formats.devices import common_part
from caps.formats.files import BUILTIN_NAMES, MAX_EXTENDS, builtin, errors_in, read_file
from caps.formats.vulkan_json import parse_json, read_profiles
from caps.profile import Profile

MAX_YAML_BYTES = 256 << 10

_BUILTINS = values.Names("profile", BUILTIN_NAMES)
_VULKANINFO_TEXT = rb"(?m)^(VULKANINFO\s*$|Vulkan Instance Version:|VkPhysicalDevice\w+:\s*[=-]{4})"


def load(source: object, chain: tuple[str, ...] = ()) -> Profile:
    """`chain` holds the files that are being loaded and that extend this one, the outermost first."""
    profiles = load_each(source, chain)
    if len(profiles) == 1:
        return profiles[0]
    names = ", ".join(profile.name for profile in profiles)
    where = "the mapping" if isinstance(source, Mapping) else str(source)
    message = f"{where} holds {names}; using what they all guarantee (FILE#NAME chooses one)"
    warnings.warn(message, ProfileWarning, stacklevel=3)
    return common_part(profiles).replace(name=_stem(where), description=f"What {names} all guarantee")


def load_each(source: object, chain: tuple[str, ...] = ()) -> list[Profile]:
    if isinstance(source, Mapping):
        if _is_vulkan(source):
            return _read_vulkan(source, None, None)
        return [document.read(source, "unnamed", lambda parent: load(parent, chain))]
    if not isinstance(source, (str, os.PathLike)):
        raise ProfileError(f"a profile is a name, a path or a mapping, not {type(source).__name__}")
    if isinstance(source, str) and (name := _BUILTINS.get(source)):
        return [builtin(name)]
    path = os.path.join(os.path.dirname(chain[-1]) if chain else "", os.path.expanduser(source))
    chosen = None
    if "#" in os.path.basename(path) and not os.path.exists(path):
        path, _, chosen = path.rpartition("#")
    if not os.path.exists(path):
        if os.sep in str(source) or path.lower().endswith((".yaml", ".yml", ".json")):
            raise values.fail(source, f"there is no profile file {path!r}")
        raise values.fail(source, f"{str(source)!r} is no built-in profile and no file{_BUILTINS.help(str(source))}")
    if any(os.path.samefile(path, other) for other in chain):
        raise values.fail(source, f"`extends` forms a cycle: {' -> '.join((*chain, path))}")
    if len(chain) == MAX_EXTENDS:
        raise values.fail(source, f"`extends` goes more than {MAX_EXTENDS} files deep")
    return _load_file(path, chosen, chain)


def _load_file(path: str, chosen: str | None, chain: tuple[str, ...]) -> list[Profile]:
    with errors_in(path):
        data = read_file(path)
        text = data.replace(b"\0", b"")  # enough to find a marker in UTF-16 too
        if re.search(_VULKANINFO_TEXT, text):
            raise ProfileError("this is the text of vulkaninfo: run `vulkaninfo --json`, and give the file it makes")
        if path.lower().endswith(".json") or b'"profiles"' in text:
            content = parse_json(data)
            if isinstance(content, Mapping) and _is_vulkan(content):
                return _read_vulkan(content, chosen, path)
        if chosen is not None:
            raise ProfileError(f"#{chosen} chooses a profile of a Vulkan Profiles file, and this is not one")
        if len(data) > MAX_YAML_BYTES:
            raise ProfileError(f"not a Vulkan Profiles file, and over the {MAX_YAML_BYTES >> 10} KiB limit for YAML")
        return [document.read(yaml_tree.parse(data), _stem(path), lambda parent: load(parent, (*chain, path)))]


def _is_vulkan(content: Mapping[Any, Any]) -> bool:
    return "profiles" in content or "$schema" in content or gpuinfo.is_report(content)


def _read_vulkan(content: Mapping[str, Any], chosen: str | None, path: str | None) -> list[Profile]:
    return read_profiles(gpuinfo.as_profiles(content) if gpuinfo.is_report(content) else content, chosen, path)


def _stem(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    return " ".join("".join(filter(str.isprintable, stem)).split()) or "unnamed"
