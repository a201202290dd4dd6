// The optimiser drops a mask that NIR's shifts imply. SPIR-V's do not, so it must come back.
// count 1: OpBitwiseAnd
// count 2: OpShiftLeftLogical
layout(binding = 0) buffer B { uint a, b, c; };
void main() { a <<= b & 31; c <<= 3; }
