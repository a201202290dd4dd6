"""How types lie in each kind of memory."""

from collections.abc import Callable, Mapping
from typing import Any

from nir.views.datatypes import Array, Image, Matrix, Member, Opaque, Struct, Type, Vector, align, memoized, unwrap

_EXPLICIT_MODES = frozenset(
    ["ubo", "ssbo", "push_const", "global", "constant", "generic", "resource_heap", "sampler_heap"]
)


class Layouts:
    """Offsets and strides count in some modes alone. Elsewhere they are stripped, and the parts lie close together.

    `info` is the shader's. `stand_in` gives what takes the place of an opaque type or a cooperative matrix there.
    """

    def __init__(self, info: Mapping[str, Any], stand_in: Callable[[Type], Type] = lambda type_: type_) -> None:
        self.kernel: bool = info["stage"] == "kernel"
        self._modes = _EXPLICIT_MODES | ({"shared"} if info["shared_memory_explicit_layout"] else set())
        self._stand_in = stand_in
        self._stripped: dict[Type, Type] = {}

    def is_explicit(self, mode: str) -> bool:
        return self.kernel or mode in self._modes

    def laid_out(self, type_: Type, mode: str) -> Type:
        if mode in self._modes or (self.kernel and not isinstance(unwrap(type_)[0], Image | Opaque)):
            return type_
        return memoized(self._stripped, type_, self._strip_outermost)

    def size(self, laid_out: Type) -> int:
        """The bytes that a variable takes."""
        return max(laid_out.cl_size, laid_out.size) if self.kernel else laid_out.size

    def alignment(self, laid_out: Type) -> int:
        return laid_out.cl_alignment if self.kernel else laid_out.alignment

    def pointer_stride(self, laid_out: Type, mode: str, stated: int) -> int:
        """The bytes that pointer arithmetic steps by, after a cast whose `ptr_stride` is `stated`."""
        return stated if stated and self.is_explicit(mode) else align(self.size(laid_out), laid_out.alignment)

    def _strip_outermost(self, type_: Type) -> Type:
        match type_:
            case Vector(base, components):
                return Vector(base, components)
            case Matrix(base, rows, columns):
                return Matrix(base, rows, columns)
            case Array(element, length):
                return Array(self._stripped[element], length)
            case Struct(name, members):
                bare = tuple(Member(member.name, self._stripped[member.type]) for member in members)
                return type_ if bare == members else Struct(name, bare)
        return self._stand_in(type_)
