"""The order in which a dispatch runs. Without a seed it is that of the workgroups' numbers, in lockstep."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from drivers.formats import Array
from drivers.sim.lanes import Mask
from drivers.sim.machine import Machine, Program, Step
from drivers.sim.stages.grid import Grid

# The lanes of a batch do not depend on the cores, so no result does. Long calls let threads do without the GIL.
_PLAIN_LANES, _CHECKED_LANES = 1 << 18, 1 << 17
_CACHED_BYTES = 16 << 20  # Variables past this miss the cache, so they get half the lanes. Fewer would starve threads.
_MOST_THREADS = 4  # They need the GIL between NumPy's calls, which limits what more of them could gain.
_PROBE_LANES = 1 << 12  # Past this, a loop that never ends is found sooner by running one workgroup first.
_LEAST_BATCHES = 16  # of a seeded dispatch, since the workgroups of one batch run at the same time
_MOST_TEAMS = 4
_LONGEST_TURN = 1 << 10  # in steps


def batches(program: Program, grid: Grid, random: np.random.Generator | None) -> Iterator[Array]:
    """The numbers of the workgroups of each batch."""
    total, most = math.prod(grid.groups), _groups_at_once(program, grid)
    order = None
    if program.may_wait:  # A workgroup can wait only for one that has run already.
        most = 1
    elif random:
        order, most = random.permutation(total), min(most, -(-total // _LEAST_BATCHES))
    first, count = 0, first_batch(program.has_loops, total * grid.lanes, most)
    while first < total:
        end = min(first + count, total)
        yield np.arange(first, end, dtype=np.uint32) if order is None else order[first:end].astype(np.uint32)
        first, count = end, most


def threads_for(program: Program, grid: Grid) -> int:
    """The checks and a seed depend on the order of all accesses, and so may a shader that polls."""
    settings, count = program.settings, -(-math.prod(grid.groups) // _groups_at_once(program, grid))
    if count == 1 or settings.check or settings.seed is not None or program.may_wait or not program.takes_turns:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_THREADS, count)


def _groups_at_once(program: Program, grid: Grid) -> int:
    lanes = _CHECKED_LANES if program.settings.check else _PLAIN_LANES
    if program.variable_bytes(lanes, grid.lanes) > _CACHED_BYTES:
        lanes //= 2
    return program.groups_at_once(grid.lanes, lanes)


def first_batch(has_loops: bool, lanes: int, most: int) -> int:
    """How many groups to start with, if the whole run has that many lanes and a batch may have `most` groups."""
    return 1 if has_loops and lanes > _PROBE_LANES else most


def run_in_teams(m: Machine, random: np.random.Generator) -> None:
    """Deal each workgroup's subgroups out to a few teams, which take turns of any length and meet at barriers."""
    subgroups = np.arange(m.group) // m.settings.subgroup_size
    count = 1 if m.program.needs_whole_workgroups else min(int(subgroups[-1]) + 1, _MOST_TEAMS)
    dealt = random.permuted(np.tile(np.arange(subgroups[-1] + 1) % count, (m.lanes // m.group, 1)), axis=1)
    teams = [m.team(lanes) for team in range(count) if (lanes := m.live.where(dealt[:, subgroups].ravel() == team))]
    running = list(teams)
    while running:
        team = running[random.integers(len(running))]
        if not team.advance(int(_LONGEST_TURN ** random.random())):
            running.remove(team)
        if not running:
            running = [team for team in teams if team.barrier]
            _meet(running)


def _meet(teams: list[Machine]) -> None:
    waiting: defaultdict[Step, list[Machine]] = defaultdict(list)
    for team in teams:
        assert team.barrier is not None
        waiting[team.barrier].append(team)
        team.barrier = None
    for barrier, (first, *others) in waiting.items():
        first.mask = reduce(Mask.joined, [other.mask for other in others], first.mask)
        barrier(first)
