"""Follows a path at run time: finds the region that each lane points into, checks bounds, and reads or writes."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.resources import HEAPS
from drivers.sim.checking.values import contents
from drivers.sim.checking.values.origins import Grade
from drivers.sim.checking.values.shadows import Shadow
from drivers.sim.lanes import SIGNED, Fault, Mask, Spot, at_lane, partition, signed
from drivers.sim.machine import Machine
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.paths import BUFFER_MODES, LOCAL_MODES, Path, spell
from drivers.sim.memory.regions import Offset, Region, Storage
from drivers.sim.memory.shortcuts import MANY, Term, extent
from drivers.sim.resources import ELEMENT_BITS, LAST_ELEMENT
from drivers.sim.slots import Slots

_FAR = 1 << 62  # offsets are held in 64 bits
_INVOCATION_MODES = (*LOCAL_MODES, "shader_out")
_RUN_MODES = (*BUFFER_MODES, "global")
_ALIKE = {"constant": "global", "shader_temp": "function_temp", **dict.fromkeys(("image", *HEAPS), "uniform")}


Spots = Callable[[Machine], Callable[[int], Spot]]  # what each lane points at now, as a function that can be kept


class Target(NamedTuple):
    """The lanes of `mask` point into a region. Only a monitor or an atomic is given an offset that took a shortcut."""

    region: Region
    offset: Any  # Offset | Cells | range
    mask: Mask

    @property
    def offsets(self) -> Offset:
        return self.region.spread_out(self.offset)


class Monitor:
    """Is told of each access before it happens. This one is a plain run's, which follows no value into memory."""

    def read(self, m: Machine, target: Target, pattern: Pattern, spots: Spots) -> None:
        pass

    def write(
        self, m: Machine, target: Target, pattern: Pattern, value: Array, shadow: Shadow | None, spots: Spots
    ) -> None:
        if shadow:
            m.require(shadow, f"is written to {target.region.name}", target.mask)

    def update(self, m: Machine, target: Target, pattern: Pattern, replaces: bool, spots: Spots) -> None:
        """An atomic operation, which `replaces` the value or else computes with it."""

    def descriptors(self, m: Machine, parts: list[tuple[int, Mask]], spots: Spots) -> None:
        """Each element of one array of descriptors that the instruction uses, with the lanes that use it."""


PLAIN = Monitor()


class Access:
    """One instruction's use of a pointer."""

    def __init__(self, c: Slots, path: Path, monitor: Monitor = PLAIN) -> None:
        self.path = path
        self.monitor = monitor
        self.indices = [(c.slot(index.value), index.step, index.length) for index in path.indices]
        self.offset = max(-_FAR, min(path.offset, _FAR))
        self.root = -1 if isinstance(path.root, Storage) else c.slot(path.root)
        self._is_robust = ("buffers" if path.mode in BUFFER_MODES else "variables") in c.settings.robust

    def add_offsets(self, slot: int) -> None:
        """Each lane points further on, by the bytes that a slot then holds for it."""
        self.indices.append((slot, 1, 0))

    @property
    def reads(self) -> list[int]:
        """The slots that say where it points."""
        return [slot for slot, _, _ in self.indices] + [self.root] * (self.root >= 0)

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
                self._stray(m, strays, verb, partial(_past_array, value, length))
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
        if len(parts) > 1 and len({index >> ELEMENT_BITS for index, _ in parts}) == 1:
            self.monitor.descriptors(m, [(index & LAST_ELEMENT, part) for index, part in parts], self.spots)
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
            if m.turn and not region.lanes_each:
                m.turn.touch(region.data[offset:][:span] if isinstance(offset, int) else region.data, verb != "read")
            if 0 <= offset <= last if isinstance(offset, int) else int(offset.view(np.uint64).max()) <= last:
                found.append(target)
                continue
            outside = np.atleast_1d((offset < 0) | (offset > last))
            strays = part.where(outside)
            if strays:
                where = partial(_past_region, offset, span, region.name, region.size)
                self._stray(m, strays, verb, where, is_wild=bool(region.lanes_each))
            if inside := part.without(strays):
                found.append(Target(region, np.where(outside, 0, offset), inside))
        return found

    def spots(self, m: Machine) -> Callable[[int], Spot]:
        path, values = self.path, [m.values[slot] for slot, _, _ in self.indices]

        def spot(lane: int) -> Spot:
            numbers = [int(signed(at_lane(value, lane))[0]) for value in values]
            if path.deref is None:
                return Spot(f"{path.mode} memory", None, tuple(numbers))
            return spell(path.deref, {index.value.handle: n for index, n in zip(path.indices, numbers, strict=False)})

        return spot

    def _stray(self, m: Machine, strays: Mask, verb: str, where: Callable[[int], str], is_wild: bool = False) -> None:
        """A read is a fault only once its value is used, unless it `is_wild`: outside the variable altogether."""
        spot_of = self.spots(m)

        def explain(lane: int) -> Fault:
            spot = spot_of(lane)
            return Fault(f"out-of-bounds {verb} of {spot.text}: {where(lane)}", lane, kind="out-of-bounds", spot=spot)

        if not self._is_robust:
            m.stray(strays, verb == "read" and not is_wild, explain)

    def _dangling(self, pointer: int, lane: int, size: int) -> Fault:
        if pointer in (0, (1 << (8 * size)) - 1):
            return Fault("a null pointer is followed", lane, kind="pointer")
        hint = "Simulator.address_of gives an array an address" if self.path.mode == "global" else ""
        what = f"the pointer {pointer:#x} is followed, which leads to no {self.path.mode} memory"
        return Fault(what, lane, hint, kind="pointer")

    # Reading and writing

    def load(self, m: Machine, pattern: Pattern, extra: int = 0) -> Array:
        """Lanes that are out of bounds read zeros. What is undefined of the value is added to the step's result."""
        if target := self._shortcut(m, pattern, extra, writes=False):
            self.monitor.read(m, target, pattern, self.spots)
            is_run = isinstance(target.offset, range)
            return _window(target, pattern).copy() if is_run else target.region.read(target.offset, pattern)
        targets = self.targets(m, pattern.span, "read", extra)
        if self.monitor is not PLAIN:
            for target in targets:
                self.monitor.read(m, target, pattern, self.spots)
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
        return self._writable(m, self.targets(m, span, verb, extra))

    def _writable(self, m: Machine, targets: list[Target]) -> list[Target]:
        """The targets, without the helper invocations where others could see what they write."""
        found = []
        for target in targets:
            if not target.region.data.flags.writeable:
                raise UsageError(f"the shader writes to {target.region.name}, which is read-only")
            if m.helpers is None or target.region.mode in _INVOCATION_MODES:
                found.append(target)
            elif mask := m.without_helpers(target.mask):
                found.append(Target(target.region, target.offset, mask))
        return found

    def store(self, m: Machine, pattern: Pattern, value: Array, shadow: Shadow | None = None, extra: int = 0) -> None:
        if shadow and self.path.mode in ("ssbo", "global"):  # If the write strays too, the read came first.
            m.require(shadow.graded(Grade.ACCESS), "is stored")
        short = self._shortcut(m, pattern, extra, writes=True)
        for target in self._writable(m, [short] if short else self.targets(m, pattern.span, "write", extra)):
            if shadow or self.monitor is not PLAIN:
                self.monitor.write(m, target, pattern, value, shadow, self.spots)
            if isinstance(target.offset, range):
                for row, memory in enumerate(_window(target, pattern)):
                    np.copyto(memory, value[row % len(value)], where=target.mask.full or target.mask.bits)
            else:
                target.region.write(target.offset, pattern, value, target.mask)

    def atomic_targets(self, m: Machine, pattern: Pattern, replaces: bool) -> list[Target]:
        short = self._shortcut(m, pattern, 0, writes=True, is_atomic=True)
        targets = self._writable(m, [short] if short else self.targets(m, pattern.span, "atomic operation"))
        for target in targets:
            self.monitor.update(m, target, pattern, replaces, self.spots)
        return targets

    def _shortcut(
        self, m: Machine, pattern: Pattern, extra: int, writes: bool, is_atomic: bool = False
    ) -> Target | None:
        """The target, if the lanes index one region and plainly stay in bounds."""
        may_run = self.path.mode in _RUN_MODES and not is_atomic
        if (
            not self.indices
            or not (may_run or m.lanes >= MANY)
            or (self.root >= 0 and m.values[self.root].shape[1] > 1)
        ):
            return None
        terms: list[Term] = []
        offset, varying = self.offset + extra, 0  # for the first active lane
        for slot, step, length in self.indices:
            value = m.values[slot]
            index = signed(value).item(m.mask.first if value.size > 1 else 0)
            if length and not 0 <= index < length:
                return None
            offset += index * step
            if value.size > 1:
                terms.append((value, step, length))
                varying += index * step
        targets = self.roots(m, offset, m.mask) if terms and abs(offset) < _FAR else []
        if not targets:
            return None
        region, start = targets[0].region, targets[0].offset - varying
        run = m.shortcuts.run(region, start, terms, pattern) if may_run else None
        places = run or (m.shortcuts.cells(region, start, terms, pattern, m.mask) if m.lanes >= MANY else None)
        if places is None:
            return None
        if m.turn and not region.lanes_each:
            m.turn.touch(region.data[extent(places, pattern)], writes)
        return Target(region, places, m.mask)

    # At a place that is the same in all lanes, and known beforehand

    def fixed_offset(self, known: Callable[[int], int | None], pattern: Pattern) -> int | None:
        """The bytes from the root, if they are aligned, and `known` gives a number in range for each index's slot."""
        offset, root = self.offset, self.path.root
        for slot, step, length in self.indices:
            if (index := known(slot)) is None or index >= (length or 1 << 7):  # Any higher one may be negative.
                return None
            offset += index * step
        is_inside = self.path.mode not in LOCAL_MODES or (
            isinstance(root, Storage) and offset <= root.size - pattern.span
        )
        return offset if offset >= 0 and is_inside and pattern.aligned and not offset % pattern.unit else None

    def peek(self, offset: int, pattern: Pattern, m: Machine) -> Array | None:
        """A read of memory that has no races, or None if it would be out of bounds or undefined."""
        ((region, offset, _),) = self.roots(m, offset, m.mask)
        if offset > region.size - pattern.span or (m.settings.check and contents.read(region, offset, pattern)):
            return None
        if m.turn and not region.lanes_each:
            m.turn.touch(region.data[offset:][: pattern.span], False)
        return region.read(offset, pattern)

    def poke(self, offset: int, pattern: Pattern, m: Machine, value: Array) -> None:
        """Write a defined value, in bounds, to a local variable."""
        (target,) = self.roots(m, offset, m.mask)
        self.monitor.write(m, target, pattern, value, None, self.spots)
        target.region.write(offset, pattern, value, m.mask)


def _window(run: Target, pattern: Pattern) -> Array:
    """The memory itself, shaped as a value."""
    shape, strides = (len(pattern.offsets), len(run.offset)), (pattern.step, run.offset.step)
    return np.ndarray(shape, pattern.dtype, run.region.data, run.offset.start + pattern.offsets.item(0), strides)


def _past_array(index: Array, length: int, lane: int) -> str:
    return f"index {signed(at_lane(index, lane))[0]} of {length}"


def _past_region(offset: Offset, span: int, name: str, size: int, lane: int) -> str:
    at = offset if isinstance(offset, int) else int(offset[lane])
    return f"bytes {at} to {at + span - 1} of {name}, which has {size}"


def _may_point_into(pointer_mode: str, mode: str) -> bool:
    return pointer_mode == "generic" or _ALIKE.get(pointer_mode, pointer_mode) == _ALIKE.get(mode, mode)
