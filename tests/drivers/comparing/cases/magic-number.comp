// finds: Data.values[0]
#version 460
layout(binding = 0) buffer Data { uint values[]; };
layout(push_constant) uniform Params { uint mode; uint key; };
void main() {
    if (mode == 7u)
        if (key == 0xC0FFEEu)
            values[0] = «1u|2u»;
}
