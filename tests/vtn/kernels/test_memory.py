"""A kernel's pointers, arguments, strings and work-group operations."""

import numpy as np
import pytest

import drivers
import vtn


def test_vectors_load_and_store_unaligned(kernel):
    data, out = np.arange(12, dtype="u2"), np.zeros(12, "u2")
    body = """%v = OpExtInst %i16x3 %cl vloadn %id %data 3
        %w = OpIAdd %i16x3 %v %v
        %_ = OpExtInst %void %cl vstoren %w %id %out"""
    kernel({"data": "g_i16", "out": "g_i16"}, body).launch(4, data, out)
    assert out.tolist() == (2 * data).tolist()


def test_aligned_halves_skip_the_fourth_and_round(kernel):
    data, out = np.arange(1, 9, dtype="f2"), np.zeros(8, "f2")
    body = """%v = OpExtInst %f32x3 %cl vloada_halfn %id %data 3
        %w = OpVectorTimesScalar %f32x3 %v %nudge
        %_ = OpExtInst %void %cl vstorea_halfn_r %w %id %out RTP"""
    kernel({"data": "g_f16", "out": "g_f16"}, body, "%nudge = OpConstant %f32 1.00001").launch(2, data, out)
    assert out.tolist() == (np.nextafter(data, np.float16(99)) * np.float16([1, 1, 1, 0] * 2)).tolist()


@pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")
def test_generic_pointers_know_their_space(kernel):
    body = """%from_global = OpPtrCastToGeneric %any_i32 %out
        %from_local = OpPtrCastToGeneric %any_i32 %scratch
        %low = OpUConvert %i32 %id
        %first = OpIEqual %bool %low %n0
        %either = OpSelect %any_i32 %first %from_global %from_local
        %semantics = OpGenericPtrMemSemantics %i32 %either
        %local = OpGenericCastToPtrExplicit %l_i32 %either Workgroup
        %is_null = OpPtrEqual %bool %local %null
        %flag = OpSelect %i32 %is_null %n1 %n0
        %sum = OpIAdd %i32 %semantics %flag
        %at = OpPtrAccessChain %any_i32 %from_global %id
        OpStore %at %sum"""
    out = np.zeros(2, "u4")
    kernel({"out": "g_i32"}, body, "%scratch = OpVariable %l_i32 Workgroup\n%null = OpConstantNull %l_i32").launch(
        2, out
    )
    assert out.tolist() == [0x200 + 1, 0x100]


def test_a_struct_passed_by_value_is_each_work_items_own(kernel):
    body = """%field = OpAccessChain %p_i64 %pair %n1
        %old = OpLoad %i64 %field
        %new = OpIAdd %i64 %old %id
        OpStore %field %new
        %again = OpLoad %i64 %field
        %size = OpSizeOf %i32 %pair
        %wide = OpUConvert %i64 %size
        %sum = OpIAdd %i64 %again %wide
        %at = OpPtrAccessChain %g_i64 %out %id
        OpStore %at %sum"""
    declarations = "%struct = OpTypeStruct %i8 %i64\n%p_struct = OpTypePointer Function %struct"
    made = kernel({"out": "g_i64", "pair": "p_struct"}, body, declarations, "OpDecorate %pair FuncParamAttr ByVal")
    out = np.zeros(3, "u8")
    made.launch(3, out, np.uint64([7, 100]).tobytes())
    assert out.tolist() == [116, 117, 118]


def string(name, text):
    codes = [*text.encode(), 0]
    return "\n".join(
        [
            *(f"%{name}{at} = OpConstant %i8 {code}" for at, code in enumerate(codes)),
            f"%{name}_length = OpConstant %i32 {len(codes)}\n%{name}_type = OpTypeArray %i8 %{name}_length",
            f"%{name}_text = OpConstantComposite %{name}_type {' '.join(f'%{name}{at}' for at in range(len(codes)))}",
            f"%{name}_pointer = OpTypePointer UniformConstant %{name}_type",
            f"%{name} = OpVariable %{name}_pointer UniformConstant %{name}_text\n",
        ]
    )


def test_printf_finds_its_format_through_constant_pointers(kernel):
    declarations = string("format", "..%s %ld") + string("word", "item")
    declarations += """%bytes = OpSpecConstantOp %c_i8 Bitcast %word
        %tail = OpSpecConstantOp %c_i8 InBoundsPtrAccessChain %bytes %n1"""
    body = "%at = OpInBoundsPtrAccessChain %c_i8 %format %n0 %n2\n%_ = OpExtInst %i32 %cl printf %at %tail %id"
    lines = []
    kernel({}, body, declarations, printf=lines.append).launch(2)
    assert lines == ["tem 0", "tem 1"]
    with pytest.raises(vtn.NotTranslatable, match="format of printf"):
        kernel({"text": "c_i8"}, "%_ = OpExtInst %i32 %cl printf %text")


def test_a_group_copies_with_a_stride(kernel):
    body = """%event = OpGroupAsyncCopy %event_type %n2 %scratch %data %count %n3 %none
        %events = OpVariable %p_event Function
        OpStore %events %event
        OpGroupWaitEvents %n2 %n1 %events
        %back = OpGroupAsyncCopy %event_type %n2 %out %scratch %count %n2 %none"""
    declarations = """%event_type = OpTypeEvent
        %p_event = OpTypePointer Function %event_type
        %none = OpConstantNull %event_type
        %count = OpConstant %i64 10"""
    data, out = np.arange(30, dtype="u4"), np.zeros(20, "u4")
    made = kernel({"data": "g_i32", "out": "g_i32", "scratch": "l_i32"}, body, declarations, check=True)
    made.launch(4, data, out, drivers.LocalMemory(40), local_size=4)
    assert (out[::2].tolist(), out[1::2].any()) == (data[::3].tolist(), False)


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("OpGroupIAdd %i32 %n2 Reduce %x", lambda x: np.full_like(x, x.sum())),
        ("OpGroupUMin %i32 %n2 Reduce %x", lambda x: np.full_like(x, x.min())),
        ("OpGroupIAdd %i32 %n2 ExclusiveScan %x", lambda x: x.cumsum() - x),
        ("OpGroupUMax %i32 %n2 InclusiveScan %x", np.maximum.accumulate),
        ("OpGroupBroadcast %i32 %n2 %x %ninth", lambda x: np.full_like(x, x[9])),
        ("OpSelect %i32 %any %n1 %n0", lambda x: np.full_like(x, (x == 4).any())),
    ],
)
def test_operations_span_the_subgroups_of_a_group(kernel, instruction, expected):
    body = f"""%at = OpPtrAccessChain %g_i32 %data %id
        %x = OpLoad %i32 %at
        %is_four = OpIEqual %bool %x %n4
        %any = OpGroupAny %bool %n2 %is_four
        %y = {instruction}
        OpStore %at %y"""
    groups = np.random.default_rng(1).permutation(28).astype("u4").reshape(2, 14)
    data = groups.flatten()
    made = kernel({"data": "g_i32"}, body, "%ninth = OpConstant %i64 9", subgroup_size=4, check=True)
    made.launch(28, data, local_size=14)
    assert data.reshape(2, 14).tolist() == [expected(group).tolist() for group in groups]


@pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")
def test_a_literal_sampler_reads_at_whole_coordinates(kernel):
    declarations = """%image_type = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
        %sampler_type = OpTypeSampler
        %both_type = OpTypeSampledImage %image_type
        %sampler = OpConstantSampler %sampler_type ClampToEdge 0 Nearest
        %lod = OpConstantNull %f32"""
    body = """%x = OpUConvert %i32 %id
        %where = OpCompositeConstruct %i32x2 %x %n1
        %both = OpSampledImage %both_type %image %sampler
        %texel = OpImageSampleExplicitLod %f32x4 %both %where Lod %lod
        %at = OpPtrAccessChain %g_f32x4 %out %id
        OpStore %at %texel"""
    texels, out = np.arange(16, dtype="f4").reshape(2, 2, 4), np.zeros((3, 4), "f4")
    kernel({"image": "image_type", "out": "g_f32x4"}, body, declarations).launch(3, drivers.Image.of(texels), out)
    assert out.tolist() == texels[1, [0, 1, 1]].tolist()
