"""What an entry point requires beyond what its module declares: the rules of Vulkan's SPIR-V environment.

This is a second walk over the words, made only for a profile that can refuse something. It runs when all ids are
known, so the handlers need no checks of their own. Ids in dead blocks were never defined, and have no type here.
"""

from __future__ import annotations

from typing import Final, final

from librt.strings import read_u32_le
from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Access, Base, Dim, Mode, Stage
from vtn.core import decorations
from vtn.core.ids import Is, Mark
from vtn.core.translator import HEADER_BYTES, Translator, bytes_in, opcode_in
from vtn.core.types import NO_TYPE, Kind, Trait, Type
from vtn.requirements.layouts import Has, Layouts, aligned, capped
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import (
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    FPFastMathMode,
    ImageOperands,
    Scope,
    StorageClass,
)
from vtn.tables.stages import STAGE_NAMES


class _Rule:
    group: Final = 1
    atomic: Final = 2
    bits: Final = 3
    fma: Final = 4
    clock: Final = 5
    cooperative: Final = 6
    image: Final = 7  # these two have the word of their image operands << 8
    gather: Final = 8
    declaration: Final = 9


def _rules() -> vec[i64]:
    rules = vec[i64]([0] * (op.AtomicFAddEXT + 1))
    opcodes: dict[int, list[int]] = {
        _Rule.group: [
            *range(op.GroupNonUniformElect, op.GroupNonUniformQuadSwap + 1),
            *(op.GroupNonUniformRotateKHR, op.GroupNonUniformPartitionEXT),
        ],
        _Rule.atomic: [*range(op.AtomicLoad, op.AtomicXor + 1), op.AtomicFMinEXT, op.AtomicFMaxEXT, op.AtomicFAddEXT],
        _Rule.bits: [op.BitFieldInsert, op.BitFieldSExtract, op.BitFieldUExtract, op.BitReverse, op.BitCount],
        _Rule.declaration: [
            *(op.EntryPoint, op.ExecutionMode, op.ExecutionModeId, op.Variable, op.UntypedVariableKHR),
            *(op.TypeInt, op.TypeFloat, op.TypePointer, op.TypeCooperativeMatrixKHR),
        ],
        _Rule.fma: [op.FmaKHR],
        _Rule.clock: [op.ReadClockKHR],
        _Rule.cooperative: [*range(op.CooperativeMatrixLoadKHR, op.CooperativeMatrixLengthKHR + 1)],
    }
    for rule, listed in opcodes.items():
        for opcode in listed:
            rules[opcode] = rule
    for first in (op.ImageSampleImplicitLod, op.ImageSparseSampleImplicitLod):  # two runs in the same order
        for index in range(op.ImageFetch - op.ImageSampleImplicitLod + 1):
            rules[first + index] = _Rule.image | (6 if index & 2 != 0 else 5) << 8  # every other pair has a Dref
        rules[first + 9] = rules[first + 10] = _Rule.gather | 6 << 8
    return rules


_RULES: Final = _rules()
_FLOAT_BITS: Final = {Base.float16_t: 16, Base.float: 32, Base.double: 64}
_RIVAL_MODES: Final = {
    ExecutionMode.DenormPreserve: (ExecutionMode.DenormFlushToZero, "denorm"),
    ExecutionMode.RoundingModeRTE: (ExecutionMode.RoundingModeRTZ, "rounding"),
}
_IGNORES_SPECIAL_VALUES: Final = FPFastMathMode.NSZ | FPFastMathMode.NotInf | FPFastMathMode.NotNaN
_SMALL_STORAGE: Final = {  # the features for 8 and for 16 bits
    Mode.ssbo: ("storage_buffer_8bit", "storage_buffer_16bit"),
    Mode.global_: ("storage_buffer_8bit", "storage_buffer_16bit"),
    Mode.ubo: ("uniform_buffer_8bit", "uniform_buffer_16bit"),
    Mode.push_const: ("push_constant_8bit", "push_constant_16bit"),
    Mode.shared: ("workgroup_memory_explicit_layout_8bit", "workgroup_memory_explicit_layout_16bit"),
}
_ATOMIC_MEMORY: Final = {
    StorageClass.StorageBuffer: "buffer",
    StorageClass.Uniform: "buffer",
    StorageClass.PhysicalStorageBuffer: "buffer",
    StorageClass.Workgroup: "shared",
    StorageClass.TaskPayloadWorkgroupEXT: "shared",
    StorageClass.Image: "image",
}


def survey(t: Translator) -> None:
    """Add to the translator's requirements."""
    state = _Survey(t)
    state.declarations()
    if not t.kernel:
        state.float_modes()
        for number in t.called:
            state.body(t.functions[number].start, t.functions[number].end)


@final
class _Survey:
    def __init__(self, t: Translator) -> None:
        self.t: Final = t
        self.stage: Final[str] = STAGE_NAMES[t.stage]
        self.layouts: Final = Layouts(t)
        self.has_small_types = False  # of 8 or 16 bits
        self.has_untyped_pointers = t.capabilities.has(Capability.UntypedPointersKHR)
        self.has_clip = t.capabilities.has(Capability.ClipDistance)
        self.has_cull = t.capabilities.has(Capability.CullDistance)
        self.has_fast_math = t.capabilities.has(Capability.FloatControls2)
        self.saw_group = False
        self.size_at: i64 = 0
        self.shared_at: i64 = 0
        self.shared_plain: i64 = 0  # these two are bytes; blocks alias each other
        self.shared_blocks: i64 = 0
        self.distances_in: i64 = 0  # these two count clip and cull together
        self.distances_out: i64 = 0

    def feature(self, name: str) -> None:
        self.t.require(("feature", name))

    def vulkan_feature(self, name: str) -> None:
        """One whose rule OpenGL does not have."""
        if self.t.vulkan:
            self.feature(name)

    def limit(self, name: str, value: int) -> None:
        self.t.require(("limit", name, value))

    def word(self, index: i64) -> i64:
        """Of the current instruction, or 0 past its end."""
        t = self.t
        return t.word_at(t.start + 4 * index) if index < t.word_at(t.start) >> 16 else i64(0)

    def id(self, index: i64) -> i64:
        id_ = self.word(index)
        return id_ if id_ < self.t.ids.size else i64(0)

    def type(self, index: i64) -> Type:
        return self.t.ids.type_of(self.id(index))

    def literal(self, index: i64) -> i64:
        """An integer constant's value, or -1."""
        id_ = self.id(index)
        return self.t.ids.literal_or(id_, -1)

    # Declarations

    def declarations(self) -> None:
        t = self.t
        start: i64 = HEADER_BYTES
        module, rules, stop = t.module, _RULES, t.functions[0].start
        while start < stop:
            first = i64(read_u32_le(module, start))
            opcode = opcode_in(first)
            if opcode < len(rules) and rules[opcode] == _Rule.declaration:
                t.start = start
                self.declaration(opcode)
            start += bytes_in(first)
        self.workgroup()

    def declaration(self, opcode: i64) -> None:
        """Its handler has read the operands that it must have, so they need no checks here."""
        t, start = self.t, self.t.start
        if opcode == op.TypePointer:
            if t.word_at(start + 8) == StorageClass.PhysicalStorageBuffer:
                self.block(self.type(3), Mode.global_)
        elif opcode == op.Variable or opcode == op.UntypedVariableKHR:
            id_, pointer = t.word_at(start + 8), t.ids.type_of(t.word_at(start + 4))
            if t.ids.sort_of(id_) == Is.variable:
                self.variable(id_, opcode == op.Variable)
            if pointer.element.traits & Trait.block != 0:  # its layout counts whether or not it is used
                self.block(pointer.element.innermost(), pointer.mode)
        elif opcode == op.TypeInt or opcode == op.TypeFloat:
            self.has_small_types = self.has_small_types or t.word_at(start + 8) < 32
        elif opcode == op.ExecutionMode or opcode == op.ExecutionModeId:
            if self.word(1) == t.entry:
                self.execution_mode(self.word(2))
        elif opcode == op.TypeCooperativeMatrixKHR:
            if self.literal(3) == Scope.Workgroup:
                self.feature("cooperative_matrix_workgroup_scope")
        elif start + 12 == t.entry_name_at:
            self.size_at = start
            if self.word(1) == ExecutionModel.TaskEXT:
                self.feature("task_shading")

    def execution_mode(self, mode: i64) -> None:
        """The table of modes has their features and limits."""
        if mode == ExecutionMode.LocalSize or mode == ExecutionMode.LocalSizeId:
            self.size_at = self.t.start
        elif mode == ExecutionMode.SubgroupUniformControlFlowKHR:
            self.t.require(("subgroup_stage", self.stage))

    def workgroup(self) -> None:
        t = self.t
        size = t.workgroup_size
        if size[0] != 0:
            t.start = self.size_at
            t.require(("workgroup_size", self.stage, size[0], size[1], size[2]))
        if self.shared_at != 0:
            t.start = self.shared_at
            t.require(("shared_bytes", self.stage, self.shared_plain + self.shared_blocks))

    def variable(self, id_: i64, is_typed: bool) -> None:
        t = self.t
        pointer = t.ids.type_of(id_)
        mode = pointer.mode
        type_ = pointer.element if is_typed else self.type(4)
        inner = type_.innermost()
        if mode == Mode.shared:
            self.shared(type_, has_initializer=self.word(i64(4) if is_typed else i64(5)) != 0)
        elif mode == Mode.task_payload:
            self.limit("max_task_payload_bytes", self.layouts.of(type_).size)
        elif mode == Mode.push_const:
            t.require(("push_constant_bytes", self.layouts.of(type_).extent))
        elif mode == Mode.shader_in or mode == Mode.shader_out:
            self.varying(id_, inner, type_, mode == Mode.shader_in)
        elif inner.kind == Kind.image and (inner.dim() == Dim.subpass or inner.dim() == Dim.subpass_ms):
            if decorations.find(t, id_, Decoration.InputAttachmentIndex) == 0:
                self.vulkan_feature("input_attachment_without_index")
        elif mode == Mode.ssbo or mode == Mode.image:
            self.storage(id_, inner)

    def storage(self, id_: i64, inner: Type) -> None:
        t = self.t
        access = t.ids.access_of(id_) | inner.access
        if t.stage <= Stage.fragment and access & Access.readonly == 0 and _has_writable_part(inner):
            self.feature("fragment_stores_and_atomics" if t.stage == Stage.fragment else "vertex_stores_and_atomics")
        if inner.kind == Kind.image and inner.format == 0:
            if access & Access.writeonly == 0:
                self.vulkan_feature("image_read_without_format")
            if access & Access.readonly == 0:
                self.vulkan_feature("image_write_without_format")

    def shared(self, type_: Type, has_initializer: bool) -> None:
        t = self.t
        layout = self.layouts.of(type_)
        self.shared_at = self.shared_at or t.start
        if t.kernel:
            self.shared_plain = aligned(self.shared_plain, type_.align) + type_.size
        elif type_.traits & Trait.block != 0:
            self.shared_blocks = max(self.shared_blocks, layout.extent)
        else:
            self.shared_plain = capped(aligned(self.shared_plain, layout.align) + layout.size)
        if has_initializer:
            self.vulkan_feature("zero_initialize_workgroup_memory")

    def block(self, type_: Type, mode: i64) -> None:
        if not self.t.vulkan:
            return
        if mode == Mode.ubo and type_.kind == Kind.struct and type_.length != 0:
            last = type_.members[type_.length - 1]
            if last.kind == Kind.array and last.length == 0:
                self.feature("uniform_buffer_unsized_array")
        can_fail = self.has_small_types or mode == Mode.shared or not self.t.options.any_layout
        if can_fail and mode in _SMALL_STORAGE:
            self.layout(self.layouts.of(type_).has, mode)

    def layout(self, has: i64, mode: i64) -> None:
        if self.has_untyped_pointers:  # small values may be accessed in whole words; if not, a capability says so
            has &= ~(Has.bits8 | Has.bits16)
        if has & Has.bits8 != 0:  # which allows 16 bits too
            self.feature(_SMALL_STORAGE[mode][0])
        elif has & Has.bits16 != 0:
            self.feature(_SMALL_STORAGE[mode][1])
        if has & Has.scalar != 0:
            self.feature("workgroup_scalar_block_layout" if mode == Mode.shared else "scalar_block_layout")
            return
        if has & Has.relaxed != 0:
            self.feature("relaxed_block_layout")
        if mode == Mode.ubo and has & Has.std430 != 0:
            self.feature("uniform_buffer_standard_layout")

    def varying(self, id_: i64, inner: Type, type_: Type, is_input: bool) -> None:
        t = self.t
        if self.has_small_types and self.layouts.of(inner).has & Has.bits16 != 0:
            self.vulkan_feature("input_output_16bit")
        if not self.has_clip and not self.has_cull:
            return
        entry = decorations.first_entry(t, inner.id if inner.kind == Kind.struct else id_)
        while entry != 0:
            if decorations.decoration_of(t, entry) == Decoration.BuiltIn:
                member = decorations.member_of(t, entry)
                array = inner.members[member] if member >= 0 and inner.kind == Kind.struct else type_
                self.built_in(decorations.operand_of(t, entry), array, is_input)
            entry = decorations.next_entry(t, entry)

    def built_in(self, built_in: i64, array: Type, is_input: bool) -> None:
        if (built_in != BuiltIn.ClipDistance and built_in != BuiltIn.CullDistance) or array.kind != Kind.array:
            return
        is_clip = built_in == BuiltIn.ClipDistance
        # Every gl_PerVertex has both arrays. The capability says that one is used.
        if self.has_clip if is_clip else self.has_cull:
            length = array.element.length if array.element.kind == Kind.array else array.length
            self.limit("max_clip_distances" if is_clip else "max_cull_distances", length)
            before = self.distances_in if is_input else self.distances_out
            if before != 0:
                self.limit("max_clip_and_cull_distances", before + length)
            if is_input:
                self.distances_in += length
            else:
                self.distances_out += length

    # Float controls

    def float_modes(self) -> None:
        t = self.t
        for mode, base, mask, offset in t.float_modes:
            t.start = offset
            if mode == ExecutionMode.FPFastMathDefault:
                self.fast_math(base, mask)
            if mode in _RIVAL_MODES:
                rival, kind = _RIVAL_MODES[mode]
                for other, other_base, _, _ in t.float_modes:
                    if other == rival:
                        self.feature(f"{kind}_independence_{'32' if Base.float in (base, other_base) else 'all'}")

    def fast_math(self, base: i64, mask: i64) -> None:
        ignores = mask & FPFastMathMode.Fast != 0 or mask & _IGNORES_SPECIAL_VALUES == _IGNORES_SPECIAL_VALUES
        if not ignores and base in _FLOAT_BITS:
            self.feature(f"signed_zero_inf_nan_preserve_{_FLOAT_BITS[base]}")

    def decorated(self, opcode: i64) -> None:
        t, id_ = self.t, self.id(2)
        # Word 2 is a result only where word 1 is its type.
        if t.ids.has(id_, Mark.float_decorated) and t.ids.sort_of(self.id(1)) == Is.type:
            mask = decorations.operand_or(t, id_, Decoration.FPFastMathMode, _IGNORES_SPECIAL_VALUES)
            self.fast_math(self.type(1).base, mask)
            self.fast_math(self.type(5 if opcode == op.ExtInst else 3).base, mask)

    # Instructions

    def body(self, start: i64, stop: i64) -> None:
        t = self.t
        module, rules, has_fast_math = t.module, _RULES, self.has_fast_math
        while start < stop:
            first = i64(read_u32_le(module, start))
            opcode = opcode_in(first)
            rule = rules[opcode] if opcode < len(rules) else i64(0)
            if rule != 0 and rule != _Rule.declaration:
                t.start = start
                self.instruction(opcode, rule)
            if has_fast_math:
                t.start = start
                self.decorated(opcode)
            start += bytes_in(first)

    def instruction(self, opcode: i64, rule: i64) -> None:
        if rule == _Rule.bits:
            bits = self.type(3).bits()
            if bits != 32 and bits != 0:
                self.vulkan_feature("bit_ops_any_width")
        elif rule == _Rule.group:
            self.group(opcode)
        elif rule == _Rule.atomic:
            self.atomic(opcode)
        elif rule == _Rule.fma:
            if self.type(1).base in _FLOAT_BITS:
                self.feature(f"fma_{_FLOAT_BITS[self.type(1).base]}")
        elif rule == _Rule.clock:
            self.feature("shader_clock_device" if self.literal(3) == Scope.Device else "shader_clock_subgroup")
        elif rule == _Rule.cooperative:
            self.t.require(("cooperative_matrix_stage", self.stage))
        else:
            self.image_operands(rule >> 8, rule & 255 == _Rule.gather)

    def group(self, opcode: i64) -> None:
        t = self.t
        if not self.saw_group:
            self.saw_group = True
            t.require(("subgroup_stage", self.stage))
        type_ = self.type(4 if opcode == op.GroupNonUniformAllEqual else 1)
        if type_.base == Base.float16_t or (type_.is_integer() and type_.bits() != 32):
            self.feature("subgroup_extended_types")
        if opcode == op.GroupNonUniformBroadcast or opcode == op.GroupNonUniformQuadBroadcast:
            lane = self.id(5)
            if not t.ids.has(lane, Mark.constant) and t.ids.type_of(lane) is not NO_TYPE:
                self.feature("subgroup_broadcast_dynamic_id")
        is_quad = opcode == op.GroupNonUniformQuadBroadcast or opcode == op.GroupNonUniformQuadSwap
        if is_quad and t.stage != Stage.fragment and t.stage != Stage.compute:
            self.feature("subgroup_quad_all_stages")
        if opcode == op.GroupNonUniformRotateKHR and self.word(6) != 0:
            self.feature("subgroup_rotate_clustered")

    def atomic(self, opcode: i64) -> None:
        is_store = opcode == op.AtomicStore
        type_, pointer = self.type(4 if is_store else 1), self.type(1 if is_store else 3)
        if type_.kind != Kind.scalar or type_.base == Base.int or type_.base == Base.uint:
            return
        memory = _ATOMIC_MEMORY.get(pointer.storage)
        if memory is None:
            return
        if type_.base == Base.int64_t or type_.base == Base.uint64_t:
            self.feature(f"int64_atomics_{memory}")
        elif type_.base == Base.float or (type_.base in _FLOAT_BITS and memory != "image"):
            is_min_max = opcode == op.AtomicFMinEXT or opcode == op.AtomicFMaxEXT
            operation = "atomic_add" if opcode == op.AtomicFAddEXT else "atomic_min_max" if is_min_max else "atomics"
            self.feature(f"float{_FLOAT_BITS[type_.base]}_{operation}_{memory}")

    def image_operands(self, index: i64, is_gather: bool) -> None:
        t, mask = self.t, self.word(index)
        if mask & (ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets) == 0:
            return
        if mask & ImageOperands.Offset != 0 and not is_gather:
            self.vulkan_feature("dynamic_texture_offset")
        # Bias, Lod and Grad come first. There is only one kind of offset.
        id_ = self.id(index + 1 + (mask & 1) + (mask >> 1 & 1) + (mask >> 1 & 2))
        type_ = t.ids.type_of(id_)
        if not t.ids.has(id_, Mark.constant) or t.ids.sort_of(id_) != Is.value:
            return
        vector, value = type_.innermost(), t.ids.value_of(id_)
        name = "texel_gather_offset" if is_gather else "texel_offset"
        sign: int = 1 << int(vector.bits()) >> 1
        for leaf in range(min(type_.leaves, 4)):
            for axis in range(vector.shape >> 8):
                bits = t.b.constant_value(t.leaves[value + leaf] if type_.is_composite() else value, axis) or 0
                offset = (bits ^ sign) - sign
                if offset != 0:
                    self.limit(f"max_{name}" if offset > 0 else f"min_{name}", offset)


def _has_writable_part(type_: Type) -> bool:
    shared: i64 = Access.readonly  # by all members
    for member in range(len(type_.members)):
        shared &= type_.member_access(member)
    return type_.kind != Kind.struct or shared == 0
