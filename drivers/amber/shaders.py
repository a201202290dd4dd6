"""A script's shaders as SPIR-V, with errors placed on the script's lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import nir
from caps.stages import RAY_STAGES
from drivers.amber.model import PASSTHROUGH, Shader
from drivers.errors import ScriptError, UsageError
from drivers.sim.debug.listing import Line
from drivers.sim.debug.spirv import with_lines
from vtn import errors
from vtn.glslang import Defines, IncludeDirs, compile_source
from vtn.spirv.words import as_module

_TARGET = re.compile(r"(?:vulkan(1\.[0-4]))?(?:spv(1\.[0-6]))?")
_SPIRV_OF_VULKAN = {"1.0": "1.0", "1.1": "1.3", "1.2": "1.5", "1.3": "1.6", "1.4": "1.6"}
_HEX = re.compile(r"(?:0[xX])?([0-9a-fA-F]+)")
_HEX_SIZES = {"SPIRV-HEX": 1, "SPIRV-WORDS": 4}  # the bytes of each number
_FIRST_WITH_RAYS = "1.4"
_INCLUDE = re.compile(r"#\s*include\b")
_MOST_COMPILED = 64
_compiled: dict[tuple[str | None, ...], bytes] = {}


def spirv_version(target: str) -> str:
    match = _TARGET.fullmatch(target)
    if not target or not match:
        raise UsageError(f"unknown target {target!r}, expected one such as spv1.3, vulkan1.2 or vulkan1.1spv1.4")
    return match[2] or _SPIRV_OF_VULKAN[match[1]]


def build(shader: Shader, default_target: str | None, defines: Defines = None, include_dirs: IncludeDirs = ()) -> bytes:
    """With no target at all, a shader gets the first SPIR-V version that has what it uses."""
    target, source = shader.target or default_target, shader.source
    if shader.stage in RAY_STAGES and target and not shader.target and spirv_version(target) < _FIRST_WITH_RAYS:
        target = f"spv{_FIRST_WITH_RAYS}"  # A suite gives one target to all of its scripts.
    with placing(shader):
        if isinstance(source, bytes):
            return as_module(source)
        if shader.language in _HEX_SIZES:
            return as_module(_from_hex(source, _HEX_SIZES[shader.language]))
        if shader.language == "SPIRV-ASM":
            from vtn.spirv.text.assembler import assemble

            return assemble(source, spirv_version(target) if target else None)
        return _compile(shader, source, target, defines, include_dirs)


def _compile(shader: Shader, source: str, target: str | None, defines: Defines, dirs: IncludeDirs) -> bytes:
    """Starting glslang is most of a script's time, and the scripts of a suite share many shaders."""
    key, hlsl = (
        (source, shader.stage, shader.language, target, repr(defines), *shader.linked),
        shader.language == "HLSL",
    )
    module = _compiled.get(key)
    if module is None:
        module = compile_source(
            [source, *shader.linked] if shader.linked else source,
            shader.stage,
            target=target,
            hlsl=hlsl,
            file=shader.path,
            lines=True,
            defines=defines,
            include_dirs=dirs,
        )
        if not any(map(_INCLUDE.search, (source, *shader.linked))):
            if len(_compiled) == _MOST_COMPILED:
                _compiled.clear()
            _compiled[key] = module
    return module


def with_assembly_lines(shader: Shader, module: bytes) -> bytes:
    """Coverage needs lines, and those of assembly are the lines of its instructions."""
    if shader.language != "SPIRV-ASM" or shader.source == PASSTHROUGH:
        return module
    from vtn.spirv.text.source_map import SourceMap

    source_map = SourceMap(str(shader.source))

    def line_of(word: int) -> int:
        source_map.place(location := errors.Location(word=word))
        return location.line or 0

    return with_lines(module, line_of)


def script_line(shader: Shader, line: Line) -> Line:
    """Where a line of a shader stands in its script or its own file."""
    return Line(shader.path, shader.line + line.number) if line.file.startswith("<source") else line


def _from_hex(source: str, size: int) -> bytes:
    data = bytearray()
    for number, line in enumerate(source.split("\n"), 1):
        for word in line.partition("#")[0].replace(",", " ").split():
            digits = _HEX.fullmatch(word)
            if not digits or len(digits[1]) > 2 * size:
                expected = "a byte such as 0x07" if size == 1 else "a word such as 7230203"
                raise errors.InputError(f"expected {expected}, found {word!r}", errors.Location(line=number))
            data += int(word, 16).to_bytes(size, "little")
    return bytes(data)


@contextmanager
def placing(shader: Shader) -> Iterator[None]:
    """Turn a fault of the shader into a ScriptError. What the profile or the translator lacks is no fault."""
    try:
        yield
    except (errors.UnsupportedFeature, errors.NotTranslatable):
        raise
    except nir.Error as error:  # A limit was passed, or a pass failed.
        raise ScriptError(shader.path, shader.line, f"shader {shader.name}: {error}") from error
    except errors.Error as error:
        location, message = error.location, error.message
        if location.line is None and location.word is not None and shader.language == "SPIRV-ASM":
            from vtn.spirv.text.source_map import SourceMap

            source_map = SourceMap(str(shader.source))
            source_map.place(location)
            message = source_map.rename_ids(message)
        if location.line is None or location.file not in (None, shader.path):
            raise ScriptError(shader.path, shader.line, f"shader {shader.name}: {error}") from error
        raise ScriptError(shader.path, shader.line + location.line, f"shader {shader.name}: {message}") from error
