// Blending with a second source.
// vertex
layout(location = 0) out vec4 varying_color;
void main() { gl_Position = position; varying_color = color; }
// fragment
layout(location = 0) in vec4 varying_color;
layout(location = 0, index = 1) out vec4 second;
void main() { result = varying_color; second = varying_color.abgr; }
