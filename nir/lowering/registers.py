"""The last steps before registers are allocated: loop-closed SSA form, and phis as registers."""

from collections.abc import Iterator
from itertools import repeat

from nir.analysis.divergence import divergence_analysis
from nir.analysis.loops import LoopNest
from nir.builder import B32, shape_of
from nir.edit.cursor import def_of
from nir.edit.editor import Editor
from nir.lowering.batch import Lowering
from nir.shader import Shader, validate
from nir.views import reader as r
from nir.views.control import Block, Function, If, Loop
from nir.views.nodes import Alu, Const, Deref, Instr, Phi, Src, Undef


def convert_to_lcssa(shader: Shader) -> bool:
    """Let values leave a loop only through the phis after it. A constant or a deref is made again there instead."""
    b = Editor(shader)
    for function in shader.functions:
        _LoopCloser(b, function).run()
    if b.changed:
        validate(shader)
    return b.changed


class _LoopCloser:
    def __init__(self, b: Editor, function: Function) -> None:
        self.b, self.nest = b, LoopNest(function)
        # Each value in a loop has the index of its block, by its handle.
        self.homes = {
            instr.handle: place
            for place, block in enumerate(self.nest.blocks)
            if self.nest.around[place]
            for instr in block.instrs()
        }
        self.closed: dict[tuple[Instr, Loop], Instr] = {}

    def run(self) -> None:
        pending = [read for block in self.nest.blocks for read in _reads_of(block)] if self.homes else []
        for src, place in pending:  # doubles as the queue
            if src.handle not in self.homes or not (left := self.nest.left_between(self.homes[src.handle], place)):
                continue
            value = src.value
            for span in left:
                if (value, span.loop) not in self.closed:
                    made = self.closed[value, span.loop] = self.close(value, span.loop)
                    self.homes[made.handle] = span.after
                    pending += [(each, span.after) for each in made.srcs if isinstance(made, Deref)]
                value = self.closed[value, span.loop]
            self.b.set_src(src, value, src.swizzle if isinstance(src.user, Alu) else None)

    def close(self, value: Instr, loop: Loop) -> Instr:
        """What stands for a value of a loop once the loop is over. It goes ahead of what was made for its users."""
        b, breaks = self.b.at_start(loop.next), loop.next.predecessors
        if isinstance(value, Const | Undef | Deref):
            return b.copy(value)
        unreached = [block for block in breaks if not block.reachable]
        undef = b.undef(value.bit_size, value.num_components) if unreached or not breaks else value
        return b.phi(dict.fromkeys(breaks, value) | dict.fromkeys(unreached, undef)) if breaks else undef


def _reads_of(block: Block) -> Iterator[tuple[Src, int]]:
    """Each source in a block or in the if that ends it, and where it is read. For a phi that is the predecessor."""
    place = block.index
    for instr in block.instrs():
        if isinstance(instr, Phi):
            yield from zip(instr.srcs, [predecessor.index for predecessor in instr.incoming], strict=True)
        else:
            yield from zip(instr.srcs, repeat(place))
    if isinstance(construct := block.next, If):
        yield construct.src, place


def convert_from_ssa(shader: Shader) -> bool:
    """Replace each phi by a register, which its predecessors store to and its block loads.

    Other values stay as they are. A block loads all of its registers before any is stored again, so phis that swap
    their values need no more copies.
    """
    phis = [instr for instr in shader.instrs() if isinstance(instr, Phi)]
    if not phis:
        return False
    batch, divergence = Lowering(shader), divergence_analysis(shader)
    b, registers = batch.b, []
    for phi in reversed(phis):
        b.enter_function(phi.read(r.FUNCTION))
        size = {"num_components": phi.num_components, "bit_size": phi.bit_size, "num_array_elems": 0}
        registers.append(batch.intrinsic("decl_reg", B32, [], size | {"divergent": divergence.is_divergent(phi)}))
    for phi, register in zip(phis, reversed(registers), strict=True):
        batch.before(phi)
        batch.replace(phi, batch.intrinsic("load_reg", shape_of(def_of(phi)), [register], {"base": 0}))
        for value, edge in phi.edges:
            if not isinstance(value, Undef):
                b.set_cursor(edge, before=True)
                indices = {"base": 0, "wrmask": (1 << phi.num_components) - 1}
                batch.intrinsic("store_reg", 0, [def_of(value), register], indices)
    return batch.finish()
