"""NIR, Mesa's shader IR: build it, print and parse it, walk it and transform it.

Names load on first use, so that a program pays only for what it calls.
"""

import importlib
from typing import TYPE_CHECKING, Any

from nir.errors import Error, LimitError, ParseError, StaleError, ValidationError
from nir.passes import PASSES

if TYPE_CHECKING:
    from nir.analysis.divergence import divergence_analysis as divergence_analysis
    from nir.analysis.lint import lint as lint
    from nir.analysis.liveness import liveness as liveness
    from nir.analysis.liveness import register_pressure as register_pressure
    from nir.analysis.statistics import statistics as statistics
    from nir.edit.editor import Editor as Editor
    from nir.edit.editor import instr_pass as instr_pass
    from nir.edit.registry import register_intrinsic as register_intrinsic
    from nir.lowering.alu import *  # noqa: F403
    from nir.lowering.booleans import *  # noqa: F403
    from nir.lowering.explicit_io import *  # noqa: F403
    from nir.lowering.int64 import *  # noqa: F403
    from nir.lowering.io import *  # noqa: F403
    from nir.lowering.registers import *  # noqa: F403
    from nir.lowering.scalar import *  # noqa: F403
    from nir.lowering.system_values import *  # noqa: F403
    from nir.options import Options as Options
    from nir.passes.optimizer import *  # noqa: F403
    from nir.passes.ssa import *  # noqa: F403
    from nir.shader import Shader as Shader
    from nir.shader import to_text as to_text
    from nir.shader import validate as validate
    from nir.text.parser import parse as parse
    from nir.text.reports import dot as dot
    from nir.text.reports import stats as stats
    from nir.views.control import Block as Block
    from nir.views.control import Function as Function
    from nir.views.control import If as If
    from nir.views.control import Loop as Loop
    from nir.views.control import Param as Param
    from nir.views.datatypes import Array as Array
    from nir.views.datatypes import CoopMatrix as CoopMatrix
    from nir.views.datatypes import Image as Image
    from nir.views.datatypes import Matrix as Matrix
    from nir.views.datatypes import Member as Member
    from nir.views.datatypes import Opaque as Opaque
    from nir.views.datatypes import Struct as Struct
    from nir.views.datatypes import Type as Type
    from nir.views.datatypes import Vector as Vector
    from nir.views.nodes import Alu as Alu
    from nir.views.nodes import Call as Call
    from nir.views.nodes import Const as Const
    from nir.views.nodes import Deref as Deref
    from nir.views.nodes import Instr as Instr
    from nir.views.nodes import Intrinsic as Intrinsic
    from nir.views.nodes import Jump as Jump
    from nir.views.nodes import Location as Location
    from nir.views.nodes import Phi as Phi
    from nir.views.nodes import Src as Src
    from nir.views.nodes import Tex as Tex
    from nir.views.nodes import Undef as Undef
    from nir.views.nodes import Variable as Variable

_CONTROL = "Block Function If Loop Param"
_TYPES = "Array CoopMatrix Image Matrix Member Opaque Struct Type Vector"
_NODES = "Alu Call Const Deref Instr Intrinsic Jump Location Phi Src Tex Undef Variable"
_HOMES = {
    **dict.fromkeys(_CONTROL.split(), "views.control"),
    **dict.fromkeys(_TYPES.split(), "views.datatypes"),
    **dict.fromkeys(_NODES.split(), "views.nodes"),
    "Editor": "edit.editor",
    "instr_pass": "edit.editor",
    "register_intrinsic": "edit.registry",
    "Options": "options",
    "divergence_analysis": "analysis.divergence",
    "lint": "analysis.lint",
    "liveness": "analysis.liveness",
    "register_pressure": "analysis.liveness",
    "Shader": "shader",
    "to_text": "shader",
    "validate": "shader",
    "parse": "text.parser",
    "dot": "text.reports",
    "statistics": "analysis.statistics",
    "stats": "text.reports",
}

__all__ = ["PASSES", "Error", "LimitError", "ParseError", "StaleError", "ValidationError"]
__all__ += [*_HOMES, *PASSES]


def __getattr__(name: str) -> Any:
    value = getattr(importlib.import_module(f"nir.{_HOMES[name]}"), name) if name in _HOMES else PASSES.get(name)
    if value is None:
        raise AttributeError(f"module 'nir' has no attribute {name!r}")
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
