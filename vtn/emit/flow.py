"""Functions, and their ifs, loops, jumps and phis. The shader decides how deep these nest, so the walk has a stack."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from nir.builder import IDENTITY
from nir.enums import Base, Control, FunctionFlag, Jump, Kind, Marker
from nir.generated import intr
from vtn.emit.core.emitter import INTRINSIC, NO_HANDLER, Emitter, Held, Place, base_in, count_in, value_of
from vtn.emit.core.module import NO_MEMBER, start, write
from vtn.emit.core.values import base_of, free_base, read, whole
from vtn.emit.declarations.types import type_of_place
from vtn.emit.instructions import alu, calls, images
from vtn.emit.memory import accesses, chains, pointers
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import FunctionControl, LoopControl, SelectionControl, StorageClass

_MOST_NESTED: Final = 1023  # This is the specification's universal limit.
_MOST_PARAMETERS: Final = 255
_UNREACHABLE: Final = 0  # This stands in place of the current block's label.


@final
class _Phi:
    def __init__(self, handle: i64) -> None:
        self.handle: Final = handle
        self.base: i64 = Held.constant  # The first source that is no constant decides it.
        self.like: Place | None = None  # A pointer's sources are like this one.
        self.sources: Final[list[int]] = []  # Each edge has an id, or minus the handle of a constant.
        self.last_source: i64 = 0  # The search for the next edge starts here.
        self.back_at: i64 = 0  # In a loop's header, the id from the back edge goes here in the code.


@final
class _Join:
    """A block that several edges may lead to."""

    def __init__(self, e: Emitter, marker: i64) -> None:
        self.label: Final = e.m.new_id()
        self.edges: Final[list[int]] = []  # These are the labels of the blocks that they leave.
        self.phis: Final[list[_Phi]] = []
        handle = e.n.after(marker)
        while e.n.kind(handle) == Kind.phi:
            self.phis.append(_Phi(handle))
            handle = e.n.after(handle)


@final
class _Construct:
    def __init__(self, merge: _Join, scope: i64, loop: _Construct | None) -> None:
        self.merge: Final = merge
        self.scope: Final = scope
        self.loop = loop  # This is the innermost that is open, and may be the construct itself.
        self.other: i64 = _UNREACHABLE  # This is the label of an if's else arm, or of a loop's header.
        self.latch = merge  # A loop's continue target gathers its back edges.


@final
class Body:
    def __init__(self, e: Emitter, is_entry: bool) -> None:
        self.e: Final = e
        self.is_entry: Final = is_entry
        self.block: i64 = _UNREACHABLE
        self.open: Final[list[_Construct]] = []
        self.file: i64 = 0  # These three are of the last OpLine in the block.
        self.line: i64 = 0
        self.column: i64 = 0

    def write(self, function: i64, label: i64) -> None:
        e, n = self.e, self.e.n
        self.block = label
        handle, end = n.after(function + 1), function + 2
        while handle != end:
            kind = n.kind(handle)
            e.node = handle
            if kind == Kind.marker:
                handle = self._marker(handle)
            elif self.block != _UNREACHABLE and kind != Kind.load_const and kind != Kind.undef and kind != Kind.phi:
                self._instruction(handle, kind)
            handle = n.after(handle)
        if self.block != _UNREACHABLE:
            start(e.m.code, op.Return, 0)
        e.scoped.drop_since(0)

    def _instruction(self, handle: i64, kind: i64) -> None:
        e, n = self.e, self.e.n
        if kind == Kind.deref:
            pointers.reach_deref(e)
            return
        if kind == Kind.alu and (e.uses[handle] == 0 or alu.is_copy(e)):
            return
        self._locate(handle)
        if kind == Kind.alu:
            alu.compute(e)
        elif kind == Kind.intrinsic:
            self._intrinsic(n.op(handle))
        elif kind == Kind.tex:
            images.texture(e)
        elif kind == Kind.call:
            calls.call(e)
        else:
            self._jump(handle)

    def _locate(self, handle: i64) -> None:
        n, m = self.e.n, self.e.m
        file, line, column = n.location(handle)
        if line == self.line and column == self.column and file == self.file:
            return
        self.file, self.line, self.column = file, line, column
        if file == 0 and line == 0:
            start(m.code, op.NoLine, 0)
        else:
            write(m.code, op.Line, [m.string(n.text(file)), line, column])

    def _intrinsic(self, intrinsic: i64) -> None:
        e = self.e
        if intrinsic == intr.load_deref:
            accesses.load(e)
        elif intrinsic == intr.store_deref:
            accesses.store(e)
        else:
            handler = INTRINSIC.find(intrinsic)
            if handler is None:
                raise e.refuse(NO_HANDLER)
            handler(e)
            if e.terminator:
                self._terminate()

    def _terminate(self) -> None:
        """SPIR-V ends a block where NIR has an intrinsic. If NIR's block goes on, so must the function's graph."""
        e, n, m = self.e, self.e.n, self.e.m
        opcode, operands = e.terminator[0], e.terminator[1:]
        e.terminator = []
        following = n.after(e.node)
        if n.is_op(following, Kind.jump, Jump.halt) or n.is_op(following, Kind.marker, Marker.end):
            m.run(opcode, operands)
            self.block = _UNREACHABLE
            return
        ending, merge = m.new_id(), m.new_id()
        write(m.code, op.SelectionMerge, [merge, 0])
        write(m.code, op.BranchConditional, [m.scalar(Base.bool, 1), ending, merge])
        self._start(ending)
        m.run(opcode, operands)
        self._start(merge)

    # Blocks and edges

    def _start(self, label: i64) -> None:
        m = self.e.m
        start(m.code, op.Label, 1)
        m.word(label)
        self.block = label
        self.file = self.line = self.column = 0

    def _branch(self, label: i64) -> None:
        m = self.e.m
        start(m.code, op.Branch, 1)
        m.word(label)
        self.block = _UNREACHABLE

    def _add_edge(self, join: _Join, edge: i64) -> None:
        """From the current block, which then has the sources of the join's phis."""
        e, n = self.e, self.e.n
        join.edges.append(self.block)
        for phi in join.phis:
            e.node = phi.handle
            while n.aux(phi.handle, phi.last_source) != edge:
                phi.last_source = (phi.last_source + 1) % n.sources(phi.handle)
            source = n.source(phi.handle, phi.last_source)
            base = base_of(e, source, IDENTITY, n.components(source))
            if phi.base == Held.constant and base != Held.constant:
                phi.base = base
                phi.like = chains.held_pointer(e, source) if base == Held.pointer else None
            is_constant = e.values[source] == Held.constant
            if phi.base == Held.constant and not is_constant:
                phi.base = free_base(e, phi.handle)
            phi.sources.append(-source if is_constant else self._source_of(phi, source))

    def _source_of(self, phi: _Phi, source: i64) -> i64:
        like = phi.like
        if like is not None:
            return pointers.pointer_like(self.e, source, like)
        self.e.m.enable_arithmetic(phi.base)
        return whole(self.e, source, phi.base)

    def _leave_for(self, join: _Join, edge: i64) -> None:
        if self.block != _UNREACHABLE:
            self._add_edge(join, edge)
            self._branch(join.label)

    def _type_of(self, phi: _Phi) -> i64:
        e = self.e
        if phi.base == Held.constant and phi.handle in e.casts:
            phi.base, phi.like = Held.pointer, chains.null_pointer(e, e.casts[phi.handle])
        elif phi.base == Held.constant:
            phi.base = free_base(e, phi.handle)
        like = phi.like
        if like is not None:
            return type_of_place(e, like)
        return e.m.computed(phi.base, e.n.components(phi.handle))

    def _merged(self, join: _Join, phi: _Phi) -> i64:
        """The id of a phi's value at the start of the join's block."""
        m = self.e.m
        self.e.node = phi.handle
        type_ = self._type_of(phi)
        sources = [source if source > 0 else int(self._source_of(phi, -source)) for source in phi.sources]
        if len(sources) < 2:
            return sources[0] if sources else m.undefined(type_)
        made = m.begin(op.Phi, type_, 2 * len(sources))
        for index in range(len(sources)):
            m.word(sources[index])
            m.word(join.edges[index])
        return made

    def _define(self, phi: _Phi, id_: i64) -> None:
        e, like = self.e, phi.like
        if like is not None and id_ not in e.pointers:
            pointers.merged_pointer(e, id_, like)
        e.define(id_, phi.base, e.n.components(phi.handle) if like is None else i64(1))

    def _enter(self, join: _Join) -> None:
        self._start(join.label)
        if not join.edges:
            start(self.e.m.code, op.Unreachable, 0)
            self.block = _UNREACHABLE
            return
        for phi in join.phis:
            self._define(phi, self._merged(join, phi))

    # Constructs

    def _marker(self, handle: i64) -> i64:
        """Gives the last node that it has dealt with."""
        e, marker = self.e, self.e.n.op(handle)
        if marker == Marker.if_:
            return handle + 2 if self.block == _UNREACHABLE else self._open_if(handle)
        if marker == Marker.loop:
            return handle + 1 if self.block == _UNREACHABLE else self._open_loop(handle)
        construct = self.open[-1]
        self._leave_for(construct.latch if marker == Marker.end_loop else construct.merge, handle)
        e.scoped.drop_since(construct.scope)
        if marker == Marker.else_:
            if construct.other != _UNREACHABLE:
                self._start(construct.other)
            return handle
        self.open.pop()
        if marker == Marker.end_loop:
            self._close_loop(construct)
        self._enter(construct.merge)
        return handle

    def _push(self, merge: _Join) -> _Construct:
        if len(self.open) == _MOST_NESTED:
            raise self.e.refuse(f"its ifs and loops nest more than {_MOST_NESTED} deep")
        self.open.append(_Construct(merge, self.e.scoped.mark(), self.open[-1].loop if self.open else None))
        return self.open[-1]

    def _target_of(self, jump: i64) -> _Join:
        loop = self.open[-1].loop
        assert loop is not None
        return loop.merge if self.e.n.op(jump) == Jump.break_ else loop.latch

    def _open_if(self, handle: i64) -> i64:
        e, n, m = self.e, self.e.n, self.e.m
        self._locate(handle)
        condition, control = read(e, e.source(0), 0, 1, Base.bool), n.flags(handle)
        has_then, has_else = n.after(handle) != handle + 1, n.after(handle + 1) != handle + 2
        merge = _Join(e, handle + 2)

        # An arm that only breaks or continues needs no block, and its if no merge.
        jump = n.after(handle if has_then else handle + 1)
        if has_then != has_else and n.kind(jump) == Kind.jump and n.op(jump) <= Jump.continue_ and not merge.phis:
            target = self._target_of(jump)
            self._add_edge(target, jump)
            labels: list[int] = [target.label, merge.label] if has_then else [merge.label, target.label]
            write(m.code, op.BranchConditional, [condition, *labels])
            self._start(merge.label)
            return handle + 2

        has_then = has_then or not has_else
        if not has_then or not has_else:
            self._add_edge(merge, handle + 2 if has_then else handle + 1)
        construct = self._push(merge)
        then, construct.other = m.new_id() if has_then else merge.label, m.new_id() if has_else else i64(_UNREACHABLE)
        hint = SelectionControl.DontFlatten if (control & Control.dont_flatten) != 0 else control & Control.flatten
        write(m.code, op.SelectionMerge, [merge.label, hint])
        write(m.code, op.BranchConditional, [condition, then, construct.other if has_else else merge.label])
        self.block = _UNREACHABLE
        if has_then:
            self._start(then)
        return handle

    def _open_loop(self, handle: i64) -> i64:
        e, m, control = self.e, self.e.m, self.e.n.flags(handle)
        header = _Join(e, handle)
        self._leave_for(header, handle)
        self._start(header.label)
        construct = self._push(_Join(e, handle + 1))
        construct.loop, construct.other, construct.latch = construct, header.label, _Join(e, handle)
        for index in range(len(header.phis)):
            phi, back = header.phis[index], construct.latch.phis[index]
            first = self._merged(header, phi)
            made = m.compute(op.Phi, self._type_of(phi), [first, header.edges[0], 0, construct.latch.label])
            back.base, back.like, back.back_at = phi.base, phi.like, len(m.code) - 8
            self._define(phi, made)
        body = m.new_id()
        hint = LoopControl.Unroll if (control & Control.unroll) != 0 else 0
        if (control & Control.dont_unroll) != 0:
            hint = LoopControl.DontUnroll
        write(m.code, op.LoopMerge, [construct.merge.label, construct.latch.label, hint])
        self._branch(body)
        self._start(body)
        return handle

    def _close_loop(self, construct: _Construct) -> None:
        latch = construct.latch
        self._start(latch.label)
        for phi in latch.phis:
            _patch(self.e.m.code, phi.back_at, self._merged(latch, phi))
        self._branch(construct.other)

    def _jump(self, handle: i64) -> None:
        e, jump = self.e, self.e.n.op(handle)
        if jump <= Jump.continue_:
            self._leave_for(self._target_of(handle), handle)
            return
        if jump == Jump.halt and not self.is_entry and not e.has_ended:
            raise e.refuse("only the entry point can end the invocation by returning")
        start(e.m.code, op.Return, 0)
        self.block = _UNREACHABLE


def _patch(code: BytesWriter, at: i64, word: i64) -> None:
    for byte in range(4):
        code[at + byte] = u8((word >> (8 * byte)) & 255)


# Functions


def write_function(e: Emitter, key: tuple[int, ...]) -> tuple[bytes, bytes]:
    """`key` is its handle and the forms of its arguments. Gives its words up to its last variable, and the rest."""
    n, m = e.n, e.m
    function: i64 = key[0]
    e.node, flags = function, n.flags(function)
    if (flags & FunctionFlag.external) != 0:
        raise e.refuse("the function has no body")
    if len(key) - 1 > _MOST_PARAMETERS:
        raise e.refuse(f"the function has more than {_MOST_PARAMETERS} parameters")
    void, types = m.type(op.TypeVoid, []), [int(calls.type_of_form(e, form)) for form in key[1:]]
    control = FunctionControl.Inline if (flags & FunctionFlag.inline) != 0 else 0
    if (flags & FunctionFlag.noinline) != 0:
        control = FunctionControl.DontInline
    write(m.locals, op.Function, [void, e.callees[key], control, m.type(op.TypeFunction, [void, *types])])
    m.name(e.callees[key], NO_MEMBER, n.text(n.datum(function, 0)))
    e.parameters = []
    for index in range(len(types)):
        made, form = m.new_id(), i64(key[1 + index])
        write(m.locals, op.FunctionParameter, [types[index], made])
        m.name(made, NO_MEMBER, n.text(n.datum(function, 2 + 2 * index)))
        e.parameters.append(value_of(made, base_in(form), count_in(form)))
        if base_in(form) == Held.pointer:
            pointers.merged_pointer(e, made, e.pointer_types[types[index]])
            e.pointers[made].root = made
            e.parameter_ids.add(made)
    local = n.after(function + 2)
    while local != function + 1:  # An earlier copy of the function has its own.
        if local in e.places and e.places[local].storage == StorageClass.Function:
            del e.places[local]
        local = n.after(local)
    label = m.new_id()
    write(m.locals, op.Label, [label])
    Body(e, (flags & FunctionFlag.entrypoint) != 0).write(function, label)
    start(m.code, op.FunctionEnd, 0)
    parts = m.locals.getvalue(), m.code.getvalue()
    m.locals.truncate(0)
    m.code.truncate(0)
    return parts
