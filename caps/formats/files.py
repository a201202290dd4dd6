"""Profile files: reading one, and those that come with the package."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from caps.errors import ProfileError
from caps.formats import document, yaml_tree
from caps.profile import LOADED_BUILTINS, Profile

MAX_FILE_BYTES = 32 << 20  # a device report is a quarter of a MiB
MAX_EXTENDS = 32

_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "profiles")
BUILTIN_NAMES = ("all", *sorted(name.removesuffix(".yaml") for name in os.listdir(_FOLDER) if name.endswith(".yaml")))
_LOG: ContextVar[list[str] | None] = ContextVar("log", default=None)


@contextmanager
def logged_in(log: list[str] | None) -> Iterator[None]:
    """Add the path of each file that is read to `log`."""
    token = _LOG.set(log)
    try:
        yield
    finally:
        _LOG.reset(token)


def builtin(name: str) -> Profile:
    if name not in LOADED_BUILTINS:
        path = os.path.join(_FOLDER, f"{name}.yaml")
        with errors_in(path):
            LOADED_BUILTINS[name] = document.read(yaml_tree.parse(read_file(path)), name, builtin)
    return LOADED_BUILTINS[name]


def read_file(path: str) -> bytes:
    if (log := _LOG.get()) is not None:
        log.append(path)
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
