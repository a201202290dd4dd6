"""What the parts of a survey share: a reader of operands, and the ways to state a requirement."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.enums import Base
from vtn.core.ids import Is, Mark
from vtn.core.leaves import leaf_of
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, Type
from vtn.requirements.survey.layouts import Layouts
from vtn.tables.stages import STAGE_NAMES

NONE: Final = -1
FLOAT_BITS: Final = {Base.float16_t: 16, Base.float: 32, Base.double: 64}
_MOST_LEAVES: Final = 4  # A gather has this many offsets, and no other constant that is read here has more.


@final
@mypyc_attr(free_list_len=1)
class Survey:
    """Operands are read in order, as handlers read them, but reading never fails.

    The walk has not checked dead blocks, so an operand there may be missing or undefined. It reads as 0, or no type.
    """

    def __init__(self, t: Translator) -> None:
        self.t: Final = t
        self.stage: Final[str] = STAGE_NAMES[t.stage]
        self.layouts: Final = Layouts(t)
        self.result: i64 = 0
        self.result_type = NO_TYPE
        self.has_small_types = False  # The module has a type of 8 or 16 bits.
        self.is_nv = False  # The stage is the task or mesh stage of SPV_NV_mesh_shader.
        self.vertices: i64 = 0  # This and the next are what the stage outputs, by its execution modes.
        self.primitives: i64 = 0
        self.outputs_points = False

    # Operands

    def word(self) -> i64:
        t = self.t
        at = t.at
        t.at = at + 4
        return t.word_at(at) if at < t.end else i64(0)

    def id(self) -> i64:
        id_ = self.word()
        return id_ if id_ < self.t.ids.size else i64(0)

    def peek_type(self) -> Type:
        """The type of the next operand, which stays unread."""
        at = self.t.at
        type_ = self.type()
        self.t.at = at
        return type_

    def type(self) -> Type:
        """The type that the next operand names or has."""
        return self.t.ids.type_of(self.id())

    def literal(self) -> i64:
        """The value of the next operand if it is an integer constant, or NONE."""
        return self.t.ids.literal_or(self.id(), NONE)

    def read_result(self) -> None:
        self.result_type = self.type()
        self.result = self.id()

    def skip(self, operands: i64) -> None:
        self.t.at += 4 * operands

    def constant_bits(self) -> list[int]:
        """The bits of each component of the next operand, or none if it is not a constant."""
        t, id_ = self.t, self.id()
        if not t.ids.has(id_, Mark.constant) or t.ids.sort_of(id_) != Is.value:
            return []
        type_, value = t.ids.type_of(id_), t.ids.value_of(id_)
        return [
            t.b.constant_value(leaf_of(t, value, leaf), axis) or 0
            for leaf in range(min(type_.leaves, _MOST_LEAVES))
            for axis in range(type_.innermost().length)
        ]

    def is_variable(self, id_: i64) -> bool:
        """Whether a value is worked out as the shader runs."""
        return not self.t.ids.has(id_, Mark.constant) and self.t.ids.type_of(id_) is not NO_TYPE

    # Requirements, which take the place of the current instruction

    def feature(self, name: str) -> None:
        self.t.require(("feature", name))

    def vulkan_feature(self, name: str) -> None:
        """A feature whose rule OpenGL does not have."""
        if self.t.vulkan:
            self.feature(name)

    def limit(self, name: str, amount: object) -> None:
        self.t.require(("limit", name, amount))

    def ceiling(self, name: str) -> int:
        """An amount of this limit that the profile is sure to allow."""
        return self.t.options.ceilings.get(name, 0)

    def total(self, name: str, amount: i64, start: i64) -> None:
        """A limit on a sum or a maximum, placed at the instruction that last raised it."""
        if amount > 0 and amount > self.ceiling(name):
            self.t.start = start
            self.t.require(("limit", name, amount))
