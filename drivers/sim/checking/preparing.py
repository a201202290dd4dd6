"""Takes a shader to the SSA form that is checked.

`nir.to_ssa` would hide faults: it folds a division by a constant zero, and takes a phi of one value and an undefined
one for that value. So nothing is folded here, and what is undefined is first loaded from a stand-in: a variable that
no pass knows the content of, and that keeps the name of the local.
"""

import nir
from nir.views.datatypes import unwrap

_STAND_IN_MODE = "system"
_FRESH = "writeonly"  # marks the copy that gives a local its first, undefined content


def prepare(shader: nir.Shader) -> None:
    editor = nir.Editor(shader)
    entry = shader.entrypoint
    for function in shader.functions:
        for variable in function.locals:
            _start_undefined(editor.at_start(function), variable)
    for variable in shader.variables:
        if variable.mode == "shader_temp" and entry:
            _start_undefined(editor.at_start(entry), variable)
    for instr in shader.instrs():
        if isinstance(instr, nir.Undef):
            _hide_undef(editor, instr)
        elif isinstance(instr, nir.Deref) and instr.op == "deref_array":
            _keep_component_index(editor, instr)
    for run in (
        nir.inline_functions,
        nir.lower_returns,
        nir.lower_variable_initializers,
        nir.opt_deref,
        nir.split_var_copies,
        nir.split_per_member_structs,
        nir.lower_global_vars_to_local,
        nir.lower_vars_to_ssa,
        nir.opt_copy_prop,
        nir.opt_remove_phis,
        nir.opt_deref,
        nir.lower_vars_to_ssa,
        nir.remove_dead_variables,
    ):
        run(shader)


def is_stand_in(deref: nir.Instr) -> bool:
    variable = deref.variable if isinstance(deref, nir.Deref) and deref.mode == _STAND_IN_MODE else None
    return variable is not None and variable.slot == "NONE"


def is_fresh_start(instr: nir.Intrinsic) -> bool:
    """Whether a store or a copy is what is left of the start of a local that stays in memory."""
    target, indices = instr.operands[0], instr.indices
    is_local = isinstance(target, nir.Deref) and target.mode in ("function_temp", "shader_temp")
    return is_local and _FRESH in (indices.get("access") or indices.get("dst_access") or ())


def _start_undefined(editor: nir.Editor, variable: nir.Variable) -> None:
    uses, type_ = variable.uses, variable.type
    if variable.initializer is not None or not uses or not _is_plain(type_):
        return
    pointer = uses[0].user
    assert isinstance(pointer, nir.Deref)
    stand_in = editor.variable(variable.name or "a variable without a name", type_, _STAND_IN_MODE)
    target, source = (editor.deref_var(each, pointer.bit_size, pointer.num_components) for each in (variable, stand_in))
    editor.intrinsic("copy_deref", target, source, dst_access=[_FRESH])


def _is_plain(type_: nir.Type) -> bool:
    inner = unwrap(type_)[0]
    if isinstance(inner, nir.Struct):
        return all(_is_plain(member.type) for member in inner.members)
    return isinstance(inner, nir.Vector | nir.Matrix)


def _hide_undef(editor: nir.Editor, undef: nir.Undef) -> None:
    base = {1: "bool", 32: "uint"}.get(undef.bit_size, f"uint{undef.bit_size}_t")
    stand_in = editor.variable("", nir.Vector(base, undef.num_components), _STAND_IN_MODE)
    editor.after(undef)
    editor.replace(undef, editor.intrinsic("load_deref", editor.deref_var(stand_in)))


def _keep_component_index(editor: nir.Editor, deref: nir.Deref) -> None:
    """A vector that is indexed at run time stays in memory, where the index is checked."""
    parent = deref.parent
    if isinstance(deref.index, nir.Const) or deref.mode not in ("function_temp", "shader_temp"):
        return
    if isinstance(parent, nir.Deref) and isinstance(parent.type, nir.Vector):
        for use in deref.uses:
            if isinstance(use.user, nir.Intrinsic) and "access" in use.user.indices:
                editor.update(use.user, access=use.user.indices["access"] | {"volatile"})
