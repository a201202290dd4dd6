"""What happens to samples after rasterisation: the depth and stencil tests, blending, and the writes."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array, Channel, Format
from drivers.pipeline import Targets
from drivers.resources import Image
from drivers.sim.raster.fragments import Fragments
from drivers.sim.raster.stage import Slot, Values, convert
from drivers.sim.sampler import COMPARE
from drivers.state import Blend, LogicOp, State, Stencil


class Samples(NamedTuple):
    """Covered samples, in primitive order. No two of one `round` are the same sample of the framebuffer."""

    lane: Array
    sample: Array
    x: Array
    y: Array
    layer: Array
    round: Array

    def rows(self, image: Image) -> Array:
        pixel = (self.layer * image.height + self.y) * image.width + self.x
        rows: Array = image.offsets[0] + pixel * image.samples + self.sample
        return rows

    def rounds(self) -> Iterator[Array | slice]:
        if not self.round.any():
            yield slice(None)
            return
        order = np.argsort(self.round, kind="stable")
        yield from np.split(order, np.flatnonzero(np.diff(self.round[order])) + 1)


class Framebuffer:
    def __init__(self, targets: Targets, state: State) -> None:
        self.targets = targets
        self.state = state

    @property
    def tested_slots(self) -> set[Slot]:
        """The outputs of a fragment shader that decide which samples are written."""
        state, has_target = self.state, self.targets.depth_stencil is not None
        tests = {"SampleMask": True, "FragDepth": state.depth_test, "FragStencilRefEXT": state.stencil_test}
        return {(name, 0) for name, is_on in tests.items() if is_on and (has_target or name == "SampleMask")}

    @property
    def color_slots(self) -> set[Slot]:
        """The outputs that a target's content depends on."""
        slots = set[Slot]()
        for location, image in self.targets.colors.items():
            state = self.state.blend_of(location)
            factors = f"{state.src_color_blend_factor} {state.dst_color_blend_factor}" if state.blend else ""
            for index, name in enumerate("RGBA"):
                is_stored = name.lower() in state.color_write_mask and image.format.channel(name)
                if is_stored or (name == "A" and "src_alpha" in factors):
                    slots.add((location, index))
                if f"src1_{'alpha' if name == 'A' else 'color'}" in factors:
                    slots.add(("Index1", index))
        return slots

    def locate(self, fragments: Fragments, coverage: Array) -> Samples:
        layers = (
            fragments.flat(("Layer", 0)).astype(np.int64)
            if self.targets.layers > 1
            else np.zeros(fragments.lanes, np.int64)
        )
        lane, sample = np.nonzero((coverage & (layers >= 0) & (layers < self.targets.layers)).T)
        x, y, layer = fragments.x[lane], fragments.y[lane], layers[lane]
        key = ((layer * self.targets.height + y) * self.targets.width + x) * self.targets.samples + sample
        order = np.argsort(key, kind="stable")
        place = np.arange(len(key))
        earlier = np.zeros(len(key), np.int64)
        earlier[order] = place - np.maximum.accumulate(np.where(np.diff(key[order], prepend=-1), place, 0))
        return Samples(lane, sample, x, y, layer, earlier)

    def test(self, fragments: Fragments, coverage: Array, outputs: Values) -> Array:
        """Run the depth bounds, stencil and depth tests, update the target, and give the coverage that is left."""
        state, image = self.state, self.targets.depth_stencil
        if image is None or not (state.depth_test or state.stencil_test or state.depth_bounds_test):
            return coverage
        samples = self.locate(fragments, coverage)
        rows, front = samples.rows(image), fragments.front[samples.lane]
        depth = self._depth(fragments, outputs)[samples.sample, samples.lane]
        reference = np.where(front, state.front.reference, state.back.reference)
        if ("FragStencilRefEXT", 0) in outputs:
            reference = outputs["FragStencilRefEXT", 0][samples.lane].astype(np.int64)
        passed = np.zeros(coverage.shape, bool)
        for part in samples.rounds():
            texels = image.texels[rows[part]]
            verdict = self._test_texels(image.format, texels, depth[part], front[part], reference[part] & 0xFF)
            passed[samples.sample[part], samples.lane[part]] = verdict
            image.texels[rows[part]] = texels
        return passed

    def _depth(self, fragments: Fragments, outputs: Values) -> Array:
        view = fragments.setup.viewport
        depth = outputs.get(("FragDepth", 0))
        depth = fragments.depth_at(*fragments.sample_positions) if depth is None else depth
        if self.state.depth_clamp:
            depth = np.clip(depth, min(view.min_depth, view.max_depth), max(view.min_depth, view.max_depth))
        if not self.state.depth_range_unrestricted:
            depth = np.clip(depth, 0, 1)
        return np.broadcast_to(depth, fragments.coverage.shape)

    def _test_texels(self, format: Format, texels: Array, depth: Array, front: Array, reference: Array) -> Array:
        state, depth_channel, stencil_channel = self.state, format.channel("D"), format.channel("S")
        alive, nearer = np.ones(len(texels), bool), np.ones(len(texels), bool)
        if depth_channel:
            old, new = format.read(texels, depth_channel), depth_channel.encode(depth)
            if state.depth_bounds_test:
                bounds = depth_channel.encode(np.array([state.min_depth_bounds, state.max_depth_bounds]))
                alive = (old >= bounds[0]) & (old <= bounds[1])
            if state.depth_test:
                nearer = COMPARE[state.depth_compare_op](new, old)
        if stencil_channel and state.stencil_test:
            stored = format.read(texels, stencil_channel).astype(np.int64)
            faces = [_stencil(face, stored, reference, nearer) for face in (state.front, state.back)]
            matched, updated = np.where(front, *faces)
            format.write(texels, stencil_channel, np.where(alive, updated, stored))
            alive &= matched.astype(bool)
        alive &= nearer
        if depth_channel and state.depth_test and state.depth_write:
            format.write(texels, depth_channel, np.where(alive, new, old))
        return alive

    def write_colors(self, fragments: Fragments, coverage: Array, outputs: Values) -> None:
        """A component that the shader has no output for keeps its value."""
        samples = self.locate(fragments, coverage)
        for location, image in self.targets.colors.items():
            format, blend = image.format, self.state.blend_of(location)
            written = [name for index, name in enumerate("RGBA") if (location, index) in outputs]
            channels = [
                channel
                for channel in format.channels
                if channel.name == "E" or (channel.name in written and channel.name.lower() in blend.color_write_mask)
            ]
            if not written:
                continue
            rows = samples.rows(image)
            source = _color(outputs, location, format, samples.lane)
            second = _color(outputs, "Index1", format, samples.lane) if blend.blend else source
            # Of several assignments to one row the last stays, so only reading the target needs rounds.
            for part in samples.rounds() if blend.blend or self.state.logic else [slice(None)]:
                texels = image.texels.take(rows[part], axis=0)
                image.texels[rows[part]] = self._merge(
                    blend, format, channels, texels, source[:, part], second[:, part]
                )

    def _merge(
        self, blend: Blend, format: Format, channels: list[Channel], texels: Array, source: Array, second: Array
    ) -> Array:
        state = self.state
        if blend.blend and not state.logic and not format.is_integer:
            source = _blend(blend, state.blend_constants, format, source, second, format.unpack(texels))
        new = format.pack(source)
        if state.logic and format.kind in ("UNORM", "SNORM", "UINT", "SINT"):
            table = get_args(LogicOp).index(state.logic_op)
            terms = [new & texels, new & ~texels, ~new & texels, ~new & ~texels]
            new = np.bitwise_or.reduce([term * np.uint8((table >> bit) & 1) for bit, term in enumerate(terms)])
        if len(channels) == len(format.channels):
            return new
        for channel in channels:
            format.write(texels, channel, format.read(new, channel))
        return texels


def _color(outputs: Values, location: int | str, format: Format, lanes: Array) -> Array:
    color = np.zeros((4, len(lanes)), format.dtype)
    color[3] = 1
    for index in range(4):
        if (location, index) in outputs:
            color[index] = convert(outputs[location, index], format.dtype)[lanes]
    return color


def _stencil(face: Stencil, stored: Array, reference: Array, nearer: Array) -> Array:
    """Whether each sample passes, and its new value."""
    results = {
        "keep": stored,
        "zero": 0 * stored,
        "replace": reference,
        "increment_and_clamp": np.minimum(stored + 1, 0xFF),
        "decrement_and_clamp": np.maximum(stored - 1, 0),
        "invert": ~stored,
        "increment_and_wrap": stored + 1,
        "decrement_and_wrap": stored - 1,
    }
    matched = COMPARE[face.compare_op](reference & face.compare_mask, stored & face.compare_mask)
    new = np.where(matched, np.where(nearer, results[face.pass_op], results[face.depth_fail_op]), results[face.fail_op])
    return np.array([matched, ((new & face.write_mask) | (stored & ~face.write_mask)) & 0xFF])


def _blend(
    state: Blend, constants: tuple[float, ...], format: Format, source: Array, second: Array, target: Array
) -> Array:
    lowest = {"UNORM": 0, "SRGB": 0, "SNORM": -1}.get(format.kind)

    def limited(value: Array) -> Array:
        return value if lowest is None else np.clip(value, lowest, 1)

    constant = np.array(constants, np.float32)[:, None]
    operands = {"src": limited(source), "src1": limited(second), "dst": target, "constant": limited(constant)}
    source = operands["src"]

    def factor(name: str) -> Array:
        if name == "src_alpha_saturate":
            return np.array([*[np.minimum(source[3], 1 - target[3])] * 3, np.ones_like(source[3])])
        if name in ("zero", "one"):
            return np.array(name == "one", np.float32)
        operand, part = name.removeprefix("one_minus_").split("_")
        value = operands[operand] if part == "color" else operands[operand][3:]
        return limited(1 - value) if name.startswith("one_minus_") else value

    def equation(op: str, source_factor: str, target_factor: str) -> Array:
        if op in ("min", "max"):
            return np.minimum(source, target) if op == "min" else np.maximum(source, target)
        left, right = source * factor(source_factor), target * factor(target_factor)
        result: Array = left + right if op == "add" else left - right if op == "subtract" else right - left
        return result

    color = equation(state.color_blend_op, state.src_color_blend_factor, state.dst_color_blend_factor)
    alpha = equation(state.alpha_blend_op, state.src_alpha_blend_factor, state.dst_alpha_blend_factor)
    return np.vstack([color[:3], alpha[3:]])


def clear_depth_stencil(image: Image, depth: float = 1.0, stencil: int = 0) -> None:
    texels = image.level_texels()
    for channel in image.format.channels:
        value = np.array([stencil & 0xFF if channel.name == "S" else depth])
        image.format.write(texels, channel, channel.encode(value))


def resolve(source: Image, target: Image) -> None:
    """Set each pixel of `target` to the mean of its samples in `source`, or to the first if they are integers."""
    if len(source.level_texels()) != len(target.level_texels()) * source.samples:
        raise UsageError(f"{source!r} with {source.samples} samples does not resolve to {target!r}")
    values = source.format.unpack(source.level_texels()).reshape(4, -1, source.samples)
    with np.errstate(all="ignore"):
        target.level_texels()[:] = target.format.pack(
            values[..., 0] if source.format.is_integer else values.mean(axis=2)
        )
