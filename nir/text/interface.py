"""All that a shader takes and gives, as text for a person who is about to run it."""

from array import array
from collections.abc import Iterator

from nir.shader import Shader
from nir.views.datatypes import Array, Matrix, Struct, Type, unwrap
from nir.views.interface import Descriptor, SpecConstant, Varying

_DEEPEST_INDENT = 16


def describe_interface(shader: Shader) -> str:
    """Its specialisation constants, resources with their members, push constants, inputs and outputs."""
    interface = shader.interface
    size = interface.workgroup_size
    lines = [f'{interface.stage} shader "{shader.info["name"] or "main"}"']
    lines[0] += f", workgroups of {size[0]} x {size[1]} x {size[2]}" if size else ""
    shown: set[Type] = set()
    is_kernel, block = interface.stage == "kernel", interface.push_constants
    sections = {
        "specialisation constants": list(map(_spec_constant, interface.spec_constants)),
        "arguments": list(_arguments(shader, shown)) if is_kernel else [],
        "resources": [line for each in interface.descriptors if not is_kernel for line in _descriptor(each, shown)],
        "push constants": [f"{block}, {block.size} bytes", *_members(block, shown)] if block else [],
        "inputs": list(map(_varying, interface.inputs)),
        "outputs": list(map(_varying, interface.outputs)),
        "system values": [f"{each.type} {each.name or each.slot}" for each in interface.system_values],
    }
    for title, rows in sections.items():
        lines += [f"{title}:", *(f"  {row}" for row in rows)] if rows else []
    return "".join(_escaped(line.rstrip()) + "\n" for line in lines)


def _escaped(line: str) -> str:
    """Names come from a module, so a terminal must not act on them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def _spec_constant(constant: SpecConstant) -> str:
    value = str(constant.value).lower()
    if str(constant.type) == "float":  # The fewest digits that give the same float.
        texts = (f"{constant.value:.{digits}g}" for digits in range(6, 10))
        value = next((text for text in texts if array("f", [float(text)])[0] == constant.value), value)
    declaration = f"{constant.type} {constant.name}".rstrip()
    return f"id {constant.id}: {declaration} = {value} ({'given' if constant.given else 'default'})"


def _arguments(shader: Shader, shown: set[Type]) -> Iterator[str]:
    variables = [v for v in shader.variables if v.mode in ("uniform", "image") and not v.fields["inline_sampler"]]
    for variable in sorted(variables, key=lambda variable: variable.location):
        yield f"{variable.location}: {variable.type} {variable.name}"
        yield from _members(variable.type, shown)


def _descriptor(descriptor: Descriptor, shown: set[Type]) -> Iterator[str]:
    words = [*sorted(descriptor.access), descriptor.kind.replace("_", " "), str(descriptor.type), descriptor.name]
    length = "" if descriptor.length == 1 else f"[{descriptor.length or ''}]"
    yield f"set {descriptor.set}, binding {descriptor.binding}: {' '.join(filter(None, words))}{length}"
    yield from _members(descriptor.type, shown)


def _varying(varying: Varying) -> str:
    place = varying.slot if varying.location is None else f"location {varying.location}"
    place += f", component {varying.component}" if varying.component else ""
    return f"{place}: {varying.type} {varying.name}"


def _members(type_: Type, shown: set[Type]) -> Iterator[str]:
    """Each with its offset in its struct. A struct inside a block is spelt out only where it is first met."""
    pending = _rows(type_, 1)
    while pending:
        depth, text, inner = pending.pop()
        yield "  " * min(depth, _DEEPEST_INDENT) + text
        if inner not in shown:
            shown.add(inner)
            pending += _rows(inner, depth + 1)


def _rows(type_: Type, depth: int) -> list[tuple[int, str, Type]]:
    """The members of a struct, last first."""
    if not isinstance(type_, Struct):
        return []
    rows = []
    for index, (member, offset) in enumerate(zip(type_.members, type_.offsets, strict=True)):
        inner = unwrap(member.type)[0]
        notes = [f"stride {member.type.step}"] if isinstance(member.type, Array) else []
        if isinstance(inner, Matrix) and inner.stride:
            notes.append(f"{'rows' if inner.row_major else 'columns'} {inner.stride} bytes apart")
        declaration = f"offset {offset}: {member.type} {member.name or f'field{index}'}"
        rows.append((depth, ", ".join([declaration, *notes]), inner))
    return rows[::-1]
