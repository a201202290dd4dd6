"""Which loop holds each value and each use."""

from collections.abc import Iterator

from nir.views.control import Block, Function, If, Instr, Loop, Phi, Src, block_at


class LoopNest:
    """The loops of one function, as it is now."""

    def __init__(self, function: Function) -> None:
        self.around: dict[Block | Loop, Loop | None] = {}  # the innermost loop that holds a block or a loop
        for block in function.blocks:
            parent = block.parent
            if isinstance(parent, Loop):
                self.around[block], self.around[parent] = parent, self.around[parent.previous]
            else:
                self.around[block] = self.around[parent.previous] if isinstance(parent, If) else None

    def left_between(self, definition: Block, use: Block) -> Iterator[Loop]:
        """The loops that hold one block and not the other, from the innermost out."""
        loop = self.around[definition]
        while loop is not None and not loop.previous.index < use.index < loop.next.index:
            yield loop
            loop = self.around[loop]


def reads_of(block: Block) -> Iterator[tuple[Src, Block]]:
    """Each source in a block or in the if that ends it, with the block where it is read: for a phi, the predecessor."""
    for instr in block.instrs():
        if isinstance(instr, Phi):
            yield from zip(instr.srcs, instr.incoming, strict=True)
        else:
            yield from ((src, block) for src in instr.srcs)
    if isinstance(construct := block.next, If):
        yield construct.src, block


def defined_in(function: Function) -> dict[Instr, Block]:
    return {instr: block for block in function.blocks for instr in block.instrs()}


def repeats(loop: Loop) -> bool:
    """Whether any path leads to a second trip. A switch and an early return become loops that have none."""
    return any(block.reachable for block in block_at(loop.shader, loop.handle).predecessors[1:])
