"""From a name, a path or a mapping to a profile."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import caps
from caps.formats import document, values
from caps.profile import LOADED_BUILTINS, Profile, ProfileError, ProfileWarning

MAX_FILE_BYTES = 32 << 20  # a device report is a quarter of a MiB
MAX_YAML_BYTES = 256 << 10
MAX_EXTENDS = 32

_FOLDER = os.path.join(os.path.dirname(__file__), "profiles")
BUILTIN_NAMES = ("all", *sorted(name.removesuffix(".yaml") for name in os.listdir(_FOLDER) if name.endswith(".yaml")))
_BUILTINS = values.Names("profile", BUILTIN_NAMES)


def load(source: object, chain: tuple[str, ...] = ()) -> Profile:
    """`chain` holds the files that are being loaded and that extend this one, the outermost first."""
    profiles = load_each(source, chain)
    if len(profiles) == 1:
        return profiles[0]
    import warnings

    from caps.vulkan import common_part

    names = ", ".join(profile.name for profile in profiles)
    where = "the mapping" if isinstance(source, Mapping) else str(source)
    message = f"{where} holds {names}; using what they all guarantee (FILE#NAME chooses one)"
    warnings.warn(message, ProfileWarning, stacklevel=3)
    return common_part(profiles).replace(name=_stem(where), description=f"What {names} all guarantee")


def load_each(source: object, chain: tuple[str, ...] = ()) -> list[Profile]:
    if isinstance(source, Mapping):
        if _is_vulkan(source):
            from caps.formats.vulkan_json import read_profiles

            return read_profiles(source, None, None)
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


def builtin(name: str) -> Profile:
    if name not in LOADED_BUILTINS:
        LOADED_BUILTINS[name] = _load_file(os.path.join(_FOLDER, f"{name}.yaml"), None, ())[0]
    return LOADED_BUILTINS[name]


def _load_file(path: str, chosen: str | None, chain: tuple[str, ...]) -> list[Profile]:
    with errors_in(path):
        data = read_file(path)
        if path.lower().endswith(".json") or b'"profiles"' in data.replace(b"\0", b""):  # in UTF-16 too
            from caps.formats.vulkan_json import parse_json, read_profiles

            content = parse_json(data)
            if isinstance(content, Mapping) and _is_vulkan(content):
                return read_profiles(content, chosen, path)
        if chosen is not None:
            raise ProfileError(f"#{chosen} chooses a profile of a Vulkan Profiles file, and this is not one")
        if len(data) > MAX_YAML_BYTES:
            raise ProfileError(f"not a Vulkan Profiles file, and over the {MAX_YAML_BYTES >> 10} KiB limit for YAML")
        from caps.formats.yaml_tree import parse

        return [document.read(parse(data), _stem(path), lambda parent: load(parent, (*chain, path)))]


def _is_vulkan(content: Mapping[Any, Any]) -> bool:
    return "profiles" in content or "$schema" in content


def _stem(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    return " ".join("".join(filter(str.isprintable, stem)).split()) or "unnamed"


def read_file(path: str) -> bytes:
    if caps.files_read is not None:
        caps.files_read.append(path)
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ProfileError(f"cannot read it: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise ProfileError(f"over the {MAX_FILE_BYTES >> 20} MiB limit for a profile")
    if data.startswith(b"version https://git-lfs"):
        raise ProfileError("a Git LFS pointer, not the profile itself: run `git lfs pull`")
    return data


@contextmanager
def errors_in(path: str | None) -> Iterator[None]:
    """Name the file in errors that have none yet."""
    try:
        yield
    except ProfileError as error:
        error.file = error.file or path
        raise
