"""Holds what a translation required against the profile."""

import warnings
from functools import lru_cache

import caps
from caps.rules import Requirement
from vtn.core.translator import Translator
from vtn.errors import UnsupportedFeature


def check(t: Translator) -> None:
    """Raise if the profile refuses the shader. If the profile leaves that open, the shader stands, with a warning."""
    profile = t.options.profile
    unmet = caps.unmet(profile, t.requirements)
    if not unmet:
        return
    refused, doubt = _sorted_out(profile, tuple(unmet))
    if not refused:
        warnings.warn(doubt, caps.ProfileWarning, stacklevel=2)  # Compiled callers have no frame.
        return
    from vtn.spirv.text.locator import Locator

    locator = Locator(t.module)
    locations = {requirement: locator.locate(t.requirements[requirement]) for requirement in refused}
    message = caps.explain(profile, refused, {requirement: str(at) for requirement, at in locations.items()})
    first = locations[refused[0]]
    message += "\n  the first of these:" if first.instruction else ""  # the error goes on to quote it
    raise UnsupportedFeature(message, refused, first) from None


@lru_cache(maxsize=1024)  # the shaders of one program lack the same few things
def _sorted_out(profile: caps.Profile, unmet: tuple[Requirement, ...]) -> tuple[list[Requirement], str]:
    """The requirements that are refused, and the warning to give if there are none."""
    from caps.needs import doubt, is_refused, needs_beyond

    doubts = "; ".join(doubt(profile, need) for need in needs_beyond(profile, unmet))
    refused = [requirement for requirement in unmet if is_refused(profile, requirement)]
    return refused, f"it is unknown whether this shader runs on {profile.name}: it has {doubts}"
