// Derivatives at the edges of triangles, where helpers take part, and interpolation at an offset.
// vertex
layout(location = 0) out vec4 varying_color;
void main() { gl_Position = position / position.w; varying_color = color; }
// fragment
layout(location = 0) in vec4 varying_color;
void main() {
    float moved = interpolateAtOffset(varying_color, vec2(0.25, -0.375)).b;
    result = vec4(dFdxFine(varying_color.r), fwidthFine(varying_color.g), moved, gl_HelperInvocation);
}
