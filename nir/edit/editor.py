"""Changes a shader through views, on top of `Builder`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nir import enums
from nir.builder import MAX_NODES, Builder, handle_of
from nir.edit import encoding
from nir.edit.cursor import Cursor, checked_shape, def_of, pack_swizzle, pick
from nir.edit.flow import FlowEditor
from nir.enums import FP_STRICT
from nir.errors import ValidationError
from nir.generated.methods import Operand
from nir.options import parse_options, with_changes
from nir.shader import Shader, validate
from nir.tables import fields
from nir.tables.numbers import plain
from nir.tables.opcodes import ALU_OPS
from nir.views import reader as r
from nir.views.control import Block, Function, If, Loop, Param
from nir.views.datatypes import Type
from nir.views.nodes import Alu, Instr, Intrinsic, Jump, Phi, Src, Variable, view

_VAR_FIELDS = {name: field for name, field in fields.members(enums.VarField).items() if name != "members"}
_INFO_FIELDS = fields.members(enums.Info)


class Editor(FlowEditor):
    """Inserts at a cursor. An operand is an instruction, a source (with its swizzle) or a number."""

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
        """Add a function, and move the cursor into it."""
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
                    b.set_flags(handle, int(value) & FP_STRICT)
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

    def set_src(self, src: Src, value: Operand, swizzle: str | Sequence[int] | None = None) -> None:
        """Have one source read `value`.

        In place of a value of its own size, an instruction is read through the swizzle that the source had. A `Src`
        brings its own, and `swizzle` names the components outright.
        """
        user, count = self._own(src.user), src.num_components
        edge = src.user.read(r.SRCS + r.SRC_SIZE * src.position + 4)
        beside = self._beside(edge if isinstance(src.user, Phi) else user)
        if isinstance(src.user, Alu):
            as_float = ALU_OPS[src.user.read(r.OP)].srcs[src.position].base == "float"
            new, read = beside._swizzled(value, src.bit_size, as_float)
            if swizzle is not None:
                read = pick(read, swizzle)
            elif isinstance(value, Instr) and value.num_components == src.value.num_components:
                read = self._kept_swizzle(src, value)
            if len(read) not in (1, count):
                raise ValidationError(f"{src!r} reads {count} components, not {len(read)}", user)
            b = Builder(self.shader)
            b.set_alu_src(user, src.position, new, pack_swizzle(read * (count // len(read))))
        else:
            new = beside._value(value if swizzle is None else beside.swizzle(value, swizzle), src.bit_size, count)
            b = Builder(self.shader)
            b.set_src(user, src.position, new)
        self._run(b)

    def _kept_swizzle(self, src: Src, value: Instr) -> tuple[int, ...]:
        """A value that was just made from the source, or by a swizzle, may already have its components in order."""
        swizzle, old = src.swizzle, src.value
        could_be_whole = len(swizzle) == value.num_components and swizzle != tuple(range(len(swizzle)))
        if could_be_whole and value.handle >= self._first and value.handle not in self._copies and value != old:
            readers = [use.user.handle for use in old.uses if use.user.handle >= self._first and use != src]
            if value.op == "mov" or self._feeding(def_of(value), readers):
                raise ValidationError(
                    f"{src!r} has a swizzle, so say with swizzle= how to read {value!r}", value.handle
                )
        return swizzle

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
        reshapes = isinstance(node, Function | If | Loop | Jump)
        self._run(b)
        if reshapes:
            self._forget_flow()
        if function and not self._field(self._cursor, r.FUNCTION):
            self._cursor = 0 if function == first else before

    def _contents(self, construct: If | Loop) -> list[Any]:
        """The construct, then the instructions and constructs in it, if all of that may be removed."""
        end = construct.end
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


def inherited_fp(instr: Instr) -> int:
    """The flags for what is made in an instruction's place. A flag that it cannot carry counts as set."""
    return instr.fp | (FP_STRICT & ~ALU_OPS[instr.read(r.OP)].fp_math) if isinstance(instr, Alu) else FP_STRICT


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
            if replacement is None:
                continue
            if isinstance(plain(replacement), bool):  # as Mesa's callbacks return, to tell of progress
                raise TypeError(
                    f"{visit.__name__} returned {replacement}: return None, or a value such as b.const(True)"
                )
            editor.replace(instr, replacement)
        if editor.changed:
            try:
                validate(shader)
            except ValidationError as error:
                raise ValidationError(f"after {visit.__name__}: {error}", error.handle) from None
        return editor.changed

    return run
