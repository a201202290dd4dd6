"""All that two shaders take. The first decides each type, and the second adds what only it has."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, Datum, ImageDatum, LaneDatum, Leaf, SamplerDatum, extent_of
from drivers.comparing.inputs.varyings import Varyings
from drivers.formats import Array, Format, parse_format
from drivers.inputs.signature import PUSH_CONSTANTS, Place, Signature, names_of
from drivers.rays.pipeline import STAGES as RAY_STAGES
from drivers.rays.structures import Boxes, Instance, TopLevel, Triangles
from drivers.resources import COUNTERS, Bindings, Descriptor, Image, SampledImage, Sampler
from drivers.sim.machine import system_value_name
from drivers.sim.memory.arrays import HostArrays
from drivers.sim.stages.compiled import CompiledStage
from drivers.sim.stages.compute import ComputeKernel
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.opencl import LocalMemory
from nir.views import interface
from nir.views.datatypes import unwrap

Built = ComputeKernel | CompiledStage
Element = tuple[Datum, ...]  # one descriptor: a combined image and sampler has two data, and a scene none

_WORDS = nir.Array(nir.Vector("uint"), 0)
_UNSIZED_DESCRIPTORS = 1024
_DISTINCT_DESCRIPTORS = 8  # The elements of a longer array repeat.
_MOST_POINTEES, _POINTEE_LENGTH = 8, 1024
_LOCAL_MEMORY = LocalMemory(4096)
_RAY_MODES = ("shader_call_data", "ray_hit_attrib")
_SUPPLIED_TO_RAYS = ("ray_launch", "subgroup", "device", "none")  # The simulator's own values are the only right ones.
_PACKED_FORMATS = {
    "r11g11b10_float": "B10G11R11_UFLOAT_PACK32",
    "r10g10b10a2_unorm": "A2B10G10R10_UNORM_PACK32",
    "r10g10b10a2_uint": "A2B10G10R10_UINT_PACK32",
}


class Plan:
    def __init__(self, sides: Sequence[Built]) -> None:
        signatures = [side.signature if isinstance(side, ComputeKernel) else Signature([side.source]) for side in sides]
        self._originals = [signature.sources[0].shader for signature in signatures]
        self.shaders = [side.shader for side in sides]
        self.stage = self.shaders[0].stage
        self.data: list[Datum] = []
        self.pins: list[Callable[[Case], None]] = []
        self.groups: tuple[int, int, int] | None = None  # if the user fixes them
        self.physical = HostArrays()
        self.overlaps = [place for place, aliases in signatures[0].descriptors.items() if _overlap(aliases)]
        self._instrs = [instr for shader in self.shaders for instr in shader.instrs()]
        self._variables = [variable for shader in self.shaders for variable in shader.variables]
        self.compares_depth = any(isinstance(i, nir.Tex) and "comparator" in i.named for i in self._instrs)

        self.descriptors: dict[Place, tuple[interface.Descriptor, list[Element]]] = {}
        for place in dict.fromkeys(place for signature in signatures for place in signature.descriptors):
            self._add_descriptor(place, [signature.descriptors.get(place, []) for signature in signatures])
        self.push_constants = self._add_push_constants([signature.push_constants for signature in signatures])
        bindings = sorted({v.binding for v in self._variables if str(unwrap(v.type)[0]) == "atomic_uint"})
        self._counters = {at: self._add(Datum([f"{COUNTERS}[{at}]"], [_WORDS], True)) for at in bindings}
        self.arguments = self._add_arguments() if self.stage == "kernel" else {}
        self.named = self._add_stage_data()  # by a variable's mode, a system value's name, "record" or "answer"
        self._pointees: dict[Datum, Array] = {}  # with the memory that has the address
        self._pointers = self._add_pointees() if self.stage != "kernel" else []
        stages = [side for side in sides if isinstance(side, GraphicsStage)]
        self.varyings = Varyings(stages) if stages else None
        self.data += self.varyings.data if self.varyings else []
        uses = Counter(datum.names[0] for datum in self.data)
        for datum in (datum for datum in self.data if uses[datum.names[0]] > 1):
            datum.names.insert(0, datum.names[-1])  # The last name is that of its place.

    def settle(self, case: Case) -> Case:
        """Make a filled case one that can happen, with the user's values in it."""
        if self.varyings:
            with np.errstate(all="ignore"):
                self.varyings.settle(case)
        for datum, leaf, address in self._pointers:
            leaf.view(case.data[datum])[...] = address
        for pin in self.pins:
            pin(case)
        return case._replace(shape=case.shape._replace(groups=self.groups or case.shape.groups))

    def lend(self, case: Case) -> dict[Datum, Array]:
        """The memory for one run. That behind pointers is the same for every run."""
        memory = {datum: data.copy() if datum.is_output else _read_only(data) for datum, data in case.data.items()}
        for datum, array in self._pointees.items():
            array[:], memory[datum] = case.data[datum], array
        return memory

    def keep(self, memory: dict[Datum, Array]) -> None:
        """After a run, copy what the next one would overwrite."""
        memory |= {datum: array.copy() for datum, array in self._pointees.items()}

    def bindings(self, case: Case, memory: dict[Datum, Array]) -> Bindings:
        def descriptor(element: Element) -> Descriptor:
            match [datum.resource(memory[datum], case.shape) for datum in element]:
                case [Image() as image, Sampler() as sampler]:
                    return SampledImage(image, sampler)
                case [resource]:
                    return resource
            return _scene()

        bindings = Bindings(tables={COUNTERS: {at: memory[datum] for at, datum in self._counters.items()}})
        for place, (declared, elements) in self.descriptors.items():
            repeats = -(-declared.length // len(elements))
            bindings.descriptors[place] = [descriptor(element) for element in elements] * repeats
        if self.push_constants:
            bindings.push_constants = memory[self.push_constants]
        return bindings

    def _add(self, datum: Datum) -> Datum:
        self.data.append(datum)
        return datum

    def _add_descriptor(self, place: Place, sides: list[list[interface.Descriptor]]) -> None:
        aliases, everyone = next(side for side in sides if side), [each for side in sides for each in side]
        first = max(aliases, key=lambda each: (isinstance(each.type, nir.Image), _is_storage(each)))
        is_output = any(map(_is_storage, everyone))
        names = [*(name for each in everyone for name in names_of(each)), f"set{place[0]}.binding{place[1]}"]
        length = max(each.length or _UNSIZED_DESCRIPTORS for each in everyone)
        count = min(length, _DISTINCT_DESCRIPTORS)
        elements = []
        for index in range(count):
            own = [f"{name}[{index}]" for name in names] if count > 1 else names
            element: list[Datum] = []
            if isinstance(first.type, nir.Image):
                variables = (v for shader in self._originals for v in shader.variables if v.mode == "image")
                declared = next((v.format for v in variables if (v.descriptor_set, v.binding) == place), "none")
                element.append(ImageDatum(own, first.type, self._format(first.type, declared), is_output))
            elif first.kind.endswith("_buffer"):
                element.append(Datum(own, [each.type for each in aliases], is_output))
                element[0].least_bytes = max(extent_of(each.type)[0] for each in everyone)
            if any(each.kind.endswith("sampler") for each in everyone):
                element.append(SamplerDatum([f"{name}.sampler" for name in own] if element else own))
            elements.append(tuple(map(self._add, element)))
        self.descriptors[place] = first._replace(length=length), elements

    def _format(self, type_: nir.Image, declared: str) -> Format:
        if declared != "none":
            return parse_format(_PACKED_FORMATS.get(declared) or declared.upper().replace("FLOAT", "SFLOAT"))
        texel = type_.texel
        if self.stage == "kernel":  # Its images have no type, but the instructions that use them have.
            types = (i.dest_type if isinstance(i, nir.Tex) else _texel_type(i) for i in self._instrs)
            texel = next(filter(None, types), "float")
        kind, bits = {"i": "SINT", "u": "UINT"}.get(texel[0], "SFLOAT"), 64 if "int64" in texel else 32
        has_atomics = type_.base == "image" and any(i.op.startswith("image_deref_atomic") for i in self._instrs)
        return parse_format("".join(f"{name}{bits}" for name in ("R" if has_atomics else "RGBA")) + f"_{kind}")

    def _add_push_constants(self, blocks: list[nir.Struct | None]) -> Datum | None:
        found = [block for block in blocks if block]
        if not found:
            return None
        names = [v.name for shader in self._originals for v in shader.variables if v.mode == "push_const"]
        datum = self._add(Datum([*names, found[0].name, PUSH_CONSTANTS], found[:1]))
        datum.least_bytes = max(block.size for block in found)
        return datum

    def _add_arguments(self) -> dict[int, tuple[Datum | LocalMemory, int | None]]:
        """By number. A plain value has its size too."""
        pointers = {variable.location: cast for cast in reversed(self._casts()) if (variable := _argument_behind(cast))}
        found: dict[int, tuple[Datum | LocalMemory, int | None]] = {}
        for variable in (v for shader in self._originals for v in shader.variables if v.mode in ("uniform", "image")):
            number, type_ = variable.location, variable.type
            names, cast = [variable.name, f"argument{number}"], pointers.get(number)
            if number in found or variable.fields["inline_sampler"]:
                continue
            if cast and cast.mode == "shared":
                found[number] = _LOCAL_MEMORY, None
            elif cast:
                found[number] = self._add(Datum(names, [_elements(cast)], True)), None
            elif isinstance(type_, nir.Image):
                found[number] = self._add(ImageDatum(names, type_, self._format(type_, "none"), True)), None
            elif isinstance(type_, nir.Opaque):
                found[number] = self._add(SamplerDatum(names)), None
            else:
                found[number] = self._add(Datum(names, [type_])), type_.size
        return found

    def _add_stage_data(self) -> dict[str, Datum]:
        """What a task shader gives a mesh shader, and what the other shaders of a ray pipeline give this one."""
        found: dict[str, Datum] = {}
        for variable in self._variables:
            key = system_value_name(variable) if variable.mode == "system" else variable.mode
            is_of_ray = key in _RAY_MODES or (variable.mode == "system" and not key.startswith(_SUPPLIED_TO_RAYS))
            if (self.stage, key) == ("mesh", "task_payload"):
                found.setdefault(key, Datum([variable.name, "payload"], [variable.type]))
            elif is_of_ray and self.stage in RAY_STAGES and (self.stage, key) != ("intersection", "ray_hit_attrib"):
                found.setdefault(key, LaneDatum([variable.name, key], variable.type, "ray"))
        for instr in self._instrs if self.stage in RAY_STAGES else ():
            if isinstance(instr, nir.Intrinsic) and isinstance(payload := instr.named.get("payload"), nir.Deref):
                found.setdefault("answer", LaneDatum(["returned_payload"], payload.type, "ray"))
            elif isinstance(instr, nir.Deref) and _is_record(instr):
                found.setdefault("record", Datum([str(instr.type), "record"], [instr.type]))
        self.data += found.values()
        return found

    def _casts(self) -> list[nir.Deref]:
        """Where a number becomes a pointer."""
        casts = [instr for instr in self._instrs if isinstance(instr, nir.Deref) and instr.op == "deref_cast"]
        return [cast for cast in casts if cast.mode in ("global", "constant", "shared", "generic")]

    def _add_pointees(self) -> list[tuple[Datum, Leaf, int]]:
        """NIR does not say which numbers are addresses. If any is, we take all of 64 bits, or else each uvec2."""
        casts = [c for c in self._casts() if c.mode == "global" and not isinstance(c.parent, nir.Deref)]
        casts = [cast for cast in casts if not _is_record(cast)]
        if not casts:
            return []
        leaves = [(datum, leaf) for datum in self.data if type(datum) is Datum for leaf in datum.leaves]
        holders = [(datum, leaf) for datum, leaf in leaves if leaf.base in ("uint64_t", "int64_t")] or [
            (datum, leaf._replace(base="uint64_t", shape=leaf.shape[:-1], strides=leaf.strides[:-1]))
            for datum, leaf in leaves
            if leaf.base == "uint" and leaf.is_vector and leaf.shape[-1] == 2
        ]
        type_ = _elements(casts[0]) if len({str(cast.type) for cast in casts}) == 1 else _WORDS
        addresses = []
        for datum, leaf in holders[:_MOST_POINTEES]:
            pointee = self._add(Datum([f"(*{datum.names[0]}{leaf.spell([])})"], [type_], True))
            fixed, step = extent_of(type_)
            pointee.length = _POINTEE_LENGTH
            array = self._pointees[pointee] = np.zeros(fixed + step * _POINTEE_LENGTH, np.uint8)
            addresses.append(self.physical.address_of_array(array))
        return [(datum, leaf, addresses[index % len(addresses)]) for index, (datum, leaf) in enumerate(holders)]


def _read_only(data: Array) -> Array:
    """Only outputs are compared, so a write to anything else must not pass unseen."""
    view = data.view()
    view.flags.writeable = False
    return view


def _is_storage(descriptor: interface.Descriptor) -> bool:
    return descriptor.kind.startswith("storage")


def _overlap(aliases: list[interface.Descriptor]) -> bool:
    """Whether one variable of a binding may write what a compiler can take another not to share."""
    writable = [each for each in aliases if _is_storage(each) and "readonly" not in each.access]
    return any(
        other is not one and (other.kind != one.kind or "restrict" in (other.access | one.access))
        for one in writable
        for other in aliases
    )


def _texel_type(instr: nir.Instr) -> str | None:
    indices = instr.indices if isinstance(instr, nir.Intrinsic) and instr.op.startswith("image_") else {}
    return indices.get("dest_type") or indices.get("src_type")


def _is_record(deref: nir.Deref) -> bool:
    return deref.parent is not None and deref.parent.op == "load_shader_record_ptr"


def _elements(cast: nir.Deref) -> nir.Type:
    """What a pointer leads to: as many of its type as fit, unless that type ends in an unsized array itself."""
    if extent_of(cast.type)[1]:
        return cast.type
    return nir.Array(cast.type, 0, cast.ptr_stride or cast.type.cl_size) if cast.type.size else _WORDS


def _argument_behind(cast: nir.Deref) -> nir.Variable | None:
    """The argument of a kernel from which a pointer was worked out."""
    seen: dict[nir.Instr, None] = {cast: None}
    pending: list[nir.Instr] = [cast]
    for instr in pending:  # doubles as the queue
        if instr.op == "load_deref":
            source = instr.operands[0]
            if isinstance(source, nir.Deref) and source.op == "deref_var" and source.mode == "uniform":
                return source.variable
            continue
        sources = (
            instr.operands if instr.op == "phi" else instr.operands[1:] if instr.op == "bcsel" else instr.operands[:1]
        )
        pending += [source for source in sources if source not in seen]
        seen |= dict.fromkeys(sources)
    return None


@cache
def _scene() -> TopLevel:
    """Triangles and boxes all around the origin, so that some rays hit each and some miss."""
    random = np.random.default_rng(0)
    triangles, corners = random.uniform(-6, 6, (2, 24, 3)), random.uniform(-4, 2, (4, 3))
    shifted = np.eye(3, 4) + np.eye(3, 4, 3)
    return TopLevel(
        [
            Instance(Triangles(triangles[0], opaque=True), custom_index=1),
            Instance(Triangles(triangles[1]), shifted, custom_index=2, sbt_offset=1),
            Instance(Boxes(np.hstack([corners, corners + 2])), custom_index=3),
        ]
    )
