"""Replaces the derefs of buffers, push constants, and shared, global and private memory by offsets and addresses."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from nir.builder import B32, B64, shape
from nir.edit import encoding
from nir.edit.cursor import def_of
from nir.enums import Descriptor, Info, VarField
from nir.errors import LimitError
from nir.generated import intr, op
from nir.lowering.batch import Lowering, derefs_of, index_words, memory_shape
from nir.passes.ssa import lower_variable_initializers, propagate_invariant, split_var_copies
from nir.shader import Shader
from nir.tables import fields
from nir.views.datatypes import Array, Matrix, Struct, Type, Vector, align, unwrap
from nir.views.layout import Layouts
from nir.views.nodes import Deref, Intrinsic, Node, Src, Variable

MODES = ("ubo", "ssbo", "push_const", "shared", "task_payload", "global")

_BUFFERS = ("ubo", "ssbo")
_ALLOCATED = ("shared", "task_payload")  # this pass places their variables
_PRIVATE = ("function_temp", "shader_temp")
_ARENA_ALIGNMENT = 256
_ANYWHERE = (0, 0xFFFFFFFF)  # the `range_base` and `range` of an access that has no known bounds
_SPACES = {
    "push_const": "push_constant",
    **dict.fromkeys(_PRIVATE, "scratch"),
}  # as the intrinsics name them
_LENGTH = "deref_buffer_array_length"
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
    lowering, derefs = _ExplicitIo(shader), _lowerable(shader, chosen)
    for mode in sorted({deref.mode for deref in derefs if deref.op == "deref_var"}.intersection(_ALLOCATED)):
        size = lowering.allocate([variable for variable in shader.variables if variable.mode == mode], 0)
        if mode == "shared":
            lowering.b.set_info(Info.shared_size, size)
    return lowering.run(derefs) or progress


def lower_vars_to_scratch(shader: Shader, size_threshold: int = 0) -> bool:
    """Move to scratch memory each local or private variable of more bytes than that, if it is only loaded and stored.

    Run `to_ssa` first, which leaves in memory just the variables that need to be.
    """
    steps = [lower_variable_initializers(shader), split_var_copies(shader), propagate_invariant(shader)]
    lowering, variables, derefs = _ExplicitIo(shader), [], []
    for variable in (*shader.variables, *(local for function in shader.functions for local in function.locals)):
        is_plain = variable.mode in _PRIVATE and variable.initializer is None
        if is_plain and lowering.layouts.laid_out(variable.type, variable.mode).size > size_threshold:
            found = derefs_of(variable, ("load_deref", "store_deref"))
            variables += [variable] if found else []
            derefs += found
    if variables:
        lowering.b.set_info(Info.scratch_size, lowering.allocate(variables, shader.info["scratch_size"]))
        lowering.run(derefs)
        for variable in variables:
            lowering.b.remove(variable.handle)
        lowering.b.finish()
    return bool(variables) or any(steps)


class _Address(NamedTuple):
    """A place `value + constant` bytes into the buffer `block`. Those two are builder values, and 0 stands for none.

    `value` is known to be `bias` modulo `align_mul`, unless that is 0.
    """

    type: Type
    block: int
    value: int
    constant: int
    align_mul: int
    bias: int
    stride: int  # of pointer arithmetic
    bounds: tuple[int, int] | None = _ANYWHERE  # the start and size of what it lies in; None if `constant` says where


def _has_address(deref: Deref) -> bool:
    """Whether this pass can give an address to the deref that starts a chain.

    It cannot for the variables that a driver places, nor for generic pointers, which carry tags.
    """
    mode, parent = deref.mode, deref.parent
    if deref.num_components != (2 if mode in _BUFFERS else 1) or (mode in _BUFFERS and deref.bit_size != 32):
        return False
    if _block_path(deref):
        return True
    return not isinstance(parent, Deref) and (parent is not None or mode in _ALLOCATED or mode == "push_const")


def _block_path(deref: Deref) -> list[Deref]:
    """OpenGL reaches a buffer through its variable. Give the derefs from such a block back to the variable, if any."""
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
    return [deref for deref in found.values() if deref.mode not in stuck and not _is_left_over(deref)]


def _is_left_over(deref: Deref) -> bool:
    """Whether it is a cast of an address that only instructions with no other form use, as this pass leaves them."""
    if deref.op != "deref_cast" or isinstance(deref.parent, Deref):
        return False
    uses = deref.uses
    return bool(uses) and all(
        isinstance(use.user, Intrinsic) and _needs_deref(use) and use.user.op not in (*_FORMS, _LENGTH) for use in uses
    )


class _ExplicitIo(Lowering):
    def __init__(self, shader: Shader) -> None:
        super().__init__(shader)
        self.layouts, options = Layouts(shader.info), shader.options
        self.formats = {"ubo": options.ubo_addr_format, "ssbo": options.ssbo_addr_format}
        self.alignments = {"ubo": options.min_ubo_alignment, "ssbo": options.min_ssbo_alignment}
        self.addresses: dict[int, _Address] = {}
        self.offsets: dict[Variable, int] = {}

    def run(self, derefs: list[Deref]) -> bool:
        """Lower these derefs, of which each comes after its parent, and the accesses through them."""
        uses = [deref.uses for deref in derefs]
        for deref in derefs:
            self.before(deref)
            self.addresses[deref.handle] = self.address_of(deref)
        for deref, its_uses in zip(derefs, uses, strict=True):
            if others := [use for use in its_uses if use.position or not self.lower(deref, use.user)]:
                self.give_pointer(deref, others)
        return self.finish(derefs)

    def allocate(self, variables: list[Variable], start: int) -> int:
        """Blocks that alias lie at the start, and the other variables follow in their order. Gives the size of all."""
        aliased = [variable for variable in variables if "aliased" in variable.flags]
        size = max((variable.type.size for variable in aliased), default=start)
        for variable in variables:
            type_, offset = self.layouts.laid_out(variable.type, variable.mode), 0
            if "aliased" not in variable.flags:
                offset = align(size, max(self.layouts.alignment(type_), variable.fields["alignment"]))
                size = offset + self.layouts.size(type_)
            if size >> 32:
                raise LimitError(f"the {variable.mode} variables take more than 4 GiB", variable.handle)
            self.offsets[variable] = offset
            self.b.set_data(variable.handle, VarField.offset, offset)
        return size

    def address_of(self, deref: Deref) -> _Address:
        kind, parent, mode = deref.op, deref.parent, deref.mode
        if path := _block_path(deref):
            return self.descriptor(path)
        if parent is None:
            offset = self.offsets.get(deref.variable, 0) if deref.variable else 0
            return _Address(self.layouts.laid_out(deref.type, mode), 0, 0, offset, _ARENA_ALIGNMENT, 0, 0)
        if kind == "deref_cast":
            is_descriptor = parent.op == "load_vulkan_descriptor"
            return self.cast(
                deref, self.addresses.get(parent.handle) or self.split(def_of(parent), mode, is_descriptor)
            )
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
        bounds = at.bounds
        if kind != "deref_array":
            bounds = _ANYWHERE
        elif bounds is None and value != at.value:
            bounds = (at.constant, at.type.size) if at.type.size else _ANYWHERE
        return _Address(type_, at.block, value, constant, align_mul, at.bias, step, bounds)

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
        return self.split(pointer, block.mode, True)._replace(type=block.type)

    def split(self, pointer: int, mode: str, is_descriptor: bool) -> _Address:
        if mode not in _BUFFERS:
            return _Address(Vector("uint"), 0, pointer, 0, 0, 0, 0)
        at = _Address(Vector("uint"), self.b.channel(pointer, 0), self.b.channel(pointer, 1), 0, 0, 0, 0)
        return at._replace(align_mul=self.alignments[mode], bounds=None) if is_descriptor else at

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
        if kind == _LENGTH and mode == "ssbo" and isinstance(at.type, Array) and at.type.step:
            self.before(instr)
            size = self.intrinsic("get_ssbo_size", B32, [at.block], index_words(instr))
            room = self.b.alu2(op.usub_sat, size, self.add(at.value, at.constant))
            length = self.b.alu2(op.udiv, room, self.imm(at.type.step))
            self.replace(
                instr, length if instr.bit_size == 32 else self.b.alu1(getattr(op, f"u2u{instr.bit_size}"), length)
            )
            return True
        if not hasattr(intr, _FORMS.get(kind, "").format(_SPACES.get(mode, mode))):
            return False
        self.before(instr)
        assert isinstance(at.type, Vector)
        indices, data = index_words(instr), self.stored(instr)
        result = memory_shape(instr) if instr.bit_size else 0
        if at.type.step == at.type.alignment:
            value = self.access(instr, at, result, data, indices)
        else:  # the components of a row-major matrix's column lie apart
            scalar, parts = result and shape(result & 255, 1), []
            for i in range(at.type.components):
                if (indices.get("wrmask", -1) >> i) & 1:
                    place = at._replace(type=at.type.element, constant=at.constant + i * at.type.step)
                    operands = [self.b.channel(each, i) for each in data]
                    parts.append(self.access(instr, place, scalar, operands, indices | {"wrmask": 1}))
            value = self.b.vec(parts) if result else 0
        self.replace(instr, self.loaded(value, instr) if result else 0)
        return True

    def access(self, instr: Intrinsic, at: _Address, result: int, data: list[int], indices: dict[str, int]) -> int:
        """One intrinsic in the place of `instr`, or of a part of it."""
        deref, form = instr.operands[0], _FORMS[instr.op]
        assert isinstance(deref, Deref)
        mode, offset = deref.mode, self.add(at.value, at.constant, deref.bit_size)
        align_mul = max(at.align_mul, at.type.alignment)
        start, size = at.bounds or (at.constant, at.type.size)
        indices = indices | {"range_base": start, "range": size, "align_mul": align_mul}
        indices["align_offset"] = (at.constant + at.bias) % align_mul if align_mul == at.align_mul else 0

        def emit(space: str, *place: int) -> int:
            srcs = [*data, *place] if instr.op == "store_deref" else [*place, *data]
            return self.intrinsic(form.format(space), result, srcs, indices)

        def by_address() -> int:
            base = self.intrinsic(f"load_{mode}_address", B64, [at.block, self.imm(0)], {})
            address = self.b.alu2(op.iadd, base, self.b.alu1(op.u2u64, offset))
            return emit("global_constant" if mode == "ubo" else "global", address)

        if mode not in _BUFFERS:
            return emit(_SPACES.get(mode, mode), offset)
        if self.formats[mode] == "32bit_index_offset":
            return emit(mode, at.block, offset)
        if self.formats[mode] == "64bit_global":
            return by_address()
        buffer_size = self.intrinsic(f"get_{mode}_size", B32, [at.block], indices)
        room = self.b.alu2(op.usub_sat, buffer_size, self.imm(at.type.size - 1))
        return self.guarded(self.b.alu2(op.ult, offset, room), by_address, result)

    def guarded(self, condition: int, emit: Callable[[], int], result: int) -> int:
        """What `emit` makes where the condition holds, and zero elsewhere."""
        b = self.b
        if_ = b.push_if(condition)
        value = emit()
        b.pop_if(if_)
        if not result:
            return 0
        phi = b.phi(result, 2)
        b.set_phi_src(phi, 0, value, if_ + 1)
        b.set_phi_src(phi, 1, b.splat(result, 0), if_ + 2)
        return phi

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
