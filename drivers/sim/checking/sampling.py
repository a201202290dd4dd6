"""What is undefined about derivatives, and about an image with its sampler."""

import numpy as np

from drivers.formats import Array
from drivers.resources import Image, Sampler
from drivers.sim.lanes import Fault, Mask
from drivers.sim.machine import Machine


def in_divergent_quads(m: Machine) -> Array:
    if m.mask.full:
        return np.zeros(1, bool)
    return np.repeat(~m.mask.bits.reshape(-1, 4).all(axis=1), 4)


def check_sampling(m: Machine, implicit_op: str, name: str, image: Image, sampler: Sampler, mask: Mask) -> None:
    """`implicit_op` is the opcode of a texture instruction that takes derivatives, and is empty for any other."""
    if image.format.is_integer and "linear" in (sampler.mag_filter, sampler.min_filter):
        m.fail(Fault(f"{name} is {image.format.name}, which cannot be filtered linearly", mask.first, kind="mismatch"))
    has_choice = image.levels > 1 or sampler.mag_filter != sampler.min_filter
    if implicit_op == "lod" or (implicit_op and has_choice and sampler.min_lod < sampler.max_lod):
        what = "it was sampled at a level that comes from a derivative in a quad that has diverged"
        m.spoil(
            "derivative", (in_divergent_quads(m) & mask.bits)[None], lambda lane: Fault(what, lane, kind="derivative")
        )
