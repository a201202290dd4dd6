"""What a shader keeps of its module so that `vtn.nir_to_spirv` can write one that takes its place."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Info, Mode, VarFlag
from vtn.core.decorations import find
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.variables.making import make_declared
from vtn.spirv.generated.enums import Capability, Decoration
from vtn.spirv.names import name_of
from vtn.tables.lookup import by_number

# NIR keeps nothing of what these extensions add, so a module that is written from it does not need them.
_DROPPED: Final = (
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_no_integer_wrap_decoration",
)
_NAMES: Final = vec[str | None](
    by_number({number: name for name, number in [*vars(Capability).items()][::-1] if isinstance(number, int)})
)


def keep_origin(t: Translator) -> None:
    b = t.b
    if t.version != 0:
        b.set_info(Info.spirv_minor_version, t.version)
    if names := _declarations(t):
        b.set_info(Info.spirv_declares, b.string(",".join(names).encode()))
    if t.assumed or b.shader.spec_constants:
        b.set_info(Info.assumed, b.string(b",".join([*_defaults(t), *t.assumed])))
    for index in range(len(t.declared)):
        _keep_unused(t, t.declared[index])


def _declarations(t: Translator) -> list[str]:
    """The capabilities but Shader, which goes without saying, and then the extensions."""
    names = [_capability_name(number) for number in t.capabilities.declared if number != Capability.Shader]
    for name in t.capabilities.extensions:
        if name not in _DROPPED:
            names.append(name)
    return names


def _capability_name(number: i64) -> str:
    name = _NAMES[number] if number < len(_NAMES) else None
    return name if name is not None else name_of("Capability", number)  # The grammar knows a vendor's.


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
        make_declared(t, id_, VarFlag.unused)
