"""What the text calls each node, so that printing one instruction need not number them all again.

A large shader keeps its labels while the editor changes it, and a new value is called after its handle, which no older
one can be. They are made afresh once the shader is printed, validated or given to a pass.
"""

from typing import Final, final

from nir._core import ffi, lib
from nir.enums import Kind
from nir.views import reader as r
from nir.views.owner import Owner, idle_page

_LABEL_BYTES: Final = 8
_SMALL_SHADER: Final = 2048  # nodes; numbering so few costs less than an edit


def _print_line(shader: Owner, instr: int, labels: bytearray) -> str:
    page = idle_page()
    return page.take(shader, lib.nir_print_line(shader.core, page.out, instr, ffi.from_buffer(labels), len(labels)))


@final
class Labels:
    def __init__(self, shader: Owner) -> None:
        self.epoch = shader.epoch
        self.blocks_changed = False
        self.data = bytearray(_LABEL_BYTES * lib.nir_next_handle(shader.core))
        _print_line(shader, 0, self.data)

    def extend(self, shader: Owner) -> bool:
        """Label the nodes that are new, and tell whether that could be done without the others."""
        first = len(self.data) // _LABEL_BYTES
        if first < _SMALL_SHADER:
            return False
        at = r.Scanner(shader)
        for handle in range(first, lib.nir_next_handle(shader.core)):
            kind = at.seek(handle)
            if kind >= Kind.type:
                return False  # a name's label depends on the other names
            self.blocks_changed |= kind == Kind.marker or kind == Kind.jump
            self.data += (f"%{handle}" if at.get(r.BIT_SIZE) else "").encode().ljust(_LABEL_BYTES, b"\0")
        self.epoch = shader.epoch
        return True


def _labels_of(shader: Owner, with_blocks: bool) -> bytearray:
    reader = r.reader_of(shader)
    labels: Labels | None = reader.labels
    if (
        labels is None
        or not (labels.epoch == shader.epoch or labels.extend(shader))
        or (with_blocks and labels.blocks_changed)
    ):
        labels = reader.labels = Labels(shader)
    return labels.data


def label_of(shader: Owner, value: int) -> str:
    """Such as "%4"."""
    label = _labels_of(shader, False)[_LABEL_BYTES * value : _LABEL_BYTES * (value + 1)]
    return label.rstrip(b"\0").decode() or "%?"


def line_of(shader: Owner, instr: int) -> str:
    return _print_line(shader, instr, _labels_of(shader, r.field_of(shader, instr, r.KIND) == Kind.phi))
