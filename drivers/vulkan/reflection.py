"""What a pipeline layout needs to know of a module. It reads SPIR-V itself, so that it can check the translator."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from drivers.errors import Unsupported, UsageError
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, Dim, StorageClass
from vtn.spirv.stages import STAGES
from vtn.spirv.words import instructions, string_at, unpack

# The operands of each instruction that can name a resource variable.
_POINTER_OPERANDS = {
    **dict.fromkeys((op.Store, op.CopyMemory, op.CopyMemorySized), slice(0, 2)),
    **dict.fromkeys((op.Load, op.ImageTexelPointer, op.ArrayLength, op.CopyObject, op.Bitcast), slice(2, 3)),
    **dict.fromkeys((op.AccessChain, op.InBoundsAccessChain, op.PtrAccessChain), slice(2, 3)),
    **dict.fromkeys((op.UntypedAccessChainKHR, op.UntypedInBoundsAccessChainKHR), slice(3, 4)),
    **dict.fromkeys((op.UntypedPtrAccessChainKHR, op.UntypedArrayLengthKHR), slice(3, 4)),
    **dict.fromkeys((op.FunctionCall, op.Select, op.Phi, op.PtrEqual, op.PtrNotEqual, op.PtrDiff), slice(2, None)),
    op.ReturnValue: slice(0, 1),
}
_TOP_LEVEL = op.TypeAccelerationStructureKHR
_DIMS = {Dim.Dim1D: "1d", Dim.Dim3D: "3d", Dim.Cube: "cube"}


@dataclass(frozen=True)
class Resource:
    """A binding that the entry point uses. `type` is a VkDescriptorType; a `count` of 0 is left to the caller."""

    type: str
    count: int
    view_types: tuple[str, ...] = ()

    def sharing(self, other: "Resource | None", what: str) -> "Resource":
        """One descriptor for two variables at a binding, as HLSL's register(t1) and register(s1) are."""
        if other is None:
            return self
        types = {self.type, other.type}
        if len(types) > 1 and not types <= {"sampler", "sampled_image", "combined_image_sampler"}:
            both = " and a ".join(sorted(types)).replace("_", " ")
            raise UsageError(f"{what} is both a {both}, which no one descriptor can be")
        count = max(self.count, other.count) if self.count and other.count else 0
        kind = self.type if len(types) == 1 else "combined_image_sampler"
        return Resource(kind, count, tuple(dict.fromkeys(other.view_types + self.view_types)))


class Reflection:
    def __init__(self, module: bytes, stage: str, entry_point: str | None) -> None:
        self._definitions: dict[int, tuple[int, Sequence[int]]] = {}
        self._decorations: dict[int, dict[int, int]] = defaultdict(dict)
        self._uses: dict[int, set[int]] = defaultdict(set)
        entries = self._read(module, stage)
        chosen = [name for name in entries if entry_point in (None, name)]
        if len(chosen) != 1:
            raise UsageError(f"name one {stage} entry point; the module has: {', '.join(entries) or 'none'}")
        self.entry_point = chosen[0]
        try:
            self.resources = self._resources(entries[self.entry_point])
        except (KeyError, IndexError):
            raise UsageError("the module's resources are malformed") from None

    def _read(self, module: bytes, stage: str) -> dict[str, int]:
        words = unpack(module)
        entries, function = {}, 0
        for opcode, offset, end in instructions(words):
            operands = words[offset + 1 : end]
            if opcode == op.Function and len(operands) > 1:
                function = operands[1]
            elif function:
                self._uses[function].update(operands[_POINTER_OPERANDS.get(opcode, slice(0))])
            elif len(operands) < 1 + (opcode not in (op.TypeBool, op.TypeSampler, op.TypeStruct, _TOP_LEVEL)):
                pass
            elif opcode == op.EntryPoint and STAGES.get(operands[0]) == stage:
                entries[(string_at(module, offset + 3, end) or b"").decode(errors="replace")] = operands[1]
            elif opcode == op.Decorate:
                self._decorations[operands[0]][operands[1]] = operands[-1]
            elif opcode == op.GroupDecorate:
                for target in operands[1:]:
                    self._decorations[target].update(self._decorations[operands[0]])
            elif op.TypeVoid <= opcode <= op.TypePointer or opcode == _TOP_LEVEL:
                self._definitions[operands[0]] = opcode, operands
            elif op.Constant <= opcode <= op.SpecConstant or opcode in (op.Variable, op.UntypedVariableKHR):
                self._definitions[operands[1]] = opcode, operands
        return entries

    def _resources(self, entry: int) -> list[tuple[tuple[int, int], Resource]]:
        reached, seen = [entry], {entry}
        for function in reached:  # doubles as the queue
            reached += sorted(self._uses[function] - seen)
            seen |= self._uses[function]
        return [
            ((decorations.get(Decoration.DescriptorSet, 0), decorations[Decoration.Binding]), self._resource(target))
            for target in reached
            if Decoration.Binding in (decorations := self._decorations.get(target, {}))
        ]

    def _resource(self, variable: int) -> Resource:
        opcode, (pointer, _, storage, *rest) = self._definitions[variable]
        type_id = self._definitions[pointer][1][2] if opcode == op.Variable else rest[0]
        kind, operands = self._definitions[type_id]
        count = 1
        if kind in (op.TypeArray, op.TypeRuntimeArray):
            length = self._definitions.get(operands[2]) if kind == op.TypeArray else None
            count = length[1][2] if length and length[0] == op.Constant else 0
            type_id = operands[1]
            kind, operands = self._definitions.get(type_id, (0, ()))
        if kind == op.TypeStruct:
            uniform = storage == StorageClass.Uniform and Decoration.BufferBlock not in self._decorations.get(
                type_id, {}
            )
            return Resource("uniform_buffer" if uniform else "storage_buffer", count)
        if kind == op.TypeSampler:
            return Resource("sampler", count)
        if kind == _TOP_LEVEL:
            return Resource("acceleration_structure_khr", count)
        if kind not in (op.TypeImage, op.TypeSampledImage):
            raise Unsupported("only buffers, images, samplers and top levels can be bound on a real device")
        _, _, dim, _, arrayed, _, sampled, *_ = operands if kind == op.TypeImage else self._definitions[operands[1]][1]
        if dim == Dim.SubpassData:
            raise Unsupported("input attachments are not bound on a real device")
        if dim == Dim.Buffer:
            return Resource("storage_texel_buffer" if sampled == 2 else "uniform_texel_buffer", count)
        alone = "storage_image" if sampled == 2 else "sampled_image"
        view_type = _DIMS.get(dim, "2d") + "_array" * bool(arrayed)
        return Resource(alone if kind == op.TypeImage else "combined_image_sampler", count, (view_type,))
