"""Functions, calls and returns.

A result goes through a hidden first parameter, a pointer. A composite argument is passed as its leaves.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from nir.builder import FROM_TEXT, Def
from nir.enums import FunctionFlag, Info, Mode
from nir.generated import intr
from vtn.core import decorations, memory
from vtn.core.access import pass_access, receive_access
from vtn.core.dispatch import CORE
from vtn.core.function import Function
from vtn.core.ids import Is, Mark
from vtn.core.leaves import leaf_of
from vtn.core.matching import match_type
from vtn.core.translator import Translator, bytes_in
from vtn.core.types import NO_TYPE, Kind, Type, leaf_types
from vtn.core.uses import vary_pointer
from vtn.core.values import cast, define_value, next_of_type
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, FunctionControl, FunctionParameterAttribute, StorageClass
from vtn.tables.decorations import Place
from vtn.tables.stages import STAGE_NAMES

MAX_PARAMETERS: Final = 1 << 16


def function_flags(t: Translator, function: Function) -> i64:
    if function.id == t.entry and not _is_wrapped(t, function):
        return FunctionFlag.entrypoint
    if len(function.blocks) == 1:
        return FunctionFlag.external
    if (function.control & FunctionControl.DontInline) != 0 and function.id != t.entry:
        return FunctionFlag.noinline
    return FunctionFlag.inline if (function.control & FunctionControl.Inline) != 0 else 0


def _is_wrapped(t: Translator, entry: Function) -> bool:
    return t.kernel and len(entry.parameters) != 0


def _name(t: Translator, function: Function) -> i64:
    if function.id == t.entry:
        return t.entry_name_at | FROM_TEXT
    linkage = decorations.find(t, function.id, Decoration.LinkageAttributes)
    return decorations.operands_of(t, linkage) | FROM_TEXT if linkage != 0 else t.ids.name_of(function.id)


def declare(t: Translator, number: i64) -> Function:
    """Give a function its NIR node when it is first called, and queue its body."""
    function, b = t.functions[number], t.b
    if function.handle != 0:
        return function
    t.called = append(t.called, number)
    type_ = function.type
    if len(function.parameters) != len(type_.members):
        t.start = function.start
        raise t.invalid(f"the function has {len(function.parameters)} parameters, and its type {len(type_.members)}")
    decorations.check_place(t, function.id, Place.function)
    flags, has_result = function_flags(t, function), type_.element.kind != Kind.void
    if flags == FunctionFlag.noinline and STAGE_NAMES[t.stage] in t.options.profile.options.dont_inline:
        b.set_info(Info.honor_dont_inline, 1)
    count: i64 = 1 if has_result else 0
    for parameter in type_.members:
        count += parameter.leaves
    if count > MAX_PARAMETERS:
        raise t.untranslatable(f"the parameters of {t.describe(function.id)} hold more than {MAX_PARAMETERS} vectors")
    function.handle = b.start_function(_name(t, function), flags, count)
    if has_result:
        b.word(t.pointer)
        b.word(0)
    for index, parameter in enumerate(type_.members):
        if parameter.is_composite():
            for leaf in leaf_types(parameter, []):
                b.word(leaf.shape)
                b.word(0)
        else:
            b.word(parameter.shape)
            b.word(t.ids.name_of(parameter_id(t, function, index)))
    return function


def parameter_id(t: Translator, function: Function, index: i64) -> i64:
    """Gives 0 where the instruction is damaged, which is reported when it is translated."""
    start = function.parameters[index]
    id_ = t.word_at(start + 8) if bytes_in(t.word_at(start)) > 8 else i64(0)
    return id_ if id_ < t.ids.size else i64(0)


def _load_parameter(t: Translator, shape: i64, index: i64) -> Def:
    made = t.b.start_intrinsic(intr.load_param, shape, 0)
    t.b.word(index)
    return made


def _leaf_parameter(t: Translator, type_: Type, index: i64) -> Def:
    value = _load_parameter(t, type_.shape, index)
    return t.b.deref_cast(value, Mode.function_temp, type_.word) if type_.kind == Kind.coopmat else value


def define_parameters(t: Translator, function: Function) -> None:
    count: i64 = 0
    t.result_type = function.type.element
    if t.result_type.kind != Kind.void:
        t.result = t.b.deref_cast(_load_parameter(t, t.pointer, 0), Mode.function_temp, t.result_type.held)
        count = 1
    for index, type_ in enumerate(function.type.members):
        t.seek(function.parameters[index])
        t.type, t.id = t.next_type(), t.new_id()
        match_type(t, t.type, type_, "the parameter")
        t.ids.mark(t.id, Mark.memory_object)
        if t.ids.is_misplaced(t.id, Place.variable):
            decorations.check_place(t, t.id, Place.value)
        if type_.is_composite():
            first = t.start_leaves(type_)
            for leaf in leaf_types(type_, []):
                t.add_leaf(_leaf_parameter(t, leaf, count))
                count += 1
            t.define_leaves(first)
        else:
            value = _leaf_parameter(t, type_, count)
            t.define(own_copy(t, cast(t, value, type_), type_.element) if is_by_value(t, t.id, type_) else value)
            receive_access(t)
            count += 1


def is_by_value(t: Translator, id_: i64, type_: Type) -> bool:
    """Whether a kernel's parameter is a struct that is passed by value, in the form of a pointer to it."""
    entry = decorations.first_entry(t, id_) if type_.kind == Kind.pointer else i64(0)
    while entry != 0:
        is_attribute = decorations.decoration_of(t, entry) == Decoration.FuncParamAttr
        if is_attribute and decorations.operand_of(t, entry) == FunctionParameterAttribute.ByVal:
            return True
        entry = decorations.next_entry(t, entry)
    return False


def own_copy(t: Translator, deref: Def, type_: Type) -> Def:
    copy = memory.temporary(t, type_, 0)
    t.b.intrinsic(intr.copy_deref, 0, [copy, deref], [0, 0])
    return copy


def emit_call(t: Translator, callee: Function, arguments: vec[i64]) -> None:
    b = t.b
    b.start_call(callee.handle, len(arguments))
    for argument in arguments:
        b.source(argument)


def next_callee(t: Translator) -> Function:
    number = t.next_of(Is.function)
    if t.operand == t.entry:
        raise t.invalid("the entry point cannot be called by a function that it reaches: recursion is not allowed")
    t.calls = append(append(t.calls, t.caller), number)
    return declare(t, number)


def _check_pointer_argument(t: Translator, pointer: Type) -> None:
    """Without variable pointers, a logical one must be a whole variable or a parameter, and not into a buffer."""
    storage = pointer.storage
    if storage == StorageClass.StorageBuffer:
        vary_pointer(t, pointer)
    elif t.ids.sort_of(t.operand) == Is.value and not t.ids.has(t.operand, Mark.memory_object):
        if storage == StorageClass.Workgroup:
            vary_pointer(t, pointer)
        elif (storage == StorageClass.Function or storage == StorageClass.Private) and not t.kernel:
            t.warn(f"the argument {t.describe(t.operand)} must be a variable or a parameter, and points into one")


def call(t: Translator) -> None:
    callee = next_callee(t)
    returned = callee.type.element
    if t.remaining() != len(callee.type.members):
        raise t.invalid(f"the function takes {len(callee.type.members)} arguments, and is given {t.remaining()}")
    match_type(t, t.type, returned, "the call's result")
    arguments = vec[i64](capacity=8)
    result = memory.temporary(t, returned, t.b.string(b"return_tmp")) if returned.kind != Kind.void else i64(0)
    if result != 0:
        arguments = append(arguments, result)
    for index, parameter in enumerate(callee.type.members):
        value = next_of_type(t, parameter)
        if parameter.kind == Kind.pointer:
            _check_pointer_argument(t, parameter)
        pass_access(t, t.operand, parameter_id(t, callee, index))
        for leaf in range(parameter.leaves):
            arguments = append(arguments, leaf_of(t, value, leaf))
    emit_call(t, callee, arguments)
    if result != 0:
        define_value(t, memory.load(t, result, returned, 0, True))
        receive_access(t)
    else:
        t.ids.declare(t.id, Is.other, NO_TYPE, 0)


CORE.add(call, op.FunctionCall)


def return_nothing(t: Translator) -> None:
    if t.result_type.kind != Kind.void:
        raise t.invalid(f"the function must return a value of type {t.result_type.describe()}")


CORE.add(return_nothing, op.Return)


def unreachable(t: Translator) -> None:
    if t.options.keep_undefined:
        t.b.intrinsic(intr.unreachable, 0, [])


CORE.add(unreachable, op.Unreachable)


def return_value(t: Translator) -> None:
    if t.result_type.kind == Kind.void:
        raise t.invalid("a function that returns void cannot return a value")
    memory.store(t, t.result, t.result_type, next_of_type(t, t.result_type), 0)
    pass_access(t, t.operand, 0)
    vary_pointer(t, t.result_type)


CORE.add(return_value, op.ReturnValue)


def check_recursion(t: Translator) -> None:
    """Take away, again and again, the functions that nothing calls. Those that stay are on or under a cycle."""
    if len(t.called) < 2:
        return
    callers = vec[i64]([0] * len(t.functions))
    first_call = vec[i64]([0] * len(t.functions))  # A function's calls are one run of `calls`.
    for at in range(len(t.calls) - 2, -1, -2):
        first_call[t.calls[at]] = at
        callers[t.calls[at + 1]] += 1
    free = vec[i64]([t.called[0]])
    done: i64 = 0
    while done < len(free):
        caller = free[done]
        at = first_call[caller]
        while at < len(t.calls) and t.calls[at] == caller:
            callee = t.calls[at + 1]
            callers[callee] -= 1
            if callers[callee] == 0:
                free = append(free, callee)
            at += 2
        done += 1
    if done < len(t.called):
        # Each that stays has a caller that stays, so going up for long enough ends on a cycle.
        above = {t.calls[at + 1]: t.calls[at] for at in range(0, len(t.calls), 2) if callers[t.calls[at]] != 0}
        number = min(above)
        for _ in range(len(above)):
            number = above[number]
        t.start = t.functions[number].start
        raise t.invalid(f"{t.describe(t.functions[number].id)} is reached by recursion, which is not allowed")
