// bind: f = float32([1e-40, 1, 2**-24 * 1.5, -0.0])
// bind: d = float64([1e-310, 1, 2**-53 * 1.5])
// expect: f[:2] == 0, 1
// expect: signbit(f[3]) == False
// expect: d[:2] == 2e-310, 1 + 2**-52
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(capabilities = [4465], 4460, 32);  // DenormFlushToZero
spirv_execution_mode(capabilities = [4468], 4463, 32);  // RoundingModeRTZ
spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve
spirv_execution_mode(capabilities = [4464], 4459, 64);  // DenormPreserve
spirv_execution_mode(capabilities = [4467], 4462, 64);  // RoundingModeRTE
layout(binding = 0) buffer B0 { float f[]; };
layout(binding = 1) buffer B1 { double d[]; };
void main() {
    f[0] *= 2, f[1] += f[2], f[3] += 0.0;
    d[0] *= 2, d[1] += d[2];
}
