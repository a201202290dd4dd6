// finds: (*params.items)
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Items { int values[]; };
layout(push_constant) uniform Params { Items items; } params;
void main() { params.items.values[2] «+=|-=» 3; }
