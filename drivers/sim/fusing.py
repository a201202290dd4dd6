"""Runs each stretch of arithmetic as one formula, for a batch that is wide or has run for long.

A stretch goes on through phis, through the edges that all of its lanes take together, and through short ifs that only
compute. It is made when it is first reached. Where one of its values is undefined, the steps run one by one as usual.
"""

from typing import NamedTuple

from drivers.sim.alu import Operation, Rows
from drivers.sim.machine import Block, Copies, Edge, Entry, Machine, Program, Step
from nir.evaluate import BITS
from nir.formula import Formula, Vector

_LONGEST_CHOICE = 24  # steps in both arms, all of which run even if no lane takes one
_LONGEST_RUN = 1 << 10  # steps, after which the machine gets to look at its limits


class Fork(NamedTuple):
    """The start of an if, whose arms meet again at `after`."""

    condition: int
    arms: tuple[Edge, Edge]
    after: Block


class Phis(NamedTuple):
    """After an if, they take on what is undefined of its `condition`."""

    copies: Copies
    condition: int | None


class _Choice(NamedTuple):
    """An if that only gives values to `phis`."""

    condition: int
    arms: "list[list[_Part]]"
    phis: list[int]


_Part = Operation | Phis | Copies | _Choice


class _Stretch:
    """`end` is the block and the index of the step that comes next, and `cost` counts the blocks that it leaves."""

    def __init__(self, fuser: "Fuser", parts: list[_Part], dying: list[int], end: tuple[Block, int], cost: int) -> None:
        self.end, self.cost = end, cost
        self._blanks = fuser.program.values
        self._formula = Formula(fuser.float_controls)
        self._inputs: list[int] = []
        self._terms: dict[int, Vector] = {}
        self._unread: dict[int, int] = {}  # how many readers each slot that it writes has elsewhere
        self._readers = fuser.readers
        self._add(parts)
        self.slots = {*self._terms, *[part.condition for part in parts if isinstance(part, Phis)]}
        self._dying = [slot for slot in dying if slot not in self._unread]
        origins = {
            terms[first:end]: (slot, slice(first, end) if end - first < len(terms) else None)
            for slot, terms in zip(self._inputs, self._formula.inputs, strict=True)
            for first in range(len(terms))
            for end in range(first + 1, len(terms) + 1)
        }
        kept = {slot: self._terms[slot] for slot, count in self._unread.items() if count > 0}
        outputs = {terms: None for terms in kept.values() if terms not in origins}
        origins |= {terms: (~index, None) for index, terms in enumerate(outputs)}
        self._results = [(slot, *origins[terms]) for slot, terms in kept.items()]
        self._function = self._formula.finish(list(outputs)) if outputs else None

    def run(self, m: Machine) -> None:
        values = m.values
        made = self._function(*[values[slot] for slot in self._inputs]) if self._function else []
        results = [
            (to, made[~source] if source < 0 else values[source] if rows is None else values[source][rows])
            for to, source, rows in self._results
        ]
        for slot in self._dying:
            values[slot] = self._blanks[slot]
        for slot, value in results:
            values[slot] = value

    def _add(self, parts: list[_Part]) -> None:
        for part in parts:
            if isinstance(part, Operation):
                sources = [_swizzled(self._read(slot), rows) for slot, rows in part.operands]
                self._write(part.dest, self._formula.apply(part.op, part.bits, *sources))
            elif isinstance(part, _Choice):
                condition, chosen = self._read(part.condition), []
                for arm in part.arms:
                    self._add(arm)
                    chosen.append([self._terms[slot] for slot in part.phis])
                for slot, yes, no in zip(part.phis, *chosen, strict=True):
                    self._write(slot, self._formula.select(condition, yes, no))
            else:
                for to, source in part.copies if isinstance(part, Phis) else part:
                    self._write(to, self._read(source))

    def _read(self, slot: int) -> Vector:
        if slot in self._unread:
            self._unread[slot] -= 1
        elif slot not in self._terms:
            blank = self._blanks[slot]
            self._terms[slot] = self._formula.input(BITS[blank.dtype], len(blank))
            self._inputs.append(slot)
        return self._terms[slot]

    def _write(self, slot: int, terms: Vector) -> None:
        self._terms[slot], self._unread[slot] = terms, self._readers[slot]


class Fuser:
    """The compiler tells it in `meanings` what some steps do, and `readers` counts the uses of each slot."""

    def __init__(self, program: Program, readers: dict[int, int], float_controls: int) -> None:
        self.program = program
        self.readers = readers
        self.float_controls = float_controls
        self.meanings: dict[Step | None, Operation | Phis | Edge | Fork] = {}
        self._legs: dict[tuple[Block, int], tuple[list[Entry], _Stretch | None]] = {}

    def __call__(self, m: Machine, block: Block) -> tuple[Block, int]:
        """Run a block's steps, and maybe later ones. Gives the block that is to be left, and the cost of the others."""
        place, cost = (block, 0), 0
        while True:
            steps, stretch = self._legs.get(place) or self._legs.setdefault(place, self._leg(*place))
            m.perform(steps)
            if stretch is None:
                return place[0], cost
            if cost > _LONGEST_RUN or (m.shadows and not stretch.slots.isdisjoint(m.shadows)):
                m.perform(place[0].steps[place[1] + len(steps) :])
                return place[0], cost
            stretch.run(m)
            place, cost = stretch.end, cost + stretch.cost

    def _leg(self, block: Block, first: int) -> tuple[list[Entry], _Stretch | None]:
        """The steps up to the next stretch, and that."""
        at = first
        while at < len(block.steps) and block.steps[at][0] not in self.meanings:
            at += 1
        steps, passed = block.steps[first:at], {block}
        parts: list[_Part] = []
        dying: list[int] = []
        cost = 0
        while True:
            for step, _, slots in block.steps[at:]:
                if not isinstance(meaning := self.meanings.get(step), Operation | Phis):
                    break
                parts.append(meaning)
                dying += slots
                at += 1
            way = self._way_on(block, _LONGEST_CHOICE) if at == len(block.steps) else None
            if way is None or way.target in passed:
                return steps, _Stretch(self, parts, dying, (block, at), cost) if parts or cost else None
            parts += way.parts
            cost += len(block.steps) + 1 + way.cost
            block, at = way.target, 0
            passed.add(block)

    def _way_on(self, block: Block, room: int) -> "_Way | None":
        """How all lanes go from the end of a block to another that runs next, if they do."""
        meaning = self.meanings.get(block.leave)
        if isinstance(meaning, Edge):
            target = meaning.target
            is_next = target.number <= block.number or (target.number == block.number + 1 and target.ways_in == 1)
            return _Way(target, [*meaning.copies], 0, 0) if is_next else None
        if not isinstance(meaning, Fork):
            return None
        yes = self._arm(meaning.arms[0], meaning.after, room)
        no = yes and self._arm(meaning.arms[1], meaning.after, room - yes.length)
        if not yes or not no:
            return None
        arrivals = yes.parts[-1]
        assert isinstance(arrivals, list)
        choice = _Choice(meaning.condition, [yes.parts, no.parts], [to for to, _ in arrivals])
        return _Way(meaning.after, [choice], min(yes.cost, no.cost), yes.length + no.length)

    def _arm(self, edge: Edge, after: Block, room: int) -> "_Way | None":
        way = _Way(edge.target, [*edge.copies], 0, 0)
        while way.target is not after:
            block = way.target
            steps = len(block.steps) + 1
            if way.length + steps > room:
                return None
            meanings = [self.meanings.get(step) for step, _, _ in block.steps]
            parts: list[_Part] = [meaning for meaning in meanings if isinstance(meaning, Operation | Phis)]
            leave = self.meanings.get(block.leave)
            if isinstance(leave, Edge):
                on = _Way(after, [*leave.copies], 0, 0) if leave.target is after else None
            else:
                on = self._way_on(block, room - way.length - steps)
            if on is None or len(parts) < len(meanings):
                return None
            way = _Way(
                on.target, way.parts + parts + on.parts, way.cost + steps + on.cost, way.length + steps + on.length
            )
        return way


class _Way(NamedTuple):
    """`cost` counts the steps that any lane takes on the way, and `length` all that there are."""

    target: Block
    parts: list[_Part]
    cost: int
    length: int


def _swizzled(terms: Vector, rows: Rows) -> Vector:
    return terms if rows is None else terms[rows] if isinstance(rows, slice) else tuple(terms[row] for row in rows)
