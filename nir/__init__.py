"""NIR, Mesa's shader IR: build it, print and parse it, walk it and transform it.

Names load on first use, so that a program pays only for what it calls.
"""

import importlib

from nir.errors import Error, LimitError, ParseError, StaleError, ValidationError

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Any

    from nir.control import Block as Block
    from nir.control import Function as Function
    from nir.control import If as If
    from nir.control import Loop as Loop
    from nir.control import Param as Param
    from nir.datatypes import Array as Array
    from nir.datatypes import CoopMatrix as CoopMatrix
    from nir.datatypes import Image as Image
    from nir.datatypes import Matrix as Matrix
    from nir.datatypes import Member as Member
    from nir.datatypes import Opaque as Opaque
    from nir.datatypes import Struct as Struct
    from nir.datatypes import Type as Type
    from nir.datatypes import Vector as Vector
    from nir.editor import Editor as Editor
    from nir.editor import instr_pass as instr_pass
    from nir.nodes import Alu as Alu
    from nir.nodes import Call as Call
    from nir.nodes import Const as Const
    from nir.nodes import Deref as Deref
    from nir.nodes import Instr as Instr
    from nir.nodes import Intrinsic as Intrinsic
    from nir.nodes import Jump as Jump
    from nir.nodes import Location as Location
    from nir.nodes import Phi as Phi
    from nir.nodes import Src as Src
    from nir.nodes import Tex as Tex
    from nir.nodes import Undef as Undef
    from nir.nodes import Variable as Variable
    from nir.passes import PASSES as PASSES
    from nir.passes.loop import optimize as optimize
    from nir.passes.ssa import to_ssa as to_ssa
    from nir.shader import Shader as Shader
    from nir.shader import to_text as to_text
    from nir.shader import validate as validate
    from nir.text.parser import parse as parse
    from nir.text.reports import dot as dot
    from nir.text.reports import stats as stats

_CONTROL = "Block Function If Loop Param"
_TYPES = "Array CoopMatrix Image Matrix Member Opaque Struct Type Vector"
_NODES = "Alu Call Const Deref Instr Intrinsic Jump Location Phi Src Tex Undef Variable"

_HOMES = {
    **dict.fromkeys(_CONTROL.split(), "control"),
    **dict.fromkeys(_TYPES.split(), "datatypes"),
    **dict.fromkeys(_NODES.split(), "nodes"),
    "optimize": "passes.loop",
    "Editor": "editor",
    "instr_pass": "editor",
    "PASSES": "passes",
    "to_ssa": "passes.ssa",
    "Shader": "shader",
    "to_text": "shader",
    "validate": "shader",
    "parse": "text.parser",
    "dot": "text.reports",
    "stats": "text.reports",
}

__all__ = ["Error", "LimitError", "ParseError", "StaleError", "ValidationError"]
__all__ += _HOMES


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'nir' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"nir.{_HOMES[name]}"), name)
    return value
