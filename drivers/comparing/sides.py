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
    opened = [_opened(each) for each in [*given, *([] if like is None else [like])]]
    contents = [_read(each, shared, stage, profile) for each in opened]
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
        specialised = (code for _, code in read_stages(codes, profile))
        sources: list[Source | Input] = []
        for origin, content in zip(opened, contents, strict=True):
            if isinstance(content, bytes):
                sources.append(_translated(origin, next(specialised), own, profile))
            else:
                sources.append(Source.of_nir(content) if isinstance(content, nir.Shader) else content)
        yield name if is_several else None, _parsed(sources)[: len(given)]


def _opened(given: Given) -> Given:
    return Input(given) if isinstance(given, str | os.PathLike | bytes | bytearray) else given


def _translated(origin: Given, code: Code, stage: str, profile: Profile) -> Source:
    """An error says which file it is in."""
    try:
        return translate(code, stage or "compute", profile)
    except vtn.Error as error:
        if isinstance(origin, Input):
            origin.place(error)
        raise


def _read(given: Given, shared: Code, stage: str | None, profile: Profile) -> _Content:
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
