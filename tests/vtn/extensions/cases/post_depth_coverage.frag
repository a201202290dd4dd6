// Of each pixel's four samples, only the first passes the depth test.
// check: post_depth_coverage: true
// let: depth = Image("D32_SFLOAT", 4, 4, samples=4, data=tile(float32([1, 0, 0, 0]), 16))
// let: options = {"depth_stencil": depth, "state": State(depth_test=True)}
// bind: r = zeros(1, int32)
// expect: r == 16
#extension GL_ARB_post_depth_coverage : require
layout(post_depth_coverage) in;
layout(binding = 0) buffer B0 { int r; };
void main() { atomicAdd(r, gl_SampleMaskIn[0]); }
