"""OpenCL kernels: arguments and NDRanges."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.sources import Source
from drivers.resources import Bindings, Descriptor, Image, Sampler, as_bytes
from drivers.sim.checking.report import Report
from drivers.sim.machine import Program
from drivers.sim.memory import layout
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from drivers.sim.resources import Resources
from drivers.sim.stages.compute import ComputeKernel, run_grid
from drivers.sim.stages.grid import Grid, Triple
from nir.views import datatypes as t

_LARGEST_CHOSEN_SIZE = 64


class LocalMemory(NamedTuple):
    """The argument for a `local` pointer: that many bytes for each workgroup."""

    size: int


class OpenCLKernel(ComputeKernel):
    """A kernel that the simulator has compiled. Its program-scope variables last from one launch to the next."""

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        super().__init__(source, shader, program, physical)
        variables = [variable for variable in shader.variables if variable.mode in ("uniform", "image")]
        self._parameters = {v.location: v for v in variables if not v.fields["inline_sampler"]}
        self._globals: dict[Storage, Region] = {}

    def launch(
        self,
        global_size: int | Sequence[int],
        *arguments: object,
        local_size: int | Sequence[int] | None = None,
        global_offset: int | Sequence[int] = 0,
    ) -> None:
        """Run the kernel to the end, as clEnqueueNDRangeKernel would.

        An argument is an array for a pointer to its memory, None for a null pointer, `LocalMemory`, an `Image`, a
        `Sampler`, or a value: a number, a sequence for a vector, a NumPy scalar or bytes.
        """
        sizes, offset = _triple("global_size", global_size, 1), _triple("global_offset", global_offset, 0)
        local = self._size or _choose_size(sizes) if local_size is None else _triple("local_size", local_size, 1)
        if self._size not in (None, local):
            raise UsageError(f"local_size is {local}, but the kernel requires {self._size}")
        if not all(local) or any(size % part for size, part in zip(sizes, local, strict=True)):
            raise UsageError(f"global_size {sizes} is not a multiple of local_size {local}")
        x, y, z = (size // part for size, part in zip(sizes, local, strict=True))
        last = self

        def run(kernel: OpenCLKernel) -> None:
            nonlocal last
            if kernel not in (self, self.rehearsal):
                kernel._take_globals(self)
            last, (program, resources) = kernel, kernel._bind(arguments)
            if x and y and z:
                grid = Grid((x, y, z), local, program.lane_multiple, False, offset, np.size(global_size), "kernel")
                Report.run(program.settings.policy, partial(run_grid, program, resources, grid))
                kernel._globals |= {
                    key: held for key, held in resources.regions.items() if key.mode == "global" and key.variable
                }

        self._perform(run)
        for own in filter(None, [self, self.rehearsal]) if last is not self else ():
            own._take_globals(last)

    def _take_globals(self, other: "OpenCLKernel") -> None:
        """Copy the program-scope variables between a kernel and its twin."""
        held = {(storage.name, storage.size): region for storage, region in other._globals.items()}
        for storage in self.program.storages.values():
            if region := held.get((storage.name, storage.size)):
                self._globals[storage] = storage.allocate()
                self._globals[storage].data[:] = region.data

    def run(self, groups: Triple, bindings: Bindings) -> None:
        """`dispatch` takes the arguments as bindings 0, 1 and so on. A workgroup is one invocation unless required."""
        local = self._size or (1, 1, 1)
        arguments = [descriptors[0] for _, descriptors in sorted(bindings.descriptors.items())]
        self.launch([count * size for count, size in zip(groups, local, strict=True)], *arguments, local_size=local)

    def _bind(self, arguments: tuple[object, ...]) -> tuple[Program, Resources]:
        needed = max(self._parameters, default=-1) + 1
        if len(arguments) < needed:
            raise UsageError(f"the kernel takes {needed} arguments, but {len(arguments)} are given")
        program = dataclasses.replace(self.program, storages=dict(self.program.storages))
        space = AddressSpace(1 << 30, 1 << 32, 1 << 16)
        resources = program.bind(Bindings(), space, self.physical)
        resources.regions |= self._globals
        arrays: dict[tuple[int, int], Region] = {}
        for number, argument in enumerate(arguments):
            name, variable = f"argument {number}", self._parameters.get(number)
            if variable is None:  # the kernel never reads it
                continue
            if isinstance(argument, LocalMemory):
                local = Storage(name, "shared", layout.HANDLE, argument.size, "group")
                program.storages[min([0, *program.storages]) - 1] = local
                argument = _pointer(name, variable, space.address_of(local))
            elif isinstance(argument, np.ndarray) and _is_pointer(variable.type):
                region = Region(name, "global", as_bytes(argument, name))
                region = arrays.setdefault((argument.ctypes.data, argument.nbytes), region)
                argument = _pointer(name, variable, space.address_of(region))
            elif argument is None:
                argument = _pointer(name, variable, 0)
            resources.arguments[number] = _content(name, variable.type, argument)
        return program, resources


def _pointer(name: str, variable: nir.Variable, address: int) -> int:
    if not _is_pointer(variable.type):
        raise UsageError(f"{name} is a pointer, but the kernel takes a {variable.type}")
    return address


def _is_pointer(type_: t.Type) -> bool:
    """NIR does not tell a pointer from an integer of its size."""
    return type_ in (t.Vector("uint"), t.Vector("uint64_t"))


def _content(name: str, type_: t.Type, argument: object) -> Array | Descriptor:
    """The bytes of a value, or an image or sampler as it is."""
    if isinstance(type_, t.Image | t.Opaque):
        wanted = Image if isinstance(type_, t.Image) else Sampler
        if not isinstance(argument, wanted):
            raise UsageError(f"{name} is a {type(argument).__name__}, but the kernel takes a {wanted.__name__}")
        return argument
    if isinstance(argument, np.ndarray | np.generic | bytes | bytearray):
        data = np.frombuffer(argument if isinstance(argument, bytes | bytearray) else argument.tobytes(), np.uint8)
        if not type_.size <= len(data) <= type_.cl_size:
            raise UsageError(f"{name} has {len(data)} bytes, but the kernel's {type_} has {type_.size}")
        return data
    numbers: list[Any] = list(argument) if isinstance(argument, list | tuple) else [argument]
    real = isinstance(type_, t.Vector) and type_.base in ("float16_t", "float", "double")
    fits = all(isinstance(number, int | float if real else int) for number in numbers)
    if not isinstance(type_, t.Vector) or len(numbers) != type_.components or not fits:
        raise UsageError(f"{name} is {argument!r}, but the kernel takes a {type_}")
    if real:
        return np.array(numbers, f"f{type_.alignment}").view(np.uint8)
    modulus = 1 << (8 * type_.alignment)
    if not all(-modulus // 2 <= number < modulus for number in numbers):
        raise UsageError(f"{name} is {argument!r}, which does not fit the kernel's {type_}")
    return np.array([number % modulus for number in numbers], f"u{type_.alignment}").view(np.uint8)


def _triple(what: str, given: int | Sequence[int], default: int) -> Triple:
    counts = list(given) if isinstance(given, Sequence | np.ndarray) else [given]
    if not 1 <= len(counts) <= 3 or not all(isinstance(n, int | np.integer) and 0 <= n < (1 << 63) for n in counts):
        raise UsageError(f"{what} is {given!r}, expected one to three counts")
    x, y, z = (int(count) for count in [*counts, default, default][:3])
    return x, y, z


def _choose_size(global_size: Triple) -> Triple:
    return next(size for size in range(_LARGEST_CHOSEN_SIZE, 0, -1) if global_size[0] % size == 0), 1, 1
