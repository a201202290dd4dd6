"""Seeded mutation of SPIR-V modules, from single bits to new instructions drawn from the grammar."""

import random
import struct
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from vtn.errors import InvalidSpirv
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import FPEncoding, StorageClass
from vtn.spirv.generated.shapes import SHAPES
from vtn.spirv.words import HEADER_WORDS, instructions, unpack

Instruction = tuple[int, ...]  # the opcode, then the operands; the word count is added last

ODD_WORDS = [
    *(0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 4096, 16383, 0xFFFF, 0x10000),
    *(0x3FFFFF, 1 << 30, 0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF),
]
ENTRIES = grammar.INSTRUCTIONS.by_number
DECLARATIONS = ("Type-Declaration", "Constant-Creation")
PREAMBLE = ("Annotation", "Mode-Setting", "Debug", "Extension")
BRANCHES = (op.Branch, op.BranchConditional, op.Switch, op.LoopMerge, op.SelectionMerge, op.Phi)
ENDINGS = (op.Branch, op.BranchConditional, op.Switch, op.Return, op.ReturnValue, op.Kill, op.Unreachable)
SCALARS = [
    *((op.TypeInt, bits, signed) for bits in (8, 16, 32, 32, 64) for signed in (0, 1)),
    *((op.TypeFloat, bits) for bits in (16, 32, 64) * 2),
    *((op.TypeBool,), (op.TypeFloat, 16, FPEncoding.BFloat16KHR), (op.TypeFloat, 8, FPEncoding.Float8E4M3EXT)),
]
OPAQUE = (op.TypeVoid, op.TypeSampler, op.TypeAccelerationStructureKHR, op.TypeRayQueryKHR, op.TypeEvent)
GROUPS = defaultdict(list)
for _entry in ENTRIES.values():
    GROUPS[_entry.group].append(_entry)
IN_PREAMBLE = [entry for entry in ENTRIES.values() if entry.group in PREAMBLE]
IN_DECLARATIONS = [entry for entry in ENTRIES.values() if entry.group in DECLARATIONS or "OpType" in entry.name]
IN_FUNCTIONS = [entry for entry in ENTRIES.values() if entry not in IN_PREAMBLE and entry not in IN_DECLARATIONS]
ENUMERANTS = {name: list(kind.by_number.values()) for name, kind in grammar.KINDS.items()}


def result_at(instruction: Instruction) -> int:
    """Where an instruction has its result id, or 0."""
    has_type, has_result, *_ = SHAPES.get(instruction[0], (False, False, 0))
    return has_type + 1 if has_result and has_type + 1 < len(instruction) else 0


def encode(instruction: Instruction) -> bytes:
    return struct.pack(f"<HH{len(instruction) - 1}I", instruction[0], len(instruction), *instruction[1:])


def cut(module: bytes) -> list[Instruction]:
    """Its instructions, up to the first whose word count is impossible."""
    words, found = unpack(module), []
    with suppress(InvalidSpirv):
        for opcode, start, end in instructions(words):
            found.append((opcode, *words[start + 1 : end]))
    return found


class Seed:
    """A module to mutate. `focus` is the word offset of an instruction that deserves most of the attention."""

    def __init__(self, module: bytes, focus: int = 0) -> None:
        self.module, self.focus = module, focus

    @cached_property
    def index(self) -> "Index":
        return Index(self)


def one_for_each_instruction(seeds: list[Seed]) -> list[Seed]:
    """For each opcode or extended instruction, and each length of it, the smallest seed, with that as its focus."""
    found: dict[object, Seed] = {}
    for seed in sorted(seeds, key=lambda each: len(each.module)):
        word = HEADER_WORDS
        for words in cut(seed.module):
            kind = words[0], words[4:5] if words[0] == op.ExtInst else (), min(len(words), 9)
            found.setdefault(kind, Seed(seed.module, word))
            word += len(words)
    return list(found.values())


class Index:
    """A seed's instructions, and its ids by what they could stand in for."""

    def __init__(self, seed: Seed) -> None:
        self.header = list(unpack(seed.module[: 4 * HEADER_WORDS]))
        self.instructions = cut(seed.module)
        self.encoded = [encode(instruction) for instruction in self.instructions]
        self.peers: dict[int, list[int]] = {}  # of an id: those of the same type, or that the same opcode made
        self.types: dict[int, int] = {}
        self.storage: dict[int, int] = {}  # of each pointer type
        self.by_opcode: dict[int, list[int]] = defaultdict(list)  # places in `instructions`
        self.type_ids, self.constants, self.labels = [], [], []
        self.focus = None
        classes, word = defaultdict(list), HEADER_WORDS
        for place, instruction in enumerate(self.instructions):
            opcode, at = instruction[0], result_at(instruction)
            self.by_opcode[opcode].append(place)
            if word == seed.focus:
                self.focus = place
            word += len(instruction)
            if opcode == op.TypePointer and len(instruction) > 2:
                self.storage[instruction[1]] = instruction[2]
            if at:
                id_ = instruction[at]
                self.peers[id_] = classes[instruction[1] if at == 2 and opcode != op.Function else -opcode]
                self.peers[id_].append(id_)
                if at == 2:
                    self.types[id_] = instruction[1]
                if ENTRIES[opcode].group == "Constant-Creation" or opcode == op.Variable:
                    self.constants.append(id_)
                elif at == 1:
                    (self.labels if opcode == op.Label else self.type_ids).append(id_)
        self.ids = list(self.peers) or [1]
        self.places = list(self.by_opcode.values())
        self.first_function = min(self.by_opcode.get(op.Function, [len(self.instructions)]))
        idle = (*BRANCHES, *ENDINGS, op.Label, op.Function, op.FunctionParameter, op.FunctionEnd, op.Variable)
        self.working = [
            places
            for opcode, places in self.by_opcode.items()
            if places[0] > self.first_function and opcode not in idle
        ]


class Mutant:
    """One mutation of a seed. Each step replaces a place with any number of instructions, so places stay put."""

    def __init__(self, rng: random.Random, seed: Seed, donor: Seed) -> None:
        self.rng, self.index, self.donor = rng, seed.index, donor.index
        self.header, self.encoded = self.index.header.copy(), self.index.encoded.copy()
        self.declarations: list[bytes] = []
        self.storage = self.index.storage.copy()

    def module(self) -> bytes:
        rng = self.rng
        if not self.encoded or rng.random() < 0.1:
            return self.damaged(bytearray(struct.pack("<5I", *self.header) + b"".join(self.encoded)))
        for step in rng.choices(STEPS, k=rng.choice((1, 1, 1, 1, 2, 2, 3, 6))):
            place = self.place()
            step(self, place, list(self.index.instructions[place]))
        self.encoded.insert(self.index.first_function, b"".join(self.declarations))
        return struct.pack("<5I", *self.header) + b"".join(self.encoded)

    def damaged(self, module: bytearray) -> bytes:
        """What a bad disk or a bad copy does: it knows nothing of instructions."""
        rng = self.rng
        at = rng.randrange(len(module))
        match rng.randrange(6):
            case 0:
                del module[rng.choice((at, at & ~3)) :]
            case 1:
                del module[at & ~3 : (at & ~3) + 4 * rng.randint(1, 3)]
            case 2:
                module[at & ~3 : (at & ~3) + rng.choice((0, 4))] = struct.pack("<I", self.number(0))
            case 3:
                module[at] = rng.randrange(256)
            case _:
                module[at] ^= 1 << rng.randrange(8)
        return bytes(module)

    # Choices

    def place(self) -> int:
        """Half of the time every opcode has the same chance, so that the rare ones get their share."""
        rng, index = self.rng, self.index
        if index.focus is not None and rng.random() < 0.7:
            return index.focus
        return rng.choice(rng.choice(index.places)) if rng.random() < 0.5 else rng.randrange(len(self.encoded))

    def number(self, old: int) -> int:
        rng = self.rng
        near = (old + 1, old - 1, old ^ 1 << rng.randrange(32), rng.randrange(64), rng.getrandbits(32))
        return rng.choice(rng.choice((near, ODD_WORDS))) & 0xFFFFFFFF

    def any_of(self, ids: list[int]) -> int:
        return self.rng.choice(ids or self.index.ids)

    def value(self, place: int) -> int:
        """Mostly one that is in scope."""
        for _ in range(4 if self.rng.random() < 0.7 else 0):
            instruction = self.index.instructions[max(place - self.rng.randint(1, 12), 0)]
            if result_at(instruction) == 2:
                return instruction[2]
        return self.any_of(self.index.constants)

    def new_id(self) -> int:
        self.header[3] = self.header[3] + 1 & 0xFFFFFFFF
        return self.header[3] - 1 & 0xFFFFFFFF

    def put(self, place: int, *instructions: list[int]) -> None:
        self.encoded[place] = b"".join(encode(tuple(instruction[:0xFFFF])) for instruction in instructions)

    # Instructions from the grammar

    def invented(self, entry: grammar.Entry, place: int) -> list[int]:
        words = [entry.number, *self.operands(entry.operands, place)]
        if result_at(tuple(words)) == 2 and self.rng.random() < 0.5:
            words[1] = self.index.types.get(self.rng.choice(words[2:]), words[1])
        return words

    def operands(self, operands: tuple[grammar.Operand, ...], place: int) -> list[int]:
        counts = {"": (1,), "?": (0, 1), "*": (0, 1, 1, 2, 2, 3, 4)}
        repeated = [operand for operand in operands for _ in range(self.rng.choice(counts[operand.quantifier]))]
        return [word for operand in repeated for word in self.operand(operand.kind, operand.name, place)]

    def operand(self, kind: str, name: str, place: int) -> list[int]:
        rng, index = self.rng, self.index
        if kind == "IdResult":
            return [self.new_id()]
        if kind == "IdResultType" or (kind == "IdRef" and "Type" in name):
            return [self.any_of(index.type_ids)]
        if kind == "IdRef":
            return [self.any_of(index.ids) if "Target" in name or rng.random() < 0.1 else self.value(place)]
        if kind in grammar.ID_KINDS:
            return [self.any_of(index.constants)]
        if kind == "LiteralString":
            return list(unpack(rng.choice((b"\0\0\0\0", b"a b\0", b'"\\\n\xff\0\0\0\0', b"%d%s%v4f\0\0\0\0"))))
        if kind == "LiteralSpecConstantOpInteger":
            entry = rng.choice(IN_FUNCTIONS[:200])
            return [entry.number, *self.operands(entry.operands[2:], place)]
        if grammar.KINDS[kind].bases:
            return [word for base in grammar.KINDS[kind].bases for word in self.operand(base, "", place)]
        if not ENUMERANTS[kind]:
            return [rng.randrange(5) if rng.random() < 0.6 else self.number(0)]
        count = rng.randint(1, 2) if grammar.KINDS[kind].category == "BitEnum" else 1
        chosen = sorted(set(rng.choices(ENUMERANTS[kind], k=count)), key=lambda entry: entry.number)
        parameters = [word for entry in chosen for word in self.operands(entry.operands, place)]
        return [sum(entry.number for entry in chosen), *parameters]

    # Types and values that the seed lacks

    def declare(self, opcode: int, *operands: int) -> int:
        """`operands` lacks the result."""
        id_, at = self.new_id(), int(SHAPES[opcode][0])
        self.declarations.append(encode((opcode, *operands[:at], id_, *operands[at:])))
        return id_

    def new_number(self, *choices: int) -> int:
        return self.declare(op.Constant, self.declare(op.TypeInt, 32, 0), self.rng.choice(choices))

    def new_type(self, depth: int = 0) -> int:
        rng = self.rng
        scalar = self.declare(*rng.choice(SCALARS))
        part = self.new_type(depth + 1) if depth < 2 and rng.random() < 0.5 else scalar
        match rng.randrange(16):
            case 0 | 1 | 2 | 3:
                return scalar
            case 4 | 5 | 6:
                return self.declare(op.TypeVector, scalar, rng.choice((2, 2, 3, 4, 4, 8, 16)))
            case 7:
                return self.declare(op.TypeVectorIdEXT, scalar, self.new_number(1, 2, 5, 17))
            case 8:
                column = self.declare(op.TypeVector, self.declare(op.TypeFloat, 32), rng.randint(2, 4))
                return self.declare(op.TypeMatrix, column, rng.randint(2, 4))
            case 9:
                return self.declare(op.TypeArray, part, self.new_number(1, 2, 3, 4, 300))
            case 10:
                return self.declare(op.TypeStruct, *rng.choices((part, scalar), k=rng.randrange(4)))
            case 11:
                return self.pointer_to(part, rng.choice(ENUMERANTS["StorageClass"]).number)
            case 12:
                sizes = self.new_number(3), self.new_number(8, 16), self.new_number(16), self.new_number(0, 1, 2)
                return self.declare(op.TypeCooperativeMatrixKHR, scalar, *sizes)
            case 13:
                dim, texel = rng.randrange(7), self.declare(*rng.choice(SCALARS[:-3]))
                arrayed, multisampled = rng.randrange(2), rng.randrange(2) * (dim == 1)
                image = self.declare(op.TypeImage, texel, dim, 0, arrayed, multisampled, rng.randrange(3), 0)
                return rng.choice((image, self.declare(op.TypeSampledImage, image)))
            case 14:
                return self.declare(*rng.choice([(op.TypeRuntimeArray, part), *((opaque,) for opaque in OPAQUE)]))
        return self.any_of(self.index.type_ids)

    def pointer_to(self, type_: int, storage: int) -> int:
        pointer = self.declare(op.TypePointer, storage, type_)
        self.storage[pointer] = storage
        return pointer

    def new_value(self, type_: int) -> int:
        if type_ in self.storage and self.rng.random() < 0.8:
            return self.declare(op.Variable, type_, self.storage[type_])
        return self.declare(self.rng.choice((op.ConstantNull, op.Undef)), type_)

    def like(self, old: int, new: int) -> int:
        """A pointer mostly stays one."""
        storage = self.storage.get(old)
        return self.pointer_to(new, storage) if storage is not None and self.rng.random() < 0.8 else new

    # Steps. Each is given a place and a copy of the instruction there.

    def change_operand(self, place: int, words: list[int]) -> None:
        if len(words) > 1:
            at = self.rng.randrange(1, len(words))
            peer, known = self.any_of(self.index.peers.get(words[at], [])), self.any_of(self.index.ids)
            words[at] = self.rng.choice((peer, peer, known, self.value(place), self.number(words[at])))
            self.put(place, words)

    def change_literal(self, place: int, _: list[int]) -> None:
        """Constants, lengths and decorations are where a small module asks for much."""
        opcode = self.rng.choice((op.Constant, op.Constant, op.Decorate, op.MemberDecorate, op.ExecutionMode))
        place = self.rng.choice(self.index.by_opcode.get(opcode, [place]))
        *words, last = self.index.instructions[place]
        self.put(place, [*words, self.number(last)] if words else [last])

    def change_type(self, place: int, words: list[int]) -> None:
        if len(words) > 1:
            words[1 if result_at(tuple(words)) == 2 else -1] = self.any_of(self.index.type_ids)
            self.put(place, words)

    def retype(self, _place: int, _: list[int]) -> None:
        """Add a copy in which a type is swapped for a new one, in one place or in all, and store its result."""
        rng, index, types = self.rng, self.index, self.index.types
        if not index.working:
            return
        is_focused = index.focus is not None and index.focus > index.first_function
        place = index.focus if is_focused else rng.choice(rng.choice(index.working))
        original = list(index.instructions[place])
        words = original.copy()
        has_type = result_at(tuple(words)) == 2
        typed = {at: types[word] for at, word in enumerate(words) if at and word in types}
        if not typed:
            return
        chosen, new, share = rng.choice(list(typed)), self.new_type(), rng.choice((0, 0.5, 1, 1))
        for at, old in typed.items():
            if at == chosen or rng.random() < share * (1 if old == typed[chosen] else 0.3):
                type_ = self.like(old, new)
                words[1 if has_type and at == 2 else at] = type_ if has_type and at == 2 else self.new_value(type_)
        if rng.random() < 0.3:
            self.swap_opcode(words)
        uses = []
        if has_type:
            words[2] = self.new_id()
            uses = [[op.Store, self.new_value(self.pointer_to(words[1], StorageClass.Private)), words[2]]]
        self.put(place, words, *uses, original)

    def change_enumerant(self, place: int, words: list[int]) -> None:
        operands = ENTRIES[words[0]].operands if words[0] in ENTRIES else ()
        if found := [(at, operand.kind) for at, operand in enumerate(operands, 1) if ENUMERANTS[operand.kind]]:
            at, kind = self.rng.choice(found)
            words[at : None if at == len(operands) else at + 1] = self.operand(kind, "", place)
            self.put(place, words)

    def change_opcode(self, place: int, words: list[int]) -> None:
        self.swap_opcode(words)
        self.put(place, words)

    def swap_opcode(self, words: list[int]) -> None:
        rng = self.rng
        if words[0] == op.ExtInst and len(words) > 4:
            words[4] = rng.randrange(rng.choice((8, 82, 205)))
        else:
            alike = words[0] in ENTRIES and rng.random() < 0.8
            words[0] = rng.choice(GROUPS[ENTRIES[words[0]].group] if alike else IN_FUNCTIONS).number

    def change_length(self, place: int, words: list[int]) -> None:
        at = self.rng.randint(1, len(words))
        longer = [*words, *(self.value(place) for _ in range(self.rng.choice((1, 1, 2, 17))))]
        self.put(place, self.rng.choice((words[:at], words[:at] + words[at + 1 :], longer)))

    def change_stage(self, place: int, _: list[int]) -> None:
        place = self.rng.choice(self.index.by_opcode.get(op.EntryPoint, [place]))
        self.change_enumerant(place, list(self.index.instructions[place]))

    def move(self, place: int, words: list[int]) -> None:
        """Delete, copy or move."""
        rng = self.rng
        to = rng.choice((rng.randrange(len(self.encoded)), max(place - rng.randint(1, 6), 0)))
        if rng.random() < 0.6:
            self.encoded[place] = b""
        elif at := result_at(tuple(words)):
            words[at] = rng.choice((words[at], self.new_id()))
        if rng.random() < 0.6:
            self.encoded[to] += encode(tuple(words))

    def invent(self, place: int, words: list[int]) -> None:
        """Add an instruction that suits the section, or put one in place of this, with the same result."""
        group = ENTRIES[words[0]].group if words[0] in ENTRIES else ""
        section = IN_PREAMBLE if group in PREAMBLE else IN_DECLARATIONS
        made = self.invented(self.rng.choice(IN_FUNCTIONS if place > self.index.first_function else section), place)
        at = result_at(tuple(words))
        if at and at == result_at(tuple(made)) and self.rng.random() < 0.4:
            self.put(place, [made[0], *words[1 : at + 1], *made[at + 1 :]])
        else:
            self.put(place, made, words)

    def decorate(self, place: int, words: list[int]) -> None:
        opcode = self.rng.choice((op.Decorate, op.Decorate, op.MemberDecorate, op.ExecutionMode))
        made, at = self.invented(ENTRIES[opcode], place), result_at(tuple(words))
        entry = self.index.by_opcode.get(op.EntryPoint, [0])[-1]
        if opcode == op.ExecutionMode:
            made[1:2] = self.index.instructions[entry][2:3]
        elif at:
            made[1] = words[at]
        self.encoded[entry] += encode(tuple(made))

    def graft(self, place: int, words: list[int]) -> None:
        """Add an instruction of another module, with our ids in place of its own."""
        donor = self.donor
        made = list(donor.instructions[self.rng.choice(self.rng.choice(donor.places))]) if donor.places else [0]
        result = result_at(tuple(made))
        for at, word in enumerate(made):
            if at and word in donor.peers:
                kind = "IdResult" if at == result else "IdRef" if word in donor.types else "IdResultType"
                made[at] = self.operand(kind, "", place)[0]
        self.put(place, made, words)

    def redirect(self, place: int, _: list[int]) -> None:
        """Change the control-flow graph, and leave all else sound."""
        rng, index = self.rng, self.index
        place = rng.choice(index.by_opcode.get(rng.choice(BRANCHES + ENDINGS), [place]))
        words = list(index.instructions[place])
        one, two, three = (self.any_of(index.labels) for _ in range(3))
        targets = [at for at, word in enumerate(words) if at and word in index.labels]
        if targets and rng.random() < 0.6:
            words[rng.choice(targets)] = one
            self.put(place, words)
        elif words[0] in ENDINGS:
            tests = index.by_opcode.get(op.BranchConditional, [place])
            condition = (*index.instructions[rng.choice(tests)], 1)[1]
            merge = rng.choice(([], [], [[op.SelectionMerge, three, 0]], [[op.LoopMerge, three, two, 0]]))
            switch = [op.Switch, self.value(place), one, 1, two, 2, three]
            endings = ([op.Branch, one], [op.BranchConditional, condition, one, two], switch, words, words)
            self.put(place, *merge, rng.choice((*endings, [rng.choice((op.Return, op.Kill, op.Unreachable))])))
        else:
            self.put(place)


STEPS = [
    *[Mutant.change_operand] * 6,
    *[Mutant.retype] * 12,
    *[Mutant.invent, Mutant.redirect, Mutant.change_opcode] * 3,
    *[Mutant.change_literal, Mutant.change_type, Mutant.change_enumerant, Mutant.decorate] * 2,
    *(Mutant.change_length, Mutant.change_stage, Mutant.move, Mutant.graft),
]
