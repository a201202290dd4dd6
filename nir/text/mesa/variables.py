"""A dump's variables as our own declarations. What Mesa prints stands, and a twin in `like` gives the rest."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from nir.text.mesa.dump import UNKNOWN_SLOT, Dump, Unreadable, Variable, name_in, quoted
from nir.text.mesa.like import Like, Twin
from nir.text.mesa.types import PRIVATE_MODES, Types, is_built_in, printed_type
from nir.text.spelling import VALUES

BUFFER_MODES = ("ubo", "ssbo")
_BOUND_MODES = ("uniform", "image", *BUFFER_MODES)
_SLOT_MODES = ("shader_in", "shader_out", "system")
_FLAGS_FROM_TWIN = {"aliased", "xfb", "hit_object", "passthrough", "override_coverage", "viewport_relative"}
_FLAGS_FROM_TWIN |= {"secondary_viewport_relative", "tile_attachment", "track_finish_writing", "interleaved"}
_FIELDS_FROM_TWIN = ["descriptor_set", "index", "alignment", "offset", "xfb_buffer", "xfb_stride", "stream"]
_FIELDS_FROM_TWIN += ["inline_sampler"]
_FIRST_VARYING = 32  # Mesa's number for VARYING_SLOT_VAR0, which it prints in a stage that has no names for slots
_RESTRICTIONS = {"readonly", "writeonly"}  # Mesa's passes may add these to a variable, but never take them off
VARYINGS = 32
_NUMBER = re.compile(r"0x[0-9a-f]+|true|false|-?(?:\d+\.\d+|inf|nan)")
_HEX = re.compile(r"0x[0-9a-f]+|true|false")
_FLOAT_CODES = {4: ">e", 8: ">f", 16: ">d"}  # by the count of hexadecimal digits


def lacking(like: Like, what: str) -> Unreadable:
    if like.shader is None:
        return Unreadable(f"Mesa does not print {what}; give like=, our own translation of the same module")
    return Unreadable(f"Mesa does not print {what}, and like= does not settle it")


def slot_fields(slot: str) -> tuple[str, int]:
    """A slot in our spelling, and its blend index."""
    if slot == "FRAG_RESULT_DUAL_SRC_BLEND":
        return "FRAG_RESULT_DATA0", 1
    if slot.isdecimal() and len(slot) < 4 and int(slot) >= _FIRST_VARYING:
        return f"VARYING_SLOT_VAR{int(slot) - _FIRST_VARYING}", 0
    return slot, 0


def _slot_of(variable: Variable) -> tuple[str, int]:
    """Mesa's numbers for varyings run on into those for patches, so it prints location 32 as the first of these."""
    number = variable.slot.removeprefix("VARYING_SLOT_PATCH")
    if number != variable.slot and number.isdecimal() and len(number) < 3 and "patch" not in variable.qualifiers:
        return f"VARYING_SLOT_VAR{VARYINGS + int(number)}", 0
    return slot_fields(variable.slot)


def _component(variable: Variable) -> int:
    first = variable.components[0]
    return "xyzw".index(first) if first >= "w" else ord(first) - ord("a")


def _as_printed(bits: str) -> str:
    """The six places to which Mesa rounds a float."""
    code = _FLOAT_CODES.get(len(bits) - 2) if bits.startswith("0x") else None
    return f"{struct.unpack(code, bytes.fromhex(bits[2:]))[0]:f}" if code else bits


class Variables:
    def __init__(self, dump: Dump, like: Like, types: Types) -> None:
        self.dump, self.like, self.types = dump, like, types
        self.labels = {label: f'"{quoted(name_in(label))}"#m{number}' for number, label in enumerate(dump.variables)}
        self.twins: dict[str, Twin] = {}
        self._pair_all()

    def _pair_all(self) -> None:
        dump = self.dump
        unlisted = {variable.label for variable in dump.unlisted}
        listed = [each for each in dump.variables.values() if each.label not in unlisted]
        self._pair([each for each in listed if each.mode != "function_temp"], self.like.variables)
        paired = set(self.twins.values())
        self._pair(dump.unlisted, [twin for twin in self.like.variables if twin not in paired])
        for label, twin in self.twins.items():
            if twin.variable.mode not in PRIVATE_MODES or "aliased" in twin.variable.flags:
                self.types.bind(dump.variables[label].type, twin.type)

    def _pair(self, variables: list[Variable], twins: list[Twin]) -> None:
        """Both sides keep the module's order, which tells apart variables that look the same."""
        by_place: defaultdict[tuple[str, int], list[Twin]] = defaultdict(list)
        for twin in twins:
            by_place[twin.variable.mode, twin.variable.binding].append(twin)
        rivals: defaultdict[tuple[Twin, ...], list[Variable]] = defaultdict(list)
        for variable in variables:
            near = by_place[variable.mode, variable.binding]
            rivals[tuple(twin for twin in near if self._could_be(variable, twin))].append(variable)
        for possible, alike in rivals.items():
            if len(possible) > len(alike):  # Mesa drops more of the unused ones
                possible = tuple(twin for twin in possible if twin.variable.uses) or possible
            for position, variable in enumerate(alike):
                is_listed = variable.slot != UNKNOWN_SLOT
                if possible and is_listed and variable.components:  # of those in one slot, Mesa lists the last
                    self.twins[variable.label] = possible[-1]
                elif len(possible) == len(alike) and is_listed:
                    self.twins[variable.label] = possible[position]
                elif len({self._offer(variable, twin) for twin in possible}) == 1:
                    self.twins[variable.label] = possible[0]

    def _could_be(self, variable: Variable, twin: Twin) -> bool:
        theirs = twin.variable
        if name_in(variable.label) not in ("", theirs.name):
            return False
        if variable.mode in _BOUND_MODES and not (theirs.access & _RESTRICTIONS) <= set(variable.qualifiers):
            return False
        if variable.mode in _SLOT_MODES and not theirs.members and variable.slot != UNKNOWN_SLOT:
            slots = theirs.slot, f"{theirs.slot}{theirs.location}"
            if _slot_of(variable)[0] not in slots or (variable.components and _component(variable) != theirs.component):
                return False
        if variable.mode == "uniform" and variable.slot.isdecimal() and variable.slot != str(theirs.location):
            return False
        return self.types.fits(variable.type, twin.type)

    def _offer(self, variable: Variable, twin: Twin) -> tuple[object, ...]:
        """All that a variable would take from a twin."""
        fields = twin.variable.fields
        taken = [fields[name] for name in (*_FIELDS_FROM_TWIN, "slot", "location", "component", "members")]
        return self.types.layout(variable.type, twin.type), *taken

    def unpaired_buffers(self) -> Iterator[str]:
        """The buffers that the dump reaches through their bindings, where its own variables could not be paired."""
        paired = {twin.variable for twin in self.twins.values()}
        for number, (theirs, type_, _) in enumerate(self.like.variables):
            place = theirs.descriptor_set, theirs.binding
            if theirs.mode in BUFFER_MODES and theirs not in paired and place in self.dump.descriptors:
                label = f'"{quoted(theirs.name)}"#b{number}'
                yield f"decl_var {theirs.mode} {type_} {label} (descriptor_set={place[0]}, binding={place[1]})"

    def declaration(self, variable: Variable, is_kernel: bool) -> list[str]:
        """Its lines. A variable that nothing uses has none if it cannot be completed."""
        is_used = variable.label in self.dump.used_variables or (variable.mode == "shader_out" and variable.initializer)
        try:
            return self._declaration(variable, self.twins.get(variable.label), is_kernel)
        except Unreadable:
            if is_used:
                raise
            return []

    def _declaration(self, variable: Variable, twin: Twin | None, is_kernel: bool) -> list[str]:
        name, mode = name_in(variable.label) or variable.label, variable.mode
        if twin is None and mode in _BOUND_MODES:
            raise lacking(self.like, f"the descriptor set of {name}")
        needs_whole_type = mode not in PRIVATE_MODES or is_kernel or variable.initializer not in ("", "null")
        alike = [each.type for each in self._initialized_alike(variable)]
        if not self.types.match(variable.type, mode, alike) and needs_whole_type:
            raise lacking(self.like, f"the layout of {name_in(variable.type)}, the type of {name}")
        type_ = self.types.of(variable.type)
        if twin is None and mode in _SLOT_MODES and "(block)" in self.types.structs.get(type_.base, [""])[0]:
            raise lacking(self.like, f"the slots of the members of {name}")
        words = [*variable.qualifiers, *(sorted(twin.variable.flags & _FLAGS_FROM_TWIN) if twin else [])]
        if twin and not variable.qualifiers:  # Mesa does not list it
            words = [*sorted(twin.variable.flags), mode, twin.variable.interpolation]
        text = f"decl_var {' '.join(words)} {type_} {self.labels[variable.label]}"
        members = twin.variable.members if twin else ()
        if fields := self._fields(variable, twin):
            text += f" ({', '.join(fields)})"
        if variable.initializer:
            text += f" = {self._initializer(variable, twin)}"
        if members and self.like.shader:
            return [f"{text} {{", *self.like.shader.lines([member.handle for member in members]), "}"]
        return [text]

    def _fields(self, variable: Variable, twin: Twin | None) -> list[str]:
        known = twin.variable.fields if twin else {}
        values = {name: known.get(name, 0) for name in _FIELDS_FROM_TWIN} | {"binding": variable.binding}
        slot, blend_index = _slot_of(variable)
        if variable.mode not in _SLOT_MODES or known.get("members"):
            slot, values["location"] = "", known.get("location", 0)
        elif slot not in VALUES["slot"] and slot.rstrip("0123456789") not in VALUES["slot"]:
            if not twin:
                raise lacking(self.like, f"the slot of {variable.label}")
            slot, values["location"], values["component"] = known["slot"], known["location"], known["component"]
        values["index"] = blend_index or values["index"]
        if slot and variable.components:
            values["component"] = _component(variable)
        return [slot] * bool(slot) + [f"{name}={value}" for name, value in values.items() if value]

    def _initializer(self, variable: Variable, twin: Twin | None) -> str:
        """Mesa rounds floats to six places, so their bits come from the constants of `like` that round the same."""
        if variable.initializer.startswith("&"):
            raise Unreadable("a variable cannot start as a pointer to another")
        if variable.initializer == "null":
            return "null"
        numbers = _NUMBER.findall(variable.initializer)
        if not all(map(_HEX.fullmatch, numbers)):
            alike = self._initialized_alike(variable)
            sources = [twin] if twin in alike and twin.variable.name else alike
            wholes = {tuple(_HEX.findall(each.initializer)) for each in sources}
            numbers = list(wholes.pop()) if len(wholes) == 1 else [self._bits(each, variable) for each in numbers]
        return f"{{ {', '.join(numbers)} }}"

    def _initialized_alike(self, variable: Variable) -> list[Twin]:
        numbers = _NUMBER.findall(variable.initializer)
        twins = self.like.variables if numbers else []
        return [twin for twin in twins if _rounds_to(_HEX.findall(twin.initializer), numbers)]

    def _bits(self, number: str, variable: Variable) -> str:
        base = printed_type(variable.type).base
        digits = 4 if base.startswith(("f16", "float16")) else 16 if base[0] == "d" and is_built_in(base) else 8
        found = {number} if _HEX.fullmatch(number) else self._floats[number, digits]
        if len(found) != 1:
            raise lacking(self.like, f"the exact value of {number}, in the initializer of {variable.label}")
        return min(found)

    @cached_property
    def _floats(self) -> defaultdict[tuple[str, int], set[str]]:
        """The bits of the floats of `like`, by how they round and by their count of digits."""
        floats = defaultdict(set)
        for bits in _HEX.findall(" ".join(self.like.float_constants())):
            floats[_as_printed(bits), len(bits) - 2].add(bits)
        return floats


def _rounds_to(bits: list[str], numbers: list[str]) -> bool:
    pairs = zip(bits, numbers, strict=False)
    return len(bits) == len(numbers) and all(number in (each, _as_printed(each)) for each, number in pairs)
