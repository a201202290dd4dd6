// The pointer and the value that it gives are marked, for the one index that is not uniform.
// count 2: OpDecorate {{%\w+}} NonUniform
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 result;
void main() { result = texture(textures[nonuniformEXT(which)], vec2(0)) + texture(textures[1], vec2(1)); }
