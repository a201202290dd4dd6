"""A shader. Translation needs none of the views, so they load when a property first asks for one."""

import importlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, final

from nir._core import lib
from nir.options import Options
from nir.views.owner import Owner, idle_page

if TYPE_CHECKING:
    from nir.views.interface import Interface
    from nir.views.nodes import Function, Instr, Variable

_print: Final[Any] = lib.nir_print


@final
class Shader(Owner):
    """A NIR shader, at first an empty one. `str(shader)` is its text."""

    def __str__(self) -> str:
        return to_text(self)

    @property
    def functions(self) -> "list[Function]":
        from nir.views.nodes import functions

        return functions(self)

    @property
    def entrypoint(self) -> "Function | None":
        return next((function for function in self.functions if "entrypoint" in function.flags), None)

    @property
    def variables(self) -> "list[Variable]":
        """The global variables. A function has its `locals`."""
        from nir.views.nodes import variables

        return variables(self)

    def instrs(self) -> "Iterator[Instr]":
        """The instructions that it holds now, in program order. One that is removed before its turn is skipped."""
        from nir.views.nodes import instrs

        return instrs(self)

    @property
    def info(self) -> dict[str, Any]:
        """A copy of each field of `nir.enums.Info`."""
        from nir.views.interface import info

        return info(self)

    @property
    def stage(self) -> str:
        from nir.views.interface import stage

        return stage(self)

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
        copy = Shader()
        copy.copy_from(self)
        return copy

    def __copy__(self) -> "Shader":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Shader":
        return self.clone()

    def __reduce__(self) -> tuple[Any, tuple[str], Any]:
        """A pickle holds the text, which later releases can read. Handles are not kept."""
        validate(self)
        parse = importlib.import_module("nir.text.parser").parse  # a pickle calls it by this name
        return parse, (to_text(self, locations=True),), self.spec_constants or None

    def __setstate__(self, spec_constants: list[tuple[int, bytes, int, int, int, bool]]) -> None:
        self.spec_constants = spec_constants

    def __repr__(self) -> str:
        return f"<Shader {self.stage} {self.info['name']!r}>"


def to_text(shader: Shader, *, locations: bool = False) -> str:
    """`str(shader)`, and with `locations` also where each instruction stands in the source."""
    if shader.reader is not None:
        shader.reader.labels = None  # so that single instructions are numbered as in this text
    page = idle_page()
    return page.take(shader, _print(shader.core, page.out, locations))


def validate(shader: Shader) -> None:
    """Check sizes, types, use lists, dominance and control flow. Raises ValidationError."""
    shader.check(lib.nir_validate(shader.core))
