"""Reads the shaders to compare, and pairs their entry points."""

import os
from collections.abc import Iterator, Sequence

import nir
import vtn
from caps import Profile
from drivers.errors import UsageError
from drivers.inputs.sources import Code, Module, Source, read_stages, translate
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import is_nir
from vtn.spirv.words import as_module

Given = Module | Input
_Content = bytes | nir.Shader | Input  # a module, NIR, or NIR text that is not parsed yet


def read_sides(
    given: Sequence[Given], like: Given | None, shared: Code, stage: str | None, profile: Profile
) -> Iterator[tuple[str | None, list[Source]]]:
    """For each entry point, its name if there are several, and the shader of each side. `shared` has the options."""
    contents = [_read(each, shared, stage, profile) for each in [*given, *([] if like is None else [like])]]
    modules = [content for content in contents if isinstance(content, bytes)]
    stage = stage or next((content.stage for content in contents if isinstance(content, nir.Shader)), None)
    entries = [
        (name, own)
        for name, own in (vtn.entry_points(modules[0]) if modules else ())
        if shared.entry_point in (None, name) and stage in (None, own)
    ]
    is_several = len(entries) > 1 and len(modules) == len(contents)
    for name, own in entries if is_several else [(shared.entry_point, stage or "")]:
        codes = [(own, shared._replace(module=module, entry_point=name, defines=None)) for module in modules]
        translated = (translate(code, own or "compute", profile) for _, code in read_stages(codes, profile))
        sources = [
            next(translated)
            if isinstance(each, bytes)
            else Source.of_nir(each)
            if isinstance(each, nir.Shader)
            else each
            for each in contents
        ]
        yield name if is_several else None, _parsed(sources)[: len(given)]


def _read(given: Given, shared: Code, stage: str | None, profile: Profile) -> _Content:
    if isinstance(given, str | os.PathLike | bytes | bytearray):
        given = Input(given)
    if not isinstance(given, Input):
        return given if isinstance(given, nir.Shader) else as_module(given)
    if is_nir(given.data):
        return given
    folders = shared.include_dirs
    given.defines, given.include_dirs = shared.defines, [folders] if isinstance(folders, str | os.PathLike) else folders
    return given.module(stage=stage, entry_point=shared.entry_point, opengl=profile.environment == "opengl")


def _parsed(sources: list[Source | Input]) -> list[Source]:
    """Mesa's text takes what it lacks from the last side that is not text, or else from one that stands alone."""
    like = next((source.shader for source in reversed(sources) if isinstance(source, Source)), None)
    for text in (source for source in sources if isinstance(source, Input)):
        try:
            like = like or nir.parse(text.data)
        except nir.ParseError:
            continue
    found = []
    for source in sources:
        try:
            found.append(source if isinstance(source, Source) else Source(nir.parse(source.data, like=like)))
        except nir.ParseError as error:
            assert isinstance(source, Input)
            raise UsageError(f"{source.name or 'the NIR text'}: {error}") from error
    return found
