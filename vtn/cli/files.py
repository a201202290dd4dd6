"""From FILE arguments to inputs."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from vtn.cli.common import UsageError
from vtn.errors import printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import MAGICS
from vtn.spirv.stages import SOURCE_SUFFIXES

SCRIPT_SUFFIXES = (".amber", ".vkscript", ".shader_test", ".vk_shader_test")
_MODULE_SUFFIXES = (
    ".spv",
    ".spvasm",
    *(f".{stage}{language}" for stage in SOURCE_SUFFIXES.values() for language in ("", ".glsl", ".hlsl")),
)
_BATCH_BYTES = 1 << 17  # enough that batches take about as long as each other
_COST_OF_A_FILE = 2048  # in bytes of input


def read_input(path: str, options: Namespace | None = None) -> Input:
    """The content of one path from `expand`. `options` has the -D and -I to compile source with."""
    if path == "-" and sys.stdin is None:
        raise UsageError("standard input is closed")
    source = Input(sys.stdin.buffer, "<stdin>") if path == "-" else Input(path)
    if options:
        source.defines, source.include_dirs = options.defines, options.include_dirs
    return source


def first_bytes(path: str, count: int) -> bytes:
    """Empty if the file cannot be read."""
    with suppress(OSError), open(path, "rb", buffering=0) as stream:
        return stream.read(count)
    return b""


def is_module_file(path: str) -> bool:
    """Whether a file in a folder is meant as a shader: by its suffix, or else by the magic number."""
    return path.lower().endswith(_MODULE_SUFFIXES) or first_bytes(path, 4) in MAGICS


def expand(
    arguments: Iterable[str], wanted: Callable[[str], bool] = is_module_file, noun: str = "shaders"
) -> list[str]:
    """The FILE arguments in order, with each folder replaced by the wanted files under it, sorted."""
    paths = []
    for argument in arguments:
        if not argument:
            raise UsageError("a FILE argument is empty")
        if argument != "-" and os.path.isdir(argument):
            found = sorted(filter(wanted, _files_under(argument)))
            if not found:
                raise UsageError(f"{printable(argument)}: the folder holds no {noun}")
            paths += found
        else:
            paths.append(argument)
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once")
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
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
