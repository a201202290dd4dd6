"""One walk backwards over each function, which tells each value how it will be used.

`Emitter.uses` then holds, for each node, the `Use` flags and in its low five bits a base that a user needs.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Base, Deref, DerefField, Kind, Marker, Mode, Semantics, TexFlag, TexSrc
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import ALU_OPS
from nir.views.reader import FUNCTIONS
from vtn.core.vectors import put
from vtn.emit.core.emitter import Emitter
from vtn.emit.core.module import ACCELERATION_STRUCTURE, float_base
from vtn.emit.core.nodes import Nodes


class Use:
    value: Final = 1 << 5  # A deref or a descriptor that lacks this is only followed, and so needs no id of its own.
    compared: Final = 1 << 6  # These three are of a variable. This one is a texture that is sampled with a comparison.
    ray_payload: Final = 1 << 7
    callable_data: Final = 1 << 8
    computed: Final = 1 << 9  # More is done with it than to widen it, or to store it in a buffer or an output.
    zeroed: Final = 1 << 10  # These two are of an output and of its derefs. This one is a store of zeros.
    accessed: Final = 1 << 11  # This is anything else.


def _mask(flags: list[bool]) -> int:
    return sum([1 << index for index, flag in enumerate(flags) if flag])


_OUTSIDE: Final[i64] = (1 << Mode.ssbo) | (1 << Mode.global_) | (1 << Mode.shader_out)
# By opcode, a bit for each source that is a float, or that may have any type.
_FLOATS: Final = vec[i64]([_mask([source.base == "float" for source in row.srcs]) for row in ALU_OPS])
_UNTYPED: Final = vec[i64](
    [0xFFFF if number <= alu.vec16 else 6 if number == alu.bcsel else 0 for number in range(len(ALU_OPS))]
)
# By intrinsic, a bit for each source that is only followed, that is an acceleration structure, or that is a payload.
_FOLLOWED: Final = vec[i64](
    [
        _mask(
            [source.rule in ("deref", "matrix", "function") or name == "resource" for name, source in row.srcs.items()]
        )
        for row in INTRINSICS
    ]
)
_STRUCTURES: Final = vec[i64]([_mask([name == "accel" for name in row.srcs]) for row in INTRINSICS])
_PAYLOADS: Final = vec[i64](
    [_mask([name == "payload" and "mesh" not in row.name for name in row.srcs]) for row in INTRINSICS]
)


def is_descriptor(n: Nodes, handle: i64) -> bool:
    """Whether it is one of the intrinsics that name a buffer, of which a cast makes a deref."""
    if n.kind(handle) != Kind.intrinsic:
        return False
    op = n.op(handle)
    return (
        op == intr.load_vulkan_descriptor
        or op == intr.vulkan_resource_index
        or op == intr.vulkan_resource_reindex
        or op == intr.load_shader_record_ptr
        or op == intr.load_buffer_ptr_deref
    )


def narrow_index(n: Nodes, index: i64) -> bool:
    """Whether the index of a deref was widened from 32 bits, which SPIR-V does by itself."""
    return n.is_op(index, Kind.alu, alu.i2i64) and n.bits(n.source(index, 0)) == 32


def find_uses(e: Emitter) -> None:
    n = e.n
    function = n.after(FUNCTIONS)
    while function != FUNCTIONS:
        handle = n.before(function + 2)
        while handle != function + 1:
            _visit(e, handle)
            handle = n.before(handle)
        function = n.after(function)


def _use(e: Emitter, handle: i64, base: i64, computes: bool = True) -> None:
    known = e.uses[handle] | (Use.computed if computes else 0)
    put(e.uses, handle, known | Use.value | (base if (known & 31) == 0 else i64(0)))


def _use_all(e: Emitter, handle: i64, base: i64) -> None:
    for index in range(e.n.sources(handle)):
        _use(e, e.n.source(handle, index), base)


def _mark(e: Emitter, handle: i64, use: i64) -> None:
    put(e.uses, handle, e.uses[handle] | use)


def _visit(e: Emitter, handle: i64) -> None:
    n = e.n
    kind, op = n.kind(handle), n.op(handle)
    if kind == Kind.alu:
        if e.uses[handle] == 0:
            return
        floats, untyped, wanted = _FLOATS[op], _UNTYPED[op], e.uses[handle] & 31
        for index in range(n.sources(handle)):
            source = n.source(handle, index)
            if ((floats >> index) & 1) != 0:
                _use(e, source, float_base(n.bits(source)), op != alu.f2f32 and op != alu.f2f64)
            else:
                passes_on = ((untyped >> index) & 1) != 0 and (wanted <= Base.e5m2_t or n.components(source) == 1)
                _use(e, source, wanted if passes_on else i64(0))
    elif kind == Kind.deref:
        parent = n.source(handle, 0)
        if n.datum(handle, DerefField.mode) == Mode.shader_out:
            uses = e.uses[handle] | (Use.accessed if (e.uses[handle] & Use.value) != 0 else 0)
            _mark(e, parent, uses & (Use.zeroed | Use.accessed))
        if op == Deref.cast and n.kind(parent) != Kind.deref and not is_descriptor(n, parent):
            _use(e, parent, 0)
            if n.datum(handle, DerefField.mode) != Mode.global_:
                e.casts[parent] = handle
        elif n.sources(handle) == 2:
            index = n.source(handle, 1)
            _use(e, n.source(index, 0) if narrow_index(n, index) else index, 0)
    elif kind == Kind.intrinsic:
        _visit_intrinsic(e, handle, op)
    elif kind == Kind.phi:
        _use_all(e, handle, e.uses[handle] & 31)
        for index in range(n.sources(handle) if handle in e.casts else i64(0)):
            e.casts[n.source(handle, index)] = e.casts[handle]
    elif kind == Kind.tex:
        for index in range(n.sources(handle)):
            source = n.source(handle, index)
            if n.kind(source) != Kind.deref:
                _use(e, source, 0)
            elif n.aux(handle, index) == TexSrc.texture_deref and (n.flags(handle) & TexFlag.shadow) != 0:
                _mark(e, n.root(source), Use.compared)
    elif kind == Kind.marker and op == Marker.end_loop:
        phi = n.after(handle - 1)  # The loop's phis use what comes after them.
        while n.kind(phi) == Kind.phi:
            _use_all(e, phi, 0)
            phi = n.after(phi)
    else:
        _use_all(e, handle, 0)


def _visit_intrinsic(e: Emitter, handle: i64, op: i64) -> None:
    n = e.n
    if op == intr.store_deref:
        deref, value = n.source(handle, 0), n.source(handle, 1)
        base = e.in_memory(n.datum(deref, DerefField.type) & 31, n.components(value))
        _use(e, value, base, (_OUTSIDE & (1 << n.datum(deref, DerefField.mode))) == 0)
        _mark(e, deref, Use.zeroed if n.is_zero(value) else Use.accessed)
    elif op == intr.barrier:
        scope, semantics, modes = n.datum(handle, 1), n.datum(handle, 2), n.datum(handle, 3)
        if (semantics & Semantics.operand) != 0:
            e.coherent_scopes[modes] = max(int(scope), e.coherent_scopes.get(modes, 0))
    elif op < len(_FOLLOWED):  # One that a user registered is refused when it is reached.
        for index in range(n.sources(handle)):
            source, bit = n.source(handle, index), i64(1) << min(index, 62)
            if (_PAYLOADS[op] & bit) != 0:
                _mark(e, n.root(source), Use.callable_data if op == intr.execute_callable else Use.ray_payload)
            elif (_FOLLOWED[op] & bit) == 0 or (n.kind(source) != Kind.deref and not is_descriptor(n, source)):
                _use(e, source, ACCELERATION_STRUCTURE if (_STRUCTURES[op] & bit) != 0 else 0)
            else:
                _mark(e, source, Use.accessed)
