"""Puts findings into words: what happened, in which invocation, and at which line."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, cast

import nir
from drivers.errors import Finding
from drivers.sim.lanes import Fault
from vtn.errors import printable

# The instructions that only hand a value on, so that no line of the source stands for them.
_PLUMBING = ("phi", "mov", "vec")


class Invocation(NamedTuple):
    stage: str
    text: str
    id: tuple[int, ...] | None = None
    pixel: tuple[int, int] | None = None


Place = nir.Instr | nir.If
Namer = Callable[[int], Invocation]  # of a lane. It holds no machine, so it is cheap to keep.


class Event(NamedTuple):
    """A fault, with the invocation and the instruction that it happened in."""

    fault: Fault
    invocation: Invocation
    instr: Place | None

    def finding(self) -> Finding:
        fault, instr = self.fault, self.instr
        parts = [f"{fault.what}, by {self.invocation.text} {place_of(instr)}".rstrip(), fault.detail]
        location = _location(instr)
        return Finding(
            kind=fault.kind,
            message="; ".join(filter(None, parts)),
            stage=self.invocation.stage,
            invocation=self.invocation.id,
            pixel=self.invocation.pixel,
            file=location.file or None if location else None,
            line=line_of(instr),
            instruction=_text(instr) if instr else None,
            variable=fault.spot.variable if fault.spot else None,
            index=fault.spot.index if fault.spot else None,
            origin=fault.detail if fault.other else None,
            origin_line=line_of(fault.other),
        )

    def warning(self) -> Finding:
        return replace(self.finding(), severity="warning")


def use_of(cause: Event, use: Event) -> Finding:
    """An undefined value has come to matter. `use.fault.what` says how, as "decides a branch" does."""
    kind, source = cause.fault.kind, cause.instr
    if isinstance(source, nir.Instr) and kind == "uninitialised":
        source = _reader(source, use.instr)
    what = f"{'an uninitialised' if kind == 'uninitialised' else 'an undefined'} value {use.fault.what}"
    origin = f"{cause.fault.what} {place_of(source)}".rstrip()
    fault = Fault(what, use.fault.lane, origin, kind=kind, spot=cause.fault.spot)
    return replace(use._replace(fault=fault).finding(), origin=origin, origin_line=line_of(source))


def _reader(source: nir.Instr, user: Place | None) -> Place | None:
    """A local in SSA form has no load, so its line is that of the instruction that first took its value."""
    if line_of(source) is not None or user is None or user.shader is not source.shader:
        return source
    copies, pending = {source}, [source]
    while pending:
        for use in pending.pop().uses:
            if isinstance(use.user, nir.Instr) and use.user.op.startswith(_PLUMBING) and use.user not in copies:
                copies.add(use.user)
                pending.append(use.user)
    if isinstance(user, nir.If):
        if user.condition in copies:
            return user
        user = user.condition
    seen, nearest_first = {user}, [user]
    for instr in nearest_first:
        if line_of(instr) is not None and not copies.isdisjoint(instr.operands):
            return instr
        nearest_first += [operand for operand in instr.operands if operand not in seen]
        seen.update(instr.operands)
    return None if line_of(user) is not None else source


def line_of(instr: Place | None) -> int | None:
    return location.line or None if (location := _location(instr)) else None


def _location(place: Place | None) -> nir.Location | None:
    return place.location if place else None


def _text(place: Place) -> str:
    return f"if {place.src}" if isinstance(place, nir.If) else " ".join(str(place).split())


def place_of(instr: Place | None) -> str:
    """Where an instruction stands: its source line if the module has one, and else its line of the NIR."""
    if instr is None or instr.removed:
        return ""
    if (location := instr.location) and location.line:
        if location.file in ("", "stdin"):
            return f"at line {location.line} of the shader"
        return f"at {printable(location.file)}:{location.line}"
    if isinstance(instr, nir.If):
        return f"at `{_text(instr)}` in the NIR"
    shader = cast(nir.Shader, instr.shader)
    number = _line_numbers(shader, shader.epoch).get(instr.handle)
    return f"at `{_text(instr)}`" + (f", line {number} of the NIR" if number else "")


@lru_cache(maxsize=2)
def _line_numbers(shader: nir.Shader, epoch: int) -> dict[int, int]:
    """By each instruction's handle. Instructions that read the same are told apart by their order."""
    numbers: defaultdict[str, deque[int]] = defaultdict(deque)
    for number, line in enumerate(str(shader).split("\n"), 1):
        numbers["".join(line.split())].append(number)
    handles = [instr.handle for instr in shader.instrs()]
    own = (numbers["".join(line.split())] for line in shader.lines(handles))
    return {handle: lines.popleft() for handle, lines in zip(handles, own, strict=True) if lines}
