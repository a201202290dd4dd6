"""What a kernel or a graphics pipeline takes, and under which names."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.inputs.dtypes import Dtype, dtype_of, element_dtype, member_names, only_array
from drivers.inputs.sources import Source
from drivers.resources import COUNTERS, HEAPS
from nir.text.interface import describe_interface
from nir.views.datatypes import Opaque, parts_of, unwrap
from nir.views.interface import Descriptor, Interface, Varying
from vtn.errors import printable
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass
from vtn.spirv.words import instructions, string_at, unpack

Place = tuple[int, int]  # a set and a binding

PUSH_CONSTANTS = "push_constants"  # what `dtype` calls their block
_RESOURCE_CLASSES = (StorageClass.Uniform, StorageClass.UniformConstant, StorageClass.StorageBuffer)


def describe_place(place: Place) -> str:
    return f"set {place[0]}, binding {place[1]}"


def names_of(descriptor: Descriptor) -> list[str]:
    """Its variable's name, and its block's."""
    return [name for name in (descriptor.name, getattr(descriptor.type, "name", "")) if name]


def unknown_name(name: object, kind: str, known: Iterable[str]) -> UsageError:
    names = list(dict.fromkeys(known))
    close = difflib.get_close_matches(str(name), names, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"the names are {', '.join(names) or 'none'}"
    return UsageError(printable(f"the shader has no {kind} named {name!r}; {hint}"))


class Used(NamedTuple):
    """What the instructions of some shaders refer to. `locations` are the first of each vertex input."""

    places: set[Place]
    modes: set[str]
    locations: set[int]


class Signature:
    """The interfaces of a kernel's shader, or of a pipeline's stages together. Each part is read when first needed."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources

    def __str__(self) -> str:
        return "\n".join(describe_interface(source.shader) for source in self.sources).rstrip("\n")

    @cached_property
    def interfaces(self) -> dict[str, Interface]:
        """By stage. Of a ray pipeline's shaders of one stage, it has the last."""
        return {interface.stage: interface for interface in self._all_interfaces}

    @cached_property
    def _all_interfaces(self) -> list[Interface]:
        return [source.shader.interface for source in self.sources]

    @cached_property
    def descriptors(self) -> dict[Place, list[Descriptor]]:
        """Several variables may share a binding. An OpenCL kernel has arguments instead."""
        found: dict[Place, list[Descriptor]] = {}
        for interface in self._all_interfaces:
            for descriptor in interface.descriptors if interface.stage != "kernel" else ():
                found.setdefault((descriptor.set, descriptor.binding), []).append(descriptor)
        return found

    @cached_property
    def blocks(self) -> dict[Place | str, list[nir.Struct]]:
        """The types of the buffers at each binding, and of PUSH_CONSTANTS. It is quicker to get than `descriptors`."""
        found: dict[Place | str, list[nir.Struct]] = {}
        for variable in (variable for source in self.sources for variable in source.shader.variables):
            mode = variable.mode
            if mode in ("ubo", "ssbo", "push_const") and isinstance(block := unwrap(variable.type)[0], nir.Struct):
                key = PUSH_CONSTANTS if mode == "push_const" else (variable.descriptor_set, variable.binding)
                found.setdefault(key, []).append(block)
        return found

    @cached_property
    def push_constants(self) -> nir.Struct | None:
        """One block with the members of every stage's."""
        blocks = self.blocks.get(PUSH_CONSTANTS, [])
        if len(blocks) < 2:
            return blocks[0] if blocks else None
        members = {(member.offset or 0, member.name): member for block in blocks for member in block.members}
        return nir.Struct(blocks[0].name, [members[key] for key in sorted(members)], block=True)

    @property
    def knows_vertex_inputs(self) -> bool:
        """Whether the variables tell all that the vertex shader reads. Lowered NIR reads inputs without them."""
        return bool(self.sources) and self.sources[0].module is not None and "vertex" in self.interfaces

    @property
    def vertex_inputs(self) -> list[Varying]:
        inputs = self.interfaces["vertex"].inputs if "vertex" in self.interfaces else []
        return [varying for varying in inputs if varying.location is not None]

    @cached_property
    def tables(self) -> dict[str, set[int]]:
        """The heaps and the atomic counters that the shaders have, each with the strides at which it is indexed."""
        variables = [variable for source in self.sources for variable in source.shader.variables]
        found: dict[str, set[int]] = {variable.mode: set() for variable in variables if variable.mode in HEAPS}
        for instr in (instr for source in self.sources for instr in source.shader.instrs()) if found else ():
            if isinstance(instr, nir.Deref) and instr.mode in found and isinstance(instr.type, nir.Array):
                found[instr.mode].add(instr.type.step)
        if any(unwrap(variable.type)[0] == Opaque("atomic_uint") for variable in variables):
            found[COUNTERS] = {1}
        return found

    def entries(self, table: str, given: object) -> list[tuple[int, object]]:
        """What is given for one of `tables`, by key. A list is indexed as the shaders index the table."""
        if isinstance(given, Mapping) and all(isinstance(key, int | np.integer) for key in given):
            return [(int(key), item) for key, item in given.items()]
        if not isinstance(given, list):
            raise UsageError(f"{table} takes a list, or a dict by {'binding' if table == COUNTERS else 'byte offset'}")
        if len(strides := self.tables[table]) != 1:
            listed = " and ".join(map(str, sorted(strides))) or "no"
            raise UsageError(f"the shaders index {table} at strides of {listed} bytes, so give a dict by byte offset")
        return [(index * min(strides), item) for index, item in enumerate(given) if item is not None]

    def describe(self, place: Place) -> str:
        names = names_of(self.descriptors[place][0]) if place in self.descriptors else []
        return printable(f"{names[0]} ({describe_place(place)})") if names else describe_place(place)

    def place(self, key: Any) -> Place | None:
        """Where a resource's key points. It is None for a name that the module declares and the shader does not use."""
        if not isinstance(key, str):
            place = key if isinstance(key, tuple) else (0, key)
            if len(place) != 2 or not all(isinstance(number, int | np.integer) and number >= 0 for number in place):
                raise UsageError(f"{key!r} is neither a name, a binding number nor a (set, binding) pair")
            return int(place[0]), int(place[1])
        places = self._places.get(key)
        if places is None:
            if key in self.declared(_RESOURCE_CLASSES):
                return None
            raise unknown_name(key, "resource", [*self._places, *self.tables])
        if len(places) > 1:
            raise UsageError(f"{key!r} names {' and '.join(map(describe_place, sorted(places)))}, so give a binding")
        return min(places)

    @cached_property
    def _places(self) -> dict[str, set[Place]]:
        """A variable's name hides a block's."""
        by_variable: dict[str, set[Place]] = {}
        by_block: dict[str, set[Place]] = {}
        for place, aliases in self.descriptors.items():
            for descriptor in aliases:
                for name in names_of(descriptor):
                    (by_variable if name == descriptor.name else by_block).setdefault(name, set()).add(place)
        return by_block | by_variable

    def declared(self, storage_classes: Sequence[int]) -> set[str]:
        """The names of the modules' variables and blocks. Before SPIR-V 1.4, the unused ones are not translated."""
        return {name for source in self.sources if source.module for name in _declared(source.module, storage_classes)}

    @cached_property
    def used(self) -> Used:
        """NIR mostly reaches a buffer without its variable, so `bindings_used` has more places."""
        used = Used(set(), set(), set())
        for source in self.sources:
            for variable in filter(lambda variable: variable.uses, source.shader.variables):
                used.modes.add(variable.mode)
                if variable.mode in ("uniform", "image", "ubo", "ssbo"):
                    used.places.add((variable.descriptor_set, variable.binding))
                elif variable.mode == "shader_in" and source.shader.stage == "vertex":
                    used.locations.add(variable.location)
        return used

    def bindings_used(self) -> set[Place]:
        instrs = (instr for source in self.sources for instr in source.shader.instrs())
        indices = [i.indices for i in instrs if isinstance(i, nir.Intrinsic) and i.op == "vulkan_resource_index"]
        return self.used.places | {(each["desc_set"], each["binding"]) for each in indices}

    def dtype(self, key: str | int | Place, length: int | None = None) -> Dtype:
        """See `Compiled.dtype`."""
        try:
            found = list(dict.fromkeys(_dtype(type_, length) for type_ in self._types(key)))
        except (ValueError, OverflowError) as error:
            raise UsageError(f"NumPy cannot describe {key!r}: {error}") from None
        if len(found) > 1:
            raise UsageError(f"{key!r} has {len(found)} layouts in the shader, so give a binding or 'Block.member'")
        return found[0]

    def _types(self, key: str | int | Place) -> list[nir.Type]:
        if not isinstance(key, str):
            place = self.place(key)
            if place not in self.descriptors:
                raise UsageError(f"the shader has no resource at {key!r}")
            return [descriptor.type for descriptor in self.descriptors[place]]
        if key in self._named_types:
            return self._named_types[key]
        outer, _, name = key.rpartition(".")
        if not outer:
            raise unknown_name(key, "struct, block or buffer", self._named_types)
        structs = [inner for type_ in self._types(outer) if isinstance(inner := unwrap(type_)[0], nir.Struct)]
        members = [pair for struct in structs for pair in zip(member_names(struct), struct.members, strict=True)]
        if name not in dict(members):
            raise unknown_name(key, "member", (f"{outer}.{own}" for own, _ in members))
        return [member.type for own, member in members if own == name]

    @cached_property
    def _named_types(self) -> dict[str, list[nir.Type]]:
        """Blocks, and the structs within them. A struct in an array stands as that array, which has its stride."""
        blocks = [(descriptor.name, descriptor.type) for aliases in self.descriptors.values() for descriptor in aliases]
        if self.push_constants:
            variables = [v for source in self.sources for v in source.shader.variables if v.mode == "push_const"]
            blocks += [(name, self.push_constants) for name in (PUSH_CONSTANTS, *(v.name for v in variables))]
        named: dict[str, list[nir.Type]] = {}
        for name, block in blocks:
            if name and isinstance(block, nir.Struct):
                named.setdefault(name, []).append(block)
        types = [*(block for _, block in blocks), *self._pointed_at()]
        seen = set(types)
        for type_ in types:  # doubles as the queue
            types += [part for part in dict.fromkeys(parts_of(type_)) if part not in seen]
            seen.update(parts_of(type_))
        arrays = [type_ for type_ in types if isinstance(type_, nir.Array) and isinstance(type_.element, nir.Struct)]
        in_arrays = {array.element for array in arrays}
        structs: dict[str, list[nir.Type]] = {}
        for array in arrays:
            structs.setdefault(str(array.element), []).append(nir.Array(array.element, 0, array.step))
        for type_ in types:
            if isinstance(type_, nir.Struct) and type_ not in in_arrays:
                structs.setdefault(str(type_), []).append(type_)
        return structs | named

    def _pointed_at(self) -> Iterator[nir.Type]:
        """A type behind a physical pointer shows only where the pointer is used."""
        for source in self.sources:
            for instr in source.shader.instrs():
                if isinstance(instr, nir.Deref) and instr.mode in ("global", "constant") and not instr.variable:
                    yield nir.Array(instr.type, 0, instr.ptr_stride) if instr.ptr_stride else instr.type


class Compiled:
    """What a kernel and a graphics pipeline have in common."""

    signature: Signature

    def dtype(self, name: str | int | Place, length: int | None = None) -> Dtype:
        """A NumPy type at the shader's own offsets: of a struct, a block, "Block.member" or "push_constants".

        A block that is only an unsized array gives the type of an element. If other members come first, the array
        needs a `length`. Where padding follows each number, vector or column of an array or matrix, the element is a
        struct with the one field "value".
        """
        return self.signature.dtype(name, length)

    def __repr__(self) -> str:
        return str(self.signature)


def _dtype(type_: nir.Type, length: int | None) -> Dtype:
    elements = only_array(type_)
    if elements and not elements.length and length is None:
        return element_dtype(elements)
    last = type_.members[-1] if isinstance(type_, nir.Struct) and type_.members else None
    if last and isinstance(last.type, nir.Array) and not last.type.length and length is None:
        raise UsageError(printable(f"{type_} ends with the unsized array {last.name}, so give its length"))
    return dtype_of(type_, length or 0)


def _declared(module: bytes, storage_classes: Sequence[int]) -> Iterator[str]:
    words = unpack(module)
    names: dict[int, str] = {}
    inner: dict[int, int] = {}  # what each pointer and array holds
    for opcode, start, end in instructions(words, until=op.Function):
        if opcode == op.Name:
            names[words[start + 1]] = (string_at(module, start + 2, end) or b"").decode(errors="replace")
        elif opcode in (op.TypePointer, op.TypeArray, op.TypeRuntimeArray):
            held = words[start + 3 if opcode == op.TypePointer else start + 2]
            inner[words[start + 1]] = inner.get(held, held) if opcode == op.TypePointer else held
        elif opcode == op.Variable and words[start + 3] in storage_classes:
            yield from (names.get(id_, "") for id_ in (words[start + 2], inner.get(words[start + 1], 0)))
