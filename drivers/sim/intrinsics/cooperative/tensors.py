"""SPV_NV_cooperative_matrix2: tensor addressing, and the instructions that call a function for each element."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import Fault, signed, uniform, widen, zeros
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.shares import Scattered, Shares
from nir.views import datatypes as t

_STATE = ("block_size", "dims", "strides", "offsets", "spans", "clamp_value", "view_dims", "view_strides", "clip")

Calls = Generator[Array, None, Array]  # yields the lanes that call the function next, and returns the results


class _Callee:
    """A function that gives an element. A step's work is a generator, which waits for each call at a `yield`."""

    def __init__(self, c: Compiler, instr: nir.Intrinsic, result: Shares, shapes: list[tuple[int, int]]) -> None:
        assert instr.callee is not None
        self.function, self.result, self._compiler = instr.callee, result, c
        params = [(bits, components) for _, bits, components in self.function.params]
        if params[1:] != shapes or not params or params[0][1] != 1:
            raise Unsupported(f"the parameters of {self.function.name!r} do not suit {instr.op}")
        self._storage = c.pointers.whole("function_temp", 8, "result of an element's function")
        address = uniform(c.program.addresses.address_of(self._storage), params[0][0])
        self._slots = [c.constant(address), *(c.constant(zeros(*shape)) for shape in shapes)]

    def each(self, m: Machine, wanted: Array, arguments: Callable[[int], list[Array]], results: Array) -> Calls:
        """Fill in `results` where `wanted` says, a row at a time."""
        for place, row in enumerate(wanted):
            for slot, argument in zip(self._slots[1:], arguments(place), strict=True):
                m.values[slot] = argument
            yield row
            np.copyto(results[place], m.region(self._storage).read(0, self.result.one)[0], where=row)
        return results

    def drive(self, work: Callable[[Machine], Generator[Array, None, None]]) -> None:
        c = self._compiler
        running: dict[Machine, Generator[Array, None, None]] = {}

        def callers(m: Machine) -> Array | None:
            calls = running.pop(m, None) or work(m)
            if (lanes := next(calls, None)) is not None:
                running[m] = calls
            return lanes

        c.call_repeatedly(self.function, self._slots, callers)


class _Places(NamedTuple):
    """For each place of each share. The coordinates have a first axis for the dimensions."""

    position: Array
    block: Array
    within: Array
    unclipped: Array
    inside: Array


def _unravel(index: Array, sizes: Array, order: list[int]) -> list[Array]:
    coordinates = [index] * len(order)
    for axis in reversed(order):
        index, coordinates[axis] = np.divmod(index, np.maximum(sizes[axis], 1))
    return coordinates


def _clamped(mode: str, coordinate: Array, size: Array) -> Array:
    if mode == "repeat":
        return np.asarray(coordinate % np.maximum(size, 1))
    if mode == "repeat_mirrored":
        folded = coordinate % np.maximum(2 * size - 2, 1)
        return np.asarray(np.where(folded >= size, 2 * size - 2 - folded, folded))
    return np.asarray(coordinate.clip(0, np.maximum(size - 1, 0)))


def _places(m: Machine, instr: nir.Intrinsic, matrix: Shares, state: dict[str, Array]) -> _Places:
    """As the section "Tensor Layout and View" of the extension lays down."""
    block_size, dims, strides, _, spans, _, view_dims, view_strides, clip = (
        state[name].astype(np.int64) for name in _STATE
    )
    numbers, indices = matrix.numbers(m), instr.indices
    row, column = np.divmod(numbers, matrix.columns)
    row, column = row - clip[0], column - clip[2]
    unclipped = (numbers < matrix.rows * matrix.columns) & (row >= 0) & (row < clip[1])
    unclipped &= (column >= 0) & (column < clip[3])
    index = row * np.minimum(matrix.columns, clip[3]) + column

    order = [(indices["permutation"] >> (4 * axis)) & 15 for axis in range(len(view_dims))]
    if not indices["view_has_dims"]:
        view_dims = spans[: len(order)]
        view_strides = np.concatenate([np.cumprod(view_dims[:0:-1], axis=0)[::-1], np.ones_like(spans[:1])])
    index = np.sum([at * stride for at, stride in zip(_unravel(index, view_dims, order), view_strides, strict=True)], 0)

    coordinates = np.array(_unravel(index & 0xFFFFFFFF, spans, list(range(len(spans)))))
    coordinates, sizes = coordinates + signed(state["offsets"])[:, None], dims[:, None]
    inside = ((coordinates >= 0) & (coordinates < sizes)).all(axis=0)
    mode = indices["clamp_mode"]
    if mode == "undefined":
        if "buffers" not in m.settings.robust and (strays := m.mask.where((unclipped & ~inside).any(axis=0))):
            what = "a matrix reaches outside a tensor whose clamp mode is Undefined"
            m.fail(Fault(what, strays.first, kind="out-of-bounds"))
    elif mode != "constant" and instr.op != "cmat_store_tensor":
        coordinates, inside = _clamped(mode, coordinates, sizes), np.ones_like(inside)
    block, within = np.divmod(coordinates, np.maximum(block_size, 1)[:, None])
    return _Places((block * strides[:, None]).sum(axis=0) & 0xFFFFFFFF, block, within, unclipped, inside)


@simulates("cmat_load_tensor", "cmat_decode_tensor", "cmat_store_tensor")
def transfer(c: Compiler, instr: nir.Intrinsic) -> Step | None:
    named, indices, stores = instr.named, instr.indices, instr.op == "cmat_store_tensor"
    source = Shares(c, named["src"])
    target = source if stores else Shares(c, named["dst"])
    count, view = named["dims"].num_components, named["view_dims"].num_components
    order = sorted((indices["permutation"] >> (4 * axis)) & 15 for axis in range(view))
    fits = view == named["view_strides"].num_components and (indices["view_has_dims"] or view <= count)
    if not fits or order != list(range(view)) or named["dims"].bit_size != 32 or source.type != target.type:
        raise Unsupported(f"the view, the layout and the matrices of {instr.op} do not suit each other")
    slots, memory = {name: c.slot(named[name]) for name in _STATE}, Scattered(c, instr, source)

    def start(m: Machine) -> tuple[_Places, Array, Array]:
        """Also gives the shares, with the clamp value in the places that take it, and their origins."""
        source.require_whole_scopes(m)
        state = {name: widen(m.values[slot], m.lanes) for name, slot in slots.items()}
        places, (shares, origins) = _places(m, instr, source, state), source.read_with_origins(m)
        clamped = places.unclipped & ~places.inside
        return places, np.where(clamped, state["clamp_value"].astype(source.dtype), shares), origins * ~clamped

    def step(m: Machine) -> None:
        places, shares, origins = start(m)
        offsets = places.position * source.dtype.itemsize
        loaded = memory.transfer(m, offsets, places.unclipped & places.inside, shares, origins, stores)
        if not stores:
            target.write(m, *loaded)

    if instr.op != "cmat_decode_tensor":
        return step
    callee, base = _Callee(c, instr, target, [(64, 1), *[(32, 1)] * 2 * count]), c.access(memory.path)
    block_bytes = t.align(indices["block_type"].size, indices["block_type"].alignment)

    def decode(m: Machine) -> Generator[Array, None, None]:
        places, shares, _ = start(m)
        addresses = places.position * block_bytes
        for region, offset, mask in base.roots(m, base.displacement(m, m.mask, "read")[0], m.mask):
            if region.mode not in ("ssbo", "global"):
                raise Fault(f"{region.name} is decoded, and has no address", mask.first)
            addresses = addresses + np.where(mask.bits, m.resources.address_of(region) + offset, 0)
        coordinates = np.concatenate([places.block, places.within]).astype(np.uint32)

        def arguments(place: int) -> list[Array]:
            return [addresses[place, None].view(np.uint64), *coordinates[:, place, None]]

        target.write(m, (yield from callee.each(m, places.unclipped & places.inside, arguments, shares)))

    callee.drive(decode)
    return None


@simulates("cmat_per_element_op")
def per_element(c: Compiler, instr: nir.Intrinsic) -> None:
    dst, *operands = instr.operands
    target = Shares(c, dst)
    matrices = [
        Shares(c, value) if isinstance(value, nir.Deref) and isinstance(value.type, t.CoopMatrix) else None
        for value in operands
    ]
    if any(matrix and (matrix.length, matrix.columns) != (target.length, target.columns) for matrix in matrices):
        raise Unsupported("cmat_per_element_op is simulated for matrices of one size")
    sources = [matrix or c.slot(value) for matrix, value in zip(matrices, operands, strict=True)]
    shapes = [
        (matrix.element.bit_size, 1) if matrix else (value.bit_size, value.num_components)
        for matrix, value in zip(matrices, operands, strict=True)
    ]
    callee = _Callee(c, instr, target, [(32, 1), (32, 1), *shapes])

    def work(m: Machine) -> Generator[Array, None, None]:
        numbers = target.numbers(m)
        rows, columns = np.divmod(numbers.astype(np.uint32)[:, None], target.columns)
        values = [
            source.read(m)[:, None] if isinstance(source, Shares) else [m.values[source]] * target.length
            for source in sources
        ]

        def arguments(place: int) -> list[Array]:
            return [rows[place], columns[place], *(value[place] for value in values)]

        wanted, results = numbers < target.rows * target.columns, np.zeros(numbers.shape, target.dtype)
        target.write(m, (yield from callee.each(m, wanted, arguments, results)))

    callee.drive(work)


@simulates("cmat_reduce")
def reduce(c: Compiler, instr: nir.Intrinsic) -> None:
    target, source, mode = Shares(c, instr.named["dst"]), Shares(c, instr.named["src"]), instr.indices["reduce"]
    rows, columns = (1 if "column" in mode else source.rows), (1 if "row" in mode else source.columns)
    if mode == {"quad"}:
        rows, columns = source.rows // 2, source.columns // 2
    whole = rows * columns and source.rows % rows == source.columns % columns == 0
    if not whole or rows not in (1, target.rows) or columns not in (1, target.columns) or source.dtype != target.dtype:
        raise Unsupported(f"cmat_reduce cannot make a {target.type} of a {source.type}")
    callee = _Callee(c, instr, target, [(source.element.bit_size, 1)] * 2)

    def combined(m: Machine, left: Array, right: Array) -> Calls:
        pairs = [source.share_out(m, side.reshape(len(side), -1)) for side in (left, right)]
        wanted = source.share_out(m, np.ones(left.shape, bool).reshape(len(left), -1))
        shares = yield from callee.each(m, wanted, lambda place: [side[place, None] for side in pairs], pairs[0].copy())
        return source.gather(m, shares, left[0].size).reshape(left.shape)

    def work(m: Machine) -> Generator[Array, None, None]:
        tiles = source.whole(m).reshape(-1, rows, source.rows // rows, columns, source.columns // columns)
        runs = tiles.transpose(0, 1, 3, 2, 4).reshape(len(tiles), rows, columns, -1)
        while (half := runs.shape[3] // 2) > 0:
            paired = yield from combined(m, runs[..., 0 : 2 * half : 2], runs[..., 1 : 2 * half : 2])
            runs = np.concatenate([paired, runs[..., 2 * half :]], axis=3)
        target.write_whole(m, runs[..., 0])

    callee.drive(work)
