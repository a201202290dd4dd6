"""The names and values of a shader's variables, of what its instructions read and write, and of its SSA values."""

from collections.abc import Callable
from typing import Any

import numpy as np

import nir
from drivers.formats import Array
from drivers.inputs.dtypes import dtype_of, member_names, scalar_dtype
from drivers.sim.compiler import Compiler
from drivers.sim.debug.listing import Line
from drivers.sim.debug.probes import Probes
from drivers.sim.lanes import Mask, at_lane, signed
from drivers.sim.machine import Machine
from drivers.sim.memory.access import Access
from drivers.sim.memory.paths import Path
from nir.tables.opcodes import ALU_OPS

Reader = Callable[[Machine, Array], Array]  # a variable in each of some lanes, which are given by number
Root = nir.Variable | nir.Intrinsic  # a variable, or the load_param of a pointer

_READABLE = (
    *("function_temp", "shader_temp", "shared", "shader_in", "shader_out", "system", "push_const"),
    *("task_payload", "shader_call_data", "ray_hit_attrib", "hit_object_attrib"),
)
_TEMPORARIES = ("", "param", "return_tmp")  # what glslang and the translator call their own locals
_RESULT_BASES = {row.name: row.dest.base for row in ALU_OPS}


def typed(bits: Array, base: str) -> Array:
    """Bit patterns as numbers of a base."""
    if base == "bool" or bits.dtype == bool:
        return bits.astype(bool)
    return bits.view(f"{scalar_dtype(base).kind}{bits.itemsize}")


def base_of(value: nir.Instr) -> str:
    """NIR's values have no type, so this is the likeliest."""
    while isinstance(value, nir.Alu) and (value.op in ("mov", "bcsel") or value.op.startswith("vec")):
        value = value.operands[-1]
    if isinstance(value, nir.Alu):
        return _RESULT_BASES[value.op]
    if isinstance(value, nir.Tex):
        return value.dest_type.rstrip("0123456789")
    pointer = value.named.get("deref") if isinstance(value, nir.Intrinsic) else None
    if isinstance(pointer, nir.Deref) and isinstance(pointer.type, nir.Vector):
        return pointer.type.base
    is_float = any(isinstance(use.user, nir.Alu) and use.user.op.startswith("f") for use in value.uses)
    return "float" if is_float else "uint"


def root_of(deref: nir.Instr) -> Root | None:
    while isinstance(deref, nir.Deref):
        if deref.parent is None:
            return deref.variable
        deref = deref.parent
    return deref if isinstance(deref, nir.Intrinsic) and deref.op == "load_param" else None


def name_of(root: Root) -> str:
    if isinstance(root, nir.Variable):
        return root.name
    index, params = root.indices["param_idx"], root.function.params
    # A function's result goes through a first parameter, which has no name and is only stored to.
    users = (use.user for cast in root.uses for use in cast.user.uses)
    is_result = index == 0 and all(isinstance(user, nir.Instr) and user.op == "store_deref" for user in users)
    return params[index].name or ("return" if is_result else "")


def is_temporary(root: Root | None) -> bool:
    """Whether a compiler made it, and not the shader's author."""
    is_local = isinstance(root, nir.Intrinsic) or (root is not None and root.mode == "function_temp")
    return is_local and root is not None and name_of(root) in _TEMPORARIES


def spelling(c: Compiler, deref: nir.Instr, buffers: dict[Any, str]) -> Callable[[Machine, int], str]:
    """What a deref is called in a lane, such as `items[3].x`. `buffers` has their names by set and binding."""
    parts: list[str | int] = []  # text, and the slots of indices, from the last to the first
    while isinstance(deref, nir.Deref) and (parent := deref.parent) is not None:
        index, whole = deref.index, parent.type if isinstance(parent, nir.Deref) else None
        if isinstance(index, nir.Const) and isinstance(whole, nir.Vector) and index.values[0] < whole.components <= 4:
            parts.append("." + "xyzw"[index.values[0]])
        elif index is not None:
            parts += ["]", c.slot(index), "["]
        elif deref.member is not None and isinstance(whole, nir.Struct):
            parts.append("." + member_names(whole)[deref.member])
        pointee, deref = deref.type, parent
    if (root := root_of(deref)) is not None:
        parts.append(name_of(root))
    elif deref.op == "load_vulkan_descriptor" and isinstance(binding := deref.operands[0], nir.Intrinsic):
        name = buffers.get((binding.indices.get("desc_set"), binding.indices.get("binding")), "")
        parts += ["]", c.slot(binding.operands[0]), name] if name.endswith("[") else [name]
    else:
        parts.append(f"({pointee} *)")
    parts.reverse()

    def spell(m: Machine, lane: int) -> str:
        words = (part if isinstance(part, str) else str(signed(at_lane(m.values[part], lane))[0]) for part in parts)
        return "".join(words).removeprefix(".")

    return spell


def buffer_names(shader: nir.Shader) -> dict[Any, str]:
    """How the paths into each buffer start. A block without a variable's name is known by its members alone."""
    names = {}
    for each in shader.interface.descriptors:
        is_known = isinstance(each.type, nir.Struct) and all(member.name for member in each.type.members)
        name = each.name or ("" if is_known and each.length == 1 else f"binding_{each.set}_{each.binding}")
        names[each.set, each.binding] = name if each.length == 1 else name + "["
    return names


class Scope:
    """The variables that a line of a function can see, by name. Buffers are left out: the caller has their arrays."""

    def __init__(self, probes: Probes, function: nir.Function, line: Line) -> None:
        self.readers: dict[str, Reader] = {}  # filled when the function is compiled
        self.roots: dict[str, Root] = {}
        self._pointees: dict[Root, nir.Deref] = {}
        for variable in probes.shader.variables:
            if variable.mode in _READABLE and variable.uses:
                is_bare = not variable.name and isinstance(variable.type, nir.Struct)
                names = member_names(variable.type) if is_bare and isinstance(variable.type, nir.Struct) else []
                self.roots |= dict.fromkeys(names or [variable.name], variable)
        runs = probes.listing.runs[function]
        # Of several locals with one name, the one that the code nearest above uses is the likeliest to be in scope.
        above = sorted((run for run in runs if run.line <= line), key=lambda run: run.line)
        params = [instr for instr in function.instrs() if instr.op == "load_param"]
        casts = [use.user for param in params for use in param.uses]
        for deref in casts + [operand for run in above for instr in run.instrs for operand in instr.operands]:
            root = root_of(deref) if isinstance(deref, nir.Deref) and deref.mode in _READABLE else None
            if root is not None and name_of(root) and not is_temporary(root):
                self.roots[name_of(root)] = root
                if isinstance(deref, nir.Deref) and deref.parent == root:
                    self._pointees[root] = deref
        self.roots = {name: root for name, root in self.roots.items() if name not in ("", "return")}
        if params:
            probes.after(params[-1], self._compile)
        else:
            probes.at_start(function.blocks[0], self._compile)

    def _compile(self, c: Compiler) -> None:
        for name, root in self.roots.items():
            if isinstance(root, nir.Variable):
                storage = c.pointers.storage(root)
                path = Path(storage, storage.mode, c.pointers.laid_out(root.type, root.mode))
            else:
                cast = self._pointees[root]
                path = Path(root, cast.mode, c.pointers.laid_out(cast.type, cast.mode))
            if name != name_of(root) and isinstance(block := path.type, nir.Struct):
                index = member_names(block).index(name)
                path = path._replace(type=block.members[index].type, offset=block.offsets[index])
            self.readers[name] = _reader(Access(c, path), path)


def _reader(access: Access, path: Path) -> Reader:
    assert path.type is not None
    dtype, is_bool = dtype_of(path.type), getattr(path.type, "base", "") == "bool"

    def read(m: Machine, lanes: Array) -> Array:
        data, chosen = np.zeros((len(lanes), dtype.itemsize), np.uint8), np.zeros(m.lanes, bool)
        chosen[lanes] = True
        for region, offset, part in access.roots(m, path.offset, Mask(chosen, len(lanes))):
            memory, own = region.view(data.dtype), part.bits[lanes]
            starts = np.broadcast_to(region.absolute(offset), m.lanes)[lanes[own]]
            if starts.max() + dtype.itemsize > len(memory):  # Fewer push constants are given than are declared.
                memory = np.pad(memory, (0, starts.max() + dtype.itemsize - len(memory)))
            data[own] = np.lib.stride_tricks.sliding_window_view(memory, dtype.itemsize)[starts]
        values: Array = np.ndarray(len(lanes), dtype, data)
        return values != 0 if is_bool else values

    return read


def show(value: Any) -> str:
    """A number, or a vector or array of them, on one line."""
    if isinstance(value, np.ndarray):
        return f"({', '.join(map(show, value))})"
    return str(value).lower()
