"""Capabilities, extensions, the memory model and entry points."""

from __future__ import annotations

from typing import Final

from nir.builder import B64, FROM_TEXT
from nir.enums import Info, Stage
from vtn.core.dispatch import find_handler, refuse
from vtn.core.float_controls import KERNEL_DEFAULTS
from vtn.core.translator import NO_STAGE, Is, Mark, Translator
from vtn.core.types import NO_TYPE
from vtn.core.vectors import indexed, look_up
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import AddressingModel, Capability, MemoryModel
from vtn.spirv.generated.shapes import CAPABILITIES
from vtn.spirv.stages import STAGES
from vtn.tables.instructions import ANYWHERE, CORE, EXTENDED, IN_MODULE, NON_SEMANTIC

STAGE_NAMES: Final = [
    *("vertex", "tess_ctrl", "tess_eval", "geometry", "fragment", "compute", "task", "mesh"),
    *("raygen", "any_hit", "closest_hit", "miss", "intersection", "callable", "kernel"),
]
_STAGE_OF_MODEL: Final = indexed({model: STAGE_NAMES.index(name) for model, name in STAGES.items()}, NO_STAGE)
_CAPABILITIES: Final = indexed(dict.fromkeys(CAPABILITIES, 0))
_SET_NUMBERS: Final = {table.name.encode(): number for number, table in enumerate(EXTENDED)}


def capability(t: Translator) -> None:
    number = t.word()
    if look_up(_CAPABILITIES, number) < 0:
        raise t.invalid(f"unknown capability {number}")
    if number == Capability.DemoteToHelperInvocation:
        t.has_demote = True
    if t.gated:
        t.require(("capability", number))


CORE.handles(op.Capability, where=IN_MODULE)(capability)


def extension(t: Translator) -> None:
    name = t.last_string()
    if t.gated:
        t.require(("extension", t.text_at(name).decode(errors="replace")))


CORE.handles(op.Extension, where=IN_MODULE)(extension)


def import_set(t: Translator) -> None:
    name = t.text_at(t.last_string())
    number = _SET_NUMBERS.get(name)
    if number is None:
        if not name.startswith(b"NonSemantic.") and name not in (b"OpenCL.DebugInfo.100", b"DebugInfo"):
            from vtn.tables.declined import why_no_set

            raise why_no_set(t, name.decode(errors="replace"))
        number = EXTENDED.index(NON_SEMANTIC)
    t.declare(t.id, Is.extended_set, NO_TYPE, number)


CORE.handles(op.ExtInstImport, where=IN_MODULE)(import_set)


def extended(t: Translator) -> None:
    table = EXTENDED[t.next_of(Is.extended_set)]
    number = t.word()
    handler = table.handlers[number] if number < table.size else None
    if handler is None and not table.optional:
        handler = find_handler(table, number)
        if handler is None:
            raise refuse(t, table, number)
    if handler is not None:
        if not t.in_function and table.rows[number] & IN_MODULE == 0:
            raise t.invalid("this instruction cannot stand outside a function")
        t.argument = table.argument(number)
        handler(t)
    if t.sort_of(t.id) == Is.undefined:
        t.declare(t.id, Is.other, NO_TYPE, 0)


CORE.handles(op.ExtInst, op.ExtInstWithForwardRefsKHR, where=ANYWHERE)(extended)


def memory_model(t: Translator) -> None:
    addressing, model = t.word(), t.word()
    if addressing == AddressingModel.Physical32 or addressing == AddressingModel.Physical64:
        t.b.set_info(Info.ptr_size, 32 if addressing == AddressingModel.Physical32 else 64)
        if addressing == AddressingModel.Physical64:
            t.pointer = B64
    elif addressing != AddressingModel.Logical and addressing != AddressingModel.PhysicalStorageBuffer64:
        raise t.invalid(f"unknown addressing model {addressing}")
    if model > MemoryModel.Vulkan:
        raise t.invalid(f"unknown memory model {model}")
    if model == MemoryModel.Vulkan:
        t.b.set_info(Info.vulkan_memory_model, 1)


CORE.handles(op.MemoryModel, where=IN_MODULE)(memory_model)


def entry_point(t: Translator) -> None:
    model, function, name = t.word(), t.next_id(), t.string()
    stage = look_up(_STAGE_OF_MODEL, model)
    if stage == NO_STAGE:
        raise t.invalid(f"unknown execution model {model}")
    if t.wanted_stage != NO_STAGE and stage != t.wanted_stage:
        return
    if t.entry_name is not None and t.text_at(name) != t.entry_name:
        return
    if t.stage != NO_STAGE:
        from vtn.core.entry_choice import no_single_entry_point

        raise no_single_entry_point(t)
    t.entry, t.entry_name_at, t.stage = function, name, stage
    t.b.set_info(Info.stage, stage)
    t.b.set_info(Info.name, name | FROM_TEXT)
    if t.options.for_passes:
        t.b.set_info(Info.options, t.b.string(t.options.for_passes))
    if stage == Stage.kernel:
        t.kernel, t.vulkan = True, False
        t.float_defaults = KERNEL_DEFAULTS
    while t.more():
        t.mark(t.next_id(), Mark.interface)


CORE.handles(op.EntryPoint, where=IN_MODULE)(entry_point)
