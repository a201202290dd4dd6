"""Ray tracing, ray queries and hit objects."""

from nir.enums import Base, Kind, VarField
from nir.generated import intr
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from vtn.core.dispatch import CORE
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, Emitter
from vtn.emit.core.module import ACCELERATION_STRUCTURE, PAIR
from vtn.emit.core.target import Needs
from vtn.emit.core.values import whole
from vtn.emit.declarations.types import array_of
from vtn.emit.memory.chains import pointer
from vtn.handlers.stages import rays
from vtn.spirv import grammar
from vtn.spirv.generated import op

_FORMS = tables.grouped((intrinsic, opcode) for opcode, (intrinsic, _) in rays.FORMS.items())
_ENDINGS = tables.by_argument(CORE, rays.end_any_hit, rays.end_any_hit_within_block)
_WITHIN_BLOCK = {opcode for opcode, _, _ in tables.served(CORE, rays.end_any_hit_within_block)}
_WITH_RESULTS = {
    intr.report_ray_intersection: (op.ReportIntersectionKHR,),
    intr.rq_proceed: (op.RayQueryProceedKHR,),
    **tables.by_argument(CORE, rays.fetch_micro_triangle),
}
_QUERIES = tables.by_argument(CORE, rays.ask_query)
_HIT_QUERIES = tables.by_argument(CORE, rays.ask_hit_object)

_FLOAT_SOURCES = {"origin", "tmin", "direction", "tmax", "time", "t"}
_FLOAT_VALUES = (
    "tmin",
    "tmax",
    "time",
    "_t",
    "_position",
    "_radius",
    "_radii",
    "_hit_value",
)  # The names of the values that are one float end in these.
# The values that are read a part at a time: how many parts each has, and whether it is a matrix.
_COMPOSITES = {
    "intersection_object_to_world": (4, True),
    "intersection_world_to_object": (4, True),
    "intersection_triangle_vertex_positions": (3, False),
    "intersection_lss_positions": (2, False),
    "intersection_lss_radii": (2, False),
}


def _operand(e: Emitter, index: int, letter: str = "") -> int:
    """A source as its name says, or as its letter in the translator's table does."""
    name, rule = list(INTRINSICS[e.n.op(e.node)].srcs.items())[index]
    source = e.source(index)
    if rule.rule != "deref":
        return whole(
            e,
            source,
            ACCELERATION_STRUCTURE if name == "accel" else Base.float if name in _FLOAT_SOURCES else Base.uint,
        )
    place = pointer(e, source)
    if letter not in ("r", "c"):
        return place.id
    if e.n.kind(e.n.source(source, 0)) != Kind.variable:
        raise e.refuse("its payload is no variable, and so has no Location")
    return e.m.uint(e.n.datum(e.n.source(source, 0), VarField.location))


@INTRINSIC.handles(*_FORMS)
def plain(e: Emitter) -> None:
    """Some forms imply that a source is zero, such as the time of a ray without motion."""
    opcodes = tuple(
        opcode
        for opcode in _FORMS[e.n.op(e.node)]
        if all(letter != "0" or e.n.is_zero(e.source(index)) for index, letter in enumerate(rays.FORMS[opcode][1]))
    )
    opcode = e.m.choose(Needs.opcode, opcodes)
    e.m.run(opcode, [_operand(e, index, letter) for index, letter in enumerate(rays.FORMS[opcode][1]) if letter != "0"])


@INTRINSIC.handles(*_WITH_RESULTS)
def with_result(e: Emitter) -> None:
    operands = [_operand(e, index) for index in range(e.n.sources(e.node))]
    e.result(_WITH_RESULTS[e.n.op(e.node)][0], Base.bool if e.n.bits(e.node) == 1 else Base.float, operands)


@INTRINSIC.handles(*_ENDINGS)
def end_any_hit(e: Emitter) -> None:
    opcode = e.m.choose(Needs.opcode, _ENDINGS[e.n.op(e.node)])
    if opcode in _WITHIN_BLOCK:
        e.m.run(opcode, [])
        e.has_ended = True
    else:
        e.terminator = [opcode]


@INTRINSIC.handles(intr.reorder_thread_with_hit_object)
def reorder(e: Emitter) -> None:
    opcode = e.m.choose(Needs.opcode, (op.ReorderThreadWithHitObjectEXT, op.ReorderThreadWithHitObjectNV))
    e.m.run(opcode, [_operand(e, index) for index in range(1 if e.n.is_zero(e.source(2)) else 3)])


@INTRINSIC.handles(intr.rq_load, intr.hit_object_load)
def ask(e: Emitter) -> None:
    m, is_query, value, count = e.m, e.n.op(e.node) == intr.rq_load, e.index(0), e.n.components(e.node)
    opcodes, name = (_QUERIES if is_query else _HIT_QUERIES).get(value), fields.RAY_VALUE.names[value]
    if opcodes is None:
        raise e.refuse("SPIR-V cannot ask that of it")
    opcode, operands = m.choose(Needs.opcode, opcodes), [_operand(e, 0)]
    if len(grammar.INSTRUCTIONS.by_number[opcode].operands) == 4:
        operands.append(m.uint(e.index(1)))  # This says whether it is the committed intersection.
    if e.n.bits(e.node) != 32:
        base = Base.bool if e.n.bits(e.node) == 1 else PAIR
    else:
        base = Base.float if name.endswith(_FLOAT_VALUES) or (count > 1 and name != "shader_record_ptr") else Base.uint
    if name not in _COMPOSITES:
        e.result(opcode, base, operands)
        return
    (parts, is_matrix), part = _COMPOSITES[name], m.vector(base, count)
    made = m.compute(
        opcode, m.type(op.TypeMatrix, [part, parts]) if is_matrix else array_of(e, part, parts, 0), operands
    )
    e.result(op.CompositeExtract, base, [made, e.index(2 if is_query else 1)])
