"""The handler tables of opcodes and of extended instructions.

A handler reads its operands in order from the translator, and defines its result. The result's type and id are
read for it. One handler may serve several instructions, and its row gives it the arguments that tell them apart.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import Final, TypeAlias, final

from librt.vecs import vec
from mypy_extensions import i64

from vtn.core.signatures import UNCHECKED, Signature, check_signature
from vtn.core.translator import Translator
from vtn.core.uses import use
from vtn.spirv.generated.shapes import SHAPES
from vtn.tables.enablers import FREE, Enablers

Handler: TypeAlias = Callable[[Translator], None]
Interceptor: TypeAlias = Callable[[Translator, i64], bool]
Served: TypeAlias = int | Mapping[int, int | tuple[int, int]]

# These say where an instruction may stand.
IN_FUNCTION: Final = 1
IN_MODULE: Final = 2
ANYWHERE: Final = 3


class Call:
    """Calls a handler. vtn.generated.calls has subclasses that do so by name, which is quicker when compiled."""

    def __init__(self, handler: Handler) -> None:
        self.handler: Final = handler

    def run(self, t: Translator) -> None:
        self.handler(t)


def _unhandled(t: Translator) -> None:
    raise AssertionError("a row without a handler is never run")


_NO_CALL: Final = Call(_unhandled)


@final
class Row:
    """All that the walk needs to know of one instruction."""

    def __init__(self, has_type: bool, has_result: bool, ids: i64 = 0) -> None:
        self.has_type: Final = has_type
        self.has_result: Final = has_result
        self.ids: Final = ids  # This many of the operands after the result are known to be ids.
        self.enabler = FREE
        self.signature = UNCHECKED
        self.is_checked = False  # It has an enabler or a signature.
        self.call = _NO_CALL
        self.argument: i64 = 0
        self.second: i64 = 0
        self.where: i64 = 0  # It stays 0 without a handler.
        self.ready: i64 = 0  # It becomes `where` once the handler's module has been imported to its end.
        self.overlays: i64 = 0  # It has the bit of each overlay that intercepts the instruction.
        self.interceptors: list[tuple[Overlay, Interceptor, int]] = []


NO_ROW: Final = Row(False, False)


def _arguments(served: tuple[Served, ...]) -> list[tuple[int, int, int]]:
    """Each instruction's number and its two arguments."""
    found: list[tuple[int, int, int]] = []
    for each in served:
        for number, given in ({each: each} if isinstance(each, int) else each).items():
            found.append((number, given, 0) if isinstance(given, int) else (number, given[0], given[1]))
    return found


@final
class Table:
    def __init__(self, name: str, size: i64, optional: bool = False) -> None:
        self.name: Final = name
        self.optional: Final = optional  # An instruction without a handler means nothing, and is passed over.
        self.rows: Final = vec[Row]([NO_ROW] * size)
        self.handled: Final[dict[int, Row]] = {}
        self._enablers: Final = Enablers(name)

    def add(self, handler: Handler, *served: Served, where: int = IN_FUNCTION, takes: Signature = UNCHECKED) -> None:
        """Give instructions their handler.

        A mapping gives each its `Translator.argument`, or a pair of that and `Translator.second`. A bare number is its
        own argument. The walk holds each against the signature that it `takes` before the handler runs.
        """
        call = Call(handler)
        for number, argument, second in _arguments(served):
            if number in self.handled:
                raise ValueError(f"instruction {number} of {self.name} has two handlers")
            row = self.row(number) if self.row(number) is not NO_ROW else Row(False, False)
            row.call, row.argument, row.second, row.where = call, argument, second, where
            row.enabler, row.signature = self._enablers.of(number), takes
            row.is_checked = row.enabler is not FREE or takes is not UNCHECKED
            self.rows[number] = self.handled[number] = row

    def row(self, number: i64) -> Row:
        return self.rows[number] if number < len(self.rows) else NO_ROW

    def find(self, t: Translator, number: i64) -> Row:
        """The row of an instruction, ready to run. One that has no handler is refused, with the reason."""
        if self.row(number).ready == 0:
            load_late_handlers()
            row = self.row(number)
            if row.where == 0:
                raise t.refuse(self.name, number)
            row.ready = row.where
        return self.rows[number]


def _core() -> Table:
    table = Table("Op", max(SHAPES) + 1)
    for opcode, (has_type, has_result, _, ids) in SHAPES.items():
        table.rows[opcode] = Row(has_type, has_result, ids)
    return table


CORE: Final = _core()
GLSL: Final = Table("GLSL.std.450", 128)
OPENCL: Final = Table("OpenCL.std", 256)
DEBUG_INFO: Final = Table("NonSemantic.Shader.DebugInfo", 128, True)
DEBUG_PRINTF: Final = Table("NonSemantic.DebugPrintf", 2)
DEBUG_BREAK: Final = Table("NonSemantic.DebugBreak", 2)
AMD_GCN: Final = Table("SPV_AMD_gcn_shader", 4)
AMD_BALLOT: Final = Table("SPV_AMD_shader_ballot", 5)
AMD_MINMAX: Final = Table("SPV_AMD_shader_trinary_minmax", 10)
AMD_VERTEX: Final = Table("SPV_AMD_shader_explicit_vertex_parameter", 2)
NON_SEMANTIC: Final = Table("NonSemantic.", 0, True)  # It stands for every other set that may be skipped.

EXTENDED: Final = [
    GLSL,
    OPENCL,
    DEBUG_INFO,
    DEBUG_PRINTF,
    DEBUG_BREAK,
    AMD_GCN,
    AMD_BALLOT,
    AMD_MINMAX,
    AMD_VERTEX,
    NON_SEMANTIC,
]


@final
class Overlay:
    """Interceptors that go before the core's handlers in a module that needs them, so that others pay nothing.

    An interceptor is given its argument. If it returns False it has made nothing, and the next one has its turn.
    """

    def __init__(self, is_late: bool) -> None:
        """`is_late` says that some of its interceptors are in modules that load late."""
        self.is_late: Final = is_late
        self.bit: Final[i64] = 1 << len(_overlays)
        _overlays.append(self)

    def add(self, interceptor: Interceptor, *served: Served) -> None:
        for opcode, argument, _ in _arguments(served):
            CORE.rows[opcode].overlays |= self.bit
            CORE.rows[opcode].interceptors.append((self, interceptor, argument))

    def apply(self, t: Translator) -> None:
        """The interceptors work from the next instruction on."""
        if self.is_late and (t.overlays & self.bit) == 0:
            load_late_handlers()
        t.overlays |= self.bit


_overlays: Final[list[Overlay]] = []
_late_modules: Final[list[str]] = []


def open_tables(early: list[str], late: list[str], direct: Mapping[Handler, type[Call]]) -> None:
    """Import the modules of handlers that most translations need, and note the others.

    A row gets a direct call only of the handler that it already has, so the tables alone decide what runs.
    """
    for name in early:
        importlib.import_module(name)
    _late_modules.extend(late)
    for table in [CORE, *EXTENDED]:
        for row in table.handled.values():
            handler = row.call.handler
            if handler.__module__ not in late:
                row.call, row.ready = direct.get(handler, Call)(handler), row.where


def load_late_handlers() -> None:
    """An import waits for any thread that is still running the module, so no caller sees half of its rows."""
    for name in _late_modules.copy():
        importlib.import_module(name)
    _late_modules.clear()


def run_row(t: Translator, row: Row) -> None:
    """Run an instruction's own handler on the operands that are left."""
    if row.is_checked:
        use(t, row.enabler)
        check_signature(t, row.signature)
    t.argument, t.second = row.argument, row.second
    row.call.run(t)


def run_core(t: Translator, opcode: i64) -> None:
    run_row(t, CORE.find(t, opcode))


def dispatch(t: Translator, row: Row) -> None:
    """Run an instruction's interceptors and then, unless one of them has dealt with it, its handler."""
    if (row.overlays & t.overlays) == 0 or not _intercept(t, row):
        run_row(t, row)


def _intercept(t: Translator, row: Row) -> bool:
    operands = t.at
    for overlay, interceptor, argument in row.interceptors:
        if (t.overlays & overlay.bit) != 0:
            if interceptor(t, argument):
                return True
            t.at = operands
    return False
