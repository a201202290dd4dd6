"""Holds what a translation required against the profile."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import caps
from vtn.core.options import Options
from vtn.core.translator import Translator
from vtn.errors import NotTranslatable, UnsupportedFeature
from vtn.translate import prepare, translate

Requirements = dict[tuple[Any, ...], int]  # each with the word of the first instruction that has it


def check(t: Translator) -> None:
    profile = t.options.profile
    if missing := caps.unmet(profile, t.requirements):
        from vtn.spirv.text.locator import Locator

        locator = Locator(t.module)
        locations = {requirement: locator.locate(t.requirements[requirement]) for requirement in missing}
        message = caps.explain(profile, missing, {requirement: str(at) for requirement, at in locations.items()})
        first = locations[missing[0]]
        message += "\n  the first of these:" if first.instruction else ""  # the error goes on to quote it
        raise UnsupportedFeature(message, missing, first) from None


def requirements_of(
    module: bytes, environment: str, name: str | None, stage: str | None, spec_constants: Mapping[int, Any] | None
) -> tuple[Requirements, NotTranslatable | None]:
    """What an entry point requires. If it has no translation, only what the module declares is known."""
    t = prepare(module, _everything(environment), True, name, stage, spec_constants)
    try:
        translate(t)
    except NotTranslatable as error:
        return t.requirements, error
    return t.requirements, None


@cache
def _everything(environment: str) -> Options:
    return Options(caps.ALL.with_environment(environment), gathers=True)
