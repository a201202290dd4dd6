"""The owner of one shader's memory in the C core."""

from typing import Any, Final, final

from nir._core import ffi, lib
from nir.errors import LimitError, ValidationError

_create: Final[Any] = lib.nir_create
_destroy: Final[Any] = lib.nir_destroy
_owned: Final[Any] = ffi.gc


@final
class Shader:
    """A NIR shader. `str(shader)` is its text."""

    def __init__(self, core: Any = None) -> None:
        """An empty shader, or the owner of `core`, a `nir_shader *`."""
        if core is None:
            core = _create()
        if not core:
            raise MemoryError
        self.core: Any = _owned(core, _destroy)

    def check(self, result: int) -> int:
        """The result of a call of the C core, raised if it is a failure."""
        if result >= 0:
            return result
        if result == lib.NIR_NO_MEMORY:
            raise MemoryError
        message = ffi.string(lib.nir_error(self.core)).decode(errors="replace")
        raise (LimitError if result == lib.NIR_LIMIT else ValidationError)(message, lib.nir_error_node(self.core))


def validate(shader: Shader) -> None:
    """Check sizes, types, use lists, dominance and control flow. Raises ValidationError."""
    shader.check(lib.nir_validate(shader.core))
