"""What the module may use, and what it must declare for that.

A translated shader carries the version, capabilities and extensions of its module. They settle which form an operation
takes where SPIR-V has several, so the output needs nothing new. What a pass or a text adds is declared by the grammar.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from nir.enums import Base
from vtn.emit.core.numbers import NumberMap
from vtn.errors import EmitError
from vtn.spirv import grammar
from vtn.spirv.generated.enums import Capability
from vtn.spirv.generated.shapes import IMPLIED_CAPABILITIES


class Needs:
    """The kinds of thing that a module notes as it uses them. A need is one of these plus the thing's number."""

    capability: Final = 0
    model: Final = 1 << 20
    opcode: Final = 2 << 20
    mode: Final = 3 << 20
    storage: Final = 4 << 20
    decoration: Final = 5 << 20
    built_in: Final = 6 << 20
    dim: Final = 7 << 20
    format: Final = 8 << 20
    image_operand: Final = 9 << 20
    group_operation: Final = 10 << 20
    extension: Final = 11 << 20  # Its number is its place in _EXTENSIONS.
    version: Final = 12 << 20  # Its number is the minor version.


_KINDS = "ExecutionMode StorageClass Decoration BuiltIn Dim ImageFormat ImageOperands GroupOperation"
_CAPABILITIES = grammar.KINDS["Capability"]
_TABLES = [
    _CAPABILITIES,
    grammar.KINDS["ExecutionModel"],
    grammar.INSTRUCTIONS,
    *map(grammar.KINDS.__getitem__, _KINDS.split()),
]

# The extensions that the grammar ties to no opcode or enumerant, and the minor version that made each core.
_EXTENSIONS = [("SPV_KHR_non_semantic_info", 6), ("SPV_KHR_physical_storage_buffer", 5)]
NON_SEMANTIC: Final[int] = Needs.extension
POINTERS_FROM_VECTORS: Final[int] = Needs.extension + 1

_LEAST_VERSIONS = {"SPV_KHR_ray_tracing": 4, "SPV_EXT_mesh_shader": 4, "SPV_KHR_workgroup_memory_explicit_layout": 4}
_OTHER_APIS = {"Kernel", "Addresses", "Groups"}

# The capability that arithmetic on each type needs.
ARITHMETIC: Final[dict[int, int]] = {
    **dict.fromkeys((Base.int8_t, Base.uint8_t), Capability.Int8),
    **dict.fromkeys((Base.int16_t, Base.uint16_t), Capability.Int16),
    **dict.fromkeys((Base.int64_t, Base.uint64_t), Capability.Int64),
    **dict.fromkeys((Base.e4m3fn_t, Base.e5m2_t), Capability.Float8EXT),
    Base.float16_t: Capability.Float16,
    Base.double: Capability.Float64,
    Base.bfloat16_t: Capability.BFloat16TypeKHR,
}
_STORAGE_8 = {
    Capability.StorageBuffer8BitAccess,
    Capability.StoragePushConstant8,
    Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
}
_STORAGE_16 = {
    Capability.StorageBuffer16BitAccess,
    Capability.StoragePushConstant16,
    Capability.StorageInputOutput16,
    Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
}
_STORED = {
    **dict.fromkeys((Base.int8_t, Base.uint8_t), _STORAGE_8),
    **dict.fromkeys((Base.int16_t, Base.uint16_t, Base.float16_t), _STORAGE_16),
}
_STORAGE_BUFFER_EXTENSIONS = {"SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers"}


def _entry(need: int) -> grammar.Entry:
    return _TABLES[need >> 20].by_number[need & 0xFFFFF]


def _numbers(capabilities: Iterable[str]) -> list[int]:
    return [_CAPABILITIES.by_name[name].number for name in capabilities]


def _implied(capabilities: Iterable[int]) -> set[int]:
    return set().union(*(IMPLIED_CAPABILITIES[capability] for capability in capabilities))


def _is_vendors(name: str) -> bool:
    return any(vendor in name for vendor in ("NV", "AMD", "INTEL"))


class Target:
    """`minor` is the minor version of SPIR-V, and `names` are those of capabilities and extensions."""

    def __init__(self, minor: int, names: list[str]) -> None:
        self.minor = minor
        self.extensions = [name for name in names if name.startswith("SPV_")]
        names = [name for name in names if not name.startswith("SPV_")]
        if unknown := set(names) - _CAPABILITIES.by_name.keys():
            raise EmitError(f"the shader's spirv_declares has {min(unknown)!r}, which is no capability or extension")
        self.capabilities = list(dict.fromkeys([Capability.Shader, *_numbers(names)]))
        self.enabled = _implied(self.capabilities)
        self.has_storage_buffer_class = minor >= 3 or not _STORAGE_BUFFER_EXTENSIONS.isdisjoint(self.extensions)
        # A bit for each `Base` that may be loaded, stored and converted, and nothing else.
        self.storage_only = sum(
            1 << base for base, any_ in _STORED.items() if any_ & self.enabled and ARITHMETIC[base] not in self.enabled
        )
        self._chosen: dict[tuple[int, tuple[int, ...]], int] = {}
        self._own = minor, self.capabilities, self.extensions
        self._met: set[int] = set()  # These needs are known to add nothing to the module's own declarations.
        self.met = NumberMap()  # It has the same. Other threads may be reading it, so it is replaced and never changed.

    def allows(self, need: int) -> bool:
        """Whether the shader's own module could have used it."""
        entry = _entry(need)
        if entry.capabilities and self.enabled.isdisjoint(_numbers(entry.capabilities)):
            return False
        return not entry.extensions or self._is_available(entry, self.extensions)

    def _is_available(self, entry: grammar.Entry, extensions: list[str]) -> bool:
        is_core = entry.version is not None and entry.version[1] <= self.minor
        return is_core or any(name in extensions for name in entry.extensions)

    def choose(self, kind: int, numbers: tuple[int, ...]) -> int:
        """Of the forms of one thing, the first that is allowed, or else the first that is no vendor's."""
        if (kind, numbers) not in self._chosen:

            def rank(number: int) -> tuple[bool, bool, bool]:
                entry = _entry(kind + number)
                is_foreign = bool(entry.capabilities) and _OTHER_APIS.issuperset(entry.capabilities)
                return not self.allows(kind + number), is_foreign, _is_vendors(entry.name)

            self._chosen[kind, numbers] = min(numbers, key=rank)
        return self._chosen[kind, numbers]

    def declarations(self, needs: set[int]) -> tuple[int, list[int], list[str]]:
        """The least minor version, the capabilities and the extensions of a module with these needs."""
        if not needs:
            return self._own
        declared = self._declare(needs)
        if declared == self._own:
            self._met = self._met | needs
            met = NumberMap()
            for need in self._met:
                met.add(need, 1)
            self.met = met
        return declared

    def _declare(self, needs: set[int]) -> tuple[int, list[int], list[str]]:
        minor, capabilities, extensions = self.minor, self.capabilities.copy(), self.extensions.copy()
        entries = []
        for need in sorted(needs):  # Capabilities come first, and may so serve the rest.
            if need >= Needs.version:
                minor = max(minor, need - Needs.version)
            elif need >= Needs.extension:
                name, core_in = _EXTENSIONS[need - Needs.extension]
                extensions += [name] * (self.minor < core_in and name not in extensions)
            else:
                entry = _entry(need)
                enabling = [entry.name] if need < Needs.model else entry.capabilities
                if enabling and _implied(capabilities).isdisjoint(_numbers(enabling)):
                    name = min(enabling, key=lambda name: (name in _OTHER_APIS, _is_vendors(name)))
                    entries.append(_CAPABILITIES.by_name[name])
                    capabilities.append(entries[-1].number)
                if need >= Needs.model and (entry.extensions or not entry.capabilities):
                    entries.append(entry)
        for entry in entries:
            if not self._is_available(entry, extensions):
                if entry.extensions:
                    extensions.append(min(entry.extensions, key=lambda name: (_is_vendors(name), "KHR" not in name)))
                    minor = max(minor, _LEAST_VERSIONS.get(extensions[-1], 0))
                elif entry.version:
                    minor = max(minor, entry.version[1])
        return minor, capabilities, extensions


@lru_cache(maxsize=256)
def target_for(minor: int, declared: bytes) -> Target:
    """The shaders of one program declare much the same."""
    return Target(minor, declared.decode(errors="replace").replace(",", " ").split())
