"""Replaces the derefs of inputs and outputs by intrinsics that name slots."""

from typing import Any, NamedTuple

from nir.builder import shape
from nir.edit import encoding
from nir.edit.cursor import def_of
from nir.generated import op
from nir.lowering.batch import Lowering, derefs_of, index_words, memory_shape
from nir.passes.ssa import propagate_invariant, split_per_member_structs, split_var_copies
from nir.shader import Shader
from nir.tables import fields
from nir.views.datatypes import Array, Struct, Type, Vector
from nir.views.nodes import Const, Deref, Instr, Intrinsic, Variable

_ACCESSES = {
    "shader_in": {"load_deref", *(f"interp_deref_at_{at}" for at in ("centroid", "sample", "offset", "vertex"))},
    "shader_out": {"load_deref", "store_deref"},
}
_MAX_SLOTS = 1 << 16
_MAX_COMPACT = 64


def lower_io(shader: Shader) -> bool:
    """Turn the loads, stores and interpolations of inputs and outputs into intrinsics that name a slot."""
    steps = [split_var_copies(shader), split_per_member_structs(shader), propagate_invariant(shader)]
    return _Io(shader).run() or any(steps)


class _Place(NamedTuple):
    """A place `value + constant` slots into a variable. `vertex` and `value` are builder values, or 0 for none."""

    type: Type
    vertex: int = 0
    value: int = 0
    constant: int = 0
    element: Instr | None = None  # an index among the `length` scalars of a vector or a compact array
    length: int = 0
    member: int | None = None  # of the outermost struct


class _Io(Lowering):
    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self.stage = shader.stage

    def run(self) -> bool:
        lowered: list[Deref] = []
        for variable in self.shader.variables:
            if variable.mode in _ACCESSES and (derefs := self.lowerable(variable)):
                self.lower(variable, derefs)
                lowered += derefs
        return self.finish(lowered)

    def range_of(self, variable: Variable) -> int:
        type_ = variable.type
        type_ = type_.element if isinstance(type_, Array) and variable.is_arrayed else type_
        if "compact" in variable.flags and isinstance(type_, Array):
            return (variable.component + type_.length + 3) // 4 if type_.length <= _MAX_COMPACT else _MAX_SLOTS
        return type_.slots

    def lowerable(self, variable: Variable) -> list[Deref]:
        """Its derefs, or none if it has no slot or a pointer to it is put to some other use."""
        is_unsplit = variable.members and "interleaved" not in variable.flags
        if variable.slot == "NONE" or is_unsplit or self.range_of(variable) >= _MAX_SLOTS:
            return []
        return derefs_of(variable, _ACCESSES[variable.mode])

    def lower(self, variable: Variable, derefs: list[Deref]) -> None:
        places: dict[Instr | None, _Place] = {}
        arrayed, compact, facts = variable.is_arrayed, "compact" in variable.flags, variable.fields
        facts["range"] = self.range_of(variable)
        whole = {name: facts[name] for name in ("mode", "slot", "location", "range")}
        members = {index: member.fields | whole for index, member in enumerate(variable.members)}
        for deref in derefs:
            self.before(deref)
            place = (
                _Place(deref.type)
                if deref.op == "deref_var"
                else self.step(deref, places[deref.parent], arrayed, compact)
            )
            places[deref] = place
            for use in deref.uses:
                if isinstance(use.user, Intrinsic):
                    self.before(use.user)
                    self.access(use.user, members.get(place.member or 0, facts), place)

    def step(self, deref: Deref, at: _Place, arrayed: bool, compact: bool) -> _Place:
        outer, at, index = at.type, at._replace(type=deref.type), deref.index
        if index is None:
            assert isinstance(outer, Struct)
            return at._replace(
                constant=at.constant + outer.first_slots[deref.member or 0],
                member=deref.member if at.member is None else at.member,
            )
        if arrayed and not at.vertex:
            return at._replace(vertex=self.resized(index))
        if isinstance(outer, Vector):
            return at._replace(element=index, length=outer.components)
        if compact and isinstance(outer, Array) and at.type == Vector("float"):
            return at._replace(element=index, length=outer.length)
        value, constant = self.advance(at.value, at.constant, index, at.type.slots, 32)
        return at._replace(value=value, constant=constant)

    def access(self, instr: Intrinsic, facts: dict[str, Any], at: _Place) -> None:
        """An element that is chosen at run time becomes a choice among all of them."""
        b, element = self.b, at.element
        if element is None or isinstance(element, Const):
            value = self.emit(instr, facts, at, element.values[0] % (1 << 16) if element else 0)
        else:
            value = 0
            for number in range(at.length):
                chosen = b.alu2(op.ieq, def_of(element), self.imm(number, element.bit_size))
                if instr.bit_size:
                    candidate = self.emit(instr, facts, at, number)
                    value = b.alu3(op.bcsel, chosen, candidate, value) if value else candidate
                else:
                    if_ = b.push_if(chosen)
                    self.emit(instr, facts, at, number)
                    b.pop_if(if_)
            value = value or (b.undef(memory_shape(instr)) if instr.bit_size else 0)
        self.replace(instr, self.loaded(value, instr) if instr.bit_size else 0)

    def emit(self, instr: Intrinsic, facts: dict[str, Any], at: _Place, element: int) -> int:
        assert isinstance(at.type, Vector)
        slot, component = divmod(facts["component"] + element * (2 if at.type.bit_size == 64 else 1), 4)
        base = encoding.named(fields.BASE, "uint" if at.type.base == "bool" else at.type.base)
        indices = index_words(instr) | {
            "slot": encoding.named(fields.SLOT, facts["slot"]),
            "location": facts["location"],
            "component": component,
            "range": facts["range"],
            "blend_index": facts["index"],
            "dest_type": base,
            "src_type": base,
        }
        offset = self.add(at.value, at.constant + slot)
        if facts["mode"] == "shader_in":
            name, first = self.input_form(instr, facts, at)
            return self.intrinsic(name, memory_shape(instr), [*first, offset], indices)
        kind = "" if not at.vertex else "per_primitive_" if "per_primitive" in facts["flags"] else "per_vertex_"
        place = [at.vertex, offset] if at.vertex else [offset]
        if instr.bit_size:
            return self.intrinsic(f"load_{kind}output", memory_shape(instr), place, indices)
        return self.intrinsic(f"store_{kind}output", 0, [*self.stored(instr), *place], indices)

    def input_form(self, instr: Intrinsic, facts: dict[str, Any], at: _Place) -> tuple[str, list[int]]:
        """The intrinsic that loads an input, and its sources before the offset."""
        assert isinstance(at.type, Vector)
        kind, flags, interpolation = instr.op, facts["flags"], facts["interpolation"]
        if at.vertex:
            return "load_input_vertex" if self.stage == "fragment" else "load_per_vertex_input", [at.vertex]
        if kind == "interp_deref_at_vertex":
            return "load_input_vertex", [self.resized(instr.operands[1])]
        if "per_primitive" in flags:
            return "load_per_primitive_input", []
        is_flat = interpolation in ("INTERP_MODE_FLAT", "INTERP_MODE_EXPLICIT") or at.type.base not in (
            "float",
            "float16_t",
        )
        if self.stage != "fragment" or is_flat:
            return "load_input", []
        if kind == "load_deref":
            where = "sample" if "sample" in flags else "centroid" if "centroid" in flags else "pixel"
        else:
            where = "centroid" if kind == "interp_deref_at_centroid" else kind.removeprefix("interp_deref_")
        srcs = [def_of(operand) for operand in instr.operands[1:]]
        mode = {"interp_mode": encoding.named(fields.INTERP, interpolation)}
        return "load_interpolated_input", [self.intrinsic(f"load_barycentric_{where}", shape(32, 2), srcs, mode)]
