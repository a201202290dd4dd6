"""Checks one instruction's accesses to memory: for races, for what was never written, and for uniform descriptors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.races.detector import Conflict, Races, Site
from drivers.sim.checking.races.history import Kind
from drivers.sim.checking.races.ordering import SPACES
from drivers.sim.checking.values import contents
from drivers.sim.checking.values.shadows import Shadow, shadow_of, union, whole
from drivers.sim.lanes import Fault, Mask, Spot, widen
from drivers.sim.machine import Machine
from drivers.sim.memory.access import Monitor, Spots, Target
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Region


class CheckingMonitor(Monitor):
    """Without a `site`, races are not looked for. `non_uniform` says that the instruction allows any descriptors."""

    def __init__(self, site: Site | None, non_uniform: bool, alignment: int = 0) -> None:
        self._site = site
        self._non_uniform = non_uniform
        self._alignment = alignment

    def read(self, m: Machine, target: Target, pattern: Pattern, spots: Spots) -> None:
        region, offset, mask = target
        if not region.is_defined:
            m.add_to_result(self._undefined_in(m, target, pattern, spots))
        if (races := self._races(m, target, spots)) and self._site:
            real = m.without_helpers(mask)
            if real and (conflict := races.read(self._site, region, offset, pattern, real)):
                m.spoil("race", _lanes_of(m, conflict), self._explain(m, conflict, region, spots))

    def write(
        self, m: Machine, target: Target, pattern: Pattern, value: Array, shadow: Shadow | None, spots: Spots
    ) -> None:
        region, offset, mask = target
        if not region.lanes_each:
            m.report.save(region.data, region.is_callers)
            super().write(m, target, pattern, value, shadow, spots)
        elif region.mode == "shader_out" and m.has_workgroups:
            m.check_output(region, target.offsets + pattern.span - 1, mask, spots(m))
        if (races := self._races(m, target, spots)) and self._site:
            if self._site.kind == Kind.ATOMIC_WRITE:
                self._fail(m, races.update(self._site, region, offset, pattern, mask, None), region, spots)
            else:
                harmful, harmless = races.write(self._site, region, offset, pattern, mask, value)
                if harmless and not harmful and region.mode != "shader_out":  # A patch's invocations may agree.
                    fault = self._explain(m, harmless, region, spots)(harmless.lanes[0])
                    fault.detail += "; the value is the same either way"
                    m.warn(fault)
                if harmful and region.lanes_each:  # It matters only if someone goes on to use what is left there.
                    origins = m.origins("race", _lanes_of(m, harmful), self._explain(m, harmful, region, spots))
                    shadow = union(shadow, whole(origins))
                else:
                    self._fail(m, harmful, region, spots)
        if region.lanes_each and (shadow or not region.is_defined):
            fitted = shadow and shadow.fit(np.empty((len(pattern.offsets), 0), pattern.dtype))
            contents.write(region, offset, pattern, fitted, mask)

    def update(self, m: Machine, target: Target, pattern: Pattern, replaces: bool, spots: Spots) -> None:
        region, offset, mask = target
        if not region.lanes_each:
            m.report.save(region.data, region.is_callers)
        if (races := self._races(m, target, spots)) and self._site:
            self._fail(m, races.update(self._site, region, offset, pattern, mask, m.turns), region, spots)
        if not region.is_defined:
            shadow = self._undefined_in(m, target, pattern, spots)
            if replaces:
                m.add_to_result(shadow)
            else:
                m.require(shadow, "is what an atomic operation starts from", mask)
            contents.write(region, offset, pattern, None, mask)

    def descriptors(self, m: Machine, parts: list[tuple[int, Mask]], spots: Spots) -> None:
        """In a draw, any two invocations may share a subgroup on a GPU."""
        if self._non_uniform or len(parts) < 2:
            return
        elements = np.full(m.lanes, -1)
        for element, part in parts:
            elements[part.lanes] = element
        lanes = np.flatnonzero(elements >= 0)
        subgroups = (lanes - lanes % m.group % m.settings.subgroup_size) * m.has_workgroups  # by their first lanes
        elements = elements[lanes]
        if len(changes := np.flatnonzero((np.diff(elements) != 0) & (np.diff(subgroups) == 0))):
            row = changes[0] + 1
            spot = replace(spots(m)(lanes[row]), index=(int(elements[row]),))
            what = f"the descriptor index of {spot.text} is not uniform, and has no NonUniform decoration"
            detail = f"it is {elements[row]} here, and {elements[row - 1]} in {m.describe(lanes[row - 1])}"
            m.fail(Fault(what, lanes[row], detail, kind="non-uniform", spot=spot))

    def _races(self, m: Machine, target: Target, spots: Spots) -> Races | None:
        """The detector, if other invocations can see the memory. Every access asks, so alignment is checked here."""
        region = target.region
        if self._alignment and region.mode == "global":
            self._check_alignment(m, target, spots)
        is_shared = region.mode in SPACES and region.lanes_each != 1 and region.data.flags.writeable
        return m.races if is_shared else None

    def _check_alignment(self, m: Machine, target: Target, spots: Spots) -> None:
        """Each array's address is aligned for anything, so the offset decides."""
        remainders = np.atleast_1d(target.offsets % self._alignment)
        if remainders.any() and (strays := target.mask.where(remainders != 0)):
            spot, remainder = spots(m)(strays.first), remainders[strays.first % len(remainders)]
            what = f"{spot.text} is {remainder} bytes past the alignment of {self._alignment} that its pointer claims"
            m.fail(Fault(what, strays.first, kind="misaligned", spot=spot))

    def _undefined_in(self, m: Machine, target: Target, pattern: Pattern, spots: Spots) -> Shadow | None:
        region, offset, mask = target
        found = contents.read(region, offset, pattern)
        if found is None:
            return None
        bits, origins = widen(found[0], m.lanes) * mask.bits, found[1]
        spot_of, name = spots(m), region.name

        def explain(lane: int) -> Fault:
            spot = spot_of(lane)
            return Fault(f"it was read from {spot.text} ({name})", lane, kind="uninitialised", spot=spot)

        origins = np.maximum(origins, m.origins("uninitialised", (bits != 0) & (origins == 0), explain))
        return shadow_of(bits * (origins != 0), origins)

    def _explain(self, m: Machine, conflict: Conflict, region: Region, spots: Spots) -> Callable[[int], Fault]:
        races, site, spot_of, name, mode = m.races, self._site, spots(m), region.name, region.mode
        assert races is not None and site is not None

        def explain(lane: int) -> Fault:
            spot: Spot = spot_of(lane)
            detail, other = races.explain(conflict, lane, mode)
            what = f"data race: {site.kind.value} of {spot.text} in {name}"
            return Fault(what, lane, detail, kind="race", spot=spot, other=other)

        return explain

    def _fail(self, m: Machine, conflict: Conflict | None, region: Region, spots: Spots) -> None:
        if conflict:
            m.fail(self._explain(m, conflict, region, spots)(conflict.lanes[0]))


def _lanes_of(m: Machine, conflict: Conflict) -> Array:
    lanes = np.zeros((1, m.lanes), bool)
    lanes[0, conflict.lanes] = True
    return lanes
