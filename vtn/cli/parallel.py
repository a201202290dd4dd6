"""Work on many files in several processes, and still write the results in order.

The text is far larger than the modules, so sending it back to one process would cost much of the gain. Instead each
process takes every Nth batch and writes its own results, when a token that goes round a ring of pipes reaches it.
"""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress

from vtn.cli import common

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn, TypeVar

    Result = TypeVar("Result")

_BATCH_BYTES = 1 << 17  # enough that batches take about as long as each other
_COST_OF_A_FILE = 2048  # in bytes of input


class WorkerFailed(Exception):
    """A process ended early, and has said why if there was anything to say."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


def run_in_order(
    program: str, paths: list[str], jobs: int, work: Callable[[str], Result], write: Callable[[list[Result]], int]
) -> int:
    """Call `work` on each path and `write` on each batch of results, which must flush. Gives write's highest status."""
    batches = _batches(paths, jobs)
    jobs = min(jobs, len(batches))
    ring = [os.pipe() for _ in range(jobs)]
    os.write(ring[0][1], bytes([common.SUCCESS]))

    def take_turns(rank: int) -> int:
        """The token is the highest status so far. It visits the first process once more at the end."""
        with open(ring[rank][0], "rb", 0) as inbox, open(ring[(rank + 1) % jobs][1], "wb", 0) as outbox:
            for descriptor in {end for pipe in ring for end in pipe} - {inbox.fileno(), outbox.fileno()}:
                os.close(descriptor)  # so that a process that ends breaks the ring, and the others end too
            for turn in range(rank, last_turn + 1, jobs):
                results = [work(path) for path in batches[turn]] if turn < len(batches) else []
                token = inbox.read(1)
                if not token:
                    return common.REFUSED if rank == 0 else common.SUCCESS
                if turn == last_turn:
                    return token[0]
                status = max(token[0], write(results))
                with suppress(BrokenPipeError):
                    outbox.write(bytes([status]))
        return common.SUCCESS

    last_turn = len(batches) + -len(batches) % jobs
    workers: list[int] = []
    try:
        for rank in range(1, jobs):
            workers.append(os.fork() or _run_worker(program, take_turns, rank))
        status = take_turns(0)
    except BaseException:
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        raise
    finally:
        codes = [os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]) for worker in workers]
    for code in filter(None, codes):
        if code < 0:
            common.report(program, f"a worker process was ended by signal {-code}")
        raise WorkerFailed(max(code, common.REFUSED))
    return status


def _run_worker(program: str, take_turns: Callable[[int], int], rank: int) -> NoReturn:
    """Never returns: what the callers would do next, such as renaming the output, is for the first process alone."""
    status = common.REFUSED
    try:
        status = common.run(program, lambda: take_turns(rank))
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)


def _batches(paths: list[str], jobs: int) -> list[list[str]]:
    costs = [_COST_OF_A_FILE + _size(path) for path in paths]
    target = min(_BATCH_BYTES, sum(costs) // (4 * jobs))
    batches: list[list[str]] = []
    filled = target
    for path, cost in zip(paths, costs, strict=True):
        if filled >= target:
            batches.append([])
            filled = 0
        batches[-1].append(path)
        filled += cost
    return batches


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
