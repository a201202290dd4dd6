"""The line of each instruction: in the source if the shader has positions, and else in its NIR text."""

import os
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import nir
from drivers.sim.debug.spirv import embedded_sources
from nir.views import reader

NIR_TEXT = "NIR"  # the file of a line of NIR text
_LARGEST_SOURCE = 16 << 20


class Line(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Run(NamedTuple):
    """Consecutive instructions of one line in one block. A statement over several lines may come back to a line."""

    line: Line
    instrs: list[nir.Instr]
    resumes: bool  # the block has been at this line before
    is_paused: bool  # it comes back to it


def has_positions(shader: nir.Shader) -> bool:
    return any(location.line for instr in shader.instrs() if (location := instr.location))


def line_of_if(if_: nir.If) -> Line | None:
    """The ifs that a switch becomes have none, nor have those that only the translator needs."""
    number = if_.read(reader.LINE)
    return Line(reader.string_at(if_.shader, if_.read(reader.FILE)), number) if number else None


class Listing:
    """Make it before the shader is edited."""

    def __init__(self, shader: nir.Shader, module: bytes | None) -> None:
        self.has_source = has_positions(shader)
        self._module = module
        self._files: dict[str, list[str]] = {}
        # Constants and derefs are made wherever suits the translator, so their places say nothing of the source.
        instrs = [instr for instr in shader.instrs() if not isinstance(instr, nir.Const | nir.Undef | nir.Deref)]
        if self.has_source:
            places = ((instr, instr.location) for instr in instrs)
            self.lines = {instr: Line(place.file, place.line) for instr, place in places if place and place.line}
        else:
            self.lines = self._nir_lines(shader, instrs)
        self.runs = {
            function: [run for block in function.blocks for run in self._runs(block)] for function in shader.functions
        }

    def _nir_lines(self, shader: nir.Shader, instrs: list[nir.Instr]) -> dict[nir.Instr, Line]:
        self._files[NIR_TEXT] = str(shader).split("\n")
        numbered = ((number, text.split()) for number, text in enumerate(self._files[NIR_TEXT], 1))
        texts = shader.lines([instr.handle for instr in instrs])
        return {
            instr: Line(NIR_TEXT, next((number for number, words in numbered if words == text.split()), 0))
            for instr, text in zip(instrs, texts, strict=True)
        }

    def _runs(self, block: nir.Block) -> list[Run]:
        placed = (instr for instr in block.instrs() if instr in self.lines)
        groups = [(line, list(instrs)) for line, instrs in groupby(placed, self.lines.__getitem__)]
        last = {line: index for index, (line, _) in enumerate(groups)}
        first = {line: index for index, (line, _) in reversed(list(enumerate(groups)))}
        return [Run(line, instrs, first[line] < i, i < last[line]) for i, (line, instrs) in enumerate(groups)]

    def text(self, line: Line) -> str:
        """From the module's own copy of the source, which cannot be out of date, or else from the file."""
        if line in self._embedded:
            return self._embedded[line].strip()
        if line.file not in self._files:
            self._files[line.file] = _read_lines(line.file)
        text = "".join(self._files[line.file][line.number - 1 : line.number]).strip()
        return text if self.has_source else " ".join(text.split())

    @cached_property
    def _embedded(self) -> dict[tuple[str, int], str]:
        return embedded_sources(self._module) if self._module and self.has_source else {}


def _read_lines(path: str) -> list[str]:
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_SOURCE:
            with open(path, encoding="utf-8-sig", errors="replace") as stream:
                return stream.readlines()
    return []
