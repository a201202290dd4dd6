"""Passes change a shader in place, and return whether they changed it."""

import importlib
from collections.abc import Callable, Iterator, Mapping

from nir.shader import Shader

Pass = Callable[[Shader], bool]

_IN_C = """to_ssa lower_variable_initializers lower_returns inline_functions split_var_copies split_per_member_structs
lower_global_vars_to_local lower_vars_to_ssa opt_constant_folding opt_copy_prop opt_deref opt_remove_phis opt_simplify
opt_dce remove_dead_variables opt_cse"""

# The module of this package that defines each pass.
_HOMES = {
    **dict.fromkeys(_IN_C.split(), "ssa"),
    "propagate_invariant": "ssa",
    "opt_dead_cf": "dead_cf",
    "opt_algebraic": "algebraic",
    "opt_algebraic_late": "algebraic",
    "optimize": "loop",
    "lower_explicit_io": "explicit_io",
    "lower_io": "io",
    "lower_convert_alu_types": "conversions",
}


class _Passes(Mapping[str, Pass]):
    """Imports a pass when it is looked up."""

    def __getitem__(self, name: str) -> Pass:
        found: Pass = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)

    def __repr__(self) -> str:
        return f"<passes: {', '.join(self)}>"


PASSES: Mapping[str, Pass] = _Passes()
"""Every pass by name: Mesa's without `nir_`, where Mesa has one."""
