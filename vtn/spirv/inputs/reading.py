"""Read SPIR-V in whichever form it is held. A binary module needs none of the text machinery, so that is lazy."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import IO, TYPE_CHECKING

from vtn.errors import Error, InputError, Location, SpirvWarning
from vtn.spirv.magic import MAGICS, is_assembly
from vtn.spirv.words import as_module, check_size, without_padding

if TYPE_CHECKING:
    from vtn.spirv.text.locator import Locator
    from vtn.spirv.text.source_map import SourceMap

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

_CHUNK_BYTES = 1 << 16


def read_module(
    source: Source,
    *,
    stage: str | None = None,
    entry_point: str | None = None,
    opengl: bool = False,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    lines: bool = True,
) -> bytes:
    """The module in a path, in bytes or in a binary file, as little-endian bytes without padding.

    It may be binary, assembly, a C array, hex words, GLSL or HLSL. The keywords only matter to the last two: `defines`
    maps a macro's name to its value, and without `lines` the module does not keep its source and positions.
    """
    content = Input(source)
    content.defines, content.include_dirs = defines, include_dirs
    return content.module(stage=stage, entry_point=entry_point, opengl=opengl, lines=lines)


class Input:
    """The content of one input, kept so that errors can be traced back to it."""

    def __init__(self, source: Source, name: str | None = None) -> None:
        self.name = name or _name_of(source)
        self.defines: Mapping[str, object] | None = None  # these two are for GLSL and HLSL
        self.include_dirs: Iterable[str | os.PathLike[str]] = ()
        self._module: bytes | None = None
        try:
            self.data = _from_utf16(_read(source))
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror or error}", Location(self.name)) from error
        except Error as error:
            error.location.file = self.name
            raise

    @property
    def is_binary(self) -> bool:
        return self.data.startswith(MAGICS)

    def module(
        self, *, stage: str | None = None, entry_point: str | None = None, opengl: bool = False, lines: bool = True
    ) -> bytes:
        """As `read_module`."""
        try:
            data = self.data
            if not self.is_binary:
                from vtn.spirv.inputs.text_forms import SourceOptions, to_module

                options = SourceOptions(stage, entry_point, opengl, lines, self.defines, self.include_dirs)
                data = to_module(data, self.name, options)
            self._module = without_padding(as_module(data))
        except Error as error:
            error.location.file = error.location.file or self.name
            raise
        return self._module

    def place(self, problem: Error | SpirvWarning) -> None:
        """Add to a problem with the module the file's name and, for assembly, the line and the ids as written."""
        location = problem.location
        if self._module is not None and location.line is None:
            if location.word is not None and location.instruction is None:
                location = problem.location = self._locator.locate(location.word)
            if self._source_map:
                self._source_map.place(location)
                problem.message = self._source_map.rename_ids(problem.message)
        location.file = location.file or self.name

    def quote(self, word: int) -> str:
        """The instruction at a word of the module. For assembly, that is its line as it was written."""
        if not self._source_map:
            return self._locator.quote(word)
        location = Location(word=word)
        self._source_map.place(location)
        return f"line {location.line}: {location.instruction}"

    @cached_property
    def _locator(self) -> Locator:
        from vtn.spirv.text.locator import Locator

        return Locator(self._module or b"")

    @cached_property
    def _source_map(self) -> SourceMap | None:
        """Only assembly has one."""
        if not is_assembly(self.data):
            return None
        from vtn.spirv.inputs.text_forms import decode
        from vtn.spirv.text.source_map import SourceMap

        return SourceMap(decode(self.data))


def _from_utf16(data: bytes) -> bytes:
    """PowerShell's `>` saves text as UTF-16. It also ruins a binary module, which is left for `lookalike` to name."""
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    text = data.decode("utf-16", "replace")
    return data if "\0" in text else text.encode()


def _name_of(source: Source) -> str | None:
    name = source if isinstance(source, (str, os.PathLike)) else getattr(source, "name", None)
    return os.fsdecode(name) if isinstance(name, (str, os.PathLike)) else None


def _read(source: Source) -> bytes:
    if isinstance(source, (bytes, bytearray, memoryview)):
        check_size(memoryview(source).nbytes)
        return bytes(source)
    if isinstance(source, (str, os.PathLike)):
        if isinstance(source, str) and ("\n" in source or "\0" in source) and not os.path.exists(source):
            raise TypeError("a str is taken as a path; give text to vtn.assemble, or encode it as bytes")
        with open(source, "rb", buffering=0) as stream:
            size = os.fstat(stream.fileno()).st_size
            check_size(size)
            return _read_stream(stream, size)
    if not hasattr(source, "read"):
        raise TypeError(f"expected a path, bytes or a binary file, not {type(source).__name__}")
    return _read_stream(source, 0)


def _read_stream(stream: IO[bytes], expected: int) -> bytes:
    """Read in pieces, so that a pipe with no end is refused at the limit."""
    chunks = []
    total = 0
    while chunk := stream.read(max(expected - total, _CHUNK_BYTES)):
        if not isinstance(chunk, bytes):
            raise TypeError("the file must be open in binary mode")
        total += len(chunk)
        check_size(total)
        chunks.append(chunk)
    return b"".join(chunks)
