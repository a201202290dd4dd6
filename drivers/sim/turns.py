"""Lets the batches of a dispatch run side by side, with the results that they give one after another.

A batch runs ahead for as long as it only reads and computes. Before it does anything that could be seen from outside,
it waits for its turn, which comes when all earlier batches have ended. If one of those has meanwhile written to memory
that it read, it starts again. This is optimistic concurrency control (Kung and Robinson, 1981).
"""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from drivers.formats import Array

_MOST_RESTARTS = 2  # After so many, batches wait for their turn before they start.


class _Abandoned(Exception):
    """The batch has run ahead in vain."""


class Turn:
    """One batch's place in the order."""

    def __init__(self, order: "_Order", number: int) -> None:
        self._order = order
        self._number = number
        self._ended = order.ended  # the batches whose writes it is sure to see
        self.has_come = False
        self.reads = _Spans()
        self.writes = _Spans()

    def touch(self, memory: Array, writes: bool) -> None:
        """Call before each access to memory that other batches can reach, with some flat bytes that hold it."""
        if writes:
            self.take()
            self.writes.add(memory)
        elif not self.has_come:
            self.reads.add(memory)

    def look_around(self) -> None:
        """Call now and then, so that a batch does not go on in vain for long."""
        if self._order.is_over:
            raise _Abandoned
        if not self.has_come and self._order.ended == self._number:
            self.take()

    def take(self) -> None:
        if self.has_come:
            return
        order = self._order
        with order.changed:
            order.changed.wait_for(lambda: order.is_over or order.ended == self._number)
        if order.is_over or any(map(self.reads.meets, order.writes[self._ended :])):
            raise _Abandoned
        self.has_come = True


class _Spans:
    """For each allocation, the lowest address and the end of the highest."""

    def __init__(self) -> None:
        self._spans: dict[int, tuple[int, int]] = {}

    def add(self, memory: Array) -> None:
        start = memory.__array_interface__["data"][0]
        low, high = self._spans.get(id(memory.base), (start, start))
        self._spans[id(memory.base)] = min(low, start), max(high, start + len(memory))

    def meets(self, other: "_Spans") -> bool:
        return any(a < d and c < b for a, b in self._spans.values() for c, d in other._spans.values())


class _Order:
    def __init__(self, batches: Iterable[Array], run: Callable[[Array, Turn], None]) -> None:
        self.changed = threading.Condition()
        self.writes: list[_Spans] = []  # of each batch that has ended
        self.is_over = False
        self.error: BaseException | None = None
        self._batches = enumerate(batches)
        self._run = run
        self._restarts = 0

    @property
    def ended(self) -> int:
        return len(self.writes)

    def work(self) -> None:
        try:
            while not self.is_over:
                with self.changed:
                    numbered = next(self._batches, None)
                if numbered is None:
                    return
                self._finish(*numbered)
        except BaseException as error:
            self.stop(error)

    def stop(self, error: BaseException) -> None:
        with self.changed:
            self.is_over, self.error = True, self.error or error
            self.changed.notify_all()

    def _finish(self, number: int, batch: Array) -> None:
        while not self.is_over:
            turn = Turn(self, number)
            try:
                self._attempt(batch, turn)
            except _Abandoned:
                self._restarts += 1
                continue
            with self.changed:
                self.writes.append(turn.writes)
                self.changed.notify_all()
            return

    def _attempt(self, batch: Array, turn: Turn) -> None:
        if self._restarts >= _MOST_RESTARTS:
            turn.take()
        try:
            self._run(batch, turn)
        except _Abandoned:
            raise
        except Exception:  # It counts only if the batch read the right data, and no earlier one fails.
            turn.take()
            raise
        turn.take()


def run_side_by_side(batches: Iterable[Array], run: Callable[[Array, Turn], None], threads: int) -> None:
    """The caller's thread is one of the `threads`, so it is interrupted as ever. None of them outlasts the call."""
    order = _Order(batches, run)
    with ThreadPoolExecutor(threads - 1) as pool:
        try:
            with suppress(RuntimeError):  # Where no thread can start, this one does all the work.
                for _ in range(threads - 1):
                    pool.submit(order.work)
            order.work()
            pool.shutdown()
        except BaseException as error:
            order.stop(error)
    if order.error:
        raise order.error
