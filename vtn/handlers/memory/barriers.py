"""Barriers, and the memory semantics of other instructions."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Mode, Scope, Semantics, Stage
from nir.generated import intr
from vtn.core import producers
from vtn.core.dispatch import CORE
from vtn.core.ids import Mark
from vtn.core.translator import Translator
from vtn.spirv.generated import enums, op
from vtn.spirv.generated.enums import MemorySemantics
from vtn.tables.lookup import indexed, look_up

SCOPES: Final = {
    enums.Scope.CrossDevice: Scope.device,
    enums.Scope.Device: Scope.device,
    enums.Scope.Workgroup: Scope.workgroup,
    enums.Scope.Subgroup: Scope.subgroup,
    enums.Scope.Invocation: Scope.invocation,
    enums.Scope.QueueFamily: Scope.queue_family,
    enums.Scope.ShaderCallKHR: Scope.shader_call,
}
_SCOPES: Final = indexed(SCOPES)
_BOTH_WAYS: Final[i64] = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent
_STRONGEST: Final[i64] = (
    _BOTH_WAYS | MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory | MemorySemantics.ImageMemory
)
_BUFFERS: Final[i64] = (1 << Mode.ssbo) | (1 << Mode.global_)
RELEASING: Final[i64] = Semantics.rel | Semantics.available
ACQUIRING: Final[i64] = Semantics.acq | Semantics.visible


def scope_of(t: Translator, scope: i64) -> i64:
    found = look_up(_SCOPES, scope)
    if found < 0:
        raise t.invalid(f"unknown scope {scope}")
    return found


def _memory_scope(t: Translator, scope: i64) -> i64:
    """A scope is a constant and no enumerant, so nothing else ties these two to their features."""
    if t.gated and scope == enums.Scope.QueueFamily:
        t.require(("feature", "vk_memory_model"))
    elif t.gated and scope == enums.Scope.Device and t.capabilities.has(enums.Capability.VulkanMemoryModel):
        t.require(("feature", "vk_memory_model_device_scope"))
    return scope_of(t, scope)


def next_scope(t: Translator) -> i64:
    return scope_of(t, t.literal())


def _next_or(t: Translator, strongest: i64) -> i64:
    """A kernel may work out a scope or semantics as it runs, and then gets the strongest."""
    id_ = t.next_id()
    if t.kernel and not t.ids.has(id_, Mark.constant) and t.ids.type_of(id_).is_integer():
        return strongest
    return t.literal_of(id_)


def next_memory_scope(t: Translator) -> i64:
    return _memory_scope(t, _next_or(t, enums.Scope.Device))


def next_semantics(t: Translator) -> i64:
    return _next_or(t, _STRONGEST)


def ordering_of(semantics: i64) -> i64:
    """As NIR's `Semantics`."""
    ordering: i64 = 0
    if (semantics & (MemorySemantics.Acquire | _BOTH_WAYS)) != 0:
        ordering |= Semantics.acq
    if (semantics & (MemorySemantics.Release | _BOTH_WAYS)) != 0:
        ordering |= Semantics.rel
    if (semantics & MemorySemantics.MakeAvailable) != 0:
        ordering |= Semantics.available
    if (semantics & MemorySemantics.MakeVisible) != 0:
        ordering |= Semantics.visible
    return ordering


def modes_of(t: Translator, semantics: i64) -> i64:
    """The set of NIR's modes that its storage classes name."""
    modes: i64 = 0
    if (semantics & MemorySemantics.UniformMemory) != 0:
        modes |= _BUFFERS
    if (semantics & MemorySemantics.ImageMemory) != 0:
        modes |= 1 << Mode.image
    if (semantics & MemorySemantics.WorkgroupMemory) != 0:
        modes |= 1 << Mode.shared
    if (semantics & MemorySemantics.OutputMemory) != 0:
        modes |= (1 << Mode.shader_out) | (1 << Mode.task_payload if t.stage == Stage.task else 0)
    if (semantics & MemorySemantics.CrossWorkgroupMemory) != 0 and not t.vulkan:
        modes |= 1 << Mode.global_
    if (semantics & MemorySemantics.AtomicCounterMemory) != 0 and not t.vulkan:
        modes |= 1 << Mode.ssbo
    return modes


def own_modes(mode: i64) -> i64:
    """What an access through a pointer of this mode orders."""
    if mode == Mode.ubo or mode == Mode.ssbo or mode == Mode.global_:
        return _BUFFERS
    if mode == Mode.generic:
        return _BUFFERS | (1 << Mode.shared)
    return 1 << mode if mode > Mode.shader_in else i64(0)


def barrier(t: Translator, execution: i64, scope: i64, ordering: i64, modes: i64) -> None:
    """One that neither waits nor orders any memory is left out."""
    if ordering == 0 or modes == 0:
        if execution == Scope.none:
            return
        scope = ordering = modes = 0
    b = t.b
    b.start_intrinsic(intr.barrier, 0, 0)
    b.word(execution)
    b.member(scope, ordering, modes)


def make_visible(t: Translator, scope: i64, mode: i64) -> None:
    """Mesa has this acquire too, which it need not. The simulator's checks must know the difference."""
    ordering = i64(Semantics.visible) if t.options.keep_undefined else ACQUIRING | Semantics.operand
    barrier(t, Scope.none, _memory_scope(t, scope), ordering, own_modes(mode))


def make_available(t: Translator, scope: i64, mode: i64) -> None:
    ordering = i64(Semantics.available) if t.options.keep_undefined else RELEASING | Semantics.operand
    barrier(t, Scope.none, _memory_scope(t, scope), ordering, own_modes(mode))


def memory_barrier(t: Translator) -> None:
    scope, semantics = next_memory_scope(t), next_semantics(t)
    barrier(t, Scope.none, scope, ordering_of(semantics), modes_of(t, semantics))


CORE.add(memory_barrier, op.MemoryBarrier)


def control_barrier(t: Translator) -> None:
    execution, scope, semantics = next_scope(t), next_memory_scope(t), next_semantics(t)
    if semantics == 0 and execution >= Scope.workgroup and producers.omits_barrier_semantics(t):
        execution = scope = Scope.workgroup
        semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
    if t.stage == Stage.tess_ctrl or t.stage == Stage.task or t.stage == Stage.mesh:
        semantics |= MemorySemantics.AcquireRelease | MemorySemantics.OutputMemory
        scope = max(scope, i64(Scope.workgroup))
    barrier(t, execution, scope, ordering_of(semantics), modes_of(t, semantics))


CORE.add(control_barrier, op.ControlBarrier)
