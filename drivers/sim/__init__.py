"""The simulated driver. It executes NIR, with all invocations of a batch in lockstep on NumPy arrays.

driver.py     Simulator: SPIR-V or NIR in, a kernel or a graphics stage out
compiler.py   NIR to blocks of steps; slots.py places the values, and alu.py and intrinsics/ make the steps
machine.py    runs the blocks under the masks of lanes.py; batch.py makes findings of what they meet
fusing/       runs many steps in one call, for batches that are wide or run for long
turns.py      lets batches run on several threads
stages/       supplies the invocations of dispatches, OpenCL launches and draws
memory/       variables, buffers, and the pointers into them
raster/       the fixed functions of a draw; sampler.py filters textures
rays/         acceleration structures, ray queries and ray pipelines
debug/        traces, watches and coverage
checking/     finds undefined behaviour
"""

from drivers.sim.driver import DEFAULT_STEP_LIMIT, Simulator
from drivers.sim.intrinsics import simulated_intrinsics
from drivers.sim.stages.opencl import LocalMemory

__all__ = ["DEFAULT_STEP_LIMIT", "LocalMemory", "Simulator", "simulated_intrinsics"]
