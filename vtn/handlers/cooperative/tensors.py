"""SPV_NV_cooperative_matrix2: tensor layouts and views, and the instructions that call a function for each element.

A layout or a view is a struct of its state, so that variables, phis and calls need know nothing of it.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, Def, shape, shape_of
from nir.enums import Base, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import coopmat
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.function import Function
from vtn.core.leaves import add_leaves, leaf_of
from vtn.core.matching import expect_type, is_alike
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type, scalar_type, vector_type
from vtn.core.values import next_of_type, next_pointer, next_value
from vtn.handlers.cooperative.matrices import define_matrix, next_like_result, next_matrix
from vtn.handlers.memory.operands import MemoryOperands
from vtn.handlers.module.functions import next_callee
from vtn.handlers.types.basic import define_type
from vtn.handlers.types.structs import built_struct
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import CooperativeMatrixReduce, TensorAddressingOperands, TensorClampMode

_MOST_DIMENSIONS: Final = 5
_LAYOUT: Final = [b"block_size", b"dims", b"strides", b"offsets", b"spans", b"clamp_value"]
_BLOCK_SIZE: Final = 0
_DIMS: Final = 1
_STRIDES: Final = 2
_OFFSETS: Final = 3
_SPANS: Final = 4
_CLAMP_VALUE: Final = 5
_VIEW: Final = [b"dims", b"strides", b"clip"]
_VIEW_DIMS: Final = 0
_VIEW_STRIDES: Final = 1
_CLIP: Final = 2
_NO_CLIP: Final = [0, 0xFFFFFFFF, 0, 0xFFFFFFFF]


def _next_dimensions(t: Translator) -> Type:
    count, uint = t.literal(), scalar_type(Base.uint, 32)
    if count == 0 or count > _MOST_DIMENSIONS:
        raise t.invalid(f"a tensor has {count} dimensions, expected 1 to {_MOST_DIMENSIONS}")
    return vector_type(uint, count) if count > 1 else uint


def layout_type(t: Translator) -> None:
    each = _next_dimensions(t)
    type_ = built_struct(t, b"tensorLayout", _LAYOUT, [each] * _CLAMP_VALUE + [scalar_type(Base.uint, 32)])
    details = type_.add_details()
    type_.traits, details.clamp_mode = Trait.tensor_layout, t.literal()
    if details.clamp_mode > TensorClampMode.RepeatMirrored:
        raise t.invalid(f"unknown tensor clamp mode {details.clamp_mode}")
    define_type(t, type_)


CORE.add(layout_type, op.TypeTensorLayoutNV, where=IN_MODULE)


def view_type(t: Translator) -> None:
    each = _next_dimensions(t)
    type_ = built_struct(t, b"tensorView", _VIEW, [each, each, vector_type(scalar_type(Base.uint, 32), 4)])
    details = type_.add_details()
    type_.traits, details.has_dimensions = Trait.tensor_view, t.literal()
    order = [int(t.literal()) for _ in range(t.remaining())]
    if sorted(order) != list(range(each.length)):
        raise t.invalid(f"a tensor view's permutation must have each of its {each.length} dimensions once")
    details.permutation = sum([axis << (4 * index) for index, axis in enumerate(order)])
    define_type(t, type_)


CORE.add(view_type, op.TypeTensorViewNV, where=IN_MODULE)


def _dimensions(t: Translator, type_: Type, trait: i64) -> i64:
    if type_.kind != Kind.struct or (type_.traits & trait) == 0:
        expected = "layout" if trait == Trait.tensor_layout else "view"
        raise t.invalid(f"the type {type_.describe()} is not a tensor {expected}")
    return type_.members[0].length


def _blank_view(t: Translator, count: i64) -> i64:
    zero, first = t.b.splat(shape(32, count), 0), len(t.leaves)
    t.add_leaf(zero)
    t.add_leaf(zero)
    t.add_leaf(t.b.constant(shape(32, 4), _NO_CLIP))
    return first


def create_view(t: Translator) -> None:
    t.define_leaves(_blank_view(t, _dimensions(t, t.type, Trait.tensor_view)))


CORE.add(create_view, op.CreateTensorViewNV)


def create_layout(t: Translator) -> None:
    each, first = shape(32, _dimensions(t, t.type, Trait.tensor_layout)), t.start_leaves(t.type)
    zero = t.b.splat(each, 0)
    t.add_leaf(t.b.splat(each, 1))
    for _ in range(_DIMS, _CLAMP_VALUE):
        t.add_leaf(zero)
    t.add_leaf(t.b.imm(0))
    t.define_leaves(first)


CORE.add(create_layout, op.CreateTensorLayoutNV)


def _next_words(t: Translator, count: i64) -> list[int]:
    if t.remaining() != count:
        raise t.invalid(f"the instruction sets {count} numbers, and is given {t.remaining()}")
    words: list[int] = []
    while t.more():
        word = t.ssa()
        if shape_of(word) != B32:
            raise t.unexpected(t.operand, "a 32-bit integer")
        words.append(word)
    return words


def _dense_strides(t: Translator, sizes: list[int], blocks: Def) -> Def:
    """The last dimension is the innermost. With `blocks`, sizes are rounded up to whole ones."""
    b = t.b
    strides: list[int] = [b.imm(1)]
    for axis in range(len(sizes) - 1, 0, -1):
        size: Def = sizes[axis]
        if blocks != 0:
            block = b.channel(blocks, axis)
            size = b.alu2(alu.udiv, b.alu2(alu.iadd, size, b.alu2(alu.isub, block, b.imm(1))), block)
        strides.insert(0, b.alu2(alu.imul, size, strides[0]) if len(strides) > 1 else size)
    return b.vec(strides)


def set_state(t: Translator) -> None:
    type_, member, b = t.type, t.argument, t.b
    count, old = _dimensions(t, type_, t.second), next_of_type(t, type_)
    first = t.start_leaves(type_)
    add_leaves(t, old, type_.leaves)
    t.define_leaves(first)
    if member == _OFFSETS and t.second == Trait.tensor_layout:
        words = _next_words(t, 2 * count)
        t.leaves[first + _OFFSETS] = b.alu2(alu.iadd, t.leaves[old + _OFFSETS], b.vec(words[::2]))
        t.leaves[first + _SPANS] = b.vec(words[1::2])
        return
    words = _next_words(t, type_.members[member].length)
    t.leaves[first + member] = b.vec(words)
    if member == _DIMS and t.second == Trait.tensor_layout:
        t.leaves[first + _STRIDES] = _dense_strides(t, words, t.leaves[old + _BLOCK_SIZE])
        t.leaves[first + _OFFSETS] = b.splat(shape(32, count), 0)
        t.leaves[first + _SPANS] = t.leaves[first + _DIMS]
    elif member == _VIEW_DIMS and t.second == Trait.tensor_view:
        t.leaves[first + _VIEW_STRIDES] = _dense_strides(t, words, 0)


CORE.add(
    set_state,
    {
        op.TensorLayoutSetBlockSizeNV: (_BLOCK_SIZE, Trait.tensor_layout),
        op.TensorLayoutSetDimensionNV: (_DIMS, Trait.tensor_layout),
        op.TensorLayoutSetStrideNV: (_STRIDES, Trait.tensor_layout),
        op.TensorLayoutSliceNV: (_OFFSETS, Trait.tensor_layout),
        op.TensorLayoutSetClampValueNV: (_CLAMP_VALUE, Trait.tensor_layout),
        op.TensorViewSetDimensionNV: (_VIEW_DIMS, Trait.tensor_view),
        op.TensorViewSetStrideNV: (_VIEW_STRIDES, Trait.tensor_view),
        op.TensorViewSetClipNV: (_CLIP, Trait.tensor_view),
    },
)


def _next_function(t: Translator, matrix: Type, parameters: i64) -> Function:
    """The next operand is a function that gives an element of the matrix."""
    function = next_callee(t)
    if not is_alike(t, function.type.element, matrix.element) or len(function.type.members) != parameters:
        raise t.unexpected(t.operand, f"a function of {parameters} parameters that gives {matrix.element.describe()}")
    return function


def _expect_parameter(t: Translator, function: Function, index: i64, result: i64, leaves: i64 = 1) -> None:
    parameter = function.type.members[index]
    if parameter.innermost().shape != result or parameter.leaves != leaves:
        raise t.invalid(f"parameter {index} of {t.describe(function.id)} cannot be of type {parameter.describe()}")


def transfer(t: Translator) -> None:
    memory, pointer, access, b, loads = next_pointer(t), t.operand_type(), t.operand_access(), t.b, t.argument != 0
    made = define_matrix(t) if loads else i64(0)
    matrix = next_like_result(t) if loads else next_matrix(t)
    layout, layout_type = next_value(t), t.operand_type()
    count = _dimensions(t, layout_type, Trait.tensor_layout)
    operands, mask = MemoryOperands(t), t.word()
    if (mask & ~(TensorAddressingOperands.TensorView | (TensorAddressingOperands.DecodeFunc if loads else 0))) != 0:
        raise t.invalid(f"the instruction cannot have the tensor addressing operands {hex(mask)}")
    has_dims: i64 = 0
    permutation: i64 = 0x43210 & ((1 << (4 * count)) - 1)
    if (mask & TensorAddressingOperands.TensorView) != 0:
        view, view_type = next_value(t), t.operand_type()
        has_dims, permutation = view_type.details.has_dimensions, view_type.details.permutation
        if _dimensions(t, view_type, Trait.tensor_view) > count and has_dims == 0:
            t.warn("the view takes its dimensions from a layout that has fewer, so the addresses are undefined")
    else:
        view = _blank_view(t, count)
    decode, block = i64(0), i64(0)
    if (mask & TensorAddressingOperands.DecodeFunc) != 0:
        function = _next_function(t, t.type, 3)
        address = function.type.members[0]
        if address.kind != Kind.pointer or address.mode != Mode.global_:
            raise t.invalid(f"the first parameter of {t.describe(function.id)} must be a physical pointer")
        _expect_parameter(t, function, 1, B32, count)
        _expect_parameter(t, function, 2, B32, count)
        decode, block = function.handle, address.element.word

    memory = operands.aligned(t, memory, pointer)
    operands.before_read(t, pointer)
    if loads:
        intrinsic = intr.cmat_decode_tensor if decode != 0 else intr.cmat_load_tensor
        coopmat.start(t, intrinsic, made, memory, len(_LAYOUT) + len(_VIEW) + (2 if decode != 0 else 1))
        b.source(matrix)
    else:
        coopmat.start(t, intr.cmat_store_tensor, memory, matrix, len(_LAYOUT) + len(_VIEW))
    for index in range(len(_LAYOUT)):
        b.source(t.leaves[layout + index])
    for index in range(len(_VIEW)):
        b.source(t.leaves[view + index])
    if decode != 0:
        b.source(decode)
    b.member(layout_type.details.clamp_mode, has_dims, permutation)
    b.word(access | operands.access)
    if decode != 0:
        b.word(block)
    operands.after_write(t, pointer)


CORE.add(transfer, {op.CooperativeMatrixLoadTensorNV: 1, op.CooperativeMatrixStoreTensorNV: 0})


def reduce(t: Translator) -> None:
    made, matrix, source, mode = define_matrix(t), next_matrix(t), t.operand_type(), t.word()
    given, wanted = source.details, t.type.details
    if mode == CooperativeMatrixReduce.Row or mode == CooperativeMatrixReduce.Column:
        fits = given.rows == wanted.rows if mode == CooperativeMatrixReduce.Row else given.columns == wanted.columns
    elif mode == CooperativeMatrixReduce.CooperativeMatrixReduce2x2:
        fits = given.rows == 2 * wanted.rows and given.columns == 2 * wanted.columns
    else:
        fits = mode == (CooperativeMatrixReduce.Row | CooperativeMatrixReduce.Column)
    if not fits or given.scope != wanted.scope or not is_alike(t, source.element, t.type.element):
        raise t.invalid(f"reduction {mode} of the type %{source.id} cannot give the type %{t.type.id}")
    function = _next_function(t, source, 2)
    _expect_parameter(t, function, 0, source.element.shape)
    _expect_parameter(t, function, 1, source.element.shape)
    t.b.intrinsic(intr.cmat_reduce, 0, [made, matrix, function.handle], [mode])


CORE.add(reduce, op.CooperativeMatrixReduceNV)


def per_element(t: Translator) -> None:
    made, matrix = define_matrix(t), next_like_result(t)
    function = _next_function(t, t.type, 2 + t.remaining())
    for index in range(3):
        _expect_parameter(t, function, index, B32 if index < 2 else t.type.element.shape)
    sources: list[int] = [made, matrix, function.handle]
    for parameter in function.type.members[3:]:
        value = next_value(t)
        if t.operand_type().kind == Kind.coopmat and is_alike(t, parameter, t.operand_type().element):
            t.at -= 4
            sources.append(next_like_result(t))
        else:
            expect_type(t, t.operand, parameter)
            if ((parameter.element if parameter.kind == Kind.pointer else parameter).traits & Trait.matrices) != 0:
                raise t.untranslatable("a function for each element can take only the elements of a matrix")
            sources += [leaf_of(t, value, index) for index in range(parameter.leaves)]
    t.b.intrinsic(intr.cmat_per_element_op, 0, sources)


CORE.add(per_element, op.CooperativeMatrixPerElementOpNV)
