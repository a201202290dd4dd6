// check: OpExecutionMode {{%\d+}} OriginUpperLeft
// count 1: OpExecutionMode {{%\d+}} EarlyFragmentTests
// count 1: OpExecutionMode {{%\d+}} DepthGreater
// count 1: OpExecutionMode {{%\d+}} DepthReplacing
// count 1: NoPerspective
// count 1: Centroid
// count 1: Component 2
// count 1: NoContraction
layout(early_fragment_tests) in;
layout(depth_greater) out float gl_FragDepth;
layout(location = 0, component = 2) noperspective centroid in vec2 at;
void main() { precise float depth = at.x * at.y; gl_FragDepth = depth; }
