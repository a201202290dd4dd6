"""SPV_NV_cooperative_matrix2: tensor addressing, and the instructions that call a function for each element."""

from nir.enums import Base, DerefField, Kind
from nir.generated import intr
from vtn.emit.core.emitter import INTRINSIC, Emitter, Place, value_of
from vtn.emit.core.module import NO_MEMBER, PAIR, write
from vtn.emit.core.values import constant_at, read, unsigned
from vtn.emit.declarations.types import Layout, array_of, pointer_to, type_of
from vtn.emit.instructions.calls import argument, form_of_pointer, type_of_form
from vtn.emit.instructions.matrices import compute_matrix, element_base, load_matrix
from vtn.emit.memory.accesses import memory_operands
from vtn.emit.memory.chains import pointer
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, StorageClass, TensorAddressingOperands

_BLOCK_SIZE, _DIMS, _STRIDES, _OFFSETS, _SPANS, _CLAMP_VALUE, _VIEW_DIMS, _VIEW_STRIDES, _CLIP = range(9)
_CLAMP_MODE, _VIEW_HAS_DIMS, _PERMUTATION, _ACCESS, _BLOCK_TYPE = range(5)
_NO_CLIP = [0, 0xFFFFFFFF, 0, 0xFFFFFFFF]


def _words(e: Emitter, source: int) -> list[int]:
    return [read(e, source, component, 1, Base.uint) for component in range(e.n.components(source))]


def _constants(e: Emitter, source: int) -> list[int]:
    return [constant_at(e, source, component) for component in range(e.n.components(source))]


def _layout(e: Emitter, state: list[int]) -> int:
    """NIR has the state of a layout, which is set again here. Setting the dimensions resets what comes after."""
    m = e.m
    type_ = m.type(op.TypeTensorLayoutNV, [m.uint(e.n.components(state[_DIMS])), m.uint(e.index(_CLAMP_MODE))])
    made = m.compute(op.CreateTensorLayoutNV, type_, [])
    slices = zip(_words(e, state[_OFFSETS]), _words(e, state[_SPANS]), strict=True)
    steps = [
        (op.TensorLayoutSetDimensionNV, _words(e, state[_DIMS])),
        (op.TensorLayoutSetStrideNV, _words(e, state[_STRIDES])),
        (op.TensorLayoutSliceNV, [word for pair in slices for word in pair]),
    ]
    if set(_constants(e, state[_BLOCK_SIZE])) != {1}:
        steps.insert(0, (op.TensorLayoutSetBlockSizeNV, _words(e, state[_BLOCK_SIZE])))
    if _constants(e, state[_CLAMP_VALUE]) != [0]:
        steps.append((op.TensorLayoutSetClampValueNV, [unsigned(e, state[_CLAMP_VALUE])]))
    for opcode, operands in steps:
        made = m.compute(opcode, type_, [made, *operands])
    return made


def _view(e: Emitter, state: list[int]) -> list[int]:
    """Its id, unless it changes nothing."""
    m, count, has_dims = e.m, e.n.components(state[_VIEW_DIMS]), e.index(_VIEW_HAS_DIMS)
    order = [(e.index(_PERMUTATION) >> (4 * axis)) & 15 for axis in range(count)]
    clips = _constants(e, state[_CLIP]) != _NO_CLIP
    if order == sorted(order) and count == e.n.components(state[_DIMS]) and not has_dims and not clips:
        return []
    type_ = m.type(op.TypeTensorViewNV, [m.uint(count), m.scalar(Base.bool, has_dims), *map(m.uint, order)])
    made = m.compute(op.CreateTensorViewNV, type_, [])
    steps = [(op.TensorViewSetDimensionNV, _VIEW_DIMS), (op.TensorViewSetStrideNV, _VIEW_STRIDES)] if has_dims else []
    for opcode, field in [*steps, (op.TensorViewSetClipNV, _CLIP)] if clips else steps:
        made = m.compute(opcode, type_, [made, *_words(e, state[field])])
    return [made]


def _addressing(e: Emitter, memory: int, first: int, decode: list[int]) -> list[int]:
    """The operands from the layout on. `memory` and `first` are the numbers of the pointer's source and the state's."""
    state, deref, access = [e.source(first + index) for index in range(_CLIP + 1)], e.source(memory), e.index(_ACCESS)
    operands = memory_operands(e, deref, pointer(e, deref, access), access, memory == 0) or [0]
    view = _view(e, state)
    mask = (TensorAddressingOperands.TensorView if view else 0) | (TensorAddressingOperands.DecodeFunc if decode else 0)
    return [_layout(e, state), *operands, mask, *view, *decode]


@INTRINSIC.handles(intr.cmat_load_tensor, intr.cmat_decode_tensor)
def load(e: Emitter) -> None:
    decode = [_decoder(e)] if e.n.op(e.node) == intr.cmat_decode_tensor else []
    operands = [pointer(e, e.source(1), e.index(_ACCESS)).id, load_matrix(e, 2), *_addressing(e, 1, 3, decode)]
    compute_matrix(e, op.CooperativeMatrixLoadTensorNV, operands)


@INTRINSIC.handles(intr.cmat_store_tensor)
def store(e: Emitter) -> None:
    operands = [pointer(e, e.source(0), e.index(_ACCESS)).id, load_matrix(e, 1), *_addressing(e, 0, 2, [])]
    e.m.run(op.CooperativeMatrixStoreTensorNV, operands)


class _Wrapper:
    """A function that returns an element, as SPIR-V wants, by calling one of NIR's, which stores it."""

    def __init__(self, e: Emitter, parameter_types: list[int]) -> None:
        m = e.m
        self.e, self.id, self.element = e, m.new_id(), m.vector(element_base(e, 0), 1)
        self.parameters = [m.new_id() for _ in parameter_types]
        self.result = Place(m.new_id(), StorageClass.Function, self.element, Layout.plain)
        signature = m.type(op.TypeFunction, [self.element, *parameter_types])
        write(m.functions, op.Function, [self.element, self.id, 0, signature])
        for type_, id_ in zip(parameter_types, self.parameters, strict=True):
            write(m.functions, op.FunctionParameter, [type_, id_])
        write(m.functions, op.Label, [m.new_id()])
        write(
            m.functions,
            op.Variable,
            [pointer_to(e, StorageClass.Function, self.element), self.result.id, StorageClass.Function],
        )

    def compute(self, opcode: int, type_: int, operands: list[int]) -> int:
        made = self.e.m.new_id()
        write(self.e.m.functions, opcode, [type_, made, *operands])
        return made

    def finish(self, function: int, forms: list[int], arguments: list[int]) -> int:
        e, m = self.e, self.e.m
        callee = e.callee(function, [form_of_pointer(e, self.result), *forms])
        self.compute(op.FunctionCall, m.type(op.TypeVoid, []), [callee, self.result.id, *arguments])
        write(m.functions, op.ReturnValue, [self.compute(op.Load, self.element, [self.result.id])])
        write(m.functions, op.FunctionEnd, [])
        return self.id


def _decoder(e: Emitter) -> int:
    """SPIR-V's takes a pointer to a block and two arrays of coordinates, and NIR's their scalars."""
    m, count, function = e.m, e.n.components(e.source(3)), e.source(e.n.sources(e.node) - 1)
    block = pointer_to(e, StorageClass.PhysicalStorageBuffer, type_of(e, e.index(_BLOCK_TYPE), Layout.explicit))
    key = (-function, block)
    if key not in e.callees:
        uint, base = m.vector(Base.uint, 1), e.in_memory(Base.uint64_t, 1)
        wrapper = _Wrapper(e, [block, *[array_of(e, uint, count, 0)] * 2])
        m.need(Capability.CooperativeMatrixBlockLoadsNV)
        m.mark(wrapper.parameters[0], NO_MEMBER, Decoration.Aliased)
        arguments = [
            wrapper.compute(
                op.Bitcast if base == PAIR else op.ConvertPtrToU, m.address_as(base), wrapper.parameters[:1]
            )
        ]
        for array in wrapper.parameters[1:]:
            arguments += [wrapper.compute(op.CompositeExtract, uint, [array, axis]) for axis in range(count)]
        forms = [value_of(0, base, 1), *[value_of(0, Base.uint, 1)] * (2 * count)]
        e.callees[key] = wrapper.finish(function, forms, arguments)
    return e.callees[key]


def _passing_on(e: Emitter, forms: list[int]) -> int:
    wrapper = _Wrapper(e, [type_of_form(e, form) for form in forms])
    return wrapper.finish(e.source(2), forms, wrapper.parameters)


@INTRINSIC.handles(intr.cmat_reduce)
def reduce(e: Emitter) -> None:
    function = _passing_on(e, [value_of(0, element_base(e, 0), 1)] * 2)
    compute_matrix(e, op.CooperativeMatrixReduceNV, [load_matrix(e, 1), e.index(0), function])


@INTRINSIC.handles(intr.cmat_per_element_op)
def per_element(e: Emitter) -> None:
    forms, operands = [value_of(0, Base.uint, 1)] * 2 + [value_of(0, element_base(e, 1), 1)], []
    for index in range(3, e.n.sources(e.node)):
        source = e.source(index)
        if e.n.kind(source) == Kind.deref and e.n.base(e.n.datum(source, DerefField.type)) == Base.coopmat:
            forms.append(value_of(0, element_base(e, index), 1))
            operands.append(load_matrix(e, index))
        else:
            operands.append(argument(e, source, forms))
    compute_matrix(e, op.CooperativeMatrixPerElementOpNV, [load_matrix(e, 1), _passing_on(e, forms), *operands])
