"""Read the shaders of a Fossilize archive, which is how Steam and Mesa's developers keep a game's pipelines.

An archive is a header and then records. Each record has a tag, a hash and a payload, which may be compressed. Archives
run to gigabytes, so listing one reads only its pipelines, and a module is read when it is wanted.
"""

from __future__ import annotations

import base64
import json
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from operator import index
from typing import Any, BinaryIO, NamedTuple

from caps.stages import STAGE_BITS
from vtn.errors import InputError, Location
from vtn.spirv.magic import FOSSILIZE_MAGIC
from vtn.spirv.words import MAX_MODULE_BYTES, from_varints

_HEADER_BYTES = 16  # the magic, three zeros and the version
_VERSIONS = (5, 6)
_RECORD = struct.Struct("<8x16s16s4I")  # tag and hash in hexadecimal, stored size, form, CRC-32, unpacked size
_PLAIN, _ZLIB = 1, 2
_MODULE_TAG = 4
_PIPELINE_KEYS = {6: "graphicsPipelines", 7: "computePipelines", 9: "raytracingPipelines"}  # by tag
_MAX_PIPELINE_BYTES = 16 << 20
_STAGES = {1 << bit: stage for bit, stage in enumerate(STAGE_BITS.values())}


class _Record(NamedTuple):
    offset: int  # of its payload
    tag: int
    hash: str
    stored_size: int
    form: int
    crc: int
    size: int


class ArchivedShader:
    """A module, with the choices of a pipeline that uses it. They are None where no pipeline does."""

    def __init__(self, archive: str, name: str, record: _Record | InputError) -> None:
        self.archive = archive
        self.name = name  # the module's hash, then any pipeline's hash and the stage
        self.entry_point: str | None = None
        self.stage: str | None = None
        self.spec_constants: dict[int, bytes] | None = None
        self._record = record

    def read(self) -> bytes:
        """The module. Raises InputError if the part of the archive that this shader stands for is damaged."""
        try:
            if isinstance(self._record, InputError):
                raise InputError(self._record.message)
            with _opened(self.archive) as stream, _as_damage("module"):
                return _module_in(_payload(stream, self._record, MAX_MODULE_BYTES), self._record.hash)
        except InputError as error:
            error.location.file = os.path.join(self.archive, self.name)
            raise

    def __repr__(self) -> str:
        return f"<ArchivedShader {self.name}>"


def read_archive(path: str | os.PathLike[str]) -> list[ArchivedShader]:
    """Each distinct stage of a Fossilize archive's pipelines and each module that none uses, sorted by name.

    A damaged record is listed too, and raises its error when it is read, so that it hides no other shader.
    """
    path = os.fspath(path)
    modules: dict[str, _Record] = {}
    pipelines: dict[tuple[int, str], _Record] = {}
    shaders: list[ArchivedShader] = []
    with _opened(path) as stream:
        _check_header(stream.read(_HEADER_BYTES), path)
        try:
            for record in _records(stream):
                if record.tag == _MODULE_TAG:
                    modules.setdefault(record.hash, record)
                elif record.tag in _PIPELINE_KEYS:
                    pipelines.setdefault((record.tag, record.hash), record)
        except InputError as error:
            shaders.append(ArchivedShader(path, "rest", error))
        seen: set[tuple[object, ...]] = set()
        for _, record in sorted(pipelines.items()):
            try:
                with _as_damage("pipeline"):
                    shaders += _new_stages(path, record, _payload(stream, record, _MAX_PIPELINE_BYTES), modules, seen)
            except InputError as error:
                shaders.append(ArchivedShader(path, record.hash, error))
    used = {shader.name.partition(".")[0] for shader in shaders if shader.stage}
    shaders += [ArchivedShader(path, f"{hash_}.spv", record) for hash_, record in modules.items() if hash_ not in used]
    return sorted(shaders, key=lambda shader: shader.name)


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}", Location(path)) from error


@contextmanager
def _as_damage(what: str) -> Iterator[None]:
    """Any field of the JSON may be absent or of the wrong type, and all such faults mean the same."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the archive's record of this {what} is damaged: {cause}") from None


def _check_header(header: bytes, path: str) -> None:
    if not header.startswith(FOSSILIZE_MAGIC) or len(header) < _HEADER_BYTES:
        raise InputError("this is not a Fossilize archive, or it is cut off inside its header", Location(path))
    if header[-1] not in _VERSIONS:
        raise InputError(f"the Fossilize archive has version {header[-1]}, expected 5 or 6", Location(path))


def _records(stream: BinaryIO) -> Iterator[_Record]:
    """A program that is recording may be stopped at any moment, so the format allows a last record that is cut off."""
    file_size = os.fstat(stream.fileno()).st_size
    while len(header := stream.read(_RECORD.size)) == _RECORD.size:
        tag, hash_, *sizes = _RECORD.unpack(header)
        try:
            record = _Record(stream.tell(), int(tag, 16), f"{int(hash_, 16):016x}", *sizes)
        except ValueError:
            at = stream.tell() - _RECORD.size
            raise InputError(f"the archive is damaged at byte {at}, and cannot be read past it") from None
        if stream.seek(record.stored_size, os.SEEK_CUR) > file_size:
            return
        yield record


def _payload(stream: BinaryIO, record: _Record, limit: int) -> bytes:
    if max(record.size, record.stored_size) > limit:
        raise InputError(f"the record is larger than the limit of {limit >> 20} MiB")
    stream.seek(record.offset)
    data = stream.read(record.stored_size)
    if record.crc not in (0, zlib.crc32(data)):
        raise ValueError("its checksum is wrong")
    if record.form == _ZLIB:
        data = zlib.decompressobj().decompress(data, record.size + 1)
    elif record.form != _PLAIN:
        raise ValueError(f"its compression, {record.form}, is unknown")
    if len(data) != record.size:
        raise ValueError(f"it does not unpack to the {record.size} bytes that it states")
    return data


def _module_in(payload: bytes, hash_: str) -> bytes:
    text, _, binary = payload.partition(b"\0")
    module = json.loads(text)["shaderModules"][hash_]
    if "varintOffset" not in module:
        return base64.b64decode(module["code"], validate=True)
    if module["codeSize"] > MAX_MODULE_BYTES:
        raise InputError(f"the module is larger than the limit of {MAX_MODULE_BYTES >> 20} MiB")
    code = from_varints(binary[module["varintOffset"] :][: module["varintSize"]], module["codeSize"])
    if len(code) != module["codeSize"]:
        raise ValueError(f"its code does not have the {module['codeSize']} bytes that it states")
    return code


def _new_stages(
    path: str, record: _Record, payload: bytes, modules: dict[str, _Record], seen: set[tuple[object, ...]]
) -> Iterator[ArchivedShader]:
    """The stages of one pipeline that no other has had. A pipeline that only links libraries has none."""
    pipeline = json.loads(payload.partition(b"\0")[0])[_PIPELINE_KEYS[record.tag]][record.hash]
    stages = [pipeline["stage"]] if "stage" in pipeline else pipeline.get("stages", [])
    names: set[str] = set()
    for position, info in enumerate(stages):
        module, stage, entry_point = f"{int(info['module'], 16):016x}", _STAGES[info["stage"]], str(info["name"])
        spec_constants = _spec_constants(info.get("specializationInfo", {}))
        key = (module, stage, entry_point, *sorted(spec_constants.items()))
        if key not in seen:
            seen.add(key)
            name = f"{module}.{record.hash}.{stage}"
            name = f"{name}.{position}" if name in names else name  # a ray pipeline may use one module several times
            names.add(name)
            shader = ArchivedShader(path, name, modules.get(module) or InputError("the archive lacks this module"))
            shader.entry_point, shader.stage, shader.spec_constants = entry_point, stage, spec_constants
            yield shader


def _spec_constants(info: dict[str, Any]) -> dict[int, bytes]:
    data, entries = base64.b64decode(info.get("data", ""), validate=True), info.get("mapEntries", [])
    if any(not 0 <= entry["offset"] <= entry["offset"] + entry["size"] <= len(data) for entry in entries):
        raise ValueError("a specialisation constant lies outside its data")
    if sum(entry["size"] for entry in entries) > len(data) + 8 * len(entries):  # scalars may share their bytes
        raise ValueError("its specialisation constants overlap")
    return {index(entry["constantID"]): data[entry["offset"] : entry["offset"] + entry["size"]] for entry in entries}
