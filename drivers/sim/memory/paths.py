"""Paths: what a chain of derefs comes to. A chain costs nothing until it is followed or its address is taken."""

from typing import NamedTuple

import nir
from drivers.sim.lanes import Spot
from drivers.sim.memory import layout
from drivers.sim.memory.regions import Storage
from nir.views import datatypes as t
from vtn.errors import printable

BUFFER_MODES = ("ubo", "ssbo")
LOCAL_MODES = ("function_temp", "shader_temp")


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


def spell(deref: nir.Instr, indices: dict[int, int]) -> Spot:
    """`indices` gives, by its handle, the value of each index that is no constant."""
    text, numbers, member_name = "", [], None
    while isinstance(deref, nir.Deref) and deref.parent is not None:
        parent, index, member = deref.parent, deref.index, deref.member
        if index is not None:
            numbers.append(index.signed[0] if isinstance(index, nir.Const) else indices.get(index.handle, 0))
            text = f"[{numbers[-1]}]{text}"
        elif member is not None and isinstance(parent, nir.Deref) and isinstance(parent.type, t.Struct):
            member_name = parent.type.members[member].name or f"field{member}"
            text = f".{member_name}{text}"
        if not isinstance(parent, nir.Deref):  # A block's members are the variables of the source.
            root = deref.type if isinstance(deref.type, t.Struct) else "pointer"
            return Spot(printable(f"{root}{text}"), member_name, tuple(reversed(numbers)))
        deref = parent
    name = deref.variable.name if isinstance(deref, nir.Deref) and deref.variable else ""
    spelt = f"{name}{text}".removeprefix(".") if name or text.startswith(".") else f"variable{text}"
    return Spot(printable(spelt), name or member_name, tuple(reversed(numbers)))
