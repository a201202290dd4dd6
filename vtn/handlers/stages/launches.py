"""Task and mesh shaders, and the nodes of work graphs."""

from nir import types
from nir.builder import B32, BOOL, FROM_TEXT, Def
from nir.enums import Base, Info, Jump, Mode, Stage, VarField, VarFlag
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core.operands import next_word, remembered, run_core
from vtn.core.specialisation import specialised_bytes
from vtn.core.translator import Is, Translator
from vtn.core.types import NO_TYPE, Kind, Type
from vtn.core.values import cast, deref_of, next_pointer
from vtn.handlers.memory.barriers import next_scope
from vtn.handlers.memory.storage import VARIABLES
from vtn.handlers.memory.variables import variable_of
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import BuiltIn, Decoration, ExecutionMode, StorageClass
from vtn.tables import decorations
from vtn.tables.instructions import CORE, IN_MODULE
from vtn.tables.modes import MODES


@CORE.handles(op.SetMeshOutputsEXT)
def set_outputs(t: Translator) -> None:
    t.b.intrinsic(intr.set_vertex_and_primitive_count, 0, [next_word(t), next_word(t), t.b.undef(B32)], [0])


@CORE.handles(op.EmitMeshTasksEXT)
def launch(t: Translator) -> None:
    groups = t.b.vec([next_word(t), next_word(t), next_word(t)])
    if t.more():
        t.b.intrinsic(intr.launch_mesh_workgroups_with_payload_deref, 0, [groups, next_pointer(t)])
    else:
        t.b.intrinsic(intr.launch_mesh_workgroups, 0, [groups])
    t.leaves_by = Jump.halt


def _primitive_indices(t: Translator) -> int:
    ids = [id_ for id_ in range(t.size) if t.sort_of(id_) in (Is.variable, Is.declared)]
    ids = [id_ for id_ in ids if decorations.operand_or(t, id_, Decoration.BuiltIn, -1) == BuiltIn.PrimitiveIndicesNV]
    return max(ids, key=lambda id_: t.sort_of(id_) == Is.variable, default=0)  # the entry point's own first


@CORE.handles(op.WritePackedPrimitiveIndices4x8NV)
def write_indices(t: Translator) -> None:
    first, packed, b = next_word(t), t.ssa(), t.b
    if declared := remembered(t, "primitive indices", lambda: _primitive_indices(t)):
        array = deref_of(t, declared)
    else:
        array = b.deref_var(remembered(t, "implied primitive indices", lambda: _implied_indices(t)))
    for byte in range(4):
        element = b.deref_array(array, b.alu2(alu.iadd, first, b.imm(byte)))
        b.store_deref(element, b.alu2(alu.extract_u8, packed, b.imm(byte)))


def _implied_indices(t: Translator) -> int:
    """The instruction writes the built-in even where the module has no variable for it."""
    corners = {ExecutionMode.OutputPoints: 1, ExecutionMode.OutputLinesEXT: 2, ExecutionMode.OutputTrianglesEXT: 3}
    length, at = 1, t.entry_name_at - 12
    while (opcode := t.word_at(at) & 0xFFFF) in (op.EntryPoint, op.ExecutionMode, op.ExecutionModeId):
        if opcode == op.ExecutionMode and t.word_at(at + 4) == t.entry:
            mode = t.word_at(at + 8)
            length *= t.word_at(at + 12) if mode == ExecutionMode.OutputPrimitivesEXT else corners.get(mode, 1)
        at += t.word_at(at) >> 16 << 2
    b = t.b
    variable = b.variable(
        b.string(b"gl_PrimitiveIndicesNV"), b.array_type(types.UINT, length & 0xFFFFFFFF), Mode.shader_out
    )
    b.set_data(variable, VarField.slot, Slot.VARYING_SLOT_PRIMITIVE_INDICES)
    return variable


# Work graphs


@CORE.handles(op.ConstantStringAMDX, op.SpecConstantStringAMDX, where=IN_MODULE)
def constant_string(t: Translator) -> None:
    """Its value is its name, for the builder."""
    text = t.string()
    name, spec_id = text | FROM_TEXT, decorations.operand_or(t, t.id, Decoration.SpecId, -1)
    if t.argument == op.SpecConstantStringAMDX and spec_id >= 0:
        data = specialised_bytes(t, spec_id, t.text_at(text), Base.uint8_t, fixed_size=False)
        name = t.b.string(data.partition(b"\0")[0])
    t.declare(t.id, Is.other, NO_TYPE, 0)
    remembered(t, ("string", t.id), lambda: name)


def _string(t: Translator, id_: int) -> int:
    def missing() -> int:
        raise t.invalid(f"%{id_} is not a constant string")

    name: int = remembered(t, ("string", id_), missing)
    return name


@CORE.handles(op.TypeNodePayloadArrayAMDX, where=IN_MODULE)
def payload_array(t: Translator) -> None:
    run_core(t, op.TypeRuntimeArray)
    VARIABLES.apply(t)


def _node(t: Translator, array: Type) -> list[int]:
    """The indices that say which node an array of payloads is for."""
    name = decorations.operand_or(t, array.id, Decoration.PayloadNodeNameAMDX, 0)
    if array.kind != Kind.array or name == 0:
        raise t.invalid(f"the type {array.describe()} is not an array of payloads with a PayloadNodeNameAMDX")
    return [
        _string(t, name),
        decorations.constant_or(t, array.id, Decoration.PayloadNodeBaseIndexAMDX, 0),
        decorations.constant_or(t, array.id, Decoration.PayloadNodeArraySizeAMDX, 0),
        int(decorations.find(t, array.id, Decoration.PayloadNodeSparseArrayAMDX) != 0),
    ]


def _payload(t: Translator, array: Type) -> list[int]:
    """Its `dispatch_member`, and whether it tracks when writing is finished."""
    struct, member = array.element.id, 0
    entry = decorations.first_entry(t, struct)
    while entry != 0:
        if decorations.decoration_of(t, entry) == Decoration.PayloadDispatchIndirectAMDX:
            member = decorations.member_of(t, entry) + 1
        entry = decorations.next_entry(t, entry)
    return [member, int(decorations.find(t, struct, Decoration.TrackFinishWritingAMDX) != 0)]


@VARIABLES.intercepts(op.Variable)
def input_payloads(t: Translator, opcode: int) -> bool:
    if t.type.storage != StorageClass.NodePayloadAMDX:
        return False
    t.type = t.add_type(t.type.pointing_at(t.type.element))
    t.type.mode = Mode.node_payload_in
    run_core(t, opcode)
    variable, array = variable_of(t, t.id), t.type.element
    member, tracks = _payload(t, array)
    t.b.set_data(variable, VarField.index, member)
    t.b.set_data(variable, VarField.flags, VarFlag.track_finish_writing if tracks else 0)
    most = decorations.constant_or(t, array.id, Decoration.NodeMaxPayloadsAMDX, 0)
    t.b.set_info(Info.max_input_payloads, most)
    return True


@CORE.handles(op.AllocateNodePayloadsAMDX)
def allocate(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    array, scope = t.type.element, next_scope(t)
    most = decorations.constant_or(t, array.id, Decoration.NodeMaxPayloadsAMDX, 0)
    sources, indices = [next_word(t), next_word(t)], [*_node(t, array), scope, most, *_payload(t, array)]
    address: Def = t.b.intrinsic(intr.allocate_node_payloads, t.type.shape, sources, indices)
    t.define_deref(cast(t, address, t.type), 0)


@CORE.handles(op.IsNodePayloadValidAMDX)
def is_valid(t: Translator) -> None:
    node = _node(t, t.next_type())
    t.define(t.b.intrinsic(intr.is_node_payload_valid, BOOL, [next_word(t)], node))


@CORE.handles(op.EnqueueNodePayloadsAMDX)
def enqueue(t: Translator) -> None:
    t.b.intrinsic(intr.enqueue_node_payloads, 0, [next_pointer(t)])


@CORE.handles_each(
    {
        op.NodePayloadArrayLengthAMDX: intr.node_payload_array_length,
        op.FinishWritingNodePayloadAMDX: intr.finalize_incoming_node_payload,
    }
)
def ask_payloads(t: Translator) -> None:
    t.define(t.b.intrinsic(t.argument, t.type.shape, [next_pointer(t)]))


_NODES = 1 << Stage.compute | 1 << Stage.mesh


@MODES.handles_each({ExecutionMode.IsApiEntryAMDX: _NODES})
def api_entry(t: Translator) -> None:
    t.b.set_info(Info.not_api_entry, int(t.literal() == 0))


@MODES.handles_each({ExecutionMode.SharesInputWithAMDX: _NODES})
def shares_input(t: Translator) -> None:
    t.b.set_info(Info.shares_input_with, _string(t, t.word()))
    t.b.set_info(Info.shares_input_with_index, t.literal())
