"""Checks that each value's definition dominates its uses, on the module's own graph.

The core checks that of NIR. But a switch, or a jump out of several loops, gives NIR paths that the module lacks, and
there the core mends what it finds. So this runs only on such functions, and only if the core has added something.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from vtn.core.dispatch import CORE, EXTENDED, GLSL
from vtn.core.function import NO_BLOCK, Block, Function
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.vectors import zeros
from vtn.spirv.generated import op


def check_dominance(t: Translator) -> None:
    homes = zeros(t.ids.size)
    for number in t.mended:
        _check_function(t, t.functions[number], homes)


def _check_function(t: Translator, function: Function, homes: vec[i64]) -> None:
    """`homes` gets the block of each id. It is shared by all functions, so the blocks count from `function.start`."""
    blocks, tree = function.blocks, _Dominators(function)
    phis = vec[i64]()
    for index in range(1, len(blocks)):
        block = blocks[index]
        start = block.start
        while block.is_live and start <= block.terminator_at and block.label != 0:
            t.seek(start)
            row = CORE.row(t.opcode())
            if row.has_type:
                t.word()
            if row.has_result:
                homes[t.next_id()] = function.start + index
            if t.opcode() == op.Phi:
                phis = append(phis, start)
            else:
                _check_operands(t, function, homes, tree, index, row.ids)
            start = t.end
    for start in phis:
        t.seek(start)
        t.at += 8
        while t.more():
            value, parent = t.next_id(), t.next_of(Is.label)
            if blocks[parent].is_live:
                _check_use(t, function, homes, tree, value, parent)


def _check_operands(
    t: Translator, function: Function, homes: vec[i64], tree: _Dominators, block: i64, count: i64
) -> None:
    if t.opcode() == op.ExtInst:
        table = EXTENDED[t.next_of(Is.extended_set)]
        t.word()
        count = t.remaining() if table is GLSL else i64(0)
    for _ in range(min(count, t.remaining())):
        _check_use(t, function, homes, tree, t.next_id(), block)


def _check_use(t: Translator, function: Function, homes: vec[i64], tree: _Dominators, id_: i64, block: i64) -> None:
    home = homes[id_] - function.start
    if homes[id_] != 0 and not (0 < home < len(function.blocks) and tree.dominates(home, block)):
        raise t.invalid(f"{t.describe(id_)} is used where its definition may not have run")


@final
class _Dominators:
    """The graph is structured, so one pass in reverse post-order finds its tree (Cooper, Harvey and Kennedy, 2001)."""

    def __init__(self, function: Function) -> None:
        blocks = function.blocks
        order, parents, sizes = zeros(len(blocks)), zeros(len(blocks)), zeros(len(blocks))
        for block in blocks:
            if block.is_live:
                order[block.order] = block.number
        for index in order:
            for at in range(blocks[index].first_target, blocks[index].end_target):
                target = function.targets[at]
                if blocks[target].order > blocks[index].order:
                    parents[target] = _meet(blocks, parents, parents[target], index)
        for position in range(len(order) - 1, -1, -1):
            sizes[order[position]] += 1
            sizes[parents[order[position]]] += sizes[order[position]] if order[position] != NO_BLOCK else i64(0)
        # A block and all that it dominates are one run of numbers, which starts with its own.
        firsts, free = zeros(len(blocks)), zeros(len(blocks))
        for index in order:
            if index != NO_BLOCK:
                firsts[index] = free[parents[index]]
                free[parents[index]] += sizes[index]
                free[index] = firsts[index] + 1
        self.firsts: Final = firsts
        self.sizes: Final = sizes

    def dominates(self, upper: i64, lower: i64) -> bool:
        return self.firsts[upper] <= self.firsts[lower] < self.firsts[upper] + self.sizes[upper]


def _meet(blocks: vec[Block], parents: vec[i64], first: i64, second: i64) -> i64:
    while first != NO_BLOCK and first != second:
        if blocks[first].order > blocks[second].order:
            first = parents[first]
        else:
            second = parents[second]
    return second
