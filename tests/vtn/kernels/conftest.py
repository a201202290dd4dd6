import pytest

import drivers
import nir
import vtn

CAPABILITIES = "Addresses Kernel Int8 Int16 Int64 Float16 Float16Buffer Float64 Vector16 GenericPointer Groups"
SCALARS = {"i8": "Int 8 0", "i16": "Int 16 0", "i32": "Int 32 0", "i64": "Int 64 0"}
SCALARS |= {"f16": "Float 16", "f32": "Float 32", "f64": "Float 64"}
SPACES = {"g": "CrossWorkgroup", "l": "Workgroup", "p": "Function", "c": "UniformConstant", "any": "Generic"}


def source(parameters, body, declarations, decorations):
    """%f32x4 and the like are types, %g_f32 a global pointer, %id the global index and %n0 to %n4 32-bit constants."""
    types = [f"%{name} = OpType{operands}" for name, operands in SCALARS.items()]
    types += [f"%{name}x{count} = OpTypeVector %{name} {count}" for name in SCALARS for count in (2, 3, 4, 8)]
    names = [line.split()[0][1:] for line in types]
    types += [f"%{short}_{name} = OpTypePointer {space} %{name}" for short, space in SPACES.items() for name in names]
    return "\n".join(
        [
            *(f"OpCapability {name}" for name in CAPABILITIES.split()),
            '%cl = OpExtInstImport "OpenCL.std"\nOpMemoryModel Physical64 OpenCL',
            'OpEntryPoint Kernel %main "main" %ids',
            f"OpDecorate %ids BuiltIn GlobalInvocationId\n{decorations}\n%void = OpTypeVoid\n%bool = OpTypeBool",
            *types,
            *(f"%n{number} = OpConstant %i32 {number}" for number in range(5)),
            f"%input = OpTypePointer Input %i64x3\n%ids = OpVariable %input Input\n{declarations}",
            f"%signature = OpTypeFunction %void {' '.join('%' + type_ for type_ in parameters.values())}",
            "%main = OpFunction %void None %signature",
            *(f"%{name} = OpFunctionParameter %{type_}" for name, type_ in parameters.items()),
            "%start = OpLabel",
            *(line for line in body.splitlines() if "OpVariable" in line),
            "%id3 = OpLoad %i64x3 %ids\n%id = OpCompositeExtract %i64 %id3 0",
            *(line for line in body.splitlines() if "OpVariable" not in line),
            "OpReturn\nOpFunctionEnd",
        ]
    )


@pytest.fixture
def kernel():
    """Compile a kernel from its parameters' types and its body."""

    def build(parameters, body, declarations="", decorations="", passes=(), **options):
        shader = vtn.spirv_to_nir(vtn.assemble(source(parameters, body, declarations, decorations)))
        for name in ("to_ssa", *passes):
            nir.PASSES[name](shader)
        return drivers.Simulator(**options).load(shader)

    return build
