"""Known faults of the tools that write SPIR-V, told by the module's generator word."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Stage
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.spirv.generated.enums import Capability

_GLSLANG: Final = 8
_SHADERC: Final = 13
DXC: Final = 14
_LINKER: Final = 17
_CLSPV: Final = 21


def _tool(t: Translator) -> i64:
    return t.word_at(8) >> 16


def _version(t: Translator) -> i64:
    return t.word_at(8) & 0xFFFF


def _is_glslang(t: Translator) -> bool:
    return _tool(t) == _GLSLANG or _tool(t) == _SHADERC


def omits_barrier_semantics(t: Translator) -> bool:
    """Early glslang wrote barrier() without its ordering of shared memory."""
    return t.stage == Stage.compute and _is_glslang(t) and _version(t) < 3


def kill_demotes(t: Translator) -> bool:
    """HLSL's discard leaves a helper invocation, but older compilers wrote OpKill for it."""
    if t.options.discard_is_demote:
        return True
    is_discard = (_tool(t) == DXC and not t.capabilities.has(Capability.DemoteToHelperInvocation)) or (
        _is_glslang(t) and t.from_hlsl
    )
    return is_discard and t.options.profile.allows(("capability", Capability.DemoteToHelperInvocation))


def initializes_local_memory(t: Translator) -> bool:
    """OpenCL's local memory has no initial value, but linked kernels come with one."""
    return t.kernel and (_tool(t) == _LINKER or (_tool(t) == 0 and _version(t) == _LINKER))


def omits_workgroup_size(t: Translator) -> bool:
    """clspv leaves the size of some kernels for its runtime to add."""
    return _tool(t) == _CLSPV


def omits_counter_offset(t: Translator, block: Type) -> bool:
    """glslang gives no Offset to the hidden counter of an HLSL append buffer that is passed to a function."""
    return _is_glslang(t) and t.from_hlsl and block.members[0].kind == Kind.scalar
