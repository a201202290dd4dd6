"""Making, taking apart and choosing between vectors, matrices, arrays and structs."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import BOOL, Def, bits_of, components_of, shape, shape_of
from nir.generated import op as alu
from vtn.core import coopmat, memory
from vtn.core.access import FOLLOWS_POINTERS
from vtn.core.dispatch import CORE
from vtn.core.ids import Is, Mark
from vtn.core.leaves import add_leaves, null_leaf, value_from
from vtn.core.matching import expect_type, is_alike, match_type
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.undefined import undefined_if
from vtn.core.uses import compute_with, use_version, vary_pointer
from vtn.core.values import copy_result, define_value, next_of_type, next_value
from vtn.spirv.generated import op
from vtn.tables.rules import ANY, AS_RESULT, BOOLS, INT_SCALAR, SCALAR, SCALARS_OF_RESULT, VECTOR

_UNDEFINED_LANE: Final = 0xFFFFFFFF
_COMPONENTS: Final = (SCALAR | VECTOR) & SCALARS_OF_RESULT


def _next_part(t: Translator, type_: Type) -> i64:
    """In a constant, which may become an initializer, an undefined part is zero."""
    value = next_of_type(t, type_)
    is_undefined = t.ids.has(t.operand, Mark.undef) and not t.in_function
    return null_leaf(t, type_) if is_undefined and type_.shape != 0 and type_.kind != Kind.coopmat else value


def construct_from(t: Translator) -> None:
    """The result is made of the remaining operands."""
    type_ = t.type
    if type_.kind == Kind.vector:
        _construct_vector(t)
        return
    if type_.kind == Kind.coopmat:
        coopmat.construct(t)
        return
    if not type_.is_composite() or type_.kind == Kind.sampled_image or t.remaining() != type_.length:
        raise t.invalid(f"{t.remaining()} operands cannot make up a value of type {type_.describe()}")
    # Reading an operand may add leaves of its own, so all are read before the first is copied.
    operands = t.at
    while t.more():
        next_value(t)
    t.at = operands
    first = t.start_leaves(type_)
    for index in range(type_.length):
        part = type_.part(index)
        add_leaves(t, _next_part(t, part), part.leaves)
    t.define_leaves(first)


def _construct_vector(t: Translator) -> None:
    b, left = t.b, t.type.length
    scalar = t.type.element.number
    if t.in_function and t.remaining() == 1 and t.ids.type_number_of(t.peek_id()) == t.type.number:
        t.warn("a vector must be made of two operands or more")
    compute_with(t, t.type)
    made = b.start_vec(t.type.shape)
    while t.more():
        value = next_ssa(t, _COMPONENTS) if t.ids.type_number_of(t.peek_id()) != scalar else t.ssa()
        left -= components_of(value)
        for component in range(components_of(value)):
            b.swizzled(value, component)
    if left != 0:
        raise t.invalid(f"the operands have {t.type.length - left} components, and the type {t.type.describe()}")
    t.define(made)


def replicate_from(t: Translator) -> None:
    type_ = t.type
    if type_.kind == Kind.vector:
        t.define(t.b.swizzle(next_of_type(t, type_.element), 0, type_.length))
        return
    if type_.kind == Kind.coopmat:
        coopmat.construct(t)
        return
    if not type_.is_composite() or type_.length == 0:
        raise t.invalid(f"the result's type is {type_.describe()}, expected a composite of known length")
    part = type_.part(0)
    value = _next_part(t, part)
    first = t.start_leaves(type_)
    for _ in range(min(type_.length, type_.leaves)):
        add_leaves(t, value, min(part.leaves, first + type_.leaves + 1 - len(t.leaves)))
    t.define_leaves(first)


CORE.add(construct_from, op.CompositeConstruct)


CORE.add(replicate_from, op.CompositeConstructReplicateEXT)


def _next_index(t: Translator, type_: Type) -> i64:
    index = t.word()
    if index >= type_.length or type_.kind < Kind.vector or type_.kind > Kind.struct:
        raise t.invalid(f"the type {type_.describe()} has no part {index}")
    return index


def extract(t: Translator) -> None:
    value = next_value(t)
    type_ = t.operand_type()
    while t.more():
        if type_.kind == Kind.vector:
            value, type_ = t.b.swizzle(value, _next_index(t, type_), 1), type_.element
        elif type_.kind == Kind.coopmat:
            value, type_ = coopmat.extract(t, value, type_, t.b.imm(t.word())), type_.element
        else:
            index = _next_index(t, type_)
            value, type_ = value_from(t, type_.part(index), value + type_.first_leaf(index)), type_.part(index)
    match_type(t, t.type, type_, "the result")
    compute_with(t, type_)
    define_value(t, value)


CORE.add(extract, op.CompositeExtract)


def with_component(t: Translator, vector: Def, index: i64, scalar: Def) -> Def:
    b = t.b
    made = b.start_vec(shape_of(vector))
    for component in range(components_of(vector)):
        if component == index:
            b.swizzled(scalar, 0)
        else:
            b.swizzled(vector, component)
    return made


def insert(t: Translator) -> None:
    part, part_id = next_value(t), t.operand
    whole = next_of_type(t, t.type)
    type_, first = t.type, i64(0)
    while t.more() and type_.kind != Kind.vector and type_.kind != Kind.coopmat:
        index = _next_index(t, type_)
        first += type_.first_leaf(index)
        type_ = type_.part(index)
    if t.more():
        expect_type(t, part_id, type_.element)
        vector = t.leaves[whole + first] if t.type.is_composite() else whole
        if type_.kind == Kind.vector:
            part = with_component(t, vector, _next_index(t, type_), part)
        else:
            part = coopmat.inserted(t, vector, type_, t.b.imm(t.word()), part)
    else:
        expect_type(t, part_id, type_)
    if not t.type.is_composite():
        t.define(part)
        return
    made, after = t.start_leaves(t.type), first + type_.leaves
    add_leaves(t, whole, first)
    add_leaves(t, part, type_.leaves)
    add_leaves(t, whole + after, t.type.leaves - after)
    t.define_leaves(made)


CORE.add(insert, op.CompositeInsert)


def shuffle(t: Translator) -> None:
    first, second, b = t.ssa(), t.ssa(), t.b
    count, split = t.remaining(), components_of(first)
    if t.type.kind != Kind.vector or count != t.type.length:
        raise t.mismatch(shape(bits_of(first), count))
    lanes = t.at
    swizzle: i64 = 0
    highest: i64 = 0
    for component in range(count):
        lane = t.word()
        highest = max(highest, lane)
        swizzle |= (lane & 7) << (4 * min(component, 14))
    if highest < split and highest < 8 and count < 16:
        t.define(b.swizzle(first, swizzle, count))
        return
    undefined = b.undef(shape(bits_of(first), 1)) if highest == _UNDEFINED_LANE else i64(0)
    made = b.start_vec(t.type.shape)
    t.at = lanes
    while t.more():
        lane = t.word()
        if lane == _UNDEFINED_LANE:
            b.swizzled(undefined, 0)
        elif lane < split:
            b.swizzled(first, lane)
        elif lane - split < components_of(second):
            b.swizzled(second, lane - split)
        else:
            raise t.invalid(f"the two vectors have no component {lane}")
    t.define(made)


CORE.add(
    shuffle,
    op.VectorShuffle,
    takes=Signature(VECTOR, VECTOR & SCALARS_OF_RESULT, VECTOR & SCALARS_OF_RESULT, more=True),
)


def extract_dynamic(t: Translator) -> None:
    t.define(select_component(t, t.ssa(), t.ssa()))


CORE.add(extract_dynamic, op.VectorExtractDynamic, takes=Signature(SCALAR, VECTOR & SCALARS_OF_RESULT, INT_SCALAR))


def select_component(t: Translator, vector: Def, index: Def) -> Def:
    """An index out of range gives an undefined value, so the last component will do."""
    b, last = t.b, components_of(vector) - 1
    value = b.channel(vector, last)
    for component in range(last):
        chosen = b.alu2(alu.ieq, index, b.imm(component, bits_of(index)))
        value = b.alu3(alu.bcsel, chosen, b.channel(vector, component), value)
    return _if_within(t, value, index, last + 1)


def _if_within(t: Translator, value: Def, index: Def, count: i64) -> Def:
    if not t.options.keep_undefined:
        return value
    return undefined_if(t, value, t.b.alu2(alu.uge, index, t.b.imm(count, bits_of(index))), b"out-of-bounds")


def insert_dynamic(t: Translator) -> None:
    vector, scalar, index, b = t.ssa(), t.ssa(), t.ssa(), t.b
    count = components_of(vector)
    lanes = b.constant(shape(bits_of(index), count), list(range(count)))
    t.define(_if_within(t, b.alu3(alu.bcsel, b.alu2(alu.ieq, index, lanes), scalar, vector), index, count))


CORE.add(
    insert_dynamic, op.VectorInsertDynamic, takes=Signature(VECTOR, AS_RESULT, SCALAR & SCALARS_OF_RESULT, INT_SCALAR)
)


def _check_logical_copy(t: Translator, source: Type) -> None:
    if not is_alike(t, source, t.type):
        raise t.unexpected(t.operand, f"a value with the same parts as {t.type.describe()}")
    if source is t.type:
        t.warn("OpCopyLogical must give another type than its operand's")


def copy(t: Translator) -> None:
    id_ = t.next_id()
    if t.argument == op.CopyLogical:
        _check_logical_copy(t, t.ids.type_of(id_))
    else:
        expect_type(t, id_, t.type)
    if t.ids.sort_of(id_) != Is.texel:
        copy_result(t, id_)
        return
    t.ids.declare(t.id, Is.texel, t.ids.type_of(id_), t.ids.value_of(id_))
    t.ids.add_access(t.id, t.ids.access_of(id_))


CORE.add(copy, op.CopyObject, op.CopyLogical, op.ExpectKHR)


def _check_unusual_choice(t: Translator, condition: Def) -> None:
    """The condition has not one component for each of the result's."""
    if shape_of(condition) != BOOL:
        raise t.invalid(
            f"the condition has {components_of(condition)} components, and cannot choose a {t.type.describe()}"
        )
    if t.type.kind == Kind.pointer:
        vary_pointer(t, t.type)
    elif t.in_function and t.type.kind <= Kind.struct:
        use_version(t, 4, "one condition for a whole composite")


def select(t: Translator) -> None:
    type_, b = t.type, t.b
    condition, if_true, access, if_false = t.ssa(), next_of_type(t, type_), t.operand_access(), next_of_type(t, type_)
    t.ids.add_access(t.id, (access | t.operand_access()) & FOLLOWS_POINTERS)
    if type_.kind > Kind.vector or components_of(condition) != type_.length:
        _check_unusual_choice(t, condition)
    if (type_.traits & Trait.matrices) != 0:
        _select_matrices(t, condition, if_true, if_false)
        return
    if not type_.is_composite():
        t.define(b.alu3(alu.bcsel, condition, if_true, if_false))
        return
    first = t.start_leaves(type_)
    for index in range(type_.leaves):
        t.add_leaf(b.alu3(alu.bcsel, condition, t.leaves[if_true + index], t.leaves[if_false + index]))
    t.define_leaves(first)


CORE.add(select, op.Select, takes=Signature(ANY, BOOLS, ANY, ANY))


def _select_matrices(t: Translator, condition: Def, if_true: i64, if_false: i64) -> None:
    """A driver must know which variable a matrix is, so the choice is a branch."""
    b, chosen = t.b, memory.temporary(t, t.type, 0)
    branch = b.push_if(condition)
    memory.store(t, chosen, t.type, if_true, 0)
    b.push_else(branch)
    memory.store(t, chosen, t.type, if_false, 0)
    b.pop_if(branch)
    define_value(t, memory.load(t, chosen, t.type, 0, True))


def define_pair(t: Translator, first: Def, second: Def) -> None:
    """The result is a struct of two scalars or vectors."""
    members = t.type.members
    if len(members) != 2 or members[0].shape != shape_of(first) or members[1].shape != shape_of(second):
        raise t.invalid(f"the result's type {t.type.describe()} is not the struct of two that this instruction gives")
    start = t.start_leaves(t.type)
    t.add_leaf(first)
    t.add_leaf(second)
    t.define_leaves(start)
