"""The translator's tables, turned round. Where several rows lead to one thing of NIR's, they stay in their order."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from nir.enums import Atomic, Dim, Scope
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core.dispatch import CORE, GLSL, Handler, Table
from vtn.handlers.arithmetic import alu as arithmetic
from vtn.handlers.arithmetic import glsl as functions
from vtn.handlers.images import textures
from vtn.handlers.memory import atomics, barriers
from vtn.handlers.types import opaque
from vtn.spirv import grammar
from vtn.spirv.generated import enums, glsl, op
from vtn.spirv.generated.enums import BuiltIn
from vtn.spirv.stages import STAGES
from vtn.tables import builtins, decorations, modes, storage
from vtn.tables.decorations import Does
from vtn.tables.stages import STAGE_NAMES

K = TypeVar("K")
V = TypeVar("V")


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, tuple[V, ...]]:
    groups: dict[K, tuple[V, ...]] = {}
    for key, value in pairs:
        groups[key] = (*groups.get(key, ()), value)
    return groups


def first_of(pairs: Iterable[tuple[K, V]]) -> dict[K, V]:
    return {key: values[0] for key, values in grouped(pairs).items()}


def served(table: Table, *handlers: Handler) -> Iterator[tuple[int, int, int]]:
    """The instructions of these handlers, each with the two arguments of its row."""
    for number, row in table.handled.items():
        if row.call.handler in handlers:
            yield number, row.argument, row.second


def by_argument(table: Table, *handlers: Handler) -> dict[int, tuple[int, ...]]:
    return grouped((argument, number) for number, argument, _ in served(table, *handlers))


def is_logical(opcode: int) -> bool:
    """Whether it works on booleans."""
    name = grammar.opcode_name(opcode)
    return "Logical" in name and "Shift" not in name


# Arithmetic


class AluForm(NamedTuple):
    """The one instruction that an ALU opcode is."""

    number: int
    is_glsl: bool = False
    logical: int = 0  # This is the opcode for booleans.


def _alu_forms() -> Iterator[tuple[int, AluForm]]:
    plain = (
        *(arithmetic.unary, arithmetic.binary, arithmetic.shift, arithmetic.extract_field, arithmetic.count_bits),
        *(arithmetic.float_unary, arithmetic.float_binary, arithmetic.float_ternary, arithmetic.compare),
        *(functions.pack, functions.min_or_max),
    )
    rows = [(number, opcode) for number, opcode, second in served(CORE, *plain) if second == 0]
    rows = [row for row in rows if "Kernel" not in grammar.INSTRUCTIONS.by_number[row[0]].capabilities]
    logical = {alu.ixor: op.LogicalNotEqual} | {opcode: number for number, opcode in rows if is_logical(number)}
    for number, opcode in rows:
        if not is_logical(number):
            yield opcode, AluForm(number, False, logical.get(opcode, 0))
    for number, opcode, second in served(GLSL, *plain):
        if second == 0 and number != glsl.Round:  # Round may take halves either way.
            yield opcode, AluForm(number, True)
    # The handlers of these have no argument to say so.
    yield from ((getattr(alu, f"fdot{size}"), AluForm(op.Dot)) for size in (2, 3, 4, 8, 16))
    yield alu.bitfield_insert, AluForm(op.BitFieldInsert)
    yield alu.ffma_weak, AluForm(glsl.Fma, True)
    yield alu.ldexp, AluForm(glsl.Ldexp, True)


ALU_FORMS = first_of(_alu_forms())
KEEPING_NAN = {opcode: number for number, opcode, second in served(GLSL, functions.min_or_max) if second != 0}
SECOND_RESULTS = {second: number for number, _, second in served(CORE, arithmetic.extended)}

# Memory and images

ATOMICS = {operation: number for number, operation, form in served(CORE, atomics.update) if form == 0}
ATOMICS[Atomic.cmpxchg] = op.AtomicCompareExchange
SCOPES: dict[int, int] = {scope: number for number, scope in barriers.SCOPES.items()}
SCOPES[Scope.none] = enums.Scope.Invocation
DIMS: dict[int, int] = first_of((dim, number) for number, dim in opaque.DIMS.items())
DIMS |= {Dim.ms: DIMS[Dim.d2], Dim.subpass_ms: DIMS[Dim.subpass]}
TILE_DIM = enums.Dim.TileImageDataEXT
# By the `TexOp` of the plainest form, and the flags of the handler's row.
SAMPLES = {(operation, flags): number for number, operation, flags in served(CORE, textures.sample)}

# Variables

STORAGE_CLASSES = grouped((row.mode, number) for number, row in storage.STORAGE_CLASSES.items())
HEAPS = {mode: built_in for built_in, mode in builtins.HEAPS.items()}


def _built_ins(per_view: bool) -> dict[int, tuple[int, ...]]:
    rows = (
        (slot, number)
        for number, row in builtins.BUILT_INS.items()
        for slot in {row.input_slot, row.output_slot} - {Slot.NONE}
        if number != BuiltIn.VertexId  # That is OpenGL's name.
        and ("PerView" in grammar.name_of("BuiltIn", number)) == per_view
    )
    return grouped(rows)


BUILT_INS, PER_VIEW = _built_ins(False), _built_ins(True)


def _decorations(does: int) -> dict[int, int]:
    return first_of((row.argument, number) for number, row in decorations.DECORATIONS.items() if row.does == does)


FLAG_DECORATIONS = _decorations(Does.flag)
ACCESS_DECORATIONS = _decorations(Does.access)
INTERPOLATIONS = _decorations(Does.interpolation)

# The entry point

MODELS = grouped((STAGE_NAMES.index(name), model) for model, name in STAGES.items())
# By a stage << 8 | the first field of `Info` that they set or read into.
MODES = grouped(
    ((stage << 8) | [*row.sets, *row.reads][0], row)
    for row in modes.MODES
    for stage in range(len(STAGE_NAMES))
    if (row.sets or row.reads) and ((row.stages >> stage) & 1) != 0
)
