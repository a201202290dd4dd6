"""A view for each kind of instruction, and for variables. An instruction stands for the value that it defines."""

import struct
from collections.abc import Iterator
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from nir import enums
from nir._core import lib
from nir.enums import DerefField, Info, Kind, Marker, TexField, VarField
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from nir.tables.intrinsics import Intrinsic as Row
from nir.tables.opcodes import ALU_OPS
from nir.tables.slots import is_arrayed_io
from nir.views import reader as r
from nir.views.base import KIND_CLASSES, MARKER_CLASSES, ring
from nir.views.base import view as view
from nir.views.control import Block, If, Loop, remaining
from nir.views.control import Function as Function
from nir.views.control import Instr as Instr
from nir.views.control import Jump as Jump
from nir.views.control import Location as Location
from nir.views.control import Node as Node
from nir.views.control import Phi as Phi
from nir.views.control import Src as Src
from nir.views.datatypes import Array, Struct, Type, unwrap
from nir.views.owner import Owner

_ALU_NAMES: Final = [op.name for op in ALU_OPS]
_DEREF_NAMES: Final = [f"deref_{name}" for name in fields.members(enums.Deref)]
_VAR_FORMATS: Final = list(fields.VARIABLE_FIELDS.values())
_FLOAT_CODES: Final = {16: "e", 32: "f", 64: "d"}
_CALLEE_POSITIONS: Final[list[int]] = [
    next((position for position, src in enumerate(row.srcs.values()) if src.rule == "function"), -1)
    for row in INTRINSICS
]


@final
class Alu(Instr):
    @property
    def op(self) -> str:
        return _ALU_NAMES[self.read(r.OP)]

    @property
    def fp(self) -> int:
        """Its float flags, as bits of `nir.enums.Fp`."""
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
        return tuple([value - ((value >> (bits - 1)) << bits) for value in self.values])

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
class Deref(Instr):
    """A pointer. Its `op` is "deref_var", "deref_array", "deref_ptr_as_array", "deref_struct" or "deref_cast"."""

    @property
    def op(self) -> str:
        return _DEREF_NAMES[self.read(r.OP)]

    def _no_value_at(self) -> i64:
        return 0 if self.read(r.OP) == enums.Deref.var else -1

    @property
    def mode(self) -> str:
        return fields.MODE.names[self._datum(DerefField.mode)]

    @property
    def type(self) -> Type:
        return r.type_of(self.shader, self._datum(DerefField.type))

    @property
    def parent(self) -> Instr | None:
        """The deref that it steps on from. A cast may start from any value, and a `deref_var` has none."""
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
        return self.read(r.NSRC) == 2 and (self.read(r.FLAGS) & enums.IN_BOUNDS) != 0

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
    def row(self) -> Row:
        """What `nir.tables.intrinsics` says of it."""
        return INTRINSICS[self.read(r.OP)]

    @property
    def op(self) -> str:
        return self.row.name

    @property
    def fp(self) -> int:
        return self.read(r.FLAGS)

    def _no_value_at(self) -> i64:
        op = self.read(r.OP)
        return _CALLEE_POSITIONS[op] if op < len(_CALLEE_POSITIONS) else -1  # A user's own intrinsics call nothing.

    @property
    def callee(self) -> Function | None:
        position = self._no_value_at()
        return None if position < 0 else self._source(position)

    @property
    def named(self) -> dict[str, Instr]:
        """The operands, under the names that `nir.tables.intrinsics` gives them."""
        operands = enumerate(self.row.srcs.items())
        return {name: self._source(position) for position, (name, operand) in operands if operand.rule != "function"}

    @property
    def indices(self) -> dict[str, Any]:
        names, words = self.row.indices, self.words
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

    def _no_value_at(self) -> i64:
        return 0

    @property
    def callee(self) -> Function:
        callee: Function = self._source(0)
        return callee


@final
class Variable(Node):
    __match_args__: ClassVar = ("name", "mode", "type")

    def _field(self, field: i64) -> Any:
        return r.decode(self.shader, _VAR_FORMATS[field], self._datum(field))

    @property
    def fields(self) -> dict[str, Any]:
        """Every field that `nir.enums.VarField` names, the rare ones too."""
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
    def is_arrayed(self) -> bool:
        """Whether it is an input or output whose outermost array counts vertices or primitives."""
        flags = self._datum(VarField.flags)
        for member in self.members:
            flags |= member._datum(VarField.flags)
        stage = r.fetch_words(self.shader, lib.nir_read_info, Info.stage)[0]
        mode, slot = self._datum(VarField.mode), self._datum(VarField.slot)
        return isinstance(self.type, Array) and is_arrayed_io(stage, mode, slot, flags)

    @property
    def members(self) -> "tuple[Variable, ...]":
        """An I/O block has a variable for each of its members, until it is split."""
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


def functions(shader: Owner) -> list[Function]:
    return ring(shader, r.FUNCTIONS, r.FUNCTIONS)


def variables(shader: Owner) -> list[Variable]:
    return ring(shader, r.GLOBALS, r.GLOBALS)


def instrs(shader: Owner) -> Iterator[Instr]:
    found: list[Instr] = []
    for function in functions(shader):
        found += ring(shader, function.handle + 1, function.handle + 2)
    return remaining(shader, found)


def _register_classes() -> None:
    kinds: dict[int, Any] = {Kind.alu: Alu, Kind.deref: Deref, Kind.intrinsic: Intrinsic, Kind.tex: Tex}
    kinds |= {Kind.load_const: Const, Kind.undef: Undef, Kind.phi: Phi, Kind.call: Call, Kind.jump: Jump}
    for kind, class_ in (kinds | {Kind.variable: Variable, Kind.function: Function}).items():
        KIND_CLASSES[kind] = class_
    for marker in range(len(MARKER_CLASSES)):
        MARKER_CLASSES[marker] = If if marker == Marker.if_ else Loop if marker == Marker.loop else Block


_register_classes()
