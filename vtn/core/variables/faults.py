"""Faults of a global variable that matter only if the entry point uses it.

Producers list variables that they never use, and get those wrong more often than the others.
"""

from __future__ import annotations

from mypy_extensions import i64

from vtn.core.ids import Mark
from vtn.core.translator import Translator, remembered


def _deferred(t: Translator) -> dict[int, tuple[str, bool, int]]:
    found: dict[int, tuple[str, bool, int]] = remembered(t, "faults of variables", dict)
    return found


def refuse_on_use(t: Translator, id_: i64, fault: str) -> None:
    t.ids.mark(id_, Mark.faulty)
    if id_ not in _deferred(t) or not _deferred(t)[id_][1]:
        _deferred(t)[id_] = fault, True, t.start


def warn_on_use(t: Translator, id_: i64, fault: str) -> None:
    t.ids.mark(id_, Mark.faulty)
    _deferred(t).setdefault(id_, (fault, False, t.start))


def condemn(t: Translator, id_: i64, fault: str) -> None:
    """The variable breaks a rule even if it is never used, which is then worth a warning."""
    t.warn(fault)
    refuse_on_use(t, id_, fault)


def report_use(t: Translator, id_: i64) -> None:
    """The report is placed at the variable, which is what must change."""
    if id_ in _deferred(t):
        start = t.start
        fault, is_fatal, t.start = _deferred(t).pop(id_)
        if is_fatal:
            raise t.invalid(fault)
        t.warn(fault)
        t.start = start
