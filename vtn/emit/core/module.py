"""A SPIR-V module while it is written: its sections, ids, numeric types and constants."""

from __future__ import annotations

import struct
from typing import Final, final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u32

from nir.enums import Base
from nir.types import BITS
from vtn.core.translator import MAX_BOUND
from vtn.core.vectors import zeros
from vtn.emit.core.numbers import NumberMap
from vtn.emit.core.target import ARITHMETIC, POINTERS_FROM_VECTORS, Needs, Target
from vtn.errors import EmitError
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, FPEncoding, StorageClass
from vtn.tables.lookup import indexed

# Two more bases, for the 64-bit scalars that are no numbers.
PAIR: Final = 16  # This base is two 32-bit words, as a module without Int64 holds an address.
ACCELERATION_STRUCTURE: Final = 17

NO_MEMBER: Final = -1
_MOST_WORDS: Final = 0xFFFF  # No instruction is longer.
_SIZES: Final = 17
_BITS: Final = indexed(dict(enumerate([*BITS, 64, 64])))
_ENCODINGS: Final = {
    Base.bfloat16_t: FPEncoding.BFloat16KHR,
    Base.e4m3fn_t: FPEncoding.Float8E4M3EXT,
    Base.e5m2_t: FPEncoding.Float8E5M2EXT,
}


def bits_in(base: i64) -> i64:
    return _BITS[base]


def is_integer(base: i64) -> bool:
    return base >= Base.int8_t and base <= Base.uint64_t


def is_signed(base: i64) -> bool:
    return is_integer(base) and (base & 1) == 0


def is_float(base: i64) -> bool:
    return base >= Base.float16_t and base <= Base.double


def signed_base(bits: i64) -> i64:
    return Base.int if bits == 32 else Base.int64_t if bits == 64 else Base.int16_t if bits == 16 else Base.int8_t


def unsigned_base(bits: i64) -> i64:
    """A boolean counts as an unsigned integer of one bit."""
    return signed_base(bits) + 1 if bits != 1 else i64(Base.bool)


def float_base(bits: i64) -> i64:
    return Base.float if bits == 32 else Base.double if bits == 64 else Base.float16_t


def put(out: BytesWriter, word: i64) -> None:
    write_u32_le(out, u32(word))


def start(out: BytesWriter, opcode: i64, operands: i64) -> None:
    if operands >= _MOST_WORDS:
        raise EmitError(f"an instruction would take {operands + 1} words, and SPIR-V allows {_MOST_WORDS}")
    put(out, opcode | ((operands + 1) << 16))


def write(out: BytesWriter, opcode: i64, operands: list[int]) -> None:
    start(out, opcode, len(operands))
    for operand in operands:
        put(out, operand)


def write_with_text(out: BytesWriter, opcode: i64, first: list[int], text: bytes, last: list[int]) -> None:
    words = len(text) // 4 + 1
    start(out, opcode, len(first) + words + len(last))
    for operand in first:
        put(out, operand)
    out.write(text)
    for _ in range(4 * words - len(text)):
        out.append(0)
    for operand in last:
        put(out, operand)


@final
class Module:
    def __init__(self, target: Target) -> None:
        self.target: Final = target
        self.minor: Final[i64] = target.minor
        self.enabled: Final[set[int]] = target.enabled
        self.storage_only: i64 = target.storage_only
        self.needs: Final[set[int]] = set()  # Those that the target is known to meet are left out.
        self._met: Final[NumberMap] = target.met
        self.bound: i64 = 1

        self.imports: Final = BytesWriter()
        self.strings: Final = BytesWriter()
        self.names: Final = BytesWriter()
        self.annotations: Final = BytesWriter()
        self.globals: Final = BytesWriter()
        self.structs: Final[set[int]] = set()
        self.functions: Final = BytesWriter()  # These are the finished ones.
        self.locals: Final = BytesWriter()  # The current function is here up to its last variable, and then in `code`.
        self.code: Final = BytesWriter()

        self.parts: Final[dict[int, list[int]]] = {}  # A composite type has its members' types, or its element's.
        self._vectors: Final = zeros(_SIZES * (ACCELERATION_STRUCTURE + 1))
        self._scalars: Final = NumberMap()
        self._wide_scalars: Final[dict[tuple[int, int], int]] = {}  # These have more than 32 bits.
        self._declared: Final[dict[tuple[int, ...], int]] = {}
        self._texts: Final[dict[bytes, int]] = {}
        self._sets: Final[dict[bytes, int]] = {}
        self._marks: Final = NumberMap()

    def new_id(self) -> i64:
        self.bound += 1
        return self.bound - 1

    def check_size(self) -> None:
        if self.bound > MAX_BOUND:
            raise EmitError(f"the module would have more than {MAX_BOUND} ids, which is the most that SPIR-V allows")

    def need(self, need: i64) -> None:
        if self._met.get(need) == 0:
            self.needs.add(need)

    def has(self, capability: i64) -> bool:
        """Whether the shader's own module declared it."""
        return capability in self.enabled

    def choose(self, kind: i64, numbers: tuple[int, ...]) -> i64:
        chosen: int = numbers[0] if len(numbers) == 1 else self.target.choose(kind, numbers)
        return chosen

    # Instructions of the current function

    def begin(self, opcode: i64, type_: i64, operands: i64) -> i64:
        """A call of `word` for each operand follows."""
        result = self.new_id()
        start(self.code, opcode, operands + 2)
        put(self.code, type_)
        put(self.code, result)
        return result

    def word(self, word: i64) -> None:
        put(self.code, word)

    def unary(self, opcode: i64, type_: i64, a: i64) -> i64:
        result = self.begin(opcode, type_, 1)
        self.word(a)
        return result

    def binary(self, opcode: i64, type_: i64, a: i64, b: i64) -> i64:
        result = self.begin(opcode, type_, 2)
        self.word(a)
        self.word(b)
        return result

    def compute(self, opcode: i64, type_: i64, operands: list[int]) -> i64:
        """Unlike the three above, this and `run` note what the opcode needs."""
        self.need(Needs.opcode + opcode)
        result = self.begin(opcode, type_, len(operands))
        for operand in operands:
            self.word(operand)
        return result

    def run(self, opcode: i64, operands: list[int]) -> None:
        """An instruction without a result."""
        self.need(Needs.opcode + opcode)
        write(self.code, opcode, operands)

    def extended(self, set_name: bytes, number: i64, type_: i64, operands: list[int]) -> i64:
        if set_name not in self._sets:
            self._sets[set_name] = self.new_id()
            write_with_text(self.imports, op.ExtInstImport, [self._sets[set_name]], set_name, [])
        return self.compute(op.ExtInst, type_, [self._sets[set_name], number, *operands])

    def glsl(self, number: i64, type_: i64, operands: list[int]) -> i64:
        return self.extended(b"GLSL.std.450", number, type_, operands)

    # Names and decorations

    def string(self, text: bytes) -> i64:
        if text not in self._texts:
            self._texts[text] = self.new_id()
            write_with_text(self.strings, op.String, [self._texts[text]], text, [])
        return self._texts[text]

    def name(self, target: i64, member: i64, text: bytes) -> None:
        if text and member == NO_MEMBER:
            write_with_text(self.names, op.Name, [target], text, [])
        elif text:
            write_with_text(self.names, op.MemberName, [target, member], text, [])

    def _start_decoration(self, target: i64, member: i64, decoration: i64, operands: i64) -> None:
        out = self.annotations
        self.need(Needs.decoration + decoration)
        start(
            out, op.Decorate if member == NO_MEMBER else op.MemberDecorate, operands + (2 if member == NO_MEMBER else 3)
        )
        put(out, target)
        if member != NO_MEMBER:
            put(out, member)
        put(out, decoration)

    def decorate(self, target: i64, member: i64, decoration: i64, operand: i64) -> None:
        self._start_decoration(target, member, decoration, 1)
        put(self.annotations, operand)

    def mark(self, target: i64, member: i64, decoration: i64) -> None:
        """Add a decoration that has no operand, unless it is there."""
        if not self.is_marked(target, member, decoration):
            self._marks.add((target << 32) | ((member + 1) << 16) | decoration, 1)
            self._start_decoration(target, member, decoration, 0)

    def is_marked(self, target: i64, member: i64, decoration: i64) -> bool:
        return self._marks.get((target << 32) | ((member + 1) << 16) | decoration) != 0

    # Types

    def new_type(self, opcode: i64, operands: list[int]) -> i64:
        made = self.new_id()
        self.need(Needs.opcode + opcode)
        if opcode == op.TypeStruct:
            self.structs.add(made)
        is_physical = opcode == op.TypePointer and operands[0] == StorageClass.PhysicalStorageBuffer
        if is_physical and self.storage_only != 0 and operands[1] in self.structs:
            # Announced so, as glslang's are, it may be cast even if it leads to a type that can only be stored.
            write(self.globals, op.TypeForwardPointer, [made, operands[0]])
        start(self.globals, opcode, 1 + len(operands))
        put(self.globals, made)
        for operand in operands:
            put(self.globals, operand)
        return made

    def type(self, opcode: i64, operands: list[int], variant: i64 = 0) -> i64:
        """Each is declared once. `variant` tells apart those that differ by their decorations alone."""
        key = (opcode, variant, *operands)
        found = self._declared.get(key)
        if found is None:
            found = self._declared[key] = self.new_type(opcode, operands)
        return found

    def vector(self, base: i64, count: i64) -> i64:
        """A scalar is a vector of one component."""
        found = self._vectors[_SIZES * base + count]
        return found if found != 0 else self._declare_vector(base, count)

    def _declare_vector(self, base: i64, count: i64) -> i64:
        if count > 1:
            scalar = self.vector(base, 1)
            made = self.new_type(op.TypeVector, [scalar, count])
            self.parts[made] = [scalar]
            if count > 4:
                self.need(Capability.LongVectorEXT)
        else:
            made = self._declare_scalar(base)
        self._vectors[_SIZES * base + count] = made
        return made

    def _declare_scalar(self, base: i64) -> i64:
        if base == PAIR:
            return self.vector(Base.uint, 2)
        if base == ACCELERATION_STRUCTURE:
            return self.new_type(op.TypeAccelerationStructureKHR, [])
        if base == Base.bool:
            return self.new_type(op.TypeBool, [])
        if base in ARITHMETIC and not self.is_storage_only(base):
            self.need(ARITHMETIC[base])
        if is_integer(base):
            return self.new_type(op.TypeInt, [bits_in(base), 1 if is_signed(base) else 0])
        return self.new_type(op.TypeFloat, [bits_in(base), _ENCODINGS[base]] if base in _ENCODINGS else [bits_in(base)])

    def base_of_scalar(self, type_: i64) -> i64:
        """`Base.void` for a type that is no scalar."""
        for base in range(PAIR):
            if self._vectors[_SIZES * base + 1] == type_:
                return base
        return Base.void

    def is_storage_only(self, base: i64) -> bool:
        """Whether the module may load, store and convert this type, and has no other use of it."""
        return ((self.storage_only >> base) & 1) != 0

    def computed(self, base: i64, count: i64) -> i64:
        """The type of a value that is more than loaded, stored or converted."""
        self.enable_arithmetic(base)
        return self.vector(base, count)

    def enable_arithmetic(self, base: i64) -> None:
        if self.is_storage_only(base):
            self.need(ARITHMETIC[base])
            self.storage_only ^= 1 << base

    def address_as(self, base: i64) -> i64:
        """The type of the number that a pointer is cast to or from."""
        if base == PAIR:
            self.need(POINTERS_FROM_VECTORS)
        return self.vector(base, 1)

    # Constants

    def new_constant(self, opcode: i64, type_: i64, operands: list[int]) -> i64:
        made = self.new_id()
        start(self.globals, opcode, 2 + len(operands))
        put(self.globals, type_)
        put(self.globals, made)
        for operand in operands:
            put(self.globals, operand)
        return made

    def constant(self, opcode: i64, type_: i64, operands: list[int]) -> i64:
        key = (opcode, type_, *operands)
        found = self._declared.get(key)
        if found is None:
            found = self._declared[key] = self.new_constant(opcode, type_, operands)
        return found

    def scalar(self, base: i64, bits: int) -> i64:
        """The constant with these bits."""
        if bits <= 0xFFFFFFFF:
            key = (i64(bits) << 5) | base
            found = self._scalars.get(key)
            return found if found != 0 else self._scalars.add(key, self._declare_constant(base, bits))
        if (base, bits) not in self._wide_scalars:
            self._wide_scalars[base, bits] = self._declare_constant(base, bits)
        return self._wide_scalars[base, bits]

    def _declare_constant(self, base: i64, bits: int) -> i64:
        type_, width = self.computed(base, 1), int(bits_in(base))
        if base == Base.bool:
            return self.new_constant(op.ConstantTrue if bits else op.ConstantFalse, type_, [])
        if base == PAIR:
            return self.constant(op.ConstantComposite, type_, [self.uint(bits & 0xFFFFFFFF), self.uint(bits >> 32)])
        if width == 64:
            return self.new_constant(op.Constant, type_, [bits & 0xFFFFFFFF, bits >> 32])
        if is_signed(base) and bits >> (width - 1):
            bits = (bits - (1 << width)) & 0xFFFFFFFF  # A narrow literal is sign-extended.
        return self.new_constant(op.Constant, type_, [bits])

    def uint(self, value: int) -> i64:
        return self.scalar(Base.uint, value)

    def splat(self, base: i64, count: i64, bits: int) -> i64:
        scalar = self.scalar(base, bits)
        if count == 1:
            return scalar
        return self.constant(op.ConstantComposite, self.vector(base, count), [int(scalar)] * count)

    def number(self, base: i64, count: i64, value: float) -> i64:
        """A float constant."""
        packed = struct.pack("<f" if base == Base.float else "<d" if base == Base.double else "<e", value)
        return self.splat(base, count, int.from_bytes(packed, "little"))

    def undefined(self, type_: i64) -> i64:
        return self.constant(op.Undef, type_, [])
