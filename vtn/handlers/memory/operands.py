"""The optional operands of a load, store or copy."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.builder import Def
from nir.enums import Access, Mode
from vtn.core.ids import Mark
from vtn.core.translator import Translator
from vtn.core.types import Trait, Type
from vtn.core.uses import use_bits
from vtn.handlers.memory.barriers import make_available, make_visible
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import MemoryAccess, StorageClass
from vtn.tables.enablers import Enablers
from vtn.tables.storage import storage_row

_KNOWN_MEMORY_OPERANDS: Final = 63
_MEMORY_ACCESS: Final = Enablers("MemoryAccess")


@final
@mypyc_attr(free_list_len=1)
class MemoryOperands:
    def __init__(self, t: Translator) -> None:
        mask = t.word() if t.more() else i64(0)
        if (mask & ~_KNOWN_MEMORY_OPERANDS) != 0:
            raise t.untranslatable(f"the memory operands {hex(mask & ~_KNOWN_MEMORY_OPERANDS)} have no handler")
        use_bits(t, _MEMORY_ACCESS, mask)
        self.align: i64 = t.word() if (mask & MemoryAccess.Aligned) != 0 else i64(0)
        self.available: i64 = t.literal() if (mask & MemoryAccess.MakePointerAvailable) != 0 else i64(-1)
        self.visible: i64 = t.literal() if (mask & MemoryAccess.MakePointerVisible) != 0 else i64(-1)
        access = Access.volatile if (mask & MemoryAccess.Volatile) != 0 else 0
        is_non_private = t.options.keep_undefined and (mask & MemoryAccess.NonPrivatePointer) != 0
        access |= Access.coherent if self.available >= 0 or self.visible >= 0 or is_non_private else 0
        self.access: i64 = access | (Access.non_temporal if (mask & MemoryAccess.Nontemporal) != 0 else 0)

    def aligned(self, t: Translator, deref: Def, pointer: Type) -> Def:
        """Only a device address lacks an alignment that its type gives."""
        if self.align == 0 and pointer.storage == StorageClass.PhysicalStorageBuffer:
            warn_of_alignment(t)
        if self.align == 0 or (pointer.traits & Trait.physical) == 0:
            return deref
        return t.b.deref_cast(deref, 0, 0, pointer.stride, self.align & -self.align)

    def before_read(self, t: Translator, pointer: Type) -> None:
        if self.visible >= 0:
            make_visible(t, self.visible, pointer.mode)

    def after_write(self, t: Translator, pointer: Type) -> None:
        if self.available >= 0:
            make_available(t, self.available, pointer.mode)


def warn_of_alignment(t: Translator) -> None:
    if t.opcode() == op.Load or t.opcode() == op.Store:
        t.warn("an access through a PhysicalStorageBuffer pointer needs the operand Aligned")


def expect_writable(t: Translator, id_: i64, pointer: Type) -> None:
    """A pointer into a Uniform block does not say by its type whether that is a BufferBlock, so its id is marked."""
    if pointer.mode <= Mode.shader_temp or pointer.mode == Mode.ssbo:
        return
    row = storage_row(pointer.storage)
    if (
        row is not None
        and not row.writable
        and (
            pointer.mode != Mode.ubo
            or t.ids.has(id_, Mark.in_uniform_block)
            or (pointer.traits & Trait.descriptor) != 0
        )
    ):
        raise t.invalid(f"{t.describe(id_)} is of type {pointer.describe()}, which cannot be written through")
