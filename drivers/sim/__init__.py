"""The simulated driver. It executes NIR, with all invocations of a batch in lockstep on NumPy arrays.

driver.py     Simulator: SPIR-V or NIR in, a kernel or a graphics stage out
compiler.py   NIR to blocks of steps, which are Python closures; alu.py and intrinsics/ make the steps
machine.py    runs the blocks under masks; compute.py, opencl.py and graphics.py supply the invocations
pointers.py   derefs to paths; access.py follows them into the regions of memory.py
lifetimes.py and tables.py save memory
shares.py     cooperative matrices, as each invocation's share
checking/     uninitialised values and data races
"""

from drivers.sim.driver import DEFAULT_STEP_LIMIT, Simulator
from drivers.sim.intrinsics import simulated_intrinsics
from drivers.sim.stages.opencl import LocalMemory

__all__ = ["DEFAULT_STEP_LIMIT", "LocalMemory", "Simulator", "simulated_intrinsics"]
