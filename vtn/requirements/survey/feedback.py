"""Transform feedback and vertex streams. Few shaders have either, so this is not compiled."""

import math

from vtn.core import decorations
from vtn.core.types import Kind, Type
from vtn.requirements.survey.state import Survey
from vtn.spirv.generated.enums import Decoration

_READ = (Decoration.XfbBuffer, Decoration.XfbStride, Decoration.Offset, Decoration.Stream)


class Feedback:
    def __init__(self) -> None:
        self._sizes: dict[int, dict[int, int]] = {}  # These are the bytes of a vertex, by stream and then by buffer.
        self._start = 0  # This is the last variable that is captured.
        self._emitted: set[int] = set()

    def output(self, s: Survey, type_: Type) -> None:
        own = _decorations_of(s, s.result).get(decorations.NO_MEMBER, {})
        struct = type_.innermost()
        members = _decorations_of(s, struct.id) if struct.kind == Kind.struct else {}
        own = members.pop(decorations.NO_MEMBER, {}) | own
        self._capture(s, own, type_, 1)
        for member, member_type in enumerate(struct.members):
            inherited = {key: value for key, value in own.items() if key != Decoration.Offset}
            self._capture(s, inherited | members.get(member, {}), member_type, math.prod(_lengths(type_)))

    def _capture(self, s: Survey, said: dict[int, int], type_: Type, blocks: int) -> None:
        """Each block of an array goes to a buffer of its own."""
        stream = said.get(Decoration.Stream, 0)
        if stream:
            s.limit("max_xfb_streams", stream + 1)
        if Decoration.XfbStride in said:
            s.limit("max_xfb_stride", said[Decoration.XfbStride])
        if Decoration.XfbBuffer in said and Decoration.Offset in said:
            first, end = said[Decoration.XfbBuffer], said[Decoration.Offset] + s.layouts.of(type_).packed
            s.limit("max_xfb_buffers", first + blocks)
            s.limit("max_xfb_buffer_bytes", end)
            sizes = self._sizes.setdefault(stream, {})
            sizes[first] = max(sizes.get(first, 0), end * blocks)
            self._start = s.t.start

    def emit(self, s: Survey, stream: int, is_vertex: bool) -> None:
        s.total("max_xfb_streams", stream + 1, s.t.start)
        self._emitted.update([stream] if is_vertex else [])
        if len(self._emitted) > 1 and not s.outputs_points:
            s.vulkan_feature("streams_of_lines_and_triangles")

    def finish(self, s: Survey) -> None:
        if self._sizes:
            s.t.start = self._start
            s.limit("max_xfb_stream_bytes", max(sum(sizes.values()) for sizes in self._sizes.values()))


def _decorations_of(s: Survey, id_: int) -> dict[int, dict[int, int]]:
    """The operands of the decorations that matter here, by member and then by decoration."""
    t = s.t
    found: dict[int, dict[int, int]] = {}
    entry = decorations.first_entry(t, id_)
    while entry != 0:
        if (decoration := decorations.decoration_of(t, entry)) in _READ:
            found.setdefault(decorations.member_of(t, entry), {})[decoration] = decorations.operand_of(t, entry)
        entry = decorations.next_entry(t, entry)
    return found


def _lengths(type_: Type) -> list[int]:
    return [type_.length, *_lengths(type_.element)] if type_.kind == Kind.array else []
