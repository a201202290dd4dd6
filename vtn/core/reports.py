"""Errors and warnings get their instruction and source line here, off the path of a module that is clean."""

import warnings

import nir
from vtn.core.translator import Translator
from vtn.errors import Error, InvalidSpirv, Location, NotTranslatable, SpirvWarning
from vtn.spirv.text.locator import Locator, locate
from vtn.translate import walk_until


def located(t: Translator, error: Error | nir.Error) -> Error:
    """The core checks sizes and dominance for us, so what it refuses is a fault of the module."""
    if isinstance(error, nir.LimitError):
        error = NotTranslatable(str(error), Location(word=t.start >> 2))
    elif isinstance(error, nir.Error):
        error = InvalidSpirv(str(error), Location(word=walk_until(t, error.handle)))
    error.location = locate(t.module, error.location.word or 0)
    return error


def issue_warnings(t: Translator) -> None:
    locator = Locator(t.module)
    for message, word in t.warnings:
        warnings.warn(SpirvWarning(message, locator.locate(word)), stacklevel=3)
