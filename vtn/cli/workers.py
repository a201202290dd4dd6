"""The worker processes of all the commands.

Workers are forked, so they start at once and inherit their tasks. Only a task's number and its result cross a pipe.
"""

from __future__ import annotations

import os
import pickle
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import caps
from vtn.cli.common import UsageError

Task = TypeVar("Task")

_MOST_BY_DEFAULT = 8
_GRACE_SECONDS = 1.0  # how long a stopped worker has to remove its scratch files
_EXPECTED_ERRORS = (UsageError, OSError, MemoryError)  # what `common.run` reports


def usual_jobs(tasks: int, tasks_a_process: int) -> int:
    """How many processes to use when the user does not say. One pays for its start only with `tasks_a_process`."""
    return max(1, min(os.cpu_count() or 1, _MOST_BY_DEFAULT, tasks // tasks_a_process))


def run_in_order(
    work: Callable[[Task], Any], tasks: Sequence[Task], jobs: int, deliver: Callable[[Any], Any] | None = None
) -> Iterator[Any]:
    """Yield `work(task)` for each task in order, using up to `jobs` processes.

    With `deliver`, yield `deliver(work(task))`, where the calls of `deliver` happen one at a time and in order. It lets
    a worker print a large result itself, since sending that back would cost much of the gain. It must flush.
    """
    if min(jobs, len(tasks)) <= 1 or not _can_fork():
        yield from map(deliver, map(work, tasks)) if deliver else map(work, tasks)
        return
    sys.stdout.flush()
    workers: list[_Worker] = []
    try:
        for _ in range(min(jobs, len(tasks))):
            workers.append(_Worker(lambda number: work(tasks[number]), deliver, workers))
        yield from _collect(workers, len(tasks), take_turns=deliver is not None)
    finally:
        _stop(workers)


def _can_fork() -> bool:
    """What a child process writes to a stream in memory, which a Python caller may have swapped in, would be lost."""
    try:
        return hasattr(os, "fork") and min(sys.stdout.fileno(), sys.stderr.fileno()) >= 0
    except OSError:
        return False


def _collect(workers: list[_Worker], count: int, take_turns: bool) -> Iterator[Any]:
    """A worker gets its next task as soon as it answers, so one slow task does not hold up the others."""
    unassigned = iter(range(count))
    busy: dict[int, _Worker] = {}  # by the number of the task
    finished: dict[int, Any] = {}

    def assign(worker: _Worker) -> None:
        if (number := next(unassigned, None)) is not None:
            busy[number] = worker
            worker.send(number)

    for worker in workers:
        assign(worker)
    for wanted in range(count):
        if take_turns:
            busy[wanted].send("deliver")
        while wanted not in finished:
            ready = select.select([worker.replies for worker in busy.values()], [], [])[0]
            for number in [number for number, worker in busy.items() if worker.replies in ready]:
                finished[number] = busy[number].receive()
                assign(busy.pop(number))
        result = finished.pop(wanted)
        if isinstance(result, _EXPECTED_ERRORS):
            raise result
        yield result


def _stop(workers: list[_Worker]) -> None:
    running = [worker.pid for worker in workers if worker.exit_code is None]
    for pid in running:
        os.kill(pid, signal.SIGTERM)
    deadline = time.monotonic() + _GRACE_SECONDS
    for pid in running:
        while os.waitpid(pid, os.WNOHANG)[0] == 0:
            if time.monotonic() > deadline:  # it is inside a long call to C
                os.kill(pid, signal.SIGKILL)
            time.sleep(0.0005)
    for worker in workers:
        worker.close()


class _Worker:
    """A child process, and our ends of the pipes to it. If we are killed, it finds them closed and ends too."""

    def __init__(self, work: Callable[[int], Any], deliver: Callable[[Any], Any] | None, others: list[_Worker]) -> None:
        their_orders, self._orders = os.pipe()
        replies, their_replies = os.pipe()
        self.replies = os.fdopen(replies, "rb")
        self.exit_code: int | None = None
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            self.pid = os.fork()
            if self.pid == 0:
                try:  # no signal or error may unwind into the callers, who would remove or rename the output
                    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
                    for worker in [*others, self]:
                        worker.close()
                    _serve(work, deliver, their_orders, their_replies)
                finally:
                    os._exit(1)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            os.close(their_orders)
            os.close(their_replies)

    def send(self, order: object) -> None:
        with suppress(BrokenPipeError):  # `receive` reports that it has ended
            os.write(self._orders, pickle.dumps(order))

    def receive(self) -> Any:
        try:
            result, files_read = pickle.load(self.replies)
        except (EOFError, pickle.UnpicklingError):
            code = self.exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            raise OSError(f"a worker process {f'was ended by signal {-code}' if code < 0 else 'failed'}") from None
        if caps.files_read is not None:
            caps.files_read += files_read
        return result

    def close(self) -> None:
        os.close(self._orders)
        self.replies.close()


def _serve(work: Callable[[int], Any], deliver: Callable[[Any], Any] | None, source: int, sink: int) -> None:
    """Carry out the parent's orders until it stops us or goes."""
    try:
        with open(source, "rb") as orders, open(sink, "wb") as replies:
            while True:
                number = pickle.load(orders)
                caps.files_read = []
                result = _attempt(work, number)
                if deliver:
                    pickle.load(orders)  # our turn has come
                    result = result if isinstance(result, _EXPECTED_ERRORS) else _attempt(deliver, result)
                pickle.dump((result, caps.files_read), replies)
                replies.flush()
    except (EOFError, BrokenPipeError):  # the parent has gone
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())


def _attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    """Its result, or the error for the parent to raise."""
    try:
        result = function(argument)
        sys.stdout.flush()
    except _EXPECTED_ERRORS as error:
        return error
    return result
