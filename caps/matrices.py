"""The shapes of cooperative matrices, as a profile lists them and as a shader needs them.

A product is "16x8x16 f16 f16 f32 f32": M, N and K, then the types of A, B, C and the result. One matrix alone is
"accumulator 16x8 f32". Either may end with "saturating", "workgroup=INVOCATIONS" or "multiples".
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_TYPE = r"(?:[iu](?:8|16|32|64)|f(?:16|32|64)|bf16|e4m3|e5m2)"
_SIZE = r"[0-9]{1,30}"
_SHAPE = (
    rf"(?:{_SIZE}x{_SIZE}x{_SIZE}(?: {_TYPE}){{4}}|(?:a|b|accumulator|any) {_SIZE}x{_SIZE} {_TYPE})"
    rf"(?: saturating| multiples| workgroup={_SIZE})*"
)


class Shape(NamedTuple):
    use: str  # "product", or the use of a single matrix; those of SPV_NV_cooperative_matrix have "any"
    sizes: tuple[int, ...]
    types: tuple[str, ...]
    invocations: int  # of the workgroup that shares it, or 0 for a subgroup
    saturating: bool
    multiples: bool  # any multiples of the sizes will do


def is_shape(text: str) -> bool:
    return re.fullmatch(_SHAPE, text) is not None


@lru_cache(maxsize=1024)
def _parse(text: str) -> Shape:
    words = text.split()
    use, count = ("product", 4) if text[0].isdigit() else (words.pop(0), 1)
    sizes = tuple(map(int, words[0].split("x")))
    invocations = sum(int(word.partition("=")[2]) for word in words if "=" in word)
    return Shape(use, sizes, tuple(words[1 : count + 1]), invocations, "saturating" in words, "multiples" in words)


def _with_operands(shape: Shape) -> Iterator[Shape]:
    """A device that has a product has each of its matrices too."""
    yield shape
    if shape.use == "product":
        m, n, k = shape.sizes
        operands = ("a", (m, k)), ("b", (k, n)), ("accumulator", (m, n)), ("accumulator", (m, n))
        for (use, sizes), type_ in zip(operands, shape.types, strict=True):
            yield shape._replace(use=use, sizes=sizes, types=(type_,), saturating=False)


def _types(shape: Shape) -> tuple[str, ...]:
    """Only a product gives integers a sign."""
    return shape.types if shape.use == "product" else (shape.types[0].replace("u", "i"),)


def _fits(wanted: Shape, offered: Shape) -> bool:
    if wanted.use not in (offered.use, "any") or _types(wanted) != _types(offered):
        return False
    if (wanted.invocations, wanted.saturating) != (offered.invocations, offered.saturating):
        return False
    if offered.multiples:
        return all(step and size % step == 0 for size, step in zip(wanted.sizes, offered.sizes, strict=True))
    return wanted.sizes == offered.sizes


def is_offered(text: str, listed: Iterable[str]) -> bool:
    return any(_fits(_parse(text), offered) for entry in listed for offered in _with_operands(_parse(entry)))
