"""Makes a shader that a pass miscompiles small, by taking away whatever the fault does not need."""

from collections.abc import Callable, Iterator
from functools import partial

import nir
from drivers.errors import Error

Edit = Callable[[nir.Editor], None]

_ATTEMPTS = 600
_CLEANING = (nir.opt_copy_prop, nir.opt_dce, nir.remove_dead_variables)


def reduce(shader: nir.Shader, shows_fault: Callable[[nir.Shader], bool]) -> nir.Shader:
    """Edits are tried in runs that halve in length, as in delta debugging (Zeller and Hildebrandt, 2002)."""
    attempts, size = 0, -1
    while size != (size := _size(shader)):
        for edits_of in (_removals, _branches, _replacements):
            count = len(list(edits_of(shader)))
            step = max(count // 2, 1)
            while step:
                start = 0
                while start < count and attempts < _ATTEMPTS:
                    attempts += 1
                    smaller = _edited(shader, edits_of, slice(start, start + step), shows_fault)
                    if smaller:
                        shader, count = smaller, len(list(edits_of(smaller)))
                    else:
                        start += step
                step //= 2
    return shader


def _size(shader: nir.Shader) -> int:
    """Constants are free, since an edit may make one."""
    instrs = sum(not isinstance(instr, nir.Const) for instr in shader.instrs())
    return instrs + sum(len(function.blocks) for function in shader.functions)


def _edited(
    shader: nir.Shader,
    edits_of: Callable[[nir.Shader], Iterator[Edit]],
    chosen: slice,
    shows_fault: Callable[[nir.Shader], bool],
) -> nir.Shader | None:
    copy = shader.clone()
    try:
        for edit in list(edits_of(copy))[chosen]:
            edit(nir.Editor(copy))
        nir.validate(copy)
        for clean in _CLEANING:
            clean(copy)
        return copy if _size(copy) < _size(shader) and shows_fault(copy) else None
    except (nir.Error, Error):  # The edits do not go together, or the pass does not take their result.
        return None


def _removals(shader: nir.Shader) -> Iterator[Edit]:
    """Stores and other instructions that are there for their effect."""
    for instr in shader.instrs():
        if isinstance(instr, nir.Intrinsic | nir.Call) and not instr.uses:
            yield partial(nir.Editor.remove, node=instr)


def _branches(shader: nir.Shader) -> Iterator[Edit]:
    """Each if and loop goes, or an if gives way to one of its arms."""
    bodies = [function.body for function in shader.functions]
    for body in bodies:  # doubles as the queue
        for node in body[1::2]:
            if isinstance(node, nir.If):
                bodies += [node.then_body, node.else_body]
                yield from (partial(_keep_arm, node, arm) for arm in (node.then_body, node.else_body))
            elif isinstance(node, nir.Loop):
                bodies.append(node.body)
                yield partial(nir.Editor.remove, node=node)


def _keep_arm(if_: nir.If, arm: list[nir.Block | nir.If | nir.Loop], editor: nir.Editor) -> None:
    after, last = if_.next, arm[-1]
    assert isinstance(after, nir.Block) and isinstance(last, nir.Block)
    if last.jump:
        raise Error("the arm leaves a loop")
    copies = editor.before(if_).clone(arm)
    for phi in after.phis:
        value = phi.incoming[last]
        editor.replace(phi, copies.get(value, value))
    editor.remove(if_)


def _replacements(shader: nir.Shader) -> Iterator[Edit]:
    """Each value gives way to a constant, or to an operand of its size. The last come first, since they free most."""
    for instr in reversed(list(shader.instrs())):
        if isinstance(instr, nir.Alu | nir.Phi | nir.Intrinsic | nir.Tex) and instr.uses:
            yield partial(_replace, instr, None)
            for operand in instr.operands if isinstance(instr, nir.Alu) else ():
                if (operand.bit_size, operand.num_components) == (instr.bit_size, instr.num_components):
                    yield partial(_replace, instr, operand)


def _replace(instr: nir.Instr, other: nir.Instr | None, editor: nir.Editor) -> None:
    if not instr.removed and not (other and other.removed):
        is_float = any(use.user.op.startswith("f") for use in instr.uses if isinstance(use.user, nir.Alu))
        one = 1.0 if is_float and instr.bit_size >= 16 else 1
        editor.replace(
            instr, other or editor.before(instr).const(*[one] * instr.num_components, bit_size=instr.bit_size)
        )
