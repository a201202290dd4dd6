"""The state of one emission, and the tables of handlers.

NIR's values have a size and no type, and SPIR-V's have a type. A value here has the type that its instruction gives,
and is cast where a user needs another. Constants, swizzles and derefs are written only where they are used, in the
form that is needed there. `Emitter.values` holds, for each node,

    id << 16 | components << 8 | base

where the base is a `Base`, one of the two that `vtn.emit.core.module` adds, or a `Held`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias, final

from librt.vecs import append, vec
from mypy_extensions import i64

from nir.enums import Base, Info
from nir.tables.fields import TEX_OP
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import ALU_OPS
from vtn.core.vectors import put, zeros
from vtn.emit.core.module import PAIR, Module
from vtn.emit.core.nodes import Nodes
from vtn.emit.core.numbers import NumberMap
from vtn.spirv.generated.enums import Capability


class Held:
    """What a value is that has no id of a scalar or vector."""

    constant: Final = 0  # An undefined value is one too.
    copy: Final = 18  # In place of an id, a mov or vec has where its components start in `Emitter.origins`.
    pointer: Final = 19  # It is a logical one, which `Emitter.pointers` describes.


class NoForm(Exception):
    """SPIR-V cannot say what a node does. `handle` is 0 if the trouble is with the shader as a whole."""

    def __init__(self, handle: int, reason: str) -> None:
        super().__init__(reason)
        self.handle = handle


@final
class Place:
    """A pointer. `layout` is the `vtn.emit.declarations.types.Layout` of what it points at."""

    def __init__(self, id_: i64, storage: i64, pointee: i64, layout: i64) -> None:
        self.id = id_
        self.storage = storage
        self.pointee = pointee
        self.layout = layout
        self.is_untyped = False
        self.is_raw = False  # It was found at a byte offset, so its accesses must say how it is aligned.
        self.root: i64 = 0  # It points into the variable or parameter with this id, if that is known.
        self.access: i64 = 0  # These are that variable's flags.
        self.block: i64 = 0  # These are the type of the first struct after the root, and the member taken there.
        self.member: i64 = 0
        self.alignment: i64 = 0  # It is 0 if it is not known.
        self.picks_descriptor = False  # Its descriptor may come from an array, by an index that is no constant.

    def copy(self) -> Place:
        made = Place(self.id, self.storage, self.pointee, self.layout)
        made.is_untyped, made.root, made.access = self.is_untyped, self.root, self.access
        made.block, made.member, made.alignment = self.block, self.member, self.alignment
        made.picks_descriptor, made.is_raw = self.picks_descriptor, self.is_raw
        return made


@final
class Emitter:
    def __init__(self, nodes: Nodes, module: Module) -> None:
        self.n: Final = nodes
        self.m: Final = module
        self.stage: Final[i64] = nodes.info(Info.stage)
        self.has_memory_model: Final = nodes.info(Info.vulkan_memory_model) != 0
        # A module that has addresses and no 64-bit integers must not gain any.
        has_addresses = module.has(Capability.PhysicalStorageBufferAddresses) or module.has(
            Capability.DescriptorHeapEXT
        )
        self.holds_pairs: Final = has_addresses and not module.has(Capability.Int64)
        self.has_float_controls: Final = module.has(Capability.FloatControls2)
        self.node: i64 = 0  # This instruction or variable is being written.
        self.terminator: list[int] = []  # Its handler asks to end the block with this opcode and these operands.
        self.has_ended = False  # NVIDIA's ray instructions end the invocation, and are no terminators.

        # Values
        self.values = zeros(nodes.count + 1)  # Values that no node has are added at the end.
        self.uses: Final = zeros(nodes.count + 1)  # See vtn.emit.core.uses.
        self.origins = vec[i64]()  # Each is (value << 4) | component.
        self.scoped: Final = NumberMap()  # What is written in one arm or loop may be used again until that ends.

        # Pointers
        self.pointers: Final[dict[int, Place]] = {}  # The key is an id.
        self.places: Final[dict[int, Place]] = {}  # The key is a variable, or a deref that steps a pointer.
        self.chains: Final[list[Place]] = [Place(0, 0, 0, 0)]  # `scoped` gives an index of this list.
        self.casts: Final[dict[int, int]] = {}  # A value that is a logical pointer has a cast that tells its type.
        self.pointer_types: Final[dict[int, Place]] = {}  # Each pointer type has a place with no id.
        self.strides: Final[dict[int, int]] = {}  # This is the ArrayStride of each pointer or array type.

        # Declarations
        self.types: Final = NumberMap()  # The key is (NIR's type << 1) | `Layout`. Pointers' are negative.
        self.opaque: Final[dict[int, int]] = {}  # This is NIR's type for each opaque one, and for arrays of them.
        # Each `binding_key` has its buffers and acceleration structures.
        self.bindings: Final[dict[int, list[int]]] = {}
        self.block_of: Final[dict[int, int]] = {}  # The id of such a variable has NIR's type of one element.
        self.searched: Final[set[int]] = set()  # Each (struct << 8) | mode has been searched for small types.
        self.interface: Final[list[int]] = []
        self.resources: Final[list[int]] = []  # These are the variables of descriptors and push constants.
        self.used: Final[set[int]] = set()  # An instruction names each of these variables.
        self.callees: Final[dict[tuple[int, ...], int]] = {}  # The key is a function and the forms of its arguments.
        self.waiting: Final[list[tuple[int, ...]]] = []  # The bodies of these are yet to be written.
        self.parameter_ids: Final[set[int]] = set()  # These are the pointers that any function takes.
        self.parameters: list[int] = []  # These are the values that the current function takes.

        # What the execution modes and the header must say for the instructions
        self.uses_depth = False
        self.preserved: i64 = 0  # A bit for each float `Base` says that its signed zeros, infinities and NaNs stay.
        self.has_quad_operation = False
        self.has_discard = False
        self.coherent_scopes: Final[dict[int, int]] = {}  # Each mode has the widest `Scope` of its coherent accesses.

    def refuse(self, reason: str) -> NoForm:
        return NoForm(self.node, reason)

    def source(self, index: i64) -> i64:
        """Of the current instruction."""
        return self.n.source(self.node, index)

    def index(self, index: i64) -> i64:
        return self.n.datum(self.node, index)

    def define(self, id_: i64, base: i64, count: i64) -> None:
        """Give the current instruction its value, which may have more components than NIR's."""
        put(self.values, self.node, value_of(id_, base, count))

    def result(self, opcode: i64, base: i64, operands: list[int]) -> None:
        """Write an instruction that gives the current one's value."""
        count = self.n.components(self.node)
        self.define(self.m.compute(opcode, self.m.computed(base, count), operands), base, count)

    def add_value(self, id_: i64, base: i64, count: i64) -> i64:
        """A handle for a value that is no node's."""
        self.values = append(self.values, value_of(id_, base, count))
        return len(self.values) - 1

    def in_memory(self, base: i64, count: i64) -> i64:
        """The base that a vector of NIR's has in a variable."""
        return PAIR if self.holds_pairs and base == Base.uint64_t and count == 1 else base

    def callee(self, function: i64, forms: list[int]) -> i64:
        """The id of a function. NIR's parameters have no types, so it is written once for each list of them.

        The form of an argument is its value without an id or, for a pointer, with the id of its type.
        """
        key = (int(function), *forms)
        if key not in self.callees:
            self.callees[key] = self.m.new_id()
            self.waiting.append(key)
        return self.callees[key]


def value_of(id_: i64, base: i64, count: i64) -> i64:
    return (id_ << 16) | (count << 8) | base


def id_in(value: i64) -> i64:
    return value >> 16


def count_in(value: i64) -> i64:
    return (value >> 8) & 255


def base_in(value: i64) -> i64:
    return value & 255


Handler: TypeAlias = Callable[[Emitter], None]


@final
class Handlers:
    def __init__(self, size: int) -> None:
        self.by_op: Final[list[Handler | None]] = [None] * size

    def find(self, op: i64) -> Handler | None:
        """A user's own intrinsics come after the table's end."""
        return self.by_op[op] if op < len(self.by_op) else None

    def handles(self, *ops: int) -> Callable[[Handler], Handler]:
        """A decorator."""

        def register(handler: Handler) -> Handler:
            for op in ops:
                self.by_op[op] = handler
            return handler

        return register


NO_HANDLER: Final = "SPIR-V has no such instruction, or this translator writes none"
ALU: Final = Handlers(len(ALU_OPS))
INTRINSIC: Final = Handlers(len(INTRINSICS))
TEXTURE: Final = Handlers(len(TEX_OP.names))  # Only the operations of vendors are here.
