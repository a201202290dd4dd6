"""Storage images and texel buffers, and finding the descriptors behind a deref."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

import nir
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.resources import HEAPS, Descriptor, Image, SampledImage
from drivers.sim import sampler as texture
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.atomics import atomic_step
from drivers.sim.lanes import Dtype, Fault, Mask, Spot, at_lane, bit_patterns, partition, signed, uniform, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.access import Spots, Target
from drivers.sim.memory.layout import HANDLE, Pattern, vector_pattern
from drivers.sim.memory.regions import Region, Storage
from drivers.sim.raster.stage import convert

_DIMS: dict[str, Literal["1d", "3d", "cube"]] = {"1D": "1d", "Buf": "1d", "3D": "3d", "Cube": "cube"}


def _both_forms(*names: str) -> list[str]:
    """An image of a descriptor heap has intrinsics of its own."""
    return [f"image_{form}_{name}" for name in names for form in ("deref", "heap")]


def image_type(dim: str, arrayed: bool) -> texture.ImageType:
    return texture.ImageType(_DIMS.get(dim, "2d"), arrayed)


def number_type(alu_type: str, bits: int) -> Dtype:
    """The NumPy type for an index such as `dest_type`."""
    return np.dtype(f"{alu_type[0] if alu_type[0] in 'fi' else 'u'}{bits // 8}")


class Descriptors:
    """What a deref of an image or a sampler leads to. Lanes may differ."""

    def __init__(self, c: Compiler, deref: nir.Instr, flags: frozenset[str], writes: bool = False) -> None:
        """`flags` are the instruction's access qualifiers."""
        path = c.pointers.path(deref)
        if path.mode not in ("uniform", "image", *HEAPS):
            raise Unsupported(f"an image or sampler in {path.mode} memory is not simulated")
        self._access = c.access(path, flags, writes)
        self._writes = writes
        self._check = c.image_check(path.root.variable if isinstance(path.root, Storage) else None)
        self.monitor, self.spots = self._access.monitor, self._access.spots

    def each(self, m: Machine, mask: Mask) -> Iterator[tuple[str, Descriptor, Mask]]:
        """Each descriptor's name and content, with the lanes that use it."""
        offset, valid = self._access.displacement(m, mask, "use")
        for storage, offsets, lanes in self._access.owners(m, offset, valid) if valid else ():
            assert not isinstance(storage, Region) and storage.variable is not None
            elements = np.atleast_1d(offsets // HANDLE.size)
            parts = partition(elements, lanes if len(elements) == 1 else m.without_helpers(lanes) or lanes)
            self.monitor.descriptors(m, parts, self.spots)
            for element, part in parts:
                yield *m.resources.descriptor(storage.variable, element, part.first), part

    def images(self, m: Machine, touches: bool = True) -> Iterator[tuple[str, Image, Mask]]:
        """Without `touches`, the caller tells the batch's turn which texels it reaches."""
        for name, descriptor, mask in self.each(m, m.mask):
            image = descriptor.image if isinstance(descriptor, SampledImage) else descriptor
            if not isinstance(image, Image):
                held = "buffer" if isinstance(image, np.ndarray) else type(image).__name__
                raise UsageError(f"{name} holds a {held}, but the shader needs an Image or a TexelBuffer")
            if self._check and (mismatch := self._check(image)):
                spot = self.spots(m)(mask.first)
                m.fail(Fault(f"the image {spot.text} ({name}) {mismatch}", mask.first, kind="mismatch", spot=spot))
            if m.turn and touches:
                m.turn.touch(image.data, self._writes)
            yield name, image, mask


def descriptors_of(c: Compiler, instr: nir.Intrinsic | nir.Tex, operand: str = "texture") -> Descriptors:
    """`operand` is "sampler" for that of a texture instruction."""
    if isinstance(instr, nir.Intrinsic):
        writes = "store" in instr.op or "atomic" in instr.op
        return Descriptors(c, instr.named["image"], instr.indices["access"], writes)
    deref = instr.named.get(f"{operand}_deref", instr.named["texture_deref"])
    any_lanes = any(flag.startswith(operand) and "uniform" in flag for flag in instr.flags)
    return Descriptors(c, deref, frozenset(["non-uniform"] * any_lanes))


def image_step(
    c: Compiler,
    instr: nir.Instr,
    descriptors: Descriptors,
    read: Callable[[Machine, str, Image, Mask], Array],
    touches: bool = True,
) -> Step:
    """The step of an instruction whose result `read` gives for one image, as numbers of the result's width."""
    dest, components = c.define(instr), instr.num_components
    blank = c.program.values[dest]

    def step(m: Machine) -> None:
        result = blank
        for name, image, mask in descriptors.images(m, touches):
            value = bit_patterns(read(m, name, image, mask)[:components])
            result = value if mask is m.mask else mask.merge(value, result)
        m.values[dest] = result

    return step


def resident(texels: Array, components: int) -> Array:
    """A sparse instruction's result: the texel, then a code that says that it is resident."""
    return np.concatenate([texels[: components - 1], np.zeros_like(texels[:1])])


class Texel:
    """The integer coordinates of an instruction that reads or writes one texel."""

    def __init__(self, c: Compiler, dim: str, arrayed: bool, operands: dict[str, nir.Instr | None]) -> None:
        self.subpass = dim.startswith("Subpass")  # A fragment reads the layer, or the view, that it is drawn to.
        self.type = image_type(dim, arrayed or self.subpass)
        unused = {"sample": not dim.endswith("MSAA"), "lod": dim.endswith("MSAA") or dim == "Buf"}
        self.slots = {
            name: c.carried(value) for name, value in operands.items() if value is not None and not unused.get(name)
        }
        self._count = self.type.axes + (arrayed or self.type.dim == "cube")  # The others are padding.
        self._is_robust = ("buffers" if dim == "Buf" else "images") in c.settings.robust

    def locate(
        self, m: Machine, descriptors: Descriptors, name: str, image: Image, mask: Mask, verb: str
    ) -> tuple[Array, Array, Spots]:
        """As `texture.locate`, with the lanes of `mask` that are outside reported. Also gives a way to name texels."""
        for slot in self.slots.values() if m.shadows else ():
            shadow = m.shadows.get(slot)
            m.require(shadow and shadow.rows(slice(self._count)), f"is a coordinate of an image {verb}", mask)
        given = {key: signed(m.values[slot]) for key, slot in self.slots.items()}
        coords = widen(given["coord"][: self._count], m.lanes).astype(np.int64)
        if "offset" in given:
            coords[: len(given["offset"])] += given["offset"]
        if self.subpass:
            coords[:2] += m.system_value("frag_coord")[:2].view(np.float32).astype(np.int64)
            coords = np.vstack([coords[:2], widen(m.system_value("layer_id"), m.lanes) * (image.layers > 1)])
        lod, sample = (given[key][0] if key in given else 0 for key in ("lod", "sample"))
        rows, inside = texture.locate(image, self.type, coords, lod, sample)
        count, variable_of = self._count, descriptors.spots(m)

        def spot(lane: int) -> Spot:
            index = tuple(coords[:count, lane].tolist())
            extra = [f", {key} {at_lane(given[key], lane)[0]}" for key in ("lod", "sample") if key in given]
            text = f"texel ({', '.join(map(str, index))}){''.join(extra)}".removesuffix(", lod 0")
            return Spot(text, variable_of(lane).variable, index)

        def explain(lane: int) -> Fault:
            what = f"out-of-bounds {verb} of {spot(lane).text} of {name}, which is {_extent(image)}"
            if verb == "write":
                return Fault(what, lane, "Vulkan drops it", kind="dropped-store", spot=spot(lane))
            return Fault(what, lane, kind="out-of-bounds", spot=spot(lane))

        if not self._is_robust and (strays := mask.where(~inside)):
            if verb != "write":
                m.stray(strays, verb in ("read", "fetch"), explain)
            elif m.settings.check and (strays := m.without_helpers(strays)):
                m.warn(explain(strays.first))
        return rows, inside, lambda _: spot


def _texel_target(name: str, image: Image, rows: Array, mask: Mask) -> tuple[Target, Pattern]:
    """Texels as memory."""
    size = image.format.size
    unit = min(size & -size, 8)
    return Target(Region(name, "image", image.data), rows * size, mask), vector_pattern(
        8 * unit, tuple(range(size // unit))
    )


def _touch(m: Machine, image: Image, rows: Array, writes: bool) -> None:
    if m.turn:
        m.turn.touch(image.texels[rows.min() : rows.max() + 1].reshape(-1), writes)


def _whole(texels: Array) -> Array:
    """Each texel as one element, which NumPy moves far faster than a row."""
    size = texels.shape[1]
    return texels.view(f"u{size}" if size in (1, 2, 4, 8) else f"V{size}")[:, 0]


def _extent(image: Image) -> str:
    counts = {"layers": image.layers, "levels": image.levels, "samples": image.samples}
    sides = f"{image.width}x{image.height}x{image.depth}".removesuffix("x1")
    return ", ".join([sides, *(f"{count} {what}" for what, count in counts.items() if count > 1)])


def _texel(c: Compiler, instr: nir.Intrinsic) -> Texel:
    named, indices = instr.named, instr.indices
    operands = {name: named.get(name) for name in ("coord", "sample", "lod")}
    return Texel(c, indices["image_dim"], indices["image_array"], operands)


def _check_writable(name: str, image: Image) -> None:
    if not image.data.flags.writeable:
        raise UsageError(f"the shader writes to {name}, which is read-only")


@simulates(*_both_forms("load", "sparse_load"))
def load(c: Compiler, instr: nir.Intrinsic) -> Step:
    texel, dtype = _texel(c, instr), number_type(instr.indices["dest_type"], instr.bit_size)
    descriptors, sparse, components = descriptors_of(c, instr), "sparse" in instr.op, instr.num_components

    def read(m: Machine, name: str, image: Image, mask: Mask) -> Array:
        rows, inside, spots = texel.locate(m, descriptors, name, image, mask, "read")
        if m.races and (readers := mask.where(inside)):
            descriptors.monitor.read(m, *_texel_target(name, image, rows, readers), spots)
        _touch(m, image, rows, writes=False)
        texels = convert(texture.fetch(image, rows, inside), dtype)
        return resident(texels, components) if sparse else texels

    return image_step(c, instr, descriptors, read, touches=False)


@simulates(*_both_forms("store"))
def store(c: Compiler, instr: nir.Intrinsic) -> Step:
    named = instr.named
    descriptors, texel, source = descriptors_of(c, instr), _texel(c, instr), c.carried(named["value"])
    dtype = number_type(instr.indices["src_type"], named["value"].bit_size)

    def step(m: Machine) -> None:
        for name, image, mask in descriptors.images(m, touches=False):
            _check_writable(name, image)
            rows, inside, spots = texel.locate(m, descriptors, name, image, mask, "write")
            if (writers := m.without_helpers(mask)) and (writers := writers.where(inside)):
                values = convert(widen(m.values[source], m.lanes).view(dtype), image.format.dtype)
                target, pattern = _texel_target(name, image, rows, writers)
                texels = image.format.pack(writers.pick(values))
                if not writers.full:
                    packed, texels = texels, np.zeros((m.lanes, image.format.size), np.uint8)
                    _whole(texels)[writers.lanes] = _whole(packed)
                stored = [index for index, channel in enumerate("RGBA") if image.format.channel(channel)]
                shadow = m.shadows[source].rows(stored) if source in m.shadows else None
                _touch(m, image, rows, writes=True)
                descriptors.monitor.write(m, target, pattern, texels.view(pattern.dtype).T, shadow, spots)
                _whole(image.texels)[writers.pick(rows)] = writers.pick(_whole(texels))

    return step


@simulates(*_both_forms("atomic", "atomic_swap"))
def atomic(c: Compiler, instr: nir.Intrinsic) -> Step:
    descriptors, texel = descriptors_of(c, instr), _texel(c, instr)

    def locate(m: Machine, pattern: Pattern, replaces: bool) -> list[Target]:
        targets = []
        for name, image, mask in descriptors.images(m):
            _check_writable(name, image)
            if image.format.size != pattern.span:
                raise UsageError(f"{name} is {image.format.name}, but the shader's atomic takes {pattern.span} bytes")
            rows, inside, spots = texel.locate(m, descriptors, name, image, mask, "atomic operation")
            if (writers := m.without_helpers(mask)) and (writers := writers.where(inside)):
                targets.append(_texel_target(name, image, rows, writers)[0])
                descriptors.monitor.update(m, targets[-1], pattern, replaces, spots)
        return targets

    return atomic_step(c, instr, locate)


def query_step(c: Compiler, instr: nir.Intrinsic | nir.Tex, what: str, type_: texture.ImageType) -> Step:
    """`what` is size, levels or samples."""
    lod = instr.named.get("lod")
    level, dtype = c.constant(uniform(0)) if lod is None else c.slot(lod), number_type("uint", instr.bit_size)

    def read(m: Machine, name: str, image: Image, mask: Mask) -> Array:
        if what == "size" and m.settings.check and (strays := mask.where(m.values[level][0] >= image.levels)):
            beyond = f"out-of-bounds level in a query of the size of {name}, which has {image.levels}"
            m.stray(strays, True, lambda lane: Fault(beyond, lane, kind="out-of-bounds"))
        answer = texture.size(image, type_, signed(m.values[level])[0]) if what == "size" else [[getattr(image, what)]]
        return np.array(answer).astype(dtype)

    return image_step(c, instr, descriptors_of(c, instr), read, touches=False)


@simulates(*_both_forms("size", "levels", "samples"))
def query(c: Compiler, instr: nir.Intrinsic) -> Step:
    type_ = image_type(instr.indices["image_dim"], instr.indices["image_array"])
    return query_step(c, instr, instr.op.rpartition("_")[2], type_)


# OpenCL's channel orders and types, as SPIR-V numbers them.
_ORDERS = {"R": 0, "A": 1, "RG": 2, "RGB": 4, "RGBA": 5, "BGRA": 6, "ARGB": 7, "D": 13, "DS": 14, "ABGR": 19}
_SRGB_ORDERS = {"RGB": 15, "RGBA": 17, "BGRA": 18}
_CHANNEL_TYPES = {
    **{"SNORM8": 0, "SNORM16": 1, "UNORM8": 2, "SRGB8": 2, "UNORM16": 3, "SINT8": 7, "SINT16": 8, "SINT32": 9},
    **{"UINT8": 10, "UINT16": 11, "UINT32": 12, "SFLOAT16": 13, "SFLOAT32": 14, "UNORM24": 15},
}


@simulates(*_both_forms("format", "order"))
def query_format(c: Compiler, instr: nir.Intrinsic) -> Step:
    wants_order, dtype = instr.op.endswith("_order"), number_type("uint", instr.bit_size)

    def read(m: Machine, name: str, image: Image, mask: Mask) -> Array:
        channels, kind = image.format.channels, image.format.kind
        order = (_SRGB_ORDERS if kind == "SRGB" else _ORDERS).get("".join(channel.name for channel in channels))
        answer = order if wants_order else _CHANNEL_TYPES.get(f"{kind}{channels[0].bits}")
        if answer is None:
            raise Unsupported(f"{name} is {image.format.name}, whose name in OpenCL is not simulated")
        return np.array([[answer]], dtype)

    return image_step(c, instr, descriptors_of(c, instr), read)


@simulates("is_sparse_texels_resident")
def is_resident(c: Compiler, instr: nir.Intrinsic) -> None:
    c.define_constant(instr, uniform(True, 1))
