// check: FRAG_RESULT_STENCIL
// let: stencil, face = Image("S8_UINT", 4, 4), Stencil(pass_op="replace")
// let: options = {"depth_stencil": stencil, "state": State(stencil_test=True, front=face, back=face)}
// expect: stencil.data.reshape(4, 4) == [3, 4, 5, 6]
#extension GL_ARB_shader_stencil_export : require
void main() { gl_FragStencilRefARB = 3 + int(gl_FragCoord.x); }
