"""What one dispatch or draw gives a shader: descriptors, push constants, arguments and physical memory."""

import numpy as np

import nir
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import COUNTERS, HEAPS, TABLES, AddressMode, Bindings, Descriptor, Filter, Sampler
from drivers.sim.lanes import Fault, Spot
from drivers.sim.memory.layout import HANDLE
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from nir.enums import VarField

# A buffer's index is its binding's place in `Program.buffer_bindings`, counted from 1, above its array element.
ELEMENT_BITS = 20
LAST_ELEMENT = (1 << ELEMENT_BITS) - 1
_TABLE_SET = -1  # stands for the set of the heaps and the counters, whose binding is their place in TABLES
_ADDRESSING: tuple[AddressMode, ...] = (
    "clamp_to_edge",
    "clamp_to_edge",
    "clamp_to_border",
    "repeat",
    "mirrored_repeat",
)


class Resources:
    """`buffer_bindings` are the program's. `spaces` hold all that its pointers can point at."""

    def __init__(self, buffer_bindings: list[tuple[int, int]], bindings: Bindings, spaces: list[AddressSpace]) -> None:
        self.buffer_bindings = buffer_bindings
        self.bindings = bindings
        self.spaces = spaces
        self.regions: dict[Storage, Region] = {}  # of the variables that all invocations share
        self.arguments: dict[int, Array | Descriptor] = {}  # a kernel's, by number
        self.clock = 0
        self._buffers: dict[int, Region] = {}
        self._aliases: dict[Region, Region] = {}

    def address_of(self, region: Region) -> int:
        """A physical address for a bound buffer, which lasts as long as the dispatch."""
        if not self._aliases:
            self.spaces.append(AddressSpace(1 << 32, 1 << 40, 1 << 24))
        if region not in self._aliases:
            self._aliases[region] = Region(region.name, "global", region.data)
        return self.spaces[-1].address_of(self._aliases[region])

    def buffer(self, index: int, lane: int) -> Region:
        region = self._buffers.get(index)
        if region is None:
            if not self.is_index(index):
                raise Fault("a null or invalid buffer pointer is followed", lane, kind="pointer")
            name, data = self.indexed(index, lane)
            if not isinstance(data, np.ndarray):
                raise UsageError(f"{name} holds a {type(data).__name__}, but the shader needs a buffer: a NumPy array")
            region = self._buffers[index] = Region(name, "ssbo", data)
        return region

    def is_index(self, index: int) -> bool:
        return 1 <= (index >> ELEMENT_BITS) <= len(self.buffer_bindings)

    def indexed(self, index: int, lane: int) -> tuple[str, Descriptor]:
        """The name and the content of the descriptor that a resource index stands for."""
        return self._bound(self.buffer_bindings[(index >> ELEMENT_BITS) - 1], index & LAST_ELEMENT, lane)

    def descriptor(self, variable: nir.Variable, element: int, lane: int) -> tuple[str, Descriptor]:
        """The name and the content of one element of an image or sampler variable."""
        if literal := sum(variable.words[VarField.inline_sampler :][:1]):
            return "a literal sampler", _literal_sampler(literal)
        if variable.mode in HEAPS:
            return self._bound(table_place(variable.mode), element, lane)
        if self.arguments:
            return f"argument {variable.location}", self.arguments[variable.location]
        return self._bound((variable.descriptor_set, variable.binding), element, lane)

    def region(self, storage: Storage) -> Region:
        if storage not in self.regions:
            self.regions.setdefault(storage, self._make_region(storage))  # Another thread may be quicker.
        return self.regions[storage]

    def _make_region(self, storage: Storage) -> Region:
        variable = storage.variable
        if storage.mode == "push_const":
            return Region("the push constants", storage.mode, self.bindings.push_constants)
        if variable is not None and storage.mode in ("ubo", "ssbo"):
            place = variable.descriptor_set, variable.binding
            return self.buffer((self.buffer_bindings.index(place) + 1) << ELEMENT_BITS, 0)
        region = storage.allocate()
        if variable is not None and storage.mode == "uniform" and storage.initial is None:
            argument = self.arguments.get(variable.location)
            if not isinstance(argument, np.ndarray):
                raise Unsupported(f"{storage.name} is a uniform outside any block, which is not simulated")
            region.data[: len(argument)] = argument
        return region

    def _bound(self, place: tuple[int, int], element: int, lane: int) -> tuple[str, Descriptor]:
        if place[0] == _TABLE_SET:
            return self._in_table(TABLES[place[1]], element, lane)
        name = f"set {place[0]}, binding {place[1]}"
        descriptors = self.bindings.descriptors.get(place)
        if not descriptors:
            raise self.bindings.unbound(place)
        if not 0 <= element < len(descriptors):
            index = element if 0 <= element < LAST_ELEMENT else "that is negative or huge"
            what = f"out-of-bounds descriptor index {index} in {name}, which has {len(descriptors)}"
            raise Fault(what, lane, kind="out-of-bounds", spot=Spot(name, None, (element,)))
        return f"{name}, element {element}" if len(descriptors) > 1 else name, descriptors[element]

    def _in_table(self, table: str, element: int, lane: int) -> tuple[str, Descriptor]:
        """A heap has an element for each `HANDLE.size` bytes."""
        key = element if table == COUNTERS else element * HANDLE.size
        name = f"{'binding' if table == COUNTERS else 'byte'} {key} of {table}"
        if table not in self.bindings.tables:
            raise UsageError(f"nothing is bound to {table}")
        if key not in self.bindings.tables[table]:
            raise Fault(f"{name} is used, where there is no descriptor", lane, kind="out-of-bounds")
        return name, self.bindings.tables[table][key]


def table_place(table: str) -> tuple[int, int]:
    """What stands for a heap, or for the counters, where a set and a binding are expected."""
    return _TABLE_SET, TABLES.index(table)


def _literal_sampler(word: int) -> Sampler:
    mode = _ADDRESSING[min((word >> 1) & 7, len(_ADDRESSING) - 1)]
    filter_: Filter = "linear" if (word >> 5) & 1 else "nearest"
    return Sampler(
        mag_filter=filter_,
        min_filter=filter_,
        address_mode_u=mode,
        address_mode_v=mode,
        address_mode_w=mode,
        unnormalized_coordinates=not (word >> 4) & 1,
    )
