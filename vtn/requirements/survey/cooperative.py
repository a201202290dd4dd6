"""Cooperative matrices. caps.matrices says how a shape is written."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from nir.enums import Base, Scope
from vtn.core.ids import Mark
from vtn.core.types import Kind, Type
from vtn.requirements.survey.memory import Memory
from vtn.requirements.survey.state import NONE, Survey
from vtn.spirv.generated.enums import CooperativeMatrixOperands as Operands

_USES: Final = ["a", "b", "accumulator"]
_FLOATS: Final = {
    Base.float16_t: "f16",
    Base.float: "f32",
    Base.double: "f64",
    Base.bfloat16_t: "bf16",
    Base.e4m3fn_t: "e4m3",
    Base.e5m2_t: "e5m2",
}


def type_name(scalar: Type, is_signed: bool) -> str:
    return _FLOATS[scalar.base] if scalar.is_float() else f"{'i' if is_signed else 'u'}{scalar.bits()}"


@final
class _Declared:
    def __init__(self, type_: Type, use: i64, is_default: bool, start: i64) -> None:
        self.type: Final = type_
        self.use: Final = use  # It is NONE for a matrix of SPV_NV_cooperative_matrix.
        self.is_default: Final = is_default  # A specialisation constant that the caller left alone gives it a size.
        self.start: Final = start
        self.is_multiplied = False


@final
class Matrices:
    def __init__(self) -> None:
        self._declared: Final[dict[int, _Declared]] = {}  # The key is the type's id.
        self._last: tuple[i64, i64, i64, i64, i64] = (0, 0, 0, 0, 0)

    def declare(self, s: Survey, memory: Memory) -> None:
        t, type_ = s.t, s.type()
        s.skip(2)  # These are the component type and the scope, which the type has.
        rows, columns = s.id(), s.id()
        use = s.literal() if t.more() else i64(NONE)
        is_specialised = t.ids.has(rows, Mark.specialised) or t.ids.has(columns, Mark.specialised)
        self._declared[type_.id] = _Declared(type_, use, is_specialised and not t.spec_constants, t.start)
        s.limit("max_cooperative_matrix_dimension", max(type_.details.rows, type_.details.columns))
        if type_.details.scope == Scope.workgroup:
            s.feature("cooperative_matrix_workgroup_scope")
            s.limit("max_workgroup_matrix_invocations", _invocations(s))
            memory.reserve("workgroup_matrix_reserved_bytes")

    def multiply(self, s: Survey, is_nv: bool) -> None:
        a, b, c, result = s.type(), s.type(), s.type(), s.result_type
        mask = s.word()
        key = (a.id, b.id, c.id, result.id, mask)
        if key == self._last:  # An unrolled loop repeats one product many times.
            return
        self._last = key
        text, is_default = f"{result.details.rows}x{result.details.columns}x{a.details.columns}", False
        signed_bit: i64 = Operands.MatrixASignedComponentsKHR  # The bits of the other three follow in order.
        for matrix in (a, b, c, result):
            if matrix.kind != Kind.coopmat:
                return
            declared = self._declared[matrix.id]
            declared.is_multiplied = True
            is_default = is_default or declared.is_default
            text += " " + type_name(matrix.element, matrix.element.is_signed() if is_nv else (mask & signed_bit) != 0)
            signed_bit <<= 1
        text += " saturating" if (mask & Operands.SaturatingAccumulationKHR) != 0 else ""
        s.t.require(("matrix", text + _scope(s, result), is_default))

    def finish(self, s: Survey) -> None:
        """A product stands for its operands, so only the other matrices are left to require."""
        for each in self._declared.values():
            if not each.is_multiplied:
                use, details = _USES[each.use] if each.use != NONE else "any", each.type.details
                text = f"{use} {details.rows}x{details.columns} {type_name(each.type.element, True)}"
                s.t.start = each.start
                s.t.require(("matrix", text + _scope(s, each.type), each.is_default))


def _invocations(s: Survey) -> int:
    size = s.t.workgroup_size
    return int(size[0]) * int(size[1]) * int(size[2])


def _scope(s: Survey, matrix: Type) -> str:
    return f" workgroup={_invocations(s)}" if matrix.details.scope == Scope.workgroup else ""
