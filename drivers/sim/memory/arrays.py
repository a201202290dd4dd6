"""Physical addresses for the caller's arrays. Having an address does not keep an array alive."""

import weakref

import numpy as np

from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.resources import as_bytes
from drivers.sim.memory.layout import HANDLE
from drivers.sim.memory.regions import AddressSpace, Region, Storage


def owner_of(array: Array) -> Array:
    """The array that all views of the same memory lead back to."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


class _HostArray(Storage):
    """Some bytes of an array. A run holds the array itself, from its first access on."""

    def __init__(self, data: Array) -> None:
        super().__init__("an array", "global", HANDLE, len(data), "dispatch")
        owner = owner_of(data)
        self.array = weakref.ref(owner)
        self._start = data.ctypes.data - owner.ctypes.data
        self._writeable = data.flags.writeable

    def allocate(self, copies: int = 1, lanes_each: int = 0) -> Region:
        owner = self.array()
        if owner is None:
            raise ExecutionError(f"a pointer leads to {self.name}, which has been freed; keep a reference to the array")
        data = owner.ravel("K").view(np.uint8)[self._start : self._start + self.size]
        data.flags.writeable &= self._writeable
        return Region(self.name, self.mode, data)


class HostArrays(AddressSpace):
    """No address is given twice, so a pointer to a freed array is always a fault."""

    def __init__(self) -> None:
        super().__init__(start=1 << 40, end=1 << 62, gap=1 << 36)
        self._known: dict[tuple[int, int], _HostArray] = {}  # by where the bytes start, and how many there are

    def address_of_array(self, array: Array) -> int:
        data = as_bytes(array)
        key = data.ctypes.data, len(data)
        if key not in self._known or self._known[key].array() is None:
            storage = self._known[key] = _HostArray(data)
            storage.name = f"the array at {self.address_of(storage):#x}"
        return self.address_of(self._known[key])
