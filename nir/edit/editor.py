"""Changes a shader through views, on top of `Builder`."""

import functools
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from nir import enums
from nir.builder import MAX_NODES, Builder, bits_of, components_of, handle_of, shape_of
from nir.edit import encoding
from nir.edit.cursor import Cursor, checked_shape, def_of, pack_swizzle
from nir.enums import FP_STRICT
from nir.errors import ValidationError
from nir.generated.methods import Methods, Operand
from nir.options import parse_options, with_changes
from nir.shader import Shader, validate
from nir.tables import fields
from nir.tables.intrinsics import INTRINSICS
from nir.tables.intrinsics import Intrinsic as Row
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS
from nir.views import reader as r
from nir.views.control import Block, Function, If, Loop, Param, block_at
from nir.views.datatypes import Struct, Type, Vector
from nir.views.nodes import Alu, Call, Deref, Instr, Intrinsic, Jump, Phi, Src, Tex, Variable, view

_INTRINSIC_NUMBERS = {row.name: number for number, row in enumerate(INTRINSICS)}
_VAR_FIELDS = {name: field for name, field in fields.members(enums.VarField).items() if name != "members"}
_INFO_FIELDS = fields.members(enums.Info)

_Size = tuple[int, int, bool]  # bits, components, and whether a number there is a float


def _sized(operands: Iterable[Operand | Function]) -> Instr | Src | None:
    """The first that has a size of its own."""
    return next((operand for operand in operands if isinstance(operand, Instr | Src)), None)


def _pointee(deref: object) -> _Size:
    deref = deref.value if isinstance(deref, Src) else deref
    if not isinstance(deref, Deref) or not isinstance(pointee := deref.type, Vector):
        raise ValidationError(f"expected a deref of a scalar or vector, not {deref!r}")
    return pointee.bit_size, pointee.components, pointee.base in ("float16_t", "float", "double")


def _operand_sizes(row: Row, srcs: Sequence[Operand | Function]) -> list[_Size]:
    """The size of each source and then of the result, with 0 for what is free."""
    operands = [*row.srcs.values(), row.dest]
    same = _sized(src for src, operand in zip(srcs, operands, strict=False) if operand.rule == "same")
    by_rule = {"same": (same.bit_size, same.num_components, False) if same else (32, 1, False)}
    if any(operand.rule == "pointee" for operand in operands):
        by_rule["pointee"] = _pointee(srcs[0])
    return [by_rule.get(operand.rule, (operand.bits, operand.components, False)) for operand in operands]


class Editor(Cursor, Methods):
    """Inserts at a cursor. An operand is an instruction, a source (with its swizzle) or a number."""

    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self.fp = FP_STRICT  # the float flags of new instructions
        self._first = Builder(shader).next

    # Instructions

    def alu(self, op: str, /, *srcs: Operand) -> Alu:
        """A scalar is spread over the other operands' components, and a number takes their width."""
        number = encoding.lookup(OP_NUMBERS, op, "ALU opcode")
        row = ALU_OPS[number]
        if len(srcs) != len(row.srcs):
            raise TypeError(f"{op} takes {len(row.srcs)} operands, not {len(srcs)}")
        typed = list(zip(srcs, row.srcs, strict=True))
        sizing = _sized(src for src, type_ in typed if not type_.bits)
        width = sizing.bit_size if sizing else 0
        operands = [self._swizzled(src, type_.bits or width, type_.base == "float") for src, type_ in typed]
        width = next(
            (bits_of(value) for (value, _), type_ in zip(operands, row.srcs, strict=True) if not type_.bits), 0
        )
        count = row.dest.components or max(len(swizzle) for _, swizzle in operands)
        b = self._start()
        b.fp = self.fp & FP_STRICT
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
        """An index that is left out is zero, but a write mask is full. Where the operands do not tell the result's
        size, `bit_size` and `num_components` do."""
        number = encoding.lookup(_INTRINSIC_NUMBERS, op, "intrinsic")
        row, given = INTRINSICS[number], {name: value for name, value in indices.items() if value is not None}
        if len(srcs) < len(row.srcs):
            raise TypeError(f"{op} takes {len(row.srcs)} operands, not {len(srcs)}")
        *sizes, (bits, count, _) = _operand_sizes(row, srcs)
        sizes += [(0, 0, False)] * (len(srcs) - len(sizes))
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
        """The sizes are those of an address."""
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
        if not 0 <= member < 1 << 31:
            raise ValidationError(f"the struct has no member {member}")
        b = self._start()
        return self._inserted(b, b.deref_struct(pointer, member), Deref)

    def deref_cast(
        self, parent: Operand, mode: str, type_: Type, ptr_stride: int = 0, align_mul: int = 0, align_offset: int = 0
    ) -> Deref:
        pointer = self._value(parent)
        layout = [encoding.number_bits(number, 32) for number in (ptr_stride, align_mul, align_offset)]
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
        offsets = bytes(encoding.number_bits(n, 8) for pair in gather_offsets or [[0] * 8] for n in pair)
        if len(offsets) != 8:
            raise ValueError("gather_offsets are four pairs")
        result = checked_shape(Vector(fields.BASE.names[base]).bit_size, num_components)
        b = self._start()
        made = b.start_tex(encoding.named(fields.TEX_OP, op), result, bits, len(values))
        for kind, value in values.items():
            b.source(value)
            b.word(kind)
        for word in base, encoding.named(fields.DIM, dim), component, *struct.unpack("<II", offsets):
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

    def copy(self, instr: Instr) -> Instr:
        """Another instruction like it, with the same sources. `set_src` can then change them."""
        self._own(instr)
        b = self._start()
        return self._inserted(b, b.copy(def_of(instr)), Instr)

    # Control flow

    @contextmanager
    def if_(self, condition: Operand, control: Iterable[str] = ()) -> Iterator[If]:
        """The body of the `with` fills the then branch, and the cursor ends up after the if."""
        value = self._value(condition, 1)
        b = self._start()
        made = self._inserted(b, b.push_if(value, encoding.flags(r.CONTROL_FLAGS, control)), If)
        yield made
        self._cursor = made.handle + 2

    @contextmanager
    def else_(self, if_: If) -> Iterator[None]:
        self._cursor = self._field(self._own(if_) + 2, r.PREV)
        yield
        self._cursor = self._past_phis(if_.handle + 2)

    @contextmanager
    def loop(self, control: Iterable[str] = ()) -> Iterator[Loop]:
        b = self._start()
        made = self._inserted(b, b.push_loop(encoding.flags(r.CONTROL_FLAGS, control)), Loop)
        yield made
        self._cursor = made.handle + 1

    def jump(self, op: str) -> Jump:
        """`op` is "break", "continue", "return" or "halt"."""
        b = self._start()
        return self._inserted(b, b.jump(encoding.lookup(fields.members(enums.Jump), op, "jump")), Jump)

    def phi(self, incoming: Mapping[Block, Operand]) -> Phi:
        """It goes to the start of the cursor's block. A value from a loop's end can be put in later by `set_src`."""
        sizing = _sized(incoming.values())
        size = (sizing.bit_size, sizing.num_components) if sizing else (0, 0)
        self._function()
        start, edges = block_at(self.shader, self._cursor).handle, []
        for block, operand in incoming.items():
            self._own(block)
            value = Cursor(self.shader).at_end(block)._value(operand, *size)
            edges.append((value, jump.handle if (jump := block.jump) else block.end))
        if not edges:
            raise ValueError("a phi needs a value from each predecessor")
        last = self._past_phis(start)
        b = self._start(last)
        made = b.phi(shape_of(edges[0][0]), len(edges))
        for index, (value, edge) in enumerate(edges):
            b.set_phi_src(made, index, value, edge)
        return (self._inserted if self._cursor == last else self._made)(b, made, Phi)

    def if_phi(self, if_: If, then: Operand, otherwise: Operand) -> Phi:
        """The value from whichever branch ran. The cursor must be in the block after the if."""
        self._own(if_)
        ends = [block_at(self.shader, self._field(if_.handle + marker, r.PREV)) for marker in (1, 2)]
        return self.phi(dict(zip(ends, (then, otherwise), strict=True)))

    # Variables and functions

    def variable(self, name: str, type_: Type, mode: str = "function_temp", **more: Any) -> Variable:
        """A local goes to the cursor's function. `more` are other keys of `Variable.fields`."""
        b = self._start() if mode == "function_temp" else Builder(self.shader)
        given = {"name": name, "type": type_, "mode": mode, **more}
        words = dict(self._variable_word(b, field, value, type_) for field, value in given.items())
        made = b.start_variable(max(words) + 1)
        for field in range(max(words) + 1):
            b.word(words.get(field, 0))
        return self._made(b, made, Variable)

    def _variable_word(self, b: Builder, name: str, value: Any, type_: Type) -> tuple[int, int]:
        field = encoding.lookup(_VAR_FIELDS, name, "field of a variable")
        if name == "initializer":
            return field, encoding.initializer(b, type_, value)
        return field, encoding.encode(b, fields.VARIABLE_FIELDS[name], value)

    def function(self, name: str, params: Sequence[Param] = (), flags: Iterable[str] = ()) -> Function:
        """The cursor moves into it."""
        b = Builder(self.shader)
        words = [(checked_shape(bits, count), encoding.string(b, param)) for param, bits, count in params]
        made = b.start_function(encoding.string(b, name), encoding.flags(r.FUNCTION_FLAGS, flags), len(words))
        for param_shape, param_name in words:
            b.word(param_shape)
            b.word(param_name)
        function = self._made(b, made, Function)
        self.at_start(function)
        return function

    # Edits

    def update(self, node: Instr | Variable | Function | If | Loop, /, **changes: Any) -> None:
        """Set `fp`, an intrinsic's indices, a variable's fields, a function's `name` or `flags`, or `control`."""
        handle, b = self._own(node), Builder(self.shader)
        for name, value in changes.items():
            match node, name:
                case Alu() | Intrinsic(), "fp":
                    b.set_flags(handle, value & FP_STRICT)
                case If() | Loop(), "control":
                    b.set_flags(handle, encoding.flags(r.CONTROL_FLAGS, value))
                case Function(), "flags":
                    b.set_flags(handle, encoding.flags(r.FUNCTION_FLAGS, value))
                case Function(), "name":
                    b.set_data(handle, 0, encoding.string(b, value))
                case Variable(type=type_), _:
                    b.set_data(handle, *self._variable_word(b, name, value, changes.get("type", type_)))
                case Intrinsic(indices=indices), _ if name in indices:
                    b.set_data(handle, list(indices).index(name), encoding.encode(b, fields.INDICES[name], value))
                case _:
                    raise TypeError(f"{node!r} has no {name!r} to set")
        self._run(b)

    def set_info(self, **changes: Any) -> None:
        """The names and values are those of `Shader.info`."""
        b = Builder(self.shader)
        for name, value in changes.items():
            field = encoding.lookup(_INFO_FIELDS, name, "field of a shader's info")
            value = f"MESA_SHADER_{value.upper()}" if name == "stage" else value
            value = str(parse_options(value)) if name == "options" else value
            b.set_info(field, encoding.encode(b, fields.INFO_FIELDS[name], value))
        self._run(b)

    def set_options(self, **changes: Any) -> None:
        """The names and values are those of `Shader.options`."""
        self.set_info(options=str(with_changes(self.shader.options, changes)))

    def set_src(self, src: Src, value: Operand) -> None:
        """Have one source read `value`, which has the size that the source reads."""
        user, count = self._own(src.user), src.num_components
        edge = src.user.read(r.SRCS + r.SRC_SIZE * src.position + 4)
        beside = self._beside(edge if isinstance(src.user, Phi) else user)
        if isinstance(src.user, Alu):
            as_float = ALU_OPS[src.user.read(r.OP)].srcs[src.position].base == "float"
            new, swizzle = beside._swizzled(value, src.bit_size, as_float)
            if len(swizzle) not in (1, count):
                raise ValidationError(f"{src!r} reads {count} components, not {len(swizzle)}", user)
            b = Builder(self.shader)
            b.set_alu_src(user, src.position, new, pack_swizzle(swizzle * (count // len(swizzle))))
        else:
            new = beside._value(value, src.bit_size, count)
            b = Builder(self.shader)
            b.set_src(user, src.position, new)
        self._run(b)

    def _beside(self, handle: int) -> Cursor:
        """A cursor just before a node, or past it if it is a phi."""
        return Cursor(self.shader)._place(self._past_phis(self._field(handle, r.PREV)), handle)

    def rewrite_uses(self, old: Instr, new: Operand) -> None:
        """Have the users of `old` read `new`, except those that this editor made on the way to `new`."""
        value = self._beside(self._own(old))._value(new, old.bit_size, old.num_components)
        uses, b = old.uses, Builder(self.shader)
        if spared := self._feeding(value, [use.user.handle for use in uses if use.user.handle >= self._first]):
            for use in uses:
                if use.user.handle not in spared:
                    b.set_src(use.user.handle, use.position, value)
        else:
            b.rewrite_uses(old.handle, value)
        self._run(b)

    def _feeding(self, value: int, candidates: list[int]) -> set[int]:
        """Those of the candidates that `value` is computed from."""
        found: set[int] = set()
        oldest, pending = min(candidates, default=MAX_NODES), [view(self.shader, handle_of(value))]
        while pending:
            instr = pending.pop()
            if instr.handle >= oldest and instr.handle not in found:
                found.add(instr.handle)
                pending += instr.operands
        return found.intersection(candidates)

    def replace(self, old: Instr, new: Operand) -> None:
        """`rewrite_uses`, then `remove` unless `new` is made of `old`."""
        if new != old:
            self.rewrite_uses(old, new)
            if all(use.user == old for use in old.uses):
                self.remove(old)

    def remove(self, node: Instr | Variable | Function | If | Loop) -> None:
        """A function, an if or a loop goes with its contents. Nothing that stays may use what goes."""
        first, b = self._own(node), Builder(self.shader)
        doomed = self._contents(node) if isinstance(node, If | Loop) else [node]
        for phi in doomed[1:]:
            for position in range(len(phi.srcs) if isinstance(phi, Phi) else 0):
                b.set_src(phi.handle, position, phi.handle)  # a loop's phi uses what comes after it
        for part in reversed(doomed):
            b.remove(part.handle)
        before, function = self._field(first, r.PREV), self._field(self._cursor, r.FUNCTION)
        self._run(b)
        if function and not self._field(self._cursor, r.FUNCTION):
            self._cursor = 0 if function == first else before

    def _contents(self, construct: If | Loop) -> list[Any]:
        """The construct, then the instructions and constructs in it, if all of that may be removed."""
        end = construct.handle + (2 if isinstance(construct, If) else 1)
        if self._past_phis(end) != end:
            raise ValidationError(f"a phi follows {construct!r}", construct.handle)
        nodes, handle = [], construct.handle
        while handle != end:
            nodes.append(view(self.shader, handle))
            handle = self._field(handle, r.NEXT)
        nodes = [node for node in nodes if not isinstance(node, Block)]
        inside = {node.handle for node in nodes}
        for node in nodes:
            if any(use.user.handle not in inside for use in node.uses):
                raise ValidationError(f"{node!r} is used outside {construct!r}", node.handle)
        return nodes

    def move(self, instr: Instr) -> None:
        """Take an instruction to the cursor."""
        handle, b = self._own(instr), self._start()
        b.move(handle)
        self._later_phis.clear()
        self._inserted(b, handle, Instr)


def _computes(row: Row, indices: Mapping[str, Any]) -> bool:
    """Whether float flags mean something to an intrinsic."""
    op = indices.get("reduction_op") or indices.get("alu_op") or ""
    return row.name.startswith(("ddx", "ddy")) or (op in OP_NUMBERS and ALU_OPS[OP_NUMBERS[op]].fp_math != 0)


def inherited_fp(instr: Instr) -> int:
    """The flags for what is made in an instruction's place. One that it cannot carry may have been set."""
    return instr.fp | FP_STRICT & ~ALU_OPS[instr.read(r.OP)].fp_math if isinstance(instr, Alu) else FP_STRICT


def instr_pass(visit: Callable[[Editor, Instr], Operand | None]) -> Callable[[Shader], bool]:
    """Make a pass of a function that is called with an editor and each instruction.

    The cursor is before the instruction, and `fp` allows no more than its flags do. A value that the function returns
    replaces the instruction. The pass tells whether it changed the shader, which it then validates.
    """

    @functools.wraps(visit)
    def run(shader: Shader) -> bool:
        editor = Editor(shader)
        for instr in shader.instrs():
            editor.before(instr).fp = inherited_fp(instr)
            replacement = visit(editor, instr)
            if isinstance(replacement, bool):  # Mesa's callbacks return progress, which would pass for a constant
                raise TypeError(
                    f"{visit.__name__} returned {replacement}: return None, or a value such as b.const(True)"
                )
            if replacement is not None:
                editor.replace(instr, replacement)
        if editor.changed:
            try:
                validate(shader)
            except ValidationError as error:
                raise ValidationError(f"after {visit.__name__}: {error}", error.handle) from None
        return editor.changed

    return run
