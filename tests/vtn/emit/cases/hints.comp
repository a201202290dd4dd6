// check: OpLoopMerge {{%\w+ %\w+}} DontUnroll
// check: OpSelectionMerge {{%\w+}} DontFlatten
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer B { uint a[]; };
void main() {
    [[dont_unroll]] for (uint i = 0; i < 4; i++) {
        [[dont_flatten]] if (a[i] > 2) a[i] = 0;
    }
}
