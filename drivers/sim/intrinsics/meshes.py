"""What task and mesh shaders ask of the pipeline."""

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import widen
from drivers.sim.machine import Machine, Step
from drivers.sim.stages.meshes import MeshGroups


def _groups(m: Machine) -> MeshGroups:
    if not isinstance(m, MeshGroups):
        raise Unsupported("only task and mesh shaders launch workgroups and set the size of a mesh")
    return m


@simulates("launch_mesh_workgroups", "launch_mesh_workgroups_with_payload_deref")
def launch(c: Compiler, instr: nir.Intrinsic) -> Step:
    """A shader has only one payload, so the pipeline finds it by its mode."""
    groups = c.slot(instr.named["groups"])
    return lambda m: _groups(m).ask(m.values[groups], "the number of mesh workgroups to launch")


@simulates("set_vertex_and_primitive_count")
def set_counts(c: Compiler, instr: nir.Intrinsic) -> Step:
    slots = [c.slot(instr.named[name]) for name in ("vertices", "primitives")]

    def step(m: Machine) -> None:
        _groups(m).ask(np.vstack([widen(m.values[slot], m.lanes) for slot in slots]), "the size of their mesh")

    return step
