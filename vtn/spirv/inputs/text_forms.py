"""Tell which form of SPIR-V a text is, and turn it into a module."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from vtn.errors import InputError
from vtn.spirv.inputs.lookalikes import lookalike, why_not_binary
from vtn.spirv.stages import SOURCE_SUFFIXES, stage_named
from vtn.spirv.words import HEADER_WORDS

_ASSEMBLY = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:;|%\w++\s*+=|Op[A-Z]\w*+\s|![0-9])")
_NIR = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s++|(?://|;)[^\n]*+)*+(?:shader:|impl\s|decl_[a-z]+\s)")
_GLSL = re.compile(r"^[ \t]*#[ \t]*version[ \t]+\d", re.MULTILINE)
_STAGE_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)", re.MULTILINE)


def is_assembly(data: bytes) -> bool:
    return _ASSEMBLY.match(data) is not None


def is_nir(data: bytes) -> bool:
    return _NIR.match(data) is not None


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8, as in a Latin-1 comment or name, are carried through unchanged."""
    return data.rstrip(b"\0").decode("utf-8-sig", "surrogateescape")


def to_module(
    data: bytes, file: str | None, stage: str | None, entry_point: str | None, opengl: bool, lines: bool
) -> bytes:
    """The module that `data`, which does not start with the magic number, stands for."""
    if lookalike(data) or b"\0" in data[:1024].rstrip(b"\0"):
        raise InputError(why_not_binary(data))
    if is_nir(data):
        raise InputError("this is NIR text, not SPIR-V")
    text = decode(data)
    if not text.strip():
        raise InputError("the input is empty, apart from blanks or zeros")
    if is_assembly(data):
        return _assemble(text)

    from vtn.spirv.inputs.dumps import read_dump, read_listing, without_comments

    if listed := read_listing(text):
        return listed
    code = without_comments(text)  # a C array often has the source that it came from in a comment
    is_glsl = _GLSL.search(code) is not None
    if not is_glsl and not (_is_source(file) and "(" in code):
        module = read_dump(code)
        if module is not None:
            return module
    if is_glsl or _is_source(file):
        from vtn.glslang import compile_source, with_file_name

        hlsl = _name_parts(file)[-1] == "hlsl"
        stage = _source_stage(file, code, stage)
        module = compile_source(data, stage, hlsl=hlsl, entry_point=entry_point, opengl=opengl, file=file, lines=lines)
        return with_file_name(module, file) if lines and file else module
    if re.search(r"\bOp(?:Capability|MemoryModel)\b", text):
        return _assemble(text)  # it points at whatever stands before the first instruction
    raise InputError(
        "this is not SPIR-V: expected a binary module, assembly, a list of numbers that starts with the magic number "
        "0x07230203, or a GLSL or HLSL file named like blur.comp or blur.comp.hlsl"
    )


def _assemble(text: str) -> bytes:
    from vtn.spirv.text.assembler import assemble

    module = assemble(text)
    if len(module) == 4 * HEADER_WORDS:
        raise InputError("the assembly is empty: it has only comments")
    return module


def _name_parts(file: str | None) -> list[str]:
    return re.split(r"[._-]", os.path.basename(file or "").lower())


def _is_source(file: str | None) -> bool:
    return os.path.splitext(file or "")[1][1:].lower() in (*SOURCE_SUFFIXES.values(), "glsl", "hlsl")


def _source_stage(file: str | None, text: str, requested: str | None) -> str:
    parts = _name_parts(file)
    requested = requested and stage_named(requested)
    pragma = _STAGE_PRAGMA.search(text)
    # "skinned_mesh.hlsl" may well be a vertex shader, so a part of the name is the last resort.
    for word in (pragma[1] if pragma else None, parts[-1], requested, parts[-2] if len(parts) > 2 else None):
        with suppress(ValueError):
            return stage_named(word or "")
    raise InputError("cannot tell the stage of this source: name the file like blur.comp.glsl, or give the stage (-s)")
