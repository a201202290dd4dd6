"""The entry point of a kernel, which loads the arguments from uniforms and calls the kernel's function."""

from __future__ import annotations

from librt.vecs import append, vec
from mypy_extensions import i64

from nir.enums import FunctionFlag, Mode, VarField
from vtn.core import memory
from vtn.core.function import Function
from vtn.core.leaves import leaf_of
from vtn.core.translator import Translator
from vtn.core.types import Trait, Type
from vtn.handlers.module.functions import emit_call, is_by_value, own_copy, parameter_id


def _argument_variable(t: Translator, name: i64, type_: Type, number: i64) -> i64:
    b, is_image = t.b, (type_.traits & Trait.storage_image) != 0
    made = b.start_variable(VarField.location + 1)
    b.member(name, type_.word, Mode.image if is_image else Mode.uniform)
    for field in range(VarField.flags, VarField.location):
        b.word(type_.access if field == VarField.access else i64(0))
    b.word(number)
    return made


def wrap_kernel(t: Translator, kernel: Function) -> None:
    b = t.b
    b.enter_function(b.start_function(b.string(b"__wrapped_" + t.text_at(t.entry_name_at)), FunctionFlag.entrypoint, 0))
    arguments = vec[i64](capacity=8)
    for number, type_ in enumerate(kernel.type.members):
        id_ = parameter_id(t, kernel, number)
        if is_by_value(t, id_, type_):
            variable = _argument_variable(t, t.ids.name_of(id_), type_.element, number)
            arguments = append(arguments, own_copy(t, b.deref_var(variable, t.pointer), type_.element))
            continue
        variable = _argument_variable(t, t.ids.name_of(id_), type_, number)
        value = memory.load(t, b.deref_var(variable, t.pointer), type_, 0, False)
        for index in range(type_.leaves):
            arguments = append(arguments, leaf_of(t, value, index))
    emit_call(t, kernel, arguments)
