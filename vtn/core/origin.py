"""What a shader keeps of its module so that `vtn.nir_to_spirv` can write one that takes its place."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Info, Mode, VarField, VarFlag
from vtn.core.decorations import find
from vtn.core.ids import Is
from vtn.core.translator import HEADER_BYTES, Translator, bytes_in, opcode_in
from vtn.core.variables.making import make_declared
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration
from vtn.spirv.names import name_of

_MOST_REMEMBERED: Final = 256
_ONLY_SHADER: Final = HEADER_BYTES + 8  # Most modules have one capability, which every shader is taken to have.
# NIR keeps nothing of what these extensions add, so a module that is written from it does not need them.
_DROPPED: Final = (
    *(b"SPV_GOOGLE_decorate_string", b"SPV_GOOGLE_hlsl_functionality1", b"SPV_GOOGLE_user_type"),
    *(b"SPV_KHR_non_semantic_info", b"SPV_KHR_relaxed_extended_instruction", b"SPV_KHR_no_integer_wrap_decoration"),
)
_NAMES: Final = {number: name for name, number in [*vars(Capability).items()][::-1] if isinstance(number, int)}
_spelt: Final[dict[bytes, bytes]] = {}  # The modules of one program declare much the same.


def keep_origin(t: Translator) -> None:
    b, minor = t.b, (t.word_at(4) >> 8) & 255
    if minor != 0:
        b.set_info(Info.spirv_minor_version, minor)
    end: i64 = HEADER_BYTES
    while opcode_in(t.word_at(end)) == op.Capability or opcode_in(t.word_at(end)) == op.Extension:
        end += bytes_in(t.word_at(end))
    if end != _ONLY_SHADER or t.word_at(end - 4) != Capability.Shader:
        b.set_info(Info.spirv_declares, b.string(_declarations(t, end)))
    if t.assumed or b.shader.spec_constants:
        b.set_info(Info.assumed, b.string(b",".join([*_defaults(t), *t.assumed])))
    for index in range(len(t.declared)):
        _keep_unused(t, t.declared[index])


def _declarations(t: Translator, end: i64) -> bytes:
    """The names of the capabilities and extensions, between commas."""
    words = t.module[HEADER_BYTES:end]
    known = _spelt.get(words)
    if known is not None:
        return known
    found: list[bytes] = []
    at: i64 = HEADER_BYTES
    while at < end:
        if opcode_in(t.word_at(at)) == op.Extension:
            found += [name for name in [t.text_at(at + 4)] if name not in _DROPPED]
        elif t.word_at(at + 4) != Capability.Shader:
            number = t.word_at(at + 4)
            found.append((_NAMES.get(number) or name_of("Capability", number)).encode())  # which knows a vendor's
        at += bytes_in(t.word_at(at))
    if len(_spelt) == _MOST_REMEMBERED:
        _spelt.clear()
    return _spelt.setdefault(words, b",".join(dict.fromkeys(found)))


def _defaults(t: Translator) -> list[bytes]:
    """The name, or else the SpecId, of each specialisation constant that the caller left alone."""
    names: dict[int, bytes] = {}
    for spec_id, name, _, _, _, given in t.b.shader.spec_constants:
        if not given and (name or spec_id not in names):
            names[spec_id] = name or str(spec_id).encode()
    return list(names.values())


def _keep_unused(t: Translator, id_: i64) -> None:
    """Applications build their layouts from all the resources that a module declares."""
    mode = t.ids.type_of(id_).mode
    if t.ids.sort_of(id_) != Is.declared or mode < Mode.uniform or mode > Mode.push_const:
        return
    if mode == Mode.push_const or find(t, id_, Decoration.Binding) != 0:
        variable = make_declared(t, id_)
        t.b.set_data(variable, VarField.flags, t.fields[VarField.flags] | VarFlag.unused)
