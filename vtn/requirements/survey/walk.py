"""The survey's walk over the declarations, and then over the functions that the entry point reaches."""

from __future__ import annotations

from typing import Final, final

from librt.strings import read_u32_le
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from nir.enums import Mode, Stage
from vtn.core import decorations
from vtn.core.dispatch import EXTENDED, GLSL
from vtn.core.ids import Is
from vtn.core.translator import HEADER_BYTES, Translator, bytes_in, opcode_in
from vtn.core.types import Kind, Trait
from vtn.requirements.survey import instructions, uncommon
from vtn.requirements.survey.cooperative import Matrices
from vtn.requirements.survey.descriptors import Descriptors
from vtn.requirements.survey.feedback import Feedback
from vtn.requirements.survey.memory import Memory, block
from vtn.requirements.survey.state import Survey
from vtn.requirements.survey.varyings import Varyings
from vtn.spirv.generated import glsl, op
from vtn.spirv.generated.enums import Capability, Decoration, ExecutionMode, ExecutionModel, StorageClass


class _Rule:
    """Each is a bit, so that the walk can pass over those that the module cannot break."""

    declaration: Final = 1 << 0
    pointer_type: Final = 1 << 1
    vector_type: Final = 1 << 2
    chain: Final = 1 << 3
    load: Final = 1 << 4
    store: Final = 1 << 5
    derived: Final = 1 << 6  # It makes a pointer, image or sampler from another.
    arithmetic: Final = 1 << 7
    choice: Final = 1 << 8
    extended: Final = 1 << 9
    fast_math: Final = 1 << 10  # A decoration decides this one, so no opcode has it.
    bit_field: Final = 1 << 11
    group: Final = 1 << 12
    atomic: Final = 1 << 13
    sample: Final = 1 << 14
    compare: Final = 1 << 15
    gather: Final = 1 << 16
    matrix: Final = 1 << 17
    stream: Final = 1 << 18
    split_barrier: Final = 1 << 19
    uncommon: Final = 1 << 20


def _between(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))


_OPCODES: Final[dict[int, list[int]]] = {
    _Rule.declaration: [
        *(op.EntryPoint, op.ExecutionMode, op.ExecutionModeId, op.Variable, op.UntypedVariableKHR, op.TypeInt),
        *(op.TypeFloat, op.TypeCooperativeMatrixKHR, op.TypeCooperativeMatrixNV),
    ],
    _Rule.pointer_type: [op.TypePointer],
    _Rule.vector_type: [op.TypeVector],
    _Rule.chain: [op.AccessChain, op.InBoundsAccessChain, op.UntypedAccessChainKHR, op.UntypedInBoundsAccessChainKHR],
    _Rule.load: [op.Load],
    _Rule.store: [op.Store],
    _Rule.derived: [op.CopyObject, op.SampledImage, op.Image, op.ImageTexelPointer],
    _Rule.arithmetic: [
        *_between(op.SNegate, op.SMulExtended),
        *_between(op.IEqual, op.FUnordGreaterThanEqual),
        *_between(op.ShiftRightLogical, op.Not),
    ],
    _Rule.choice: [op.Select, op.Phi],
    _Rule.extended: [op.ExtInst],
    _Rule.bit_field: _between(op.BitFieldInsert, op.BitCount),
    _Rule.group: [
        *_between(op.GroupNonUniformElect, op.GroupNonUniformQuadSwap),
        *(op.GroupNonUniformRotateKHR, op.GroupNonUniformPartitionEXT),
    ],
    _Rule.atomic: [*_between(op.AtomicLoad, op.AtomicXor), op.AtomicFMinEXT, op.AtomicFMaxEXT, op.AtomicFAddEXT],
    _Rule.sample: [
        *(op.ImageSampleImplicitLod, op.ImageSampleExplicitLod, op.ImageSampleProjImplicitLod),
        *(op.ImageSampleProjExplicitLod, op.ImageFetch, op.ImageSparseSampleImplicitLod),
        *(op.ImageSparseSampleExplicitLod, op.ImageSparseFetch),
    ],
    _Rule.compare: [
        *(op.ImageSampleDrefImplicitLod, op.ImageSampleDrefExplicitLod, op.ImageSampleProjDrefImplicitLod),
        *(op.ImageSampleProjDrefExplicitLod, op.ImageSparseSampleDrefImplicitLod, op.ImageSparseSampleDrefExplicitLod),
    ],
    _Rule.gather: [op.ImageGather, op.ImageDrefGather, op.ImageSparseGather, op.ImageSparseDrefGather],
    _Rule.matrix: [
        *_between(op.CooperativeMatrixLoadKHR, op.CooperativeMatrixLengthKHR),
        *_between(op.CooperativeMatrixLoadNV, op.CooperativeMatrixLengthNV),
        *(op.CooperativeMatrixLoadTensorNV, op.CooperativeMatrixStoreTensorNV),
    ],
    _Rule.stream: [op.EmitStreamVertex, op.EndStreamPrimitive],
    _Rule.split_barrier: [op.ControlBarrierArriveINTEL, op.ControlBarrierWaitINTEL],
    _Rule.uncommon: list(uncommon.RULES),
}


def _rules() -> vec[i64]:
    rules = vec[i64]([0] * (max(max(opcodes) for opcodes in _OPCODES.values()) + 1))
    for rule, opcodes in _OPCODES.items():
        for opcode in opcodes:
            rules[opcode] = rule
    return rules


_RULES: Final = _rules()
_DECLARATIONS: Final[i64] = _Rule.declaration | _Rule.pointer_type | _Rule.vector_type
_ALWAYS: Final[i64] = ~(_Rule.bit_field - 1)  # This has that rule and all that follow it.
_WITHOUT_RESULT: Final[i64] = _Rule.store | _Rule.stream | _Rule.split_barrier | _Rule.uncommon
_GLSL_SET: Final[i64] = EXTENDED.index(GLSL)


def survey(t: Translator) -> None:
    """Add to the translator's requirements."""
    walk = _Walk(t)
    walk.run(HEADER_BYTES, t.functions[0].start, walk.declaration_rules())
    if not t.kernel:
        instructions.float_modes(walk.s)
        rules = walk.function_rules()
        for number in t.called:
            walk.run(t.functions[number].start, t.functions[number].end, rules)
    walk.finish()


@final
@mypyc_attr(free_list_len=1)
class _Walk:
    def __init__(self, t: Translator) -> None:
        self.t: Final = t
        self.s: Final = Survey(t)
        self.memory: Final = Memory()
        self.descriptors: Final = Descriptors()
        self.varyings: Final = Varyings()
        has_streams = t.capabilities.has(Capability.GeometryStreams)
        self.feedback: Final = Feedback() if has_streams or t.capabilities.has(Capability.TransformFeedback) else None
        self.matrices: Matrices | None = None
        self.size_start: i64 = 0  # This is the instruction that best stands for the workgroup's size.
        self.lacks_arithmetic = False  # The module has a small type without the capability to compute with it.
        self.stage_rules_seen: i64 = 0

    def finish(self) -> None:
        t, s, size, outputs = self.t, self.s, self.t.workgroup_size, self.varyings.outputs
        if size[0] != 0:
            t.start = self.size_start
            t.require(("workgroup_size", s.stage + "_nv" if s.is_nv else s.stage, size[0], size[1], size[2]))
        self.memory.finish(s)
        self.varyings.finish(s, self.memory)
        self.descriptors.finish(s, outputs.locations if t.stage == Stage.fragment else i64(0), outputs.start)
        if self.feedback is not None:
            self.feedback.finish(s)
        if self.matrices is not None:
            self.matrices.finish(s)

    def run(self, start: i64, stop: i64, in_force: i64) -> None:
        t = self.t
        module, rules = t.module, _RULES
        while start < stop:
            head = i64(read_u32_le(module, start))
            opcode = opcode_in(head)
            rule = rules[opcode] & in_force if opcode < len(rules) else i64(0)
            if rule != 0:
                t.seek(start)
                if (rule & _DECLARATIONS) != 0:
                    self._declaration(opcode, rule)
                else:
                    self._instruction(opcode, rule)
            if (in_force & _Rule.fast_math) != 0:
                t.seek(start)
                instructions.fast_math_decoration(self.s, opcode)
            start += bytes_in(head)

    # Declarations

    def declaration_rules(self) -> i64:
        rules: i64 = _Rule.declaration | _Rule.uncommon
        if self.t.capabilities.has(Capability.PhysicalStorageBufferAddresses):
            rules |= _Rule.pointer_type
        if self.t.capabilities.has(Capability.LongVectorEXT):
            rules |= _Rule.vector_type
        return rules

    def _declaration(self, opcode: i64, rule: i64) -> None:
        t, s = self.t, self.s
        if opcode == op.Variable or opcode == op.UntypedVariableKHR:
            self._variable(opcode == op.Variable)
        elif rule == _Rule.pointer_type:
            _result, storage = s.word(), s.word()
            if storage == StorageClass.PhysicalStorageBuffer:
                block(s, s.type(), Mode.global_)
        elif rule == _Rule.vector_type:
            _result, _component, length = s.word(), s.word(), s.word()
            s.limit("max_vector_components", length)
        elif opcode == op.TypeInt or opcode == op.TypeFloat:
            _result, bits = s.word(), s.word()
            if bits < 32:
                s.has_small_types = True
                integers = Capability.Int8 if bits == 8 else Capability.Int16
                has_arithmetic = t.capabilities.has(integers if opcode == op.TypeInt else Capability.Float16)
                self.lacks_arithmetic = self.lacks_arithmetic or not has_arithmetic
        elif opcode == op.EntryPoint:
            model, _function = s.word(), s.word()
            if t.at == t.entry_name_at:
                self._entry_point(model)
        elif opcode == op.ExecutionMode or opcode == op.ExecutionModeId:
            function, mode = s.word(), s.word()
            if function == t.entry:
                self._execution_mode(mode)
        else:
            if self.matrices is None:
                self.matrices = Matrices()
            self.matrices.declare(s, self.memory)

    def _entry_point(self, model: i64) -> None:
        t, s = self.t, self.s
        self.size_start = t.start
        s.is_nv = model == ExecutionModel.TaskNV or model == ExecutionModel.MeshNV
        if model == ExecutionModel.TaskEXT:
            s.feature("task_shading")
        elif model == ExecutionModel.Fragment and t.capabilities.has(Capability.TileShadingQCOM):
            s.feature("tile_shading_fragment")

    def _execution_mode(self, mode: i64) -> None:
        """The table of modes has the features and limits that depend on nothing else."""
        t, s = self.t, self.s
        if mode == ExecutionMode.LocalSize or mode == ExecutionMode.LocalSizeId:
            self.size_start = t.start
        elif mode == ExecutionMode.OutputVertices:
            s.vertices = s.word()
            if t.stage == Stage.mesh:
                s.limit("max_mesh_nv_output_vertices" if s.is_nv else "max_mesh_output_vertices", s.vertices)
        elif mode == ExecutionMode.OutputPrimitivesEXT and t.stage == Stage.mesh:
            s.primitives = s.word()
            s.limit("max_mesh_nv_output_primitives" if s.is_nv else "max_mesh_output_primitives", s.primitives)
        elif mode == ExecutionMode.OutputPoints:
            s.outputs_points = True
        elif mode == ExecutionMode.SubgroupUniformControlFlowKHR:
            t.require(("subgroup_stage", s.stage))
        elif mode == ExecutionMode.TileShadingRateQCOM:
            x, y = s.word(), s.word()
            s.limit("max_tile_shading_rate", (x, y))

    def _variable(self, is_typed: bool) -> None:
        t, s = self.t, self.s
        s.read_result()
        pointer, _storage = s.result_type, s.word()
        type_ = pointer.element if is_typed else s.type()
        if (pointer.element.traits & Trait.block) != 0:  # Its layout counts whether or not it is used.
            block(s, pointer.element.innermost(), pointer.mode)
        if t.ids.sort_of(s.result) != Is.variable:
            return
        mode = t.ids.type_of(s.result).mode
        if mode == Mode.shader_in or mode == Mode.shader_out:
            self.varyings.variable(s, type_, mode == Mode.shader_in, self.memory)
            if self.feedback is not None and mode == Mode.shader_out:
                self.feedback.output(s, type_)
        elif mode == Mode.shared:
            self.memory.add_shared(s, type_)
            if t.more():  # It has an initializer.
                s.vulkan_feature("zero_initialize_workgroup_memory")
        elif mode == Mode.task_payload:
            self.memory.add_payload(s, type_)
        elif mode == Mode.push_const:
            t.require(("push_constant_bytes", s.layouts.of(type_).extent))
        elif mode == Mode.ray_hit_attrib:
            s.limit("max_hit_attribute_bytes", s.layouts.of(type_).packed)
        elif mode == Mode.tile_image:
            s.limit("max_fragment_outputs", decorations.operand_or(t, s.result, Decoration.Location, 0) + type_.slots)
        elif not t.kernel:
            self.descriptors.variable(s, type_, mode)

    # Functions

    def function_rules(self) -> i64:
        """The rules that the module could break, given its declarations."""
        declared, rules = self.t.capabilities, _ALWAYS
        if self.descriptors.has_arrays:
            rules |= _Rule.chain | _Rule.load | _Rule.derived
        if self.varyings.watched is not None:
            rules |= _Rule.chain | _Rule.load | _Rule.store
        if self.lacks_arithmetic:
            rules |= _Rule.arithmetic
        if not declared.has(Capability.VariablePointers):
            rules |= _Rule.choice
        if declared.has(Capability.InterpolationFunction):
            rules |= _Rule.extended
        if declared.has(Capability.FloatControls2):
            rules |= _Rule.fast_math
        if declared.has(Capability.TileShadingQCOM):
            rules |= _Rule.derived
        return rules

    def _instruction(self, opcode: i64, rule: i64) -> None:
        t, s = self.t, self.s
        if (rule & _WITHOUT_RESULT) == 0 and opcode != op.AtomicStore:
            s.read_result()
        if rule == _Rule.choice:
            instructions.choice(s)
        elif rule == _Rule.chain:
            self._chain(opcode == op.AccessChain or opcode == op.InBoundsAccessChain)
        elif rule == _Rule.store or (rule == _Rule.load and s.result_type.kind < Kind.pointer):
            self.varyings.access(s, s.id(), False)
        elif rule == _Rule.load or rule == _Rule.derived:
            if opcode == op.ImageTexelPointer and s.peek_type().storage == StorageClass.TileAttachmentQCOM:
                s.feature("tile_shading_atomics")
            self.descriptors.follow(s)
        elif rule == _Rule.arithmetic:
            instructions.small_arithmetic(s)
        elif rule == _Rule.sample or rule == _Rule.compare or rule == _Rule.gather:
            instructions.image_offsets(s, rule != _Rule.sample, rule == _Rule.gather)
        elif rule == _Rule.bit_field:
            instructions.bit_field(s)
        elif rule == _Rule.atomic:
            instructions.atomic(s, opcode)
        elif rule == _Rule.group:
            self._require_stage(rule, "subgroup_stage")
            instructions.group(s, opcode)
        elif rule == _Rule.matrix:
            self._require_stage(rule, "cooperative_matrix_stage")
            is_nv = opcode == op.CooperativeMatrixMulAddNV
            if self.matrices is not None and (is_nv or opcode == op.CooperativeMatrixMulAddKHR):
                self.matrices.multiply(s, is_nv)
        elif rule == _Rule.extended:
            set_, number = s.id(), s.word()
            if number == glsl.InterpolateAtOffset and t.ids.value_of(set_) == _GLSL_SET:
                uncommon.interpolation_offset(s)
        elif rule == _Rule.split_barrier:
            self.memory.reserve("split_barrier_reserved_bytes")
        elif rule == _Rule.uncommon:
            uncommon.RULES[opcode](s)
        elif self.feedback is not None:
            self.feedback.emit(s, s.literal(), opcode == op.EmitStreamVertex)

    def _require_stage(self, rule: i64, kind: str) -> None:
        if (self.stage_rules_seen & rule) == 0:
            self.stage_rules_seen |= rule
            self.t.require((kind, self.s.stage))

    def _chain(self, is_typed: bool) -> None:
        s, ids = self.s, self.t.ids
        stated = 0 if is_typed else s.id()  # An untyped chain names the type that it indexes.
        base = s.id()
        pointer = ids.type_of(base)
        if pointer.mode == Mode.shader_in or pointer.mode == Mode.shader_out:
            self.varyings.access(s, base, True)
        elif self.descriptors.has_arrays and (is_typed or ids.sort_of(base) == Is.variable):
            self.descriptors.chain(s, base, pointer.element if is_typed else ids.type_of(stated), pointer.mode)
