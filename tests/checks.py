"""The check, check-not and count directives of text cases. {{...}} is a regular expression, and spaces match any."""

import re


def pattern(text):
    parts = re.split(r"\{\{(.*?\}*)\}\}", text.strip())
    literal = (r"\s+".join(map(re.escape, re.split(" +", part))) for part in parts)
    return re.compile("".join(f"(?:{parts[i]})" if i % 2 else part for i, part in enumerate(literal)))


def check_text(result, directives):
    """Each directive is (kind, count, text)."""
    position = 0
    for kind, count, text in directives:
        if kind == "check":
            found = pattern(text).search(result, position)
            assert found, f"no {text!r} after offset {position} of\n{result}"
            position = found.end()
        elif kind in ("check-not", "count"):
            assert len(list(pattern(text).finditer(result))) == int(count or 0), f"{kind}: {text!r} in\n{result}"
