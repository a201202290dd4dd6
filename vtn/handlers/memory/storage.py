"""Variables that are more than their storage class says."""

from nir.enums import VarField, VarFlag
from vtn.core.dispatch import run_core
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.types import Trait
from vtn.core.variables.making import variable_of
from vtn.handlers.types.pointers import SPECIAL_VARIABLES
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass


def flagged_variable(t: Translator, opcode: int) -> bool:
    pointee = t.type.element
    if pointee.traits & Trait.traversal:
        flag = pointee.innermost().details.variable_flag
    elif t.type.storage == StorageClass.TileAttachmentQCOM:
        flag = VarFlag.tile_attachment
    else:
        return False
    handle = t.b.next  # A local has no initializer, so its handle is the next.
    if t.remaining() != 1:
        raise t.invalid("a variable of this type cannot have an initializer")
    run_core(t, opcode)
    t.b.set_data(handle if t.ids.sort_of(t.id) == Is.value else variable_of(t, t.id), VarField.flags, flag)
    return True


SPECIAL_VARIABLES.add(flagged_variable, op.Variable)
