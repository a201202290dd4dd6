"""Blocks and their layouts, shared memory, and the payloads that stages pass on."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.enums import Mode, Stage
from vtn.core.types import Kind, Trait, Type
from vtn.requirements.survey.layouts import Has, aligned, capped
from vtn.requirements.survey.state import Survey
from vtn.spirv.generated.enums import Capability

_SMALL_STORAGE: Final = {  # These are the features for 8 and for 16 bits.
    Mode.ssbo: ("storage_buffer_8bit", "storage_buffer_16bit"),
    Mode.global_: ("storage_buffer_8bit", "storage_buffer_16bit"),
    Mode.constant: ("storage_buffer_8bit", "storage_buffer_16bit"),  # This is a shader record.
    Mode.ubo: ("uniform_buffer_8bit", "uniform_buffer_16bit"),
    Mode.push_const: ("push_constant_8bit", "push_constant_16bit"),
    Mode.shared: ("workgroup_memory_explicit_layout_8bit", "workgroup_memory_explicit_layout_16bit"),
}


@final
@mypyc_attr(free_list_len=1)
class Memory:
    """The bytes that a workgroup holds."""

    def __init__(self) -> None:
        self.plain: i64 = 0  # Plain shared variables follow each other.
        self.blocks: i64 = 0  # Shared blocks alias each other, so the largest counts.
        self.payload: i64 = 0
        self.start: i64 = 0  # This is the first variable that takes any.
        self.reserved: tuple[str, ...] = ()  # These limits say what the driver takes for the features in use.

    def shared(self) -> i64:
        return self.plain + self.blocks

    def add_shared(self, s: Survey, type_: Type) -> None:
        layout = s.layouts.of(type_)
        self.start = self.start or s.t.start
        if s.t.kernel:
            self.plain = aligned(self.plain, type_.align) + type_.size
        elif (type_.traits & Trait.block) != 0:
            self.blocks = max(self.blocks, layout.extent)
        else:
            self.plain = capped(aligned(self.plain, layout.align) + layout.size)

    def add_payload(self, s: Survey, type_: Type) -> None:
        self.start = self.start or s.t.start
        self.payload = max(self.payload, s.layouts.of(type_).size)

    def reserve(self, limit: str) -> None:
        if limit not in self.reserved:
            self.reserved = (*self.reserved, limit)

    def finish(self, s: Survey) -> None:
        t, shared = s.t, self.shared()
        if self.start == 0:
            return
        t.start = self.start
        if s.is_nv:
            if t.stage == Stage.task:  # The limit of a mesh counts its outputs too; see `Varyings.finish`.
                s.limit("max_task_nv_bytes", shared + self.payload)
            return
        if shared != 0 and t.stage == Stage.compute and len(self.reserved) != 0:
            t.require(("reserved_shared_bytes", shared, self.reserved))
        elif shared != 0:
            t.require(("shared_bytes", s.stage, shared))
        if self.payload != 0 and (t.stage == Stage.task or t.stage == Stage.mesh):
            s.limit("max_task_payload_bytes", self.payload)
            s.limit(f"max_{s.stage}_payload_and_shared_bytes", shared + self.payload)


def block(s: Survey, type_: Type, mode: i64) -> None:
    if not s.t.vulkan:
        return
    if mode == Mode.ubo and type_.kind == Kind.struct and type_.length != 0:
        last = type_.members[type_.length - 1]
        if last.kind == Kind.array and last.length == 0:
            s.feature("uniform_buffer_unsized_array")
    can_fail = s.has_small_types or mode == Mode.shared or not s.t.options.any_layout
    if not can_fail or mode not in _SMALL_STORAGE:
        return
    has = s.layouts.of(type_).has
    # With untyped pointers, small values may be accessed in whole words. If they are not, a capability says so.
    if (has & (Has.bits8 | Has.bits16)) != 0 and not s.t.capabilities.has(Capability.UntypedPointersKHR):
        small_access(s, mode, (has & Has.bits8) != 0)
    if (has & Has.scalar) != 0:
        s.feature("workgroup_scalar_block_layout" if mode == Mode.shared else "scalar_block_layout")
        return
    if (has & Has.relaxed) != 0:
        s.feature("relaxed_block_layout")
    if mode == Mode.ubo and (has & Has.std430) != 0:
        s.feature("uniform_buffer_standard_layout")


def small_access(s: Survey, mode: i64, is_8_bit: bool) -> None:
    """The feature for 8 bits allows 16 too."""
    if mode in _SMALL_STORAGE:
        eight, sixteen = _SMALL_STORAGE[mode]
        s.vulkan_feature(eight if is_8_bit else sixteen)
