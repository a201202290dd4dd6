"""Finds a pass by what a command line calls it: a name of ours, FILE.py:NAME or module:NAME."""

import functools
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from nir.errors import Error, ValidationError
from nir.passes import PASSES
from nir.shader import Shader, validate

UserPass = Callable[[Shader], object]


def find_pass(name: str) -> UserPass:
    """Raises ValueError. Whatever goes wrong in a user's pass is raised as a `nir.Error` that names its line."""
    place, colon, function = name.rpartition(":")
    if not colon:
        ours = name.replace("-", "_").removeprefix("nir_")
        if ours not in PASSES:
            others = "spirv2nir --list-passes prints them all, and FILE.py:NAME names your own"
            raise ValueError(f"unknown pass {name!r}; {_advice(ours, PASSES)}{others}")
        return PASSES[ours]
    try:
        names = _run_file(os.path.abspath(place)) if place.endswith(".py") else _import(place)
    except (Exception, SystemExit) as error:
        raise ValueError(f"the pass {name} cannot be loaded: {_described(error)}") from None
    found = names.get(function)
    if not callable(found):
        raise ValueError(f"{place} has no function {function!r}; {_advice(function, names)}".removesuffix("; ").strip())

    def run(shader: Shader) -> object:
        try:
            progress = found(shader)
            validate(shader)
        except (Exception, SystemExit) as error:
            raise Error(f"the pass {name} failed: {_described(error)}") from error
        return progress

    run.__name__ = name
    return run


def run_passes(shader: Shader, passes: Iterable[UserPass]) -> None:
    """Run them in order, and blame the one that leaves the shader invalid."""
    for run in passes:
        run(shader)
        try:
            validate(shader)
        except ValidationError as error:
            raise ValidationError(f"after {getattr(run, '__name__', run)}: {error}", error.handle) from None


@functools.cache
def _run_file(path: str) -> Mapping[str, Any]:
    """As when Python runs a script, it may import the modules beside it. Its passes share one run of it."""
    sys.path.append(os.path.dirname(path))
    name = f"nir_pass_{len(sys.path)}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def _import(module: str) -> Mapping[str, Any]:
    if os.getcwd() not in sys.path:  # an installed command does not look there by itself
        sys.path.append(os.getcwd())
    return vars(importlib.import_module(module))


def _advice(typed: str, names: Iterable[str]) -> str:
    return "".join(f"did you mean {near}? " for near in get_close_matches(typed, list(names), n=1))


def _described(error: BaseException) -> str:
    """With the innermost line of the user's own code."""
    ours = os.path.dirname(os.path.dirname(__file__)) + os.sep, os.path.dirname(importlib.__file__) + os.sep
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
    frames = [frame for frame in frames if os.path.isabs(frame.filename)]  # compiled modules have relative names
    place = f" (at {frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
