"""What the text has declared so far, by label, and the types and fields that refer to it."""

import mmap
from typing import Final, final

from mypy_extensions import i64

from nir import types
from nir.builder import Builder, shape
from nir.enums import Base
from nir.tables import fields
from nir.text import spelling
from nir.text.scanner import Scanner

_VALUES: Final = spelling.VALUES
_SCOPES: Final = {f"SCOPE_{name}": scope for name, scope in _VALUES["scope"].items()}
_BUILT_IN_TYPES: Final = spelling.BUILT_IN_TYPES
_NODES_BETWEEN_CHECKS: Final = 1024
_SPARE_BYTES: Final = 4 << 20
_SPARE_BYTES_A_NODE: Final = 256  # enough for every table to grow at once


def vector_shape(type_: i64) -> i64:
    """The shape of a scalar or vector; 0 for any other type."""
    if (type_ & types.IMMEDIATE) == 0 or types.base_of(type_) > Base.e5m2_t or types.columns_of(type_) != 1:
        return 0
    return shape(types.BITS[types.base_of(type_)], types.rows_of(type_))


def pointee_of(mode: i64, type_: i64) -> i64:
    """What a variable or a deref points at. One word holds both, so that a deref allocates nothing."""
    return (mode << 32) | type_


def mode_in(pointee: i64) -> i64:
    return pointee >> 32


def type_in(pointee: i64) -> i64:
    return pointee & 0xFFFFFFFF


def components_in(s: Scanner, letters: str) -> i64:
    """A swizzle, with four bits a component. `xyzw` and `abcd` mean the same."""
    swizzle: int = 0
    for letter in reversed(letters[:16]):
        component = "xyzw".find(letter) if letter >= "w" else "abcdefghijklmnop".find(letter)
        if component < 0:
            s.expected("components, as xyzw or a to p")
        swizzle = (swizzle << 4) | component
    if not 0 < len(letters) <= 16:
        s.expected("1 to 16 components")
    return swizzle - (1 << 64) if swizzle >> 63 else swizzle  # The same bits, as a signed word.


@final
class Symbols:
    def __init__(self, s: Scanner, b: Builder) -> None:
        self.s = s
        self.b = b
        self.globals: dict[str, int] = {}
        self.functions: dict[str, int] = {}
        self.params: dict[int, list[int]] = {}  # the shapes, by function
        self.pointees: dict[int, int] = {}  # by variable or deref
        self.structs: dict[str, int] = {}
        self.member_numbers: dict[int, dict[str, int]] = {}
        self.member_types: dict[int, list[int]] = {}
        self.places: list[int] = []  # by handle: where the statement that made the node starts
        self._next_check: i64 = 0
        self._strings: dict[str, int] = {}
        self._nodes: dict[tuple[int, ...], int] = {}  # arrays and cooperative matrices, so that equal ones are one
        self.elements: dict[int, int] = {}  # of arrays
        self.parts: dict[int, tuple[list[int], int]] = {}  # the parts that hold values, and how often they repeat

    def made_at(self, start: i64) -> None:
        """Note where the nodes since the last call stand, for the core's errors."""
        self.b.check_size()
        while len(self.places) < self.b.next:
            self.places.append(start)
        self.check_memory()

    def check_memory(self) -> None:
        """Raise MemoryError while some is left. Code that mypyc compiles crashes if it cannot allocate an int."""
        if self.b.next >= self._next_check:
            self._next_check = self.b.next + _NODES_BETWEEN_CHECKS
            try:
                mmap.mmap(-1, _SPARE_BYTES + _SPARE_BYTES_A_NODE * self.b.next, access=mmap.ACCESS_COPY).close()
            except OSError:
                raise MemoryError from None

    def string(self, label: str) -> i64:
        made = self._strings.get(label)
        if made is None:
            made = self._strings[label] = self.b.string(self.s.name_in(label))
        return made

    def field(self, format_: fields.Format) -> i64:
        s, style = self.s, format_.style
        if style == "flags":
            flags: i64 = 0
            if not s.accept_word("none"):
                flags = s.choice(_VALUES[format_.name], "a value of this field")
                while s.accept("|"):
                    flags |= s.choice(_VALUES[format_.name], "a value of this field")
            return flags
        if style == "uint" or style == "hex":
            return s.integer()
        if style == "int":
            return s.integer(-(1 << 31), (1 << 31) - 1)
        if style == "string":
            return self.string(s.label())
        if style == "type":
            return self.type()
        if style == "wrmask":
            letters = s.word()
            swizzle = components_in(s, letters)
            mask: i64 = 0
            for i in range(len(letters)):
                mask |= 1 << ((swizzle >> (4 * i)) & 15)
            return mask
        return s.choice(_VALUES[format_.name], "a value of this field")

    def named_field(self, known: dict[str, tuple[int, fields.Format]], words: list[int], given: i64) -> i64:
        """Read `name=value` into `words`. `given` has a bit for each field so far, and comes back with one more."""
        name = self.s.word()
        if name not in known:
            self.s.expected("one of " + ", ".join(known) if known else "nothing more")
        index, format_ = known[name]
        if (given >> index) & 1:
            self.s.fail(f"{name} is given twice")
        self.s.expect("=")
        words[index] = self.field(format_)
        return given | (1 << index)

    # Types

    def type(self) -> i64:
        s = self.s
        label = s.label()
        if label == "coopmat" and s.touching("<"):
            made = self._coopmat()
        else:
            # A struct comes first, so that a later release may add built-in names.
            made = self.structs.get(label) or _BUILT_IN_TYPES.get(label) or spelling.laid_out_type(label)
            if made == 0:
                s.expected("a type")
        return self._arrays_of(made) if s.peek() == ord("[") else made

    def _coopmat(self) -> i64:
        s = self.s
        element = s.choice(_BUILT_IN_TYPES, "a scalar type")
        s.expect(",")
        scope = s.choice(_SCOPES, "a scope")
        s.expect(",")
        rows = s.integer()
        s.expect(",")
        columns = s.integer()
        s.expect(",")
        use = s.choice(_VALUES["matrix_use"], "A, B or ACCUMULATOR")
        s.expect(">")
        key = (element, scope, rows, columns, use)
        if key not in self._nodes:
            made = self._nodes[key] = self.b.coopmat_type(element, scope, rows, columns, use)
            self.parts[made] = [element], 1
        return self._nodes[key]

    def _arrays_of(self, element: i64) -> i64:
        s, sizes = self.s, []
        while s.accept("["):
            length = s.integer(1) if s.peek() != ord("]") and s.peek() != ord("s") else 0
            stride = 0
            if s.accept(",") or s.peek() == ord("s"):
                s.expect("stride=")
                stride = s.integer()
            s.expect("]")
            sizes.append((length, stride))
        for length, stride in reversed(sizes):
            key = (element, length, stride)
            if key not in self._nodes:
                made = self._nodes[key] = self.b.array_type(element, length, stride)
                self.elements[made] = element
                self.parts[made] = [element] if length and self.holds_values(element) else [], length
            element = self._nodes[key]
        return element

    def holds_values(self, type_: i64) -> bool:
        return (type_ & types.IMMEDIATE) != 0 or len(self.parts[type_][0]) > 0

    def element_of(self, type_: i64) -> i64:
        """What an array deref of it points at; 0 for none."""
        return types.element(type_) if type_ & types.IMMEDIATE else self.elements.get(type_, 0)
