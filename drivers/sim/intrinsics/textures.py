"""Texture instructions. drivers/sim/sampler.py does the filtering."""

import numpy as np

import nir
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import Image, SampledImage, Sampler
from drivers.sim import sampler as texture
from drivers.sim.checking.sampling import check_sampling
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.images import (
    Texel,
    descriptors_of,
    image_step,
    image_type,
    number_type,
    query_step,
    resident,
)
from drivers.sim.lanes import Mask, floats, signed, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.raster.stage import convert

_QUERIES = {"txs": "size", "query_levels": "levels", "texture_samples": "samples"}
_STRIP = 1 << 16  # Filtering has many arrays at once, which stay in the cache with this many lanes.


class _Sampling:
    """An instruction that goes through a sampler."""

    def __init__(self, c: Compiler, tex: nir.Tex) -> None:
        named = tex.named
        self.op, self.component, self.rect = tex.op, tex.component, tex.dim == "Rect"
        self.type = image_type(tex.dim, "array" in tex.flags)
        self.offsets = None if tex.gather_offsets is None else np.array(tex.gather_offsets)
        self.samplers = descriptors_of(c, tex, "sampler")
        self.slots = {name: c.slot(value) for name, value in named.items() if not name.endswith("_deref")}
        has_quads = c.stage == "fragment" or c.info["derivative_group"] != "none"
        self.implicit = has_quads and self.op in ("tex", "txb", "lod")
        if self.implicit:
            c.look_across(4)

    def read(self, m: Machine, name: str, image: Image, mask: Mask) -> Array:
        result = None
        for sampler_name, held, part in self.samplers.each(m, mask):
            sampler = held.sampler if isinstance(held, SampledImage) else held
            if not isinstance(sampler, Sampler):
                raise UsageError(f"{sampler_name} holds no sampler: bind a Sampler, or an (image, sampler) pair")
            if m.settings.check:
                check_sampling(m, self.op if self.implicit else "", name, image, sampler, part)
            value = self._sample(m, image, sampler)
            result = value if result is None else np.where(part.bits, value, result)
        return np.zeros((4, 1), image.format.dtype) if result is None else result

    def _sample(self, m: Machine, image: Image, sampler: Sampler) -> Array:
        given = {
            name: widen(signed(m.values[slot]) if name == "offset" else floats(m.values[slot]), m.lanes)
            for name, slot in self.slots.items()
        }
        strips = [
            self._sample_strip({name: value[:, at : at + _STRIP] for name, value in given.items()}, image, sampler)
            for at in range(0, m.lanes, _STRIP)
        ]
        return strips[0] if len(strips) == 1 else np.hstack(strips)

    def _sample_strip(self, given: dict[str, Array], image: Image, sampler: Sampler) -> Array:
        coords, offset = given["coord"], given.get("offset")
        dref, bias, min_lod = (given[name][0] if name in given else None for name in ("comparator", "bias", "min_lod"))
        if "projector" in given:
            coords, dref = coords / given["projector"], None if dref is None else dref / given["projector"][0]
        if self.rect and not sampler.unnormalized_coordinates:
            coords = coords / image.extents[0, :2, None]

        lod: Array = given["lod"][0] if "lod" in given else np.zeros(coords.shape[1])
        if self.op == "txd":
            lod = texture.lod_from_gradients(image, self.type, coords, given["ddx"], given["ddy"])
        elif self.implicit:
            lod = texture.lod_from_gradients(image, self.type, coords, *texture.quad_gradients(coords))
        if bias is not None:
            lod = lod + bias

        if self.op == "lod":
            return texture.query_lod(image, sampler, lod)
        if self.op == "tg4":
            arguments = image, sampler, self.type, coords, self.component
            return texture.gather(*arguments, dref=dref, offset=offset, offsets=self.offsets, lod=lod)
        return texture.sample(image, sampler, self.type, coords, lod, dref=dref, offset=offset, min_lod=min_lod)


@simulates("tex")
def tex(c: Compiler, instr: nir.Tex) -> Step:
    op, named, flags = instr.op, instr.named, instr.flags
    if op in _QUERIES:
        return query_step(c, instr, _QUERIES[op], image_type(instr.dim, "array" in flags))
    if op.endswith(("_amd", "_qcom")):
        raise Unsupported(f"the texture instruction {op} is not simulated")
    descriptors = descriptors_of(c, instr)
    if op in ("txf", "txf_ms"):
        kinds = {"coord": "coord", "offset": "offset", "lod": "lod", "sample": "ms_index"}
        texel = Texel(c, instr.dim, "array" in flags, {name: named.get(kind) for name, kind in kinds.items()})

        def texels(m: Machine, name: str, image: Image, mask: Mask) -> Array:
            return texture.fetch(image, *texel.locate(m, descriptors, name, image, mask, "fetch")[:2])
    else:
        texels = _Sampling(c, instr).read
    dtype, sparse, components = number_type(instr.dest_type, instr.bit_size), "sparse" in flags, instr.num_components

    def read(m: Machine, name: str, image: Image, mask: Mask) -> Array:
        result = convert(texels(m, name, image, mask), dtype)
        return resident(result, components) if sparse else result

    return image_step(c, instr, descriptors, read)
