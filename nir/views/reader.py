"""Fetches the core's nodes a page at a time, and gives their words meaning. core/api_read.h has the formats."""

from typing import Any, Final, final

from librt.strings import read_i64_le, read_u32_le
from mypy_extensions import i64

from nir._core import ffi, lib
from nir.enums import Base, Control, FunctionFlag, StructFlag, TexFlag
from nir.options import parse_tags
from nir.tables import fields
from nir.tables.opcodes import ALU_OPS
from nir.types import BITS, IMMEDIATE, MAX_STRIDE, NO_OFFSET
from nir.views.datatypes import Array, CoopMatrix, Image, Matrix, Member, Opaque, Struct, Type, Vector
from nir.views.owner import PAGE_SIZE, Owner, idle_page

# Byte offsets in a node's record.
KIND: Final = 0
OP: Final = 4
FLAGS: Final = 8
BIT_SIZE: Final = 12
COMPONENTS: Final = 16
PREV: Final = 20
NEXT: Final = 24
FUNCTION: Final = 28
FILE: Final = 32
LINE: Final = 36
COLUMN: Final = 40
ORIGIN: Final = 44
NSRC: Final = 48
NDATA: Final = 52
USES: Final = 56
SRCS: Final = 60
SRC_SIZE: Final = 12

# The heads of the rings of global variables and of functions.
GLOBALS: Final = 1
FUNCTIONS: Final = 2

TEX_FLAGS: Final = fields.flags_of(TexFlag)
CONTROL_FLAGS: Final = fields.flags_of(Control)
FUNCTION_FLAGS: Final = fields.flags_of(FunctionFlag)

_PAGE_NODES: Final = 32
_allocate: Final[Any] = ffi.new_allocator(should_clear_after_alloc=False)
_unpack: Final[Any] = ffi.unpack
_read_page: Final[Any] = lib.nir_read_page


def fetch(shader: Owner, function: Any, argument: int, room: int = 0) -> bytes:
    """The answer of one of api_read.h's functions. One that fits neither a page nor `room` takes a second call."""
    page, room = idle_page(), max(room, PAGE_SIZE)
    try:
        out = page.start if room == PAGE_SIZE else _allocate("char[]", room)
        size: int = function(shader.core, argument, out, room)
        if size < 0:
            shader.check(size)
        answer: bytes = _unpack(out, size) if size <= room else fetch(shader, function, argument, size)
        return answer
    finally:
        page.release()


def fetch_words(shader: Owner, function: Any, argument: int) -> list[int]:
    answer = fetch(shader, function, argument)
    return [word(answer, at) for at in range(0, len(answer), 4)]


def word(page: bytes, at: i64) -> i64:
    return i64(read_u32_le(page, at))


def record_at(page: bytes, handle: i64) -> i64:
    return i64(read_u32_le(page, (handle & (_PAGE_NODES - 1)) * 4))


def data_words(page: bytes, at: i64) -> list[int]:
    start = at + SRCS + SRC_SIZE * word(page, at + NSRC)
    return [word(page, start + 4 * i) for i in range(word(page, at + NDATA))]


def flag_names(format_: fields.Format, flags: int) -> frozenset[str]:
    return frozenset([name for bit, name in format_.names.items() if flags & bit] if flags else [])


@final
class Reader:
    """What has been read of one shader. It does not hold the shader, which can so be freed without a collection."""

    def __init__(self) -> None:
        self.epoch: i64 = -1
        self.pages: dict[int, bytes] = {}
        # The editor keeps these over the edits that leave them true. `graph` and `labels` fill them.
        self.block_starts: dict[int, int] = {}
        self.block_ends: dict[int, int] = {}
        self.graphs: dict[int, Any] = {}
        self.labels: Any = None
        # Names and types never change.
        self.strings = bytearray()
        self.types: dict[int, Type] = {}
        self.type_words: dict[Type, int] = {}

    def catch_up(self, shader: Owner) -> None:
        """Drop the nodes, which an edit has changed, and keep what was worked out from them."""
        self.epoch, self.pages = shader.epoch, {}

    def forget_blocks(self) -> None:
        self.block_starts, self.block_ends = {}, {}


def reader_of(shader: Owner) -> Reader:
    if shader.reader is None:
        shader.reader = Reader()
    reader: Reader = shader.reader
    if reader.epoch != shader.epoch:
        reader.catch_up(shader)
        reader.forget_blocks()
        reader.graphs, reader.labels = {}, None
    return reader


def page_of(shader: Owner, handle: i64) -> bytes:
    pages, number = reader_of(shader).pages, handle // _PAGE_NODES
    page = pages.get(number)
    if page is None:
        page = pages[number] = fetch(shader, _read_page, number)
    return page


@final
class Scanner:
    """Reads one node after another and makes no object, for the passes that look at every instruction."""

    def __init__(self, shader: Owner) -> None:
        self.shader = shader
        self.kind: i64 = 0
        self.op: i64 = 0
        self._page = b""
        self._at: i64 = 0
        self._number: i64 = -1
        self._epoch: i64 = -1

    def seek(self, handle: i64) -> i64:
        """Go to a node, and give its kind."""
        if handle // _PAGE_NODES != self._number or self._epoch != self.shader.epoch:
            self._page = page_of(self.shader, handle)
            self._number, self._epoch = handle // _PAGE_NODES, self.shader.epoch
        self._at = record_at(self._page, handle)
        self.kind, self.op = self.get(KIND), self.get(OP)
        return self.kind

    def get(self, field: i64) -> i64:
        return i64(read_u32_le(self._page, self._at + field))

    def source(self, index: i64) -> i64:
        return self.get(SRCS + SRC_SIZE * index)

    def aux(self, index: i64) -> i64:
        """A swizzle or an edge, as a signed number."""
        return read_i64_le(self._page, self._at + SRCS + SRC_SIZE * index + 4)

    def datum(self, index: i64) -> i64:
        return self.get(SRCS + SRC_SIZE * self.get(NSRC) + 4 * index)

    def shape(self) -> i64:
        return self.get(BIT_SIZE) | (self.get(COMPONENTS) << 8)

    def constant(self, component: i64) -> int:
        if self.get(BIT_SIZE) < 64:
            return self.datum(component)
        return int(self.datum(2 * component)) | (int(self.datum(2 * component + 1)) << 32)


def field_of(shader: Owner, handle: i64, field: i64) -> i64:
    page = page_of(shader, handle)
    return word(page, record_at(page, handle) + field)


def data_of(shader: Owner, handle: i64) -> list[int]:
    page = page_of(shader, handle)
    return data_words(page, record_at(page, handle))


def constant_of(shader: Owner, handle: i64) -> tuple[int, ...]:
    words = data_of(shader, handle)
    if field_of(shader, handle, BIT_SIZE) == 64:
        return tuple([words[i] | (words[i + 1] << 32) for i in range(0, len(words), 2)])
    return tuple(words)


def string_at(shader: Owner, name: int) -> str:
    """Bytes that are not UTF-8 become surrogates, as in file names."""
    pool = reader_of(shader).strings
    if name >= len(pool):
        start = len(pool)
        more = fetch(shader, lib.nir_read_strings, start)
        pool[start : start + len(more)] = more  # not an append: another thread may have been quicker
    return pool[name : pool.index(0, name)].decode(errors="surrogateescape")


def _immediate_type(type_: int) -> Type:
    """`nir.types` has the layout of the word."""
    base, rows, columns, stride = type_ & 31, (type_ >> 5) & 31, (type_ >> 10) & 7, (type_ >> 14) & MAX_STRIDE
    row_major = ((type_ >> 13) & 1) != 0
    name = fields.BASE.names[base]
    if Base.sampler <= base <= Base.image:
        return Image(name, fields.DIM.names[rows], columns == 1, fields.BASE.names[stride])
    if not 0 < base < len(BITS):
        return Opaque(name)
    return Vector(name, rows, stride) if columns == 1 else Matrix(name, rows, columns, stride, row_major)


def _node_type(shader: Owner, handle: int, data: list[int], known: dict[int, Type]) -> Type:
    base = field_of(shader, handle, OP)
    if base == Base.array:
        return Array(known[data[0]], data[1], data[2])
    if base == Base.coopmat:
        element = known[data[0]]
        assert isinstance(element, Vector)
        return CoopMatrix(element, fields.SCOPE.names[data[1]], data[2], data[3], fields.MATRIX_USE.names[data[4]])
    members = [
        Member(string_at(shader, data[i]), known[data[i + 1]], None if data[i + 2] == NO_OFFSET else data[i + 2])
        for i in range(1, len(data), 3)
    ]
    flags = field_of(shader, handle, FLAGS)
    is_block, is_packed = (flags & StructFlag.block) != 0, (flags & StructFlag.packed) != 0
    return Struct(string_at(shader, data[0]), members, is_block, is_packed)


def type_of(shader: Owner, type_: int) -> Type:
    """The object for a type's word."""
    reader = reader_of(shader)
    known, pending = reader.types, [type_]
    while type_ not in known:
        current = pending.pop()
        if current in known:
            continue
        if current & IMMEDIATE:
            made = _immediate_type(current)
        else:
            data = data_of(shader, current)[2:]  # past its depth and leaves
            parts = data[2::3] if field_of(shader, current, OP) == Base.struct else data[:1]
            missing = [part for part in parts if part not in known]
            if missing:
                pending += [current, *missing]
                continue
            made = _node_type(shader, current, data, known)
        reader.type_words.setdefault(known.setdefault(current, made), current)
    return known[type_]


def decode(shader: Owner, format_: fields.Format, value: int) -> Any:
    """A word as plain data: names are spelt as in the text, and flags are a set of them."""
    style = format_.style
    if style == "enum":
        return format_.names[value]
    if style == "flags":
        return flag_names(format_, value)
    if style == "bool":
        return value != 0
    if style == "int":
        return value - ((value >> 31) << 32)
    if style == "string":
        return parse_tags(string_at(shader, value)) if format_.name == "tags" else string_at(shader, value)
    if style == "type":
        return type_of(shader, value)
    return ALU_OPS[value].name if style == "alu_op" else value
