"""NIR, Mesa's shader IR: build it, print and parse it, walk it and transform it.

Names load on first use, so that a program pays only for what it calls.
"""

import importlib

from nir.errors import Error, LimitError, ParseError, StaleError, ValidationError

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Any

    from nir.edit.editor import Editor as Editor
    from nir.edit.editor import instr_pass as instr_pass
    from nir.options import Options as Options
    from nir.passes import PASSES as PASSES
    from nir.passes.algebraic import opt_algebraic as opt_algebraic
    from nir.passes.algebraic import opt_algebraic_late as opt_algebraic_late
    from nir.passes.conversions import lower_convert_alu_types as lower_convert_alu_types
    from nir.passes.dead_cf import opt_dead_cf as opt_dead_cf
    from nir.passes.explicit_io import lower_explicit_io as lower_explicit_io
    from nir.passes.io import lower_io as lower_io
    from nir.passes.loop import optimize as optimize
    from nir.passes.ssa import inline_functions as inline_functions
    from nir.passes.ssa import lower_global_vars_to_local as lower_global_vars_to_local
    from nir.passes.ssa import lower_returns as lower_returns
    from nir.passes.ssa import lower_variable_initializers as lower_variable_initializers
    from nir.passes.ssa import lower_vars_to_ssa as lower_vars_to_ssa
    from nir.passes.ssa import opt_constant_folding as opt_constant_folding
    from nir.passes.ssa import opt_copy_prop as opt_copy_prop
    from nir.passes.ssa import opt_cse as opt_cse
    from nir.passes.ssa import opt_dce as opt_dce
    from nir.passes.ssa import opt_deref as opt_deref
    from nir.passes.ssa import opt_remove_phis as opt_remove_phis
    from nir.passes.ssa import opt_simplify as opt_simplify
    from nir.passes.ssa import propagate_invariant as propagate_invariant
    from nir.passes.ssa import remove_dead_variables as remove_dead_variables
    from nir.passes.ssa import split_per_member_structs as split_per_member_structs
    from nir.passes.ssa import split_var_copies as split_var_copies
    from nir.passes.ssa import to_ssa as to_ssa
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
_PASSES_IN_C = """to_ssa lower_variable_initializers lower_returns inline_functions split_var_copies
split_per_member_structs lower_global_vars_to_local lower_vars_to_ssa opt_constant_folding opt_copy_prop opt_deref
opt_remove_phis opt_simplify opt_dce remove_dead_variables opt_cse propagate_invariant"""

_PASS_HOMES = {
    **dict.fromkeys(_PASSES_IN_C.split(), "passes.ssa"),
    "opt_dead_cf": "passes.dead_cf",
    "opt_algebraic": "passes.algebraic",
    "opt_algebraic_late": "passes.algebraic",
    "optimize": "passes.loop",
    "lower_explicit_io": "passes.explicit_io",
    "lower_io": "passes.io",
    "lower_convert_alu_types": "passes.conversions",
}
_HOMES = {
    **dict.fromkeys(_CONTROL.split(), "views.control"),
    **dict.fromkeys(_TYPES.split(), "views.datatypes"),
    **dict.fromkeys(_NODES.split(), "views.nodes"),
    **_PASS_HOMES,
    "Editor": "edit.editor",
    "instr_pass": "edit.editor",
    "Options": "options",
    "PASSES": "passes",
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


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
