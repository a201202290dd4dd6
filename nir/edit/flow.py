"""The part of the editor that makes, clones and moves control flow."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from nir.builder import Builder, handle_of, shape_of
from nir.edit import encoding
from nir.edit.cursor import Cursor, def_of
from nir.edit.instructions import InstrEditor, first_sized
from nir.errors import ValidationError
from nir.generated.methods import Operand
from nir.shader import Shader
from nir.tables import fields
from nir.views import reader as r
from nir.views.control import Block, If, Loop, Node, block_at
from nir.views.graph import block_start
from nir.views.nodes import Instr, Jump, Phi, view

Piece = Instr | Block | If | Loop
_Movable = TypeVar("_Movable", bound=Instr | If | Loop)


class FlowEditor(InstrEditor):
    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self._copies: set[int] = set()

    @contextmanager
    def if_(self, condition: Operand, control: Iterable[str] = ()) -> Iterator[If]:
        """The body of the `with` fills the then branch, and the cursor ends up after the if."""
        value = self._value(condition, 1)
        b = self._start()
        graph = r.reader_of(self.shader).graphs.get(self._function())
        block = block_start(self.shader, self._cursor) if graph else 0
        made = self._inserted(b, b.push_if(value, encoding.flags(r.CONTROL_FLAGS, control)), If)
        r.reader_of(self.shader).forget_blocks()
        if graph:
            graph.split(block, made.handle)
        yield made
        self._cursor = made.end

    @contextmanager
    def else_(self, if_: If) -> Iterator[None]:
        self._cursor = self._field(self._own(if_) + 2, r.PREV)
        yield
        self._cursor = self._past_phis(if_.handle + 2)

    @contextmanager
    def loop(self, control: Iterable[str] = ()) -> Iterator[Loop]:
        b = self._start()
        made = self._inserted(b, b.push_loop(encoding.flags(r.CONTROL_FLAGS, control)), Loop)
        self._forget_flow()
        yield made
        self._cursor = made.end

    def jump(self, op: str) -> Jump:
        """`op` is "break", "continue", "return" or "halt"."""
        b = self._start()
        made = self._inserted(b, b.jump(encoding.named(fields.JUMP, op)), Jump)
        self._forget_flow()
        return made

    def phi(self, incoming: Mapping[Block, Operand]) -> Phi:
        """It goes to the start of the cursor's block. A value from a loop's end can be put in later by `set_src`."""
        sizing = first_sized(incoming.values())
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

    def copy(self, original: _Movable) -> _Movable:
        """Another like it, with the same sources and swizzles. `set_src` can then change them."""
        if isinstance(original, If | Loop):
            return cast(_Movable, self.clone(original)[original])
        if not isinstance(original, Instr):
            raise TypeError(
                f"expected an instruction, an if or a loop, not {original!r}; clone takes a block or a body"
            )
        self._own(original)
        b = self._start()
        made = self._inserted(b, b.copy(def_of(original)), Instr)
        self._copies.add(made.handle)
        if isinstance(made, Jump):
            self._forget_flow()
        return cast(_Movable, made)

    def clone(self, pieces: Piece | Iterable[Piece], values: Mapping[Any, Any] = {}) -> dict[Any, Any]:
        """Copy instructions, blocks, ifs and loops to the cursor, and give the copy of each instruction, if and loop.

        The copies use one another, and `values` in place of its keys, which are not copied. An if or a loop brings the
        phis that follow it. Any other phi among the pieces needs an entry in `values`.
        """
        new: dict[int, int] = {}
        for old, value in values.items():
            is_value = isinstance(old, Instr)
            new[self._own(old)] = self._value(value, old.bit_size, old.num_components) if is_value else self._own(value)
        nodes = [view(self.shader, handle) for handle in self._handles(pieces) if handle not in new]
        self._check_phis(nodes)
        b = self._start()
        for node in nodes:
            _clone_node(b, node, new)
        for phi in nodes:
            if isinstance(phi, Phi):
                for position, (value, edge) in enumerate(phi.edges):
                    b.set_phi_src(new[phi.handle], position, new.get(value.handle, value.handle), new[edge])
        self._run(b)
        self._forget_flow()
        self._copies.update(handle_of(new[node.handle]) for node in nodes)
        if nodes:
            self._cursor = handle_of(new[nodes[-1].handle])
        copies = {old: view(self.shader, handle_of(new[old.handle])) for old in (*values, *nodes)}
        self._extend_phis([node for node in nodes if isinstance(node, Jump)], new)
        return {old: made for old, made in copies.items() if not isinstance(old, Block)}

    def _handles(self, pieces: Piece | Iterable[Piece]) -> list[int]:
        """Those of the instructions and markers in the pieces, in order and once each."""
        found: dict[int, None] = {}
        for piece in [pieces] if isinstance(pieces, Node) else pieces:
            handle = last = self._own(piece)
            if isinstance(piece, Block):
                found |= dict.fromkeys(instr.handle for instr in piece.instrs())
                continue
            if isinstance(piece, If | Loop):
                last = self._past_phis(piece.end)
            elif not isinstance(piece, Instr):
                raise TypeError(f"expected an instruction, a block, an if or a loop, not {piece!r}")
            found[handle] = None
            while handle != last:
                handle = self._field(handle, r.NEXT)
                found[handle] = None
        return list(found)

    def _check_phis(self, nodes: list[Node]) -> None:
        inside = {node.handle for node in nodes}
        for phi in nodes:
            if isinstance(phi, Phi) and any(edge not in inside for _, edge in phi.edges):
                raise ValidationError(f"{phi!r} merges paths that are not cloned, so it needs a value", phi.handle)

    def _extend_phis(self, jumps: list[Jump], new: dict[int, int]) -> None:
        """A cloned break or continue that still leads where the original does gives the phis there one more source."""
        added: dict[Block, list[int]] = {}
        for jump in jumps:
            targets = jump.block.successors
            if targets and targets == block_at(self.shader, handle_of(new[jump.handle])).successors:
                added.setdefault(targets[0], []).append(jump.handle)
        phis = [(phi, edges) for target, edges in added.items() for phi in target.phis]
        for phi, edges in phis:
            sources = [(value.handle, edge) for value, edge in phi.edges]
            sources += [(new.get(value, value), new[edge]) for value, edge in sources if edge in edges]
            b = self._start(phi.handle)
            made = b.phi(shape_of(def_of(phi)), len(sources))
            for position, (value, edge) in enumerate(sources):
                b.set_phi_src(made, position, value, edge)
            b.rewrite_uses(phi.handle, made)
            b.remove(phi.handle)
            self._run(b)
            new.update({old: made for old, value in new.items() if handle_of(value) == phi.handle})

    def move(self, node: Instr | If | Loop) -> None:
        """Take it to the cursor, within its function. An if or a loop brings its contents and the phis after it."""
        handle, b = self._own(node), self._start()
        last = self._past_phis(node.end) if isinstance(node, If | Loop) else handle
        b.move(handle)
        self._run(b)
        self._later_phis.clear()
        self._cursor = last
        if isinstance(node, If | Loop | Jump):
            self._forget_flow()
        reader = r.reader_of(self.shader)
        reader.block_starts.pop(handle, None)
        reader.block_ends.pop(handle, None)


def _clone_node(b: Builder, node: Node, new: dict[int, int]) -> None:
    """Enter its copy in `new`. A phi's sources are left for later, when all of them exist."""
    if isinstance(node, Block):  # a later marker of an if or a loop, which was made with the first
        b.set_cursor(new[node.handle])
    elif isinstance(node, If | Loop):
        control = node.read(r.FLAGS)
        b.copy_location(node.handle)
        if isinstance(node, If):
            made = b.push_if(new.get(node.condition.handle, node.condition.handle), control)
        else:
            made = b.push_loop(control)
        new.update({marker: made + marker - node.handle for marker in range(node.handle, node.end + 1)})
    elif isinstance(node, Phi):
        new[node.handle] = b.phi(shape_of(def_of(node)), node.read(r.NSRC))
    elif isinstance(node, Instr):
        made = new[node.handle] = b.copy(def_of(node))
        for position in range(node.read(r.NSRC)):
            if (source := node.read(r.SRCS + r.SRC_SIZE * position)) in new:
                b.set_src(made, position, new[source])
