"""What a module uses and has not declared.

The meaning of such a module is plain, and drivers take it. So it draws a warning, and what it uses is required of the
profile as if it were declared.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Stage
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.spirv.generated.enums import Capability, ExecutionMode, StorageClass
from vtn.spirv.names import describe_entry, name_of
from vtn.tables.enablers import Enabler, Enablers
from vtn.tables.rules import NUMBERS, WIDTHS, Number, Width
from vtn.tables.stages import COMPUTE, MESH, STAGE_NAMES, TASK, has_stage

_NO_CORE_VERSION: Final = 7
_SMALL_NUMBERS: Final = {
    Number.float | Width.bits16: Capability.Float16,
    Number.signed | Width.bits16: Capability.Int16,
    Number.unsigned | Width.bits16: Capability.Int16,
    Number.signed | Width.bits8: Capability.Int8,
    Number.unsigned | Width.bits8: Capability.Int8,
}


def use(t: Translator, enabler: Enabler) -> None:
    if (enabler.common & t.capabilities.common) == 0 or enabler.version > t.version:
        _use_uncommon(t, enabler)


def use_bits(t: Translator, enablers: Enablers, mask: i64) -> None:
    """The enablers of a mask's kind are numbered by the position of each bit."""
    position: i64 = 0
    while (mask >> position) != 0:
        if ((mask >> position) & 1) != 0:
            use(t, enablers.of(position))
        position += 1


def _use_uncommon(t: Translator, enabler: Enabler) -> None:
    if enabler.capabilities and not t.capabilities.has_any(enabler.capabilities):
        use_capability(t, _likeliest(t, list(enabler.capabilities)), _name(enabler))
    if enabler.version <= t.version:
        return
    for extension in enabler.extensions:
        if t.capabilities.has_extension(extension):
            return
    if not enabler.extensions:
        use_version(t, enabler.version, _name(enabler))
        return
    core = f"SPIR-V 1.{enabler.version} or " if enabler.version < _NO_CORE_VERSION else ""
    t.warn(f"{_name(enabler)} needs {core}the extension {enabler.extensions[0]}, which the module does not declare")
    t.capabilities.undeclared += (enabler.extensions[0],)
    if t.gated and not (core and t.options.profile.allows(("version", 1, enabler.version))):
        t.require(("extension", enabler.extensions[0]))


def _likeliest(t: Translator, capabilities: list[int]) -> int:
    """Of several that would each do, one that the profile allows is best, and Kernel is no use to a shader."""
    fitting = [each for each in capabilities if t.kernel or each != Capability.Kernel] or capabilities
    allowed = [each for each in fitting if t.options.profile.allows(("capability", each))]
    return (allowed or fitting)[0]


def _name(enabler: Enabler) -> str:
    return describe_entry(enabler.kind, enabler.number)


def use_capability(t: Translator, capability: i64, user: str) -> None:
    if not t.capabilities.has(capability):
        t.warn(f"{user} needs the capability {name_of('Capability', capability)}, which the module does not declare")
        imply_capability(t, capability)


def imply_capability(t: Translator, capability: i64) -> None:
    """Require a capability whose absence spirv-val lets through, so that a module that it passes draws no warning."""
    t.capabilities.add(capability)
    if t.gated:
        t.require(("capability", capability))


def use_version(t: Translator, version: i64, user: str) -> None:
    if t.version < version:
        t.warn(f"{user} needs SPIR-V 1.{version}, and the module is of version 1.{t.version}")
        if t.gated:
            t.require(("version", 1, version))


def compute_with(t: Translator, type_: Type) -> None:
    """A storage capability lets a module only load, store and convert an 8-bit or 16-bit type."""
    if (type_.classes & t.capabilities.stored_widths) != 0:
        capability = _SMALL_NUMBERS.get(type_.classes & (NUMBERS | WIDTHS))
        if capability is not None:
            use_capability(t, capability, f"this use of the type {type_.describe()}")


def vary_pointer(t: Translator, type_: Type) -> None:
    """The current instruction chooses, moves or makes a value of this type, as only a variable pointer may be."""
    if type_.kind != Kind.pointer or t.kernel or type_.storage == StorageClass.PhysicalStorageBuffer:
        return
    if (type_.traits & Trait.untyped) == 0 or type_.storage == StorageClass.StorageBuffer:
        is_buffer = type_.storage == StorageClass.StorageBuffer
        needed = Capability.VariablePointersStorageBuffer if is_buffer else Capability.VariablePointers
        use_capability(t, needed, "this use of a logical pointer")


def expect_quads(t: Translator) -> None:
    """The current instruction takes a derivative, so it needs neighbours."""
    if (
        t.stage == Stage.fragment
        or t.has_mode(ExecutionMode.DerivativeGroupQuadsKHR)
        or t.has_mode(ExecutionMode.DerivativeGroupLinearKHR)
    ):
        return
    if not has_stage(COMPUTE | TASK | MESH, t.stage):
        raise t.invalid(f"a {STAGE_NAMES[t.stage]} shader has no derivatives, which this instruction takes")
    t.warn("a derivative in a workgroup needs the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR")
