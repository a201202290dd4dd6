"""Buffers, images and samplers: how many a stage binds, what kind they are, and how arrays of them are indexed."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.enums import Access, Dim, Mode, Stage
from vtn.core import decorations
from vtn.core.types import UNCOUNTED, Kind, Trait, Type
from vtn.requirements.survey.state import NONE, Survey
from vtn.spirv.generated.enums import Decoration


class _Is:
    """The kinds of descriptor, in the order of `_LIMITS`."""

    sampler: Final = 0
    sampled_image: Final = 1
    storage_image: Final = 2
    uniform_buffer: Final = 3
    storage_buffer: Final = 4
    input_attachment: Final = 5
    acceleration_structure: Final = 6
    # These two are sums over several kinds, and a fragment shader's colour outputs count in both.
    resource: Final = 7
    writable: Final = 8


_LIMITS: Final = [
    *("max_samplers", "max_sampled_images", "max_storage_images", "max_uniform_buffers", "max_storage_buffers"),
    *("max_input_attachments", "max_acceleration_structures", "max_resources", "max_fragment_combined_outputs"),
]


@final
class _Array:
    """The features that allow an index into an array of one kind of descriptor."""

    def __init__(self, kind: str) -> None:
        self.dynamic: Final = f"{kind}_array_dynamic_indexing"
        self.non_uniform: Final = f"{kind}_array_non_uniform_indexing"


_ARRAYS: Final = [
    _Array(kind)
    for kind in (
        "sampled_image",
        "sampled_image",
        "storage_image",
        "uniform_buffer",
        "storage_buffer",
        "input_attachment",
    )
]
_UNIFORM_TEXELS: Final = _Array("uniform_texel_buffer")
_STORAGE_TEXELS: Final = _Array("storage_texel_buffer")


def _kind_of(inner: Type, mode: i64) -> i64:
    """`inner` is the type inside the arrays of a variable. NONE says that it is no descriptor."""
    if mode == Mode.ubo or mode == Mode.ssbo:
        if (inner.traits & Trait.block) == 0:
            return NONE
        return _Is.uniform_buffer if mode == Mode.ubo else _Is.storage_buffer
    if mode != Mode.uniform and mode != Mode.image:
        return NONE
    if inner.kind == Kind.image and (inner.dim() == Dim.subpass or inner.dim() == Dim.subpass_ms):
        return _Is.input_attachment
    if inner.kind == Kind.image or inner.kind == Kind.sampled_image:
        return _Is.storage_image if mode == Mode.image else _Is.sampled_image
    if inner.kind == Kind.sampler:
        return _Is.sampler
    return _Is.acceleration_structure if (inner.traits & Trait.acceleration_structure) != 0 else NONE


def _count_of(type_: Type) -> i64:
    """The pipeline gives a runtime array its length, and may give it 1."""
    count: i64 = 1
    while type_.kind == Kind.array:
        count = min(count * min(max(type_.length, 1), UNCOUNTED), UNCOUNTED)
        type_ = type_.element
    return count


def _is_writable(access: i64, inner: Type) -> bool:
    common: i64 = Access.readonly if inner.kind == Kind.struct else i64(0)  # This is what all members have.
    for member in range(len(inner.members)):
        common &= inner.member_access(member)
    return ((access | common) & Access.readonly) == 0


@final
@mypyc_attr(free_list_len=1)
class Descriptors:
    def __init__(self) -> None:
        # Each variable has an id, the start of its instruction, a count, and a bit for each kind that it counts as.
        self.bound: Final[list[tuple[i64, i64, i64, i64]]] = []
        self.total: i64 = 0
        self.kinds: i64 = 0  # It has the bits of all variables.
        self.sets: i64 = 0
        self.sets_start: i64 = 0
        self.has_arrays = False
        self.chosen: dict[int, _Array] | None = None  # A dynamic index led to these ids. Each has its kind of array.

    def variable(self, s: Survey, type_: Type, mode: i64) -> None:
        t, id_, inner = s.t, s.result, type_.innermost()
        kind = _kind_of(inner, mode)
        if kind == NONE:
            return
        access = t.ids.access_of(id_) | inner.access
        is_writable = (kind == _Is.storage_buffer or kind == _Is.storage_image) and _is_writable(access, inner)
        if is_writable and t.stage <= Stage.fragment:
            s.feature("fragment_stores_and_atomics" if t.stage == Stage.fragment else "vertex_stores_and_atomics")
        if not t.vulkan:
            return
        count = _count_of(type_)
        if type_.kind == Kind.array:
            self.has_arrays = True
            if type_.length == 0:
                s.feature("runtime_descriptor_array")
        if kind == _Is.uniform_buffer or kind == _Is.storage_buffer:
            extent = s.layouts.of(inner).extent
            s.total("max_uniform_buffer_bytes" if mode == Mode.ubo else "max_storage_buffer_bytes", extent, t.start)
        elif kind == _Is.input_attachment:
            self._input_attachment(s, count)
        elif kind == _Is.sampled_image or kind == _Is.storage_image:
            _image(s, inner, kind == _Is.storage_image, access)

        set_ = decorations.operand_or(t, id_, Decoration.DescriptorSet, 0)
        if set_ >= self.sets:
            self.sets, self.sets_start = set_ + 1, t.start
        kinds: i64 = 1 << kind
        if inner.kind == Kind.sampled_image and inner.dim() != Dim.buf:
            kinds |= 1 << _Is.sampler
        if kind != _Is.sampler and kind != _Is.acceleration_structure:
            kinds |= 1 << _Is.resource
        if is_writable and t.stage == Stage.fragment:
            kinds |= 1 << _Is.writable
        self.bound.append((id_, t.start, count, kinds))
        self.total += count
        self.kinds |= kinds

    def _input_attachment(self, s: Survey, count: i64) -> None:
        index = decorations.operand_or(s.t, s.result, Decoration.InputAttachmentIndex, NONE)
        if index == NONE:
            s.feature("input_attachment_without_index")
        else:
            s.limit("max_input_attachments", index + count)

    def finish(self, s: Survey, colour_outputs: i64, outputs_start: i64) -> None:
        s.total("max_descriptor_sets", self.sets, self.sets_start)
        kinds = self.kinds | (i64(1 << _Is.writable) if colour_outputs != 0 and s.t.vulkan else i64(0))
        for kind in range(len(_LIMITS)):
            # If all descriptors together fit a limit, as they mostly do, those of its kind need no counting.
            if ((kinds >> kind) & 1) != 0 and self.total + colour_outputs > s.ceiling(_LIMITS[kind]):
                count, start = self._count(s, kind)
                s.total(_LIMITS[kind], count + (colour_outputs if kind >= _Is.resource else 0), start or outputs_start)

    def _count(self, s: Survey, kind: i64) -> tuple[int, i64]:
        """The descriptors of one kind, and the last variable with any. Variables that share a binding count once."""
        t = s.t
        largest: dict[tuple[int, int], int] = {}
        last: i64 = 0
        for id_, start, count, kinds in self.bound:
            if ((kinds >> kind) & 1) != 0:
                set_ = decorations.operand_or(t, id_, Decoration.DescriptorSet, 0)
                key = (int(set_), int(decorations.operand_or(t, id_, Decoration.Binding, 0)))
                largest[key], last = max(largest.get(key, 0), count), start
        return sum(largest.values()), last

    # Indexing

    def chain(self, s: Survey, base: i64, type_: Type, mode: i64) -> None:
        """The next operands index `type_`. Those that step through its arrays may choose a descriptor."""
        t = s.t
        kind = _kind_of(type_.innermost(), mode) if type_.kind == Kind.array else i64(NONE)
        array = self.chosen.get(base) if self.chosen is not None else None
        while kind != NONE and kind != _Is.acceleration_structure and type_.kind == Kind.array and t.more():
            index, type_ = s.id(), type_.element
            if s.is_variable(index):
                array = _array_of(kind, type_.innermost())
                s.feature(array.dynamic)
                _note_non_uniform(s, array, index)
        while array is not None and t.more():
            if (t.ids.access_of(s.id()) & Access.non_uniform) != 0:
                return  # The result is NonUniform for the sake of an index into the buffer, not of the descriptor.
        if array is not None:
            self._choose(s, array)

    def follow(self, s: Survey) -> None:
        """The result may be a pointer, image or sampler made from its operands, and NonUniform may be on any."""
        kind = s.result_type.kind
        while self.chosen is not None and kind >= Kind.pointer and kind <= Kind.sampled_image and s.t.more():
            array = self.chosen.get(s.id())
            if array is not None and (s.result_type.traits & Trait.physical) == 0:
                self._choose(s, array)
            if kind != Kind.sampled_image:  # Only OpSampledImage has a second operand to follow.
                return

    def _choose(self, s: Survey, array: _Array) -> None:
        if self.chosen is None:
            self.chosen = {}
        self.chosen[s.result] = array
        _note_non_uniform(s, array, s.result)


def _array_of(kind: i64, inner: Type) -> _Array:
    if (kind == _Is.sampled_image or kind == _Is.storage_image) and inner.dim() == Dim.buf:
        return _UNIFORM_TEXELS if kind == _Is.sampled_image else _STORAGE_TEXELS
    return _ARRAYS[kind]


def _note_non_uniform(s: Survey, array: _Array, id_: i64) -> None:
    if (s.t.ids.access_of(id_) & Access.non_uniform) != 0:
        s.feature(array.non_uniform)


def _image(s: Survey, image: Type, is_storage: bool, access: i64) -> None:
    """The grammar ties these features to no operand, so a module can use them and declare nothing."""
    if image.dim() == Dim.cube and image.is_arrayed():
        s.feature("image_cube_array")
    if not is_storage:
        return
    if image.dim() == Dim.ms:
        s.feature("storage_image_ms")
        if image.is_arrayed():
            s.feature("image_ms_array")
    if image.format == 0 and (access & Access.writeonly) == 0:
        s.feature("image_read_without_format")
    if image.format == 0 and (access & Access.readonly) == 0:
        s.feature("image_write_without_format")
