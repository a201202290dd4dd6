"""Follows a path at run time: finds the region that each lane points into, checks bounds, and reads or writes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.sim.lanes import SIGNED, Fault, Mask, at_lane, partition, signed
from drivers.sim.machine import Machine
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.paths import BUFFER_MODES, Path, spell
from drivers.sim.memory.regions import Offset, Region, Storage
from drivers.sim.slots import Slots

_MANY = 1 << 10  # lanes, for which it pays to look for a shortcut
_FAR = 1 << 62  # offsets are held in 64 bits
_INVOCATION_MODES = ("function_temp", "shader_temp", "shader_out")
_ALIKE = {"constant": "global", "shader_temp": "function_temp", "image": "uniform"}


class Target(NamedTuple):
    """The lanes of `mask` point into a region."""

    region: Region
    offset: Offset
    mask: Mask


class Access:
    """One instruction's use of a pointer."""

    def __init__(self, c: Slots, path: Path) -> None:
        self.path = path
        self.origin = c.instr
        self.indices = [(c.slot(index.value), index.step, index.length) for index in path.indices]
        self.offset = max(-_FAR, min(path.offset, _FAR))
        self.root = -1 if isinstance(path.root, Storage) else c.slot(path.root)

    def add_offsets(self, slot: int) -> None:
        """Each lane points further on, by the bytes that a slot then holds for it."""
        self.indices.append((slot, 1, 0))

    # Where it points

    def displacement(self, m: Machine, mask: Mask, verb: str) -> tuple[Offset, Mask | None]:
        """The bytes from the root, and the lanes whose indices are all in range."""
        offset: Offset = self.offset
        wide: Array | None = None
        valid: Mask | None = mask
        for slot, step, length in self.indices:
            value = m.values[slot]
            if value.size == 1:
                index = value.view(SIGNED[value.itemsize]).item()
                offset = max(-_FAR, min(offset + index * step, _FAR))
                outside = length and not 0 <= index < length
            else:
                term = np.multiply(value[0].view(SIGNED[value.itemsize]), step, dtype=np.int64)
                wide = term if wide is None else wide + term
                outside = length and value.max() >= length
            if outside and valid and (strays := valid.where(value[0] >= length)):
                if (lane := self._culprit(m, strays)) is not None:
                    index = int(signed(at_lane(value, lane))[0])
                    raise Fault(f"out-of-bounds {verb} of {self.name(m, lane)}: index {index} of {length}", lane)
                valid = valid.without(strays)
        return offset if wide is None else wide + offset if offset else wide, valid

    def roots(self, m: Machine, offset: Offset, mask: Mask) -> list[Target]:
        root = self.path.root
        if isinstance(root, Storage):
            return [Target(m.region(root), offset, mask)]
        pointer = m.values[self.root]
        if self.path.mode not in BUFFER_MODES:
            return [
                Target(m.region(owner) if isinstance(owner, Storage) else owner, at, part)
                for owner, at, part in self.owners(m, offset, mask)
            ]
        if pointer.shape[1] == 1:
            offset = offset + start if len(pointer) > 1 and (start := pointer.item(1)) else offset
            return [Target(m.resources.buffer(pointer.item(0), mask.first), offset, mask)]
        if len(pointer) > 1:
            offset = offset + pointer[1].astype(np.int64)
        parts = partition(pointer[0], m.without_helpers(mask) or mask)
        return [Target(m.resources.buffer(index, part.first), offset, part) for index, part in parts]

    def owners(self, m: Machine, offset: Offset, mask: Mask) -> list[tuple[Storage | Region, Offset, Mask]]:
        """The variables and the physical memory that the lanes point into."""
        if isinstance(self.path.root, Storage):
            return [(self.path.root, offset, mask)]
        pointer = m.values[self.root][-1]
        address = (signed(pointer).item() if len(pointer) == 1 else pointer.astype(np.int64)) + offset
        if pointer.itemsize == 4:
            address &= 0xFFFFFFFF
        found: list[tuple[Storage | Region, Offset, Mask]] = []
        rest: Mask | None = mask
        while rest:
            lane = rest.first
            first = address if isinstance(address, int) else int(address[lane])
            space = next((space for space in m.resources.spaces if space.window(first) >= 0), None)
            if space is None or not _may_point_into(self.path.mode, space.owners[space.window(first)].mode):
                part = rest if isinstance(address, int) else rest.where(address == first)
                if part and (part := m.without_helpers(part)):
                    raise self._dangling(int(at_lane(pointer, part.first)), part.first, pointer.itemsize)
                rest = None if isinstance(address, int) else rest.where(address != first)
                continue
            window = space.window(first)
            low, high = space.bounds[window : window + 2]
            part = rest if isinstance(address, int) else rest.where((address >= low) & (address < high))
            assert part is not None
            found.append((space.owners[window], address - (low + space.gap), part))
            rest = rest.without(part)
        return found

    def targets(self, m: Machine, span: int, verb: str, extra: int = 0) -> list[Target]:
        """Where the active lanes may touch `span` bytes, `extra` bytes on. Every offset that it gives is in bounds."""
        offset, mask = self.displacement(m, m.mask, verb)
        if mask is None:
            return []
        found = []
        for target in self.roots(m, offset + extra if extra else offset, mask):
            region, offset, part = target
            last = region.size - span
            if 0 <= offset <= last if isinstance(offset, int) else int(offset.view(np.uint64).max()) <= last:
                found.append(target)
                continue
            outside = np.atleast_1d((offset < 0) | (offset > last))
            strays = part.where(outside)
            if strays and (lane := self._culprit(m, strays)) is not None:
                at = offset if isinstance(offset, int) else int(offset[lane])
                where = f"bytes {at} to {at + span - 1} of {region.name}, which has {region.size}"
                raise Fault(f"out-of-bounds {verb} of {self.name(m, lane)}: {where}", lane)
            if inside := part.without(strays):
                found.append(Target(region, np.where(outside, 0, offset), inside))
        return found

    def name(self, m: Machine, lane: int) -> str:
        """What one lane points at, as source code would have it."""
        if self.path.deref is None:
            return f"{self.path.mode} memory"
        values = (int(signed(at_lane(m.values[slot], lane))[0]) for slot, _, _ in self.indices)
        return spell(self.path.deref, {index.value.handle: next(values) for index in self.path.indices})

    @staticmethod
    def _culprit(m: Machine, strays: Mask) -> int | None:
        """A lane to report. Helpers run on made-up inputs, so they may stray."""
        real = None if m.settings.robust else m.without_helpers(strays)
        return None if real is None else real.first

    def _dangling(self, pointer: int, lane: int, size: int) -> Fault:
        if pointer in (0, (1 << 8 * size) - 1):
            return Fault("a null pointer is followed", lane)
        hint = "Simulator.address_of gives an array an address" if self.path.mode == "global" else ""
        return Fault(f"the pointer {pointer:#x} is followed, which leads to no {self.path.mode} memory", lane, hint)

    # Reading and writing

    def load(self, m: Machine, pattern: Pattern, extra: int = 0) -> Array:
        """Lanes that are out of bounds, where that is allowed, read zeros."""
        if m.lanes >= _MANY and (window := self._window(m, pattern, extra)) is not None:
            return window.copy()
        targets = self.targets(m, pattern.span, "read", extra)
        return self.gather(m, targets, pattern, lambda target: target.region.read(target.offset, pattern))

    @staticmethod
    def gather(m: Machine, targets: list[Target], pattern: Pattern, read: Callable[[Target], Array]) -> Array:
        if len(targets) == 1 and targets[0].mask is m.mask:
            return read(targets[0])
        value = np.zeros((len(pattern.offsets), 1), pattern.dtype)
        for target in targets:
            value = target.mask.merge(read(target), value)
        return value

    def writable_targets(self, m: Machine, span: int, verb: str, extra: int = 0) -> list[Target]:
        """`targets`, without the helper invocations where others could see what they write."""
        found = []
        for target in self.targets(m, span, verb, extra):
            if not target.region.data.flags.writeable:
                raise UsageError(f"the shader writes to {target.region.name}, which is read-only")
            if m.helpers is None or target.region.mode in _INVOCATION_MODES:
                found.append(target)
            elif mask := m.without_helpers(target.mask):
                found.append(Target(target.region, target.offset, mask))
        return found

    def store(self, m: Machine, pattern: Pattern, value: Array, extra: int = 0) -> None:
        window = self._window(m, pattern, extra) if m.lanes >= _MANY and m.helpers is None else None
        if window is not None and window.flags.writeable:
            np.copyto(window, value, where=m.mask.full or m.mask.bits)
            return
        for region, offset, mask in self.writable_targets(m, pattern.span, "write", extra):
            region.write(offset, pattern, value, mask)

    def _window(self, m: Machine, pattern: Pattern, extra: int) -> Array | None:
        """The memory itself, shaped as a value, if the lanes reach consecutive elements that are all in bounds."""
        if len(self.indices) != 1 or not pattern.step or self.path.mode not in (*BUFFER_MODES, "global"):
            return None
        ((slot, step, length),) = self.indices
        index = signed(m.values[slot][0])
        first, last = index.item(0), index.item(-1)
        if last - first != m.lanes - 1 or step < pattern.span or (length and not 0 <= first <= last < length):
            return None
        if not (index[1:] > index[:-1]).all():
            return None
        targets = self.roots(m, self.offset + extra + first * step, m.mask) if abs(first * step) < _FAR else []
        if len(targets) != 1 or not isinstance(start := targets[0].offset, int) or targets[0].region.copies != 1:
            return None
        region = targets[0].region
        if not 0 <= start <= region.size - pattern.span - (m.lanes - 1) * step:
            return None
        shape, strides = (len(pattern.offsets), m.lanes), (pattern.step, step)
        return np.ndarray(shape, pattern.dtype, region.data, start + pattern.offsets.item(0), strides)

    def atomic_targets(self, m: Machine, pattern: Pattern) -> list[Target]:
        return self.writable_targets(m, pattern.span, "atomic operation")


def _may_point_into(pointer_mode: str, mode: str) -> bool:
    return pointer_mode == "generic" or _ALIKE.get(pointer_mode, pointer_mode) == _ALIKE.get(mode, mode)
