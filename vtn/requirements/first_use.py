"""Where a module first uses a capability, which tells a reader more than its OpCapability does."""

from __future__ import annotations

from functools import cache

from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, StorageClass
from vtn.spirv.text.disassembler import Decoder
from vtn.spirv.words import instructions

_NUMBER_TYPES = {
    (op.TypeInt, 8): Capability.Int8,
    (op.TypeInt, 16): Capability.Int16,
    (op.TypeInt, 64): Capability.Int64,
    (op.TypeFloat, 16): Capability.Float16,
    (op.TypeFloat, 64): Capability.Float64,
}
_SMALL_STORAGE = {  # the capabilities for 8 and for 16 bits
    StorageClass.StorageBuffer: ({Capability.StorageBuffer8BitAccess}, {Capability.StorageBuffer16BitAccess}),
    StorageClass.Uniform: (
        {Capability.UniformAndStorageBuffer8BitAccess},
        {Capability.StorageBuffer16BitAccess, Capability.UniformAndStorageBuffer16BitAccess},
    ),
    StorageClass.PushConstant: ({Capability.StoragePushConstant8}, {Capability.StoragePushConstant16}),
    StorageClass.Input: (set(), {Capability.StorageInputOutput16}),
    StorageClass.Output: (set(), {Capability.StorageInputOutput16}),
}
_SMALL_STORAGE[StorageClass.PhysicalStorageBuffer] = _SMALL_STORAGE[StorageClass.StorageBuffer]
_PASSES_ON = (op.TypeVector, op.TypeMatrix, op.TypeSampledImage, op.Constant, op.ConstantComposite)


def first_uses(module: bytes) -> dict[int, int]:
    """For each capability, the word of the first instruction that uses it: one in a function, if there is any."""
    decoder = Decoder(module)
    words = decoder.words
    carried: dict[str, set[int]] = {}  # by an id, such as "%7": what any instruction that mentions it uses
    in_declarations: dict[int, int] = {}
    found = in_declarations
    for opcode, offset, end in instructions(words):
        result, text = decoder.decode(offset, end)
        if opcode == op.Function and found is in_declarations:
            found = {}
        if decoder.fits and opcode != op.Capability:
            decoder.declare(offset, end)
            tokens = text.partition('"')[0].replace("|", " ").split()
            used = {number for token in tokens for number in _enabling(opcode).get(token, ())}
            inherited = {number for token in tokens for number in carried.get(token, ())}
            if opcode in (op.TypeInt, op.TypeFloat) and len(tokens) == (3 if opcode == op.TypeInt else 2):
                used.add(_NUMBER_TYPES.get((opcode, words[offset + 2]), Capability.Shader))
            elif opcode == op.TypePointer and words[offset + 2] in _SMALL_STORAGE:
                eight, sixteen = _SMALL_STORAGE[words[offset + 2]]
                used |= eight if Capability.Int8 in inherited else set()
                used |= sixteen if inherited & {Capability.Int16, Capability.Float16} else set()
            if found is not in_declarations or opcode in _PASSES_ON:
                used |= inherited
            if found is in_declarations and (result or opcode == op.Decorate):
                carried.setdefault(result.removesuffix(" = ") or tokens[1], set()).update(used)
            for number in used - found.keys():
                found[number] = offset
    return in_declarations | found


@cache
def _enabling(opcode: int) -> dict[str, list[int]]:
    """The capabilities behind an instruction's name, and behind each enumerant that it can take."""
    instruction = grammar.INSTRUCTIONS.by_number[opcode]
    kinds = {operand.kind for operand in instruction.operands}
    kinds |= {"BuiltIn"} if "Decoration" in kinds else set()
    entries = [instruction, *(entry for kind in sorted(kinds) for entry in grammar.KINDS[kind].by_number.values())]
    numbers = grammar.KINDS["Capability"].by_name
    return {entry.name: [numbers[name].number for name in entry.capabilities] for entry in entries}
