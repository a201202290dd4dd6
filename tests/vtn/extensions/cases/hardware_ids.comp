// check: SYSTEM_VALUE_SM_ID_NV
// check: SYSTEM_VALUE_WARPS_PER_SM_NV
// check: SYSTEM_VALUE_CORE_ID
// check: SYSTEM_VALUE_WARP_MAX_ID_ARM
#extension GL_NV_shader_sm_builtins : require
#extension GL_ARM_shader_core_builtins : require
layout(binding = 0) buffer B0 { uint r[]; };
void main() { r[0] = gl_SMIDNV, r[1] = gl_WarpsPerSMNV, r[2] = gl_CoreIDARM, r[3] = gl_WarpMaxIDARM; }
