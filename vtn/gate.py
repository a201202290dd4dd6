"""Holds what a translation required against the profile."""

import caps
from vtn.errors import UnsupportedFeature, locate
from vtn.translator import Translator


def check(t: Translator) -> None:
    profile = t.options.profile
    if missing := caps.unmet(profile, t.requirements):
        places = {requirement: f"word {t.requirements[requirement]}" for requirement in missing}
        location = locate(t.module, t.requirements[missing[0]])
        raise UnsupportedFeature(caps.explain(profile, missing, places=places), missing, location) from None
