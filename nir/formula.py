"""Evaluate many ALU opcodes in one call. Values are as in `nir.evaluate`.

A formula is a straight run of opcodes on terms, each of which is one component of a value. So moves and swizzles cost
nothing, and only the results that are asked for leave the cache.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nir._core import ffi, lib
from nir.evaluate import DTYPES, Lanes
from nir.tables.opcodes import ALU_OPS, OP_NUMBERS

Term = int
Vector = tuple[Term, ...]

_NO_BUFFER = 0xFFFFFFFF
_BYTES = ffi.typeof("char[]")


class _Instr(NamedTuple):
    op: int
    bits: int
    results: Vector
    sources: Vector


class _Plan(NamedTuple):
    """A formula as core/eval.h has it, for one choice of the inputs that are uniform."""

    words: Any  # uint32_t[]
    outputs: list[tuple[int, bool, np.dtype[Any]]]  # the components of each, whether it is uniform, and its type


class Formula:
    def __init__(self, float_controls: int = 0) -> None:
        self.float_controls = float_controls
        self.widths: list[int] = []  # of each term
        self.inputs: list[Vector] = []
        self.instrs: dict[tuple[int, int, Vector], _Instr] = {}

    def input(self, bits: int, components: int = 1) -> Vector:
        """The next argument of the finished formula."""
        self.inputs.append(self._new_terms(bits, components))
        return self.inputs[-1]

    def apply(self, op: str, bits: int, *sources: Vector) -> Vector:
        """`bits` is the width of the op's unsized types. In a per-component op, a scalar stands for all components."""
        if op == "mov" or op.startswith("vec"):
            return sum(sources, ())
        number = OP_NUMBERS[op]
        if ALU_OPS[number].dest.components:
            return self._instr(number, bits, sum(sources, ()))
        components = range(max(map(len, sources)))
        return tuple(self._instr(number, bits, tuple(each[i % len(each)] for each in sources))[0] for i in components)

    def select(self, condition: Vector, yes: Vector, no: Vector) -> Vector:
        pairs = zip(yes, no, strict=True)
        return tuple(a if a == b else self.apply("bcsel", self.widths[a], condition, (a,), (b,))[0] for a, b in pairs)

    def finish(self, outputs: Sequence[Vector]) -> "Function":
        return Function(self, outputs)

    def _instr(self, op: int, bits: int, sources: Vector) -> Vector:
        if (op, bits, sources) not in self.instrs:
            dest = ALU_OPS[op].dest
            results = self._new_terms(dest.bits or bits, dest.components or 1)
            self.instrs[op, bits, sources] = _Instr(op, bits, results, sources)
        return self.instrs[op, bits, sources].results

    def _new_terms(self, bits: int, count: int) -> Vector:
        self.widths += [bits] * count
        return tuple(range(len(self.widths) - count, len(self.widths)))


class Function:
    """Takes a value for each input of a formula, and gives a new one for each output.

    Raises ValueError if an argument is too small for its input, or an op does not take the terms that it was given.
    """

    def __init__(self, formula: Formula, outputs: Sequence[Vector]) -> None:
        self._formula = formula
        self._outputs = outputs
        self._plans: dict[tuple[bool, ...], _Plan] = {}
        needed = {term for output in outputs for term in output}
        self._instrs: list[_Instr] = []
        for instr in reversed(formula.instrs.values()):
            if not needed.isdisjoint(instr.results):
                needed.update(instr.sources)
                self._instrs.append(instr)
        self._instrs.reverse()
        self._needed = needed
        self._used = [index for index, terms in enumerate(formula.inputs) if not needed.isdisjoint(terms)]

    def __call__(self, *arguments: Lanes) -> list[Lanes]:
        arrays = [np.ascontiguousarray(arguments[index]) for index in self._used]
        widths = [array.shape[1] for array in arrays]
        lanes, key = max(widths), tuple([width == 1 for width in widths])
        words, outputs = self._plans.get(key) or self._plans.setdefault(key, self._plan(key))
        results = [np.empty((rows, 1 if is_uniform else lanes), dtype) for rows, is_uniform, dtype in outputs]
        buffers = [ffi.from_buffer(_BYTES, array) for array in arrays + results]
        if status := lib.nir_eval_formula(words, len(words), lanes, buffers, [*map(len, buffers)], len(buffers)):
            raise ValueError("the formula does not fit its arguments") if status == 1 else MemoryError()
        return results

    def _plan(self, are_uniform: tuple[bool, ...]) -> _Plan:
        formula, instrs = self._formula, list(self._instrs)
        widths, given = formula.widths, [formula.inputs[index] for index in self._used]
        uniform = {term for terms, is_one in zip(given, are_uniform, strict=True) if is_one for term in terms}
        for instr in instrs:
            if uniform.issuperset(instr.sources):
                uniform.update(instr.results)

        places = _Places()
        for buffer, terms in enumerate(given):
            for row, term in enumerate(terms):
                if term in self._needed:
                    places.of[term] = places.add(widths[term], term in uniform, buffer, row)
        inputs, outputs, copies = len(places.words), [], []
        for buffer, terms in enumerate(self._outputs, len(given)):
            is_uniform, bits = uniform.issuperset(terms), widths[terms[0]]
            outputs.append((len(terms), is_uniform, DTYPES[bits]))
            for row, term in enumerate(terms):
                place = places.add(bits, is_uniform, buffer, row)
                if term in places.of or is_uniform != (term in uniform):
                    copies.append((bits, place, term))
                else:
                    places.of[term] = place

        last_reads = {term: index for index, instr in enumerate(instrs) for term in (*instr.results, *instr.sources)}
        code: list[int] = []
        for index, (op, bits, results, sources) in enumerate(instrs):
            for term in results:
                places.provide(term, widths[term], term in uniform)
            code += [op, bits, *[places.of[term] for term in (*results, *sources)]]
            places.release({term for term in (*results, *sources) if last_reads[term] == index})
        for bits, place, term in copies:
            code += [OP_NUMBERS["mov"], bits, place, places.of[term]]
        head = [formula.float_controls, len(places.words), inputs]
        return _Plan(ffi.new("uint32_t[]", [*head, *[word for each in places.words for word in each], *code]), outputs)


class _Places:
    """The core's terms. Those in scratch memory serve one of ours after another, so that few are in use."""

    def __init__(self) -> None:
        self.words: list[tuple[int, bool, int, int]] = []
        self.of: dict[Term, int] = {}
        self._free: defaultdict[int, list[int]] = defaultdict(list)  # by the bytes of an element

    def add(self, bits: int, is_uniform: bool, buffer: int = _NO_BUFFER, row: int = 0) -> int:
        self.words.append((DTYPES[bits].itemsize, is_uniform, buffer, row))
        return len(self.words) - 1

    def provide(self, term: Term, bits: int, is_uniform: bool) -> None:
        if term not in self.of:
            free = self._free[DTYPES[bits].itemsize]
            self.of[term] = free.pop() if free and not is_uniform else self.add(bits, is_uniform)

    def release(self, terms: set[Term]) -> None:
        for term in terms:
            size, is_uniform, buffer, _ = self.words[self.of[term]]
            if buffer == _NO_BUFFER and not is_uniform:
                self._free[size].append(self.of[term])
