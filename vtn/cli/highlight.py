"""Colour NIR text for a terminal. The text is never read as markup, so no name in it can change how it is shown."""

from __future__ import annotations

import re
from typing import TextIO

from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style

_PARTS = {
    "string": (r'"(?:[^"\\\n]|\\.)*+"', "green"),
    "comment": (r"//.*|/\*.*?\*/", "bright_black"),
    "value": (r"%\d+", "cyan"),
    "intrinsic": (r"@\w+", "yellow"),
    "operation": (r"(?<=[\d ] = )[a-z]\w*", "bold"),
    "keyword": (r"\b(?:decl_var|decl_function|impl|block|if|else|loop|break|continue|return|halt|call)\b", "magenta"),
    "number": (r"-?\b(?:0x[0-9a-f]+|\d+\.\d+(?:e[+-]?\d+)?)\b", "blue"),
}
_PATTERN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, (pattern, _) in _PARTS.items()))
_STYLES = {name: Style.parse(style) for name, (_, style) in _PARTS.items()}


def wants_colour(stream: TextIO) -> bool:
    """False under NO_COLOR and on a dumb terminal."""
    console = Console(file=stream)
    return console.color_system is not None and not console.no_color


def highlight(text: str) -> str:
    """Styles are applied directly: a Console would also wrap lines, and takes seconds over a large shader."""
    return _PATTERN.sub(_paint, text)


def _paint(match: re.Match[str]) -> str:
    return _STYLES[str(match.lastgroup)].render(match[0], color_system=ColorSystem.STANDARD)
