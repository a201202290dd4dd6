"""Running a twin in the place of a kernel or a stage."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from drivers.errors import ExecutionError

# Gives the twin, or None if nothing observes. A draw passes its width and height.
Twin = Callable[[tuple[int, int] | None], Any]


def rehearse(rehearsal: Callable[[], object], observed: Callable[[], object] | None) -> None:
    """Make the checks. If they find a fault, a run that is observed still takes place, to show how it came about."""
    try:
        rehearsal()
    except ExecutionError:
        with suppress(ExecutionError):
            if observed:
                observed()
        raise
