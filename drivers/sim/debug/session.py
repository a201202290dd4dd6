"""The simulator's methods that look inside a run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

import nir
from drivers.errors import UsageError
from drivers.inputs.sources import Source
from drivers.sim.debug.coverage import Coverage
from drivers.sim.debug.probes import Invocation, Maker, Observer, Probes
from drivers.sim.debug.tracing import Trace
from drivers.sim.debug.watching import Callback, Frame, Watch, Where

_O = TypeVar("_O", bound=Observer)


class Debugger:
    """Each method observes the dispatches and draws of a `with` block, and several may be combined.

    In a draw, they look at the fragment shader unless `stage` names another.
    """

    def __init__(self) -> None:
        self._observers: list[Observer] = []
        self._twins: dict[nir.Shader, Any] = {}

    def trace(self, invocation: Invocation, *, stage: str | None = None) -> AbstractContextManager[Trace]:
        """Record the lines that one invocation runs, with their values. Give its global id, or a pixel's (x, y)."""
        return self._observing(Trace(invocation, stage))

    def watch(self, line: Where, variable: str, *, stage: str | None = None) -> AbstractContextManager[Watch]:
        """Gather a variable from every invocation, once it has run a line: 12, or "blur.comp:12"."""
        return self._observing(Watch(line, variable, stage))

    def at_line(
        self,
        line: Where,
        callback: Callable[[Frame], object],
        *,
        invocation: Invocation | None = None,
        stage: str | None = None,
        before: bool = False,
    ) -> AbstractContextManager[object]:
        """Call a function with an invocation's variables each time that it has run a line, or is about to."""
        return self._observing(Callback(line, callback, invocation, stage, before))

    def coverage(self, into: Coverage | None = None) -> AbstractContextManager[Coverage]:
        """Count the executions of each line, branch and block of every stage, anew or on top of earlier counts."""
        return self._observing(into or Coverage())

    @contextmanager
    def _observing(self, observer: _O) -> Iterator[_O]:
        self._observers.append(observer)
        self._twins.clear()
        try:
            yield observer
        except BaseException as error:
            observer.finish(error)
            raise
        finally:
            self._observers.remove(observer)
            self._twins.clear()
        observer.finish(None)

    def _refuse_observers(self, size: tuple[int, int] | None) -> None:
        """A twin would run without the caller's passes, and so would not test them."""
        if self._observers:
            raise UsageError("a shader cannot be observed with `passes`; observe `simulator.load(kernel.shader)`")

    def _twin(
        self,
        source: Source,
        build: Callable[[nir.Shader, Mapping[int, Maker]], Any],
        size: tuple[int, int] | None,
    ) -> Any:
        """The kernel or stage that runs in place of a source's own, or None if nothing observes."""
        if not self._observers:
            return None
        if source.shader not in self._twins:
            probes = Probes(source, any(observer.needs_names for observer in self._observers))
            for observer in self._observers:
                observer.attach(probes)
            self._twins[source.shader] = build(probes.shader, probes.insert())
        if size:
            for observer in self._observers:
                observer.drawing(size)
        return self._twins[source.shader]
