"""Paths: what a chain of derefs comes to. A chain costs nothing until it is followed or its address is taken."""

from typing import NamedTuple

import nir
from drivers.sim.memory import layout
from drivers.sim.memory.regions import Storage
from nir.views import datatypes as t
from vtn.errors import printable

BUFFER_MODES = ("ubo", "ssbo")


class Index(NamedTuple):
    value: nir.Instr
    step: int
    length: int = 0  # 0: only the bounds of the whole variable or buffer apply


class Path(NamedTuple):
    """`root` plus `offset` plus each index times its step. A root that is a value is a pointer or a buffer's index."""

    root: Storage | nir.Instr
    mode: str
    type: t.Type = layout.HANDLE
    offset: int = 0
    indices: tuple[Index, ...] = ()
    stride: int = 0  # of ptr_as_array
    open_ended: bool = True  # nothing follows it in its buffer, so an array may go on past its declared length
    deref: nir.Deref | None = None


def spell(deref: nir.Instr, indices: dict[int, int]) -> str:
    """A deref as source code would have it. `indices` gives the value of each index that is no constant."""
    text = ""
    while isinstance(deref, nir.Deref) and deref.parent is not None:
        parent, index, member = deref.parent, deref.index, deref.member
        if index is not None:
            text = f"[{index.signed[0] if isinstance(index, nir.Const) else indices.get(index.handle, '?')}]{text}"
        elif member is not None and isinstance(parent, nir.Deref) and isinstance(parent.type, t.Struct):
            text = f".{parent.type.members[member].name or f'field{member}'}{text}"
        if not isinstance(parent, nir.Deref):
            return printable(f"{deref.type if isinstance(deref.type, t.Struct) else 'pointer'}{text}")
        deref = parent
    variable = deref.variable if isinstance(deref, nir.Deref) else None
    return printable(f"{variable.name if variable and variable.name else 'variable'}{text}")
