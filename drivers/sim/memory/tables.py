"""Finds lookup tables: private variables that only ever hold one set of constants. One copy serves all invocations."""

from collections import Counter

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.machine import Program, Step
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.paths import LOCAL_MODES, Path
from drivers.sim.memory.regions import Storage

_SMALLEST = 64  # bytes
_LARGEST = 1 << 20


class Tables:
    """With `must_be_written`, a variable counts only if all of it is plainly stored before any load."""

    def __init__(self, must_be_written: bool) -> None:
        self._must_be_written = must_be_written
        self._unwritten: dict[tuple[Storage, nir.Block], Array] = {}  # the bytes that a block has yet to store
        self._unexplained: Counter[Storage] = Counter()  # uses that are neither loads nor stores of constants
        self._stores: dict[Storage, list[tuple[Step, Array, Array]]] = {}

    @staticmethod
    def _candidate(path: Path) -> Storage | None:
        root = path.root
        if not isinstance(root, Storage) or root.mode not in LOCAL_MODES:
            return None
        return root if _SMALLEST <= root.size <= _LARGEST else None

    def use(self, path: Path) -> None:
        """Any access, or the taking of an address."""
        if storage := self._candidate(path):
            self._unexplained[storage] += 1

    def load(self, path: Path, instr: nir.Instr) -> None:
        if (storage := self._candidate(path)) and (not self._must_be_written or self._is_written(storage, instr)):
            self._unexplained[storage] -= 1

    def _is_written(self, storage: Storage, load: nir.Instr) -> bool:
        block = load.block if storage in self._stores else None
        while block and self._unwritten.get((storage, block), np.True_).any():
            block = block.idom
        return block is not None or storage.initial is not None

    def store(self, path: Path, instr: nir.Instr, step: Step, pattern: Pattern, value: Array) -> None:
        storage = self._candidate(path)
        if storage and not path.indices and 0 <= path.offset <= storage.size - pattern.span:
            self._unexplained[storage] -= 1
            places = (path.offset + pattern.offsets + np.arange(pattern.unit)).ravel()
            if self._must_be_written:
                self._unwritten.setdefault((storage, instr.block), np.ones(storage.size, bool))[places] = False
            self._stores.setdefault(storage, []).append(
                (step, places, value.astype(pattern.dtype).ravel().view(np.uint8))
            )

    def share(self, program: Program) -> None:
        """Make the stores to each table its initial value, and drop their steps."""
        dropped: set[Step] = set()
        for storage in [storage for storage, count in self._unexplained.items() if not count]:
            stores, content = self._stores.get(storage, []), storage.allocate().data
            if storage.initial is None:
                for _, places, data in stores:
                    content[places] = data
            if all((content[places] == data).all() for _, places, data in stores):
                storage.owner, storage.initial = "dispatch", content
                dropped.update(step for step, _, _ in stores)
        for block in program.blocks if dropped else ():
            block.steps = [step for step in block.steps if step[0] not in dropped]
