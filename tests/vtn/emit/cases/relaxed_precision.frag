// Only what was relaxed stays so: the input, and the sum.
// count 2: RelaxedPrecision
layout(location = 0) in mediump vec2 rough;
layout(location = 1) in highp float fine;
layout(location = 0) out highp float result;
void main() { result = (rough.x + rough.y) * fine; }
