// error: default value of width, .*--freeze-spec-const
layout(constant_id = 3) const uint width = 8;
layout(binding = 0) buffer B { uint a; };
void main() { a = width; }
