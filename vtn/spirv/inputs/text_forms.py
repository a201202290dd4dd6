"""Tell which form of SPIR-V a text is, and turn it into a module."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from vtn.errors import InputError
from vtn.spirv.magic import is_assembly, is_nir, lookalike, why_not_binary
from vtn.spirv.stages import SOURCE_SUFFIXES, stage_named
from vtn.spirv.words import HEADER_WORDS

_GLSL = r"(?m)^[ \t]*#[ \t]*version[ \t]+\d"
_STAGE_PRAGMA = r"(?m)^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)"
_CONDITIONAL = r"(?m)^[ \t]*#[ \t]*if"


class SourceOptions(NamedTuple):
    """How to compile the text if it is GLSL or HLSL. `read_module` describes them."""

    stage: str | None
    entry_point: str | None
    opengl: bool
    lines: bool
    defines: Mapping[str, object] | None
    include_dirs: Iterable[str | os.PathLike[str]]


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8, as in a Latin-1 comment or name, are carried through unchanged."""
    return data.rstrip(b"\0").removeprefix(BOM_UTF8).decode(errors="surrogateescape")


def to_module(data: bytes, file: str | None, options: SourceOptions) -> bytes:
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
    is_glsl = re.search(_GLSL, code) is not None
    if not is_glsl and not (_is_source(file) and "(" in code):
        module = read_dump(code)
        if module is not None:
            return module
    if is_glsl or _is_source(file):
        return _compile(data, code, file, options)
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


def _compile(data: bytes, code: str, file: str | None, options: SourceOptions) -> bytes:
    """`code` is the text of `data` without its comments."""
    from vtn.glslang import compile_source, preprocess, with_file_name

    parts = _name_parts(file)
    # "skinned_mesh.hlsl" may well be a vertex shader, so a part of the name is the last resort.
    stage = _first_stage(parts[-1], options.stage and stage_named(options.stage), parts[-2] if len(parts) > 2 else None)
    hlsl, opengl, defines, dirs = parts[-1] == "hlsl", options.opengl, options.defines, options.include_dirs
    if re.search(_STAGE_PRAGMA, code) and re.search(_CONDITIONAL, code):  # Only the preprocessor knows which holds.
        code = preprocess(data, stage or "vertex", hlsl=hlsl, opengl=opengl, file=file, defines=defines, dirs=dirs)
    words = re.findall(_STAGE_PRAGMA, code)
    stated = set(map(_first_stage, words))
    if len(stated) > 1 or None in stated:
        raise InputError(f"#pragma shader_stage must name one stage, found {', '.join(words)}")
    stage = stated.pop() if stated else stage
    if stage is None:
        raise InputError(
            "cannot tell the stage of this source: name the file like blur.comp.glsl, or give the stage (-s)"
        )
    module = compile_source(
        data,
        stage,
        hlsl=hlsl,
        entry_point=options.entry_point,
        opengl=opengl,
        file=file,
        lines=options.lines,
        defines=defines,
        include_dirs=dirs,
    )
    return with_file_name(module, file) if options.lines and file else module


def _first_stage(*words: str | None) -> str | None:
    for word in words:
        with suppress(ValueError):
            return stage_named(word or "")
    return None
