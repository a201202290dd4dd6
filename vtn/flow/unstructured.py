"""Finds the loops of a kernel, which declares none, so that vtn.flow.graph can treat it as it does a shader.

Loops are the strongly connected components of the graph; those nested in one are the components that are left without
its header (Steensgaard, "Sequentializing program dependence graphs for irreducible programs", 1993). A component with
several entries gets a new header: each edge to an entry stores that entry's number, and the header branches on it.
That keeps every definition's dominance, since no block of a component dominates one of its entries.

That search goes over a block once for each loop around it. Where every loop has one entry, as nearly always, Tarjan's
("Testing flow graph reducibility", 1974) finds the same loops in one go.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from vtn.core.function import NO_BLOCK, Block, Function
from vtn.core.translator import Translator
from vtn.core.vectors import zeros
from vtn.spirv.generated import op

MAX_LOOP_DEPTH: Final = 64  # in a function that has a loop with several entries


def find_loops(t: Translator, function: Function) -> None:
    """Give each loop one header, and tell the header which blocks its loop exits to."""
    goes_back = False
    for index in range(1, len(function.blocks)):
        block = function.blocks[index]
        block.merge = block.continue_target = NO_BLOCK
        for at in range(block.first_target, block.end_target):
            goes_back = goes_back or function.targets[at] <= index
    if not goes_back or _find_reducible_loops(function):
        return
    regions: list[tuple[int, set[int], int]] = [(1, set(range(2, len(function.blocks))), 0)]
    while regions:
        header, inside, depth = regions.pop()
        if depth > MAX_LOOP_DEPTH:
            raise t.untranslatable(f"loops are nested more than {MAX_LOOP_DEPTH} deep, and one has several entries")
        regions += [(inner, body, depth + 1) for inner, body in _loops_in(function, header, inside)]


def _targets(function: Function, index: int) -> list[int]:
    block = function.blocks[index]
    return [function.targets[at] for at in range(block.first_target, block.end_target)]


def _find_reducible_loops(function: Function) -> bool:
    """Merge each loop into its header, from the innermost out. Changes nothing if it meets one with a second entry."""
    blocks, targets = function.blocks, function.targets
    # A block and its descendants are one run of `order`. These are its ends, counted from 1.
    first, last = zeros(len(blocks)), zeros(len(blocks))
    # The edges into a block are a list: the first, then for each its source and the next. They count from 1.
    edges, sources, following = zeros(len(blocks)), zeros(len(targets) + 1), zeros(len(targets) + 1)
    order = vec[i64](capacity=len(blocks))
    pending = vec[i64]([1], capacity=32)  # It holds blocks to enter and, negated, blocks to leave.
    while len(pending) != 0:
        pending, index = pop(pending)
        if index < 0:
            last[-index] = len(order)
        elif first[index] == 0:
            order, pending = append(order, index), append(pending, -index)
            first[index] = len(order)
            for at in range(blocks[index].first_target, blocks[index].end_target):
                sources[at + 1], following[at + 1], edges[targets[at]] = index, edges[targets[at]], at + 1
                pending = append(pending, targets[at])

    homes, is_header = zeros(len(blocks)), zeros(len(blocks))
    exits = vec[i64]()  # These are pairs of a header and a target.
    for position in range(len(order) - 1, -1, -1):
        header = order[position]
        pending = order[:] if header == 1 else append(pending, header)  # The function is the outermost loop.
        while len(pending) != 0:
            pending, member = pop(pending)
            if member != header:
                if homes[member] != 0:
                    continue
                homes[member] = header
            edge = edges[member]
            while edge != 0:
                source, edge = sources[edge], following[edge]
                if first[header] <= first[source] <= last[header]:
                    is_header[header] = 1
                    source = _outermost(homes, source, header)
                    if source != header and source != member:
                        pending = append(pending, source)
                        if is_header[source] != 0 and member != header:
                            exits = append(append(exits, source), member)
                elif member != header:
                    return False
    for at in range(0, len(exits), 2):
        block = blocks[exits[at]]
        if len(block.exits) == 0 or block.exits[-1] != exits[at + 1]:
            block.exits = append(block.exits, exits[at + 1])
    return True


def _outermost(homes: vec[i64], index: i64, below: i64) -> i64:
    """The header of the outermost loop around a block that is inside the loop of `below`, or the block."""
    while homes[index] != 0 and homes[index] != below:
        home = homes[index]
        if homes[home] != 0 and homes[home] != below:
            homes[index] = homes[home]
        index = homes[index]
    return index


def _components(function: Function, header: int, inside: set[int]) -> list[list[int]]:
    """The components of the header and of what it reaches in `inside`, by Gabow's path-based search."""
    found: list[list[int]] = []
    places: dict[int, int] = {}  # A block has its place on `path`, or -1 once it is in a component.
    path: list[int] = []
    roots: list[int] = []
    pending = [header]  # It holds blocks to enter and, negated, blocks to leave.
    while pending:
        index = pending.pop()
        if index < 0:
            if roots[-1] == places[-index]:
                found.append(path[roots[-1] :])
                del path[roots.pop() :]
                places.update(dict.fromkeys(found[-1], -1))
        elif index not in places:
            places[index] = len(path)
            roots.append(len(path))
            path.append(index)
            pending.append(-index)
            pending += [target for target in _targets(function, index) if target in inside]
        else:
            while roots[-1] > places[index] >= 0:
                roots.pop()
    return found


def _loops_in(function: Function, header: int, inside: set[int]) -> list[tuple[int, set[int]]]:
    """The header and the other blocks of each outermost loop of a region."""
    components = _components(function, header, inside)
    homes = {index: number for number, members in enumerate(components) for index in members}
    entries: list[list[int]] = [[] for _ in components]
    edges: dict[int, list[tuple[int, int]]] = {}  # An edge into a block is its source and its place in `targets`.
    for index in homes:
        block = function.blocks[index]
        for at in range(block.first_target, block.end_target):
            if function.targets[at] in inside:
                edges.setdefault(function.targets[at], []).append((index, at))
    for target, sources in edges.items():
        if any(homes[source] != homes[target] for source, _ in sources):
            entries[homes[target]].append(target)

    loops: list[tuple[int, set[int]]] = []
    for number, members in enumerate(components):
        if len(members) == 1 and (members[0] == header or members[0] not in _targets(function, members[0])):
            continue
        body, entry = set(members), entries[number][0]
        if len(entries[number]) > 1:
            entry = _add_header(function, entries[number], edges, body, inside)
        loops.append((entry, body))
    for entry, body in loops:
        exits = {target for index in body for target in _targets(function, index) if target in inside} - body
        function.blocks[entry].exits = vec[i64](sorted(exits))
        body.remove(entry)
    return loops


def _add_block(function: Function, opcode: i64, selects: i64, targets: list[int]) -> int:
    block = Block(len(function.blocks), 0, 0)
    block.opcode, block.selects, block.first_target = opcode, selects, len(function.targets)
    for target in targets:
        function.targets = append(function.targets, target)
    block.end_target = len(function.targets)
    function.blocks = append(function.blocks, block)
    return block.number


def _add_header(
    function: Function, entries: list[int], edges: dict[int, list[tuple[int, int]]], body: set[int], inside: set[int]
) -> int:
    header = entries[0]
    for entry in entries[1:]:
        header = _add_block(function, op.BranchConditional, entry, [entry, header])
        body.add(header)
        inside.add(header)
    for entry in entries:
        for source, at in edges[entry]:
            setter = _add_block(function, op.Branch, entry, [header])
            function.targets[at] = setter
            (body if source in body else inside).add(setter)
    return header
