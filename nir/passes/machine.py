"""What the optimiser must know of the machine, from a shader's options."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Final

from nir._core import ffi, lib
from nir.generated import op
from nir.options import OPCODES, parse_options
from nir.shader import Shader

_EVERY_WIDTH: Final = 1 + 8 + 16 + 32 + 64


class Machine:
    """`core` is for the C core. `lowerings` names the passes that leave only what the machine has."""

    def __init__(self, text: bytes, avoided: Iterable[int] = ()) -> None:
        """`text` spells the options. No pass will make the opcodes `avoided` either."""
        self.text, options = text, parse_options(text.decode())
        facts = options.max_unroll_iterations, options.robust_buffer_access, options.keep_undefined
        self.core: Any = ffi.new("nir_machine *", facts)
        if "int64" in options.lower:
            for name in OPCODES:
                self.core.lacks[getattr(op, name)] = 0 if name.startswith(("f", "pack_", "unpack_")) else 64
        for number in (*avoided, *(getattr(op, name) for name in options.lacking)):
            self.core.lacks[number] = _EVERY_WIDTH
        self.lowerings = [
            *["lower_alu"] * bool(options.lower),
            *["lower_alu_to_scalar", "lower_phis_to_scalar"] * options.scalar,
        ]


_shared: Final = lru_cache(maxsize=64)(Machine)


def machine_of(shader: Shader) -> Machine:
    return _shared(ffi.string(lib.nir_options(shader.core)))
