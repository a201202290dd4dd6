"""The owner of one shader's memory in the C core. It is all that a view needs of a `nir.Shader`, which extends it."""

from typing import Any, Final

from mypy_extensions import i64

from nir._core import ffi, lib
from nir.errors import LimitError, ValidationError

_create: Final[Any] = lib.nir_create
_destroy: Final[Any] = lib.nir_destroy
PAGE_SIZE: Final[int] = lib.NIR_PAGE


class Owner:
    def __init__(self) -> None:
        self.core: Any = _create()
        self.epoch: i64 = 0  # counts the calls that may have changed the shader
        self.reader: Any = None  # a nir.views.reader.Reader, from the first read on
        # What the translator specialised: SpecId, name, base, array length or 0, bits, and whether the caller gave it.
        self.spec_constants: list[tuple[int, bytes, int, int, int, bool]] = []
        if not self.core:
            raise MemoryError

    def __del__(self) -> None:
        """This is cheaper than `ffi.gc`, which a small shader would feel."""
        core = getattr(self, "core", None)  # a call with wrong arguments never reaches __init__
        self.core = None
        if core:
            _destroy(core)

    def copy_from(self, other: "Owner") -> None:
        core = lib.nir_clone(other.core)
        if not core:
            raise MemoryError
        _destroy(self.core)
        self.core, self.spec_constants = core, other.spec_constants.copy()

    def check(self, result: int) -> int:
        """Give the result of a call of the C core, or raise it if it is a failure."""
        self.epoch += 1
        if result >= 0:
            return result
        if result == lib.NIR_NO_MEMORY:
            raise MemoryError
        message = ffi.string(lib.nir_error(self.core)).decode(errors="replace")
        raise (LimitError if result == lib.NIR_LIMIT else ValidationError)(message, lib.nir_error_node(self.core))

    def lines(self, subjects: list[int]) -> list[str]:
        """The text of each of these nodes or types. A call takes time linear in the shader, so ask for many at once."""
        page = idle_page()
        return page.take(self, lib.nir_print_lines(self.core, page.out, subjects, len(subjects))).split("\n")[:-1]

    def numbers(self) -> list[int]:
        """By handle: the N of a value's `%N` or of the `bN` that a marker starts, and -1 for other nodes."""
        count = lib.nir_next_handle(self.core)
        numbers = ffi.new("int32_t[]", count)
        lib.nir_text_numbers(self.core, numbers, count)
        return list(numbers)


class Page:
    """Memory for the core to write into, which is used again so that a small shader costs one call."""

    def __init__(self) -> None:
        self.out: Final[Any] = ffi.new("nir_text *")
        self.bytes: Final[Any] = ffi.buffer(self.out)
        self.start: Final[Any] = self.out.page

    def release(self) -> None:
        _idle_pages.append(self)

    def take(self, shader: Owner, size: int) -> str:
        """The text that a call has just left, given its result."""
        if size < 0:
            shader.check(size)
        if size <= PAGE_SIZE:
            page: bytes = self.bytes[:size]
            self.release()
            return page.decode("latin-1")
        try:
            return str(ffi.buffer(self.out.text, size), "latin-1")
        finally:
            lib.nir_free_text(self.out.text)
            self.release()


_idle_pages: Final[list[Page]] = []


def idle_page() -> Page:
    try:
        return _idle_pages.pop()
    except IndexError:
        return Page()
