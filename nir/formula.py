"""Evaluate many ALU opcodes in one call. Values are as in `nir.evaluate`.

A formula is a straight run of opcodes on terms, each of which is one component of a value. So moves and swizzles cost
nothing, and only the results that are asked for leave the cache.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nir._core import ffi, lib
from nir.evaluate import DTYPES, Lanes, prepare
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
        self.constants: dict[Term, int] = {}  # An op on constants alone is worked out at once.
        self.instrs: list[_Instr] = []
        self._made: dict[tuple[object, ...], Vector] = {}

    def input(self, bits: int, components: int = 1) -> Vector:
        """The next argument of the finished formula."""
        self.inputs.append(self._new_terms(bits, components))
        return self.inputs[-1]

    def constant(self, bits: int, numbers: Sequence[int]) -> Vector:
        for number in numbers:
            if (bits, number) not in self._made:
                (term,) = self._made[bits, number] = self._new_terms(bits, 1)
                self.constants[term] = int(number)
        return tuple(self._made[bits, number][0] for number in numbers)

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

    def value_of(self, constants: Vector) -> Lanes:
        return np.array([[self.constants[term]] for term in constants], DTYPES[self.widths[constants[0]]])

    def finish(self, outputs: Sequence[Vector]) -> "Function":
        return Function(self, outputs)

    def _instr(self, op: int, bits: int, sources: Vector) -> Vector:
        if (op, bits, sources) in self._made:
            return self._made[op, bits, sources]
        dest = ALU_OPS[op].dest
        if all(term in self.constants for term in sources):
            terms = iter(sources)
            vectors = [tuple(islice(terms, type_.components or 1)) for type_ in ALU_OPS[op].srcs]
            folded = prepare(op, bits, self.float_controls)(*map(self.value_of, vectors))
            results = self.constant(dest.bits or bits, folded[:, 0].tolist())
        else:
            results = self._new_terms(dest.bits or bits, dest.components or 1)
            self.instrs.append(_Instr(op, bits, results, sources))
        self._made[op, bits, sources] = results
        return results

    def _new_terms(self, bits: int, count: int) -> Vector:
        self.widths += [bits] * count
        return tuple(range(len(self.widths) - count, len(self.widths)))


class Function:
    """Takes a value for each input of a formula, and gives one for each output, which may be a view of an argument.

    Raises ValueError if an argument is too small for its input, or an op does not take the terms that it was given.
    """

    def __init__(self, formula: Formula, outputs: Sequence[Vector]) -> None:
        self._formula = formula
        self._plans: dict[tuple[bool, ...], _Plan] = {}
        self._fixed: list[Lanes] = []  # the outputs that are constant
        self._computed: list[Vector] = []
        owners = {term: index for index, terms in enumerate(formula.inputs) for term in terms}
        origins: dict[Vector, tuple[int, slice | None]] = {}  # among the arguments, the fixed and the computed
        for terms in dict.fromkeys(outputs):
            whole = formula.inputs[owners[terms[0]]] if terms[0] in owners else ()
            rows = slice(terms[0] - whole[0], terms[0] - whole[0] + len(terms)) if whole else slice(0)
            if whole[rows] == terms:
                origins[terms] = owners[terms[0]], None if whole == terms else rows
            elif all(term in formula.constants for term in terms):
                origins[terms] = len(formula.inputs) + len(self._fixed), None
                self._fixed.append(formula.value_of(terms))
            else:
                self._computed.append(terms)
        origins |= {terms: (index - len(self._computed), None) for index, terms in enumerate(self._computed)}
        self._origins = [origins[terms] for terms in outputs]

        needed = self._needed = {term for terms in self._computed for term in terms}
        self._instrs: list[_Instr] = []
        for instr in reversed(formula.instrs):
            if not needed.isdisjoint(instr.results):
                needed.update(instr.sources)
                self._instrs.append(instr)
        self._instrs.reverse()
        self._used = [index for index, terms in enumerate(formula.inputs) if not needed.isdisjoint(terms)]
        self._constants = [term for term in formula.constants if term in needed]
        self._pool = ffi.from_buffer(_BYTES, np.array([formula.constants[term] for term in self._constants], "<u8"))

    def __call__(self, *arguments: Lanes) -> list[Lanes]:
        values = [*arguments, *self._fixed, *(self._compute(arguments) if self._computed else ())]
        return [values[index] if rows is None else values[index][rows] for index, rows in self._origins]

    def _compute(self, arguments: Sequence[Lanes]) -> list[Lanes]:
        buffers, are_uniform, lanes = [self._pool], [], 1
        for index in self._used:
            width = arguments[index].shape[1]
            buffers.append(ffi.from_buffer(_BYTES, np.ascontiguousarray(arguments[index])))
            are_uniform.append(width == 1)
            lanes = max(lanes, width)
        key = tuple(are_uniform)
        words, outputs = self._plans.get(key) or self._plans.setdefault(key, self._plan(key))
        results = [np.empty((rows, 1 if is_uniform else lanes), dtype) for rows, is_uniform, dtype in outputs]
        buffers += [ffi.from_buffer(_BYTES, result) for result in results]
        if status := lib.nir_eval_formula(words, len(words), lanes, buffers, [*map(len, buffers)], len(buffers)):
            raise ValueError("the formula does not fit its arguments") if status == 1 else MemoryError()
        return results

    def _plan(self, are_uniform: tuple[bool, ...]) -> _Plan:
        formula, instrs = self._formula, self._instrs
        widths, given = formula.widths, [formula.inputs[index] for index in self._used]
        uniform = {term for terms, is_one in zip(given, are_uniform, strict=True) if is_one for term in terms}
        uniform.update(self._constants)
        for instr in instrs:
            if uniform.issuperset(instr.sources):
                uniform.update(instr.results)

        places = _Places()
        for index, term in enumerate(self._constants):
            places.of[term] = places.add(widths[term], True, 0, index * 8 // DTYPES[widths[term]].itemsize)
        for buffer, terms in enumerate(given, 1):
            for row, term in enumerate(terms):
                if term in self._needed:
                    places.of[term] = places.add(widths[term], term in uniform, buffer, row)
        inputs, outputs, copies = len(places.words), [], []
        for buffer, terms in enumerate(self._computed, 1 + len(given)):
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
