"""Carry an error in an assembled module back to the text that the user wrote."""

from __future__ import annotations

import re
from bisect import bisect_right

from vtn.errors import Location
from vtn.spirv.text.assembler import Assembler
from vtn.spirv.text.tokens import text_location, token_offsets


class SourceMap:
    def __init__(self, text: str) -> None:
        assembler = Assembler(text)
        assembler.run()
        offsets = list(token_offsets(assembler.text))
        self._text = assembler.text
        self._starts = assembler.starts
        self._offsets = [offsets[token] for token in assembler.first_tokens]
        self._line_ends = [match.start() for match in re.finditer("\n", assembler.text)]
        self._names = {f"%{number}": name for name, number in assembler.ids.items()}

    def rename_ids(self, message: str) -> str:
        """The assembler numbers ids afresh, so a message's %7 may be %color or %12 in the text."""
        return re.sub(r'"[^"\n]*"|%\d+\b', lambda match: self._names.get(match[0], match[0]), message)

    def place(self, location: Location) -> None:
        """Give a location that has a word offset its line of text."""
        index = bisect_right(self._starts, location.word or 0) - 1
        if index >= 0:
            offset = self._offsets[index]
            found = text_location(self._text, offset, bisect_right(self._line_ends, offset) + 1)
            location.line, location.instruction = found.line, found.instruction
