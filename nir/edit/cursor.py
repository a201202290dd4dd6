"""The base of the editor: where it inserts, and how operands become the builder's values.

Each step takes a new builder and runs its commands at once. So the line at fault is the one that raises, and
passes and other editors may change the shader between any two calls.
"""

import operator
from collections.abc import Iterable, Sequence
from typing import Self, TypeVar, cast

from nir.builder import Builder, bits_of, components_of, handle_of, shape
from nir.enums import Kind
from nir.errors import StaleError, ValidationError
from nir.generated.methods import Operand
from nir.shader import Shader
from nir.tables.numbers import number_bits, plain
from nir.tables.opcodes import VECTOR_SIZES
from nir.views import reader as r
from nir.views.control import Block, Function, If, Loop
from nir.views.nodes import Alu, Const, Instr, Node, Phi, Src, Undef, view

_N = TypeVar("_N", bound=Node)


def def_of(instr: Instr) -> int:
    """An instruction's value as `Builder` takes it."""
    return instr.handle | (shape(instr.bit_size, instr.num_components) << 32)


def pack_swizzle(components: Iterable[int]) -> int:
    packed = sum(component << (4 * i) for i, component in enumerate(components))
    return packed - ((packed >> 63) << 64)


def pick(available: Sequence[int], components: str | Sequence[int]) -> tuple[int, ...]:
    picked = ["xyzw".find(letter) for letter in components] if isinstance(components, str) else components
    if not all(0 <= component < len(available) for component in picked):
        raise ValidationError(f"a value of {len(available)} components has no {components!r}")
    return tuple(available[component] for component in picked)


def checked_shape(bit_size: int, num_components: int) -> int:
    if bit_size not in (1, 8, 16, 32, 64) or num_components not in (1, *VECTOR_SIZES):
        raise ValidationError(f"no value is {bit_size}x{num_components}")
    return shape(int(bit_size), int(num_components))


class Cursor:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.changed = False
        self._cursor = 0  # the node after which to insert
        self._origin = 0  # the node whose source location new ones get
        self._first = Builder(shader).next  # this editor made only nodes from this handle on
        self._later_phis: dict[int, int] = {}  # short cuts, which keep a visit of each of many phis linear

    def before(self, node: Instr | If | Loop) -> Self:
        """Only phis may stand before a phi, so there the cursor goes after the last of them."""
        if isinstance(node, Phi):
            return self.after(node)
        self._origin, self._cursor = self._own(node), node.read(r.PREV)
        return self

    def after(self, node: Instr | If | Loop) -> Self:
        """The cursor goes past any phis that follow."""
        last = self._own(node)
        last = node.end if isinstance(node, If | Loop) else last
        return self._place(self._past_phis(last), node.handle)

    def at_start(self, where: Block | Function) -> Self:
        """The cursor goes after the block's phis."""
        return self._place(self._past_phis(self._own(where) + isinstance(where, Function)))

    def at_end(self, where: Block | Function) -> Self:
        """The cursor stays before a jump that ends the block."""
        handle = self._own(where)
        last = self._field(handle + 2 if isinstance(where, Function) else where.end, r.PREV)
        return self._place(self._field(last, r.PREV) if self._field(last, r.KIND) == Kind.jump else last)

    def const(self, *numbers: int | float, bit_size: int = 32) -> Const:
        """A component for each number. Booleans have one bit."""
        numbers, bit_size = tuple(map(plain, numbers)), operator.index(bit_size)
        bit_size = 1 if all(isinstance(number, bool) for number in numbers) else bit_size
        result = checked_shape(bit_size, len(numbers))
        return self._constant(result, [number_bits(number, bit_size) for number in numbers])

    def undef(self, bit_size: int = 32, num_components: int = 1) -> Undef:
        b = self._start_of_function()
        return self._hoisted(b, b.undef(checked_shape(bit_size, num_components), False), Undef)

    def swizzle(self, value: Operand, components: str | Sequence[int]) -> Alu:
        """`components` are numbers, or letters such as "zyx"."""
        whole, available = self._swizzled(value)
        return self._mov(whole, pick(available, components))

    def _own(self, node: Node) -> int:
        if not isinstance(node, Node):
            raise TypeError(f"expected a part of a shader, not {node!r}")
        if node.shader is not self.shader:
            raise StaleError(f"{node!r} belongs to another shader", node.handle)
        return node.live_handle()

    def _field(self, handle: int, field: int) -> int:
        return r.field_of(self.shader, handle, field)

    def _place(self, cursor: int, origin: int = 0) -> Self:
        self._cursor, self._origin = cursor, origin
        return self

    def _past_phis(self, handle: int) -> int:
        passed = []
        while self._field(following := self._field(handle, r.NEXT), r.KIND) == Kind.phi:
            passed.append(following)
            known = self._later_phis.get(following, following)
            handle = known if self._field(known, r.KIND) == Kind.phi else following
        self._later_phis.update(dict.fromkeys(passed, handle))
        return handle

    def _function(self) -> int:
        if not self._cursor:
            raise ValidationError("the editor has no cursor: call before, after, at_start or at_end")
        function = self._field(self._cursor, r.FUNCTION)
        if not function:
            raise StaleError("the instruction at the cursor was removed", self._cursor)
        return function

    def _start(self, after: int = 0) -> Builder:
        self._function()
        b = Builder(self.shader)
        b.set_cursor(after or self._cursor)
        b.copy_location(self._origin)
        return b

    def _run(self, b: Builder) -> None:
        b.set_cursor(0)
        b.clear_location()
        reader = r.reader_of(self.shader)
        b.flush()
        reader.catch_up(self.shader)
        self.changed = True

    def _forget_flow(self) -> None:
        """To be called after an edit that changes the blocks or the edges between them."""
        reader = r.reader_of(self.shader)
        reader.forget_blocks()
        reader.graphs = {}
        if reader.labels is not None:
            reader.labels.blocks_changed = True

    def _made(self, b: Builder, made: int, kind: type[_N]) -> _N:
        self._run(b)
        return cast(_N, view(self.shader, handle_of(made)))

    def _inserted(self, b: Builder, made: int, kind: type[_N]) -> _N:
        node = self._made(b, made, kind)
        self._cursor = node.handle
        return node

    def _start_of_function(self) -> Builder:
        """Constants go there, so that they dominate any use."""
        return self._start(self._function() + 1)

    def _hoisted(self, b: Builder, made: int, kind: type[_N]) -> _N:
        return (self._inserted if self._cursor == self._function() + 1 else self._made)(b, made, kind)

    def _constant(self, result: int, values: list[int]) -> Const:
        b = self._start_of_function()
        return self._hoisted(b, b.constant(result, values, False), Const)

    def _mov(self, value: int, swizzle: Sequence[int]) -> Alu:
        b = self._start()
        components = checked_shape(bits_of(value), len(swizzle)) >> 8
        return self._inserted(b, b.swizzle(value, pack_swizzle(swizzle), components), Alu)

    def _swizzled(self, operand: Operand, bit_size: int = 0, as_float: bool = False) -> tuple[int, tuple[int, ...]]:
        """The value, and the components of it that are meant. The other arguments say how to take a number."""
        if isinstance(operand := plain(operand), int | float):
            return self._value(operand, bit_size, 1, as_float), (0,)
        if isinstance(operand, Src):
            self._own(operand.user)
            return def_of(operand.value), operand.swizzle
        self._own(operand)
        if not isinstance(operand, Instr) or not operand.bit_size:
            raise ValidationError(f"{operand!r} is not a value", operand.handle)
        return def_of(operand), tuple(range(operand.num_components))

    def _value(self, operand: Operand, bit_size: int = 0, num_components: int = 0, as_float: bool = False) -> int:
        """An operand as a whole value. A number gets the sizes given, and fills each component."""
        if isinstance(operand := plain(operand), int | float):
            bit_size, count = bit_size or (1 if isinstance(operand, bool) else 32), num_components or 1
            return def_of(self._constant(shape(bit_size, count), [number_bits(operand, bit_size, as_float)] * count))
        value, swizzle = self._swizzled(operand)
        return value if swizzle == tuple(range(components_of(value))) else def_of(self._mov(value, swizzle))
