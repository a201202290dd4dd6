"""Makes and edits instructions by appending commands to a buffer, which the C core runs a batch at a time.

The builder counts handles itself, so nothing crosses cffi until `flush`. The core checks each command then.
A value (`Def`) is `handle | shape << 32`, and a shape is `bits | components << 8`. Other nodes are bare handles.
A name is 0, a node from `string`, or FROM_TEXT | the offset of a zero-terminated string in the builder's `text`.

A command is a 64-bit header, then 32-bit words, as core/build.c reads them:

    kind | op << 5 | shape << 16 | flags << 31 | swizzled << 39 | count << 40
"""

from __future__ import annotations

from typing import Any, Final, TypeAlias, final

from librt.strings import BytesWriter, write_i32_le, write_i64_le, write_u32_le
from librt.vecs import vec
from mypy_extensions import i32, i64, u32

from nir._core import ffi, lib
from nir.enums import POOLED, Base, Deref, Kind, Marker
from nir.errors import LimitError
from nir.generated import intr, op
from nir.shader import Shader

Def: TypeAlias = i64

BOOL: Final = 1 | (1 << 8)
B32: Final = 32 | (1 << 8)
B64: Final = 64 | (1 << 8)
FROM_TEXT: Final = 1 << 31
IDENTITY: Final = -0x123456789ABCDF0  # the swizzle 0xfedcba9876543210: four bits a component
MAX_NODES: Final = 1 << 22
FIRST_HANDLE: Final = 3

_HANDLE: Final = 0x7FFFFFFF
_SWIZZLED: Final = 1 << 39
_SMALL_INTS: Final = 8
_RESULTS: Final = vec[i64](
    [op.RESULTS[i] | (op.RESULTS[i + 1] << 8) | (op.RESULTS[i + 2] << 16) for i in range(0, len(op.RESULTS), 3)]
)
_VEC_OPS: Final = vec[i64](
    [0, op.mov, op.vec2, op.vec3, op.vec4, op.vec5, 0, 0, op.vec8, 0, 0, 0, 0, 0, 0, 0, op.vec16]
)
_build: Final[Any] = lib.nir_build


def shape(bits: i64, components: i64) -> i64:
    return bits | (components << 8)


def shape_of(value: Def) -> i64:
    return value >> 32


def bits_of(value: Def) -> i64:
    return (value >> 32) & 255


def components_of(value: Def) -> i64:
    return value >> 40


def handle_of(value: Def) -> i64:
    return value & _HANDLE


def result_shape(opcode: i64, a: Def, b: Def, c: Def) -> i64:
    """What an ALU opcode gives for its first three sources. A scalar source is spread over a vector."""
    rule = _RESULTS[opcode]
    bits = rule & 255
    if bits == 0:
        bits = bits_of(a if rule < (1 << 16) else b if rule < (2 << 16) else c)
    components = (rule >> 8) & 255
    if components == 0:
        widest = a if a > b else b
        components = components_of(widest if widest > c else c)
    return shape(bits, components)


@final
class Builder:
    """Inserts after a cursor. With no cursor, ALU instructions are folded to constants, and others are refused."""

    def __init__(self, shader: Shader | None = None, text: bytes = b"", buffer: BytesWriter | None = None) -> None:
        """Build on `shader`, or on a new one. `buffer` may be that of a builder that has finished."""
        self.shader: Final = Shader() if shader is None else shader
        self.text = text
        self.fp: i64 = 0  # the float flags of each new ALU instruction and intrinsic
        self.next = i64(FIRST_HANDLE if shader is None else int(lib.nir_next_handle(shader.core)))
        self._first = self.next
        self.buffer: Final = BytesWriter() if buffer is None else buffer
        self._small_ints = vec[i64]()

    def flush(self, finish: bool = False) -> None:
        """Run the commands so far. With `finish`, also place constants, drop the cursor and check dominance."""
        commands, first = self.buffer.getvalue(), self._first
        self.buffer.truncate(0)
        self._first = self.next
        result: int = _build(
            self.shader.core, commands, len(commands), first, self.next, self.text, len(self.text), finish
        )
        if finish or result < 0:
            self._small_ints = vec[i64]()
            self.next = self._first = result if result >= 0 else int(lib.nir_next_handle(self.shader.core))
        self.shader.check(result)

    def finish(self) -> Shader:
        self.flush(True)
        return self.shader

    def check_size(self, more: i64 = 0) -> None:
        """Refuse early what `flush` would refuse, for callers whose input could make the buffer grow without end."""
        if self.next + more > MAX_NODES:
            raise LimitError(f"the shader would hold more than {MAX_NODES} instructions")

    # Commands

    def _start(self, kind: i64, opcode: i64, result: i64, flags: i64, count: i64) -> Def:
        write_i64_le(self.buffer, kind | (opcode << 5) | (result << 16) | (flags << 31) | (count << 40))
        handle = self.next
        self.next = handle + 1
        return handle | (result << 32)

    def _edit(self, kind: i64, opcode: i64, node: Def, flags: i64 = 0) -> None:
        write_i64_le(self.buffer, kind | (opcode << 5) | (flags << 31) | (handle_of(node) << 40))

    def source(self, value: Def) -> None:
        """The next source of the instruction that a `start_` method began."""
        write_i32_le(self.buffer, i32(value & _HANDLE))

    def _two_sources(self, a: Def, b: Def) -> None:
        write_i64_le(self.buffer, (a & _HANDLE) | ((b & _HANDLE) << 32))

    def swizzled(self, value: Def, swizzle: i64) -> None:
        """The next source after `start_alu`."""
        self.source(value)
        write_i64_le(self.buffer, swizzle)

    def word(self, word: i64) -> None:
        """The next index or data word."""
        write_u32_le(self.buffer, u32(word & 0xFFFFFFFF))

    def words_of(self, words: vec[i64], start: i64, end: i64) -> None:
        while start + 1 < end:
            self._two_words(words[start], words[start + 1])
            start += 2
        if start < end:
            self.word(words[start])

    def _two_words(self, first: i64, second: i64) -> None:
        write_i64_le(self.buffer, (first & 0xFFFFFFFF) | ((((second & 0xFFFFFFFF) ^ (1 << 31)) - (1 << 31)) << 32))

    def _words(self, words: list[int]) -> None:
        for word in words:
            self.word(word)

    # Constants. They are pooled: `finish` puts each at the start of the functions that use it.

    def start_constant(self, result: i64, pooled: bool = True) -> Def:
        """A `word` for each component follows; two, low first, at 64 bits."""
        return self._start(Kind.load_const, 0, result, POOLED if pooled else 0, 0)

    def constant(self, result: i64, values: list[int], pooled: bool = True) -> Def:
        """`values` are the bits of each component."""
        made = self.start_constant(result, pooled)
        for value in values:
            self.word(value & 0xFFFFFFFF)
            if (result & 255) == 64:
                self.word((value >> 32) & 0xFFFFFFFF)
        return made

    def splat(self, result: i64, value: i64) -> Def:
        """A constant with the bits of `value` in each component."""
        made = self.start_constant(result)
        for _component in range(result >> 8):
            self.word(value)
            if (result & 255) == 64:
                self.word(value >> 32)
        return made

    def imm(self, value: i64, bits: i64 = 32) -> Def:
        if bits != 32 or value < 0 or value >= _SMALL_INTS:
            return self.splat(shape(bits, 1), value)
        if len(self._small_ints) == 0:
            self._small_ints = vec[i64]([0] * _SMALL_INTS)
        if self._small_ints[value] == 0:
            self._small_ints[value] = self.splat(B32, value)
        return self._small_ints[value]

    def undef(self, result: i64, pooled: bool = True) -> Def:
        return self._start(Kind.undef, 0, result, POOLED if pooled else 0, 0)

    def constant_value(self, value: Def, component: i64 = 0) -> int | None:
        """The bits of a constant, or None for another value. This flushes."""
        self.flush()
        found = ffi.new("uint64_t *")
        return int(found[0]) if lib.nir_constant(self.shader.core, handle_of(value), component, found) else None

    # ALU

    def alu1(self, opcode: i64, a: Def) -> Def:
        made = self._start(Kind.alu, opcode, result_shape(opcode, a, 0, 0), self.fp, 1)
        self.source(a)
        return made

    def alu2(self, opcode: i64, a: Def, b: Def) -> Def:
        made = self._start(Kind.alu, opcode, result_shape(opcode, a, b, 0), self.fp, 2)
        self._two_sources(a, b)
        return made

    def alu3(self, opcode: i64, a: Def, b: Def, c: Def) -> Def:
        made = self._start(Kind.alu, opcode, result_shape(opcode, a, b, c), self.fp, 3)
        self._two_sources(a, b)
        self.source(c)
        return made

    def alu(self, opcode: i64, srcs: list[int]) -> Def:
        a, b, c = [*srcs, 0, 0, 0][:3]
        made = self._start(Kind.alu, opcode, result_shape(opcode, a, b, c), self.fp, len(srcs))
        for value in srcs:
            self.source(value)
        return made

    def start_alu(self, opcode: i64, result: i64, count: i64) -> Def:
        """`count` calls of `swizzled` follow."""
        return self._start(Kind.alu, opcode, result, self.fp | (_SWIZZLED >> 31), count)

    def start_vec(self, result: i64) -> Def:
        """A call of `swizzled` for each component follows."""
        return self.start_alu(_VEC_OPS[result >> 8], result, result >> 8)

    def vec(self, scalars: list[int]) -> Def:
        return self.alu(_VEC_OPS[len(scalars)], scalars) if len(scalars) > 1 else i64(scalars[0])

    def swizzle(self, value: Def, swizzle: i64, components: i64) -> Def:
        made = self.start_alu(op.mov, shape(bits_of(value), components), 1)
        self.swizzled(value, swizzle)
        return made

    def channel(self, value: Def, component: i64) -> Def:
        return value if component == 0 and components_of(value) == 1 else self.swizzle(value, component, 1)

    def trim(self, value: Def, components: i64) -> Def:
        """The first components of a vector."""
        return value if components_of(value) == components else self.swizzle(value, IDENTITY, components)

    # Derefs. `pointer` is the shape of an address in the variable's mode.

    def deref_var(self, variable: i64, pointer: i64 = B32) -> Def:
        made = self._start(Kind.deref, Deref.var, pointer, 0, 1)
        self.source(variable)
        return made

    def deref_array(self, parent: Def, index: Def, kind: i64 = Deref.array, flags: i64 = 0) -> Def:
        made = self._start(Kind.deref, kind, shape_of(parent), flags, 2)
        self._two_sources(parent, index)
        return made

    def deref_struct(self, parent: Def, member: i64) -> Def:
        made = self._start(Kind.deref, Deref.struct, shape_of(parent), 0, 1)
        self._two_sources(parent, member)
        return made

    def deref_cast(
        self, parent: Def, mode: i64, type_: i64, stride: i64 = 0, align_mul: i64 = 0, align_offset: i64 = 0
    ) -> Def:
        """With a `type_` of 0, the cast keeps the mode and type of its parent, a deref."""
        made = self._start(Kind.deref, Deref.cast, shape_of(parent), 0, 1)
        self._two_sources(parent, mode)
        self._two_words(type_, stride)
        self._two_words(align_mul, align_offset)
        return made

    # Intrinsics, textures, calls and phis

    def start_intrinsic(self, intrinsic: i64, result: i64, count: i64) -> Def:
        """`count` calls of `source` follow, then a `word` for each index. A `result` of 0 is none."""
        return self._start(Kind.intrinsic, intrinsic, result, self.fp, count)

    def intrinsic(self, intrinsic: i64, result: i64, srcs: list[int], indices: list[int] | None = None) -> Def:
        made = self.start_intrinsic(intrinsic, result, len(srcs))
        for value in srcs:
            self.source(value)
        if indices is not None:
            self._words(indices)
        return made

    def load_deref(self, deref: Def, result: i64, access: i64 = 0) -> Def:
        made = self._start(Kind.intrinsic, intr.load_deref, result, 0, 1)
        self._two_sources(deref, access)
        return made

    def store_deref(self, deref: Def, value: Def, access: i64 = 0) -> None:
        self._start(Kind.intrinsic, intr.store_deref, 0, 0, 2)
        self._two_sources(deref, value)
        self._two_sources((1 << components_of(value)) - 1, access)

    def start_tex(self, operation: i64, result: i64, flags: i64, count: i64) -> Def:
        """A `source` and a `word` (its `TexSrc`) for each of `count` sources follow, then a `word` per `TexField`."""
        return self._start(Kind.tex, operation, result, flags, count)

    def start_call(self, function: i64, count: i64) -> Def:
        """`count` calls of `source` follow."""
        made = self._start(Kind.call, 0, 0, 0, count + 1)
        self.source(function)
        return made

    def phi(self, result: i64, count: i64) -> Def:
        """Its sources are unset until `set_phi_src`."""
        made = self._start(Kind.phi, 0, result, 0, count)
        for _source in range(count):
            self._two_sources(0, 0)
        return made

    # Control flow. An if's else and end, and a loop's end, have the handles that follow its own.

    def push_if(self, condition: Def, control: i64 = 0) -> i64:
        made = self._start(Kind.marker, Marker.if_, 0, control, 1)
        self.source(condition)
        self.next += 2
        return made

    def push_else(self, if_: i64) -> None:
        self.set_cursor(if_ + 1)

    def pop_if(self, if_: i64) -> None:
        self.set_cursor(if_ + 2)

    def push_loop(self, control: i64 = 0) -> i64:
        made = self._start(Kind.marker, Marker.loop, 0, control, 0)
        self.next += 1
        return made

    def pop_loop(self, loop: i64) -> None:
        self.set_cursor(loop + 1)

    def jump(self, jump: i64) -> i64:
        return self._start(Kind.jump, jump, 0, 0, 0)

    # What is not an instruction

    def string(self, text: bytes) -> i64:
        if not text:
            return 0
        made = self._start(Kind.string, 0, 0, 0, 0)
        self.word(len(text))
        self.buffer.write(text)
        return made

    def _start_type(self, base: i64, flags: i64, words: i64) -> i64:
        made = self._start(Kind.type, base, 0, flags, words + 2)
        self._two_sources(0, 0)  # room for its depth and leaves
        return made

    def array_type(self, element: i64, length: i64, stride: i64 = 0) -> i64:
        """A length of 0 is unsized."""
        made = self._start_type(Base.array, 0, 3)
        self.member(element, length, stride)
        return made

    def start_struct_type(self, name: i64, members: i64, flags: i64 = 0) -> i64:
        """A call of `member` for each follows."""
        made = self._start_type(Base.struct, flags, 1 + 3 * members)
        self.word(name)
        return made

    def member(self, name: i64, type_: i64, offset: i64) -> None:
        self._two_words(name, type_)
        self.word(offset)

    def coopmat_type(self, element: i64, scope: i64, rows: i64, columns: i64, use: i64) -> i64:
        made = self._start_type(Base.coopmat, 0, 5)
        self._words([element, scope, rows, columns, use])
        return made

    def start_initializer(self, count: i64) -> i64:
        """A `source` for each vector of the type follows, or none for all zero."""
        return self._start(Kind.initializer, 0, 0, 0, count)

    def start_variable(self, fields: i64, member: bool = False) -> i64:
        """A `word` for each of the first `fields` of `VarField` follows. A local goes to the cursor's function."""
        return self._start(Kind.variable, 1 if member else 0, 0, 0, fields)

    def variable(self, name: i64, type_: i64, mode: i64) -> i64:
        made = self.start_variable(3)
        self.member(name, type_, mode)
        return made

    def start_function(self, name: i64, flags: i64, params: i64) -> i64:
        """Two calls of `word` follow for each parameter: its shape and its name."""
        made = self._start(Kind.function, 0, 0, flags, 1 + 2 * params)
        self.word(name)
        self.next += 2
        return made

    # Edits

    def enter_function(self, function: i64) -> None:
        self.set_cursor(function + 1)

    def set_cursor(self, node: Def, before: bool = False) -> None:
        """Insert after or before an instruction or marker from now on; 0 for no cursor."""
        self._edit(Kind.set_cursor, 1 if before else 0, node)

    def set_location(self, file: i64, line: i64, column: i64) -> None:
        """The source position of the instructions that follow."""
        self._edit(Kind.set_location, 1, 0)
        self.member(file, line, column)

    def set_origin(self, text: i64) -> None:
        """Name the instruction of the input that those which follow come from. It lasts as the position does."""
        self._edit(Kind.set_location, 2, 0)
        self.word(text)

    def copy_location(self, node: Def) -> None:
        """The instructions that follow stand where that one does in the source."""
        self._edit(Kind.set_location, 0, node)

    def clear_location(self) -> None:
        self._edit(Kind.set_location, 0, 0)

    def set_info(self, field: i64, value: i64) -> None:
        self._edit(Kind.set_info, field, 0)
        self.word(value)

    def set_data(self, node: Def, field: i64, value: i64) -> None:
        """Set a `VarField` of a variable, an index of an intrinsic or, with field 0, the name of a function."""
        self._edit(Kind.set_data, field, node)
        self.word(value)

    def set_flags(self, node: Def, flags: i64) -> None:
        self._edit(Kind.set_flags, 0, node, flags)

    def retype(self, value: Def, opcode: i64, bits: i64) -> None:
        """Change a boolean's width in place, and an ALU instruction's opcode. Its users are checked by validation."""
        self._edit(Kind.retype, opcode, value, bits)

    def set_src(self, node: Def, index: i64, value: Def) -> None:
        self._edit(Kind.set_src, 0, node)
        self._two_sources(index, value)

    def set_phi_src(self, phi: Def, index: i64, value: Def, edge: i64) -> None:
        """`edge` is the jump or marker at which the predecessor ends."""
        self._edit(Kind.set_src, 1, phi)
        self._two_sources(index, value)
        self.source(edge)

    def set_alu_src(self, alu: Def, index: i64, value: Def, swizzle: i64) -> None:
        self._edit(Kind.set_src, 1, alu)
        self.word(index)
        self.swizzled(value, swizzle)

    def copy(self, instr: Def) -> Def:
        """Insert an instruction like that one, with the same sources."""
        self._edit(Kind.copy, 0, instr)
        self.next += 1
        return (self.next - 1) | (shape_of(instr) << 32)

    def rewrite_uses(self, old: Def, new: Def) -> None:
        self._edit(Kind.rewrite_uses, 0, old)
        self.source(new)

    def remove(self, node: Def) -> None:
        """An if or a loop leaves its contents behind."""
        self._edit(Kind.remove, 0, node)

    def move(self, instr: Def) -> None:
        """Take an instruction to the cursor."""
        self._edit(Kind.move, 0, instr)
