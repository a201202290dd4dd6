// bind: a = float32([1.5, -2, 3, 0.5, 2, 4, -1, 8])
// bind: r = zeros(5, float32)
// expect: r == 5, 5, 5, 6, 13
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#define VALVE(capability, opcode) \
    spirv_instruction(extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [capability], id = opcode)
VALVE(6912, 6916) float wide(f16vec2 x, f16vec2 y, float sum);
VALVE(6913, 6917) float16_t narrow(f16vec2 x, f16vec2 y, float16_t sum);
VALVE(6914, 6916) float wide(bf16vec2 x, bf16vec2 y, float sum);
VALVE(6915, 6918) float four(fe5m2vec4 x, fe4m3vec4 y, float sum);
spirv_instruction(extensions = ["SPV_KHR_fma"], capabilities = [6030], id = 4427) float fused(float x, float y, float z);
layout(binding = 0) buffer B0 { vec4 x, y; };
layout(binding = 1) buffer B1 { float r[]; };
void main() {
    r[0] = wide(f16vec2(x), f16vec2(y), 10.0);
    r[1] = narrow(f16vec2(x), f16vec2(y), 10.0hf);
    r[2] = wide(bf16vec2(x.xy), bf16vec2(y.xy), 10.0);
    r[3] = four(fe5m2vec4(x), fe4m3vec4(y), 10.0);
    r[4] = fused(x.x, y.x, 10.0);
}
