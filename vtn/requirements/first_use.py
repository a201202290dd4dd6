"""Where a module first uses a capability or a declaration, which tells a reader more than the declaration does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability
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
    "StorageBuffer": ({Capability.StorageBuffer8BitAccess}, {Capability.StorageBuffer16BitAccess}),
    "Uniform": (
        {Capability.UniformAndStorageBuffer8BitAccess},
        {Capability.StorageBuffer16BitAccess, Capability.UniformAndStorageBuffer16BitAccess},
    ),
    "PushConstant": ({Capability.StoragePushConstant8}, {Capability.StoragePushConstant16}),
    "Input": (set(), {Capability.StorageInputOutput16}),
    "Output": (set(), {Capability.StorageInputOutput16}),
}
_SMALL_STORAGE["PhysicalStorageBuffer"] = _SMALL_STORAGE["StorageBuffer"]
_ID_OR_STRING = re.compile(r'(%[0-9]+)|"(?:[^"\\]|\\.)*"', re.DOTALL)
_PASSES_ON = (op.TypeVector, op.TypeMatrix, op.TypeSampledImage, op.Constant, op.ConstantComposite)


class Line(NamedTuple):
    """One instruction as assembly."""

    word: int
    opcode: int
    result: str  # such as "%7", or ""
    text: str  # all that follows the result
    ids: list[str]  # those in the text


def lines_of(module: bytes) -> Iterator[Line]:
    """An instruction that does not fit the grammar is left out."""
    decoder = Decoder(module)
    for opcode, start, end in instructions(decoder.words):
        result, text = decoder.decode(start, end)
        if decoder.fits:
            decoder.declare(start, end)
            ids = list(filter(None, _ID_OR_STRING.findall(text)))
            yield Line(start, opcode, result.removesuffix(" = "), text, ids)


def first_uses(lines: list[Line]) -> dict[int, int]:
    """For each capability, the word of the first instruction that uses it: one in a function, if there is any."""
    carried: dict[str, set[int]] = {}  # by id: what any instruction that mentions it uses
    in_declarations: dict[int, int] = {}
    found = in_declarations
    for word, opcode, result, text, ids in lines:
        if opcode == op.Function and found is in_declarations:
            found = {}
        if opcode == op.Capability:
            continue
        tokens = text.partition('"')[0].replace("|", " ").split()
        used = {number for token in tokens for number in _enabling(opcode).get(token, ())}
        inherited = {number for id_ in ids for number in carried.get(id_, ())}
        if opcode in (op.TypeInt, op.TypeFloat) and len(tokens) == (3 if opcode == op.TypeInt else 2):
            used.add(_NUMBER_TYPES.get((opcode, int(tokens[1])), Capability.Shader))
        elif opcode == op.TypePointer and tokens[1] in _SMALL_STORAGE:
            eight, sixteen = _SMALL_STORAGE[tokens[1]]
            used |= eight if Capability.Int8 in inherited else set()
            used |= sixteen if inherited & {Capability.Int16, Capability.Float16} else set()
        if found is not in_declarations or opcode in _PASSES_ON:
            used |= inherited
        if found is in_declarations and (result or opcode == op.Decorate):
            carried.setdefault(result or ids[0], set()).update(used)
        for number in used - found.keys():
            found[number] = word
    return in_declarations | found


def first_mention(lines: list[Line], word: int) -> int:
    """The first instruction of a function that mentions what is declared at `word`, or anything made from that."""
    wanted: set[str] = set()
    in_function = False
    for line in lines:
        in_function = in_function or line.opcode == op.Function
        if line.word == word:
            if in_function:
                break
            wanted.update([line.result] if line.result else line.ids[:1])
        elif in_function and (line.result in wanted or not wanted.isdisjoint(line.ids)):
            return line.word
        elif line.result and line.opcode != op.ExtInst and not wanted.isdisjoint(line.ids):
            wanted.add(line.result)
    return word


@cache
def _enabling(opcode: int) -> dict[str, list[int]]:
    """The capabilities behind an instruction's name, and behind each enumerant that it can take."""
    instruction = grammar.INSTRUCTIONS.by_number[opcode]
    kinds = {operand.kind for operand in instruction.operands}
    kinds |= {"BuiltIn"} if "Decoration" in kinds else set()
    entries = [instruction, *(entry for kind in sorted(kinds) for entry in grammar.KINDS[kind].by_number.values())]
    numbers = grammar.KINDS["Capability"].by_name
    return {entry.name: [numbers[name].number for name in entry.capabilities] for entry in entries}
