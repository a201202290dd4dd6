"""Passes change a shader in place, and return whether they changed it.

A pass in Python is written with `nir.instr_pass` or the `nir.Editor`, as a user's is. A walk that must be fast is C, in
nir/core/passes, and has a function here that calls it. Either kind gets its name in the table below.
"""

import importlib
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeAlias

from nir.lowering import HOMES as _LOWERING_HOMES

if TYPE_CHECKING:  # the build reads the rules in this package before there is a core to import
    from nir.shader import Shader

Pass: TypeAlias = Callable[["Shader"], bool]

_BY_MODULE = {
    "ssa": """to_ssa lower_variable_initializers lower_returns inline_functions split_var_copies
        split_per_member_structs lower_global_vars_to_local lower_vars_to_ssa opt_constant_folding opt_copy_prop
        opt_deref opt_remove_phis opt_simplify opt_dce remove_dead_variables opt_cse propagate_invariant""",
    "optimizer": """optimize opt_algebraic opt_algebraic_late opt_copy_prop_vars opt_dead_cf opt_dead_write_vars opt_if
        opt_loop opt_loop_unroll opt_peephole_select opt_shrink_vectors opt_undef split_array_vars""",
}

_HOMES = {name: f"{__name__}.{module}" for module, names in _BY_MODULE.items() for name in names.split()}
_HOMES |= _LOWERING_HOMES
"""The module that defines each pass. It loads when the pass is first asked for."""


class _Passes(Mapping[str, Pass]):
    def __getitem__(self, name: str) -> Pass:
        found: Pass = getattr(importlib.import_module(_HOMES[name]), name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)

    def __repr__(self) -> str:
        return f"<passes: {', '.join(self)}>"


PASSES: Mapping[str, Pass] = _Passes()
"""Every pass by name: Mesa's without `nir_`, where Mesa has one."""
