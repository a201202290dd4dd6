"""Cooperative matrices in memory. Counted by rows, element `e` is at `e // n` in invocation `e % n`'s share."""

import math

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.checking.values.shadows import whole
from drivers.sim.compiler import Compiler
from drivers.sim.lanes import Fault, Mask, zeros
from drivers.sim.machine import Machine
from drivers.sim.memory.access import Access
from drivers.sim.memory.layout import length_of, vector_pattern
from nir.evaluate import DTYPES, prepare
from nir.views import datatypes as t

DEFINED = np.zeros((1, 1), np.int64)  # the origins of a matrix that has no undefined element
MAX_ELEMENTS = 1 << 20
_WIDENING = {"bfloat16_t": "bf2f", "e4m3fn_t": "e4m3fn2f", "e5m2_t": "e5m22f"}
_NARROWING = {"bfloat16_t": "f2bf", "e4m3fn_t": "f2e4m3fn", "e5m2_t": "f2e5m2"}


def run(op: str, *sources: Array) -> Array:
    """An ALU opcode on arrays of any one shape."""
    arrays = np.broadcast_arrays(*sources)
    return prepare(op, 8 * arrays[0].itemsize)(*[array.reshape(1, -1) for array in arrays]).reshape(arrays[0].shape)


def is_float(base: str) -> bool:
    return "int" not in base


def widened(value: Array, base: str) -> Array:
    """As a float that NIR computes with."""
    return run(_WIDENING[base], value) if base in _WIDENING else value


def rounded(value: Array, element: t.Vector, mode: str = "undef", saturate: bool = False) -> Array:
    """A float of any width as one of a type."""
    suffix = "" if mode == "undef" else f"_{mode}"
    if element.base not in _NARROWING:
        return run(f"f2f{element.bit_size}{suffix if element.bit_size < 8 * value.itemsize else ''}", value)
    if element.bit_size == 8 and mode not in ("undef", "rtne"):
        raise Unsupported("a conversion to an 8-bit float can only round to nearest")
    down, up = (run("f2f32_rd", value), run("f2f32_ru", value)) if value.itemsize == 8 else (run("f2f32", value),) * 2
    suffix = "_sat" if saturate and element.bit_size == 8 else suffix.removesuffix("_rtne")
    return run(_NARROWING[element.base] + suffix, np.where(down & 1, down, up))  # to odd, so as not to round twice


class Shares:
    """One instruction's use of a matrix. Shares are shaped (length, lanes), and wholes (scopes, rows, columns)."""

    def __init__(self, c: Compiler, deref: nir.Instr) -> None:
        assert isinstance(deref, nir.Deref) and isinstance(deref.type, t.CoopMatrix)
        type_ = self.type = deref.type
        self.rows, self.columns, self.element = type_.rows, type_.columns, type_.element
        self.invocations = scope_size(c, type_)
        if not 0 < self.rows * self.columns <= MAX_ELEMENTS:
            raise Unsupported(f"the simulator takes matrices of 1 to {MAX_ELEMENTS:,} elements, and not a {type_}")
        self.path = c.pointers.path(deref)
        self.length = length_of(self.path.type)
        self.dtype = DTYPES[self.element.bit_size]
        self.one = vector_pattern(self.element.bit_size, (0,))
        self._reader, self._writer = c.access(self.path), c.access(self.path, writes=True)
        self._all = vector_pattern(self.element.bit_size, tuple(range(self.length)))
        if type_.scope == "SUBGROUP":
            c.look_across(self.invocations)
        else:
            c.program.needs_whole_workgroups = True

    def read(self, m: Machine) -> Array:
        """For an instruction whose result counts as defined."""
        return self.read_with_origins(m)[0]

    def read_with_origins(self, m: Machine) -> tuple[Array, Array]:
        """Also gives the origin of each element that is undefined."""
        shares = self._reader.load(m, self._all)
        shadow = m.take_result(shares)
        return shares, shadow.origins if shadow else DEFINED

    def write(self, m: Machine, shares: Array, origins: Array = DEFINED) -> None:
        self._writer.store(m, self._all, shares, None if origins is DEFINED else whole(origins))

    def _span(self, m: Machine) -> int:
        """The lanes from one scope to the next."""
        return self.invocations if self.type.scope == "SUBGROUP" else m.group

    def require_whole_scopes(self, m: Machine) -> None:
        active = m.mask.bits.reshape(-1, self._span(m))[:, : self.invocations]
        if (partial := active.any(axis=1) & ~active.all(axis=1)).any():
            scope = int(partial.argmax())
            detail = f"{np.count_nonzero(active[scope])} of its {self.invocations} invocations are active"
            lane = scope * self._span(m) + int(active[scope].argmax())
            raise Fault(
                f"a cooperative matrix is used by part of a {self.type.scope.lower()}", lane, detail, kind="barrier"
            )

    def numbers(self, m: Machine) -> Array:
        """Which element each place of each share is. Those from `rows * columns` on are padding."""
        lanes = np.arange(m.lanes) % self._span(m) % self.invocations
        return np.arange(self.length)[:, None] * self.invocations + lanes

    def whole(self, m: Machine) -> Array:
        return self.assemble(m, self.read(m))

    def assemble(self, m: Machine, shares: Array) -> Array:
        self.require_whole_scopes(m)
        flat = self.gather(m, np.broadcast_to(shares, (self.length, m.lanes)), self.rows * self.columns)
        return flat.reshape(-1, self.rows, self.columns)

    def share_out(self, m: Machine, flat: Array) -> Array:
        """Any number of elements for each scope, as shares."""
        padded = np.pad(flat, ((0, 0), (0, -flat.shape[1] % self.invocations)))
        shares = padded.reshape(len(flat), -1, self.invocations).transpose(1, 0, 2)
        return np.pad(shares, ((0, 0), (0, 0), (0, self._span(m) - self.invocations))).reshape(len(shares), -1)

    def gather(self, m: Machine, shares: Array, count: int) -> Array:
        """The reverse of `share_out`."""
        by_scope = shares.reshape(len(shares), -1, self._span(m))[:, :, : self.invocations].transpose(1, 0, 2)
        return by_scope.reshape(len(by_scope), -1)[:, :count]

    def write_whole(self, m: Machine, matrices: Array, origins: Array = DEFINED) -> None:
        def shares(wholes: Array) -> Array:
            wholes = np.broadcast_to(wholes, (len(matrices), self.rows, self.columns))
            return self.share_out(m, wholes.reshape(len(wholes), -1))

        self.write(m, shares(matrices), origins if origins is DEFINED else shares(origins))


def scope_size(c: Compiler, type_: t.CoopMatrix) -> int:
    if c.stage not in ("compute", "task", "mesh") or type_.scope not in ("SUBGROUP", "WORKGROUP"):
        raise Unsupported("cooperative matrices are simulated for compute, task and mesh subgroups and workgroups")
    return c.settings.subgroup_size if type_.scope == "SUBGROUP" else math.prod(c.shader.workgroup_size or ())


class Scattered:
    """Memory in which each place of each share has its own byte offset."""

    def __init__(self, c: Compiler, instr: nir.Intrinsic, matrix: Shares) -> None:
        self.path = c.pointers.path(instr.named["memory"])
        self._offsets = c.constant(zeros(64, 1))
        self._access: Access = c.access(self.path, instr.indices["access"], writes="store" in instr.op)
        self._access.add_offsets(self._offsets)
        self._matrix = matrix

    def transfer(
        self, m: Machine, offsets: Array, wanted: Array, shares: Array, origins: Array, stores: bool
    ) -> tuple[Array, Array]:
        """Store the shares where `wanted` says, or give them and their origins with those places loaded."""
        everyone: Mask = m.mask
        shares, origins = (np.array(np.broadcast_to(each, offsets.shape)) for each in (shares, origins))
        if not stores:
            origins[wanted] = 0
        for place, row in enumerate(wanted):
            if (mask := everyone.where(row)) is None:
                continue
            m.mask, m.values[self._offsets] = mask, np.where(mask.bits, offsets[place], 0).view(np.uint64)[None]
            if stores:
                self._access.store(m, self._matrix.one, shares[place : place + 1], whole(origins[place : place + 1]))
            else:
                np.copyto(shares[place], self._access.load(m, self._matrix.one)[0], where=mask.bits)
                if shadow := m.take_result(shares[:1]):
                    np.copyto(origins[place], shadow.origins[0], where=mask.bits)
        m.mask = everyone
        return shares, origins if origins.any() else DEFINED
