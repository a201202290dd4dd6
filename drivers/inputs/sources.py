"""Shaders as callers give them, read and translated."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import nir
import vtn
from caps import Profile
from drivers.errors import UsageError, callers_level
from drivers.formats import Array
from vtn.errors import printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import is_nir
from vtn.spirv.words import as_module, spec_ids, spec_names, without_padding

# A path or bytes in any form that `vtn.read_module` takes, SPIR-V words, or NIR.
Module = str | os.PathLike[str] | bytes | bytearray | Sequence[int] | Array | nir.Shader
SpecConstants = Mapping[Any, Any]  # by name or SpecId
Defines = Mapping[str, object]
IncludeDirs = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class Code(NamedTuple):
    """One stage of a graphics pipeline, where the module alone does not say enough."""

    module: Module
    entry_point: str | None = None
    spec_constants: SpecConstants | None = None
    defines: Defines | None = None
    include_dirs: IncludeDirs = ()

    def applied_to(self, given: "Module | Code") -> "Code":
        """One stage of a pipeline, for whose stages this holds the defaults."""
        own = given if isinstance(given, Code) else Code(given)
        return own._replace(
            spec_constants={**(self.spec_constants or {}), **(own.spec_constants or {})},
            defines={**(self.defines or {}), **(own.defines or {})},
            include_dirs=[*_folders(own.include_dirs), *_folders(self.include_dirs)],
        )


class Source(NamedTuple):
    """One shader before any pass has run. Nothing changes `shader`. Where the caller gave NIR, there is no `module`."""

    shader: nir.Shader
    module: bytes | None = None
    translate: Callable[..., nir.Shader] | None = None  # another module, as this one was translated

    @staticmethod
    def of_nir(shader: nir.Shader) -> "Source":
        copy = shader.clone()
        nir.validate(copy)
        return Source(copy)


def read_stages(stages: Collection[tuple[str, Code]], profile: Profile) -> list[tuple[str, Code]]:
    """The same stages, each with SPIR-V bytes or NIR as its module, and with only the constants that concern it."""
    for _, code in stages:
        if not isinstance(code.spec_constants, Mapping | None):
            raise UsageError(f"spec_constants is {code.spec_constants!r:.80}, expected a dict from names or SpecIds")
    modules = [_read(code, stage, profile) for stage, code in stages]
    keys = dict.fromkeys(key for _, code in stages for key in code.spec_constants or ())
    known = [_spec_keys(module) if keys else set() for module in modules]
    _check_spec_keys(keys, set().union(*known))
    found = []
    for (stage, code), module, own in zip(stages, modules, known, strict=True):
        given = (code.spec_constants or {}).items()
        constants = {key: value for key, value in given if key in own or not isinstance(key, str)}
        found.append((stage, Code(module, code.entry_point, constants)))
    return found


def translate(code: Code, stage: str, profile: Profile) -> Source:
    """One stage from `read_stages`. The stage "compute" also takes an OpenCL kernel."""
    if isinstance(code.module, nir.Shader):
        if stage != "compute" and stage != code.module.stage:
            raise UsageError(f"a {code.module.stage} shader is given as the {stage} shader")
        return Source.of_nir(code.module)
    module = as_module(code.module)
    if stage == "compute" and not any(
        own == stage and code.entry_point in (None, name) for name, own in vtn.entry_points(module)
    ):
        stage = ""
    again = partial(
        vtn.spirv_to_nir,
        caps=profile,
        entry_point=code.entry_point,
        stage=stage or None,
        spec_constants=code.spec_constants,
    )
    return Source(again(module), module, again)


def _read(code: Code, stage: str, profile: Profile) -> bytes | nir.Shader:
    given = code.module
    if isinstance(given, str | os.PathLike | bytes | bytearray):
        content = Input(given)
        if is_nir(content.data):
            given = nir.parse(content.data)
        elif content.is_binary:
            given = content.data
        else:
            content.defines, content.include_dirs = code.defines, _folders(code.include_dirs)
            opengl = profile.environment == "opengl"
            return content.module(stage=stage, entry_point=code.entry_point, opengl=opengl, lines=True)
    if code.defines:
        _warn(f"the defines have no effect on the {stage} shader, which is compiled already")
    return given if isinstance(given, nir.Shader) else without_padding(as_module(given))


def _folders(given: IncludeDirs) -> Sequence[str | os.PathLike[str]]:
    return [given] if isinstance(given, str | os.PathLike) else given


def _spec_keys(module: bytes | nir.Shader) -> set[int | str]:
    """NIR is specialised already, so it has none."""
    return set() if isinstance(module, nir.Shader) else {*spec_ids(module), *spec_names(module)}


def _check_spec_keys(keys: Iterable[object], known: set[int | str]) -> None:
    for key in keys:
        if key not in known:
            listed = printable(", ".join(map(str, sorted(known, key=lambda each: (isinstance(each, int), each)))))
            message = f"no shader has the specialisation constant {key!r}; the names and SpecIds are {listed or 'none'}"
            if isinstance(key, str):
                raise UsageError(message)
            _warn(message)  # Vulkan allows it.


def _warn(message: str) -> None:
    warnings.warn(vtn.SpirvWarning(message), stacklevel=callers_level())
