"""The handler tables of opcodes and of extended instructions.

A handler reads its operands in order from the translator, and defines its result. The result's type and id are
read for it. One handler may serve several opcodes, each with its own `Translator.argument`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Final, TypeAlias, final

from librt.vecs import vec
from mypy_extensions import i64

from vtn.core.translator import Translator
from vtn.spirv.generated.shapes import SHAPES

Handler: TypeAlias = Callable[[Translator], None]
Interceptor: TypeAlias = Callable[[Translator, i64], bool]

# A row is these flags | lead << 8 | argument << 24. The lead is the first number that its handler was given.
HAS_TYPE: Final = 1
HAS_RESULT: Final = 2
IN_FUNCTION: Final = 4
IN_MODULE: Final = 8
ANYWHERE: Final = 12


def lead_in(row: i64) -> i64:
    return row >> 8 & 0xFFFF


def argument_in(row: i64) -> i64:
    return row >> 24


@final
class Table:
    def __init__(self, name: str, size: i64, optional: bool = False) -> None:
        self.name = name
        self.optional = optional  # an instruction without a handler means nothing, and is passed over
        self.size = size
        self.handlers: Final[list[Handler | None]] = [None] * size
        self.rows: Final = vec[i64]([0] * size)

    def argument(self, number: i64) -> i64:
        return argument_in(self.rows[number])

    def handles(self, *numbers: int, where: int = IN_FUNCTION) -> Callable[[Handler], Handler]:
        """A decorator. The argument is the instruction's number."""
        return self.handles_each({number: number for number in numbers}, where)

    def handles_each(self, arguments: Mapping[int, int], where: int = IN_FUNCTION) -> Callable[[Handler], Handler]:
        """A decorator, given the argument for each instruction."""

        def register(handler: Handler) -> Handler:
            for number, argument in arguments.items():
                if self.handlers[number] is not None:
                    raise ValueError(f"instruction {number} of {self.name} has two handlers")
                self.rows[number] |= where | next(iter(arguments)) << 8 | argument << 24
                self.handlers[number] = handler
            return handler

        return register


def _core() -> Table:
    table = Table("SPIR-V", max(SHAPES) + 1)
    for opcode, (has_type, has_result, _) in SHAPES.items():
        table.rows[opcode] = (HAS_TYPE if has_type else 0) | (HAS_RESULT if has_result else 0)
    return table


CORE: Final = _core()


@final
class Overlay:
    """Interceptors, which go before the core's handlers in a module that needs them. Other modules pay nothing.

    An interceptor is given an argument. If it returns False it has made nothing, and the next one has its turn.
    """

    def __init__(self) -> None:
        self.bit = 1 << len(_OVERLAYS)
        self.rows: list[tuple[int, Interceptor, int]] = []
        _OVERLAYS.append(self)

    def intercepts(self, *opcodes: int) -> Callable[[Interceptor], Interceptor]:
        """A decorator. The argument is the opcode."""
        return self.intercepts_each({opcode: opcode for opcode in opcodes})

    def intercepts_each(self, arguments: Mapping[int, int]) -> Callable[[Interceptor], Interceptor]:
        def register(interceptor: Interceptor) -> Interceptor:
            self.rows += [(opcode, interceptor, argument) for opcode, argument in arguments.items()]
            return interceptor

        return register

    def apply(self, t: Translator) -> None:
        """From the next instruction on."""
        t.overlays |= self.bit
        if t.overlays not in _OVERLAID:
            handlers = CORE.handlers.copy()
            for overlay in _OVERLAYS:
                for opcode, interceptor, argument in overlay.rows if t.overlays & overlay.bit != 0 else []:
                    handlers[opcode] = _intercepted(interceptor, argument, handlers[opcode])
            _OVERLAID[t.overlays] = handlers
        t.handlers = _OVERLAID[t.overlays]


_OVERLAYS: Final[list[Overlay]] = []
_OVERLAID: Final[dict[int, list[Handler | None]]] = {}


def _intercepted(interceptor: Interceptor, argument: i64, handler: Handler | None) -> Handler:
    def handle(t: Translator) -> None:
        operands = t.at
        if not interceptor(t, argument):
            t.at = operands
            assert handler is not None
            handler(t)

    return handle


def handler_of(t: Translator, opcode: i64) -> Handler:
    """Of an opcode that has one. An overlaid table lacks the rare handlers that were loaded after it was made."""
    handler: Handler | None = t.handlers[opcode]
    if handler is None:
        handler = CORE.handlers[opcode]
        assert handler is not None
    return handler


GLSL: Final = Table("GLSL.std.450", 128)
OPENCL: Final = Table("OpenCL.std", 256)
DEBUG_INFO: Final = Table("NonSemantic.Shader.DebugInfo.100", 128, True)
DEBUG_PRINTF: Final = Table("NonSemantic.DebugPrintf", 2)
DEBUG_BREAK: Final = Table("NonSemantic.DebugBreak", 2)
AMD_GCN: Final = Table("SPV_AMD_gcn_shader", 4)
AMD_BALLOT: Final = Table("SPV_AMD_shader_ballot", 5)
AMD_MINMAX: Final = Table("SPV_AMD_shader_trinary_minmax", 10)
AMD_VERTEX: Final = Table("SPV_AMD_shader_explicit_vertex_parameter", 2)
NON_SEMANTIC: Final = Table("NonSemantic.", 0, True)  # stands for every other set that may be skipped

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
