"""Views of a shader's instructions and variables. `nir.views.control` has those of functions and control flow.

A view is a shader and a handle, so it always shows the present state, and two views of one node are equal.
Once the node is removed, reading it raises StaleError. An instruction stands for the value that it defines.
"""

import struct
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple, final

from librt.strings import read_u32_le
from mypy_extensions import i64

from nir import enums
from nir._core import lib
from nir.enums import DerefField, Kind, TexField, VarField
from nir.errors import StaleError
from nir.shader import Shader
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import ALU_OPS
from nir.views import reader as r
from nir.views.datatypes import Struct, Type, unwrap

if TYPE_CHECKING:
    from nir.views.control import Block, Function

_ALU_NAMES: Final = [op.name for op in ALU_OPS]
_ALU_SIZES: Final = [[src.components for src in op.srcs] for op in ALU_OPS]
_INTRINSIC_NAMES: Final = [row.name for row in INTRINSICS]
_DEREF_NAMES: Final = [f"deref_{name}" for name in fields.members(enums.Deref)]
_JUMP_NAMES: Final = list(fields.members(enums.Jump))
_VAR_FORMATS: Final = list(fields.VARIABLE_FIELDS.values())
_FLOAT_CODES: Final = {16: "e", 32: "f", 64: "d"}


class Location(NamedTuple):
    file: str
    line: int
    column: int


class Node:
    def __init__(self, shader: Shader, handle: i64, page: bytes, at: i64) -> None:
        self.shader = shader
        self.handle = handle
        self._page = page
        self._at = at
        self._epoch: i64 = shader.epoch

    def _refresh(self) -> None:
        page = r.page_of(self.shader, self.handle)
        at = r.record_at(page, self.handle)
        kind = r.word(page, at)
        if kind != r.word(self._page, self._at) or (kind == Kind.load_const and r.word(page, at + r.NEXT) == 0):
            raise StaleError(f"{type(self).__name__} {self.handle} was removed from its shader", self.handle)
        self._page, self._at, self._epoch = page, at, self.shader.epoch

    def read(self, field: i64) -> i64:
        """The word at one of `nir.views.reader`'s offsets."""
        if self._epoch != self.shader.epoch:
            self._refresh()
        return i64(read_u32_le(self._page, self._at + field))

    def _datum(self, index: i64) -> i64:
        return self.read(r.SRCS + r.SRC_SIZE * self.read(r.NSRC) + 4 * index) if index < self.read(r.NDATA) else 0

    def _source(self, index: i64) -> Any:
        return view(self.shader, self.read(r.SRCS + r.SRC_SIZE * index))

    @property
    def words(self) -> list[int]:
        """The node's data as core/ir.h describes it."""
        self.read(r.KIND)
        return r.data_words(self._page, self._at)

    @property
    def removed(self) -> bool:
        try:
            self.read(r.KIND)
        except StaleError:
            return True
        return False

    @property
    def uses(self) -> "list[Src]":
        """The sources that read this value, refer to this variable or call this function."""
        self.read(r.KIND)
        words = r.fetch_words(self.shader, lib.nir_read_uses, self.handle)
        return [Src(view(self.shader, words[i]), words[i + 1]) for i in range(len(words) - 2, -1, -2)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node) or self.handle != other.handle:
            return False
        return self.shader is other.shader and type(self) is type(other)

    def __hash__(self) -> int:
        return self.handle

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {f'{self.handle}, removed' if self.removed else self._describe()}>"

    def _describe(self) -> str:
        return str(self.handle)


@final
class Src:
    """One source of an instruction, or an if's condition."""

    __match_args__: ClassVar = ("value", "swizzle")

    def __init__(self, user: Node, position: i64) -> None:
        self.user = user
        self.position = position  # among all of the node's sources, of which a callee or a variable is one

    @property
    def index(self) -> int:
        """Its place in `user.srcs`."""
        return self.user.srcs.index(self) if isinstance(self.user, Call | Intrinsic) else self.position

    def _read(self, field: i64) -> i64:
        if self.position >= self.user.read(r.NSRC):
            raise StaleError(f"{self.user!r} no longer has a source {self.position}", self.user.handle)
        return self.user.read(r.SRCS + r.SRC_SIZE * self.position + field)

    @property
    def value(self) -> "Instr":
        value = view(self.user.shader, self._read(0))
        if not isinstance(value, Instr):
            raise TypeError(f"this source refers to {value!r}, which is not a value")
        return value

    @property
    def num_components(self) -> int:
        if isinstance(self.user, Alu):
            return _ALU_SIZES[self.user.read(r.OP)][self.position] or self.user.read(r.COMPONENTS)
        return self.value.num_components

    @property
    def bit_size(self) -> int:
        return self.value.bit_size

    @property
    def swizzle(self) -> tuple[int, ...]:
        """The components of `value` that are read. Only an ALU instruction can pick them."""
        if not isinstance(self.user, Alu):
            return tuple(range(self.num_components))
        low, high = self._read(4), self._read(8)
        return tuple([(low if i < 8 else high) >> 4 * (i & 7) & 15 for i in range(self.num_components)])

    @property
    def constant(self) -> tuple[int, ...] | None:
        """The bits of each component that is read, if the value is a constant."""
        value = self.value
        if not isinstance(value, Const):
            return None
        values = value.values
        return tuple([values[component] for component in self.swizzle])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Src) and self.user == other.user and self.position == other.position

    def __hash__(self) -> int:
        return self.user.handle * 31 + self.position

    def __str__(self) -> str:
        handle = self._read(0)
        count = r.field_of(self.user.shader, handle, r.COMPONENTS)
        name = f"%{r.numbers_of(self.user.shader)[handle]}" if count else repr(view(self.user.shader, handle))
        if not count or self.swizzle == tuple(range(count)):
            return name
        return f"{name}." + "".join([("xyzw" if count <= 4 else "abcdefghijklmnop")[i] for i in self.swizzle])

    def __repr__(self) -> str:
        return f"<Src {'?' if self.user.removed else self} of {self.user!r}>"


class Instr(Node):
    __match_args__: ClassVar[tuple[str, ...]] = ("op", "srcs")

    @property
    def op(self) -> str:
        raise NotImplementedError

    @property
    def bit_size(self) -> int:
        """0 if the instruction defines no value."""
        return self.read(r.BIT_SIZE)

    @property
    def num_components(self) -> int:
        return self.read(r.COMPONENTS)

    def _positions(self) -> list[int]:
        """Those of its sources that are values."""
        return list(range(self.read(r.NSRC)))

    @property
    def srcs(self) -> tuple[Src, ...]:
        return tuple([Src(self, position) for position in self._positions()])

    @property
    def operands(self) -> "tuple[Instr, ...]":
        """The value of each source, without its swizzle."""
        return tuple([self._source(position) for position in self._positions()])

    @property
    def block(self) -> "Block":
        self.read(r.KIND)
        return _block_at(self.shader, self.handle)

    @property
    def function(self) -> "Function":
        function: Function = view(self.shader, self.read(r.FUNCTION))
        return function

    @property
    def location(self) -> Location | None:
        """Where it stands in the source that the module was compiled from."""
        file, line, column = self.read(r.FILE), self.read(r.LINE), self.read(r.COLUMN)
        return Location(r.string_at(self.shader, file), line, column) if file or line or column else None

    def __str__(self) -> str:
        """Its line of the shader's text."""
        self.read(r.KIND)
        return r.line_of(self.shader, self.handle)

    def _describe(self) -> str:
        return str(self)


@final
class Alu(Instr):
    @property
    def op(self) -> str:
        return _ALU_NAMES[self.read(r.OP)]

    @property
    def fp(self) -> int:
        """Bits of `nir.enums.Fp`."""
        return self.read(r.FLAGS)


@final
class Const(Instr):
    __match_args__: ClassVar[tuple[str, ...]] = ("values",)

    @property
    def op(self) -> str:
        return "load_const"

    @property
    def values(self) -> tuple[int, ...]:
        """The bits of each component."""
        self.read(r.KIND)
        return r.constant_of(self.shader, self.handle)

    @property
    def signed(self) -> tuple[int, ...]:
        bits = self.bit_size
        return tuple([value - (value >> bits - 1 << bits) for value in self.values])

    @property
    def floats(self) -> tuple[float, ...]:
        bits = self.bit_size
        if bits not in _FLOAT_CODES:
            raise ValueError(f"no float has {bits} bits")
        code = "<" + _FLOAT_CODES[bits]
        return tuple([struct.unpack(code, value.to_bytes(bits // 8, "little"))[0] for value in self.values])


@final
class Undef(Instr):
    @property
    def op(self) -> str:
        return "undefined"


@final
class Phi(Instr):
    @property
    def op(self) -> str:
        return "phi"

    @property
    def incoming(self) -> "dict[Block, Instr]":
        """The value that comes from each predecessor, in the order of `srcs`."""
        shader, incoming = self.shader, {}
        for position in range(self.read(r.NSRC)):
            edge = self.read(r.SRCS + r.SRC_SIZE * position + 4)
            incoming[_block_at(shader, r.field_of(shader, edge, r.PREV))] = self._source(position)
        return incoming


@final
class Jump(Instr):
    @property
    def op(self) -> str:
        return _JUMP_NAMES[self.read(r.OP)]


@final
class Deref(Instr):
    """A pointer. Its `op` is "deref_var", "deref_array", "deref_ptr_as_array", "deref_struct" or "deref_cast"."""

    @property
    def op(self) -> str:
        return _DEREF_NAMES[self.read(r.OP)]

    def _positions(self) -> list[int]:
        return [] if self.read(r.OP) == enums.Deref.var else list(range(self.read(r.NSRC)))

    @property
    def mode(self) -> str:
        return fields.MODE.names[self._datum(DerefField.mode)]

    @property
    def type(self) -> Type:
        return r.type_of(self.shader, self._datum(DerefField.type))

    @property
    def parent(self) -> Instr | None:
        """A deref, or for a cast any value."""
        return None if self.read(r.OP) == enums.Deref.var else self._source(0)

    @property
    def variable(self) -> "Variable | None":
        """The variable that it points into, unless a cast is on the way."""
        node: Node = self
        passed: set[int] = set()  # an edit in progress may have tied a knot
        while isinstance(node, Deref) and node.read(r.OP) != enums.Deref.cast and node.handle not in passed:
            passed.add(node.handle)
            node = node._source(0)
        return node if isinstance(node, Variable) else None

    @property
    def index(self) -> Instr | None:
        return self._source(1) if self.read(r.NSRC) == 2 else None

    @property
    def member(self) -> int | None:
        return self._datum(DerefField.member) if self.read(r.OP) == enums.Deref.struct else None

    @property
    def in_bounds(self) -> bool:
        return self.read(r.NSRC) == 2 and self.read(r.FLAGS) & enums.IN_BOUNDS != 0

    @property
    def ptr_stride(self) -> int:
        return self._datum(DerefField.ptr_stride) if self.read(r.OP) == enums.Deref.cast else 0

    @property
    def align_mul(self) -> int:
        return self._datum(DerefField.align_mul)

    @property
    def align_offset(self) -> int:
        return self._datum(DerefField.align_offset)


@final
class Intrinsic(Instr):
    __match_args__: ClassVar[tuple[str, ...]] = ("op", "srcs", "indices")

    @property
    def op(self) -> str:
        return _INTRINSIC_NAMES[self.read(r.OP)]

    @property
    def fp(self) -> int:
        return self.read(r.FLAGS)

    def _callee_position(self) -> int:
        rules = [operand.rule for operand in INTRINSICS[self.read(r.OP)].srcs.values()]
        return rules.index("function") if "function" in rules else -1

    def _positions(self) -> list[int]:
        callee = self._callee_position()
        return [position for position in range(self.read(r.NSRC)) if position != callee]

    @property
    def callee(self) -> "Function | None":
        position = self._callee_position()
        return None if position < 0 else self._source(position)

    @property
    def named(self) -> dict[str, Instr]:
        """The operands, under the names that `nir.tables.intrinsics` gives them."""
        operands = enumerate(INTRINSICS[self.read(r.OP)].srcs.items())
        return {name: self._source(position) for position, (name, operand) in operands if operand.rule != "function"}

    @property
    def indices(self) -> dict[str, Any]:
        names, words = INTRINSICS[self.read(r.OP)].indices, self.words
        return {name: r.decode(self.shader, fields.INDICES[name], words[i]) for i, name in enumerate(names)}


@final
class Tex(Instr):
    @property
    def op(self) -> str:
        return fields.TEX_OP.names[self.read(r.OP)]

    @property
    def named(self) -> dict[str, Instr]:
        """The operands by kind, such as "coord", in the order of `srcs`."""
        kinds = fields.TEX_SRC.names
        return {kinds[self.read(r.SRCS + r.SRC_SIZE * i + 4)]: self._source(i) for i in range(self.read(r.NSRC))}

    @property
    def flags(self) -> frozenset[str]:
        return r.flag_names(r.TEX_FLAGS, self.read(r.FLAGS))

    @property
    def dim(self) -> str:
        return fields.DIM.names[self._datum(TexField.dim)]

    @property
    def dest_type(self) -> str:
        return fields.ALU_TYPE.names[self._datum(TexField.dest_type)]

    @property
    def component(self) -> int:
        return self._datum(TexField.component)

    @property
    def gather_offsets(self) -> tuple[tuple[int, ...], ...] | None:
        if not self.read(r.FLAGS) & enums.TexFlag.gather_offsets:
            return None
        packed = struct.pack("<II", self._datum(TexField.offsets_01), self._datum(TexField.offsets_23))
        return tuple(struct.iter_unpack("bb", packed))


@final
class Call(Instr):
    __match_args__: ClassVar[tuple[str, ...]] = ("callee", "srcs")

    @property
    def op(self) -> str:
        return "call"

    def _positions(self) -> list[int]:
        return list(range(1, self.read(r.NSRC)))

    @property
    def callee(self) -> "Function":
        callee: Function = self._source(0)
        return callee


@final
class Variable(Node):
    __match_args__: ClassVar = ("name", "mode", "type")

    def _field(self, field: i64) -> Any:
        return r.decode(self.shader, _VAR_FORMATS[field], self._datum(field))

    @property
    def fields(self) -> dict[str, Any]:
        """Each of `nir.enums.VarField`, rare ones included."""
        plain = {name: self._field(field) for name, field in fields.members(VarField).items()}
        return plain | {"initializer": self.initializer, "members": self.members}

    @property
    def name(self) -> str:
        return r.string_at(self.shader, self._datum(VarField.name))

    @property
    def type(self) -> Type:
        return r.type_of(self.shader, self._datum(VarField.type))

    @property
    def mode(self) -> str:
        return str(self._field(VarField.mode))

    @property
    def flags(self) -> frozenset[str]:
        return frozenset(self._field(VarField.flags))

    @property
    def access(self) -> frozenset[str]:
        return frozenset(self._field(VarField.access))

    @property
    def descriptor_set(self) -> int:
        return self._datum(VarField.descriptor_set)

    @property
    def binding(self) -> int:
        return self._datum(VarField.binding)

    @property
    def slot(self) -> str:
        return str(self._field(VarField.slot))

    @property
    def location(self) -> int:
        return self._datum(VarField.location)

    @property
    def component(self) -> int:
        return self._datum(VarField.component)

    @property
    def interpolation(self) -> str:
        return str(self._field(VarField.interpolation))

    @property
    def format(self) -> str:
        return str(self._field(VarField.format))

    @property
    def members(self) -> "tuple[Variable, ...]":
        """Those of an I/O block, until it is split."""
        first, block = self._datum(VarField.members), unwrap(self.type)[0]
        count = len(block.members) if first and isinstance(block, Struct) else 0
        return tuple([view(self.shader, first + i) for i in range(count)])

    @property
    def initializer(self) -> tuple[tuple[int, ...], ...] | None:
        """The bits of each vector of the type, in order. Empty for all zero."""
        initializer = self._datum(VarField.initializer)
        if not initializer:
            return None
        return tuple([r.constant_of(self.shader, leaf) for leaf in r.data_of(self.shader, initializer)])

    def _describe(self) -> str:
        return f"{self.mode} {self.type} {self.name!r}"


def _block_at(shader: Shader, handle: i64) -> "Block":
    from nir.views.control import block_at

    return block_at(shader, handle)


def view_in(shader: Shader, handle: i64, page: bytes, at: i64) -> Any:
    kind = r.word(page, at)
    if kind == Kind.alu:
        return Alu(shader, handle, page, at)
    if kind == Kind.load_const:
        return Const(shader, handle, page, at)
    if kind == Kind.intrinsic:
        return Intrinsic(shader, handle, page, at)
    if kind == Kind.deref:
        return Deref(shader, handle, page, at)
    if kind in _RARE_KINDS:
        return _RARE_KINDS[kind](shader, handle, page, at)
    from nir.views.control import control_view

    return control_view(shader, handle, page, at)


def view(shader: Shader, handle: i64) -> Any:
    page = r.page_of(shader, handle)
    return view_in(shader, handle, page, r.record_at(page, handle))


_RARE_KINDS: Final[dict[int, Any]] = {
    Kind.tex: Tex,
    Kind.undef: Undef,
    Kind.phi: Phi,
    Kind.call: Call,
    Kind.jump: Jump,
    Kind.variable: Variable,
}
