"""The file that -o names. It appears whole or not at all, and never in place of something that cannot be rebuilt."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import caps
from vtn.cli.common import UsageError
from vtn.cli.files import SCRIPT_SUFFIXES, first_bytes
from vtn.errors import printable
from vtn.spirv.magic import FOSSILIZE_MAGIC, MAGICS, is_assembly, is_nir
from vtn.spirv.stages import SOURCE_SUFFIXES

# The kinds of file that only output of the same kind may replace.
MODULE = "a SPIR-V module"
ASSEMBLY = "SPIR-V assembly"
SOURCE = "shader source"
SCRIPT = "a script"
ARCHIVE = "a Fossilize archive"

_SOURCE_SUFFIXES = {*SOURCE_SUFFIXES.values(), "glsl", "hlsl", "h", "inc", "glsli", "glslh", "hlsli", "fx", "fxh"}
_SOURCE_SUFFIXES |= {"vs", "fs", "vsh", "fsh", "slang", "wgsl", "metal", "cl"}
_SCRIPT_LINE = rb"(?m)\A#!|^\[(?:require|test|[a-z ]+ shader[a-z ]*)\]\s*$|^SHADER [a-z_]+ "
_SOURCE_LINE = rb"""(?m)^[ \t]*(?:\#[ \t]*(?:version\s+\d|include\s*["<]|define\s+\w)|void\s+main\s*\(|\[numthreads)"""
_BYTES_TO_JUDGE = 1 << 16
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


class Discard(Exception):
    """Raise it inside `output_to` to leave the file as it was, and go on after the `with`."""


@contextmanager
def output_to(path: str | None, inputs: Iterable[str] = (), kind: str | None = None) -> Iterator[TextIO]:
    """Standard output for None or `-`; otherwise a file that appears whole when the block ends, or not at all.

    `kind` says that the output is itself a MODULE, ASSEMBLY or a SCRIPT, and so may replace one.
    """
    with suppress(Discard):
        if path is None or path == "-":
            yield sys.stdout
            return
        existing = os.stat(path) if os.path.exists(path) else None
        is_file = existing is None or stat.S_ISREG(existing.st_mode)
        if existing and is_file:
            _check_unread(path, existing, [*inputs, *(caps.files_read or ())])
        if not is_file or path.startswith(_OPEN_STREAMS):  # a device, a pipe or a redirection cannot be replaced
            with _create(path, "a", path) as stream:
                yield stream
            return
        if existing:
            _check_replaceable(path, kind)
        target = os.path.realpath(path)
        scratch = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
        try:
            with _create(scratch, "x", path) as stream:
                if existing:
                    os.chmod(scratch, stat.S_IMODE(existing.st_mode))
                yield stream
            if existing:  # includes are only known now
                _check_unread(path, existing, caps.files_read or ())
            os.replace(scratch, target)
        finally:
            with suppress(OSError):
                os.unlink(scratch)


def _check_unread(path: str, existing: os.stat_result, inputs: Iterable[str]) -> None:
    for name in set(inputs):
        with suppress(OSError):  # an input that is not there is reported when it is read
            if os.path.samestat(existing, os.stat(0 if name == "-" else name)):
                raise UsageError(f"{printable(path)}: the output would overwrite an input")


def _check_replaceable(path: str, kind: str | None) -> None:
    found = _kind_of(path)
    if found not in (None, kind):  # as after "-o *.comp", where the output's name was forgotten
        raise UsageError(f"{printable(path)}: the output would overwrite {found}")
    if not os.access(path, os.W_OK):
        raise UsageError(f"{printable(path)}: cannot write it: it is read-only")


def _kind_of(path: str) -> str | None:
    """None for a file that holds nothing to protect."""
    head = first_bytes(path, _BYTES_TO_JUDGE)
    name = os.path.realpath(path).lower()
    if not head or is_nir(head):
        return None
    if head.startswith(MAGICS):
        return MODULE
    if head.startswith(FOSSILIZE_MAGIC):
        return ARCHIVE
    if name.endswith(SCRIPT_SUFFIXES) or re.search(_SCRIPT_LINE, head):
        return SCRIPT
    if name.endswith(".spvasm") or is_assembly(head):
        return ASSEMBLY
    if name.rpartition(".")[2] in _SOURCE_SUFFIXES or re.search(_SOURCE_LINE, head.removeprefix(b"\xef\xbb\xbf")):
        return SOURCE
    return None


def _create(path: str, mode: str, shown: str) -> TextIO:
    try:
        if not os.path.basename(shown):
            raise UsageError(f"{printable(shown)!r} is not the name of a file")
        return io.TextIOWrapper(open(path, mode + "b"), "utf-8", "backslashreplace", newline="\n")
    except OSError as error:
        raise UsageError(f"{printable(shown)}: cannot write it: {error.strerror}") from None
