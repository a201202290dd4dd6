"""Which loop holds each block. A block goes by its index, since that tells at once whether a loop holds it."""

from typing import Final, final

from mypy_extensions import i64

from nir.views.control import Block, Function, Loop, block_at


@final
class Span:
    """A loop, with the indices of the blocks just before and just after it."""

    def __init__(self, loop: Loop, before: i64, outer: "Span | None") -> None:
        self.loop: Final = loop
        self.before: Final = before
        self.after: Final[i64] = loop.next.index
        self.outer: Final = outer
        self.repeats: Final = repeats(loop)


@final
class LoopNest:
    """The loops of one function, as it is now."""

    def __init__(self, function: Function) -> None:
        self.blocks: Final[list[Block]] = function.blocks
        self.around: Final[list[Span | None]] = []  # Each block has the innermost loop that holds it.
        span: Span | None = None
        for index, block in enumerate(self.blocks):
            if span is not None and span.after == index:
                span = span.outer
            self.around.append(span)
            if isinstance(construct := block.next, Loop):
                span = Span(construct, index, span)

    def left_between(self, definition: i64, use: i64) -> list[Span]:
        """The loops that hold one block and not the other, from the innermost out."""
        left: list[Span] = []
        span = self.around[definition]
        while span is not None and not span.before < use < span.after:
            left.append(span)
            span = span.outer
        return left


def repeats(loop: Loop) -> bool:
    """Whether any path leads to a second trip. A switch and an early return become loops that have none."""
    return any(block.reachable for block in block_at(loop.shader, loop.handle).predecessors[1:])
