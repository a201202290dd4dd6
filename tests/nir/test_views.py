"""Reading a shader through views."""

import copy
import gc
import json
import pickle
import threading
from contextlib import suppress
from pathlib import Path

import pytest

import nir
import vtn
from nir.enums import FP_STRICT

EVERYTHING = Path(__file__).with_name("text").joinpath("everything.nir").read_text()


@pytest.fixture
def shader():
    return nir.parse(EVERYTHING)


def find(shader, op):
    return next(instr for instr in shader.instrs() if instr.op == op)


def variable(shader, name):
    return next(variable for variable in shader.variables if variable.name == name)


def test_functions(shader):
    main, callee, external = shader.functions
    assert main == shader.entrypoint != callee
    assert (callee.name, callee.flags, external.flags) == ("", {"noinline"}, {"external"})
    assert callee.params == [("out value", 32, 1), ("", 1, 1)]
    assert [local.name for local in main.locals] == ["color", "tiles"]
    assert [use.user for use in callee.uses] == [find(shader, "call")]
    assert [*main.instrs(), *callee.instrs()] == list(shader.instrs())


def test_control_flow(shader):
    b = shader.entrypoint.blocks
    match shader.entrypoint.body:
        case [first, nir.Loop([header, nir.If(nir.Alu("ult"), [then], [otherwise]) as if_, latch]) as loop, last]:
            assert [first, header, then, otherwise, latch, last] == b
        case _:
            pytest.fail("the body has another form")
    assert (loop.control, if_.control) == ({"dont_unroll"}, {"flatten"})
    assert header != loop and if_.condition.uses == [if_.src]
    assert (header.predecessors, header.successors, last.successors) == ([first, then, latch], [then, otherwise], [])
    assert [block.idom for block in b] == [None, first, header, header, otherwise, None]
    assert [block.reachable for block in b] == [True] * 5 + [False]
    assert (then.jump.op, latch.jump) == ("continue", None)
    (phi,) = header.phis
    assert phi.incoming == {latch: find(shader, "iadd"), first: find(shader, "load_const"), then: phi}
    assert all(instr.block == block for block in b for instr in block.instrs())


def test_sources_and_uses_agree(shader):
    sources = {(src.value, src) for instr in shader.instrs() for src in instr.srcs}
    uses = {(instr, use) for instr in shader.instrs() for use in instr.uses if isinstance(use.user, nir.Instr)}
    assert sources == uses
    assert all(src.user.srcs[src.index] == src and src.user.operands[src.index] == value for value, src in sources)


def test_values(shader):
    match find(shader, "fdiv"):
        case nir.Alu(_, [nir.Src(nir.Intrinsic("load_deref", _, indices), (1, 0, 1)), nir.Src(nir.Undef(), (7, 0, 1))]):
            assert indices == {"access": {"coherent", "non-uniform"}}
        case _:
            pytest.fail("the sources have another form")
    assert find(shader, "fdiv").fp == FP_STRICT
    assert find(shader, "fmul").srcs[1].constant == (0x7FC12345,) * 3
    constants = [instr for instr in shader.instrs() if isinstance(instr, nir.Const)]
    assert (constants[2].floats, constants[2].signed, constants[4].values) == ((1, -2), (0x3C00, -0x4000), (1 << 32,))
    assert find(shader, "printf").indices == {"text": 'x = %f // "so"\n'}
    assert find(shader, "barrier").indices["mem_modes"] == {"image", "ssbo"}
    assert find(shader, "store_deref").named["value"] == find(shader, "mov")


def test_texture(shader):
    tex = find(shader, "tg4")
    assert list(tex.named) == ["texture_deref", "sampler_deref", "coord", "comparator"]
    assert (tex.dim, tex.dest_type, tex.component, tex.num_components) == ("2D", "float32", 2, 5)
    assert tex.gather_offsets == ((0, 1), (-8, 7), (2, 3), (-128, 127))
    assert tex.flags >= {"array", "shadow", "sparse"}
    assert tex.named["texture_deref"].variable == variable(shader, "maps")


def test_derefs_and_layouts(shader):
    column = find(shader, "load_deref").operands[0]
    assert (column.op, column.mode, column.variable, column.index.values) == ("deref_array", "ssbo", None, (1,))
    assert (column.type, column.type.step, column.type.size) == (nir.Vector("float", 2, 16), 16, 20)
    assert (column.parent.member, column.parent.type.step, column.parent.type.size) == (1, 4, 28)
    assert (find(shader, "deref_cast").align_mul, find(shader, "deref_cast").align_offset) == (16, 4)
    scene = variable(shader, "scene").type
    assert (scene.offsets, scene.size, scene.block) == ((0, 96, 160, 164, 176), 176, True)
    assert str(scene.members[0].type) == "Light[2][3]"
    packed = shader.variables[-2]
    assert (packed.type.offsets, packed.type.size, packed.type.alignment) == ((0, 1), 33, 1)
    assert packed.initializer == ((0xFF,), (0x3FF << 52, 0), (0x7FF8000000000001, 1 << 63))
    assert (variable(shader, "color").initializer, variable(shader, "clip").initializer) == ((), None)


def test_a_type_without_a_layout_is_aligned_as_its_scalars():
    members = [nir.Member("", type_) for type_ in (nir.Vector("double"), nir.Vector("bool"), nir.Vector("uint8_t", 3))]
    array = nir.Array(nir.Struct("S", members), 2)
    assert (array.element.offsets, array.element.size, array.step, array.size) == ((0, 8, 12), 15, 16, 32)


def test_info_and_interface(shader):
    assert {
        name: value for name, value in shader.info.items() if value and value not in ("NONE", "none", "unspecified")
    } == {
        "stage": "fragment",
        "name": "main entry",
        "float_controls_execution_mode": 5,
        "origin_upper_left": True,
        "depth_layout": "greater",
    }
    interface = shader.interface
    assert [(v.slot, v.location, v.component) for v in interface.inputs] == [
        ("VARYING_SLOT_CLIP_DIST0", None, 0),
        ("VARYING_SLOT_PRIMITIVE_ID", None, 0),
        ("VARYING_SLOT_VAR", 3, 2),
    ]
    assert [(d.set, d.binding, d.kind, d.length) for d in interface.descriptors] == [
        (0, 0, "combined_image_sampler", 4),
        (0, 1, "storage_texel_buffer", 1),
        (0, 3, "input_attachment", 1),
        (1, 2, "storage_buffer", 1),
    ]
    assert (interface.push_constants, interface.workgroup_size, len(interface.system_values)) == (None, None, 1)


def test_the_interface_as_json(shader):
    plain = json.loads(json.dumps(shader.interface.as_dict()))
    assert plain == shader.clone().interface.as_dict()
    assert plain["descriptors"][3]["kind"] == "storage_buffer"
    assert plain["inputs"][1]["type"] == {"name": "int", "size": 4}


def test_reprs_use_the_numbers_of_the_text(shader):
    fmul = find(shader, "fmul")
    assert repr(fmul) == "<Alu 32x3 %16 = fmul %15, %1 (0x7fc12345).xxx // no-contract, no-transform>"
    assert [str(src) for src in fmul.srcs] == ["%15", "%1.xxx"]
    assert repr(shader.entrypoint.body) == "[<Block b0 of 'main'>, <Loop from b1 of 'main'>, <Block b5 of 'main'>]"
    assert repr(variable(shader, "maps")) == "<Variable uniform sampler2DArray<float>[4] 'maps'>"
    assert repr(shader) == "<Shader fragment 'main entry'>"
    assert all(repr(use) for node in (*shader.functions, *shader.variables) for use in node.uses)


def test_views_follow_a_pass_and_stale_ones_raise(shader):
    before, loop = list(shader.instrs()), shader.entrypoint.body[1]
    sources = [src for instr in before for src in instr.srcs]
    nir.optimize(shader)
    after = set(shader.instrs())
    assert {instr for instr in before if not instr.removed} == after.intersection(before) != set(before)
    for instr in set(before) - after:
        assert "removed" in repr(instr)
        for name in "bit_size", "srcs", "uses", "block", "location":
            with pytest.raises(nir.StaleError):
                getattr(instr, name)
    assert all(repr(src) for src in sources) and not loop.removed


@pytest.mark.parametrize("clone", [nir.Shader.clone, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_is_whole_and_independent(shader, clone):
    other = clone(shader)
    assert find(other, "fmul") != find(shader, "fmul")
    nir.optimize(shader)
    assert str(other) == EVERYTHING


def test_a_view_keeps_its_shader_alive_and_no_cycle_does(shader):
    gc.collect()
    fmul = find(nir.parse(EVERYTHING), "fmul")
    gc.collect()
    assert fmul.operands[0].op == "fdiv" and fmul.block.index == 0 and fmul.shader.interface and repr(fmul)
    del fmul
    assert gc.collect() == 0


def test_depth_costs_no_recursion():
    shader = nir.parse(
        "impl main {\n%c = @elect\n" + "loop {\nif %c {\n" * 600 + "@demote\n" + "}\nbreak\n}\n" * 600 + "}"
    )
    body, depth = shader.entrypoint.body, 0
    while len(body) > 1:
        body, depth = body[1].body if isinstance(body[1], nir.Loop) else body[1].then_body, depth + 1
    assert depth == 1200 == body[0].index
    deep = nir.Vector("float")
    for i in range(500):
        deep = nir.Array(deep, 1) if i % 2 else nir.Struct("", [nir.Member("", deep)] * 2)
    nir.Editor(shader).variable("deep", deep, "shader_temp")
    assert shader.clone().variables[0].type.size == 4 << 250


def test_reading_while_another_thread_transforms(shader):
    def read():
        for _ in range(20):
            with suppress(nir.Error):
                assert all(instr.op and instr.operands is not None for instr in shader.instrs())

    reader = threading.Thread(target=read)
    reader.start()
    nir.to_ssa(shader)
    reader.join()
    nir.validate(shader)


def test_a_view_can_be_copied(shader):
    instr = next(each for each in shader.instrs() if each.srcs)
    assert copy.copy(instr) == instr and copy.copy(instr.srcs[0]) == instr.srcs[0]
    twin, its_instr, its_src, its_block = copy.deepcopy((shader, instr, instr.srcs[0], instr.block))
    assert its_instr in twin.instrs() and its_instr != instr and str(its_instr) == str(instr)
    assert (its_instr.srcs[0], its_instr.block) == (its_src, its_block)
    with pytest.raises(TypeError, match="handles"):
        pickle.dumps(instr)


def test_a_shader_takes_no_argument(shader):
    for wrong in shader.core, b"\x03\x02\x23\x07":
        with pytest.raises(TypeError):
            nir.Shader(wrong)


def test_a_deref_is_spelt_as_in_the_text(shader):
    derefs = [instr for instr in shader.instrs() if isinstance(instr, nir.Deref)]
    assert derefs and all(f"= {deref.op} " in str(deref) for deref in derefs)


def test_a_type_knows_its_slots_and_its_size_in_opencl():
    char, float3, double3 = nir.Vector("uint8_t"), nir.Vector("float", 3), nir.Vector("double", 3)
    members = [nir.Member("a", float3, 0), nir.Member("b", char, 16)]
    plain, packed = nir.Struct("s", members), nir.Struct("s", members, packed=True)
    sizes = [(t.cl_size, t.cl_alignment) for t in (float3, plain, packed, nir.Array(packed, 3, 17))]
    assert sizes == [(16, 16), (32, 16), (17, 1), (51, 1)]
    assert [t.slots for t in (double3, nir.Matrix("double", 3, 2), nir.Array(plain, 3))] == [2, 4, 6]


def test_an_opengl_uniform_is_no_acceleration_structure():
    module = vtn.assemble("""OpCapability Shader
        OpCapability Int64
        OpCapability RayQueryKHR
        OpExtension "SPV_KHR_ray_query"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %number %scene
        OpExecutionMode %main LocalSize 1 1 1
        OpName %scene "scene"
        OpDecorate %number Location 0
        OpDecorate %scene DescriptorSet 0
        OpDecorate %scene Binding 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %ulong = OpTypeInt 64 0
        %structure = OpTypeAccelerationStructureKHR
        %to_ulong = OpTypePointer UniformConstant %ulong
        %to_structure = OpTypePointer UniformConstant %structure
        %number = OpVariable %to_ulong UniformConstant
        %scene = OpVariable %to_structure UniformConstant
        %main = OpFunction %void None %function
        %start = OpLabel
        OpReturn
        OpFunctionEnd""")
    shader = vtn.spirv_to_nir(module)
    for each in shader, nir.parse(str(shader)):
        assert len(each.variables) == 2
        assert [(found.name, found.kind) for found in each.interface.descriptors] == [
            ("scene", "acceleration_structure")
        ]
