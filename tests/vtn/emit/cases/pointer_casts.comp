// The module can store bytes, and has neither arithmetic on them nor 64-bit integers.
// check-not: Capability Int
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
layout(buffer_reference) buffer Words { uint word; };
layout(buffer_reference) buffer Bytes { uint8_t bytes[4]; };
layout(push_constant) uniform Push { Words words; };
void main() { words.word = uint(Bytes(words).bytes[1]); }
