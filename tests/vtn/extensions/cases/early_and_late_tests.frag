// check: early_and_late_fragment_tests: true
#extension GL_AMD_shader_early_and_late_fragment_tests : require
layout(early_and_late_fragment_tests_amd) in;
void main() {}
