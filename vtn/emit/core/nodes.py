"""A copy of all of a shader's nodes, read in place. nir/core/ir.h says what each kind of node holds."""

from __future__ import annotations

from typing import Any, Final, final

from librt.strings import read_i64_le, read_u32_le
from mypy_extensions import i64

from nir._core import lib
from nir.enums import Base, Kind
from nir.shader import Shader
from nir.types import IMMEDIATE
from nir.views import reader
from nir.views.reader import SRC_SIZE, SRCS, fetch


class TypeField:
    """Data words of a type's node."""

    element: Final = 2
    length: Final = 3
    stride: Final = 4
    scope: Final = 3  # These four are of a cooperative matrix.
    rows: Final = 4
    columns: Final = 5
    use: Final = 6
    name: Final = 2  # These two are of a struct.
    members: Final = 3


class MemberField:
    name: Final = 0
    type: Final = 1
    offset: Final = 2


_MEMBER_WORDS: Final = 3
_USUAL_NODE_BYTES: Final = 96

_next_handle: Final[Any] = lib.nir_next_handle
_read_nodes: Final[Any] = lib.nir_read_nodes
_read_strings: Final[Any] = lib.nir_read_strings
_read_info: Final[Any] = lib.nir_read_info


@final
class Nodes:
    def __init__(self, shader: Shader) -> None:
        count: int = _next_handle(shader.core)
        self.count: Final[i64] = count
        self.records: Final = fetch(shader, _read_nodes, 0, _USUAL_NODE_BYTES * count + 1024)
        self.strings: Final = fetch(shader, _read_strings, 0)
        self.info_words: Final = fetch(shader, _read_info, 0)

    def info(self, field: i64) -> i64:
        return i64(read_u32_le(self.info_words, 4 * field))

    def text(self, name: i64) -> bytes:
        end = name
        while self.strings[end] != 0:
            end += 1
        return self.strings[name:end]

    def get(self, handle: i64, field: i64) -> i64:
        """The word at a byte offset of a node's record."""
        return i64(read_u32_le(self.records, i64(read_u32_le(self.records, 4 * handle)) + field))

    def kind(self, handle: i64) -> i64:
        return self.get(handle, reader.KIND)

    def op(self, handle: i64) -> i64:
        return self.get(handle, reader.OP)

    def is_op(self, handle: i64, kind: i64, op: i64) -> bool:
        return self.op(handle) == op and self.kind(handle) == kind

    def flags(self, handle: i64) -> i64:
        return self.get(handle, reader.FLAGS)

    def bits(self, handle: i64) -> i64:
        return self.get(handle, reader.BIT_SIZE)

    def components(self, handle: i64) -> i64:
        return self.get(handle, reader.COMPONENTS)

    def after(self, handle: i64) -> i64:
        return self.get(handle, reader.NEXT)

    def before(self, handle: i64) -> i64:
        return self.get(handle, reader.PREV)

    def sources(self, handle: i64) -> i64:
        return self.get(handle, reader.NSRC)

    def source(self, handle: i64, index: i64) -> i64:
        return self.get(handle, SRCS + SRC_SIZE * index)

    def aux(self, handle: i64, index: i64) -> i64:
        """The swizzle of an ALU source, the edge of a phi's, or the `TexSrc` of a texture instruction's."""
        record = i64(read_u32_le(self.records, 4 * handle))
        return read_i64_le(self.records, record + SRCS + SRC_SIZE * index + 4)

    def data_words(self, handle: i64) -> i64:
        return self.get(handle, reader.NDATA)

    def datum(self, handle: i64, index: i64) -> i64:
        """Zero past the last, as a variable may leave out its trailing zeros."""
        if index >= self.data_words(handle):
            return 0
        return self.get(handle, SRCS + SRC_SIZE * self.sources(handle) + 4 * index)

    def constant(self, handle: i64, component: i64) -> int:
        """The bits of a component of a constant. An undefined value reads as zero."""
        if self.bits(handle) < 64:
            return int(self.datum(handle, component))
        return int(self.datum(handle, 2 * component)) | (int(self.datum(handle, 2 * component + 1)) << 32)

    def location(self, handle: i64) -> tuple[i64, i64, i64]:
        """The name of its source file, its line and its column."""
        return self.get(handle, reader.FILE), self.get(handle, reader.LINE), self.get(handle, reader.COLUMN)

    def root(self, deref: i64) -> i64:
        """The variable, or the value that was cast."""
        while self.kind(deref) == Kind.deref:
            deref = self.source(deref, 0)
        return deref

    def is_zero(self, handle: i64) -> bool:
        return self.kind(handle) == Kind.load_const and self.constant(handle, 0) == 0

    # Types

    def base(self, type_: i64) -> i64:
        return type_ & 31 if (type_ & IMMEDIATE) != 0 else self.op(type_)

    def innermost(self, type_: i64) -> i64:
        """Without its arrays."""
        while self.base(type_) == Base.array:
            type_ = self.datum(type_, TypeField.element)
        return type_

    def members(self, struct: i64) -> i64:
        return (self.data_words(struct) - TypeField.members) // _MEMBER_WORDS

    def member(self, struct: i64, index: i64, field: i64) -> i64:
        return self.datum(struct, TypeField.members + _MEMBER_WORDS * index + field)
