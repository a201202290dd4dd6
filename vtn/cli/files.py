"""From FILE arguments to inputs."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from vtn.cli.common import UsageError
from vtn.errors import InputError, printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import FOSSILIZE_MAGIC, MAGICS
from vtn.spirv.stages import SOURCE_SUFFIXES
from vtn.spirv.words import spec_ids, spec_names

if TYPE_CHECKING:
    from vtn.spirv.inputs.archives import ArchivedShader

SCRIPT_SUFFIXES = (".amber", ".vkscript", ".shader_test", ".vk_shader_test")
_MODULE_SUFFIXES = (
    ".spv",
    ".spvasm",
    ".foz",
    *(f".{stage}{language}" for stage in SOURCE_SUFFIXES.values() for language in ("", ".glsl", ".hlsl")),
)
_BATCH_BYTES = 1 << 17  # enough that batches take about as long as each other
_COST_OF_A_FILE = 2048  # in bytes of input
_USUAL_MODULE_BYTES = 1 << 14


class _ArchivedPath(str):
    """Such as `game.foz/NAME`: a path that only `read_input` can open."""

    shader: ArchivedShader


def read_input(path: str, options: Namespace | None = None) -> Input:
    """The content of one path from `expand`. `options` has the -D and -I to compile source with."""
    if isinstance(path, _ArchivedPath):
        return Input(path.shader.read(), str(path))
    if path == "-" and sys.stdin is None:
        raise UsageError("standard input is closed")
    source = Input(sys.stdin.buffer, "<stdin>") if path == "-" else Input(path)
    if options:
        source.defines, source.include_dirs = options.defines, options.include_dirs
    return source


def choice(path: str, options: Namespace) -> dict[str, Any]:
    """The `entry_point`, `stage` and `spec_constants` for one path: the options', over those of its pipeline."""
    entry_point, stage, spec_constants = options.entry, options.stage, options.spec_constants
    if isinstance(path, _ArchivedPath):
        shader = path.shader
        entry_point = shader.entry_point if entry_point is None else entry_point
        stage = stage or shader.stage
        spec_constants = (shader.spec_constants or {}) | (spec_constants or {})
    return {"entry_point": entry_point, "stage": stage, "spec_constants": spec_constants}


def known_specs(module: bytes, spec_constants: Mapping[Any, Any]) -> dict[Any, Any]:
    """Among many shaders some are bound to lack a constant of --spec, so each keeps only those that it has."""
    names = spec_names(module) if any(isinstance(key, str) for key in spec_constants) else {}
    named = {number for key in spec_constants for number in names.get(key, ())}  # a name overrides a pipeline's id
    known = {*names, *(spec_ids(module) - named)}
    return {key: value for key, value in spec_constants.items() if key in known}


def first_bytes(path: str, count: int) -> bytes:
    """Empty for a file that cannot be read, and for a pipe, which can be read only once."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb", buffering=0) as stream:
            return stream.read(count)
    return b""


def is_module_file(path: str) -> bool:
    """Whether a file in a folder is meant as a shader: by its suffix, or else by the magic number."""
    return path.lower().endswith(_MODULE_SUFFIXES) or first_bytes(path, 16).startswith((*MAGICS, FOSSILIZE_MAGIC))


def expand(
    arguments: Iterable[str], wanted: Callable[[str], bool] = is_module_file, noun: str = "shaders"
) -> list[str]:
    """The FILE arguments in order, with each folder or Fossilize archive replaced by what it holds, sorted."""
    paths = []
    for argument in arguments:
        if not argument:
            raise UsageError("a FILE argument is empty")
        is_folder = argument != "-" and os.path.isdir(argument)
        found = sorted(filter(wanted, _files_under(argument))) if is_folder else [argument]
        if noun == "shaders":
            found = [inner for path in found for inner in _unpacked(path)]
        if not found:
            raise UsageError(f"{printable(argument)}: the {'folder' if is_folder else 'archive'} holds no {noun}")
        paths += found
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once")
    return paths


def _unpacked(path: str) -> list[str]:
    """The shaders of an archive, or those whose names start as in `game.foz/NAME`. Any other path stands for itself."""
    if path.endswith(_MODULE_SUFFIXES) and ".foz" not in path:  # a large folder would feel a second look at each file
        return [path]
    archive, name = (path, "") if os.path.exists(path) else os.path.split(path)
    if path == "-" or first_bytes(archive, len(FOSSILIZE_MAGIC)) != FOSSILIZE_MAGIC:
        return [path]
    from vtn.spirv.inputs.archives import ArchivedShader, read_archive

    try:
        shaders = [shader for shader in read_archive(archive) if shader.name.startswith(name)]
    except InputError as error:
        shaders = [ArchivedShader(archive, "", error)]
    if name and not shaders:
        raise UsageError(f"{printable(path)}: the archive holds no shader of that name")
    paths: list[str] = []
    for shader in shaders:
        inner = _ArchivedPath(os.path.join(archive, shader.name))
        inner.shader = shader
        paths.append(inner)
    return paths


def _files_under(root: str) -> Iterator[str]:
    """The regular files that are not hidden, and the links that lead nowhere, so that those get their error.

    Links to folders are not followed, since they can form a cycle.
    """
    folders = [root]
    for folder in folders:  # doubles as the queue
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if entry.is_symlink():
                    if os.path.isfile(entry.path) or not os.path.exists(entry.path):
                        yield entry.path
                elif entry.is_dir():
                    folders.append(entry.path)
                elif entry.is_file():
                    yield entry.path


def in_batches(paths: list[str], jobs: int) -> list[list[str]]:
    """Runs of paths that are each worth handing to one of `jobs` processes."""
    if jobs == 1:
        return [[path] for path in paths]
    costs = [_COST_OF_A_FILE + _size(path) for path in paths]
    target = min(_BATCH_BYTES, sum(costs) // (4 * jobs))
    batches: list[list[str]] = []
    filled = target
    for path, cost in zip(paths, costs, strict=True):
        if filled >= target:
            batches.append([])
            filled = 0
        batches[-1].append(path)
        filled += cost
    return batches


def _size(path: str) -> int:
    if isinstance(path, _ArchivedPath):
        return _USUAL_MODULE_BYTES
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
