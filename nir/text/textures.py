"""Reads texture instructions."""

from collections.abc import Callable

from mypy_extensions import i64

from nir.builder import Builder, Def, shape
from nir.enums import TexField, TexFlag
from nir.text.scanner import Scanner
from nir.text.spelling import VALUES
from nir.types import BITS


def _gather_offsets(s: Scanner, words: list[int]) -> None:
    for i in range(4):
        s.expect(",(" if i else "(")
        x = s.integer(-128, 127)
        s.expect(",")
        words[TexField.offsets_01 + i // 2] |= ((x & 255) | ((s.integer(-128, 127) & 255) << 8)) << (16 * (i % 2))
        s.expect(")")
    s.expect("}(offsets)")


def read_tex(s: Scanner, b: Builder, source: Callable[[], Def], size: i64) -> Def:
    """Read one such as `(float32)tex %1 (texture_deref), ..., 2D`."""
    words = [0] * (TexField.offsets_23 + 1)
    s.expect("(")
    words[TexField.dest_type] = s.choice(VALUES["alu_type"], "the type of a texel, such as float32")
    s.expect(")")
    operation = s.choice(VALUES["tex_op"], "a texture operation")
    srcs: list[tuple[Def, i64]] = []
    flags: i64 = 0
    while True:
        if s.peek() == ord("%"):
            value = source()
            s.expect("(")
            srcs.append((value, s.choice(VALUES["tex_src"], "a kind of texture source")))
            s.expect(")")
        elif s.accept("{"):
            _gather_offsets(s, words)
            flags |= TexFlag.gather_offsets
        else:
            word, start = s.word(), s.start
            if word in VALUES["dim"]:
                words[TexField.dim] = VALUES["dim"][word]
                break
            if word in ("0", "1", "2", "3"):
                words[TexField.component] = int(word)
                s.expect("(gather_component)")
            else:
                flag = VALUES["tex_flags"].get(word) or VALUES["tex_flags"].get(f"{word} {s.word()}")
                s.start = start
                if flag is None:
                    s.expected("a source, a flag or the dimension")
                flags |= flag
        if not s.accept(","):
            s.expected("',' and, at the end, a dimension such as 2D")
    s.check_count(len(srcs))
    made = b.start_tex(operation, size or shape(BITS[words[TexField.dest_type]], 4), flags, len(srcs))
    for value, kind in srcs:
        b.source(value)
        b.word(kind)
    for data in words:
        b.word(data)
    return made
