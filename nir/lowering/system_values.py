"""Replaces the variables of system values by intrinsics."""

from functools import reduce

from nir.edit.editor import Editor, instr_pass
from nir.passes.ssa import split_per_member_structs, split_var_copies
from nir.shader import Shader
from nir.tables.slots import SYSTEM_VALUE_LOADS
from nir.views.datatypes import Array, Matrix, Type, Vector
from nir.views.nodes import Const, Deref, Instr, Intrinsic, Variable


def lower_system_values(shader: Shader) -> bool:
    """Turn each load of a system value into its intrinsic, such as `load_vertex_id`. The variables stay declared."""
    steps = [split_var_copies(shader), split_per_member_structs(shader), _lower_loads(shader)]
    return any(steps)


@instr_pass
def _lower_loads(b: Editor, load: Instr) -> Instr | None:
    if not isinstance(load, Intrinsic) or load.op != "load_deref":
        return None
    deref = load.operands[0]
    variable = deref.variable if isinstance(deref, Deref) and deref.mode == "system" else None
    if variable is None or variable.slot not in SYSTEM_VALUE_LOADS:
        return None
    path = [deref]
    while isinstance(path[-1], Deref) and path[-1].parent is not None:
        path.append(path[-1].parent)
    indices = [step.operands[1] for step in reversed(path[:-1]) if step.op == "deref_array"]
    if len(indices) != len(path) - 1:
        return None
    volatile = "volatile" in load.indices["access"] or "volatile" in variable.access
    if variable.slot == "SYSTEM_VALUE_HELPER_INVOCATION" and volatile:  # it changes when the invocation is demoted
        value: Instr = b.is_helper_invocation()
    else:
        value = _part(b, variable, variable.type, indices, 0)
    b.replace(load, value if value.bit_size == load.bit_size else b.b2b32(value))
    for step in path:
        if not step.uses:
            b.remove(step)
    return None


def _part(b: Editor, variable: Variable, type_: Type, indices: list[Instr], column: int) -> Instr:
    """An index that is chosen at run time becomes a choice among all of the elements."""
    if not indices:
        assert isinstance(type_, Vector)
        return _whole(b, variable, type_, column)
    index, *rest = indices
    assert isinstance(type_, Array | Matrix | Vector)
    count = (
        type_.components if isinstance(type_, Vector) else type_.columns if isinstance(type_, Matrix) else type_.length
    )
    count = max(min(count, 16), 1)
    numbers = [min(index.values[0], count - 1)] if isinstance(index, Const) else range(count)
    if isinstance(type_, Vector):
        vector = _whole(b, variable, type_, column)
        elements: list[Instr] = [b.swizzle(vector, [number]) for number in numbers]
    else:
        elements = [_part(b, variable, type_.element, rest, number) for number in numbers]
    chosen = elements[0]
    for number, element in zip(numbers[1:], elements[1:], strict=True):
        chosen = b.bcsel(b.ieq(index, number), element, chosen)
    return chosen


def _whole(b: Editor, variable: Variable, type_: Vector, column: int) -> Instr:
    if variable.slot == "SYSTEM_VALUE_INSTANCE_INDEX":
        return b.iadd(b.load_instance_id(), b.load_base_instance())
    op = SYSTEM_VALUE_LOADS[variable.slot]
    if op in ("load_subgroup_size", "load_subgroup_invocation"):
        return b.intrinsic(op) if type_.bit_size == 32 else b.alu(f"u2u{type_.bit_size}", b.intrinsic(op))
    loaded = b.intrinsic(op, bit_size=type_.bit_size, num_components=type_.components)
    if "column" in loaded.indices:
        b.update(loaded, column=column)
    return loaded


def lower_compute_system_values(shader: Shader) -> bool:
    """After `lower_system_values`: work out the global id, the local index and a fixed workgroup size from the rest."""
    info, fixed = shader.info, shader.workgroup_size

    def size(b: Editor, bits: int) -> Instr:
        if fixed and not info["workgroup_size_variable"]:
            return b.const(*fixed, bit_size=bits)
        return b.load_workgroup_size(bit_size=bits, num_components=3)

    def lower_compute_system_values(b: Editor, load: Instr) -> Instr | None:
        bits = load.bit_size
        if load.op == "load_workgroup_size" and load.num_components == 3:
            return size(b, bits) if fixed and not info["workgroup_size_variable"] else None
        if load.op not in ("load_global_invocation_id", "load_local_invocation_index"):
            return None
        local, sizes = b.load_local_invocation_id(bit_size=bits, num_components=3), size(b, bits)
        if load.op == "load_local_invocation_index":
            x, y, z = (b.swizzle(local, axis) for axis in "xyz")
            return b.iadd(x, b.imul(b.swizzle(sizes, "x"), b.iadd(y, b.imul(b.swizzle(sizes, "y"), z))))
        parts = [b.imul(b.load_workgroup_id(bit_size=bits, num_components=3), sizes), local]
        if info["stage"] == "kernel":
            parts.append(b.load_base_global_invocation_id(bit_size=bits, num_components=3))
        whole = reduce(b.iadd, parts)
        return whole if load.num_components == 3 else b.swizzle(whole, range(load.num_components))

    return instr_pass(lower_compute_system_values)(shader)
