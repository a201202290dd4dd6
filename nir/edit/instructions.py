"""The part of the editor that makes instructions."""

import operator
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nir import enums
from nir.builder import bits_of, components_of
from nir.edit import encoding
from nir.edit.cursor import Cursor, checked_shape, pack_swizzle
from nir.enums import FP_STRICT, RELAXED
from nir.errors import ValidationError
from nir.generated.methods import Methods, Operand
from nir.shader import Shader
from nir.tables import fields
from nir.tables.intrinsics import INTRINSIC_NUMBERS, INTRINSICS
from nir.tables.intrinsics import Intrinsic as Row
from nir.tables.numbers import number_bits
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from nir.views import reader as r
from nir.views.control import Function
from nir.views.datatypes import Struct, Type, Vector
from nir.views.nodes import Alu, Call, Deref, Instr, Intrinsic, Src, Tex, Variable

_Size = tuple[int, int, bool]  # bits, components, and whether a number there is a float


def first_sized(operands: Iterable[Operand | Function]) -> Instr | Src | None:
    """The first operand that has a size of its own, which a number does not."""
    return next((operand for operand in operands if isinstance(operand, Instr | Src)), None)


def _pointee(deref: object) -> _Size:
    deref = deref.value if isinstance(deref, Src) else deref
    if not isinstance(deref, Deref) or not isinstance(pointee := deref.type, Vector):
        raise ValidationError(f"expected a deref of a scalar or vector, not {deref!r}")
    return pointee.bit_size, pointee.components, pointee.base in ("float16_t", "float", "double")


def _operand_sizes(row: Row, srcs: Sequence[Operand | Function]) -> list[_Size]:
    """The size of each source and then of the result, with 0 for what is free."""
    operands = [*row.srcs.values(), row.dest]
    same = first_sized(src for src, operand in zip(srcs, operands, strict=False) if operand.rule == "same")
    by_rule = {"same": (same.bit_size, same.num_components, False) if same else (32, 1, False)}
    if any(operand.rule == "pointee" for operand in operands):
        by_rule["pointee"] = _pointee(srcs[0])
    return [by_rule.get(operand.rule, (operand.bits, operand.components, False)) for operand in operands]


def _computes(row: Row, indices: Mapping[str, Any]) -> bool:
    """Whether float flags mean something to an intrinsic."""
    op = indices.get("reduction_op") or indices.get("alu_op") or ""
    return row.name.startswith(("ddx", "ddy")) or (op in OP_NUMBERS and ALU_OPS[OP_NUMBERS[op]].fp_math != 0)


class InstrEditor(Cursor, Methods):
    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self.fp = FP_STRICT  # the float flags of new instructions

    def alu(self, op: str, /, *srcs: Operand) -> Alu:
        """A scalar is spread over the other operands' components, and a number takes their width."""
        number = encoding.lookup(OP_NUMBERS, op, "ALU opcode")
        row = ALU_OPS[number]
        if len(srcs) != len(row.srcs):
            raise TypeError(f"{op} takes {len(row.srcs)} operands, not {len(srcs)}")
        typed = list(zip(srcs, row.srcs, strict=True))
        sizing = first_sized(src for src, type_ in typed if not type_.bits)
        width = sizing.bit_size if sizing else 0
        operands = [self._swizzled(src, type_.bits or width, type_.base == "float") for src, type_ in typed]
        width = next(
            (bits_of(value) for (value, _), type_ in zip(operands, row.srcs, strict=True) if not type_.bits), 0
        )
        count = row.dest.components or max(len(swizzle) for _, swizzle in operands)
        b = self._start()
        b.fp = self.fp & (FP_STRICT | RELAXED)
        made = b.start_alu(number, checked_shape(row.dest.bits or width, count), len(srcs))
        for index, ((value, swizzle), type_) in enumerate(zip(operands, row.srcs, strict=True)):
            expected = type_.components or count
            if len(swizzle) not in (1, expected):
                raise ValidationError(f"source {index} of {op} has {len(swizzle)} components, expected {expected}")
            b.swizzled(value, pack_swizzle(swizzle * (expected // len(swizzle))))
        return self._inserted(b, made, Alu)

    def vec(self, *scalars: Operand) -> Alu:
        return self.alu(f"vec{len(scalars)}" if len(scalars) != 1 else "mov", *scalars)

    def intrinsic(self, op: str, /, *srcs: Operand | Function, **indices: Any) -> Intrinsic:
        """An index that is left out is zero, but a write mask is full.

        Where the operands do not tell the result's size, `bit_size` and `num_components` do.
        """
        number = encoding.lookup(INTRINSIC_NUMBERS, op, "intrinsic")
        row, given = INTRINSICS[number], {name: value for name, value in indices.items() if value is not None}
        if len(srcs) < len(row.srcs):
            raise TypeError(f"{op} takes {len(row.srcs)} operands, not {len(srcs)}")
        *sizes, (bits, count, _) = _operand_sizes(row, srcs)
        sizes += [(0, 0, False)] * (len(srcs) - len(sizes))
        if "bit_size" not in row.indices:
            bits, count = given.pop("bit_size", bits or 32), given.pop("num_components", count or 1)
        if unknown := given.keys() - set(row.indices):
            raise TypeError(f"{op} has no index {min(unknown)!r}")
        values = [
            self._own(src) if isinstance(src, Function) else self._value(src, *size)
            for src, size in zip(srcs, sizes, strict=True)
        ]
        if "wrmask" in row.indices and "value" in row.srcs:
            given.setdefault("wrmask", (1 << components_of(values[list(row.srcs).index("value")])) - 1)
        b = self._start()
        b.fp = self.fp & FP_STRICT if _computes(row, given) else 0
        words = [encoding.encode(b, fields.INDICES[name], given[name]) if name in given else 0 for name in row.indices]
        result = 0 if row.dest.rule == "none" else checked_shape(bits, count)
        return self._inserted(b, b.intrinsic(number, result, values, words), Intrinsic)

    def deref_var(self, variable: Variable, bit_size: int = 32, num_components: int = 1) -> Deref:
        """`bit_size` and `num_components` are those of an address in the variable's mode."""
        b = self._start()
        return self._inserted(b, b.deref_var(self._own(variable), checked_shape(bit_size, num_components)), Deref)

    def deref_array(self, parent: Instr | Src, index: Operand, *, ptr_as_array: bool = False) -> Deref:
        pointer = self._value(parent)
        position = self._value(index, bits_of(pointer))
        b = self._start()
        kind = enums.Deref.ptr_as_array if ptr_as_array else enums.Deref.array
        return self._inserted(b, b.deref_array(pointer, position, kind), Deref)

    def deref_struct(self, parent: Instr | Src, member: int | str) -> Deref:
        pointer, deref = self._value(parent), parent.value if isinstance(parent, Src) else parent
        if isinstance(member, str):
            members = deref.type.members if isinstance(deref, Deref) and isinstance(deref.type, Struct) else ()
            member = encoding.lookup({name: i for i, (name, _, _) in enumerate(members)}, member, "member")
        if not 0 <= (member := operator.index(member)) < (1 << 31):
            raise ValidationError(f"the struct has no member {member}")
        b = self._start()
        return self._inserted(b, b.deref_struct(pointer, member), Deref)

    def deref_cast(
        self, parent: Operand, mode: str, type_: Type, ptr_stride: int = 0, align_mul: int = 0, align_offset: int = 0
    ) -> Deref:
        pointer = self._value(parent)
        layout = [number_bits(number, 32) for number in (ptr_stride, align_mul, align_offset)]
        b = self._start()
        made = b.deref_cast(pointer, encoding.named(fields.MODE, mode), encoding.type_word(b, type_), *layout)
        return self._inserted(b, made, Deref)

    def tex(
        self,
        op: str,
        srcs: Mapping[str, Operand],
        *,
        dim: str = "2D",
        dest_type: str = "float32",
        num_components: int = 4,
        flags: Iterable[str] = (),
        component: int = 0,
        gather_offsets: Sequence[Sequence[int]] | None = None,
    ) -> Tex:
        """`srcs` are by kind, as `Tex.named` gives them."""
        values = {encoding.named(fields.TEX_SRC, kind): self._value(src) for kind, src in srcs.items()}
        base = encoding.named(fields.ALU_TYPE, dest_type)
        bits = encoding.flags(r.TEX_FLAGS, flags) | (enums.TexFlag.gather_offsets if gather_offsets else 0)
        offsets = bytes(number_bits(n, 8) for pair in gather_offsets or [[0] * 8] for n in pair)
        if len(offsets) != 8:
            raise ValueError("gather_offsets are four pairs")
        result = checked_shape(Vector(fields.BASE.names[base]).bit_size, num_components)
        b = self._start()
        made = b.start_tex(encoding.named(fields.TEX_OP, op), result, bits, len(values))
        for kind, value in values.items():
            b.source(value)
            b.word(kind)
        for word in base, encoding.named(fields.DIM, dim), operator.index(component), *struct.unpack("<II", offsets):
            b.word(word)
        return self._inserted(b, made, Tex)

    def call(self, callee: Function, *arguments: Operand) -> Call:
        function, params = self._own(callee), callee.params
        if len(arguments) != len(params):
            raise TypeError(f"{callee.name} takes {len(params)} arguments, not {len(arguments)}")
        values = [self._value(argument, *param[1:]) for argument, param in zip(arguments, params, strict=True)]
        b = self._start()
        made = b.start_call(function, len(values))
        for value in values:
            b.source(value)
        return self._inserted(b, made, Call)
