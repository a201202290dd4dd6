"""Replaces the derefs of buffers, shared memory, push constants and global memory by offsets and addresses."""

from collections.abc import Iterable
from typing import NamedTuple

from nir.builder import B32, shape
from nir.edit import encoding
from nir.edit.cursor import def_of
from nir.enums import Descriptor, Info, VarField
from nir.errors import LimitError
from nir.generated import intr, op
from nir.lowering.batch import Lowering, index_words, memory_shape
from nir.passes.ssa import propagate_invariant, split_var_copies
from nir.shader import Shader
from nir.tables import fields
from nir.views.datatypes import Array, Matrix, Struct, Type, Vector, align, unwrap
from nir.views.layout import Layouts
from nir.views.nodes import Deref, Intrinsic, Node, Src, Variable

MODES = ("ubo", "ssbo", "push_const", "shared", "task_payload", "global")

_BUFFERS = ("ubo", "ssbo")
_ALLOCATED = ("shared", "task_payload")  # this pass places their variables
_ARENA_ALIGNMENT = 256
_FORMS = {
    "load_deref": "load_{}",
    "store_deref": "store_{}",
    "deref_atomic": "{}_atomic",
    "deref_atomic_swap": "{}_atomic_swap",
}


def lower_explicit_io(shader: Shader, modes: Iterable[str] = MODES) -> bool:
    """Turn accesses of buffers, push constants, shared and global memory into intrinsics that take byte offsets."""
    chosen = {modes} if isinstance(modes, str) else set(modes)
    if unknown := chosen - set(MODES):
        raise ValueError(f"{min(unknown)!r} is none of the modes that have offsets: {', '.join(MODES)}")
    progress = split_var_copies(shader) | propagate_invariant(shader)  # which cannot follow offsets
    return _ExplicitIo(shader).run(chosen) or progress


class _Address(NamedTuple):
    """`value + constant` bytes into `block`; 0 is no value. `value` is `bias` modulo `align_mul`, unless that is 0."""

    type: Type
    block: int
    value: int
    constant: int
    align_mul: int
    bias: int
    stride: int  # of pointer arithmetic


def _has_address(deref: Deref) -> bool:
    """For a deref that starts a chain. Other variables are placed by the driver, and generic pointers carry tags."""
    mode, parent = deref.mode, deref.parent
    if deref.num_components != (2 if mode in _BUFFERS else 1) or (mode in _BUFFERS and deref.bit_size != 32):
        return False
    if _block_path(deref):
        return True
    return not isinstance(parent, Deref) and (parent is not None or mode in _ALLOCATED or mode == "push_const")


def _block_path(deref: Deref) -> list[Deref]:
    """OpenGL reaches a buffer through its variable. If `deref` is such a block: it, and the derefs on the way back."""
    if deref.op not in ("deref_var", "deref_array") or deref.mode not in _BUFFERS or not isinstance(deref.type, Struct):
        return []
    path = [deref]
    while path[-1].op == "deref_array" and isinstance(parent := path[-1].parent, Deref):
        path.append(parent)
    return path if path[-1].op == "deref_var" else []


def _lowerable(shader: Shader, modes: set[str]) -> list[Deref]:
    found: dict[int, Deref] = {}
    stuck = set()
    for deref in shader.instrs():
        if isinstance(deref, Deref) and (mode := deref.mode) in modes:
            parent = deref.parent
            if (isinstance(parent, Deref) and parent.handle in found and parent.mode == mode) or _has_address(deref):
                found[deref.handle] = deref
            elif mode in _ALLOCATED:
                stuck.add(mode)  # offsets and the driver's own addresses must not meet
    return [deref for deref in found.values() if deref.mode not in stuck]


class _ExplicitIo(Lowering):
    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self.layouts = Layouts(shader.info)
        self.addresses: dict[int, _Address] = {}
        self.offsets: dict[Variable, int] = {}

    def run(self, modes: set[str]) -> bool:
        derefs = _lowerable(self.shader, modes)
        for mode in sorted({deref.mode for deref in derefs if deref.op == "deref_var"}.intersection(_ALLOCATED)):
            self.allocate(mode)
        uses = [deref.uses for deref in derefs]
        for deref in derefs:
            self.before(deref)
            self.addresses[deref.handle] = self.address_of(deref)
        for deref, its_uses in zip(derefs, uses, strict=True):
            if others := [use for use in its_uses if use.position or not self.lower(deref, use.user)]:
                self.give_pointer(deref, others)
        return self.finish(derefs)

    def allocate(self, mode: str) -> None:
        """Blocks that alias lie at the start, and the other variables follow in the order of their declarations."""
        variables = [variable for variable in self.shader.variables if variable.mode == mode]
        aliased = [variable for variable in variables if "aliased" in variable.flags]
        size = max((variable.type.size for variable in aliased), default=0)
        for variable in variables:
            type_, offset = self.layouts.laid_out(variable.type, mode), 0
            if "aliased" not in variable.flags:
                offset = align(size, max(self.layouts.alignment(type_), variable.fields["alignment"]))
                size = offset + self.layouts.size(type_)
            if size >> 32:
                raise LimitError(f"the {mode} variables take more than 4 GiB", variable.handle)
            self.offsets[variable] = offset
            self.b.set_data(variable.handle, VarField.offset, offset)
        if mode == "shared":
            self.b.set_info(Info.shared_size, size)

    def address_of(self, deref: Deref) -> _Address:
        kind, parent, mode = deref.op, deref.parent, deref.mode
        if path := _block_path(deref):
            return self.descriptor(path)
        if parent is None:
            offset = self.offsets.get(deref.variable, 0) if deref.variable else 0
            return _Address(self.layouts.laid_out(deref.type, mode), 0, 0, offset, _ARENA_ALIGNMENT, 0, 0)
        if kind == "deref_cast":
            return self.cast(deref, self.addresses.get(parent.handle) or self.split(def_of(parent), mode))
        at = self.addresses[parent.handle]
        type_, index = at.type, deref.index
        if index is None:
            assert isinstance(type_, Struct) and deref.member is not None
            return at._replace(
                type=type_.members[deref.member].type, constant=at.constant + type_.offsets[deref.member], stride=0
            )
        step = at.stride
        if kind == "deref_array":
            assert isinstance(type_, Array | Matrix | Vector)
            step, type_ = type_.step, type_.element
        value, constant = self.advance(at.value, at.constant, index, step, deref.bit_size)
        align_mul = at.align_mul if value == at.value or not step else min(at.align_mul, step & -step)
        return _Address(type_, at.block, value, constant, align_mul, at.bias, step)

    def descriptor(self, path: list[Deref]) -> _Address:
        block, variable = path[0], path[-1].variable
        assert variable is not None
        value, constant, step = 0, 0, 1
        for element, length in zip(path, reversed(unwrap(variable.type)[1]), strict=False):
            assert element.index is not None
            value, constant = self.advance(value, constant, element.index, step, 32)
            step *= length
        kind = Descriptor.ubo if block.mode == "ubo" else Descriptor.ssbo
        indices = {"desc_set": variable.descriptor_set, "binding": variable.binding, "desc_type": kind}
        resource = self.intrinsic("vulkan_resource_index", shape(32, 2), [self.add(value, constant)], indices)
        pointer = self.intrinsic("load_vulkan_descriptor", shape(32, 2), [resource], indices)
        return self.split(pointer, block.mode)._replace(type=block.type)

    def split(self, pointer: int, mode: str) -> _Address:
        block, value = (self.b.channel(pointer, 0), self.b.channel(pointer, 1)) if mode in _BUFFERS else (0, pointer)
        return _Address(Vector("uint"), block, value, 0, 0, 0, 0)

    def cast(self, deref: Deref, at: _Address) -> _Address:
        type_ = self.layouts.laid_out(deref.type, deref.mode)
        stride = self.layouts.pointer_stride(type_, deref.mode, deref.ptr_stride)
        if deref.align_mul > at.align_mul:
            at = at._replace(align_mul=deref.align_mul, bias=deref.align_offset - at.constant)
        return at._replace(type=type_, stride=stride)

    def lower(self, deref: Deref, instr: Node) -> bool:
        """Replace an access, if it has a form that takes an offset. Tell whether `instr` will be gone."""
        if not isinstance(instr, Intrinsic):
            return instr.handle in self.addresses
        at, kind, mode = self.addresses[deref.handle], instr.op, deref.mode
        if kind == "deref_buffer_array_length" and mode == "ssbo" and isinstance(at.type, Array) and at.type.step:
            self.before(instr)
            size = self.intrinsic("get_ssbo_size", B32, [at.block], index_words(instr))
            room = self.b.alu2(op.usub_sat, size, self.add(at.value, at.constant))
            length = self.b.alu2(op.udiv, room, self.imm(at.type.step))
            self.replace(
                instr, length if instr.bit_size == 32 else self.b.alu1(getattr(op, f"u2u{instr.bit_size}"), length)
            )
            return True
        name = _FORMS.get(kind, "").format("push_constant" if mode == "push_const" else mode)
        if not hasattr(intr, name):
            return False
        self.before(instr)
        assert isinstance(at.type, Vector)
        indices, unit, bits = index_words(instr), at.type.alignment, deref.bit_size
        # The components of a row-major matrix's column lie apart.
        parts = [i * at.type.step for i in range(at.type.components)] if at.type.step != unit else [0]
        if kind == "store_deref":
            value, mask = self.stored(instr.operands[1]), indices["wrmask"]
            if len(parts) == 1:
                self.access(name, 0, [value], at, 0, bits, [], indices)
            for i, part in enumerate(parts if len(parts) > 1 else []):
                if mask >> i & 1:
                    self.access(name, 0, [self.b.channel(value, i)], at, part, bits, [], indices | {"wrmask": 1})
            self.replace(instr)
            return True
        result, data = memory_shape(instr), [self.stored(operand) for operand in instr.operands[1:]]
        if len(parts) > 1:
            result = shape(result & 255, 1)
        values = []
        for i, part in enumerate(parts):
            operands = [self.b.channel(value, i) for value in data] if len(parts) > 1 else data
            values.append(self.access(name, result, [], at, part, bits, operands, indices))
        self.replace(instr, self.loaded(self.b.vec(values), instr))
        return True

    def access(
        self,
        name: str,
        result: int,
        first: list[int],
        at: _Address,
        more: int,
        bits: int,
        last: list[int],
        indices: dict[str, int],
    ) -> int:
        """The address stands between the sources `first` and `last`."""
        place = [at.block] * (at.block != 0) + [self.add(at.value, at.constant + more, bits)]
        if at.align_mul:
            alignment = {"align_mul": at.align_mul, "align_offset": (at.constant + more + at.bias) % at.align_mul}
        else:
            alignment = {"align_mul": at.type.alignment, "align_offset": 0}
        return self.intrinsic(
            name, result, [*first, *place, *last], indices | alignment | {"range_base": 0, "range": 0xFFFFFFFF}
        )

    def give_pointer(self, deref: Deref, uses: list[Src]) -> None:
        """Other users get the address as a value or, if they need a deref, as a cast of it."""
        at = self.addresses[deref.handle]
        self.before(deref)
        pointer = self.add(at.value, at.constant, deref.bit_size)
        pointer = self.b.vec([at.block, pointer]) if at.block else pointer
        self.pointers[deref.handle] = pointer
        if uses := list(filter(_needs_deref, uses)):
            mode, type_ = encoding.named(fields.MODE, deref.mode), self.type_word(deref, at.type)
            offset = (at.constant + at.bias) % at.align_mul if at.align_mul else 0
            cast = self.b.deref_cast(pointer, mode, type_, at.stride, at.align_mul, offset)
            for use in uses:
                self.b.set_src(use.user.handle, use.position, cast)

    def type_word(self, deref: Deref, type_: Type) -> int:
        return deref.words[1] if type_ == deref.type else encoding.type_word(self.b, type_)


def _needs_deref(use: Src) -> bool:
    if isinstance(use.user, Intrinsic):
        operands = list(use.user.row.srcs.values())
        return use.position < len(operands) and operands[use.position].rule in ("deref", "matrix")
    return isinstance(use.user, Deref) and use.position == 0
