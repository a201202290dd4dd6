"""Which SPIR-V version to give assembly text, whose instructions do not state one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from vtn.errors import InvalidSpirv
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass
from vtn.spirv.grammar import Entry
from vtn.spirv.words import instructions, string_at, unpack

_VERSION = r"(\d{1,2})\.(\d{1,2})"
_LEADING_COMMENTS = re.compile(r"(?:\s++|;[^\r\n]*+)*+")
_HEADER_LINE = re.compile(rf"; *Version: *{_VERSION}\b", re.ASCII)

# Extensions whose specifications ask for more than 1.0, which the grammar does not record.
_EXTENSION_VERSIONS = {
    "SPV_KHR_vulkan_memory_model": (1, 3),
    "SPV_EXT_mesh_shader": (1, 4),
    "SPV_KHR_ray_tracing": (1, 4),
    "SPV_KHR_workgroup_memory_explicit_layout": (1, 4),
    "SPV_NV_shader_invocation_reorder": (1, 4),
}


def parse_version(version: str | tuple[int, int]) -> tuple[int, int]:
    text = version if isinstance(version, str) else ".".join(map(str, version))
    match = re.fullmatch(rf"(?:spv)?{_VERSION}", text, re.ASCII)
    if not match:
        raise ValueError(f"a SPIR-V version is such as '1.3' or (1, 3), not {version!r}")
    return int(match[1]), int(match[2])


def stated_version(text: str) -> tuple[int, int] | None:
    """The version in the header that spirv-dis writes."""
    comments = _LEADING_COMMENTS.match(text)
    match = _HEADER_LINE.search(comments[0]) if comments else None
    return (int(match[1]), int(match[2])) if match else None


def lowest_version(module: bytes, used: Iterable[Entry]) -> tuple[int, int]:
    """The first version that has the opcodes and enumerants `used`, and whose rules the declarations follow."""
    words = unpack(module)
    extensions: set[str] = set()
    interface: set[int] = set()
    needed = {(1, 0)}
    with suppress(InvalidSpirv):  # words written as !123 need not be whole instructions
        for opcode, offset, end in instructions(words, until=op.Function):
            if opcode == op.Extension:
                extensions.add((string_at(module, offset + 1, end) or b"").decode(errors="replace"))
            elif opcode == op.ExtInstImport:
                non_semantic = module.startswith(b"NonSemantic.", 4 * (offset + 2))
                if non_semantic and "SPV_KHR_non_semantic_info" not in extensions:
                    needed.add((1, 6))
            elif opcode == op.EntryPoint:
                name = string_at(module, offset + 3, end) or b""
                interface.update(words[offset + 4 + len(name) // 4 : end])
            elif opcode in (op.Variable, op.UntypedVariableKHR) and end - offset >= 4:
                listed = words[offset + 2] in interface
                if listed and words[offset + 3] not in (StorageClass.Input, StorageClass.Output):
                    needed.add((1, 4))
    needed.update(_EXTENSION_VERSIONS.get(extension, (1, 0)) for extension in extensions)
    needed.update(entry.version for entry in used if entry.version and extensions.isdisjoint(_extensions_of(entry)))
    return max(needed)


def _extensions_of(entry: Entry) -> list[str]:
    """The extensions that give an entry ahead of its version. The grammar often names them only on its capability."""
    extensions = list(entry.extensions)
    for name in entry.capabilities:
        capability = grammar.KINDS["Capability"].by_name[name]
        if capability.version == entry.version:
            extensions += capability.extensions
    return extensions
