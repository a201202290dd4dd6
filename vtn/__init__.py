"""SPIR-V in, NIR out.

    shader = vtn.spirv_to_nir(words, vtn.load_caps("vulkan-1.3"))

Names load on first use, so that a program pays only for what it calls.
"""

import importlib
from typing import TYPE_CHECKING, Any

from vtn.errors import (
    AssemblyError,
    EmitError,
    EntryPointError,
    Error,
    InputError,
    InvalidSpirv,
    Location,
    NotTranslatable,
    SpirvWarning,
    UnsupportedFeature,
)

if TYPE_CHECKING:
    from caps import Profile as Profile
    from caps import ProfileError as ProfileError
    from caps import load_caps as load_caps
    from vtn.emit.shader import nir_to_spirv as nir_to_spirv
    from vtn.requirements.modules import Module as Module
    from vtn.requirements.needs import find_needs as find_needs
    from vtn.requirements.verdicts import check as check
    from vtn.spirv.inputs.archives import read_archive as read_archive
    from vtn.spirv.inputs.reading import read_module as read_module
    from vtn.spirv.text.assembler import assemble as assemble
    from vtn.spirv.text.disassembler import disassemble as disassemble
    from vtn.spirv.words import entry_points as entry_points
    from vtn.translate import COMPILED as COMPILED
    from vtn.translate import spirv_to_nir as spirv_to_nir
    from vtn.vendors import Enumerant as Enumerant
    from vtn.vendors import register_extension as register_extension

_HOMES = {
    "COMPILED": "vtn.translate",
    "Enumerant": "vtn.vendors",
    "register_extension": "vtn.vendors",
    "Module": "vtn.requirements.modules",
    "Profile": "caps",
    "ProfileError": "caps",
    "assemble": "vtn.spirv.text.assembler",
    "check": "vtn.requirements.verdicts",
    "disassemble": "vtn.spirv.text.disassembler",
    "entry_points": "vtn.spirv.words",
    "find_needs": "vtn.requirements.needs",
    "load_caps": "caps",
    "read_archive": "vtn.spirv.inputs.archives",
    "nir_to_spirv": "vtn.emit.shader",
    "read_module": "vtn.spirv.inputs.reading",
    "spirv_to_nir": "vtn.translate",
}

__all__ = [
    "AssemblyError",
    "EmitError",
    "EntryPointError",
    "Error",
    "InputError",
    "InvalidSpirv",
    "Location",
    "NotTranslatable",
    "SpirvWarning",
    "UnsupportedFeature",
]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vtn' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
