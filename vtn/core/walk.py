"""The walk over instructions."""

from typing import Final

from librt.strings import read_u32_le
from mypy_extensions import i64

from vtn.core.dispatch import bad_length, find_handler, refuse
from vtn.core.float_controls import check_decorations
from vtn.core.translator import Is, Mark, Translator
from vtn.core.types import NO_TYPE
from vtn.flow import blocks, calls, phis
from vtn.handlers.arithmetic import alu, composites, conversions
from vtn.handlers.images import textures
from vtn.handlers.memory import pointers
from vtn.handlers.module import annotations, constants, debug, preamble
from vtn.handlers.types import basic as types
from vtn.handlers.types import opaque as opaque_types
from vtn.handlers.types import pointers as pointer_types
from vtn.handlers.types import structs
from vtn.spirv.generated import op
from vtn.tables import modes
from vtn.tables.decorations import check_place
from vtn.tables.instructions import CORE, HAS_RESULT, HAS_TYPE, IN_FUNCTION, IN_MODULE, argument_in, handler_of, lead_in

_UNUSUAL: Final[i64] = Mark.float_decorated | Mark.not_for_value


def run(t: Translator, start: i64, stop: i64) -> i64:
    """Translate the instructions from `start` to `stop`, or to the first function. Gives the offset reached."""
    b = t.b
    rows = CORE.rows
    place: i64 = IN_FUNCTION if t.in_function else IN_MODULE
    while start < stop:
        head = i64(read_u32_le(t.module, start))
        opcode, end = head & 0xFFFF, start + (head >> 16 << 2)
        if end == start or end > stop:
            raise bad_length(t, start)
        t.start = start
        t.at = start + 4
        t.end = end
        row = rows[opcode] if opcode < len(rows) else i64(0)
        if row & place == 0:
            if opcode == op.Function and not t.in_function:
                break
            if find_handler(CORE, opcode) is None:
                raise refuse(t, CORE, opcode)
            row = rows[opcode]
            if row & place == 0:
                raise t.invalid(f"this instruction cannot stand {'here' if t.in_function else 'outside a function'}")
        if row & HAS_RESULT != 0:
            t.type = t.next_type() if row & HAS_TYPE != 0 else NO_TYPE
            t.id = t.new_id()
        else:
            t.id = 0
        t.argument = argument_in(row)
        b.fp = 0
        lead = lead_in(row) if t.overlays == 0 else i64(op.Nop)
        if place == IN_FUNCTION:
            _handle_statement(t, opcode, lead)
        else:
            _handle_declaration(t, opcode, lead)
        if t.marks[t.id] & _UNUSUAL != 0:
            _check_result(t)
        if b.next > t.last_handle:
            raise t.untranslatable(f"the shader would hold more than {t.last_handle} instructions")
        start = end
    return start


def _check_result(t: Translator) -> None:
    marks = t.marks[t.id]
    if marks & Mark.float_decorated != 0:
        check_decorations(t)
    if t.sort_of(t.id) == Is.value and marks & (Mark.constant | Mark.not_for_value) == Mark.not_for_value:
        check_place(t, t.id, Mark.not_for_value)


# A compiled call by name costs much less than one through the table, so the most frequent handlers are named here.
# mypyc makes such calls only to undecorated functions, which is why these join the table after their definitions.


def _handle_statement(t: Translator, opcode: i64, lead: i64) -> None:
    if lead == op.Load:
        pointers.load(t)
    elif lead == op.AccessChain:
        pointers.access_chain(t)
    elif lead == op.IAdd:
        alu.binary(t)
    elif lead == op.Store:
        pointers.store(t)
    elif lead == op.FAdd:
        alu.float_binary(t)
    elif lead == op.CompositeExtract:
        composites.extract(t)
    elif lead == op.CompositeConstruct:
        composites.construct(t)
    elif lead == op.Bitcast:
        conversions.cast_bits(t)
    elif lead == op.Return:
        calls.return_nothing(t)
    elif lead == op.FunctionParameter:
        blocks.outlined(t)
    elif lead == op.Variable:
        pointers.variable(t)
    elif lead == op.ExtInst:
        preamble.extended(t)
    elif lead == op.ShiftLeftLogical:
        alu.shift(t)
    elif lead == op.Phi:
        phis.phi(t)
    elif lead == op.FConvert:
        conversions.to_float(t)
    elif lead == op.Select:
        composites.select(t)
    elif lead == op.VectorShuffle:
        composites.shuffle(t)
    elif lead == op.FOrdEqual:
        alu.compare(t)
    elif lead == op.Line:
        debug.line(t)
    elif lead == op.ImageSampleImplicitLod:
        textures.sample(t)
    elif lead == op.SampledImage:
        textures.sampled_image(t)
    elif lead == op.FunctionCall:
        calls.call(t)
    elif lead == op.UConvert:
        conversions.integer_to_integer(t)
    elif lead == op.ConvertFToU:
        conversions.float_to_integer(t)
    elif lead == op.FNegate:
        alu.float_unary(t)
    elif lead == op.CompositeInsert:
        composites.insert(t)
    else:
        handler_of(t, opcode)(t)


def _handle_declaration(t: Translator, opcode: i64, lead: i64) -> None:
    if lead == op.Decorate:
        annotations.decorate_id(t)
    elif lead == op.TypePointer:
        pointer_types.pointer(t)
    elif lead == op.Constant:
        constants.number(t)
    elif lead == op.Name:
        debug.name(t)
    elif lead == op.MemberDecorate:
        annotations.decorate_member(t)
    elif lead == op.MemberName:
        debug.member_name(t)
    elif lead == op.Variable:
        pointers.variable(t)
    elif lead == op.Capability:
        preamble.capability(t)
    elif lead == op.TypeVector:
        types.vector(t)
    elif lead == op.TypeInt:
        types.integer(t)
    elif lead == op.TypeStruct:
        structs.struct(t)
    elif lead == op.TypeArray:
        types.array(t)
    elif lead == op.TypeFunction:
        types.function(t)
    elif lead == op.ExecutionMode:
        modes.execution_mode(t)
    elif lead == op.ConstantComposite:
        constants.composite(t)
    elif lead == op.TypeVoid:
        types.void(t)
    elif lead == op.TypeFloat:
        types.floating(t)
    elif lead == op.EntryPoint:
        preamble.entry_point(t)
    elif lead == op.MemoryModel:
        preamble.memory_model(t)
    elif lead == op.TypeImage:
        opaque_types.image(t)
    elif lead == op.Extension:
        preamble.extension(t)
    elif lead == op.ExtInstImport:
        preamble.import_set(t)
    elif lead == op.Source:
        debug.source(t)
    elif lead == op.TypeBool:
        types.boolean(t)
    elif lead == op.TypeSampledImage:
        opaque_types.sampled_image(t)
    else:
        handler_of(t, opcode)(t)
