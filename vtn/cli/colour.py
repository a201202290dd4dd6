"""When the commands use colour, and how NIR is coloured.

Text is never read as markup, so no name in a shader can change how it is shown.
"""

from __future__ import annotations

import os
import re
from typing import TextIO

_CODES = {"bold": "1", "red": "1;31", "green": "32", "yellow": "33", "blue": "34", "magenta": "35", "cyan": "36"}
_CODES["grey"] = "90"

_NIR_PARTS = {
    "green": r'"(?:[^"\\\n]|\\.)*+"',  # a string
    "grey": r"//.*|/\*.*?\*/",  # a comment
    "cyan": r"%\d+",  # a value
    "yellow": r"@\w+",  # an intrinsic
    "bold": r"(?<=[\d ] = )[a-z]\w*",  # an operation
    "magenta": r"\b(?:decl_var|decl_function|impl|block|if|else|loop|break|continue|return|halt|call)\b",
    "blue": r"-?\b(?:0x[0-9a-f]+|\d+\.\d+(?:e[+-]?\d+)?)\b",  # a number
}
_NIR = "|".join(f"(?P<{colour}>{pattern})" for colour, pattern in _NIR_PARTS.items())


def wants_colour(stream: TextIO) -> bool:
    """True on a terminal, unless it is a dumb one or NO_COLOR is set."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") not in ("dumb", "unknown")


def paint(text: str, colour: str) -> str:
    return f"\x1b[{_CODES[colour]}m{text}\x1b[0m"


def highlight(nir_text: str) -> str:
    return re.sub(_NIR, lambda part: paint(part[0], str(part.lastgroup)), nir_text)
