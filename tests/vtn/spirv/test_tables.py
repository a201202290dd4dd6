from vtn.spirv import grammar
from vtn.spirv.generated import glsl, op, opencl, shapes
from vtn.spirv.generated.enums import Capability, Decoration, Dim, ImageOperands


def test_constants_have_the_values_of_the_specification():
    assert (op.FAdd, op.SDot, op.SDotKHR, glsl.FMin, opencl.fmin) == (129, 4450, 4450, 37, 28)
    assert (Dim.Dim2D, ImageOperands.NoneMask, ImageOperands.Grad) == (1, 0, 4)
    assert Decoration.HlslSemanticGOOGLE == Decoration.UserSemantic == 5635


def test_shapes():
    assert shapes.SHAPES[op.FAdd] == (True, True, 5, 2)
    assert shapes.SHAPES[op.Label] == (False, True, 2, 0)
    assert shapes.SHAPES[op.Store] == (False, False, 3, 2)
    assert shapes.SHAPES.keys() == grammar.INSTRUCTIONS.by_number.keys()
    assert grammar.KINDS["Capability"].by_number.keys() == shapes.IMPLIED_CAPABILITIES.keys()


def test_names():
    assert grammar.opcode_name(op.FAdd) == "OpFAdd"
    assert grammar.opcode_name(9) == "opcode 9"
    assert grammar.name_of("BuiltIn", 0) == "Position"
    assert grammar.name_of("BuiltIn", 2) == "2"
    assert grammar.name_of("ImageOperands", 0x40000009) == "Bias|ConstOffset|0x40000000"
    assert grammar.extended_name("NonSemantic.Shader.DebugInfo.100", 103) == "DebugLine"


def test_capabilities_imply_others_transitively():
    implied = {Capability.Geometry, Capability.Shader, Capability.Matrix}
    assert set(shapes.IMPLIED_CAPABILITIES[Capability.Geometry]) == implied
    assert all(number in implied for number, implied in shapes.IMPLIED_CAPABILITIES.items())
