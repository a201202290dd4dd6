"""Runs one shader of a ray pipeline. What it hands to the others is a result, and what they hand back is an input."""

import numpy as np

from drivers.comparing.inputs.data import Case, Datum
from drivers.comparing.running.outcome import Events, Result, Results, of_each, region_results
from drivers.formats import Array
from drivers.rays.pipeline import TABLES, Layout
from drivers.resources import Bindings
from drivers.sim.checking.report import Report
from drivers.sim.checking.values import contents
from drivers.sim.lanes import Mask
from drivers.sim.memory.regions import Region, Storage
from drivers.sim.rays.pipeline import Call, Launch, RayInvocations, Traces
from drivers.sim.stages.compiled import CompiledStage
from nir.views.datatypes import align

_RAYS_IN_A_ROW = 4
_CALLS = ("traced ray", "call", "reported hit")


class _LoneLaunch(Launch):
    machine: "_LoneInvocations"

    def call(self, stage: str, entries: Array, mask: Mask, call: Call) -> None:
        assert call.payload is not None
        self.machine.hand_over("call", mask, Results(index=of_each("the table index", "ray", entries)), call.payload)


class _LoneInvocations(RayInvocations):
    """`given` has the bytes of each of `Plan.named`, with a row for each lane."""

    def __init__(self, launch: _LoneLaunch, live: Array, given: dict[str, Array]) -> None:
        self.accepted, records = live.copy(), launch.record_addresses("raygen", np.zeros(len(live), np.int64))
        super().__init__(launch, 0, live, records, Call(traces=Traces(len(live)), accepted=self.accepted))
        launch.machine = self
        self.given = given
        self.events = Events(self.lanes, "ray")

    def make_system_value(self, name: str) -> Array:
        if name not in self.given:
            return super().make_system_value(name)
        return np.ascontiguousarray(self.given[name].view(np.uint32).T)

    def fill(self, storage: Storage, region: Region) -> None:
        super().fill(storage, region)
        self._receive(region, storage.mode, self.live)

    def _receive(self, region: Region, key: str, mask: Mask) -> None:
        if (rows := self.given.get(key)) is not None:
            source = Region(key, region.mode, rows.reshape(-1), rows.shape[1], self.lanes, 1)
            contents.copy(region, mask.lanes, source, mask.lanes)

    def hand_over(self, kind: str, mask: Mask, results: Results, region: Region | None) -> None:
        for storage in (storage for storage, own in self.regions.items() if own is region):
            results |= region_results(storage, self.regions[storage], "ray")
        self.events.add(kind, mask.bits, results)
        if region and kind != "reported hit":
            self._receive(region, "answer", mask)

    def trace(self, traces: Traces, mask: Mask, payload: Region) -> None:
        """No shader runs for a candidate."""

    def shade(self, traces: Traces, mask: Mask, payload: Region) -> None:
        rays = {name: of_each(f"the {name}", "ray", traces.rays[name].T) for name in traces.rays.dtype.names or ()}
        self.hand_over("traced ray", mask, {**rays}, payload)

    def report_hits(self, t: Array, kind: Array, attributes: Region | None) -> Array:
        results = Results(t=of_each("the t", "ray", t), kind=of_each("the hit kind", "ray", kind))
        self.hand_over("reported hit", self.mask, results, attributes)
        return self.mask.bits & (t > 0)

    def results(self) -> Results:
        for kind in _CALLS:
            self.events.counts(kind)
        results = self.events.results
        results["accepted"] = of_each("the accepting of the hit", "ray", self.accepted)
        results["stopped"] = of_each("the ending of the search", "ray", self.traces.stopped)
        for storage in self.program.storages.values():
            if storage.mode == "shader_call_data":
                results |= region_results(storage, self.region(storage), "ray")
        return {key: Result(own.values, own.defined & self.live.bits, *own[2:]) for key, own in results.items()}


def run_rays(stage: CompiledStage, named: dict[str, Datum], case: Case, bindings: Bindings) -> Results:
    count, results = case.shape.lanes, Results()
    live = np.arange(align(count, stage.program.lane_multiple)) < count
    size = min(count, _RAYS_IN_A_ROW), max(count // _RAYS_IN_A_ROW, 1), 1
    rows = {key: case.data[datum].reshape(count, -1) for key, datum in named.items() if datum.own_axes}
    given = {key: np.resize(own, (len(live), own.shape[1])) for key, own in rows.items()}
    record = case.data[named["record"]] if "record" in named else np.zeros(0, np.uint8)

    def work(report: Report) -> None:
        launch = _LoneLaunch(Layout(), {0: stage}, size, bindings, {table: [record] for table in TABLES}, report)
        m = _LoneInvocations(launch, live, given)
        if m.races:
            m.races.start_batch(m.lanes, m.namer)
        m.start(m.live)
        m.advance()
        results.update(m.results())

    Report.run(stage.program.settings.policy, work)
    return results
