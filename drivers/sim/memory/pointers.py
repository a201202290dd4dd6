"""Turns derefs into paths, and gives each variable its storage."""

import math
from functools import cached_property

import numpy as np

import nir
from drivers.errors import ExecutionError, Unsupported
from drivers.formats import Array
from drivers.resources import HEAPS
from drivers.sim.lanes import signed, uniform, widen
from drivers.sim.machine import MEMORY_LIMIT, Machine, Step
from drivers.sim.memory import layout
from drivers.sim.memory.paths import BUFFER_MODES, Index, Path
from drivers.sim.memory.regions import Owner, Storage
from drivers.sim.memory.tables import Tables
from drivers.sim.resources import LAST_ELEMENT
from drivers.sim.slots import Slots
from nir.evaluate import DTYPES
from nir.views import datatypes as t
from nir.views.layout import Layouts
from vtn.errors import printable

_PRIVATE_MODES: tuple[str, ...] = ("function_temp", "shader_temp", "shader_in", "shader_out", "system")
_PRIVATE_MODES += ("shader_call_data", "ray_hit_attrib", "hit_object_attrib")
_DISPATCH_MODES = (*BUFFER_MODES, "push_const", "global", "constant", "uniform", "image", *HEAPS)
_MOST_INDICES = 32  # a longer path starts again from its address, so that time stays linear


class Pointers:
    """The paths of a shader's derefs, and the storage of its variables."""

    def __init__(self, compiler: Slots) -> None:
        self.tables = Tables(must_be_written=compiler.settings.check)
        self._compiler = compiler
        self._program = compiler.program
        self._paths: dict[int, Path] = {}
        self._named: dict[str, Storage] = {}
        self._kernel = compiler.stage == "kernel"
        workgroup = math.prod(compiler.shader.workgroup_size or ()) or 1
        scope_sizes = {"SUBGROUP": compiler.settings.subgroup_size, "WORKGROUP": workgroup}
        self._layouts = Layouts(compiler.info, lambda type_: layout.stand_in(type_, scope_sizes))

    def path(self, deref: nir.Instr) -> Path:
        return self._paths[deref.handle]

    def laid_out(self, type_: t.Type, mode: str) -> t.Type:
        """A type as it lies in a mode's memory."""
        return self._layouts.laid_out(type_, mode)

    def add(self, deref: nir.Deref) -> None:
        op, parent = deref.op, deref.parent
        if parent is None:
            assert deref.variable is not None
            storage = self.storage(deref.variable)
            path = Path(storage, storage.mode, self.laid_out(deref.type, storage.mode), deref=deref)
        elif op == "deref_cast":
            path = self._cast(deref, parent)
        elif op == "deref_struct":
            path = self._member(deref, self._paths[parent.handle])
        else:
            path = self._element(deref, self._paths[parent.handle])
        if len(path.indices) > _MOST_INDICES and path.mode not in ("uniform", "image"):
            self._compiler.emit(self.address_step(path, deref, self._compiler.define(deref)))
            path = path._replace(root=deref, offset=0, indices=())
        self._paths[deref.handle] = path

    def _cast(self, deref: nir.Deref, parent: nir.Instr) -> Path:
        mode = deref.mode
        type_ = self.laid_out(deref.type, mode)
        stride = self._layouts.pointer_stride(type_, mode, deref.ptr_stride)
        if not isinstance(parent, nir.Deref):
            if mode == "shared" and self._shared_is_lowered:
                whole = self.whole(mode, self._compiler.info["shared_size"])
                return Path(whole, mode, deref.type, 0, (Index(parent, 1),), deref.ptr_stride or stride, deref=deref)
            return Path(parent, mode, type_, stride=stride, deref=deref)
        path = self._paths[parent.handle]
        return Path(path.root, mode, type_, path.offset, path.indices, stride, path.open_ended, deref)

    def _member(self, deref: nir.Deref, path: Path) -> Path:
        struct, member = path.type, deref.member
        assert isinstance(struct, t.Struct) and member is not None
        if path.mode == "shader_in" and isinstance(path.root, Storage) and path.root.variable is not None:
            members = path.root.variable.members
            if path.type is path.root.type and members and members[member].mode == "system":
                storage = self.storage(members[member])
                return Path(storage, storage.mode, storage.type, deref=deref)
        offset = struct.offsets[member]
        last = path.open_ended and offset == max(struct.offsets)
        return Path(
            path.root, path.mode, struct.members[member].type, path.offset + offset, path.indices, 0, last, deref
        )

    def _element(self, deref: nir.Deref, path: Path) -> Path:
        type_, step, length, index = path.type, path.stride, 0, deref.index
        assert index is not None
        if deref.op == "deref_array":
            assert isinstance(type_, t.Array | t.Matrix | t.Vector)
            step, type_, length = type_.step, type_.element, self._checked_length(path)
        offset, indices = path.offset, path.indices
        if isinstance(index, nir.Const) and (not length or index.values[0] < length):
            offset += index.signed[0] * step
        else:
            indices = (*indices, Index(index, step, length))
        return Path(path.root, path.mode, type_, offset, indices, step, False, deref)

    def _checked_length(self, path: Path) -> int:
        """Robust access promises only to stay in the buffer, and C's pointers roam over the whole of an object."""
        loose = "buffers" in self._program.settings.robust or (path.open_ended and isinstance(path.type, t.Array))
        return 0 if self._kernel or (self._layouts.is_explicit(path.mode) and loose) else layout.length_of(path.type)

    def address_step(self, path: Path, deref: nir.Instr, slot: int) -> Step:
        """A step that puts a path's pointer in a slot. The last of its components is the one that counts bytes."""
        c, bits = self._compiler, deref.bit_size
        root = path.root
        self.tables.use(path)
        if not isinstance(root, Storage):
            start = c.slot(root)
        elif root.mode in BUFFER_MODES and root.variable is not None:
            start = c.constant(uniform([c.buffer_index(root.variable.descriptor_set, root.variable.binding), 0]))
        else:
            address = self._program.addresses.address_of(root)
            start = c.constant(uniform([0] * (deref.num_components - 1) + [address], bits))
        dtype = DTYPES[bits]
        offset = dtype.type(path.offset % (1 << bits))
        indices = [(c.slot(index.value), dtype.type(index.step)) for index in path.indices]

        def step(m: Machine) -> None:
            pointer = m.values[start]
            last: Array = pointer[-1:] + offset
            for index, size in indices:
                last = last + signed(m.values[index]).astype(dtype) * size
            m.values[slot] = np.concatenate([widen(pointer[:-1], last.shape[1]), last]) if len(pointer) > 1 else last

        return step

    def storage(self, variable: nir.Variable) -> Storage:
        storages = self._program.storages
        if variable.handle not in storages:
            storages[variable.handle] = self._new_storage(variable)
        return storages[variable.handle]

    def whole(self, mode: str, size: int, name: str = "memory") -> Storage:
        """Memory that is no one variable's, for accesses by offset and for blocks that alias."""
        name = f"{mode} {name}"
        if name not in self._named:
            storage = self._named[name] = Storage(name, mode, layout.HANDLE, size, self._owner(mode))
            self._program.storages[-len(self._named)] = storage
            if mode == "shared" and self._zeroes_shared(self._shared):
                storage.initial = np.zeros(0, np.uint8)
        return self._named[name]

    @cached_property
    def _shared(self) -> list[nir.Variable]:
        return [variable for variable in self._compiler.shader.variables if variable.mode == "shared"]

    @cached_property
    def _shared_is_lowered(self) -> bool:
        return bool(self._compiler.info["shared_size"]) and not any(variable.uses for variable in self._shared)

    def _zeroes_shared(self, variables: list[nir.Variable]) -> bool:
        declared = bool(self._compiler.info["zero_initialize_shared_memory"])
        return declared or any(variable.initializer is not None for variable in variables)

    def _owner(self, mode: str) -> Owner:
        stage = self._compiler.stage
        if mode in ("shared", "task_payload") or (mode == "shader_out" and stage in ("tess_ctrl", "task", "mesh")):
            return "group"
        if mode not in _PRIVATE_MODES and mode not in _DISPATCH_MODES:
            raise Unsupported(f"{mode} variables are not simulated")
        return "invocation" if mode in _PRIVATE_MODES else "dispatch"

    def _new_storage(self, variable: nir.Variable) -> Storage:
        mode, initializer = variable.mode, variable.initializer
        if mode == "shared" and "aliased" in variable.flags:
            return self.whole(mode, max(block.type.size for block in self._shared))
        type_ = self.laid_out(variable.type, mode)
        size = self._layouts.size(type_)
        if mode in BUFFER_MODES:
            if isinstance(type_, t.Array):
                raise Unsupported("an array of blocks is simulated only through vulkan_resource_index")
            self._compiler.buffer_index(variable.descriptor_set, variable.binding)
        elif mode in HEAPS:
            size = layout.HANDLE.size * LAST_ELEMENT
        elif isinstance(type_, t.Array) and not type_.length:
            size = min(type_.step * LAST_ELEMENT, 1 << 22)
        name = f"{mode} variable {printable(variable.name)}".rstrip()
        if size > MEMORY_LIMIT:
            raise ExecutionError(f"{name} takes {size:,} bytes, and the simulator's limit is {MEMORY_LIMIT:,}")
        storage = Storage(name, mode, type_, size, self._owner(mode), variable)
        if initializer is not None or (mode == "shared" and self._zeroes_shared([])):
            storage.initial = layout.initial_bytes(type_, size if initializer else 0, initializer or ())
        return storage
