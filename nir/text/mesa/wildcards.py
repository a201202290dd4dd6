"""Mesa can copy every element of an array at once, as `a[*] = b[*].x`. Such a copy becomes one for each element."""

import re
from itertools import product
from math import prod
from typing import NamedTuple

from nir.text.mesa.dump import Deref, Unreadable
from nir.text.mesa.like import Type
from nir.text.mesa.types import length_in

_COPY = re.compile(r"@copy_deref \((%\w+), (%\w+)\)(.*)")
_MOST_STEPS = 16  # from the first wildcard of a chain to its end
_MOST_LINES = 1 << 20  # that all the copies of a shader may grow to


class _Step(NamedTuple):
    parent: str
    text: str
    length: int  # that of the array if the step is a wildcard, and otherwise 0


class Wildcards:
    def __init__(self) -> None:
        self._chains: dict[str, list[_Step]] = {}  # by value: the steps from its first wildcard on
        self._lines = 0

    def forget(self) -> None:
        """Values are numbered afresh in each function."""
        self._chains.clear()

    def hold(self, value: str, deref: Deref, text: str, pointees: dict[str, Type]) -> bool:
        """Whether a deref has a wildcard in its chain. Then it is kept for the copies that use it."""
        chain, length = self._chains.get(deref.parent, []), 0
        if deref.kind == "deref_array" and deref.name == "*":
            digits = length_in([*pointees.get(deref.parent, Type("")).dimensions, ""][0])
            if not re.fullmatch("[1-9][0-9]{0,9}", digits):
                raise Unreadable("a wildcard needs an array of known length")
            length = int(digits)
        elif not chain:
            return False
        if len(chain) == _MOST_STEPS:
            raise Unreadable(f"more than {_MOST_STEPS} derefs follow a wildcard")
        self._chains[value] = [*chain, _Step(deref.parent, text, length)]
        return True

    def expand(self, copy: str) -> list[str]:
        found = _COPY.match(copy)
        chains = [self._chains.get(value, []) for value in found.group(1, 2)] if found else []
        if not found or not any(chains):
            return [copy]
        lengths, others = ([step.length for step in chain if step.length] for chain in chains)
        if lengths != others:
            raise Unreadable("the wildcards of the two sides do not match")
        if self._lines + prod(lengths) * sum(map(len, chains)) > _MOST_LINES:
            raise Unreadable(f"the copies with wildcards come to more than {_MOST_LINES} instructions")
        lines: list[str] = []
        for indices in product(*map(range, lengths)):
            target, source = (self._follow(chain, list(indices), lines) for chain in chains)
            lines.append(f"@copy_deref ({target}, {source}){found[3]}")
        return lines

    def _follow(self, chain: list[_Step], indices: list[int], lines: list[str]) -> str:
        """Add the derefs of one element to `lines`, and give the last."""
        value = chain[0].parent
        for parent, text, length in chain:
            operation = text.replace("[*]", f"[{indices.pop(0)}]") if length else text
            self._lines += 1
            lines.append(f"%element_{self._lines} = {operation.replace(parent, value, 1)}")
            value = f"%element_{self._lines}"
        return value
