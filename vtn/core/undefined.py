"""What the option `keep_undefined` adds to the NIR, so that the simulator can tell when SPIR-V defines no result."""

from __future__ import annotations

from nir.builder import Def, shape_of
from nir.generated import intr
from vtn.core.translator import Translator


def undefined_if(t: Translator, value: Def, condition: Def, kind: bytes) -> Def:
    """`kind` is the name under which the simulator reports it."""
    return t.b.intrinsic(intr.undefined_if, shape_of(value), [value, condition], [t.b.string(kind)])
