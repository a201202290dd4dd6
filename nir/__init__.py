"""NIR, Mesa's shader IR: build it, print and parse it, walk it and transform it.

Names load on first use, so that a program pays only for what it calls.
"""

import importlib

from nir.errors import Error, LimitError, ValidationError

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Any

    from nir.shader import Shader as Shader
    from nir.shader import validate as validate

_HOMES = {
    "Shader": "shader",
    "validate": "shader",
}

__all__ = ["Error", "LimitError", "ValidationError"]
__all__ += _HOMES


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'nir' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"nir.{_HOMES[name]}"), name)
    return value
