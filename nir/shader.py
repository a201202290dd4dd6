"""The owner of one shader's memory in the C core."""

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from nir._core import ffi, lib
from nir.errors import LimitError, ValidationError
from nir.options import Options

if TYPE_CHECKING:  # translation needs none of these, so the methods import them
    from collections.abc import Iterator

    from nir.views.control import Function
    from nir.views.interface import Interface
    from nir.views.nodes import Instr, Variable

_create: Final[Any] = lib.nir_create
_destroy: Final[Any] = lib.nir_destroy
_print: Final[Any] = lib.nir_print
_PAGE_SIZE: Final[int] = lib.NIR_PAGE


@final
class Shader:
    """A NIR shader. `str(shader)` is its text."""

    def __init__(self, core: Any = None) -> None:
        """An empty shader, or the owner of `core`, a `nir_shader *`."""
        if core is None:
            core = _create()
        self.core: Any = core
        self.epoch: i64 = 0  # counts the calls that may have changed the shader
        self.reader: Any = None  # a nir.views.reader.Reader, from the first read on
        # What the translator specialised: SpecId, name, base, array length or 0, bits, and whether the caller gave it.
        self.spec_constants: list[tuple[int, bytes, int, int, int, bool]] = []
        if not core:
            raise MemoryError

    def __del__(self) -> None:
        """Cheaper than `ffi.gc`, which a small shader would feel."""
        core, self.core = self.core, None
        if core:
            _destroy(core)

    def __str__(self) -> str:
        return to_text(self)

    def lines(self, subjects: list[int]) -> list[str]:
        """The text of each of these nodes or types. A call takes time linear in the shader, so ask for many at once."""
        page = _idle_page()
        return page.take(self, lib.nir_print_lines(self.core, page.out, subjects, len(subjects))).split("\n")[:-1]

    def numbers(self) -> list[int]:
        """By handle: the N of a value's `%N` or of the `bN` that a marker starts, and -1 for other nodes."""
        count = lib.nir_next_handle(self.core)
        numbers = ffi.new("int32_t[]", count)
        lib.nir_text_numbers(self.core, numbers, count)
        return list(numbers)

    def check(self, result: int) -> int:
        """The result of a call of the C core, raised if it is a failure."""
        self.epoch += 1
        if result >= 0:
            return result
        if result == lib.NIR_NO_MEMORY:
            raise MemoryError
        message = ffi.string(lib.nir_error(self.core)).decode(errors="replace")
        raise (LimitError if result == lib.NIR_LIMIT else ValidationError)(message, lib.nir_error_node(self.core))

    @property
    def functions(self) -> "list[Function]":
        from nir.views.control import functions

        return functions(self)

    @property
    def entrypoint(self) -> "Function | None":
        return next((function for function in self.functions if "entrypoint" in function.flags), None)

    @property
    def variables(self) -> "list[Variable]":
        """The global ones. A function has its `locals`."""
        from nir.views.control import variables

        return variables(self)

    def instrs(self) -> "Iterator[Instr]":
        """Those that it holds now, in program order. One that is removed before its turn is skipped."""
        from nir.views.control import instrs

        return instrs(self)

    @property
    def info(self) -> dict[str, Any]:
        """A copy of each field of `nir.enums.Info`."""
        from nir.views.interface import info

        return info(self)

    @property
    def stage(self) -> str:
        return str(self.info["stage"])

    @property
    def options(self) -> Options:
        """How the driver compiles. `Editor.set_options` changes them."""
        from nir.views.interface import options

        return options(self)

    @property
    def workgroup_size(self) -> tuple[int, int, int] | None:
        from nir.views.interface import workgroup_size

        return workgroup_size(self)

    @property
    def interface(self) -> "Interface":
        from nir.views.interface import interface

        return interface(self)

    def clone(self) -> "Shader":
        """An independent copy, whose nodes have the same handles."""
        copy = Shader(lib.nir_clone(self.core))
        copy.spec_constants = self.spec_constants.copy()
        return copy

    def __copy__(self) -> "Shader":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Shader":
        return self.clone()

    def __reduce__(self) -> tuple[Any, tuple[str], Any]:
        """A pickle holds the text, which later releases can read. Handles are not kept."""
        import nir

        validate(self)
        return nir.parse, (nir.to_text(self, locations=True),), self.spec_constants or None

    def __setstate__(self, spec_constants: list[tuple[int, bytes, int, int, int, bool]]) -> None:
        self.spec_constants = spec_constants

    def __repr__(self) -> str:
        return f"<Shader {self.stage} {self.info['name']!r}>"


@final
class _Page:
    """Memory for the core to print into, which is used again so that a small shader costs one call."""

    def __init__(self) -> None:
        self.out: Final[Any] = ffi.new("nir_text *")
        self.bytes: Final[Any] = ffi.buffer(self.out)

    def take(self, shader: Shader, size: int) -> str:
        """The text that a call has just left, given its result."""
        if size < 0:
            shader.check(size)
        if size <= _PAGE_SIZE:
            page: bytes = self.bytes[:size]
            _idle_pages.append(self)
            return page.decode("latin-1")
        try:
            return str(ffi.buffer(self.out.text, size), "latin-1")
        finally:
            lib.nir_free_text(self.out.text)
            _idle_pages.append(self)


_idle_pages: Final[list[_Page]] = []


def _idle_page() -> _Page:
    try:
        return _idle_pages.pop()
    except IndexError:
        return _Page()


def to_text(shader: Shader, *, locations: bool = False) -> str:
    """`str(shader)`, and with `locations` also where each instruction stands in the source."""
    page = _idle_page()
    return page.take(shader, _print(shader.core, page.out, locations))


def validate(shader: Shader) -> None:
    """Check sizes, types, use lists, dominance and control flow. Raises ValidationError."""
    shader.check(lib.nir_validate(shader.core))
