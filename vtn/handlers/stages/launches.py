"""Task and mesh shaders, and the nodes of work graphs."""

from typing import Final

from nir import types
from nir.builder import B32, BOOL, Def
from nir.enums import Base, Info, Jump, Mode, VarField, VarFlag
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core import decorations
from vtn.core.dispatch import CORE, IN_MODULE, run_core
from vtn.core.ids import Is, Mark
from vtn.core.numbers import next_word
from vtn.core.signatures import Signature
from vtn.core.specialisation import specialised_bytes
from vtn.core.translator import Translator, bytes_in, opcode_in, remembered
from vtn.core.types import NO_TYPE, Kind, Type
from vtn.core.values import cast, deref_of, next_pointer
from vtn.core.variables.making import variable_of
from vtn.handlers.memory.barriers import next_scope
from vtn.handlers.module.debug import string_node
from vtn.handlers.types.pointers import SPECIAL_VARIABLES
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import BuiltIn, Decoration, ExecutionMode, StorageClass
from vtn.tables.rules import ANY, INT32, POINTER, UNSIGNED
from vtn.tables.stages import MESH, TASK

_COUNT: Final = INT32 & UNSIGNED


def set_outputs(t: Translator) -> None:
    t.b.intrinsic(intr.set_vertex_and_primitive_count, 0, [next_word(t), next_word(t), t.b.undef(B32)], [0])


CORE.add(set_outputs, op.SetMeshOutputsEXT, takes=Signature(ANY, _COUNT, _COUNT, stages=MESH))


def launch(t: Translator) -> None:
    groups = t.b.vec([next_word(t), next_word(t), next_word(t)])
    if t.more():
        t.b.intrinsic(intr.launch_mesh_workgroups_with_payload_deref, 0, [groups, next_pointer(t)])
    else:
        t.b.intrinsic(intr.launch_mesh_workgroups, 0, [groups])
    t.leaves_by = Jump.halt


CORE.add(launch, op.EmitMeshTasksEXT, takes=Signature(ANY, _COUNT, _COUNT, _COUNT, POINTER, stages=TASK))


def _primitive_indices(t: Translator) -> int:
    ids = t.ids.global_variables()
    ids = [id_ for id_ in ids if decorations.operand_or(t, id_, Decoration.BuiltIn, -1) == BuiltIn.PrimitiveIndicesNV]
    return max(ids, key=lambda id_: t.ids.sort_of(id_) == Is.variable, default=0)  # The entry point's own wins.


def write_indices(t: Translator) -> None:
    first, packed, b = next_word(t), t.ssa(), t.b
    if declared := remembered(t, "primitive indices", lambda: _primitive_indices(t)):
        array = deref_of(t, declared)
    else:
        array = b.deref_var(remembered(t, "implied primitive indices", lambda: _implied_indices(t)))
    for byte in range(4):
        element = b.deref_array(array, b.alu2(alu.iadd, first, b.imm(byte)))
        b.store_deref(element, b.alu2(alu.extract_u8, packed, b.imm(byte)))


CORE.add(write_indices, op.WritePackedPrimitiveIndices4x8NV)


def _implied_indices(t: Translator) -> int:
    """The instruction writes the built-in even where the module has no variable for it."""
    corners = {ExecutionMode.OutputPoints: 1, ExecutionMode.OutputLinesEXT: 2, ExecutionMode.OutputTrianglesEXT: 3}
    length, at = 1, t.entry_name_at - 12
    while (opcode := opcode_in(t.word_at(at))) in (op.EntryPoint, op.ExecutionMode, op.ExecutionModeId):
        if opcode == op.ExecutionMode and t.word_at(at + 4) == t.entry:
            mode = t.word_at(at + 8)
            length *= t.word_at(at + 12) if mode == ExecutionMode.OutputPrimitivesEXT else corners.get(mode, 1)
        at += bytes_in(t.word_at(at))
    b = t.b
    variable = b.variable(
        b.string(b"gl_PrimitiveIndicesNV"), b.array_type(types.UINT, length & 0xFFFFFFFF), Mode.shader_out
    )
    b.set_data(variable, VarField.slot, Slot.VARYING_SLOT_PRIMITIVE_INDICES)
    return variable


# Work graphs


def constant_string(t: Translator) -> None:
    text = t.text_at(t.string())
    spec_id = decorations.operand_or(t, t.id, Decoration.SpecId, -1)
    if t.argument == op.SpecConstantStringAMDX and spec_id >= 0:
        text = specialised_bytes(t, spec_id, text, Base.uint8_t, fixed_size=False).partition(b"\0")[0]
    t.ids.declare(t.id, Is.string, NO_TYPE, t.b.string(text))
    t.ids.mark(t.id, Mark.copied)


CORE.add(constant_string, op.ConstantStringAMDX, op.SpecConstantStringAMDX, where=IN_MODULE)


def payload_array(t: Translator) -> None:
    run_core(t, op.TypeRuntimeArray)
    SPECIAL_VARIABLES.apply(t)


CORE.add(payload_array, op.TypeNodePayloadArrayAMDX, where=IN_MODULE)


def _node(t: Translator, array: Type) -> list[int]:
    """The indices that say which node an array of payloads is for."""
    name = decorations.operand_or(t, array.id, Decoration.PayloadNodeNameAMDX, 0)
    if array.kind != Kind.array or not 0 < name < t.ids.size:
        raise t.invalid(f"the type {array.describe()} is not an array of payloads with a PayloadNodeNameAMDX")
    return [
        string_node(t, name),
        decorations.constant_or(t, array.id, Decoration.PayloadNodeBaseIndexAMDX, 0),
        decorations.constant_or(t, array.id, Decoration.PayloadNodeArraySizeAMDX, 0),
        int(decorations.find(t, array.id, Decoration.PayloadNodeSparseArrayAMDX) != 0),
    ]


def _payload(t: Translator, array: Type) -> list[int]:
    """Gives its `dispatch_member`, and whether it tracks when writing is finished."""
    struct, member = array.element.id, 0
    entry = decorations.first_entry(t, struct)
    while entry != 0:
        if decorations.decoration_of(t, entry) == Decoration.PayloadDispatchIndirectAMDX:
            member = decorations.member_of(t, entry) + 1
        entry = decorations.next_entry(t, entry)
    return [member, int(decorations.find(t, struct, Decoration.TrackFinishWritingAMDX) != 0)]


def input_payloads(t: Translator, opcode: int) -> bool:
    if t.type.storage != StorageClass.NodePayloadAMDX:
        return False
    t.type = t.ids.add_type(t.type.pointing_at(t.type.element))
    t.type.mode = Mode.node_payload_in
    run_core(t, opcode)
    variable, array = variable_of(t, t.id), t.type.element
    member, tracks = _payload(t, array)
    t.b.set_data(variable, VarField.index, member)
    t.b.set_data(variable, VarField.flags, VarFlag.track_finish_writing if tracks else 0)
    most = decorations.constant_or(t, array.id, Decoration.NodeMaxPayloadsAMDX, 0)
    t.b.set_info(Info.max_input_payloads, most)
    return True


SPECIAL_VARIABLES.add(input_payloads, op.Variable)


def allocate(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    array, scope = t.type.element, next_scope(t)
    most = decorations.constant_or(t, array.id, Decoration.NodeMaxPayloadsAMDX, 0)
    sources, indices = [next_word(t), next_word(t)], [*_node(t, array), scope, most, *_payload(t, array)]
    address: Def = t.b.intrinsic(intr.allocate_node_payloads, t.type.shape, sources, indices)
    t.define_deref(cast(t, address, t.type), 0)


CORE.add(allocate, op.AllocateNodePayloadsAMDX)


def is_valid(t: Translator) -> None:
    node = _node(t, t.next_type())
    t.define(t.b.intrinsic(intr.is_node_payload_valid, BOOL, [next_word(t)], node))


CORE.add(is_valid, op.IsNodePayloadValidAMDX)


def enqueue(t: Translator) -> None:
    t.b.intrinsic(intr.enqueue_node_payloads, 0, [next_pointer(t)])


CORE.add(enqueue, op.EnqueueNodePayloadsAMDX)


def ask_payloads(t: Translator) -> None:
    t.define(t.b.intrinsic(t.argument, t.type.shape, [next_pointer(t)]))


CORE.add(
    ask_payloads,
    {
        op.NodePayloadArrayLengthAMDX: intr.node_payload_array_length,
        op.FinishWritingNodePayloadAMDX: intr.finalize_incoming_node_payload,
    },
)
