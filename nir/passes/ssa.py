"""The passes that run in the C core: `to_ssa`, each of its steps, and CSE."""

from typing import Any, Final

from nir._core import lib
from nir.shader import Shader

_run_pass: Final[Any] = lib.nir_run_pass
_TO_SSA: Final[Any] = lib.NIR_TO_SSA


def _run(shader: Shader, which: Any) -> bool:
    return shader.check(_run_pass(shader.core, which)) > 0


def to_ssa(shader: Shader) -> bool:
    """Leave what a driver starts from: calls inlined, constants folded, I/O blocks split, locals in SSA form."""
    return _run(shader, _TO_SSA)


def propagate_invariant(shader: Shader) -> bool:
    """Make exact whatever an invariant output depends on, through values, memory and branch conditions."""
    return _run(shader, lib.NIR_PROPAGATE_INVARIANT)


def lower_variable_initializers(shader: Shader) -> bool:
    """Turn the initializers of locals, private variables and outputs into stores."""
    return _run(shader, lib.NIR_LOWER_VARIABLE_INITIALIZERS)


def lower_returns(shader: Shader) -> bool:
    """Replace returns by structured control flow."""
    return _run(shader, lib.NIR_LOWER_RETURNS)


def inline_functions(shader: Shader) -> bool:
    """Inline calls, except of noinline functions where the profile honours that, and remove unused functions."""
    return _run(shader, lib.NIR_INLINE_FUNCTIONS)


def split_var_copies(shader: Shader) -> bool:
    """Turn each copy of up to 256 vectors into loads and stores."""
    return _run(shader, lib.NIR_SPLIT_VAR_COPIES)


def split_per_member_structs(shader: Shader) -> bool:
    """Give each member of an I/O block a variable of its own, in the order of slots, locations and components."""
    return _run(shader, lib.NIR_SPLIT_PER_MEMBER_STRUCTS)


def lower_global_vars_to_local(shader: Shader) -> bool:
    """Make the private variables that only the entry point uses its locals."""
    return _run(shader, lib.NIR_LOWER_GLOBAL_VARS_TO_LOCAL)


def lower_vars_to_ssa(shader: Shader) -> bool:
    """Replace the loads and stores of locals by values and phis, where no dynamic index or pointer reaches them."""
    return _run(shader, lib.NIR_LOWER_VARS_TO_SSA)


def opt_constant_folding(shader: Shader) -> bool:
    """Evaluate arithmetic on constants, and drop texture offsets and biases of zero."""
    return _run(shader, lib.NIR_OPT_CONSTANT_FOLDING)


def opt_copy_prop(shader: Shader) -> bool:
    """Read through movs and vecs."""
    return _run(shader, lib.NIR_OPT_COPY_PROP)


def opt_deref(shader: Shader) -> bool:
    """Remove casts and pointer arithmetic that change nothing."""
    return _run(shader, lib.NIR_OPT_DEREF)


def opt_remove_phis(shader: Shader) -> bool:
    """Remove the phis that have only one value."""
    return _run(shader, lib.NIR_OPT_REMOVE_PHIS)


def opt_simplify(shader: Shader) -> bool:
    """opt_constant_folding, opt_copy_prop, opt_deref and opt_remove_phis in one walk."""
    return _run(shader, lib.NIR_OPT_SIMPLIFY)


def opt_dce(shader: Shader) -> bool:
    """Remove the instructions that no side effect depends on."""
    return _run(shader, lib.NIR_OPT_DCE)


def remove_dead_variables(shader: Shader) -> bool:
    """Remove the locals that nothing reads, their stores, and all other dead code."""
    return _run(shader, lib.NIR_REMOVE_DEAD_VARIABLES)


def opt_cse(shader: Shader) -> bool:
    """Replace an instruction by an equal one that dominates it."""
    return _run(shader, lib.NIR_OPT_CSE)
