"""A pass that counts how often each arm of each `if` runs, on a real device.

python count_branches.py [DEVICE]
"""

import sys
from pathlib import Path

import numpy as np

import drivers
import nir
import vtn

COUNTERS = nir.Struct("Counters", [nir.Member("counts", nir.Array(nir.Vector("uint"), 0, 4), 0)], block=True)


def count_branches(shader: nir.Shader, descriptor_set: int = 0, binding: int = 1) -> int:
    """Add a buffer with two words for each `if`, which count its then and its else. Returns the number of ifs."""
    if any((each.descriptor_set, each.binding) == (descriptor_set, binding) for each in shader.variables):
        raise ValueError(f"set {descriptor_set}, binding {binding} is taken")
    b = nir.Editor(shader)
    b.variable("counters", COUNTERS, "ssbo", descriptor_set=descriptor_set, binding=binding)
    ifs = [block.next for each in shader.functions for block in each.blocks if isinstance(block.next, nir.If)]
    arms = [arm for branch in ifs for arm in (branch.then_body, branch.else_body)]
    for number, arm in enumerate(arms):
        b.at_start(arm[0])
        index = b.vulkan_resource_index(0, desc_set=descriptor_set, binding=binding, desc_type="SSBO")
        counters = b.deref_cast(b.load_vulkan_descriptor(index, desc_type="SSBO"), "ssbo", COUNTERS)
        b.deref_atomic(b.deref_array(b.deref_struct(counters, 0), number), 1, atomic_op="iadd")
    return len(ifs)


if __name__ == "__main__":
    shader = vtn.spirv_to_nir(vtn.read_module(Path(__file__).with_name("scale.spvasm")))
    nir.to_ssa(shader)
    counts = np.zeros((count_branches(shader), 2), np.uint32)
    data = np.arange(-2, 62, dtype=np.float32)
    drivers.Vulkan(*sys.argv[1:]).compile(shader).dispatch(1, {0: data, 1: counts})
    for number, (taken, not_taken) in enumerate(counts):
        print(f"if {number}: then {taken} times, else {not_taken}")
