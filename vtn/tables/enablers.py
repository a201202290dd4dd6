"""What a module must declare before it may use an instruction or an enumerant, from the Khronos grammar."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from vtn.spirv.generated.enablers import ENABLERS

COMMON: Final = 62  # A capability below this is one bit of a number, and nearly all that are asked for are.
ALWAYS: Final = 1 << COMMON  # Every module has this bit, which stands for no capability.


@final
class Enabler:
    def __init__(
        self, kind: str, number: i64, version: i64, capabilities: tuple[int, ...], extensions: tuple[str, ...]
    ) -> None:
        self.kind: Final = kind
        self.number: Final = number
        self.version: Final = version  # From this minor version on, it needs none of the extensions.
        self.capabilities: Final = capabilities  # It needs any one of these.
        self.extensions: Final = extensions
        common: i64 = 0 if capabilities else ALWAYS
        for capability in capabilities:
            common |= 1 << i64(capability) if capability < COMMON else i64(0)
        self.common: Final = common


FREE: Final = Enabler("", 0, 0, (), ())


@final
class Enablers:
    """Those of one operand kind, of an extended set, or of the opcodes if the kind is "Op"."""

    def __init__(self, kind: str) -> None:
        rows = {number: Enabler(kind, number, *row) for number, row in ENABLERS.get(kind, {}).items()}
        self._rows: Final = vec[Enabler]([FREE] * (max(rows, default=0) + 1))
        for number, row in rows.items():
            self._rows[number] = row

    def of(self, number: i64) -> Enabler:
        return self._rows[number] if number < len(self._rows) else FREE
