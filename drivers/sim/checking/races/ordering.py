"""What fences and barriers order.

Time counts the accesses and fences of a run. A clock holds, for each invocation of the batch, when it last did each
thing that orders memory. It is never changed in place, so an atomic can keep the clock that it saw.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.lanes import Mask


class Scope(IntEnum):
    SUBGROUP = 0
    WORKGROUP = 1
    DEVICE = 2


class Gap(IntEnum):
    """Why one access is not ordered before another."""

    NONE = 0
    NO_BARRIER = 1
    NO_RELEASE = 2
    NO_ACQUIRE = 3
    NOT_COHERENT = 4
    NARROW_ATOMIC = 5


# The memory that other invocations can see, by the storage class of memory semantics that covers it.
SPACES = {"ssbo": "buffer", "global": "buffer", "image": "image", "shared": "shared", "shader_out": "output"}
SPACES["task_payload"] = "shared"
CACHED_SPACES = ("buffer", "image")  # The others are always coherent.
_SCOPES = {
    "SUBGROUP": Scope.SUBGROUP,
    "WORKGROUP": Scope.WORKGROUP,
    "QUEUE_FAMILY": Scope.DEVICE,
    "DEVICE": Scope.DEVICE,
}

Times = int | Array  # one for the whole batch, or one for each lane
# A key is what happened, the space or "", and the scope. "met" is a control barrier; "passed" is the time of the last
# release before it, and "flushed" that of a barrier which has the space in its own semantics.
Clock = dict[tuple[str, str, int], Times]


class Fence(NamedTuple):
    """A barrier intrinsic. `team` is who waits for whom, and is None for a mere memory barrier."""

    team: Scope | None
    scope: Scope | None
    spaces: frozenset[str]
    semantics: frozenset[str]

    @staticmethod
    def of(barrier: nir.Intrinsic) -> "Fence":
        indices = barrier.indices
        semantics, team = indices["mem_semantics"], _SCOPES.get(indices["execution_scope"])
        team = None if team is None or "ARRIVE" in semantics else min(team, Scope.WORKGROUP)
        spaces = frozenset(SPACES[mode] for mode in indices["mem_modes"] if mode in SPACES)
        return Fence(team, _SCOPES.get(indices["memory_scope"]), spaces, semantics)


def times_at(clock: Clock, what: str, space: str, scope: int, lanes: Array | int) -> Times:
    times = clock.get((what, space, scope), 0)
    return times if isinstance(times, int) else times[lanes]


class Ordering:
    """`needs_acquire` is false for shaders that have only GLSL's two-way barriers. Those put one before a barrier or
    an atomic and none after it, and every driver lets them."""

    def __init__(self, group: int, subgroup: int, needs_acquire: bool) -> None:
        self.group = group
        self.subgroup = subgroup
        self.needs_acquire = needs_acquire
        self.clock: Clock = {}
        self.anywhere: dict[tuple[str, str, int], int] = {}  # when any invocation last had each of the semantics

    def scope_between(self, first: Array, second: Array) -> Array:
        """The smallest scope that holds both invocations."""
        (first_group, first), (second_group, second) = np.divmod(first, self.group), np.divmod(second, self.group)
        within: Array = first // self.subgroup != second // self.subgroup
        return np.where(first_group == second_group, within, Scope.DEVICE)

    def fence(self, fence: Fence, mask: Mask, is_everyone: bool, now: int) -> None:
        clock = self.clock = dict(self.clock)

        def note(what: str, space: str, scope: int, times: Times) -> None:
            old = clock.get((what, space, scope), 0)
            clock[what, space, scope] = times if is_everyone or times is old else np.where(mask.bits, times, old)

        for space in fence.spaces if fence.scope is not None else ():
            for scope in range((fence.scope or 0) + 1):
                self.anywhere.update({(what, space, scope): now for what in fence.semantics})
                if "REL" in fence.semantics:
                    note("released", space, scope, now)
                if "ACQ" in fence.semantics and self.needs_acquire:
                    note("acquired", space, scope, now)
                if fence.team is not None and scope <= fence.team and space in CACHED_SPACES:
                    note("flushed", space, scope, now)
        if fence.team is None:
            return
        for scope in range(fence.team + 1):
            note("met", "", scope, now)
        for (what, space, scope), times in list(clock.items()):
            if what == "released" and (fence.team == Scope.WORKGROUP or scope == Scope.SUBGROUP):
                note("passed", space, scope, times)
            elif what == "acquired" and fence.team == Scope.WORKGROUP and not isinstance(times, int):
                note(what, space, scope, times.reshape(-1, self.group).max(axis=1).repeat(self.group))

    def has_ordered_all(self, space: str, last_write: int) -> bool:
        """At a workgroup barrier of the whole batch: whether it orders all writes so far."""
        needed = ("passed", "acquired") if self.needs_acquire else ("passed",)
        times = [self.clock.get((what, space, Scope.WORKGROUP), 0) for what in needed]
        return all(isinstance(time, int) and time >= last_write for time in times)

    def gaps(self, space: str, scope: int, times: Array, first: Array, second: Array, was_write: bool) -> Array:
        """For accesses at `times` by the lanes `first`, and now by the lanes `second`, within one scope.

        A read is over once its invocation reaches a control barrier, whatever the barrier's semantics.
        """

        def since(what: str, space: str, lanes: Array) -> Array:
            return times < times_at(self.clock, what, space, scope, lanes)

        gaps = np.zeros(len(times), np.uint8)
        if was_write:
            if self.needs_acquire:
                gaps[~since("acquired", space, second)] = Gap.NO_ACQUIRE
            gaps[~since("passed", space, first)] = Gap.NO_RELEASE
        gaps[~(since("met", "", first) & since("met", "", second))] = Gap.NO_BARRIER
        return gaps
