"""Follows steps as the machine would, but on the terms of a formula in the place of values.

A branch on a constant is simply taken, which unrolls loops with a fixed count and tells where each access to a local
array goes. At any other branch the walk goes both ways, each under a condition, and selects values where they meet.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from drivers.formats import Array
from drivers.sim.alu import Operation
from drivers.sim.fusing.meanings import Fetch, Fork, Meaning, Phis, Transfer, is_fusible
from drivers.sim.machine import Block, Edge, Machine, Step
from drivers.sim.memory.access import Access
from drivers.sim.memory.layout import vector_pattern
from drivers.sim.memory.paths import LOCAL_MODES
from drivers.sim.slots import Slots
from nir.evaluate import BITS
from nir.formula import Formula, Term, Vector

Condition = tuple[tuple[Term, bool], ...]  # It holds in the lanes where each term has that value.
Input = int | Callable[[Machine], Array | None]  # a slot, or what gives None if the steps must run one by one
Cell = tuple[object, int]  # a local variable's storage, and the offset of a word in it

WORD = vector_pattern(32, (0,))
_MOST_STEPS = 1 << 11
# Work under a condition is wasted if no lane meets it. These bound it, in ops on one component.
_MOST_IN_ARMS, _MOST_IN_ROUNDS = 48, 96
_SLOW_OPS, _SLOW_WEIGHT = ("fsin", "fcos", "ftan", "fasin", "facos", "fatan", "fexp", "flog", "fpow", "frem"), 20


class Exit(NamedTuple):
    """The lanes that meet a condition go on at a block's step, or wait at the block with these values for its slots."""

    block: Block
    at: int
    condition: Condition
    arrivals: dict[int, Vector]


class Walk:
    """It starts at a step that all active lanes run, and stays below `horizon`, where other lanes wait."""

    def __init__(self, c: Slots, meanings: dict[Step | None, Meaning], block: Block, at: int, horizon: int) -> None:
        self.formula = Formula(c.float_controls)
        self.inputs: list[Input] = []
        self.exits: list[Exit] = []
        self.slots: set[int | None] = set()  # all whose shadows would matter
        self.far: dict[int, Vector] = {}  # slots that change in the active lanes alone
        self.stores: dict[Cell, Access] = {}
        self.terms: dict[int | Cell, Vector] = {}
        self.dying: set[int] = set()
        self._c, self._meanings = c, meanings
        self._written: dict[int, tuple[int, int]] = {}  # where each slot was
        self._waiting: dict[int, Exit] = {}
        self._passed: list[tuple[Condition, int]] = []  # the blocks that it has left, with their steps
        self._run(Exit(block, at, (), {}), horizon)
        self.goes_on = bool(self.exits)  # in the lanes of the first exit, while those of the others wait
        self.exits += self._waiting.values()

    def live(self) -> dict[int, Vector]:
        """The slots that it has written, and that later steps may read."""
        places, last_reads = [(each.block.number, each.at) for each in self.exits], self._c.last_reads

        def is_live(slot: int, written: tuple[int, int]) -> bool:
            block, at = last_reads[slot]
            return any(written < place <= (block.number, at) for place in places)

        return {s: self.terms[s] for s, at in self._written.items() if s not in last_reads or is_live(s, at)}

    def cost(self, condition: Condition) -> int:
        """The steps that have surely run, if some lane meets a condition."""
        return sum(steps for own, steps in self._passed if condition[: len(own)] == own)

    def term(self, condition: Condition) -> Vector:
        formula = self.formula
        whole = formula.constant(1, [1])
        for index, (term, value) in enumerate(condition):
            part = (term,) if value else formula.apply("inot", 1, (term,))
            whole = formula.apply("iand", 1, whole, part) if index else part
        return whole

    # Control flow

    def _run(self, here: Exit, horizon: int) -> None:
        steps = in_arms = in_rounds = 0
        while self._run_block(here):
            block = here.block
            steps += len(block.steps) + 1
            self._passed.append((here.condition, len(block.steps) + 1))
            if (number := min(self._waiting)) >= horizon or steps > _MOST_STEPS:
                return
            if len(self._waiting) == 1:
                self._waiting[number] = self._waiting[number]._replace(condition=())
                in_arms = in_rounds = 0
            elif number <= block.number:  # another round of a loop, which may take as much as the last
                if in_rounds + 2 * in_arms > _MOST_IN_ROUNDS:
                    return
                in_arms, in_rounds = 0, in_rounds + in_arms + 1
            in_arms += self._weight(self._waiting[number].block) if len(self._waiting) > 1 else 0
            if in_arms > _MOST_IN_ARMS:
                return
            here = self._waiting.pop(number)
            for slot, terms in here.arrivals.items():
                self._write(slot, terms, (number, -1))

    def _weight(self, block: Block) -> int:
        weight = 0
        for step, instr, _ in block.steps:
            if not is_fusible(meaning := self._meanings.get(step)):
                break
            if isinstance(meaning, Operation):
                weight += instr.num_components * (_SLOW_WEIGHT if meaning.op.startswith(_SLOW_OPS) else 1)
        return weight

    def _run_block(self, here: Exit) -> bool:
        """Tells whether the lanes got through."""
        block, at, condition, _ = here
        for step, _, dying in block.steps[at:]:
            if not self._run_step(self._meanings.get(step), condition, (block.number, at)):
                break
            self.dying.update(dying)
            at += 1
        match self._meanings.get(block.leave) if at == len(block.steps) else None:
            case Edge() as edge:
                self._send(edge, condition)
            case Fork(slot, arms):
                (term,) = self._read(slot)
                for edge, value in zip(arms, (True, False), strict=True):
                    if (known := self.formula.constants.get(term)) is None:
                        self._send(edge, (*condition, (term, value)))
                    elif known == value:
                        self._send(edge, condition)
            case _:
                self.exits.append(Exit(block, at, condition, {}))
                return False
        return True

    def _send(self, edge: Edge, condition: Condition) -> None:
        for to, source in edge.far_copies or ():
            self.far[to] = self.terms[to] = self._under(condition, self._read(source), to, to)
        arrivals = {to: self._read(source) for copies in edge.copies for to, source in copies}
        self.slots.update(arrivals)
        if earlier := self._waiting.get(edge.target.number):
            common = 0
            while earlier.condition[common] == condition[common]:
                common += 1
            own, theirs = condition[common:], earlier.condition[common:]
            arrivals = {to: self._select(own, terms, earlier.arrivals[to]) for to, terms in arrivals.items()}
            condition = condition[:common]
            if len(own) > 1 or theirs != ((own[0][0], not own[0][1]),):
                condition += ((self.formula.apply("ior", 1, self.term(own), self.term(theirs))[0], True),)
        self._waiting[edge.target.number] = Exit(edge.target, 0, condition, arrivals)

    def _select(self, condition: Condition, yes: Vector, no: Vector) -> Vector:
        if len(condition) == 1 and not condition[0][1]:
            return self.formula.select((condition[0][0],), no, yes)
        return self.formula.select(self.term(condition), yes, no)

    def _under(self, condition: Condition, new: Vector, place: int | Cell, source: Input) -> Vector:
        """What a place holds once the lanes that meet a condition have written to it."""
        self.slots.add(source if isinstance(source, int) else None)
        if not condition:
            return new
        return self._select(condition, new, self._held(place, source, self.formula.widths[new[0]], len(new)))

    # Values

    def _run_step(self, meaning: Meaning | None, condition: Condition, place: tuple[int, int]) -> bool:
        match meaning:
            case Operation(op, bits, operands, dest):
                sources = [_swizzled(self._read(slot), rows) for slot, rows in operands]
                self._write(dest, self._apply(op, bits, sources), place)
            case Phis(copies, chooser):
                self.slots.add(chooser)
                for to, arrival in copies:
                    self._write(to, self._read(arrival), place)
                    self._written.pop(arrival, None)
            case Fetch(read, dest):
                self._write(dest, self._input(read, dest), place)
            case Transfer():
                return self._transfer(meaning, condition, place)
            case _:
                return False
        return True

    def _apply(self, op: str, bits: int, sources: list[Vector]) -> Vector:
        """A division takes five times as long as a shift."""
        formula = self.formula
        divisors = [formula.constants.get(term, 0) for term in sources[-1]] if op in ("udiv", "umod") else [0]
        if any(divisor.bit_count() != 1 for divisor in divisors):
            return formula.apply(op, bits, *sources)
        if op == "umod":
            return formula.apply("iand", bits, sources[0], formula.constant(bits, [each - 1 for each in divisors]))
        return formula.apply(
            "ushr", bits, sources[0], formula.constant(32, [each.bit_length() - 1 for each in divisors])
        )

    def _transfer(self, transfer: Transfer, condition: Condition, place: tuple[int, int]) -> bool:
        access, pattern, slot, rows, stores = transfer
        offset = access.fixed_offset(lambda index: self.formula.constants.get(self._read(index)[0]), pattern)
        if offset is None:
            return False
        if access.path.mode not in LOCAL_MODES:
            self._write(slot, self._input(partial(access.peek, offset, pattern), slot), place)
            return True
        loaded: Vector = ()
        for row, (start,) in zip(rows, (offset + pattern.offsets).tolist(), strict=True):
            cell, peek = (access.path.root, start), partial(access.peek, start, WORD)
            if stores:
                self.terms[cell] = self._under(condition, self._read(slot)[row : row + 1], cell, peek)
                self.stores[cell] = access
            else:
                loaded += self._held(cell, peek, 32, 1)
        if loaded:
            self._write(slot, loaded, place)
        return True

    def _read(self, slot: int) -> Vector:
        if slot not in self.terms:
            self.slots.add(slot)
            value = self._c.program.values[slot]
            if slot in self._c.constants:
                self.terms[slot] = self.formula.constant(BITS[value.dtype], value[:, 0].tolist())
            else:
                self.terms[slot] = self._input(slot, slot)
        return self.terms[slot]

    def _input(self, source: Input, slot: int) -> Vector:
        """It has the shape of a slot."""
        blank = self._c.program.values[slot]
        self.inputs.append(source)
        return self.formula.input(BITS[blank.dtype], len(blank))

    def _held(self, place: int | Cell, source: Input, bits: int, components: int) -> Vector:
        if place not in self.terms:
            self.inputs.append(source)
            self.terms[place] = self.formula.input(bits, components)
        return self.terms[place]

    def _write(self, slot: int, terms: Vector, place: tuple[int, int]) -> None:
        self.terms[slot], self._written[slot] = terms, place
        self.slots.add(slot)


def _swizzled(terms: Vector, rows: slice | Array | None) -> Vector:
    return terms if rows is None else terms[rows] if isinstance(rows, slice) else tuple(terms[row] for row in rows)
