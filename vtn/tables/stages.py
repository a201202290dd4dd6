"""Sets of shader stages, for the rows of the other tables."""

from typing import Final

from mypy_extensions import i64

from caps.stages import STAGES
from nir.enums import Stage

VERTEX: Final[i64] = 1 << Stage.vertex
TESS_CTRL: Final[i64] = 1 << Stage.tess_ctrl
TESS_EVAL: Final[i64] = 1 << Stage.tess_eval
GEOMETRY: Final[i64] = 1 << Stage.geometry
FRAGMENT: Final[i64] = 1 << Stage.fragment
COMPUTE: Final[i64] = 1 << Stage.compute
TASK: Final[i64] = 1 << Stage.task
MESH: Final[i64] = 1 << Stage.mesh
RAYGEN: Final[i64] = 1 << Stage.raygen
ANY_HIT: Final[i64] = 1 << Stage.any_hit
CLOSEST_HIT: Final[i64] = 1 << Stage.closest_hit
MISS: Final[i64] = 1 << Stage.miss
INTERSECTION: Final[i64] = 1 << Stage.intersection
CALLABLE: Final[i64] = 1 << Stage.callable
KERNEL: Final[i64] = 1 << Stage.kernel

NO_STAGES: Final[i64] = 0
TESSELLATION: Final[i64] = TESS_CTRL | TESS_EVAL
READS_VERTICES: Final[i64] = TESSELLATION | GEOMETRY
WRITES_VERTICES: Final[i64] = VERTEX | READS_VERTICES | MESH
WORKGROUPS: Final[i64] = COMPUTE | TASK | MESH | KERNEL
HITS: Final[i64] = INTERSECTION | ANY_HIT | CLOSEST_HIT
RAYS: Final[i64] = RAYGEN | HITS | MISS | CALLABLE
ALL_STAGES: Final[i64] = WRITES_VERTICES | FRAGMENT | WORKGROUPS | RAYS


def has_stage(stages: i64, stage: i64) -> bool:
    """A stage below 0 is that of a module without the chosen entry point, which is refused for that alone."""
    return stage < 0 or ((stages >> stage) & 1) != 0


STAGE_NAMES: Final = list(STAGES)  # by `Stage`
