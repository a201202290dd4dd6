"""Warnings of what is undefined when invocations diverge: barriers, derivatives and descriptor indices."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nir.analysis.divergence import Cause, divergence_analysis
from nir.edit.editor import Editor, instr_pass
from nir.lowering.scalar import lower_alu_to_scalar, lower_phis_to_scalar
from nir.passes.ssa import opt_cse, opt_simplify, to_ssa
from nir.shader import Shader
from nir.views.control import If, Loop
from nir.views.datatypes import Array
from nir.views.nodes import Deref, Instr, Intrinsic, Jump, Location, Src, Tex, Variable

_DERIVATIVES = ("ddx", "ddy", "ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse")
_IMPLICIT_LEVEL = ("tex", "txb", "lod")
_CONVERGENT = frozenset(("barrier", *_DERIVATIVES, *_IMPLICIT_LEVEL))
_INVOCATION_IDS = ("SYSTEM_VALUE_LOCAL_INVOCATION_ID", "SYSTEM_VALUE_GLOBAL_INVOCATION_ID")
_JUMPS = {"break": "leave a loop or a function", "continue": "go on to the next trip", "return": "return"}
_JUMPS |= {"halt": "end", "terminate": "end"}
_MOST_CAUSES = 12  # a longer chain loses its middle


class Note(NamedTuple):
    text: str
    location: Location | None

    def __str__(self) -> str:
        file, line, _ = self.location or ("", 0, 0)
        return f"{file}:{line}: {self.text}" if file and line else f"line {line}: {self.text}" if line else self.text


class Lint(NamedTuple):
    """`kind` is "barrier", "derivative" or "descriptor". `causes` lead back to what differs between invocations."""

    kind: str
    what: Note
    causes: list[Note]

    def __str__(self) -> str:
        return "\n  ".join(map(str, [self.what, *self.causes]))


def lint(shader: Shader) -> list[Lint]:
    """What may go wrong when the shader's invocations diverge. The shader, in any form, is left as it is."""
    shader = shader.clone()
    Editor(shader).set_info(honor_dont_inline=False)
    to_ssa(shader)
    if not any(_suspects(shader)):
        return []
    _separate_components(shader)
    instrs = [instr for instr in _suspects(shader) if instr.block.reachable]
    found = [*_barriers(shader, instrs), *_derivatives(shader, instrs), *_descriptors(shader, instrs)]
    distinct = {str(each): each for each in found}  # inlining repeats what a function holds
    return sorted(distinct.values(), key=lambda each: each.what.location or ())


def _suspects(shader: Shader) -> Iterator[Intrinsic | Tex]:
    """The instructions that divergence can make undefined."""
    for instr in shader.instrs():
        if isinstance(instr, (Intrinsic, Tex)) and (instr.op in _CONVERGENT or any(_unmarked_indices(instr))):
            yield instr


def _separate_components(shader: Shader) -> None:
    """A vector is divergent if any component is, which would blame an id's y in a workgroup that is one row high."""
    size = None if shader.info["workgroup_size_variable"] else shader.workgroup_size

    def settle_ids(b: Editor, load: Instr) -> Instr | None:
        deref = load.operands[0] if load.op == "load_deref" else None
        variable = deref.variable if isinstance(deref, Deref) else None
        if not size or not isinstance(deref, Deref) or variable is None or variable.slot not in _INVOCATION_IDS:
            return None
        axes = range(load.num_components) if deref.index is None else deref.srcs[1].constant or ()
        if all(axis > 2 or size[axis] > 1 for axis in axes):
            return None
        group = b.after(load).load_workgroup_id(bit_size=load.bit_size, num_components=3)
        return b.vec(
            *(b.swizzle(load, [i]) if size[axis] > 1 else b.swizzle(group, [axis]) for i, axis in enumerate(axes))
        )

    for run in instr_pass(settle_ids), lower_alu_to_scalar, lower_phis_to_scalar, opt_simplify, opt_cse:
        run(shader)


def _barriers(shader: Shader, instrs: list[Intrinsic | Tex]) -> Iterator[Lint]:
    barriers = [i for i in instrs if isinstance(i, Intrinsic) and i.indices.get("execution_scope") == "WORKGROUP"]
    if shader.workgroup_size == (1, 1, 1) and not shader.info["workgroup_size_variable"]:
        barriers = []
    return _under_control(shader, barriers, "barrier", "workgroup", "a workgroup barrier")


def _derivatives(shader: Shader, instrs: list[Intrinsic | Tex]) -> Iterator[Lint]:
    explicit = [instr for instr in instrs if instr.op in _DERIVATIVES]
    yield from _under_control(shader, explicit, "derivative", "quad", "a derivative")
    implicit = [instr for instr in instrs if instr.op in _IMPLICIT_LEVEL]
    yield from _under_control(shader, implicit, "derivative", "quad", "a texture access with an implicit derivative")


def _under_control(shader: Shader, instrs: Sequence[Instr], kind: str, scope: str, what: str) -> Iterator[Lint]:
    if instrs:
        divergence = divergence_analysis(shader, scope)
        for instr in instrs:
            if causes := divergence.control_causes(instr):
                text = f"{what} is under divergent control flow: only part of a {scope} may reach it"
                yield Lint(kind, Note(text, instr.location), _notes(causes))


def _descriptors(shader: Shader, instrs: list[Intrinsic | Tex]) -> Iterator[Lint]:
    indexed = [(instr, name, index) for instr in instrs for name, index in _unmarked_indices(instr)]
    if indexed:
        divergence = divergence_analysis(shader)
        for instr, name, index in indexed:
            if causes := divergence.causes(index):
                text = f"the descriptor index of {name} is divergent, and the access is not marked NonUniform"
                yield Lint("descriptor", Note(text, instr.location), _notes(causes))


def _unmarked_indices(instr: Intrinsic | Tex) -> Iterator[tuple[str, Src]]:
    """The indices that choose an access's descriptors, but for constants and those that it marks as non-uniform."""
    for role, operand in instr.named.items():
        if isinstance(instr, Tex):
            wanted = role.endswith("_deref") and f"{role.partition('_')[0]}_non_uniform" not in instr.flags
            wanted &= role.startswith("texture") or operand != instr.named.get("texture_deref")
        else:
            access = instr.indices.get(f"{role}_access", instr.indices.get("access"))
            wanted = (
                access is not None and "non-uniform" not in access and (isinstance(operand, Deref) or role == "block")
            )
        if wanted:
            yield from ((name, index) for name, index in _indices_behind(operand) if index.constant is None)


def _indices_behind(value: Instr) -> Iterator[tuple[str, Src]]:
    while True:
        if isinstance(value, Deref) and value.parent is not None:
            variable = value.variable
            if value.index is not None and variable is not None and _holds_descriptors(value, variable):
                yield variable.name or f"set {variable.descriptor_set}, binding {variable.binding}", value.srcs[1]
        elif isinstance(value, Intrinsic) and value.op == "vulkan_resource_index":
            yield "set {desc_set}, binding {binding}".format(**value.indices), value.srcs[0]
            return
        elif value.op == "vulkan_resource_reindex":
            yield "a buffer", value.srcs[1]
        elif value.op not in ("load_vulkan_descriptor", "mov"):
            return
        value = value.operands[0]


def _holds_descriptors(element: Deref, variable: Variable) -> bool:
    is_resource = variable.mode in ("uniform", "image") and "default_block" not in variable.flags
    return is_resource and isinstance(variable.type, Array) and not element.type.size


def _notes(causes: list[Cause]) -> list[Note]:
    """The branches, and the origin. Of the arithmetic between them, one step for each line of source is enough."""
    notes: list[Note] = []
    causes = [cause for cause in causes if not isinstance(cause, Loop)]  # its break comes next, and says it all
    for (is_step, place), group in groupby(causes, lambda cause: (_is_step(cause, causes), _location(cause))):
        run = list(group)
        if not is_step or not notes or place is None or place != notes[-1].location:
            notes += [Note(_described(cause, cause is causes[-1]), place) for cause in (run[:1] if is_step else run)]
    if len(notes) > _MOST_CAUSES:
        notes[_MOST_CAUSES // 2 : -_MOST_CAUSES // 2] = [Note(f"({len(notes) - _MOST_CAUSES} more steps)", None)]
    return notes


def _is_step(cause: Cause, causes: list[Cause]) -> bool:
    return isinstance(cause, Instr) and bool(cause.bit_size) and cause is not causes[-1]


def _location(cause: Cause) -> Location | None:
    if isinstance(cause, If):
        cause = cause.condition
    place = cause.location if isinstance(cause, Instr) else None
    return place and place._replace(column=0)


def _described(cause: Cause, is_origin: bool) -> str:
    if isinstance(cause, If):
        return "because invocations may take different sides of this branch"
    if isinstance(cause, Variable):
        return f"because {cause.name or 'a variable'} may hold different values"
    assert isinstance(cause, Instr)
    if isinstance(cause, Jump) or cause.op == "terminate":
        return f"because only some invocations may {_JUMPS[cause.op]} here"
    if not is_origin:
        return f"which depends on {'a choice between paths' if cause.op == 'phi' else f'this {cause.op}'}"
    pointer = cause.operands[-1] if cause.op in ("load_deref", "copy_deref") else None
    variable = pointer.variable if isinstance(pointer, Deref) else None
    origin = f"this {cause.op}" if variable is None else variable.name or variable.slot
    return f"which comes from {origin}, and that differs between invocations"
