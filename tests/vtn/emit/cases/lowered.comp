// passes: to_ssa lower_explicit_io
// error: @store_ssbo
layout(binding = 0) buffer B { uint a; };
void main() { a = 1; }
