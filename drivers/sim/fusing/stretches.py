"""Runs each stretch of steps that only compute as one formula, which is made when the stretch is first reached.

Where one of its values is undefined, or one of its reads is not plainly sound, the steps run one by one as usual.
"""

from collections.abc import Iterable

from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.sim.fusing.meanings import Meaning, is_fusible
from drivers.sim.fusing.narrowing import Narrower
from drivers.sim.fusing.walk import WORD, Input, Walk
from drivers.sim.lanes import Fault
from drivers.sim.machine import Block, Entry, Machine, Step
from drivers.sim.slots import Slots

_LONGEST_RUN = 1 << 10  # steps, after which the machine gets to look at its limits
_WIDE, _LEAST_STEPS = 1 << 12, 6  # With fewer lanes, a call for fewer steps takes longer than they do.

Place = tuple[Block, int]


def _gather(m: Machine, inputs: Iterable[Input]) -> list[Array] | None:
    """It reads ahead of the lanes, which may never come to an instruction that fails."""
    values, found = m.values, []
    try:
        for source in inputs:
            if (value := values[source] if isinstance(source, int) else source(m)) is None:
                return None
            found.append(value)
    except (Fault, Unsupported, UsageError):
        return None
    return found


class _Stretch:
    def __init__(self, walk: Walk) -> None:
        live = walk.live()
        self.inputs, self.slots = walk.inputs, walk.slots
        self._dying, self._live, self._far = list(walk.dying - live.keys()), list(live), list(walk.far)
        self._stores = [(access, offset) for (_, offset), access in walk.stores.items()]
        self._exits = [(each.block, list(each.arrivals), walk.cost(each.condition)) for each in walk.exits]
        self._next = walk.exits[0][:2] if walk.goes_on else None
        outputs = [*live.values(), *walk.far.values(), *[walk.terms[cell] for cell in walk.stores]]
        for each in walk.exits:
            outputs += [walk.term(each.condition), *each.arrivals.values()]
        self._function = walk.formula.finish(outputs)

    def run(self, m: Machine, arguments: list[Array]) -> tuple[Place | None, int]:
        """Gives the step with which the active lanes go on, if any do, and the cost of the blocks that were left."""
        values, blank, mask, results = m.values, m.program.values, m.mask, iter(self._function(*arguments))
        for slot in self._dying:
            values[slot] = blank[slot]
        for slot in self._live:
            values[slot] = next(results)
        for slot in self._far:
            values[slot] = mask.merge(next(results), values[slot])
        for access, offset in self._stores:
            access.poke(offset, WORD, m, next(results))
        place, most = None, 0
        for index, (block, slots, cost) in enumerate(self._exits):
            lanes, arrivals = mask.where(next(results)[0]), [(slot, next(results)) for slot in slots]
            if lanes is None:
                continue
            most = max(most, cost)
            if self._next and not index:
                place, m.mask = self._next, lanes
            else:
                m.arrive(block, lanes, arrivals)
        return place, most


class Fuser:
    def __init__(self, slots: Slots, meanings: dict[Step | None, Meaning]) -> None:
        self.narrower = Narrower(slots.program, meanings)
        self._slots = slots
        self._meanings = meanings
        self._legs: dict[tuple[Block, int, int, int], tuple[list[Entry], _Stretch | None]] = {}

    def __call__(self, m: Machine, block: Block) -> tuple[Block | None, int]:
        """Run a block's steps, and maybe later ones. Gives any block that has yet to be left, and the others' cost."""
        at, cost, least = 0, 0, 1 if m.lanes >= _WIDE else _LEAST_STEPS
        while cost <= _LONGEST_RUN:
            key = block, at, m.horizon, least
            steps, stretch = self._legs.get(key) or self._legs.setdefault(key, self._leg(*key))
            m.perform(steps)
            at += len(steps)
            if stretch is None or (m.shadows and not stretch.slots.isdisjoint(m.shadows)):
                break
            if (arguments := _gather(m, stretch.inputs)) is None:
                break
            place, more = stretch.run(m, arguments)
            cost += more
            if place is None:
                return None, cost
            block, at = place
            if self.narrower.loop_to_pack(m, block):
                break
        m.perform(block.steps[at:])
        return block, cost

    def _leg(self, block: Block, first: int, horizon: int, least: int) -> tuple[list[Entry], _Stretch | None]:
        """The steps up to the next stretch that has `least` steps or leaves the block, and that stretch."""
        for at in range(first, len(block.steps) + 1):
            ahead = [*[step for step, _, _ in block.steps[at : at + least]], block.leave][:least]
            if all(is_fusible(self._meanings.get(step)) for step in ahead):
                walk = Walk(self._slots, self._meanings, block, at, horizon)
                if walk.cost(()) or walk.exits[0].at >= at + least:
                    return block.steps[first:at], _Stretch(walk)
        return block.steps[first:], None
