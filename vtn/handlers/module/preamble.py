"""Capabilities, extensions, the memory model and entry points."""

from __future__ import annotations

from typing import Final

from nir.builder import B64, FROM_TEXT
from nir.enums import Info, Stage
from vtn.core.capabilities import is_capability
from vtn.core.dispatch import ANYWHERE, CORE, DEBUG_INFO, EXTENDED, IN_MODULE, NON_SEMANTIC, Table, run_row
from vtn.core.float_controls import KERNEL_DEFAULTS
from vtn.core.ids import Is, Mark
from vtn.core.translator import HEADER_BYTES, LISTS_EVERY_VARIABLE, NO_STAGE, Translator, bytes_in
from vtn.core.types import NO_TYPE
from vtn.core.uses import use
from vtn.errors import Location
from vtn.handlers.module.entry_choice import no_single_entry_point
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import AddressingModel, Capability, MemoryModel
from vtn.spirv.stages import STAGES
from vtn.tables.enablers import Enabler, Enablers
from vtn.tables.lookup import indexed, look_up
from vtn.tables.stages import STAGE_NAMES

_MOST_EXTENSIONS: Final = 512  # There are fewer than this, so only a list of unknown ones is cut short.
_STAGE_OF_MODEL: Final = indexed({model: STAGE_NAMES.index(name) for model, name in STAGES.items()}, NO_STAGE)
_CAPABILITIES: Final = Enablers("Capability")
_ADDRESSING_MODELS: Final = Enablers("AddressingModel")
_MEMORY_MODELS: Final = Enablers("MemoryModel")
_EXECUTION_MODELS: Final = Enablers("ExecutionModel")
_NON_SEMANTIC_SETS: Final = Enabler("Op", op.ExtInstImport, 6, (), ("SPV_KHR_non_semantic_info",))
_SET_NUMBERS: Final = {table.name.encode(): number for number, table in enumerate(EXTENDED)}


def capability(t: Translator) -> None:
    number = t.word()
    if not is_capability(number):
        raise t.invalid(f"unknown capability {number}")
    t.capabilities.declare(number)
    if t.gated:
        t.require(("capability", number))


CORE.add(capability, op.Capability, where=IN_MODULE)


def extension(t: Translator) -> None:
    name = t.text_at(t.last_string()).decode("utf-8", "replace")
    if name not in t.capabilities.extensions and len(t.capabilities.extensions) < _MOST_EXTENSIONS:
        t.capabilities.extensions.append(name)
    if t.gated:
        t.require(("extension", name))


CORE.add(extension, op.Extension, where=IN_MODULE)


def import_set(t: Translator) -> None:
    name = t.text_at(t.last_string())
    number = _SET_NUMBERS.get(name)
    if name.startswith(b"NonSemantic."):
        use(t, _NON_SEMANTIC_SETS)
    t.ids.declare(t.id, Is.extended_set, NO_TYPE, number if number is not None else EXTENDED.index(_set_like(t, name)))


def _set_like(t: Translator, name: bytes) -> Table:
    """The number that ends the name of the debug set is its version, and later versions only add to earlier ones."""
    if name.rpartition(b".")[0] == DEBUG_INFO.name.encode():
        return DEBUG_INFO
    if name.startswith(b"NonSemantic.") or name in (b"OpenCL.DebugInfo.100", b"DebugInfo"):
        return NON_SEMANTIC
    from vtn.tables import declined

    raise declined.refusal_of_set(name.decode(errors="replace"), Location(word=t.start >> 2))


CORE.add(import_set, op.ExtInstImport, where=IN_MODULE)


def extended(t: Translator) -> None:
    table, number = EXTENDED[t.next_of(Is.extended_set)], t.word()
    row = table.row(number)
    if row.where != 0 or not table.optional:
        if row.ready == 0:
            row = table.find(t, number)
        if not t.in_function and (row.where & IN_MODULE) == 0:
            raise t.invalid("this instruction cannot stand outside a function")
        run_row(t, row)
    if t.ids.sort_of(t.id) == Is.undefined:
        t.ids.declare(t.id, Is.other, NO_TYPE, 0)


CORE.add(extended, op.ExtInst, op.ExtInstWithForwardRefsKHR, where=ANYWHERE)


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
    elif t.capabilities.has(Capability.VulkanMemoryModel):
        t.warn("the capability VulkanMemoryModel is only for a module whose memory model is Vulkan")
    if t.has_memory_model:
        t.warn("the module has a second OpMemoryModel")
    t.has_memory_model = True
    use(t, _ADDRESSING_MODELS.of(addressing))
    use(t, _MEMORY_MODELS.of(model))
    _use_capabilities(t)


def _use_capabilities(t: Translator) -> None:
    """A capability may need a version or an extension. The extensions follow it, so this waits for the memory model."""
    start, t.start = t.start, HEADER_BYTES
    while t.opcode() == op.Capability:
        use(t, _CAPABILITIES.of(t.word_at(t.start + 4)))
        t.start += bytes_in(t.word_at(t.start))
    t.start = start


CORE.add(memory_model, op.MemoryModel, where=IN_MODULE)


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
        raise no_single_entry_point(t)
    use(t, _EXECUTION_MODELS.of(model))
    t.entry, t.entry_name_at, t.stage = function, name, stage
    t.b.set_info(Info.stage, stage)
    t.b.set_info(Info.name, name | FROM_TEXT)
    if t.options.for_passes:
        t.b.set_info(Info.options, t.b.string(t.options.for_passes))
    if stage == Stage.kernel:
        t.kernel, t.vulkan = True, False
        t.float_defaults = KERNEL_DEFAULTS
    while t.more():
        if t.ids.has(t.next_id(), Mark.interface) and t.version >= LISTS_EVERY_VARIABLE:
            t.warn(f"the entry point lists {t.describe(t.operand)} twice")
        t.ids.mark(t.operand, Mark.interface)


CORE.add(entry_point, op.EntryPoint, where=IN_MODULE)
