"""The record of one dispatch or draw: its findings, where its undefined values came from, and how to undo it.

A run is deterministic, so it can be undone and repeated by a checker that knows more. That keeps the usual run cheap:
nothing is recorded that only a shader with a race would need.
"""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from drivers.errors import ExecutionError, Finding, MismatchError, ShaderWarning, callers_level
from drivers.formats import Array
from drivers.sim.checking.findings import Event, Place, place_of, use_of
from drivers.sim.checking.races.history import Hindsight, Repeat
from drivers.sim.checking.values.origins import Grade, Origins, grade_of


@dataclass(frozen=True)
class Policy:
    """What becomes of findings."""

    ignored: frozenset[str] = frozenset()
    collections: list[list[Finding]] = field(default_factory=list)  # one for each open `Simulator.collect`
    rehearsal: bool = False  # The run is only for its findings, so it is undone at the end and prints nothing.
    rehearsed: bool = False  # A rehearsal has given the warnings already.


class Report:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.hindsight = Hindsight()
        self.origins = Origins()
        self._findings: dict[Hashable, Finding] = {}  # by kind and place
        self._saved: dict[tuple[int, int], tuple[Array, Array, bool]] = {}
        self._prints = self._printed = 0  # in this attempt, and in the longest so far

    @staticmethod
    def run(policy: Policy, work: Callable[["Report"], None]) -> None:
        """Do the work of a dispatch or a draw, as often as it takes, and hand out the findings."""
        report = Report(policy)
        try:
            while not report._attempt(work):
                report._undo(everything=True)
                report.origins, report._findings, report._prints = Origins(), {}, 0
            for event in report.origins.unused():
                report.warn(event.fault.kind, event.instr, event.warning)
        finally:
            if policy.rehearsal:
                report._undo(everything=False)
            report._hand_out()

    def _attempt(self, work: Callable[["Report"], None]) -> bool:
        try:
            work(self)
        except Repeat:
            return False
        return not self.hindsight.learn()

    def _hand_out(self) -> None:
        for finding in self._findings.values():
            if self.policy.collections:
                known = self.policy.collections[-1]
                if all(_place(finding) != _place(other) for other in known):
                    known.append(finding)
            else:
                warnings.warn(ShaderWarning(finding), stacklevel=callers_level())

    # Findings. Putting one into words takes time, so these take a function that does.

    def wants(self, kind: str) -> bool:
        return kind not in self.policy.ignored

    def fail(self, kind: str, place: Hashable, finding: Callable[[], Finding]) -> None:
        """Raise a fault, unless the run goes on after faults or ignores this kind."""
        if self.wants(kind) and (kind, place, "fault") not in self._findings and not self._is_rehearsed(kind):
            if not self.policy.collections:
                raise (MismatchError if kind == "mismatch" else ExecutionError)(finding())
            self._findings[kind, place, "fault"] = finding()

    def _is_rehearsed(self, kind: str) -> bool:
        """A rehearsal has collected such a fault already, with the place that it has in the unchanged shader."""
        collected = self.policy.collections[-1] if self.policy.rehearsed and self.policy.collections else []
        return any((each.kind, each.severity) == (kind, "fault") for each in collected)

    def warn(self, kind: str, place: Hashable, finding: Callable[[], Finding]) -> None:
        if self.wants(kind) and not self.policy.rehearsed and (kind, place, "warning") not in self._findings:
            self._findings[kind, place, "warning"] = replace(finding(), severity="warning")

    def refuse(self, kind: str, message: str, stage: str | None = None) -> None:
        """`fail`, for what is wrong with the call as a whole."""
        self.fail(kind, message, lambda: Finding(kind=kind, message=message, stage=stage))

    def used(self, origin: int, use: Event) -> None:
        """An undefined value has come to matter."""
        cause, grade = self.origins.use(origin), grade_of(origin)
        kind = cause.fault.kind
        if grade == Grade.ACCESS:
            self.fail(kind, cause.instr, cause.finding)
        elif grade == Grade.VALUE:
            self.fail(kind, (cause.instr, use.instr), lambda: use_of(cause, use))
        else:
            self.warn(kind, cause.instr, lambda: _made_by(cause, use.fault.what, use.instr))

    # Side effects

    def save(self, memory: Array, is_callers: bool = True) -> None:
        """Call before each write to memory that outlasts the run."""
        key = memory.ctypes.data, memory.nbytes
        if key not in self._saved:
            self._saved[key] = memory, memory.copy(), is_callers

    def _undo(self, everything: bool) -> None:
        for memory, content, is_callers in reversed(self._saved.values()):  # They may overlap.
            if everything or is_callers:
                memory[...] = content

    def may_print(self) -> bool:
        """Whether the shader's next message is one that no earlier attempt has printed."""
        self._prints += 1
        is_new, self._printed = self._prints > self._printed, max(self._prints, self._printed)
        return is_new and not self.policy.rehearsal


def _made_by(cause: Event, use: str, user: Place | None) -> Finding:
    finding = cause.finding()
    message = f"{finding.message}; the result {use} {place_of(user)}".rstrip()
    return replace(finding, message=message, origin=cause.fault.what, origin_line=finding.line)


def _place(finding: Finding) -> Hashable:
    where = (finding.file, finding.line) if finding.line else finding.instruction or finding.message
    return finding.kind, finding.severity, finding.stage, where, finding.variable, finding.origin_line
