"""The shape of a dispatch, and how its invocations are numbered."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.sim.checking.findings import Invocation
from nir.views.datatypes import align

Triple = tuple[int, int, int]

MAX_WORKGROUP_INVOCATIONS = 1 << 16
MAX_INVOCATIONS = 1 << 32


@dataclass
class Grid:
    """The shape of a dispatch. Each workgroup takes `lanes` lanes, the last of which may be padding."""

    groups: Triple
    size: Triple
    lane_multiple: int
    in_quads: bool = False  # each 2x2 square of invocations is four consecutive lanes
    offset: Triple = (0, 0, 0)
    dimensions: int = 3
    stage: str = "compute"

    def __post_init__(self) -> None:
        self.invocations = math.prod(self.size)
        self.lanes = align(self.invocations, self.lane_multiple)
        total = self.invocations * math.prod(self.groups)
        for what, count, limit in (
            ("a workgroup", self.invocations, MAX_WORKGROUP_INVOCATIONS),
            ("the dispatch", total, MAX_INVOCATIONS),
        ):
            if not 0 < count <= limit:
                raise ExecutionError(f"{what} has {count:,} invocations, and the simulator takes 1 to {limit:,}")

    @property
    def local_ids(self) -> Array:
        """The local invocation id of each lane of a workgroup."""
        return _local_ids(self.size, self.lanes, self.in_quads)

    def name(self, numbers: Array, lane: int) -> Invocation:
        """The invocation in a lane of a batch, whose workgroups have these numbers."""
        group, lane = divmod(int(lane), self.lanes)
        group_id, local_id = unravel(np.array(int(numbers[group])), self.groups), self.local_ids[:, lane]
        ids = [tuple(id_.tolist()) for id_ in (group_id * self.size + local_id + self.offset, local_id, group_id)]
        return Invocation(self.stage, "invocation {} (local {} of workgroup {})".format(*ids), ids[0])


@lru_cache(maxsize=16)
def _local_ids(size: Triple, count: int, in_quads: bool) -> Array:
    lanes, (width, height, _) = np.arange(count, dtype=np.uint32), size
    if not in_quads or width % 2 or height % 2:
        return unravel(lanes, size)
    ids = unravel(lanes >> 2, (width // 2, height // 2, 1))
    ids[:2] = ids[:2] * 2 + np.array([lanes & 1, (lanes >> 1) & 1])
    return ids


def unravel(index: Array, size: Triple) -> Array:
    rest, x = np.divmod(index, size[0])
    z, y = np.divmod(rest, size[1])
    return np.array([x, y, z])


def ravel(ids: Array, size: Triple) -> Array:
    index: Array = ids[:1] + size[0] * (ids[1:2] + size[1] * ids[2:])
    return index
