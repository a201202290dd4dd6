// What the shader never touches is still in the layouts that an application builds.
// target: spv1.0
// check: OpName {{%\d+}} "idle"
// check: OpMemberName {{%\d+}} 1 "second"
// check: OpMemberDecorate {{%\d+}} 1 Offset 16
// check: OpTypePointer PushConstant
layout(location = 0) in vec4 colour;
layout(location = 3) flat in ivec2 idle;
layout(location = 0) out vec4 result;
layout(location = 1) out float unwritten;
layout(set = 1, binding = 2) uniform Unread { float first; vec3 second; };
layout(set = 2, binding = 5) uniform sampler2D unsampled[3];
layout(push_constant) uniform Push { uint unpushed; };
void main() { result = colour; }
