"""After each step, works out the shadow of its result from those of its operands, or reports that one matters.

This runs only while some value has a shadow, and each step's part is made when it is first needed. So a shader
that has no undefined value pays nothing, and a plain run has it too, for the reads that are out of bounds.
"""

from collections.abc import Callable

import nir
from drivers.formats import Array
from drivers.sim.alu import operands_of
from drivers.sim.batch import RESULT
from drivers.sim.checking.values.origins import Grade
from drivers.sim.checking.values.shadows import Shadow, union, whole, worst
from drivers.sim.checking.values.spreading import alu_shadow
from drivers.sim.machine import Machine, Step
from drivers.sim.slots import Slots
from nir.tables.intrinsics import CAN_ELIMINATE, INTRINSICS

# The shadow of the result, from the machine and the operands' values and shadows.
Spread = Callable[[Machine, list[Array], list[Shadow | None]], Shadow | None]

_ELIMINABLE = frozenset(row.name for row in INTRINSICS if row.flags & CAN_ELIMINATE)
_COMPUTED = frozenset(name for name in _ELIMINABLE if not name.startswith(("load_", "image_", "cmat_")))
_UNCHANGED = ("arithmetic_fence", "undefined_if", "load_vulkan_descriptor")


class Follower:
    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self._instrs: dict[Step, tuple[nir.Instr, dict[int, int]]] = {}  # with the slot of each value that it reads
        self._made: dict[Step, Step] = {}

    def add(self, step: Step, instr: nir.Instr, reads: dict[int, int]) -> None:
        self._instrs[step] = instr, reads

    def __call__(self, m: Machine, step: Step) -> None:
        follow = self._made.get(step)
        if follow is None:
            follow = self._made[step] = self._make(*self._instrs[step]) if step in self._instrs else lambda m: None
        follow(m)

    def spread_of(self, instr: nir.Instr) -> Spread | None:
        """None for an instruction that acts on its operands, so that they must be defined."""
        if instr.op in _UNCHANGED:
            return lambda m, values, shadows: union(shadows[0], whole(worst(shadows[1:])))
        if instr.op == "freeze":  # It defines any value, but cannot undo a race or a read that is out of bounds.
            return lambda m, values, shadows: shadows[0] and shadows[0].graded(Grade.ACCESS, Grade.FLOAT)
        if instr.op in _COMPUTED or (isinstance(instr, nir.Tex) and not instr.op.startswith("txf")):
            return lambda m, values, shadows: whole(worst(shadows))
        return None

    def _make(self, instr: nir.Instr, reads: dict[int, int]) -> Step:
        dest, slots = self.slots.result_slot(instr), frozenset(reads.values())
        spread = self._alu(instr, reads) if isinstance(instr, nir.Alu) else self._intrinsic(instr, reads)

        def follow(m: Machine) -> None:
            shadows = m.shadows
            shadow = shadows.pop(RESULT, None)
            if not shadows.keys().isdisjoint(slots):
                shadow = union(shadow, spread(m))
            if dest is None:
                m.require(shadow, f"is given to {instr.op}")
            elif shadow is None:
                shadows.pop(dest, None)
            else:
                shadows[dest] = shadow.fit(m.values[dest])

        return follow

    def _alu(self, alu: nir.Alu, reads: dict[int, int]) -> Callable[[Machine], Shadow | None]:
        op, operands, dest = alu.op, operands_of(lambda value: reads[value.handle], alu), self.slots.result_slot(alu)
        assert dest is not None

        def spread(m: Machine) -> Shadow | None:
            values, shadows = [], []
            for slot, rows in operands:
                value, shadow = m.values[slot], m.shadows.get(slot)
                values.append(value if rows is None else value[rows])
                shadows.append(shadow and (shadow if rows is None else shadow.rows(rows)))
            return alu_shadow(op, values, shadows, m.values[dest]) if any(shadows) else None

        return spread

    def _intrinsic(self, instr: nir.Instr, reads: dict[int, int]) -> Callable[[Machine], Shadow | None]:
        """What an instruction reads beside its operands are the indices and pointers of its derefs."""
        rule = self.spread_of(instr)
        operands = {value.handle for value in instr.operands if not isinstance(value, nir.Deref)}
        passed = [reads[value.handle] for value in instr.operands if value.handle in (operands & reads.keys())]
        addresses = [slot for handle, slot in reads.items() if handle not in operands]
        verb = "read" if "load" in instr.op else "write" if "store" in instr.op else instr.op

        def spread(m: Machine) -> Shadow | None:
            for slot in addresses:
                m.require(m.shadows.get(slot), f"is the index or pointer of a {verb}")
            shadows = [m.shadows.get(slot) for slot in passed]
            if rule and any(shadows):
                return rule(m, [m.values[slot] for slot in passed], shadows)
            for shadow in shadows:
                m.require(shadow, f"is given to {instr.op}")
            return None

        return spread


def only_chooses(if_: nir.If) -> bool:
    """Whether an if does nothing but give values to the phis after it, as `&&` and `?:` do."""
    pending = [if_]
    for inner in pending:
        for node in (*inner.then_body, *inner.else_body):
            if isinstance(node, nir.If):
                pending.append(node)
            elif isinstance(node, nir.Loop) or not all(map(_is_harmless, node.instrs())):
                return False
    return True


def _is_harmless(instr: nir.Instr) -> bool:
    return instr.op in _ELIMINABLE if isinstance(instr, nir.Intrinsic) else bool(instr.bit_size)


def spoil_choices(m: Machine, condition: Shadow, phis: list[int]) -> None:
    """An if that only chooses does not yet make its condition matter. The phis after it take its shadow instead."""
    chosen = Shadow(condition.bits != 0, condition.origins)
    for slot in phis:
        m.shadows[slot] = (union(m.shadows.get(slot), chosen) or chosen).fit(m.values[slot])
