"""Lowering of the conversions that round or saturate."""

from nir.edit.editor import Editor, instr_pass
from nir.tables.conversions import conversion_chain
from nir.views.nodes import Instr, Intrinsic


@instr_pass
def lower_convert_alu_types(b: Editor, instr: Instr) -> Instr | None:
    """Replace convert_alu_types by ALU instructions."""
    if not isinstance(instr, Intrinsic) or instr.op != "convert_alu_types":
        return None
    value = instr.operands[0]
    for op, limit in conversion_chain(**instr.indices):
        value = b.alu(op, value) if limit is None else b.alu(op, value, limit)
    return value
