"""Variables that are more than their storage class says."""

from nir.builder import B64, Def
from nir.enums import VarField, VarFlag
from nir.generated import intr
from vtn.core.operands import run_core
from vtn.core.translator import Is, Translator
from vtn.core.types import Trait
from vtn.core.values import block_deref, cast
from vtn.handlers.memory.variables import descriptor_index, variable_of
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass
from vtn.tables.instructions import Overlay

VARIABLES = Overlay()


@VARIABLES.intercepts(op.Variable)
def flagged_variable(t: Translator, opcode: int) -> bool:
    pointee = t.type.element
    if pointee.traits & Trait.traversal:
        flag = pointee.innermost().format
    elif t.type.storage == StorageClass.TileAttachmentQCOM:
        flag = VarFlag.tile_attachment
    else:
        return False
    handle = t.b.next  # a local's is the next, as it has no initializer
    if t.remaining() != 1:
        raise t.invalid("a variable of this type cannot have an initializer")
    run_core(t, opcode)
    t.b.set_data(handle if t.sort_of(t.id) == Is.value else variable_of(t, t.id), VarField.flags, flag)
    return True


def indirect_deref(t: Translator, id_: int) -> Def:
    """Of a variable whose pointer type is `Trait.indirect`."""
    pointer = t.type_of(id_)
    if pointer.storage != StorageClass.ShaderRecordBufferKHR:
        return block_deref(t, descriptor_index(t, id_, t.b.imm(0)), pointer, pointer.element)
    variable_of(t, id_)
    return cast(t, t.b.intrinsic(intr.load_shader_record_ptr, B64, []), pointer)
