"""Makes the arithmetic that feeds an invariant output exact, so that two shaders that compute it alike agree."""

from mypy_extensions import i64

from nir import intr
from nir import reader as r
from nir.builder import Builder
from nir.enums import FP_EXACT, Deref, DerefField, Fp, Kind, Mode, VarField, VarFlag
from nir.opcodes import ALU_OPS
from nir.passes.flow import Flow
from nir.passes.ssa import has_invariant_output
from nir.shader import Shader

_FLAGS = FP_EXACT | Fp.no_recip
_WRITABLE = (Mode.function_temp, Mode.shader_temp, Mode.shader_out, Mode.shared, Mode.ssbo, Mode.global_, Mode.generic)


def propagate_invariant(shader: Shader) -> bool:
    """Make exact whatever an invariant output depends on, through values, memory and branch conditions."""
    if not has_invariant_output(shader):
        return False
    flow = Flow(shader)
    # Values cross calls through pointers, which are not followed: with several functions, all of them count.
    needed = _feeding(flow) if len(shader.functions) == 1 else list(flow.nodes)
    at, b, progress = r.Scanner(shader), Builder(shader), False
    for handle in needed:
        if at.seek(handle) == Kind.alu and ALU_OPS[at.op].fp_math & _FLAGS & ~at.get(r.FLAGS):
            b.set_flags(handle, at.get(r.FLAGS) | _FLAGS)
            progress = True
    if progress:
        b.finish()
    return progress


def _is_invariant(at: r.Scanner, variable: i64) -> bool:
    at.seek(variable)
    return at.get(r.NDATA) > VarField.flags and at.datum(VarField.flags) & VarFlag.invariant != 0


def _target(at: r.Scanner, deref: i64) -> tuple[int, int, bool]:
    """The mode, the variable (0 if it is unknown), and whether the deref may point at something invariant."""
    at.seek(deref)
    mode, member = at.datum(DerefField.mode), -1
    while at.seek(deref) == Kind.deref and at.op != Deref.cast and at.op != Deref.ptr_as_array:
        member = at.datum(DerefField.member) if at.op == Deref.struct else member
        deref = at.source(0)
    if at.kind != Kind.variable or mode != Mode.shader_out:
        return mode, deref if at.kind == Kind.variable else 0, mode == Mode.shader_out
    members = at.datum(VarField.members) if at.get(r.NDATA) > VarField.members else 0
    return (
        mode,
        deref,
        _is_invariant(at, deref) or (members != 0 and (member < 0 or _is_invariant(at, members + member))),
    )


def _accesses(at: r.Scanner, handle: i64) -> list[tuple[int, int, bool]]:
    """The targets of an intrinsic's derefs, in writable memory."""
    at.seek(handle)
    sources = [at.source(index) for index in range(at.get(r.NSRC))]
    targets = [_target(at, source) for source in sources if at.seek(source) == Kind.deref]
    return [target for target in targets if target[0] in _WRITABLE]


def _feeding(flow: Flow) -> list[int]:
    at, roots = flow.at, list(flow.jumps[0])
    writes: dict[int, dict[int, list[int]]] = {mode: {} for mode in _WRITABLE}  # by mode, then by variable
    for handle in flow.nodes:
        if at.seek(handle) == Kind.intrinsic and at.op != intr.load_deref:
            for mode, variable, invariant in _accesses(at, handle):
                writes[mode].setdefault(variable, []).append(handle)
                if invariant:
                    roots.append(handle)
    while roots:
        found, roots = flow.mark(roots), []
        for handle in found:
            if at.seek(handle) == Kind.intrinsic:
                for mode, variable, _ in _accesses(at, handle):
                    for written in [variable, 0] if variable else list(writes[mode]):
                        roots += writes[mode].pop(written, [])
    return [handle for handle in flow.nodes if flow.is_marked(handle)]
